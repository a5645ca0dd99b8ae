package cli

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/bko/bko/reasoner"
)

func (a *app) queryCommand() *cobra.Command {
	var (
		query reasoner.Query
		cases string
	)
	command := &cobra.Command{
		Use:   "query FILE... -q QUESTION...",
		Short: "Say how probable statements are",
		Long: `Say how probable statements are: true, false and unknown.

A question is a statement (rex in Pet; ann owns rex; Dog subClassOf Pet;
Weather = rain), several joined by commas, or a pattern with ?variables. A
pattern lists the answers that can be true, most probable first.`,
		Example: `  bko query examples/pets.bko -q "rex in Pet" -q "?x in ?c" --top 5
  bko query examples/clinic.bko -q "bob in ?c" --given "bob in Fever"
  bko query network.bif -q "?v = ?s" --format json`,
		PreRunE: func(*cobra.Command, []string) error {
			if len(query.Questions) == 0 {
				return usagef(`ask a question with -q, such as -q "?x in ?c"`)
			}
			return checkTop(query.Top)
		},
		RunE: a.modelJob(func(ctx context.Context, model *reasoner.Model) error {
			if cases != "" {
				return a.answerCases(ctx, model, cases, query)
			}
			result, err := model.Query(ctx, query)
			if err != nil {
				return err
			}
			return a.output.Answers(result)
		}),
	}
	flags := command.Flags()
	flags.StringArrayVarP(&query.Questions, "question", "q", nil, "ask a `QUESTION`")
	evidenceFlags(command, &query.Evidence)
	flags.StringVar(&cases, "cases", "", "answer once for each individual of a `TABLE` of observations, with its rows as evidence")
	flags.IntVar(&query.Top, "top", 0, "keep the `K` most probable answers to each question")
	intervalFlags(command, &query.Draws)
	flags.BoolVar(&query.Sources, "sources", false, "show which sources of a fused model the answers lean on")
	return command
}

func (a *app) answerCases(ctx context.Context, model *reasoner.Model, table string, query reasoner.Query) error {
	w := a.output.Cases(model.Notices())
	w.Credible = query.Draws > 0
	if err := model.Cases(ctx, table, query, w.Add); err != nil {
		return err
	}
	if err := w.Close(); err != nil || w.Failed == 0 {
		return err
	}
	return errReported
}

func checkTop(top int) error {
	if top < 0 {
		return usagef("--top must not be negative")
	}
	return nil
}

func (a *app) classifyCommand() *cobra.Command {
	var evidence reasoner.Evidence
	command := &cobra.Command{
		Use:   "classify FILE...",
		Short: "List which classes are below which, and how probably",
		Long: `List which classes are below which. The table format shows the certain
subsumptions as a tree and the uncertain ones below it; the other formats list
every pair. A class that can have no members is below Nothing.`,
		Example: "  bko classify examples/pets.bko",
		RunE: a.modelJob(func(ctx context.Context, model *reasoner.Model) error {
			result, err := model.Classify(ctx, evidence)
			if err != nil {
				return err
			}
			return a.output.Classification(result)
		}),
	}
	evidenceFlags(command, &evidence)
	return command
}
