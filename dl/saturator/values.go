package saturator

import (
	"github.com/bko/bko/dl"
	"github.com/bko/bko/dl/datalog"
)

// A data range is a class of data values. A literal is tested against it, and
// the witness of a data role is compared by the ranges it is known to be in.

func (s *Saturator) recogniseValues(dataRange dl.Term) {
	member := dl.Member(x, dataRange)
	if s.terms.Kind(dataRange) == dl.OneOf {
		s.enumerate(dataRange)
	} else {
		s.add(clause{head: member, body: []dl.Atom{dl.Member(x, s.value)}, test: func(m *datalog.Match) bool {
			return !s.isWitness(m.Value(x)) && s.terms.InRange(m.Value(x), dataRange)
		}})
	}
	s.forWitnesses(func() {
		s.add(clause{head: member, body: []dl.Atom{dl.Link(x, s.value, c)}, test: func(m *datalog.Match) bool {
			return m.Value(c) != dataRange && s.terms.RangeWithin(m.Value(c), dataRange)
		}})
	})
}

func (s *Saturator) imposeValues(dataRange dl.Term) {
	member := dl.Member(x, dataRange)
	s.add(clause{head: clash(x), body: []dl.Atom{member}, mode: reversible, test: func(m *datalog.Match) bool {
		return !s.isWitness(m.Value(x)) && !s.terms.InRange(m.Value(x), dataRange)
	}})
	s.forWitnesses(func() {
		// As a predicate, value relates a witness to the ranges that bound it.
		s.add(clause{head: dl.Link(x, s.value, dataRange), body: []dl.Atom{member}, test: s.anonymous(x)})
		if s.enable(withDataWitnesses) {
			s.compareRanges()
		}
	})
}

// compareRanges intersects the ranges of a witness, and notices when no value, or only one, is left.
func (s *Saturator) compareRanges() {
	bounded := func(dataRange dl.Term) dl.Atom { return dl.Link(x, s.value, dataRange) }
	s.add(clause{head: clash(x), body: []dl.Atom{bounded(y)}, test: func(m *datalog.Match) bool {
		return s.terms.RangeEmpty(m.Value(y))
	}})
	s.add(clause{head: clash(x), body: []dl.Atom{bounded(y), dl.Link(x, s.several, z)}, test: func(m *datalog.Match) bool {
		_, tooFew := s.terms.RangeValues(m.Value(y), s.terms.Cardinality(m.Value(z))-1)
		return tooFew
	}})
	s.react(Warrant{}, []dl.Atom{bounded(y), bounded(z)}, func(m *datalog.Match) bool {
		a, b := m.Value(y), m.Value(z)
		return a < b && !s.terms.RangeWithin(a, b) && !s.terms.RangeWithin(b, a)
	}, func(value func(dl.Term) dl.Term, conclude func(dl.Atom)) {
		conclude(dl.Link(value(x), s.value, s.terms.Expression(dl.And, value(y), value(z))))
	})
	s.react(Warrant{}, []dl.Atom{bounded(c), dl.Link(y, s.successor, x), s.edgeTo(x, z)}, both(s.named(y), func(m *datalog.Match) bool {
		values, ok := s.terms.RangeValues(m.Value(c), 1)
		return ok && len(values) == 1
	}), func(value func(dl.Term) dl.Term, conclude func(dl.Atom)) {
		values, _ := s.terms.RangeValues(value(c), 1)
		s.Introduce(values[0])
		conclude(s.link(value(y), value(z), values[0]))
	})
}
