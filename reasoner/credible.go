package reasoner

import (
	"cmp"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/bko/bko/bkb"
	"github.com/bko/bko/bko"
	"github.com/bko/bko/dl"
	"github.com/bko/bko/estimate"
)

// Values of [Query.Draws]. Fewer than MinDraws would leave no draw outside an interval.
const (
	UsualDraws = 1000
	MinDraws   = 40
	MaxDraws   = 100_000
)

// errOverfull rejects a draw in which the states of a named variable get more than 1 in all.
var errOverfull = errors.New("the draw is not a model")

// answerCredibly answers the request of a query, with credible intervals if that asks for them.
func (m *Model) answerCredibly(ctx context.Context, request bko.Request, query Query) (*Result, error) {
	result, err := m.answer(ctx, request, query.Top)
	if err != nil || query.Draws == 0 {
		return result, err
	}
	if err := m.addCredible(ctx, request, result, query.Draws); err != nil {
		return nil, err
	}
	return result, nil
}

// addCredible gives each answer its credible interval, by answering the request
// again for so many draws of the probabilities that were written as counts.
func (m *Model) addCredible(ctx context.Context, request bko.Request, result *Result, draws int) error {
	if draws < MinDraws || draws > MaxDraws {
		return fmt.Errorf("a credible interval takes from %d to %d draws", MinDraws, MaxDraws)
	}
	tallies, err := m.talliesBehind(ctx, request)
	if err != nil {
		return err
	}
	for i := range result.Answers {
		a := &result.Answers[i]
		a.Credible = &[2]float64{a.True, a.True}
	}
	if len(tallies) == 0 {
		result.Notices = append(result.Notices, "no probability behind these answers is written as a count, such as 4 of 5, so their credible intervals have no width")
		return nil
	}
	s := newSpread(result.Answers, draws)
	if err := m.drawAnswers(ctx, request, newTallySampler(tallies, draws, m.options.Seed), s); err != nil {
		return err
	}
	if s.kept < MinDraws {
		return errors.New("nearly every draw of the counts gives the states of a named variable more than 1 in all; write the counts of its states with the same number of trials")
	}
	if s.kept < draws {
		result.Notices = append(result.Notices, fmt.Sprintf(
			"the credible intervals leave out %d of %d draws, which gave the states of a named variable more than 1 in all", draws-s.kept, draws))
	}
	for i := range result.Answers {
		*result.Answers[i].Credible = s.interval(&result.Answers[i])
	}
	return nil
}

// talliesBehind returns the tallies that have a rule or axiom in the BKB of a request.
func (m *Model) talliesBehind(ctx context.Context, request bko.Request) ([]bko.Tally, error) {
	request.Terms = request.Terms.Fork()
	distillation, err := m.compiled.Distil(ctx, request)
	if err != nil {
		return nil, err
	}
	used := map[bko.Ref]bool{}
	for _, piece := range distillation.Pieces {
		for _, instance := range piece.Instances {
			used[instance.Ref] = true
		}
		for _, alternatives := range piece.Alternatives {
			for _, ref := range alternatives.Rules {
				used[ref] = true
			}
		}
	}
	return slices.DeleteFunc(slices.Clone(m.compiled.Tallies()), func(tally bko.Tally) bool {
		return !slices.ContainsFunc(tally.Refs, func(ref bko.Ref) bool { return used[ref] })
	}), nil
}

func (m *Model) drawAnswers(ctx context.Context, request bko.Request, sampler *tallySampler, s *spread) error {
	// The cores go to the draws rather than to the parts of each.
	single := *m
	single.options.Workers, single.options.Progress = 1, nil
	group, drawing := errgroup.WithContext(ctx)
	group.SetLimit(cmp.Or(m.options.Workers, runtime.GOMAXPROCS(0)))
	for draw := 0; draw < sampler.draws && drawing.Err() == nil; draw++ {
		group.Go(func() error {
			drawn := request
			drawn.Terms, drawn.Probabilities = request.Terms.Fork(), sampler.probabilities(draw)
			if err := single.answerDraw(drawing, drawn, s); !errors.Is(err, errOverfull) {
				return err
			}
			return nil
		})
		if m.options.Progress != nil {
			m.options.Progress(draw, sampler.draws)
		}
	}
	return cmp.Or(group.Wait(), ctx.Err())
}

func (m *Model) answerDraw(ctx context.Context, request bko.Request, s *spread) error {
	q, err := m.inquire(ctx, request)
	if err != nil {
		return err
	}
	values := make([]float64, len(s.lowest))
	for index, piece := range q.Pieces {
		if err := m.checkDraw(ctx, request, piece.BKB); err != nil {
			return err
		}
		b, err := q.believe(ctx, index)
		if err != nil {
			return err
		}
		for i := range piece.Goals {
			if at, listed := s.place[keyOf(piece.Goals[i].Atoms)]; listed {
				answer, _ := b.answer(&piece.Goals[i])
				values[at] = answer.True
			}
		}
	}
	s.add(values)
	return nil
}

// checkDraw returns errOverfull where counts from different samples were drawn too high together.
func (m *Model) checkDraw(ctx context.Context, request bko.Request, kb *bkb.BKB) error {
	for ref := range request.Probabilities {
		if rule := m.compiled.Rule(ref); rule != nil && rule.Conclusion.Predicate == dl.Is {
			violations, err := kb.Overfull(ctx)
			if err == nil && len(violations) > 0 {
				return errOverfull
			}
			return err
		}
	}
	return nil
}

// A spread keeps the two tails of each answer's values, which is all that an interval needs.
type spread struct {
	place map[string]int // by keyOf
	size  int            // of a tail

	mu   sync.Mutex
	kept int
	// Both are ascending; highest has the values negated.
	lowest, highest [][]float64
}

const tailShare = (1 - estimate.Level) / 2

func newSpread(answers []Answer, draws int) *spread {
	s := &spread{place: map[string]int{}, size: int(tailShare*float64(draws)) + 2}
	for i := range answers {
		key := keyOf(answers[i].Statement.atoms)
		if _, known := s.place[key]; !known {
			s.place[key] = len(s.place)
		}
	}
	s.lowest, s.highest = make([][]float64, len(s.place)), make([][]float64, len(s.place))
	return s
}

func keyOf(atoms []dl.Atom) string {
	key := make([]byte, 0, 32)
	for _, a := range atoms {
		if a.Negated {
			a.Predicate = -a.Predicate
		}
		for _, t := range [...]dl.Term{a.Subject, a.Predicate, a.Object} {
			key = binary.AppendVarint(key, int64(t))
		}
	}
	return string(key)
}

func (s *spread) add(values []float64) {
	keep := func(tail []float64, value float64) []float64 {
		at, _ := slices.BinarySearch(tail, value)
		if at == s.size {
			return tail
		}
		return slices.Insert(tail[:min(len(tail), s.size-1)], at, value)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.kept++
	for i, value := range values {
		s.lowest[i], s.highest[i] = keep(s.lowest[i], value), keep(s.highest[i], -value)
	}
}

func (s *spread) interval(a *Answer) [2]float64 {
	// The i-th of n values stands for the quantile (i + ½) / n.
	position := tailShare*float64(s.kept) - 0.5
	i := int(position)
	end := func(tail []float64) float64 { return tail[i] + (position-float64(i))*(tail[i+1]-tail[i]) }
	at := s.place[keyOf(a.Statement.atoms)]
	return [2]float64{end(s.lowest[at]), max(-end(s.highest[at]), 0)}
}
