package lower

import (
	"slices"

	"github.com/bko/bko/bkb/internal/order"
	"github.com/bko/bko/bkb/internal/sparse"
	"github.com/bko/bko/bkb/internal/tape"
)

// A Model is a product of factors whose sum is the Z of a program. A variable
// has only the values that it can take, and is in no table if that is one.
type Model struct {
	order.Graph
	Entries [][]tape.Ref // by scope, the last variable varying fastest
	// Cycles are further factors. Without any, the tables are the whole model.
	Cycles []sparse.Factor
	Order  []int32 // every variable, causes before effects
	Tape   *tape.Tape
	// Targets match those of the program. The variables that none names are helpers.
	Targets []Test
}

// A Test asks whether a variable has a value, or whether it has another.
type Test struct {
	Variable int32
	Value    int32 // negative for one that it cannot have
	Negated  bool
}

// Holds reports whether the test passes where its variable has this value.
func (t Test) Holds(value int32) bool { return (value == t.Value) != t.Negated }

// cells returns the number of assignments to scope.
func (m *Model) cells(scope []int32) float64 {
	cells := 1.0
	for _, v := range scope {
		cells *= float64(m.Sizes[v])
	}
	return cells
}

// assignments visits each assignment to scope, the last variable varying fastest, in one slice.
func (m *Model) assignments(scope []int32, visit func(values []int32)) {
	values := make([]int32, len(scope))
	for at := 0; at >= 0; {
		visit(values)
		for at = len(scope) - 1; at >= 0; at-- {
			if values[at]++; values[at] < m.Sizes[scope[at]] {
				break
			}
			values[at] = 0
		}
	}
}

// Fill returns the tables for the values of a replayed tape. It reuses the tables of an earlier call for m.
func (m *Model) Fill(tables [][]float64, values []float64) [][]float64 {
	if tables == nil {
		all := make([]float64, m.Size())
		tables = make([][]float64, len(m.Entries))
		for i, entries := range m.Entries {
			tables[i], all = all[:len(entries):len(entries)], all[len(entries):]
		}
	}
	for i, entries := range m.Entries {
		table := tables[i][:len(entries)]
		for at, entry := range entries {
			table[at] = values[entry]
		}
	}
	return tables
}

// Size returns the number of entries in the tables.
func (m *Model) Size() (entries int) {
	for _, table := range m.Entries {
		entries += len(table)
	}
	return entries
}

// Sparse returns the whole model as lists of rows. Those that weigh 0 stay only
// for derivatives, and the tape is guarded with which they are.
func (m *Model) Sparse(derivatives bool) sparse.Model {
	factors := make([]sparse.Factor, len(m.Scopes), len(m.Scopes)+len(m.Cycles))
	for i, scope := range m.Scopes {
		f, entries := &factors[i], m.Entries[i]
		f.Scope = scope
		m.assignments(scope, func(values []int32) {
			if positive := m.Tape.Less(tape.Zero, entries[0]); positive || derivatives && entries[0] != tape.Zero {
				f.Rows = append(f.Rows, sparse.Row{Values: slices.Clone(values), Weight: entries[0], Zero: !positive})
			}
			entries = entries[1:]
		})
	}
	return sparse.Model{Sizes: m.Sizes, Factors: append(factors, m.Cycles...), Order: m.Order}
}
