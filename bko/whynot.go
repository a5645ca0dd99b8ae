package bko

import (
	"cmp"
	"context"
	"slices"

	"github.com/bko/bko/dl"
)

const (
	// maxTried bounds the rules that one search for near misses looks at.
	maxTried = 20_000
	// maxMissDepth bounds how far the near misses of lacking conditions are followed.
	maxMissDepth = 8
	// remoteness is how much of its nearness a rule passes on to one that needs its conclusion.
	remoteness = 0.5
)

// A Lack is a statement that does not hold, and the rules that come nearest to concluding it.
type Lack struct {
	Atom    dl.Atom
	Nearest []*NearMiss
	// Rules counts all those that could conclude it.
	Rules int

	neededBy *Lack
	depth    int
}

// A NearMiss is a rule or axiom under the binding that meets most of its conditions.
type NearMiss struct {
	// Ref is 0 for the meaning of a class expression.
	Ref      Ref
	Backward bool
	// Met are the conditions that can be derived.
	Met     []dl.Atom
	Lacking []*Lack

	nearness float64
}

// WhyNot returns a lack, with up to so many near misses, for each statement of a
// request's first question, which must be ground. For a subsumption, the lack is
// that a new member of the subclass is in the superclass.
func (m *Model) WhyNot(ctx context.Context, request Request, most int) (lacks []*Lack, err error) {
	err = m.examine(ctx, request, func(q *inquiry) error {
		for _, a := range request.Questions[0] {
			if a.Predicate == dl.SubClassOf {
				member, end := q.addMember(a.Subject, dl.Blank, a.Object)
				defer end()
				a.Subject, a.Predicate = member, dl.In
			}
			lacks = append(lacks, &Lack{Atom: q.Terms.Plain(a)})
		}
		q.findNearMisses(lacks)
		return nil
	})
	for _, lack := range lacks {
		lack.keepNearest(most)
	}
	return lacks, err
}

