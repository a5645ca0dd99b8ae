package repl

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"strings"

	"github.com/peterh/liner"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/bko/bko/internal/render"
	"github.com/bko/bko/parser"
)

// An input gives lines until io.EOF. After errInterrupted there are more.
type input interface {
	readLine(prompt string) (string, error)
}

type script struct {
	scanner *bufio.Scanner
	// rest is what follows a lone CR, which also ends a line.
	rest []string
}

func newScript(r io.Reader) *script {
	scanner := bufio.NewScanner(transform.NewReader(r, unicode.BOMOverride(transform.Nop)))
	scanner.Buffer(nil, parser.MaxLineBytes)
	return &script{scanner: scanner}
}

func (s *script) readLine(string) (string, error) {
	if len(s.rest) == 0 && s.scanner.Scan() {
		s.rest = strings.Split(s.scanner.Text(), "\r")
	}
	switch err := s.scanner.Err(); {
	case len(s.rest) > 0:
		line := s.rest[0]
		s.rest = s.rest[1:]
		return line, nil
	case errors.Is(err, bufio.ErrTooLong):
		return "", fmt.Errorf("the line is longer than %d MB", parser.MaxLineBytes>>20)
	case err != nil:
		return "", err
	}
	return "", io.EOF
}

// A transcript is a script that shows what a terminal would.
type transcript struct {
	script *script
	screen io.Writer
}

func (t transcript) readLine(prompt string) (string, error) {
	line, err := t.script.readLine(prompt)
	if err == nil && strings.TrimSpace(line) == "" {
		fmt.Fprintln(t.screen)
	} else if err == nil {
		fmt.Fprintln(t.screen, prompt+plain(strings.ReplaceAll(line, "\t", " ")))
	}
	return line, err
}

type terminal struct {
	editor  *liner.State
	history *history
	output  render.Output
	// interrupts keeps a Ctrl-C between two entries from ending the process.
	interrupts chan os.Signal
}

func openTerminal(complete liner.WordCompleter, output render.Output) *terminal {
	t := &terminal{editor: liner.NewLiner(), output: output, interrupts: make(chan os.Signal, 1)}
	signal.Notify(t.interrupts, os.Interrupt)
	t.editor.SetCtrlCAborts(true)
	t.editor.SetMultiLineMode(true)
	t.editor.SetTabCompletionStyle(liner.TabPrints)
	t.editor.SetWordCompleter(complete)
	var (
		lines []string
		err   error
	)
	if t.history, lines, err = openHistory(historyPath()); err != nil {
		output.Notices("the history will not be kept: " + err.Error())
	}
	for _, line := range lines {
		t.editor.AppendHistory(line)
	}
	return t
}

func (t *terminal) close() {
	t.history.close()
	t.editor.Close()
	signal.Stop(t.interrupts)
}

func (t *terminal) readLine(prompt string) (string, error) {
	line, err := t.prompt(prompt)
	if strings.TrimSpace(line) != "" {
		t.editor.AppendHistory(line)
		t.history.add(line)
	}
	return line, err
}

func (t *terminal) prompt(prompt string) (string, error) {
	line, err := t.editor.Prompt(prompt)
	switch {
	case errors.Is(err, liner.ErrPromptAborted):
		return "", errInterrupted
	case err != nil:
		fmt.Fprintln(t.output.Results)
	}
	return line, err
}

// confirm takes the end of the input for a yes, as there is nobody left to ask.
func (t *terminal) confirm(question string) bool {
	answer, err := t.prompt(question)
	answer = strings.ToLower(strings.TrimSpace(answer))
	return answer == "y" || answer == "yes" || err != nil && !errors.Is(err, errInterrupted)
}
