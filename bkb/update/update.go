// Package update computes probabilities in a Bayesian Knowledge Base.
//
// An [Engine] keeps only what the targets, the evidence and the contradictions
// depend on, simplifies that, and splits it into independent parts. Each part
// goes to the first of these that can take it:
//
//   - a join tree of dense tables, if it has no cycles or only small ones;
//   - dynamic programming over sparse states, which handles recursion;
//   - a list of its worlds, if it has few;
//   - the same for each case of a statement that most rules read, or for each
//     group of targets alone, which may need far less;
//   - sequential Monte Carlo, whose answers are labelled and carry an interval.
//
// Parts of the same shape share one plan. Exact answers keep their relative
// precision however small they are, and evidence never underflows. The same
// query and seed give the same result on any number of cores, unless the
// context's deadline is close enough to cut the work down.
package update

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/bko/bko/bkb"
	"github.com/bko/bko/bkb/internal/program"
	"github.com/bko/bko/bkb/internal/tape"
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
	// Those parts count in neither logarithm. If evidence depends on one, every
	// belief is Undefined.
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

// A Gradient holds the derivatives of one posterior. Where the shares of a
// Categorical variable sum to 1, as in each row of a table, raising one of them
// scales all back to 1.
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
	// Sampled is set where an estimate failed too: no sample met the evidence
	// and avoided the contradictions. That does not prove them impossible.
	Sampled bool
}

func (e *TooLargeError) Error() string {
	message := fmt.Sprintf("a part of %d variables and %d rules is too large for exact inference", e.Variables, e.Rules)
	if e.Sampled {
		message += ", and no sampled world of it is consistent with the evidence"
	}
	return message
}

// An Engine answers queries, and remembers its plans from one to the next. It
// may be shared by any number of BKBs and goroutines.
type Engine struct {
	limits limits
	plans  cache[*plan]
	trees  cache[*tree]
}

// NewEngine returns an Engine that has no plans yet.
func NewEngine() *Engine { return &Engine{limits: defaultLimits()} }

// Beliefs answers a query. Every contradiction in kb counts, whether or not the
// query depends on it. Besides the errors of this package and of the context,
// it reports a BKB that is malformed or has an exception that depends on its own head.
func (e *Engine) Beliefs(ctx context.Context, kb *bkb.BKB, q Query, opts Options) (*Result, error) {
	result, err := e.attempt(ctx, kb, q, nil, opts)
	if !errors.Is(err, ErrImpossibleEvidence) {
		return result, err
	}
	found, err := e.diagnose(ctx, kb, opts)
	if err != nil {
		return nil, err
	}
	affected := func(i bkb.INode) bool { return found.affected[kb.Variable(i)] }
	sound := Query{slices.DeleteFunc(slices.Clone(q.Targets), affected), slices.DeleteFunc(slices.Clone(q.Given), affected)}
	if len(sound.Given) < len(q.Given) {
		sound.Targets = nil
	}
	if result, err = e.attempt(ctx, kb, sound, found.constraints, opts); err != nil {
		return nil, err
	}
	answers := result.Beliefs
	result.Beliefs, result.Inconsistent = make([]Belief, len(q.Targets)), found.sNodes
	for i, target := range q.Targets {
		result.Beliefs[i] = Belief{High: 1, Status: Undefined}
		if len(answers) > 0 && !affected(target) {
			result.Beliefs[i], answers = answers[0], answers[1:]
		}
	}
	return result, nil
}

// attempt answers q without the ignored constraints. It takes any part of weight 0 for impossible evidence.
func (e *Engine) attempt(ctx context.Context, kb *bkb.BKB, q Query, ignored map[tape.Ref]bool, opts Options) (*Result, error) {
	p, err := simplified(ctx, kb, program.Question{Targets: q.Targets, Given: q.Given}, ignored)
	if err != nil {
		return nil, err
	}
	w := e.newWorker(ctx, opts, len(q.Targets))
	if err := w.divide(job{p: p, evidence: 1, consistent: 1}, program.SplitAtHubs(p), opts.Progress, (*worker).solveWhole); err != nil {
		return nil, err
	}
	exact := len(w.unsolved) == 0
	if err := w.estimate(); err != nil {
		return nil, err
	}
	return &Result{Beliefs: w.beliefs, LogEvidence: min(0, w.evidence), LogConsistent: min(0, w.consistent), Exact: exact}, nil
}

func simplified(ctx context.Context, kb *bkb.BKB, q program.Question, ignored map[tape.Ref]bool) (*program.Program, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	p, err := program.Translate(kb, q)
	if err != nil {
		return nil, err
	}
	if ignored != nil {
		p.DropConstraints(func(r *program.Rule) bool { return ignored[r.Source] })
	}
	p.Simplify(ctx)
	return p, ctx.Err()
}
