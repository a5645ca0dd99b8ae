package reasoner

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/bko/bko/bkb"
	"github.com/bko/bko/bko"
	"github.com/bko/bko/dl"
	"github.com/bko/bko/reasoner/internal/proof"
)

// maxUnfolding bounds the helper steps that are tried behind one step. They can combine in exponentially many ways.
const maxUnfolding = 400

// A drawnRule is a dot: a step together with the helper steps behind it, between boxes.
type drawnRule struct {
	head         bkb.INode
	tail, unless []bkb.INode
	weight       float64
	// steps are those that apply something written.
	steps []*proof.Step
	// strength is about the probability that it gives its head.
	strength    float64
	best, shown bool
}

// A ruleSet has the rules of a box, strongest first.
type ruleSet struct {
	rules []*drawnRule
	byKey map[string]*drawnRule
	// unfinished counts the steps that have more ways than were tried.
	unfinished int
}

// findTwins makes one box of a stated link and the same link as transitivity or a chain implies it.
func (s *sketch) findTwins() {
	s.twins, s.boxOf = map[bkb.INode][]bkb.INode{}, map[bkb.INode]bkb.INode{}
	boxes := map[dl.Atom]bkb.INode{}
	for _, i := range s.pool {
		if !s.graph.IsStatement(i) {
			continue
		}
		if box, ok := boxes[s.graph.Statement(i)]; ok {
			s.twins[box], s.boxOf[i] = append(s.nodesOf(box), i), box
		} else {
			boxes[s.graph.Statement(i)] = i
		}
	}
}

func (s *sketch) box(i bkb.INode) bkb.INode {
	if box, ok := s.boxOf[i]; ok {
		return box
	}
	return i
}

func (s *sketch) nodesOf(box bkb.INode) []bkb.INode {
	if twins, ok := s.twins[box]; ok {
		return twins
	}
	return []bkb.INode{box}
}

// isVisible reports whether an I-node means something to the user. The others are folded into dots.
func (s *sketch) isVisible(i bkb.INode) bool {
	kind := s.graph.Meaning(i).Kind
	return kind <= bko.UncertainAxiom || kind == bko.SourcePick || s.stated[i] != nil
}

// probability is that of a box.
func (s *sketch) probability(box bkb.INode) (p float64) {
	if box == bkb.Contradiction {
		return s.beliefs.contradiction()
	}
	for _, i := range s.nodesOf(box) {
		p = max(p, s.beliefs.of(i).P)
	}
	return min(p, 1)
}

func (s *sketch) rulesOf(box bkb.INode) *ruleSet {
	set, ok := s.ruleSets[box]
	if ok {
		return set
	}
	set = &ruleSet{byKey: map[string]*drawnRule{}}
	s.ruleSets[box] = set
	for _, i := range s.nodesOf(box) {
		for _, step := range s.stepsOf(i) {
			u := unfolding{sketch: s, head: box}
			if u.take(step, proof.Inference{Weight: 1}, nil, nil); u.work > maxUnfolding {
				set.unfinished++
			}
		}
	}
	// Among equally strong ones, another rule says more than another instance of the same.
	instances, repeat := map[bko.Ref]int{}, map[*drawnRule]int{}
	for _, rule := range set.rules {
		if len(rule.steps) > 0 {
			repeat[rule] = instances[rule.steps[0].Ref]
			instances[rule.steps[0].Ref]++
		}
	}
	slices.SortStableFunc(set.rules, func(a, b *drawnRule) int {
		return cmp.Or(cmp.Compare(b.strength, a.strength), cmp.Compare(repeat[a], repeat[b]))
	})
	return set
}

// stepsOf is [proof.Graph.Steps], except for a source. That has a dot only if it is picked with the
// same weight in every world; a dot for each set of sources that may take part would bury the rest.
func (s *sketch) stepsOf(i bkb.INode) []*proof.Step {
	switch {
	case i < bkb.Contradiction:
		return nil
	case i != bkb.Contradiction && s.graph.Meaning(i).Kind == bko.SourcePick && len(s.causes.At(int32(i))) > 0:
		return nil
	}
	return s.graph.Steps(i)
}

// addRule returns the rule of a box for an inference, or nil if it is not worth a dot.
func (s *sketch) addRule(head bkb.INode, inference proof.Inference) *drawnRule {
	boxes := func(nodes []bkb.INode) (boxes []bkb.INode) {
		for _, i := range nodes {
			boxes = append(boxes, s.box(i))
		}
		slices.Sort(boxes)
		return slices.Compact(boxes)
	}
	rule := &drawnRule{head: head, tail: boxes(inference.Premises), unless: boxes(inference.Unless), weight: inference.Weight, steps: inference.Steps}
	isJustEvidence := len(rule.tail) == 0 && len(rule.steps) == 1 && isEvidence(rule.steps[0].Ref)
	if rule.weight == 0 || isJustEvidence || slices.Contains(rule.tail, head) {
		return nil
	}
	// Two certain ways between the same boxes are as good as one; two chances are not.
	set, key := s.rulesOf(head), fmt.Sprint(rule.tail, rule.unless)
	for _, step := range rule.steps {
		if step.Weight < 1 {
			key += fmt.Sprint(step.Head, step.Index, ";")
		}
	}
	if known, ok := set.byKey[key]; ok {
		return known
	}
	rule.strength = rule.weight
	for _, box := range rule.tail {
		rule.strength *= s.probability(box)
	}
	for _, box := range rule.unless {
		rule.strength *= 1 - s.probability(box)
	}
	set.byKey[key], set.rules = rule, append(set.rules, rule)
	return rule
}

// An unfolding tries each way through the helpers behind a step.
type unfolding struct {
	*sketch
	head bkb.INode
	work int
}

// A need is a helper that has yet to be derived, for the helpers in path.
type need struct {
	node bkb.INode
	path []bkb.INode
}

// take adds a step to an inference, and goes on with the helpers that are then needed.
func (u *unfolding) take(step *proof.Step, so proof.Inference, path []bkb.INode, needs []need) {
	if u.work++; u.work > maxUnfolding {
		return
	}
	so.Weight, so.Unless = so.Weight*step.Weight, slices.Concat(so.Unless, step.Unless)
	if step.Ref != 0 {
		so.Steps = append(slices.Clip(so.Steps), step)
	}
	for _, i := range step.Tail {
		switch {
		case u.box(i) == u.head || slices.Contains(path, i):
			return // nothing supports itself
		case u.isVisible(i):
			so.Premises = append(slices.Clip(so.Premises), i)
		case !slices.ContainsFunc(needs, func(n need) bool { return n.node == i }):
			needs = append(slices.Clip(needs), need{i, path})
		}
	}
	if len(needs) == 0 {
		u.addRule(u.head, so)
		return
	}
	next := needs[len(needs)-1]
	for _, step := range u.graph.Steps(next.node) {
		u.take(step, so, append(slices.Clip(next.path), next.node), needs[:len(needs)-1])
	}
}
