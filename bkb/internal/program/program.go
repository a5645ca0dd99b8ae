// Package program turns a BKB and a question into small independent programs.
//
// A program is a BKB in the form that engines want. Each side of a Boolean is
// a binary variable of its own. Contradictions, assumptions and evidence are
// all constraints: rules that must not fire. A program's weight Z is the
// probability that none does.
//
// [Translate] makes a program, [Program.Simplify] shrinks it, and [Split] or
// [Group] divides it. Each takes time linear in its input, and keeps Z and the
// joint distribution of the targets. To keep the whole value of a variable,
// make each of its I-nodes a target; all that no target names is a helper.
package program

import (
	"encoding/binary"

	"github.com/bko/bko/bkb"
	"github.com/bko/bko/bkb/internal/tape"
	"github.com/bko/bko/internal/grow"
)

// A Literal says that an atom is derived, or that it is not. Atoms are what
// I-nodes are to a BKB; they count from 0, and those of a variable are consecutive.
type Literal int32

// The literals whose value is known.
const (
	Never  Literal = -2
	Always Literal = -1
)

// Derived returns the literal that holds where atom is derived.
func Derived(atom int32) Literal { return Literal(atom << 1) }

// Not returns the opposite literal.
func (l Literal) Not() Literal { return l ^ 1 }

// Atom returns the atom of a literal that is not constant.
func (l Literal) Atom() int32 { return int32(l >> 1) }

// Negated reports whether l holds where its atom is not derived.
func (l Literal) Negated() bool { return l&1 != 0 }

// Constant reports whether l is Never or Always.
func (l Literal) Constant() bool { return l < 0 }

// Kind says how a variable's atoms come to be derived.
type Kind uint8

// The kinds of variable.
const (
	// A Gate has one atom, and each of its rules is an independent coin.
	Gate Kind = iota
	// A Choice has at most one of its atoms, like a Categorical variable.
	Choice
	// A Pair has two atoms, which take one draw from below and from above and may overlap.
	Pair
	// A Tabled variable is a Choice with a table in place of rules.
	Tabled
)

// A Variable owns the atoms from First on.
type Variable struct {
	First, Atoms int32
	Table        int32        // into Program.Tables, if it is Tabled
	Origin       bkb.Variable // what it was made for
	Kind         Kind
	parent       bool // of a table, which needs all its atoms
}

// Exclusive reports whether v has at most one atom in a world.
func (v *Variable) Exclusive() bool { return v.Kind != Pair }

// The heads of rules that derive no atom.
const (
	Contradiction int32 = -1 - iota // the constraint belongs to the model
	Evidence                        // the constraint belongs to the question
	dropped
)

// A Rule gives Head the share Weight where all of its body holds.
type Rule struct {
	Weight float64
	Head   int32 // an atom, Contradiction or Evidence
	// Source is where Weight stands on the program's tape. It also tells one
	// constraint from another.
	Source     tape.Ref
	start, end int32 // into Program.literals
}

// Certain reports whether the rule always fires where it applies.
func (r *Rule) Certain() bool { return r.Weight == 1 }

// A Table is a [bkb.Table]. Its parents are Choices or Tabled.
type Table struct {
	Parents []int32
	Weights []float64
	Source  tape.Ref // of the first weight; the others follow
}

// A Program is a set of rules over variables, with the literals that are asked about.
type Program struct {
	Variables []Variable
	Owner     []int32 // by atom: its variable
	Rules     []Rule  // sorted by head, the constraints last
	Tables    []Table
	Targets   []Literal
	// Tape is set where derivatives are wanted. It then records each weight
	// that is made from others, and rules of weight 0 are kept.
	Tape *tape.Tape

	literals  []Literal // each body is sorted
	firstRule []int32   // by atom, and then the first constraint
}

// Body returns the conditions of a rule, sorted.
func (p *Program) Body(r *Rule) []Literal { return p.literals[r.start:r.end] }

// RuleRange returns the indexes of the rules for the atoms from first up to end.
func (p *Program) RuleRange(first, end int32) (from, to int32) {
	return p.firstRule[first], p.firstRule[end]
}

// RulesFor returns the rules that derive an atom.
func (p *Program) RulesFor(atom int32) []Rule {
	return p.Rules[p.firstRule[atom]:p.firstRule[atom+1]]
}

