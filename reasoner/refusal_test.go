package reasoner_test

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/bko/bko/bko"
	"github.com/bko/bko/internal/oracle"
	"github.com/bko/bko/internal/workload"
	"github.com/bko/bko/reasoner"
)

func failure(t *testing.T, text string, evidence reasoner.Evidence, question string) error {
	model, err := reasoner.Parse(t.Context(), "model.bko", strings.ReplaceAll(text, "; ", "\n"), reasoner.Options{})
	if err == nil {
		_, err = model.Query(t.Context(), reasoner.Query{Questions: []string{question}, Evidence: evidence})
	}
	return err
}

func TestRefusals(t *testing.T) {
	const either = "P(L = yes) = 0.1; P(L = no) = 0.9; P(T = yes) = 0.2; P(T = no) = 0.8; P(E = yes | L = yes) = 1; " +
		"P(E = yes | L = no, T = yes) = 1; P(E = no | L = no, T = no) = 1; P(S = on) = 0.5"
	for _, c := range []struct {
		name, model, question string
		evidence              reasoner.Evidence
		want, absent          string
	}{
		{"two numbers for one rule", "P(a in A) = 0.2; P(a in A) = 0.3", "a in A", noEvidence, "fuse", ""},
		{"states above 1", "P(W = sun) = 0.7; P(W = rain) = 0.6", "W", noEvidence, "model.bko:2", ""},
		{"a misspelt class", "a in Mammal", "a in Mammol", noEvidence, `did you mean "Mammal"`, ""},
		{"a misspelt state", "P(W = sunny) = 0.7", "W", given("W = suny"), "sunny", ""},
		{"a contradiction", "a in A; a in C; A subClassOf B; a not in B", "a in B", noEvidence, "model.bko:3", "model.bko:2"},
		{"a circular exception", "P(a in A | unless a in B) = 0.5; P(a in B | a in A) = 0.5", "a in A", noEvidence, "the exception a in B", ""},
		{"impossible evidence", either, "S", given("E = yes", "S = on", "L = no", "T = no"), "impossible", "S = on"},
	} {
		t.Run(c.name, func(t *testing.T) {
			err := failure(t, c.model, c.evidence, c.question)
			if err == nil || !strings.Contains(err.Error(), c.want) || c.absent != "" && strings.Contains(err.Error(), c.absent) {
				t.Errorf("got %v; want %q and not %q", err, c.want, c.absent)
			}
		})
	}
}

func TestOtherPartsAnswerBesideAContradiction(t *testing.T) {
	result := ask(t, compile(t, "a in A; a not in A; P(b in A) = 0.3"), noEvidence, "b in A")
	if !near(result.Answers[0].True, 0.3) || !contradictsItself(result) {
		t.Errorf("%v, with the notices %q", result.Answers[0].True, result.Notices)
	}
}

func TestWhatNeverApplies(t *testing.T) {
	checkWorked(t, []workedCase{
		{name: "opposed conditions", model: "P(a in C) = 0.5; P(a not in C) = 0.5; P(a in D | a in C, a not in C) = 0.9", want: answers{"a in D": {0, 0}}},
		{name: "a bare cycle", model: "P(A = y | B = y) = 0.9; P(B = y | C = y) = 0.9; P(C = y | A = y) = 0.9", want: answers{"A = y": {0, 0}}},
		{name: "extra parentheses", model: "((A)) subClassOf ((B) and (C)); P(a in (A)) = 0.4", want: answers{"a in C": {0.4, 0}}},
	})
}

func TestTinyEvidenceIsPossible(t *testing.T) {
	text, evidence := "P(H = a) = 0.25; P(H = b) = 0.75", noEvidence
	for i := range 400 {
		text += fmt.Sprintf("; P(E%d = y | H = a) = 0.1; P(E%[1]d = y | H = b) = 0.1", i)
		evidence.Given = append(evidence.Given, fmt.Sprintf("E%d = y", i))
	}
	result := ask(t, compile(t, text), evidence, "H = a")
	if !near(result.Answers[0].True, 0.25) || math.Abs(result.LogEvidenceProbability-400*math.Log(0.1)) > 1e-6 {
		t.Errorf("%v, with ln P(evidence) = %v", result.Answers[0].True, result.LogEvidenceProbability)
	}
}

