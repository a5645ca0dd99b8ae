package bko

import (
	"github.com/bko/bko/bkb"
	"github.com/bko/bko/dl"
)

// A Request says what to distil a model for.
type Request struct {
	// Terms is a fork of the ontology's terms, in which the atoms below are interned.
	Terms *dl.Terms
	// Each question is a conjunction, which may have variables for
	// individuals, classes, roles, named variables and states.
	Questions     [][]dl.Atom
	Given, Assume []dl.Atom
	Scope         Scope
	// KeepCertain keeps what is certain in the BKB, with its derivations.
	KeepCertain bool
	// KeepPicks keeps the source variables that make no difference to any
	// probability, because the sources agree for certain.
	KeepPicks bool
	// Probabilities replaces the numbers of some rules and axioms.
	Probabilities map[Ref]float64
}

// Scope says what a [Request] takes in besides its questions and evidence.
type Scope uint8

// The scopes, each wider than the one before.
const (
	// Touched adds the clashes that share something uncertain with those.
	Touched Scope = iota
	// AllClashes adds every clash.
	AllClashes
	// Concluded adds a goal for each statement that a rule concludes when run
	// forward, and for each uncertain axiom.
	Concluded
	// Derivable adds a goal for each negation that backward steps lead to.
	Derivable
)

// A Distillation is what a model says about a request.
type Distillation struct {
	// Pieces are BKBs that answer goals on their own. The first has the
	// questions about individuals. A subsumption supposes a new individual,
	// which must not disturb other answers, so each has a piece of its own.
	Pieces []*Distilled
	// Assumed lists the assumptions and, from the index Instead on, the observations that were assumed instead.
	Assumed []dl.Atom
	Instead int
	// Newcomers are the individuals that only the request names.
	Newcomers []dl.Term
	// Incomplete says that the request itself went beyond the supported logic.
	Incomplete bool
	// Contradicted says that some certain statements clash, touched or not.
	Contradicted bool
	// LeftOut says that negated links were too many to list under the scope [Derivable].
	LeftOut bool
}

// Unobserved returns a piece's BKB as it would be without the observations that
// were assumed instead, or nil where that makes no difference to what is consistent.
func (d *Distillation) Unobserved(piece *Distilled) *bkb.BKB {
	if d.Instead == len(d.Assumed) {
		return nil
	}
	isObservation := func(ref Ref) bool { return ref.Kind() == AssumptionRef && ref.Index() >= d.Instead }
	kb, hasClashes := piece.BKB.WithoutSNodes(), len(piece.Asserted) > 0
	for _, assertion := range piece.Asserted {
		if isObservation(assertion.Ref) {
			kb.Retract(kb.Variable(assertion.Node))
		}
	}
	for index, from := range piece.Instances {
		if s := piece.BKB.SNode(index); !isObservation(from.Ref) {
			kb.AddSNode(s)
			hasClashes = hasClashes || s.Head == bkb.Contradiction
		}
	}
	if !hasClashes {
		return nil
	}
	return kb
}

// Distilled is a BKB together with what its parts mean.
type Distilled struct {
	Terms *dl.Terms
	BKB   *bkb.BKB
	// Meanings is by variable, Instances by S-node, and Tables by table.
	Meanings  []Meaning
	Instances []Instance
	Tables    []Ref
	// Picks has, for each [SourcePick], the source that each of its states picks.
	Picks map[bkb.Variable][]SourceID

	Goals []Goal
	// Observed is the evidence that worlds must derive.
	Observed []Observation

	// Asserted lists the states of named variables that hold like facts.
	Asserted []Assertion
	// Overrides lists the instances that a more specific rule may switch off.
	Overrides []Override
	// Alternatives lists the sets of rules that were found to be rivals.
	Alternatives []Alternatives
	// Clashes has, for each clash of certain statements that the request
	// touches, the statements that lead to it.
	Clashes [][]Ref
	// EvidenceClash is like [Goal.Clash], for the observations and assumptions.
	EvidenceClash int32
}

// Stand-ins for an I-node where a statement is decided without the BKB.
const (
	Never  bkb.INode = -2
	Always bkb.INode = -3
)

// A Goal is one ground answer.
type Goal struct {
	// Atoms is the conjunction that is asked about.
	Atoms []dl.Atom
	// Question indexes [Request.Questions], and is -1 for a goal that the scope added.
	Question int32
	// True and False are the I-nodes that make it so, or [Never] or [Always].
	// A state of a Categorical variable is also false where another state holds.
	True, False bkb.INode
	// Axiom is set, and Atoms is not, for the goal that an uncertain axiom holds.
	Axiom Ref
	// Clash is one more than an index into [Distilled.Clashes] if the answer
	// rests on statements that are certain but contradictory.
	Clash int32
	// Listed says that a pattern produced it, so it only counts if it can be true.
	Listed bool
}

