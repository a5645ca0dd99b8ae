package reasoner_test

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/bko/bko/bko"
	"github.com/bko/bko/internal/corpus"
	"github.com/bko/bko/internal/oracle"
	"github.com/bko/bko/parser/save"
	"github.com/bko/bko/reasoner"
)

func reload(t *testing.T, o *bko.Ontology, path string) (*reasoner.Model, error) {
	if err := save.File(t.Context(), path, o); err != nil {
		return nil, err
	}
	return reasoner.Load(t.Context(), []string{path}, reasoner.Options{Exact: true})
}

// forSavedModels checks that what is made of a random model gives its answers once it is saved and loaded.
func forSavedModels(t *testing.T, generate func(uint64) oracle.Case, derive func(*reasoner.Model) (*bko.Ontology, error)) {
	folder := t.TempDir()
	forRandomModels(t, *models/fusedShare, generate, func(c oracle.Case) string {
		want, ok := consistentAnswers(t, c.Model.String(), c)
		if !ok {
			return ""
		}
		o, err := derive(compile(t, c.Model.String()+vocabularyOf(c)))
		if err != nil {
			return err.Error()
		}
		for _, name := range []string{"saved.bko", "saved.ttl"} {
			again, err := reload(t, o, filepath.Join(folder, name))
			if fault := difference(t, c, want, again, err); fault != "" {
				return name + ": " + fault
			}
		}
		return ""
	})
}

func TestConvertingKeepsTheAnswers(t *testing.T) {
	forSavedModels(t, randomCase, func(m *reasoner.Model) (*bko.Ontology, error) { return m.Ontology(), nil })
}

func TestDistillingKeepsTheAnswers(t *testing.T) {
	// Ground rules say nothing of new individuals, assumptions or whole classes.
	forSavedModels(t, func(seed uint64) oracle.Case {
		c := randomCase(seed)
		c.Given, c.Assume = nil, nil
		c.Questions = slices.DeleteFunc(c.Questions, func(q oracle.Question) bool {
			return len(q.Atoms) == 0 || strings.Contains(q.String(), "eve")
		})
		return c
	}, func(m *reasoner.Model) (*bko.Ontology, error) {
		o, _, err := m.Distill(t.Context())
		return o, err
	})
}

// everything lists all that a model says of memberships, subsumptions and states.
func everything(t *testing.T, model *reasoner.Model) (lines []string) {
	for _, question := range []string{"?x in ?c", "?c subClassOf ?d", "?v = ?s"} {
		result, err := model.Query(t.Context(), reasoner.Query{Questions: []string{question}})
		if err != nil {
			lines = append(lines, question+" is refused")
			continue
		}
		for _, a := range result.Answers {
			lines = append(lines, fmt.Sprintf("%v %.7f %.7f", a.Statement.Parts(), a.True+1e-11, a.False+1e-11))
		}
	}
	slices.Sort(lines)
	return lines
}

func TestConvertingTheCorpusKeepsTheAnswers(t *testing.T) {
	var inputs [][]string
	for _, pattern := range []string{"disponte/*.owl", "bkb/*.bkb", "bkb/pybkb*", "bn/[acehisw]*.bif.gz", "merge/oaei-*/*.owl"} {
		paths, _ := filepath.Glob(corpus.Path(t, pattern))
		inputs = slices.AppendSeq(inputs, slices.Chunk(paths, 1))
	}
	for _, c := range classicalCases {
		inputs = append(inputs, c.paths(t))
	}
	for _, paths := range inputs {
		t.Run(filepath.Base(paths[0]), func(t *testing.T) {
			t.Parallel()
			model := loadFiles(t, paths...)
			want := everything(t, model)
			for _, name := range []string{"saved.bko", "saved.ttl"} {
				again, err := reload(t, model.Ontology(), filepath.Join(t.TempDir(), name))
				if err != nil {
					t.Fatal(err)
				}
				if got := everything(t, again); !slices.Equal(got, want) {
					t.Errorf("%s gives %d answers that differ from the %d of the original", name, len(got), len(want))
				}
			}
		})
	}
}
