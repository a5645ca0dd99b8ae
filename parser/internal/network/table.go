package network

import (
	"iter"
	"slices"
	"strings"

	"github.com/bko/bko/bko"
	"github.com/bko/bko/dl"
)

// MaxEntries is how many probabilities the tables of one file may hold in all.
const MaxEntries = 1 << 26

// Size returns how many entries a table has, or more than [MaxEntries].
func Size(t *bko.Table) int {
	size := int64(len(t.Variable.States))
	for _, parent := range t.Parents {
		size = min(size*int64(len(parent.States)), MaxEntries+1)
	}
	return int(size)
}

// Conditions returns the parents' states in one row of a table.
func Conditions(t *bko.Table, row int) []dl.Atom {
	conditions := make([]dl.Atom, len(t.Parents))
	for i, parent := range slices.Backward(t.Parents) {
		conditions[i] = dl.State(parent.Name, parent.States[row%len(parent.States)])
		row /= len(parent.States)
	}
	return conditions
}

// Describe names a row of a table in a message, as "Rain given Season = winter".
func Describe(terms *dl.Terms, t *bko.Table, row int) string {
	var conditions []string
	for _, condition := range Conditions(t, row) {
		conditions = append(conditions, dl.Notation{Terms: terms}.Atom(condition))
	}
	if len(conditions) == 0 {
		return terms.Text(t.Variable.Name)
	}
	return terms.Text(t.Variable.Name) + " given " + strings.Join(conditions, ", ")
}

// Rules yields the rule that each entry of a table stands for.
func Rules(t *bko.Table) iter.Seq[bko.Rule] {
	return func(yield func(bko.Rule) bool) {
		rule, states := bko.Rule{Origin: t.Origin}, t.Variable.States
		for i, p := range t.Probabilities {
			if i%len(states) == 0 {
				rule.Conditions = Conditions(t, i/len(states))
			}
			rule.Conclusion, rule.P = dl.State(t.Variable.Name, states[i%len(states)]), p
			if !yield(rule) {
				return
			}
		}
	}
}

// Cycle returns a table that depends on itself and the way in which it does, as
// "A -> B -> A", or nil. There is a table for each of the variables, in their order.
func Cycle(terms *dl.Terms, vs *Variables, tables []bko.Table) (*bko.Table, string) {
	done, open := make([]bool, len(tables)), make([]bool, len(tables))
	nextParent := make([]int, len(tables))
	for root := range tables {
		for path := []int{root}; len(path) > 0; {
			child := path[len(path)-1]
			if open[child] = nextParent[child] < len(tables[child].Parents); !open[child] {
				done[child], path = true, path[:len(path)-1]
				continue
			}
			parent, _ := vs.Index(tables[child].Parents[nextParent[child]].Name)
			nextParent[child]++
			if open[parent] {
				names := []string{terms.Text(vs.List[parent].Name)}
				for _, v := range slices.Backward(path[slices.Index(path, parent):]) {
					names = append(names, terms.Text(vs.List[v].Name))
				}
				return &tables[child], strings.Join(names, " -> ")
			}
			if !done[parent] {
				path = append(path, parent)
			}
		}
	}
	return nil, ""
}
