package reasoner_test

import (
	"math"
	"strings"
	"testing"

	"github.com/bko/bko/reasoner"
)

const tolerance = 1e-9

func near(a, b float64) bool { return math.Abs(a-b) <= tolerance }

// compile parses a model whose lines may also be separated by semicolons.
func compile(tb testing.TB, text string) *reasoner.Model {
	tb.Helper()
	model, err := reasoner.Parse(tb.Context(), "model.bko", strings.ReplaceAll(text, "; ", "\n"), reasoner.Options{})
	if err != nil {
		tb.Fatalf("%v\n%s", err, text)
	}
	return model
}

func loadFiles(tb testing.TB, paths ...string) *reasoner.Model {
	tb.Helper()
	model, err := reasoner.Load(tb.Context(), paths, reasoner.Options{})
	if err != nil {
		tb.Fatal(err)
	}
	return model
}

func ask(tb testing.TB, model *reasoner.Model, evidence reasoner.Evidence, questions ...string) *reasoner.Result {
	tb.Helper()
	result, err := model.Query(tb.Context(), reasoner.Query{Questions: questions, Evidence: evidence})
	if err != nil {
		tb.Fatal(err)
	}
	return result
}

func given(statements ...string) reasoner.Evidence { return reasoner.Evidence{Given: statements} }

var noEvidence reasoner.Evidence
