package oracle

import (
	"errors"
	"fmt"
	"math"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"
)

func near(a, b float64) bool { return math.Abs(a-b) < 1e-9 }

func sameAnswer(a, b Answer) bool { return near(a.True, b.True) && near(a.False, b.False) }

func mustParse(t *testing.T, text string) Case {
	t.Helper()
	c, err := Parse(text)
	if err != nil {
		t.Fatal(err)
	}
	return c
}

// Each paragraph of these files is a title, then a case with its values after "=>".
func TestWorkedValues(t *testing.T) {
	for _, path := range []string{"testdata/worked.txt", "testdata/readings.txt"} {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		for paragraph := range strings.SplitSeq(strings.TrimSpace(string(text)), "\n\n") {
			lines := strings.Split(paragraph, "\n")
			t.Run(lines[0], func(t *testing.T) { checkValues(t, lines[1:]) })
		}
	}
}

func checkValues(t *testing.T, lines []string) {
	isValue := func(line string) bool { return strings.HasPrefix(line, "=>") }
	got, err := Evaluate(mustParse(t, strings.Join(slices.DeleteFunc(slices.Clone(lines), isValue), "\n")))
	if err != nil || (got.Refused != "") != slices.Contains(lines, "=> refused") {
		t.Fatalf("got %+v, %v", got, err)
	}
	var want []Answer
	for _, line := range keep(lines, isValue) {
		scan := func(format string, numbers ...any) bool {
			_, err := fmt.Sscanf(line, format, numbers...)
			return err == nil
		}
		switch p, q := 0.0, 0.0; {
		case scan("=> %g %g", &p, &q):
			want = append(want, Answer{p, q})
		case scan("=> evidence %g", &p) && near(p, got.EvidenceProbability):
		case scan("=> contradiction %g", &p) && near(p, got.Contradiction):
		case line != "=> refused":
			t.Errorf("got %+v, want %s", got, line)
		}
	}
	if !slices.EqualFunc(got.Answers, want, sameAnswer) {
		t.Errorf("got %v, want %v", got.Answers, want)
	}
}

func TestNoVerdict(t *testing.T) {
	for text, want := range map[string]error{
		"Parent subClassOf has some Child":                                      ErrOutside,
		"Cat equivalentTo Dog\n# given tom in Cat\n# given tom in Dog":          ErrOpen,
		"P(?x knows ?y) = 0.5\nann in Cat\nbob in Cat\ncy in Cat\neve in Cat\n": ErrTooLarge,
	} {
		if _, err := Evaluate(mustParse(t, text)); !errors.Is(err, want) {
			t.Errorf("%s: got %v, want %v", text, err, want)
		}
	}
}

func TestRevise(t *testing.T) {
	c := mustParse(t, `
		Cat disjointWith Dog
		P(tom in Cat) = 0.6
		P(tom in Dog) = 0.3
		P(Cat subClassOf Pet) = 0.75`)
	const axiom = " [Cat subClassOf Pet]"
	for _, test := range []struct {
		over []Atom
		want []string
	}{
		{nil, []string{
			"0.450 [tom in Cat tom in Pet tom not in Dog]" + axiom + " true",
			"0.225 [tom in Dog tom not in Cat]" + axiom + " false",
			"0.150 [tom in Cat tom not in Dog] [] false",
			"0.075 []" + axiom + " false",
			"0.075 [tom in Dog tom not in Cat] [] false",
			"0.025 [] [] false",
		}},
		{[]Atom{member("tom", "Pet")}, []string{"0.550 [] [] false", "0.450 [tom in Pet] [] true"}},
	} {
		worlds, err := Revise(c, test.over...)
		var got []string
		for _, w := range worlds {
			got = append(got, fmt.Sprintf("%.3f %v %v %v", w.Probability, w.Statements, w.Axioms, w.Complete))
		}
		if err != nil || len(got) == 0 || got[0] != test.want[0] || !slices.Equal(sortedSet(got), sortedSet(test.want)) {
			t.Errorf("got %q, %v, want %q", got, err, test.want)
		}
	}
}

func TestShrink(t *testing.T) {
	c := mustParse(t, "Cat disjointWith Dog\nDog subClassOf Pet\nrex in Dog\ntom in Cat\ntom in Dog\n# ask rex in Dog\n# ask tom in Cat")
	got := Shrink(c, func(c Case) bool {
		result, _ := Evaluate(c)
		return result.Refused == "no consistent world"
	})
	if want := "Cat disjointWith Dog\ntom in Cat\ntom in Dog\n# ask tom in Cat\n"; got.String() != want {
		t.Errorf("got\n%vwant\n%v", got, want)
	}
}

func FuzzParse(f *testing.F) {
	for seed := range uint64(10) {
		c, _ := Random(seed)
		horn, _ := RandomHorn(seed, AllConstructs)
		f.Add(c.String())
		f.Add(horn.String())
	}
	f.Fuzz(func(t *testing.T, text string) {
		c, err := Parse(text)
		if err != nil || slices.ContainsFunc(strings.Fields(text), func(word string) bool { return strings.EqualFold(word, "nan") }) {
			return
		}
		if again, err := Parse(c.String()); err != nil || !reflect.DeepEqual(c, again) {
			t.Errorf("%q reads back as %q, %v", c, again, err)
		}
	})
}
