package dl

import (
	"math"
	"math/big"
	"slices"
)

// RangeWithin reports whether every value of data range a is provably in b.
func (ts *Terms) RangeWithin(a, b Term) bool {
	if a == b {
		return true
	}
	scratch := ts.Fork()
	return scratch.RangeEmpty(scratch.Expression(And, a, scratch.Expression(Not, b)))
}

// RangeEmpty reports whether a data range provably has no values.
func (ts *Terms) RangeEmpty(a Term) bool {
	_, ok := ts.RangeValues(a, 0)
	return ok
}

// RangeValues returns the values of a data range, if it provably has no more
// than limit. Unlike [Terms.InRange], a proof assumes nothing about what else an
// unknown datatype holds.
func (ts *Terms) RangeValues(a Term, limit int) ([]Term, bool) {
	s := rangeSurvey{ts: ts.Fork(), dataRange: a}
	s.gather(a)
	s.budget = min(limit, math.MaxInt/2) + len(s.candidates)
	if !s.coverSpaces() {
		return nil, false
	}
	slices.Sort(s.candidates)
	var members []Term
	for _, candidate := range slices.Compact(s.candidates) {
		v := s.ts.dataValue(candidate)
		if !s.admits(v, a) {
			continue
		}
		if len(members) >= limit || s.admits(v, s.ts.Expression(Not, a)) {
			return nil, false
		}
		members = append(members, candidate)
	}
	for i, member := range members {
		if member >= s.ts.first {
			members[i] = ts.internValue(s.ts.dataValue(member))
		}
	}
	return members, true
}

// A rangeSurvey finds every value that a data range may hold. The bounds that the
// range mentions cut each value space into cells whose values it cannot tell apart,
// except by listing them. So one sample rules a cell in or out. The values that
// are listed, on a cut or in a small cell that was ruled in are the candidates.
type rangeSurvey struct {
	ts        *Terms // a fork
	dataRange Term

	mentioned [valueSpaces]bool
	bounds    []dataValue
	lengths   []int

	candidates []Term
	budget     int // a cell with more values than this is too large, whatever is listed
}

// A valueSample stands for the values of one rank and length, just below, at or
// just above a number or a moment.
type valueSample struct {
	rank, length int
	number       dataValue
	moment       moment
	nudge        int
}

func (s *rangeSurvey) gather(t Term) {
	switch e := s.ts.entry(t); e.kind {
	case And, Or, Not:
		for _, operand := range e.args {
			s.gather(operand)
		}
	case OneOf:
		for _, listed := range e.args {
			if s.ts.Kind(listed) == Literal {
				s.candidates = append(s.candidates, listed)
			}
		}
	case Restricted:
		s.gather(e.args[0])
		for i := 1; i+1 < len(e.args); i += 2 {
			s.gatherFacet(e.args[i], s.ts.dataValue(e.args[i+1]))
		}
	default:
		d, _ := knownDatatype(e.text)
		s.mentioned[d.space] = true
		s.mentioned[stringSpace] = s.mentioned[stringSpace] || d.orString
		for _, bound := range [...]string{d.low, d.high} {
			if bound != "" {
				s.bounds = append(s.bounds, dataValue{space: realSpace, text: bound})
			}
		}
	}
}

func (s *rangeSurvey) gatherFacet(facet Term, bound dataValue) {
	predicate, onLength := facetPredicate(s.ts.LocalName(facet))
	if n, ok := bound.count(); ok && onLength {
		s.lengths = append(s.lengths, n-1, n, n+1)
	} else if predicate != None {
		s.bounds = append(s.bounds, bound)
	}
}

// coverSpaces reports whether the candidates now include every value of the range.
func (s *rangeSurvey) coverSpaces() bool {
	// One sample stands for all the spaces that no datatype names, unless a facet
	// on rdfs:Literal or an unknown datatype reaches into them.
	if s.admitsSample(opaqueSpace, valueSample{}) {
		return false
	}
	reaches := s.mentioned[opaqueSpace] && len(s.bounds)+len(s.lengths) > 0
	for space := stringSpace; space < valueSpaces; space++ {
		if (s.mentioned[space] || reaches) && !s.cover(space) {
			return false
		}
	}
	return true
}

func (s *rangeSurvey) cover(space valueSpace) bool {
	switch {
	case space.hasLength():
		return s.coverLengths(space)
	case space.isTime():
		return s.coverTimes(space)
	case space == realSpace:
		return s.coverReals()
	case space.isNumeric():
		return s.coverFloats(space)
	case space == booleanSpace:
		s.propose(dataValue{space: space, text: "false"})
		s.propose(dataValue{space: space, text: "true"})
		return true
	}
	return !s.admitsSample(space, valueSample{})
}

func (s *rangeSurvey) coverLengths(space valueSpace) bool {
	shortest, topRank := 0, 0
	if space != taggedSpace {
		s.propose(dataValue{space: space})
		shortest = 1
	}
	if space == stringSpace {
		topRank = languageRank
	}
	for _, length := range append(s.lengths, shortest) {
		for rank := 0; rank <= topRank && length >= shortest; rank++ {
			if s.admitsSample(space, valueSample{rank: rank, length: length}) {
				return false
			}
		}
	}
	return true
}

