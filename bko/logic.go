package bko

import (
	"context"
	"slices"

	"github.com/bko/bko/dl"
	"github.com/bko/bko/dl/datalog"
	"github.com/bko/bko/dl/saturator"
)

// A logic holds the certain axioms that one source goes by, and no facts. The
// two conventions ask it what entails or excludes what.
type logic struct {
	model     *Model
	terms     *dl.Terms
	saturator *saturator.Saturator
	// Stand-ins for individuals: the unique differ from each other, the others may be one.
	unique, vague []dl.Term
	isUnique      map[dl.Term]bool
	// shared is the number of terms that mean the same here as in the model.
	shared    dl.Term
	clashes   int
	exclusive map[[2]dl.Atom]bool
	possible  map[dl.Atom]bool
	// hasNominals says that the axioms name individuals or values, which then are not just anyone.
	hasNominals bool
}

// logicOf builds a source's logic when it is first needed.
func (m *Model) logicOf(ctx context.Context, source SourceID) *logic {
	if !m.IsFused() {
		source = CommonGround
	}
	if l := m.logics[source]; l != nil && l.saturator.Facts().Err() == nil {
		l.saturator.Watch(ctx)
		return l
	}
	l := &logic{
		model: m, terms: m.ontology.Terms.Fork(), shared: dl.Term(m.ontology.Terms.Len()),
		isUnique: map[dl.Term]bool{}, exclusive: map[[2]dl.Atom]bool{}, possible: map[dl.Atom]bool{},
	}
	counts := func(origin Origin) bool { return origin.Source == source || !m.isDoubtful(origin) }
	var (
		axioms []saturator.Axiom
		rules  []saturator.Rule
	)
	for i, axiom := range m.ontology.Axioms {
		if axiom.IsCertain() && (counts(axiom.Origin) || axiom.IsExclusion()) {
			axioms = append(axioms, saturator.Axiom{Axiom: axiom.Axiom, Warrant: saturator.Warrant{Warrant: datalog.Warrant{Tag: NewRef(AxiomRef, i).tag()}}})
		}
	}
	for ref, rule := range m.Rules() {
		if rule.IsCertain() && len(rule.Unless) == 0 && counts(rule.Origin) && m.IsPTA(rule) {
			r := m.saturatorRule(ref, rule)
			r.Doubtful = false
			rules = append(rules, r)
		}
	}
	l.saturator = saturator.New(l.terms, l, axioms, rules, m.maxFacts())
	l.saturator.Watch(ctx)
	l.settle()
	l.hasNominals = l.saturator.HasIndividuals()
	if m.logics == nil {
		m.logics = map[SourceID]*logic{}
	}
	m.logics[source] = l
	return l
}

// IsExclusion reports whether an axiom is a disjointness or a functionality.
func (a *Axiom) IsExclusion() bool {
	return a.Kind == dl.DisjointClasses || a.Kind == dl.DisjointRoles || a.Kind == dl.Functional || a.Kind == dl.InverseFunctional
}

// IsUnique is true of the unique stand-ins, and otherwise as in the model.
func (l *logic) IsUnique(t dl.Term) bool {
	return l.isUnique[t] || t < l.shared && l.model.Entity(t)&UniqueName != 0
}

// IsDataRole is as in the model.
func (l *logic) IsDataRole(role dl.Term) bool { return l.model.names().IsDataRole(role) }

// settle saturates outside any supposition. An interruption shows in the
// caller's context, and has the logic rebuilt.
func (l *logic) settle() {
	if l.saturator.Run() == nil {
		l.clashes = len(l.saturator.Clashes())
	}
}

// suppose calls look with the statements added, and says whether they clash.
func (l *logic) suppose(statements []dl.Atom, look func(clash bool)) {
	defer l.saturator.Begin(l.terms.Fork())()
	for _, a := range statements {
		if isComparison(a) {
			continue
		}
		l.saturator.Add(saturator.Rule{Head: a})
	}
	if l.saturator.Run() == nil {
		look(len(l.saturator.Clashes()) > l.clashes)
	}
}

// standIn returns the i-th stand-in for an individual.
func (l *logic) standIn(i int, unique bool) dl.Term {
	list := &l.vague
	if unique {
		list = &l.unique
	}
	for len(*list) <= i {
		t := l.terms.NewFresh(dl.Fresh, "")
		*list, l.isUnique[t] = append(*list, t), unique
	}
	return (*list)[i]
}

// isAnyone reports whether the axioms say nothing of an individual or variable, so that any other could take its place.
func (l *logic) isAnyone(terms *dl.Terms, t dl.Term) bool {
	return t >= l.shared || terms.Kind(t) != dl.Literal && l.saturator.Facts().Find(dl.Member(t, dl.Thing)) == 0
}

// areExclusive reports whether two statements can each hold, but not together.
func (l *logic) areExclusive(terms *dl.Terms, a, b dl.Atom) bool {
	switch {
	case a == b.Negation():
		return true
	case a.Predicate == dl.Is || b.Predicate == dl.Is:
		return a.Predicate == b.Predicate && a.Subject == b.Subject && a.Object != b.Object
	case a == b || !l.model.mayBeAtOdds(a) || !l.model.mayBeAtOdds(b):
		return false
	}
	shape := l.shapeOf(terms, a, b)
	exclusive, ok := l.exclusive[shape]
	if !ok && l.isPossible(shape[0]) && l.isPossible(shape[1]) {
		l.suppose(shape[:], func(clash bool) { exclusive, l.exclusive[shape] = clash, clash })
	}
	return exclusive
}

// mayBeAtOdds is a quick test that is false only for a conclusion that excludes nothing but its negation.
func (m *Model) mayBeAtOdds(conclusion dl.Atom) bool {
	return conclusion.Negated || conclusion.Predicate == dl.Is || m.saturator.MayClash(m.saturator.Conclusion(conclusion))
}

func (l *logic) isPossible(a dl.Atom) bool {
	possible, ok := l.possible[a]
	if !ok {
		l.suppose([]dl.Atom{a}, func(clash bool) { possible, l.possible[a] = !clash, !clash })
	}
	return possible
}

// shapeOf puts stand-ins for the individuals of two statements, so that one answer serves all like them.
func (l *logic) shapeOf(terms *dl.Terms, a, b dl.Atom) [2]dl.Atom {
	// Only a functional role cares whether individuals differ, and then it is the two that are not shared.
	first, second := a.Object, b.Object
	if a.Subject != b.Subject {
		first, second = a.Subject, b.Subject
	} else if first == second {
		second = a.Subject
	}
	s := l.model.saturator
	unique := !a.IsLink() || !b.IsLink() || terms.Kind(first) == dl.Variable || terms.Kind(second) == dl.Variable ||
		s.AreDistinct(first, second) || s.Facts().IsCertain(s.Refute(dl.Link(first, dl.SameAs, second).Negation()))
	var (
		shape = [2]dl.Atom{a, b}
		seen  = make([]dl.Term, 0, 4)
	)
	for i := range shape {
		for k, t := range [2]*dl.Term{&shape[i].Subject, &shape[i].Object} {
			if k == 1 && shape[i].Predicate == dl.In || !l.isAnyone(terms, *t) {
				continue
			}
			if !slices.Contains(seen, *t) {
				seen = append(seen, *t)
			}
			*t = l.standIn(slices.Index(seen, *t), unique)
		}
	}
	return shape
}
