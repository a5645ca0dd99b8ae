package rdf_test

import (
	"archive/tar"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"os"
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/bko/bko/bko"
	"github.com/bko/bko/dl"
	"github.com/bko/bko/internal/corpus"
	"github.com/bko/bko/parser/rdf"
	"github.com/bko/bko/parser/rdf/rdfxml"
	"github.com/bko/bko/parser/rdf/turtle"
)

const suiteBase = "https://w3c.github.io/rdf-tests/rdf/rdf11/"

func TestW3CSuites(t *testing.T) {
	files := untar(t, corpus.Path(t, "owl/w3c-rdf11/rdf11-tests.tar.gz"))
	file := func(read reader, iri string) (*rdf.Document, error) {
		text, ok := files[strings.TrimPrefix(iri, suiteBase)]
		if !ok {
			t.Fatalf("the archive lacks %s", iri)
		}
		doc := rdf.NewStore().NewDocument(path.Base(iri), iri)
		return doc, read(t.Context(), strings.NewReader(text), doc)
	}
	for _, suite := range []struct {
		folder string
		read   reader
		tests  int
	}{{"rdf-turtle", turtle.Read, 313}, {"rdf-n-triples", turtle.ReadNTriples, 70}, {"rdf-xml", rdfxml.Read, 166}} {
		manifest, err := file(turtle.Read, suiteBase+suite.folder+"/manifest.ttl")
		if err != nil {
			t.Fatal(err)
		}
		tests := entries(manifest)
		if len(tests) != suite.tests {
			t.Errorf("%s has %d tests, want %d", suite.folder, len(tests), suite.tests)
		}
		for _, test := range tests {
			got, err := file(suite.read, test["action"])
			var placed *bko.Error
			switch {
			case strings.Contains(test["type"], "Negative"):
				if !errors.As(err, &placed) || placed.Line == 0 {
					t.Errorf("%s: got %v, want an error with a line", test["action"], err)
				}
			case err != nil:
				t.Errorf("%s: %v", test["action"], err)
			case test["result"] != "":
				if want, err := file(turtle.ReadNTriples, test["result"]); err != nil || !isomorphic(got, want) {
					t.Errorf("%s: got\n%v\nwant\n%v (%v)", test["action"], graph(got), graph(want), err)
				}
			}
		}
	}
}

// entries returns the tests of a manifest, each as its values by the local name of the property.
func entries(manifest *rdf.Document) (tests []map[string]string) {
	subjects := map[rdf.Node]map[string]string{}
	for _, t := range manifest.Triples {
		if subjects[t.Subject] == nil {
			subjects[t.Subject] = map[string]string{}
		}
		_, property, _ := strings.Cut(manifest.Text(t.Predicate), "#")
		if subjects[t.Subject][property] = manifest.Text(t.Object); property == "action" {
			tests = append(tests, subjects[t.Subject])
		}
	}
	return tests
}

func untar(t *testing.T, name string) map[string]string {
	f, err := os.Open(name)
	if err != nil {
		t.Fatal(err)
	}
	defer f.Close()
	unzipped, err := gzip.NewReader(f)
	if err != nil {
		t.Fatal(err)
	}
	files := map[string]string{}
	for archive := tar.NewReader(unzipped); ; {
		header, err := archive.Next()
		if errors.Is(err, io.EOF) {
			return files
		}
		text, readErr := io.ReadAll(archive)
		if err != nil || readErr != nil {
			t.Fatal(err, readErr)
		}
		files[path.Clean(header.Name)] = string(text)
	}
}

// graph spells out the distinct triples. Blank nodes, and only they, start with '_'.
func graph(doc *rdf.Document) (triples [][3]string) {
	spell := func(n rdf.Node) string {
		switch doc.Kind(n) {
		case rdf.Blank:
			return fmt.Sprint("_", n)
		case rdf.IRI:
			return "<" + doc.Text(n) + ">"
		}
		return fmt.Sprintf("%q%s@%s", doc.Text(n), strings.TrimPrefix(doc.Datatype(n), dl.XSD+"string"), strings.ToLower(doc.Language(n)))
	}
	for _, t := range doc.Triples {
		if triple := [3]string{spell(t.Subject), spell(t.Predicate), spell(t.Object)}; !slices.Contains(triples, triple) {
			triples = append(triples, triple)
		}
	}
	return triples
}

// isomorphic searches for a one-to-one renaming of blank nodes that turns one graph into the other.
func isomorphic(x, y *rdf.Document) bool {
	from, to := graph(x), graph(y)
	forward, taken := map[string]string{}, map[string]bool{}
	var match func(triple, position int, candidate [3]string) bool
	rest := func(triple int) bool {
		return triple == len(from) || slices.ContainsFunc(to, func(candidate [3]string) bool { return match(triple, 0, candidate) })
	}
	match = func(triple, position int, candidate [3]string) bool {
		if position == len(candidate) {
			return rest(triple + 1)
		}
		a, b := from[triple][position], candidate[position]
		switch {
		case a[0] != '_':
			return a == b && match(triple, position+1, candidate)
		case forward[a] != "" || taken[b] || b[0] != '_':
			return forward[a] == b && match(triple, position+1, candidate)
		}
		forward[a], taken[b] = b, true
		found := match(triple, position+1, candidate)
		forward[a], taken[b] = "", false
		return found
	}
	return len(from) == len(to) && rest(0)
}
