package proof

import (
	"cmp"
	"math"
	"slices"

	"github.com/bko/bko/bkb"
	"github.com/bko/bko/bkb/graph"
	"github.com/bko/bko/bko"
)

// A cost is −ln of a weight in fixed point, so that equal products tie exactly.
// Each step adds 1 more, which settles a tie for the shorter derivation.
type cost int64

const (
	costUnit         = 1 << 36
	unreached   cost = math.MaxInt64
	costCeiling      = unreached / 4
)

func costOf(weight float64) cost { return cost(-math.Log(min(weight, 1))*costUnit) + 1 }

func (c cost) plus(other cost) cost { return min(c+other, costCeiling) }

// A problem is the part of a graph that a search can reach. Its nodes count
// from 0, which is the goal.
type problem struct {
	nodes   []node
	numbers map[bkb.INode]int32
	options int
}

type node struct {
	iNode   bkb.INode
	options []option
	// fixed, if set, is the only way that needs trying. Such a node stands in no option's tail.
	fixed *Step
	// vertex is the same for the states of one variable, which exclude each other.
	vertex int32
	// level is the place of its cycle, or else of its vertex, in an order from the goal to the causes.
	level  int32
	cyclic bool
	// bound is the least that deriving it can cost.
	bound cost
}

type option struct {
	step *Step
	tail []int32
	cost cost
	// chances is a hash of the steps in it that can fail, and 0 if there are none.
	chances uint64
}

// newProblem gathers what a query can depend on, and prepares it for searching.
func (g *Graph) newProblem(q Query) *problem {
	p := g.gather(q)
	p.order()
	for k := range p.nodes {
		// An observation needs no reason, unless it may have come from what it is to support.
		if n := &p.nodes[k]; q.Observed[n.iNode] && !n.cyclic {
			n.options = []option{{step: &Step{Head: n.iNode, Weight: 1, Kind: Held}, cost: 1}}
		}
	}
	p.fixCertain()
	p.fixPrivateLeaves()
	bounds, _ := p.cheapest(func(*option) bool { return true }, func(a, b cost) cost { return max(a, b) })
	for k := range p.nodes {
		n := &p.nodes[k]
		n.bound = bounds[k]
		n.options = slices.DeleteFunc(n.options, func(o option) bool {
			return slices.ContainsFunc(o.tail, func(t int32) bool { return bounds[t] == unreached })
		})
		for _, o := range n.options {
			slices.SortFunc(o.tail, p.compare)
		}
		p.options += len(n.options)
	}
	return p
}

func (g *Graph) gather(q Query) *problem {
	p := &problem{nodes: []node{{iNode: bko.Never}}, numbers: map[bkb.INode]int32{}}
	vertices := map[bkb.Variable]int32{}
	number := func(i bkb.INode) int32 {
		k, ok := p.numbers[i]
		if ok {
			return k
		}
		k = int32(len(p.nodes))
		p.numbers[i], p.nodes = k, append(p.nodes, node{iNode: i, vertex: k})
		if g.IsState(i) {
			vertices[g.kb.Variable(i)] = cmp.Or(vertices[g.kb.Variable(i)], k)
			p.nodes[k].vertex = vertices[g.kb.Variable(i)]
		}
		return k
	}
	for k, chances := 0, uint64(0); k < len(p.nodes); k++ {
		steps := q.Goals
		if k > 0 {
			steps = g.candidates(p.nodes[k].iNode, q)
		}
		options := make([]option, 0, len(steps))
		for _, step := range steps {
			weight := step.Weight
			if q.Weigh != nil {
				weight = q.Weigh(step)
			}
			if weight <= 0 || g.defeatsItself(step) {
				continue
			}
			o := option{step: step, cost: costOf(weight), tail: make([]int32, len(step.Tail))}
			for i, t := range step.Tail {
				o.tail[i] = number(t)
			}
			if slices.Sort(o.tail); step.isChance() || step.Kind == Held && k > 0 && q.Stop != nil && q.Stop(step.Head) {
				chances++
				o.chances = mix(chances)
			}
			o.tail = slices.Compact(o.tail)
			options = append(options, o)
		}
		p.nodes[k].options = options
	}
	return p
}

func (g *Graph) candidates(i bkb.INode, q Query) []*Step {
	if q.Stop != nil && q.Stop(i) {
		return []*Step{{Head: i, Weight: 1, Kind: Held}}
	}
	if len(q.Observed) > 0 && g.IsState(i) && !q.Observed[i] && slices.ContainsFunc(g.States(i), func(state bkb.INode) bool { return q.Observed[state] }) {
		return nil
	}
	return g.Steps(i)
}

func (s *Step) isChance() bool { return s.Weight < 1 || len(s.Unless) > 0 || s.Kind == Picked }

// defeatsItself reports whether a step needs its own conclusion, its own exception or two states of one variable.
func (g *Graph) defeatsItself(s *Step) bool {
	if s.Kind == Entry {
		return false
	}
	var variables []bkb.Variable
	if g.IsState(s.Head) {
		variables = append(variables, g.kb.Variable(s.Head))
	}
	for k, i := range s.Tail {
		if i == s.Head || slices.Contains(s.Unless, i) {
			return true
		}
		if g.IsState(i) && !slices.Contains(s.Tail[:k], i) {
			if slices.Contains(variables, g.kb.Variable(i)) {
				return true
			}
			variables = append(variables, g.kb.Variable(i))
		}
	}
	return false
}

