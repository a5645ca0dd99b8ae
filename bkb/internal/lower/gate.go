package lower

import (
	"cmp"
	"slices"

	"github.com/bko/bko/bkb/internal/tape"
)

const (
	// A table over this many combinations of conditions is not worth splitting.
	smallTable = 16
	// A link of a chain takes this many, besides the link before.
	linkCells = 8
	// The misses of this many coins can be multiplied without underflow.
	maxCoins = 16
)

// A cause is a rule, in terms of the model's variables.
type cause struct {
	weight tape.Ref
	tests  []Test
	head   int32 // its atom
}

// A share is a probability together with its complement, each to full relative precision.
type share struct{ hit, miss tape.Ref }

var nothing = share{tape.Zero, tape.One}

// or returns s after one more independent chance.
func (l *lowerer) or(s, chance share) share {
	if chance.miss == tape.Zero {
		return chance
	}
	t := l.Tape
	return share{t.Add(s.hit, t.Multiply(s.miss, chance.hit)), t.Multiply(s.miss, chance.miss)}
}

func (l *lowerer) chance(weight tape.Ref) share { return share{weight, l.Tape.Complement(weight)} }

func (l *lowerer) causes(atom int32) []cause {
	return l.causesIn(l.p.RuleRange(atom, atom+1))
}

// causesIn returns the rules of a range that can apply, without the tests that always pass.
func (l *lowerer) causesIn(from, to int32) []cause {
	causes := make([]cause, 0, to-from)
rules:
	for index := from; index < to; index++ {
		r := &l.p.Rules[index]
		c := cause{tape.Input(int(index)), take(&l.pending, len(l.p.Body(r)))[:0], r.Head}
		if r.Certain() {
			c.weight = tape.One
		}
		for _, literal := range l.p.Body(r) {
			t := l.test(literal)
			switch constant := t.Value < 0 || l.Sizes[t.Variable] == 1; {
			case constant && !t.Holds(0):
				continue rules
			case !constant || !t.Negated && l.sameCycle(literal.Atom(), r.Head):
				c.tests = append(c.tests, t)
			}
		}
		causes = append(causes, c)
	}
	return causes
}

// widen adds the variables of tests to scope.
func widen(scope []int32, tests []Test) []int32 {
	for _, t := range tests {
		if !slices.Contains(scope, t.Variable) {
			scope = append(scope, t.Variable)
		}
	}
	return scope
}

// fits reports whether the tests of causes have at most this many combinations, or are of one variable.
func (l *lowerer) fits(limit float64, causes ...cause) bool {
	scope := make([]int32, 0, 8)
	for _, c := range causes {
		for i := range c.tests {
			if scope = widen(scope, c.tests[i:i+1]); len(scope) > 1 && l.cells(scope) > limit {
				return false
			}
		}
	}
	return true
}

// addGate makes head pass where one of the causes fires. Its variable has at most one other value.
func (l *lowerer) addGate(head Test, causes []cause) {
	tests := 0
	for _, c := range causes {
		tests += len(c.tests)
	}
	limit := float64(max(smallTable, 4*tests))
	if !l.fits(limit, causes...) {
		limit = linkCells
		for i := range causes {
			causes[i].tests = l.shorten(causes[i].tests)
		}
		l.sortByRank(causes)
	}
	for {
		n := l.linkLength(causes, limit)
		if n == len(causes) {
			break
		}
		link := l.newHelper(head.Variable, causes[n-1].tests)
		l.addGateTable(link, causes[:n])
		causes = causes[n-1:]
		causes[0] = cause{weight: tape.One, tests: []Test{link}}
		limit = max(limit, 2*linkCells)
	}
	l.addGateTable(head, causes)
	l.follow(head.Variable)
}

// linkLength returns how many of the causes go into the next table: two or more, if there are.
func (l *lowerer) linkLength(causes []cause, limit float64) int {
	scope, coins := make([]int32, 0, 8), 0
	for i, c := range causes {
		before := len(scope)
		if scope = widen(scope, c.tests); c.weight != tape.One {
			coins++
		}
		if i > 1 && (coins > maxCoins || len(scope) > before && l.cells(scope) > limit) {
			return i
		}
	}
	return len(causes)
}

