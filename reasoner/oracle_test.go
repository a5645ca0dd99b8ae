package reasoner_test

import (
	"context"
	"flag"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/bko/bko/internal/oracle"
	"github.com/bko/bko/reasoner"
)

var (
	models    = flag.Uint64("models", 2000, "how many random models each property test tries")
	patience  = flag.Duration("patience", time.Hour, "how long one random model may take; lower it to find slow ones")
	firstSeed = flag.Uint64("seed", 0, "the seed of the first random model")
)

func texts[T fmt.Stringer](items []T) (texts []string) {
	for _, item := range items {
		texts = append(texts, item.String())
	}
	return texts
}

func evidenceOf(c oracle.Case) reasoner.Evidence {
	return reasoner.Evidence{Given: texts(c.Given), Assume: texts(c.Assume)}
}

// forRandomModels reports the first few seeds on which a check finds a fault, with the case cut down.
func forRandomModels(t *testing.T, count uint64, generate func(seed uint64) oracle.Case, fault func(oracle.Case) string) {
	t.Parallel()
	failures := 0
	for seed := *firstSeed; seed < *firstSeed+count && failures < 3; seed++ {
		if c := generate(seed); fault(c) != "" {
			c = oracle.Shrink(c, func(smaller oracle.Case) bool { return fault(smaller) != "" })
			t.Errorf("seed %d: %s\n%s", seed, fault(c), c)
			failures++
		}
	}
}

func randomCase(seed uint64) oracle.Case {
	c, _ := oracle.Random(seed)
	return c
}

// vocabularyOf declares the classes and roles that are asked about, which the model itself may lack.
func vocabularyOf(c oracle.Case) (text string) {
	atoms := slices.Concat(c.Given, c.Assume)
	for _, q := range c.Questions {
		if atoms = append(atoms, q.Atoms...); q.Class != "" {
			text += "\nclass " + q.Class + ", " + q.Superclass
		}
	}
	for _, a := range atoms {
		switch a.Predicate {
		case "=":
		case "in":
			text += "\nclass " + a.Object
		default:
			text += "\nobjectProperty " + a.Predicate
		}
	}
	return text
}

func answerCase(t *testing.T, text string, c oracle.Case, questions ...string) (*reasoner.Result, error) {
	ctx, cancel := context.WithTimeout(t.Context(), *patience)
	defer cancel()
	model, err := reasoner.Parse(ctx, "random.bko", text+vocabularyOf(c), reasoner.Options{Exact: true})
	if err != nil {
		return nil, err
	}
	return model.Query(ctx, reasoner.Query{Questions: append(texts(c.Questions), questions...), Evidence: evidenceOf(c)})
}

// contradictsItself reports whether a result is about a model that has no consistent world somewhere.
func contradictsItself(result *reasoner.Result) bool {
	return slices.ContainsFunc(result.Notices, func(notice string) bool { return strings.Contains(notice, "contradicts itself") })
}

func TestQueryAgreesWithEnumeration(t *testing.T) {
	forRandomModels(t, *models, randomCase, func(c oracle.Case) string {
		want, err := oracle.Evaluate(c)
		if err != nil || want.Refused == "an unknown name" {
			return ""
		}
		got, err := answerCase(t, c.Model.String(), c)
		switch {
		case want.Refused != "" && err == nil && !contradictsItself(got):
			return "answered, but should be refused: " + want.Refused
		case want.Refused != "":
			return ""
		case err != nil:
			return err.Error()
		case !near(got.EvidenceProbability, min(want.EvidenceProbability, 1)):
			return fmt.Sprintf("evidence %v, want %v", got.EvidenceProbability, want.EvidenceProbability)
		case got.Contradiction > want.Contradiction+tolerance:
			return fmt.Sprintf("contradiction %v, but the whole model has %v", got.Contradiction, want.Contradiction)
		}
		for i, a := range got.Answers {
			if w := want.Answers[i]; !near(a.True, w.True) || !near(a.False, w.False) {
				return fmt.Sprintf("%s: %v, %v; want %v", a.Statement, a.True, a.False, w)
			}
		}
		return ""
	})
}

func TestWitnessesAgreeWithTheChase(t *testing.T) {
	forRandomModels(t, *models, func(seed uint64) oracle.Case {
		c, _ := oracle.RandomHorn(seed, oracle.AllConstructs)
		return c
	}, func(c oracle.Case) string {
		want, err := oracle.Entailment(c)
		if err != nil {
			return ""
		}
		got, err := answerCase(t, c.Model.String(), c)
		if err != nil {
			return err.Error()
		}
		for i, a := range got.Answers {
			if !near(a.True, want[i]) && got.Complete {
				return fmt.Sprintf("%s: %v, want %v", a.Statement, a.True, want[i])
			}
		}
		return ""
	})
}

func TestReviseAgreesWithEnumeration(t *testing.T) {
	const top = 5
	forRandomModels(t, *models/3, randomCase, func(c oracle.Case) string {
		want, err := oracle.Revise(c)
		if err != nil || len(want) == 0 {
			return ""
		}
		model, err := reasoner.Parse(t.Context(), "random.bko", c.Model.String()+vocabularyOf(c), reasoner.Options{Exact: true})
		if err != nil {
			return err.Error()
		}
		got, err := model.Revise(t.Context(), reasoner.Revision{Evidence: evidenceOf(c), Top: top})
		if err != nil {
			return err.Error()
		}
		if len(got.Worlds) != min(top, len(want)) || !got.Proven {
			return fmt.Sprintf("%d worlds (proven: %v), want %d", len(got.Worlds), got.Proven, min(top, len(want)))
		}
		for i, world := range got.Worlds {
			if !near(world.Probability, want[i].Probability) {
				return fmt.Sprintf("world %d is %v, want %v", i+1, world, want[i])
			}
		}
		return ""
	})
}
