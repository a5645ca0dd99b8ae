package owlrdf

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/bko/bko/bko"
	"github.com/bko/bko/dl"
	"github.com/bko/bko/parser/owl"
)

type input struct {
	syntax Syntax
	text   string
}

// ttl puts the usual prefixes before Turtle, on its first line.
func ttl(text string) input {
	header := "@prefix : <http://e/> . @prefix dc: <http://purl.org/dc/terms/> . @prefix skos: <http://www.w3.org/2004/02/skos/core#> . "
	for _, p := range standardPrefixes {
		header += fmt.Sprintf("@prefix %s: <%s> . ", p.Name, p.Namespace)
	}
	return input{Turtle, header + text}
}

// load reads files, which it calls f1, f2 and so on.
func load(files ...input) (*bko.Ontology, error) {
	o := bko.NewOntology()
	b := owl.NewBuilder(o, owl.Options{})
	g := NewGraph(b)
	for i, f := range files {
		if _, err := g.Read(context.Background(), strings.NewReader(f.text), f.syntax, "http://e/", o.AddFile(fmt.Sprint("f", i+1))); err != nil {
			return o, err
		}
	}
	if err := g.Finish(context.Background()); err != nil {
		return o, err
	}
	return o, b.Finish()
}

func mustLoad(tb testing.TB, files ...input) *bko.Ontology {
	tb.Helper()
	o, err := load(files...)
	if err != nil {
		tb.Fatal(err)
	}
	return o
}

func mustParse(t *testing.T, text string) float64 {
	x, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
	if err != nil {
		t.Fatal(err)
	}
	return x
}

// contents spells out all that an ontology says, whatever the numbers of its terms.
type contents struct{ *bko.Ontology }

func (c contents) term(t dl.Term) string {
	kind, args := c.Terms.Kind(t), spellEach(c.Terms.Args(t), c.term)
	switch kind {
	case dl.Blank:
		return "_:" + c.Terms.Text(t)
	case dl.And, dl.Or, dl.OneOf:
		slices.Sort(args)
	case dl.Min, dl.Max, dl.Exactly:
		args = append(args, strconv.Itoa(c.Terms.Cardinality(t)))
	}
	return fmt.Sprintf("%d%q%v", kind, c.Terms.Text(t), args)
}

func (c contents) atoms(atoms ...dl.Atom) []string {
	return spellEach(atoms, func(a dl.Atom) string {
		return fmt.Sprint(a.Negated, c.term(a.Subject), c.term(a.Predicate), c.term(a.Object))
	})
}

func (c contents) weight(chance bko.Chance, at bko.Origin) string {
	return fmt.Sprint(chance.P, chance.Count, c.Sources[at.Source])
}

func (c contents) variable(v bko.Variable) string {
	return fmt.Sprint(c.term(v.Name), spellEach(v.States, c.term))
}

func (c contents) lines() []string {
	lines := []string{fmt.Sprint("sources ", c.Sources, c.Vote, len(c.Unused) > 0)}
	for _, r := range c.Rules {
		lines = append(lines, fmt.Sprint("rule ", c.atoms(r.Conclusion), c.atoms(r.Conditions...), c.atoms(r.Unless...), r.Asserted, c.weight(r.Chance, r.Origin)))
	}
	for _, a := range c.Axioms {
		add := func(kind dl.AxiomKind, args ...dl.Term) {
			lines = append(lines, fmt.Sprint("axiom ", kind, spellEach(args, c.term), c.atoms(a.Body...), c.atoms(a.Head...), c.weight(a.Chance, a.Origin)))
		}
		// RDF has these two only in other words.
		switch {
		case (a.Kind == dl.EquivalentClasses || a.Kind == dl.EquivalentRoles) && a.Chance == bko.Certain:
			for i := range a.Args[1:] {
				add(a.Kind, a.Args[i:i+2]...)
			}
		case a.Kind == dl.InverseRoles && c.Terms.Kind(a.Args[0]) == dl.Inverse:
			add(dl.EquivalentRoles, c.Terms.Args(a.Args[0])[0], a.Args[1])
		default:
			add(a.Kind, a.Args...)
		}
	}
	for _, t := range c.Tables {
		lines = append(lines, fmt.Sprint("table ", c.variable(t.Variable), spellEach(t.Parents, c.variable), t.Probabilities, t.Source))
	}
	lines = append(lines, spellEach(c.Variables, c.variable)...)
	// A certain statement that is repeated counts once.
	seen := map[string]bool{}
	return slices.DeleteFunc(lines, func(line string) bool {
		repeated := seen[line]
		seen[line] = strings.HasSuffix(line, c.weight(bko.Certain, bko.Origin{}))
		return repeated
	})
}

// checkRoundTrip writes an ontology, reads it back, and compares everything, in order.
func checkRoundTrip(t *testing.T, o *bko.Ontology) {
	t.Helper()
	var text, again strings.Builder
	if err := WriteTurtle(&text, o); err != nil {
		t.Fatal(err)
	}
	if _ = WriteTurtle(&again, o); again.String() != text.String() {
		t.Error("the same ontology gave two texts")
	}
	back, err := load(input{Turtle, text.String()})
	if err != nil || len(back.Notices) > 0 {
		t.Fatalf("%v %v in\n%.3000s", err, back.Notices, &text)
	}
	if want, got := (contents{o}).lines(), (contents{back}).lines(); !slices.Equal(got, want) {
		i := 0
		for i < min(len(got), len(want))-1 && got[i] == want[i] {
			i++
		}
		t.Fatalf("%d statements came back as %d, first\n%s as\n%s\nunused %v from\n%.3000s", len(want), len(got), want[i], got[i], back.Unused, &text)
	}
	for name := range dl.Term(o.Terms.Len()) {
		if kind := o.Terms.Kind(name); kind.IsName() {
			same := back.Terms.Find(kind, o.Terms.Text(name))
			const inferred = bko.Class | bko.Role
			was, is := o.Declared(name), back.Declared(same)
			if was&^is != 0 || is&^was&^inferred != 0 || o.Labels[name] != back.Labels[same] {
				t.Errorf("%s: declared %b and labelled %q, came back %b and %q", o.Terms.Text(name), was, o.Labels[name], is, back.Labels[same])
			}
		}
	}
}
