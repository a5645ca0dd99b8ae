package oracle

import (
	"slices"
	"testing"
)

func TestOrderOfLinesIsImmaterial(t *testing.T) {
	for seed := range uint64(300) {
		c, want := Random(seed)
		c = mustParse(t, c.String())
		slices.Reverse(c.Rules)
		slices.Reverse(c.Axioms)
		got, err := Evaluate(c)
		if err != nil || (got.Refused == "") != (want.Refused == "") ||
			!slices.EqualFunc(got.Answers, want.Answers, sameAnswer) || !near(got.EvidenceProbability, want.EvidenceProbability) {
			t.Fatalf("seed %d: got %+v, %v, want %+v\n%v", seed, got, err, want, c)
		}
	}
}

// traits says what matters to the answers of a case. A convention matters if
// leaving it out changes one.
func traits(c Case, result Result) map[string]bool {
	if result.Refused != "" {
		return map[string]bool{"refused": true}
	}
	s := newSituation(c)
	changes := func(rules []instance) bool {
		other := *s
		other.kept = s.observe(s.worlds(rules))
		return slices.ContainsFunc(c.Questions, func(q Question) bool { return !q.isSubsumption() && !sameAnswer(s.answer(q), other.answer(q)) })
	}
	plain := s.instantiate(s.individuals, slices.Concat(c.Assume, s.assumed))
	independent := slices.Clone(plain)
	var edges []instance
	for n, i := range plain {
		independent[n].unless = s.exceptions(i, s.individuals)
		for _, a := range i.conditions {
			if i.concludes() && !slices.Contains(i.conditions, i.conclusion) {
				edges = append(edges, instance{clause: clause{conclusion: i.conclusion, conditions: []Atom{a}}})
			}
		}
	}
	return map[string]bool{
		"overrides":              changes(s.drawAlternatives(plain)),
		"per-instance overrides": slices.ContainsFunc(s.overrides, func(o override) bool { return o.perInstance }),
		"alternatives":           changes(independent),
		"backward steps":         changes(keep(s.rules, func(i instance) bool { return i.origin != backwardStep })),
		"cycles":                 slices.ContainsFunc(edges, func(e instance) bool { return derivable(edges, e.conclusion)[e.conditions[0]] }),
		"contradictions":         result.Contradiction > 1e-9,
		"uncertain axioms":       slices.ContainsFunc(plain, func(i instance) bool { return i.guarded }),
		"observed givens":        len(s.observed) > 0,
		"assumed givens":         len(s.assumed) > 0,
		"subsumptions":           slices.ContainsFunc(c.Questions, Question.isSubsumption),
	}
}

func TestRandomCasesAreVaried(t *testing.T) {
	const cases = 500
	counts := map[string]int{}
	for seed := range uint64(cases) {
		for trait, present := range traits(Random(seed)) {
			if present {
				counts[trait]++
			}
		}
	}
	t.Log(counts)
	for trait, percent := range map[string]int{
		"overrides": 20, "per-instance overrides": 2, "alternatives": 15, "backward steps": 20, "cycles": 15, "contradictions": 20,
		"uncertain axioms": 10, "observed givens": 15, "assumed givens": 15, "subsumptions": 10, "refused": 3,
	} {
		if counts[trait] < cases*percent/100 {
			t.Errorf("only %d of %d cases have %s", counts[trait], cases, trait)
		}
	}
}

func BenchmarkRandom(b *testing.B) {
	for seed := uint64(0); b.Loop(); seed++ {
		Random(seed)
	}
}
