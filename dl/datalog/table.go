package datalog

// A table is a hash map that never forgets a key. Joins do little but look
// things up, and this takes a third of the time of Go's own.
type table[V any] struct {
	slots []slot[V]
	used  int
	shift uint8
}

type slot[V any] struct {
	key   pair // one more than the caller's, so that 0 is free
	value V
}

// golden spreads consecutive keys over the high bits of a product.
const golden = 0x9E3779B97F4A7C15

func (t *table[V]) probe(key pair) *slot[V] {
	for i := int(key * golden >> t.shift); ; i = (i + 1) & (len(t.slots) - 1) {
		if s := &t.slots[i]; s.key == key || s.key == 0 {
			return s
		}
	}
}

func (t *table[V]) get(key pair) (value V) {
	if t.used == 0 {
		return value
	}
	return t.probe(key + 1).value
}

// at returns the place of a key's value, which moves when another key is added.
func (t *table[V]) at(key pair) *V {
	if 2*t.used >= len(t.slots) {
		t.grow()
	}
	s := t.probe(key + 1)
	if s.key == 0 {
		s.key = key + 1
		t.used++
	}
	return &s.value
}

func (t *table[V]) grow() {
	old := t.slots
	if old == nil {
		t.shift = 63
	}
	t.shift--
	t.slots = make([]slot[V], 1<<(64-t.shift))
	for _, s := range old {
		if s.key != 0 {
			*t.probe(s.key) = s
		}
	}
}
