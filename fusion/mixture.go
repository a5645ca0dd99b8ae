package fusion

import (
	"slices"

	"github.com/bko/bko/bkb"
)

// mixPicks sums out the picks among rules that differ only in their numbers: one
// rule with the weighted mean does as well. That holds while the variable has
// rules for one state only, as the overlap of two states is not linear in their shares.
func (f *fuser) mixPicks() {
	concluded := make([]bkb.INode, f.kb.NumVariables()) // one more than its only head, or -1 for several
	for index, r := range f.rules {
		head := f.kb.SNode(index).Head
		if r.forward >= 0 {
			f.rules[r.forward].reversed = true
		}
		if head == bkb.Contradiction {
			continue
		}
		if v := f.kb.Variable(head); concluded[v] == 0 {
			concluded[v] = head + 1
		} else if concluded[v] != head+1 {
			concluded[v] = -1
		}
	}
	sources := f.model.Ontology().Sources
	f.dropPicks(func(p *pick) bool {
		first := f.kb.SNode(int(p.members[0]))
		isAlike := func(index int32) bool {
			r, s := f.rules[index], f.kb.SNode(int(index))
			return r.byVariable == p && r.byClash == nil && !r.reversed && len(s.Unless) == 0 && slices.Equal(s.Tail, first.Tail)
		}
		if len(p.members) != len(p.sources) || !all(p.members, isAlike) || concluded[f.kb.Variable(first.Head)] < 0 {
			return false
		}
		var total, mean float64
		for _, index := range p.members {
			reliability := sources[f.rules[index].source].Reliability
			total, mean = total+reliability, mean+reliability*f.rules[index].weight
			f.rules[index].weight = 0
		}
		f.rules[p.members[0]].weight = min(mean/total, 1)
		return true
	})
}

func all(members []int32, holds func(index int32) bool) bool {
	return !slices.ContainsFunc(members, func(index int32) bool { return !holds(index) })
}
