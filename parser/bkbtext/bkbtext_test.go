package bkbtext

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/bko/bko/bko"
	"github.com/bko/bko/dl"
	"github.com/bko/bko/internal/corpus"
	"github.com/bko/bko/parser/bif"
	"github.com/bko/bko/parser/internal/network/networktest"
)

var read = networktest.Reader(Read)

const garden = `COMPONENTS: 2

14 (A) Rain 2 day
	STATES: 2
		  3 yes
		  2 no

10 rex in Dog
	STATES: 2
		  4 true
		  5 false

14 (A) Rain 2 day
	 3 yes
		SUPPORTS: 2
			0.6 TAIL: 2
				6 Season 3 été
				10 rex in Dog 5 false
			1e-05 TAIL: 0
10 rex in Dog
	 4 true
		SUPPORTS: 1
			1 TAIL: 0

FREE_SUPPORTS:
`

func written(t *testing.T, o *bko.Ontology) string {
	t.Helper()
	var out strings.Builder
	if err := Write(&out, o); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func TestRead(t *testing.T) {
	for _, edits := range [][]string{
		{}, {"\n", " \r\n"}, {"\n", "\r"}, {"\t", "\u00A0"}, {"0.6", "0,6", "TAIL", "tail"},
		{"3 été", "5 été"}, {"été", "e\u0301te\u0301"}, {"3 été", "7 été"},
	} {
		o := read.Must(t, strings.NewReplacer(edits...).Replace(garden))
		networktest.Expect(t, o, "(A) Rain 2 day = yes | Season = été | rex not in Dog: 0.6", "(A) Rain 2 day = yes: 1e-05", "rex in Dog: 1")
		if len(o.Variables) != 2 || o.Rules[1].Line != 19 || len(o.Notices) > 0 || o.Declared(o.Terms.Word("Dog")) != bko.Class {
			t.Errorf("with %q: got %v, %v and %v", edits, o.Variables, o.Rules, o.Notices)
		}
	}
}

func TestOnlyTrueAndFalseMakeAStatement(t *testing.T) {
	for _, edits := range [][]string{{"4 true", "3 yes"}, {"rex in Dog", "rex is a D"}, {"rex in Dog", "123 in Dog"}} {
		if o := read.Must(t, strings.NewReplacer(edits...).Replace(garden)); o.Rules[2].Conclusion.Predicate != dl.Is {
			t.Errorf("with %q: got %v", edits, networktest.Rules(o))
		}
	}
}

func TestErrors(t *testing.T) {
	read.Refuses(t, garden, []networktest.Fault{
		{Old: "0.6", New: "1.6", Error: `f:16: "1.6" is not a probability`},
		{Old: "6 Season", New: "7 Season", Error: "f:17: expected a variable and its state, but the lengths"},
		{Old: "TAIL: 2", New: "TAIL: 3", Error: "f:19: expected a variable and its state, found"},
		{Old: "TAIL: 2", New: "TAIL: 1", Error: "f:18: expected a support"},
		{Old: "SUPPORTS: 2", New: "SUPPORTS: 1", Error: "f:19: expected a variable, a state or FREE_SUPPORTS:"},
		{Old: "COMPONENTS: 2", New: "COMPONENTS: 1", Error: "f:9: more variables are declared"},
		{Old: "COMPONENTS: 2", New: "COMPONENTS: 2000000000", Error: `f:14: expected "STATES:"`},
		{Old: "Dog 5 false", New: "Dog 5 maybe", Error: `f:18: "rex in Dog" is true or false`},
		{Old: "1 TAIL: 0\n\nFREE_SUPPORTS:\n", Error: "found the end of the file"},
		{Old: garden, Error: `expected "COMPONENTS:"`},
	})
}

func TestAnOddEndIsNoticed(t *testing.T) {
	for _, text := range []string{strings.TrimSuffix(garden, "FREE_SUPPORTS:\n"), garden + "0.5 TAIL: 0"} {
		if o := read.Must(t, text); len(o.Notices) != 1 {
			t.Errorf("got %v", o.Notices)
		}
	}
}

func TestStatementsSurviveWriting(t *testing.T) {
	o := bko.NewOntology()
	ts := o.Terms
	ann, rex, owns := ts.Word("ann"), ts.IRI("http://example.org/rex"), ts.Word("owns")
	for _, atom := range []dl.Atom{
		dl.Member(rex, ts.Word("Dog")), dl.Member(ts.Word("o'brien\n"), ts.Word("in")), dl.Member(rex, dl.Nothing),
		dl.Link(ann, owns, rex).Negation(), dl.Link(ann, dl.SameAs, ts.Intern(dl.Blank, "b 1")), dl.Link(ann, ts.Word("in"), ts.Word("42")),
		dl.Link(ann, owns, ts.Literal("42", dl.XSD+"int")), dl.Link(ann, owns, ts.Literal("1", dl.XSD+"boolean")),
		dl.Link(ann, owns, ts.Literal("a \"b\"", "")), dl.Link(ann, owns, ts.TaggedString("é", "fr")),
		dl.Link(ann, owns, ts.Literal("0.5", dl.XSD+"float")),
	} {
		o.Rules = append(o.Rules, bko.Rule{Conclusion: atom, Conditions: []dl.Atom{dl.Member(ann, dl.Thing)}, Chance: bko.Chance{P: 0.1}})
	}
	o.Rules = append(o.Rules, networktest.Rule(o, 0.5, "fish in tank=true"), networktest.Rule(o, 0.5, "fish in tank=false", " padded ="))
	text := written(t, o)
	networktest.Expect(t, read.Must(t, text), networktest.Rules(o)...)
	if want := "\n33 ann owns <http://example.org/rex>\n\tSTATES: 2\n\t\t  4 true\n\t\t  5 false\n"; !strings.Contains(text, want) {
		t.Errorf("%q is not in\n%s", want, text)
	}

	// Read beside the original, the anonymous individual is another one.
	if err := Read(t.Context(), strings.NewReader(text), o.AddFile("g"), o); err != nil {
		t.Fatal(err)
	}
	if rules := networktest.Rules(o); len(slices.Compact(rules)) != len(rules)/2+1 {
		t.Errorf("got %q", networktest.Rules(o))
	}
}

func TestTablesAndInversesAreWritten(t *testing.T) {
	o := networktest.Reader(bif.Read).Must(t, `variable A {type discrete[2] {a, b};} variable B {type discrete[2] {c, d};}
		probability (A) {table 1 0;} probability (B | A) {(a) .25 .75; (b) .5 .5;}`)
	want := append(networktest.Rules(o), "ann owns rex: 1")
	ts := o.Terms
	o.Rules = []bko.Rule{{Conclusion: dl.Link(ts.Word("rex"), ts.Expression(dl.Inverse, ts.Word("owns")), ts.Word("ann")), Chance: bko.Certain}}
	networktest.Expect(t, read.Must(t, written(t, o)), want...)
}

func TestWriteSaysWhatItCannotHold(t *testing.T) {
	for want, spoil := range map[string]func(o *bko.Ontology, membership *dl.Atom){
		"?variables":          func(o *bko.Ontology, a *dl.Atom) { a.Subject = o.Terms.Variable("x") },
		`"rex in not Dog"`:    func(o *bko.Ontology, a *dl.Atom) { a.Object = o.Terms.Expression(dl.Not, a.Object) },
		`"someone in Dog"`:    func(o *bko.Ontology, a *dl.Atom) { a.Subject = o.Terms.NewFresh(dl.Witness, "someone") },
		"a variable of that ": func(o *bko.Ontology, a *dl.Atom) { *a = dl.State(o.Terms.Word("rex in Dog"), a.Object) },
	} {
		o := read.Must(t, garden)
		spoil(o, &o.Rules[2].Conclusion)
		var out strings.Builder
		if err := Write(&out, o); err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), ".bko") || out.Len() > 0 {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestPublicBKBsSurviveWriting(t *testing.T) {
	paths, _ := filepath.Glob(filepath.Join(corpus.Path(t, "bkb"), "*.bkb"))
	if len(paths) == 0 {
		t.Fatal("no BKBs")
	}
	for _, path := range paths {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		o := read.Must(t, string(text))
		if want := strings.Count(string(text), "TAIL:"); len(o.Rules) != want || len(o.Notices) > 0 {
			t.Errorf("%s: %d of %d rules, and %v", path, len(o.Rules), want, o.Notices)
		}
		networktest.Expect(t, read.Must(t, written(t, o)), networktest.Rules(o)...)
	}
}

func FuzzRead(f *testing.F) {
	f.Add(garden)
	f.Add(strings.ReplaceAll(garden, "10 rex in Dog", `22 _:b 'a\n' "1"^^<urn:t>`))
	f.Fuzz(func(t *testing.T, text string) {
		var out strings.Builder
		if o, err := read.Try(text); err == nil && Write(&out, o) == nil {
			networktest.Expect(t, read.Must(t, out.String()), networktest.Rules(o)...)
		}
	})
}
