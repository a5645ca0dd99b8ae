package bucket

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"

	"github.com/bko/bko/bkb/graph"
	"github.com/bko/bko/bkb/internal/order"
)

const (
	// cheapSum is the clique up to which a hidden variable is always summed out first.
	cheapSum = 1 << 10
	// widest is the cost beyond which an order is no better guide than the causal one.
	widest = 1e15
	// A plan has no downward pass, so an order is worth less search than for marginals.
	thorough, hasty = 0.5, 1e-9
)

// A sequence is an elimination order, with its cost if no bucket is split.
type sequence struct {
	variables   []int32
	cliques     []float64 // the entries of each; +Inf where unknown
	cost        float64
	constrained bool // every hidden variable comes first
	refined     bool // it has had a thorough search
}

// constrained puts every hidden variable before every ranked one.
func constrained(ctx context.Context, s Structure, limit, effort float64) (sequence, error) {
	hidden, err := order.Find(ctx, s.Graph, order.Options{Keep: s.Ranked, Limit: limit, Uses: effort, Hint: s.Causal})
	if err != nil {
		return sequence{}, err
	}
	return finish(ctx, s, hidden, limit, effort)
}

// finish orders the variables that are left after first.
func finish(ctx context.Context, s Structure, first order.Order, limit, effort float64) (sequence, error) {
	options := order.Options{Keep: marks(first.Variables, len(s.Sizes)), Limit: limit - first.Cost, Uses: effort, Hint: s.Causal}
	if options.Limit <= 0 {
		return sequence{}, order.ErrTooWide
	}
	second, err := order.Find(ctx, first.Rest(s.Graph), options)
	if err != nil {
		return sequence{}, err
	}
	q := sequence{variables: slices.Concat(first.Variables, second.Variables), cost: first.Cost + second.Cost}
	parent := make([]int32, len(s.Sizes))
	tree := order.NewTree(s.Graph, q.variables)
	for _, v := range q.variables {
		separator := tree.Separator(v)
		if parent[v] = int32(len(parent)); len(separator) > 0 {
			parent[v] = separator[0]
		}
		q.cliques = append(q.cliques, float64(s.Sizes[v])*s.Entries(separator))
	}
	q.constrained = !slices.ContainsFunc(second.Variables, func(v int32) bool { return !s.Ranked[v] && s.Sizes[v] > 1 })
	if !q.constrained {
		q.variables = smallSubtreesLast(q.variables, parent)
	}
	return q, nil
}

// relaxed is like finish, but falls back on the causal order, effects first.
func relaxed(ctx context.Context, s Structure, first order.Order) (sequence, error) {
	q, err := finish(ctx, s, first, widest, hasty)
	if !errors.Is(err, order.ErrTooWide) {
		return q, err
	}
	done := marks(first.Variables, len(s.Sizes))
	rest := slices.DeleteFunc(slices.Clone(s.Causal), func(v int32) bool { return done[v] })
	slices.Reverse(rest)
	unknown := math.Inf(1)
	return sequence{variables: slices.Concat(first.Variables, rest), cliques: slices.Repeat([]float64{unknown}, len(s.Sizes)), cost: unknown}, nil
}

func marks(variables []int32, n int) []bool {
	marked := make([]bool, n)
	for _, v := range variables {
		marked[v] = true
	}
	return marked
}

// smallSubtreesLast returns an order with the same tree. The search, which goes
// through it backward, finishes one subtree before the next and leaves the
// largest to the end, so it has few hidden variables to carry.
func smallSubtreesLast(variables, parent []int32) []int32 {
	root := int32(len(parent))
	below := make([]int32, root+1)
	for _, v := range variables {
		below[parent[v]] += below[v] + 1
	}
	children := graph.Invert(int(root)+1, parent)
	visited := make([]int32, 0, root+1)
	for stack := []int32{root}; len(stack) > 0; {
		v := stack[len(stack)-1]
		slices.SortStableFunc(children.At(v), func(a, b int32) int { return cmp.Compare(below[b], below[a]) })
		visited, stack = append(visited, v), append(stack[:len(stack)-1], children.At(v)...)
	}
	slices.Reverse(visited)
	return visited[:root]
}

// cliqueLimit returns the size of mini-buckets at which the cost stays within budget.
func (q sequence) cliqueLimit(budget float64) float64 {
	if q.cost <= budget {
		return math.Inf(1)
	}
	for limit := budget; ; limit /= 2 {
		cost := 0.0
		for _, entries := range q.cliques {
			cost += min(entries, 2*limit)
		}
		if cost <= budget || limit <= cheapSum {
			return max(limit, cheapSum)
		}
	}
}
