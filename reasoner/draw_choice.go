package reasoner

import (
	"cmp"
	"context"
	"maps"
	"math"
	"slices"

	"github.com/bko/bko/bkb"
	"github.com/bko/bko/bkb/graph"
	"github.com/bko/bko/bko"
)

const (
	// linesPerBox bounds, by the limit on boxes, the lines that lead to dots.
	linesPerBox = 2
	// A rule matters as much as its box, times its strength beside the box's strongest,
	// times laterRule for each that is stronger. Its conditions matter fartherBack times that.
	laterRule, fartherBack = 0.7, 0.95
	// freshStart is how little a rule must matter for another statement to be taken up first.
	freshStart = 0.3
	// sideIssue is how much the evidence, a refutation and a contradiction matter beside the question.
	sideIssue = 0.8
)

// A selection is what a picture shows so far.
type selection struct {
	boxes []*shownBox
	index map[bkb.INode]int
	rules []*drawnRule
	lines int
	// isCut says that some statement had no room.
	isCut bool
}

type shownBox struct {
	node        bkb.INode
	matters     float64
	asked, best bool
	// tried counts the rules, from the strongest, that were shown or had no room.
	tried int
}

// A start is a statement that is drawn for its own sake, if there is room.
type start struct {
	node  bkb.INode
	asked bool
}

// choose fills the picture: the question, the evidence, the best derivation, then the rules that matter most.
func (s *sketch) choose(ctx context.Context, goals []*bko.Goal, answers []Answer) error {
	s.index = map[bkb.INode]int{}
	var starts []start
	for _, goal := range goals {
		starts = append(starts, start{s.box(goal.True), true})
	}
	slices.SortStableFunc(s.topics, func(a, b topic) int {
		return cmp.Or(cmp.Compare(a.rank, b.rank), cmp.Compare(s.probability(s.box(b.node)), s.probability(s.box(a.node))))
	})
	for _, t := range s.topics {
		starts = append(starts, start{node: s.box(t.node)})
	}
	s.isCut = len(s.pool) < len(s.bearing)

	if len(goals) > 0 {
		s.show(starts[0].node, 1).asked = true
	}
	evidence := slices.Sorted(maps.Keys(s.evidence))
	for k, i := range evidence {
		if k < s.limit/3 {
			s.show(s.box(i), sideIssue)
		} else {
			starts = append(starts, start{node: s.box(i)})
		}
	}
	if len(goals) > 0 {
		if err := s.showAnswer(ctx, goals[0], answers[0]); err != nil {
			return err
		}
		s.connect(evidence[:min(len(evidence), s.limit/3)], goals[0].True)
	}
	if s.beliefs.contradiction() > 0 || len(s.beliefs.Inconsistent)+len(s.piece.Clashes) > 0 {
		starts = slices.Insert(starts, 0, start{node: bkb.Contradiction})
	}
	return s.grow(ctx, starts)
}

// show adds a box if it is new, and lets it matter at least so much.
func (s *sketch) show(node bkb.INode, matters float64) *shownBox {
	if _, ok := s.index[node]; !ok {
		s.index[node], s.boxes = len(s.boxes), append(s.boxes, &shownBox{node: node})
	}
	box := s.boxes[s.index[node]]
	box.matters = max(box.matters, matters)
	return box
}

// showRule adds a rule with all its boxes, and reports whether there was room.
func (s *sketch) showRule(rule *drawnRule, matters float64) bool {
	if rule.shown {
		return true
	}
	causes, boxes := slices.Concat(rule.tail, rule.unless), len(s.boxes)
	for _, node := range append(causes, rule.head) {
		if _, ok := s.index[node]; !ok {
			boxes++
		}
	}
	// A box always has room for one dot without lines.
	lines := len(causes)
	if lines == 0 && rule != s.rulesOf(rule.head).rules[0] {
		lines = 1
	}
	if boxes > s.limit || s.lines+lines > linesPerBox*s.limit {
		return false
	}
	s.show(rule.head, matters)
	for _, node := range causes {
		s.show(node, matters*fartherBack)
	}
	rule.shown, s.rules, s.lines = true, append(s.rules, rule), s.lines+lines
	return true
}

