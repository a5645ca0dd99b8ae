package reasoner_test

import (
	"testing"

	"github.com/bko/bko/reasoner"
)

// answers maps a question to the probabilities that it is true and false.
type answers map[string][2]float64

// A workedCase is a model with answers that were worked out by hand.
type workedCase struct {
	name, model   string
	given, assume []string
	want          answers
	// These two are checked where they are not 0.
	contradiction, evidence float64
}

func checkWorked(t *testing.T, cases []workedCase) {
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			model := compile(t, c.model)
			for question, want := range c.want {
				result := ask(t, model, reasoner.Evidence{Given: c.given, Assume: c.assume}, question)
				got := result.Answers[0]
				if !near(got.True, want[0]) || !near(got.False, want[1]) || !near(got.True+got.False+got.Unknown, 1) || !got.Exact {
					t.Errorf("%s: got %v, %v, %v (exact: %v); want %v", question, got.True, got.False, got.Unknown, got.Exact, want)
				}
				if c.contradiction != 0 && !near(result.Contradiction, c.contradiction) {
					t.Errorf("%s: contradiction %v, want %v", question, result.Contradiction, c.contradiction)
				}
				if c.evidence != 0 && !near(result.EvidenceProbability, c.evidence) {
					t.Errorf("%s: evidence %v, want %v", question, result.EvidenceProbability, c.evidence)
				}
			}
		})
	}
}

func TestStatements(t *testing.T) {
	checkWorked(t, []workedCase{
		{
			name:  "universal instantiation",
			model: "P(rex in Dog) = 0.7; P(?x in Pet | ?x in Dog) = 0.8; Dog subClassOf Mammal; Dog disjointWith Cat",
			want:  answers{"rex in Pet": {0.56, 0}, "rex in Mammal": {0.7, 0}, "rex in Cat": {0, 0.7}},
		},
		{
			name:  "the notation of the literature",
			model: "b ∈ D; P(a ∈ C | b ∈ D) = 0.6; P(E | C) = 50%",
			want:  answers{"a in E": {0.3, 0}},
		},
		{
			name:  "a chance for each individual",
			model: "rex in Dog; fido in Dog; P(?x in Pet | ?x in Dog) = 0.6",
			want:  answers{"rex in Pet, fido in Pet": {0.36, 0}, "Dog subClassOf Pet": {0.6, 0}},
		},
		{
			name:  "one chance for an uncertain axiom",
			model: "rex in Dog; fido in Dog; P(Dog subClassOf Pet) = 0.6",
			want:  answers{"rex in Pet, fido in Pet": {0.6, 0}},
		},
		{
			name:  "axioms run backward",
			model: "Dog subClassOf Animal; P(tom not in Animal) = 0.4",
			want:  answers{"tom in Dog": {0, 0.4}},
		},
		{
			name:  "an anonymous witness",
			model: "P(ann in Parent) = 0.8; Parent subClassOf hasChild some Child; Child subClassOf Person; hasChild some Person subClassOf Carer",
			want:  answers{"ann in Carer": {0.8, 0}},
		},
	})
}

