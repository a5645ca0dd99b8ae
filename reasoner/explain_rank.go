package reasoner

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"

	"github.com/bko/bko/bkb"
	"github.com/bko/bko/bkb/update"
	"github.com/bko/bko/bko"
	"github.com/bko/bko/reasoner/internal/proof"
)

const (
	// maxCandidates bounds the derivations, beyond those wanted, that are weighed against the evidence.
	maxCandidates = 256
	// candidateBudget, divided by the size of the BKB, bounds them too: each takes one inference.
	candidateBudget = 100_000
	// tiedLogs is how close two logarithms must be to count as equal.
	tiedLogs = 1e-7
)

// A weighedDerivation has its probability given the evidence.
type weighedDerivation struct {
	*proof.Derivation
	log   float64
	exact bool
}

// A ranking finds the derivations that are most probable given the evidence. The
// search orders them by prior weight, which bounds the posterior of all that it has not reached.
type ranking struct {
	*scene
	query      proof.Query
	top        int
	candidates []weighedDerivation
	// unweighed says that some candidate was too large for inference.
	unweighed bool
}

// mostProbable returns the top derivations of any of some I-nodes, and whether they are proven to be that.
func (s *scene) mostProbable(ctx context.Context, nodes []bkb.INode, top int) ([]weighedDerivation, bool, error) {
	r := &ranking{scene: s, query: s.proofQuery(nodes), top: top}
	pool := top
	if s.beliefs.Exact {
		pool += min(candidateBudget/sizeOf(s.piece.BKB), maxCandidates)
	}
	for count := top; ; count = min(4*count, pool) {
		found, proven, err := r.consider(ctx, count)
		if err != nil {
			return nil, false, err
		}
		best := r.best()
		exhausted := len(found) < count
		settled := exhausted || len(best) > 0 && best[len(best)-1].log >= found[len(found)-1].LogWeight-s.logKept()-tiedLogs
		if exhausted && proven || settled && (len(best) == top || count == pool) && (proven || s.logKept() == 0) {
			return best, proven && !r.unweighed, nil
		}
		if count == pool {
			break
		}
		if r.query.Weigh == nil && s.logKept() < 0 {
			if err := r.weighBy(ctx, (*marginals).unlessRuledOut); err != nil {
				return nil, false, err
			}
		}
	}
	if s.logKept() == 0 || !s.beliefs.Exact {
		return r.best(), false, nil
	}
	if err := r.weighBy(ctx, (*marginals).tilted); err != nil {
		return nil, false, err
	}
	_, _, err := r.consider(ctx, pool)
	return r.best(), false, err
}

func (s *scene) proofQuery(nodes []bkb.INode) proof.Query {
	query := proof.Query{Observed: map[bkb.INode]bool{}}
	for _, observation := range s.piece.Observed {
		query.Observed[observation.Node] = observation.Node >= 0
	}
	for _, i := range nodes {
		switch i {
		case bko.Never:
		case bko.Always:
			query.Goals = append(query.Goals, proof.Goal())
		default:
			query.Goals = append(query.Goals, proof.Goal(i))
			delete(query.Observed, i) // it is the very thing to account for
		}
	}
	return query
}

func sizeOf(kb *bkb.BKB) int {
	size := 1 + kb.NumSNodes()
	for _, table := range kb.Tables() {
		size += len(table.Weights)
	}
	return size
}

// logKept is ln of the prior weight of the worlds that are consistent and have the evidence.
func (s *scene) logKept() float64 { return min(s.beliefs.LogEvidence+s.beliefs.LogConsistent, 0) }

// consider searches for so many derivations, and weighs those that are new.
func (r *ranking) consider(ctx context.Context, count int) ([]*proof.Derivation, bool, error) {
	found, proven, err := r.graph.Search(ctx, r.query, count)
	for _, d := range found {
		if err == nil && !slices.ContainsFunc(r.candidates, func(c weighedDerivation) bool { return d.Needs(c.Derivation) }) {
			err = r.weigh(ctx, d)
		}
	}
	return found, proven, err
}

