package bko

import "github.com/bko/bko/dl"

// An Ontology is everything that was written, in the order it was read.
type Ontology struct {
	Terms *dl.Terms

	Rules  []Rule
	Axioms []Axiom
	Tables []Table

	// Variables declares named variables with their states in order. A
	// variable or state that a rule mentions needs no declaration.
	Variables []Variable

	// Sources[0] is the common ground, which holds what no source claims.
	Sources []Source
	Vote    Vote

	// Files are the paths that an [Origin] counts through.
	Files []string

	// Prefixes maps a prefix, without its colon, to a namespace.
	Prefixes map[string]string
	Labels   map[dl.Term]string
	// Aliases maps a former name, such as an alt_id of OBO, to the entity that it now stands for.
	Aliases map[dl.Term]dl.Term

	// Unused is what a reader understood to be logic but could not state.
	// It makes answers incomplete.
	Unused []Remark
	// Notices are anything else that the user should hear about the input.
	Notices []Remark

	declared []Entity
}

// NewOntology returns an empty ontology.
func NewOntology() *Ontology {
	return &Ontology{
		Terms:    dl.NewTerms(),
		Sources:  []Source{{}},
		Prefixes: map[string]string{},
		Labels:   map[dl.Term]string{},
		Aliases:  map[dl.Term]dl.Term{},
	}
}

// A Rule gives the probability of its conclusion where all its conditions are
// derived. Without variables it is a probabilistic assertional axiom (PAA), with
// them a probabilistic terminological axiom (PTA). A fact is a certain rule
// without conditions.
type Rule struct {
	Conclusion dl.Atom
	Conditions []dl.Atom
	// Unless switches the rule off wherever one of these is derived.
	Unless []dl.Atom
	Chance
	Origin
	// Asserted marks a bare "Weather = rain". It holds like an assumption,
	// whereas "P(Weather = rain) = 1" takes a share of the variable's draw.
	Asserted bool
}

// An Axiom is a classical axiom, or an uncertain one: a single chance that all
// individuals share.
type Axiom struct {
	dl.Axiom
	Chance
	Origin
}

// A Table is a conditional probability table of a Bayesian network. It means
// the same as one [Rule] for each of its entries.
type Table struct {
	Variable Variable
	Parents  []Variable
	// Probabilities has a row for each combination of the parents' states, the
	// last parent varying fastest, and in each row an entry for each state.
	Probabilities []float64
	Origin
}

// A Variable is a named variable, such as Weather, and its states.
type Variable struct {
	Name   dl.Term
	States []dl.Term
}

// Chance is a written probability.
type Chance struct {
	P float64
	// Count is set where P is the mean of a written "4 of 5".
	Count *Count
}

// Certain is the chance of a classical statement.
var Certain = Chance{P: 1}

// IsCertain reports whether the probability is 1.
func (c Chance) IsCertain() bool { return c.P == 1 }

// A Count is the evidence behind a probability: so many successes in so many trials.
type Count struct{ Successes, Trials float64 }

// Counted returns the chance that a count supports under a uniform prior.
func Counted(successes, trials float64) Chance {
	return Chance{P: (successes + 1) / (trials + 2), Count: &Count{successes, trials}}
}

// A Source is one party to a fusion. Only the ratios of reliabilities matter.
type Source struct {
	Name        string
	Reliability float64
}

// SourceID indexes [Ontology.Sources].
type SourceID int32

// CommonGround is the source of statements that stand outside every source.
const CommonGround SourceID = 0

// Vote says which sources take part when one of them is picked for a variable.
type Vote uint8

// The ways to vote.
const (
	VoteApplicable Vote = iota // sources with a rule for the variable that applies in this world
	VoteVariable               // sources with any rule for the variable
	VoteAll                    // every source
)

// VoteNames returns the word for each way to vote, by [Vote].
func VoteNames() []string {
	return []string{VoteApplicable: "applicable", VoteVariable: "variable", VoteAll: "all"}
}

func (v Vote) String() string { return VoteNames()[v] }

// Entity is a set of things that a name is known to be.
type Entity uint8

// What a name can be.
const (
	Class Entity = 1 << iota
	Individual
	ObjectRole
	DataRole
	Datatype
	NamedVariable
	// UniqueName marks a name written in a rule file or a table. Two such
	// individuals differ unless sameAs joins them.
	UniqueName

	Role = ObjectRole | DataRole
)

// Declare records what a name is. Names that statements use need no declaration.
func (o *Ontology) Declare(name dl.Term, as Entity) {
	if missing := int(name) + 1 - len(o.declared); missing > 0 {
		o.declared = append(o.declared, make([]Entity, missing)...)
	}
	o.declared[name] |= as
}

// Undeclare forgets a name, which must no longer occur in any statement.
func (o *Ontology) Undeclare(name dl.Term) {
	if int(name) < len(o.declared) {
		o.declared[name] = 0
	}
}

// Declared returns what a name was declared to be.
func (o *Ontology) Declared(name dl.Term) Entity {
	if int(name) < len(o.declared) {
		return o.declared[name]
	}
	return 0
}
