package reasoner

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bko/bko/bkb"
	"github.com/bko/bko/bko"
	"github.com/bko/bko/picture"
)

const (
	// UsualBoxes is how many boxes a picture may have unless it is asked for another number.
	UsualBoxes = 40
	// MaxBoxes is the most that it can be asked for.
	MaxBoxes = 1000
)

// A DrawQuery asks for a picture of the BKB.
type DrawQuery struct {
	// Question, if set, narrows the picture to what bears on it and on the evidence. It may be a pattern.
	Question string
	Evidence
	// Limit bounds the boxes, and in proportion the dots and lines. 0 means [UsualBoxes].
	Limit int
}

// A sketch chooses what a picture shows of a scene. A box is known by an
// I-node, or by [bkb.Contradiction], [bko.Never] or [bko.Always].
type sketch struct {
	*scene
	*outline
	limit int
	// twins lists the I-nodes that make the statement of a box, and boxOf finds that box.
	twins map[bkb.INode][]bkb.INode
	boxOf map[bkb.INode]bkb.INode
	// ruleSets holds the rules of the boxes that were looked at.
	ruleSets map[bkb.INode]*ruleSet
	// unproven says that a better derivation than the marked one may exist.
	unproven bool
	selection
}

// Draw pictures the BKB, with probabilities given the evidence. Where that is
// too large it keeps what matters most, and a note says so. Its errors are those of [Model.Query].
func (m *Model) Draw(ctx context.Context, query DrawQuery) (*picture.Picture, error) {
	q, err := m.inquireToDraw(ctx, query)
	if err != nil {
		return nil, err
	}
	index, limit := len(q.Pieces)-1, min(cmp.Or(max(query.Limit, 0), UsualBoxes), MaxBoxes)
	o := q.outline(q.Pieces[index], limit)
	b, err := q.believe(ctx, index, o.pool...)
	if err != nil {
		return nil, err
	}
	s := &sketch{scene: q.scene(b), outline: o, limit: limit, ruleSets: map[bkb.INode]*ruleSet{}}
	s.findTwins()
	result, goals, err := s.answers(ctx, index)
	if err != nil {
		return nil, err
	}
	if err := s.choose(ctx, goals, result.Answers); err != nil {
		return nil, err
	}
	p, err := s.picture(ctx)
	if err != nil {
		return nil, err
	}
	p.Title, p.Captions = s.title(query, goals), s.captions(result)
	s.shortenNames(p)
	p.Notes = append(s.notes(p), result.Notices...)
	return p, nil
}

func (m *Model) inquireToDraw(ctx context.Context, query DrawQuery) (*inquiry, error) {
	var questions []string
	if strings.TrimSpace(query.Question) != "" {
		questions = []string{query.Question}
	}
	request, err := m.parse(questions, query.Evidence)
	if err != nil {
		return nil, err
	}
	if request.KeepCertain = true; questions == nil {
		request.Scope = bko.Concluded
	}
	q, err := m.inquire(ctx, request)
	if err == nil && len(q.Pieces) > 2 {
		return nil, &bko.Error{Message: "each subclass has a picture of its own; name one in place of the ?variable"}
	}
	return q, err
}

// answers returns those to the question with their goals, most probable first.
func (s *sketch) answers(ctx context.Context, index int) (*Result, []*bko.Goal, error) {
	result := &Result{Circumstances: s.circumstances()}
	var (
		goals      []*bko.Goal
		unanswered unanswerable
	)
	for i := range s.piece.Goals {
		goal := &s.piece.Goals[i]
		if answer, ok := s.beliefs.answer(goal); !ok {
			unanswered.add(index, goal)
		} else if !goal.Listed || answer.True > 0 || !answer.Exact {
			goals = append(goals, goal)
		}
	}
	slices.SortStableFunc(goals, func(a, b *bko.Goal) int { return cmp.Compare(s.beliefs.of(b.True).P, s.beliefs.of(a.True).P) })
	for _, goal := range goals {
		answer, _ := s.beliefs.answer(goal)
		answer.Statement = Statement{s.names, goal.Atoms}
		result.Answers = append(result.Answers, answer)
	}
	result.include(s.beliefs)
	return result, goals, s.judge(ctx, unanswered, result.Answers, &result.Circumstances)
}

func (s *sketch) title(query DrawQuery, goals []*bko.Goal) string {
	switch files := s.model.Ontology().Files; {
	case s.asksOneStatement() && len(goals) == 1:
		return s.words(goals[0].Atoms...)
	case len(s.request.Questions) > 0:
		return strings.TrimSpace(query.Question)
	case len(files) > 0:
		return "The BKB of " + listed(files, filepath.Base)
	}
	return "The BKB"
}

func (s *sketch) asksOneStatement() bool {
	return len(s.request.Questions) > 0 && !isPattern(s.request.Terms, s.request.Questions[0])
}

func (s *sketch) captions(result *Result) (captions []string) {
	numbers := func(a Answer) string {
		text := fmt.Sprintf("true %s, false %s, unknown %s", picture.Number(a.True), picture.Number(a.False), picture.Number(a.Unknown))
		if !a.Exact {
			text += " (estimated; " + intervalText(a.Interval[0], a.Interval[1]) + ")"
		}
		return text
	}
	switch answers := result.Answers; {
	case len(s.request.Questions) == 0:
	case len(answers) == 0:
		captions = append(captions, "no answer can be true")
	case s.asksOneStatement():
		if captions = append(captions, numbers(answers[0])); s.piece.Goals[0].True == bko.Never {
			captions = append(captions, "no rule leads to it; explain says what the nearest ones lack")
		}
	default:
		captions = append(captions, fmt.Sprintf("%s; the most probable is %s: %s",
			counted(len(answers), "answer", "answers"), s.words(answers[0].Statement.atoms...), numbers(answers[0])))
	}
	if len(s.request.Given) > 0 {
		captions = append(captions, "given "+listed(s.request.Given, s.wordsOf))
	}
	if len(s.request.Assume) > 0 {
		captions = append(captions, "assuming "+listed(s.request.Assume, s.wordsOf))
	}
	return captions
}

// notes says where the picture is less than the whole truth.
func (s *sketch) notes(p *picture.Picture) (notes []string) {
	if s.isCut || slices.ContainsFunc(p.Boxes, func(b picture.Box) bool { return b.LeftOut > 0 }) {
		shown := 0
		for _, box := range s.boxes {
			if box.node >= 0 && s.isVisible(box.node) {
				shown++
			}
		}
		note := fmt.Sprintf("cut down to %d of %d statements, with their strongest rules", shown, s.total)
		if shown == s.total {
			note = "cut down to the strongest rules"
		}
		if len(s.request.Questions) == 0 {
			note += "; ask a question, or raise the limit, to see others"
		} else if s.limit < MaxBoxes {
			note += "; raise the limit to see more"
		}
		notes = append(notes, note)
	}
	if slices.ContainsFunc(p.Boxes, func(b picture.Box) bool { return b.Estimated }) {
		notes = append(notes, "the probabilities marked ≈ are estimates: that part of the model is too large for exact inference")
	}
	if s.unproven {
		notes = append(notes, "the marked derivation is the best that was found; a more probable one may exist")
	}
	return notes
}
