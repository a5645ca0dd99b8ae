package order

import (
	"context"
	"math"
	"math/rand/v2"
)

// A problem is a graph with the variables that must stay, and the caller's hint.
type problem struct {
	Graph
	keep []bool // may be nil
	hint []int32
}

func (p problem) kept(v int32) bool { return p.keep != nil && p.keep[v] }

// A score says which variable is best eliminated next.
type score uint8

const (
	minFill         score = iota // the fewest new edges
	weightedMinFill              // the same, an edge counting as the product of its ends' sizes
	meanFill                     // the fewest new edges for each edge that goes
	minSize                      // the smallest clique
	safeOnly                     // min-fill, as long as there is a step that spoils nothing
)

// A rule steers one greedy run.
type rule struct {
	score   score
	levels  []int32    // if not nil, lower levels go first whatever their score
	random  *rand.Rand // if not nil, each variable's score is distorted
	noise   float64    // by up to this fraction
	largest float64    // if not 0, minSize stops at cliques of more entries
}

// greedy eliminates one best variable after another, updating scores edge by
// edge. It keeps its memory from one run to the next.
type greedy struct {
	ctx context.Context
	problem
	rule
	graph      adjacency
	vertices   []vertex
	queue      queue
	simplicial []int32 // variables that need no new edge, which is always best
	stale      []int32 // variables whose score has changed
}

type vertex struct {
	weight     int64
	around     int64   // the weight of the neighbours
	fill       int64   // the product of weights, summed over pairs of neighbours with no edge
	distortion float64 // multiplies the score
	stale      bool
}

// run returns the variables that it eliminated and their cost, which is +Inf if
// it passed bound or was cancelled.
func (g *greedy) run(p problem, r rule, bound float64) (variables []int32, cost float64) {
	g.start(p, r)
	variables = make([]int32, 0, len(p.Sizes))
	for v := g.next(); v != none; v = g.next() {
		cost += float64(p.Sizes[v]) * p.Entries(g.graph.neighbours(v))
		if cost > bound || len(variables)%64 == 0 && g.ctx.Err() != nil {
			return nil, math.Inf(1)
		}
		g.eliminate(v)
		variables = append(variables, v)
	}
	return variables, cost
}

func (g *greedy) start(p problem, r rule) {
	n := len(p.Sizes)
	g.problem, g.rule = p, r
	g.graph.reset(p.Graph)
	g.queue.reset(n)
	g.vertices, g.simplicial, g.stale = zeroed(g.vertices, n), g.simplicial[:0], g.stale[:0]
	for v := range g.vertices {
		x := &g.vertices[v]
		x.weight, x.distortion = 1, 1
		if r.score == weightedMinFill {
			x.weight = int64(p.Sizes[v])
		}
		if r.random != nil {
			x.distortion += r.noise * r.random.Float64()
		}
	}
	for v := range int32(n) {
		x := &g.vertices[v]
		for _, u := range g.graph.neighbours(v) {
			x.fill += x.around * g.vertices[u].weight
			x.around += g.vertices[u].weight
			if u < v {
				g.closePair(u, v)
			}
		}
	}
	for v := int32(n - 1); v >= 0; v-- {
		g.touch(v)
	}
}

// closePair takes the edge between u and v out of the fill of their common
// neighbours, and returns those.
func (g *greedy) closePair(u, v int32) []int32 {
	pair := g.vertices[u].weight * g.vertices[v].weight
	common := g.graph.common(u, v)
	for _, w := range common {
		g.vertices[w].fill -= pair
	}
	return common
}

func (g *greedy) touch(v int32) {
	x := &g.vertices[v]
	switch {
	case g.kept(v):
	case x.fill == 0:
		g.simplicial = append(g.simplicial, v)
	case !x.stale:
		x.stale, g.stale = true, append(g.stale, v)
	}
}

func (g *greedy) next() int32 {
	for len(g.simplicial) > 0 {
		v := g.simplicial[len(g.simplicial)-1]
		g.simplicial = g.simplicial[:len(g.simplicial)-1]
		if !g.graph.removed[v] && g.vertices[v].fill == 0 {
			return v
		}
	}
	for _, v := range g.stale {
		if g.vertices[v].stale = false; !g.graph.removed[v] {
			g.queue.set(g.rate(v))
		}
	}
	g.graph.work += 16 * len(g.stale)
	g.stale = g.stale[:0]
	for len(g.queue.heap) > 0 && !math.IsInf(g.queue.heap[0].score, 1) {
		if v := g.queue.pop().variable; !g.graph.removed[v] {
			return v
		}
	}
	return none
}

func (g *greedy) rate(v int32) candidate {
	x := &g.vertices[v]
	c := candidate{variable: v, score: float64(x.fill)}
	if g.levels != nil {
		c.level = g.levels[v]
	}
	switch g.score {
	case minFill, weightedMinFill:
		c.score += 1 - 1/float64(x.around) // ties go to the smaller clique
	case meanFill:
		c.score /= float64(x.around)
	case minSize:
		c.score = math.MaxFloat32 * float64(x.around)
		if g.graph.degree[v] <= longList {
			c.score = g.Entries(g.graph.neighbours(v))
		}
		if g.largest > 0 && c.score*float64(g.Sizes[v]) > g.largest {
			c.score = math.Inf(1)
		}
	case safeOnly:
		if !g.safe(v) {
			c.score = math.Inf(1)
		}
	}
	c.score *= x.distortion
	return c
}

// safe reports whether eliminating v only merges it into a neighbour that is no
// larger, through a clique too small to matter.
func (g *greedy) safe(v int32) bool {
	if g.graph.degree[v] > 3 || g.vertices[v].fill > 2 {
		return false
	}
	for _, u := range g.graph.neighbours(v) {
		if g.Sizes[u] > g.Sizes[v] {
			return false
		}
	}
	return true
}

func (g *greedy) eliminate(v int32) {
	x := &g.vertices[v]
	neighbours := g.graph.neighbours(v)
	g.graph.work += 32 + 4*len(neighbours)
	for i := 0; x.fill > 0; i++ {
		g.graph.work += i
		for _, u := range neighbours[:i] {
			if !g.graph.adjacent(u, neighbours[i]) {
				g.connect(u, neighbours[i])
			}
		}
	}
	g.graph.remove(v)
	for _, u := range neighbours {
		y := &g.vertices[u]
		y.around -= x.weight
		y.fill -= x.weight * (y.around - (x.around - y.weight))
		g.touch(u)
	}
}

func (g *greedy) connect(u, v int32) {
	var shared int64
	for _, w := range g.closePair(u, v) {
		shared += g.vertices[w].weight
		g.touch(w)
	}
	x, y := &g.vertices[u], &g.vertices[v]
	x.fill += y.weight * (x.around - shared)
	y.fill += x.weight * (y.around - shared)
	x.around += y.weight
	y.around += x.weight
	g.graph.connect(u, v)
}