// showAnswer adds the best derivation of a goal, or else of its negation, and what makes it false.
func (s *sketch) showAnswer(ctx context.Context, goal *bko.Goal, answer Answer) error {
	nodes := []bkb.INode{goal.True}
	if answer.False > 0 && goal.False >= 0 && len(s.boxes) < s.limit {
		s.show(s.box(goal.False), sideIssue)
	}
	if answer.True == 0 && answer.False > 0 {
		nodes = s.failures(goal)
	}
	best, proven, err := s.mostProbable(ctx, nodes, 1)
	if err != nil || len(best) == 0 {
		return err
	}
	d := best[0].Derivation
	s.unproven = !proven
	seen := map[bkb.INode]bool{}
	for open := slices.Clone(d.Steps[0].Tail); len(open) > 0; open = open[1:] {
		i := open[0]
		if _, isShown := s.index[s.box(i)]; seen[i] || !isShown && len(s.boxes) >= s.limit {
			continue
		}
		seen[i], s.show(s.box(i), 1).best = true, true
		var rule *drawnRule
		switch inference := s.graph.Fold(d, d.Step(i), s.isVisible); {
		case s.graph.Meaning(i).Kind == bko.SourcePick:
			if rules := s.rulesOf(i).rules; len(rules) == 1 {
				rule = rules[0]
			}
		case len(inference.Steps)+len(inference.Premises) > 0: // or else it is taken as observed
			if rule = s.addRule(s.box(i), inference); rule != nil && s.showRule(rule, 1) {
				open = append(open, inference.Premises...)
			}
		}
		if rule != nil {
			rule.best = s.showRule(rule, 1)
		}
	}
	return nil
}

// connect shows, for each piece of evidence that the question leads to, a shortest chain of strong rules between them.
func (s *sketch) connect(evidence []bkb.INode, question bkb.INode) {
	if question < 0 || len(evidence) == 0 {
		return
	}
	effects := graph.Group(s.causes.Len(), func(add func(key, item int32)) {
		eachDependency(s.piece.BKB, func(effect, cause int32) { add(cause, effect) })
	})
	distances := map[bkb.INode]int{question: 0}
	for open := []bkb.INode{question}; len(open) > 0; open = open[1:] {
		for _, effect := range effects.At(int32(open[0])) {
			if _, ok := distances[bkb.INode(effect)]; !ok {
				distances[bkb.INode(effect)], open = distances[open[0]]+1, append(open, bkb.INode(effect))
			}
		}
	}
	for _, node := range evidence {
		for distances[node] > 0 {
			isNearer := func(i bkb.INode) bool {
				distance, ok := distances[i]
				return ok && distance < distances[node]
			}
			rules := s.rulesOf(s.box(node)).rules
			at := slices.IndexFunc(rules, func(r *drawnRule) bool { return slices.ContainsFunc(r.tail, isNearer) })
			if at < 0 || !s.showRule(rules[at], sideIssue) {
				break
			}
			node = rules[at].tail[slices.IndexFunc(rules[at].tail, isNearer)]
		}
	}
}

// grow adds rules, those that matter most first, and takes up the next start whenever none matters much.
func (s *sketch) grow(ctx context.Context, starts []start) error {
	for ctx.Err() == nil {
		box, matters := s.mostPressing()
		switch {
		case len(starts) > 0 && matters < freshStart:
			s.takeUp(starts[0])
			starts = starts[1:]
		case box == nil:
			return nil
		default:
			rules := s.rulesOf(box.node).rules
			for box.tried < len(rules) && !s.showRule(rules[box.tried], matters) {
				box.tried++
			}
			box.tried++
		}
	}
	return ctx.Err()
}

// mostPressing returns the box whose next rule matters most, or nil if all were tried.
func (s *sketch) mostPressing() (best *shownBox, most float64) {
	for _, box := range s.boxes {
		rules := s.rulesOf(box.node).rules
		if box.tried >= len(rules) {
			continue
		}
		matters := box.matters
		if box.tried > 0 {
			matters *= math.Pow(laterRule, float64(box.tried)) * rules[box.tried].strength / max(rules[0].strength, math.SmallestNonzeroFloat64)
		}
		if best == nil || matters > most {
			best, most = box, matters
		}
	}
	return best, most
}

// takeUp adds a start together with its strongest rule, since a box alone says little.
func (s *sketch) takeUp(start start) {
	_, fits := s.index[start.node]
	if !fits && len(s.boxes) < s.limit {
		rules := s.rulesOf(start.node).rules
		fits = len(rules) == 0 || s.showRule(rules[0], sideIssue) || len(s.boxes) == 0
	}
	if !fits {
		s.isCut = true
		return
	}
	box := s.show(start.node, sideIssue)
	box.asked = box.asked || start.asked
}
