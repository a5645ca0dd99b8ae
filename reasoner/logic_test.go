package reasoner_test

import "testing"

// These lie outside what the random models of the oracle cover.
func TestLogicBeyondHorn(t *testing.T) {
	for _, c := range []struct {
		name, model, question string
		true, false           float64
	}{
		{"cases of a union", "A subClassOf B or C; B subClassOf D; C subClassOf D; P(a in A) = 0.4", "a in D", 0.4, 0},
		{"an uncertain case", "A subClassOf B or C; B subClassOf D; P(C subClassOf D) = 0.5; a in A", "a in D", 0.5, 0},
		{"the last case left", "A subClassOf B or C; a in A; P(a not in B) = 0.3", "a in C", 0.3, 0},
		{"only on the left", "eats only Plant subClassOf Vegan; Grass subClassOf Plant; Cow subClassOf eats only Grass", "Cow subClassOf Vegan", 1, 0},
		{"the last value left", "Wine subClassOf hue value red or hue value white; w in Wine; P(not w hue red) = 0.6", "w hue white", 0.6, 0},
		{"the last nominal left", "names owl; Hue subClassOf {red, white}; h in Hue; h differentFrom red", "h sameAs white", 1, 0},
		{"all different beside a difference", "differentIndividuals(a, b, c); d differentFrom e; A subClassOf r only {f, g}; P(a in B) = 0.2", "a in B", 0.2, 0},
		{"a count", "has min 2 Thing subClassOf Many; a has b; P(a has c) = 0.7", "a in Many", 0.7, 0},
	} {
		t.Run(c.name, func(t *testing.T) {
			if got := ask(t, compile(t, c.model), noEvidence, c.question).Answers[0]; !near(got.True, c.true) || !near(got.False, c.false) {
				t.Errorf("%s: %v, %v; want %v, %v", c.question, got.True, got.False, c.true, c.false)
			}
		})
	}
}

func TestTheTopPropertyIsReported(t *testing.T) {
	model := compile(t, "a not in <http://www.w3.org/2002/07/owl#topObjectProperty> some Thing; a in A")
	if ask(t, model, noEvidence, "a in A").Complete {
		t.Error("the answer is called complete")
	}
}
