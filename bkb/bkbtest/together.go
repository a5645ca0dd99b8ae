package bkbtest

import (
	"slices"

	"github.com/bko/bko/bkb"
)

// Compatible reports whether S-nodes count as able to apply together: their
// tails name no two states of a variable that can have only one, and no tail
// holds what an Unless excludes.
func Compatible(kb *bkb.BKB, sNodes ...bkb.SNode) bool {
	var tails, exceptions []bkb.INode
	for _, s := range sNodes {
		tails, exceptions = append(tails, s.Tail...), append(exceptions, s.Unless...)
	}
	for _, i := range tails {
		v := kb.Variable(i)
		otherState := func(j bkb.INode) bool { return j != i && kb.Variable(j) == v }
		if slices.Contains(exceptions, i) || kb.Kind(v) != bkb.Hypothetical && slices.ContainsFunc(tails, otherState) {
			return false
		}
	}
	return true
}

// CompatibleSets returns every subset of sNodes that is [Compatible].
func CompatibleSets(kb *bkb.BKB, sNodes []bkb.SNode) [][]bkb.SNode {
	sets := [][]bkb.SNode{nil}
	for _, s := range sNodes {
		for _, set := range sets {
			if larger := append(slices.Clone(set), s); Compatible(kb, larger...) {
				sets = append(sets, larger)
			}
		}
	}
	return sets
}

// GreatestShares returns the most that the shares of a variable can sum to,
// given its S-nodes.
func GreatestShares(kb *bkb.BKB, sNodes []bkb.SNode) float64 {
	greatest := 0.0
	for _, set := range CompatibleSets(kb, sNodes) {
		shares, sum := map[bkb.INode]float64{}, 0.0
		for _, s := range set {
			growth := (1 - shares[s.Head]) * s.Weight
			shares[s.Head] += growth
			sum += growth
		}
		greatest = max(greatest, sum)
	}
	return greatest
}
