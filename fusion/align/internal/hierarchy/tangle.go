package hierarchy

import (
	"slices"

	"github.com/bko/bko/bkb/graph"
	"github.com/bko/bko/fusion/align/internal/horn"
)

// A Tangle is a part of the graph with too many violations to list.
type Tangle struct {
	// Mappings are all that can take part in a violation that was not listed.
	Mappings []int32
	part     Graph
}

// tangles returns the connected parts of what unfinished origins can reach.
func (g *Graph) tangles(unfinished []origin, onCycles, toDisjoint []Arc) []Tangle {
	if len(unfinished) == 0 {
		return nil
	}
	inside, parts := make([]bool, len(g.Nodes)), graph.NewSets(len(g.Nodes))
	spread := func(arcs []Arc, isCyclic bool) {
		var starts []int32
		for _, o := range unfinished {
			if o.isCyclic == isCyclic {
				starts = append(starts, o.node)
			}
		}
		up := neighbours(len(g.Nodes), arcs, from, to)
		for _, node := range up.Reach(starts, make([]bool, len(g.Nodes))) {
			inside[node] = true
			for _, above := range up.At(node) {
				parts.Join(node, above)
			}
		}
	}
	spread(onCycles, true)
	spread(toDisjoint, false)
	return slices.DeleteFunc(g.cut(inside, parts), func(t Tangle) bool { return len(t.Mappings) == 0 })
}

// cut makes a tangle of each part of the nodes inside.
func (g *Graph) cut(inside []bool, parts graph.Sets) (tangles []Tangle) {
	tangleOf, place := make([]int, len(g.Nodes)), make([]int32, len(g.Nodes))
	for node := range int32(len(g.Nodes)) {
		if !inside[node] {
			continue
		}
		if parts.Find(node) == node {
			tangleOf[node], tangles = len(tangles), append(tangles, Tangle{})
		}
		tangleOf[node] = tangleOf[parts.Find(node)]
		part := &tangles[tangleOf[node]].part
		place[node], part.Nodes = int32(len(part.Nodes)), append(part.Nodes, g.Nodes[node])
	}
	together := func(a, b int32) bool { return inside[a] && inside[b] && tangleOf[a] == tangleOf[b] }
	for _, arc := range g.Arcs {
		if together(arc.From, arc.To) {
			t := &tangles[tangleOf[arc.From]]
			t.part.Arcs = append(t.part.Arcs, Arc{place[arc.From], place[arc.To], arc.Edge})
			if arc.Edge != horn.None && arc.Edge.Bit() == 1 {
				t.Mappings = append(t.Mappings, arc.Edge.Mapping())
			}
		}
	}
	for _, d := range g.Disjoint {
		if together(d.Nodes[0], d.Nodes[1]) {
			part := &tangles[tangleOf[d.Nodes[0]]].part
			part.Disjoint = append(part.Disjoint, Disjointness{[2]int32{place[d.Nodes[0]], place[d.Nodes[1]]}, d.Statement})
		}
	}
	return tangles
}

// joined puts tangles side by side in one graph, and numbers their mappings by their places in a list.
func joined(tangles []Tangle, mappings []int32) *Graph {
	g := &Graph{}
	for _, t := range tangles {
		offset := int32(len(g.Nodes))
		g.Nodes = append(g.Nodes, t.part.Nodes...)
		for _, arc := range t.part.Arcs {
			if arc.Edge != horn.None {
				place, _ := slices.BinarySearch(mappings, arc.Edge.Mapping())
				arc.Edge = arc.Edge.Of(int32(place))
			}
			g.Arcs = append(g.Arcs, Arc{arc.From + offset, arc.To + offset, arc.Edge})
		}
		for _, d := range t.part.Disjoint {
			g.Disjoint = append(g.Disjoint, Disjointness{[2]int32{d.Nodes[0] + offset, d.Nodes[1] + offset}, d.Statement})
		}
	}
	return g
}
