package cli

import (
	"context"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/bko/bko/bko"
	"github.com/bko/bko/parser/save"
	"github.com/bko/bko/reasoner"
)

const outputHelp = "write to `OUT`, whose extension chooses the format: .bko, .ttl, .bkb or .bif, and .gz to compress"

func (a *app) distillCommand() *cobra.Command {
	var out string
	command := &cobra.Command{
		Use:   "distill FILE... [-o OUT]",
		Short: "Write the model's Bayesian Knowledge Base as ground rules",
		Long: `Write the model's Bayesian Knowledge Base: every rule and axiom instantiated
for the individuals that it can apply to. Loaded again, it gives the same
answers about them.`,
		Example: "  bko distill examples/pets.bko\n  bko distill examples/pets.bko -o pets.bkb",
		PreRunE: func(*cobra.Command, []string) error { return checkOntologyOutput(out) },
		RunE: a.modelJob(func(ctx context.Context, model *reasoner.Model) error {
			distilled, notices, err := model.Distill(ctx)
			if err != nil {
				return err
			}
			a.output.Notices(notices...)
			return a.saveOntology(ctx, out, distilled, model.Ontology().Files)
		}),
	}
	command.Flags().StringVarP(&out, "output", "o", "-", outputHelp)
	return command
}

func (a *app) convertCommand() *cobra.Command {
	var out string
	command := &cobra.Command{
		Use:   "convert FILE... -o OUT",
		Short: "Write files in another format, as one",
		Long: `Write files in another format, as one. The rule language and Turtle hold
everything. BKB text and BIF refuse what they cannot hold, and say what it is.`,
		Example: "  bko convert examples/pets.bko -o pets.ttl\n  bko convert ontology.owl -o -",
		PreRunE: func(_ *cobra.Command, files []string) error {
			if len(files) == 0 || out == "" {
				return usagef("name at least one FILE, and the output with -o")
			}
			return checkOntologyOutput(out)
		},
		RunE: a.job(func(ctx context.Context, files []string) error {
			o, err := reasoner.Read(ctx, files, a.options)
			if err != nil {
				return err
			}
			for _, remark := range o.Notices {
				a.output.Notices(o.Describe(remark))
			}
			for _, remark := range o.Unused {
				a.output.Notices(o.Describe(remark) + "; the output does not state it either")
			}
			return a.saveOntology(ctx, out, o, o.Files)
		}),
	}
	command.Flags().StringVarP(&out, "output", "o", "", outputHelp)
	return command
}

func checkOntologyOutput(path string) error {
	if _, err := save.FormatOf(path); err != nil {
		return usageError{err}
	}
	return nil
}

// saveOntology writes to a file, or for "-" as the result.
func (a *app) saveOntology(ctx context.Context, path string, o *bko.Ontology, inputs []string) error {
	if path == "-" {
		return save.Write(a.output.Results, save.Rules, o)
	}
	if err := protectInputs(path, inputs); err != nil {
		return err
	}
	return save.File(ctx, path, o)
}

// protectInputs refuses an output that is one of the files that were read, by whatever name.
func protectInputs(output string, inputs []string) error {
	target, err := os.Stat(output)
	for i := 0; err == nil && target.Mode().IsRegular() && i < len(inputs); i++ {
		if input, err := os.Stat(inputs[i]); err == nil && os.SameFile(input, target) {
			return fmt.Errorf("%s is also an input; write to another file", output)
		}
	}
	return nil
}
