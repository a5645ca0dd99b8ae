package bko

import (
	"slices"

	"github.com/bko/bko/bkb"
)

// A split is a set of alternatives, divided into sides that exclude each other
// or into groups that are independent.
type split struct {
	contender *contender // of a leaf
	parts     []*split
	exclusive bool
	// sum is the probability that any member comes true, before it is capped at 1.
	sum float64
}

func (s *split) probability() float64 { return min(s.sum, 1) }

// drawAmong gives rivals one draw, so that their written numbers hold.
func (g *grounder) drawAmong(members []*contender, rivals [][]int) {
	for _, c := range members {
		c.state = independent
	}
	// The rules of one variable share its draw already.
	variable := members[0].instance.Head.Positive()
	if !slices.ContainsFunc(members, func(c *contender) bool { return c.instance.Head.Positive() != variable }) {
		return
	}
	sp := splitter{g, members, make([]map[int]bool, len(members))}
	all := make([]int, len(members))
	for i := range members {
		all[i], sp.areRivals[i] = i, map[int]bool{}
	}
	for i, others := range rivals {
		for _, j := range others {
			sp.areRivals[i][j], sp.areRivals[j][i] = true, true
		}
	}
	root := sp.split(all)
	if !root.exclusive {
		return
	}
	for _, c := range members {
		c.state = drawn
	}
	g.chooseSide(root, max(root.sum, 1), g.appendNodes(nil, members[0].instance.Body))
}

type splitter struct {
	*grounder
	members   []*contender
	areRivals []map[int]bool
}

func (sp splitter) split(set []int) *split {
	if len(set) == 1 {
		return &split{contender: sp.members[set[0]], sum: sp.probability(sp.members[set[0]].ref)}
	}
	s, tangled := &split{}, false
	pieces := sp.components(set, true)
	if len(pieces) == 1 {
		pieces = sp.components(set, false)
		s.exclusive, tangled = len(pieces) > 1, len(pieces) == 1
	}
	if tangled {
		pieces = slices.Collect(slices.Chunk(set, 1))
	}
	for _, piece := range pieces {
		part := sp.split(piece)
		if s.parts = append(s.parts, part); s.exclusive {
			s.sum += part.probability()
		} else {
			s.sum += (1 - s.sum) * part.probability()
		}
	}
	if s.exclusive || tangled {
		record := Alternatives{Sum: s.sum, Tangled: tangled}
		for _, i := range set {
			record.Rules = append(record.Rules, sp.members[i].ref)
			record.Conclusions = append(record.Conclusions, sp.members[i].instance.Head)
		}
		sp.out.Alternatives = append(sp.out.Alternatives, record)
	}
	return s
}

// components groups a set by rivalry, or by its absence.
func (sp splitter) components(set []int, rivalry bool) (components [][]int) {
	for rest := slices.Clone(set); len(rest) > 0; {
		component := []int{rest[0]}
		rest = rest[1:]
		for at := 0; at < len(component); at++ {
			rest = slices.DeleteFunc(rest, func(other int) bool {
				joined := sp.areRivals[component[at]][other] == rivalry
				if joined {
					component = append(component, other)
				}
				return joined
			})
		}
		components = append(components, component)
	}
	return components
}

// chooseSide adds a draw that, where tail holds, picks each side with its probability over total.
func (g *grounder) chooseSide(s *split, total float64, tail []bkb.INode) {
	draw := g.addDraw(s)
	for i, side := range s.parts {
		g.addDrawing(g.out.BKB.INode(draw, i), side, side.probability()/total, tail...)
		g.comeTrue(side, g.out.BKB.INode(draw, i))
	}
}

// comeTrue makes at least one member of a split come true where an I-node holds.
func (g *grounder) comeTrue(s *split, where bkb.INode) {
	switch {
	case s.contender != nil:
		g.conclude(s.contender, where)
		return
	case s.sum == 0:
		return
	case s.exclusive:
		g.chooseSide(s, s.sum, []bkb.INode{where})
		return
	}
	// One draw picks the first group that comes true; those after it take their own chance.
	first, noneYet := g.addDraw(s), 1.0
	for i, group := range s.parts {
		g.addDrawing(g.out.BKB.INode(first, i), group, noneYet*group.probability()/s.sum, where)
		noneYet *= 1 - group.probability()
		comesTrue := g.out.BKB.True(g.addVariable(bkb.Hypothetical, 2, group.meaning()))
		g.addDrawing(comesTrue, group, 1, g.out.BKB.INode(first, i))
		for earlier := range i {
			g.addDrawing(comesTrue, group, group.probability(), g.out.BKB.INode(first, earlier))
		}
		g.comeTrue(group, comesTrue)
	}
}

func (s *split) first() *contender {
	for s.contender == nil {
		s = s.parts[0]
	}
	return s.contender
}

func (s *split) meaning() Meaning {
	return Meaning{Kind: Draw, Ref: s.first().ref, Atom: s.first().instance.Head}
}

func (g *grounder) addDraw(s *split) bkb.Variable {
	return g.addVariable(bkb.Categorical, len(s.parts), s.meaning())
}

func (g *grounder) addDrawing(head bkb.INode, of *split, weight float64, tail ...bkb.INode) {
	g.addSNode(bkb.SNode{Head: head, Weight: min(weight, 1), Tail: tail}, Instance{Ref: of.first().ref, Step: Drawing})
}

// conclude has an instance give its conclusion where its draw has come up.
func (g *grounder) conclude(c *contender, where bkb.INode) {
	head := g.node(g.facts.Find(c.instance.Head))
	unless, applies := g.exceptions(c.ref, g.model.Rule(c.ref), c.instance)
	if head == Always || !applies {
		return
	}
	tail := []bkb.INode{where}
	if g.model.IsFused() {
		// Its source takes part wherever the conditions hold, whatever the draw.
		tail = g.appendNodes(tail, c.instance.Body)
	}
	g.addSNode(bkb.SNode{Head: head, Weight: 1, Tail: tail, Unless: unless}, Instance{Ref: c.ref})
}
