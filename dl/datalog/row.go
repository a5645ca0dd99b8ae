package datalog

import (
	"github.com/bko/bko/dl"
	"github.com/bko/bko/internal/grow"
)

// A row has the facts of one relation about one subject. Reasoning stays with a
// subject for a while, so a small hash table for each keeps lookups in the cache.
type row struct {
	list
	// at is where its 1<<bits cells start. While bits is 0, it is the object of the only fact.
	at   uint32
	bits uint8
}

type cell struct {
	object dl.Term
	fact   Fact
}

// cells holds the hash tables of all rows.
type cells struct {
	all []cell
	// free lists, by their bits, the tables that rows have outgrown.
	free [32][]uint32
}

func (r row) home(object dl.Term) uint32 { return uint32(uint64(object) * golden >> (64 - r.bits)) }

// probe returns where an object is in a row with a table, or where it would go.
func (c *cells) probe(r row, object dl.Term) uint32 {
	for i := r.home(object); ; i = (i + 1) & (1<<r.bits - 1) {
		if found := c.all[r.at+i].object; found == object || found == dl.None {
			return i
		}
	}
}

func (c *cells) find(r row, object dl.Term) Fact {
	if r.bits > 0 {
		return c.all[r.at+c.probe(r, object)].fact
	}
	if r.at == uint32(object) {
		return r.head
	}
	return 0
}

// push adds a fact that the row lacks, and returns the one before it.
func (c *cells) push(r *row, object dl.Term, f Fact) (next Fact) {
	if r.bits == 0 && r.size == 0 {
		r.at = uint32(object)
		return r.push(f)
	}
	if 2*int(r.size) >= 1<<r.bits {
		c.grow(r)
	}
	c.all[r.at+c.probe(*r, object)] = cell{object, f}
	return r.push(f)
}

func (c *cells) grow(r *row) {
	old := []cell{{dl.Term(r.at), r.head}}
	if r.bits > 0 {
		old, c.free[r.bits] = c.all[r.at:][:1<<r.bits], append(c.free[r.bits], r.at)
	}
	r.bits = max(r.bits+1, 2)
	if free := c.free[r.bits]; len(free) > 0 {
		r.at, c.free[r.bits] = free[len(free)-1], free[:len(free)-1]
		clear(c.all[r.at:][:1<<r.bits])
	} else {
		r.at, c.all = uint32(len(c.all)), grow.Extend(c.all, 1<<r.bits)
	}
	for _, moved := range old {
		if moved.fact != 0 {
			c.all[r.at+c.probe(*r, moved.object)] = moved
		}
	}
}

// pop removes the latest fact of a row.
func (c *cells) pop(r *row, object dl.Term, next Fact) {
	if r.pop(next); r.bits == 0 {
		return
	}
	own, mask := c.all[r.at:][:1<<r.bits], uint32(1)<<r.bits-1
	hole := c.probe(*r, object)
	// Later cells move up into the hole unless that is before their home.
	for i := (hole + 1) & mask; own[i].fact != 0; i = (i + 1) & mask {
		if (i-r.home(own[i].object))&mask >= (i-hole)&mask {
			own[hole], hole = own[i], i
		}
	}
	own[hole] = cell{}
}
