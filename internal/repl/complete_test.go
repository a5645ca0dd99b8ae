package repl

import (
	"io"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/cobra"

	"github.com/bko/bko/internal/render"
	"github.com/bko/bko/internal/workspace"
	"github.com/bko/bko/reasoner"
)

const kennel = `P(rex in Dog) = 0.7
P(?x in Calm | ?x in Dog) = 0.5
P(zoë in Cat) = 0.5
label Dog "domestic dog"
P(Sky = blue) = 0.6
P(Sky = 'dark grey') = 0.3
`

// newSession works on the kennel, in a folder of its own. Its command line has only a query that does nothing.
func newSession(t testing.TB) *session {
	t.Chdir(t.TempDir())
	if err := os.Mkdir("old notes", 0o700); err != nil {
		t.Fatal(err)
	}
	for _, path := range []string{"kennel.bko", "old notes/first.bko"} {
		if err := os.WriteFile(path, []byte(kennel), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	w, err := workspace.Open(t.Context(), []string{"kennel.bko"}, reasoner.Options{})
	if err != nil {
		t.Fatal(err)
	}
	commands := func(io.Writer) *cobra.Command {
		root, query := &cobra.Command{}, &cobra.Command{Use: "query"}
		query.Flags().StringP("question", "q", "", "")
		query.Flags().String("given", "", "")
		query.Flags().String("format", "", "")
		root.AddCommand(query)
		return root
	}
	return &session{Options: Options{Output: render.Output{Results: io.Discard, Messages: io.Discard}, Commands: commands}, workspace: w}
}

func TestComplete(t *testing.T) {
	s := newSession(t)
	s.enter(t.Context(), workspace.Entry{Text: "given rex in Calm"})
	s.enter(t.Context(), workspace.Entry{Text: "watch ?x in Dog"})
	// ^ is the cursor, if that is not at the end.
	for typed, want := range map[string][]string{
		"rel":                   {"reload "},
		"rev":                   {"revert", "revise"},
		"help unw":              {"help unwatch "},
		"P(re":                  {"P(rex"},
		"P(zoë in Ca^) = 0.1":   {"P(zoë in Calm) = 0.1", "P(zoë in Cat) = 0.1"},
		"rex in cal":            {"rex in Calm "},
		"rex in dom":            {"rex in 'domestic dog' "},
		"rex in 'domestic d":    {"rex in 'domestic dog' "},
		"Dog subC":              {"Dog subClassOf "},
		"given Sky = ":          {"given Sky = 'dark grey'", "given Sky = blue"},
		"clear rex i":           {"clear rex in Calm "},
		"unwatch ":              {"unwatch ?x in Dog "},
		"load ke":               {"load kennel.bko "},
		"load ol":               {`load "old notes/`},
		`load "old notes/f`:     {`load "old notes/first.bko" `},
		`import "ke`:            {`import "kennel.bko" `},
		"save --w":              {"save --whole "},
		"ask rex --fo":          {"ask rex --format "},
		"ask rex --format j":    {"ask rex --format json "},
		"ask rex --given zo":    {"ask rex --given zoë "},
		"rex in Dog # about re": nil,
		"undo ":                 nil,
	} {
		before, after, _ := strings.Cut(typed, "^")
		head, got, tail := s.complete(before+after, len([]rune(before)))
		for i := range got {
			got[i] = head + got[i] + tail
		}
		if !slices.Equal(got, want) {
			t.Errorf("%q completes to %q, want %q", typed, got, want)
		}
	}
}

// FuzzLine completes a line at every place, and cuts it up as each kind of entry would.
func FuzzLine(f *testing.F) {
	for _, seed := range []string{
		"P(rex in 'domestic dog' | Sky = blue) # so", `ask -q="rex in Dog" --given= --format`, "ask --given=a, b -q", `load "old notes/‘x’ <y`,
		"clear a in {b, c}, d", "unwatch", ": ? -", "given Sky = = '", "ask --given=#x y",
	} {
		f.Add(seed)
	}
	s := newSession(f)
	query, _ := findCommand("ask")
	f.Fuzz(func(t *testing.T, text string) {
		text = strings.ToValidUTF8(text, "")
		for cursor := range len([]rune(text)) + 1 {
			if head, _, tail := s.complete(text, cursor); !strings.HasPrefix(text, head) || !strings.HasSuffix(text, tail) {
				t.Errorf("completing %q at %d keeps %q and %q", text, cursor, head, tail)
			}
		}
		s.interpret(text)
		splitConjunction(text)
		s.arguments(s.counterpart(query, line{}), splitLine(text))
	})
}
