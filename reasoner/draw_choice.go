package reasoner

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/bko/bko/bkb"
	"github.com/bko/bko/bkb/graph"
	"github.com/bko/bko/bko"
	"github.com/bko/bko/dl"
)

// A selection is what a picture shows so far.
type selection struct {
	boxes []*shownBox
	index map[bkb.INode]int
	rules []*drawnRule
	lines int
	// total counts the statements before the cut, and isCut says that some had no room.
	total int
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
	for _, t := range s.rankedTopics() {
		starts = append(starts, start{node: s.box(t.node)})
	}
	s.total, s.isCut = s.countStatements(), len(s.pool) < len(s.bearing)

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

// countStatements returns how many boxes the picture would have if nothing were cut, helpers aside.
func (s *sketch) countStatements() (total int) {
	links := map[dl.Atom]bool{} // only these can have twins
	for _, i := range s.bearing {
		if s.graph.IsStatement(i) && s.graph.Statement(i).IsLink() {
			links[s.graph.Statement(i)] = true
		} else if s.isVisible(i) {
			total++
		}
	}
	return total + len(links)
}

// rankedTopics puts one state of every variable, its most probable, before any other.
func (s *sketch) rankedTopics() []topic {
	slices.SortStableFunc(s.topics, func(a, b topic) int {
		return cmp.Or(cmp.Compare(a.rank, b.rank), cmp.Compare(s.probability(s.box(b.node)), s.probability(s.box(a.node))))
	})
	var first, others []topic
	taken := map[bkb.Variable]bool{}
	for _, t := range s.topics {
		if v := s.piece.BKB.Variable(t.node); taken[v] {
			others = append(others, t)
		} else {
			taken[v], first = true, append(first, t)
		}
	}
	return append(first, others...)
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
			if rules := s.rulesOf(i).rules; len(rules) > 0 {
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
