package cli

import (
	"cmp"
	"context"
	"regexp"
	"strings"

	"github.com/spf13/cobra"

	"github.com/bko/bko/estimate"
	"github.com/bko/bko/estimate/urns"
	"github.com/bko/bko/internal/estimation"
	"github.com/bko/bko/parser/sheet"
)

func (a *app) proportionCommand() *cobra.Command {
	var files estimateFiles
	job := estimation.Proportion{Threshold: 0.75, Confidence: 0.75}
	command := &cobra.Command{
		Use:   "proportion FOR AGAINST",
		Short: "Estimate a probability from the cases for and against",
		Long: `Estimate a probability from the cases for and against, as a Beta distribution.
Say whether it reaches a threshold or, if that is undecided, how much more
evidence at the same ratio would decide.`,
		Example: `  bko estimate proportion 4 1 --threshold 0.75
  bko estimate proportion 80 20 --statement "Pet | Dog" -o pets.bko --chart pets.svg`,
		PreRunE: func(_ *cobra.Command, args []string) error {
			if len(args) != 2 {
				return usagef("give two counts: the cases FOR and AGAINST")
			}
			return cmp.Or(parseCount("FOR", args[0], &job.Evidence.For), parseCount("AGAINST", args[1], &job.Evidence.Against), checkNext(job.Next), files.check())
		},
		RunE: a.job(func(ctx context.Context, _ []string) error {
			job.Input = a.estimateInput(&files, nil)
			return a.runEstimate(ctx, job.Run, &files, nil)
		}),
	}
	command.SetFlagErrorFunc(explainNegativeCount)
	files.register(command)
	flags := command.Flags()
	flags.Var(bounded{&job.Threshold, 0, 1}, "threshold", "the probability that the outcome should reach")
	flags.Var(bounded{&job.Confidence, 0.5, 1}, "confidence", "how sure to be before accepting or rejecting")
	flags.IntVar(&job.Next, "next", 5, "predict the next `N` cases")
	flags.StringVar(&job.Statement, "statement", "Outcome = success", "the `STATEMENT` that -o gives the probability of, with any conditions")
	return command
}

func parseCount(name, text string, count *float64) (err error) {
	if strings.ContainsAny(text, ",%/") {
		return usagef("%s: write the count %s as a plain number, such as 1200", name, text)
	}
	if *count, err = sheet.ParseNumber(text); err != nil {
		return usagef("%s: %q is not a count", name, text)
	}
	if err := estimate.CheckCount(*count); err != nil {
		return usagef("%s: %v", name, err)
	}
	return nil
}

// explainNegativeCount rewords the error for -4, which looks like a flag.
func explainNegativeCount(_ *cobra.Command, err error) error {
	if found := regexp.MustCompile(`^unknown shorthand flag: .* in (-[0-9.]+)$`).FindStringSubmatch(err.Error()); found != nil {
		return usagef("the count %s is negative", found[1])
	}
	return err
}

func (a *app) categoriesCommand() *cobra.Command {
	var (
		job   estimation.Categories
		files estimateFiles
	)
	command := &cobra.Command{
		Use:   "categories TABLE... --outcome COLUMN",
		Short: "Estimate the share of each value of a column",
		Long: `Estimate the share of each value of a column, from a table with a row for each
observation or with a column of counts. With --open, categories that were not
seen yet get a share too, which the rules leave unknown.

With --period, each period is forecast from the one before, and the forecasts
are compared with carrying the earlier shares forward.`,
		Example: `  bko estimate categories examples/events.csv --outcome type --by region --open -o events.bko
  bko estimate categories examples/events.csv --outcome type --by region --period year`,
		PreRunE: func(_ *cobra.Command, tables []string) error {
			for i, column := range job.By {
				job.By[i] = strings.TrimSpace(column)
			}
			return cmp.Or(checkCategories(job), checkNext(job.Next), files.checkTables(tables))
		},
		RunE: a.job(func(ctx context.Context, tables []string) error {
			job.Input, job.Seed = a.estimateInput(&files, tables), a.options.Seed
			return a.runEstimate(ctx, job.Run, &files, tables)
		}),
	}
	files.register(command)
	flags := command.Flags()
	flags.StringVar(&job.Outcome, "outcome", "", "the `COLUMN` to estimate")
	flags.StringSliceVar(&job.By, "by", nil, "condition on these `COLUMNS`, each alone and together")
	flags.BoolVar(&job.JointOnly, "joint-only", false, "condition only on all the columns together, and only where they were observed")
	flags.StringVar(&job.Count, "count", "", "the `COLUMN` of counts, or none (default: one called count, n or frequency)")
	flags.BoolVar(&job.Open, "open", false, "allow for unseen categories, by a Dirichlet process")
	flags.Var(bounded{&job.Concentration, 0, estimate.MaxCount}, "alpha", "the concentration of the process (default: fitted for each cell)")
	flags.IntVar(&job.Next, "next", 0, "predict the next `N` observations")
	flags.StringVar(&job.Period, "period", "", "forecast each period in this `COLUMN` from the one before")
	flags.Var(&job.Per, "per", "read the periods as dates, and group them")
	flags.StringVar(&job.Class, "class", "", "make the rules apply only to members of the class `NAME`")
	flags.BoolVar(&job.Qualify, "qualify", false, "start the name of every class with its column")
	return command
}

