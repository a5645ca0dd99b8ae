package reasoner

import (
	"cmp"
	"context"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/bko/bko/bko"
	"github.com/bko/bko/dl"
)

// negligible is the least difference between probabilities that a comparison reports.
const negligible = 1e-9

// A Comparison says what fusing changed. Each source alone, with the common
// ground, is held against the others and against the fused model. The lists
// start with the largest difference or probability.
type Comparison struct {
	// Disagreements are the statements that sources give different probabilities, or that the other sources speak against.
	Disagreements []Disagreement `json:"disagreements"`
	// Emergent are the statements that can be true in the fusion and in no source alone.
	Emergent []Fused `json:"emergent"`
	// Unsatisfiable are the classes that can have no members in the fusion, and can in every source alone.
	Unsatisfiable []Fused `json:"unsatisfiable"`
	// Collapsed are the pairs of one source's classes that it keeps apart and the fusion makes equivalent.
	Collapsed []Collapse `json:"collapsed"`
	Notices   []string   `json:"notices"`
}

// Fused is a statement with its probability in the fused model.
type Fused struct {
	Statement Statement `json:"statement"`
	True      float64   `json:"true"`
	False     float64   `json:"false"`
	Exact     bool      `json:"exact"`
	// Chain has the written statements of an emergent inference's most probable derivation, from its start.
	Chain []Citation `json:"chain,omitempty"`
}

// A Disagreement sets the fused answer beside those of the sources that have one.
type Disagreement struct {
	Fused
	Opinions []Opinion `json:"sources"`
	// Spread is the greatest difference between two of these answers.
	Spread float64 `json:"spread"`
}

// An Opinion is what one source says alone.
type Opinion struct {
	Source string  `json:"name"`
	True   float64 `json:"true"`
	False  float64 `json:"false"`
}

// A Collapse is two classes of a source that became equivalent. The statement
// is the direction that the source does not have, and True that of the less probable one.
type Collapse struct {
	Fused
	Source string `json:"source"`
}

// An outlook is all that a model says.
type outlook struct {
	model   *Model
	answers map[dl.Atom]Answer
	// order lists the statements of answers deterministically.
	order []dl.Atom
}

