package align

import (
	"slices"

	"github.com/bko/bko/dl"
)

// Matchers do not vote independently: all find the pairs with like names, and
// few find the rest. So a pair is taken to be of one of three kinds, and the
// votes to be independent only given its kind. This is the latent-class model
// of capture and recapture, which also allows for the pairs that nobody lists.
//
// Votes alone cannot tell a lone matcher that is right from one that is wrong. But
// a wrong pair often takes an entity that more matchers pair otherwise, and a true one seldom.
const (
	easyPair = iota
	hardPair
	wrongPair
	pairKinds
)

type byKind [pairKinds]float64

// usualRates is how often a matcher lists a pair of each kind, before the data.
func usualRates() byKind { return byKind{easyPair: 0.9, hardPair: 0.5, wrongPair: 0.1} }

const (
	// priorPairs is the number of pairs that the usual rates count for.
	priorPairs     = 4
	learningRounds = 500
	// trueContested is how often a true pair is contested.
	trueContested = 0.01
)

// A poll is how the matchers that cover some pairs voted on each of them.
type poll struct {
	listing, omitting []int
	// contested says that an end of the pair is in another that more matchers list.
	contested bool
	pairs     float64
	// holds is the probability that such a pair is a true mapping.
	holds float64
}

// A population is the share of each kind among all pairs, listed or not, and by file the rate at which it lists them.
type population struct {
	shares byKind
	rates  []byKind
	// wrongContested is how often a wrong pair is contested.
	wrongContested float64
}

// learn sets the trust in each matcher, and the outcome of each poll, from how the matchers agree.
func (p *pool) learn(trust []Trust) {
	polls := p.takePolls()
	if len(polls) == 0 {
		return
	}
	c := population{byKind{1, 1, 1}.normalised(), slices.Repeat([]byKind{usualRates()}, len(trust)), trueContested}
	for range learningRounds {
		c.reestimate(polls)
	}
	right, listed := make([]float64, len(trust)), make([]float64, len(trust))
	for _, poll := range polls {
		poll.holds = 1 - c.kindsOf(poll)[wrongPair]
		for _, file := range poll.listing {
			right[file], listed[file] = right[file]+poll.pairs*poll.holds, listed[file]+poll.pairs
		}
	}
	var sum, matchers float64
	for file, rates := range c.rates {
		if listed[file] > 0 {
			recall := (c.shares[easyPair]*rates[easyPair] + c.shares[hardPair]*rates[hardPair]) / (1 - c.shares[wrongPair])
			trust[file] = Trust{Reliability: (right[file] + 1) / (listed[file] + 2), Recall: recall, Learnt: true}
			sum, matchers = sum+trust[file].Reliability, matchers+1
		}
	}
	for file := range trust {
		if !trust[file].Learnt { // nothing is known of it, so it counts as an average matcher
			trust[file].Reliability = sum / matchers
		}
	}
}

// takePolls groups the pairs that several matchers cover by who lists them.
func (p *pool) takePolls() (polls []*poll) {
	index, contested := map[string]*poll{}, p.contested()
	for c, coverers := range p.coverers {
		next, key := &poll{contested: contested[c]}, make([]byte, len(p.files)+1)
		if next.contested {
			key[len(p.files)] = 'c'
		}
		for _, file := range coverers {
			if b := p.ballotOf(c, file); b != nil && b.stated.Likeliest() != Unrelated {
				next.listing, key[file] = append(next.listing, file), 'l'
			} else {
				next.omitting, key[file] = append(next.omitting, file), 'o'
			}
		}
		if len(coverers) < 2 || len(next.listing) == 0 {
			continue
		}
		if index[string(key)] == nil {
			index[string(key)], polls = next, append(polls, next)
		}
		p.polls[c] = index[string(key)]
		p.polls[c].pairs++
	}
	return polls
}

