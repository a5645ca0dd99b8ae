// Package oracle is a reference for testing the reasoner, with which it shares
// no code. It makes small random models, prints them in the rule language, and
// answers questions about them by listing every world.
//
// [Random], [Evaluate] and [Revise] cover rules, axioms over named individuals,
// the two conventions and evidence. [RandomHorn] and [Entailment] cover uncertain
// axioms with anonymous witnesses. [Shrink] cuts a failing case down.
package oracle

import (
	"fmt"
	"slices"
	"strings"
)

// A Case is a model and what is asked of it.
type Case struct {
	Model
	Questions     []Question
	Given, Assume []Atom
}

// A Model is the statements of one source.
type Model struct {
	Axioms []Axiom
	Rules  []Rule
}

// An Atom is a membership, a link or the state of a named variable. An
// individual that starts with a question mark is a variable.
type Atom struct {
	Subject   string
	Predicate string // "in", "=" or a role
	Object    string
	Negated   bool
}

const (
	in = "in"
	is = "="
)

// A Rule is a fact, a PAA or a PTA.
type Rule struct {
	Conclusion Atom
	Conditions []Atom
	P          float64
	// Bare marks a statement written without P(…). For a state that makes it an assumption.
	Bare bool
}

// An Axiom is certain if P is 1.
type Axiom struct {
	Keyword string // such as "subClassOf" or "transitive"
	Roles   []Role // in the order written, so a chain comes before its superrole
	Classes []Class
	P       float64
}

// A Role is a role name or its inverse.
type Role struct {
	Name    string
	Inverse bool
}

// A Class is a class name or an expression.
type Class struct {
	Operator string // empty for a name, else "not", "and", "some", "only" or "value"
	Name     string // the class, or the individual of "value"
	Role     Role
	Operands []Class
}

// A Question is a conjunction of ground atoms or, if it has none, a subsumption of class names.
type Question struct {
	Atoms             []Atom
	Class, Superclass string
}

func (q Question) isSubsumption() bool { return len(q.Atoms) == 0 }

func member(individual, class string) Atom {
	return Atom{Subject: individual, Predicate: in, Object: class}
}

func (r Role) link(from, to string) Atom {
	if r.Inverse {
		from, to = to, from
	}
	return Atom{Subject: from, Predicate: r.Name, Object: to}
}

func (a Atom) isState() bool { return a.Predicate == is }

func (a Atom) isLink() bool { return a.Predicate != is && a.Predicate != in }

func (a Atom) negation() Atom {
	a.Negated = !a.Negated
	return a
}

// variable returns what a shares with the other values of its variable.
func (a Atom) variable() Atom {
	if a.Negated = false; a.isState() {
		a.Object = ""
	}
	return a
}

// excludes reports whether a and b are different values of one variable.
func (a Atom) excludes(b Atom) bool { return a != b && a.variable() == b.variable() }

// name returns a without its individuals: a class or role with its sign, or a state.
func (a Atom) name() Atom {
	if a.isLink() {
		a.Object = ""
	}
	if !a.isState() {
		a.Subject = ""
	}
	return a
}

// terms returns the individuals and variables of the atoms, sorted, each once.
func terms(atoms ...Atom) []string {
	var all []string
	for _, a := range atoms {
		if !a.isState() {
			all = append(all, a.Subject)
		}
		if a.isLink() {
			all = append(all, a.Object)
		}
	}
	return sortedSet(all)
}

func sortedSet(names []string) []string {
	slices.Sort(names)
	return slices.Compact(names)
}

func isVariable(term string) bool { return strings.HasPrefix(term, "?") }

func keep[T any](items []T, wanted func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(items), func(item T) bool { return !wanted(item) })
}

func texts[T fmt.Stringer](items []T) []string {
	all := make([]string, len(items))
	for n, item := range items {
		all[n] = item.String()
	}
	return all
}
