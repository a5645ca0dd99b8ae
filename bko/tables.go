package bko

import (
	"iter"
	"slices"

	"github.com/bko/bko/dl"
)

// Rules yields the rule that each entry of the table stands for.
func (t *Table) Rules() iter.Seq[Rule] {
	return func(yield func(Rule) bool) {
		states := len(t.Variable.States)
		for row := 0; row*states < len(t.Probabilities); row++ {
			conditions := make([]dl.Atom, len(t.Parents))
			for i, rest := len(t.Parents)-1, row; i >= 0; i-- {
				parent := t.Parents[i]
				conditions[i] = dl.State(parent.Name, parent.States[rest%len(parent.States)])
				rest /= len(parent.States)
			}
			for i, state := range t.Variable.States {
				if !yield(Rule{Conclusion: dl.State(t.Variable.Name, state), Conditions: conditions, Chance: Chance{P: t.Probabilities[row*states+i]}, Origin: t.Origin}) {
					return
				}
			}
		}
	}
}

// readTables keeps whole the tables that alone define their variable, which is
// far faster than a rule for each entry, and spells out the rest.
func (m *Model) readTables() {
	o := m.ontology
	m.tables, m.children = make(map[dl.Term]int, len(o.Tables)), map[dl.Term][]dl.Term{}
	if len(o.Tables) == 0 {
		return
	}
	definitions, states := map[dl.Term]int{}, map[dl.Term][]dl.Term{}
	irregular := map[dl.Term]bool{}
	declare := func(variable Variable) {
		if known, ok := states[variable.Name]; !ok {
			states[variable.Name] = variable.States
		} else if !slices.Equal(known, variable.States) {
			irregular[variable.Name] = true
		}
	}
	for _, variable := range o.Variables {
		declare(variable)
	}
	for _, table := range o.Tables {
		definitions[table.Variable.Name]++
		declare(table.Variable)
		for _, parent := range table.Parents {
			declare(parent)
		}
	}
	for _, rule := range o.Rules {
		if rule.Conclusion.Predicate == dl.Is && !rule.Asserted {
			definitions[rule.Conclusion.Subject]++
		}
		for _, a := range slices.Concat(rule.Conditions, rule.Unless, []dl.Atom{rule.Conclusion}) {
			if a.Predicate == dl.Is && !slices.Contains(states[a.Subject], a.Object) {
				irregular[a.Subject] = true
			}
		}
	}
	for i := range o.Tables {
		table := &o.Tables[i]
		name := table.Variable.Name
		outvoted := o.Vote == VoteAll && m.isDoubtful(table.Origin)
		if definitions[name] == 1 && !outvoted && !irregular[name] && !slices.ContainsFunc(table.Parents, func(p Variable) bool { return irregular[p.Name] }) {
			m.tables[name] = i
			for _, parent := range table.Parents {
				m.children[parent.Name] = append(m.children[parent.Name], name)
			}
		} else {
			m.entries = slices.AppendSeq(m.entries, table.Rules())
		}
	}
}
