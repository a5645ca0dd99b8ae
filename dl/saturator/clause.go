package saturator

import (
	"slices"

	"github.com/bko/bko/dl"
	"github.com/bko/bko/dl/datalog"
)

// The modes of a Datalog rule.
const (
	// A reversible rule is a clause of classical logic, and also runs backward.
	reversible uint8 = 1 << iota
	// A mirror is a backward step that had to be spelled out as a rule.
	mirror
	// An opposition is the clash of a statement with its negation.
	opposition
	// A byCases rule takes a class from one case of a union.
	byCases
	// A congruence would need every negated link for its mirror, which makes do with those that there are.
	congruence
)

type test = func(*datalog.Match) bool

// A clause is a Datalog rule in the making.
type clause struct {
	head    dl.Atom
	body    []dl.Atom
	test    test
	warrant Warrant
	mode    uint8
	names   []dl.Term
}

func clash(node dl.Term) dl.Atom { return dl.Member(node, dl.Nothing) }

func isClash(a dl.Atom) bool { return a == clash(a.Subject) }

// imply adds a classical rule.
func (s *Saturator) imply(w Warrant, head dl.Atom, body ...dl.Atom) {
	s.add(clause{head: head, body: body, warrant: w, mode: reversible})
}

// define adds a classical rule that holds by the meaning of an expression.
func (s *Saturator) define(head dl.Atom, body ...dl.Atom) { s.imply(Warrant{}, head, body...) }

// relay adds a rule of the saturator's own bookkeeping, which only runs forward.
func (s *Saturator) relay(head dl.Atom, body ...dl.Atom) {
	s.add(clause{head: head, body: body})
}

// add turns a clause into a rule. A variable that only the head has ranges over all individuals.
func (s *Saturator) add(cl clause) {
	rule := &datalog.Rule{
		Head: cl.head, Body: guarded(bindAll(cl.body, cl.head), cl.warrant),
		Test: cl.test, Warrant: cl.warrant.Warrant, Mode: cl.mode, Names: cl.names,
	}
	if cl.head.Negated && cl.mode&mirror == 0 {
		s.oppose(cl.head)
	}
	if isClash(cl.head) && (cl.mode != 0 || cl.warrant.Tag != 0) {
		s.clashing.mark(nothingKind)
	}
	for _, condition := range rule.Body {
		s.clashing.link(s.kindOf(condition), s.kindOf(cl.head))
	}
	s.program.Add(rule)
	if cl.mode&reversible != 0 {
		s.reverse(rule)
		s.addFactors(cl)
	}
}

// watch has action called for each match of body that test accepts.
func (s *Saturator) watch(w Warrant, body []dl.Atom, test test, action func(*datalog.Match)) {
	s.program.Add(&datalog.Rule{Body: guarded(body, w), Test: test, Action: action, Warrant: w.Warrant})
}

// react is watch for an action that adds to the program: once for each match,
// it gets the values of the variables and may conclude atoms from the match.
func (s *Saturator) react(w Warrant, body []dl.Atom, test test, action func(value func(dl.Term) dl.Term, conclude func(dl.Atom))) {
	var seen map[[5]dl.Term]bool
	s.watch(w, body, test, func(m *datalog.Match) {
		var values [5]dl.Term
		copy(values[:], m.Values())
		if !once(s, &seen, values) {
			return
		}
		premises := slices.Clone(m.Facts)
		s.deferred = append(s.deferred, func() {
			action(func(t dl.Term) dl.Term { return values[-1-t] }, func(a dl.Atom) { s.infer(w.Warrant, a, premises) })
		})
	})
}

// infer records that a ground atom follows from some facts.
func (s *Saturator) infer(w datalog.Warrant, head dl.Atom, premises []datalog.Fact) {
	body := make([]dl.Atom, len(premises))
	for i, f := range premises {
		body[i] = s.program.Atom(f)
	}
	s.add(clause{head: head, body: body, warrant: Warrant{Warrant: w}})
}

func guarded(body []dl.Atom, w Warrant) []dl.Atom {
	if w.Guard == dl.None {
		return body
	}
	return with(body, Guard(w.Guard))
}

// bindAll adds "in Thing" to body for each variable of a that it leaves unbound.
func bindAll(body []dl.Atom, a dl.Atom) []dl.Atom {
	for _, t := range [2]dl.Term{a.Subject, a.Object} {
		if datalog.IsVar(t) && !slices.ContainsFunc(body, func(b dl.Atom) bool { return b.Subject == t || b.Object == t }) {
			body = with(body, dl.Member(t, dl.Thing))
		}
	}
	return body
}

// with returns a longer body, leaving the given one as it is.
func with(body []dl.Atom, more ...dl.Atom) []dl.Atom { return slices.Concat(body, more) }

// both returns a test that passes where the two do; either may be nil.
func both(first, second test) test {
	if first == nil {
		return second
	}
	if second == nil {
		return first
	}
	return func(m *datalog.Match) bool { return first(m) && second(m) }
}

// named tests that none of the variables is a witness.
func (s *Saturator) named(variables ...dl.Term) test {
	return func(m *datalog.Match) bool {
		return !slices.ContainsFunc(variables, func(t dl.Term) bool { return s.isWitness(m.Value(t)) })
	}
}

// anonymous tests that a variable is a witness.
func (s *Saturator) anonymous(variable dl.Term) test {
	return func(m *datalog.Match) bool { return s.isWitness(m.Value(variable)) }
}

func differ(a, b dl.Term) test {
	return func(m *datalog.Match) bool { return m.Value(a) != m.Value(b) }
}

func ascending(a, b dl.Term) test {
	return func(m *datalog.Match) bool { return m.Value(a) < m.Value(b) }
}