func (r *ranking) weigh(ctx context.Context, d *proof.Derivation) error {
	candidate := weighedDerivation{d, d.LogWeight, true}
	if kb := r.piece.BKB; kb.NumINodes() > 0 && len(d.Steps) > 1 && (r.logKept() < 0 || !r.beliefs.Exact && len(r.piece.Observed) > 0 || !r.graph.IsPlain(d)) {
		alone, nodes := r.graph.Alone(d)
		observed, err := given(r.piece)
		if err != nil {
			return err
		}
		result, err := r.model.engine.Beliefs(ctx, alone, update.Query{Targets: nodes[:1], Given: slices.Concat(nodes, observed)}, r.model.updateOptions())
		switch _, tooLarge := errors.AsType[*update.TooLargeError](err); {
		case tooLarge:
			r.unweighed = true
			return nil
		case errors.Is(err, update.ErrImpossibleEvidence) || err == nil && result.Beliefs[0].Status == update.Undefined:
			candidate.log = math.Inf(-1)
		case err != nil:
			return err
		default:
			candidate.log, candidate.exact = min(result.LogEvidence+result.LogConsistent-r.logKept(), 0), result.Exact && r.beliefs.Exact
		}
	}
	r.candidates = append(r.candidates, candidate)
	return nil
}

// best returns the top candidates that are possible and do not just add chances to another.
func (r *ranking) best() (best []weighedDerivation) {
	sorted := slices.Clone(r.candidates)
	slices.SortStableFunc(sorted, func(a, b weighedDerivation) int {
		return cmp.Compare(math.Round(b.log/tiedLogs), math.Round(a.log/tiedLogs))
	})
	for _, c := range sorted {
		if len(best) < r.top && !math.IsInf(c.log, -1) &&
			!slices.ContainsFunc(sorted, func(other weighedDerivation) bool { return other != c && c.Needs(other.Derivation) }) {
			best = append(best, c)
		}
	}
	return best
}

// marginals are the beliefs in every I-node, with the evidence and before any world is left out.
type marginals struct{ after, before []update.Belief }

func (r *ranking) weighBy(ctx context.Context, weigh func(*marginals, *proof.Step) float64) error {
	if r.marginals == nil {
		all := make([]bkb.INode, r.piece.BKB.NumINodes())
		for i := range all {
			all[i] = bkb.INode(i)
		}
		observed, err := given(r.piece)
		if err != nil {
			return err
		}
		lenient, _ := r.graph.Lenient()
		after, err := r.model.engine.Beliefs(ctx, r.piece.BKB, update.Query{Targets: all, Given: observed}, r.model.updateOptions())
		before, errBefore := r.model.engine.Beliefs(ctx, lenient, update.Query{Targets: all}, r.model.updateOptions())
		if err != nil || errBefore != nil {
			return ctx.Err() // they only guide the search
		}
		r.marginals = &marginals{after.Beliefs, before.Beliefs}
	}
	r.query.Weigh = func(step *proof.Step) float64 { return weigh(r.marginals, step) }
	return nil
}

// unlessRuledOut is a step's weight, or 0 if it applies in no world that is kept.
func (m *marginals) unlessRuledOut(step *proof.Step) float64 {
	is := func(i bkb.INode, p float64) bool {
		return i >= 0 && m.after[i].Status == update.Exact && m.after[i].P == p
	}
	if is(step.Head, 0) || slices.ContainsFunc(step.Unless, func(i bkb.INode) bool { return is(i, 1) }) {
		return 0
	}
	return step.Weight
}

// tilted raises the weight of a step by as much as the evidence raises its conclusion.
func (m *marginals) tilted(step *proof.Step) float64 {
	weight := m.unlessRuledOut(step)
	if step.Head >= 0 && m.before[step.Head].P > 0 {
		weight *= m.after[step.Head].P / m.before[step.Head].P
	}
	for _, i := range step.Unless {
		weight *= 1 - m.after[i].P
	}
	return weight
}
