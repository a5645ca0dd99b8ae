package reasoner

import (
	"cmp"
	"context"
	"encoding/binary"
	"math"
	"slices"
	"strconv"

	"github.com/bko/bko/bkb"
	"github.com/bko/bko/bko"
	"github.com/bko/bko/dl"
	"github.com/bko/bko/reasoner/internal/proof"
)

func (e *explainer) addDerivations(ctx context.Context) (err error) {
	if e.out.Derivations, err = e.derive(ctx, []bkb.INode{e.goal.True}, e.out.Phrase); err != nil || e.out.False == 0 && e.out.Exact {
		return err
	}
	negation := Phrase{Statement: "not (" + e.out.Statement + ")"}
	if e.out.Label != "" {
		negation.Label = "not (" + e.out.Label + ")"
	}
	e.out.Refutations, err = e.derive(ctx, e.failures(e.goal), negation)
	return err
}

// failures lists the I-nodes that each make a goal false.
func (s *scene) failures(goal *bko.Goal) []bkb.INode {
	if s.graph.IsState(goal.True) {
		return slices.DeleteFunc(s.graph.States(goal.True), func(i bkb.INode) bool { return i == goal.True })
	}
	return []bkb.INode{goal.False}
}

// derive tells the best derivations of some I-nodes. The phrase is for one that is no statement itself.
func (e *explainer) derive(ctx context.Context, nodes []bkb.INode, phrase Phrase) ([]Derivation, error) {
	best, proven, err := e.mostProbable(ctx, nodes, e.top)
	e.out.Unproven = e.out.Unproven || !proven
	var derivations []Derivation
	for _, d := range best {
		t := teller{e, d.Derivation, map[bkb.INode]int{}}
		derivations = append(derivations, Derivation{math.Exp(d.log), d.log, d.exact, t.tellGoal(phrase)})
	}
	return derivations, err
}

// A teller adds the steps of one derivation to an explanation.
type teller struct {
	*explainer
	derivation *proof.Derivation
	indexes    map[bkb.INode]int
}

func (t teller) tellGoal(phrase Phrase) int {
	goal := t.derivation.Steps[0]
	inference := t.graph.Fold(t.derivation, goal, t.graph.IsStatement)
	if len(inference.Steps) == 0 && len(inference.Premises) == 1 && len(t.goal.Atoms) == 1 {
		return t.tell(inference.Premises[0])
	}
	index := t.add(goal, inference, func() Phrase { return phrase })
	a := t.goal.Atoms[0]
	t.out.Steps[index].Vacuous = len(t.goal.Atoms) == 1 && a.Predicate == dl.SubClassOf && len(inference.Premises) > 0
	return index
}

func (t teller) tell(i bkb.INode) int {
	index, ok := t.indexes[i]
	if !ok {
		step := t.derivation.Step(i)
		index = t.add(step, t.fold(step), func() Phrase { return t.phrase(t.graph.Statement(i)) })
		t.indexes[i] = index
	}
	return index
}

// fold gives a step that applies nothing but an `only` to the axiom which that came from.
func (t teller) fold(step *proof.Step) proof.Inference {
	inference := t.graph.Fold(t.derivation, step, t.graph.IsStatement)
	if len(inference.Steps) > 0 {
		return inference
	}
	return t.graph.Fold(t.derivation, step, func(i bkb.INode) bool {
		if !t.graph.IsStatement(i) {
			return false
		}
		isOnly := t.names.terms.Kind(t.graph.Statement(i).Object) == dl.Only
		return !isOnly || t.derivation.Step(i).Ref.Kind() != bko.AxiomRef || !slices.Contains(inference.Premises, i)
	})
}

