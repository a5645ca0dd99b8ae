package reasoner

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bko/bko/bkb"
	"github.com/bko/bko/bkb/update"
	"github.com/bko/bko/bko"
	"github.com/bko/bko/dl"
	"github.com/bko/bko/picture"
	"github.com/bko/bko/reasoner/internal/proof"
)

// picture turns what was chosen into boxes, dots and keys.
func (s *sketch) picture(ctx context.Context) (*picture.Picture, error) {
	p := &picture.Picture{}
	for _, shown := range s.boxes {
		p.Boxes = append(p.Boxes, s.drawBox(shown))
	}
	keys := s.keys()
	for _, ref := range keys {
		citation := s.cite(ref)
		place := withoutFolder(citation.Position)
		citation.Position = bko.Position{}
		p.Keys = append(p.Keys, picture.Key{Name: keyName(len(p.Keys)), Text: citation.String(), Place: place.String()})
	}
	for _, rule := range s.rules {
		p.Dots = append(p.Dots, s.drawDot(rule, keys))
	}
	return p, s.completeLinks(ctx, p)
}

func (s *sketch) drawBox(shown *shownBox) picture.Box {
	set := s.rulesOf(shown.node)
	box := picture.Box{Label: s.label(shown.node), Probability: s.probability(shown.node), Asked: shown.asked, Best: shown.best, LeftOut: set.unfinished}
	for _, rule := range set.rules {
		if !rule.shown {
			box.LeftOut++
		}
	}
	if shown.node == bkb.Contradiction {
		box.Kind, box.Estimated, box.Tooltip = picture.Contradiction, !s.beliefs.Exact, "the prior probability of the worlds that are left out"
		if len(s.beliefs.Inconsistent)+len(s.piece.Clashes) > 0 {
			box.Probability, box.Estimated = 1, false
		}
		return box
	}
	if shown.node >= 0 && s.graph.Meaning(shown.node).Kind == bko.SourcePick {
		if box.Kind = picture.Source; len(set.rules) == 0 {
			box.Tooltip = "picked by reliability, among the sources whose rules apply"
		}
	}
	for _, i := range s.nodesOf(shown.node) {
		box.Evidence = cmp.Or(box.Evidence, s.evidence[i])
		switch belief := s.beliefs.of(i); {
		case belief.Status == update.Undefined || s.undefined[i]:
			box.Probability, box.Tooltip = math.NaN(), "its part of the model has no consistent world"
		case belief.Status != update.Exact:
			box.Estimated, box.Tooltip = true, intervalText(belief.Low, belief.High)
		}
	}
	return box
}

func intervalText(low, high float64) string {
	return fmt.Sprintf("99%% interval %s to %s", picture.Number(low), picture.Number(high))
}

// completeLinks asks for the links in a picture of a question. Where a rule
// only needs a link as it was stated, the piece lacks the other ways to imply it.
func (s *sketch) completeLinks(ctx context.Context, p *picture.Picture) error {
	request := bko.Request{Terms: s.request.Terms.Fork(), Given: s.request.Given, Assume: s.request.Assume}
	var boxes []*picture.Box
	for k, shown := range s.boxes {
		if len(s.request.Questions) == 0 || shown.asked || !s.graph.IsStatement(shown.node) || !(p.Boxes[k].Probability < 1) {
			continue
		}
		if a := s.graph.Statement(shown.node); a.IsLink() && !a.Negated && s.forPeople(a.Subject) == a.Subject && s.forPeople(a.Object) == a.Object {
			request.Questions, boxes = append(request.Questions, []dl.Atom{a}), append(boxes, &p.Boxes[k])
		}
	}
	if len(boxes) == 0 {
		return nil
	}
	result, err := s.model.answer(ctx, request, 0)
	if err != nil {
		return err
	}
	for _, answer := range result.Answers {
		box := boxes[answer.Question]
		if box.Probability, box.Estimated, box.Tooltip = answer.True, !answer.Exact, ""; box.Estimated {
			box.Tooltip = intervalText(answer.Interval[0], answer.Interval[1])
		}
	}
	return nil
}

// keys lists the axioms and the rules with ?variables that dots apply. A dot shows all of any other rule.
func (s *sketch) keys() (refs []bko.Ref) {
	m := s.model.compiled
	for _, rule := range s.rules {
		for _, step := range rule.steps {
			written := m.Rule(step.Ref)
			isAxiom := step.Ref.Kind() == bko.AxiomRef && len(rule.tail) > 0
			if (isAxiom || written != nil && m.IsPTA(written)) && !slices.Contains(refs, step.Ref) {
				refs = append(refs, step.Ref)
			}
		}
	}
	slices.SortStableFunc(refs, func(a, b bko.Ref) int {
		return compareCitations(Citation{Position: m.Position(a)}, Citation{Position: m.Position(b)})
	})
	return refs
}

func keyName(index int) string { return fmt.Sprint("R", index+1) }

func (s *sketch) drawDot(rule *drawnRule, keys []bko.Ref) picture.Dot {
	dot := picture.Dot{Head: s.index[rule.head], Weight: rule.weight, Best: rule.best}
	for _, box := range rule.tail {
		dot.Tail = append(dot.Tail, s.index[box])
	}
	for _, box := range rule.unless {
		dot.Unless, dot.Off = append(dot.Unless, s.index[box]), dot.Off || s.probability(box) > 1-roundingNoise
	}
	var names, citations []string
	for index, ref := range keys {
		if slices.ContainsFunc(rule.steps, func(step *proof.Step) bool { return step.Ref == ref }) {
			names = append(names, keyName(index))
		}
	}
	for _, step := range rule.steps {
		if step.Kind == proof.Picked {
			continue
		}
		citation := s.citeStep(step)
		citation.Position = withoutFolder(citation.Position)
		text := citation.String()
		if step.Kind == proof.Backward {
			text += ", run backward"
		}
		if !slices.Contains(citations, text) {
			citations = append(citations, text)
		}
	}
	dot.Key, dot.Tooltip = strings.Join(names, " "), strings.Join(citations, "\n")
	return dot
}

// withoutFolder keeps the user's folders out of a picture that may be published.
func withoutFolder(place bko.Position) bko.Position {
	_, place.File = filepath.Split(place.File)
	return place
}
