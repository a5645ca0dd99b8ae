package revise

import (
	"compress/gzip"
	"encoding/json"
	"math"
	"os"
	"slices"
	"strconv"
	"testing"

	"github.com/bko/bko/bkb"
	"github.com/bko/bko/bko"
	"github.com/bko/bko/dl"
	"github.com/bko/bko/internal/corpus"
	"github.com/bko/bko/parser/bif"
)

var networks = []string{
	"asia", "cancer", "earthquake", "survey", "sachs", "child", "alarm", "insurance", "water", "hailfinder", "hepar2", "win95pts",
	"andes", "pigs", "pathfinder", "mildew", "barley", "munin2", "munin3", "munin4", "munin", "diabetes", "munin1", "link",
}

type networkCase struct {
	Evidence    map[string]string
	LogEvidence float64 `json:"ln_p_evidence"`
	LogBest     float64 `json:"ln_p_mpe"`
	query       Query
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func loadNetwork(tb testing.TB, name string) (*bkb.BKB, []networkCase) {
	file, o := must(os.Open(corpus.Path(tb, "bn/"+name+".bif.gz"))), bko.NewOntology()
	defer file.Close()
	if err := bif.Read(tb.Context(), must(gzip.NewReader(file)), o.AddFile(name), o); err != nil {
		tb.Fatal(err)
	}
	var expected struct{ Cases []networkCase }
	if err := json.Unmarshal(must(os.ReadFile(corpus.Path(tb, "bn/"+name+".expected.json"))), &expected); err != nil {
		tb.Fatal(err)
	}
	kb, variables := &bkb.BKB{}, map[dl.Term]bkb.Variable{}
	for _, t := range o.Tables {
		variables[t.Variable.Name] = kb.AddUnnamed(bkb.Categorical, len(t.Variable.States))
	}
	for _, t := range o.Tables {
		table := bkb.Table{Variable: variables[t.Variable.Name], Weights: t.Probabilities}
		for _, parent := range t.Parents {
			table.Parents = append(table.Parents, variables[parent.Name])
		}
		kb.AddTable(table)
		for i := range expected.Cases {
			c := &expected.Cases[i]
			c.query.Over = append(c.query.Over, table.Variable)
			if seen, ok := c.Evidence[o.Terms.Text(t.Variable.Name)]; ok {
				state := slices.IndexFunc(t.Variable.States, func(s dl.Term) bool { return o.Terms.Text(s) == seen })
				c.query.Given = append(c.query.Given, kb.INode(table.Variable, state))
			}
		}
	}
	return kb, expected.Cases
}

// score multiplies the entries that a whole assignment picks from the tables.
func score(kb *bkb.BKB, derived []bkb.INode) (logJoint float64) {
	for _, t := range kb.Tables() {
		at := 0
		for _, v := range append(slices.Clip(t.Parents), t.Variable) {
			at = at*kb.NumStates(v) + kb.State(derived[v])
		}
		logJoint += math.Log(t.Weights[at])
	}
	return logJoint
}

func TestMostProbableExplanations(t *testing.T) {
	for _, name := range networks {
		kb, cases := loadNetwork(t, name)
		for i, c := range cases {
			c.query.Top = 1 + 2*i
			r := must(Worlds(t.Context(), kb, c.query, Options{}))
			if best := r.Worlds[0].LogJoint; math.Abs(best-c.LogBest) > 1e-6 || math.Abs(r.LogEvidence-c.LogEvidence) > 1e-6 || !r.Proven || !r.Exact {
				t.Errorf("%s %d: %v given %v, want %v given %v; proven %v, exact %v", name, i, best, r.LogEvidence, c.LogBest, c.LogEvidence, r.Proven, r.Exact)
			}
			for _, w := range r.Worlds {
				if want := score(kb, w.Derived); !near(w.LogJoint, want) {
					t.Errorf("%s %d: a world of %v is listed with %v", name, i, want, w.LogJoint)
				}
			}
		}
	}
}

func BenchmarkNetworks(b *testing.B) {
	for _, name := range networks {
		kb, cases := loadNetwork(b, name)
		for i, c := range cases {
			b.Run(name+"/"+strconv.Itoa(i), func(b *testing.B) {
				for b.Loop() {
					must(Worlds(b.Context(), kb, c.query, Options{}))
				}
			})
		}
	}
}
