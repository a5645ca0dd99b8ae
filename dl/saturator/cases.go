package saturator

import (
	"slices"

	"github.com/bko/bko/dl"
	"github.com/bko/bko/dl/datalog"
)

// Bounds on reasoning by cases, which is exponential.
const (
	maxCaseDepth = 4
	// The classes of all copies together: for the model, and again for each scope.
	maxCopied, maxCopiedInScope = 500_000, 20_000
)

// Reasoning by cases works on copies. A copy is a witness with all the classes
// of its original and one more that is supposed. What holds in the copy for
// each alternative of a union holds of the original, and a supposition that
// leads to a clash is refuted.
type caseTables struct {
	planned  map[dl.Term]bool
	byTerm   map[dl.Term]supposition
	opened   map[openCase]bool
	compared map[[2]dl.Term]bool
	// open waits until everything else has settled, which often makes it needless.
	open   []func()
	copied int
}

type supposition struct {
	original dl.Term
	supposed dl.Atom
	union    dl.Term // None in a refutation
	depth    int
}

// An openCase is a union that a node is in, or a class to prove it in by refutation.
type openCase struct {
	node, class dl.Term
	isUnion     bool
}

func (s *Saturator) gap(tag datalog.Tag, reason string) {
	if n := len(s.gaps); tag != 0 && (n == 0 || s.gaps[n-1].Tag != tag) {
		s.gaps = append(s.gaps, Gap{tag, reason})
	}
}

// planRight prepares the cases for an expression that something is concluded to be in.
func (s *Saturator) planRight(tag datalog.Tag, class dl.Term) {
	if !s.terms.Kind(class).IsExpression() || s.terms.IsDataRange(class) {
		return
	}
	class = s.simplify(class)
	switch args := s.terms.Args(class); s.terms.Kind(class) {
	case dl.And:
		for _, operand := range args {
			s.planRight(tag, operand)
		}
	case dl.Or:
		open, _ := s.alternatives(class)
		if len(open) > 1 {
			s.gap(tag, "a union on the right is only explored to a bounded depth")
			s.plan([]dl.Atom{dl.Member(x, class)}, class, true)
			open = args
		}
		for _, alternative := range open {
			s.planRight(tag, alternative)
		}
	case dl.OneOf:
		if len(args) > 1 {
			s.planRight(tag, s.singletons(class))
		}
	case dl.Some, dl.Only, dl.Min:
		s.planRight(tag, args[1])
	case dl.Max:
		if s.terms.Cardinality(class) > 1 {
			s.gap(tag, "a `max` above 1 finds clashes but never makes two fillers one")
		}
		s.planLeft(tag, args[1], nil)
	}
}

// planLeft prepares the refutations that prove membership of an expression.
// They are tried only on members of the gate, the other conditions beside it.
func (s *Saturator) planLeft(tag datalog.Tag, class dl.Term, gate []dl.Term) {
	if s.isHornCondition(class) {
		return
	}
	class = s.simplify(class)
	switch args := s.terms.Args(class); s.terms.Kind(class) {
	case dl.And:
		gate = slices.Concat(gate, slices.DeleteFunc(slices.Clone(args), func(arg dl.Term) bool { return !s.isHornCondition(arg) }))
		fallthrough
	case dl.Or:
		for _, operand := range args {
			s.planLeft(tag, operand, gate)
		}
	case dl.Some:
		s.planLeft(tag, args[1], nil)
	case dl.Min:
		s.gap(tag, "a `min` on the left counts only fillers that are known to differ")
		s.planLeft(tag, args[1], nil)
	default:
		s.gap(tag, "`only`, `not` or `max` on the left is only explored to a bounded depth")
		s.planRight(0, s.negate(class))
		s.plan(s.conditions(x, s.terms.Expression(dl.And, gate...)), class, false)
	}
}

func (s *Saturator) plan(gate []dl.Atom, class dl.Term, isUnion bool) {
	if isUnion && !once(s, &s.cases.planned, class) {
		return
	}
	s.watch(Warrant{}, bindAll(gate, clash(x)), nil, func(m *datalog.Match) {
		if open := (openCase{m.Value(x), class, isUnion}); once(s, &s.cases.opened, open) {
			s.cases.open = append(s.cases.open, func() { s.tryCase(open) })
		}
	})
}

func (s *Saturator) tryCase(o openCase) {
	in, isCopy := s.cases.byTerm[o.node]
	switch {
	case in.depth >= maxCaseDepth || s.isCertain(clash(o.node)):
	case o.isUnion:
		// Unions that were open together are split in one order only.
		if o.class > in.union || s.program.Find(dl.Member(in.original, o.class)) == 0 {
			s.split(o.node, o.class, in.depth)
		}
	case !isCopy || in.union != dl.None && in.depth == 1:
		s.refute(o.node, o.class, in.depth)
	}
}

