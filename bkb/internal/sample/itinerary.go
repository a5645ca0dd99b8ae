package sample

import (
	"slices"

	"github.com/bko/bko/bkb/graph"
	"github.com/bko/bko/bkb/internal/program"
)

// An itinerary is the order in which a world is made: first what the
// constraints depend on, each constraint as early as it can be checked.
type itinerary struct {
	*program.Program
	parents    graph.Lists
	components graph.Components // of parents
	recursion  graph.Components
	users      graph.Lists
	lazy       []bool // by variable: its atoms are resolved when they are asked for
	steps      []step
	checks     graph.Lists // by step: the constraints that it completes, as rules
	watchers   graph.Lists // by lazy atom: the certain constraints that read it
	bound      int         // the steps up to the last constraint
}

// A step draws a variable whose parents are known, or resolves one atom of a lazy variable.
type step struct {
	variable int32
	atom     int32 // none for a draw
}

const none = -1

func newItinerary(p *program.Program) *itinerary {
	it := &itinerary{Program: p, parents: p.Parents(), recursion: p.Recursion(), users: p.Users(), lazy: make([]bool, len(p.Variables))}
	it.components = it.parents.Components()
	stepOf := slices.Repeat([]int32{none}, len(p.Owner))
	demand := func(literals []program.Literal, reader int32) {
		for _, l := range literals {
			if v := p.Owner[l.Atom()]; stepOf[l.Atom()] == none && it.components.Of[v] != reader {
				stepOf[l.Atom()], it.steps = int32(len(it.steps)), append(it.steps, step{v, l.Atom()})
			}
		}
	}
	for _, node := range it.components.Order() {
		from, to := it.rulesOf(node)
		for index := from; index < to; index++ {
			demand(p.Body(&p.Rules[index]), it.components.Of[node])
		}
		if int(node) >= len(p.Variables) {
			it.bound = len(it.steps)
			continue
		}
		v := &p.Variables[node]
		if v.Kind == program.Tabled {
			for _, parent := range p.Tables[v.Table].Parents {
				demand(it.literalsOf(parent), none)
			}
		}
		if it.lazy[node] = v.Kind == program.Pair || it.components.OnCycle(node); !it.lazy[node] {
			for state := range v.Atoms {
				stepOf[v.First+state] = int32(len(it.steps))
			}
			it.steps = append(it.steps, step{node, none})
		}
	}
	demand(p.Targets, none)
	it.placeChecks(stepOf)
	it.watchers = graph.Group(len(p.Owner), it.eachWatcher)
	return it
}

// rulesOf returns the range of rules of a variable, or of a constraint that counts as one.
func (it *itinerary) rulesOf(node int32) (from, to int32) {
	if c := node - int32(len(it.Variables)); c >= 0 {
		return it.FirstConstraint() + c, it.FirstConstraint() + c + 1
	}
	v := &it.Variables[node]
	return it.RuleRange(v.First, v.First+v.Atoms)
}

func (it *itinerary) literalsOf(v int32) []program.Literal {
	literals := make([]program.Literal, it.Variables[v].Atoms)
	for state := range literals {
		literals[state] = program.Derived(it.Variables[v].First + int32(state))
	}
	return literals
}

func (it *itinerary) eachWatcher(add func(atom, rule int32)) {
	for index := it.FirstConstraint(); int(index) < len(it.Rules); index++ {
		for _, l := range it.Body(&it.Rules[index]) {
			if it.Rules[index].Certain() && it.lazy[it.Owner[l.Atom()]] {
				add(l.Atom(), index)
			}
		}
	}
}

func (it *itinerary) placeChecks(stepOf []int32) {
	if len(it.steps) == 0 {
		it.steps = append(it.steps, step{none, none})
	}
	it.checks = graph.Group(len(it.steps), func(add func(key, item int32)) {
		for index := it.FirstConstraint(); int(index) < len(it.Rules); index++ {
			last := int32(0)
			for _, l := range it.Body(&it.Rules[index]) {
				last = max(last, stepOf[l.Atom()])
			}
			add(last, index)
			it.bound = max(it.bound, 1)
		}
	})
}