func TestOrderOfLinesChangesNothing(t *testing.T) {
	forRandomModels(t, *models/fusedShare, randomCase, func(c oracle.Case) string {
		want, ok := consistentAnswers(t, c.Model.String(), c)
		if !ok {
			return ""
		}
		lines := strings.Split(c.Model.String()+vocabularyOf(c), "\n")
		rand.New(rand.NewPCG(1, 2)).Shuffle(len(lines), func(i, j int) { lines[i], lines[j] = lines[j], lines[i] })
		model, err := reasoner.Parse(t.Context(), "shuffled.bko", strings.Join(lines, "\n"), reasoner.Options{})
		return difference(t, c, want, model, err)
	})
}

func TestOverSumsTheRestOut(t *testing.T) {
	// The best whole world has A = x, but A = y is the more probable.
	model := compile(t, "P(A = x) = 0.4; P(A = y) = 0.6; P(B = u | A = x) = 1; P(B = u | A = y) = 0.5; P(B = v | A = y) = 0.5")
	ranking, err := model.Revise(t.Context(), reasoner.Revision{Over: []string{"A"}})
	if err != nil || ranking.Worlds[0].Values[0].Text != "A = y" || !near(ranking.Worlds[0].Probability, 0.6) {
		t.Errorf("%v, %v", ranking, err)
	}
}

func TestTooLargeIsEstimatedOrRefused(t *testing.T) {
	grid := workload.Grid(16, 1)
	model, query := compile(t, grid.Model), reasoner.Query{Questions: []string{grid.Question}}
	exact := ask(t, model, noEvidence, grid.Question).Answers[0]
	if _, err := compile(t, grid.Model).With(reasoner.Options{Memory: 1 << 20, Exact: true}).Query(t.Context(), query); err == nil {
		t.Error("an exact answer was given in too little memory")
	}
	estimate := ask(t, compile(t, grid.Model).With(reasoner.Options{Memory: 1 << 20}), noEvidence, grid.Question).Answers[0]
	if !exact.Exact || estimate.Exact || exact.True < estimate.Interval[0] || exact.True > estimate.Interval[1] {
		t.Errorf("the estimate is %v (exact: %v), and the answer %v", estimate.Interval, estimate.Exact, exact.True)
	}
}

func TestCancelledWorkStops(t *testing.T) {
	grid := workload.Grid(12, 1)
	model := compile(t, grid.Model)
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := model.Query(ctx, reasoner.Query{Questions: []string{grid.Question}}); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestOneModelAnswersManyGoroutines(t *testing.T) {
	model := loadFiles(t, "../examples/clinic.bko")
	answer := func(i int) (probabilities []float64) {
		evidence := given(fmt.Sprintf("new%d in Patient", i%3), []string{"bob in Fever", "eve in Cough"}[i%2])
		result, err := model.Query(t.Context(), reasoner.Query{Questions: []string{"?x in Infection"}, Evidence: evidence})
		if err != nil {
			t.Error(err)
			return nil
		}
		for _, a := range result.Answers {
			probabilities = append(probabilities, a.True)
		}
		return probabilities
	}
	var group sync.WaitGroup
	got := make([][]float64, 24)
	for i := range got {
		group.Go(func() { got[i] = answer(i) })
	}
	group.Wait()
	for i := range got {
		if want := answer(i); len(want) != 3 || !slices.Equal(got[i], want) {
			t.Errorf("%v at once, but %v alone", got[i], want)
		}
	}
}

func TestGroundingIsBounded(t *testing.T) {
	var individuals strings.Builder
	for i := range 1000 {
		fmt.Fprintf(&individuals, "\na%d in A", i)
	}
	for _, rule := range []string{"P(?x r ?y | ?x in A, ?y in A) = 0.5", "P(?x in B | ?x in A, ?y in A, ?z in A, ?w in A) = 0.5"} {
		if _, err := reasoner.Parse(t.Context(), "model.bko", rule+individuals.String(), reasoner.Options{Memory: 8 << 20}); !errors.Is(err, bko.ErrTooLarge) {
			t.Errorf("%s: %v", rule, err)
		}
	}
}