// mix is the finaliser of SplitMix64.
func mix(x uint64) uint64 {
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return x ^ x>>31
}

func (p *problem) eachEdge(visit func(head, tail int32)) {
	for k := range p.nodes {
		for _, o := range p.nodes[k].options {
			for _, t := range o.tail {
				visit(p.nodes[k].vertex, p.nodes[t].vertex)
			}
		}
	}
}

// order gives each node its level. It goes depth first, but takes a vertex
// without causes as soon as it can, so that few nodes wait to be derived at once.
func (p *problem) order() {
	causes := graph.Group(len(p.nodes), p.eachEdge)
	cycles := causes.Components()
	below := graph.Group(len(p.nodes), func(add func(key, item int32)) {
		p.eachEdge(func(head, tail int32) {
			if cycles.Of[head] != cycles.Of[tail] {
				add(cycles.Of[head], cycles.Of[tail])
			}
		})
	})
	waiting, levels := make([]int32, len(p.nodes)), make([]int32, len(p.nodes))
	for component := range int32(len(p.nodes)) {
		for _, cause := range below.At(component) {
			waiting[cause]++
		}
	}
	var next int32
	for ready := []int32{cycles.Of[0]}; len(ready) > 0; {
		component := ready[len(ready)-1]
		levels[component], next, ready = next, next+1, ready[:len(ready)-1]
		for _, cause := range below.At(component) {
			if waiting[cause]--; waiting[cause] == 0 && len(below.At(cause)) == 0 {
				levels[cause], next = next, next+1
			} else if waiting[cause] == 0 {
				ready = append(ready, cause)
			}
		}
	}
	for k := range p.nodes {
		n := &p.nodes[k]
		n.level, n.cyclic = levels[cycles.Of[n.vertex]], cycles.OnCycle(n.vertex)
	}
}

// compare orders nodes as the search takes them; it is 0 for states of one variable.
func (p *problem) compare(a, b int32) int {
	return cmp.Or(cmp.Compare(p.nodes[a].level, p.nodes[b].level), cmp.Compare(p.nodes[a].vertex, p.nodes[b].vertex))
}

// fixCertain gives each node that can be derived without any chance its shortest such derivation.
func (p *problem) fixCertain() {
	_, best := p.cheapest(func(o *option) bool { return o.chances == 0 }, cost.plus)
	for k := 1; k < len(best); k++ {
		if best[k] != nil {
			p.nodes[k].fixed, p.nodes[k].options = best[k].step, nil
		}
	}
	for k := range p.nodes {
		for i := range p.nodes[k].options {
			o := &p.nodes[k].options[i]
			o.tail = slices.DeleteFunc(o.tail, func(t int32) bool { return p.nodes[t].fixed != nil })
		}
	}
}

// fixPrivateLeaves moves a plain chance that only one vertex uses into the options that use it.
func (p *problem) fixPrivateLeaves() {
	const several = -1
	users := make([]int32, len(p.nodes)) // one more than the vertex
	p.eachEdge(func(head, tail int32) {
		if users[tail] == 0 || users[tail] == head+1 {
			users[tail] = head + 1
		} else {
			users[tail] = several
		}
	})
	for k := 1; k < len(p.nodes); k++ {
		if n := &p.nodes[k]; users[n.vertex] != several && len(n.options) == 1 && len(n.options[0].tail) == 0 {
			n.fixed = n.options[0].step
		}
	}
	for k := range p.nodes {
		for i := range p.nodes[k].options {
			o := &p.nodes[k].options[i]
			o.tail = slices.DeleteFunc(o.tail, func(t int32) bool {
				leaf := &p.nodes[t]
				if leaf.fixed != nil {
					o.cost, o.chances = o.cost.plus(leaf.options[0].cost), o.chances^leaf.options[0].chances
				}
				return leaf.fixed != nil
			})
		}
	}
}

// cheapest is Knuth's extension of Dijkstra's algorithm to rules. An option costs
// its own cost and what combine makes of its tail's. The best options have no cycle.
func (p *problem) cheapest(admits func(*option) bool, combine func(a, b cost) cost) ([]cost, []*option) {
	type use struct {
		*option
		head    int32
		missing int
		causes  cost
	}
	var (
		uses  []use
		ready queue[int32]
	)
	for k := range p.nodes {
		for i := range p.nodes[k].options {
			if o := &p.nodes[k].options[i]; admits(o) {
				if len(o.tail) == 0 {
					ready.push(o.cost, int32(len(uses)))
				}
				uses = append(uses, use{option: o, head: int32(k), missing: len(o.tail)})
			}
		}
	}
	byCause := graph.Group(len(p.nodes), func(add func(key, item int32)) {
		for index, u := range uses {
			for _, t := range u.tail {
				add(t, int32(index))
			}
		}
	})
	costs, best := slices.Repeat([]cost{unreached}, len(p.nodes)), make([]*option, len(p.nodes))
	for !ready.isEmpty() {
		total, index := ready.pop()
		head := uses[index].head
		if best[head] != nil {
			continue
		}
		costs[head], best[head] = total, uses[index].option
		for _, next := range byCause.At(head) {
			u := &uses[next]
			if u.causes, u.missing = combine(u.causes, total), u.missing-1; u.missing == 0 && best[u.head] == nil {
				ready.push(u.cost.plus(u.causes), next)
			}
		}
	}
	return costs, best
}
