package reasoner

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/bko/bko/bkb"
	"github.com/bko/bko/bkb/update"
	"github.com/bko/bko/bko"
	"github.com/bko/bko/reasoner/internal/proof"
)

// derivativeNoise, times the answer, is the most that rounding leaves of a derivative which is 0 on paper.
const derivativeNoise = 1e-12

func (e *explainer) addSensitivities(ctx context.Context) error {
	target := e.goal.True
	if e.out.OfFalse = target == bko.Never && e.goal.False >= 0; e.out.OfFalse {
		target = e.goal.False
	}
	observed, err := given(e.piece)
	if target < 0 || err != nil {
		return err
	}
	var gradient *update.Gradient
	if e.out.Exact {
		gradient, err = e.model.engine.Derivatives(ctx, e.piece.BKB, target, observed, e.model.updateOptions())
	}
	if _, tooLarge := errors.AsType[*update.TooLargeError](err); tooLarge || !e.out.Exact {
		e.out.Notices = append(e.out.Notices, "no sensitivities are listed, as this part of the model is too large for exact derivatives")
		return nil
	} else if err != nil {
		return err
	}
	noise := derivativeNoise * gradient.P
	byRule := ruleSlopes(e.model.compiled, e.piece, gradient.SNodes)
	for _, ref := range slices.Sorted(maps.Keys(byRule)) {
		if math.Abs(byRule[ref]) > noise {
			e.out.Sensitivities = append(e.out.Sensitivities, Sensitivity{e.cite(ref), e.model.compiled.Probability(ref), byRule[ref]})
		}
	}
	for index, table := range e.piece.BKB.Tables() {
		e.addRows(table, gradient.Tables[index], noise)
	}
	slices.SortStableFunc(e.out.Sensitivities, func(a, b Sensitivity) int {
		return cmp.Compare(math.Float64bits(math.Abs(b.Derivative))>>(2*noiseBits), math.Float64bits(math.Abs(a.Derivative))>>(2*noiseBits))
	})
	return nil
}

// addRows adds, for each row of a table, the entry with the greatest derivative. The rest of the row only mirrors it.
func (e *explainer) addRows(table bkb.Table, slopes []float64, noise float64) {
	states := e.piece.BKB.NumStates(table.Variable)
	for start := 0; start < len(slopes); start += states {
		strongest, derivative := -1, 0.0
		for entry := start; entry < start+states; entry++ {
			if d := inProportion(slopes[entry], table.Weights[entry]); math.Abs(d) > max(math.Abs(derivative)*(1+1e-6), noise) {
				strongest, derivative = entry, d
			}
		}
		if strongest >= 0 {
			step := e.graph.Entry(table.Variable, strongest)
			e.out.Sensitivities = append(e.out.Sensitivities, Sensitivity{e.citeStep(step), step.Weight, derivative})
		}
	}
}

// inProportion turns the slope for raising a share and scaling all back to 1 into
// the derivative by the share that results, with the others giving way in proportion.
func inProportion(slope, share float64) float64 {
	if share > 1-1e-9 {
		return 0
	}
	return slope / (1 - share)
}

// ruleSlopes sums the derivatives by S-nodes into derivatives by the numbers of rules and axioms.
func ruleSlopes(model *bko.Model, piece *bko.Distilled, slopes []float64) map[bko.Ref]float64 {
	kb, byRule := piece.BKB, map[bko.Ref]float64{}
	rows, rowSums := make([]string, kb.NumSNodes()), map[string]float64{}
	for index, from := range piece.Instances {
		if s := kb.SNode(index); from.Step == bko.Written && s.Head >= 0 && kb.Kind(kb.Variable(s.Head)) == bkb.Categorical {
			rows[index] = fmt.Sprint(kb.Variable(s.Head), slices.Sorted(slices.Values(s.Tail)))
			rowSums[rows[index]] += s.Weight
		}
	}
	for index, from := range piece.Instances {
		if slope := slopes[index]; from.Step == bko.Written && from.Ref != 0 && slope != 0 {
			if math.Abs(rowSums[rows[index]]-1) < 1e-12 {
				slope = inProportion(slope, kb.SNode(index).Weight)
			}
			byRule[from.Ref] += slope
		}
	}
	proof.ThroughDraws(model, piece, slopes, byRule)
	return byRule
}