func TestWorlds(t *testing.T) {
	checkWorked(t, []workedCase{
		{
			name:  "a shared cause is counted once",
			model: "P(a in Root) = 0.5; Root subClassOf Left; Root subClassOf Right; Left and Right subClassOf Both",
			want:  answers{"a in Both": {0.5, 0}},
		},
		{
			name:  "independent causes",
			model: "P(bob in Flu) = 0.1; P(bob in Cold) = 0.3; P(?x in Fever | ?x in Flu) = 0.9; P(?x in Fever | ?x in Cold) = 0.2",
			want:  answers{"bob in Fever": {0.1446, 0}},
		},
		{
			name:  "nothing supports itself",
			model: "P(ann in Up) = 0.3; P(?x in Down | ?x in Up) = 0.9; P(?x in Up | ?x in Down) = 0.9",
			want:  answers{"ann in Up": {0.3, 0}, "ann in Down": {0.27, 0}},
		},
		{
			name:  "a transitive role with a cycle",
			model: "transitive road; P(a road b) = 0.5; P(b road a) = 0.5; P(b road c) = 0.6; P(a road c) = 0.2",
			want:  answers{"a road c": {0.44, 0}, "a road a": {0.25, 0}, "b road c": {0.64, 0}},
		},
		{
			name:  "true and false share one draw",
			model: "a in Up; a in Down; P(?x in Goal | ?x in Up) = 0.5; P(?x not in Goal | ?x in Down) = 0.3",
			want:  answers{"a in Goal": {0.5, 0.3}},
		},
		{
			name:          "shares that overlap",
			model:         "a in Up; a in Down; P(?x in Goal | ?x in Up) = 0.8; P(?x not in Goal | ?x in Down) = 0.6",
			want:          answers{"a in Goal": {0.666666666667, 0.333333333333}},
			contradiction: 0.4,
		},
		{
			name:  "an incomplete, cyclic BKB",
			model: "P(Pump = on) = 0.4; P(Pump = off | Level = high) = 0.5; P(Level = high | Leak = no) = 0.6; P(Level = low | Pump = on) = 0.3; P(Leak = no) = 0.8",
			want:  answers{"Pump = off": {0.24, 0.4}, "Level = high": {0.48, 0.12}, "Level = low": {0.12, 0.48}},
		},
	})
}

func TestWrittenNumbersHold(t *testing.T) {
	checkWorked(t, []workedCase{
		{
			name:  "alternatives",
			model: "Cat disjointWith Dog; P(tom in Cat) = 0.6; P(tom in Dog) = 0.3",
			want:  answers{"tom in Cat": {0.6, 0.3}, "tom in Dog": {0.3, 0.6}},
		},
		{
			name:  "links that exclude each other through a chain",
			model: "feeds inverseOf owns; functional feeds; transitive feeds; P(ann feeds bob) = 0.6; P(ann owns bob) = 0.3",
			want:  answers{"ann feeds bob": {0.6, 0.3}},
		},
		{
			name:  "a link against the loop that it implies",
			model: "symmetric feeds; transitive feeds; P(not bob feeds bob) = 0.3; P(bob feeds ann) = 0.25",
			want:  answers{"bob feeds bob": {0.25, 0.3}},
		},
		{
			name:  "an axiom with some overrides a rule about links",
			model: "owns some Bee subClassOf Keeper; P(?x not in Keeper | ?x owns ?y) = 0.35; bob owns ann; P(ann in Bee) = 0.8",
			want:  answers{"bob in Keeper": {0.8, 0.07}},
		},
		{
			name:  "values of a functional role",
			model: "functional livesIn; P(bob livesIn paris) = 0.6; P(bob livesIn rome) = 0.3",
			want:  answers{"bob livesIn paris": {0.6, 0.3}},
		},
		{
			name:  "alternatives in a hierarchy",
			model: "Cat disjointWith Dog; Siamese subClassOf Cat; P(tom in Cat) = 0.6; P(tom in Dog) = 0.3; P(tom in Siamese) = 0.1",
			want:  answers{"tom in Cat": {0.64, 0.3}, "tom in Dog": {0.3, 0.64}, "tom in Siamese": {0.1, 0.3}},
		},
		{
			name:  "numbers that cannot all hold",
			model: "Cat disjointWith Dog; P(tom in Cat) = 0.9; P(tom in Dog) = 0.8",
			want:  answers{"tom in Cat": {0.529411764706, 0.470588235294}},
		},
		{
			name:  "the more specific rule wins",
			model: "Penguin subClassOf Bird; P(?x in Flies | ?x in Bird) = 0.9; tweety in Bird; P(tweety in Penguin) = 0.5; P(?x in Flies | ?x in Penguin) = 0.01; opus in Penguin",
			want:  answers{"opus in Flies": {0.01, 0}, "tweety in Flies": {0.455, 0}},
		},
		{
			name:  "a certain exception",
			model: "Penguin subClassOf Bird; P(?x in Flies | ?x in Bird) = 0.9; tweety in Bird; P(tweety in Penguin) = 0.5; Penguin disjointWith Flies",
			want:  answers{"tweety in Flies": {0.45, 0.5}, "tweety in Penguin": {0.5, 0.45}},
		},
		{
			name:  "an override beside a harmless loop",
			model: "ann in Person; ann in Student; Employed subClassOf Person; P(?x in Employed | ?x in Person) = 0.6; P(?x in Employed | ?x in Person, ?x in Student) = 0.1",
			want:  answers{"ann in Employed": {0.1, 0}},
		},
		{
			name:  "a prior gives way",
			model: "P(?x in Smoker) = 0.3; P(?x in Smoker | ?x in Student) = 0.1; ann in Student; bob in Cook; P(cy in Smoker) = 0.9",
			want:  answers{"ann in Smoker": {0.1, 0}, "bob in Smoker": {0.3, 0}, "cy in Smoker": {0.9, 0}},
		},
		{
			name:  "a recursive rule adds to a prior",
			model: "P(?x in Smoker) = 0.3; P(?x in Smoker | ?x friendOf ?y, ?y in Smoker) = 0.2; ann friendOf bob; bob friendOf ann",
			want:  answers{"ann in Smoker": {0.342, 0}},
		},
	})
}