// add returns the index of a step, which is only made if no derivation has it yet.
func (t teller) add(last *proof.Step, inference proof.Inference, phrase func() Phrase) int {
	step := Step{Chance: 1, Backward: last.Kind == proof.Backward}
	key := binary.AppendVarint(make([]byte, 0, 32), int64(last.Head))
	for _, premise := range inference.Premises {
		if index := t.tell(premise); !slices.Contains(step.Premises, index) {
			step.Premises, key = append(step.Premises, index), binary.AppendVarint(key, int64(index))
		}
	}
	for _, s := range inference.Steps {
		key = binary.AppendVarint(binary.AppendVarint(key, -2-int64(s.Head)), int64(s.Index))
	}
	if index, ok := t.told[string(key)]; ok && last.Head >= 0 {
		return index
	}
	step.Phrase = phrase()
	step.Given = slices.ContainsFunc(t.piece.Observed, func(o bko.Observation) bool { return o.Node == last.Head })
	cited := map[bko.Ref]bool{}
	for _, s := range inference.Steps {
		if s.Kind == proof.Picked {
			step.Picks = append(step.Picks, PickedSource{t.model.compiled.StateName(t.piece, s.Head), t.pickProbability(s.Head)})
			continue
		}
		step.Chance, step.Backward = step.Chance*s.Weight, step.Backward || s.Kind == proof.Backward
		if s.Ref.Kind() == bko.AssumptionRef && s.Ref.Index() >= t.Instead {
			step.Given = true
		} else if !cited[s.Ref] {
			cited[s.Ref], step.Rules = true, append(step.Rules, t.citeStep(s))
		}
	}
	t.told[string(key)], t.out.Steps = len(t.out.Steps), append(t.out.Steps, step)
	return len(t.out.Steps) - 1
}

// citeStep cites the very entry where a step is one of a table's.
func (s *scene) citeStep(step *proof.Step) Citation {
	citation := s.cite(step.Ref)
	if step.Kind == proof.Entry {
		entry := bko.Rule{Conclusion: s.graph.Statement(step.Head), Chance: bko.Chance{P: withoutNoise(step.Weight)}}
		for _, i := range step.Tail {
			entry.Conditions = append(entry.Conditions, s.graph.Statement(i))
		}
		citation.Text = s.names.labelled.Rule(entry)
	}
	return citation
}

// withoutNoise undoes what scaling a row to 1 has done to the last digits of a written number.
func withoutNoise(p float64) float64 {
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(p, 'g', 12, 64), 64) // it was just formatted
	return rounded
}

// pickProbability is that of a source being picked, in the worlds where the pick is made.
func (s *scene) pickProbability(picked bkb.INode) float64 {
	made := 0.0
	for _, i := range s.graph.States(picked) {
		made += s.beliefs.of(i).P
	}
	if s.model.Ontology().Vote != bko.VoteApplicable || made == 0 {
		made = 1
	}
	return s.beliefs.of(picked).P / made
}

// addOverrides lists the overrides of the rules that the goal can rest on.
func (e *explainer) addOverrides() {
	if len(e.piece.Overrides) == 0 {
		return
	}
	bearing := map[dl.Atom]bool{}
	goals := e.proofQuery(append(e.failures(e.goal), e.goal.True)).Goals
	e.graph.Behind(goals, func(step *proof.Step) {
		for _, i := range step.Tail {
			if e.graph.IsStatement(i) {
				bearing[e.graph.Statement(i)] = true
			}
		}
	})
	e.out.Overrides = e.overrides(func(conclusion dl.Atom) bool { return bearing[conclusion] })
}

// overrides sums up, for each pair of rules, where one switches the other off for a wanted conclusion.
func (s *scene) overrides(wanted func(dl.Atom) bool) (overrides []Override) {
	type pair struct {
		rule bko.Ref
		by   ruleKind
	}
	places, counted := map[pair]int{}, map[pair]map[dl.Atom]bool{}
	for _, o := range s.piece.Overrides {
		p, key := s.beliefs.of(o.Where).P, pair{o.Rule, s.model.kindOf(o.By)}
		if p == 0 || !wanted(o.Conclusion) {
			continue
		}
		if _, ok := places[key]; !ok {
			places[key], counted[key] = len(overrides), map[dl.Atom]bool{}
			overrides = append(overrides, Override{Rule: s.cite(o.Rule)})
		}
		counted[key][o.Conclusion] = true
		summary := &overrides[places[key]]
		if summary.Count = len(counted[key]); p > summary.Probability {
			summary.By, summary.Phrase, summary.Probability = s.cite(o.By), s.phrase(o.Conclusion), p
		}
	}
	slices.SortStableFunc(overrides, func(a, b Override) int { return cmp.Or(compareCitations(a.Rule, b.Rule), compareCitations(a.By, b.By)) })
	return overrides
}

// A ruleKind is one rule or axiom, or all the statements without conditions that differ only in their individuals.
type ruleKind struct {
	ref   bko.Ref
	topic dl.Atom
}

func (m *Model) kindOf(ref bko.Ref) ruleKind {
	if rule := m.compiled.Rule(ref); rule != nil && len(rule.Conditions) == 0 && !m.compiled.IsPTA(rule) {
		return ruleKind{topic: bko.Topic(rule.Conclusion)}
	}
	return ruleKind{ref: ref}
}
