package bif

import (
	"bytes"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/bko/bko/bko"
	"github.com/bko/bko/internal/corpus"
	"github.com/bko/bko/parser/internal/network/networktest"
)

var read = networktest.Reader(Read)

const garden = `network garden {
}
variable Season {
  type discrete [ 3 ] { été, spring, winter };
}
variable Rain {
  type discrete [ 2 ] { yes, no };
}
probability ( Season ) {
  table 0.333, 0.333, 0.333;
}
probability ( Rain | Season ) {
  (winter) 0.6, 0.4;
  (été) 0.1, 0.9;
  (spring) 0.1, 0.9;
}
`

func dialects() map[string]string {
	return map[string]string{
		"bnlearn": garden,
		"Windows": "\uFEFF" + strings.TrimSpace(strings.ReplaceAll(garden, "\n", "\r\n")),
		"pasted":  strings.NewReplacer(" ", "\u00A0", "winter", "“winter”", "(été", "(e\u0301te\u0301").Replace(garden),
		"JavaBayes": `// Bayesian network
			network "a garden" { property "a; b" ; property note="c;d"; } /* two
			variables */ variable "Season" { //3 values
				type discrete[3] { "été" "spring" "winter" }; property position = (1, 2) ; }
			variable "Rain" { property url = http://example.org/; type discrete[2] { "yes" "no" }; }
			probability ( "Season" ) { table 0.33 0.33 0.33 ; }
			probability ( "Rain" "Season" ) { table .1 1e-1 6E-1 /* no */ +0.9 0.90000000000000000000 0.4 ; }`,
		"defaults, tables first": `PROBABILITY(Rain|Season){Default 0.1 0.9;(winter)0.6,0.4}
			probability(Season){default 0.3333 0.3333 0.3333;}
			Variable Season{type discrete[3]{été,spring,winter}}variable Rain{TYPE DISCRETE[2]{yes,no};};`,
	}
}

func TestDialects(t *testing.T) {
	for name, text := range dialects() {
		t.Run(name, func(t *testing.T) {
			o := read.Must(t, text)
			networktest.Expect(t, o,
				"Season = été: 0.333333333333", "Season = spring: 0.333333333333", "Season = winter: 0.333333333333",
				"Rain = yes | Season = été: 0.1", "Rain = yes | Season = spring: 0.1", "Rain = yes | Season = winter: 0.6",
				"Rain = no | Season = été: 0.9", "Rain = no | Season = spring: 0.9", "Rain = no | Season = winter: 0.4")
			if len(o.Tables) != 2 || len(o.Variables) != 2 || o.Declared(o.Terms.Word("Rain")) != bko.NamedVariable {
				t.Errorf("got %d tables and %d variables", len(o.Tables), len(o.Variables))
			}
		})
	}
}

func TestOddStatesAreKeptWhole(t *testing.T) {
	for _, states := range [][]string{
		{"<5", "12+", "Asy/Patch", ">=7.5"}, {`"(1,999, 20]"`, `"a \"b\""`, `""`},
		{"(0.5_1]", "[0_0.5]", "(1_2)"}, {"very", "very low", "very low indeed"},
	} {
		text := fmt.Sprintf(`variable my age { type discrete [%d] { %s }; } variable B { type discrete [2] { y, n }; }
			probability (my age) { table 1%s; } probability (B | my age) {`, len(states), strings.Join(states, ", "), strings.Repeat(" 0", len(states)-1))
		for i, state := range slices.Backward(states) {
			text += fmt.Sprintf("(%s) %g, %g;", state, float64(i)/4, 1-float64(i)/4)
		}
		o := read.Must(t, text+"}")
		for i, state := range states {
			if unquoted, err := strconv.Unquote(state); err == nil {
				state = unquoted
			}
			if got := o.Terms.Text(o.Variables[0].States[i]); got != state || o.Tables[1].Probabilities[2*i] != float64(i)/4 {
				t.Errorf("%s is read as %s, with %v", state, got, o.Tables[1].Probabilities)
			}
		}
		networktest.Expect(t, read.Must(t, written(t, o)), networktest.Rules(o)...)
	}
}

func TestFlatTableVariesTheLastParentFastest(t *testing.T) {
	o := read.Must(t, `variable A {type discrete[2] {a, b};} variable B {type discrete[2] {a, b};} variable C {type discrete[2] {a, b};}
		probability (A) {table 1 0;} probability (B) {table 1 0;} probability (C | A, B) {table 0 .25 .5 1  1 .75 .5 0;}`)
	if got := o.Tables[2].Probabilities; !slices.Equal(got, []float64{0, 1, .25, .75, .5, .5, 1, 0}) {
		t.Errorf("got %v", got)
	}
}

