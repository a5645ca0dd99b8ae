package lower

import (
	"slices"

	"github.com/bko/bko/bkb/internal/program"
	"github.com/bko/bko/bkb/internal/sparse"
	"github.com/bko/bko/bkb/internal/tape"
)

func (l *lowerer) onCycle(atom int32) bool { return l.recursion.Of != nil && l.recursion.OnCycle(atom) }

func (l *lowerer) sameCycle(atom, head int32) bool {
	return l.recursion.Of != nil && head >= 0 && l.recursion.Of[atom] == l.recursion.Of[head]
}

// A cycle gathers the factors that justify the atoms of one component of variables.
type cycle struct {
	*lowerer
	// atoms gives the atom that a test stands for, where that is on a cycle.
	atoms   map[Test]int32
	coins   []coin
	factors []sparse.Factor
}

// A coin is a cause for an atom on a cycle. Where it fires, it justifies its
// head by the tests that lie on the same cycle.
type coin struct {
	head   Test
	weight tape.Ref
	inside []Test
	others []Test
	// binding is set for a Gate, which is false only if the coin misses. What
	// a Choice weighs in its other states is in its table.
	binding bool
}

// addCycle adds variables that depend on each other. Often no atom of theirs
// depends on itself, and then plain tables are right.
func (l *lowerer) addCycle(members []int32) error {
	rows := 0.0
	for _, v := range members {
		from, to := l.p.RuleRange(l.p.Variables[v].First, l.p.Variables[v].First+l.p.Variables[v].Atoms)
		for i := from; i < to; i++ {
			// A coin's factor has a row for each value of its head and conditions, and helpers take those past five.
			conditions := len(l.p.Body(&l.p.Rules[i]))
			rows += float64(int(2)<<min(conditions, 5) + 8*max(conditions-5, 0))
		}
	}
	if rows > l.options.CycleRows {
		return ErrTooLarge
	}
	if l.recursion.Of == nil {
		l.recursion = l.p.Recursion()
	}
	c := &cycle{lowerer: l, atoms: map[Test]int32{}}
	for _, v := range members {
		l.declare(v, true)
		for state := range l.p.Variables[v].Atoms {
			if atom := l.p.Variables[v].First + state; l.onCycle(atom) && l.tests[atom].Value >= 0 {
				c.atoms[l.tests[atom]] = atom
			}
		}
	}
	for _, v := range members {
		if err := c.addMember(v); err != nil {
			return err
		}
	}
	if len(c.factors) == 0 {
		return nil
	}
	if done, err := c.tabulate(); done || err != nil {
		return err
	}
	c.addCoins(true)
	l.Cycles = append(l.Cycles, c.factors...)
	return nil
}

func (c *cycle) addMember(v int32) error {
	variable := &c.p.Variables[v]
	first := variable.First
	switch {
	case variable.Kind == program.Gate && !c.onCycle(first):
		c.addGate(c.tests[first], c.causes(first))
		return nil
	case variable.Kind == program.Pair && (c.onCycle(first) || c.onCycle(first+1) || slices.Contains(c.parents.At(v), v)):
		return c.addCyclicPair(first)
	case variable.Kind != program.Gate:
		if err := c.addShared(v, true); err != nil {
			return err
		}
	}
	needsSupport := false
	for atom := first; atom < first+variable.Atoms; atom++ {
		if needsSupport = needsSupport || c.onCycle(atom); c.onCycle(atom) {
			c.addCauses(atom, variable.Kind == program.Gate)
		}
	}
	if needsSupport {
		c.excuse(c.tests[first].Variable)
	}
	return nil
}

// excuse justifies v wherever its value is not an atom on a cycle.
func (c *cycle) excuse(v int32) {
	f := sparse.Factor{Scope: []int32{v}, Heads: []int32{v}}
	for value := range c.Sizes[v] {
		row := sparse.Row{Values: []int32{value}, Weight: tape.One}
		if _, cyclic := c.atoms[Test{Variable: v, Value: value}]; !cyclic {
			row.Clauses = []sparse.Clause{{Head: v}}
		}
		f.Rows = append(f.Rows, row)
	}
	c.factors = append(c.factors, f)
}

func (c *cycle) coinOf(each cause) coin {
	made := coin{head: c.tests[each.head], weight: each.weight}
	for _, t := range each.tests {
		if atom, ok := c.atoms[t]; ok && c.sameCycle(atom, each.head) {
			made.inside = append(made.inside, t)
		} else {
			made.others = append(made.others, t)
		}
	}
	return made
}

