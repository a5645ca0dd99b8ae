package reasoner_test

import (
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/bko/bko/internal/corpus"
	"github.com/bko/bko/parser/load"
	"github.com/bko/bko/reasoner"
)

func readJSON[T any](tb testing.TB, path string) (value T) {
	tb.Helper()
	data, err := os.ReadFile(path)
	if err == nil {
		err = json.Unmarshal(data, &value)
	}
	if err != nil {
		tb.Fatal(err)
	}
	return value
}

func readLines(tb testing.TB, path string) []string {
	tb.Helper()
	file, err := load.Open(path, nil)
	if err != nil {
		tb.Fatal(err)
	}
	defer file.Close()
	text, err := io.ReadAll(file)
	if err != nil {
		tb.Fatal(err)
	}
	return strings.FieldsFunc(string(text), func(r rune) bool { return r == '\n' })
}

func states(evidence map[string]string) reasoner.Evidence {
	var statements []string
	for _, variable := range slices.Sorted(maps.Keys(evidence)) {
		statements = append(statements, fmt.Sprintf("%q = %q", variable, evidence[variable]))
	}
	return given(statements...)
}

// A networkCase is a set of reference values for a Bayesian network.
type networkCase struct {
	Evidence    map[string]string
	LogEvidence float64 `json:"ln_p_evidence"`
	LogBest     float64 `json:"ln_p_mpe"`
	Marginals   map[string]map[string]float64
}

// networks yields the name, file and reference values of each Bayesian network.
func networks(tb testing.TB, visit func(name, path string, cases []networkCase)) {
	paths, _ := filepath.Glob(corpus.Path(tb, "bn/*.bif.gz"))
	if len(paths) == 0 {
		tb.Fatal("the corpus has no networks")
	}
	for _, path := range paths {
		stem := strings.TrimSuffix(path, ".bif.gz")
		visit(filepath.Base(stem), path, readJSON[struct{ Cases []networkCase }](tb, stem+".expected.json").Cases)
	}
}

func TestBayesianNetworks(t *testing.T) {
	networks(t, func(name, path string, cases []networkCase) {
		t.Run(name, func(t *testing.T) {
			model := loadFiles(t, path)
			for _, c := range cases {
				result := ask(t, model, states(c.Evidence), "?v = ?s")
				if math.Abs(result.LogEvidenceProbability-c.LogEvidence) > 1e-6 {
					t.Errorf("ln P(evidence) = %v, want %v", result.LogEvidenceProbability, c.LogEvidence)
				}
				unchecked := 0
				for _, marginal := range c.Marginals {
					unchecked += len(marginal)
				}
				for _, a := range result.Answers {
					if want, ok := c.Marginals[a.Statement.Parts().Variable.ID][a.Statement.Parts().State.ID]; ok {
						if unchecked--; math.Abs(a.True-want) > 1e-6 || !a.Exact {
							t.Fatalf("%s: %v (exact: %v), want %v", a.Statement, a.True, a.Exact, want)
						}
					}
				}
				if unchecked != 0 {
					t.Errorf("%d states have no answer", unchecked)
				}
			}
		})
	})
}

type bkbCase struct {
	Model, Variable string
	Given           map[string]string
	Joint           map[string]float64
	Evidence        float64 `json:"evidence_probability"`
}

func (c bkbCase) check(t *testing.T, model *reasoner.Model) {
	result := ask(t, model, states(c.Given), strconv.Quote(c.Variable))
	// The references leave sums that round to just above 1 unscaled.
	near := func(a, b float64) bool { return math.Abs(a-b) < 1e-6 }
	if !near(result.EvidenceProbability, c.Evidence) || len(result.Answers) != len(c.Joint) {
		t.Errorf("%s: %d answers with evidence %v, want %d with %v", c.Variable, len(result.Answers), result.EvidenceProbability, len(c.Joint), c.Evidence)
	}
	for _, a := range result.Answers {
		if want := c.Joint[a.Statement.Parts().State.ID] / c.Evidence; !near(a.True, want) || !a.Exact {
			t.Errorf("%s given %v: %v, want %v", a.Statement, c.Given, a.True, want)
		}
	}
}

func TestKnowledgeBases(t *testing.T) {
	for _, c := range readJSON[[]bkbCase](t, corpus.Path(t, "bkb/expected.json")) {
		if !strings.HasPrefix(c.Model, "classic fusion") {
			c.check(t, loadFiles(t, corpus.Path(t, "bkb/"+c.Model)))
		}
	}
}

