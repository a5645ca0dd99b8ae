// Package cli is the command line. Each command turns its flags into one call
// on a model, and hands the result to package render.
package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime/debug"

	"github.com/spf13/cobra"

	"github.com/bko/bko/internal/render"
	"github.com/bko/bko/internal/workspace"
	"github.com/bko/bko/reasoner"
)

// Exit statuses.
const (
	succeeded = 0
	failed    = 1 // a problem in the model, the evidence or a file
	misused   = 2
)

// Main runs the command that the process was started with, and returns its exit status.
func Main() int {
	tuneCollector()
	a := &app{stdin: os.Stdin, output: terminalOutput(os.Stdout, os.Stderr)}
	return a.run(context.Background(), os.Args[1:])
}

// An app is one run of a command.
type app struct {
	stdin  io.Reader
	output render.Output
	limits limits
	// options come from the flags that every command has.
	options reasoner.Options
	// progress is nil unless messages go to a terminal.
	progress *progress
	// workspace is set for an entry of the REPL. Its model stands in where no FILE is named.
	workspace *workspace.Workspace
}

// A usageError is a wrong use of a command that only shows once its flags are read.
type usageError struct{ error }

func usagef(format string, args ...any) error { return usageError{fmt.Errorf(format, args...)} }

// errReported is the failure of a command that has said all there is to say.
var errReported = errors.New("failed")

// A jobError is an error that came from doing the work rather than from reading the command.
type jobError struct{ error }

func (e jobError) Unwrap() error { return e.error }

func (a *app) run(ctx context.Context, args []string) int {
	root := a.rootCommand()
	root.SetArgs(args)
	command, err := root.ExecuteContextC(ctx)
	_, isJob := errors.AsType[jobError](err)
	_, isUsage := errors.AsType[usageError](err)
	switch {
	case err == nil:
		return succeeded
	case errors.Is(err, errReported):
		return failed
	case isJob && !isUsage:
		a.output.Error(err)
		return failed
	}
	a.output.Error(err)
	fmt.Fprintf(a.output.Messages, "usage: %s\nsee '%s --help'\n", command.UseLine(), command.CommandPath())
	return misused
}

func (a *app) rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:   "bko",
		Short: "Reason about ontologies and data that are uncertain, incomplete and in conflict",
		Long: `bko says how probable a statement is, and why. An answer has three numbers: true, false and unknown.

A FILE may be in the rule language (.bko), OWL or RDF in any common syntax, OBO,
CSV or TSV, BIF, XMLBIF or a BKB format, gzip-compressed too, or - for standard
input. Several files make one model. With no command, bko starts the REPL.`,
		Example:       `  bko query examples/pets.bko -q "?x in Pet"`,
		Version:       version(),
		SilenceErrors: true,
		SilenceUsage:  true,
		RunE:          a.runREPL,
	}
	root.SetIn(a.stdin)
	root.SetOut(a.output.Results)
	root.SetErr(a.output.Messages)

	flags := root.PersistentFlags()
	flags.Var(&a.output.Format, "format", "how to write results")
	flags.Var(&a.limits.timeout, "timeout", "give up after this long, such as 30s or 5m")
	flags.Var(&a.limits.memory, "memory", "use at most this much memory, such as 500M or 2G; without it, grounding and tables get 4G each")
	flags.Uint64Var(&a.options.Seed, "seed", 0, "choose the samples of an estimate")
	flags.BoolVar(&a.options.Exact, "exact", false, "refuse what is too large to answer exactly, rather than estimate it")
	flags.StringArrayVar(&a.options.ConfidenceProperties, "confidence-property", nil, "read the annotation property with this `IRI` as an axiom's probability")
	_ = root.RegisterFlagCompletionFunc("format", cobra.FixedCompletions(render.Formats(), cobra.ShellCompDirectiveNoFileComp)) // fails only for an unknown flag

	root.AddCommand(
		a.queryCommand(),
		a.reviseCommand(),
		a.explainCommand(),
		a.checkCommand(),
		a.classifyCommand(),
		a.drawCommand(),
		a.fuseCommand(),
		a.alignCommand(),
		a.distillCommand(),
		a.convertCommand(),
		a.estimateCommand(),
		a.replCommand(),
		a.serveCommand(),
	)
	return root
}

// release is set by the linker for an archive.
var release string

func version() string {
	if release != "" {
		return release
	}
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		return info.Main.Version
	}
	return "(unknown)"
}

// job makes a command's action, which runs within the limits.
func (a *app) job(work func(ctx context.Context, args []string) error) func(*cobra.Command, []string) error {
	return func(command *cobra.Command, args []string) error {
		a.options.Stdin, a.options.Memory = a.stdin, int64(a.limits.memory)
		stop := a.showProgress()
		defer stop()
		if err := a.limits.enforce(command.Context(), func(ctx context.Context) error { return work(ctx, args) }); err != nil {
			return jobError{err}
		}
		return nil
	}
}

// modelJob is job for a command that works on the model which its arguments make.
func (a *app) modelJob(work func(context.Context, *reasoner.Model) error) func(*cobra.Command, []string) error {
	return a.job(func(ctx context.Context, files []string) error {
		if len(files) == 0 && a.workspace != nil {
			return a.workspace.View(func(model *reasoner.Model) error { return work(ctx, model.With(a.options)) })
		}
		if len(files) == 0 {
			return usagef("name at least one FILE, or - for standard input")
		}
		a.progress.stage("reading")
		o, err := reasoner.Read(ctx, files, a.options)
		if err != nil {
			return err
		}
		a.progress.stage("saturating")
		model, err := reasoner.Compile(ctx, o, a.options)
		if err != nil {
			return err
		}
		a.progress.stage("reasoning")
		return work(ctx, model)
	})
}

func evidenceFlags(command *cobra.Command, evidence *reasoner.Evidence) {
	command.Flags().StringArrayVar(&evidence.Given, "given", nil, "observe a `STATEMENT`: reason from it to causes and effects")
	command.Flags().StringArrayVar(&evidence.Assume, "assume", nil, "add a `STATEMENT` as a fact: reason from it to effects")
}
