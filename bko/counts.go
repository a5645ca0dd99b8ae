package bko

import (
	"context"
	"slices"

	"github.com/bko/bko/dl"
)

// A Tally is a set of rules whose counts come from one sample: they have the
// same conditions and trials, and exclusive conclusions. Their probabilities
// follow a Dirichlet distribution, which for one rule alone is a Beta.
type Tally struct {
	Refs []Ref
	// Alpha has the parameter for each rule and then, if some trials
	// are in none of the counts, one for those.
	Alpha []float64
}

// Tallies returns a tally for each statement that was written with a count. The caller must not change them.
func (m *Model) Tallies() []Tally { return m.tallies }

// shareCounts forms the tallies, and has each rule reason with its mean.
func (m *Model) shareCounts(ctx context.Context) error {
	type sample struct {
		subject    dl.Term
		conditions conditionsID
		source     SourceID
		trials     float64
	}
	var (
		groups [][]Ref
		open   = map[sample][]int{}
	)
	for ref, rule := range m.Rules() {
		if rule.Count == nil {
			continue
		}
		key := m.keyOf(rule)
		s := sample{key.conclusion.Subject, key.conditions, key.source, rule.Count.Trials}
		at := slices.IndexFunc(open[s], func(g int) bool { return m.fitsTally(ctx, rule, groups[g]) })
		if at < 0 {
			at, open[s] = len(open[s]), append(open[s], len(groups))
			groups = append(groups, nil)
		}
		groups[open[s][at]] = append(groups[open[s][at]], ref)
	}
	for _, refs := range groups {
		counts := make([]Count, len(refs))
		for i, ref := range refs {
			counts[i] = *m.Rule(ref).Count
		}
		m.addTally(refs, counts)
	}
	for i, axiom := range m.ontology.Axioms {
		if ref := NewRef(AxiomRef, i); axiom.Count != nil && !m.written.repeats[ref] {
			m.addTally([]Ref{ref}, []Count{*axiom.Count})
		}
	}
	return ctx.Err()
}

func (m *Model) fitsTally(ctx context.Context, rule *Rule, refs []Ref) bool {
	successes := rule.Count.Successes
	for _, ref := range refs {
		other := m.Rule(ref)
		sameSubject := binding{other.Conclusion.Subject: rule.Conclusion.Subject}
		if !m.logicOf(ctx, rule.Source).areExclusive(m.ontology.Terms, rule.Conclusion, sameSubject.atom(other.Conclusion)) {
			return false
		}
		successes += other.Count.Successes
	}
	return successes <= rule.Count.Trials*(1+1e-9)
}

func (m *Model) addTally(refs []Ref, counts []Count) {
	tally, rest, total := Tally{Refs: refs}, counts[0].Trials, 0.0
	for _, count := range counts {
		tally.Alpha = append(tally.Alpha, count.Successes+1)
		rest -= count.Successes
	}
	if len(refs) == 1 || rest > 1e-9*counts[0].Trials {
		tally.Alpha = append(tally.Alpha, rest+1)
	}
	for _, alpha := range tally.Alpha {
		total += alpha
	}
	for i, ref := range refs {
		if len(refs) > 1 {
			m.rescaled[ref] = tally.Alpha[i] / total
		}
	}
	m.tallies = append(m.tallies, tally)
}