func TestEvidence(t *testing.T) {
	checkWorked(t, []workedCase{
		{
			name:     "from effect to cause",
			model:    "P(bob in Flu) = 0.1; P(bob in Cold) = 0.3; P(?x in Fever | ?x in Flu) = 0.9; P(?x in Fever | ?x in Cold) = 0.2",
			given:    []string{"bob in Fever"},
			want:     answers{"bob in Flu": {0.626556016598, 0}},
			evidence: 0.1446,
		},
		{
			name:     "ruling out",
			model:    "P(bob in Flu) = 0.1; P(bob in Cold) = 0.3; P(?x in Fever | ?x in Flu) = 0.9; P(?x in Fever | ?x in Cold) = 0.2",
			given:    []string{"bob not in Fever"},
			want:     answers{"bob in Flu": {0.010989010989, 0}},
			evidence: 0.8554,
		},
		{
			name:   "assuming",
			model:  "P(bob in Flu) = 0.1; P(bob in Cold) = 0.3; P(?x in Fever | ?x in Flu) = 0.9; P(?x in Fever | ?x in Cold) = 0.2",
			assume: []string{"bob in Fever"},
			want:   answers{"bob in Flu": {0.1, 0}},
		},
		{
			name:   "assuming a state",
			model:  "P(Sky = blue | Season = dry) = 0.8; P(Sky = grey) = 0.1; P(Season = dry) = 0.5",
			assume: []string{"Sky = grey"},
			want:   answers{"Season = dry": {0.166666666667, 0}, "Sky = grey": {1.0, 0}},
		},
		{
			name:     "observing a negative",
			model:    "P(tux in Penguin) = 0.5; P(?x not in Flies | ?x in Penguin) = 0.99",
			given:    []string{"tux not in Flies"},
			want:     answers{"tux in Penguin": {1.0, 0}},
			evidence: 0.495,
		},
		{
			name:     "a new individual under a prior",
			model:    "P(?x in Flu) = 0.1; P(?x in Fever) = 0.05; P(?x in Fever | ?x in Flu) = 0.9",
			given:    []string{"eve in Fever"},
			want:     answers{"eve in Flu": {0.666666666667, 0}},
			evidence: 0.135,
		},
		{
			name:  "a class that may be empty",
			model: "P(Cat subClassOf Calm) = 0.5; P(Cat subClassOf not Calm) = 0.5",
			want:  answers{"Cat subClassOf Calm": {0.5, 0.25}},
		},
		{
			name:     "a new individual",
			model:    "P(bob in Flu) = 0.1; P(bob in Cold) = 0.3; P(?x in Fever | ?x in Flu) = 0.9; P(?x in Fever | ?x in Cold) = 0.2",
			given:    []string{"eve in Flu"},
			want:     answers{"eve in Fever": {0.9, 0}},
			evidence: 1.0,
		},
	})
}

