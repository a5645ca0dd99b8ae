package lower

import (
	"cmp"
	"slices"

	"github.com/bko/bko/bkb/internal/program"
	"github.com/bko/bko/bkb/internal/tape"
)

// addShared adds the table of a Choice or a Pair, whose atoms share one draw.
// On a cycle, the variable has been declared already.
func (l *lowerer) addShared(v int32, declared bool) error {
	variable := &l.p.Variables[v]
	d, err := l.newDiagram(v, l.causesIn(l.p.RuleRange(variable.First, variable.First+variable.Atoms)))
	if err != nil {
		return err
	}
	shares := make([][]share, len(d.classes))
	for i, c := range d.classes {
		shares[i] = slices.Repeat([]share{nothing}, int(variable.Atoms))
		for _, index := range c.applied {
			s := &shares[i][d.causes[index].head-variable.First]
			*s = l.or(*s, l.chance(d.causes[index].weight))
		}
	}
	if variable.Kind == program.Pair {
		if !declared {
			l.declare(v, true)
		}
		return d.addPair(l.tests[variable.First], l.tests[variable.First+1], shares)
	}
	entries := make([][]tape.Ref, len(shares))
	for i := range shares {
		entries[i] = l.divide(variable.First, shares[i])
	}
	if !declared {
		l.declare(v, slices.ContainsFunc(entries, func(byState []tape.Ref) bool { return byState[variable.Atoms] != tape.Zero }))
	}
	for _, byState := range entries {
		for value, state := range l.domains[v].states {
			byState[value] = byState[state]
		}
	}
	for i := range entries {
		entries[i] = entries[i][:len(l.domains[v].states)]
	}
	return d.addTable(entries, l.domains[v].variable)
}

// divide returns the weight of each state of a Choice, and then that of "unknown".
// An atom on a cycle gets its share from the coins that justify it, not here.
func (l *lowerer) divide(first int32, shares []share) []tape.Ref {
	t := l.Tape
	left, taken, rivals := tape.One, tape.Zero, 0
	for _, s := range shares {
		if s == nothing {
			continue
		}
		if rivals++; rivals == 1 {
			left = s.miss
		} else {
			taken = t.Add(taken, s.hit)
		}
	}
	scale := tape.One
	if left = t.Difference(left, taken); rivals > 1 && !t.Less(tape.Zero, left) {
		left, scale = tape.Zero, tape.Zero
		for _, s := range shares {
			scale = t.Add(scale, s.hit)
		}
	}
	weights := make([]tape.Ref, len(shares)+1)
	for state, s := range shares {
		if l.onCycle(first + int32(state)) {
			s.hit = tape.One
		}
		weights[state] = t.Divide(s.hit, scale)
	}
	weights[len(shares)] = left
	return weights
}

// A cut is a point of a Pair's draw, up to which its true side holds or from which its false side does.
type cut struct {
	below, above tape.Ref // the lengths on either side
	side         int      // 0 for true, 1 for false
	causes       uint32   // on a cycle: the set of them that reaches this far
}

func newCut(side int, s share, causes uint32) cut {
	if side == 0 {
		return cut{s.hit, s.miss, side, causes}
	}
	return cut{s.miss, s.hit, side, causes}
}

// ranges sorts the cuts, and visits each range of the draw between them that
// is not empty, with the number of cuts that lie below it.
func (l *lowerer) ranges(cuts []cut, visit func(width tape.Ref, passed int)) {
	t := l.Tape
	order := func(a, b tape.Ref) int {
		if t.Less(a, b) {
			return -1
		}
		if t.Less(b, a) {
			return 1
		}
		return 0
	}
	slices.SortStableFunc(cuts, func(a, b cut) int { return cmp.Or(order(a.below, b.below), order(b.above, a.above)) })
	low := cut{below: tape.Zero, above: tape.One}
	for passed, high := range append(slices.Clip(cuts), cut{below: tape.One, above: tape.Zero}) {
		// The smaller operands give the more precise difference.
		from, to := low.below, high.below
		if from != tape.Zero && (high.above == tape.Zero || t.Less(low.above, high.below)) {
			from, to = high.above, low.above
		}
		if width := t.Difference(to, from); width != tape.Zero && (l.p.Tape != nil || t.Less(tape.Zero, width)) {
			visit(width, passed)
		}
		low = high
	}
}

// holds reports whether a cut at this index gives its side the range that has passed so many cuts.
func (c cut) holds(index, passed int) bool { return (index >= passed) == (c.side == 0) }

func (d *diagram) addPair(yes, no Test, shares [][]share) error {
	own := []int32{yes.Variable, no.Variable}
	entries := make([][]tape.Ref, len(shares))
	for class, s := range shares {
		var weights [4]tape.Ref // by the sides that hold, as bits
		cuts := []cut{newCut(0, s[0], 0), newCut(1, s[1], 0)}
		d.ranges(cuts, func(width tape.Ref, passed int) {
			weights[bit(cuts[0].holds(0, passed))<<cuts[0].side|bit(cuts[1].holds(1, passed))<<cuts[1].side] = width
		})
		d.assignments(own, func(values []int32) {
			entries[class] = append(entries[class], weights[bit(yes.Holds(values[0]))|bit(no.Holds(values[1]))<<1])
		})
	}
	return d.addTable(entries, own...)
}

func bit(set bool) int {
	if set {
		return 1
	}
	return 0
}
