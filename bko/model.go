package bko

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"iter"
	"math"
	"slices"
	"sync"

	"github.com/bko/bko/bkb"
	"github.com/bko/bko/dl"
	"github.com/bko/bko/dl/datalog"
	"github.com/bko/bko/dl/saturator"
)

// Rough sizes, for turning a memory limit into a limit on grounding.
const (
	defaultMemory    = 4 << 30
	bytesPerFact     = 200
	bytesPerInstance = 96
)

// ErrTooLarge reports that grounding the model would pass the memory limit.
var ErrTooLarge = errors.New("the model implies more statements than fit in the memory limit")

// A Model is a checked and saturated ontology. It is safe for use by several goroutines.
type Model struct {
	ontology *Ontology
	memory   int64

	// entries are the table entries that had to be spelled out as rules.
	entries []Rule
	// tables finds the table of a variable, and children the variables whose tables it is a parent in.
	tables    map[dl.Term]int
	children  map[dl.Term][]dl.Term
	variables namedVariables
	entities  []Entity
	written   writtenRules
	rescaled  map[Ref]float64
	tallies   []Tally
	// guards has the guard of each uncertain axiom, by index.
	guards    map[int]dl.Term
	overrides overrideTable
	// concludedByPAA has the sources of the PAAs with conditions for each conclusion,
	// which count as instances even if those cannot be derived.
	concludedByPAA map[dl.Atom][]SourceID
	// uncertainRoles are the roles that uncertain rules conclude links of.
	uncertainRoles []dl.Term
	// compiled is how much of the ontology the model has taken in.
	compiled extent

	// mu guards what a request changes and then restores.
	mu        sync.Mutex
	saturator *saturator.Saturator
	logics    map[SourceID]*logic
	nodes     []bkb.INode // the grounder's table, kept to spare clearing it
}

// Compile checks an ontology and derives what can follow from it, within about
// so many bytes of memory, or 4 GB if that is 0. The model keeps the ontology,
// which may then only change as [Model.Update] allows.
func Compile(ctx context.Context, o *Ontology, memory int64) (*Model, error) {
	if memory <= 0 {
		memory = defaultMemory
	}
	m := &Model{ontology: o, memory: memory, rescaled: map[Ref]float64{}, guards: map[int]dl.Term{}, concludedByPAA: map[dl.Atom][]SourceID{}}
	m.readTables()
	m.readEntities()
	if err := m.checkStatements(); err != nil {
		return nil, err
	}

	m.saturator = saturator.New(o.Terms, m.names(), m.saturatorAxioms(), m.generalRules(), m.maxFacts())
	m.saturator.Watch(ctx)
	if err := m.shareCounts(ctx); err != nil {
		return nil, err
	}
	if err := m.checkSums(); err != nil {
		return nil, err
	}
	if err := m.findOverrides(ctx); err != nil {
		return nil, err
	}
	m.addFacts()
	if err := m.run(); err != nil {
		return nil, err
	}
	if err := m.checkShares(ctx); err != nil {
		return nil, err
	}
	// The logics built so far do not know the terms that saturating made.
	m.compiled, m.logics = extentOf(o), nil
	return m, nil
}

// Ontology returns what the model was compiled from.
func (m *Model) Ontology() *Ontology { return m.ontology }

// IsFused reports whether the model has several sources to weigh.
func (m *Model) IsFused() bool { return len(m.ontology.Sources) > 2 }

// Gaps lists the statements from which not everything that follows may be derived.
func (m *Model) Gaps() []Remark {
	m.mu.Lock()
	defer m.mu.Unlock()
	gaps := slices.Clone(m.ontology.Unused)
	for _, gap := range m.saturator.Gaps() {
		gaps = append(gaps, Remark{m.Origin(Ref(gap.Tag)), gap.Reason})
	}
	if m.saturator.Truncated() {
		gaps = append(gaps, Remark{Message: "the axioms call for more reasoning about anonymous individuals, or the top property, than is supported"})
	}
	return gaps
}

// Rules yields the rules that count, which leaves out repeats.
func (m *Model) Rules() iter.Seq2[Ref, *Rule] {
	return func(yield func(Ref, *Rule) bool) {
		for kind, rules := range [...][]Rule{RuleRef: m.ontology.Rules, EntryRef: m.entries} {
			for i := range rules {
				if ref := NewRef(RefKind(kind), i); !m.written.repeats[ref] && !yield(ref, &rules[i]) {
					return
				}
			}
		}
	}
}

func (m *Model) maxFacts() int { return int(m.memory / bytesPerFact) }

func (m *Model) run() error { return saturationError(m.saturator.Run()) }

func saturationError(err error) error {
	if errors.Is(err, datalog.ErrTooManyFacts) {
		return fmt.Errorf("%w; look for a rule whose conditions share no variable, or raise the limit", ErrTooLarge)
	}
	return err
}

// isDoubtful reports whether a certain statement can still be outvoted.
func (m *Model) isDoubtful(origin Origin) bool { return origin.Source != CommonGround && m.IsFused() }

