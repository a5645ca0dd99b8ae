package revise

import (
	"cmp"
	"context"
	"math"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/bko/bko/bkb/internal/program"
	"github.com/bko/bko/bkb/update"
)

const (
	defaultWork   = 2e9 // table operations, for all parts together
	defaultMemory = 4 << 30
	// longest ends a search whose work was underrated: that of the updating engine is only guessed.
	longest = 30 * time.Second
	// The smallest share of the limits that a part gets.
	leastWork, leastBytes = 2e6, 1 << 20
	// largePart is the number of targets from which a part is too costly to rank twice.
	largePart = 2000
)

// A task holds what the rankers of one query share.
type task struct {
	engine   *update.Engine
	updating update.Options
	progress func(done, total int)
	top      int

	work, bytes float64
	hurryAt     time.Time
	methods     methods
}

// methods say which way a part is ranked. Tests change them to force one.
type methods struct {
	smallPlan float64 // the cost up to which a plan is kept for parts of the same shape
	tabulate  float64 // the entries of a cycle that is made a table
	fewParts  int     // so many are each ranked in full at once
	noBounds  bool    // rank by marginals alone
}

func newTask(ctx context.Context, options Options, top int) *task {
	effort := cmp.Or(options.Effort, 1)
	patience := time.Duration(min(max(effort, 1), 1e6) * float64(longest))
	if deadline, ok := ctx.Deadline(); ok {
		patience = min(patience, time.Until(deadline)/2)
	}
	t := &task{
		engine: options.Engine, updating: options.Options, progress: options.Progress, top: top,
		work: effort * defaultWork, hurryAt: time.Now().Add(patience),
		methods: methods{smallPlan: 1e5, tabulate: 1 << 12, fewParts: 8},
	}
	if t.engine == nil {
		t.engine = update.NewEngine()
	}
	// The bounds and the updating engine are in memory at the same time.
	t.updating.Memory = max(1, cmp.Or(options.Memory, defaultMemory)/2)
	t.bytes, t.updating.Progress = float64(t.updating.Memory), nil
	t.updating.Workers = max(1, cmp.Or(options.Workers, runtime.GOMAXPROCS(0)))
	return t
}

// A request asks for the best outcomes of one part, within a share of the limits.
type request struct {
	part, top int
	least     float64 // the logarithm of the weight that they must pass
	share     float64
}

// rank ranks each part of p as deeply as the best worlds of the whole need.
func (t *task) rank(ctx context.Context, p *program.Program) (*merger, error) {
	if len(p.Constraints()) > 0 {
		p.Condition(ctx)
	}
	parts := program.Split(p)
	m := &merger{targets: p.Targets, parts: parts, lists: make([]list, parts.Len())}
	requests := t.firstRequests(parts)
	if err := t.fulfil(ctx, m, requests, t.progress); err != nil {
		return nil, err
	}
	if err := t.fulfil(ctx, m, retries(m, requests), nil); err != nil {
		return nil, err
	}
	return m, t.fulfil(ctx, m, t.deeperRequests(m, requests), nil)
}

// firstRequests asks of many small parts only their best two outcomes, which show the few that can matter.
func (t *task) firstRequests(parts *program.Partition) []request {
	requests := make([]request, parts.Len())
	total := len(requests)
	for part := range requests {
		total += len(parts.Targets(part))
	}
	for part := range requests {
		size := len(parts.Targets(part))
		requests[part] = request{part, t.top, math.Inf(-1), float64(size+1) / float64(total)}
		if len(requests) > t.methods.fewParts && size < largePart {
			requests[part].top = min(t.top, 2)
		}
	}
	return requests
}

// retries divides the limits among the parts that are unproven, where that gives them much more.
func retries(m *merger, requests []request) []request {
	hard := slices.DeleteFunc(slices.Clone(requests), func(r request) bool { return m.lists[r.part].proven })
	share := 1 / float64(len(hard))
	hard = slices.DeleteFunc(hard, func(r request) bool { return 4*r.share > share })
	for i := range hard {
		hard[i].share = share
	}
	return hard
}

// deeperRequests asks for the further outcomes that could displace one of the best worlds so far.
func (t *task) deeperRequests(m *merger, requests []request) (deeper []request) {
	places := m.byRegret(t.top)
	regret := m.lastRegret(places, t.top)
	for place, part := range places {
		// The runners-up of the parts before it take a world each.
		l, top := m.lists[part], t.top-place
		if n := len(l.outcomes); n == requests[part].top && n < top && l.regret(n-1) < regret {
			deeper = append(deeper, request{part: part, top: top, least: l.outcomes[0].weight - regret})
		}
	}
	for i := range deeper {
		deeper[i].share = 1 / float64(len(deeper))
	}
	return deeper
}

// fulfil ranks parts on all cores.
func (t *task) fulfil(ctx context.Context, m *merger, requests []request, progress func(done, total int)) error {
	batch := min(1+len(requests)/256, 256)
	var next atomic.Int64
	var reporting sync.Mutex
	done := 0
	group, ctx := errgroup.WithContext(ctx)
	for range min(t.updating.Workers, len(requests)) {
		group.Go(func() (err error) {
			r, extractor := newRanker(ctx, t), m.parts.NewExtractor()
			for from := int(next.Add(1)-1) * batch; from < len(requests); from = int(next.Add(1)-1) * batch {
				taken := requests[from:min(from+batch, len(requests))]
				for _, each := range taken {
					if m.lists[each.part], err = r.rank(extractor.Part(each.part), each, m.lists[each.part]); err != nil {
						return err
					}
				}
				reporting.Lock()
				if done += len(taken); progress != nil {
					progress(done, len(requests))
				}
				reporting.Unlock()
			}
			return nil
		})
	}
	return group.Wait()
}
