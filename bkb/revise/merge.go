package revise

import (
	"cmp"
	"iter"
	"math"
	"slices"

	"github.com/bko/bko/bkb/internal/program"
	"github.com/bko/bko/bkb/revise/internal/heap"
)

// An outcome says which targets of a part hold, one byte for each.
type outcome struct {
	holds     string
	weight    float64 // its logarithm
	estimated bool
}

// A list holds the best outcomes of a part, best first.
type list struct {
	outcomes      []outcome
	proven, exact bool
}

// regret returns what is lost by taking another outcome than the best.
func (l *list) regret(rank int) float64 { return l.outcomes[0].weight - l.outcomes[rank].weight }

// A merger makes worlds of one outcome from each part.
type merger struct {
	targets []program.Literal
	parts   *program.Partition
	lists   []list // by part
}

// quality reports whether the ranking is proven, and whether its weights are exact.
func (m *merger) quality() (proven, exact bool) {
	proven, exact = true, true
	for _, l := range m.lists {
		if l.proven && len(l.outcomes) == 0 {
			return true, true
		}
		proven, exact = proven && l.proven, exact && l.exact
	}
	return proven, exact
}

// byRegret returns the parts in which one of the top worlds can differ from the
// best, those with the closest runner-up first.
func (m *merger) byRegret(top int) []int {
	var parts []int
	for part := 0; top > 1 && part < len(m.lists); part++ {
		if len(m.lists[part].outcomes) > 1 {
			parts = append(parts, part)
		}
	}
	slices.SortFunc(parts, func(a, b int) int { return cmp.Or(cmp.Compare(m.lists[a].regret(1), m.lists[b].regret(1)), a-b) })
	return parts[:min(len(parts), top-1)]
}

// A change takes a worse outcome in one part, on top of changes in parts before it.
type change struct {
	earlier     *change
	place, rank int // in byRegret, and in that part's list
}

// changes yields the worlds after the best in order, with what each loses.
func (m *merger) changes(places []int, count int) iter.Seq2[*change, float64] {
	return func(yield func(*change, float64) bool) {
		var open heap.Heap[*change]
		offer := func(c change) {
			if c.place >= len(places) || c.rank >= len(m.lists[places[c.place]].outcomes) {
				return
			}
			regret := 0.0
			for each := &c; each != nil; each = each.earlier {
				regret += m.lists[places[each.place]].regret(each.rank)
			}
			open.Push(-regret, &c)
		}
		for offer(change{rank: 1}); count > 0 && open.Len() > 0; count-- {
			gain, last := open.Pop()
			if !yield(last, -gain) {
				return
			}
			// Each world follows in one of these ways from exactly one that is no worse.
			offer(change{last.earlier, last.place, last.rank + 1})
			offer(change{last, last.place + 1, 1})
			if last.rank == 1 {
				offer(change{last.earlier, last.place + 1, 1})
			}
		}
	}
}

// lastRegret returns what the last of the top worlds loses, or +Inf if there are too few.
func (m *merger) lastRegret(places []int, top int) float64 {
	found := 1
	for _, regret := range m.changes(places, top-1) {
		if found++; found == top {
			return regret
		}
	}
	return math.Inf(1)
}

// best yields up to top worlds: which targets hold, and the logarithm of the weight.
func (m *merger) best(top int) iter.Seq2[[]bool, float64] {
	return func(yield func([]bool, float64) bool) {
		holds, weight, possible := m.first()
		if !possible || !yield(holds, weight) {
			return
		}
		places := m.byRegret(top)
		for last, regret := range m.changes(places, top-1) {
			for c := last; c != nil; c = c.earlier {
				m.set(holds, places[c.place], c.rank)
			}
			if !yield(holds, weight-regret) {
				return
			}
			for c := last; c != nil; c = c.earlier {
				m.set(holds, places[c.place], 0)
			}
		}
	}
}

// first returns the best world, if every part has an outcome.
func (m *merger) first() (holds []bool, weight float64, possible bool) {
	holds = make([]bool, len(m.targets))
	for i, target := range m.targets {
		holds[i] = target == program.Always
	}
	for part, l := range m.lists {
		if len(l.outcomes) == 0 {
			return nil, 0, false
		}
		m.set(holds, part, 0)
		weight += l.outcomes[0].weight
	}
	return holds, weight, true
}

func (m *merger) set(holds []bool, part, rank int) {
	for i, target := range m.parts.Targets(part) {
		holds[target] = m.lists[part].outcomes[rank].holds[i] != 0
	}
}
