package mapping_test

import (
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/bko/bko/bko"
	"github.com/bko/bko/internal/corpus"
	"github.com/bko/bko/parser/mapping"
)

// tabbed lets a test write a bar for a tab.
func tabbed(text string) string { return strings.ReplaceAll(text, "|", "\t") }

const header = "subject_id|predicate_id|object_id|confidence\n"

func alignment(namespace, cell string) string {
	return `<?xml version="1.0"?>
<rdf:RDF xmlns="` + namespace + `" xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#"><Alignment><map>
<Cell>` + cell + `</Cell></map></Alignment></rdf:RDF>`
}

const (
	namespace = "http://knowledgeweb.semanticweb.org/heterogeneity/alignment#"
	entities  = `<entity1 rdf:resource="a:1"/><entity2 rdf:resource="b:1"/>`
)

// summary gives each row with the prior of its stated reading.
func summary(set *mapping.Set) string {
	var rows []string
	for _, row := range set.Rows {
		rows = append(rows, fmt.Sprintf("%s %s %s %.3g", row.Subject.ID, row.Stated, row.Object.ID, row.Prior[row.Stated]))
	}
	return strings.Join(rows, "; ")
}

type readableCase struct{ name, text, rows, remark string }

func readableCases() []readableCase {
	return []readableCase{
		{"CRLF", strings.ReplaceAll(header+"a:1|skos:exactMatch|b:1|0.8\n", "\n", "\r\n"), "a:1 equivalent b:1 0.8", ""},
		{"any order", "confidence|object_id|subject_id|predicate_id\n0.7|b:1|a:1|skos:closeMatch\n", "a:1 equivalent b:1 0.7", ""},
		{"ragged", header + "a:1|skos:exactMatch|b:1\na:2|skos:exactMatch|b:2|0.6||\n", "a:1 equivalent b:1 0.95; a:2 equivalent b:2 0.6", ""},
		{"blank confidence", header + "a:1|owl:equivalentClass|b:1|\n", "a:1 equivalent b:1 0.95", ""},
		{"no number", header + "a:1|skos:exactMatch|b:1|n/a\n", "a:1 equivalent b:1 0.95", `f:2: the confidence "n/a" counts as missing`},
		{"bounds", header + "a:1|skos:exactMatch|b:1|1\na:2|skos:exactMatch|b:2|0\n", "a:1 equivalent b:1 0.99; a:2 equivalent b:2 0.01", ""},
		{"direction", header + "dog|skos:broadMatch|animal\nanimal|skos:narrowMatch|cat\n", "dog subclass animal 0.95; animal superclass cat 0.95", ""},
		{"denied", "subject_id|predicate_id|predicate_modifier|object_id\na:1|skos:exactMatch|Not|b:1\n", "a:1 equivalent b:1 0.05", ""},
		{"no term", header + "a:1|skos:exactMatch|sssom:NoTermFound\n", "", "f:2: left out, as it says that no term was found"},
		{"other predicate", header + "a:1|rdfs:seeAlso|b:1\na:2|rdfs:seeAlso|b:2\n", "", "says nothing about subsumption (2 rows in all)"},
		{"table", "a:1|b:1|0.1|0.6|0.2|0.1\n", "a:1 superclass b:1 0.6", ""},
		{"table with a heading", "s|o|sub|super|same|none\na:1|b:1|0.7|0.1|0.1|0.1\n", "a:1 subclass b:1 0.7", "f:1: taken for a heading"},
		{"table off the sum", "a:1|b:1|0.1|0.1|0.4|0.1\n", "a:1 equivalent b:1 0.4", "were scaled"},
		{"alignment", alignment(namespace, entities+"<relation>&lt;</relation><measure>0.7</measure>"), "a:1 subclass b:1 0.7", ""},
		{"namespace without #", alignment(strings.TrimSuffix(namespace, "#"), entities+"<relation>=</relation>"), "a:1 equivalent b:1 0.95", ""},
		{"measure of 10", alignment(namespace, entities+"<relation>=</relation><measure>10.0</measure>"), "a:1 equivalent b:1 0.99", "f:3: a measure outside 0 to 1"},
		{"expression", alignment(namespace, `<entity1><Class><and/></Class></entity1><entity2 rdf:resource="b:1"/>`), "", "maps an expression"},
	}
}

func TestReading(t *testing.T) {
	for _, c := range readableCases() {
		t.Run(c.name, func(t *testing.T) {
			set, err := mapping.Parse(t.Context(), "f", []byte(tabbed(c.text)))
			if err != nil {
				t.Fatal(err)
			}
			if got := summary(set); got != c.rows {
				t.Errorf("rows %q, want %q", got, c.rows)
			}
			if got := strings.Join(set.Remarks.Notices("f"), "\n"); !strings.Contains(got, c.remark) || (got == "") != (c.remark == "") {
				t.Errorf("remarks %q, want %q", got, c.remark)
			}
		})
	}
}

