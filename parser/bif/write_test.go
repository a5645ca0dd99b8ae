package bif

import (
	"strings"
	"testing"

	"github.com/bko/bko/bko"
	"github.com/bko/bko/dl"
	"github.com/bko/bko/parser/internal/network/networktest"
)

func written(t *testing.T, o *bko.Ontology) string {
	t.Helper()
	var out strings.Builder
	if err := Write(&out, o); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func lawn() *bko.Ontology {
	o := bko.NewOntology()
	rule := func(p float64, states ...string) { o.Rules = append(o.Rules, networktest.Rule(o, p, states...)) }
	rule(0.25, "Rain=yes")
	rule(0.75, "Rain=no")
	rule(0.5, "Hose=on")
	rule(0.50001, "Hose=off")
	rule(0.5, "Wet lawn=yes", "Rain=yes")
	rule(0.5, "Wet lawn=yes", "Rain=yes")
	rule(0.5, "Wet lawn=yes", "Hose=on")
	rule(0.25, "Wet lawn=no", "Rain=yes", "Hose=on")
	rule(0.5, "Wet lawn=no", "Rain=yes", "Hose=off")
	rule(0.5, "Wet lawn=no", "Hose=on", "Rain=no")
	rule(1, "Wet lawn=no", "Rain=no", "Hose=off")
	rule(0.3, "Wet lawn=no", "Rain=no", "Rain=yes")
	return o
}

func TestRulesFillRows(t *testing.T) {
	got := written(t, lawn())
	for _, want := range []string{
		"variable \"Wet lawn\" {\n  type discrete [ 2 ] { yes, no };\n}\n",
		"probability ( Rain ) {\n  table 0.25, 0.75;\n}\n",
		"table 0.499995",
		"( \"Wet lawn\" | Rain, Hose ) {\n  (yes, on) 0.75, 0.25;\n  (yes, off) 0.5, 0.5;\n  (no, on) 0.5, 0.5;\n  (no, off) 0, 1;\n}\n",
	} {
		if !strings.Contains(got, want) {
			t.Errorf("%q is not in\n%s", want, got)
		}
	}
}

func TestWriteSaysWhatItCannotHold(t *testing.T) {
	add := func(o *bko.Ontology, p float64, states ...string) {
		o.Rules = append(o.Rules, networktest.Rule(o, p, states...))
	}
	for want, spoil := range map[string]func(o *bko.Ontology){
		"incomplete network: the probabilities of Rain sum to 0.99999": func(o *bko.Ontology) { o.Rules[0].P = 0.24999 },
		"incomplete network: no rule concludes Sun":                    func(o *bko.Ontology) { add(o, 1, "Shade=no", "Sun=up") },
		"the cycle A -> B -> A":                                        func(o *bko.Ontology) { add(o, 1, "A=a", "B=b"); add(o, 1, "B=b", "A=a") },
		"the negated state":                                            func(o *bko.Ontology) { o.Rules[4].Conditions[0].Negated = true },
		`"unless Rain = yes"`:                                          func(o *bko.Ontology) { o.Rules[2].Unless = o.Rules[4].Conditions },
		"?variables":                                                   func(o *bko.Ontology) { o.Rules[0].Conclusion.Subject = o.Terms.Variable("x") },
		"not about a named variable":                                   func(o *bko.Ontology) { o.Rules[0].Conclusion.Predicate = dl.In },
		`the fact "Rain = yes"`:                                        func(o *bko.Ontology) { o.Rules[0].Asserted = true },
		"one line of plain text":                                       func(o *bko.Ontology) { add(o, 1, "A=a\nb") },
		`sources, such as "vet"`: func(o *bko.Ontology) {
			o.Sources, o.Rules[0].Source = append(o.Sources, bko.Source{Name: "vet"}), 1
		},
		"axioms": func(o *bko.Ontology) {
			o.Axioms = []bko.Axiom{{Axiom: dl.Axiom{Kind: dl.SubClass, Args: []dl.Term{dl.Nothing, dl.Thing}}}}
		},
	} {
		o := lawn()
		spoil(o)
		var out strings.Builder
		if err := Write(&out, o); err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), ".bko") || out.Len() > 0 {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}
