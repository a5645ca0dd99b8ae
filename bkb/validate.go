package bkb

import (
	"context"
	"errors"
	"fmt"
	"slices"
)

const (
	// rounding is how far a sum may pass 1 and still count as 1.
	rounding = 1e-4
	// maxOverlaps is the most overlaps reported for one variable.
	maxOverlaps = 3
)

// ErrEntangled says that the search for rules that can apply together was given
// up. The problem is NP-hard, but only contrived rules come near the limit.
var ErrEntangled = errors.New("its rules exclude one another in too many ways to check which can apply together; give them a condition in common, or split the variable")

// A Violation is a set of S-nodes for one variable that can apply together, and should not.
//
// S-nodes can apply together unless their tails name different states of a
// Categorical or Boolean variable, or the tail of one holds what the Unless of
// another excludes. Whether the tails can be derived is not considered.
type Violation struct {
	Kind     ViolationKind
	Variable Variable
	// SNodes holds indexes, in ascending order. None can be spared.
	SNodes []int
}

// ViolationKind says what is wrong with the S-nodes of a [Violation].
type ViolationKind uint8

// The kinds of violation. A sum within 1e-4 above 1 is taken for rounding.
const (
	// Overlap is two S-nodes for one state.
	Overlap ViolationKind = iota
	// ExcessWeight is S-nodes for different states whose weights sum above 1.
	ExcessWeight
	// ExcessShare is S-nodes that give the states shares that sum above 1.
	ExcessShare
)

// String describes the kind in a few words.
func (k ViolationKind) String() string {
	switch k {
	case Overlap:
		return "rules for one state can apply together"
	case ExcessWeight:
		return "rules that can apply together sum above 1"
	}
	return "shares can sum above 1"
}

// combine returns what a state has once one more of its S-nodes applies. A
// violation of each kind is then a sum over the states that passes 1.
func (k ViolationKind) combine(have, weight float64) float64 {
	switch k {
	case Overlap:
		return have + 1
	case ExcessWeight:
		return max(have, weight)
	}
	return have + (1-have)*weight
}

// Validate tests the two conditions of the published theory: the rules for one
// state are mutually exclusive, and rules that can apply together sum to at most
// 1. For each variable it reports up to three [Overlap] violations, each for
// another state, and one of [ExcessWeight].
//
// A BKB need not be valid to have a meaning, but it must not be [BKB.Overfull].
// The error is that of [BKB.CheckStructure] or of ctx, or wraps [ErrEntangled].
func (b *BKB) Validate(ctx context.Context) ([]Violation, error) {
	return b.violations(ctx, func(Variable) bool { return true }, func(s *search, rules []int32) {
		before := len(s.found)
		for _, forState := range s.byHead(rules) {
			if len(s.found) < before+maxOverlaps {
				s.find(Overlap, forState)
			}
		}
		s.find(ExcessWeight, rules)
	})
}

// Overfull returns an [ExcessShare] violation for each Categorical variable whose
// shares, 1 − Π(1 − weight) for each state, can sum above 1. Such a variable has
// no meaning. The errors are those of [BKB.Validate].
func (b *BKB) Overfull(ctx context.Context) ([]Violation, error) {
	categorical := func(v Variable) bool { return b.Kind(v) == Categorical }
	return b.violations(ctx, categorical, func(s *search, rules []int32) { s.find(ExcessShare, rules) })
}

// violations has inspect search the rules of each wanted variable that has several.
func (b *BKB) violations(ctx context.Context, wanted func(Variable) bool, inspect func(s *search, rules []int32)) ([]Violation, error) {
	if err := b.CheckStructure(); err != nil {
		return nil, err
	}
	var rules []int32
	for index, s := range b.sNodes {
		if s.head != Contradiction && wanted(b.Variable(s.head)) {
			rules = append(rules, int32(index))
		}
	}
	if len(rules) == 0 {
		return nil, ctx.Err()
	}
	s := newSearch(ctx, b)
	rules = slices.DeleteFunc(rules, s.excludesItself)
	variable := func(rule int32) Variable { return b.Variable(b.sNodes[rule].head) }
	for _, group := range groupBy(rules, variable) {
		if len(group) > 1 {
			inspect(s, group)
		}
		if errors.Is(s.err, ErrEntangled) {
			return nil, fmt.Errorf("variable %s: %w", b.Name(variable(group[0])), s.err)
		}
		if err := ctx.Err(); err != nil {
			return nil, err
		}
	}
	return s.found, nil
}
