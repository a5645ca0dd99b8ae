package reasoner_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/bko/bko/internal/oracle"
	"github.com/bko/bko/reasoner"
)

// explainedShare divides the number of random models, as an explanation is many queries.
const explainedShare = 20

func explainedCase(seed uint64) oracle.Case { return withOneQuestion(randomCase(seed), seed) }

func withOneQuestion(c oracle.Case, seed uint64) oracle.Case {
	if n := uint64(len(c.Questions)); n > 0 {
		c.Questions = c.Questions[seed%n:][:1]
	}
	return c
}

func compileCase(t *testing.T, c oracle.Case) (*reasoner.Model, error) {
	return reasoner.Parse(t.Context(), "random.bko", c.Model.String()+vocabularyOf(c), reasoner.Options{Exact: true})
}

func explainCase(t *testing.T, c oracle.Case, top int) (*reasoner.Explanation, error) {
	model, err := compileCase(t, c)
	if err != nil {
		return nil, err
	}
	return model.Explain(t.Context(), reasoner.ExplainQuery{Question: c.Questions[0].String(), Evidence: evidenceOf(c), Top: top})
}

// answerOf is the enumerator's answer to the one question of a case, if it has any.
func answerOf(c oracle.Case) (oracle.Answer, bool) {
	result, err := oracle.Evaluate(c)
	if err != nil || len(result.Answers) != 1 {
		return oracle.Answer{}, false
	}
	return result.Answers[0], true
}

// forExplanations judges the explanations of the random cases that have an answer.
func forExplanations(t *testing.T, top int, fault func(oracle.Case, oracle.Answer, *reasoner.Explanation) string) {
	forRandomModels(t, *models/explainedShare, explainedCase, func(c oracle.Case) string {
		want, ok := answerOf(c)
		if !ok {
			return ""
		}
		e, err := explainCase(t, c, top)
		if err != nil {
			return err.Error()
		}
		return fault(c, want, e)
	})
}

// manyDerivations is more than most random cases have.
const manyDerivations = 20

// coverageFault checks that no derivation is more probable than the answer, and that all together are no less so.
func coverageFault(e *reasoner.Explanation) string {
	if _, err := json.Marshal(e); err != nil {
		return err.Error()
	}
	for side, derivations := range [][]reasoner.Derivation{e.Derivations, e.Refutations} {
		answer, sum, last := []float64{e.True, e.False}[side], 0.0, 1.0
		for _, d := range derivations {
			if d.Probability > min(answer, last)+1e-6 {
				return fmt.Sprintf("a derivation has %v, after one of %v and for an answer of %v", d.Probability, last, answer)
			}
			sum, last = sum+d.Probability, d.Probability
		}
		if sum < answer-tolerance && (len(derivations) == 0 || len(derivations) < manyDerivations && !e.Unproven) {
			return fmt.Sprintf("all %d derivations sum to %v, for an answer of %v", len(derivations), sum, answer)
		}
	}
	return ""
}

func TestDerivationsAccountForTheAnswer(t *testing.T) {
	forExplanations(t, manyDerivations, func(_ oracle.Case, want oracle.Answer, e *reasoner.Explanation) string {
		if !near(e.True, want.True) || !near(e.False, want.False) {
			return fmt.Sprintf("%v, want %v", e.Verdict, want)
		}
		return coverageFault(e)
	})
}

// disagreement holds the explanation of a case, written as some text, against the query.
func disagreement(t *testing.T, text string, c oracle.Case) string {
	model, err := reasoner.Parse(t.Context(), "random.bko", text+vocabularyOf(c), reasoner.Options{Exact: true})
	if err != nil || len(c.Questions) == 0 {
		return ""
	}
	want, err := model.Query(t.Context(), reasoner.Query{Questions: texts(c.Questions), Evidence: evidenceOf(c)})
	if err != nil {
		return ""
	}
	e, err := model.Explain(t.Context(), reasoner.ExplainQuery{Question: c.Questions[0].String(), Evidence: evidenceOf(c), Top: manyDerivations})
	if err != nil {
		return err.Error()
	}
	if a := want.Answers[0]; !near(e.True, a.True) || !near(e.False, a.False) {
		return fmt.Sprintf("%v, but the query gives %v, %v", e.Verdict, a.True, a.False)
	}
	if _, err := model.Check(t.Context()); err != nil {
		return err.Error()
	}
	return coverageFault(e)
}

