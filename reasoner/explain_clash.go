package reasoner

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/bko/bko/bkb"
	"github.com/bko/bko/bkb/update"
	"github.com/bko/bko/bko"
	"github.com/bko/bko/reasoner/internal/proof"
)

// maxExplainedClashes bounds the kinds of clash that an explanation traces to their lines.
const maxExplainedClashes = 10

func (e *explainer) addClashes(ctx context.Context) error {
	if e.out.Contradiction == 0 {
		return nil
	}
	s := *e.scene
	if kb := e.Unobserved(e.piece); kb != nil {
		// What clashes with an observation counts against the evidence, not as a contradiction.
		isObservation := func(ref bko.Ref) bool { return ref.Kind() == bko.AssumptionRef && ref.Index() >= e.Instead }
		piece := *e.piece
		piece.BKB = kb
		piece.Instances = slices.DeleteFunc(slices.Clone(piece.Instances), func(i bko.Instance) bool { return isObservation(i.Ref) })
		piece.Asserted = slices.DeleteFunc(slices.Clone(piece.Asserted), func(a bko.Assertion) bool { return isObservation(a.Ref) })
		s.piece, s.graph = &piece, proof.New(e.model.compiled, &piece)
	}
	live, err := e.model.liveClashes(ctx, s.graph)
	if err != nil {
		return err
	}
	clashes, untraced, err := s.trace(ctx, live, maxExplainedClashes)
	if e.out.Clashes = clashes; untraced > 0 {
		e.out.Notices = append(e.out.Notices, counted(untraced, "less probable kind of clash is", "less probable kinds of clash are")+" not listed; check shows more")
	}
	return err
}

// A liveClash happens in some worlds.
type liveClash struct {
	proof.Clash
	probability float64
	exact       bool
}

// liveClashes returns the clashes of a graph that have a positive probability, the greatest first.
func (m *Model) liveClashes(ctx context.Context, g *proof.Graph) (live []liveClash, err error) {
	lenient, clashes := g.Lenient()
	if len(clashes) == 0 {
		return nil, nil
	}
	var signs []bkb.INode
	for _, clash := range clashes {
		signs = append(signs, clash.Signs...)
	}
	result, err := m.engine.Beliefs(ctx, lenient, update.Query{Targets: signs}, m.updateOptions())
	if err != nil {
		return nil, err
	}
	for _, clash := range clashes {
		c := liveClash{Clash: clash, exact: true}
		for _, belief := range result.Beliefs[:len(clash.Signs)] {
			c.probability, c.exact = c.probability+belief.P, c.exact && belief.Status == update.Exact
		}
		if result.Beliefs = result.Beliefs[len(clash.Signs):]; c.probability > 0 {
			live = append(live, c)
		}
	}
	slices.SortStableFunc(live, func(a, b liveClash) int { return cmp.Compare(float32(b.probability), float32(a.probability)) })
	return live, nil
}

// trace finds the written statements behind the most probable clash of each kind, for so many kinds.
func (s *scene) trace(ctx context.Context, live []liveClash, most int) (clashes []Clash, untraced int, err error) {
	kinds := groupBy(live, s.clashKind)
	seen := map[string]bool{}
	for k, alike := range kinds {
		if k == 2*most || len(clashes) == most {
			return clashes, len(kinds) - k, nil
		}
		c := alike[0]
		n := narrowing{scene: s, assumed: s.Assumed, clashes: func(o *bko.Ontology) bool { return s.model.canClash(ctx, o) }}
		cause, err := n.causeOf(ctx, proof.Query{Goals: c.Steps}, c.Assertion.Ref)
		if err != nil {
			return nil, 0, err
		}
		// One cause often shows twice: as a violated axiom, and through a backward step of it.
		if key := s.model.kindsOf(cause.refs); !seen[key] {
			seen[key] = true
			clashes = append(clashes, Clash{s.between(c, cause), c.probability, c.exact, len(alike), s.citeAll(cause.refs), cause.minimal})
		}
	}
	return clashes, 0, nil
}

// clashKind is the same for clashes that differ only in their individuals.
func (s *scene) clashKind(c liveClash) string {
	topics := []any{c.Assertion.Ref, c.Steps[0].Ref}
	for _, i := range c.Steps[0].Tail {
		topics = append(topics, bko.Topic(s.graph.Meaning(i).Atom))
	}
	return fmt.Sprint(topics...)
}

// kindsOf is the same for sets of statements that differ only in their individuals.
func (m *Model) kindsOf(refs []bko.Ref) string {
	kinds := make([]string, len(refs))
	for i, ref := range refs {
		kinds[i] = fmt.Sprint(m.kindOf(ref))
	}
	slices.Sort(kinds)
	return fmt.Sprint(slices.Compact(kinds))
}

// groupBy collects the items that have the same key, in the order that keys first appear.
func groupBy[T any, K comparable](items []T, key func(T) K) (groups [][]T) {
	places := map[K]int{}
	for _, item := range items {
		k := key(item)
		if _, ok := places[k]; !ok {
			places[k], groups = len(groups), append(groups, nil)
		}
		groups[places[k]] = append(groups[places[k]], item)
	}
	return groups
}

// between words the statements that meet in a clash.
func (s *scene) between(c liveClash, cause clashCause) (phrases []Phrase) {
	step := c.Steps[0]
	nodes := slices.DeleteFunc(slices.Clone(step.Tail), func(i bkb.INode) bool { return !s.graph.IsStatement(i) })
	if d := cause.derivation; d != nil {
		step = d.Steps[0]
		nodes = s.graph.Fold(d, step, s.graph.IsStatement).Premises
	}
	if c.Assertion.Ref != 0 {
		nodes = []bkb.INode{c.Assertion.Node, step.Head}
	}
	for _, i := range nodes {
		phrases = append(phrases, s.phrase(s.graph.Statement(i)))
	}
	return orEmpty(phrases)
}

func (q *inquiry) citeAll(refs []bko.Ref) []Citation {
	citations := make([]Citation, len(refs))
	for i, ref := range refs {
		citations[i] = q.cite(ref)
	}
	slices.SortStableFunc(citations, compareCitations)
	return citations
}
