package table

import (
	"cmp"
	"slices"

	"github.com/bko/bko/bkb/internal/order"
)

// Entries returns the size of a table over scope.
func (ls *Loops) Entries(scope []int32) float64 { return order.Graph{Sizes: ls.sizes}.Entries(scope) }

// JointEntries returns the size of the product of tables over two scopes.
func (ls *Loops) JointEntries(a, b []int32) float64 {
	n := ls.Entries(a)
	for _, v := range b {
		if !slices.Contains(a, v) {
			n *= float64(ls.sizes[v])
		}
	}
	return n
}

// Pair multiplies operands two at a time, small products first, until two are
// left. Their product is the largest, and the caller need never store it. It
// overwrites operands.
func Pair[T any](ls *Loops, operands []T, scope func(T) []int32, multiply func(a, b T) T) []T {
	const searched = 8 // the most operands among which every pair is tried
	if len(operands) > searched {
		slices.SortStableFunc(operands, func(a, b T) int {
			return cmp.Or(cmp.Compare(ls.Entries(scope(b)), ls.Entries(scope(a))), slices.Compare(scope(a), scope(b)))
		})
	}
	for n := len(operands); n > 2; n-- {
		first, second, least := n-2, n-1, ls.JointEntries(scope(operands[n-2]), scope(operands[n-1]))
		grows := least > max(ls.Entries(scope(operands[first])), ls.Entries(scope(operands[second])))
		for j := max(0, n-searched); j < n && (grows || n <= searched); j++ {
			for i := max(0, n-searched); i < j; i++ {
				if entries := ls.JointEntries(scope(operands[i]), scope(operands[j])); entries < least {
					first, second, least = i, j, entries
				}
			}
		}
		operands[first] = multiply(operands[first], operands[second])
		operands = slices.Delete(operands, second, second+1)
	}
	return operands
}
