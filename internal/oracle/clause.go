package oracle

import (
	"fmt"
	"iter"
	"slices"
)

// A clause is a written rule, or one of the rules that an axiom amounts to.
type clause struct {
	conclusion Atom
	conditions []Atom
	p          float64
	origin     origin
	// guarded marks the clauses of an uncertain axiom. One condition says that the axiom holds.
	guarded bool
}

type origin int

const (
	writtenRule origin = iota
	plainAxiom
	disjointness  // "A gives not B", though that does not count as concluding
	functionality // "one value gives not another", likewise
	backwardStep
	assumption
	hiddenDraw // decides an uncertain axiom, or among alternatives
)

func (c clause) atoms() []Atom { return append([]Atom{c.conclusion}, c.conditions...) }

func (c clause) variables() []string { return keep(terms(c.atoms()...), isVariable) }

func (c clause) isUncertainRule() bool { return c.origin == writtenRule && c.p < 1 }

// concludes reports whether c counts as a rule for its conclusion, run forward.
func (c clause) concludes() bool {
	return c.origin == writtenRule || c.origin == plainAxiom || c.origin == assumption
}

// backward returns the backward steps of a certain clause. States are only guards.
func (c clause) backward() []clause {
	if c.p < 1 || c.conclusion.isState() {
		return nil
	}
	var steps []clause
	for n, last := range c.conditions {
		if !last.isState() {
			conditions := slices.Clone(c.conditions)
			conditions[n] = c.conclusion.negation()
			steps = append(steps, clause{conclusion: last.negation(), conditions: conditions, p: 1, origin: backwardStep})
		}
	}
	return steps
}

// A binding replaces variables with terms, all at once.
type binding struct{ variables, values []string }

// bindings yields every way to give the variables values from the domain.
func bindings(variables, domain []string) iter.Seq[binding] {
	return func(yield func(binding) bool) {
		ways := 1
		for range variables {
			ways *= len(domain)
		}
		for way := range ways {
			values := make([]string, len(variables))
			for n := range values {
				values[n], way = domain[way%len(domain)], way/len(domain)
			}
			if !yield(binding{variables, values}) {
				return
			}
		}
	}
}

func (b binding) term(t string) string {
	if at := slices.Index(b.variables, t); at >= 0 {
		return b.values[at]
	}
	return t
}

func (b binding) atom(a Atom) Atom {
	a.Subject, a.Object = b.term(a.Subject), b.term(a.Object)
	return a
}

// atoms returns a set: atoms that the binding makes equal appear once.
func (b binding) atoms(atoms []Atom) []Atom {
	set := make([]Atom, 0, len(atoms))
	for _, a := range atoms {
		if a = b.atom(a); !slices.Contains(set, a) {
			set = append(set, a)
		}
	}
	return set
}

func (b binding) clause(c clause) clause {
	c.conclusion, c.conditions = b.atom(c.conclusion), b.atoms(c.conditions)
	return c
}

// holds is the statement that an uncertain axiom holds.
func (a Axiom) holds() Atom { return Atom{Subject: a.statement(), Predicate: is, Object: "holds"} }

// clauses translates an axiom that needs no anonymous witness.
func (a Axiom) clauses() ([]clause, error) {
	t := translator{origin: plainAxiom}
	t.axiom(a)
	if t.failed {
		return nil, fmt.Errorf("%w: %v", ErrOutside, a)
	}
	if a.P == 1 {
		return t.clauses, nil
	}
	for n, c := range t.clauses {
		t.clauses[n].conditions, t.clauses[n].guarded = append(slices.Clone(c.conditions), a.holds()), true
	}
	return append(t.clauses, clause{conclusion: a.holds(), p: a.P, origin: hiddenDraw}), nil
}

type translator struct {
	clauses   []clause
	origin    origin
	variables int
	failed    bool
}

func (t *translator) add(conclusion Atom, conditions ...Atom) {
	t.clauses = append(t.clauses, clause{conclusion: conclusion, conditions: conditions, p: 1, origin: t.origin})
}

func (t *translator) newVariable() string {
	t.variables++
	return fmt.Sprintf("?v%d", t.variables)
}

func (t *translator) axiom(a Axiom) {
	const x, y, z = "?x", "?y", "?z"
	c, r := a.Classes, a.Roles
	switch a.Keyword {
	case "subClassOf":
		t.conclude(c[1], x, t.conditions(c[0], x))
	case "equivalentTo":
		t.conclude(c[1], x, t.conditions(c[0], x))
		t.conclude(c[0], x, t.conditions(c[1], x))
	case "disjointWith":
		t.origin = disjointness
		t.add(t.literal(c[1], x).negation(), t.literal(c[0], x))
		t.add(t.literal(c[0], x).negation(), t.literal(c[1], x))
	case "domain":
		t.conclude(c[0], x, []Atom{r[0].link(x, y)})
	case "range":
		t.conclude(c[0], y, []Atom{r[0].link(x, y)})
	case "subPropertyOf":
		t.failed = len(r) > 2
		t.add(r[1].link(x, y), r[0].link(x, y))
	case "inverseOf":
		t.add(r[1].link(y, x), r[0].link(x, y))
		t.add(r[0].link(y, x), r[1].link(x, y))
	case "symmetric":
		t.add(r[0].link(y, x), r[0].link(x, y))
	case "transitive":
		t.add(r[0].link(x, z), r[0].link(x, y), r[0].link(y, z))
	case "functional":
		t.origin = functionality
		t.add(r[0].link(x, z).negation(), r[0].link(x, y))
	}
}

// conditions returns the atoms that put x in a class on the left of an axiom.
func (t *translator) conditions(c Class, x string) []Atom {
	switch c.Operator {
	case "and":
		var all []Atom
		for _, operand := range c.Operands {
			all = append(all, t.conditions(operand, x)...)
		}
		return all
	case "some":
		y := t.newVariable()
		return append(t.conditions(c.Operands[0], y), c.Role.link(x, y))
	}
	return []Atom{t.literal(c, x)}
}

// conclude adds the clauses that put x in a class on the right of an axiom.
func (t *translator) conclude(c Class, x string, conditions []Atom) {
	switch c.Operator {
	case "and":
		for _, operand := range c.Operands {
			t.conclude(operand, x, conditions)
		}
	case "only":
		y := t.newVariable()
		t.conclude(c.Operands[0], y, append(slices.Clone(conditions), c.Role.link(x, y)))
	default:
		t.add(t.literal(c, x), conditions...)
		// An axiom with a complement on the right is a disjointness, whichever way round it is written.
		if written := t.clauses[len(t.clauses)-1]; written.conclusion.Negated {
			for _, step := range written.backward() {
				if step.origin = disjointness; step.conclusion.Predicate == "in" {
					t.clauses = append(t.clauses, step)
				}
			}
		}
	}
}

func (t *translator) literal(c Class, x string) Atom {
	if c.Operator == "not" {
		return t.literal(c.Operands[0], x).negation()
	}
	t.failed = t.failed || c.Operator != ""
	return member(x, c.Name)
}
