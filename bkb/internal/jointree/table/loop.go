package table

import (
	"cmp"
	"encoding/binary"
	"math/bits"
	"slices"
)

const (
	maxColumns = 128
	maxTerms   = 64
	// minScaledColumns is the run over which holding one operand still pays.
	minScaledColumns = 8
)

// A Loop is the shape of one contraction: it multiplies two tables, and sums or
// maximises over the variables that the result lacks. It never changes.
//
// Variables have too few states to make good inner loops, so the innermost are
// flattened into lists of offsets: columns for the result's variables, terms
// for the others. An odometer runs through the rest.
type Loop struct {
	columns, terms []offsets
	outer          []axis // the fastest first, and those that the result lacks before the others
	tiles          int    // the settings of the odometer
	tilesPerSum    int    // how many in a row write to the same entries
	entries        int    // of the result
	growth         int16  // the bits that a sum can gain over its terms
	swapped        bool   // the operands change places
	scaled         bool   // b is the same in all columns
	maximise       bool
}

// offsets are places in the two operands and the result, or steps between places.
type offsets struct{ a, b, out int }

func (o offsets) plus(step offsets, times int) offsets {
	return offsets{o.a + step.a*times, o.b + step.b*times, o.out + step.out*times}
}

// An axis is a variable with its strides, which are 0 in tables that lack it.
type axis struct {
	size int
	offsets
}

// Entries returns the size of the result.
func (l *Loop) Entries() int { return l.entries }

// Operations returns the number of multiplications.
func (l *Loop) Operations() int { return l.tiles * len(l.columns) * len(l.terms) }

// Loops makes the loops for one model, and each distinct shape only once.
type Loops struct {
	sizes []int32
	known map[string]*Loop

	axes      []axis
	variables []int32 // of axes
	key       []byte
}

// NewLoops prepares for variables with these numbers of states.
func NewLoops(sizes []int32) *Loops { return &Loops{sizes: sizes, known: map[string]*Loop{}} }

// Sum returns the loop from tables over scopes a and b to one over out.
func (ls *Loops) Sum(a, b, out []int32) *Loop { return ls.loop(a, b, out, false) }

// Max is like [Loops.Sum], but takes the largest product.
func (ls *Loops) Max(a, b, out []int32) *Loop { return ls.loop(a, b, out, true) }

func (ls *Loops) loop(a, b, out []int32, maximise bool) *Loop {
	ls.axes, ls.variables, ls.key = ls.axes[:0], ls.variables[:0], ls.key[:0]
	ls.addAxes(out, offsets{out: 1})
	ls.addAxes(a, offsets{a: 1})
	ls.addAxes(b, offsets{b: 1})
	for _, x := range ls.axes {
		for _, n := range [...]int{x.size, x.a, x.b, x.out} {
			ls.key = binary.AppendUvarint(ls.key, uint64(n))
		}
	}
	if maximise {
		ls.key = append(ls.key, 0)
	}
	l := ls.known[string(ls.key)]
	if l == nil {
		l = newLoop(ls.axes, maximise)
		ls.known[string(ls.key)] = l
	}
	return l
}

func (ls *Loops) addAxes(scope []int32, which offsets) {
	stride := 1
	for _, v := range slices.Backward(scope) {
		size := int(ls.sizes[v])
		if size == 1 {
			continue
		}
		i := slices.Index(ls.variables, v)
		if i < 0 {
			i, ls.variables, ls.axes = len(ls.axes), append(ls.variables, v), append(ls.axes, axis{size: size})
		}
		ls.axes[i].offsets = ls.axes[i].plus(which, stride)
		stride *= size
	}
}

func newLoop(axes []axis, maximise bool) *Loop {
	l := &Loop{maximise: maximise}
	kept, dropped := func(x axis) bool { return x.out != 0 }, func(x axis) bool { return x.out == 0 }
	freeOfB := func(x axis) bool { return x.out != 0 && x.b == 0 }
	if l.swapped = span(axes, func(x axis) bool { return x.out != 0 && x.a == 0 }) > span(axes, freeOfB); l.swapped {
		for i, x := range axes {
			axes[i].a, axes[i].b = x.b, x.a
		}
	}
	l.entries, l.scaled = span(axes, kept), span(axes, freeOfB) >= minScaledColumns
	if !maximise {
		l.growth = int16(bits.Len(uint(span(axes, dropped) - 1)))
	}

	// The axes with the shortest strides go inside, for the sake of the cache.
	slices.SortStableFunc(axes, func(x, y axis) int { return cmp.Compare(max(x.a, x.b, x.out), max(y.a, y.b, y.out)) })
	column := kept
	if l.scaled {
		column = freeOfB
	}
	l.columns, axes = flatten(axes, column, maxColumns)
	l.terms, axes = flatten(axes, dropped, maxTerms)
	slices.SortStableFunc(axes, func(x, y axis) int { return cmp.Compare(min(x.out, 1), min(y.out, 1)) })
	l.outer, l.tilesPerSum = slices.Clone(axes), span(axes, dropped)
	l.tiles = l.tilesPerSum * span(axes, kept)
	return l
}

// span returns the number of combinations of the chosen axes.
func span(axes []axis, chosen func(axis) bool) int {
	n := 1
	for _, x := range axes {
		if chosen(x) {
			n *= x.size
		}
	}
	return n
}

// flatten lists the combinations of the first chosen axes, about limit of
// them, and returns the other axes.
func flatten(axes []axis, chosen func(axis) bool, limit int) (list []offsets, rest []axis) {
	list, rest = make([]offsets, 1, min(limit, span(axes, chosen))), axes[:0]
	for _, x := range axes {
		if !chosen(x) || len(list)*x.size > limit && len(list) >= minScaledColumns {
			rest = append(rest, x)
			continue
		}
		inner := list
		for state := 1; state < x.size; state++ {
			for _, o := range inner {
				list = append(list, o.plus(x.offsets, state))
			}
		}
	}
	return list, rest
}
