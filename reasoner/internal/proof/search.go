package proof

import (
	"context"
	"slices"

	"github.com/bko/bko/bkb"
)

const (
	// breadth, shared out among the options, bounds the partial derivations that go on from one vertex.
	breadth = 400_000
	// maxWork bounds the nodes that one attempt copies and looks at.
	maxWork = 20_000_000
)

// A Query says what to derive.
type Query struct {
	// Goals are the steps of which a derivation ends with one.
	Goals []*Step
	// Observed I-nodes are taken to hold.
	Observed map[bkb.INode]bool
	// Stop, if set, says at which I-nodes to end. Derivations that end at different ones differ.
	Stop func(bkb.INode) bool
	// Weigh, if set, replaces the weights. A step of weight 0 is not used.
	Weigh func(*Step) float64
}

// Search returns up to count derivations, heaviest first. Two that rest on the
// same chances count as one. Unless proven is set, heavier ones may have been missed.
func (g *Graph) Search(ctx context.Context, q Query, count int) (found []*Derivation, proven bool, err error) {
	p := g.newProblem(q)
	if p.nodes[0].bound == unreached {
		return nil, true, ctx.Err()
	}
	for width := max(breadth/p.options, 2*count); width > 0; width /= 8 {
		s := &search{problem: p, count: count, width: width, visits: make([]int, len(p.nodes)), states: map[uint64]int{}, seen: map[[2]uint64]bool{}}
		if err := s.run(ctx); err != nil {
			return nil, false, err
		}
		if len(s.complete) > 0 || s.work < maxWork {
			for _, end := range s.complete {
				found = append(found, s.derivation(end))
			}
			if proven = !s.narrowed; len(found) > 0 || proven {
				return found, proven, nil
			}
			break
		}
	}
	_, best := p.cheapest(func(*option) bool { return true }, cost.plus)
	if d := p.collect(best); g.isCompatible(d) {
		found = append(found, d)
	}
	return found, false, nil
}

// IsDerivable reports whether rules lead to a goal, whether or not they can apply together.
func (g *Graph) IsDerivable(q Query) bool {
	costs, _ := g.gather(q).cheapest(func(*option) bool { return true }, cost.plus)
	return costs[0] != unreached
}

// A partial derivation has chosen an option for some nodes, and has the open ones left to derive.
type partial struct {
	previous *partial
	node     int32
	option   *option
	open     []int32
	cost     cost
	// state and chances are hashes of the open nodes, and of the chances taken.
	state, chances uint64
	// inside says that it is partway through a cycle, and forked that it has had two nodes of that open at once.
	inside, forked bool
}

// A search is A*. It takes nodes level by level, so outside a cycle nothing that
// was decided can come up again, and the open nodes are all that matters for the rest.
type search struct {
	*problem
	count, width int
	queue        queue[*partial]
	complete     []*partial

	visits   []int // by vertex
	states   map[uint64]int
	seen     map[[2]uint64]bool
	narrowed bool
	work     int

	// decided has the choices within the present cycle, up to the partial derivation last.
	decided map[int32]*partial
	last    *partial
}

func (s *search) run(ctx context.Context) error {
	s.queue.push(0, &partial{open: []int32{0}, state: mix(1)})
	for pops := 0; !s.queue.isEmpty() && len(s.complete) < s.count; pops++ {
		if pops%256 == 0 && ctx.Err() != nil {
			return ctx.Err()
		}
		if s.work >= maxWork {
			s.narrowed = true
			break
		}
		switch _, p := s.queue.pop(); {
		case !s.admits(p):
		case len(p.open) == 0:
			s.complete = append(s.complete, p)
		default:
			s.recall(p)
			for i := range s.nodes[p.open[0]].options {
				s.extend(p, &s.nodes[p.open[0]].options[i])
			}
		}
	}
	return nil
}

// admits reports whether a partial derivation can add something to those that came before it.
func (s *search) admits(p *partial) bool {
	if key := [2]uint64{p.state, p.chances}; !p.forked {
		if s.seen[key] {
			return false
		}
		s.seen[key] = true
	}
	if !p.inside {
		if s.states[p.state]++; s.states[p.state] > s.count {
			return false
		}
	}
	if len(p.open) == 0 {
		return true
	}
	vertex := s.nodes[p.open[0]].vertex
	s.visits[vertex]++
	s.narrowed = s.narrowed || s.visits[vertex] > s.width
	return s.visits[vertex] <= s.width
}

// recall fills decided for a partial derivation.
func (s *search) recall(p *partial) {
	switch {
	case !p.inside:
		s.decided = nil
	case p.previous == s.last && s.decided != nil:
		s.decided[s.nodes[p.node].vertex] = p
	default:
		s.decided = map[int32]*partial{}
		for earlier := p; earlier.inside; earlier = earlier.previous {
			s.decided[s.nodes[earlier.node].vertex] = earlier
		}
		s.work += len(s.decided)
	}
	s.last = p
}

// extend queues what a partial derivation becomes with an option for its first open node.
func (s *search) extend(p *partial, o *option) {
	first, rest := p.open[0], p.open[1:]
	s.work += len(p.open) + len(o.tail)
	open, state := rest, p.state^mix(uint64(first)+1)
	for _, t := range o.tail {
		if earlier := s.decided[s.nodes[t].vertex]; earlier != nil {
			if earlier.node != t || !p.forked || s.leadsTo(earlier, first) {
				return
			}
			continue
		}
		at, isOpen := slices.BinarySearchFunc(open, t, s.compare)
		switch {
		case isOpen && open[at] != t:
			return
		case isOpen:
			continue
		case len(open) == len(rest):
			open = append(make([]int32, 0, len(rest)+len(o.tail)), rest...)
		}
		open, state = slices.Insert(open, at, t), state^mix(uint64(t)+1)
	}
	next := &partial{previous: p, node: first, option: o, open: open, cost: p.cost.plus(o.cost), state: state, chances: p.chances ^ o.chances}
	level := s.nodes[first].level
	if next.inside = len(open) > 0 && s.nodes[open[0]].level == level; next.inside {
		next.forked = p.forked || len(rest) > 0 && s.nodes[rest[0]].level == level || len(open) > 1 && s.nodes[open[1]].level == level
	}
	var left cost
	for _, t := range open {
		// After a fork, a node of the cycle may rest on one that is paid for already.
		if !next.forked || s.nodes[t].level != level {
			left = max(left, s.nodes[t].bound)
		}
	}
	s.queue.push(next.cost.plus(left), next)
}

// leadsTo reports whether a choice within the present cycle rests on a node.
func (s *search) leadsTo(choice *partial, node int32) bool {
	seen := map[*partial]bool{choice: true}
	for open := []*partial{choice}; len(open) > 0; open = open[1:] {
		for _, t := range open[0].option.tail {
			s.work++
			if t == node {
				return true
			}
			if next := s.decided[s.nodes[t].vertex]; next != nil && !seen[next] {
				seen[next], open = true, append(open, next)
			}
		}
	}
	return false
}

func (s *search) derivation(end *partial) *Derivation {
	chosen := make([]*option, len(s.nodes))
	for p := end; p.option != nil; p = p.previous {
		chosen[p.node] = p.option
	}
	return s.collect(chosen)
}
