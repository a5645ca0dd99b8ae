package estimate

import (
	"math"
	"sort"
)

// A Proportion is the evidence for and against an outcome. Both counts must pass [CheckCount].
type Proportion struct{ For, Against float64 }

// Add returns the evidence of both.
func (p Proportion) Add(batch Proportion) Proportion {
	return Proportion{p.For + batch.For, p.Against + batch.Against}
}

// Posterior returns the distribution of the outcome's probability under a uniform prior.
func (p Proportion) Posterior() Beta { return Beta{p.For + 1, p.Against + 1} }

// A Verdict says on which side of a threshold a probability lies.
type Verdict string

// The verdicts.
const (
	Accept    Verdict = "accept" // at or above
	Reject    Verdict = "reject" // below
	Undecided Verdict = "undecided"
)

// Decide accepts or rejects where the posterior puts at least confidence, which
// must be above one half, on that side of threshold. Without evidence it does neither.
func (p Proportion) Decide(threshold, confidence float64) Verdict {
	switch posterior := p.Posterior(); {
	case p == Proportion{}:
		return Undecided
	case posterior.Above(threshold) >= confidence:
		return Accept
	case posterior.Below(threshold) >= confidence:
		return Reject
	}
	return Undecided
}

// Needed returns the least evidence in all, at the ratio seen so far, on which
// [Proportion.Decide] reaches the verdict that the ratio points to. It adds whole
// cases of the rarer outcome, so 4 and 1 grow to 8 and 2, and so on. It returns
// false where no amount would do: there is no ratio, or the ratio is the threshold.
func (p Proportion) Needed(threshold, confidence float64) (Proportion, bool) {
	ratio, wanted := p.For/(p.For+p.Against), Accept
	if ratio < threshold {
		wanted = Reject
	}
	unit := min(p.For, p.Against)
	if unit == 0 {
		unit = p.For + p.Against
	}
	if unit == 0 {
		return p, false
	}
	grown := func(steps int) Proportion {
		scale := float64(steps) / unit
		return p.Add(Proportion{math.Round(p.For * scale), math.Round(p.Against * scale)})
	}
	decides := func(steps int) bool { return grown(steps).Decide(threshold, confidence) == wanted }
	enough := 1
	for ; !decides(enough); enough *= 2 {
		if more := grown(enough); more.For+more.Against > MaxCount || enough > math.MaxInt/2 {
			return p, false
		}
	}
	return grown(sort.Search(enough, decides)), true
}
