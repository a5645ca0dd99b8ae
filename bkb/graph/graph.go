// Package graph holds directed graphs on flat slices.
package graph

import "github.com/bko/bko/bkb/internal/graph"

// The types of graph.
type (
	Lists      = graph.Lists
	Components = graph.Components
	Sets       = graph.Sets
)

// Group collects items by key, in the order given. It calls pairs twice.
func Group(keys int, pairs func(add func(key, item int32))) Lists { return graph.Group(keys, pairs) }

// NewSets puts each of n nodes in a set of its own.
func NewSets(n int) Sets { return graph.NewSets(n) }
