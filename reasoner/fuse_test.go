package reasoner_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/bko/bko/bko"
	"github.com/bko/bko/internal/corpus"
	"github.com/bko/bko/internal/oracle"
	"github.com/bko/bko/reasoner"
)

// fusedShare divides the number of random models, as each is fused several times.
const fusedShare = 4

// fuseTexts fuses models with the reliabilities scale, 2 scale and so on, in the given order, and loads the result again.
func fuseTexts(t *testing.T, folder string, texts []string, scale float64, order ...int) (*reasoner.Model, error) {
	var files []reasoner.SourceFile
	for _, i := range order {
		path := filepath.Join(folder, fmt.Sprintf("source%d.bko", i))
		if err := os.WriteFile(path, []byte(texts[i]), 0o600); err != nil {
			t.Fatal(err)
		}
		files = append(files, reasoner.SourceFile{Path: path, Reliability: scale * float64(i+1)})
	}
	fused, err := reasoner.Fuse(t.Context(), files, nil, "fused.bko", reasoner.Options{Exact: true})
	if err != nil {
		return nil, err
	}
	return reasoner.Parse(t.Context(), "fused.bko", fused.Text, reasoner.Options{Exact: true})
}

// dealt shares out the statements of a case among three sources.
func dealt(c oracle.Case) (texts []string) {
	var sources [3]oracle.Model
	for i, axiom := range c.Axioms {
		sources[i%3].Axioms = append(sources[i%3].Axioms, axiom)
	}
	for i, rule := range c.Rules {
		sources[(i+1)%3].Rules = append(sources[(i+1)%3].Rules, rule)
	}
	for _, source := range sources {
		texts = append(texts, source.String()+vocabularyOf(c))
	}
	return texts
}

// difference holds the answers of a model, if it could be made, against those wanted.
func difference(t *testing.T, c oracle.Case, want *reasoner.Result, model *reasoner.Model, err error) string {
	if err != nil {
		return err.Error()
	}
	got, err := model.Query(t.Context(), reasoner.Query{Questions: texts(c.Questions), Evidence: evidenceOf(c)})
	if err != nil {
		return err.Error()
	}
	for i, a := range got.Answers {
		if w := want.Answers[i]; !near(a.True, w.True) || !near(a.False, w.False) {
			return fmt.Sprintf("%s: %v, %v; want %v, %v", a.Statement, a.True, a.False, w.True, w.False)
		}
	}
	return ""
}

// consistentAnswers are those of a model that has a consistent world.
func consistentAnswers(t *testing.T, text string, c oracle.Case) (*reasoner.Result, bool) {
	result, err := answerCase(t, text, c)
	return result, err == nil && !contradictsItself(result)
}

func certainCase(seed uint64) oracle.Case {
	c := randomCase(seed)
	for i := range c.Axioms {
		c.Axioms[i].P = 1
	}
	for i := range c.Rules {
		c.Rules[i].P = 1
	}
	c.Given, c.Assume = nil, nil
	return c
}

func TestConsistentOntologiesFuseToTheirUnion(t *testing.T) {
	folder := t.TempDir()
	forRandomModels(t, *models/fusedShare, certainCase, func(c oracle.Case) string {
		want, ok := consistentAnswers(t, c.Model.String(), c)
		if !ok {
			return ""
		}
		fused, err := fuseTexts(t, folder, dealt(c), 1, 0, 1, 2)
		return difference(t, c, want, fused, err)
	})
}

func TestConsistentSourcesLeaveAConsistentWorld(t *testing.T) {
	folder := t.TempDir()
	forRandomModels(t, *models/fusedShare, certainCase, func(c oracle.Case) string {
		sources := dealt(c)
		if slices.ContainsFunc(sources, func(text string) bool { _, ok := consistentAnswers(t, text, c); return !ok }) {
			return ""
		}
		fused, err := fuseTexts(t, folder, sources, 1, 0, 1, 2)
		if err != nil {
			return err.Error()
		}
		if report, err := fused.Check(t.Context()); err != nil || !report.Consistent {
			return fmt.Sprint("no consistent world is left: ", err)
		}
		return ""
	})
}

func TestFusionIgnoresOrderAndScale(t *testing.T) {
	folder := t.TempDir()
	forRandomModels(t, *models/fusedShare, randomCase, func(c oracle.Case) string {
		first, err := fuseTexts(t, folder, dealt(c), 1, 0, 1, 2)
		if err != nil {
			return ""
		}
		want, err := first.Query(t.Context(), reasoner.Query{Questions: texts(c.Questions), Evidence: evidenceOf(c)})
		if err != nil {
			return ""
		}
		second, err := fuseTexts(t, folder, dealt(c), 0.07, 2, 0, 1)
		return difference(t, c, want, second, err)
	})
}

func TestFusingAModelWithItselfChangesNothing(t *testing.T) {
	folder := t.TempDir()
	forRandomModels(t, *models/fusedShare, randomCase, func(c oracle.Case) string {
		want, ok := consistentAnswers(t, c.Model.String(), c)
		if !ok {
			return ""
		}
		text := c.Model.String() + vocabularyOf(c)
		alone, err := fuseTexts(t, folder, []string{text}, 1, 0)
		if fault := difference(t, c, want, alone, err); fault != "" {
			return "alone: " + fault
		}
		twice, err := fuseTexts(t, folder, []string{text, text}, 1, 0, 1)
		return difference(t, c, want, twice, err)
	})
}