func TestDerivationsThroughWitnesses(t *testing.T) {
	forRandomModels(t, *models/explainedShare, func(seed uint64) oracle.Case {
		c, _ := oracle.RandomHorn(seed, oracle.AllConstructs)
		return withOneQuestion(c, seed)
	}, func(c oracle.Case) string { return disagreement(t, c.Model.String(), c) })
}

func TestDerivationsThroughSources(t *testing.T) {
	forRandomModels(t, *models/explainedShare, explainedCase, func(c oracle.Case) string {
		var sources [2]oracle.Model
		common := oracle.Model{Axioms: c.Axioms}
		for i, rule := range c.Rules {
			part := &sources[i%2]
			if rule.Bare && rule.Conclusion.Predicate == "=" {
				part = &common // an assumption takes part in no vote
			}
			part.Rules = append(part.Rules, rule)
		}
		return disagreement(t, fmt.Sprintf("%vsource one reliability 3 {\n%v}\nsource two reliability 1 {\n%v}", common, sources[0], sources[1]), c)
	})
}

func TestInfluencesAgreeWithEnumeration(t *testing.T) {
	forExplanations(t, 1, func(c oracle.Case, _ oracle.Answer, e *reasoner.Explanation) string {
		for _, influence := range e.Influences {
			isIt := func(a oracle.Atom) bool { return a.String() == influence.Statement }
			rest := c
			rest.Given, rest.Assume = slices.DeleteFunc(slices.Clone(c.Given), isIt), slices.DeleteFunc(slices.Clone(c.Assume), isIt)
			if want, ok := answerOf(rest); ok && (!near(influence.Shift, e.True-want.True) || !near(influence.FalseShift, e.False-want.False)) {
				return fmt.Sprintf("%+v, but without it the answer is %v", influence, want)
			}
		}
		return ""
	})
}

// written returns a copy of a case, and the probability on each of its lines.
func written(c oracle.Case) (oracle.Case, []*float64) {
	c.Axioms, c.Rules = slices.Clone(c.Axioms), slices.Clone(c.Rules)
	var numbers []*float64
	for i := range c.Axioms {
		numbers = append(numbers, &c.Axioms[i].P)
	}
	for i := range c.Rules {
		numbers = append(numbers, &c.Rules[i].P)
	}
	return c, numbers
}

func TestDerivativesAgreeWithFiniteDifferences(t *testing.T) {
	const step, slack = 1e-6, 1e-3
	forExplanations(t, 1, func(c oracle.Case, at oracle.Answer, e *reasoner.Explanation) string {
		c, numbers := written(c)
		for i, p := range numbers {
			slope := func(by float64) float64 {
				defer func(before float64) { *p = before }(*p)
				*p += by
				moved, ok := answerOf(c)
				if !ok {
					return math.NaN()
				} else if e.OfFalse {
					return (moved.False - at.False) / by
				}
				return (moved.True - at.True) / by
			}
			if *p == 0 || *p == 1 {
				continue
			}
			// Where the two sides differ, a convention sets in or a sum reaches 1, and there is no derivative.
			left, right := slope(-step), slope(step)
			if !(math.Abs(left-right) < slack) {
				continue
			}
			got := 0.0
			if k := slices.IndexFunc(e.Sensitivities, func(s reasoner.Sensitivity) bool { return s.Rule.Line == i+1 }); k >= 0 {
				got = e.Sensitivities[k].Derivative
			}
			if math.Abs(got-(left+right)/2) > 1e-6*(1+math.Abs(got)) {
				return fmt.Sprintf("the derivative by line %d is %v, want %v", i+1, got, (left+right)/2)
			}
		}
		return ""
	})
}