func TestErrors(t *testing.T) {
	read.Refuses(t, garden, []networktest.Fault{
		{Old: "(été) 0.1, 0.9;", Error: "f:12: the probabilities of Rain given Season = été are missing"},
		{Old: "0.6, 0.4", New: "1.2, -0.2", Error: "f:13: the probability -0.2 of Rain given Season = winter is negative"},
		{Old: "0.1, 0.9", New: "0.1, 0.4", Error: "f:14: the probabilities of Rain given Season = été sum to 0.5"},
		{Old: "0.1, 0.9", New: "0.1, 0.87", Error: "sum to 0.97"},
		{Old: "0.6, 0.4", New: "0,6, 0,4", Error: "f:13: expected 2 probabilities for Rain, found 4"},
		{Old: "0.6, 0.4", New: "NaN, 0.4", Error: `f:13: expected a probability or ";", found "NaN"`},
		{Old: "0.6, 0.4", New: "0.6.1, 0.4", Error: `found "0.6.1"`},
		{Old: "(spring)", New: "(winter)", Error: "f:15: the probabilities of Rain given Season = winter are given twice"},
		{Old: "(spring)", New: "(autumn)", Error: `f:15: "autumn" is not a state of Season`},
		{Old: "(spring)", New: "(spring, yes)", Error: "f:15: expected \")\" after one state for each parent"},
		{Old: "| Season", New: "| Seasons", Error: "f:12: the variable Seasons is not declared"},
		{Old: "| Season", New: "| Rain", Error: "f:12: the table of Rain names Rain twice"},
		{Old: "( Rain | Season )", New: "( Season )", Error: "f:12: Season already has a table on line 9"},
		{Old: "( Season ) {\n  table", New: "( Season | Rain ) {\n  default", Error: "f:12: the network has the cycle Season -> Rain -> Season"},
		{Old: "network garden {", New: "variable Wind { type discrete [1] { calm };", Error: "f:1: the variable Wind has no table"},
		{Old: "variable Rain", New: "variable Season", Error: "f:6: the variable Season was already declared on line 3"},
		{Old: "yes, no", New: "yes, yes", Error: "f:6: the variable Rain has the state yes twice"},
		{Old: "[ 2 ]", New: "[ 3 ]", Error: "f:7: Rain is said to have 3 states, but 2 are listed"},
		{Old: "discrete", New: "continuous", Error: "f:4: expected \"discrete\""},
		{Old: "yes, no", New: `"yes, no`, Error: "f:7: expected a state or \"}\", found a quotation mark that is not closed"},
		{Old: "0.9;\n}", New: "0.9;\n/*", Error: "a comment that is not closed"},
		{Old: "0.9;\n}", New: "0.9;", Error: "found the end of the file"},
		{Old: garden, Error: "f: the file declares no variables"},
	})
}

func TestHugeTableIsRefused(t *testing.T) {
	var text, family string
	for i := range 70 {
		text += fmt.Sprintf("variable v%d {type discrete[2] {a, b};}", i)
		family += fmt.Sprintf(" v%d", i)
	}
	if _, err := read.Try(text + "probability (" + family + ") {default 1 0;}"); err == nil || !strings.Contains(err.Error(), "limit") {
		t.Errorf("got %v", err)
	}
}

func TestCancel(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if err := Read(ctx, strings.NewReader(garden), 0, bko.NewOntology()); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestNumbersAreRoundedCorrectly(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for range 20000 {
		text := strconv.FormatFloat(random.Float64()*math.Pow10(random.IntN(4)-2), 'f', random.IntN(20), 64)
		want, _ := strconv.ParseFloat(text, 64)
		s, got := scanner{text: []byte(text + ";")}, []float64{-1}
		if s.numbers(got); got[0] != want {
			t.Fatalf("%s is read as %v", text, got[0])
		}
	}
}

func unzipped(tb testing.TB, path string) []byte {
	data, err := os.ReadFile(path)
	if err != nil {
		tb.Fatal(err)
	}
	r, err := gzip.NewReader(bytes.NewReader(data))
	if err == nil {
		data, err = io.ReadAll(r)
	}
	if err != nil {
		tb.Fatal(err)
	}
	return data
}

func TestPublicNetworksSurviveWriting(t *testing.T) {
	paths, _ := filepath.Glob(filepath.Join(corpus.Path(t, "bn"), "*.bif.gz"))
	if len(paths) == 0 {
		t.Fatal("no networks")
	}
	for _, path := range paths {
		text := string(unzipped(t, path))
		o := read.Must(t, text)
		same := slices.EqualFunc(o.Tables, read.Must(t, written(t, o)).Tables, func(a, b bko.Table) bool {
			return slices.EqualFunc(a.Probabilities, b.Probabilities, func(p, q float64) bool { return math.Abs(p-q) < 1e-14 })
		})
		if !same || len(o.Tables) != strings.Count(text, "\nvariable ") {
			t.Errorf("%s changed", path)
		}
	}
}

func FuzzRead(f *testing.F) {
	for _, text := range dialects() {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		var out strings.Builder
		if o, err := read.Try(text); err == nil && Write(&out, o) == nil {
			if again := read.Must(t, out.String()); len(again.Tables) != len(o.Tables) {
				t.Errorf("%d tables became %d", len(o.Tables), len(again.Tables))
			}
		}
	})
}

func BenchmarkRead(b *testing.B) {
	for _, name := range []string{"diabetes", "mildew", "munin"} {
		text := unzipped(b, corpus.Path(b, "bn/"+name+".bif.gz"))
		b.Run(name, func(b *testing.B) {
			b.SetBytes(int64(len(text)))
			for b.Loop() {
				if err := Read(b.Context(), bytes.NewReader(text), 0, bko.NewOntology()); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
