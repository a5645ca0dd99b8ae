package cli

import (
	"context"
	"errors"
	"io"
	"os"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/bko/bko/internal/repl"
	"github.com/bko/bko/internal/workspace"
)

func (a *app) replCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "repl [FILE...]",
		Short: "Build and question a model at a prompt (also plain bko)",
		Long: `Build and question a model at a prompt. A statement adds itself, P(…) without a
number asks, and help lists the rest.

Input that is not a terminal is a script: there are no prompts, and a bad line
is reported and skipped, which makes the exit status 1.

Typed lines are kept in the file that BKO_HISTORY names, or nowhere if it is
empty. Without it, they go to bko/history in the user's state or config folder.`,
		Example: `  bko repl examples/pets.bko
  echo "P(rex in Pet | rex in Calm)" | bko repl examples/pets.bko`,
		RunE: a.runREPL,
	}
	command.Flags().Bool("echo", false, "write a transcript of a script: each line after its prompt, and then the reply")
	return command
}

func (a *app) runREPL(command *cobra.Command, files []string) error {
	var w *workspace.Workspace
	if err := a.prepare(command, files, a.job(func(ctx context.Context, files []string) (err error) {
		a.progress.stage("reading")
		w, err = workspace.Open(ctx, files, a.options)
		return err
	})); err != nil {
		return err
	}
	options := repl.Options{
		Script: a.stdin, Output: a.output, Timeout: time.Duration(a.limits.timeout), Reported: errReported,
		Commands: func(results io.Writer) *cobra.Command { return a.commandsOn(w, results) },
	}
	options.Echo, _ = command.Flags().GetBool("echo") // plain bko has no such flag
	if file, ok := a.stdin.(*os.File); ok && term.IsTerminal(int(file.Fd())) && isTerminal(a.output.Results) {
		options.Script = nil
	}
	if err := repl.Run(command.Context(), w, options); err != nil {
		return jobError{err}
	}
	return nil
}

// prepare runs the start of a command that goes on for as long as the user likes. Only the start is a job.
func (a *app) prepare(command *cobra.Command, args []string, job func(*cobra.Command, []string) error) error {
	output := a.output
	if err := job(command, args); err != nil {
		return err
	}
	a.output, a.progress, a.options.Progress = output, nil, nil
	return nil
}

// commandsOn returns the commands for one entry of the REPL. They start from the flags that it was started with.
func (a *app) commandsOn(w *workspace.Workspace, results io.Writer) *cobra.Command {
	entry := &app{stdin: takenInput{}, output: a.output, workspace: w}
	entry.output.Results = results
	root := entry.rootCommand()
	entry.options, entry.limits = a.options, a.limits
	if isTerminal(a.output.Results) {
		root.PersistentPreRun = func(command *cobra.Command, _ []string) {
			entry.output.Results = entryScreen{command.Context(), entry, results}
		}
	}
	return root
}

// An entryScreen is the terminal until an entry is interrupted, so that a long table does not run on over the next prompt.
type entryScreen struct {
	ctx      context.Context
	entry    *app
	terminal io.Writer
}

func (s entryScreen) Write(b []byte) (int, error) {
	if err := s.ctx.Err(); err != nil {
		return 0, err
	}
	if s.entry.progress != nil {
		s.entry.progress.silence()
	}
	return s.terminal.Write(b)
}

// takenInput stands for standard input while the REPL reads its entries from there.
type takenInput struct{}

func (takenInput) Read([]byte) (int, error) {
	return 0, errors.New("standard input holds the entries of the REPL; name a file")
}