// VariableOf returns a variable whose states are a goal's true and false, or its
// named variable. It adds one if those I-nodes belong to different variables.
func (d *Distilled) VariableOf(goal Goal) bkb.Variable {
	kb := d.BKB
	v := kb.Variable(max(goal.True, goal.False))
	if kb.Kind(v) == bkb.Categorical || (goal.True == kb.True(v) || goal.True == Never) && (goal.False == kb.False(v) || goal.False == Never) {
		return v
	}
	v = kb.AddUnnamed(bkb.Hypothetical, 2)
	d.Meanings = append(d.Meanings, Meaning{Kind: Junction})
	for state, cause := range [2]bkb.INode{goal.True, goal.False} {
		if cause != Never {
			kb.AddSNode(bkb.SNode{Head: kb.INode(v, state), Weight: 1, Tail: []bkb.INode{cause}})
			d.Instances = append(d.Instances, Instance{})
		}
	}
	return v
}

// An Observation is a given statement.
type Observation struct {
	Atom dl.Atom
	Node bkb.INode // or [Never] or [Always]
}

// An Assertion is a state that the BKB assumes, and the fact or assumption that says so.
type Assertion struct {
	Node bkb.INode
	Ref  Ref
}

// A Meaning says what a variable of the BKB stands for.
type Meaning struct {
	// Atom is the statement without its sign; a named variable has no object.
	Atom dl.Atom
	// Ref is the uncertain axiom, or one of the rules that a draw chooses among.
	Ref  Ref
	Kind MeaningKind
}

// MeaningKind tells the variables that a user wrote about from the helpers.
type MeaningKind uint8

// The kinds of variable. All but named variables, draws and sources have the
// two I-nodes true and false, and are [bkb.Hypothetical]: their clashes are S-nodes.
const (
	// A Statement is a membership of a named class, a link or a named variable.
	// A link that transitivity or a chain implies is a second variable with the same atom.
	Statement MeaningKind = iota
	// An Expression is a membership of a class expression.
	Expression
	// An UncertainAxiom is true where the axiom holds.
	UncertainAxiom
	// An Anonymous statement is about a witness, or the saturator's bookkeeping.
	Anonymous
	// A Draw decides among alternatives.
	Draw
	// A Junction is a conjunction or disjunction that a question or an exception needs.
	Junction
	// A SourcePick chooses the source whose rules count for the variable of Atom.
	SourcePick
)

// An Instance says where an S-node comes from.
type Instance struct {
	// Ref is the statement that it applies, and 0 for a step that holds by definition.
	Ref  Ref
	Step Step
}

// Step says how an S-node applies its statement.
type Step uint8

// The kinds of step.
const (
	// Written applies a rule or axiom as it stands. Its weight is the rule's
	// probability, or 1 where a draw among its tail has made the choice.
	Written Step = iota
	// Backward goes from a negated conclusion to a negated condition.
	Backward
	// Opposition is the clash of a statement with its negation.
	Opposition
	// Drawing gives a [Draw] or a [SourcePick] one of its states.
	Drawing
)

// An Override is one rule switching off an instance of another.
type Override struct {
	Rule, By   Ref
	Conclusion dl.Atom
	// Where is the I-node that switches it off, or [Always].
	Where bkb.INode
}

// Alternatives are rule instances whose conclusions exclude each other.
type Alternatives struct {
	Rules       []Ref
	Conclusions []dl.Atom
	// Sum is what their numbers came to. Above 1, they were scaled to 1.
	Sum float64
	// Tangled says that they form no sides, and so were left independent.
	Tangled bool
}

// IsScaled reports whether the written numbers could not all hold.
func (a Alternatives) IsScaled() bool { return !a.Tangled && a.Sum > 1+1e-9 }

// Statement returns the statement that an I-node stands for; for a helper, only its sign is meaningful.
func (m *Model) Statement(d *Distilled, i bkb.INode) dl.Atom {
	meaning, state := d.Meanings[d.BKB.Variable(i)], d.BKB.State(i)
	if meaning.Kind == Statement && meaning.Atom.Predicate == dl.Is {
		return dl.State(meaning.Atom.Subject, m.States(meaning.Atom.Subject)[state])
	}
	meaning.Atom.Negated = state == 1
	return meaning.Atom
}
