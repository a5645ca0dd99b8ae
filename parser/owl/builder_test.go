package owl

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/bko/bko/bko"
	"github.com/bko/bko/dl"
)

type fixture struct {
	*Builder
	at      bko.Origin
	a, b, c dl.Term
}

func newFixture(confidence ...string) fixture {
	o := bko.NewOntology()
	at := bko.Origin{File: o.AddFile("f"), Line: 3}
	return fixture{NewBuilder(o, Options{confidence}), at, o.Terms.IRI("e:a"), o.Terms.IRI("e:b"), o.Terms.IRI("e:c")}
}

func (f fixture) check(t *testing.T, want ...string) {
	t.Helper()
	var got []string
	notation := dl.Notation{Terms: f.terms}
	for _, r := range f.ontology.Rules {
		got = append(got, fmt.Sprintf("%s @%.4g", notation.Atom(r.Conclusion), r.P))
	}
	for _, a := range f.ontology.Axioms {
		got = append(got, fmt.Sprintf("%s @%.4g", notation.Axiom(a.Axiom), a.P))
	}
	if err := f.Finish(); err != nil || !slices.Equal(got, want) {
		t.Errorf("got %q (%v), want %q", got, err, want)
	}
}

func probabilities(values ...string) (annotations []Annotation) {
	for _, value := range values {
		annotations = append(annotations, Annotation{Property: Disponte + "probability", Value: value})
	}
	return annotations
}

func TestWrittenProbabilities(t *testing.T) {
	for text, want := range map[string]string{
		".5": "0.5", "\t0.25\n": "0.25", "1": "1", "0": "0", "5E-1": "0.5", "3/4": "0.75",
		"1.5":  "f:3: the probability 1.5 is not between 0 and 1",
		"-0.1": "f:3: the probability -0.1 is not between 0 and 1",
		"NaN":  "f:3: the probability NaN is not between 0 and 1",
		"0/0":  "f:3: the probability 0/0 is not between 0 and 1",
		"0,5":  `f:3: the probability "0,5" is not a number; write it like 0.75`,
	} {
		f := newFixture()
		p, _ := f.Probability(probabilities(text), f.at)
		got := fmt.Sprint(p)
		if err := f.Finish(); err != nil {
			got = err.Error()
		}
		if got != want {
			t.Errorf("%q: got %s, want %s", text, got, want)
		}
	}
}

func TestProbabilityProperties(t *testing.T) {
	f := newFixture("<http://e/full>", "e:short", "bare", "never")
	f.Prefix("e", "http://e/")
	for _, property := range []string{
		"https://sites.google.com/a/unife.it/ml/disponte#probability", "http://sites.google.com/a/unife.it/ml/disponte#probability",
		"http://ml.unife.it/disponte#probability", "https://ml.unife.it/disponte#probability",
		"http://ai.unife.it/disponte#probability", "https://ai.unife.it/disponte#probability",
		"https://sites.google.com/a/unife.it/ml/bundle#probability",
		"http://e/full", "http://e/short", "http://other#bare",
	} {
		if p, _ := f.Probability([]Annotation{{Property: property, Value: "0.3"}}, f.at); p != 0.3 || !f.IsAnnotationProperty(property) {
			t.Errorf("%s gives %v", property, p)
		}
	}
	unknown := Annotation{Property: "http://e/hasConfidence", Value: "0.3"}
	if p, annotated := f.Probability([]Annotation{unknown, unknown}, f.at); p != 1 || annotated {
		t.Errorf("an unknown property gives %v", p)
	}
	f.check(t)
	if n := f.ontology.Notices; len(n) != 2 || !strings.Contains(n[0].Message, "hasConfidence") || !strings.Contains(n[1].Message, "never") {
		t.Errorf("got the notices %v", n)
	}
}

func TestProbabilitiesCombineByStructure(t *testing.T) {
	f := newFixture()
	f.Assertion(dl.Link(f.a, f.b, f.c), probabilities("0.4", "0.3", "0.4"), f.at)
	f.Assertion(dl.Link(f.c, f.terms.Expression(dl.Inverse, f.b), f.a), probabilities("0.5"), f.at)
	f.Assertion(dl.Member(f.a, f.terms.Expression(dl.Not, f.b)), probabilities("0.5"), f.at)
	f.Assertion(dl.Member(f.a, f.b).Negation(), probabilities("0.5"), f.at)
	f.Axiom(dl.Axiom{Kind: dl.DifferentIndividuals, Args: []dl.Term{f.a, f.b}}, probabilities("0.1"), f.at)
	f.Assertion(dl.Link(f.b, dl.SameAs, f.a).Negation(), probabilities("1"), f.at)
	for _, kind := range []dl.AxiomKind{dl.DisjointClasses, dl.SubClass} {
		f.Axiom(dl.Axiom{Kind: kind, Args: []dl.Term{f.a, f.b}}, probabilities("0.2"), f.at)
		f.Axiom(dl.Axiom{Kind: kind, Args: []dl.Term{f.b, f.a}}, probabilities("0.5"), f.at)
	}
	f.check(t, "a b c @0.79", "a not in b @0.75", "a differentFrom b @1", "a disjointWith b @0.6", "a subClassOf b @0.2", "b subClassOf a @0.5")
}

func TestManySameIndividualsShareOneChance(t *testing.T) {
	f := newFixture()
	f.SameIndividuals([]dl.Term{f.a, f.b, f.c}, nil, f.at)
	f.SameIndividuals([]dl.Term{f.a, f.b, f.c}, probabilities("0.5"), f.at)
	f.check(t, "a sameAs b @1", "a sameAs c @1", "equivalentClasses({a}, {b}, {c}) @0.5")
}

func TestBestLabelWinsInAnyOrder(t *testing.T) {
	worstFirst := []Annotation{
		{Property: label, Value: "Hund", Language: "de"},
		{Property: label, Value: "hound", Language: "en-GB"},
		{Property: prefLabel, Value: "canine", Language: "en"},
		{Property: label, Value: "pooch"},
		{Property: label, Value: "dog", Language: "EN"},
	}
	for i, want := range worstFirst {
		f := newFixture()
		for j := range i + 1 {
			f.Annotate(f.a, worstFirst[j], f.at)
			f.Annotate(f.b, worstFirst[i-j], f.at)
		}
		if labels := f.ontology.Labels; labels[f.a] != want.Value || labels[f.b] != want.Value {
			t.Errorf("got %v, want %s", labels, want.Value)
		}
	}
}

func TestNamesOfDifferentThingsStayApart(t *testing.T) {
	f := newFixture()
	terms := []dl.Term{
		f.Blank(1, "x"), f.Blank(2, "x"), f.Blank(1, "x_2"), f.Blank(2, "x_2"),
		f.Variable("urn:a#x"), f.Variable("urn:b#x"), f.Variable("urn:b#x1"),
	}
	if f.Blank(2, "x") != terms[1] || f.Variable("urn:b#x") != terms[5] || len(slices.Compact(slices.Sorted(slices.Values(terms)))) != len(terms) {
		t.Errorf("got %v", terms)
	}
}
