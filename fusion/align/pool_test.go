package align

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/bko/bko/bko"
	"github.com/bko/bko/dl"
)

// nthPair joins two ontologies, of the even and of the odd terms.
func nthPair(n int) Pair { return Pair{dl.Term(10 + 2*n), dl.Term(11 + 2*n), bko.Class} }

func evenAndOdd() *Homes {
	return NewHomes(nil, func(t dl.Term) string { return [...]string{"even", "odd"}[t%2] }, nil)
}

func opinionOn(pair Pair, r Reading, confidence float64) Opinion {
	return Opinion{pair, Stated(r, confidence), r}
}

func TestPriorsAreMixedByReliability(t *testing.T) {
	const listed, omitted = (3*0.8 + 0.6) / 4, (3*0.8 + 0.6 + 4*0.0125) / 8
	for _, c := range []struct {
		isMatcher bool
		vote      Vote
		want      float64
	}{{false, VoteMatchers, listed}, {true, VoteMatchers, omitted}, {true, VoteListed, listed}, {false, VoteAll, omitted}} {
		candidates, _ := Pool([]File{
			{Opinions: []Opinion{opinionOn(nthPair(0), Subclass, 0.8)}, Reliability: 3},
			{Opinions: []Opinion{opinionOn(nthPair(0).Reversed(), Superclass, 0.6)}},
			{Opinions: []Opinion{opinionOn(nthPair(1), Equivalent, 0.9)}, Reliability: 4, IsMatcher: c.isMatcher},
		}, evenAndOdd(), c.vote)
		if len(candidates) != 2 || math.Abs(candidates[0].Prior[Subclass]-c.want) > 1e-12 {
			t.Errorf("%+v: got %+v", c, candidates)
		}
	}
}

// The matchers are correlated: all find most of the easy pairs, and they differ on the hard ones.
func TestLearntReliabilitiesAreNearTheTruth(t *testing.T) {
	const easy, hard = 2000, 1000
	matchers := []struct {
		onHard   float64
		mistakes int
	}{{0.9, 100}, {0.7, 300}, {0.5, 1500}, {0.1, 20}, {0.2, 600}}
	random, files, unused := rand.New(rand.NewPCG(1, 2)), make([]File, len(matchers)), easy+hard
	for f, matcher := range matchers {
		files[f].IsMatcher = true
		for n := range easy + hard {
			if draw := random.Float64(); n < easy && draw < 0.97 || draw < matcher.onHard {
				files[f].Opinions = append(files[f].Opinions, opinionOn(nthPair(n), Equivalent, 0.9))
			}
		}
		for range matcher.mistakes {
			files[f].Opinions, unused = append(files[f].Opinions, opinionOn(nthPair(unused), Equivalent, 0.9)), unused+1
		}
	}
	_, trust := Pool(files, evenAndOdd(), VoteMatchers)
	for f, got := range trust {
		right := float64(len(files[f].Opinions) - matchers[f].mistakes)
		precision, recall := right/float64(len(files[f].Opinions)), right/(easy+hard)
		if !got.Learnt || math.Abs(got.Reliability-precision) > 0.05 || math.Abs(got.Recall-recall) > 0.05 {
			t.Errorf("matcher %d has precision %.3f and recall %.3f, but %+v was learnt", f, precision, recall, got)
		}
	}
}

func TestMatchersThatAgreeOnEverythingOrNothing(t *testing.T) {
	for _, offset := range []int{0, 1000} {
		files := []File{{IsMatcher: true}, {IsMatcher: true}}
		for n := range 1000 {
			for f := range files {
				files[f].Opinions = append(files[f].Opinions, opinionOn(nthPair(n+f*offset), Equivalent, 0.9))
			}
		}
		candidates, _ := Pool(files, evenAndOdd(), VoteMatchers)
		if prior := candidates[0].Prior; !(math.Abs(prior.Sum()-1) < 1e-9) || (prior[Equivalent] > 0.75) != (offset == 0) {
			t.Errorf("offset %d: the prior is %v", offset, prior)
		}
	}
}