// contested marks the equivalences with an end that more files make equivalent to something else in the same ontology.
func (p *pool) contested() []bool {
	type claim struct {
		entity  dl.Term
		between [2]int32
	}
	votes, most := make([]int, len(p.candidates)), map[claim]int{}
	claims := func(c int) [2]claim {
		pair := p.candidates[c].Pair
		return [2]claim{{pair.Subject, p.homes.between(pair)}, {pair.Object, p.homes.between(pair)}}
	}
	for c, ballots := range p.ballots {
		for _, b := range ballots {
			if b.stated.Likeliest() == Equivalent {
				votes[c]++
			}
		}
		for _, end := range claims(c) {
			most[end] = max(most[end], votes[c])
		}
	}
	contested := make([]bool, len(votes))
	for c := range votes {
		ends := claims(c)
		contested[c] = votes[c] > 0 && votes[c] < max(most[ends[0]], most[ends[1]])
	}
	return contested
}

// kindsOf returns the probability of each kind for a pair of a poll.
func (c *population) kindsOf(p *poll) byKind {
	contest := byKind{easyPair: trueContested, hardPair: trueContested, wrongPair: c.wrongContested}
	if !p.contested {
		contest = contest.complement()
	}
	kinds := c.shares.times(contest)
	for _, file := range p.listing {
		kinds = kinds.times(c.rates[file]).normalised()
	}
	for _, file := range p.omitting {
		kinds = kinds.times(c.rates[file].complement()).normalised()
	}
	return kinds
}

// reestimate is one round of expectation-maximisation.
func (c *population) reestimate(polls []*poll) {
	all, wrong, contested := byKind{1, 1, 1}, 1.0, 0.0
	listed, offered := make([]byKind, len(c.rates)), make([]byKind, len(c.rates))
	for _, p := range polls {
		voters, unlisted := slices.Concat(p.listing, p.omitting), c.shares
		for _, file := range voters {
			unlisted = unlisted.times(c.rates[file].complement())
		}
		kinds := c.kindsOf(p)
		if wrong += p.pairs * kinds[wrongPair]; p.contested {
			contested += p.pairs * kinds[wrongPair]
		}
		for k := range kinds {
			// Each pair that was seen stands for some that all its voters passed over.
			seen, unseen := p.pairs*kinds[k], p.pairs*unlisted[k]/max(1-unlisted.sum(), 1e-12)
			all[k] += seen + unseen
			for _, file := range p.listing {
				listed[file][k] += seen
			}
			for _, file := range voters {
				offered[file][k] += seen + unseen
			}
		}
	}
	c.shares, c.wrongContested = all.normalised(), max(contested/wrong, trueContested)
	for file := range c.rates {
		for k, usual := range usualRates() {
			c.rates[file][k] = (listed[file][k] + priorPairs*usual) / (offered[file][k] + priorPairs)
		}
	}
}

func (b byKind) sum() float64 { return b[0] + b[1] + b[2] }

func (b byKind) times(o byKind) byKind { return byKind{b[0] * o[0], b[1] * o[1], b[2] * o[2]} }

func (b byKind) complement() byKind { return byKind{1 - b[0], 1 - b[1], 1 - b[2]} }

func (b byKind) normalised() byKind {
	scale := 1 / b.sum()
	return b.times(byKind{scale, scale, scale})
}

// reweigh shares the weight of a poll's voters between its two sides by how likely each is to be right.
func (p *poll) reweigh(weights []float64) {
	total := func(files []int) (sum float64) {
		for _, file := range files {
			sum += weights[file]
		}
		return sum
	}
	listing, omitting := total(p.listing), total(p.omitting)
	if omitting == 0 {
		return
	}
	for _, file := range p.listing {
		weights[file] *= max(p.holds, MinConfidence) * (listing + omitting) / listing
	}
	for _, file := range p.omitting {
		weights[file] *= (1 - p.holds) * (listing + omitting) / omitting
	}
}