func (s *rangeSurvey) coverTimes(space valueSpace) bool {
	cuts := []moment{{}}
	for _, bound := range s.bounds {
		if bound.space.isTime() {
			m := bound.moment()
			for _, shift := range [...]int64{-widestOffset, 0, widestOffset} {
				cuts = append(cuts, moment{seconds: m.seconds + shift, fraction: m.fraction})
			}
		}
	}
	for _, cut := range cuts {
		for rank := range zonedRank + 1 {
			cut.zoned = rank == zonedRank
			for nudge := -1; nudge <= 1; nudge++ {
				if s.admitsSample(space, valueSample{rank: rank, moment: cut, nudge: nudge}) {
					return false
				}
			}
		}
	}
	return true
}

// numericCuts returns the finite numbers among the bounds and zero, in order.
func (s *rangeSurvey) numericCuts() []dataValue {
	cuts := []dataValue{{space: realSpace, text: "0"}}
	for _, bound := range s.bounds {
		switch {
		case bound.space == realSpace:
			cuts = append(cuts, bound)
		case bound.space.isNumeric() && bound.isFinite():
			cuts = append(cuts, dataValue{space: realSpace, text: ratText(bound.rat())})
		}
	}
	slices.SortFunc(cuts, compareNumbers)
	return slices.CompactFunc(cuts, func(v, w dataValue) bool { return v.text == w.text })
}

func (s *rangeSurvey) coverReals() bool {
	cuts := s.numericCuts()
	for rank := range integerRank + 1 {
		if s.admitsSample(realSpace, valueSample{rank: rank, number: cuts[0], nudge: -1}) {
			return false
		}
		for i, cut := range cuts {
			if s.admitsSample(realSpace, valueSample{rank: rank, number: cut, nudge: 1}) &&
				(rank < integerRank || i+1 == len(cuts) || !s.proposeIntegers(cut.rat(), cuts[i+1].rat())) {
				return false
			}
		}
	}
	for _, cut := range cuts {
		s.propose(cut)
	}
	return true
}

// proposeIntegers proposes those strictly between low and high, unless they are too many.
func (s *rangeSurvey) proposeIntegers(low, high *big.Rat) bool {
	one := big.NewRat(1, 1)
	n := new(big.Rat).SetInt(new(big.Int).Div(low.Num(), low.Denom()))
	n.Add(n, one)
	if beyond := new(big.Rat).SetInt64(int64(s.budget)); beyond.Add(beyond, n).Cmp(high) < 0 {
		return false
	}
	for ; n.Cmp(high) < 0; n.Add(n, one) {
		s.propose(dataValue{space: realSpace, text: n.RatString()})
	}
	return true
}

func (s *rangeSurvey) coverFloats(space valueSpace) bool {
	cuts := append([]dataValue{floatingValue(math.Inf(-1), space)}, s.numericCuts()...)
	cuts = append(cuts, floatingValue(math.Inf(1), space))
	s.propose(floatingValue(math.NaN(), space))
	s.propose(floatingValue(math.Copysign(0, -1), space))
	for i, cut := range cuts {
		f := cut.float(space.bits())
		s.propose(floatingValue(f, space))
		if i+1 == len(cuts) || !s.admitsSample(space, valueSample{number: cut, nudge: 1}) {
			continue
		}
		high := cuts[i+1].float(space.bits())
		for count := 0; f < high; count++ {
			if count > s.budget {
				return false
			}
			if space == floatSpace {
				f = float64(math.Nextafter32(float32(f), float32(high)))
			} else {
				f = math.Nextafter(f, high)
			}
			s.propose(floatingValue(f, space))
		}
	}
	return true
}

func (s *rangeSurvey) propose(v dataValue) {
	s.candidates = append(s.candidates, s.ts.internValue(v))
}

func (s *rangeSurvey) admitsSample(space valueSpace, sample valueSample) bool {
	return s.admits(dataValue{space: space, sample: &sample}, s.dataRange)
}

// admits reports whether dataRange may hold v, for some answers to the questions that cannot be settled.
func (s *rangeSurvey) admits(v dataValue, dataRange Term) bool {
	guesses := rangeGuesses{}
	test := rangeTest{ts: s.ts, value: v, guesses: &guesses}
	for ; guesses.answers < 1<<len(guesses.questions); guesses.answers++ {
		if test.holds(dataRange, true) {
			return true
		}
	}
	return false
}

// rangeGuesses answers whether a value is in an unknown datatype, or a sample matches a
// pattern, the same way each time it is asked. Counting answers up tries every combination.
type rangeGuesses struct {
	questions [][2]Term
	answers   uint
}

const maxRangeGuesses = 6

func (g *rangeGuesses) guess(subject, bound Term, doubt bool) bool {
	question := [2]Term{subject, bound}
	i := slices.Index(g.questions, question)
	if i < 0 {
		if i = len(g.questions); i == maxRangeGuesses {
			return doubt
		}
		g.questions = append(g.questions, question)
	}
	return g.answers>>i&1 == 1
}
