// Package saturator derives everything that can follow from description-logic
// axioms, rules and facts, and says how.
//
// It knows nothing of probabilities. Its caller marks the statements that may
// fail to hold as doubtful, and the saturator tells the certain facts from the
// merely possible. The rule instances that [Saturator.Derivations] reports form
// a ground program whose least model is right whichever doubtful statements hold.
//
// Axioms become Datalog rules in which each class expression is a class of its
// own. The filler of a `some` is a witness, shared by all who need one of the
// same description, so saturation always ends. Role chains and transitivity
// reach classes through automata; the links that they imply are only worked out
// when a rule or question needs them. So are negative statements, which come
// from running certain rules backward.
//
// Positive consequences are complete for Horn axioms. Unions and `only` on the
// left get bounded reasoning by cases, which is sound; [Saturator.Gaps] lists them.
package saturator

import (
	"context"

	"github.com/bko/bko/dl"
	"github.com/bko/bko/dl/datalog"
)

// A Saturator is not safe for use by several goroutines.
type Saturator struct {
	program *datalog.Program
	terms   *dl.Terms
	names   Names
	vocabulary

	classes    classTables
	roles      roleBox
	witnesses  witnessTables
	equality   equalityTables
	backward   backwardTables
	cases      caseTables
	excursions excursionTables

	// features are the groups of rules that were added because something needs them.
	features map[feature]bool
	// deferred is what actions ask for; they must not change the program themselves.
	deferred  []func()
	clashing  reach
	gaps      []Gap
	truncated bool
}

// Names tells the saturator what only the input files know about a name.
type Names interface {
	// IsUnique reports whether an individual differs from other such ones unless sameAs joins them.
	IsUnique(individual dl.Term) bool
	// IsDataRole reports whether the objects of a role are data values.
	IsDataRole(role dl.Term) bool
}

// A Warrant says why an axiom or rule holds.
type Warrant struct {
	datalog.Warrant
	// Guard, if set, makes it hold only where the atom [Guard] of this term does.
	Guard dl.Term
}

func (w Warrant) isCertain() bool { return !w.Doubtful && w.Guard == dl.None }

// Guard returns the atom that stands for "the axioms with this guard hold".
func Guard(guard dl.Term) dl.Atom { return dl.State(guard, guard) }

// An Axiom is an axiom with its warrant.
type Axiom struct {
	dl.Axiom
	Warrant
}

// A Gap is an axiom from which not everything that follows may be derived.
type Gap struct {
	Tag    datalog.Tag
	Reason string
}

// vocabulary holds the predicates of the saturator's own bookkeeping.
type vocabulary struct {
	value      dl.Term // a class: all data values
	itself     dl.Term // any term, that term
	successor  dl.Term // node, its witness
	edge       dl.Term // witness, a role by which its parent reaches it
	tells      dl.Term // witness, a class that it puts its parent in
	several    dl.Term // witness, the `min` expression whose fillers it stands for
	apart      dl.Term // two witnesses that cannot be one
	passes     dl.Term // node, a node that has all its classes
	absorbedBy dl.Term // witness, a witness that has all its classes and edges
	standsFor  dl.Term // witness, the individual that it is
	live       dl.Term // witness, itself: it hangs from a real individual
	proves     dl.Term // copy, the class that its clash would prove of its original
	firstCase  dl.Term // case, itself
	nextCase   dl.Term // case, the next of the same union
	lastCase   dl.Term // node, the last case of one of its unions
	agreed     dl.Term // case, a class that holds in it and in all before it
}

// The variables of the saturator's own rules.
var x, y, z, c = datalog.Var(0), datalog.Var(1), datalog.Var(2), datalog.Var(3)

