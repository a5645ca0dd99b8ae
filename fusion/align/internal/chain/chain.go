// Package chain walks among the coherent worlds of a cluster that is too large
// for exact inference, to estimate its posteriors and to search for its best world.
//
// Changing one mapping at a time is not enough: of three equivalences in a
// triangle none can go alone, and two likely rivals would almost never swap. So
// a move also redraws a block of neighbouring mappings one after another, each
// from its prior as far as the clauses allow, and the Metropolis rule corrects
// for the order (configurational-bias Monte Carlo). Where the clauses are not
// all known, a move that passes them is checked in the hierarchy as well.
package chain

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/bko/bko/fusion/align/internal/hierarchy"
	"github.com/bko/bko/fusion/align/internal/horn"
)

const (
	maxBlock      = 32
	maxNeighbours = 64
	// blockEvery is the number of single moves for each move of a block.
	blockEvery = 4
	// undrawn is the reading of a mapping of a block whose turn has not come.
	undrawn = 4
)

// A Space is the coherent worlds of a cluster.
type Space struct {
	*horn.Cluster
	// checker is nil if the clauses are complete.
	checker *hierarchy.Checker
	// bans has, by mapping, a record for each clause that it is in: a head, then the literals about the other mappings.
	bans       [][]literal
	neighbours [][]int32
}

// A literal is a number and a set of readings. In a ban's head these are its
// length and the readings that it forbids; after that, a mapping and the readings in which the ban applies.
type literal uint32

func newLiteral(number int32, readings horn.Readings) literal {
	return literal(number)<<4 | literal(readings)
}

func (l literal) number() int32           { return int32(l >> 4) }
func (l literal) readings() horn.Readings { return horn.Readings(l) & horn.AnyReading }

// NewSpace prepares to walk in a cluster. Its clauses should come shortest first.
func NewSpace(cluster *horn.Cluster, checker *hierarchy.Checker) *Space {
	n := len(cluster.Priors)
	s := &Space{Cluster: cluster, checker: checker, bans: make([][]literal, n), neighbours: make([][]int32, n)}
	for i := range cluster.Clauses {
		literals := literalsOf(&cluster.Clauses[i])
		for k, own := range literals {
			m := own.number()
			s.bans[m] = append(s.bans[m], newLiteral(int32(len(literals)-1), own.readings()))
			for _, other := range slices.Concat(literals[:k], literals[k+1:]) {
				s.bans[m] = append(s.bans[m], other)
				if len(s.neighbours[m]) < maxNeighbours && !slices.Contains(s.neighbours[m], other.number()) {
					s.neighbours[m] = append(s.neighbours[m], other.number())
				}
			}
		}
	}
	return s
}

// literalsOf returns, for each mapping of a clause, the readings in which it helps to break it.
func literalsOf(c *horn.Clause) (literals []literal) {
	for e := range c.Edges {
		readings := e.Readings()
		if e == c.Head {
			readings ^= horn.AnyReading
		}
		if at := slices.IndexFunc(literals, func(l literal) bool { return l.number() == e.Mapping() }); at >= 0 {
			literals[at] = newLiteral(e.Mapping(), literals[at].readings()&readings)
		} else {
			literals = append(literals, newLiteral(e.Mapping(), readings))
		}
	}
	return literals
}

// A walker is one chain. Between moves its world is coherent.
type walker struct {
	*Space
	checker *hierarchy.Checker
	random  *rand.Rand
	world   horn.World
	weights []horn.Weights
	// block and before are the mappings of the present move and their readings before it.
	block  []int32
	before []uint8
	steps  int
}

func (s *Space) newWalker(world horn.World, seed, stream uint64) *walker {
	w := &walker{Space: s, random: rand.New(rand.NewPCG(seed, stream)), world: slices.Clone(world), weights: slices.Clone(s.Priors)}
	if s.checker != nil {
		w.checker = s.checker.Clone()
	}
	return w
}

// work counts steps, so that limits do not depend on the clock.
func (w *walker) work() int {
	if w.checker == nil {
		return w.steps
	}
	return w.steps + 2*w.checker.Steps
}

// temper makes the weights the priors to a power: flatter below 1, and sharper above.
func (w *walker) temper(priors []horn.Weights, power float64) {
	for m := range priors {
		heaviest := slices.Max(priors[m][:])
		for reading, prior := range priors[m] {
			w.weights[m][reading] = math.Pow(prior/heaviest, power)
		}
	}
}

// drawCost is the work of a draw, beside that of looking at one ban.
const drawCost = 12

