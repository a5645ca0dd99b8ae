package hierarchy

import (
	"slices"

	"github.com/bko/bko/bkb/graph"
	"github.com/bko/bko/fusion/align/internal/horn"
)

// A Checker looks for the violations of a world that one edge has a part in,
// at the cost of just what lies above and below that edge. It serves one goroutine.
type Checker struct {
	*index
	above, below, beside walk
	// Steps counts the arcs looked at so far.
	Steps int
}

// An index is what the checkers of one graph share.
type index struct {
	*Graph
	arcOf    []Arc // by edge
	up, down [][]step
	disjoint graph.Lists // by node, into Disjoint
}

// A step leads along an arc, or against it, to a node.
type step struct {
	node int32
	edge horn.Edge
}

// A walk is a breadth-first search that remembers its way.
type walk struct {
	nodes  []int32
	done   int     // of the nodes, those that it has gone on from
	visits []visit // by node
	number uint32
}

type visit struct {
	walk uint32
	back step // to the node before; at a start, to itself
}

// NewChecker returns a checker for the worlds of a cluster that holds some
// tangles. The cluster's mappings, ascending, must include theirs.
func NewChecker(tangles []Tangle, mappings []int32) *Checker {
	x := &index{Graph: joined(tangles, mappings), arcOf: slices.Repeat([]Arc{{Edge: horn.None}}, 2*len(mappings))}
	n := len(x.Nodes)
	x.up, x.down = make([][]step, n), make([][]step, n)
	for _, arc := range x.Arcs {
		x.up[arc.From], x.down[arc.To] = append(x.up[arc.From], step{arc.To, arc.Edge}), append(x.down[arc.To], step{arc.From, arc.Edge})
		if arc.Edge != horn.None {
			x.arcOf[arc.Edge] = arc
		}
	}
	x.disjoint = graph.Group(n, func(add func(node, index int32)) {
		for i, d := range x.Disjoint {
			add(d.Nodes[0], int32(i))
			add(d.Nodes[1], int32(i))
		}
	})
	return (&Checker{index: x}).Clone()
}

// Clone returns a checker of the same graph for another goroutine.
func (c *Checker) Clone() *Checker {
	newWalk := func() walk { return walk{visits: make([]visit, len(c.Nodes))} }
	return &Checker{index: c.index, above: newWalk(), below: newWalk(), beside: newWalk()}
}

// Check returns a clause that the world breaks, with the edge as its head if
// that is off and in its body if it is on. It returns nil if there is none.
func (c *Checker) Check(world horn.World, e horn.Edge) *horn.Clause {
	arc := c.arcOf[e]
	if arc.Edge == horn.None { // outside the tangles, the clauses are complete
		return nil
	}
	if !world.On(e) {
		return c.bypassed(world, arc)
	}
	c.above.begin(arc.To)
	c.below.begin(arc.From)
	// Most violations are near the edge, and all that lies above or below it may be much of the graph.
	for limit := firstLook; ; limit *= firstLook {
		c.explore(&c.above, c.up, world, limit)
		c.explore(&c.below, c.down, world, limit)
		if clause := c.entailed(world, e); clause != nil {
			return clause
		}
		if clause := c.merged(e); clause != nil {
			return clause
		}
		if c.above.isOver() && c.below.isOver() {
			return c.emptied(world, e)
		}
	}
}

// firstLook is the number of nodes from which a walk goes on before its first pause.
const firstLook = 8

// bypassed finds a path between the ends of an arc that is off. It walks from both, since one side is mostly small.
func (c *Checker) bypassed(world horn.World, arc Arc) *horn.Clause {
	c.above.begin(arc.From)
	c.below.begin(arc.To)
	for !c.above.isOver() && !c.below.isOver() {
		near, far, steps := &c.above, &c.below, c.up
		if len(far.nodes) < len(near.nodes) {
			near, far, steps = far, near, c.down
		}
		known := len(near.nodes)
		c.explore(near, steps, world, near.done+1)
		for _, node := range near.nodes[known:] {
			if far.has(node) {
				return &horn.Clause{Body: ascending(near.way(far.way(nil, node), node)), Head: arc.Edge}
			}
		}
	}
	return nil
}

