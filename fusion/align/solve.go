package align

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/bko/bko/bkb/update"
	"github.com/bko/bko/bko"
	"github.com/bko/bko/dl/datalog"
	"github.com/bko/bko/fusion/align/internal/chain"
	"github.com/bko/bko/fusion/align/internal/hierarchy"
	"github.com/bko/bko/fusion/align/internal/horn"
)

// Solve returns the posterior of each mapping, and the most probable coherent
// merges. The same problem and seed give the same solution on any number of cores.
// Besides the errors of this package and the context's, it may return [bko.ErrTooLarge].
func Solve(ctx context.Context, problem Problem, options Options) (*Solution, error) {
	solution, err := solve(ctx, &problem, options, limitsFor(len(problem.Mappings), options))
	if errors.Is(err, datalog.ErrTooManyFacts) {
		err = fmt.Errorf("%w; raise the limit", bko.ErrTooLarge)
	}
	return solution, err
}

type solver struct {
	Options
	limits
	*logic
	engine  *update.Engine
	theory  *horn.Theory
	tangles []hierarchy.Tangle
	partial bool

	// whole has every mapping and clause, and clusters are its independent parts.
	whole    *horn.Cluster
	clusters []*cluster
	ranking  horn.Ranking

	progress sync.Mutex
}

// A cluster is an independent part of the problem.
type cluster struct {
	*horn.Cluster
	// checker is nil if the clauses are complete.
	checker *hierarchy.Checker
	space   func() *chain.Space
	// cost is that of exact inference.
	cost       float64
	ranking    horn.Ranking
	bestProven bool
}

func solve(ctx context.Context, problem *Problem, options Options, limits limits) (_ *Solution, err error) {
	options.Workers, options.Memory = cmp.Or(options.Workers, runtime.GOMAXPROCS(0)), cmp.Or(options.Memory, defaultMemory)
	s := &solver{Options: options, limits: limits, engine: update.NewEngine(), theory: horn.NewTheory(len(problem.Mappings))}
	s.report("classifying", 0, 0)
	if s.logic, err = newLogic(ctx, problem, s.maxFacts); err != nil {
		return nil, err
	}
	s.report("finding clashes", 0, 0)
	if err := s.findClauses(ctx); err != nil {
		return nil, err
	}
	if err := s.findMerges(ctx); err != nil {
		return nil, err
	}
	solution := &Solution{
		Beliefs: make([]Belief, len(s.Mappings)), Proven: s.ranking.Proven, Partial: s.partial, Truncated: s.truncated,
		BestProven:    !slices.ContainsFunc(s.clusters, func(c *cluster) bool { return !c.bestProven }),
		Unsatisfiable: s.unsatisfiable(), Inconsistent: s.inconsistent, Uncertain: s.uncertain,
	}
	if err := s.believe(ctx, solution); err != nil {
		return nil, err
	}
	s.explain(solution.Beliefs)
	return solution, nil
}

func (s *solver) findClauses(ctx context.Context) (err error) {
	for _, clause := range s.given {
		s.theory.Add(clause)
	}
	if s.tangles, err = s.graph.FindClauses(ctx, s.theory, s.clauseSteps); err != nil || s.isPlain {
		return err
	}
	complete, err := s.findOtherClauses(ctx, s.theory, min(s.groundFacts, s.maxFacts), s.clauseSteps)
	if complete {
		s.tangles = nil
	}
	if s.partial = !complete; err == nil && s.partial && s.ExactOnly {
		return ErrPartial
	}
	return err
}

// findMerges ranks the merges, and has the saturator check them. What that finds wrong becomes clauses for another try.
func (s *solver) findMerges(ctx context.Context) error {
	for {
		if err := s.divide(); err != nil {
			return err
		}
		// Where the graph holds everything, the ranking has heeded it, and saturating would cost the whole transitive closure.
		if err := s.rankClusters(ctx); err != nil || s.isPlain {
			return err
		}
		s.report("checking the merge", 0, 0)
		broken, err := s.verify(ctx, s.ranking.Best, s.maxFacts)
		for i := 0; err == nil && len(broken) == 0 && i < len(s.ranking.Runners); i++ {
			broken, err = s.verify(ctx, s.ranking.Best.Varied(s.ranking.Runners[i].Changes), s.maxFacts)
		}
		if err != nil || len(broken) == 0 {
			return err
		}
		for _, clause := range broken {
			if len(clause.Body) == 0 && clause.Head == horn.None {
				return fmt.Errorf("the merge is incoherent at %s, and the mappings behind that cannot be told", s.Terms.Text(clause.Entity))
			}
			s.theory.Add(clause)
		}
	}
}

// divide splits the problem by the clauses known so far. A cluster that has not changed keeps its ranking.
func (s *solver) divide() error {
	s.whole = &horn.Cluster{Clauses: s.theory.Clauses()}
	for _, mapping := range s.Mappings {
		s.whole.Priors = append(s.whole.Priors, horn.Weights(mapping.Prior))
	}
	narrowed, blamed := s.whole.Narrowed()
	if narrowed == nil {
		return &ImpossibleError{Mappings: indexes(blamed)}
	}
	var together [][]int32
	tangleOf, before := map[int32][]hierarchy.Tangle{}, map[int32]*cluster{}
	for _, t := range s.tangles {
		together, tangleOf[t.Mappings[0]] = append(together, t.Mappings), []hierarchy.Tangle{t}
	}
	for _, c := range s.clusters {
		before[c.Mappings[0]] = c
	}
	s.clusters = nil
	for _, part := range narrowed.Split(together) {
		c := before[part.Mappings[0]]
		if c == nil || !c.Equal(part) {
			c = newCluster(part, tangleOf)
		}
		s.clusters = append(s.clusters, c)
	}
	return nil
}

func newCluster(part *horn.Cluster, tangleOf map[int32][]hierarchy.Tangle) *cluster {
	c := &cluster{Cluster: part}
	var tangles []hierarchy.Tangle
	for _, m := range part.Mappings {
		tangles = append(tangles, tangleOf[m]...)
	}
	if len(tangles) > 0 {
		c.checker = hierarchy.NewChecker(tangles, part.Mappings)
	} else {
		c.cost = part.Cost()
	}
	c.space = sync.OnceValue(func() *chain.Space { return chain.NewSpace(part, c.checker) })
	return c
}

// each does a stage's jobs side by side. If several fail, the error is that of the first.
func (s *solver) each(ctx context.Context, stage string, jobs int, do func(job int) error) error {
	var group errgroup.Group
	group.SetLimit(s.Workers)
	errs, done := make([]error, jobs), 0
	if jobs > 0 {
		s.report(stage, 0, jobs)
	}
	for job := 0; job < jobs && ctx.Err() == nil; job++ {
		group.Go(func() error {
			errs[job] = do(job)
			s.progress.Lock()
			defer s.progress.Unlock()
			done++
			s.report(stage, done, jobs)
			return nil
		})
	}
	return cmp.Or(group.Wait(), ctx.Err(), cmp.Or(errs...))
}

func (s *solver) report(stage string, done, total int) {
	if s.Progress != nil {
		s.Progress(stage, done, total)
	}
}

func indexes(mappings []int32) (plain []int) {
	for _, m := range mappings {
		plain = append(plain, int(m))
	}
	return plain
}
