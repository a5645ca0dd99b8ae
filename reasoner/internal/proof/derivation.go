package proof

import (
	"math"
	"slices"

	"github.com/bko/bko/bkb"
	"github.com/bko/bko/bko"
)

// A Derivation has one step for each I-node that it needs.
type Derivation struct {
	// Steps starts with the goal.
	Steps []*Step
	// LogWeight is ln of the product of the steps' weights.
	LogWeight float64
	byHead    map[bkb.INode]*Step
}

// collect follows the options chosen for a problem's nodes from its goal.
func (p *problem) collect(chosen []*option) *Derivation {
	d := &Derivation{Steps: []*Step{chosen[0].step}, byHead: map[bkb.INode]*Step{}}
	for at := 0; at < len(d.Steps); at++ {
		d.LogWeight += math.Log(d.Steps[at].Weight)
		for _, i := range d.Steps[at].Tail {
			if d.byHead[i] != nil {
				continue
			}
			step := p.nodes[p.numbers[i]].fixed
			if step == nil {
				step = chosen[p.numbers[i]].step
			}
			d.byHead[i], d.Steps = step, append(d.Steps, step)
		}
	}
	return d
}

// Step returns the step that derives an I-node, or nil if the derivation does not need it.
func (d *Derivation) Step(head bkb.INode) *Step { return d.byHead[head] }

// Refs lists, in order, the written statements that a derivation applies.
func (d *Derivation) Refs() []bko.Ref {
	var refs []bko.Ref
	for _, step := range d.Steps {
		if step.Ref != 0 {
			refs = append(refs, step.Ref)
		}
	}
	slices.Sort(refs)
	return slices.Compact(refs)
}

// Needs reports whether d takes every chance that another derivation does, so that it adds nothing to that one.
func (d *Derivation) Needs(other *Derivation) bool {
	return !slices.ContainsFunc(other.Steps, func(s *Step) bool { return s.isChance() && d.byHead[s.Head] != s && d.Steps[0] != s })
}

// isCompatible reports whether a derivation needs at most one state of each variable.
func (g *Graph) isCompatible(d *Derivation) bool { return !g.sharesVariable(d, g.IsState) }

func (g *Graph) sharesVariable(d *Derivation, counts func(bkb.INode) bool) bool {
	return slices.ContainsFunc(d.Steps[1:], func(s *Step) bool {
		first := g.kb.INode(g.kb.Variable(s.Head), 0)
		for other := first; other < s.Head && counts(s.Head); other++ {
			if d.byHead[other] != nil {
				return true
			}
		}
		return false
	})
}

// IsPlain reports whether a derivation's chances are independent and nothing can
// switch it off. Its weight is then its probability before any world is left out.
func (g *Graph) IsPlain(d *Derivation) bool {
	return !slices.ContainsFunc(d.Steps, func(s *Step) bool { return len(s.Unless) > 0 || s.Kind == Drawn || s.Kind == Picked }) &&
		!g.sharesVariable(d, func(bkb.INode) bool { return true })
}

// Alone returns the BKB without any other rule for the I-nodes of a derivation,
// and those I-nodes. The worlds that still derive them all are the worlds in
// which the derivation goes through, and in these nothing else has changed.
func (g *Graph) Alone(d *Derivation) (*bkb.BKB, []bkb.INode) {
	kb := g.Keeping(func(index int, head bkb.INode) bool {
		step := d.byHead[head]
		return step == nil || step.Kind >= Entry || step.Index == index
	})
	nodes := make([]bkb.INode, len(d.Steps)-1)
	for k, step := range d.Steps[1:] {
		nodes[k] = step.Head
	}
	return kb, nodes
}

// Keeping returns a copy of the BKB with just some of its S-nodes.
func (g *Graph) Keeping(keep func(index int, head bkb.INode) bool) *bkb.BKB {
	kb := g.kb.WithoutSNodes()
	for index := range g.kb.NumSNodes() {
		if s := g.kb.SNode(index); keep(index, s.Head) {
			kb.AddSNode(s)
		}
	}
	return kb
}

// An Inference is a step together with the helper steps behind it.
type Inference struct {
	// Steps are those that apply something written, the outermost first.
	Steps []*Step
	// Premises are the I-nodes that are shown by themselves.
	Premises []bkb.INode
	Unless   []bkb.INode
	// Weight is the product over the steps, helpers included.
	Weight float64
}

// Fold follows a step of a derivation through the I-nodes that are not shown. A
// link that transitivity implies has an I-node beside the stated one; they fold into one.
func (g *Graph) Fold(d *Derivation, step *Step, shown func(bkb.INode) bool) Inference {
	inference, seen := Inference{Weight: 1}, map[bkb.INode]bool{}
	for open := []*Step{step}; len(open) > 0; open = open[1:] {
		s := open[0]
		inference.Weight *= s.Weight
		inference.Unless = appendNew(inference.Unless, s.Unless...)
		if s.Ref != 0 || s.Kind == Picked {
			inference.Steps = append(inference.Steps, s)
		}
		for _, i := range s.Tail {
			switch {
			case seen[i]:
			case shown(i) && !g.IsSame(i, step.Head):
				inference.Premises = append(inference.Premises, i)
			default:
				open = append(open, d.byHead[i])
			}
			seen[i] = true
		}
	}
	return inference
}

// IsSame reports whether two I-nodes make one statement.
func (g *Graph) IsSame(a, b bkb.INode) bool {
	return g.IsStatement(a) && g.IsStatement(b) && g.Statement(a) == g.Statement(b)
}
