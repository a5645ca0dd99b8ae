package reasoner

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/bko/bko/bkb"
	"github.com/bko/bko/bkb/update"
	"github.com/bko/bko/bko"
	"github.com/bko/bko/dl"
	"github.com/bko/bko/reasoner/internal/proof"
)

// findRescaled reports the numbers that were scaled for rounding, or as counts of one sample.
func (c *checker) findRescaled() {
	compiled := c.model.compiled
	var refs []bko.Ref
	for ref, rule := range compiled.Rules() {
		if math.Abs(compiled.Probability(ref)-rule.P) > 1e-12*rule.P {
			refs = append(refs, ref)
		}
	}
	for _, scaled := range groupBy(refs, c.scaledWith) {
		rule := compiled.Rule(scaled[0])
		message := fmt.Sprintf("%.9g counts as %.9g, as it shares its sample with rules that exclude it", rule.P, compiled.Probability(scaled[0]))
		if rule.Count == nil {
			message = fmt.Sprintf("these sum to %.9g, which counts as rounding, and are scaled to 1", rule.P/compiled.Probability(scaled[0]))
		}
		c.add(Diagnosis{Kind: FoundChanged, Message: message, Statements: c.citeAll(scaled)})
	}
}

// scaledWith is the same for the rules whose sum was rounded down to 1 together.
func (c *checker) scaledWith(ref bko.Ref) string {
	rule := c.model.compiled.Rule(ref)
	if rule.Count != nil {
		return fmt.Sprint(ref)
	}
	variable := rule.Conclusion.Positive()
	if variable.Predicate == dl.Is {
		variable.Object = dl.None
	}
	return fmt.Sprint(rule.Source, variable, rule.Conditions)
}

func (c *checker) findAlternatives() {
	changed := slices.DeleteFunc(slices.Clone(c.piece.Alternatives), func(set bko.Alternatives) bool { return !set.Tangled && !set.IsScaled() })
	for _, alike := range groupBy(changed, func(set bko.Alternatives) string { return fmt.Sprint(set.Tangled, c.model.kindsOf(set.Rules)) }) {
		set := alike[0]
		conclusions := listed(set.Conclusions, func(a dl.Atom) string { return c.phrase(a).Text() })
		message := fmt.Sprintf("the alternatives %s sum to %.6g and are scaled to 1", conclusions, set.Sum)
		if set.Tangled {
			message = conclusions + " partly exclude each other but form no sides, so they stay independent and their clashes are left out"
		}
		c.add(Diagnosis{Kind: FoundChanged, Message: message, Count: len(alike), Statements: c.citeAll(slices.Compact(slices.Sorted(slices.Values(set.Rules))))})
	}
}

func (c *checker) findOverridden() {
	for _, o := range c.overrides(func(dl.Atom) bool { return true }) {
		c.add(Diagnosis{FoundChanged, "the first rule is overridden by the second for " + o.Text(), o.Probability, o.Count, []Citation{o.Rule, o.By}})
	}
}

// findConditioned reports the rules whose conclusion, where they apply, has
// another probability once the contradictory worlds are left out.
func (c *checker) findConditioned(ctx context.Context, live []liveClash) error {
	var clashing, chances []*proof.Step
	for _, clash := range live {
		clashing = append(clashing, clash.Steps...)
	}
	c.graph.Behind(clashing, func(step *proof.Step) {
		if step.Head >= 0 && step.Weight < 1 && step.Kind < proof.Entry {
			chances = append(chances, step)
		}
	})
	if len(chances) == 0 {
		return nil
	}
	lenient, _ := c.graph.Lenient()
	before, err := c.outcomes(ctx, lenient, chances)
	if err != nil {
		return err
	}
	after, err := c.outcomes(ctx, c.graph.Keeping(func(int, bkb.INode) bool { return true }), chances)
	if err != nil {
		return err
	}
	var moved []int
	for k := range chances {
		if math.Abs(after[k]-before[k]) > 1e-9 {
			moved = append(moved, k)
		}
	}
	slices.SortStableFunc(moved, func(a, b int) int { return int(chances[a].Ref - chances[b].Ref) })
	for _, alike := range groupBy(moved, func(k int) ruleKind { return c.model.kindOf(chances[k].Ref) }) {
		k := slices.MaxFunc(alike, func(a, b int) int { return int(1e9 * (math.Abs(after[a]-before[a]) - math.Abs(after[b]-before[b]))) })
		subject := "this axiom"
		if head := chances[k].Head; c.graph.IsStatement(head) {
			subject = c.phrase(c.graph.Statement(head)).Text()
		}
		if len(chances[k].Tail) > 0 {
			subject += ", where this rule applies,"
		}
		message := fmt.Sprintf("%s has %.6g rather than %.6g, as contradictory worlds are left out", subject, after[k], before[k])
		c.add(Diagnosis{Kind: FoundChanged, Message: message, Count: len(alike), Statements: []Citation{c.cite(chances[k].Ref)}})
	}
	return nil
}

// outcomes adds to a BKB, and returns for each step the probability of its
// conclusion where it applies. That is NaN if it never does, or is not known exactly.
func (c *checker) outcomes(ctx context.Context, kb *bkb.BKB, steps []*proof.Step) ([]float64, error) {
	targets := make([]bkb.INode, 0, 2*len(steps))
	for _, step := range steps {
		applies, concludes := kb.True(kb.AddUnnamed(bkb.Hypothetical, 2)), kb.True(kb.AddUnnamed(bkb.Hypothetical, 2))
		kb.AddSNode(bkb.SNode{Head: applies, Weight: 1, Tail: step.Tail, Unless: step.Unless})
		kb.AddSNode(bkb.SNode{Head: concludes, Weight: 1, Tail: []bkb.INode{applies, step.Head}})
		targets = append(targets, applies, concludes)
	}
	result, err := c.model.engine.Beliefs(ctx, kb, update.Query{Targets: targets}, c.model.updateOptions())
	if err != nil {
		return nil, err
	}
	outcomes := make([]float64, len(steps))
	for k := range steps {
		applies, concludes := result.Beliefs[2*k], result.Beliefs[2*k+1]
		if outcomes[k] = concludes.P / applies.P; max(applies.Status, concludes.Status) != update.Exact {
			outcomes[k] = math.NaN()
		}
	}
	if notice := "some numbers that clashes change are not listed, as they could only be estimated"; !result.Exact && !slices.Contains(c.notices, notice) {
		c.notices = append(c.notices, notice)
	}
	return outcomes, nil
}
