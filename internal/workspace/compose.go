package workspace

import (
	"context"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bko/bko/dl"
	"github.com/bko/bko/parser"
)

// A document is a text in the rule language, being edited for saving. Lines keep their endings.
type document struct {
	w     *Workspace
	ctx   context.Context
	lines []string
	// ending is that of the first line, for those that are added.
	ending string
}

func (w *Workspace) newDocument(ctx context.Context, text string) *document {
	d := &document{w: w, ctx: ctx, ending: "\n"}
	if first, _, _ := strings.Cut(text, "\n"); strings.HasSuffix(first, "\r") && first != text {
		d.ending = "\r\n"
	}
	for line := range strings.Lines(text) {
		// The parser also ends a line at a lone CR.
		body := strings.TrimRight(line, "\r\n")
		parts := strings.SplitAfter(body, "\r")
		parts[len(parts)-1] += line[len(body):]
		d.lines = append(d.lines, parts...)
	}
	return d
}

func (d *document) String() string { return strings.Join(d.lines, "") }

// compose returns the text of a rule file with the changes to it, and then more lines, to be saved at path.
func (w *Workspace) compose(ctx context.Context, path string, f file, more []string, withTyped bool) (draft, error) {
	folder, d := filepath.Dir(path), w.newDocument(ctx, f.text)
	if changes := w.now.changesIn(f); len(changes) > 0 {
		slots, lines := slotsOf(w.now.reading.ontology), map[int]bool{}
		for i := range changes {
			lines[int(slots[f.first-1+i].Line)] = true
		}
		d.restate(lines, f.first, f.count, 1)
	}
	err := d.relocate(filepath.Dir(f.path), folder)
	if withTyped && err == nil {
		var typed []string
		typed, err = w.typedLines(ctx, folder)
		if len(typed) > 0 && slices.ContainsFunc(d.lines, followsOWL) {
			more = append(more, "names unique")
		}
		more = append(more, typed...)
	}
	d.add(more)
	text := d.String()
	if err == nil {
		err = w.newOutline(folder).read(ctx, text, path, 1)
	}
	if err != nil {
		return draft{}, fmt.Errorf("nothing was saved, as the file would not load again; `save --whole` to a new file avoids this:\n%w", err)
	}
	return draft{path: path, write: func(out io.Writer) error {
		_, err := io.WriteString(out, text)
		return err
	}}, nil
}

func followsOWL(line string) bool {
	words := strings.Fields(strings.ToLower(line))
	return len(words) >= 2 && words[0] == "names" && words[1] == "owl"
}

// typedLines returns what was typed and not retracted, for a file in a folder.
func (w *Workspace) typedLines(ctx context.Context, folder string) (all []string, err error) {
	for first, e := range w.now.entries() {
		d, lines := w.newDocument(ctx, e.Text), map[int]bool{}
		for i, line := range e.lines {
			if _, changed := w.now.changes[first+i]; changed {
				lines[line] = true
			}
		}
		if len(lines) > 0 {
			d.restate(lines, first, len(e.lines), e.Line)
		}
		if e.readsFiles {
			if err := d.relocate(".", folder); err != nil {
				return nil, err
			}
		}
		all = append(all, strings.Split(d.String(), "\n")...)
	}
	return all, nil
}

func (d *document) add(lines []string) {
	if len(lines) == 0 {
		return
	}
	if n := len(d.lines); n > 0 && d.lines[n-1] != "" && !strings.HasSuffix(d.lines[n-1], "\n") {
		d.lines[n-1] += d.ending
	}
	d.lines = append(d.lines, strings.Join(lines, d.ending)+d.ending)
}

// restate rewrites some lines with the statements that they now have. The
// document has count statements from the number first, and starts at a line of its file.
func (d *document) restate(lines map[int]bool, first, count, start int) {
	left := map[int][]string{}
	for s := range d.w.statementsWhere(func(number int, held holding) bool {
		return number >= first && number < first+count && lines[int(held.Line)-start+1]
	}) {
		left[s.Line-start+1] = append(left[s.Line-start+1], s.Text)
	}
	for number := range lines {
		if number <= len(d.lines) {
			d.lines[number-1] = d.rewrite(d.lines[number-1], left[number])
		}
	}
}

// rewrite puts other statements on a line, keeping its indentation, the braces of its source and its comment.
func (d *document) rewrite(line string, statements []string) string {
	body := strings.TrimRight(line, "\r\n")
	code := strings.TrimLeft(body, " \t")
	before, after := "source s {\n", "\n}" // what the line needs around it to parse
	var (
		parts   []string
		comment string // with the space before it
	)
	if header, _, found := strings.Cut(code, "{"); found && d.parses(header+"{\n}") {
		parts, before = append(parts, header+"{"), ""
	}
	if joined := strings.Join(statements, ", "); len(statements) > 1 && !d.parses(joined) { // only facts can share a line
		parts = append(parts, strings.Join(statements, d.ending+body[:len(body)-len(code)]))
	} else if joined != "" {
		parts = append(parts, joined)
	}
	if parser.Classify(before+code).Kind != parser.UnfinishedEntry {
		parts, after = append(parts, "}"), ""
	}
	for i, r := range code {
		// Only a comment can hide an open parenthesis.
		if r == '#' && d.parses(before+code[:i]+"# ("+after) {
			comment = code[len(strings.TrimRight(code[:i], " \t")):]
			break
		}
	}
	text := strings.TrimLeft(strings.Join(parts, " ")+comment, " \t")
	if text == "" {
		return ""
	}
	return body[:len(body)-len(code)] + text + line[len(body):]
}

func (d *document) parses(text string) bool {
	return d.w.newOutline(".").read(d.ctx, text, "", 1) == nil
}

// relocate keeps imports and tables pointing at the same files when the text moves to another folder.
func (d *document) relocate(from, to string) error {
	if absolute(from) == absolute(to) {
		return nil
	}
	d.lines = d.w.newDocument(d.ctx, d.String()).lines // restating may have dropped lines, or split them
	o := d.w.newOutline(from)
	if err := o.read(d.ctx, d.String(), "", 1); err != nil {
		return err
	}
	for _, r := range o.references {
		line, moved := d.lines[r.line-1], string(dl.AppendQuoted(nil, relocate(r.path, from, to), '"'))
		written := string(dl.AppendQuoted(nil, r.path, '"'))
		if !strings.Contains(line, written) {
			written = "'" + r.path + "'"
		}
		if !strings.Contains(line, written) {
			return fmt.Errorf("the path %s is not in plain quotes, so it cannot be adjusted for the new folder", r.path)
		}
		d.lines[r.line-1] = strings.Replace(line, written, moved, 1)
	}
	return nil
}
