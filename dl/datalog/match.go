package datalog

import (
	"slices"

	"github.com/bko/bko/dl"
)

// A Match is a rule instance. It is reused after the call that receives it.
type Match struct {
	Rule *Rule
	// Facts has the fact for each atom of the body.
	Facts []Fact
	// Trigger is the condition that [Program.Consequences] started from.
	Trigger int

	program *Program
	values  []dl.Term // by variable; None while unbound
	order   []int32   // conditions, the matched ones first
	visit   func(*Match)
}

// Value returns what a variable is bound to, and any other term as it is.
func (m *Match) Value(t dl.Term) dl.Term {
	if IsVar(t) {
		return m.values[-1-t]
	}
	return t
}

// Ground returns a pattern with its variables replaced.
func (m *Match) Ground(pattern dl.Atom) dl.Atom {
	pattern.Subject, pattern.Object = m.Value(pattern.Subject), m.Value(pattern.Object)
	return pattern
}

// Values returns what each variable is bound to.
func (m *Match) Values() []dl.Term { return m.values }

// Head returns the conclusion.
func (m *Match) Head() dl.Atom { return m.Ground(m.Rule.Head) }

func (p *Program) newMatch(rule *Rule, visit func(*Match)) *Match {
	var m *Match
	if n := len(p.idle); n > 0 {
		m, p.idle = p.idle[n-1], p.idle[:n-1]
	} else {
		m = &Match{program: p}
	}
	n := len(rule.Body)
	m.Rule, m.visit = rule, visit
	m.values = slices.Grow(m.values[:0], rule.variables)[:rule.variables]
	m.Facts = slices.Grow(m.Facts[:0], n)[:n]
	m.order = slices.Grow(m.order[:0], n)[:n]
	for i := range m.values {
		m.values[i] = dl.None
	}
	for i := range m.order {
		m.order[i] = int32(i)
	}
	return m
}

func (p *Program) release(m *Match) { p.idle = append(p.idle, m) }

// bind makes pattern equal to the ground atom a, if it can.
func (m *Match) bind(pattern, a dl.Atom) bool {
	return m.bindTerm(pattern.Subject, a.Subject) && m.bindTerm(pattern.Object, a.Object)
}

func (m *Match) bindTerm(pattern, value dl.Term) bool {
	if IsVar(pattern) && m.values[-1-pattern] == dl.None {
		m.values[-1-pattern] = value
	}
	return m.Value(pattern) == value
}

// extend matches the conditions from order[matched] on. It checks those that
// are already ground, then branches on the one with the fewest candidates, so
// the join order follows the data.
func (m *Match) extend(matched int) {
	var (
		best       int32 = -1
		candidates list
		along      thread
	)
	for i := matched; i < len(m.order); i++ {
		condition := m.order[i]
		pattern := &m.Rule.Body[condition]
		found, foundAlong := m.program.candidates(m.Rule.relations[condition], m.Value(pattern.Subject), m.Value(pattern.Object))
		switch {
		case found.size == 0:
			return
		case foundAlong == alone:
			m.Facts[condition] = found.head
			m.order[matched], m.order[i] = condition, m.order[matched]
			matched++
		case best < 0 || found.size < candidates.size:
			best, candidates, along = condition, found, foundAlong
		}
	}
	if best >= 0 {
		m.branch(matched, best, candidates.head, along)
	} else if m.Rule.Test == nil || m.Rule.Test(m) {
		m.visit(m)
	}
}

func (m *Match) branch(matched int, condition int32, first Fact, along thread) {
	at := matched + slices.Index(m.order[matched:], condition)
	m.order[matched], m.order[at] = condition, m.order[matched]
	p, pattern := m.program, m.Rule.Body[condition]
	before := m.Ground(pattern)
	for f := first; f != 0 && p.proceed(); f = p.facts[f].following(along) {
		if m.bind(pattern, p.facts[f].Atom) {
			m.Facts[condition] = f
			m.extend(matched + 1)
		}
		if before.Subject == dl.None {
			m.values[-1-pattern.Subject] = dl.None
		}
		if before.Object == dl.None {
			m.values[-1-pattern.Object] = dl.None
		}
	}
}
