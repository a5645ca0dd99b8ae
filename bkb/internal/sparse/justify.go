package sparse

import (
	"encoding/binary"
	"math/bits"
	"slices"
)

// A matrix has a row of 16 bits for each slot. Bit j of row i says that i is
// justified once j is, and the top bit that it is justified already.
type matrix [4]uint64

const (
	maxOpen     = 15 // slots
	rowsPerWord = 4
	grounded    = 1 << maxOpen
	everyRow    = 0x0001_0001_0001_0001
	columns     = (grounded - 1) * everyRow
)

func (m *matrix) row(slot uint) uint64 {
	return m[slot/rowsPerWord%4] >> (16 * (slot % rowsPerWord)) & 0xffff
}

func (m *matrix) add(slot uint, row uint64) {
	m[slot/rowsPerWord%4] |= row << (16 * (slot % rowsPerWord))
}

// A closer completes the justifications of a product, and forgets what can no longer matter.
// Its masks are sets of slots.
type closer struct {
	words    int
	pivots   uint16 // where a path can cross from one operand to the other
	finished uint16 // no other factor can justify these
	ending   uint16 // no other factor reads these either

	relevant, needed, kept matrix
}

func (c *closer) prepare() {
	for slot := range uint(maxOpen) {
		c.relevant.add(slot, uint64(^(c.finished | 1<<slot)))
		if c.finished>>slot&1 != 0 {
			c.needed.add(slot, grounded)
		}
		if c.ending>>slot&1 == 0 {
			c.kept.add(slot, 0xffff)
		}
	}
}

// close is Warshall's algorithm, on four rows at a time. It reports false if a
// finished slot is left with no justification.
func (c *closer) close(m *matrix) bool {
	rows := m[:c.words]
	for pivots := c.pivots; pivots != 0; pivots &= pivots - 1 {
		pivot := uint(bits.TrailingZeros16(pivots))
		row := m.row(pivot)
		for i, word := range rows {
			rows[i] = word | word>>pivot&everyRow*row
		}
	}
	for i, word := range rows {
		word &= c.relevant[i]
		word &^= word >> maxOpen & everyRow * (grounded - 1)
		if occupied := word | (word&columns + columns); c.needed[i]&^occupied != 0 {
			return false
		}
		rows[i] = word & c.kept[i]
	}
	return true
}

// A clause has the slot of its head in the high half, and those of its body as bits of the low half.
type clause uint32

func newClause(head uint, body uint16) clause { return clause(head<<16) | clause(body) }
func (c clause) head() uint                   { return uint(c >> 16) }
func (c clause) body() uint16                 { return uint16(c) }
func (c clause) subsumes(d clause) bool       { return c.head() == d.head() && c&^d == 0 }

// A theory is a set of clauses of which none subsumes another.
type theory []clause

func (t theory) with(c clause) theory {
	if c.body()>>c.head()&1 != 0 || slices.ContainsFunc(t, func(old clause) bool { return old.subsumes(c) }) {
		return t
	}
	return append(slices.DeleteFunc(t, c.subsumes), c)
}

// theories numbers the sets of clauses that have several conditions. 0 is the empty set.
type theories struct {
	sets    []theory
	numbers map[string]uint64
	work    float64 // the steps taken, which count as products
	// Scratch.
	theory, before theory
	key            []byte
}

// A justification is a matrix, and the number of the clauses that do not fit into it.
type justification struct {
	matrix matrix
	set    uint64
}

// load starts from the clauses of a matrix and of two sets.
func (t *theories) load(m *matrix, a, b uint64) {
	t.theory = t.theory[:0]
	for slot := range uint(maxOpen) {
		for row := uint16(m.row(slot)); row != 0; row &= row - 1 {
			t.theory = t.theory.with(newClause(slot, row&-row&^grounded))
		}
	}
	for _, set := range [...]uint64{a, b} {
		for _, c := range t.sets[set] {
			t.theory = t.theory.with(c)
		}
	}
}

// close does for the loaded clauses what [closer.close] does for a matrix. It
// finds every minimal set by Tison's method: all resolutions on one slot, then on the next.
func (t *theories) close(c *closer) (justification, bool) {
	for pivot := range uint(rowsPerWord * c.words) {
		t.before = append(t.before[:0], t.theory...)
		for _, reason := range t.before {
			if reason.head() != pivot {
				continue
			}
			for _, user := range t.before {
				if user.body()>>pivot&1 != 0 {
					t.theory = t.theory.with(user&^(1<<pivot) | clause(reason.body()))
					t.work += float64(len(t.theory)) / 16
				}
			}
		}
	}
	t.work += 4
	var j justification
	var justified uint16
	several := t.before[:0]
	for _, each := range t.theory {
		if each.body()&c.finished != 0 {
			continue
		}
		justified |= 1 << each.head()
		switch {
		case c.ending>>each.head()&1 != 0:
		case each.body() == 0:
			j.matrix.add(each.head(), grounded)
		case bits.OnesCount16(each.body()) == 1:
			j.matrix.add(each.head(), uint64(each.body()))
		default:
			several = append(several, each)
		}
	}
	if c.finished&^justified != 0 {
		return j, false
	}
	j.set = t.number(several)
	return j, true
}

func (t *theories) number(set theory) uint64 {
	if len(set) == 0 {
		return 0
	}
	slices.Sort(set)
	t.key = t.key[:0]
	for _, c := range set {
		t.key = binary.LittleEndian.AppendUint32(t.key, uint32(c))
	}
	number, ok := t.numbers[string(t.key)]
	if !ok {
		number = uint64(len(t.sets))
		t.numbers[string(t.key)], t.sets = number, append(t.sets, slices.Clone(set))
		t.work += float64(len(set))
	}
	return number
}
