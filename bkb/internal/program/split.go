package program

import (
	"slices"

	"github.com/bko/bko/bkb/graph"
)

// A hub is read by this many rules or more, and depends on no more than fits in maxHubSize.
const (
	minHubReaders = 200
	maxHubSize    = 200
)

// A Partition divides the targets and the constraints of a program among parts.
// It may be read by several goroutines.
//
// Its nodes are those of [Program.Parents]. A node is bound if a constraint
// depends on it, and the bound nodes fall into connected cores. The others sum
// to 1 whatever happens, so a target needs only its ancestors and their cores.
type Partition struct {
	program *Program
	parents graph.Lists
	core    []int32 // by node, or none
	cores   graph.Lists
	seeds   graph.Lists // by part: it holds these nodes and all that they need
	targets graph.Lists // by part
	weighs  []bool      // by part
}

const none = -1

func newPartition(p *Program) *Partition {
	s := &Partition{program: p, parents: p.Parents()}
	n := s.parents.Len()
	bound := make([]bool, n)
	if len(p.Variables) < n {
		constraints := make([]int32, 0, n)
		for node := len(p.Variables); node < n; node++ {
			constraints = append(constraints, int32(node))
		}
		s.parents.Reach(constraints, bound)
	}
	var count int
	s.core, count = s.connect(bound)
	s.cores = graph.Invert(count, s.core)
	return s
}

// connect numbers the connected components of the chosen nodes.
func (s *Partition) connect(chosen []bool) (component []int32, count int) {
	sets := graph.NewSets(len(chosen))
	for node := range int32(len(chosen)) {
		for _, parent := range s.parents.At(node) {
			if chosen[node] && chosen[parent] {
				sets.Join(node, parent)
			}
		}
	}
	// A node's link leads to a lower node of its set, which has its number by then.
	for node, link := range sets {
		switch {
		case !chosen[node]:
			sets[node] = none
		case int(link) == node:
			sets[node] = int32(count)
			count++
		default:
			sets[node] = sets[link]
		}
	}
	return sets, count
}

// needed marks the nodes that are bound or that a target depends on.
func (s *Partition) needed() []bool {
	needed := make([]bool, len(s.core))
	for node, core := range s.core {
		needed[node] = core != none
	}
	queue := make([]int32, 0, len(needed))
	for _, l := range s.program.Targets {
		if !l.Constant() {
			queue = append(queue, s.program.Owner[l.Atom()])
		}
	}
	s.parents.Reach(queue, needed)
	return needed
}

// Split divides p into independent parts. Constant targets are in none.
func Split(p *Program) *Partition {
	s := newPartition(p)
	s.assign(s.connect(s.needed()))
	return s
}

// SplitAtHubs is like Split, but gives a copy of each hub to the parts that
// read it, such as the individuals under an uncertain axiom. The parts then
// keep the probability of each target, but not their joint distribution.
func SplitAtHubs(p *Program) *Partition {
	s := newPartition(p)
	needed := s.needed()
	shared := s.hubs()
	if shared == nil {
		s.assign(s.connect(needed))
		return s
	}
	for node := range needed {
		needed[node] = needed[node] && !shared[node]
	}
	part, count := s.connect(needed)
	borrows := make([]bool, count)
	for node, own := range part {
		for _, parent := range s.parents.At(int32(node)) {
			if own != none && shared[parent] {
				borrows[own] = true
			}
		}
	}
	// What is shared, and the cores of the parts that borrow, are weighed in parts of their own.
	for node, own := range part {
		needed[node] = shared[node] || own != none && borrows[own] && s.core[node] != none
	}
	apart, more := s.connect(needed)
	for node, own := range apart {
		if own != none {
			part[node] = int32(count) + own
		}
	}
	s.assign(part, count+more)
	for own, borrowed := range borrows {
		s.weighs[own] = !borrowed
	}
	return s
}

// hubs marks the hubs and all that they need, or returns nil if there are none.
func (s *Partition) hubs() (shared []bool) {
	if s.program.Size() < minHubReaders {
		return nil
	}
	readers := make([]int32, len(s.core))
	for node, core := range s.core {
		for _, parent := range s.parents.At(int32(node)) {
			if core == none {
				readers[parent]++
			}
		}
	}
	var x *Extractor
	for node, count := range readers {
		if count < minHubReaders {
			continue
		}
		if x == nil {
			x, shared = s.NewExtractor(), make([]bool, len(s.core))
		}
		if x.gather([]int32{int32(node)}, maxHubSize) {
			for _, member := range x.nodes {
				shared[member] = true
			}
		}
	}
	return shared
}

// Group divides p into parts that may overlap, each no larger than one of its
// targets needs. They keep the probability of each target, and Z.
func Group(p *Program) *Partition {
	s := newPartition(p)
	part, count := slices.Clone(s.core), s.cores.Len()
	covered := make([]bool, len(part))
	for node, core := range s.core {
		covered[node] = core != none
	}
	needed := s.needed()
	components := s.parents.Components()
	for _, node := range slices.Backward(components.Order()) {
		if needed[node] && !covered[node] {
			for _, ancestor := range s.parents.Reach([]int32{node}, covered) {
				part[ancestor] = int32(count)
			}
			count++
		}
	}
	s.assign(part, count)
	clear(s.weighs[s.cores.Len():])
	return s
}

// assign gives each node to a part, or to none.
func (s *Partition) assign(part []int32, count int) {
	s.seeds = graph.Invert(count, part)
	s.targets = graph.Group(count, func(add func(key, item int32)) {
		for index, l := range s.program.Targets {
			if !l.Constant() {
				add(part[s.program.Owner[l.Atom()]], int32(index))
			}
		}
	})
	s.weighs = slices.Repeat([]bool{true}, count)
}

// Len returns the number of parts.
func (s *Partition) Len() int { return s.seeds.Len() }

// Targets returns, for each target of a part, its index among those of the whole.
func (s *Partition) Targets(part int) []int32 { return s.targets.At(int32(part)) }

// Weighs reports whether the Z of a part is a factor of the whole's.
// Every constraint is in exactly one such part.
func (s *Partition) Weighs(part int) bool { return s.weighs[part] }
