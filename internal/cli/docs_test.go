package cli

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/bko/bko/internal/render"
)

// TestDocumentedCommands runs the commands in the console blocks of each page, in a
// folder that has the examples. A line "…" stands for any output. With BKO_UPDATE
// set, it rewrites the output that has no such line.
func TestDocumentedCommands(t *testing.T) {
	root, _ := filepath.Abs("../..")
	pages, _ := filepath.Glob(filepath.Join(root, "docs/*.md"))
	block, entry := regexp.MustCompile("(?ms)^```console\n.*?^```"), regexp.MustCompile("(?m)^\\$ .*\n(?:[^$`].*\n|\n)*")
	for _, page := range append(pages, filepath.Join(root, "README.md")) {
		t.Run(filepath.Base(page), func(t *testing.T) {
			text, err := os.ReadFile(page)
			if err != nil {
				t.Fatal(err)
			}
			t.Chdir(t.TempDir())
			if err := os.CopyFS("examples", os.DirFS(filepath.Join(root, "examples"))); err != nil {
				t.Fatal(err)
			}
			updated := block.ReplaceAllStringFunc(string(text), func(block string) string {
				return entry.ReplaceAllStringFunc(block, func(entry string) string { return runDocumented(t, entry) })
			})
			if updated != string(text) {
				if err := os.WriteFile(page, []byte(updated), 0o600); err != nil {
					t.Fatal(err)
				}
			}
		})
	}
}

// runDocumented checks a command against the output below it, and returns the two as the page should have them.
func runDocumented(t *testing.T, entry string) string {
	command, want, _ := strings.Cut(entry, "\n")
	var args []string
	for _, word := range regexp.MustCompile(`"[^"]*"|'[^']*'|\S+`).FindAllString(strings.Replace(command, "go run ./cmd/bko", "bko", 1), -1)[2:] {
		if word[0] == '"' || word[0] == '\'' {
			word = word[1 : len(word)-1]
		}
		args = append(args, word)
	}
	var got, messages strings.Builder
	a := &app{stdin: strings.NewReader(""), output: render.Output{Results: &got, Messages: &messages, Format: render.Table}}
	if a.run(t.Context(), args) != succeeded {
		t.Errorf("%s failed:\n%s", command, &messages)
	}
	if os.Getenv("BKO_UPDATE") != "" && !strings.Contains("\n"+want, "\n…\n") {
		return command + "\n" + got.String()
	}
	pattern := strings.ReplaceAll(regexp.QuoteMeta(strings.TrimRight(want, "\n")+"\n"), "…\n", "(?s:.*)")
	if !regexp.MustCompile("^" + pattern + "$").MatchString(strings.TrimRight(got.String(), "\n") + "\n") {
		t.Errorf("%s printed\n%s\nbut the page has\n%s", command, &got, want)
	}
	return entry
}
