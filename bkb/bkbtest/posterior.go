package bkbtest

import "github.com/bko/bko/bkb"

// Evidence keeps the worlds that derive all of Present and none of Absent.
type Evidence struct {
	Present, Absent []bkb.INode
}

// Given returns the worlds that the evidence keeps, with their weights unchanged.
func Given(worlds []World, evidence Evidence) []World {
	var kept []World
	for _, w := range worlds {
		if w.Holds(evidence.Present...) && !w.HoldsAny(evidence.Absent...) {
			kept = append(kept, w)
		}
	}
	return kept
}

// Weight returns the sum of the weights. For all of [Worlds] that is the consistent weight.
func Weight(worlds []World) float64 {
	sum := 0.0
	for _, w := range worlds {
		sum += w.Weight
	}
	return sum
}

// Probability returns the part of the weight of worlds in which all these
// I-nodes are derived. It is NaN if there are no worlds.
func Probability(worlds []World, nodes ...bkb.INode) float64 {
	return Weight(Given(worlds, Evidence{Present: nodes})) / Weight(worlds)
}

// Posteriors returns the probability of each I-node given the evidence, or nil
// if the evidence is impossible.
func Posteriors(worlds []World, evidence Evidence) []float64 {
	kept := Given(worlds, evidence)
	if len(kept) == 0 {
		return nil
	}
	posteriors := make([]float64, len(kept[0].Derived))
	for i := range posteriors {
		posteriors[i] = Probability(kept, bkb.INode(i))
	}
	return posteriors
}
