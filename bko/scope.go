package bko

import (
	"slices"

	"github.com/bko/bko/dl"
	"github.com/bko/bko/dl/datalog"
	"github.com/bko/bko/dl/saturator"
)

// maxNegatedLinks bounds the pairs of individuals and roles that are tried for a negated link.
const maxNegatedLinks = 1_000_000

// widen adds what the request's scope takes in.
func (g *grounder) widen() {
	if g.Scope >= AllClashes {
		g.addAllClashes()
	}
	if g.Scope >= Derivable {
		g.refuteAll()
	}
	if g.Scope >= Concluded {
		g.addAllStatements()
		g.addAllAxioms()
	}
}

func (g *grounder) addAllClashes() {
	for _, f := range slices.Backward(g.saturator.Clashes()) {
		g.saturator.Derivations(f, g.addClash)
	}
	for clash := range g.clashes {
		g.placeOfClash(int32(clash + 1))
	}
	for _, rule := range g.model.Rules() {
		if rule.Asserted {
			g.stateNode(rule.Conclusion)
		}
	}
}

// refuteAll takes every backward step that there is.
func (g *grounder) refuteAll() {
	individuals := slices.Collect(g.model.Entities(Individual))
	for _, class := range g.classNames() {
		for i := 0; i < len(individuals) && g.saturator.MayRefute(dl.Member(dl.None, class)) && g.proceed(); i++ {
			g.saturator.Refute(dl.Member(individuals[i], class).Negation())
		}
	}
	roles := slices.DeleteFunc(slices.Collect(g.model.Entities(ObjectRole)), func(role dl.Term) bool {
		return !g.saturator.MayRefute(dl.Link(dl.None, role, dl.None))
	})
	if g.result.LeftOut = len(roles)*len(individuals)*len(individuals) > maxNegatedLinks; g.result.LeftOut {
		return
	}
	for _, role := range roles {
		for _, subject := range individuals {
			for i := 0; i < len(individuals) && g.proceed(); i++ {
				g.saturator.Refute(dl.Link(subject, role, individuals[i]).Negation())
			}
		}
	}
}

func (g *grounder) addAllStatements() {
	links := map[dl.Term]template{}
	for _, role := range g.rolesAndSameAs() {
		links[role] = g.anyLink(role)
	}
	seen := map[dl.Atom]bool{}
	for f, end := datalog.Fact(1), datalog.Fact(g.facts.Len()); f < end && g.proceed(); f++ {
		meaning := g.meaningOf(g.facts.Atom(f))
		a := meaning.Atom
		if g.facts.Atom(f).Predicate == dl.Is {
			a, meaning.Kind = g.facts.Atom(f), Statement
		}
		isStatement := meaning.Kind == Statement && g.Terms.Kind(a.Subject) != dl.Fresh && (a.Predicate != dl.In || g.model.isClassName(g.Terms, a.Object))
		if !isStatement || seen[a] || g.Scope < Derivable && g.facts.Atom(f).Negated && !g.hasForwardInstance(f) {
			continue
		}
		seen[a] = true
		t := template{a, a, a.Negation()}
		if link, ok := links[a.Predicate]; ok {
			t.holds.Predicate = link.holds.Predicate
		}
		g.addGoal(question{index: -1, statements: []template{t}}, saturator.Instance{}, nil)
	}
}

func (g *grounder) addAllAxioms() {
	for i := range g.model.ontology.Axioms {
		if guard, ok := g.model.guards[i]; ok {
			holds := g.node(g.facts.Find(saturator.Guard(guard)))
			g.out.Goals = append(g.out.Goals, Goal{Question: -1, Axiom: NewRef(AxiomRef, i), True: holds, False: g.unless(Always, holds)})
		}
	}
}
