package oracle

import (
	"errors"
	"slices"
	"strings"
	"testing"
)

func TestEntailment(t *testing.T) {
	for _, test := range []struct {
		name, text string
		want       []float64
		err        error
	}{
		{name: "an anonymous witness", want: []float64{0.8, 1}, text: `
			P(ann in Parent) = 0.8
			Parent subClassOf hasChild some Child
			Child subClassOf Person
			hasChild some Person subClassOf Carer
			# ask ann in Carer
			# ask Parent subClassOf Carer`},
		{name: "an endless chain of witnesses", want: []float64{0.5, 0}, text: `
			ann in Person
			P(Person subClassOf has some Person) = 0.5
			has some (has some (has some Person)) subClassOf Old
			transitive has
			# ask ann in Old
			# ask ann has ann`},
		{name: "witnesses of one expression stay apart", want: []float64{0.3, 0}, text: `
			ann in Owner
			bob in Owner
			P(ann in Kind) = 0.3
			Owner subClassOf owns some Dog
			Kind subClassOf owns only Calm
			owns some Calm subClassOf Happy
			# ask ann in Happy
			# ask bob in Happy`},
		{name: "a functional role names the witness", want: []float64{0.2}, text: `
			ann in Owner
			Owner subClassOf owns some Dog
			P(functional owns) = 0.5
			P(ann owns rex) = 0.4
			# ask rex in Dog`},
		{name: "a chain through a witness to a value", want: []float64{0.6, 0.6}, text: `
			P(ann in Parent) = 0.6
			Parent subClassOf has some (livesIn value rome)
			has o livesIn subPropertyOf visits
			inverse visits some Parent subClassOf Busy
			# ask ann visits rome
			# ask rome in Busy`},
		{name: "a witness that cannot exist", want: []float64{1.0 / 3, 1.0 / 3}, text: `
			P(ann in Owner) = 0.5
			Owner subClassOf owns some Dog
			P(owns range Cat) = 0.5
			Cat disjointWith Dog
			# ask ann in Owner
			# ask Owner subClassOf Cat`},
		{name: "rivals", err: ErrOutside, text: "functional owns\nP(ann owns rex) = 0.5\nP(ann owns tom) = 0.5"},
		{name: "not Horn", err: ErrOutside, text: "not Cat subClassOf Dog"},
	} {
		got, err := Entailment(mustParse(t, test.text))
		if !errors.Is(err, test.err) || !slices.EqualFunc(got, test.want, near) {
			t.Errorf("%s: got %v, %v, want %v, %v", test.name, got, err, test.want, test.err)
		}
	}
}

// withoutWitnesses keeps the axioms that Evaluate covers.
func withoutWitnesses(c Case) Case {
	c.Axioms = keep(c.Axioms, func(a Axiom) bool {
		_, err := a.clauses()
		return err == nil
	})
	return c
}

func TestTheTwoOraclesAgree(t *testing.T) {
	compared := 0
	for seed := range uint64(400) {
		c, _ := RandomHorn(seed, AllConstructs)
		c = withoutWitnesses(c)
		c.Questions = newWriter(seed, 0).hornQuestions(c.Model)
		want, err1 := Entailment(c)
		got, err2 := Evaluate(c)
		if err1 != nil || err2 != nil {
			continue
		}
		compared++
		if !slices.EqualFunc(got.Answers, want, func(a Answer, p float64) bool { return near(a.True, p) }) {
			t.Fatalf("seed %d: got %+v, want %v\n%v", seed, got, want, c)
		}
	}
	if compared < 300 {
		t.Errorf("only %d cases were compared", compared)
	}
}

func TestEachConstructMatters(t *testing.T) {
	const cases = 300
	counts := map[string]int{}
	words := []string{"some", "only", "inverse", " o ", "transitive", "functional", "disjointWith", "value"}
	for seed := range uint64(cases) {
		c, answers := RandomHorn(seed, AllConstructs)
		for _, word := range words {
			less := c
			less.Axioms = keep(c.Axioms, func(a Axiom) bool { return !strings.Contains(a.String(), word) })
			if other, err := Entailment(less); err == nil && !slices.EqualFunc(answers, other, near) {
				counts[word]++
			}
		}
	}
	t.Log(counts)
	for _, word := range words {
		if counts[word] < cases/50 {
			t.Errorf("%q changes an answer in only %d of %d cases", word, counts[word], cases)
		}
	}
}

func BenchmarkRandomHorn(b *testing.B) {
	for seed := uint64(0); b.Loop(); seed++ {
		RandomHorn(seed, AllConstructs)
	}
}
