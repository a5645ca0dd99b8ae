// Package hierarchy finds what mappings break in a hierarchy of named entities.
//
// Where ontologies say no more than which entity is below which, and which are
// disjoint, all that a merge entails is reachability in a graph. That scales to
// alignments whose ground program would be far too large.
package hierarchy

import (
	"slices"

	"github.com/bko/bko/bkb/graph"
	"github.com/bko/bko/dl"
	"github.com/bko/bko/fusion/align/internal/horn"
)

// A Node is a class or a property.
type Node struct {
	Entity dl.Term
	// Homes are the ontologies that it belongs to.
	Homes []int32
	// Group is the same for nodes that are equivalent without any mapping.
	Group int32
}

// IsRivalOf reports whether two nodes must not become equivalent.
func (n *Node) IsRivalOf(other *Node) bool {
	return n.Group != other.Group && slices.ContainsFunc(n.Homes, func(home int32) bool { return slices.Contains(other.Homes, home) })
}

// An Arc puts one node below another, where its edge is on or [horn.None].
type Arc struct {
	From, To int32
	Edge     horn.Edge
}

// A Disjointness says that no node may come below both of two others.
type Disjointness struct {
	Nodes     [2]int32
	Statement int32 // as in [horn.Harm]
}

// A Graph is the hierarchies of the ontologies, with an arc for each edge of each mapping.
type Graph struct {
	Nodes    []Node
	Arcs     []Arc
	Disjoint []Disjointness
}

// adjacency lists, for each node, the indexes of the arcs that have it at one end.
func adjacency(nodes int, arcs []Arc, end func(Arc) int32) graph.Lists {
	return graph.Group(nodes, func(add func(node, arc int32)) {
		for i, arc := range arcs {
			add(end(arc), int32(i))
		}
	})
}

func from(a Arc) int32 { return a.From }
func to(a Arc) int32   { return a.To }

// neighbours lists, for each node, the far ends of the arcs that have it at the near end.
func neighbours(nodes int, arcs []Arc, near, far func(Arc) int32) graph.Lists {
	return graph.Group(nodes, func(add func(node, other int32)) {
		for _, arc := range arcs {
			add(near(arc), far(arc))
		}
	})
}

// relevant returns the arcs that can lie on a violation. A mapping's arcs run
// both ways, so a path between its ends, like one between two nodes that become
// equivalent, is part of a cycle. The other violations lead to disjoint nodes.
func (g *Graph) relevant() (onCycles, toDisjoint []Arc) {
	up, down := neighbours(len(g.Nodes), g.Arcs, from, to), neighbours(len(g.Nodes), g.Arcs, to, from)
	components := up.Components()
	var disjoint []int32
	for _, d := range g.Disjoint {
		disjoint = append(disjoint, d.Nodes[:]...)
	}
	leads := make([]bool, len(g.Nodes))
	down.Reach(disjoint, leads)
	for _, arc := range g.Arcs {
		if components.Of[arc.From] == components.Of[arc.To] {
			onCycles = append(onCycles, arc)
		}
		if leads[arc.To] {
			toDisjoint = append(toDisjoint, arc)
		}
	}
	return onCycles, toDisjoint
}
