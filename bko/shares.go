package bko

import (
	"context"
	"errors"
	"slices"

	"github.com/bko/bko/bkb"
	"github.com/bko/bko/dl"
	"github.com/bko/bko/dl/saturator"
)

// checkShares refuses a named variable whose states can be given more than all of its draw.
func (m *Model) checkShares(ctx context.Context) error {
	bySource := map[SourceID][]Ref{}
	for ref, rule := range m.Rules() {
		if rule.Conclusion.Predicate == dl.Is && !rule.Asserted && rule.P > 0 {
			source := rule.Source
			if !m.isDoubtful(rule.Origin) {
				source = CommonGround
			}
			bySource[source] = append(bySource[source], ref)
		}
	}
	var problems []error
	for source := range SourceID(len(m.ontology.Sources)) {
		refs := bySource[source]
		if len(refs) == 0 {
			continue
		}
		if source != CommonGround {
			refs = slices.Concat(bySource[CommonGround], refs)
		}
		found, err := m.overfull(ctx, refs)
		if err != nil {
			return err
		}
		if problems = append(problems, found...); len(problems) >= maxErrors || len(problems) > 0 && source == CommonGround {
			break
		}
	}
	return errors.Join(problems[:min(len(problems), maxErrors)]...)
}

// overfull checks rules that count together, in a BKB of just their instances.
func (m *Model) overfull(ctx context.Context, refs []Ref) ([]error, error) {
	var (
		kb        bkb.BKB
		variables = map[dl.Atom]bkb.Variable{}
		instances []Ref
	)
	nodes := func(atoms ...dl.Atom) (nodes []bkb.INode) {
		for _, a := range atoms {
			key, kind, states, state := a.Positive(), bkb.Boolean, 2, 0
			if a.Predicate == dl.Is {
				key.Object, kind, states, state = dl.None, bkb.Categorical, len(m.States(a.Subject)), m.variables.index[a]
			} else if a.Negated {
				state = 1
			}
			if _, ok := variables[key]; !ok {
				variables[key] = kb.AddUnnamed(kind, states)
			}
			nodes = append(nodes, kb.INode(variables[key], state))
		}
		return nodes
	}
	for _, ref := range refs {
		rule := m.Rule(ref)
		add := func(i saturator.Instance) {
			kb.AddSNode(bkb.SNode{
				Head: nodes(rule.Conclusion)[0], Weight: m.Probability(ref),
				Tail: nodes(bindAll(i, rule.Conditions)...), Unless: nodes(bindAll(i, rule.Unless)...),
			})
			instances = append(instances, ref)
		}
		if m.IsPTA(rule) {
			m.saturator.Solve(rule.Conditions, add)
		} else {
			add(saturator.Instance{})
		}
	}
	violations, err := kb.Overfull(ctx)
	var problems []error
	for _, violation := range violations {
		var culprits []Ref
		for _, s := range violation.SNodes {
			culprits = append(culprits, instances[s])
		}
		last := slices.Max(culprits)
		problems = append(problems, m.ontology.Errorf(m.Origin(last),
			"these rules can apply together and then give the states of %s more than 1 in all: %s; lower them, or add conditions that exclude each other",
			m.describeVariable(m.Rule(last).Conclusion), m.Positions(culprits)))
	}
	return problems, err
}

func bindAll(i saturator.Instance, atoms []dl.Atom) []dl.Atom {
	bound := make([]dl.Atom, len(atoms))
	for k, a := range atoms {
		bound[k] = i.Bind(a)
	}
	return bound
}