// New returns a saturator that holds at most maxFacts facts. Role axioms must
// all be given here, and so must rules that amount to one.
func New(terms *dl.Terms, names Names, axioms []Axiom, rules []Rule, maxFacts int) *Saturator {
	s := &Saturator{program: datalog.New(maxFacts), terms: terms, names: names}
	for _, t := range []*dl.Term{
		&s.value, &s.itself, &s.successor, &s.edge, &s.tells, &s.several, &s.apart, &s.passes,
		&s.absorbedBy, &s.standsFor, &s.live, &s.proves, &s.firstCase, &s.nextCase, &s.lastCase, &s.agreed,
	} {
		*t = terms.NewFresh(dl.Fresh, "")
	}
	s.backward.refutable.mark(nothingKind)

	var others []Rule
	for _, rule := range rules {
		if axiom, ok := s.asAxiom(rule); ok {
			axioms = append(axioms[:len(axioms):len(axioms)], axiom)
		} else {
			others = append(others, rule)
		}
	}
	s.readRoleBox(axioms)
	for _, axiom := range axioms {
		s.addAxiom(axiom)
	}
	for _, rule := range others {
		s.Add(rule)
	}
	return s
}

// Facts gives read access to what has been derived.
func (s *Saturator) Facts() *datalog.Program { return s.program }

// Gaps lists the axioms that lie outside the logic for which the saturator is complete.
func (s *Saturator) Gaps() []Gap { return s.gaps }

// Truncated reports whether something that came up was beyond the limits, and so may not have been derived.
func (s *Saturator) Truncated() bool { return s.truncated }

// Watch makes all further work stop once ctx is done.
func (s *Saturator) Watch(ctx context.Context) { s.program.Watch(ctx) }

// Run derives what follows from everything added so far.
func (s *Saturator) Run() error {
	s.backward.explored = nil
	for {
		if err := s.program.Run(); err != nil {
			return err
		}
		// Each step waits for the ones before it, which often make it needless.
		if !runAll(&s.deferred) && !s.enableCongruence() && !s.meetDemands() && !s.traceExcursions() && !runAll(&s.cases.open) {
			return nil
		}
	}
}

// Begin opens a scope, after Run, in which terms come from a fork of the
// present table. Calling end takes back everything added since. Scopes nest.
func (s *Saturator) Begin(fork *dl.Terms) (end func()) {
	endProgram := s.program.Begin()
	terms, gaps, truncated, copied := s.terms, len(s.gaps), s.truncated, s.cases.copied
	s.terms, s.cases.copied = fork, maxCopied-maxCopiedInScope
	return func() {
		endProgram()
		s.terms, s.gaps, s.truncated, s.cases.copied = terms, s.gaps[:gaps], truncated, copied
		s.deferred, s.witnesses.demands, s.cases.open, s.backward.explored = nil, nil, nil, nil
	}
}

// Introduce makes an individual or data value known, so that what holds of
// everything holds of it.
func (s *Saturator) Introduce(node dl.Term) {
	exists := dl.Member(node, dl.Thing)
	if s.terms.Kind(node) == dl.Literal {
		exists.Object = s.value
	}
	if s.program.Find(exists) == 0 {
		s.state(exists)
	}
}

// HasIndividuals reports whether any individual or data value has been introduced.
func (s *Saturator) HasIndividuals() bool {
	for f := range s.program.Facts(dl.Member(dl.None, dl.Thing)) {
		if !s.isWitness(s.program.Atom(f).Subject) {
			return true
		}
	}
	return s.program.Count(dl.Member(dl.None, s.value)) > 0
}

// state adds a fact that is true by definition.
func (s *Saturator) state(a dl.Atom) { s.program.State(a, datalog.Warrant{}) }

// runAll empties a queue of work, and reports whether there was any.
func runAll(queue *[]func()) bool {
	work := *queue
	*queue = nil
	for _, do := range work {
		do()
	}
	return len(work) > 0
}

func (s *Saturator) isWitness(t dl.Term) bool { return s.terms.Kind(t) == dl.Witness }

func (s *Saturator) isCertain(a dl.Atom) bool { return s.program.IsCertain(s.program.Find(a)) }

type feature uint8

const (
	withWitnesses feature = iota
	withPassing
	withNominals
	withEquality
	withCongruence
	withDataWitnesses
	withCases
	withRefutations
	withPositiveBackwardSteps
)

// enable reports whether a feature was off, and turns it on.
func (s *Saturator) enable(f feature) bool { return once(s, &s.features, f) }
