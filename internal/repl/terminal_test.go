package repl

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/peterh/liner"

	"github.com/bko/bko/internal/render"
	"github.com/bko/bko/internal/workspace"
)

func TestPromptShowsEvidence(t *testing.T) {
	s := newSession(t)
	for _, step := range [][2]string{
		{"given rex in Calm", "bko [given rex in Calm]> "},
		{"assume zoë in Cat", "bko [given rex in Calm; assume zoë in Cat]> "},
		{"given Sky = blue", "bko [given rex in Calm, Sky … (given 2, assume 1)]> "},
		{"given Sky = 'dark grey'", "bko [given rex in Calm, Sky … (given 2, assume 1)]> "}, // impossible
		{"clear Sky, zoë in Cat", "bko [given rex in Calm]> "},
		{"assume rex in Calm", "bko [assume rex in Calm]> "},
		{"clear", "bko> "},
		{"undo", "bko [assume rex in Calm]> "},
	} {
		if s.enter(t.Context(), workspace.Entry{Text: step[0]}); s.prompt() != step[1] {
			t.Errorf("after %s the prompt is %q, want %q", step[0], s.prompt(), step[1])
		}
	}
}

func TestDialogueAbridgesLongAnswers(t *testing.T) {
	s := newSession(t)
	for i := range 2 * maxAnswerLines {
		s.enter(t.Context(), workspace.Entry{Text: fmt.Sprintf("dog%d in Dog", i), Line: i + 1})
	}
	s.flush(t.Context())
	var screen strings.Builder
	s.Echo, s.Output = true, render.Output{Results: &screen, Messages: &screen, Format: render.Table}
	s.enter(t.Context(), workspace.Entry{Text: "watch Dog"})
	if text := screen.String(); strings.Count(text, "\n") != maxAnswerLines+1 || !strings.HasSuffix(text, "… and 52 more lines; `ask Dog` shows all\n") {
		t.Errorf("the screen has\n%s", text)
	}
}

func TestHistoryOutlivesTheSessionAndStaysBounded(t *testing.T) {
	path := filepath.Join(t.TempDir(), "bko", "history")
	var typed []string
	for _, count := range []int{2, 2 * liner.HistoryLimit, 0} {
		h, lines, err := openHistory(path)
		if err != nil || !slices.Equal(lines, typed[max(len(typed)-liner.HistoryLimit, 0):]) {
			t.Fatalf("after %d lines, the history has %d: %v", len(typed), len(lines), err)
		}
		for range count {
			typed = append(typed, fmt.Sprintf("i%d in C", len(typed)))
			h.add(typed[len(typed)-1])
		}
		h.close()
	}
	if text, _ := os.ReadFile(path); strings.Count(string(text), "\n") != liner.HistoryLimit {
		t.Errorf("the file has %d lines", strings.Count(string(text), "\n"))
	}
}
