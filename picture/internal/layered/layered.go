// Package layered lays out a directed graph in layers, after Sugiyama: [Rank]
// assigns the layers, and [Graph.Arrange] orders and places the nodes of each.
// The work is bounded, so a large graph gets a valid layout that is less tidy.
package layered

import (
	"cmp"
	"slices"

	"github.com/bko/bko/bkb/graph"
)

// A Link leads from one node to another. The heavier it is, the shorter and straighter it is kept.
type Link struct{ From, To, Weight int }

// Rank gives each node a layer from 0, so that links are short and the two ends of
// each differ. Only links on a cycle lead back; a cycle follows the order of the starts.
func Rank(nodes int, links []Link, starts []int32) []int {
	successors := graph.Group(nodes, func(add func(key, item int32)) {
		for _, link := range links {
			add(int32(link.From), int32(link.To))
		}
	})
	components, marked := successors.Components(), make([]bool, nodes)
	reached := successors.Reach(slices.Clone(starts), marked)
	for node := range int32(nodes) {
		if !marked[node] {
			reached = append(reached, successors.Reach([]int32{node}, marked)...)
		}
	}
	turn := make([]int, nodes)
	for i, node := range reached {
		turn[node] = i
	}
	var constraints []constraint
	for _, link := range links {
		switch order := cmp.Or(cmp.Compare(components.Of[link.To], components.Of[link.From]), cmp.Compare(turn[link.From], turn[link.To])); {
		case order < 0:
			constraints = append(constraints, constraint{link.From, link.To, 1, link.Weight})
		case order > 0:
			constraints = append(constraints, constraint{link.To, link.From, 1, link.Weight})
		}
	}
	ranks := solve(nodes, constraints)
	used := slices.Compact(slices.Sorted(slices.Values(ranks)))
	for node, rank := range ranks {
		ranks[node], _ = slices.BinarySearch(used, rank)
	}
	return ranks
}

// A Node takes up room before and after its position within its layer.
type Node struct{ Layer, Before, After int }

// A Graph has links that each lead from one layer to the next.
type Graph struct {
	Nodes []Node
	Links []Link
}

// Arrange returns the position of each node within its layer, such that no two overlap and few links cross.
func (g *Graph) Arrange() []int {
	constraints := make([]constraint, 0, 2*len(g.Nodes)+3*len(g.Links))
	for _, layer := range g.order() {
		for i := 1; i < len(layer); i++ {
			constraints = append(constraints, constraint{layer[i-1], layer[i], g.Nodes[layer[i-1]].After + g.Nodes[layer[i]].Before, 0})
		}
	}
	// A helper that is before both ends of a link, and drawn to both, pays for the distance between them.
	for i, link := range g.Links {
		helper := len(g.Nodes) + i
		constraints = append(constraints, constraint{helper, link.From, 0, link.Weight}, constraint{helper, link.To, 0, link.Weight})
	}
	return solve(len(g.Nodes)+len(g.Links), constraints)[:len(g.Nodes)]
}
