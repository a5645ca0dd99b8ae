package cli

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/bko/bko/internal/render"
	"github.com/bko/bko/internal/workload"
)

func TestManyAnswersKeepTheirOrderInJSON(t *testing.T) {
	const individuals, classes = 2500, 15
	w := workload.Hierarchy(individuals, 1)
	var out strings.Builder
	a := &app{stdin: strings.NewReader(w.Model), output: render.Output{Results: &out, Messages: &out}}
	a.run(t.Context(), []string{"query", "-", "-q", w.Question, "--format", "json"})
	var result struct{ Answers []struct{ True float64 } }
	if err := json.Unmarshal([]byte(out.String()), &result); err != nil || len(result.Answers) != individuals*classes {
		t.Fatalf("%d answers: %v", len(result.Answers), err)
	}
	for i, answer := range result.Answers[1:] {
		if answer.True > result.Answers[i].True+1e-9 {
			t.Fatalf("answer %d is out of order", i+1)
		}
	}
}
