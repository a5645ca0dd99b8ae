// Package horn states what makes a merge incoherent as Horn clauses.
//
// A mapping is two edges, one for each way that a subsumption between its ends
// can run, and its reading says which of them are on. Entailment is monotone, so
// each condition of coherence is a clause: these edges together force that one,
// or cannot all be on. A [Search] finds the clauses of a ground program.
package horn

import (
	"slices"

	"github.com/bko/bko/dl"
)

// An Edge is one direction of a mapping: 2m puts the subject of mapping m
// below its object, and 2m+1 the object below the subject.
type Edge int32

// None stands for no edge.
const None Edge = -1

// EdgesOf returns the two edges of a mapping.
func EdgesOf(mapping int32) [2]Edge { return [2]Edge{Edge(2 * mapping), Edge(2*mapping + 1)} }

// Mapping returns the mapping that e belongs to.
func (e Edge) Mapping() int32 { return int32(e >> 1) }

// Of returns the edge of another mapping that runs the same way.
func (e Edge) Of(mapping int32) Edge { return Edge(2*mapping) | e&1 }

// Bit returns the bit of a reading that says that e is on.
func (e Edge) Bit() uint8 { return 1 << (e & 1) }

// Readings returns the two readings in which e is on.
func (e Edge) Readings() Readings { return 1<<e.Bit() | 1<<3 }

// Readings is a set of readings, with a bit for each.
type Readings uint8

// AnyReading holds all four readings.
const AnyReading Readings = 15

// Has reports whether the set holds a reading.
func (s Readings) Has(reading uint8) bool { return s>>reading&1 != 0 }

// Weights has a number for each reading.
type Weights [4]float64

// Possible returns the readings whose weight is not 0.
func (w *Weights) Possible() (s Readings) {
	for reading, weight := range w {
		if weight > 0 {
			s |= 1 << reading
		}
	}
	return s
}

// Heaviest returns the reading of the greatest weight; of several, the one that claims least.
func (w *Weights) Heaviest() uint8 { return uint8(slices.Index(w[:], slices.Max(w[:]))) }

// A World has a reading for each mapping: the bits of its edges that are on.
type World []uint8

// On reports whether an edge is on.
func (w World) On(e Edge) bool { return w[e>>1]&e.Bit() != 0 }

// Breaks reports whether the world violates a clause.
func (w World) Breaks(c *Clause) bool {
	return (c.Head == None || !w.On(c.Head)) && !slices.ContainsFunc(c.Body, func(e Edge) bool { return !w.On(e) })
}

// A Clause says that where all edges of Body are on, so is Head. If that is
// None they must not all be on, since they would do Harm.
type Clause struct {
	Body []Edge // ascending
	Head Edge
	Harm
}

// Harm is one entity made unsatisfiable, or two made equivalent.
type Harm struct {
	Entity, Other dl.Term
	// Statement, if not 0, is the caller's number for the axiom that leaves Entity no members.
	Statement int32
}

// Edges yields the body and then the head, if there is one.
func (c *Clause) Edges(yield func(Edge) bool) {
	for _, e := range c.Body {
		if !yield(e) {
			return
		}
	}
	if c.Head != None {
		yield(c.Head)
	}
}

// Renumbered returns the clause with other numbers for its mappings, which must keep their order.
func (c Clause) Renumbered(number func(mapping int32) int32) Clause {
	moved := func(e Edge) Edge { return e.Of(number(e.Mapping())) }
	c.Body = slices.Clone(c.Body)
	for i, e := range c.Body {
		c.Body[i] = moved(e)
	}
	if c.Head != None {
		c.Head = moved(c.Head)
	}
	return c
}

// Union returns the edges of two ascending lists as one, which may be one of them.
func Union(a, b []Edge) []Edge {
	if len(a) == 0 {
		return b
	}
	if len(b) == 0 {
		return a
	}
	both := slices.Concat(a, b)
	slices.Sort(both)
	return slices.Compact(both)
}
