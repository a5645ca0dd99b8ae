package table

import "math"

// tile folds all terms of all columns into out.
func (l *Loop) tile(out, a, b []float64) {
	switch {
	case l.scaled:
		l.scaledTile(out, a, b)
	case len(l.terms) == 1 && !l.maximise:
		for _, c := range l.columns {
			out[c.out] += a[c.a] * b[c.b]
		}
	case l.maximise:
		maxOfProducts(out, a, b, l.columns, l.terms)
	default:
		sumOfProducts(out, a, b, l.columns, l.terms)
	}
}

func sumOfProducts(out, a, b []float64, columns, terms []offsets) {
	// Two columns at once share the terms' offsets, and their additions overlap.
	for ; len(columns) >= 2; columns = columns[2:] {
		c, d := &columns[0], &columns[1]
		ca, cb, da, db := c.a, c.b, d.a, d.b
		var x, y float64
		for _, t := range terms {
			x += a[ca+t.a] * b[cb+t.b]
			y += a[da+t.a] * b[db+t.b]
		}
		out[c.out] += x
		out[d.out] += y
	}
	for _, c := range columns {
		x := 0.0
		for _, t := range terms {
			x += a[c.a+t.a] * b[c.b+t.b]
		}
		out[c.out] += x
	}
}

func maxOfProducts(out, a, b []float64, columns, terms []offsets) {
	for _, c := range columns {
		x := rank(out[c.out])
		for _, t := range terms {
			x = max(x, rank(a[c.a+t.a]*b[c.b+t.b]))
		}
		out[c.out] = unrank(x)
	}
}

// rank orders non-negative floats as integers, whose max has no NaN to look out for.
func rank(x float64) int64 { return int64(math.Float64bits(x)) }

func unrank(x int64) float64 { return math.Float64frombits(uint64(x)) }

// A multiple is a term of a scaled loop: where it starts in a, and its entry of b.
type multiple struct {
	start  int
	factor float64
}

// scaledTile keeps entries of b in registers, and skips those that are 0: most
// of them, in a table that stands for a rule.
func (l *Loop) scaledTile(out, a, b []float64) {
	var group [4]multiple
	n := 0
	for _, t := range l.terms {
		if factor := b[t.b]; factor != 0 {
			group[n] = multiple{t.a, factor}
			if n++; n == len(group) {
				l.fold(out, a, group[:])
				n = 0
			}
		}
	}
	l.fold(out, a, group[:n])
}

func (l *Loop) fold(out, a []float64, group []multiple) {
	if len(group) == 3 {
		l.fold(out, a, group[2:])
		group = group[:2]
	}
	switch n := len(group); {
	case n == 0:
	case n == 4 && l.maximise:
		maxOfFour(out, a, l.columns, group)
	case n == 4:
		addFour(out, a, l.columns, group)
	case l.maximise:
		maxOfTwo(out, a, l.columns, group[0], group[n-1])
	case n == 2:
		addTwo(out, a, l.columns, group[0], group[1])
	default:
		addOne(out, a, l.columns, group[0])
	}
}

// reach returns how much of a the columns span. Slices of that one length need
// one bounds check between them.
func reach(columns []offsets) int { return columns[len(columns)-1].a + 1 }

//go:noinline
func addOne(out, a []float64, columns []offsets, p multiple) {
	a = a[p.start:]
	for _, c := range columns {
		out[c.out] += p.factor * a[c.a]
	}
}

//go:noinline
func addTwo(out, a []float64, columns []offsets, p, q multiple) {
	n := reach(columns)
	ap, aq := a[p.start:][:n], a[q.start:][:n]
	for _, c := range columns {
		out[c.out] += p.factor*ap[c.a] + q.factor*aq[c.a]
	}
}

func addFour(out, a []float64, columns []offsets, group []multiple) {
	p, q, r, s, n := group[0], group[1], group[2], group[3], reach(columns)
	ap, aq, ar, as := a[p.start:][:n], a[q.start:][:n], a[r.start:][:n], a[s.start:][:n]
	for _, c := range columns {
		out[c.out] += (p.factor*ap[c.a] + q.factor*aq[c.a]) + (r.factor*ar[c.a] + s.factor*as[c.a])
	}
}

func maxOfTwo(out, a []float64, columns []offsets, p, q multiple) {
	n := reach(columns)
	ap, aq := a[p.start:][:n], a[q.start:][:n]
	for _, c := range columns {
		out[c.out] = unrank(max(rank(out[c.out]), rank(p.factor*ap[c.a]), rank(q.factor*aq[c.a])))
	}
}

func maxOfFour(out, a []float64, columns []offsets, group []multiple) {
	p, q, r, s, n := group[0], group[1], group[2], group[3], reach(columns)
	ap, aq, ar, as := a[p.start:][:n], a[q.start:][:n], a[r.start:][:n], a[s.start:][:n]
	for _, c := range columns {
		x := max(rank(p.factor*ap[c.a]), rank(q.factor*aq[c.a]), rank(r.factor*ar[c.a]), rank(s.factor*as[c.a]))
		out[c.out] = unrank(max(rank(out[c.out]), x))
	}
}
