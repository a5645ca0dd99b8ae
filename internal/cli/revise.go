package cli

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/bko/bko/reasoner"
)

func (a *app) reviseCommand() *cobra.Command {
	var revision reasoner.Revision
	command := &cobra.Command{
		Use:   "revise FILE...",
		Short: "Rank the most probable worlds",
		Long: `Rank the most probable worlds. A world gives a value, or unknown, to everything
that a rule concludes. The table shows the best one, and how each other differs from it.`,
		Example: `  bko revise examples/clinic.bko --given "bob in Fever" --top 3
  bko revise examples/clinic.bko --given "bob in Fever" --over "bob in Flu" --over "bob in Cold" --top 4`,
		PreRunE: func(*cobra.Command, []string) error { return checkTop(revision.Top) },
		RunE: a.modelJob(func(ctx context.Context, model *reasoner.Model) error {
			ranking, err := model.Revise(ctx, revision)
			if err != nil {
				return err
			}
			return a.output.Worlds(ranking)
		}),
	}
	flags := command.Flags()
	evidenceFlags(command, &revision.Evidence)
	flags.IntVar(&revision.Top, "top", 1, "list the `K` most probable worlds")
	flags.BoolVar(&revision.Complete, "complete", false, "rank only worlds that leave nothing unknown")
	flags.StringArrayVar(&revision.Over, "over", nil, "rank the values of the statements that fit a `PATTERN`, with the rest summed out")
	return command
}
