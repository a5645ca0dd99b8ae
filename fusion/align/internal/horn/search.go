package horn

import (
	"slices"

	"github.com/bko/bko/bkb/graph"
)

// A Rule derives the atom Head from those of Body, where Edge is on or None.
type Rule struct {
	Head int32
	Body []int32
	Edge Edge
	// Note, if not 0, becomes the note of the supports that the rule makes, unless they have one.
	Note int32
}

// A Support is a set of edges under which an atom is derived.
type Support struct {
	Atom  int32
	Edges []Edge // ascending
	Note  int32
}

// Outcome says whether a search found every support.
type Outcome uint8

// The outcomes, from best to worst.
const (
	Finished  Outcome = iota
	TooDeep           // some supports have more edges than were allowed
	Exhausted         // the work that was allowed ran out
)

// A Search finds the least sets of edges that derive each atom of a program, as
// an assumption-based truth maintenance system does. It drops a set that its
// theory forbids, or that forces a set it has already, so the more clauses are
// known the less there is to do.
type Search struct {
	theory *Theory
	rules  []Rule
	uses   graph.Lists // by atom, the rules that have it in their body

	supports [][]Support // by atom
	reached  []int32
	// waiting has the candidates by their number of edges; the last list has all that are too large.
	waiting [][]Support
	limit   int
}

// NewSearch prepares to search a program.
func NewSearch(theory *Theory, atoms int, rules []Rule) *Search {
	uses := graph.Group(atoms, func(add func(atom, rule int32)) {
		for i, rule := range rules {
			for _, atom := range rule.Body {
				add(atom, int32(i))
			}
		}
	})
	return &Search{theory: theory, rules: rules, uses: uses, supports: make([][]Support, atoms)}
}

// Run forgets the last run, and finds the supports of at most depth edges that
// follow from some seeds. It takes the steps that it needs from allowance.
func (s *Search) Run(seeds []Support, depth int, allowance *int) Outcome {
	s.reset(depth)
	start := s.theory.work
	s.limit = start + *allowance
	defer func() { *allowance -= s.theory.work - start }()
	for _, seed := range seeds {
		s.propose(seed)
	}
	for size := range s.waiting {
		for i := 0; i < len(s.waiting[size]); i++ {
			switch candidate := s.waiting[size][i]; {
			case s.isExhausted():
				return Exhausted
			case !s.isNew(candidate):
			case size > depth:
				return TooDeep
			default:
				s.keep(candidate)
			}
		}
	}
	if s.isExhausted() {
		return Exhausted
	}
	return Finished
}

// Reached returns the atoms for which the last run found a support.
func (s *Search) Reached() []int32 { return s.reached }

// Supports returns what the last run found for an atom, smallest first.
func (s *Search) Supports(atom int32) []Support { return s.supports[atom] }

func (s *Search) reset(depth int) {
	for _, atom := range s.reached {
		s.supports[atom] = s.supports[atom][:0]
	}
	s.reached = s.reached[:0]
	s.waiting = slices.Grow(s.waiting[:0], depth+2)[:depth+2]
	for size := range s.waiting {
		s.waiting[size] = s.waiting[size][:0]
	}
}

func (s *Search) isExhausted() bool { return s.theory.work > s.limit }

// proposalCost is the work of making and storing a candidate, beside that of one comparison.
const proposalCost = 8

func (s *Search) propose(candidate Support) {
	s.theory.work += proposalCost
	size := min(len(candidate.Edges), len(s.waiting)-1)
	s.waiting[size] = append(s.waiting[size], candidate)
}

// isUnconditional reports whether an atom holds whichever edges are on.
func (s *Search) isUnconditional(atom int32) bool {
	return len(s.supports[atom]) > 0 && len(s.supports[atom][0].Edges) == 0
}

func (s *Search) isNew(candidate Support) bool {
	if s.isUnconditional(candidate.Atom) || !s.theory.assume(candidate.Edges) {
		return false
	}
	for _, known := range s.supports[candidate.Atom] {
		if s.theory.work++; s.theory.areOn(known.Edges) {
			return false
		}
	}
	return true
}

func (s *Search) keep(support Support) {
	if len(s.supports[support.Atom]) == 0 {
		s.reached = append(s.reached, support.Atom)
	}
	s.supports[support.Atom] = append(s.supports[support.Atom], support)
	for _, index := range s.uses.At(support.Atom) {
		rule := &s.rules[index]
		if s.theory.work++; s.isUnconditional(rule.Head) {
			continue
		}
		derived := Support{rule.Head, support.Edges, support.Note}
		if derived.Note == 0 {
			derived.Note = rule.Note
		}
		if rule.Edge != None {
			derived.Edges = Union(derived.Edges, []Edge{rule.Edge})
		}
		s.combine(derived, rule.Body, support.Atom)
	}
}

// combine proposes a partial support with each choice of supports for the atoms of body other than done.
func (s *Search) combine(partial Support, body []int32, done int32) {
	switch {
	case len(body) == 0:
		s.propose(partial)
	case body[0] == done:
		s.combine(partial, body[1:], done)
	default:
		for _, other := range s.supports[body[0]] {
			if s.theory.work++; s.isExhausted() {
				return
			}
			s.combine(Support{partial.Atom, Union(partial.Edges, other.Edges), max(partial.Note, other.Note)}, body[1:], done)
		}
	}
}

// Deeper returns the depth to try after one at which a search was [TooDeep].
func Deeper(depth int) int { return depth + 1 + depth/4 }
