package reasoner

import (
	"context"
	"maps"
	"slices"

	"github.com/bko/bko/bkb"
	"github.com/bko/bko/bko"
)

// A Pick is a source variable: it chooses whose rules count for a statement.
type Pick struct {
	// About is the statement or named variable that it decides.
	About   string  `json:"about"`
	Sources []Trust `json:"sources"`
}

// Trust is the probability that one source is picked, with the evidence and without it.
type Trust struct {
	Name        string  `json:"name"`
	Probability float64 `json:"probability"`
	Prior       float64 `json:"prior"`
}

// picks returns the source variables that the questions about individuals, and the evidence, depend on.
func (q *inquiry) picks(ctx context.Context) ([]Pick, error) {
	piece := *q.Pieces[0]
	variables := slices.Sorted(maps.Keys(piece.Picks))
	var states []bkb.INode
	for _, v := range variables {
		for state := range piece.BKB.NumStates(v) {
			states = append(states, piece.BKB.INode(v, state))
		}
	}
	piece.Goals = nil
	after, err := q.model.believe(ctx, &piece, states...)
	if err != nil {
		return nil, err
	}
	unobserved := piece
	unobserved.Observed = nil
	before, err := q.model.believe(ctx, &unobserved, states...)
	if err != nil {
		return nil, err
	}
	picks := make([]Pick, len(variables))
	for k, v := range variables {
		picks[k].About = q.names.variable(piece.Meanings[v])
		for state := range piece.BKB.NumStates(v) {
			i := piece.BKB.INode(v, state)
			picks[k].Sources = append(picks[k].Sources, Trust{q.model.compiled.StateName(&piece, i), after.of(i).P, before.of(i).P})
		}
	}
	return picks, nil
}

// variable names the statement or named variable of a meaning, with labels.
func (n *names) variable(meaning bko.Meaning) string {
	if meaning.Atom.Object == 0 {
		return n.labelled.Term(meaning.Atom.Subject)
	}
	return n.labelled.Atom(meaning.Atom)
}