// Compare reports on the sources of a fused model. The first so many emergent inferences get their chain.
func (m *Model) Compare(ctx context.Context, chains int) (*Comparison, error) {
	sources := m.Ontology().Sources
	parts := m.compiled.BySource()
	outlooks := make([]outlook, len(sources))
	group, groupCtx := errgroup.WithContext(ctx)
	group.SetLimit(runtime.GOMAXPROCS(0))
	for source := range sources {
		group.Go(func() (err error) {
			// The place of the common ground goes to the fused model.
			model := m
			if source != int(bko.CommonGround) {
				if model, err = m.sub(groupCtx, slices.Concat(parts[bko.CommonGround], parts[source])); err != nil {
					return err
				}
			}
			outlooks[source], err = model.outlook(groupCtx)
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	c := comparer{Comparison: &Comparison{Notices: m.Notices()}, sources: sources, outlooks: outlooks, names: m.namesIn(m.Ontology().Terms)}
	c.compare()
	for i := range min(chains, len(c.Emergent)) {
		var err error
		if c.Emergent[i].Chain, err = m.chain(ctx, c.Emergent[i].Statement); err != nil {
			return nil, err
		}
	}
	return c.Comparison, nil
}

func (m *Model) chain(ctx context.Context, s Statement) (chain []Citation, err error) {
	e, err := m.explain(ctx, bko.Request{Terms: m.Ontology().Terms.Fork(), Questions: [][]dl.Atom{s.atoms}}, 1)
	if err != nil || len(e.Derivations) == 0 {
		return nil, err
	}
	// The steps of the first derivation come first.
	for _, step := range e.Steps[:e.Derivations[0].Root+1] {
		for _, rule := range step.Rules {
			if !rule.Assumed && !slices.Contains(chain, rule) {
				chain = append(chain, rule)
			}
		}
	}
	return chain, nil
}

// sub compiles some of the model's statements by themselves.
func (m *Model) sub(ctx context.Context, refs []bko.Ref) (*Model, error) {
	o := m.compiled.Subset(refs, m.Ontology().Terms, nil)
	o.Vote = bko.VoteApplicable
	model, err := Compile(ctx, o, m.options)
	if err == nil {
		model.engine = m.engine
	}
	return model, err
}

// outlook leaves out what has no answer because its part of the model contradicts itself.
func (m *Model) outlook(ctx context.Context) (outlook, error) {
	terms := m.Ontology().Terms.Fork()
	q, err := m.inquire(ctx, bko.Request{Terms: terms, Scope: bko.Concluded, Questions: [][]dl.Atom{anySubsumption(terms)}})
	if err != nil {
		return outlook{}, err
	}
	o := outlook{model: m, answers: make(map[dl.Atom]Answer, len(q.Pieces[0].Goals))}
	for _, piece := range q.Pieces {
		b, err := m.believe(ctx, piece)
		if err != nil {
			return outlook{}, err
		}
		for i := range piece.Goals {
			goal := &piece.Goals[i]
			if answer, ok := b.answer(goal); ok && goal.Axiom == 0 && answer.True+answer.False > 0 {
				o.answers[goal.Atoms[0]], o.order = answer, append(o.order, goal.Atoms[0])
			}
		}
	}
	return o, nil
}

type comparer struct {
	*Comparison
	sources  []bko.Source
	outlooks []outlook // the fused model's, then each source's
	names    *names
}

func (c *comparer) compare() {
	opinions := map[dl.Atom][]Opinion{}
	statements := slices.Clone(c.outlooks[0].order)
	for source, o := range c.outlooks[1:] {
		for _, a := range o.order {
			if _, fused := c.outlooks[0].answers[a]; !fused && opinions[a] == nil {
				statements = append(statements, a)
			}
			opinions[a] = append(opinions[a], Opinion{c.sources[source+1].Name, o.answers[a].True, o.answers[a].False})
		}
	}
	for _, a := range statements {
		c.judge(a, opinions[a])
	}
	byProbability := func(a, b Fused) int { return cmp.Compare(b.True, a.True) }
	slices.SortStableFunc(c.Disagreements, func(a, b Disagreement) int { return cmp.Compare(b.Spread, a.Spread) })
	slices.SortStableFunc(c.Emergent, byProbability)
	slices.SortStableFunc(c.Unsatisfiable, byProbability)
	slices.SortStableFunc(c.Collapsed, func(a, b Collapse) int { return byProbability(a.Fused, b.Fused) })
}

func (c *comparer) judge(a dl.Atom, opinions []Opinion) {
	fused, answered := c.outlooks[0].answers[a]
	finding := Fused{Statement{c.names, []dl.Atom{a}}, fused.True, fused.False, fused.Exact || !answered, nil}
	if a.Predicate == dl.SubClassOf && c.isEmpty(a.Subject) && a.Object != dl.Nothing {
		return // an empty class is below everything
	}
	reversed := c.collapse(a, finding)
	switch spread := spreadOf(fused, opinions); {
	case len(reversed) > 0:
		c.Disagreements = append(c.Disagreements, Disagreement{finding, append(opinions, reversed...), fused.True})
	case spread > negligible:
		c.Disagreements = append(c.Disagreements, Disagreement{finding, opinions, spread})
	case fused.True == 0 || slices.ContainsFunc(opinions, func(o Opinion) bool { return o.True > 0 }):
	case a.Object == dl.Nothing:
		c.Unsatisfiable = append(c.Unsatisfiable, finding)
	default:
		c.Emergent = append(c.Emergent, finding)
	}
}

func (c *comparer) isEmpty(class dl.Term) bool {
	return c.outlooks[0].answers[dl.Link(class, dl.SubClassOf, dl.Nothing)].True > 1-negligible
}

// spreadOf measures a disagreement. That fusing makes a statement more probable is none by itself.
func spreadOf(fused Answer, opinions []Opinion) (spread float64) {
	if len(opinions) == 0 {
		return 0
	}
	low, high := opinions[0], opinions[0]
	for _, o := range opinions {
		low.True, low.False = min(low.True, o.True), min(low.False, o.False)
		high.True, high.False = max(high.True, o.True), max(high.False, o.False)
	}
	spread = max(high.True-low.True, high.False-low.False)
	if fused.False > high.False {
		spread = max(spread, low.True-fused.True)
	}
	return spread
}

// collapse notes a subsumption that makes two classes of one source equivalent. It returns the
// opinions of the sources that have them the other way round only, and so disagree with it.
func (c *comparer) collapse(a dl.Atom, finding Fused) (reversed []Opinion) {
	converse := dl.Link(a.Object, dl.SubClassOf, a.Subject)
	back := c.outlooks[0].answers[converse].True
	if a.Predicate != dl.SubClassOf || finding.True == 0 || back == 0 {
		return nil
	}
	finding.True, finding.False = min(finding.True, back), 0
	for source, o := range c.outlooks[1:] {
		knows := o.model.compiled.Entity(a.Subject)&o.model.compiled.Entity(a.Object)&bko.Class != 0
		hasConverse := o.answers[converse].True > 0
		if knows && o.answers[a].True == 0 && (hasConverse || a.Subject < a.Object) {
			c.Collapsed = append(c.Collapsed, Collapse{finding, c.sources[source+1].Name})
			if hasConverse {
				reversed = append(reversed, Opinion{Source: c.sources[source+1].Name})
			}
		}
	}
	return reversed
}