func (s *Saturator) split(node, union dl.Term, depth int) {
	var alternatives []dl.Atom
	for _, class := range s.operands(dl.Or, union) {
		a := s.conclusion(node, class)
		if s.isCertain(a) {
			return
		}
		alternatives = append(alternatives, a)
	}
	if !s.affordCopies(node, len(alternatives)) {
		return
	}
	s.enableCases()
	previous := dl.None
	for _, a := range alternatives {
		next := s.newCopy(supposition{node, a, union, depth + 1})
		if previous == dl.None {
			s.state(dl.Link(next, s.firstCase, next))
		} else {
			s.state(dl.Link(previous, s.nextCase, next))
		}
		previous = next
	}
	s.relay(dl.Link(node, s.lastCase, previous), dl.Member(node, union))
}

func (s *Saturator) refute(node, class dl.Term, depth int) {
	goal, opposite := s.condition(node, class), s.conclusion(node, s.negate(class))
	if !s.isCertain(goal) && !s.isCertain(opposite) && s.affordCopies(node, 1) {
		s.enableRefutations()
		s.state(dl.Link(s.newCopy(supposition{node, opposite, dl.None, depth + 1}), s.proves, class))
	}
}

// enableRefutations has a class concluded of the original once a clash in the copy rests on supposing otherwise.
func (s *Saturator) enableRefutations() {
	if !s.enable(withRefutations) {
		return
	}
	var (
		concluded map[dl.Term]bool
		// unchanged holds the copies that have gained nothing since they were last looked at.
		unchanged = map[dl.Term]bool{}
	)
	s.watch(Warrant{}, []dl.Atom{dl.Link(x, s.proves, y), clash(x), dl.Member(x, c)}, nil, func(m *datalog.Match) {
		node, class, failure := m.Value(x), m.Value(y), m.Facts[1]
		delete(unchanged, node)
		s.cases.open = append(s.cases.open, func() {
			what := s.cases.byTerm[node]
			if !unchanged[node] && s.restOnSupposition(what, []datalog.Fact{failure}) && once(s, &concluded, node) {
				s.relay(s.condition(what.original, class), clash(node))
			}
			unchanged[node] = true
		})
	})
}

// affordCopies reports whether so many copies of a node are within the bound, and counts them.
func (s *Saturator) affordCopies(node dl.Term, copies int) bool {
	s.cases.copied += copies * s.program.Count(dl.Member(node, dl.None))
	return s.cases.copied <= maxCopied
}

func (s *Saturator) newCopy(what supposition) dl.Term {
	s.enablePassing()
	node := s.terms.NewFresh(dl.Witness, s.terms.LocalName(what.original))
	what.supposed.Subject = node
	put(s, &s.cases.byTerm, node, what)
	s.state(dl.Link(what.original, s.passes, node))
	s.relay(what.supposed)
	return node
}

// enableCases adds the rules that carry what all cases of a union agree on back to its member.
func (s *Saturator) enableCases() {
	if !s.enable(withCases) {
		return
	}
	agreed := func(node, class dl.Term) dl.Atom { return dl.Link(node, s.agreed, class) }
	next := dl.Link(x, s.nextCase, y)
	for _, body := range [][]dl.Atom{
		{dl.Member(y, c), dl.Link(y, s.firstCase, y)},
		{dl.Member(y, c), next, agreed(x, c)},
		{dl.Member(y, c), next, agreed(x, dl.Nothing)},
		{clash(y), next, agreed(x, c)},
	} {
		s.add(clause{head: agreed(y, c), body: body, mode: byCases})
	}
	s.relay(dl.Member(x, c), dl.Link(x, s.lastCase, y), agreed(y, c))
}

// isIdleCase reports whether an instance carries something out of a copy that
// does not rest on what was supposed of it. The original has that anyway, and
// carrying it back would only close a cycle.
func (s *Saturator) isIdleCase(m *datalog.Match) bool {
	if m.Rule.Mode&byCases != 0 {
		return !s.restOnSupposition(s.cases.byTerm[s.program.Atom(m.Facts[0]).Subject], m.Facts[:1])
	}
	if head := m.Head(); isClash(head) {
		what, isCopy := s.cases.byTerm[head.Subject]
		return isCopy && len(m.Facts) > 0 && !s.restOnSupposition(what, m.Facts)
	}
	return false
}

func (s *Saturator) restOnSupposition(what supposition, facts []datalog.Fact) bool {
	var (
		supposed = s.program.Find(what.supposed)
		seen     = map[datalog.Fact]bool{}
		open     []datalog.Fact
	)
	reach := func(premises []datalog.Fact) {
		for _, premise := range premises {
			if node := s.program.Atom(premise).Subject; !seen[premise] && node != what.original && s.isWitness(node) {
				seen[premise], open = true, append(open, premise)
			}
		}
	}
	for reach(facts); len(open) > 0 && !seen[supposed]; open = open[1:] {
		s.program.Derivations(s.program.Atom(open[0]), func(m *datalog.Match) { reach(m.Facts) })
	}
	return seen[supposed]
}
