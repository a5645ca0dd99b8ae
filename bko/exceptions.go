package bko

import (
	"slices"

	"github.com/bko/bko/bkb"
	"github.com/bko/bko/dl"
	"github.com/bko/bko/dl/saturator"
)

// exceptions returns the I-nodes that switch an instance off, and false if it is always off.
func (g *grounder) exceptions(ref Ref, rule *Rule, i saturator.Instance) (unless []bkb.INode, applies bool) {
	for _, a := range rule.Unless {
		unless = append(unless, g.whereHolds([]dl.Atom{i.Bind(a)}))
	}
	overriddenBy := func(by Ref, where bkb.INode) {
		if where != Never {
			unless = append(unless, where)
			g.out.Overrides = append(g.out.Overrides, Override{ref, by, i.Head, where})
		}
	}
	if byRule := g.model.overrides.byRule; len(byRule) > 0 {
		for _, subject := range [2]dl.Term{dl.None, i.Head.Subject} {
			for _, o := range byRule[overrideKey{ref, subject}] {
				if conditions, ok := o.bind(g.Terms, i); ok {
					overriddenBy(o.by, g.whereHolds(conditions))
				}
			}
		}
	}
	if g.model.overrides.priors[ref] {
		if by := g.plainOverrider(ref, rule, i.Head); by != 0 {
			overriddenBy(by, Always)
		}
	}
	slices.Sort(unless)
	unless = slices.DeleteFunc(slices.Compact(unless), func(i bkb.INode) bool { return i == Never })
	return unless, !slices.Contains(unless, Always)
}

// whereHolds returns an I-node that holds where some binding meets the conditions.
func (g *grounder) whereHolds(conditions []dl.Atom) bkb.INode {
	var ways [][]bkb.INode
	g.saturator.Solve(conditions, func(i saturator.Instance) { ways = append(ways, g.appendNodes(nil, i.Body)) })
	return g.anyOf(ways...)
}

// plainOverrider finds an uncertain statement, without conditions, that takes the place of a prior.
func (g *grounder) plainOverrider(prior Ref, rule *Rule, conclusion dl.Atom) Ref {
	isOverrider := func(ref Ref) bool {
		other := g.model.Rule(ref)
		return other != nil && !other.IsCertain() && other.Source == rule.Source && g.model.isPlain(other)
	}
	for w := range g.facts.Statements(g.facts.Find(conclusion)) {
		if isOverrider(Ref(w.Tag)) {
			return Ref(w.Tag)
		}
	}
	if !g.mayHaveRivals(conclusion) {
		return 0
	}
	for _, rival := range g.rivalsOf(conclusion, drawKey{source: rule.Source}) {
		if isOverrider(rival.ref) && g.model.Probability(prior)+g.model.Probability(rival.ref) > 1+1e-12 {
			return rival.ref
		}
	}
	return 0
}
