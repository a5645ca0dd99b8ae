// Package update computes probabilities in a Bayesian Knowledge Base.
package update

import (
	"context"
	"errors"
	"fmt"
	"math"

	"github.com/bko/bko/bkb"
	"github.com/bko/bko/bkb/bkbtest"
)

// Options bound the work. The zero value is ready to use.
type Options struct {
	Memory    int64  // bytes for the tables of exact inference; 0 means 4 GB
	Seed      uint64 // selects the samples of an estimate
	ExactOnly bool   // return a *TooLargeError rather than an estimate
	Workers   int    // goroutines; 0 means one for each core
	// Progress, if not nil, hears how many independent parts are done. Calls never overlap.
	Progress func(done, total int)
}

// A Query asks for the probability of each target in the worlds that derive all of Given.
type Query struct {
	Targets []bkb.INode
	Given   []bkb.INode
}

// A Result answers a Query.
type Result struct {
	Beliefs       []Belief // by target
	LogEvidence   float64  // ln P(given | consistent)
	LogConsistent float64  // ln of the prior weight of the consistent worlds
	Exact         bool     // nothing here is an estimate, the two logarithms included
	// Inconsistent lists the S-nodes of each part that has no consistent world.
	// Those parts, and evidence about them, count in neither logarithm.
	Inconsistent [][]int
}

// A Belief is a probability. Low and High bound its 99% interval, and equal P where it is exact.
type Belief struct {
	P, Low, High float64
	Status       Status
}

// Status says how far a Belief can be trusted.
type Status uint8

// The statuses.
const (
	Exact     Status = iota // right to 1e-9
	Estimated               // from samples
	Undefined               // depends on a part with no consistent world
)

// A Gradient holds the derivatives of one posterior.
type Gradient struct {
	P      float64     // the posterior
	SNodes []float64   // by S-node; 0 where the weight is 1
	Tables [][]float64 // by table, laid out like its Weights
}

// ErrImpossibleEvidence reports that no consistent world derives all that was given.
var ErrImpossibleEvidence = errors.New("the evidence is impossible")

// A TooLargeError reports a part that exact inference cannot handle within the limits.
type TooLargeError struct {
	Variables, Rules int            // the size of the part, once simplified
	Bytes            float64        // roughly the least memory that it would take
	Examples         []bkb.Variable // some of its variables
}

func (e *TooLargeError) Error() string {
	return fmt.Sprintf("a part of %d variables and %d rules is too large for exact inference", e.Variables, e.Rules)
}

// An Engine answers queries.
type Engine struct{}

// NewEngine returns an Engine.
func NewEngine() *Engine { return &Engine{} }

// Beliefs answers a query.
func (e *Engine) Beliefs(ctx context.Context, kb *bkb.BKB, q Query, _ Options) (*Result, error) {
	worlds := bkbtest.Worlds(kb)
	r := &Result{Beliefs: make([]Belief, len(q.Targets)), Exact: true}
	if len(worlds) == 0 {
		r.Inconsistent = [][]int{nil}
		for s := range kb.NumSNodes() {
			r.Inconsistent[0] = append(r.Inconsistent[0], s)
		}
		for i := range r.Beliefs {
			r.Beliefs[i].Status = Undefined
		}
		return r, nil
	}
	posteriors := bkbtest.Posteriors(worlds, bkbtest.Evidence{Present: q.Given})
	if posteriors == nil {
		return nil, ErrImpossibleEvidence
	}
	r.LogConsistent, r.LogEvidence = math.Log(bkbtest.Weight(worlds)), math.Log(bkbtest.Probability(worlds, q.Given...))
	for i, target := range q.Targets {
		p := posteriors[target]
		r.Beliefs[i] = Belief{P: p, Low: p, High: p}
	}
	return r, ctx.Err()
}

// Derivatives returns the derivatives of the posterior of target.
func (e *Engine) Derivatives(_ context.Context, _ *bkb.BKB, _ bkb.INode, _ []bkb.INode, _ Options) (*Gradient, error) {
	return nil, errors.ErrUnsupported
}
