// Package networktest helps to test the readers and writers of formats for named variables.
package networktest

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/bko/bko/bko"
	"github.com/bko/bko/dl"
	"github.com/bko/bko/parser/internal/network"
)

// A Reader is the Read function of a format.
type Reader func(context.Context, io.Reader, bko.FileID, *bko.Ontology) error

// Try reads text as the file "f".
func (read Reader) Try(text string) (*bko.Ontology, error) {
	o := bko.NewOntology()
	return o, read(context.Background(), strings.NewReader(text), o.AddFile("f"), o)
}

// Must reads text, and ends the test if it cannot.
func (read Reader) Must(tb testing.TB, text string) *bko.Ontology {
	tb.Helper()
	o, err := read.Try(text)
	if err != nil {
		tb.Fatalf("%v\nin %.600s", err, text)
	}
	return o
}

// A Fault is an edit that spoils a file, and a part of the error that it must cause.
type Fault struct{ Old, New, Error string }

// Refuses checks the error for each fault in an otherwise good text.
func (read Reader) Refuses(t *testing.T, good string, faults []Fault) {
	t.Helper()
	for _, fault := range faults {
		_, err := read.Try(strings.Replace(good, fault.Old, fault.New, 1))
		if placed := (*bko.Error)(nil); !errors.As(err, &placed) || !strings.Contains(err.Error(), fault.Error) {
			t.Errorf("with %q for %q: got %v, want %s", fault.New, fault.Old, err, fault.Error)
		}
	}
}

// Rules spells out the rules and table entries of an ontology, sorted, with IRIs in full.
func Rules(o *bko.Ontology) []string {
	rules := slices.Clone(o.Rules)
	for i := range o.Tables {
		rules = slices.AppendSeq(rules, network.Rules(&o.Tables[i]))
	}
	notation := dl.Notation{Terms: o.Terms, Name: o.Terms.Text}
	texts := make([]string, len(rules))
	for i, rule := range rules {
		texts[i] = notation.Atom(rule.Conclusion)
		for _, condition := range rule.Conditions {
			texts[i] += " | " + notation.Atom(condition)
		}
		texts[i] += fmt.Sprintf(": %.12g", rule.P)
	}
	slices.Sort(texts)
	return texts
}

// Expect checks that an ontology has just these rules, as [Rules] spells them.
func Expect(tb testing.TB, o *bko.Ontology, want ...string) {
	tb.Helper()
	if got := Rules(o); !slices.Equal(got, slices.Sorted(slices.Values(want))) {
		tb.Errorf("got\n%.2000s\nwant\n%.2000s", strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
}

// Rule returns a rule about named variables. Its conclusion and conditions are written "Variable=state".
func Rule(o *bko.Ontology, p float64, states ...string) bko.Rule {
	atoms := make([]dl.Atom, len(states))
	for i, written := range states {
		variable, state, _ := strings.Cut(written, "=")
		atoms[i] = dl.State(o.Terms.Word(variable), o.Terms.Word(state))
	}
	return bko.Rule{Conclusion: atoms[0], Conditions: atoms[1:], Chance: bko.Chance{P: p}}
}
