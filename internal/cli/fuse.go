package cli

import (
	"context"
	"errors"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/bko/bko/bko"
	"github.com/bko/bko/parser/save"
	"github.com/bko/bko/parser/sheet"
	"github.com/bko/bko/reasoner"
)

// chainsTraced is how many emergent inferences get their chain, unless more are shown.
const chainsTraced = 50

func (a *app) fuseCommand() *cobra.Command {
	var (
		out      string
		vote     voteFlag
		top      int
		noReport bool
	)
	command := &cobra.Command{
		Use:   "fuse FILE[=RELIABILITY]... -o OUT.bko",
		Short: "Merge sources that disagree, and report where they do",
		Long: `Merge files into one model in which each is a source. Nothing is deleted to
settle a conflict: where sources differ, one is picked in proportion to its
reliability, which is 1 unless given.

The report lists where the sources disagree, the inferences that none has alone,
the classes that became unsatisfiable and those of one source that became equivalent.`,
		Example: "  bko fuse examples/fusion/vet.bko=3 examples/fusion/owner.bko=1 -o fused.bko",
		PreRunE: func(_ *cobra.Command, files []string) error {
			if len(files) == 0 || out == "" {
				return usagef("name at least one FILE, and the output with -o")
			}
			return errors.Join(checkTop(top), checkOntologyOutput(out))
		},
		RunE: a.job(func(ctx context.Context, args []string) error {
			files, err := sourceFiles(args)
			if err != nil {
				return err
			}
			a.progress.stage("fusing")
			fused, err := reasoner.Fuse(ctx, files, vote.chosen, out, a.options)
			if err != nil {
				return err
			}
			if err := a.saveFusion(ctx, out, fused); err != nil || noReport || out == "-" {
				a.output.Notices(fused.Notices()...)
				return err
			}
			a.progress.stage("comparing the sources")
			comparison, err := fused.Compare(ctx, max(top, chainsTraced))
			if err != nil {
				return err
			}
			return a.output.Comparison(comparison, top)
		}),
	}
	flags := command.Flags()
	flags.StringVarP(&out, "output", "o", "", "write the fused model to `OUT`, a .bko or .ttl file")
	flags.Var(&vote, "vote", "which sources take part in a pick (default applicable)")
	flags.IntVar(&top, "top", 10, "show `K` entries of each kind in the table; 0 shows all")
	flags.BoolVar(&noReport, "no-report", false, "only write the model")
	return command
}

// saveFusion writes the very text that the fused model was read from, so that lines agree.
func (a *app) saveFusion(ctx context.Context, path string, fused *reasoner.Fusion) error {
	if format, _ := save.FormatOf(path); format != save.Rules || path == "-" {
		return a.saveOntology(ctx, path, fused.Ontology(), fused.Inputs)
	}
	if err := protectInputs(path, fused.Inputs); err != nil {
		return err
	}
	return save.Atomic(ctx, path, func(w io.Writer) error {
		_, err := io.WriteString(w, fused.Text)
		return err
	})
}

// sourceFiles reads arguments of the form FILE or FILE=RELIABILITY.
func sourceFiles(args []string) (files []reasoner.SourceFile, err error) {
	for _, arg := range args {
		file, cut := reasoner.SourceFile{Path: arg}, strings.LastIndex(arg, "=")
		// A file's own name may have an equals sign in it.
		if _, missing := os.Stat(arg); cut > 0 && missing != nil {
			file.Path = arg[:cut]
			if file.Reliability, err = sheet.ParseNumber(arg[cut+1:]); err != nil || file.Reliability <= 0 {
				return nil, usagef("in %s, the reliability after = must be a positive number", arg)
			}
		}
		files = append(files, file)
	}
	return files, nil
}

// A voteFlag is nil until it is set.
type voteFlag struct{ chosen *bko.Vote }

func (*voteFlag) Type() string { return strings.Join(bko.VoteNames(), "|") }

func (v *voteFlag) String() string {
	if v.chosen == nil {
		return ""
	}
	return v.chosen.String()
}

func (v *voteFlag) Set(name string) error {
	index := slices.Index(bko.VoteNames(), strings.ToLower(name))
	if index < 0 {
		return errors.New("choose one of " + strings.Join(bko.VoteNames(), ", "))
	}
	v.chosen = new(bko.Vote(index))
	return nil
}
