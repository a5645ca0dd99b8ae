package bucket

import (
	"context"
	"errors"
	"math"
	"slices"

	"github.com/bko/bko/bkb/internal/order"
)

const (
	// The first round of [Solve] may spend this many table operations, and as many more for each variable.
	firstBudget, budgetPerVariable = 3e5, 256
	// growth is the factor from one round's budget to the next. A power of 2 divides without rounding.
	growth = 8
	// slack is how far a hasty order's cost may be above a thorough one's.
	slack = 4
)

// NewPlan returns a plan with exact bounds, or [order.ErrTooWide] if that costs more than limit.
func NewPlan(ctx context.Context, s Structure, limit float64) (*Plan, error) {
	q, err := constrained(ctx, s, limit, thorough)
	if err != nil {
		return nil, err
	}
	return newPlan(s, q.variables, math.Inf(1)), nil
}

// Solve is like [Plan.Search], for a model of any width. Loose bounds often do,
// so it starts with those, and works for tighter ones only when a search has
// cost as much as they did. It also reports whether it could weigh assignments itself.
func Solve(ctx context.Context, s Structure, tables [][]float64, goal Goal, limits Limits) (proven, weighed bool, err error) {
	s.Ranked = withDetermined(s, tables)
	cheap, err := order.Cheap(ctx, s.Graph, s.Ranked, cheapSum)
	if err != nil {
		return false, false, err
	}
	loose, err := relaxed(ctx, s, cheap)
	if err != nil {
		return false, false, err
	}
	rounds := budgets(firstBudget+budgetPerVariable*float64(len(s.Sizes)), loose.cost, limits.Work)
	for ; ; rounds = rounds[1:] {
		budget := rounds[0]
		p, err := tightest(ctx, s, cheap, &loose, budget, limits.Bytes)
		if err != nil {
			return false, false, err
		}
		round, last := limits, p.tight || len(rounds) == 1
		if round.Work /= 2; !last {
			round.Work = budget / 2
		}
		proven, err := p.Search(ctx, tables, goal, round)
		if proven || last || err != nil || goal.Hurried() {
			return proven, !p.partial, err
		}
	}
}

// budgets returns what each round may spend on its bounds, rising from about
// first to about work. One of them is just enough for an order of this cost, so
// that little is lost on those before it.
func budgets(first, cost, work float64) []float64 {
	budget := work / 2
	if cost <= work {
		budget = max(cost, first)
	}
	for budget > first*growth/2 {
		budget /= growth
	}
	var rounds []float64
	for ; budget <= work || rounds == nil; budget *= growth {
		rounds = append(rounds, budget)
	}
	return rounds
}

// tightest returns the plan with the best bounds that a budget buys. It may improve loose.
func tightest(ctx context.Context, s Structure, cheap order.Order, loose *sequence, budget, bytes float64) (*Plan, error) {
	if !loose.refined && loose.cost <= slack*budget {
		better, err := finish(ctx, s, cheap, loose.cost, thorough)
		if err == nil {
			*loose = better
		} else if !errors.Is(err, order.ErrTooWide) {
			return nil, err
		}
		loose.refined = true
	}
	if !loose.constrained && loose.cost <= budget {
		p, err := NewPlan(ctx, s, budget)
		if err == nil && p.bytes() <= bytes || err != nil && !errors.Is(err, order.ErrTooWide) {
			return p, err
		}
	}
	for ; ; budget /= 4 {
		limit := loose.cliqueLimit(budget)
		if p := newPlan(s, loose.variables, limit); p.bytes() <= bytes || limit <= cheapSum {
			return p, ctx.Err()
		}
	}
}

// withDetermined also marks as ranked each hidden variable that has only one
// possible state once those are known. Its sum is then the same as its maximum.
func withDetermined(s Structure, tables [][]float64) []bool {
	ranked := slices.Clone(s.Ranked)
	hidden := func(v int32) bool { return !ranked[v] }
	factors := s.Factors()
	queue := make([]int32, len(s.Scopes))
	for f := range queue {
		queue[f] = int32(f)
	}
	for ; len(queue) > 0; queue = queue[1:] {
		scope := s.Scopes[queue[0]]
		i := slices.IndexFunc(scope, hidden)
		if i < 0 || slices.ContainsFunc(scope[i+1:], hidden) {
			continue
		}
		if v := scope[i]; determines(tables[queue[0]], int(s.Sizes[v]), int(s.Entries(scope[i+1:]))) {
			ranked[v], queue = true, append(queue, factors.At(v)...)
		}
	}
	return ranked
}

// determines reports whether each row along a variable has at most one entry that is not 0.
func determines(values []float64, states, stride int) bool {
	for i, value := range values {
		for later := 1; value != 0 && i/stride%states+later < states; later++ {
			if values[i+later*stride] != 0 {
				return false
			}
		}
	}
	return true
}
