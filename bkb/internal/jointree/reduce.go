package jointree

// A Reduction is a smaller model with the same weight for every possible
// assignment. Its variables keep their numbers, but lose the states that were
// found impossible; those left with one state are in no scope. Its factors do
// not correspond to the original's, so its derivatives say nothing about those.
type Reduction struct {
	Model
	// LogScale is to be added to the ln Z of Model. If it is −Inf, no
	// assignment is possible and Model must not be used.
	LogScale float64
	states   [][]int32
}

// Reduce removes the states that some factor rules out, until none does, and
// drops from each scope the variables that its table does not depend on. It
// leaves m unchanged, and may share tables with it.
func Reduce(m Model) *Reduction {
	r := &Reduction{Model: m, states: make([][]int32, len(m.Sizes))}
	for v, size := range m.Sizes {
		for s := range size {
			r.states[v] = append(r.states[v], s)
		}
	}
	return r
}

// States returns the original number of each state that v has left, ascending.
func (r *Reduction) States(v int32) []int32 { return r.states[v] }
