// Package owltest helps to test the readers of OWL's syntaxes.
package owltest

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/bko/bko/bko"
	"github.com/bko/bko/dl"
	"github.com/bko/bko/internal/corpus"
	"github.com/bko/bko/parser/owl"
	"github.com/bko/bko/parser/owl/owlrdf"
)

// A Reader is the Read function of a syntax.
type Reader func(context.Context, io.Reader, bko.FileID, *owl.Builder) (owl.Document, error)

// RDFXML reads RDF/XML, which is mapped to OWL by other code and so can check the rest.
func RDFXML(ctx context.Context, r io.Reader, file bko.FileID, b *owl.Builder) (owl.Document, error) {
	graph := owlrdf.NewGraph(b)
	document, err := graph.Read(ctx, r, owlrdf.RDFXML, "", file)
	return document, errors.Join(err, graph.Finish(ctx))
}

// A Result is what a file held.
type Result struct {
	*bko.Ontology
	owl.Document
}

// Try reads text as the file "f". Results that share their terms spell equal expressions alike.
func (read Reader) Try(terms *dl.Terms, text string) (Result, error) {
	o := bko.NewOntology()
	o.Terms = terms
	b := owl.NewBuilder(o, owl.Options{})
	document, err := read(context.Background(), strings.NewReader(text), o.AddFile("f"), b)
	return Result{o, document}, errors.Join(err, b.Finish())
}

// Must reads text, and ends the test if it cannot.
func (read Reader) Must(tb testing.TB, terms *dl.Terms, text string) Result {
	tb.Helper()
	result, err := read.Try(terms, text)
	if err != nil {
		tb.Fatalf("%v\nin %.600s", err, text)
	}
	return result
}

// Refuses checks that each text, put in place of the %s of frame, gives an error that holds the text it maps to.
func (read Reader) Refuses(t *testing.T, frame string, errorsByText map[string]string) {
	t.Helper()
	for text, want := range errorsByText {
		_, err := read.Try(dl.NewTerms(), fmt.Sprintf(frame, text))
		if placed := (*bko.Error)(nil); !errors.As(err, &placed) || !strings.Contains(err.Error(), want) {
			t.Errorf("%.200s: got %.300v, want %s", text, err, want)
		}
	}
}

// Fuzz checks that whatever is read without an error can be spelt out.
func (read Reader) Fuzz(f *testing.F, seeds ...string) {
	for _, seed := range seeds {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if result, err := read.Try(dl.NewTerms(), text); err == nil && slices.Contains(result.Statements(), "") {
			t.Error("a statement is empty")
		}
	})
}

// Statements spells out the axioms and assertions with their local names, sorted and without repeats.
func (r Result) Statements() []string { return r.spell(dl.Notation{Terms: r.Terms}) }

func (r Result) spell(notation dl.Notation) (texts []string) {
	add := func(text string, chance bko.Chance) {
		if !chance.IsCertain() {
			text = fmt.Sprintf("P(%s) = %.6g", text, chance.P)
		}
		texts = append(texts, text)
	}
	for _, rule := range r.Rules {
		add(notation.Atom(owl.AssertionKey(r.Terms, rule.Conclusion)), rule.Chance)
	}
	for _, axiom := range r.Axioms {
		switch axiom.Kind {
		case dl.EquivalentClasses, dl.DisjointClasses, dl.EquivalentRoles, dl.DisjointRoles, dl.InverseRoles, dl.DifferentIndividuals:
			axiom.Args = slices.Sorted(slices.Values(axiom.Args))
		}
		add(notation.Axiom(axiom.Axiom), axiom.Chance)
	}
	slices.Sort(texts)
	return slices.Compact(texts)
}

// Expect checks that the statements are just those on the lines of want.
func (r Result) Expect(tb testing.TB, want string) {
	tb.Helper()
	var lines []string
	for line := range strings.Lines(strings.TrimSpace(want)) {
		lines = append(lines, strings.TrimSpace(line))
	}
	slices.Sort(lines)
	compare(tb, r.Statements(), lines)
}

// ExpectSame checks that two results which share their terms have the same statements, IRIs and all.
func (r Result) ExpectSame(tb testing.TB, want Result) {
	tb.Helper()
	notation := dl.Notation{Terms: r.Terms, Name: r.Terms.Text}
	compare(tb, r.spell(notation), want.spell(notation))
}

func compare(tb testing.TB, got, want []string) {
	tb.Helper()
	without := func(texts, others []string) string {
		return strings.Join(slices.DeleteFunc(slices.Clone(texts), func(text string) bool {
			_, found := slices.BinarySearch(others, text)
			return found
		}), "\n")
	}
	if !slices.Equal(got, want) {
		tb.Errorf("unexpected:\n%.3000s\nmissing:\n%.3000s", without(got, want), without(want, got))
	}
}

// Public returns the text of a file of the public test data.
func Public(tb testing.TB, name string) string {
	tb.Helper()
	text, err := os.ReadFile(corpus.Path(tb, name))
	if err != nil {
		tb.Fatal(err)
	}
	return string(text)
}