func (m *Model) saturatorAxioms() []saturator.Axiom {
	axioms, guards := make([]saturator.Axiom, 0, len(m.ontology.Axioms)), map[string]dl.Term{}
	for i, axiom := range m.ontology.Axioms {
		ref := NewRef(AxiomRef, i)
		if m.written.repeats[ref] {
			continue
		}
		w := saturator.Warrant{Warrant: datalog.Warrant{Tag: ref.tag(), Doubtful: m.isDoubtful(axiom.Origin)}}
		if !axiom.IsCertain() {
			// Sources that give one axiom the same probability speak of the same chance.
			key := string(binary.LittleEndian.AppendUint64(axiomKey(&axiom), math.Float64bits(axiom.P)))
			if w.Guard = guards[key]; w.Guard == dl.None {
				w.Guard = m.ontology.Terms.NewFresh(dl.Fresh, "")
				guards[key], m.guards[i] = w.Guard, w.Guard
			}
		}
		axioms = append(axioms, saturator.Axiom{Axiom: axiom.Axiom, Warrant: w})
	}
	return axioms
}

// generalRules returns everything but the plain statements, which are added once the rules stand.
func (m *Model) generalRules() (rules []saturator.Rule) {
	for ref, rule := range m.Rules() {
		if !m.isPlain(rule) {
			rules = append(rules, m.saturatorRule(ref, rule))
		}
	}
	return rules
}

func (m *Model) saturatorRule(ref Ref, rule *Rule) saturator.Rule {
	classical := rule.IsCertain() && len(rule.Unless) == 0
	// A state is never certain here: another may take the variable's draw.
	doubtful := !classical || rule.Conclusion.Predicate == dl.Is || m.isDoubtful(rule.Origin)
	return saturator.Rule{
		Head: rule.Conclusion, Body: rule.Conditions,
		Warrant:    saturator.Warrant{Warrant: datalog.Warrant{Tag: ref.tag(), Doubtful: doubtful}},
		Reversible: classical, Universal: classical && rule.Conclusion.Predicate != dl.Is,
	}
}

func (m *Model) addFacts() {
	s, terms := m.saturator, m.ontology.Terms
	s.Facts().Reserve(len(m.entities) + len(m.ontology.Rules)*9/8)
	for t, entity := range m.entities {
		if entity&Individual != 0 && terms.Kind(dl.Term(t)) != dl.Variable {
			s.Introduce(dl.Term(t))
		}
	}
	doubtful := func(ref Ref, a dl.Atom) {
		s.Add(saturator.Rule{Head: a, Warrant: saturator.Warrant{Warrant: datalog.Warrant{Tag: ref.tag(), Doubtful: true}}})
	}
	for i := range m.ontology.Axioms {
		if guard, ok := m.guards[i]; ok {
			doubtful(NewRef(AxiomRef, i), saturator.Guard(guard))
		}
	}
	for i, table := range m.ontology.Tables {
		if _, kept := m.tables[table.Variable.Name]; kept {
			for _, state := range table.Variable.States {
				doubtful(NewRef(TableRef, i), dl.State(table.Variable.Name, state))
			}
		}
	}
	for ref, rule := range m.Rules() {
		if m.isPlain(rule) {
			s.Add(m.saturatorRule(ref, rule))
		}
	}
}

// isPlain reports whether a rule is about named things and has no conditions.
func (m *Model) isPlain(rule *Rule) bool {
	return len(rule.Conditions) == 0 && len(rule.Unless) == 0 && isGround(m.ontology.Terms, rule.Conclusion)
}

// IsPTA reports whether a rule has variables.
func (m *Model) IsPTA(rule *Rule) bool {
	terms := m.ontology.Terms
	return !isGround(terms, rule.Conclusion) || !isGround(terms, rule.Conditions...)
}

func isGround(terms *dl.Terms, atoms ...dl.Atom) bool {
	return !slices.ContainsFunc(atoms, func(a dl.Atom) bool {
		return terms.Kind(a.Subject) == dl.Variable || terms.Kind(a.Predicate) == dl.Variable || terms.Kind(a.Object) == dl.Variable
	})
}

// variablesOf lists the variables of some atoms in order of appearance.
func variablesOf(terms *dl.Terms, atoms ...dl.Atom) (variables []dl.Term) {
	for _, a := range atoms {
		for _, t := range [3]dl.Term{a.Subject, a.Predicate, a.Object} {
			if terms.Kind(t) == dl.Variable && !slices.Contains(variables, t) {
				variables = append(variables, t)
			}
		}
	}
	return variables
}

// A binding replaces some terms.
type binding map[dl.Term]dl.Term

func (b binding) term(t dl.Term) dl.Term {
	if value, ok := b[t]; ok {
		return value
	}
	return t
}

func (b binding) atom(a dl.Atom) dl.Atom {
	a.Subject, a.Predicate, a.Object = b.term(a.Subject), b.term(a.Predicate), b.term(a.Object)
	return a
}

func (b binding) atoms(atoms []dl.Atom) []dl.Atom {
	bound := make([]dl.Atom, len(atoms))
	for i, a := range atoms {
		bound[i] = b.atom(a)
	}
	return bound
}
