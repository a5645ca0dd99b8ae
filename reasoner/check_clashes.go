package reasoner

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/bko/bko/bkb"
	"github.com/bko/bko/bko"
	"github.com/bko/bko/dl"
	"github.com/bko/bko/reasoner/internal/proof"
)

// maxTraced bounds the findings of one kind that are narrowed down to a minimal set of lines.
const maxTraced = 100

// findContradictions reports the parts that have no consistent world, those that differ only in their individuals as one.
func (c *checker) findContradictions(ctx context.Context) error {
	type part struct {
		refs   []bko.Ref
		sNodes []int
	}
	var parts []part
	for _, refs := range c.piece.Clashes {
		parts = append(parts, part{refs: refs})
	}
	for _, sNodes := range c.beliefs.Inconsistent {
		p := part{sNodes: sNodes}
		for _, index := range sNodes {
			p.refs = append(p.refs, c.piece.Instances[index].Ref)
		}
		parts = append(parts, p)
	}
	c.report.Consistent = len(parts) == 0
	kinds, seen := groupBy(parts, func(p part) string { return c.model.kindsOf(p.refs) }), map[string]bool{}
	for _, alike := range kinds[:min(len(kinds), maxTraced)] {
		candidates := alike[0].refs
		if alike[0].sNodes != nil || len(candidates) == 0 {
			candidates = c.piece.Behind(alike[0].sNodes)
		}
		n := narrowing{scene: c.scene, clashes: func(o *bko.Ontology) bool { return c.model.mustClash(ctx, o) }}
		cause := n.narrow(candidates)
		if key := fmt.Sprint(cause.refs); !seen[key] {
			seen[key] = true
			c.add(Diagnosis{FoundContradiction, "these statements cannot hold together" + unlessMinimal(cause.minimal), 1, len(alike), c.citeAll(cause.refs)})
		}
	}
	c.noteUntraced(len(kinds)-maxTraced, "contradiction")
	return ctx.Err()
}

func unlessMinimal(minimal bool) string {
	if minimal {
		return ""
	}
	return " (fewer of these lines may suffice)"
}

func (c *checker) noteUntraced(count int, what string) {
	if count > 0 {
		c.notices = append(c.notices, counted(count, "more kind of "+what+" is", "more kinds of "+what+" are")+" not listed; mend those above and check again")
	}
}

// findClashes reports the clashes of the parts that do have a consistent world, and returns them.
func (c *checker) findClashes(ctx context.Context) ([]liveClash, error) {
	live, err := c.model.liveClashes(ctx, c.graph)
	if err != nil {
		return nil, err
	}
	hopeless := make([]bool, c.piece.BKB.NumSNodes())
	for _, index := range slices.Concat(c.beliefs.Inconsistent...) {
		hopeless[index] = true
	}
	live = slices.DeleteFunc(live, func(clash liveClash) bool {
		step := clash.Steps[0]
		return step.Kind < proof.Entry && hopeless[step.Index] || !c.report.Consistent && clash.probability > 1-roundingNoise
	})
	clashes, untraced, err := c.trace(ctx, live, maxTraced)
	for _, clash := range clashes {
		c.report.Exact = c.report.Exact && clash.Exact
		message := "the worlds with " + joinPhrases(clash.Between) + " are left out"
		if len(clash.Between) == 0 {
			message = "the worlds in which these statements come true are left out"
		}
		c.add(Diagnosis{FoundClash, message + unlessMinimal(clash.Minimal), clash.Probability, clash.Count, clash.Statements})
	}
	c.noteUntraced(untraced, "clash")
	return live, err
}

// findUnsatisfiable reports the classes that are more likely to have no member than Thing is.
func (c *checker) findUnsatisfiable(ctx context.Context) error {
	if len(c.audit.Suspects) == 0 {
		return nil
	}
	request := bko.Request{Terms: c.request.Terms.Fork(), KeepCertain: true}
	member := request.Terms.Intern(dl.Blank, "member")
	for _, class := range slices.Insert(slices.Clone(c.audit.Suspects), 0, dl.Thing) {
		request.Questions = append(request.Questions, []dl.Atom{dl.Link(class, dl.SubClassOf, dl.Nothing)})
	}
	q, err := c.model.inquire(ctx, request)
	if err != nil {
		return err
	}
	var (
		scenes []*scene
		anyone float64
	)
	for index, piece := range q.Pieces[1:] {
		b, err := c.model.believe(ctx, piece)
		if err != nil {
			return err
		}
		if answer, ok := b.answer(&piece.Goals[0]); ok && answer.True > anyone*(1+1e-9) {
			if scenes = append(scenes, q.scene(b)); index == 0 {
				anyone = answer.True
			}
		}
	}
	// A class that is unsatisfiable only through another has the larger BKB, so causes come first.
	slices.SortStableFunc(scenes, func(a, b *scene) int { return a.piece.BKB.NumSNodes() - b.piece.BKB.NumSNodes() })
	for k, s := range scenes {
		if err := c.addUnsatisfiable(ctx, s, member, k < maxTraced); err != nil {
			return err
		}
	}
	return nil
}

func (c *checker) addUnsatisfiable(ctx context.Context, s *scene, member dl.Term, traced bool) error {
	goal := &s.piece.Goals[0]
	class := goal.Atoms[0].Subject
	answer, _ := s.beliefs.answer(goal)
	c.report.Exact = c.report.Exact && answer.Exact
	finding := Diagnosis{Kind: FoundUnsatisfiable, Message: s.names.labelled.Term(class) + " can have no member", Probability: answer.True}
	if math.Abs(answer.True-1) > roundingNoise {
		finding.Message = "in some worlds, a new member of " + s.names.labelled.Term(class) + " is contradictory"
	}
	if traced {
		supposition := bko.NewRef(bko.AssumptionRef, 0)
		// Sources vote on a named member's classes, but not on those of the new member of a subsumption.
		clashes := func(o *bko.Ontology) bool { return s.model.canClash(ctx, withoutSources(o)) }
		n := narrowing{scene: s, assumed: []dl.Atom{dl.Member(member, class)}, clashes: clashes}
		cause, err := n.causeOf(ctx, s.proofQuery([]bkb.INode{goal.True}), supposition)
		if err != nil {
			return err
		}
		finding.Statements = s.citeAll(slices.DeleteFunc(cause.refs, func(ref bko.Ref) bool { return ref == supposition }))
		finding.Message += unlessMinimal(cause.minimal)
	}
	c.add(finding)
	return nil
}
