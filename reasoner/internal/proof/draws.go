package proof

import (
	"github.com/bko/bko/bkb"
	"github.com/bko/bko/bko"
)

// A side is one alternative, or several that exclude each other or are independent.
// The weights of a draw's S-nodes are functions of the probabilities of its sides.
type side struct {
	ref       bko.Ref // of a single alternative
	parts     []*side
	exclusive bool
	// sum is the probability that any of it comes true, before that is capped at 1.
	sum float64
	// drawing is the S-node that picks it, and again are those that
	// give it its own chance once an earlier, independent side was picked.
	drawing int
	again   []int
}

func (s *side) probability() float64 { return min(s.sum, 1) }

// draws reads the sides back from the S-nodes that they were compiled into.
type draws struct {
	model    *bko.Model
	piece    *bko.Distilled
	drawings map[bkb.INode][]int
	// inner is the draw that is made where an I-node of another holds, and group what a state of a draw makes come true.
	inner map[bkb.INode]bkb.Variable
	group map[bkb.INode]bkb.INode

	slopes []float64
	byRule map[bko.Ref]float64
}

// ThroughDraws applies the chain rule to the draws among alternatives. From the
// derivatives by the weights of S-nodes, it adds to those by the numbers of rules.
func ThroughDraws(model *bko.Model, piece *bko.Distilled, slopes []float64, byRule map[bko.Ref]float64) {
	kb := piece.BKB
	d := &draws{model, piece, map[bkb.INode][]int{}, map[bkb.INode]bkb.Variable{}, map[bkb.INode]bkb.INode{}, slopes, byRule}
	isDraw := func(i bkb.INode) bool { return i >= 0 && piece.Meanings[kb.Variable(i)].Kind == bko.Draw }
	var outermost []bkb.Variable
	for index := range kb.NumSNodes() {
		s := kb.SNode(index)
		if !isDraw(s.Head) {
			continue
		}
		d.drawings[s.Head] = append(d.drawings[s.Head], index)
		switch v := kb.Variable(s.Head); {
		case len(d.drawings[s.Head]) > 1 || kb.State(s.Head) > 0:
		case kb.Kind(v) != bkb.Categorical:
			d.group[s.Tail[0]] = s.Head
		case len(s.Tail) > 0 && isDraw(s.Tail[0]):
			d.inner[s.Tail[0]] = v
		default:
			outermost = append(outermost, v)
		}
	}
	for _, v := range outermost {
		all := d.read(v)
		d.backExclusive(all, 0, all.sum > 1)
	}
}

func (d *draws) read(draw bkb.Variable) *side {
	kb, s := d.piece.BKB, &side{exclusive: true}
	for state := range kb.NumStates(draw) {
		where := kb.INode(draw, state)
		drawing := d.drawings[where][0]
		var again []int
		if group, ok := d.group[where]; ok {
			s.exclusive, where, again = false, group, d.drawings[group][1:]
		}
		ref := d.piece.Instances[drawing].Ref
		part := &side{ref: ref, sum: d.model.Probability(ref)}
		if inner, ok := d.inner[where]; ok {
			part = d.read(inner)
		}
		part.drawing, part.again = drawing, again
		if s.parts = append(s.parts, part); s.exclusive {
			s.sum += part.probability()
		} else {
			s.sum += (1 - s.sum) * part.probability()
		}
	}
	return s
}

// back passes on the derivative by a side's probability, together with those by its own S-nodes.
func (d *draws) back(s *side, slope float64) {
	switch {
	case s.parts == nil:
		d.byRule[s.ref] += slope
	case s.exclusive:
		d.backExclusive(s, slope, true)
	default:
		d.backIndependent(s, slope)
	}
}

// backExclusive is for sides that are picked with their probability, divided by the sum if they are scaled.
func (d *draws) backExclusive(s *side, slope float64, scaled bool) {
	bySum, total := 0.0, 1.0
	if s.sum < 1 {
		bySum = slope
	}
	if scaled {
		total = s.sum
		bySum += d.byDivisor(s)
	}
	for _, part := range s.parts {
		d.back(part, d.slopes[part.drawing]/total+bySum)
	}
}

// backIndependent is for sides of which the first to come true is picked: each
// with its probability, times that of none before it, divided by the sum.
func (d *draws) backIndependent(s *side, slope float64) {
	noneBefore := make([]float64, len(s.parts)+1)
	noneBefore[0] = 1
	for i, part := range s.parts {
		noneBefore[i+1] = noneBefore[i] * (1 - part.probability())
	}
	byNone := -(slope + d.byDivisor(s))
	for i := len(s.parts) - 1; i >= 0; i-- {
		part := s.parts[i]
		own := (d.slopes[part.drawing]/s.sum - byNone) * noneBefore[i]
		for _, index := range part.again {
			own += d.slopes[index]
		}
		byNone = byNone*(1-part.probability()) + d.slopes[part.drawing]*part.probability()/s.sum
		d.back(part, own)
	}
}

// byDivisor is the derivative by the sum that divides the weights of a draw.
func (d *draws) byDivisor(s *side) (slope float64) {
	for _, part := range s.parts {
		slope -= d.slopes[part.drawing] * d.piece.BKB.SNode(part.drawing).Weight / s.sum
	}
	return slope
}
