package lower

import (
	"cmp"
	"encoding/binary"
	"slices"

	"github.com/bko/bko/bkb/internal/tape"
)

// plainTable is the size up to which a table is not worth a helper variable.
const plainTable = 4096

// A diagram sorts the assignments to a variable's parents into classes by the
// causes that apply. It reads one parent after another, and where a table over
// them would be much larger than their classes, puts a helper in their place.
type diagram struct {
	*lowerer
	causes []cause
	twin   []int32 // by cause: the first with the same head and weight
	last   []int   // by cause: how many parents it takes to decide it

	scope   []int32
	rows    []int32 // by assignment to scope: its class
	classes []class
}

// A class lists causes by their indexes.
type class struct {
	applied []int32 // twins, sorted
	open    []int32 // those that may yet apply
}

func (l *lowerer) newDiagram(v int32, causes []cause) (*diagram, error) {
	d := &diagram{lowerer: l, causes: causes, last: make([]int, len(causes)), rows: []int32{0}, classes: make([]class, 1)}
	parents := d.parentsByUse()
	remaining := l.cells(parents)
	d.findTwins(remaining > plainTable && l.p.Tape == nil)
	for i, c := range causes {
		for _, t := range c.tests {
			d.last[i] = max(d.last[i], slices.Index(parents, t.Variable)+1)
		}
		d.classes[0].add(d, int32(i), 0)
	}
	for i, parent := range parents {
		rows, classes := float64(len(d.rows)), float64(len(d.classes))
		if rows >= 4*classes && rows*remaining > plainTable && remaining > 2*classes && rows*classes <= l.options.Entries && l.afford(rows*classes) {
			d.compress(v)
		}
		if float64(len(d.rows))*float64(l.Sizes[parent]) > l.options.Entries {
			return nil, ErrTooLarge
		}
		if err := d.read(parent, i+1); err != nil {
			return nil, err
		}
		remaining = l.cells(parents[i+1:])
	}
	return d, nil
}

// parentsByUse puts first those that many causes test, since they decide the most.
func (d *diagram) parentsByUse() []int32 {
	var parents []int32
	uses := map[int32]int{}
	for _, c := range d.causes {
		for _, t := range c.tests {
			if uses[t.Variable]++; uses[t.Variable] == 1 {
				parents = append(parents, t.Variable)
			}
		}
	}
	tier := func(v int32) int { return 4 * uses[v] / len(d.causes) }
	slices.SortStableFunc(parents, func(a, b int32) int { return cmp.Compare(tier(b), tier(a)) })
	return parents
}

// findTwins lets causes of equal weight be counted rather than told apart, if merge is set.
func (d *diagram) findTwins(merge bool) {
	d.twin = make([]int32, len(d.causes))
	for i := range d.twin {
		d.twin[i] = int32(i)
	}
	if !merge {
		return
	}
	sorted, values := slices.Clone(d.twin), d.Tape.Values()
	slices.SortStableFunc(sorted, func(a, b int32) int {
		return cmp.Or(cmp.Compare(d.causes[a].head, d.causes[b].head), cmp.Compare(values[d.causes[a].weight], values[d.causes[b].weight]))
	})
	for i := 1; i < len(sorted); i++ {
		a, b := d.causes[sorted[i-1]], d.causes[sorted[i]]
		if a.head == b.head && !d.Tape.Less(a.weight, b.weight) && !d.Tape.Less(b.weight, a.weight) {
			d.twin[sorted[i]] = d.twin[sorted[i-1]]
		}
	}
}

// add files a cause that has passed its tests of the parents read so far.
func (c *class) add(d *diagram, cause int32, read int) {
	if d.last[cause] > read {
		c.open = append(c.open, cause)
	} else {
		c.applied = append(c.applied, d.twin[cause])
	}
}

// read splits each class by the values of one more parent.
func (d *diagram) read(parent int32, read int) error {
	size := d.Sizes[parent]
	numbers := map[string]int32{}
	next := make([]int32, 0, len(d.classes)*int(size))
	var classes []class
	var c class
	var key []byte
	work := 0.0
	for _, old := range d.classes {
		for value := range size {
			c = class{append(c.applied[:0], old.applied...), c.open[:0]}
			for _, i := range old.open {
				if passes(d.causes[i].tests, parent, value) {
					c.add(d, i, read)
				}
			}
			slices.Sort(c.applied)
			key = binary.AppendUvarint(key[:0], uint64(len(c.applied)))
			for _, list := range [...][]int32{c.applied, c.open} {
				for _, i := range list {
					key = binary.AppendUvarint(key, uint64(i))
				}
			}
			number, ok := numbers[string(key)]
			if !ok {
				number = int32(len(classes))
				numbers[string(key)], classes = number, append(classes, class{slices.Clone(c.applied), slices.Clone(c.open)})
				work += float64(len(key))
			}
			next = append(next, number)
		}
		if work > 4*d.options.Entries {
			return ErrTooLarge
		}
	}
	rows := make([]int32, 0, len(d.rows)*int(size))
	for _, old := range d.rows {
		rows = append(rows, next[old*size:][:size]...)
	}
	d.scope, d.rows, d.classes = append(d.scope, parent), rows, classes
	return d.ctx.Err()
}

// compress replaces the scope by a helper whose value is the class.
func (d *diagram) compress(v int32) {
	n := len(d.classes)
	helper := d.newVariable(int32(n), v)
	entries := make([]tape.Ref, len(d.rows)*n)
	for row, class := range d.rows {
		entries[row*n+int(class)] = tape.One
	}
	d.addFactor(append(d.scope, helper), entries)
	d.scope, d.rows = []int32{helper}, d.rows[:n]
	for class := range d.rows {
		d.rows[class] = int32(class)
	}
}

// addTable adds the table over the scope and the variables own, given the entries of each class.
func (d *diagram) addTable(entries [][]tape.Ref, own ...int32) error {
	if size := float64(len(d.rows)) * d.cells(own); size > 4*d.options.Entries || !d.afford(size) {
		return ErrTooLarge
	}
	table := take(&d.refs, len(d.rows)*int(d.cells(own)))[:0]
	for _, class := range d.rows {
		table = append(table, entries[class]...)
	}
	d.addFactor(append(d.scope, own...), table)
	return nil
}
