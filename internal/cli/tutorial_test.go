package cli

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/bko/bko/internal/render"
)

// TestTranscripts types the entries in a page's repl blocks as one session, and expects the rest of those blocks.
func TestTranscripts(t *testing.T) {
	block, prompt := regexp.MustCompile("(?ms)^```repl\n(.*?)^```"), regexp.MustCompile(`^(bko( \[.*?\])?|\.\.\.)> `)
	for _, page := range []string{"tutorial.md", "repl.md"} {
		t.Run(page, func(t *testing.T) {
			text, err := os.ReadFile(filepath.Join("../../docs", page))
			if err != nil {
				t.Fatal(err)
			}
			var typed, want, got strings.Builder
			for _, match := range block.FindAllStringSubmatch(string(text), -1) {
				for line := range strings.Lines(match[1]) {
					if start := prompt.FindString(line); start != "" {
						typed.WriteString(line[len(start):])
					} else {
						want.WriteString(line)
					}
				}
			}
			folder := t.TempDir()
			if err := os.CopyFS(filepath.Join(folder, "examples"), os.DirFS("../../examples")); err != nil {
				t.Fatal(err)
			}
			t.Chdir(folder)
			a := &app{stdin: strings.NewReader(typed.String()), output: render.Output{Results: &got, Messages: &got, Format: render.Table}}
			if a.run(t.Context(), []string{"repl"}); got.String() != want.String() || want.Len() == 0 {
				t.Errorf("the session printed\n%s\nbut the page has\n%s", &got, &want)
			}
		})
	}
}
