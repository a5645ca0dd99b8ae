package cli

import (
	"context"
	"fmt"
	"io"
	"slices"

	"github.com/spf13/cobra"

	"github.com/bko/bko/estimate"
	"github.com/bko/bko/estimate/chart"
	"github.com/bko/bko/internal/estimation"
	"github.com/bko/bko/parser/save"
	"github.com/bko/bko/parser/sheet"
	"github.com/bko/bko/reasoner"
)

// rowsBesideFile is how much of a table is shown when the whole result goes to a file.
const rowsBesideFile = 20

func (a *app) estimateCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "estimate proportion|categories|extractions|rules",
		Short: "Turn counts into probabilities, and write them as rules",
		Long: `Turn counts into probabilities. With -o they are written as rules that any other
command can load, together with the counts, so that --from can add a later batch.`,
		Example: "  bko estimate proportion 4 1\n  bko estimate categories examples/events.csv --outcome type --by region -o types.bko",
		RunE: func(_ *cobra.Command, args []string) error {
			if len(args) > 0 {
				return usagef("there is no estimate %q; choose one of proportion, categories, extractions, rules", args[0])
			}
			return usagef("choose one of proportion, categories, extractions, rules")
		},
	}
	command.AddCommand(a.proportionCommand(), a.categoriesCommand(), a.extractionsCommand(), a.rulesCommand())
	return command
}

// estimateFiles are the flags that all estimates have.
type estimateFiles struct {
	from         []string
	rules, chart string
}

func (f *estimateFiles) register(command *cobra.Command) {
	flags := command.Flags()
	flags.StringVarP(&f.rules, "output", "o", "", "write rules to `OUT.bko`, or for - in place of the report")
	flags.StringArrayVar(&f.from, "from", nil, "add the counts of `EARLIER.bko`, which this command wrote with -o")
	flags.StringVar(&f.chart, "chart", "", "draw a chart in `FILE`, .svg or .png")
}

func (f *estimateFiles) check() error {
	if format, _ := save.FormatOf(f.rules); f.rules != "" && format != save.Rules {
		return usagef("%s: -o writes rules, so end the name in .bko or .bko.gz; --format chooses the format of the report", f.rules)
	}
	if _, err := chart.FormatOf(f.chart); f.chart != "" && err != nil {
		return usageError{err}
	}
	return nil
}

// checkTables is check for the estimates that read tables.
func (f *estimateFiles) checkTables(tables []string) error {
	if len(tables)+len(f.from) == 0 {
		return usagef("name a TABLE, or - for standard input")
	}
	return f.check()
}

func (a *app) estimateInput(f *estimateFiles, tables []string) estimation.Input {
	return estimation.Input{Tables: tables, From: f.from, Stdin: a.stdin}
}

// runEstimate runs a job and writes its result. An earlier result may be replaced, but no other input.
func (a *app) runEstimate(ctx context.Context, run func(context.Context) (estimation.Result, error), f *estimateFiles, inputs []string) error {
	for _, output := range []string{f.rules, f.chart} {
		if err := protectInputs(output, inputs); err != nil {
			return err
		}
	}
	a.progress.stage("estimating")
	result, err := run(ctx)
	if err != nil {
		return err
	}
	if f.chart != "" {
		if err := saveChart(ctx, f.chart, result); err != nil {
			return err
		}
	}
	a.output.Notices(result.Remarks()...)
	switch f.rules {
	case "":
		return result.Report(a.output, 0)
	case "-":
		return result.WriteRules(a.output.Results)
	}
	if err := save.Atomic(ctx, f.rules, result.WriteRules); err != nil {
		return err
	}
	return result.Report(a.output, rowsBesideFile)
}

func saveChart(ctx context.Context, path string, result estimation.Result) error {
	drawing, err := result.Chart()
	if err != nil {
		return err
	}
	format, err := chart.FormatOf(path)
	if err != nil {
		return err
	}
	return save.Atomic(ctx, path, func(w io.Writer) error { return drawing.Write(w, format) })
}

// A bounded is a flag value that lies strictly between two numbers.
type bounded struct {
	value     *float64
	low, high float64
}

func (bounded) Type() string { return "NUMBER" }

func (b bounded) String() string { return fmt.Sprint(*b.value) }

func (b bounded) Set(text string) (err error) {
	if *b.value, err = sheet.ParseNumber(text); err == nil && (*b.value <= b.low || *b.value >= b.high) {
		return fmt.Errorf("write a number above %v and below %v", b.low, b.high)
	}
	return err
}

func checkNext(next int) error {
	if next < 0 || next > estimation.MaxNext {
		return usagef("--next must be from 0 to %d", estimation.MaxNext)
	}
	return nil
}

func (a *app) rulesCommand() *cobra.Command {
	var (
		job     estimation.Rules
		files   estimateFiles
		missing string
	)
	command := &cobra.Command{
		Use:   "rules FILE... [-o OUT.bko]",
		Short: "Count how often the members of a class are in another, or have a value",
		Long: `Count how often the members of each class are in each other class, and have each
value of each role, once everything that follows from the files is derived. An
uncertain statement counts by its probability.

In an open world a missing statement is not a false one. By default it counts
as a trial without success, and the rule leaves that share unknown. With
--missing skip, only the members of which something is said are counted.`,
		Example: "  bko estimate rules examples/pets.bko\n  bko estimate rules zoo.ttl --target Flies --target diet -o habits.bko",
		PreRunE: func(*cobra.Command, []string) error {
			if job.SkipMissing = missing == "skip"; !slices.Contains([]string{"unknown", "skip"}, missing) {
				return usagef("--missing is unknown or skip")
			}
			return files.check()
		},
		RunE: a.modelJob(func(ctx context.Context, model *reasoner.Model) error {
			job.Input, job.Model = a.estimateInput(&files, nil), model
			return a.runEstimate(ctx, job.Run, &files, model.Ontology().Files)
		}),
	}
	files.register(command)
	flags := command.Flags()
	flags.StringArrayVar(&job.Classes, "class", nil, "count only the members of the class `NAME`")
	flags.StringArrayVar(&job.Targets, "target", nil, "write only rules that conclude the class or role `NAME`")
	flags.StringVar(&missing, "missing", "unknown", "how to count a member of which nothing is said: `unknown|skip`")
	flags.Var(bounded{&job.MinSupport, 0, estimate.MaxCount}, "min-support", "leave out rules with fewer successes")
	return command
}
