package reasoner

import (
	"context"
	"math"

	"github.com/bko/bko/bko"
)

// A Query asks how probable some statements are.
type Query struct {
	// A question is a statement such as "rex in Pet", "Weather = rain" or "Dog
	// subClassOf Pet", a conjunction of them, or a pattern such as "?x in ?c".
	Questions []string
	Evidence
	// Top, if positive, keeps only so many answers to each question.
	Top int
	// Sources asks which sources of a fused model the answers lean on.
	Sources bool
	// Draws, if positive, asks for credible intervals from so many draws; see [UsualDraws].
	Draws int
}

// A Result holds the answers to a [Query].
type Result struct {
	// Answers follow the order of the questions. Those to a pattern are the ones
	// that can be true, most probable first.
	Answers []Answer
	// Picks is filled if [Query.Sources] is set.
	Picks []Pick
	Circumstances
}

// Circumstances are what holds of all the answers to one request.
type Circumstances struct {
	// EvidenceProbability is the weight of the worlds that the observations
	// keep, among the consistent ones. It can round to 0 where its logarithm does not.
	EvidenceProbability, LogEvidenceProbability float64
	// Contradiction is the prior probability that was left out as contradictory,
	// in the parts of the model that the request touches.
	Contradiction float64
	// Estimated says that the three figures above come from sampling.
	Estimated bool
	// Assumed lists the observations that were assumed instead, because no
	// rule concludes them or because they rule something out.
	Assumed []Statement
	// Complete is false where axioms were not fully used, so that true and false may be too low.
	Complete bool
	// Notices are things that the user should hear.
	Notices []string
}

// An Answer says how probable a statement is. True, False and Unknown sum to 1.
type Answer struct {
	Statement            Statement
	True, False, Unknown float64
	// Interval holds True with 99% confidence where that is an estimate.
	Interval [2]float64
	// Credible, if asked for, holds True with 95% probability, given that the
	// probabilities written as counts are themselves uncertain.
	Credible *[2]float64
	// Question indexes [Query.Questions].
	Question int32
	Exact    bool
}

// Query answers questions by belief updating.
func (m *Model) Query(ctx context.Context, query Query) (*Result, error) {
	request, err := m.parse(query.Questions, query.Evidence)
	if err != nil {
		return nil, err
	}
	request.KeepPicks = query.Sources
	return m.answerCredibly(ctx, request, query)
}

func (m *Model) answer(ctx context.Context, request bko.Request, top int) (*Result, error) {
	q, err := m.inquire(ctx, request)
	if err != nil {
		return nil, err
	}
	result := &Result{Circumstances: q.circumstances()}
	var (
		answers    []Answer
		unanswered unanswerable
	)
	for index, piece := range q.Pieces {
		b, err := q.believe(ctx, index)
		if err != nil {
			return nil, err
		}
		result.include(b)
		if answers == nil {
			answers = make([]Answer, 0, len(piece.Goals))
		}
		for i := range piece.Goals {
			goal := &piece.Goals[i]
			answer, ok := b.answer(goal)
			if !ok {
				unanswered.add(index, goal)
			} else if !goal.Listed || answer.True > 0 || !answer.Exact {
				answer.Statement, answer.Question = Statement{q.names, goal.Atoms}, goal.Question
				answers = append(answers, answer)
			}
		}
	}
	if err := q.judge(ctx, unanswered, answers, &result.Circumstances); err != nil {
		return nil, err
	}
	result.Answers = rank(answers, request.Terms, top)
	result.noteEstimates()
	if request.KeepPicks {
		result.Picks, err = q.picks(ctx)
	}
	return result, err
}

// include takes in what belief updating found out about a piece as a whole.
func (c *Circumstances) include(b *beliefs) {
	// Every piece has all the evidence.
	c.LogEvidenceProbability = min(b.LogEvidence, 0)
	c.EvidenceProbability = math.Exp(c.LogEvidenceProbability)
	c.Contradiction = max(c.Contradiction, b.contradiction())
	c.Estimated = c.Estimated || !b.Exact && (b.LogEvidence != 0 || b.LogConsistent != 0)
}
