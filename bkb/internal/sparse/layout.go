package sparse

import (
	"math/bits"
	"slices"
)

// A layout packs a state into words: the values, then the matrix of
// justifications, and then, if any clause has several conditions, the number of
// the set of those. A field has the same place in every node, so two states are
// joined by OR.
type layout struct {
	places      []place // by field
	valueWords  int
	matrixWords int
	nonlinear   bool
}

// usedZero is the bit of the first word that is set in states made from a Zero row.
const usedZero = 1

// A place is a range of bits for a value. For a justification, shift is its row and column.
type place struct {
	word  int
	shift uint
	mask  uint64
}

func (l *layout) words() int {
	if l.nonlinear {
		return l.valueWords + l.matrixWords + 1
	}
	return l.valueWords + l.matrixWords
}

// newLayout colours the fields from the root down, so that those of one node never overlap.
func newLayout(s *schedule) (*layout, error) {
	l := &layout{places: make([]place, len(s.total))}
	for _, f := range s.model.Factors {
		for _, r := range f.Rows {
			l.nonlinear = l.nonlinear || slices.ContainsFunc(r.Clauses, func(c Clause) bool { return len(c.Body) > 1 })
		}
	}
	taken := occupancy{values: []uint64{usedZero}}
	for _, u := range s.nodes[len(s.nodes)-1].live {
		l.places[u.field] = taken.fit(s.model.Sizes[u.field.variable()])
	}
	for _, n := range slices.Backward(s.nodes[s.unit():]) {
		clear(taken.values)
		taken.values[0], taken.slots = usedZero, 0
		for _, u := range n.live {
			taken.add(u.field, l.places[u.field])
		}
		for _, f := range n.ending {
			if f.isValue() {
				l.places[f] = taken.fit(s.model.Sizes[f.variable()])
				continue
			}
			slot := bits.TrailingZeros64(^taken.slots)
			if slot >= maxOpen {
				return nil, ErrTooLarge
			}
			l.places[f] = place{shift: uint(slot), mask: 1 << slot}
			taken.add(f, l.places[f])
			l.matrixWords = max(l.matrixWords, slot/rowsPerWord+1)
		}
	}
	l.valueWords = len(taken.values)
	return l, nil
}

type occupancy struct {
	values []uint64
	slots  uint64
}

func (o *occupancy) add(f field, p place) {
	if f.isValue() {
		o.values[p.word] |= p.mask
	} else {
		o.slots |= p.mask
	}
}

// fit takes the first free bits that can hold this many values.
func (o *occupancy) fit(size int32) place {
	width := uint(bits.Len32(uint32(size - 1)))
	for word := 0; ; word++ {
		if word == len(o.values) {
			o.values = append(o.values, 0)
		}
		for shift := uint(bits.TrailingZeros64(^o.values[word])); shift+width <= 64; shift++ {
			if mask := uint64(1<<width-1) << shift; o.values[word]&mask == 0 {
				o.values[word] |= mask
				return place{word, shift, mask}
			}
		}
	}
}
