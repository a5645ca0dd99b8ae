package repl

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/peterh/liner"

	"github.com/bko/bko/parser/save"
)

// historyPath returns where typed lines are kept, or "" for nowhere.
func historyPath() string {
	if path, set := os.LookupEnv("BKO_HISTORY"); set {
		return path
	}
	folder := os.Getenv("XDG_STATE_HOME")
	if !filepath.IsAbs(folder) {
		var err error
		if folder, err = os.UserConfigDir(); err != nil {
			return ""
		}
	}
	return filepath.Join(folder, "bko", "history")
}

// A history appends each line as it is typed, so that sessions side by side lose none. A nil history keeps nothing.
type history struct{ file *os.File }

// openHistory also returns the latest lines of earlier sessions.
func openHistory(path string) (*history, []string, error) {
	if path == "" {
		return nil, nil, nil
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return nil, nil, err
	}
	text, _ := os.ReadFile(path) // if there is one that cannot be read, opening it says so
	lines := strings.FieldsFunc(string(text), func(r rune) bool { return r == '\n' })
	latest := lines[max(len(lines)-liner.HistoryLimit, 0):]
	if len(lines) > 2*liner.HistoryLimit {
		if err := save.Atomic(context.Background(), path, func(w io.Writer) error {
			_, err := fmt.Fprintln(w, strings.Join(latest, "\n"))
			return err
		}); err != nil {
			return nil, latest, err
		}
	}
	file, err := os.OpenFile(path, os.O_RDWR|os.O_APPEND|os.O_CREATE, 0o600)
	if err != nil {
		return nil, latest, err
	}
	return &history{file}, latest, nil
}

func (h *history) add(line string) {
	if h != nil {
		fmt.Fprintln(h.file, line)
	}
}

func (h *history) close() {
	if h != nil {
		h.file.Close()
	}
}
