// Package repl is the prompt at which a model is built and questioned.
//
// A statement adds itself to a workspace, and a question is asked of it. The
// entries that edit, such as retract and undo, are this package's own. Those that
// reason are the command line's commands, run on the workspace's model with the
// standing evidence as their flags.
//
// On a terminal there is line editing, history and completion. Any other input
// is a script: it gets no prompts, and a bad line is reported and skipped.
package repl

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/bko/bko/bko"
	"github.com/bko/bko/internal/render"
	"github.com/bko/bko/internal/workspace"
	"github.com/bko/bko/parser"
)

// Options connect a session to its surroundings.
type Options struct {
	// Script is the input. If it is nil, the process's terminal is.
	Script io.Reader
	// Echo makes a transcript of a script: each line is written after its prompt, and answered as if it were typed.
	Echo   bool
	Output render.Output
	// Timeout, if positive, bounds each entry.
	Timeout time.Duration
	// Commands returns a new command line whose commands work on the workspace when they are given no files.
	Commands func(results io.Writer) *cobra.Command
	// Reported is the error of a command that has said all there is to say.
	Reported error
}

var errInterrupted = errors.New("interrupted")

type session struct {
	Options
	workspace *workspace.Workspace
	input     input
	terminal  *terminal // nil for a script
	// line counts the lines read.
	line int
	// pending are a script's statements since its last other entry. They are added together, which is far faster.
	pending []workspace.Entry
	watches []*watch

	failed, done bool
}

// Run reads entries until the input ends or one says to quit. A script in which any failed returns [Options.Reported].
func Run(ctx context.Context, w *workspace.Workspace, options Options) error {
	s := &session{Options: options, workspace: w}
	switch {
	case s.Script != nil && s.Echo:
		s.input = transcript{newScript(s.Script), s.Output.Results}
	case s.Script != nil:
		s.input = newScript(s.Script)
	default:
		s.terminal = openTerminal(s.complete, s.Output)
		defer s.terminal.close()
		s.input = s.terminal
		s.greet()
	}
	for !s.done {
		entry, err := s.read()
		s.enter(ctx, entry)
		switch {
		case errors.Is(err, io.EOF):
			s.flush(ctx)
			s.done = s.done || s.mayDiscard("Leave")
		case err != nil && !errors.Is(err, errInterrupted):
			s.flush(ctx)
			return &bko.Error{Position: bko.Position{File: workspace.Typed, Line: s.line + 1}, Message: err.Error()}
		}
	}
	if s.failed && s.terminal == nil {
		return s.Reported
	}
	return nil
}

// isDialogue reports whether each entry is seen with its reply right below it.
func (s *session) isDialogue() bool { return s.terminal != nil || s.Echo }

// read returns a line, or all the lines of a block. With an error it returns what a script left unclosed.
func (s *session) read() (workspace.Entry, error) {
	entry := workspace.Entry{Line: s.line + 1, SkipBadLines: s.terminal == nil}
	var text strings.Builder
	for prompt := s.prompt(); ; prompt = continuation {
		line, err := s.input.readLine(prompt)
		if err != nil {
			if s.terminal == nil {
				entry.Text = text.String()
			} else if text.Len() > 0 {
				s.say("the block was dropped")
				err = errInterrupted
			}
			return entry, err
		}
		s.line++
		isFirst := text.Len() == 0
		if text.WriteString(line); (isFirst || strings.Contains(line, "}")) && parser.Classify(text.String()).Kind != parser.UnfinishedEntry {
			entry.Text = text.String()
			return entry, nil
		}
		text.WriteByte('\n')
	}
}

func (s *session) enter(ctx context.Context, entry workspace.Entry) {
	if parser.Classify(entry.Text).Kind == parser.BlankEntry {
		return
	}
	action := s.interpret(entry.Text)
	if action == nil {
		s.pending = append(s.pending, entry)
	}
	if action != nil || s.isDialogue() {
		s.flush(ctx)
	}
	if action != nil && !s.done {
		s.attempt(ctx, entry.Line, action)
	}
}

// interpret returns what an entry asks for, or nil if it is a statement.
func (s *session) interpret(text string) func(context.Context) error {
	if strings.Contains(text, "\n") {
		return nil
	}
	line := splitLine(text)
	if c, ok := commandOf(line); ok {
		return func(ctx context.Context) error { return s.runCommand(ctx, c, line.from(1)) }
	}
	isName := len(line.words) == 1 && !strings.ContainsAny(line.words[0].bare, "(=?{},∈∉⊑⊆≡")
	if !isName && !line.isQuestion() && parser.Classify(text).Kind != parser.QuestionEntry {
		return nil
	}
	return func(ctx context.Context) error {
		if isName && s.kindOf(line) == 0 {
			return unknownCommand(line.String(), "is neither a command nor a name in the model")
		}
		return s.ask(ctx, line.String())
	}
}

// attempt runs one entry. Ctrl-C ends that entry on a terminal, and the whole of a script.
func (s *session) attempt(ctx context.Context, line int, action func(context.Context) error) {
	interruptible, stop := signal.NotifyContext(ctx, os.Interrupt)
	defer stop()
	ctx = interruptible
	if s.Timeout > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, s.Timeout)
		defer cancel()
	}
	switch err := action(ctx); {
	case err == nil:
	case interruptible.Err() != nil:
		if s.done = s.terminal == nil; !s.done {
			s.say("") // the cursor is after the ^C, or in the middle of a row
		}
		s.report(line, errInterrupted)
	case ctx.Err() != nil:
		s.report(line, fmt.Errorf("no result within the --timeout of %s", s.Timeout))
	default:
		s.report(line, err)
	}
}

// report writes an error. In a script, it gets the line if it has no place of its own.
func (s *session) report(line int, err error) {
	if s.failed = true; errors.Is(err, s.Reported) {
		return
	}
	here := bko.Position{File: workspace.Typed, Line: line}
	if placed, ok := errors.AsType[*bko.Error](err); !s.isDialogue() && ok && placed.File == "" {
		placed.File, placed.Line = here.File, here.Line
	} else if !s.isDialogue() && !ok {
		err = &bko.Error{Position: here, Message: err.Error()}
	}
	s.Output.Error(err)
}

// say tells the user what an entry did. It is no result, so it goes with the messages.
func (s *session) say(format string, args ...any) {
	fmt.Fprintln(s.Output.Messages, plain(fmt.Sprintf(format, args...)))
}

func (s *session) greet() {
	if paths := s.workspace.Paths(); len(paths) > 0 {
		s.sayLoaded()
	}
	s.say("Type a statement to add it, P(…) to ask, or help.")
}

// mayDiscard asks before an action loses unsaved changes.
func (s *session) mayDiscard(action string) bool {
	if s.terminal == nil || !s.workspace.Unsaved() {
		return true
	}
	s.say("There are unsaved changes; `save` keeps them.")
	return s.terminal.confirm(action + " anyway? [y/N] ")
}