func TestFusion(t *testing.T) {
	checkWorked(t, []workedCase{
		{
			name:  "a weighted mixture",
			model: "source vet reliability 3 {; P(rex in Dog) = 0.9; }; source owner reliability 1 {; P(rex in Dog) = 0.5; }",
			want:  answers{"rex in Dog": {0.8, 0}},
		},
		{
			name:  "a flat disagreement",
			model: "source vet reliability 0.7 {; rex in Dog; }; source owner reliability 0.3 {; rex not in Dog; }",
			want:  answers{"rex in Dog": {0.7, 0.3}},
		},
		{
			name:  "an inference that no source has alone",
			model: "source one reliability 1 {; P(rex in Dog) = 0.5; }; source two reliability 1 {; P(?x in Pet | ?x in Dog) = 0.8; }; source three reliability 1 {; Pet subClassOf Loved; }",
			want:  answers{"rex in Loved": {0.4, 0}},
		},
		{
			name:  "silence is not a vote",
			model: "rex in Dog; P(rex in Pet) = 0.1; source one reliability 1 {; Dog subClassOf Animal; }; source two reliability 1 {; P(?x in Animal | ?x in Pet) = 0.9; }",
			want:  answers{"rex in Animal": {0.995, 0}},
		},
		{
			name:  "agreement costs nothing",
			model: "source one reliability 1 {; rex in Dog; Dog subClassOf Hound; }; source two reliability 5 {; Hound subClassOf Dog; Hound subClassOf Animal; }",
			want:  answers{"rex in Dog": {1, 0}, "rex in Animal": {1, 0}},
		},
		{
			name:  "exclusive classes",
			model: "source one reliability 0.7 {; tom in Cat; Cat disjointWith Dog; }; source two reliability 0.3 {; tom in Dog; }",
			want:  answers{"tom in Cat": {0.7, 0.3}, "tom in Dog": {0.3, 0.7}},
		},
		{
			name:  "exclusive rules about a shared fact",
			model: "Fruit disjointWith Vegetable; source botanist reliability 1 {; Tomato subClassOf Fruit; }; source cook reliability 1 {; Tomato subClassOf Vegetable; }; source shop reliability 1 {; roma in Tomato; }",
			want:  answers{"roma in Fruit": {0.5, 0.5}, "roma in Tomato": {1, 0}},
		},
		{
			name:  "two data sources under one ontology",
			model: "source terms reliability 1 {; Siamese subClassOf Cat; Poodle subClassOf Dog; Cat disjointWith Dog; }; source one reliability 3 {; tom in Siamese; }; source two reliability 1 {; tom in Poodle; }",
			want:  answers{"tom in Cat": {0.75, 0.25}, "tom in Poodle": {0.25, 0.75}},
		},
		{
			name:  "assertions give way before terminology",
			model: "source terms reliability 1 {; Siamese subClassOf Cat; Cat disjointWith Dog; }; source one reliability 3 {; tom in Siamese; }; source two reliability 1 {; tom in Dog; }",
			want:  answers{"tom in Cat": {0.75, 0.25}},
		},
		{
			name:  "common ground always counts",
			model: "P(rex in Dog) = 0.5; source one reliability 1 {; P(rex in Dog) = 0.9; }; source two reliability 1 {; P(rex in Dog) = 0.5; }",
			want:  answers{"rex in Dog": {0.85, 0}},
		},
	})
}
