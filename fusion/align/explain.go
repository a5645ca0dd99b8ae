package align

import (
	"slices"

	"github.com/bko/bko/bko"
	"github.com/bko/bko/dl"
	"github.com/bko/bko/fusion/align/internal/horn"
)

// explain finds, for each mapping that the best merge reads otherwise than was
// proposed, what would go wrong if it alone were changed. The mappings that it lost to get the same clash.
func (s *solver) explain(beliefs []Belief) {
	world, mentions := slices.Clone(s.ranking.Best), s.whole.Mentions()
	var clashes []*Clash
	for _, c := range s.clusters {
		local := slices.Clone(c.ranking.Best)
		for i, m := range c.Mappings {
			best, proposed := world[m], uint8(s.Mappings[m].Proposed)
			if best == proposed {
				continue
			}
			world[m], local[i] = proposed, proposed
			clause := s.firstBroken(world, mentions.At(m))
			if clause == nil && c.checker != nil {
				clause = c.brokenInHierarchy(local, int32(i))
			}
			if clause != nil {
				beliefs[m].Clash = s.clashOf(clause, world)
				clashes = append(clashes, beliefs[m].Clash)
			}
			world[m], local[i] = best, best
		}
	}
	for _, clash := range clashes {
		for _, choice := range clash.Choices {
			if b := &beliefs[choice.Mapping]; b.Clash == nil && b.Best == s.Mappings[choice.Mapping].Proposed {
				b.Clash = clash
			}
		}
	}
}

// firstBroken returns the shortest of some clauses that a world breaks, preferring one that does harm to one that only entails.
func (s *solver) firstBroken(world horn.World, clauses []int32) (found *horn.Clause) {
	for _, index := range clauses {
		if clause := &s.whole.Clauses[index]; world.Breaks(clause) {
			if clause.Head == horn.None {
				return clause
			} else if found == nil {
				found = clause
			}
		}
	}
	return found
}

func (c *cluster) brokenInHierarchy(world horn.World, m int32) *horn.Clause {
	for _, e := range horn.EdgesOf(m) {
		if clause := c.checker.Check(world, e); clause != nil {
			return new(clause.Renumbered(func(m int32) int32 { return c.Mappings[m] }))
		}
	}
	return nil
}

func (s *solver) clashOf(clause *horn.Clause, world horn.World) *Clash {
	clash := &Clash{Kind: Unsatisfiability, Entities: [2]dl.Term{clause.Entity, clause.Other}, Statement: bko.Ref(clause.Statement)}
	if clause.Other != dl.None {
		clash.Kind = Equivalence
	} else if clause.Head != horn.None {
		arc := s.arcs[clause.Head]
		*clash = Clash{Kind: Entailment, Entities: [2]dl.Term{s.graph.Nodes[arc.From].Entity, s.graph.Nodes[arc.To].Entity}}
	}
	for e := range clause.Edges {
		choice := Choice{int(e.Mapping()), Reading(world[e.Mapping()])}
		clash.Choices = append(slices.DeleteFunc(clash.Choices, func(c Choice) bool { return c == choice }), choice)
		if node := s.arcs[e].From; s.isBroken[node] || s.isBroken[s.arcs[e].To] {
			if !s.isBroken[node] {
				node = s.arcs[e].To
			}
			clash.Kind, clash.Entities = Incoherence, [2]dl.Term{s.graph.Nodes[node].Entity}
		}
	}
	return clash
}
