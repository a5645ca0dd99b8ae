package revise

import (
	"cmp"
	"context"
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
	defaultWork   = 4e9 // table operations, for all parts together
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
		methods: methods{smallPlan: 1e5, tabulate: 1 << 12},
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
	share     float64
}

// rank ranks each part of p as deeply as the best worlds of the whole need.
func (t *task) rank(ctx context.Context, p *program.Program) (*merger, error) {
	if len(p.Constraints()) > 0 {
		p.Condition(ctx)
	}
	parts := program.Split(p)
	m := &merger{targets: p.Targets, parts: parts, lists: make([]list, parts.Len())}
	total := len(m.lists)
	for part := range m.lists {
		total += len(parts.Targets(part))
	}

	// Of many small parts, the best two outcomes show which few can matter.
	requests := make([]request, len(m.lists))
	for part := range requests {
		size := len(parts.Targets(part))
		requests[part] = request{part, t.top, float64(size+1) / float64(total)}
		if len(requests) > t.top && size < largePart {
			requests[part].top = min(t.top, 2)
		}
	}
	if err := t.fulfil(ctx, m, requests, t.progress); err != nil {
		return nil, err
	}

	// Where the share was too small for a proof, the parts that had enough leave theirs.
	hard := slices.DeleteFunc(slices.Clone(requests), func(r request) bool { return m.lists[r.part].proven })
	share := 1 / float64(len(hard))
	hard = slices.DeleteFunc(hard, func(r request) bool { return 4*r.share > share })
	for i := range hard {
		hard[i].share = share
		requests[hard[i].part].share = share
	}
	if err := t.fulfil(ctx, m, hard, nil); err != nil {
		return nil, err
	}

	var deeper []request
	for place, part := range m.byRegret(t.top) {
		// The runners-up of the parts before it take a place each.
		if r := requests[part]; r.top < t.top-place && len(m.lists[part].outcomes) >= r.top {
			deeper = append(deeper, request{part, t.top - place, max(r.share, 1/float64(t.top))})
		}
	}
	return m, t.fulfil(ctx, m, deeper, nil)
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
					if m.lists[each.part], err = r.rank(extractor.Part(each.part), each); err != nil {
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
