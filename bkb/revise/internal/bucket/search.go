package bucket

import (
	"context"
	"math"
	"slices"

	"github.com/bko/bko/bkb/internal/jointree/table"
	"github.com/bko/bko/bkb/revise/internal/heap"
)

// A Goal collects the best assignments. Weights are given as logarithms.
type Goal interface {
	// Top returns how many are wanted.
	Top() int
	// Floor returns the weight that a new one must pass, which is −Inf if any will do.
	Floor() float64
	// Offer reports a state for each ranked variable, perhaps not for the first
	// time. If partial is set, the true weight may be higher. It returns the work
	// that it did, in table operations.
	Offer(states []int32, weight float64, partial bool) (work float64, err error)
	// Bounded reports that the tables only bound the true weights from above.
	Bounded() bool
	// Hurried reports that the time is running out.
	Hurried() bool
}

// Limits bound one search, or all those of [Solve] together.
type Limits struct {
	Work    float64 // in table operations
	Bytes   float64
	Threads int
}

const (
	none = -1
	// What the search pays, in table operations.
	lookupWork, branchWork = 16, 100
	branchBytes            = 128 // with room for slices to grow
	checkEvery             = 1 << 20
)

// Passes reports whether a weight is above a floor by more than rounding error.
func Passes(weight, floor float64) bool { return weight-1e-11-1e-14*math.Abs(weight) > floor }

type search struct {
	plan   *Plan
	ctx    context.Context
	goal   Goal
	tables []table.Table
	memory []float64

	choices  []choice
	carried  []table.Number    // the tables of the branches
	open     heap.Heap[branch] // by bound
	recent   []branch          // set aside on this descent, and not yet in open
	promised heap.Floor        // the bounds of the branches, if they are tight
	tight    bool

	states            []int32 // by variable
	path              []int32 // by step: the choice that states reflects
	weights, children []table.Number
	row               []table.Number
	work, checked     float64
	descents          int
}

// A choice is the state taken at one step. Its parents lead back to the first step.
type choice struct{ parent, step, state int32 }

// A branch is a partial assignment that is yet to be explored.
type branch struct {
	bound   float64
	choice  int32
	carried int32 // where its table starts
}

// Search offers assignments to goal until no other can pass its floor, and
// reports whether it got that far.
func (p *Plan) Search(ctx context.Context, tables [][]float64, goal Goal, limits Limits) (proven bool, err error) {
	s := &p.search
	s.plan, s.ctx, s.goal = p, ctx, goal
	if err := s.computeBounds(tables, limits.Threads); err != nil {
		return false, err
	}
	s.start()
	for at := (branch{bound: s.weights[0].Log(), choice: none}); Passes(at.bound, goal.Floor()); {
		if s.exhausted(limits) {
			return false, nil
		}
		whole, err := s.descend(at)
		if err != nil {
			return false, err
		}
		at = s.next(whole)
	}
	return !p.partial, nil
}

func (s *search) computeBounds(inputs [][]float64, threads int) error {
	p := s.plan
	if s.tables == nil {
		s.tables, s.memory = make([]table.Table, len(p.scopes)), make([]float64, p.messages+p.scratch)
		s.tables[one], s.states = table.Of([]float64{1}), make([]int32, len(p.sizes))
	}
	for i, values := range inputs {
		s.tables[1+i] = table.Of(values)
	}
	runner := table.Runner{Context: s.ctx, Threads: threads}
	for i, each := range p.products {
		memory := s.memory[each.offset:]
		if !each.message {
			memory = memory[p.messages:]
		}
		runner.Contract(each.loop, &s.tables[1+len(inputs)+i], &s.tables[each.a], &s.tables[each.b], memory)
		if i%64 == 63 && s.ctx.Err() != nil {
			break
		}
	}
	return s.ctx.Err()
}

func (s *search) start() {
	bound := s.plan.free
	for _, t := range s.plan.constants {
		bound = bound.Times(s.tables[t].At(0))
	}
	s.weights, s.choices, s.carried = append(s.weights[:0], bound), s.choices[:0], s.carried[:0]
	s.path, s.recent, s.work, s.checked, s.descents = s.path[:0], s.recent[:0], 0, 0, 0
	s.tight = s.plan.tight && !s.goal.Bounded()
	s.open.Clear()
	s.promised.Reset(s.goal.Top(), math.Inf(-1))
	s.promise(bound.Log())
}

