package bkb

import (
	"cmp"
	"context"
	"slices"
)

// maxRevisits bounds how often one search looks again at a rule that a branch
// did not decide. Rules that form a table or a tree cost none of it.
const maxRevisits = 1 << 23

// A search looks for rules that can apply together and sum above 1. It branches
// on the choices that the rules disagree about, and drops a branch as soon as
// the rules left in it cannot reach the sum. Rules are S-node indexes.
type search struct {
	ctx   context.Context
	kb    *BKB
	found []Violation
	err   error

	kind     ViolationKind
	revisits int
	have     []float64 // by I-node: what the applied rules give it
	sum      float64
	applied  []application

	// Scratch, by I-node, and zero between uses.
	demands []demand
	stakes  []float64
}

// An application is a rule that applies, with what it takes to undo that.
type application struct {
	rule      int32
	have, sum float64
}

// demand counts what a set of rules asks of an I-node.
type demand struct {
	needed, excluded int32
	choiceNeeded     int32 // the sum of needed over the choice that this I-node stands for
}

func newSearch(ctx context.Context, kb *BKB) *search {
	n := kb.NumINodes()
	return &search{ctx: ctx, kb: kb, have: make([]float64, n), demands: make([]demand, n), stakes: make([]float64, n)}
}

// find records a violation of this kind among the rules, if there is one.
func (s *search) find(kind ViolationKind, rules []int32) {
	s.kind, s.revisits = kind, 0
	if s.sumWith(rules) > 1+rounding && (s.guess(rules) || s.branch(rules)) {
		variable := s.kb.Variable(s.rule(rules[0]).Head)
		s.found = append(s.found, Violation{kind, variable, s.fewest()})
	}
	s.undo(0)
}

// guess lets the states take turns at adding a rule. That finds most violations
// in one pass, however many rules they take.
func (s *search) guess(rules []int32) bool {
	for queues := s.byHead(rules); len(queues) > 0 && !s.exceeds(); {
		for n, queue := range queues {
			queues[n] = nil
			if at := slices.IndexFunc(queue, func(rule int32) bool { return !s.contested(rule) }); at >= 0 {
				s.tally(1, queue[at])
				s.apply(queue[at])
				queues[n] = queue[at+1:]
			}
		}
		queues = slices.DeleteFunc(queues, func(queue []int32) bool { return len(queue) == 0 })
	}
	for _, a := range s.applied {
		s.tally(-1, a.rule)
	}
	if !s.exceeds() {
		s.undo(0)
	}
	return s.exceeds()
}

// branch reports whether some of the rules take the sum above 1, and if so leaves them applied.
func (s *search) branch(rules []int32) bool {
	if s.err = cmp.Or(s.err, s.ctx.Err()); s.err != nil || s.sumWith(rules) <= 1+rounding {
		return false
	}
	if choice, ok := s.commonChoice(rules); ok {
		return s.tryEachWay(rules, choice)
	}
	mark := len(s.applied)
	open, choice := s.applyUncontested(rules)
	if s.exceeds() || len(open) > 0 && s.tryEachWay(open, choice) {
		return true
	}
	s.undo(mark)
	return false
}

// applyUncontested applies the rules that exclude no other. It returns the rest,
// and the choice on which the most depends.
func (s *search) applyUncontested(rules []int32) (open []int32, choice INode) {
	s.tally(1, rules...)
	defer s.tally(-1, rules...)
	open = make([]int32, 0, len(rules))
	for _, rule := range rules {
		switch {
		case s.gain(rule) == 0:
		case s.contested(rule):
			open = append(open, rule)
		default:
			s.apply(rule)
		}
	}
	return open, s.weightiestChoice(open)
}

func (s *search) weightiestChoice(rules []int32) INode {
	var choices []INode
	for _, rule := range rules {
		gain := s.gain(rule)
		for i := range s.contestedConditions(rule) {
			choice := s.choice(i)
			if s.stakes[choice] == 0 {
				choices = append(choices, choice)
			}
			s.stakes[choice] += gain
		}
	}
	best, greatest := Contradiction, -1.0
	for _, choice := range choices {
		if s.stakes[choice] > greatest {
			best, greatest = choice, s.stakes[choice]
		}
		s.stakes[choice] = 0
	}
	return best
}