// addCauses makes coins of the rules for an atom. Those from outside its cycle become one.
func (c *cycle) addCauses(atom int32, gate bool) {
	head := c.tests[atom]
	var entries []cause
	for _, each := range c.causes(atom) {
		if made := c.coinOf(each); len(made.inside) > 0 {
			c.addCoin(made, atom, gate)
		} else {
			entries = append(entries, each)
		}
	}
	if len(entries) > 1 {
		entries = []cause{{weight: tape.One, tests: []Test{c.gateOf(head.Variable, entries...)}}}
	}
	for _, each := range entries {
		c.addCoin(coin{head: head, weight: each.weight, others: each.tests}, atom, gate)
	}
}

// addCoin keeps a coin narrow with helpers, which are on the cycle if what they read is.
func (c *cycle) addCoin(made coin, atom int32, gate bool) {
	if len(made.others) > 2 {
		made.others = []Test{c.gateOf(made.others[0].Variable, cause{weight: tape.One, tests: made.others})}
	}
	for len(made.inside) > 3 {
		link := c.newHelper(made.head.Variable, made.inside[:2])
		c.atoms[link] = atom
		c.excuse(link.Variable)
		c.coins = append(c.coins, coin{head: link, weight: tape.One, inside: slices.Clone(made.inside[:2]), binding: true})
		made.inside = made.inside[1:]
		made.inside[0] = link
	}
	made.binding = gate
	c.coins = append(c.coins, made)
}

// addCoins makes a factor of each coin.
//
// Of two coins that lead from a to b and from b to a, at most one is ever
// looked at. So they may as well share one draw, which leaves far fewer ways of
// justifying: with equal weights, only partitions.
func (c *cycle) addCoins(couple bool) {
	waiting := map[[2]Test]int{}
	coupled := make([]bool, len(c.coins))
	for i, each := range c.coins {
		if !couple || len(each.inside) != 1 {
			continue
		}
		back := [2]Test{each.inside[0], each.head}
		if other, ok := waiting[back]; ok && slices.Equal(c.coins[other].others, each.others) {
			delete(waiting, back)
			coupled[i], coupled[other] = true, true
			c.factors = append(c.factors, c.factorOf(each, c.coins[other]))
		} else {
			waiting[[2]Test{each.head, each.inside[0]}] = i
		}
	}
	for i, each := range c.coins {
		if !coupled[i] {
			c.factors = append(c.factors, c.factorOf(each))
		}
	}
}

// factorOf lists the outcomes of one coin, or of two that share a draw.
func (c *cycle) factorOf(coins ...coin) sparse.Factor {
	var f sparse.Factor
	clauses := make([]sparse.Clause, len(coins))
	if len(coins) == 2 && c.Tape.Less(coins[0].weight, coins[1].weight) {
		coins = []coin{coins[1], coins[0]}
	}
	for i, each := range coins {
		f.Scope = widen(widen(widen(f.Scope, []Test{each.head}), each.inside), each.others)
		f.Heads = append(f.Heads, each.head.Variable)
		clauses[i] = sparse.Clause{Head: each.head.Variable, Body: widen(nil, each.inside)}
	}
	c.assignments(f.Scope, func(values []int32) {
		values = slices.Clone(values)
		add := func(weight tape.Ref, clauses []sparse.Clause) {
			if weight != tape.Zero {
				f.Rows = append(f.Rows, sparse.Row{Values: values, Weight: weight, Clauses: clauses})
			}
		}
		applies := func(each coin) bool {
			return holdAt(f.Scope, values, each.inside...) && holdAt(f.Scope, values, each.others...)
		}
		switch i := slices.IndexFunc(coins, applies); {
		case i < 0:
			add(tape.One, nil)
		case holdAt(f.Scope, values, coins[i].head):
			last := coins[len(coins)-1].weight
			add(last, clauses)
			gap, open := c.Tape.Difference(coins[0].weight, last), c.Tape.Less(last, coins[0].weight)
			if gap != tape.Zero && (open || c.p.Tape != nil) {
				f.Rows = append(f.Rows, sparse.Row{Values: values, Weight: gap, Clauses: clauses[:1], Zero: !open})
			}
			add(c.Tape.Complement(coins[0].weight), nil)
		case coins[i].binding:
			add(c.Tape.Complement(coins[i].weight), nil)
		default:
			add(tape.One, nil)
		}
	})
	return f
}

// holdAt reports whether all tests pass under an assignment to scope.
func holdAt(scope, values []int32, tests ...Test) bool {
	return !slices.ContainsFunc(tests, func(t Test) bool { return !t.Holds(values[slices.Index(scope, t.Variable)]) })
}
