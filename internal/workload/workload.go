// Package workload makes seeded models of any size, for benchmarks and tests.
package workload

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
)

// A Workload is the text of a model, and what is asked of it.
type Workload struct{ Model, Question string }

type writer struct {
	*rand.Rand
	lines []string
}

func newWriter(seed uint64) *writer { return &writer{Rand: rand.New(rand.NewPCG(seed, 0))} }

func (w *writer) add(format string, args ...any) {
	w.lines = append(w.lines, fmt.Sprintf(format, args...))
}

// chance draws a probability in thousandths.
func (w *writer) chance(low, high int) float64 { return float64(low+w.IntN(high-low+1)) / 1000 }

func (w *writer) asking(format string, args ...any) Workload {
	return Workload{strings.Join(w.lines, "\n") + "\n", fmt.Sprintf(format, args...)}
}

// Hierarchy has individuals with two uncertain memberships each, under 20
// uncertain rules between 15 classes. It asks for every membership.
func Hierarchy(individuals int, seed uint64) Workload {
	w := newWriter(seed)
	for class := range 14 {
		w.add("P(C%d | C%d) = 0.9", class+1, class)
		if class%2 == 0 && class < 12 {
			w.add("P(C%d | C%d) = 0.5", class+3, class)
		}
	}
	for i := range individuals {
		w.add("P(i%d in C0) = %v", i, w.chance(1, 999))
		w.add("P(i%d in C%d) = %v", i, 1+w.IntN(9), w.chance(1, 999))
	}
	return w.asking("?x in ?c")
}

// roads has uncertain one-way links to the right and down, in no order.
func roads(side int, seed uint64) *writer {
	w := newWriter(seed)
	for along := range side {
		for step := range side - 1 {
			w.add("P(n%d_%d road n%[1]d_%[3]d) = %v", along, step, step+1, w.chance(500, 900))
			w.add("P(n%[2]d_%[1]d road n%[3]d_%[1]d) = %[4]v", along, step, step+1, w.chance(500, 900))
		}
	}
	w.Shuffle(len(w.lines), func(i, j int) { w.lines[i], w.lines[j] = w.lines[j], w.lines[i] })
	return w
}

// Grid asks whether one corner of a square grid of uncertain links is reached from the other.
func Grid(side int, seed uint64) Workload {
	w := roads(side, seed)
	w.add("n0_0 in Reached\nReached subClassOf road only Reached")
	return w.asking("n%d_%[1]d in Reached", side-1)
}

// Transitive is [Grid] by way of a transitive role.
func Transitive(side int, seed uint64) Workload {
	w := roads(side, seed)
	w.add("transitive road")
	return w.asking("n0_0 road n%d_%[1]d", side-1)
}

// Smokers has people who influence each other, each befriending two earlier ones in proportion to their friends.
func Smokers(people int, seed uint64) Workload {
	w := newWriter(seed)
	w.add("P(Smoker) = 0.3\nP(?x in Smoker | ?x friendOf ?y, ?y in Smoker) = 0.2")
	ends := []int{0, 1}
	for person := 2; person < people; person++ {
		var friends []int
		for len(friends) < 2 {
			if friend := ends[w.IntN(len(ends))]; !slices.Contains(friends, friend) {
				friends = append(friends, friend)
			}
		}
		ends = append(ends, person, friends[0], person, friends[1])
	}
	for pair := range slices.Chunk(ends, 2) {
		w.add("p%d friendOf p%d\np%[2]d friendOf p%[1]d", pair[0], pair[1])
	}
	return w.asking("?x in Smoker")
}

// Diamonds asks for a subsumption whose derivations double with each diamond of uncertain axioms.
func Diamonds(diamonds int, seed uint64) Workload {
	w := newWriter(seed)
	for i := range diamonds {
		w.add("P(B%d subClassOf L%[1]d and R%[1]d) = %v", i, w.chance(998, 999))
		w.add("P(L%d subClassOf B%d) = %v", i, i+1, w.chance(900, 990))
		w.add("P(R%d subClassOf B%d) = %v", i, i+1, w.chance(900, 990))
	}
	return w.asking("B0 subClassOf B%d", diamonds)
}