func fuseFiles(tb testing.TB, vote bko.Vote, files ...reasoner.SourceFile) *reasoner.Fusion {
	tb.Helper()
	fused, err := reasoner.Fuse(tb.Context(), files, &vote, "fused.bko", reasoner.Options{})
	if err != nil {
		tb.Fatal(err)
	}
	return fused
}

func TestClassicFusion(t *testing.T) {
	var files []reasoner.SourceFile
	for name, reliability := range map[string]float64{"Fisherman": 0.5, "IllegalFishingEv": 0.8, "IllegalDumpingEv": 0.2, "Pirate": 0.3} {
		files = append(files, reasoner.SourceFile{Path: corpus.Path(t, "bkb/"+name+".bkb"), Reliability: reliability})
	}
	fused := fuseFiles(t, bko.VoteVariable, files...)
	for _, c := range readJSON[[]bkbCase](t, corpus.Path(t, "bkb/expected.json")) {
		if strings.HasPrefix(c.Model, "classic fusion") {
			c.check(t, fused.Model)
		}
	}
	if a := ask(t, fused.Model, noEvidence, `"(G) Livelihood is piracy"`).Answers[0]; !a.Exact || a.True == 0 {
		t.Errorf("%s: %v (exact: %v)", a.Statement, a.True, a.Exact)
	}
}

func TestSciaticNeuropathy(t *testing.T) {
	var files []reasoner.SourceFile
	for _, name := range []string{"mondo", "do", "bridge"} {
		files = append(files, reasoner.SourceFile{Path: "../examples/sciatic/" + name + ".bko"})
	}
	report, err := fuseFiles(t, bko.VoteApplicable, files...).Compare(t.Context(), 100)
	if err != nil {
		t.Fatal(err)
	}
	if len(report.Disagreements) != 2 || !strings.Contains(report.Disagreements[0].Statement.Label(), "sciatic neuropathy") {
		t.Errorf("disagreements: %v", report.Disagreements)
	}
	if !slices.ContainsFunc(report.Emergent, func(f reasoner.Fused) bool {
		return f.Statement.String() == "MONDO_0006960 subClassOf MONDO_0021166" && len(f.Chain) == 7
	}) {
		t.Errorf("no chain to inflammatory disease among %v", report.Emergent)
	}
	published := fuseFiles(t, bko.VoteAll, files...).Model
	for from, to := range map[string]string{"MONDO:0001543": "MONDO:0006960", "DOID:11446": "DOID:12528"} {
		if got := ask(t, published, reasoner.Evidence{Assume: []string{"a in " + from}}, "a in "+to).Answers[0].True; !near(got, 1.0/3) {
			t.Errorf("from %s to %s: %v, want a third", from, to, got)
		}
	}
}

func TestManySourcesUnderUncertainConditions(t *testing.T) {
	const sources = 12
	applies := func(i int) float64 { return min(0.1+0.09*float64(i), 1) }
	chance := func(i int) float64 { return 0.9 - 0.07*float64(i) }
	reliability := func(i int) float64 { return 0.1 * float64(1+i%5) }
	text, want := "", 0.0
	for i := range sources {
		text += fmt.Sprintf("P(a in B%d) = %v\nsource s%[1]d reliability %[3]v { P(C | B%[1]d) = %[4]v }\n", i, applies(i), reliability(i), chance(i))
	}
	for world := 1; world < 1<<sources; world++ {
		weight, total, share := 1.0, 0.0, 0.0
		for i := range sources {
			if world>>i&1 == 0 {
				weight *= 1 - applies(i)
				continue
			}
			weight, total, share = weight*applies(i), total+reliability(i), share+reliability(i)*chance(i)
		}
		want += weight * share / total
	}
	model := compile(t, text)
	distilled, _, err := model.Distill(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	again, err := reload(t, distilled, filepath.Join(t.TempDir(), "distilled.bko"))
	if err != nil {
		t.Fatal(err)
	}
	for _, model := range []*reasoner.Model{model, again} {
		if got := ask(t, model, noEvidence, "a in C").Answers[0]; !near(got.True, want) || !got.Exact {
			t.Errorf("%v (exact: %v), want %v", got.True, got.Exact, want)
		}
	}
}

func TestSummingOutPicksChangesNothing(t *testing.T) {
	folder := t.TempDir()
	forRandomModels(t, *models/fusedShare, randomCase, func(c oracle.Case) string {
		other := oracle.Model{Axioms: c.Axioms, Rules: slices.Clone(c.Rules)}
		for i, rule := range other.Rules {
			if !rule.Bare {
				other.Rules[i].P *= 0.6
			}
		}
		fused, err := fuseTexts(t, folder, []string{c.Model.String() + vocabularyOf(c), other.String()}, 1, 0, 1)
		if err != nil {
			return ""
		}
		want, err := fused.Query(t.Context(), reasoner.Query{Questions: texts(c.Questions), Evidence: evidenceOf(c), Sources: true})
		if err != nil {
			return ""
		}
		return difference(t, c, want, fused, nil)
	})
}
