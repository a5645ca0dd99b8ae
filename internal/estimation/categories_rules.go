package estimation

import (
	"io"
	"slices"
	"strings"

	"github.com/bko/bko/bko"
	"github.com/bko/bko/dl"
	"github.com/bko/bko/parser/sheet"
)

// classNames has a class for each value of each column, and one for all unseen outcomes.
type classNames struct {
	values [][]string
	unseen string
}

// nameClasses calls a class by its value, unless that would be unclear: then the column goes in front.
func (r *categoriesResult) nameClasses() classNames {
	uses := map[string]int{folded(r.job.Class): 1}
	for _, column := range r.columns {
		for _, name := range column.names {
			uses[folded(name)]++
		}
	}
	unused := func(name string) string {
		for uses[folded(name)] > 0 {
			name += "_"
		}
		uses[folded(name)]++
		return name
	}
	var names classNames
	for i, column := range r.columns {
		classes := slices.Clone(column.names)
		for k, name := range classes {
			if r.job.Qualify || uses[folded(name)] > 1 || saysNothingAlone(name) {
				classes[k] = unused(tidied(r.ledger.columns[i]) + "_" + name)
			}
		}
		names.values = append(names.values, classes)
	}
	names.unseen = unused("unseen_" + tidied(r.Outcome))
	return names
}

func saysNothingAlone(value string) bool {
	_, err := sheet.ParseNumber(value)
	return err == nil || slices.Contains([]string{"yes", "no", "true", "false"}, strings.ToLower(value))
}

const categoriesComment = `Written by bko estimate categories. Each value of a column is a class.
A rule with more conditions overrides those with fewer.`

const openComment = `
The counts below are those of a Dirichlet process. The language adds 1 to every
count and the process adds nothing, so each is written less 1. Where the outcome
is of an unseen category, all the seen ones are unknown.`

func (r *categoriesResult) WriteRules(w io.Writer) error {
	o := bko.NewOntology()
	x := o.Terms.Variable("x")
	member := func(class string) dl.Atom { return dl.Member(x, o.Terms.Word(class)) }
	for _, classes := range r.classes.values {
		disjoint := dl.Axiom{Kind: dl.DisjointClasses}
		for _, class := range classes {
			disjoint.Args = append(disjoint.Args, o.Terms.Word(class))
		}
		if len(classes) > 1 {
			o.Axioms = append(o.Axioms, bko.Axiom{Axiom: disjoint, Chance: bko.Certain})
		}
	}
	for _, c := range r.Cells {
		var conditions []dl.Atom
		if r.job.Class != "" {
			conditions = append(conditions, member(r.job.Class))
		}
		for i, classes := range r.classes.values[1:] {
			if c.place[i] != missing {
				conditions = append(conditions, member(classes[c.place[i]]))
			}
		}
		if r.Open {
			o.Rules = append(o.Rules, c.openRules(conditions, member(r.classes.unseen), member)...)
			continue
		}
		for _, k := range c.Categories {
			o.Rules = append(o.Rules, bko.Rule{Conclusion: member(k.Class), Conditions: conditions, Chance: bko.Counted(k.Count, c.Observations)})
		}
	}
	if r.Open {
		return r.writeRules(w, categoriesComment+openComment, o)
	}
	return r.writeRules(w, categoriesComment, o)
}

// openRules states the posterior of a Dirichlet process in its two independent
// steps: the outcome is unseen with Beta(α, n), and otherwise its category
// follows Dirichlet(counts). One tally could not, as its parameters are at least 1.
func (c *cell) openRules(conditions []dl.Atom, unseen dl.Atom, member func(string) dl.Atom) []bko.Rule {
	n, alpha, seen := c.Observations, c.Concentration, float64(c.counts.Seen())
	// Below 1, α is scaled up to it and n in step, which keeps the mean.
	novelty := bko.Counted(max(alpha-1, 0), max(alpha-1, 0)+n/min(alpha, 1)-1)
	if n == 0 {
		novelty = bko.Certain
	}
	rules := []bko.Rule{{Conclusion: unseen, Conditions: conditions, Chance: novelty}}
	for _, k := range c.Categories {
		rule := bko.Rule{Conclusion: member(k.Class), Conditions: conditions, Unless: []dl.Atom{unseen}}
		switch {
		case k.Count == 0: // the chance 0 is there to override the margins
		case seen == 1:
			rule.Chance = bko.Certain
		default:
			rule.Chance = bko.Counted(k.Count-1, n-seen)
		}
		rules = append(rules, rule)
	}
	return rules
}
