package align

import (
	"context"
	"iter"
	"slices"

	"github.com/bko/bko/bko"
	"github.com/bko/bko/dl"
	"github.com/bko/bko/dl/datalog"
	"github.com/bko/bko/dl/saturator"
	"github.com/bko/bko/fusion/align/internal/horn"
)

// A saturation is all that follows for a new member of each node, given the
// ontologies and some edges. A property r counts as the class `r some M`, for a
// class M of which nothing is known: that is below `s some M` just if r is below s.
type saturation struct {
	*logic
	saturator *saturator.Saturator
	derived   *datalog.Program
	// members and classes are by node.
	members, classes []dl.Term
	nodeOfClass      map[dl.Term]int32
}

// Edges are tagged below 0, apart from the statements of the model.
func tagOf(e horn.Edge) datalog.Tag { return datalog.Tag(-1 - e) }

func edgeOf(tag datalog.Tag) horn.Edge { return max(horn.Edge(-1-tag), horn.None) }

// saturate takes the edges to be on for certain or, if they are doubtful, each to be possibly on.
func (l *logic) saturate(ctx context.Context, edges []horn.Edge, doubtful bool, maxFacts int) (*saturation, error) {
	terms, axioms := l.Terms.Fork(), slices.Clip(l.axioms)
	var guards []saturator.Rule
	for _, e := range edges {
		axiom := saturator.Axiom{Axiom: l.Mappings[e.Mapping()].Axiom(Reading(e.Bit()))}
		if warrant := (datalog.Warrant{Tag: tagOf(e), Doubtful: doubtful}); doubtful {
			axiom.Guard = terms.NewFresh(dl.Fresh, "")
			guards = append(guards, saturator.Rule{Head: saturator.Guard(axiom.Guard), Warrant: saturator.Warrant{Warrant: warrant}})
		} else {
			axiom.Warrant.Warrant = warrant
		}
		axioms = append(axioms, axiom)
	}
	s := &saturation{logic: l, saturator: saturator.New(terms, l, axioms, l.rules, maxFacts), nodeOfClass: make(map[dl.Term]int32, len(l.kinds))}
	s.derived = s.saturator.Facts()
	s.saturator.Watch(ctx)
	for _, fact := range slices.Concat(guards, l.facts) {
		s.saturator.Add(fact)
	}
	s.addMembers(terms)
	return s, s.saturator.Run()
}

func (s *saturation) addMembers(terms *dl.Terms) {
	marker := terms.NewFresh(dl.Fresh, "")
	for node, kind := range s.kinds {
		// A witness obeys only the axioms, and its clash harms no one else.
		member, class := terms.NewFresh(dl.Witness, ""), s.graph.Nodes[node].Entity
		if kind != bko.Class {
			class = terms.Expression(dl.Some, class, marker)
		}
		s.saturator.Add(saturator.Rule{Head: dl.Member(member, class)})
		class = s.saturator.Condition(dl.Member(member, class)).Object
		s.members, s.classes, s.nodeOfClass[class] = append(s.members, member), append(s.classes, class), int32(node)
	}
}

// subsumption returns the fact that one node is below another, or 0.
func (s *saturation) subsumption(low, high int32) datalog.Fact {
	return s.derived.Find(dl.Member(s.members[low], s.classes[high]))
}

// clash returns the fact that a node is unsatisfiable, or 0.
func (s *saturation) clash(node int32) datalog.Fact {
	return s.derived.Find(dl.Member(s.members[node], dl.Nothing))
}

// above yields the other nodes of its kind that a node is below.
func (s *saturation) above(node int32) iter.Seq[int32] {
	return func(yield func(int32) bool) {
		for f := range s.derived.Facts(dl.Member(s.members[node], dl.None)) {
			if other, ok := s.nodeOfClass[s.derived.Atom(f).Object]; ok && other != node && s.kinds[other] == s.kinds[node] && !yield(other) {
				return
			}
		}
	}
}

func (s *saturation) clashingIndividuals() (individuals []dl.Term) {
	for _, f := range s.saturator.Clashes() {
		if individual := s.derived.Atom(f).Subject; int(individual) < s.Terms.Len() {
			individuals = append(individuals, individual)
		}
	}
	slices.Sort(individuals)
	return individuals
}

// A goal is some facts that break a clause, whose body is whatever edges derive them all.
type goal struct {
	facts []datalog.Fact
	horn.Clause
}

// goals lists what has been derived that a coherent merge must not entail, or must have the edge for.
func (s *saturation) goals() (goals []goal) {
	forbid := func(harm horn.Harm, facts ...datalog.Fact) {
		goals = append(goals, goal{facts, horn.Clause{Head: horn.None, Harm: harm}})
	}
	for node := range int32(len(s.kinds)) {
		if s.isBroken[node] {
			continue
		}
		own := &s.graph.Nodes[node]
		if f := s.clash(node); f != 0 && s.mustBeSatisfiable(node) {
			forbid(horn.Harm{Entity: own.Entity}, f)
		}
		for other := range s.above(node) {
			if rival := &s.graph.Nodes[other]; other > node && !s.isBroken[other] && own.IsRivalOf(rival) && s.subsumption(other, node) != 0 {
				forbid(horn.Harm{Entity: own.Entity, Other: rival.Entity}, s.subsumption(node, other), s.subsumption(other, node))
			}
		}
	}
	for _, individual := range s.clashingIndividuals() {
		if _, known := slices.BinarySearch(s.inconsistent, individual); !known {
			forbid(horn.Harm{Entity: individual}, s.derived.Find(dl.Member(individual, dl.Nothing)))
		}
	}
	for _, arc := range s.arcs {
		if f := s.subsumption(arc.From, arc.To); f != 0 && !s.isBroken[arc.From] {
			goals = append(goals, goal{[]datalog.Fact{f}, horn.Clause{Head: arc.Edge}})
		}
	}
	return goals
}

// culprit returns the tag of an instance that is a clash by a statement of the model, and otherwise 0.
func culprit(head dl.Atom, tag datalog.Tag) int32 {
	if head.Predicate == dl.In && head.Object == dl.Nothing {
		return max(int32(tag), 0)
	}
	return 0
}

// verify saturates a merge, and returns a clause for each way in which it is incoherent.
func (l *logic) verify(ctx context.Context, world horn.World, maxFacts int) (broken []horn.Clause, err error) {
	var edges []horn.Edge
	for e := range horn.Edge(len(l.arcs)) {
		if world.On(e) {
			edges = append(edges, e)
		}
	}
	s, err := l.saturate(ctx, edges, false, maxFacts)
	if err != nil {
		return nil, err
	}
	for _, g := range s.goals() {
		if g.Head == horn.None || !world.On(g.Head) {
			broken = append(broken, s.trace(g))
		}
	}
	return broken, ctx.Err()
}

// trace returns the clause of a goal whose facts are certain, from one proof of them.
func (s *saturation) trace(g goal) horn.Clause {
	seen := map[datalog.Fact]bool{}
	for open := slices.Clone(g.facts); len(open) > 0; open = open[1:] {
		f := open[0]
		s.saturator.Derivations(f, func(i saturator.Instance) {
			if seen[f] || slices.ContainsFunc(i.Body, func(premise datalog.Fact) bool { return !s.derived.CertainBefore(premise, f) }) {
				return
			}
			seen[f], open = true, append(open, i.Body...)
			if e := edgeOf(i.Tag); e != horn.None {
				g.Body = horn.Union(g.Body, []horn.Edge{e})
			}
			g.Statement = max(g.Statement, culprit(i.Head, i.Tag))
		})
	}
	return g.Clause
}
