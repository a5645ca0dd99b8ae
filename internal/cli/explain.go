package cli

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/bko/bko/reasoner"
)

func (a *app) explainCommand() *cobra.Command {
	var (
		query     reasoner.ExplainQuery
		questions []string
		all       bool
	)
	command := &cobra.Command{
		Use:   "explain FILE... -q STATEMENT",
		Short: "Show where an answer comes from",
		Long: `Show where an answer comes from: its most probable derivations down to the
written lines, the rules that were overridden, how far each observation moved
it, and which written numbers matter most. For a statement that cannot be true,
show the nearest rules and what each lacks. For a contradiction or impossible
evidence, show a minimal set of statements that clash.`,
		Example: `  bko explain examples/pets.bko -q "ann in Owner"
  bko explain examples/clinic.bko -q "bob in Flu" --given "bob in Fever" --given "bob in Sneezing"`,
		PreRunE: func(*cobra.Command, []string) error {
			if len(questions) != 1 {
				return usagef(`name one statement with -q, such as -q "rex in Pet"; commas join several into one`)
			}
			if query.Question = questions[0]; query.Top > reasoner.MaxDerivations {
				return usagef("--top must be at most %d", reasoner.MaxDerivations)
			}
			return checkTop(query.Top)
		},
		RunE: a.modelJob(func(ctx context.Context, model *reasoner.Model) error {
			explanation, err := model.Explain(ctx, query)
			if err == nil {
				return a.output.Explanation(explanation, all)
			}
			if a.output.Refusal(err, all) {
				return errReported
			}
			return err
		}),
	}
	flags := command.Flags()
	flags.StringArrayVarP(&questions, "question", "q", nil, "explain this `STATEMENT`, conjunction or subsumption")
	evidenceFlags(command, &query.Evidence)
	flags.IntVar(&query.Top, "top", reasoner.UsualDerivations, "show the `K` most probable derivations")
	flags.BoolVar(&all, "all", false, "do not shorten long derivations and lists")
	return command
}
