package pybkb

import (
	"os"
	"strings"
	"testing"

	"github.com/bko/bko/internal/corpus"
	"github.com/bko/bko/parser/internal/network/networktest"
)

var read = networktest.Reader(Read)

const garden = `{"Name": "garden", "Extra": [{"a": null}],
"Instatiation Nodes": {"Rain": ["yes", "no"], "Unused": [1]},
"Support Nodes": [
  {"Head": {"Rain": "yes"}, "Probability": 0.6, "Tail": {"Month": 12, "Cloudy": true}},
  {"Probability": 1, "Head": {"Month": 12}, "Tail": {}}
]}`

func TestRead(t *testing.T) {
	for _, text := range []string{garden, strings.NewReplacer("Instatiation", "instantiation", "\n", "\r\n").Replace(garden)} {
		o := read.Must(t, text)
		networktest.Expect(t, o, "Rain = yes | Month = 12 | Cloudy = true: 0.6", "Month = 12: 1")
		if len(o.Variables) != 4 || len(o.Variables[0].States) != 2 || o.Rules[0].Line != 4 || o.Rules[1].Line != 5 {
			t.Errorf("got %v and %v", o.Variables, o.Rules)
		}
	}
}

func TestErrors(t *testing.T) {
	read.Refuses(t, garden, []networktest.Fault{
		{Old: "0.6", New: "1.5", Error: `f:4: "1.5" is not a probability`},
		{Old: `"Probability": 1, `, Error: "f:5: the support node that ends here needs"},
		{Old: `{"Month": 12},`, New: `{"Month": 12, "Day": 1},`, Error: `a "Head" of one variable`},
		{Old: `"Tail": {}`, New: `"Tails": {}`, Error: `f:5: a support node has "Head", "Probability" and "Tail", but not "Tails"`},
		{Old: "true", New: "[1]", Error: "f:4: a state of Cloudy must be"},
		{Old: `"Head"`, New: "“Head”", Error: "f:4: malformed JSON: it needs straight quotes"},
		{Old: "Support Nodes", New: "Nodes", Error: "not a pybkb file"},
		{Old: "\n]}", Error: "ends in the middle"},
		{Old: "\n]}", New: "]} {}", Error: "more text after"},
		{Old: "null", New: strings.Repeat("[", 20000), Error: "f:1: malformed JSON"},
	})
}

func TestPublicExport(t *testing.T) {
	text, err := os.ReadFile(corpus.Path(t, "bkb/pybkb-export.json"))
	if err != nil {
		t.Fatal(err)
	}
	networktest.Expect(t, read.Must(t, string(text)),
		"RV_1 = 2: 0.905755126054", "RV_2 = 0: 0.961779626128", "RV_3 = 0 | RV_2 = 0 | RV_1 = 2: 0.370656414951")
}

func FuzzRead(f *testing.F) {
	f.Add(garden)
	f.Fuzz(func(t *testing.T, text string) {
		o, _ := read.Try(text)
		for _, rule := range o.Rules {
			if !(rule.P >= 0 && rule.P <= 1) {
				t.Errorf("a rule has the probability %v", rule.P)
			}
		}
	})
}
