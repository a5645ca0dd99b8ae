package reasoner_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/bko/bko/reasoner"
)

func askCredibly(t *testing.T, model *reasoner.Model, evidence reasoner.Evidence, question string) *reasoner.Result {
	t.Helper()
	result, err := model.Query(t.Context(), reasoner.Query{Questions: []string{question}, Evidence: evidence, Draws: reasoner.UsualDraws})
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func TestCredibleIntervals(t *testing.T) {
	source := rand.NewPCG(1, 2)
	beta := func(a, b float64) float64 { return distuv.Beta{Alpha: a, Beta: b, Src: source}.Rand() }
	for _, c := range []struct {
		name, model, question string
		evidence              reasoner.Evidence
		draw                  func() float64 // the answer in closed form
	}{
		{"one count", "P(rex in Dog) = 4 of 5", "rex in Dog", noEvidence, func() float64 { return beta(5, 2) }},
		{"a chain", "P(rex in Dog) = 4 of 5; P(Pet | Dog) = 80 of 100", "?x in Pet", noEvidence, func() float64 { return beta(5, 2) * beta(81, 21) }},
		{"one draw for all instances", "a in Dog; b in Dog; P(Pet | Dog) = 4 of 5", "a in Pet, b in Pet", noEvidence, func() float64 { return math.Pow(beta(5, 2), 2) }},
		{"an uncertain axiom", "P(Dog subClassOf Pet) = 4 of 5", "Dog subClassOf Pet", noEvidence, func() float64 { return beta(5, 2) }},
		{"alternatives", "disjointClasses(A, B, C); P(x in A) = 6 of 9; P(x in B) = 3 of 9; P(x in C) = 0 of 9", "x in B", noEvidence, func() float64 { return beta(4, 8) }},
		{"alternatives together", "disjointClasses(A, B, C); A subClassOf D; C subClassOf D; P(x in A) = 6 of 9; P(x in B) = 3 of 9; P(x in C) = 0 of 9", "x in D", noEvidence, func() float64 { return beta(8, 4) }},
		{"states with a rest", "P(W = rain) = 5 of 10; P(W = sun) = 3 of 10", "W = sun", noEvidence, func() float64 { return beta(4, 9) }},
		{"a new individual", "P(Pet | Dog) = 4 of 5", "fido in Pet", reasoner.Evidence{Assume: []string{"fido in Dog"}}, func() float64 { return beta(5, 2) }},
		{"a source", "source a reliability 1 {; P(x in C) = 4 of 5; }; source b reliability 1 {; P(x in C) = 0.2; }", "x in C", noEvidence, func() float64 { return beta(5, 2)/2 + 0.1 }},
		{"from effect to cause", "P(x in Ill) = 2 of 20; P(x in Hot | x in Ill) = 0.9; P(x in Out) = 0.5; P(x in Hot | x in Out) = 0.2", "x in Ill", given("x in Hot"), func() float64 {
			ill := beta(3, 19)
			return ill * 0.91 / (ill*0.91 + (1-ill)*0.1)
		}},
		{"states drawn above 1", "P(W = rain) = 0.5; P(W = sun) = 4 of 10", "W = sun", noEvidence, func() float64 {
			for {
				if p := beta(5, 7); p <= 0.5 {
					return p
				}
			}
		}},
	} {
		t.Run(c.name, func(t *testing.T) {
			values := make([]float64, 40_000)
			for i := range values {
				values[i] = c.draw()
			}
			slices.Sort(values)
			low, high := values[1000], values[39_000]
			got := askCredibly(t, compile(t, c.model), c.evidence, c.question).Answers[0].Credible
			if math.Abs(got[0]-low) > 0.012 || math.Abs(got[1]-high) > 0.012 {
				t.Errorf("got %.3f, want [%.3f %.3f]", *got, low, high)
			}
		})
	}
}

func TestCredibleIntervalWithoutCounts(t *testing.T) {
	result := askCredibly(t, compile(t, "P(rex in Dog) = 0.7; P(tom in Cat) = 4 of 5"), noEvidence, "rex in Dog")
	if got := *result.Answers[0].Credible; !near(got[0], 0.7) || !near(got[1], 0.7) || len(result.Notices) != 1 {
		t.Errorf("got %v with the notices %q", got, result.Notices)
	}
}

func TestCredibleIntervalsOfManyCountsRepeat(t *testing.T) {
	var text strings.Builder
	for i := range 140 { // more than are stratified
		fmt.Fprintf(&text, "P(d%d in Dog) = 4 of 5\n", i)
	}
	model := compile(t, text.String())
	first, second := askCredibly(t, model, noEvidence, "?x in Dog"), askCredibly(t, model, noEvidence, "?x in Dog")
	for i, answer := range first.Answers {
		if got := *answer.Credible; got != *second.Answers[i].Credible || math.Abs(got[0]-0.359) > 0.05 || math.Abs(got[1]-0.957) > 0.02 {
			t.Errorf("%s: %v, then %v", answer.Statement, got, *second.Answers[i].Credible)
		}
	}
}
