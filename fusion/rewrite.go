package fusion

import (
	"context"
	"fmt"
	"slices"

	"github.com/bko/bko/bkb"
	"github.com/bko/bko/bko"
)

// maxCombined bounds the uncertain conditions of a pick for which each combination gets its own S-nodes.
const maxCombined = 8

// rewrite replaces the piece's BKB by one in which rules answer to their picks.
func (f *fuser) rewrite(ctx context.Context) error {
	d := f.d
	d.BKB, d.Picks = f.kb.WithoutSNodes(), map[bkb.Variable][]bko.SourceID{}
	for _, p := range f.picks {
		p.variable = f.addVariable(bkb.Categorical, len(p.sources), bko.Meaning{Atom: p.about, Kind: bko.SourcePick})
		d.Picks[p.variable] = p.sources
	}
	for index := range f.rules {
		d.BKB.AddSNode(f.gated(index))
	}
	if len(f.picks) == 0 {
		return nil
	}
	cycles, sure := f.cycles(), f.sureINodes()
	for _, p := range f.picks {
		if err := ctx.Err(); err != nil {
			return err
		}
		if err := f.addPick(p, cycles, sure); err != nil {
			return err
		}
	}
	return nil
}

func (f *fuser) addVariable(kind bkb.Kind, states int, meaning bko.Meaning) bkb.Variable {
	f.d.Meanings = append(f.d.Meanings, meaning)
	return f.d.BKB.AddUnnamed(kind, states)
}

func (f *fuser) addSNode(s bkb.SNode, step bko.Step) {
	f.d.BKB.AddSNode(s)
	f.d.Instances = append(f.d.Instances, bko.Instance{Step: step})
}

// chosen returns the I-node by which a pick chooses a source.
func (f *fuser) chosen(p *pick, source bko.SourceID) bkb.INode {
	state, _ := slices.BinarySearch(p.sources, source)
	return f.d.BKB.INode(p.variable, state)
}

// gated returns an S-node that only counts where its source is picked.
func (f *fuser) gated(index int) bkb.SNode {
	s, source := f.kb.SNode(index), f.rules[index].source
	s.Weight = f.rules[index].weight
	for _, p := range f.gates(index) {
		switch {
		case p == nil:
		case f.d.Instances[index].Step != bko.Backward || f.vote != bko.VoteApplicable:
			s.Tail = append(s.Tail, f.chosen(p, source))
		default:
			// Where the rule's conditions fail, as a backward step concludes, there may be no pick at all.
			for _, other := range p.sources {
				if other != source {
					s.Unless = append(s.Unless, f.chosen(p, other))
				}
			}
		}
	}
	return s
}

// sureINodes marks what holds in every world, whatever is picked.
func (f *fuser) sureINodes() []bool {
	sure := make([]bool, f.kb.NumINodes())
	missing := make([]int, len(f.rules))
	waiting := map[bkb.INode][]int{}
	var ready []int
	for index := range f.rules {
		s := f.d.BKB.SNode(index)
		if s.Head == bkb.Contradiction || s.Weight < 1 || len(s.Unless) > 0 || f.gates(index) != [2]*pick{} {
			continue
		}
		for _, i := range s.Tail {
			waiting[i] = append(waiting[i], index)
		}
		if missing[index] = len(s.Tail); missing[index] == 0 {
			ready = append(ready, index)
		}
	}
	for ; len(ready) > 0; ready = ready[1:] {
		if head := f.kb.SNode(ready[0]).Head; !sure[head] {
			sure[head] = true
			for _, index := range waiting[head] {
				if missing[index]--; missing[index] == 0 {
					ready = append(ready, index)
				}
			}
		}
	}
	return sure
}

// addPick adds the S-nodes by which a pick chooses among the sources that take part.
func (f *fuser) addPick(p *pick, cycles cycles, sure []bool) error {
	var conditions []bkb.INode
	needs := make([][]bkb.INode, len(p.sources)) // by source: its condition, if it has one
	if f.vote == bko.VoteApplicable {
		for state, ways := range f.waysToTakePart(p, cycles, sure) {
			if condition, uncertain := f.anyOf(ways); uncertain {
				if needs[state] = []bkb.INode{condition}; !slices.Contains(conditions, condition) {
					conditions = append(conditions, condition)
				}
			}
		}
	}
	if len(conditions) > maxCombined {
		return f.addReservoir(p, needs)
	}
	for holding := range uint(1) << len(conditions) {
		f.addChoice(p, conditions, holding, needs)
	}
	return nil
}

// addChoice adds a pick's S-nodes for the worlds in which just some of its conditions hold.
func (f *fuser) addChoice(p *pick, conditions []bkb.INode, holding uint, needs [][]bkb.INode) {
	var s bkb.SNode
	for bit, condition := range conditions {
		if holding&(1<<bit) != 0 {
			s.Tail = append(s.Tail, condition)
		} else {
			s.Unless = append(s.Unless, condition)
		}
	}
	takesPart := func(state int) bool { return len(needs[state]) == 0 || slices.Contains(s.Tail, needs[state][0]) }
	sources, total := f.model.Ontology().Sources, 0.0
	for state, source := range p.sources {
		if takesPart(state) && f.vote != bko.VoteAll {
			total += sources[source].Reliability
		}
	}
	for _, source := range sources[1:] {
		if f.vote == bko.VoteAll {
			total += source.Reliability
		}
	}
	for state, source := range p.sources {
		if takesPart(state) {
			s.Head, s.Weight = f.d.BKB.INode(p.variable, state), sources[source].Reliability/total
			f.addSNode(s, bko.Drawing)
		}
	}
}

// waysToTakePart lists, for each source of a pick, the conditions of its rules, less those that depend on the pick.
func (f *fuser) waysToTakePart(p *pick, cycles cycles, sure []bool) [][][]bkb.INode {
	ways := make([][][]bkb.INode, len(p.sources))
	for _, index := range p.members {
		r := f.rules[index]
		way := slices.DeleteFunc(slices.Clone(f.kb.SNode(int(index)).Tail), func(i bkb.INode) bool {
			return sure[i] || f.isChance(i) || cycles.through(i, p)
		})
		if r.byClash != nil && r.byClash != p {
			way = append(way, f.chosen(r.byClash, r.source))
		}
		state, _ := slices.BinarySearch(p.sources, r.source)
		ways[state] = append(ways[state], way)
	}
	return ways
}

// anyOf returns an I-node that holds where all those of any one way do, or false if that is everywhere.
func (f *fuser) anyOf(ways [][]bkb.INode) (bkb.INode, bool) {
	switch {
	case slices.ContainsFunc(ways, func(way []bkb.INode) bool { return len(way) == 0 }):
		return 0, false
	case len(ways) == 1 && len(ways[0]) == 1:
		return ways[0][0], true
	}
	for _, way := range ways {
		slices.Sort(way)
	}
	slices.SortFunc(ways, slices.Compare)
	key := fmt.Sprint(ways)
	if known, ok := f.junctions[key]; ok {
		return known, true
	}
	head := f.d.BKB.True(f.addVariable(bkb.Hypothetical, 2, bko.Meaning{Kind: bko.Junction}))
	for _, way := range ways {
		f.addSNode(bkb.SNode{Head: head, Weight: 1, Tail: way}, bko.Written)
	}
	f.junctions[key] = head
	return head, true
}