// weightLeftOut is the weight that some cited statements of a case leave out, or NaN if the enumerator cannot tell.
func weightLeftOut(c oracle.Case, statements []reasoner.Citation) float64 {
	// Axioms that clash by themselves need someone to clash about.
	subset := oracle.Case{Model: oracle.Model{Rules: []oracle.Rule{{Conclusion: oracle.Atom{Subject: "someone", Predicate: "in", Object: "Unrelated"}, P: 1}}}}
	for _, s := range statements {
		switch evidence := slices.Concat(c.Assume, c.Given); {
		case s.Assumed:
			a := evidence[slices.IndexFunc(evidence, func(a oracle.Atom) bool { return a.String() == s.Text })]
			subset.Rules = append(subset.Rules, oracle.Rule{Conclusion: a, P: 1, Bare: true})
		case s.Line <= len(c.Axioms):
			subset.Axioms = append(subset.Axioms, c.Axioms[s.Line-1])
		default:
			subset.Rules = append(subset.Rules, c.Rules[s.Line-1-len(c.Axioms)])
		}
	}
	if worlds, err := oracle.Revise(subset); err == nil && len(worlds) == 0 {
		return 1
	}
	result, err := oracle.Evaluate(subset)
	if err != nil {
		return math.NaN()
	}
	return result.Contradiction
}

// minimalityFault judges statements that are said to leave out more than some weight.
func minimalityFault(c oracle.Case, statements []reasoner.Citation, weight float64) string {
	if p := weightLeftOut(c, statements); p <= weight {
		return fmt.Sprintf("%v leave out only %v", statements, p)
	}
	for i := range statements {
		if weightLeftOut(c, slices.Delete(slices.Clone(statements), i, i+1)) > weight {
			return fmt.Sprintf("%v clash without %v", statements, statements[i])
		}
	}
	return ""
}

const (
	someWorld  = 1e-12
	everyWorld = 1 - 1e-12
)

func TestExplainedClashesAreMinimal(t *testing.T) {
	forRandomModels(t, *models/explainedShare, explainedCase, func(c oracle.Case) string {
		if len(c.Questions) == 0 || len(c.Questions[0].Atoms) == 0 {
			return ""
		}
		e, err := explainCase(t, c, 1)
		if clash, ok := errors.AsType[*reasoner.ClashError](err); ok {
			return minimalityFault(c, clash.Statements, everyWorld)
		} else if err != nil {
			return ""
		}
		if e.Contradiction > 0 && len(e.Clashes) == 0 {
			return fmt.Sprintf("no clash accounts for %v", e.Contradiction)
		}
		for _, clash := range e.Clashes {
			if fault := minimalityFault(c, clash.Statements, someWorld); fault != "" || !clash.Minimal {
				return fmt.Sprintf("minimal: %v; %s", clash.Minimal, fault)
			}
		}
		return ""
	})
}

func TestCheckedClashesAreMinimal(t *testing.T) {
	forRandomModels(t, *models/explainedShare, randomCase, func(c oracle.Case) string {
		c = oracle.Case{Model: c.Model}
		model, err := compileCase(t, c)
		if err != nil {
			return ""
		}
		report, err := model.Check(t.Context())
		if err != nil {
			return err.Error()
		}
		clashes := 0
		for _, finding := range report.Findings {
			weight, ok := map[reasoner.DiagnosisKind]float64{reasoner.FoundContradiction: everyWorld, reasoner.FoundClash: someWorld}[finding.Kind]
			if !ok {
				continue
			}
			clashes++
			if fault := minimalityFault(c, finding.Statements, weight); fault != "" {
				return string(finding.Kind) + ": " + fault
			}
		}
		if want, err := oracle.Evaluate(c); err == nil && want.Refused == "" && report.Consistent &&
			(!near(report.Contradiction, want.Contradiction) || (clashes > 0) != (want.Contradiction > someWorld)) {
			return fmt.Sprintf("%d clashes leave out %v, want %v", clashes, report.Contradiction, want.Contradiction)
		}
		return ""
	})
}
