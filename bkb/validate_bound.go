package bkb

import "math"

const (
	// maxTangents is how many tangents are tried before branching goes on.
	maxTangents = 64
	// certainStrength stands for the infinite strength of a weight of 1.
	certainStrength = 40
)

// A relaxation keeps one condition of each rule, so that every choice can be
// made on its own. It holds strengths, −ln(1 − weight), which add where rules
// apply together: a state's share is 1 − exp(−strength).
type relaxation struct {
	base    []float64 // by state: the strength that it has in any case
	choices [][][]push
	rest    float64 // the shares of the states that no rule here concludes
}

// A push is the strength that one rule gives its state.
type push struct {
	state    int
	strength float64
}

func strength(weight float64) float64 { return min(-math.Log1p(-min(weight, 1)), certainStrength) }

// outOfReach reports whether it can prove that the rules leave the sum within 1.
// Without it, many weak rules that hang on separate choices take exponential time.
//
// The sum of shares is concave in the strengths, so it lies below each of its
// tangents, and a tangent is maximised choice by choice. The points of contact
// follow the Frank–Wolfe method.
func (s *search) outOfReach(rules []int32) bool {
	r := s.relax(rules)
	point, slopes := make([]float64, len(r.base)), make([]float64, len(r.base))
	for n := range maxTangents {
		s.revisits += len(rules)
		sum := r.rest
		for state, base := range r.base {
			slopes[state] = math.Exp(-base - point[state])
			sum += 1 - slopes[state]
		}
		if sum > 1+rounding {
			return false
		}
		for state, corner := range r.bestCorner(slopes) {
			sum += slopes[state] * (corner - point[state])
			point[state] += (corner - point[state]) * 2 / float64(n+2)
		}
		if sum <= 1+rounding {
			return true
		}
	}
	return false
}

// bestCorner returns the strengths that maximise a linear function.
func (r relaxation) bestCorner(slopes []float64) []float64 {
	corner := make([]float64, len(slopes))
	for _, ways := range r.choices {
		var best []push
		greatest := -1.0
		for _, way := range ways {
			value := 0.0
			for _, p := range way {
				value += slopes[p.state] * p.strength
			}
			if value > greatest {
				best, greatest = way, value
			}
		}
		for _, p := range best {
			corner[p.state] += p.strength
		}
	}
	return corner
}

func (s *search) relax(rules []int32) relaxation {
	r := relaxation{rest: s.sum}
	states := map[INode]int{}
	for state, group := range s.byHead(rules) {
		head := s.rule(group[0]).Head
		states[head] = state
		r.base = append(r.base, strength(s.have[head]))
		r.rest -= s.have[head]
	}
	s.tally(1, rules...)
	defer s.tally(-1, rules...)
	last := Contradiction
	for _, group := range groupBy(rules, s.keptCondition) {
		var way []push
		for _, rule := range group {
			way = append(way, push{states[s.rule(rule).Head], strength(s.rule(rule).Weight)})
		}
		choice := s.keptCondition(group[0])
		if choice != Contradiction {
			choice = s.choice(choice)
		}
		if choice != last || len(r.choices) == 0 {
			r.choices, last = append(r.choices, nil), choice
		}
		r.choices[len(r.choices)-1] = append(r.choices[len(r.choices)-1], way)
	}
	return r
}

// keptCondition returns the I-node of a rule's tail that most tallied rules need
// another state of, or Contradiction if there is none.
func (s *search) keptCondition(rule int32) INode {
	kept, most := Contradiction, int32(0)
	for _, i := range s.rule(rule).Tail {
		if others := s.demands[s.choice(i)].choiceNeeded - s.demands[i].needed; others > most {
			kept, most = i, others
		}
	}
	return kept
}
