package bif

import (
	"fmt"
	"slices"

	"github.com/bko/bko/bko"
	"github.com/bko/bko/dl"
	"github.com/bko/bko/parser/internal/network"
)

const format network.Format = "BIF"

// A row that falls short of 1 leaves its variable unknown, whereas a small excess is rounding.
const (
	maxShortfall = 1e-9
	maxExcess    = 1e-4
)

// tabulate returns a table for each variable of an ontology that is a Bayesian network.
func tabulate(o *bko.Ontology) ([]bko.Table, error) {
	t := tabulator{ontology: o, variables: network.VariablesOf(o)}
	if err := network.CheckGround(o, t.variables, format); err != nil {
		return nil, err
	}
	rules, given := map[dl.Term][]bko.Rule{}, map[dl.Term][]bko.Table{}
	for _, rule := range o.Rules {
		for atom := range network.Atoms(&rule) {
			if atom.Predicate != dl.Is {
				return nil, format.Refuse(o, rule.Origin, "%q, which is not about a named variable", dl.Notation{Terms: o.Terms}.Atom(atom))
			}
		}
		rules[rule.Conclusion.Subject] = append(rules[rule.Conclusion.Subject], rule)
	}
	for _, table := range o.Tables {
		given[table.Variable.Name] = append(given[table.Variable.Name], table)
	}
	if len(t.variables.List) == 0 {
		return nil, format.Refuse(o, bko.Origin{}, "a model without named variables")
	}
	tables := make([]bko.Table, len(t.variables.List))
	for i, v := range t.variables.List {
		var err error
		if tables[i], err = t.table(v, rules[v.Name], given[v.Name]); err != nil {
			return nil, err
		}
	}
	if table, cycle := network.Cycle(o.Terms, t.variables, tables); table != nil {
		return nil, format.Refuse(o, table.Origin, "the cycle %s", cycle)
	}
	return tables, nil
}

type tabulator struct {
	ontology  *bko.Ontology
	variables *network.Variables
	entries   int
}

func (t *tabulator) variable(name dl.Term) bko.Variable {
	index, _ := t.variables.Index(name)
	return t.variables.List[index]
}

func (t *tabulator) table(v bko.Variable, rules []bko.Rule, given []bko.Table) (bko.Table, error) {
	outdated := func(v bko.Variable) bool { return !slices.Equal(v.States, t.variable(v.Name).States) }
	if len(rules) == 0 && len(given) == 1 && !outdated(given[0].Variable) && !slices.ContainsFunc(given[0].Parents, outdated) {
		return given[0], nil
	}
	for i := range given {
		rules = slices.AppendSeq(rules, network.Rules(&given[i]))
	}
	o, table := t.ontology, bko.Table{Variable: v}
	if len(rules) == 0 {
		return table, format.Refuse(o, bko.Origin{}, "an incomplete network: no rule concludes %s", o.Terms.Text(v.Name))
	}
	table.Origin = rules[0].Origin
	columns := map[dl.Term]int{}
	for _, rule := range rules {
		for _, condition := range rule.Conditions {
			if _, seen := columns[condition.Subject]; !seen {
				columns[condition.Subject] = len(table.Parents)
				table.Parents = append(table.Parents, t.variable(condition.Subject))
			}
		}
	}
	if t.entries += network.Size(&table); t.entries > network.MaxEntries {
		return table, format.Refuse(o, table.Origin, "the rules for %s: as tables the network has more than %d entries", o.Terms.Text(v.Name), network.MaxEntries)
	}
	table.Probabilities = make([]float64, network.Size(&table))
	if err := t.fill(&table, rules, columns); err != nil {
		return table, err
	}
	return table, t.scale(&table)
}

// anyState stands for the state of a parent that a rule does not mention.
const anyState = -1

// fill adds each rule to the rows where it applies, as an independent cause. A repeated rule counts once.
func (t *tabulator) fill(table *bko.Table, rules []bko.Rule, columns map[dl.Term]int) error {
	seen := map[string]float64{}
	for _, rule := range rules {
		states, possible := slices.Repeat([]int{anyState}, len(table.Parents)), true
		for _, condition := range rule.Conditions {
			column := columns[condition.Subject]
			state, _ := t.variables.State(condition.Subject, condition.Object)
			possible = possible && (states[column] == anyState || states[column] == state)
			states[column] = state
		}
		if !possible {
			continue
		}
		state, _ := t.variables.State(table.Variable.Name, rule.Conclusion.Object)
		key := fmt.Sprint(state, states, rule.IsCertain())
		if p, repeated := seen[key]; repeated && p != rule.P {
			return t.ontology.Errorf(rule.Origin, "this rule has the probability %g here and %g before; keep one, or combine them with fuse", rule.P, p)
		} else if repeated {
			continue
		}
		seen[key] = rule.P
		eachRow(table.Parents, states, 0, func(row int) {
			q := &table.Probabilities[row*len(table.Variable.States)+state]
			*q += rule.P * (1 - *q)
		})
	}
	return nil
}

func eachRow(parents []bko.Variable, states []int, row int, visit func(row int)) {
	if len(parents) == 0 {
		visit(row)
		return
	}
	first, last := states[0], states[0]
	if first == anyState {
		first, last = 0, len(parents[0].States)-1
	}
	for state := first; state <= last; state++ {
		eachRow(parents[1:], states[1:], row*len(parents[0].States)+state, visit)
	}
}

func (t *tabulator) scale(table *bko.Table) error {
	o, width := t.ontology, len(table.Variable.States)
	for row := range len(table.Probabilities) / width {
		entries, sum := table.Probabilities[row*width:][:width], 0.0
		for _, p := range entries {
			sum += p
		}
		if sum < 1-maxShortfall {
			return format.Refuse(o, table.Origin, "an incomplete network: the probabilities of %s sum to %.10g", network.Describe(o.Terms, table, row), sum)
		}
		if sum > 1+maxExcess {
			return o.Errorf(table.Origin, "the probabilities of %s sum to %.6g, which is above 1", network.Describe(o.Terms, table, row), sum)
		}
		for i := 0; i < width && sum > 1+maxShortfall; i++ {
			entries[i] /= sum
		}
	}
	return nil
}
