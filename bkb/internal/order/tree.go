package order

import (
	"maps"
	"slices"
)

// A Tree is the tree decomposition that an order induces: one bag for each
// variable, holding the variable and its separator.
type Tree struct{ separators [][]int32 }

// NewTree eliminates the variables of g in the given sequence.
func NewTree(g Graph, variables []int32) Tree {
	adjacent := neighbours(g)
	position := make([]int, len(variables))
	for i, v := range variables {
		position[v] = i
	}
	t := Tree{make([][]int32, len(variables))}
	for _, v := range variables {
		t.separators[v] = slices.SortedFunc(maps.Keys(adjacent[v]), func(a, b int32) int { return position[a] - position[b] })
		remove(adjacent, v)
	}
	return t
}

// Separator returns the neighbours that v has when its turn comes, in the
// order of their elimination. The first is the parent of v; a root has none.
func (t Tree) Separator(v int32) []int32 { return t.separators[v] }

func neighbours(g Graph) []map[int32]bool {
	adjacent := make([]map[int32]bool, len(g.Sizes))
	for v := range adjacent {
		adjacent[v] = map[int32]bool{}
	}
	for _, scope := range g.Scopes {
		for _, u := range scope {
			for _, v := range scope {
				if u != v {
					adjacent[u][v] = true
				}
			}
		}
	}
	return adjacent
}

func remove(adjacent []map[int32]bool, v int32) {
	for a := range adjacent[v] {
		maps.Copy(adjacent[a], adjacent[v])
		delete(adjacent[a], a)
		delete(adjacent[a], v)
	}
}
