package revise

import (
	"github.com/bko/bko/bkb"
	"github.com/bko/bko/bkb/graph"
	"github.com/bko/bko/bkb/internal/program"
)

// A bkbCopy turns programs back into a BKB, which the updating engine can weigh.
// Every constraint becomes a contradiction, so Z is its consistent weight.
type bkbCopy struct {
	*bkb.BKB
	always, never bkb.INode
	atoms         []bkb.INode // of the latest program
	guesses       int
}

func newCopy() *bkbCopy {
	c := &bkbCopy{BKB: &bkb.BKB{}}
	c.always, c.never = c.gate(), c.gate()
	c.AddSNode(bkb.SNode{Head: c.always, Weight: 1})
	return c
}

func (c *bkbCopy) gate() bkb.INode { return c.True(c.AddUnnamed(bkb.Hypothetical, 2)) }

// A cut selects the cycles of a program that have more than some number of atoms.
type cut struct {
	recursion graph.Components
	above     int
}

func (c *cut) selects(atom int32) bool {
	return c != nil && len(c.recursion.Members.At(c.recursion.Of[atom])) > c.above
}

// add copies p. On the cycles that are cut, rules read a guess in place of each
// atom, and guesses must come true. That lets such a cycle support itself, so a
// world weighs no less than before, apart from a factor of ½ for each guess.
func (c *bkbCopy) add(p *program.Program, cycles *cut) {
	c.addVariables(p)
	guesses := map[int32]bkb.INode{}
	for atom := range int32(len(p.Owner)) {
		if cycles.selects(atom) {
			guesses[atom] = c.guess(c.atoms[atom])
		}
	}
	var s bkb.SNode
	for i := range p.Rules {
		r := &p.Rules[i]
		s = bkb.SNode{Head: bkb.Contradiction, Weight: r.Weight, Tail: s.Tail[:0], Unless: s.Unless[:0]}
		if r.Head >= 0 {
			s.Head = c.atoms[r.Head]
		}
		for _, l := range p.Body(r) {
			switch atom := l.Atom(); {
			case l.Negated():
				s.Unless = append(s.Unless, c.atoms[atom])
			case r.Head >= 0 && cycles.selects(atom) && cycles.recursion.Of[atom] == cycles.recursion.Of[r.Head]:
				s.Tail = append(s.Tail, guesses[atom])
			default:
				s.Tail = append(s.Tail, c.atoms[atom])
			}
		}
		c.AddSNode(s)
	}
}

func (c *bkbCopy) addVariables(p *program.Program) {
	c.atoms = make([]bkb.INode, len(p.Owner))
	copies := make([]bkb.Variable, len(p.Variables))
	for i, v := range p.Variables {
		if v.Kind == program.Gate || v.Kind == program.Pair {
			copies[i] = c.AddUnnamed(bkb.Hypothetical, 2)
		} else {
			copies[i] = c.AddUnnamed(bkb.Categorical, int(v.Atoms))
		}
		for state := range v.Atoms {
			c.atoms[v.First+state] = c.INode(copies[i], int(state))
		}
	}
	for i, v := range p.Variables {
		if v.Kind == program.Tabled {
			t := bkb.Table{Variable: copies[i], Weights: p.Tables[v.Table].Weights}
			for _, parent := range p.Tables[v.Table].Parents {
				t.Parents = append(t.Parents, copies[parent])
			}
			c.AddTable(t)
		}
	}
}

func (c *bkbCopy) guess(truth bkb.INode) bkb.INode {
	guess := c.gate()
	c.AddSNode(bkb.SNode{Head: guess, Weight: 0.5})
	c.AddSNode(bkb.SNode{Head: bkb.Contradiction, Weight: 1, Tail: []bkb.INode{guess}, Unless: []bkb.INode{truth}})
	c.AddSNode(bkb.SNode{Head: bkb.Contradiction, Weight: 1, Tail: []bkb.INode{truth}, Unless: []bkb.INode{guess}})
	c.guesses++
	return guess
}

// forbid makes a contradiction of a literal of the latest program.
func (c *bkbCopy) forbid(l program.Literal) {
	s := bkb.SNode{Head: bkb.Contradiction, Weight: 1, Tail: c.atoms[l.Atom():][:1]}
	if l.Negated() {
		s.Tail, s.Unless = nil, s.Tail
	}
	c.AddSNode(s)
}

// node returns an I-node that is derived where a literal of the latest program holds.
func (c *bkbCopy) node(l program.Literal) bkb.INode {
	switch {
	case l == program.Always:
		return c.always
	case l == program.Never:
		return c.never
	case !l.Negated():
		return c.atoms[l.Atom()]
	}
	absent := c.gate()
	c.AddSNode(bkb.SNode{Head: absent, Weight: 1, Unless: c.atoms[l.Atom():][:1]})
	return absent
}