// entailed finds an edge that is off, from below e to above it.
func (c *Checker) entailed(world horn.World, e horn.Edge) *horn.Clause {
	near, far, back := &c.above, &c.below, c.down
	if len(far.nodes) < len(near.nodes) {
		near, far, back = far, near, c.up
	}
	for _, node := range near.nodes {
		c.Steps += len(back[node])
		for _, other := range back[node] {
			if other.edge != horn.None && !world.On(other.edge) && far.has(other.node) {
				return &horn.Clause{Body: ascending(near.way(far.way([]horn.Edge{e}, other.node), node)), Head: other.edge}
			}
		}
	}
	return nil
}

// merged finds two rivals on cycles through e.
func (c *Checker) merged(e horn.Edge) *horn.Clause {
	if !c.above.has(c.arcOf[e].From) {
		return nil
	}
	cycle := c.beside.nodes[:0]
	for _, node := range c.above.nodes {
		if !c.below.has(node) {
			continue
		}
		for _, other := range cycle {
			if a, b := &c.Nodes[node], &c.Nodes[other]; a.IsRivalOf(b) {
				body := c.through(c.through(nil, node, e, other), other, e, node)
				return &horn.Clause{Body: ascending(body), Head: horn.None, Harm: horn.Harm{Entity: a.Entity, Other: b.Entity}}
			}
		}
		cycle = append(cycle, node)
	}
	return nil
}

// emptied finds a node below e that is below one which is disjoint from one above e.
func (c *Checker) emptied(world horn.World, e horn.Edge) *horn.Clause {
	explored := false
	for _, high := range c.above.nodes {
		for _, index := range c.disjoint.At(high) {
			if !explored {
				c.beside.begin(c.below.nodes...)
				c.explore(&c.beside, c.up, world, len(c.Nodes))
				explored = true
			}
			d := &c.Disjoint[index]
			if other := d.Nodes[0] + d.Nodes[1] - high; c.beside.has(other) {
				low := c.beside.start(other)
				body := c.through(c.beside.way(nil, other), low, e, high)
				return &horn.Clause{Body: ascending(body), Head: horn.None, Harm: horn.Harm{Entity: c.Nodes[low].Entity, Statement: d.Statement}}
			}
		}
	}
	return nil
}

// through appends the edges of a path from below e to above it.
func (c *Checker) through(edges []horn.Edge, low int32, e horn.Edge, high int32) []horn.Edge {
	return c.above.way(c.below.way(append(edges, e), low), high)
}

func ascending(edges []horn.Edge) []horn.Edge {
	slices.Sort(edges)
	return slices.Compact(edges)
}

func (w *walk) begin(starts ...int32) {
	w.number++
	w.nodes, w.done = append(w.nodes[:0], starts...), 0
	for _, node := range starts {
		w.visits[node] = visit{w.number, step{node, horn.None}}
	}
}

// explore carries a walk on until it is over, or has gone on from so many nodes.
func (c *Checker) explore(w *walk, steps [][]step, world horn.World, limit int) {
	for ; !w.isOver() && w.done < limit; w.done++ {
		node := w.nodes[w.done]
		c.Steps += len(steps[node])
		for _, next := range steps[node] {
			if (next.edge == horn.None || world.On(next.edge)) && !w.has(next.node) {
				w.visits[next.node], w.nodes = visit{w.number, step{node, next.edge}}, append(w.nodes, next.node)
			}
		}
	}
}

func (w *walk) isOver() bool { return w.done == len(w.nodes) }

func (w *walk) has(node int32) bool { return w.visits[node].walk == w.number }

// way appends the edges by which the walk came to a node.
func (w *walk) way(edges []horn.Edge, node int32) []horn.Edge {
	for back := w.visits[node].back; back.node != node; back = w.visits[node].back {
		if node = back.node; back.edge != horn.None {
			edges = append(edges, back.edge)
		}
	}
	return edges
}

// start returns the node from which the walk came to another.
func (w *walk) start(node int32) int32 {
	for w.visits[node].back.node != node {
		node = w.visits[node].back.node
	}
	return node
}
