package reasoner

import (
	"cmp"
	"context"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/bko/bko/bko"
	"github.com/bko/bko/dl"
	"github.com/bko/bko/parser"
	"github.com/bko/bko/parser/load"
)

// casesAtOnce is how many cases are worked on before they are handed over in order.
const casesAtOnce = 256

// A Case is the outcome of a query under one individual's observations.
type Case struct {
	Name string
	// Either Result or Err is set.
	Result *Result
	Err    error
}

// Cases answers a query once for each individual in a table of observations,
// with that individual's rows as more evidence. In each question, the first
// variable that stands for an individual stands for that one. A case that fails
// does not stop the others. Visit gets the cases in the order of the table.
func (m *Model) Cases(ctx context.Context, table string, query Query, visit func(Case) error) error {
	request, err := m.parse(query.Questions, query.Evidence)
	if err != nil {
		return err
	}
	// A misspelt question should be one error, not one for each case.
	if err := m.compiled.CheckNames(request); err != nil {
		return err
	}
	cases, err := load.Cases(ctx, table, load.Options{Stdin: m.options.Stdin}, m.resolver, request.Terms)
	if err != nil {
		return err
	}
	// The cores go to the cases rather than to the parts of each.
	single := *m
	single.options.Workers, single.options.Progress = 1, nil
	done := 0
	for batch := range slices.Chunk(cases, casesAtOnce) {
		outcomes := make([]Case, len(batch))
		var group errgroup.Group
		group.SetLimit(cmp.Or(m.options.Workers, runtime.GOMAXPROCS(0)))
		for i := range batch {
			group.Go(func() error {
				outcomes[i] = single.answerCase(ctx, request, query, batch[i], load.Name(table))
				return ctx.Err()
			})
		}
		if err := group.Wait(); err != nil {
			return err
		}
		for _, outcome := range outcomes {
			if err := visit(outcome); err != nil {
				return err
			}
		}
		if done += len(batch); m.options.Progress != nil {
			m.options.Progress(done, len(cases))
		}
	}
	return nil
}

func (m *Model) answerCase(ctx context.Context, request bko.Request, query Query, c parser.Case, table string) Case {
	if c.Err != nil {
		return Case{Name: c.Name, Err: c.Err}
	}
	request.Terms, request.Given = request.Terms.Fork(), slices.Concat(request.Given, c.Observations)
	request.Questions = slices.Clone(request.Questions)
	for i, atoms := range request.Questions {
		request.Questions[i] = about(c.Individual, atoms, request.Terms)
	}
	result, err := m.answerCredibly(ctx, request, query)
	if err != nil {
		return Case{Name: c.Name, Err: &bko.Error{Position: bko.Position{File: table, Line: c.Line}, Message: err.Error()}}
	}
	return Case{Name: c.Name, Result: result}
}

// about puts an individual in place of the first variable that stands for one.
func about(individual dl.Term, question []dl.Atom, terms *dl.Terms) []dl.Atom {
	at := slices.IndexFunc(question, func(a dl.Atom) bool {
		return (a.Predicate == dl.In || a.IsLink()) && terms.Kind(a.Subject) == dl.Variable
	})
	if at < 0 || individual == dl.None {
		return question
	}
	return dl.Replace(question, question[at].Subject, individual)
}