// tryEachWay branches on which I-node of a choice is derived.
func (s *search) tryEachWay(rules []int32, choice INode) bool {
	need := func(rule int32) INode { return s.need(rule, choice) }
	ways := groupBy(rules, need)
	var undecided []int32
	if need(ways[0][0]) == Contradiction {
		undecided, ways = ways[0], ways[1:]
		if s.revisits += len(undecided) * len(ways); s.revisits > maxRevisits {
			s.err = ErrEntangled
			return false
		}
		if s.kind != Overlap && s.outOfReach(rules) {
			return false
		}
	}
	dominated := false
	for _, way := range ways {
		i, size := need(way[0]), len(way)
		for _, rule := range undecided {
			if !slices.Contains(s.rule(rule).Unless, i) {
				way = append(way, rule)
			}
		}
		if s.branch(way) {
			return true
		}
		dominated = dominated || len(way) == size+len(undecided)
	}
	// Deriving none of them is worth a try only if each way lost an undecided rule.
	return !dominated && s.branch(undecided)
}

// fewest returns the fewest of the applied rules that still sum above 1.
func (s *search) fewest() []int {
	var rules []int32
	for _, a := range s.applied {
		rules = append(rules, a.rule)
	}
	// Taken heaviest first, each rule for a state adds less than the one before.
	slices.SortStableFunc(rules, func(a, b int32) int { return cmp.Compare(s.rule(b).Weight, s.rule(a).Weight) })
	gains := map[int32]float64{}
	s.undo(0)
	for _, rule := range rules {
		gains[rule] = s.gain(rule)
		s.apply(rule)
	}
	slices.SortStableFunc(rules, func(a, b int32) int { return cmp.Compare(gains[b], gains[a]) })
	var fewest []int
	s.undo(0)
	for _, rule := range rules {
		if !s.exceeds() {
			s.apply(rule)
			fewest = append(fewest, int(rule))
		}
	}
	slices.Sort(fewest)
	return fewest
}

func (s *search) rule(rule int32) SNode { return s.kb.SNode(int(rule)) }

func (s *search) exceeds() bool { return s.sum > 1+rounding }

// gain returns what applying a rule would add to the sum.
func (s *search) gain(rule int32) float64 {
	r := &s.kb.sNodes[rule]
	return s.kind.combine(s.have[r.head], r.weight) - s.have[r.head]
}

func (s *search) apply(rule int32) {
	head, gain := s.kb.sNodes[rule].head, s.gain(rule)
	s.applied = append(s.applied, application{rule, s.have[head], s.sum})
	s.have[head] += gain
	s.sum += gain
}

// undo takes back all but the first n applications.
func (s *search) undo(n int) {
	for _, a := range slices.Backward(s.applied[n:]) {
		s.have[s.kb.sNodes[a.rule].head], s.sum = a.have, a.sum
	}
	s.applied = s.applied[:n]
}

// sumWith returns what the sum would be if all these rules applied too.
func (s *search) sumWith(rules []int32) float64 {
	defer s.undo(len(s.applied))
	for _, rule := range rules {
		s.apply(rule)
	}
	return s.sum
}

func (s *search) byHead(rules []int32) [][]int32 {
	return groupBy(rules, func(rule int32) INode { return s.kb.sNodes[rule].head })
}

// groupBy returns the rules of each key, in the order of the keys.
func groupBy[Key ~int32](rules []int32, key func(rule int32) Key) [][]int32 {
	packed := make([]int64, len(rules))
	for n, rule := range rules {
		packed[n] = int64(key(rule))<<32 | int64(rule)
	}
	slices.Sort(packed)
	var groups [][]int32
	sorted, start := make([]int32, len(rules)), 0
	for n, p := range packed {
		sorted[n] = int32(p)
		if end := n + 1; end == len(packed) || packed[end]>>32 != p>>32 {
			groups, start = append(groups, sorted[start:end:end]), end
		}
	}
	return groups
}
