package cli

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/bko/bko/internal/render"
)

// TestTranscripts types the entries in a page's repl blocks as one session, and expects
// the rest of those blocks. With BKO_UPDATE set, it writes the replies into the page.
func TestTranscripts(t *testing.T) {
	for _, name := range []string{"tutorial.md", "repl.md"} {
		t.Run(name, func(t *testing.T) {
			path, err := filepath.Abs(filepath.Join("../../docs", name))
			if err != nil {
				t.Fatal(err)
			}
			page, err := os.ReadFile(path)
			if err != nil {
				t.Fatal(err)
			}
			switch replayed := replay(t, string(page)); {
			case replayed == string(page):
			case os.Getenv("BKO_UPDATE") == "":
				t.Errorf("the page is out of date; BKO_UPDATE=1 would make it\n%s", replayed)
			default:
				if err := os.WriteFile(path, []byte(replayed), 0o644); err != nil {
					t.Fatal(err)
				}
			}
		})
	}
}

// replay returns a page with its repl blocks as a session now shows them.
func replay(t *testing.T, page string) string {
	const endOfBlock = "# end of block\n"
	const prompt = `(?m)^(?:bko(?: \[.*?\])?|\.\.\.)> `
	block, entry := regexp.MustCompile("(?ms)^```repl\n.*?^```"), regexp.MustCompile(prompt+`(.*\n)`)
	var typed, screen strings.Builder
	for _, text := range block.FindAllString(page, -1) {
		for _, match := range entry.FindAllStringSubmatch(text, -1) {
			typed.WriteString(match[1])
		}
		typed.WriteString(endOfBlock)
	}
	if typed.Len() == 0 {
		t.Fatal("the page has no repl blocks")
	}
	folder := t.TempDir()
	if err := os.CopyFS(filepath.Join(folder, "examples"), os.DirFS("../../examples")); err != nil {
		t.Fatal(err)
	}
	t.Chdir(folder)
	a := &app{stdin: strings.NewReader(typed.String()), output: render.Output{Results: &screen, Messages: &screen, Format: render.Table}}
	a.run(t.Context(), []string{"repl", "--echo"}) // a page may show an error
	shown := regexp.MustCompile(prompt+endOfBlock).Split(screen.String(), -1)
	return block.ReplaceAllStringFunc(page, func(string) (text string) {
		if len(shown) > 0 {
			text, shown = shown[0], shown[1:]
		}
		return "```repl\n" + text + "```"
	})
}
