package reasoner_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/bko/bko/dl"
	"github.com/bko/bko/reasoner"
)

func describeTrait(model *reasoner.Model, trait reasoner.Trait) string {
	terms := model.Ontology().Terms
	return strings.TrimSpace(map[bool]string{true: "not "}[trait.Negated] + terms.Text(trait.Predicate) + " " + terms.Text(trait.Object))
}

func TestStatistics(t *testing.T) {
	dogs := reasoner.Survey{Classes: []string{"Dog"}}
	for _, c := range []struct {
		name, model string
		survey      reasoner.Survey
		want        string
	}{
		{"after saturation", "Pug subClassOf Dog; owns range Pet; a in Pug; b in Dog; ann owns a", dogs, "Dog 2; in Pet 1; in Pug 1"},
		{"uncertain memberships", "P(a in Dog) = 0.5; a in Pet; b in Dog; P(b in Pet) = 0.2", dogs, "Dog 1.5; in Pet 0.7"},
		{"independent", "P(a in Dog) = 0.5; P(a in Pet) = 0.4", dogs, "Dog 0.5; in Pet 0.2"},
		{"dependent", "P(a in Dog) = 0.5; P(a in Pet | a in Dog) = 0.8", dogs, "Dog 0.5; in Pet 0.4"},
		{"exclusive", "Dog disjointWith Cat; P(a in Dog) = 0.5; P(a in Cat) = 0.4", dogs, "Dog 0.5; in Cat 0"},
		{"links and values", "a in Dog; b in Dog; a coat red; b coat red; a age 3", dogs, "Dog 2; age 3 1; coat red 2"},
		{"targets", "a in Dog; a in Pet; a coat red; a age 3", reasoner.Survey{Targets: []string{"coat"}}, "Dog 1; coat red 1 / Pet 1; coat red 1"},
		{"decided", "a in Dog; b in Dog; c in Dog; a in Pet; b not in Pet; a coat red; b age 3",
			reasoner.Survey{Classes: dogs.Classes, Decided: true}, "Dog 3; age 1; age 3 1; coat 1; coat red 1; in Pet 1; not in Pet 1"},
	} {
		model := compile(t, c.model)
		statistics, err := model.Statistics(t.Context(), c.survey)
		if err != nil {
			t.Fatalf("%s: %v", c.name, err)
		}
		var classes []string
		for _, class := range statistics.Classes {
			var traits []string
			for trait, count := range class.Traits {
				traits = append(traits, fmt.Sprintf("%s %.9g", describeTrait(model, trait), count))
			}
			slices.Sort(traits)
			classes = append(classes, fmt.Sprintf("%s %.9g; %s", model.Ontology().Terms.Text(class.Class), class.Members, strings.Join(traits, "; ")))
		}
		if got := strings.Join(classes, " / "); got != c.want {
			t.Errorf("%s: got %s, want %s", c.name, got, c.want)
		}
	}
}

func TestStatisticsOfAMisspeltTarget(t *testing.T) {
	_, err := compile(t, "a in Dog; a in Friendly").Statistics(t.Context(), reasoner.Survey{Targets: []string{"Frendly"}})
	if err == nil || !strings.Contains(err.Error(), "Friendly") {
		t.Errorf("got %v, want a suggestion", err)
	}
}

func TestImplied(t *testing.T) {
	model := compile(t, "Pug subClassOf Dog; Dog disjointWith Cat; Pug subClassOf coat value fawn; P(Pet | Dog) = 0.9")
	implied, err := model.Implied(t.Context(), model.Ontology().Terms.Find(dl.Word, "Pug"))
	var got []string
	for trait := range maps.Keys(implied) {
		got = append(got, describeTrait(model, trait))
	}
	slices.Sort(got)
	if want := []string{"coat fawn", "in Dog", "in Pug", "not in Cat"}; err != nil || !slices.Equal(got, want) {
		t.Errorf("got %q, %v; want %q", got, err, want)
	}
}
