package reasoner_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/bko/bko/fusion/align"
	"github.com/bko/bko/reasoner"
)

func temporaryFile(tb testing.TB, name, text string) string {
	tb.Helper()
	path := filepath.Join(tb.TempDir(), name)
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		tb.Fatal(err)
	}
	return path
}

func mappingQuery(paths ...string) (query reasoner.AlignQuery) {
	for _, path := range paths {
		query.Mappings = append(query.Mappings, reasoner.SourceFile{Path: path})
	}
	return query
}

func alignment(tb testing.TB, model *reasoner.Model, query reasoner.AlignQuery) *reasoner.Alignment {
	tb.Helper()
	result, err := model.Align(tb.Context(), query)
	if err != nil {
		tb.Fatal(err)
	}
	return result
}

// sssomFile takes rows of a subject, a predicate, an object, a confidence and a modifier, with spaces between.
func sssomFile(tb testing.TB, rows string) string {
	tb.Helper()
	text := "subject_id predicate_id object_id confidence predicate_modifier; " + rows
	return temporaryFile(tb, "m.sssom.tsv", strings.NewReplacer("; ", "\n", " ", "\t").Replace(text))
}

func TestAlign(t *testing.T) {
	for _, c := range []struct {
		name       string
		ontologies []string
		rows       string
		given      []string
		// best has the readings of the merge. clash is about the last mapping.
		best, clash, notice string
	}{
		{name: "the object of broadMatch is broader", rows: "dog broadMatch animal", best: "subclass"},
		{name: "a denial", rows: "a:1 exactMatch b:1 0.9 Not", best: "unrelated"},
		{
			name: "two sure mappings clash", rows: "a:1 exactMatch b:1 1; a:1 exactMatch b:2 1", given: []string{"a:1 equivalentTo b:1"},
			best: "equivalent unrelated", clash: "would make b:1 and b:2 equivalent within one ontology",
		},
		{
			name: "disjointness", ontologies: []string{"Cat disjointWith Dog", "Puppy subClassOf Hound"}, rows: "Hound exactMatch Dog 0.9; Puppy broadMatch Cat 0.8",
			best: "equivalent unrelated", clash: "Puppy unsatisfiable, given Cat disjointWith Dog",
		},
		{
			name: "a file is an ontology", ontologies: []string{"Cat subClassOf Pet", "Chat subClassOf Bete"}, rows: "Cat exactMatch Chat 0.9; Pet exactMatch Chat 0.6",
			best: "equivalent superclass", clash: "equivalent within one ontology",
		},
		{
			name: "three ontologies", ontologies: []string{"A1 disjointWith A2", "B subClassOf Thing", "C subClassOf Thing"},
			rows: "A1 exactMatch B 0.9; B exactMatch C 0.9; C exactMatch A2 0.7", best: "equivalent equivalent unrelated", clash: "unsatisfiable",
		},
		{
			name: "properties", ontologies: []string{"owns domain Person; Person disjointWith Firm", "holds domain Company"},
			rows: "Company exactMatch Firm 0.9; holds exactMatch owns 0.7", best: "equivalent unrelated", clash: "unsatisfiable",
		},
		{
			name: "a class is no property", ontologies: []string{"owns domain Person"}, rows: "owns exactMatch Person",
			notice: ":2: left out, as it joins different kinds of entity",
		},
		{
			name: "already incoherent", ontologies: []string{"Bat subClassOf Bird; Bat subClassOf Beast; Bird disjointWith Beast", "Oiseau subClassOf Animal"},
			rows: "Bird exactMatch Oiseau", best: "equivalent", notice: "already incoherent: 1 class is unsatisfiable without any mapping: Bat",
		},
		{
			name: "uncertain axioms", ontologies: []string{"P(Cat disjointWith Dog) = 0.9"}, rows: "x:1 broadMatch Cat; x:1 broadMatch Dog",
			best: "subclass subclass", notice: "1 uncertain statement takes no part",
		},
		{name: "a decision the other way round", rows: "a:1 exactMatch b:1", given: []string{"b:1 properSubClassOf a:1"}, best: "superclass"},
		{
			name: "a decision on a new pair", rows: "a:1 exactMatch b:1; b:1 exactMatch c:1 0.6", given: []string{"a:1 unrelatedTo c:1"},
			best: "equivalent unrelated unrelated",
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			var paths, best []string
			for _, text := range c.ontologies {
				paths = append(paths, temporaryFile(t, "o.bko", strings.ReplaceAll(text, "; ", "\n")))
			}
			query := mappingQuery(sssomFile(t, c.rows))
			query.Given = c.given
			result, clash := alignment(t, loadFiles(t, paths...), query), ""
			for _, m := range result.Mappings {
				best, clash = append(best, m.Best.String()), m.Clash
			}
			if got := strings.Join(best, " "); got != c.best || !strings.Contains(clash, c.clash) {
				t.Errorf("got %q and the clash %q, want %q and %q", got, clash, c.best, c.clash)
			}
			if notices := strings.Join(result.Notices, "\n"); !strings.Contains(notices, c.notice) {
				t.Errorf("notices %q, want %q", notices, c.notice)
			}
		})
	}
}

func TestAlignWeighsSureMappingsThatClash(t *testing.T) {
	result := alignment(t, loadFiles(t), mappingQuery(sssomFile(t, "a:1 exactMatch b:1 1; a:1 exactMatch b:2 1")))
	for _, m := range result.Mappings {
		if want := 0.99 * 0.01 / (1 - 0.99*0.99); !m.Exact || !near(m.Posterior[align.Equivalent], want) || !strings.Contains(m.Clash, "b:1 and b:2 equivalent") {
			t.Errorf("got %+v, want %v and the clash", m, want)
		}
	}
}

func TestAlignRefusesImpossibleDecisions(t *testing.T) {
	model, table := loadFiles(t), temporaryFile(t, "m.tsv", "a:1\tb:1\t0\t0.1\t0.8\t0.1\na:1\tb:2\t0.1\t0.1\t0.7\t0.1\n")
	for given, want := range map[string]string{
		"a:1 equivalentTo b:1; a:1 equivalentTo b:2": "no merge is coherent",
		"a:1 equivalentTo b:1; b:1 unrelatedTo a:1":  "contradict each other",
		"a:1 properSubClassOf b:1":                   "has the prior 0",
		"a:1 equivalentTo c:9":                       `no ontology or mapping has "c:9"`,
	} {
		query := mappingQuery(table)
		query.Given = strings.Split(given, "; ")
		if _, err := model.Align(t.Context(), query); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", given, err, want)
		}
	}
}