func checkCategories(job estimation.Categories) error {
	switch {
	case job.Outcome == "":
		return usagef("name the column to estimate with --outcome")
	case len(job.By) > estimation.MaxBy:
		return usagef("--by takes at most %d columns", estimation.MaxBy)
	case job.Concentration > 0 && !job.Open && job.Period == "":
		return usagef("--alpha is for --open or --period")
	case job.Per != "" && job.Period == "":
		return usagef("--per is for --period")
	}
	return nil
}

func (a *app) extractionsCommand() *cobra.Command {
	var files estimateFiles
	job := estimation.Extractions{Model: estimation.Urns, Settings: urns.UsualSettings(), Scale: estimation.UsualScale}
	command := &cobra.Command{
		Use:   "extractions TABLE...",
		Short: "Say how probable extracted facts are, from how often they were found",
		Long: `Say how probable it is that each label is in the class that text patterns put it
in. The table has the columns individual, class, count and perhaps pattern. The
URNS model is fitted for each class from the counts alone, with an urn for each
pattern.`,
		Example: "  bko estimate extractions examples/cities.tsv -o extracted.bko --chart cities.svg",
		PreRunE: func(_ *cobra.Command, tables []string) error {
			if job.Settings.Cutoff < 0 || job.Settings.Cutoff > urns.MaxCutoff {
				return usagef("--cutoff must be from 1 to %d", urns.MaxCutoff)
			}
			if files.chart != "" && job.Model != estimation.Urns {
				return usagef("--chart shows the fit of an urn, so it needs --model urns")
			}
			return files.checkTables(tables)
		},
		RunE: a.job(func(ctx context.Context, tables []string) error {
			job.Input = a.estimateInput(&files, tables)
			return a.runEstimate(ctx, job.Run, &files, tables)
		}),
	}
	files.register(command)
	flags := command.Flags()
	flags.Var(&job.Model, "model", "how counts become probabilities")
	flags.Var(bounded{&job.Settings.Precision, 0, 1}, "precision", "the share of all matches that are correct")
	flags.Var(bounded{&job.Settings.Errors.Size, 1, 1e10}, "errors", "how many different wrong labels there are")
	flags.Var(bounded{&job.Settings.Errors.Exponent, 0.05, 4}, "error-exponent", "the Zipf exponent of the wrong labels")
	flags.IntVar(&job.Settings.Cutoff, "cutoff", 0, "the table omits labels with a count below `K` (default: judged from the counts)")
	flags.BoolVar(&job.OneUrn, "one-urn", false, "add up the counts of all patterns")
	flags.Var(bounded{&job.Scale, 0, estimate.MaxCount}, "scale", "for the frequency model: a label with one match in so many gets the precision")
	flags.StringVar(&job.Class, "class", "", "the `NAME` of the class, for a table that has no column for it")
	flags.StringVar(&job.Columns.Label, "label-column", "", "the `COLUMN` of labels")
	flags.StringVar(&job.Columns.Class, "class-column", "", "the `COLUMN` of classes")
	flags.StringVar(&job.Columns.Pattern, "pattern-column", "", "the `COLUMN` of patterns")
	flags.StringVar(&job.Columns.Count, "count", "", "the `COLUMN` of counts, or none if each row is one match")
	flags.StringVar(&job.ChartClass, "chart-class", "", "draw the class `NAME` (default: the one with the most matches)")
	return command
}
