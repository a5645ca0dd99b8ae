package workspace_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/bko/bko/internal/workspace"
	"github.com/bko/bko/reasoner"
)

// A desk is a workspace in a folder of its own, which is the working directory.
type desk struct {
	*workspace.Workspace
	tb   testing.TB
	line int
}

// newDesk writes files, given as name and text in turn, and loads those with the paths.
func newDesk(tb testing.TB, paths string, files ...string) *desk {
	tb.Helper()
	tb.Chdir(tb.TempDir())
	d := &desk{tb: tb, line: 1}
	for pair := range slices.Chunk(files, 2) {
		d.write(pair[0], pair[1])
	}
	var err error
	d.Workspace, err = workspace.Open(tb.Context(), strings.Fields(paths), reasoner.Options{})
	d.must(err)
	return d
}

func (d *desk) must(err error) {
	d.tb.Helper()
	if err != nil {
		d.tb.Fatal(err)
	}
}

func (d *desk) write(path, text string) {
	d.tb.Helper()
	d.must(os.MkdirAll(filepath.Dir(path), 0o755))
	d.must(os.WriteFile(path, []byte(text), 0o644))
}

func (d *desk) wantFile(path, want string) {
	d.tb.Helper()
	got, err := os.ReadFile(path)
	if d.must(err); string(got) != want {
		d.tb.Errorf("%s holds\n%q, want\n%q", path, got, want)
	}
}

func (d *desk) try(texts ...string) error {
	entries := make([]workspace.Entry, len(texts))
	for i, text := range texts {
		entries[i] = workspace.Entry{Text: text, Line: d.line}
		d.line += 1 + strings.Count(text, "\n")
	}
	_, failures := d.Add(d.tb.Context(), entries...)
	return errors.Join(failures...)
}

func (d *desk) add(texts ...string) {
	d.tb.Helper()
	for _, text := range texts {
		d.must(d.try(text))
	}
}

func (d *desk) retract(texts ...string) {
	d.tb.Helper()
	for _, text := range texts {
		d.must(d.tryRetract(text))
	}
}

func (d *desk) tryRetract(text string) error {
	_, _, err := d.Retract(d.tb.Context(), text, d.find(text))
	return err
}

func (d *desk) find(text string) (ranges []workspace.Range) {
	numbers, err := d.Find(d.tb.Context(), text)
	if err != nil || len(numbers) == 0 {
		d.tb.Fatalf("%s was not found: %v", text, err)
	}
	for _, number := range numbers {
		ranges = append(ranges, workspace.Range{From: number, To: number})
	}
	return ranges
}

func (d *desk) undo(steps int) {
	d.tb.Helper()
	_, err := d.Undo(d.tb.Context(), steps)
	d.must(err)
}

func (d *desk) save(options workspace.SaveOptions) error {
	_, _, err := d.Save(d.tb.Context(), options)
	return err
}

func (d *desk) listing() string {
	var lines []string
	for s := range d.Statements() {
		lines = append(lines, fmt.Sprint(s.Number, " ", s.Text))
	}
	return strings.Join(lines, "; ")
}

func (d *desk) wantListing(want string) {
	d.tb.Helper()
	if got := d.listing(); got != want {
		d.tb.Errorf("the statements are\n%s, want\n%s", got, want)
	}
}

// answers describes all that a model says, in an order that does not depend on how it was built.
func answers(tb testing.TB, model *reasoner.Model, evidence reasoner.Evidence) string {
	result, err := model.Query(tb.Context(), reasoner.Query{Questions: []string{"?x in ?c", "?x ?r ?y", "?v = ?s"}, Evidence: evidence})
	if err != nil {
		return "refused"
	}
	const offset = 1.234e-10 // keeps round numbers away from the edge of rounding
	lines := []string{fmt.Sprintf("evidence %.8f", result.EvidenceProbability+offset)}
	for _, a := range result.Answers {
		lines = append(lines, fmt.Sprintf("%s %.8f %.8f", a.Statement, a.True+offset, a.False+offset))
	}
	slices.Sort(lines)
	return strings.Join(lines, "\n")
}

// wantSameAs compares the workspace's answers with those of a fresh load.
func (d *desk) wantSameAs(paths ...string) {
	d.tb.Helper()
	fresh, err := reasoner.Load(d.tb.Context(), paths, reasoner.Options{})
	d.must(err)
	if got, want := answers(d.tb, d.Model(), d.Evidence()), answers(d.tb, fresh, d.Evidence()); got != want {
		d.tb.Fatalf("the workspace, with %s, answers\n%s\nbut a fresh load of %s\n%s", d.listing(), got, paths, want)
	}
}

func wantError(t *testing.T, err error, part string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), part) {
		t.Errorf("got the error %v, want one with %q", err, part)
	}
}
