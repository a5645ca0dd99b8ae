package bko

import (
	"slices"

	"github.com/bko/bko/dl"
)

// A signedName is a class or role, the negation of one, or a state of a named variable.
type signedName struct {
	name, state dl.Term
	negated     bool
}

func (n signedName) negation() signedName { return signedName{n.name, n.state, !n.negated} }

// signedNames returns the names that a statement is made of.
func signedNames(terms *dl.Terms, a dl.Atom) []signedName {
	switch {
	case a.Predicate == dl.Is:
		return []signedName{{name: a.Subject, state: a.Object}}
	case a.Predicate == dl.In:
		return appendSignedNames(nil, terms, a.Object, a.Negated)
	case isComparison(a):
		return nil
	}
	return []signedName{{name: terms.Plain(a).Predicate, negated: a.Negated}}
}

func appendSignedNames(names []signedName, terms *dl.Terms, class dl.Term, negated bool) []signedName {
	switch kind := terms.Kind(class); {
	case class == dl.Thing || class == dl.Nothing || kind == dl.OneOf || kind == dl.Restricted:
		return names
	case kind.IsName():
		return append(names, signedName{name: class, negated: negated})
	case kind == dl.Value:
		return appendSignedNames(names, terms, terms.Args(class)[0], negated)
	case kind == dl.Not:
		negated = !negated
	}
	for _, arg := range terms.Args(class) {
		names = appendSignedNames(names, terms, arg, negated)
	}
	return names
}

// A dependenceGraph says which names can affect which, through any rule.
type dependenceGraph struct {
	terms   *dl.Terms
	effects map[signedName][]signedName
	edges   map[[2]signedName]bool
	reached map[signedName]map[signedName]bool
}

func (m *Model) dependenceGraph() *dependenceGraph {
	terms := m.ontology.Terms
	g := &dependenceGraph{terms, map[signedName][]signedName{}, map[[2]signedName]bool{}, map[signedName]map[signedName]bool{}}
	for _, rule := range m.Rules() {
		g.addClause(rule.Conclusion, slices.Concat(rule.Conditions, rule.Unless), rule.IsCertain())
	}
	for i, axiom := range m.ontology.Axioms {
		for _, cl := range clausesOfAxiom(terms, NewRef(AxiomRef, i), axiom.Axiom) {
			g.addClause(cl.conclusion, cl.conditions, true)
		}
		if axiom.Kind == dl.Functional || axiom.Kind == dl.InverseFunctional || axiom.Kind == dl.Asymmetric {
			link := dl.Link(dl.None, axiom.Args[0], dl.None)
			g.addClause(link.Negation(), []dl.Atom{link}, false)
		}
	}
	for _, table := range m.ontology.Tables {
		whole := signedName{name: table.Variable.Name}
		for _, parent := range table.Parents {
			for _, state := range parent.States {
				g.link(signedName{name: parent.Name, state: state}, whole)
			}
		}
		for _, state := range table.Variable.States {
			g.link(whole, signedName{name: whole.name, state: state})
		}
	}
	return g
}

func (g *dependenceGraph) addClause(conclusion dl.Atom, conditions []dl.Atom, reversible bool) {
	for i, condition := range conditions {
		g.linkAtoms(condition, conclusion)
		if !reversible || conclusion.Predicate == dl.Is || condition.Predicate == dl.Is {
			continue
		}
		g.linkAtoms(conclusion.Negation(), condition.Negation())
		for j, other := range conditions {
			if j != i {
				g.linkAtoms(other, condition.Negation())
			}
		}
	}
	// Within one expression, such as a union, the parts bear on each other.
	for _, a := range append(slices.Clip(conditions), conclusion.Negation()) {
		if reversible && a.Predicate == dl.In && g.terms.Kind(a.Object).IsExpression() {
			parts := signedNames(g.terms, a)
			for i, cause := range parts {
				for j, effect := range parts {
					if i != j {
						g.link(cause, effect.negation())
					}
				}
			}
		}
	}
}

func (g *dependenceGraph) linkAtoms(cause, effect dl.Atom) {
	for _, from := range signedNames(g.terms, cause) {
		for _, to := range signedNames(g.terms, effect) {
			g.link(from, to)
		}
	}
}

func (g *dependenceGraph) link(cause, effect signedName) {
	if edge := [2]signedName{cause, effect}; !g.edges[edge] {
		g.edges[edge] = true
		g.effects[cause] = append(g.effects[cause], effect)
	}
}

// dependsOn reports whether a statement can be affected by another. No link may be added once it has been asked.
func (g *dependenceGraph) dependsOn(effect, cause dl.Atom) bool {
	for _, from := range signedNames(g.terms, cause) {
		reached := g.reached[from]
		if reached == nil {
			reached = map[signedName]bool{from: true}
			for open := []signedName{from}; len(open) > 0; open = open[1:] {
				for _, next := range g.effects[open[0]] {
					if !reached[next] {
						reached[next] = true
						open = append(open, next)
					}
				}
			}
			g.reached[from] = reached
		}
		if slices.ContainsFunc(signedNames(g.terms, effect), func(n signedName) bool { return reached[n] }) {
			return true
		}
	}
	return false
}