func (s *search) promise(bound float64) {
	if s.tight {
		s.promised.Add(bound)
	}
}

// exhausted reports whether to give up. With tight bounds no descent is wasted,
// and with others the first few cost no more than the bounds did.
func (s *search) exhausted(limits Limits) bool {
	if s.descents++; s.tight || s.descents <= s.goal.Top() && !s.goal.Bounded() {
		return false
	}
	bytes := s.plan.bytes() + branchBytes*float64(s.open.Len()+len(s.recent)) + 24*float64(len(s.choices)+len(s.carried))
	return s.descents > 1 && (s.work > limits.Work || bytes > limits.Bytes || s.goal.Hurried())
}

// descend takes the best choice at each step below a branch, and sets the others
// aside. It reports whether it reached a whole assignment.
func (s *search) descend(from branch) (whole bool, err error) {
	floor, at := s.goal.Floor(), from
	for i := len(s.path); i < len(s.plan.steps); i++ {
		if s.work > s.checked+checkEvery {
			if s.checked = s.work; s.ctx.Err() != nil {
				return false, s.ctx.Err()
			}
		}
		if at = s.choose(int32(i), at.choice, floor); !Passes(at.bound, floor) && !s.tight || at.choice == none {
			return false, nil
		}
	}
	work, err := s.goal.Offer(s.states, at.bound, s.plan.partial)
	s.work += work
	return true, err
}

// choose opens the bucket of a step, and moves to its best child, if it has one.
func (s *search) choose(i, parent int32, floor float64) branch {
	st := &s.plan.steps[i]
	width := s.expand(st)
	child := func(state int) []table.Number { return s.children[state*width:][:width] }
	s.row = s.row[:0]
	best := 0
	for state := range len(s.children) / width {
		var total table.Number
		for _, weight := range child(state) {
			total = total.Plus(weight)
		}
		if s.row = append(s.row, total); s.row[best].Less(total) {
			best = state
		}
	}
	if s.row[best].IsZero() {
		return branch{bound: math.Inf(-1), choice: none}
	}
	for state, total := range s.row {
		if state == best || total.IsZero() {
			continue
		}
		if bound := total.Log(); Passes(bound, max(floor, s.promised.Level())) {
			s.recent = append(s.recent, branch{bound, s.add(choice{parent, i, int32(state)}), int32(len(s.carried))})
			s.carried = append(s.carried, child(state)...)
			s.promise(bound)
			s.work += branchWork
		}
	}
	taken := s.add(choice{parent, i, int32(best)})
	s.path, s.states[st.variable], s.weights = append(s.path, taken), int32(best), append(s.weights[:0], child(best)...)
	return branch{bound: s.row[best].Log(), choice: taken}
}

func (s *search) add(c choice) int32 {
	s.choices = append(s.choices, c)
	return int32(len(s.choices) - 1)
}

// next moves to the branch with the highest bound. But while assignments are
// lacking, it backs out of a dead end by the nearest way, to find some soon.
func (s *search) next(whole bool) branch {
	var b branch
	if n := len(s.recent); n > 0 && !whole && math.IsInf(s.goal.Floor(), -1) {
		b, s.recent = s.recent[n-1], s.recent[:n-1]
	} else {
		for _, each := range s.recent {
			s.open.Push(each.bound, each)
		}
		if s.recent = s.recent[:0]; s.open.Len() == 0 {
			return branch{bound: math.Inf(-1)}
		}
		_, b = s.open.Pop()
	}
	valid, last := int32(len(s.path)), s.choices[b.choice].step
	s.path = slices.Grow(s.path, max(0, int(last+1-valid)))[:last+1]
	for id := b.choice; id != none; id = s.choices[id].parent {
		c := s.choices[id]
		if c.step < valid && s.path[c.step] == id {
			break
		}
		s.path[c.step], s.states[s.plan.steps[c.step].variable] = id, c.state
		s.work += lookupWork
	}
	s.weights = append(s.weights[:0], s.carried[b.carried:][:s.plan.entries(s.plan.steps[last].after)]...)
	return b
}
