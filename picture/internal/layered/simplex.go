package layered

import "github.com/bko/bko/bkb/graph"

// simplexWork bounds the nodes and constraints that one solution looks at, over all its pivots.
const simplexWork = 40_000_000

// A constraint keeps to at least gap beyond from, and charges weight for each unit between them.
type constraint struct{ from, to, gap, weight int }

// A simplex holds a spanning tree of constraints without slack. Its last node is a root, which is before all others.
type simplex struct {
	constraints []constraint
	root        int
	at          []int
	// up is the constraint that joins a node to its parent.
	up []int
	// slope is the cost of moving a node on by one, and total that of moving its subtree.
	slope, total []int
	// preorder lists each subtree in one run, which starts at first and has size nodes.
	preorder, first, size []int
	child, sibling, stack []int
}

// solve places nodes at the least cost by the network simplex method. The
// constraints must have no cycle. They all hold even if the work runs out.
func solve(nodes int, constraints []constraint) []int {
	list := func() []int { return make([]int, nodes+1) }
	s := &simplex{constraints: constraints, root: nodes, at: list(), up: list(), slope: list(), total: list(), first: list(), size: list(), child: list(), sibling: list()}
	s.start()
	for range min(simplexWork/(nodes+len(s.constraints)+1), 10*nodes) {
		s.survey()
		node := s.steepest()
		if node < 0 {
			break
		}
		entering, slack := s.obstacle(node)
		s.loosen(node, slack)
		s.rehang(node, entering)
	}
	s.centre()
	return s.at[:nodes]
}

// start puts each node as early as it can be, then draws those that nothing holds back up to their successors.
func (s *simplex) start() {
	leaving := graph.Group(s.root, func(add func(key, item int32)) {
		for index, c := range s.constraints {
			add(int32(c.from), int32(index))
		}
	})
	waiting := make([]int, s.root)
	for _, c := range s.constraints {
		waiting[c.to]++
		s.slope[c.to] += c.weight
		s.slope[c.from] -= c.weight
	}
	var ready []int
	for node := range s.root {
		s.up[node], s.constraints = len(s.constraints), append(s.constraints, constraint{from: s.root, to: node})
		if waiting[node] == 0 {
			ready = append(ready, node)
		}
	}
	sources := len(ready)
	for next := 0; next < len(ready); next++ {
		for _, index := range leaving.At(int32(ready[next])) {
			c := s.constraints[index]
			if s.slack(c) < 0 {
				s.at[c.to], s.up[c.to] = s.at[c.from]+c.gap, int(index)
			}
			if waiting[c.to]--; waiting[c.to] == 0 {
				ready = append(ready, c.to)
			}
		}
	}
	for _, node := range ready[:sources] {
		tightest, least := -1, 0
		for _, index := range leaving.At(int32(node)) {
			if slack := s.slack(s.constraints[index]); tightest < 0 || slack < least {
				tightest, least = int(index), slack
			}
		}
		if least > 0 {
			s.at[node], s.up[node] = least, tightest
		}
	}
}

func (s *simplex) slack(c constraint) int { return s.at[c.to] - s.at[c.from] - c.gap }

func (s *simplex) parent(node int) int {
	c := s.constraints[s.up[node]]
	return c.from + c.to - node
}

// direction is the way in which a subtree can move without breaking the constraint that it hangs by.
func (s *simplex) direction(node int) int {
	if s.constraints[s.up[node]].to == node {
		return 1
	}
	return -1
}

func (s *simplex) survey() {
	for node := range s.child {
		s.child[node], s.size[node], s.total[node] = -1, 1, s.slope[node]
	}
	for node := range s.root {
		parent := s.parent(node)
		s.sibling[node], s.child[parent] = s.child[parent], node
	}
	s.preorder = s.preorder[:0]
	for s.stack = append(s.stack, s.root); len(s.stack) > 0; {
		node := s.stack[len(s.stack)-1]
		s.first[node], s.preorder, s.stack = len(s.preorder), append(s.preorder, node), s.stack[:len(s.stack)-1]
		for child := s.child[node]; child >= 0; child = s.sibling[child] {
			s.stack = append(s.stack, child)
		}
	}
	for i := s.root; i > 0; i-- {
		node := s.preorder[i]
		s.size[s.parent(node)] += s.size[node]
		s.total[s.parent(node)] += s.total[node]
	}
}

// steepest returns the node whose subtree gains most by moving, or -1.
func (s *simplex) steepest() int {
	best, least := -1, 0
	for node := range s.root {
		if cost := s.total[node] * s.direction(node); cost < least {
			best, least = node, cost
		}
	}
	return best
}

func (s *simplex) isBelow(node, top int) bool {
	return uint(s.first[node]-s.first[top]) < uint(s.size[top])
}

// obstacle returns the first constraint that a moving subtree runs into, or -1, and how far off it is.
func (s *simplex) obstacle(node int) (index, slack int) {
	index = -1
	forward := s.direction(node) > 0
	for i, c := range s.constraints {
		if s.isBelow(c.from, node) == forward && s.isBelow(c.to, node) != forward && (index < 0 || s.slack(c) < slack) {
			if index, slack = i, s.slack(c); slack == 0 {
				break
			}
		}
	}
	return index, slack
}

func (s *simplex) loosen(node, distance int) {
	distance *= s.direction(node)
	for _, member := range s.preorder[s.first[node]:][:s.size[node]] {
		s.at[member] += distance
	}
}

// rehang makes the subtree of top hang by another constraint.
func (s *simplex) rehang(top, entering int) {
	node := s.constraints[entering].from
	if !s.isBelow(node, top) {
		node = s.constraints[entering].to
	}
	for node != top {
		parent := s.parent(node)
		s.up[node], entering, node = entering, s.up[node], parent
	}
	s.up[top] = entering
}

// centre moves each subtree that can move at no cost halfway, so that a node sits between its neighbours.
func (s *simplex) centre() {
	s.survey()
	work := 0
	for _, node := range s.preorder[1:] {
		if s.total[node] != 0 || s.parent(node) == s.root || work > simplexWork {
			continue
		}
		work += len(s.constraints)
		if index, slack := s.obstacle(node); index >= 0 {
			s.loosen(node, slack/2)
		}
	}
}
