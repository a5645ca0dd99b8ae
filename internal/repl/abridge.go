package repl

import (
	"bytes"
	"io"

	"github.com/bko/bko/internal/render"
)

// maxAnswerLines keeps the most probable answers from scrolling far out of sight.
const maxAnswerLines = 50

// abridged shows only the start of the answers to a question, where someone is reading along.
func (s *session) abridged(question string, answer func() error) error {
	if !s.isDialogue() || s.Output.Format != render.Table {
		return answer()
	}
	start := &head{screen: s.Output.Results}
	s.Output.Results = start
	err := answer()
	s.Output.Results = start.screen
	if more := start.lines - maxAnswerLines; more > 0 && err == nil {
		s.say("… and %d more lines; `ask %s` shows all", more, question)
	}
	return err
}

// A head passes on the first lines that are written to it, and counts them all.
type head struct {
	screen io.Writer
	lines  int
}

func (h *head) Write(b []byte) (int, error) {
	shown := 0
	for line := range bytes.Lines(b) {
		if h.lines < maxAnswerLines {
			shown += len(line)
		}
		if line[len(line)-1] == '\n' {
			h.lines++
		}
	}
	_, err := h.screen.Write(b[:shown])
	return len(b), err
}