// FirstConstraint returns the index at which the constraints start among the rules.
func (p *Program) FirstConstraint() int32 { return p.firstRule[len(p.Owner)] }

// Constraints returns the rules that must not fire.
func (p *Program) Constraints() []Rule { return p.Rules[p.FirstConstraint():] }

// VariableOf returns the variable of an atom.
func (p *Program) VariableOf(atom int32) *Variable { return &p.Variables[p.Owner[atom]] }

// Size returns the number of variables, rules and conditions.
func (p *Program) Size() int { return len(p.Variables) + len(p.Rules) + len(p.literals) }

// Constrain adds a constraint of the question.
func (p *Program) Constrain(weight float64, body ...Literal) {
	source := tape.One
	if p.Tape != nil {
		source = p.Tape.Constant(weight)
	}
	p.addRule(Evidence, weight, source, body...)
}

// DropConstraints removes the constraints that drop selects.
func (p *Program) DropConstraints(drop func(*Rule) bool) {
	kept := p.Rules[:p.FirstConstraint()]
	for _, r := range p.Constraints() {
		if !drop(&r) {
			kept = append(kept, r)
		}
	}
	p.Rules = kept
}

// Inputs returns the weights of the rules and then of the tables, in buffer, as inputs for a tape.
func (p *Program) Inputs(buffer []float64) []float64 {
	inputs := tape.Inputs(buffer)
	for i := range p.Rules {
		inputs = append(inputs, p.Rules[i].Weight)
	}
	for _, t := range p.Tables {
		inputs = append(inputs, t.Weights...)
	}
	return inputs
}

// AddSlopes takes derivatives by the [Program.Inputs], and adds them to those by the Refs of p.Tape.
func (p *Program) AddSlopes(total, slopes []float64) {
	slopes = slopes[tape.Input(0):]
	for i := range p.Rules {
		total[p.Rules[i].Source] += slopes[i]
	}
	slopes = slopes[len(p.Rules):]
	for _, t := range p.Tables {
		for i := range t.Weights {
			total[int(t.Source)+i] += slopes[i]
		}
		slopes = slopes[len(t.Weights):]
	}
}

// AppendShape appends a key that two parts share if they differ only in their weights below 1.
func (p *Program) AppendShape(key []byte) []byte {
	put := func(n int32) { key = binary.AppendUvarint(key, uint64(uint32(n))) }
	put(int32(len(p.Variables)))
	for _, v := range p.Variables {
		put(v.Atoms<<2 | int32(v.Kind))
	}
	for _, t := range p.Tables {
		put(int32(len(t.Parents)))
		for _, parent := range t.Parents {
			put(parent)
		}
	}
	put(int32(len(p.Rules)))
	for i := range p.Rules {
		r := &p.Rules[i]
		length := (r.end - r.start) << 1
		if r.Certain() {
			length++
		}
		put(max(r.Head, Contradiction) + 1)
		put(length)
		for _, l := range p.Body(r) {
			put(int32(l))
		}
	}
	for _, l := range p.Targets {
		put(int32(l))
	}
	return key
}

func (p *Program) addVariable(kind Kind, atoms int32, origin bkb.Variable) (first int32) {
	first = int32(len(p.Owner))
	for range atoms {
		p.Owner = grow.Append(p.Owner, int32(len(p.Variables)))
	}
	p.Variables = grow.Append(p.Variables, Variable{First: first, Atoms: atoms, Origin: origin, Kind: kind})
	return first
}

// addRule appends a rule, which leaves the rules unsorted unless it is a constraint.
func (p *Program) addRule(head int32, weight float64, source tape.Ref, body ...Literal) {
	start := int32(len(p.literals))
	p.literals = grow.Append(p.literals, body...)
	p.Rules = grow.Append(p.Rules, Rule{weight, head, source, start, int32(len(p.literals))})
}

// rulesOf returns the rules for all atoms of v.
func (p *Program) rulesOf(v *Variable) []Rule {
	return p.Rules[p.firstRule[v.First]:p.firstRule[v.First+v.Atoms]]
}

// unit returns the only condition of a certain rule that has just one.
func (p *Program) unit(r *Rule) (Literal, bool) {
	if r.end-r.start != 1 || !r.Certain() {
		return 0, false
	}
	return p.literals[r.start], true
}
