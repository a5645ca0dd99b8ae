package revise

import (
	"errors"
	"math"
	"slices"

	"github.com/bko/bko/bkb/internal/jointree"
	"github.com/bko/bko/bkb/internal/lower"
	"github.com/bko/bko/bkb/internal/order"
	"github.com/bko/bko/bkb/internal/program"
	"github.com/bko/bko/bkb/revise/internal/bucket"
)

// A model is a part as tables. Its assignments to the ranked variables match the part's outcomes one to one.
type model struct {
	bucket.Structure
	tables   [][]float64
	logScale float64      // to add to the logarithm of their product
	tests    []lower.Test // by target
	bounded  bool         // cycles may support themselves, so the weights are too high
}

// newModel ranks the variables that the targets test. The tables of lowered
// come first, so that it can fill them again.
func newModel(lowered *lower.Model) *model {
	m := &model{
		Structure: bucket.Structure{
			Graph:  order.Graph{Sizes: slices.Clip(lowered.Sizes), Scopes: slices.Clip(lowered.Scopes)},
			Ranked: make([]bool, len(lowered.Sizes)), Causal: slices.Clip(lowered.Order),
		},
		tables: lowered.Fill(nil, lowered.Tape.Values()), tests: slices.Clone(lowered.Targets),
	}
	tested := make([][]int32, len(m.Sizes))
	for _, t := range m.tests {
		if t.Value >= 0 {
			tested[t.Variable] = append(tested[t.Variable], t.Value)
		}
	}
	standIn := make([]int32, len(m.Sizes))
	for v, values := range tested {
		slices.Sort(values)
		tested[v] = slices.Compact(values)
		// One value that no test names is still told apart from all others.
		if m.Ranked[v] = len(tested[v])+1 >= int(m.Sizes[v]); !m.Ranked[v] && len(values) > 0 {
			standIn[v] = m.addStandIn(int32(v), tested[v])
		}
	}
	for i, t := range m.tests {
		if t.Value >= 0 && !m.Ranked[t.Variable] {
			value, _ := slices.BinarySearch(tested[t.Variable], t.Value)
			m.tests[i].Variable, m.tests[i].Value = standIn[t.Variable], int32(value)
		}
	}
	return m
}

// addStandIn adds a ranked variable with a state for each of some values of v, and one for all others.
func (m *model) addStandIn(v int32, values []int32) int32 {
	standIn, size := int32(len(m.Sizes)), len(values)+1
	table := make([]float64, int(m.Sizes[v])*size)
	for value := range m.Sizes[v] {
		state, found := slices.BinarySearch(values, value)
		if !found {
			state = len(values)
		}
		table[int(value)*size+state] = 1
	}
	m.Sizes, m.Ranked, m.Causal = append(m.Sizes, int32(size)), append(m.Ranked, true), append(m.Causal, standIn)
	m.Scopes, m.tables = append(m.Scopes, []int32{v, standIn}), append(m.tables, table)
	return standIn
}

// reduce drops the states that zeros rule out, and reports whether any assignment is left.
func (m *model) reduce() bool {
	r := jointree.Reduce(jointree.Model{Graph: m.Graph, Tables: m.tables})
	m.Graph, m.tables, m.logScale = r.Graph, r.Tables, m.logScale+r.LogScale
	for i, t := range m.tests {
		if value, found := slices.BinarySearch(r.States(t.Variable), t.Value); found {
			m.tests[i].Value = int32(value)
		} else {
			m.tests[i].Value = -1
		}
	}
	return !math.IsInf(r.LogScale, -1)
}

// lower returns the tables of a part, or [lower.ErrTooLarge].
func (r *ranker) lower(p *program.Program) (*lower.Model, error) {
	return lower.Lower(r.ctx, p, lower.Within(r.bytes, r.methods.tabulate))
}

// smallCycle is the number of atoms up to which a cycle can be expected to fit a table.
const smallCycle = 8

// relax returns a model in which the large cycles of p may support themselves,
// or failing that all of them. It is nil if even that is too large.
func (r *ranker) relax(p *program.Program) (*model, error) {
	cycles := &cut{recursion: p.Recursion()}
	for _, cycles.above = range []int{smallCycle, 1} {
		c := newCopy()
		if c.add(p, cycles); c.guesses == 0 {
			continue
		}
		var q program.Question
		for _, target := range p.Targets {
			q.Targets = append(q.Targets, c.node(target))
		}
		relaxed, err := program.Translate(c.BKB, q)
		if err != nil {
			return nil, err
		}
		if slices.ContainsFunc(relaxed.Targets, program.Literal.Constant) {
			break
		}
		lowered, err := r.lower(relaxed)
		if err != nil && !errors.Is(err, lower.ErrTooLarge) {
			return nil, err
		}
		if err == nil && len(lowered.Cycles) == 0 {
			m := newModel(lowered)
			m.bounded, m.logScale = true, float64(c.guesses)*math.Ln2
			return m, nil
		}
	}
	return nil, nil
}
