package server

import (
	"context"
	"net/http"
	"slices"

	"github.com/bko/bko/internal/render"
	"github.com/bko/bko/reasoner"
)

// common has the members that stand for flags which all the reasoning commands have.
type common struct {
	Given  texts   `json:"given"`
	Assume texts   `json:"assume"`
	Top    uint32  `json:"top"`
	Exact  bool    `json:"exact"`
	Seed   *uint64 `json:"seed"`
}

func (c common) evidence() reasoner.Evidence {
	return reasoner.Evidence{Given: c.Given, Assume: c.Assume}
}

func (s *server) modelFor(c common) *reasoner.Model {
	options := s.Reasoning
	if options.Exact = options.Exact || c.Exact; c.Seed != nil {
		options.Seed = *c.Seed
	}
	return s.model.With(options)
}

type queryRequest struct {
	common
	Question  texts  `json:"question"`
	Questions texts  `json:"questions"`
	Sources   bool   `json:"sources"`
	Interval  uint32 `json:"interval"`
}

func (s *server) query(ctx context.Context, r queryRequest) (reply, error) {
	query := reasoner.Query{Questions: slices.Concat(r.Question, r.Questions), Evidence: r.evidence(), Top: int(r.Top), Sources: r.Sources, Draws: int(r.Interval)}
	switch {
	case len(query.Questions) == 0:
		return reply{}, refuse(http.StatusBadRequest, `ask a question, as in {"question": "?x in ?c"}`)
	case r.Interval > MaxDraws:
		return reply{}, refuse(http.StatusBadRequest, `"interval" can be at most %d draws`, MaxDraws)
	}
	result, err := s.modelFor(r.common).Query(ctx, query)
	return rendered(render.Output.Answers, result), err
}

type reviseRequest struct {
	common
	Complete bool  `json:"complete"`
	Over     texts `json:"over"`
}

func (s *server) revise(ctx context.Context, r reviseRequest) (reply, error) {
	if r.Top > MaxWorlds {
		return reply{}, refuse(http.StatusBadRequest, `"top" can be at most %d worlds`, MaxWorlds)
	}
	ranking, err := s.modelFor(r.common).Revise(ctx, reasoner.Revision{Evidence: r.evidence(), Top: int(r.Top), Complete: r.Complete, Over: r.Over})
	return rendered(render.Output.Worlds, ranking), err
}

type explainRequest struct {
	common
	Question string `json:"question"`
}

func (s *server) explain(ctx context.Context, r explainRequest) (reply, error) {
	switch {
	case r.Question == "":
		return reply{}, refuse(http.StatusBadRequest, `name one statement, as in {"question": "rex in Pet"}`)
	case r.Top > reasoner.MaxDerivations:
		return reply{}, refuse(http.StatusBadRequest, `"top" can be at most %d derivations`, reasoner.MaxDerivations)
	}
	explanation, err := s.modelFor(r.common).Explain(ctx, reasoner.ExplainQuery{Question: r.Question, Evidence: r.evidence(), Top: int(r.Top)})
	if err != nil {
		return reply{}, unexplained{err}
	}
	return encoded(explanation), nil
}

type drawRequest struct {
	common
	Question string `json:"question"`
	Limit    uint32 `json:"limit"`
}

func (s *server) draw(ctx context.Context, r drawRequest) (reply, error) {
	if r.Limit > reasoner.MaxBoxes {
		return reply{}, refuse(http.StatusBadRequest, `"limit" can be at most %d statements`, reasoner.MaxBoxes)
	}
	drawing, err := s.modelFor(r.common).Draw(ctx, reasoner.DrawQuery{Question: r.Question, Evidence: r.evidence(), Limit: int(r.Limit)})
	return reply{"image/svg+xml", drawing.WriteSVG}, err
}
