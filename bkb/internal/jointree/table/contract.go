package table

import (
	"context"
	"sync"
	"sync/atomic"
)

// batchOperations is the work between two looks at the context, and the share
// that a goroutine takes at a time.
const batchOperations = 1 << 17

// A Runner runs loops on up to Threads goroutines.
type Runner struct {
	Context context.Context
	Threads int
}

// Contract makes out the result of l on a and b, stored at the start of memory.
// If the context is cancelled, a long loop stops early and out means nothing.
func (r Runner) Contract(l *Loop, out, a, b *Table, memory []float64) {
	if l.swapped {
		a, b = b, a
	}
	out.values, out.form = memory[:l.entries], plain
	r.zero(out.values)
	slow := a.form != plain || b.form != plain
	if slow {
		out.spreadOut(0)
	}
	switch {
	case l.tiles == 1 && !slow:
		l.tile(out.values, a.values, b.values)
	case l.Operations() < 2*batchOperations:
		l.run(out, a, b, 0, l.tiles)
	default:
		r.inBatches(l, out, a, b)
	}
	if slow {
		out.gather()
		return
	}
	out.exponent, out.low, out.high = a.exponent+b.exponent, a.low+b.low, a.high+b.high+l.growth
	if !out.safe() {
		out.rescale()
	}
}

// zero uses all threads on a large table, because fresh memory is slow to touch.
func (r Runner) zero(values []float64) {
	if len(values) < 2*batchOperations {
		clear(values)
		return
	}
	r.shareOut(len(values), batchOperations, func(from, to int) { clear(values[from:to]) })
}

// inBatches shares out whole sums, so the result does not depend on the threads.
func (r Runner) inBatches(l *Loop, out, a, b *Table) {
	batch := max(1, batchOperations/(len(l.columns)*len(l.terms)))
	sums := (batch + l.tilesPerSum - 1) / l.tilesPerSum
	r.shareOut(l.tiles, sums*l.tilesPerSum, func(from, to int) {
		for ; from < to && r.Context.Err() == nil; from += batch {
			l.run(out, a, b, from, min(from+batch, to))
		}
	})
}

// shareOut covers [0, n) with ranges of one size, until the context is cancelled.
func (r Runner) shareOut(n, size int, do func(from, to int)) {
	var taken atomic.Int64
	work := func() {
		for r.Context.Err() == nil {
			from := int(taken.Add(1)-1) * size
			if from >= n {
				return
			}
			do(from, min(from+size, n))
		}
	}
	var others sync.WaitGroup
	for range min(r.Threads, n/size) - 1 {
		others.Go(work)
	}
	work()
	others.Wait()
}

// run does the tiles in [from, to).
func (l *Loop) run(out, a, b *Table, from, to int) {
	var at offsets
	var states [64]int // an axis has two states or more
	for i, rest := 0, from; rest > 0; i++ {
		states[i], rest = rest%l.outer[i].size, rest/l.outer[i].size
		at = at.plus(l.outer[i].offsets, states[i])
	}
	for range to - from {
		if out.form == plain {
			l.tile(out.values[at.out:], a.values[at.a:], b.values[at.b:])
		} else {
			l.slowTile(out, a, b, at)
		}
		for i := range l.outer {
			x := &l.outer[i]
			if states[i]++; states[i] < x.size {
				at = at.plus(x.offsets, 1)
				break
			}
			states[i], at = 0, at.plus(x.offsets, 1-x.size)
		}
	}
}

func (l *Loop) slowTile(out, a, b *Table, at offsets) {
	for _, c := range l.columns {
		c = c.plus(at, 1)
		total := out.At(c.out)
		for _, t := range l.terms {
			if product := a.At(c.a + t.a).Times(b.At(c.b + t.b)); !l.maximise {
				total = total.Plus(product)
			} else if total.Less(product) {
				total = product
			}
		}
		out.values[c.out], (*out.exponents)[c.out] = total.fraction, int32(total.exponent)
	}
}
