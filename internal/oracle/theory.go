package oracle

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// The reasons why the oracle may have no verdict.
var (
	ErrOutside  = errors.New("outside the oracle's fragment")
	ErrOpen     = errors.New("the semantics leave this open")
	ErrTooLarge = errors.New("too large to enumerate")
)

const (
	// rounding is how far written numbers may sum above 1.
	rounding = 1e-4
	// sliver is less than any real probability here, and more than floating-point error.
	sliver = 1e-12
)

// A theory is a model as clauses, with what follows from them before any grounding.
type theory struct {
	clauses   []clause
	overrides []override

	terminology []clause              // what "entails" and "exclusive" are judged by
	grounded    map[string][]instance // the terminology, by domain
	closures    map[string]map[Atom]bool

	// The first of each is kept, and the work goes on.
	refusal string
	err     error
}

func (t *theory) refuse(reason string) { t.refusal = cmp.Or(t.refusal, reason) }

// leaveOpen notes that the verdict hangs on a point that the semantics do not settle.
func (t *theory) leaveOpen(point string) { t.err = cmp.Or(t.err, fmt.Errorf("%w: %s", ErrOpen, point)) }

func newTheory(m Model) *theory {
	t := &theory{grounded: map[string][]instance{}, closures: map[string]map[Atom]bool{}}
	for _, r := range m.Rules {
		t.addRule(r)
	}
	if m.repeatsUncertainAxiom() {
		t.leaveOpen(repeatedAxiom)
	}
	for _, a := range m.Axioms {
		t.checkProbability(a.P)
		clauses, err := a.clauses()
		t.clauses, t.err = append(t.clauses, clauses...), cmp.Or(t.err, err)
	}
	t.terminology = keep(t.clauses, func(c clause) bool { return c.p == 1 && !c.guarded && len(c.variables()) > 0 })
	t.findOverrides()
	return t
}

const repeatedAxiom = "whether a repeated uncertain axiom counts once"

func (m Model) repeatsUncertainAxiom() bool {
	uncertain := keep(m.Axioms, func(a Axiom) bool { return a.P < 1 })
	return len(components(uncertain, Axiom.mayRepeat)) < len(uncertain)
}

// mayRepeat reports whether two axioms have the same words, where their order may not matter.
func (a Axiom) mayRepeat(b Axiom) bool {
	if a.Keyword == "subClassOf" && a.Classes[0].Operator+a.Classes[1].Operator == "" {
		return a.statement() == b.statement()
	}
	return slices.Equal(sortedSet(strings.Fields(a.statement())), sortedSet(strings.Fields(b.statement())))
}

func (t *theory) checkProbability(p float64) {
	if !(p >= 0 && p <= 1) {
		t.refuse("a probability outside 0 to 1")
	}
}

func (t *theory) addRule(r Rule) {
	t.checkProbability(r.P)
	c := binding{}.clause(clause{conclusion: r.Conclusion, conditions: r.Conditions, p: r.P})
	switch {
	case r.Conclusion.isState() && len(c.variables()) > 0:
		t.leaveOpen("which individual a PTA for a state is about")
	case r.Conclusion.isState() && r.Bare:
		c.origin = assumption
	}
	opposite := c
	opposite.conclusion = c.conclusion.negation()
	for _, other := range t.clauses {
		uncertain := c.p < 1 && other.p < 1
		switch {
		case c.origin == other.origin && c.repeats(other):
			if c.p == other.p {
				return
			}
			if uncertain {
				t.refuse("one rule with two numbers")
			}
		case !opposite.repeats(other) || c.p+other.p <= 1+rounding:
		case uncertain:
			t.refuse("the numbers for one variable sum above 1")
		case c.p < 1 || other.p < 1 || len(c.conditions) > 0:
			t.leaveOpen("whether a certain rule counts toward numbers that sum above 1")
		}
	}
	t.clauses = append(t.clauses, c)
}

// repeats reports whether two clauses differ only in their numbers, the order
// of their conditions and the names of their variables.
func (c clause) repeats(other clause) bool {
	if c.conclusion.name() != other.conclusion.name() || len(c.conditions) != len(other.conditions) {
		return false
	}
	theirs := other.variables()
	for renaming := range bindings(c.variables(), theirs) {
		renamed := renaming.clause(c)
		if len(renaming.values) == len(theirs) && renamed.conclusion == other.conclusion && sameSet(renamed.conditions, other.conditions) {
			return true
		}
	}
	return false
}

func subset(a, b []Atom) bool {
	return !slices.ContainsFunc(a, func(atom Atom) bool { return !slices.Contains(b, atom) })
}

func sameSet(a, b []Atom) bool { return subset(a, b) && subset(b, a) }

// closure returns what the terminology derives from the atoms, forward and
// backward, about their terms and those others. Variables count as individuals.
func (t *theory) closure(atoms []Atom, others ...string) map[Atom]bool {
	domain := append(terms(atoms...), others...)
	for _, c := range t.terminology {
		domain = append(domain, slices.DeleteFunc(terms(c.atoms()...), isVariable)...)
	}
	domain = sortedSet(domain)
	domainKey := strings.Join(domain, " ")
	key := domainKey + ": " + strings.Join(texts(atoms), ", ")
	if t.closures[key] == nil {
		if _, ok := t.grounded[domainKey]; !ok {
			t.grounded[domainKey] = ground(t.terminology, domain)
		}
		t.closures[key] = derivable(t.grounded[domainKey], atoms...)
	}
	return t.closures[key]
}

func (t *theory) contradictory(atoms ...Atom) bool {
	closure := t.closure(atoms)
	for a := range closure {
		if closure[a.negation()] {
			return true
		}
	}
	return false
}

// exclusive reports whether the terminology forbids two memberships or links together.
func (t *theory) exclusive(a, b Atom) bool {
	if a.isState() || b.isState() || !t.contradictory(a, b) {
		return false
	}
	if t.contradictory(a) || t.contradictory(b) {
		t.leaveOpen("whether a conclusion that cannot hold is exclusive with every other")
	}
	return true
}
