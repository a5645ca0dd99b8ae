package align

import (
	"math"
)

const (
	// Before the data, each kind of vote counts as having been right three times and wrong once.
	priorRight, priorWrong = 3, 1
	// leastTrust is the weight of a vote that is no better than a toss.
	leastTrust     = 0.1
	learningRounds = 200
)

// A record counts how often some kind of vote was right.
type record struct{ right, wrong float64 }

func (r *record) add(right, wrong float64) { r.right, r.wrong = r.right+right, r.wrong+wrong }

func (r record) rate() float64 {
	return (r.right + priorRight) / (r.right + r.wrong + priorRight + priorWrong)
}

// weight returns the log-odds of being right, which is the best weight for an independent voter.
func (r record) weight() float64 { return max(math.Log(r.rate()/(1-r.rate())), leastTrust) }

// A poll is how the matchers that cover some pairs voted on each of them.
type poll struct {
	listing, omitting []int
	pairs             float64
	// holds is the probability that such a pair is a true mapping.
	holds float64
}

// learn sets the trust in each matcher from how far the others bear it out.
//
// Dawid and Skene's latent-class model gives the probability that each pair is
// true. A matcher's listings then weigh by how often they are true, and its
// omissions by how often they are false: a cautious matcher is believed when it
// speaks, and its silence says little.
func (p *pool) learn(trust []Trust) {
	polls := p.polls()
	if len(polls) == 0 {
		return
	}
	for range learningRounds {
		reestimate(polls, len(trust))
	}
	listings, omissions := make([]record, len(trust)), make([]record, len(trust))
	for _, poll := range polls {
		right, wrong := poll.pairs*poll.holds, poll.pairs*(1-poll.holds)
		for _, file := range poll.listing {
			listings[file].add(right, wrong)
		}
		for _, file := range poll.omitting {
			omissions[file].add(wrong, right)
		}
	}
	var sum, matchers float64
	for file := range trust {
		if listings[file] != (record{}) || omissions[file] != (record{}) {
			trust[file] = Trust{listings[file].weight(), omissions[file].weight(), true}
			sum, matchers = sum+trust[file].Listing, matchers+1
		}
	}
	for file := range trust {
		if !trust[file].Learnt { // nothing is known of it, so it counts as an average matcher
			trust[file] = Trust{Listing: sum / matchers, Omitting: sum / matchers}
		}
	}
}

// polls groups the pairs that several matchers cover by who lists them.
func (p *pool) polls() (polls []poll) {
	index := map[string]int{}
	for c, coverers := range p.coverers {
		next, key := poll{}, make([]byte, len(p.files))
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
		if _, known := index[string(key)]; !known {
			next.holds = float64(len(next.listing)) / float64(len(coverers))
			index[string(key)], polls = len(polls), append(polls, next)
		}
		polls[index[string(key)]].pairs++
	}
	return polls
}

// reestimate is one round of expectation-maximisation.
func reestimate(polls []poll, files int) {
	onTrue, onFalse := make([]record, files), make([]record, files)
	truePairs, falsePairs := 1.0, 1.0
	for _, poll := range polls {
		holds, fails := poll.pairs*poll.holds, poll.pairs*(1-poll.holds)
		truePairs, falsePairs = truePairs+holds, falsePairs+fails
		for _, file := range poll.listing {
			onTrue[file].add(holds, 0)
			onFalse[file].add(0, fails)
		}
		for _, file := range poll.omitting {
			onTrue[file].add(0, holds)
			onFalse[file].add(fails, 0)
		}
	}
	for i, poll := range polls {
		logOdds := math.Log(truePairs / falsePairs)
		for _, file := range poll.listing {
			logOdds += math.Log(onTrue[file].rate() / (1 - onFalse[file].rate()))
		}
		for _, file := range poll.omitting {
			logOdds += math.Log((1 - onTrue[file].rate()) / onFalse[file].rate())
		}
		polls[i].holds = 1 / (1 + math.Exp(-logOdds))
	}
}