// examine runs look on the saturator with a request's evidence added.
func (m *Model) examine(ctx context.Context, request Request, look func(*inquiry) error) error {
	if request.Terms == nil {
		request.Terms = m.ontology.Terms.Fork()
	}
	q := &inquiry{Request: request, ctx: ctx, model: m, saturator: m.saturator, facts: m.saturator.Facts(), result: &Distillation{}}
	if err := q.checkNames(); err != nil {
		return err
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	m.saturator.Watch(ctx)
	defer m.saturator.Begin(q.Terms)()
	for _, newcomer := range q.result.Newcomers {
		m.saturator.Introduce(newcomer)
	}
	if err := q.takeEvidence(); err != nil {
		return err
	}
	err := look(q)
	return cmp.Or(ctx.Err(), err, q.err)
}

// findNearMisses goes breadth first from some lacks to the conditions that their rules lack.
func (q *inquiry) findNearMisses(open []*Lack) {
	index, seen := q.indexClauses(), map[dl.Atom]bool{}
	for tried := 0; len(open) > 0 && q.ctx.Err() == nil; open = open[1:] {
		lack := open[0]
		if seen[lack.Atom] || lack.depth == maxMissDepth || !isGround(q.Terms, lack.Atom) || tried > maxTried {
			continue
		}
		seen[lack.Atom] = true
		for _, way := range slices.Concat(q.definitions(lack.Atom), index[Topic(lack.Atom)]) {
			bound, ok := unify(q.Terms, way.conclusion, lack.Atom, binding{})
			if !ok {
				continue
			}
			if lack.Rules, tried = lack.Rules+1, tried+1; tried > maxTried {
				continue
			}
			met, lacking := q.closestMatch(bound.atoms(way.conditions))
			if slices.ContainsFunc(lacking, lack.isNeededFor) || way.backward && q.isFarFetched(lack, lacking) {
				lack.Rules--
				continue
			}
			miss := &NearMiss{Ref: way.ref, Backward: way.backward, Met: met}
			for _, a := range lacking {
				miss.Lacking = append(miss.Lacking, &Lack{Atom: a, neededBy: lack, depth: lack.depth + 1})
			}
			lack.Nearest, open = append(lack.Nearest, miss), append(open, miss.Lacking...)
		}
	}
}

// isFarFetched reports whether a backward step that lacks some conditions is no help to a reader:
// it is to supply a positive condition, or it lacks the negation of something that is derived.
func (q *inquiry) isFarFetched(lack *Lack, lacking []dl.Atom) bool {
	return slices.ContainsFunc(lacking, func(a dl.Atom) bool {
		return lack.depth > 0 && !lack.Atom.Negated || a.Negated && isGround(q.Terms, a) && q.canDerive(a.Positive())
	})
}

// isNeededFor reports whether a lack is a statement, or was met on the way to deriving it.
func (l *Lack) isNeededFor(a dl.Atom) bool {
	return l != nil && (l.Atom == a || l.neededBy.isNeededFor(a))
}

// keepNearest drops all but the nearest misses, and returns how near the best is:
// 1 if it lacks nothing, and 0 if no condition is met anywhere behind it.
func (l *Lack) keepNearest(most int) float64 {
	for _, miss := range l.Nearest {
		met := float64(len(miss.Met))
		for _, lack := range miss.Lacking {
			if near := lack.keepNearest(1); near > 0 {
				met += remoteness * near
			} else {
				lack.Nearest = nil
			}
		}
		if miss.nearness = 1; len(miss.Lacking) > 0 {
			miss.nearness = met / float64(len(miss.Met)+len(miss.Lacking))
		}
	}
	slices.SortStableFunc(l.Nearest, func(a, b *NearMiss) int {
		return cmp.Or(cmp.Compare(b.nearness, a.nearness), len(a.Lacking)-len(b.Lacking))
	})
	if l.Nearest = l.Nearest[:min(most, len(l.Nearest))]; len(l.Nearest) == 0 {
		return 0
	}
	return l.Nearest[0].nearness
}

// A way is a clause, or one of its backward steps.
type way struct {
	clause
	backward bool
}

// Topic leaves out the individuals of a statement.
func Topic(a dl.Atom) dl.Atom {
	if a.Predicate == dl.Is {
		return a
	}
	if a.Subject = dl.None; a.Predicate != dl.In {
		a.Object = dl.None
	}
	return a
}

// indexClauses files the rules and axioms by the topic of their conclusion.
func (q *inquiry) indexClauses() map[dl.Atom][]way {
	index := map[dl.Atom][]way{}
	file := func(cl clause, backward bool) {
		index[Topic(cl.conclusion)] = append(index[Topic(cl.conclusion)], way{cl, backward})
	}
	add := func(cl clause, classical bool) {
		for _, conclusion := range clauseOf(q.Terms, 0, dl.Atom{}, cl.conclusion).conditions {
			file(clause{ref: cl.ref, conclusion: conclusion, conditions: cl.conditions}, false)
			for i, a := range cl.conditions {
				// A clause that excludes something has been turned every way already.
				if classical && !conclusion.Negated && conclusion.Predicate != dl.Is && a.Predicate != dl.Is && !isComparison(a) {
					file(clause{ref: cl.ref, conclusion: a.Negation(), conditions: append(slices.Delete(slices.Clone(cl.conditions), i, i+1), conclusion.Negation())}, true)
				}
			}
		}
	}
	for ref, rule := range q.model.Rules() {
		if !q.model.isPlain(rule) || slices.Contains(q.Questions[0], rule.Conclusion) {
			add(clauseOf(q.Terms, ref, rule.Conclusion, rule.Conditions...), rule.IsCertain() && len(rule.Unless) == 0)
		}
	}
	for i, axiom := range q.model.ontology.Axioms {
		for _, cl := range clausesOfAxiom(q.Terms, NewRef(AxiomRef, i), axiom.Axiom) {
			add(cl, true)
		}
	}
	return index
}

// definitions returns the ways to be in a class expression by its meaning.
func (q *inquiry) definitions(a dl.Atom) (ways []way) {
	if a.Predicate != dl.In || a.Negated {
		return nil
	}
	define := func(conditions ...dl.Atom) { ways = append(ways, way{clause: clauseOf(q.Terms, 0, a, conditions...)}) }
	switch args, filler := q.Terms.Args(a.Object), q.Terms.Variable("y"); q.Terms.Kind(a.Object) {
	case dl.And:
		define(a)
	case dl.Or:
		for _, alternative := range args {
			define(dl.Member(a.Subject, alternative))
		}
	case dl.Some:
		define(dl.Link(a.Subject, args[0], filler), dl.Member(filler, args[1]))
	case dl.Value:
		define(dl.Link(a.Subject, args[0], args[1]))
	}
	return ways
}

// unify extends a binding so that a pattern becomes a ground statement.
func unify(terms *dl.Terms, pattern, a dl.Atom, b binding) (binding, bool) {
	for _, pair := range [2][2]dl.Term{{pattern.Subject, a.Subject}, {pattern.Object, a.Object}} {
		if t := b.term(pair[0]); terms.Kind(t) == dl.Variable {
			b[t] = pair[1]
		} else if t != pair[1] {
			return nil, false
		}
	}
	return b, true
}
