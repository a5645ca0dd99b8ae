package reasoner_test

import (
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/bko/bko/fusion/align"
	"github.com/bko/bko/internal/corpus"
	"github.com/bko/bko/parser/mapping"
	"github.com/bko/bko/parser/save"
	"github.com/bko/bko/reasoner"
)

func mergeFiles(tb testing.TB, pattern string) []string {
	tb.Helper()
	paths, err := filepath.Glob(corpus.Path(tb, "merge/"+pattern))
	if err != nil || len(paths) == 0 {
		tb.Fatalf("no files like %s: %v", pattern, err)
	}
	return paths
}

func TestAlignBoomerExamples(t *testing.T) {
	model := loadFiles(t)
	results := map[string]*reasoner.Alignment{
		"flip": alignment(t, loadFiles(t, mergeFiles(t, "boomer/flip/flip.omn")...), mappingQuery(mergeFiles(t, "boomer/flip/*.tsv")...)),
	}
	for name, pattern := range map[string]string{
		"chain": "boomer/chain/*.tsv", "triangle": "boomer/triangle/*.tsv", "sibling": "boomer/sibling/*.tsv",
		"no-logical": "boomer/purely-probabilistic/*.tsv", "MONDO_0000023": "ptables/MONDO_0000023.ptable.tsv",
	} {
		results[name] = alignment(t, model, mappingQuery(mergeFiles(t, pattern)...))
	}
	text, err := os.ReadFile(corpus.Path(t, "merge/boomer/exact-posteriors.tsv"))
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(text)) {
		if line[0] == '#' {
			continue
		}
		cells := strings.Fields(line)
		mappings := results[cells[0]].Mappings
		at := slices.IndexFunc(mappings, func(m reasoner.WeighedMapping) bool { return m.Subject.ID == cells[1] && m.Object.ID == cells[2] })
		if at < 0 {
			t.Fatalf("no mapping for %s", line)
		}
		for i, reading := range []align.Reading{align.Subclass, align.Superclass, align.Equivalent, align.Unrelated} {
			want, err := strconv.ParseFloat(cells[3+i], 64)
			if got := mappings[at].Posterior[reading]; err != nil || !mappings[at].Exact || math.Abs(got-want) > 1e-6 {
				t.Errorf("%s is %v in %s", reading, got, line)
			}
		}
	}
}

// TestAlignOAEI holds the figures of docs/aligning.md, and has the merged ontology checked afresh.
func TestAlignOAEI(t *testing.T) {
	for _, c := range []struct {
		task string
		vote align.Vote
		f1   float64
	}{
		{"anatomy", align.VoteMatchers, 0.943},
		{"anatomy", align.VoteListed, 0.929},
		{"conference", align.VoteMatchers, 0.364},
		{"conference", align.VoteListed, 0.500},
	} {
		query := mappingQuery(mergeFiles(t, "oaei-"+c.task+"/matchers/*.rdf")...)
		query.Vote = c.vote
		result := alignment(t, loadFiles(t, mergeFiles(t, "oaei-"+c.task+"/*.owl")...), query)
		precision, recall := scoreAgainst(t, result, mergeFiles(t, "oaei-"+c.task+"/*reference.rdf")[0])
		f1 := 2 * precision * recall / (precision + recall)
		t.Logf("%s, vote %d: precision %.3f, recall %.3f, F1 %.3f", c.task, c.vote, precision, recall, f1)
		if !(math.Abs(f1-c.f1) < 0.002) {
			t.Errorf("%s: F1 is %.3f, but the docs say %.3f", c.task, f1, c.f1)
		}
		var merged strings.Builder
		if err := save.Write(&merged, "ttl", result.Merged()); err != nil {
			t.Fatal(err)
		}
		// Aligning reports the classes of its ontologies that are unsatisfiable.
		again := alignment(t, loadFiles(t, temporaryFile(t, "merged.ttl", merged.String())), mappingQuery(sssomFile(t, "x:1 exactMatch y:1")))
		if notices := strings.Join(again.Notices, "\n"); strings.Contains(notices, "already") {
			t.Errorf("%s: %s", c.task, notices)
		}
	}
}

func scoreAgainst(t *testing.T, result *reasoner.Alignment, path string) (precision, recall float64) {
	t.Helper()
	reference, err := mapping.Read(t.Context(), path, nil)
	if err != nil {
		t.Fatal(err)
	}
	isRight := map[[2]string]bool{}
	for _, row := range reference.Rows {
		isRight[[2]string{row.Subject.ID, row.Object.ID}] = true
	}
	var found, right float64
	for _, m := range result.Mappings {
		if m.Best != align.Equivalent {
			continue
		}
		if found++; isRight[[2]string{m.Subject.IRI, m.Object.IRI}] || isRight[[2]string{m.Object.IRI, m.Subject.IRI}] {
			right++
		}
	}
	return right / found, right / float64(len(isRight))
}

func TestAlignBrain(t *testing.T) {
	result := alignment(t, loadFiles(t), mappingQuery(mergeFiles(t, "ptables/brain.ptable.tsv")...))
	exact := 0
	for _, m := range result.Mappings {
		if m.Exact {
			exact++
		}
		if p := m.Posterior[m.Best]; !near(m.Posterior.Sum(), 1) || p < m.Low[m.Best] || p > m.High[m.Best] {
			t.Fatalf("%+v", m)
		}
	}
	if len(result.Mappings) != 5123 || exact < 3600 {
		t.Errorf("%d mappings, %d of them exact", len(result.Mappings), exact)
	}
}