// options returns the weights of the readings that the clauses leave a mapping, and their sum.
func (w *walker) options(m int32) (weights horn.Weights, sum float64) {
	var banned horn.Readings
	w.steps += drawCost
	for bans := w.bans[m]; len(bans) > 0; w.steps++ {
		head, others := bans[0], bans[1:1+bans[0].number()]
		bans = bans[1+len(others):]
		if head.readings()&^banned != 0 && w.meets(others) {
			banned |= head.readings()
		}
	}
	for reading := range uint8(4) {
		if !banned.Has(reading) {
			weights[reading] = w.weights[m][reading]
			sum += weights[reading]
		}
	}
	return weights, sum
}

func (w *walker) meets(literals []literal) bool {
	for _, l := range literals {
		if !l.readings().Has(w.world[l.number()]) {
			return false
		}
	}
	return true
}

func (w *walker) draw(weights horn.Weights, sum float64) (drawn uint8) {
	left := w.random.Float64() * sum
	for reading := uint8(0); reading < 4 && left >= 0; reading++ {
		if weights[reading] > 0 {
			drawn, left = reading, left-weights[reading]
		}
	}
	return drawn
}

// sweep moves each mapping alone and some in blocks. It adds to tally, unless
// that is nil, an unbiased sample of each mapping's posterior.
func (w *walker) sweep(tally []horn.Weights) {
	for m := range int32(len(w.world)) {
		weights, sum := w.options(m)
		if drawn := w.draw(weights, sum); sum > 0 && drawn != w.world[m] {
			w.block, w.before = append(w.block[:0], m), append(w.before[:0], w.world[m])
			w.world[m] = drawn
			w.settle(true)
		}
		switch {
		case tally == nil:
		case w.checker != nil:
			tally[m][w.world[m]]++
		default: // the conditional is exact, and varies less than the draw from it
			for reading, weight := range weights {
				tally[m][reading] += weight / sum
			}
		}
		if len(w.neighbours[m]) > 0 && w.random.IntN(blockEvery) == 0 {
			w.pickBlock(m)
			old := w.retrace()
			w.settle(w.redraw()-old > -w.random.ExpFloat64())
		}
	}
}

// pickBlock chooses mappings around a first one, in a way that does not depend on the world. It leaves them undrawn.
func (w *walker) pickBlock(first int32) {
	w.block, w.before = w.block[:0], w.before[:0]
	take := func(m int32) {
		if w.world[m] != undrawn {
			w.block, w.before, w.world[m] = append(w.block, m), append(w.before, w.world[m]), undrawn
		}
	}
	take(first)
	u := w.random.Float64()
	size, isStar := int(2*math.Pow(maxBlock/2, u*u)+0.5), w.random.IntN(2) == 0
	for tries := 0; len(w.block) < size && tries < 2*size; tries++ {
		around := w.neighbours[first]
		if !isStar {
			around = w.neighbours[w.block[w.random.IntN(len(w.block))]]
		}
		// The first neighbours share the shortest clauses, and so matter most.
		take(around[w.random.IntN(1+w.random.IntN(len(around)))])
	}
}

// retrace returns the logarithm of the weight that the clauses would have left
// the block, had its old readings been drawn in turn. It leaves them undrawn.
func (w *walker) retrace() (room float64) {
	for i, m := range w.block {
		_, sum := w.options(m)
		room += math.Log(sum)
		w.world[m] = w.before[i]
	}
	for _, m := range w.block {
		w.world[m] = undrawn
	}
	return room
}

// redraw draws the block in turn, and returns what retrace does for the new readings: -Inf at a dead end.
func (w *walker) redraw() (room float64) {
	for _, m := range w.block {
		weights, sum := w.options(m)
		if sum == 0 {
			return math.Inf(-1)
		}
		room += math.Log(sum)
		w.world[m] = w.draw(weights, sum)
	}
	return room
}

// settle keeps the block's new readings if they are wanted and coherent, and otherwise restores the old.
func (w *walker) settle(wanted bool) {
	if wanted && w.violationInHierarchy() == nil {
		return
	}
	for i, m := range w.block {
		w.world[m] = w.before[i]
	}
}

func (w *walker) violationInHierarchy() *horn.Clause {
	for i := 0; w.checker != nil && i < len(w.block); i++ {
		m := w.block[i]
		for _, e := range horn.EdgesOf(m) {
			if (w.world[m]^w.before[i])&e.Bit() == 0 {
				continue
			}
			if clause := w.checker.Check(w.world, e); clause != nil {
				return clause
			}
		}
	}
	return nil
}