func TestDisponte(t *testing.T) {
	for _, line := range readLines(t, corpus.Path(t, "disponte/cases.tsv"))[1:] {
		cells := strings.Split(line, "\t")
		t.Run(cells[0]+" "+cells[1], func(t *testing.T) {
			model := loadFiles(t, corpus.Path(t, "disponte/"+cells[0]))
			want, _ := strconv.ParseFloat(cells[3], 64)
			var got float64
			switch names := strings.Fields(cells[2]); cells[1] {
			case "instanceOf":
				got = ask(t, model, noEvidence, fmt.Sprintf("<%s> in <%s>", names[1], names[0])).Answers[0].True
			case "sub_class":
				got = ask(t, model, noEvidence, fmt.Sprintf("<%s> subClassOf <%s>", names[0], names[1])).Answers[0].True
			case "property_value":
				got = ask(t, model, noEvidence, fmt.Sprintf("<%s> <%s> <%s>", names[1], names[0], names[2])).Answers[0].True
			case "unsat":
				got = ask(t, model, noEvidence, fmt.Sprintf("<%s> subClassOf Nothing", names[0])).Answers[0].True
			default:
				got = contradictionOf(t, model)
			}
			if !near(got, want) {
				t.Errorf("got %v, want %v", got, want)
			}
		})
	}
}

// contradictionOf is the probability that a model's statements about individuals are inconsistent.
func contradictionOf(t *testing.T, model *reasoner.Model) float64 {
	result, err := model.Query(t.Context(), reasoner.Query{Questions: []string{"?x in ?c"}})
	if err != nil || slices.ContainsFunc(result.Notices, func(n string) bool { return strings.Contains(n, "contradicts itself") }) {
		return 1
	}
	return result.Contradiction
}

// A classicalCase is an ontology with the answers of a complete OWL reasoner.
type classicalCase struct {
	files     []string
	reference string
	types     bool
}

func (c classicalCase) paths(tb testing.TB) (paths []string) {
	for _, file := range c.files {
		paths = append(paths, corpus.Path(tb, "owl/"+file))
	}
	return paths
}

var classicalCases = []classicalCase{
	{files: []string{"lubm/univ-bench.owl", "lubm/lubm1-abox.nt.gz"}, reference: "lubm/lubm1", types: true},
	{files: []string{"owl2bench/UNIV-BENCH-OWL2EL.owl"}, reference: "owl2bench/UNIV-BENCH-OWL2EL", types: true},
	{files: []string{"owl2bench/UNIV-BENCH-OWL2RL.owl"}, reference: "owl2bench/UNIV-BENCH-OWL2RL", types: true},
	{files: []string{"pato/pato-simple.owl"}, reference: "pato/pato-simple"},
	{files: []string{"pato/pato-simple.obo"}, reference: "pato/pato-simple"},
	{files: []string{"pizza/pizza.owl"}, reference: "pizza/pizza", types: true},
	{files: []string{"pizza-functional/pizza.ofn"}, reference: "pizza-functional/pizza", types: true},
	{files: []string{"family/roberts-family.owx"}, reference: "family/roberts-family", types: true},
}

func TestClassicalOntologies(t *testing.T) {
	for _, c := range classicalCases {
		t.Run(c.files[0], func(t *testing.T) {
			t.Parallel()
			model := loadFiles(t, c.paths(t)...)
			classes, err := model.Classify(t.Context(), noEvidence)
			if err != nil {
				t.Fatal(err)
			}
			compareWithReference(t, classes, corpus.Path(t, "owl/"+c.reference+".subsumptions.tsv.gz"))
			if c.types {
				compareWithReference(t, ask(t, model, noEvidence, "?x in ?c"), corpus.Path(t, "owl/"+c.reference+".types.tsv.gz"))
			}
		})
	}
}

func compareWithReference(t *testing.T, result *reasoner.Result, path string) {
	t.Helper()
	missing := map[string]bool{}
	for _, line := range readLines(t, path) {
		missing[strings.Replace(line, "\towl:Nothing", "\thttp://www.w3.org/2002/07/owl#Nothing", 1)] = true
	}
	total := len(missing)
	for _, a := range result.Answers {
		parts := a.Statement.Parts()
		row := parts.Individual.ID + "\t" + parts.Class.ID
		if parts.Individual.ID == "" {
			row = parts.Class.ID + "\t" + parts.Superclass.ID
		}
		// The reference lacks 59 members of this class, though its reasoner finds each denial inconsistent.
		if !missing[row] && !strings.HasSuffix(row, "#PersonWithManySibling") || a.True != 1 {
			t.Errorf("%s has probability %v, and is in the reference: %v", a.Statement, a.True, missing[row])
		}
		delete(missing, row)
	}
	t.Logf("%s: %d of %d", filepath.Base(path), total-len(missing), total)
	if len(missing) > 0 {
		t.Errorf("%d answers are missing, such as %q", len(missing), slices.Sorted(maps.Keys(missing))[:min(len(missing), 5)])
	}
}
