package cli

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/bko/bko/reasoner"
)

func (a *app) checkCommand() *cobra.Command {
	var all bool
	command := &cobra.Command{
		Use:   "check FILE...",
		Short: "Look for contradictions and surprises in a model",
		Long: `Look for contradictions, classes that can have no member, rules that never
apply, written numbers that were changed and axioms that are not fully used, and
say whether the model is a valid BKB as written.

The exit status is 1 if some part of the model has no consistent world.`,
		Example: "  bko check examples/pets.bko",
		RunE: a.modelJob(func(ctx context.Context, model *reasoner.Model) error {
			report, err := model.Check(ctx)
			if err != nil {
				return err
			}
			if err := a.output.Report(report, all); err != nil || report.Consistent {
				return err
			}
			return errReported
		}),
	}
	command.Flags().BoolVar(&all, "all", false, "do not shorten long lists")
	return command
}