// newHelper adds a binary variable that stands beside the last of tests, or else beside v.
func (l *lowerer) newHelper(v int32, tests []Test) Test {
	if len(tests) > 0 {
		v = tests[len(tests)-1].Variable
	}
	return Test{Variable: l.newVariable(2, l.anchor[v])}
}

// gateOf adds a helper that passes where one of the causes fires, and stands beside v.
func (l *lowerer) gateOf(v int32, causes ...cause) Test {
	helper := l.newHelper(v, nil)
	l.addGate(helper, causes)
	return helper
}

// shorten replaces the start of a wide conjunction by a chain of helpers.
func (l *lowerer) shorten(tests []Test) []Test {
	if l.fits(linkCells, cause{tests: tests}) {
		return tests
	}
	if len(tests) > sortedFrom {
		slices.SortStableFunc(tests, func(a, b Test) int { return cmp.Compare(l.rankOf(a), l.rankOf(b)) })
	}
	for chained := false; ; chained = true {
		n := 1
		for n < len(tests) && (chained && n == 1 || tests[n].Variable == tests[n-1].Variable || l.fits(linkCells, cause{tests: tests[:n+1]})) {
			n++
		}
		if n == len(tests) {
			return tests
		}
		link := l.newHelper(tests[0].Variable, tests[:n])
		l.addGateTable(link, []cause{{weight: tape.One, tests: tests[:n]}})
		tests = tests[n-1:]
		tests[0] = link
	}
}

// shares returns the variables that causes test, and the share for each assignment to them.
func (l *lowerer) shares(causes []cause) ([]int32, []share) {
	scope := make([]int32, 0, 4)
	for _, c := range causes {
		scope = widen(scope, c.tests)
	}
	shares := slices.Repeat([]share{nothing}, int(l.cells(scope)))
	for _, c := range causes {
		chance := l.chance(c.weight)
		// Neighbouring cells often have the same share, which is then worked out once.
		before, after := nothing, chance
		l.matches(scope, c.tests, 0, func(cell int32) {
			if shares[cell] != before {
				before, after = shares[cell], l.or(shares[cell], chance)
			}
			shares[cell] = after
		})
	}
	return scope, shares
}

// matches visits the cells of a table over scope that pass all tests.
func (l *lowerer) matches(scope []int32, tests []Test, cell int32, visit func(cell int32)) {
	if len(scope) == 0 {
		visit(cell)
		return
	}
	v := scope[0]
	first, end := int32(0), l.Sizes[v]
	for _, t := range tests {
		if t.Variable == v && !t.Negated {
			first, end = t.Value, t.Value+1
		}
	}
	for value := first; value < end; value++ {
		if passes(tests, v, value) {
			l.matches(scope[1:], tests, cell*l.Sizes[v]+value, visit)
		}
	}
}

// passes reports whether the tests of v pass where it has this value.
func passes(tests []Test, v, value int32) bool {
	return !slices.ContainsFunc(tests, func(t Test) bool { return t.Variable == v && !t.Holds(value) })
}

func (l *lowerer) addGateTable(head Test, causes []cause) {
	scope, shares := l.shares(causes)
	size := l.Sizes[head.Variable]
	entries := take(&l.refs, len(shares)*int(size))[:0]
	for _, s := range shares {
		for value := range size {
			if head.Holds(value) {
				entries = append(entries, s.hit)
			} else {
				entries = append(entries, s.miss)
			}
		}
	}
	l.addFactor(append(scope, head.Variable), entries)
}

// addConstraints adds one table for those that test the same variables.
func (l *lowerer) addConstraints() {
	causes := l.causesIn(l.p.FirstConstraint(), int32(len(l.p.Rules)))
	if len(causes) == 0 {
		return
	}
	for i := range causes {
		causes[i].tests = l.shorten(causes[i].tests)
	}
	compare := func(a, b cause) int {
		return slices.CompareFunc(a.tests, b.tests, func(s, t Test) int { return cmp.Compare(s.Variable, t.Variable) })
	}
	slices.SortStableFunc(causes, compare)
	violated := Test{Variable: l.newVariable(1, 0), Value: -1}
	for len(causes) > 0 {
		n, same := 1, l.linkLength(causes[:min(len(causes), 1024)], 0)
		for n < same && compare(causes[0], causes[n]) == 0 {
			n++
		}
		l.addGateTable(violated, causes[:n])
		causes = causes[n:]
	}
}