func TestFaultsAreLocated(t *testing.T) {
	for _, c := range []struct {
		text    string
		line    int
		message string
	}{
		{" \n", 0, "empty"},
		{header + "a:1\x00|skos:exactMatch|b:1\n", 2, "NUL"},
		{"Dog subClassOf Animal\n", 0, "not mappings"},
		{"subject_id|object_id\na:1|b:1\n", 1, "predicate_id"},
		{header + "a:1|skos:exactMatch|b:1|high\n", 2, "high"},
		{header + "a:1|skos:exactMatch|b:1|85\n", 2, "85"},
		{"subject_id|predicate_id|predicate_modifier|object_id\na:1|skos:exactMatch|Never|b:1\n", 2, "Never"},
		{"#title: x\n#curie_map:\n#  - a\n" + header, 2, "curie_map"},
		{"a:1|b:1|0.1|0.1|0.7|0.1\na:2|b:2|0|0|0|0\n", 2, "all four"},
		{"a:1|b:1|0.1|0.1|0.7|0.1\na:2|b:2|0.5|0.5\n", 2, "equivalent"},
		{alignment(namespace, `<entity1 rdf:resource="a:1"/>`), 3, "entity2"},
		{alignment(namespace, entities+"<measure>most</measure>"), 3, "most"},
	} {
		_, err := mapping.Parse(t.Context(), "f", []byte(tabbed(c.text)))
		if located, ok := errors.AsType[*bko.Error](err); !ok || located.Line != c.line || !strings.Contains(located.Message, c.message) {
			t.Errorf("%q: got %v, want %q at line %d", c.text, err, c.message, c.line)
		}
	}
}

func writeFile(t *testing.T, folder, name, text string) string {
	t.Helper()
	path := filepath.Join(folder, name)
	if err := os.WriteFile(path, []byte(tabbed(text)), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestPrefixesComeFromTheHeaderAndFromBeside(t *testing.T) {
	folder := t.TempDir()
	writeFile(t, folder, "m.sssom.yml", "curie_map:\n  a: http://other/\n  b: http://b/\n")
	path := writeFile(t, folder, "m.sssom.tsv", "# curie_map:|||\r\n#   a: \"http://a/\"|||\r\n# comment: not: YAML|||\r\n"+header+"a:1|skos:exactMatch|b:1\n")
	set, err := mapping.Read(t.Context(), path, nil)
	if err != nil {
		t.Fatal(err)
	}
	if got := fmt.Sprint(set.Prefixes); got != "map[a:http://a/ b:http://b/]" {
		t.Errorf("prefixes %s", got)
	}
}

func TestPublishedFilesAreRead(t *testing.T) {
	for pattern, format := range map[string]mapping.Format{
		"sssom/*/*.sssom.tsv": mapping.SSSOM, "ptables/*.tsv": mapping.ProbabilityTable, "oaei-*/matchers/*.rdf": mapping.Alignment,
	} {
		paths, err := filepath.Glob(corpus.Path(t, "merge/"+pattern))
		if err != nil || len(paths) == 0 {
			t.Fatalf("no files like %s: %v", pattern, err)
		}
		for _, path := range paths {
			set, err := mapping.Read(t.Context(), path, nil)
			if err != nil {
				t.Error(err)
			} else if set.Format != format || len(set.Rows)+len(set.Remarks.Notices(path)) == 0 {
				t.Errorf("%s: %d rows of %s", path, len(set.Rows), set.Format)
			}
		}
	}
	if mapping.IsFile(corpus.Path(t, "merge/oaei-conference/cmt.owl")) {
		t.Error("an ontology is taken for mappings")
	}
}

func FuzzParse(f *testing.F) {
	for _, c := range readableCases() {
		f.Add(tabbed(c.text))
	}
	f.Add(tabbed("#curie_map:\n#  a: http://a/\n" + header))
	f.Fuzz(func(t *testing.T, text string) {
		set, err := mapping.Parse(t.Context(), "f", []byte(text))
		if err != nil {
			if _, ok := errors.AsType[*bko.Error](err); !ok {
				t.Fatalf("the error names no file: %v", err)
			}
			return
		}
		for _, row := range set.Rows {
			if sum := row.Prior.Normalised().Sum(); row.Subject.ID == "" || row.Object.ID == "" || !(math.Abs(sum-1) < 1e-9) {
				t.Fatalf("a row that cannot be weighed: %+v", row)
			}
		}
	})
}
