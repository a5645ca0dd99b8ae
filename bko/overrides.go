package bko

import (
	"context"
	"slices"

	"github.com/bko/bko/dl"
	"github.com/bko/bko/dl/datalog"
	"github.com/bko/bko/dl/saturator"
)

// overrideTable says where each uncertain PTA is switched off.
type overrideTable struct {
	byRule map[overrideKey][]override
	// priors are the PTAs whose conditions hold of anyone.
	priors map[Ref]bool
}

// An overrideKey is a PTA, and the subject of its conclusion where the override is for one individual.
type overrideKey struct {
	rule    Ref
	subject dl.Term
}

// An override switches off the instances of a PTA that it matches, wherever its conditions hold.
type override struct {
	by Ref
	// match maps variables of the PTA to variables of the conditions, or to the values they must have.
	match      binding
	conditions []dl.Atom
}

func (m *Model) findOverrides(ctx context.Context) error {
	m.overrides = overrideTable{byRule: map[overrideKey][]override{}, priors: map[Ref]bool{}}
	if pairs := m.specificities(ctx); len(pairs) > 0 {
		graph := m.dependenceGraph()
		for _, pair := range pairs {
			for _, condition := range pair.specific.conditions {
				graph.linkAtoms(condition, pair.general.conclusion)
			}
		}
		for _, pair := range pairs {
			m.addOverride(pair, graph)
		}
	}
	for _, rule := range m.Rules() {
		for _, exception := range rule.Unless {
			m.addShadow(rule.Conclusion, rule.Conditions, []dl.Atom{exception})
		}
	}
	return ctx.Err()
}

// addOverride keeps a pair unless the override would depend on what it overrides.
func (m *Model) addOverride(pair specificity, graph *dependenceGraph) {
	terms, general := m.ontology.Terms, pair.general
	recursive := func(a dl.Atom) bool { return graph.dependsOn(a, general.conclusion) }
	own := pair.match.atoms(general.conditions)
	extra := slices.DeleteFunc(slices.Clone(pair.specific.conditions), func(a dl.Atom) bool { return slices.Contains(own, a) })
	if slices.ContainsFunc(extra, recursive) {
		return
	}
	// The PTA is off for the individual as a whole. Where testing that would
	// take in its own recursion, each instance tests just the extra conditions.
	o := override{by: pair.specific.ref, match: pair.match, conditions: extra}
	if concluded := variablesOf(terms, general.conclusion); len(concluded) < len(pair.match) && !slices.ContainsFunc(pair.specific.conditions, recursive) {
		o.match, o.conditions = binding{}, pair.specific.conditions
		for _, variable := range concluded {
			o.match[variable] = pair.match[variable]
		}
	}
	key := overrideKey{general.ref, dl.None}
	if subject := o.match.term(general.conclusion.Subject); terms.Kind(subject) != dl.Variable {
		key.subject = subject
	}
	m.overrides.byRule[key] = append(m.overrides.byRule[key], o)

	apart := binding{}
	for _, variable := range variablesOf(terms, general.conditions...) {
		apart[variable] = terms.Variable("'" + terms.Text(variable))
	}
	for variable, t := range o.match {
		apart[variable] = t
	}
	m.addShadow(apart.atom(general.conclusion), apart.atoms(general.conditions), o.conditions)
}

// addShadow tells the saturator that a rule's conclusion also depends on its
// exceptions. The rule it adds for that derives nothing new.
func (m *Model) addShadow(conclusion dl.Atom, conditions, exceptions []dl.Atom) {
	m.saturator.Prepare(0, exceptions)
	m.saturator.Add(saturator.Rule{
		Head: conclusion, Body: slices.Concat(conditions, exceptions),
		Warrant: saturator.Warrant{Warrant: datalog.Warrant{Tag: NewRef(shadowRef, 0).tag(), Doubtful: true}},
	})
}

// bind returns the conditions under which an instance is off, or false if the override is for other individuals.
func (o override) bind(terms *dl.Terms, instance saturator.Instance) ([]dl.Atom, bool) {
	values := make(binding, len(o.match))
	for variable, t := range o.match {
		value := instance.Value(variable)
		if _, bound := values[t]; !bound && terms.Kind(t) == dl.Variable {
			values[t] = value
		}
		if values.term(t) != value {
			return nil, false
		}
	}
	return values.atoms(o.conditions), true
}
