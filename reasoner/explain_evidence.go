package reasoner

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/bko/bko/bko"
	"github.com/bko/bko/dl"
)

// maxInfluences bounds the pieces of evidence whose influence is worked out. Each takes a query with all the others.
const maxInfluences = 500

// addInfluences asks the question again without each piece of the evidence, and without all.
func (e *explainer) addInfluences(ctx context.Context) (err error) {
	var pieces []dl.Atom
	for _, a := range slices.Concat(e.request.Assume, e.request.Given) {
		if !slices.Contains(pieces, a) {
			pieces = append(pieces, a)
		}
	}
	if len(pieces) == 0 {
		return nil
	}
	if e.out.Prior, err = e.without(ctx, func(dl.Atom) bool { return true }); err != nil {
		return err
	}
	if len(pieces) > maxInfluences {
		e.out.Notices = append(e.out.Notices, fmt.Sprintf("only the first %d of the %d pieces of evidence have their influence listed", maxInfluences, len(pieces)))
	}
	for _, piece := range pieces[:min(len(pieces), maxInfluences)] {
		influence := Influence{Phrase: e.phrase(piece), Assumed: slices.Contains(e.request.Assume, piece), Without: e.out.Prior}
		if len(pieces) > 1 {
			if influence.Without, err = e.without(ctx, func(a dl.Atom) bool { return a == piece }); err != nil {
				return err
			}
		}
		if without := influence.Without; without != nil {
			influence.Shift, influence.FalseShift = shift(without.True, e.out.True), shift(without.False, e.out.False)
		}
		e.out.Influences = append(e.out.Influences, influence)
	}
	strength := func(i Influence) float64 { return max(math.Abs(i.Shift), math.Abs(i.FalseShift)) }
	slices.SortStableFunc(e.out.Influences, func(a, b Influence) int { return cmp.Compare(float32(strength(b)), float32(strength(a))) })
	return nil
}

// without returns the answer with some of the evidence left out, or nil if the question is then refused.
func (e *explainer) without(ctx context.Context, leftOut func(dl.Atom) bool) (*Verdict, error) {
	result, err := e.model.answer(ctx, bko.Request{
		Terms: e.request.Terms.Fork(), Questions: e.request.Questions,
		Given: slices.DeleteFunc(slices.Clone(e.request.Given), leftOut), Assume: slices.DeleteFunc(slices.Clone(e.request.Assume), leftOut),
	}, 0)
	if err != nil {
		return nil, ctx.Err()
	}
	verdict := verdictOf(result.Answers[0])
	return &verdict, nil
}

// shift is a difference of probabilities, and 0 where it is only rounding.
func shift(from, to float64) float64 {
	if math.Abs(to-from) <= 1e-12*max(from, to) {
		return 0
	}
	return to - from
}
