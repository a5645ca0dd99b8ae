package update

import (
	"cmp"
	"context"
	"runtime"
	"sync"
	"sync/atomic"

	"golang.org/x/sync/semaphore"

	"github.com/bko/bko/bkb/internal/program"
	"github.com/bko/bko/bkb/internal/tape"
)

// parallelFrom is the size of a program whose parts are worth goroutines.
const parallelFrom = 500

// A job is a program to be solved, and says where its answers go.
type job struct {
	p       *program.Program
	targets []int32 // by target of p: its index in the query; nil if they are the same
	// How often its ln Z counts in each logarithm of the result.
	evidence, consistent float64
}

// A ledger holds what some jobs have added to a result.
type ledger struct {
	evidence, consistent float64
	unsolved             []unsolved
	clashes              [][]tape.Ref
}

// An unsolved job is one that exact inference could not do.
type unsolved struct {
	job
	bytes float64
}

func (l *ledger) count(j job, logZ float64) {
	if len(j.p.Constraints()) == 0 {
		return // Z is 1, give or take rounding
	}
	l.evidence += j.evidence * logZ
	l.consistent += j.consistent * logZ
}

func (l *ledger) add(other *ledger) {
	l.evidence += other.evidence
	l.consistent += other.consistent
	l.unsolved = append(l.unsolved, other.unsolved...)
	l.clashes = append(l.clashes, other.clashes...)
}

// A query holds what the workers of one call share.
type query struct {
	ctx     context.Context
	engine  *Engine
	options Options
	limits  limits
	memory  *semaphore.Weighted
	depth   int // of cases within cases
	beliefs []Belief
	// slopes are the derivatives of the evidence's logarithm, by the Refs of the programs' tape.
	slopes []float64
}

// A worker solves jobs, in one goroutine.
type worker struct {
	*query
	ledger
	key    []byte
	values []float64
}

func (e *Engine) newWorker(ctx context.Context, opts Options, targets int) *worker {
	opts.Workers = max(1, cmp.Or(opts.Workers, runtime.GOMAXPROCS(0)))
	q := &query{ctx: ctx, engine: e, options: opts, limits: e.limits.within(ctx, opts), beliefs: make([]Belief, targets)}
	q.memory = semaphore.NewWeighted(int64(q.limits.bytes))
	return &worker{query: q}
}

func (j job) target(i int) int32 {
	if j.targets == nil {
		return int32(i)
	}
	return j.targets[i]
}

func (q *query) answer(j job, target int, p float64) {
	p = min(p, 1)
	q.beliefs[j.target(target)] = Belief{P: p, Low: p, High: p}
}

// A cutter makes jobs of the parts of another. Each is valid until the next.
type cutter struct {
	whole     job
	parts     *program.Partition
	extractor *program.Extractor
	targets   []int32
}

func newCutter(whole job, parts *program.Partition) *cutter {
	return &cutter{whole, parts, parts.NewExtractor(), make([]int32, 0, 16)}
}

func (c *cutter) job(part int) job {
	c.targets = c.targets[:0]
	for _, i := range c.parts.Targets(part) {
		c.targets = append(c.targets, c.whole.target(int(i)))
	}
	j := job{p: c.extractor.Part(part), targets: c.targets}
	if c.parts.Weighs(part) {
		j.evidence, j.consistent = c.whole.evidence, c.whole.consistent
	}
	return j
}

// divide answers the constant targets of a job, and solves its parts on all
// cores. They go in fixed batches, so that sums do not depend on timing.
func (w *worker) divide(whole job, parts *program.Partition, progress func(done, total int), solve func(*worker, job) error) error {
	for i, target := range whole.p.Targets {
		if target == program.Always {
			w.answer(whole, i, 1)
		}
	}
	total := parts.Len()
	size := min(1+total/256, 256)
	batches := make([]struct {
		ledger
		err error
	}, (total+size-1)/size)
	var next atomic.Int64
	var reporting sync.Mutex
	done := 0
	work := func() {
		own, c := worker{query: w.query}, newCutter(whole, parts)
		for index := int(next.Add(1) - 1); index < len(batches); index = int(next.Add(1) - 1) {
			b, end := &batches[index], min(total, (index+1)*size)
			b.err = w.ctx.Err()
			for part := index * size; part < end && b.err == nil; part++ {
				b.err = solve(&own, c.job(part))
			}
			if b.ledger, own.ledger = own.ledger, (ledger{}); b.err != nil {
				next.Store(int64(len(batches)))
			} else if progress != nil {
				reporting.Lock()
				done += end - index*size
				progress(done, total)
				reporting.Unlock()
			}
		}
	}
	var helpers sync.WaitGroup
	for i := 1; i < min(w.options.Workers, len(batches)) && whole.p.Size() >= parallelFrom; i++ {
		helpers.Go(work)
	}
	work()
	helpers.Wait()
	for i := range batches {
		if batches[i].err != nil {
			return batches[i].err
		}
		w.add(&batches[i].ledger)
	}
	return nil
}
