package jointree

import (
	"cmp"
	"context"
	"slices"

	"github.com/bko/bko/bkb/internal/jointree/table"
	"github.com/bko/bko/bkb/internal/order"
)

const (
	none = -1
	// one is the node of the number 1. The model's tables follow it.
	one = 0
	// checkEvery is how many small things are done between looks at the context.
	checkEvery = 1024
)

// A circuit is the tables of a run, each but the inputs made from two earlier ones.
type circuit struct {
	nodes  []node
	inputs int
	total  int32   // the node of Z
	free   []int32 // the variables in no scope
	loops  *table.Loops

	position []int32 // by variable, in the elimination order
	holders  []int32 // by variable: how many unused nodes have it
	scopes   []int32 // spare memory
}

type node struct {
	scope []int32
	loop  *table.Loop
	a, b  int32
}

func newCircuit(g order.Graph, sequence []int32) *circuit {
	n := len(g.Sizes)
	c := &circuit{
		nodes: make([]node, 1, 2+2*len(g.Scopes)+n), inputs: 1 + len(g.Scopes), loops: table.NewLoops(g.Sizes),
		position: make([]int32, n), holders: make([]int32, n),
	}
	for _, scope := range g.Scopes {
		c.nodes = append(c.nodes, node{scope: scope})
		for _, v := range scope {
			c.holders[v]++
		}
	}
	for i, v := range sequence {
		if c.position[v] = int32(i); c.holders[v] == 0 {
			c.free = append(c.free, v)
		}
	}
	return c
}

func (c *circuit) scope(node int32) []int32 { return c.nodes[node].scope }

func (c *circuit) entries(node int32) float64 { return c.loops.Entries(c.scope(node)) }

// add appends the product of a and b, summed down to scope.
func (c *circuit) add(a, b int32, scope []int32) int32 {
	c.nodes = append(c.nodes, node{scope, c.loops.Sum(c.scope(a), c.scope(b), scope), a, b})
	return int32(len(c.nodes) - 1)
}

// eliminate adds the upward pass. A variable is summed out at the first chance,
// except for root, which waits for its turn.
func (c *circuit) eliminate(ctx context.Context, sequence []int32, root int32) error {
	// The nodes that wait at each position are a linked list; the last is for numbers.
	waiting, next := make([]int32, len(sequence)+1), make([]int32, cap(c.nodes))
	wait := func(node int32) {
		first := int32(len(sequence))
		for _, v := range c.scope(node) {
			first = min(first, c.position[v])
		}
		next[node], waiting[first] = waiting[first], node
	}
	for node := 1; node < c.inputs; node++ {
		wait(int32(node))
	}
	if root != none {
		c.holders[root]++
	}
	var bucket []int32
	for i := range waiting {
		if i%checkEvery == 0 && ctx.Err() != nil {
			return ctx.Err()
		}
		if i < len(sequence) && sequence[i] == root {
			c.holders[root]--
		}
		bucket = bucket[:0]
		for node := waiting[i]; node != one; node = next[node] {
			bucket = append(bucket, node)
		}
		if i == len(sequence) && len(bucket) == 1 {
			c.total = bucket[0]
		} else if len(bucket) > 0 {
			last := append(table.Pair(c.loops, bucket, c.scope, c.multiply), one)
			c.total = c.multiply(last[0], last[1])
			wait(c.total)
		}
	}
	return nil
}

// multiply adds the product of two nodes, less the variables that no other has.
func (c *circuit) multiply(a, b int32) int32 {
	first, second := c.scope(a), c.scope(b)
	if cap(c.scopes) < len(first)+len(second) {
		c.scopes = make([]int32, 0, min(4096, 16*len(c.nodes))+len(first)+len(second))
	}
	scope := c.scopes[:len(first)]
	copy(scope, first)
	for _, v := range second {
		if slices.Contains(first, v) {
			c.holders[v]--
		} else {
			scope = append(scope, v)
		}
	}
	scope = slices.DeleteFunc(scope, func(v int32) bool { return c.holders[v] == 1 })
	// One order of variables for all tables keeps their strides alike.
	slices.SortFunc(scope, func(u, v int32) int { return cmp.Compare(c.position[u], c.position[v]) })
	c.scopes = scope[len(scope):]
	return c.add(a, b, slices.Clip(scope))
}
