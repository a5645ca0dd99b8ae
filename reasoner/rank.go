package reasoner

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/bko/bko/dl"
)

// noiseBits is how many of a probability's last bits are left to rounding, so
// that answers which are equal on paper are ordered by name.
const noiseBits = 12

// rank orders answers by question, then probability, then name, and keeps the top ones of each question.
func rank(answers []Answer, terms *dl.Terms, top int) []Answer {
	if len(answers) < 2 {
		return answers
	}
	// Sorting small keys is several times faster than sorting the answers.
	type key struct {
		probability     uint64
		names           uint64
		question, index int32
	}
	order := alphabetical(answers, terms)
	keys := make([]key, len(answers))
	for i := range answers {
		a := &answers[i]
		keys[i] = key{probability: (math.Float64bits(a.True) + 1<<(noiseBits-1)) >> noiseBits, question: a.Question, index: int32(i)}
		if first := a.Statement.atoms[0]; first.Predicate != dl.Is {
			keys[i].names = uint64(order[first.Subject])<<32 | uint64(order[first.Object])
		}
	}
	slices.SortFunc(keys, func(a, b key) int {
		switch {
		case a.question != b.question:
			return cmp.Compare(a.question, b.question)
		case a.probability != b.probability:
			return cmp.Compare(b.probability, a.probability)
		case a.names != b.names:
			return cmp.Compare(a.names, b.names)
		}
		return cmp.Compare(a.index, b.index)
	})
	if top > 0 {
		kept := keys[:0]
		for _, k := range keys {
			if n := len(kept); n < top || kept[n-top].question != k.question {
				kept = append(kept, k)
			}
		}
		keys = kept
	}
	ranked := make([]Answer, len(keys))
	for i, k := range keys {
		ranked[i] = answers[k.index]
	}
	return ranked
}

// alphabetical numbers the subjects and objects of the answers by their text. States keep their own order.
func alphabetical(answers []Answer, terms *dl.Terms) map[dl.Term]uint32 {
	order := map[dl.Term]uint32{}
	var names []dl.Term
	for i := range answers {
		if first := answers[i].Statement.atoms[0]; first.Predicate != dl.Is {
			for _, t := range [2]dl.Term{first.Subject, first.Object} {
				if _, ok := order[t]; !ok {
					order[t], names = 0, append(names, t)
				}
			}
		}
	}
	slices.SortFunc(names, func(a, b dl.Term) int {
		return cmp.Or(strings.Compare(terms.Text(a), terms.Text(b)), cmp.Compare(a, b))
	})
	for i, t := range names {
		order[t] = uint32(i)
	}
	return order
}
