package workspace

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bko/bko/dl"
	"github.com/bko/bko/parser/save"
)

// SaveOptions say where and how to save.
type SaveOptions struct {
	// Path may be empty for the file last saved to, or else the one rule file that was loaded.
	Path string
	// Force replaces a file that holds something which the workspace has not read or written.
	Force bool
	// Whole writes every statement out, where it would keep the text of one file and import the others.
	Whole bool
}

// Unsaved reports whether the model differs from its files.
func (w *Workspace) Unsaved() bool {
	for range w.now.entries() {
		return true
	}
	return w.now.reading.saves != w.saves || slices.ContainsFunc(w.now.reading.files, func(f file) bool { return len(w.now.changesIn(f)) > 0 })
}

// A draft is what is to be written to a file.
type draft struct {
	path  string
	write func(io.Writer) error
	// isWhole says that it is written from the statements, not from their text.
	isWhole bool
}

// Save writes the edits into the rule files that were loaded, changing nothing else
// in them. Given another path, it writes a file that loads as the whole model, and
// goes on with that file. It returns the paths written, and notes.
func (w *Workspace) Save(ctx context.Context, options SaveOptions) (written, notes []string, err error) {
	path, err := w.target(options.Path)
	if err != nil {
		return nil, nil, err
	}
	drafts, paths, notes, err := w.plan(ctx, path, options.Whole)
	for i := 0; err == nil && !options.Force && i < len(drafts); i++ {
		err = w.checkReplaceable(drafts[i].path, drafts[i].isWhole)
	}
	if err != nil {
		return nil, nil, err
	}
	for _, d := range drafts {
		if err := save.Atomic(ctx, d.path, d.write); err != nil {
			return written, nil, err
		}
		written, w.written[absolute(d.path)] = append(written, d.path), stampOf(d.path)
	}
	w.home, w.saves = path, w.saves+1
	for _, e := range w.now.entries() {
		e.savedTo = path
	}
	// Explanations are to cite the lines that the statements now have.
	reading, err := w.read(ctx, paths, "")
	if err == nil {
		err = w.become(ctx, state{reading: reading, evidence: w.now.evidence})
	}
	if err != nil {
		return written, nil, fmt.Errorf("the model was saved, but not read back: %w", err)
	}
	w.forgetOldReadings()
	return written, notes, nil
}

func (w *Workspace) target(path string) (string, error) {
	if path = cmp.Or(path, w.home); path == "-" {
		return "", errors.New("name a file to save to; `list` shows the model")
	} else if path != "" {
		_, err := save.FormatOf(path)
		return path, err
	}
	switch files := w.ruleFiles(); len(files) {
	case 0:
		return "", errors.New("name a file to save to, as in `save model.bko`")
	case 1:
		return files[0].path, nil
	default:
		return "", fmt.Errorf("name the file that is to get the new statements, as in `save %s`", files[0].path)
	}
}

// ruleFiles returns the rule files that were loaded by name.
func (w *Workspace) ruleFiles() []file {
	return slices.DeleteFunc(slices.Clone(w.now.reading.files), func(f file) bool { return !w.isEditable(f) || !containsFile(w.Paths(), f.path) })
}

// isEditable is false for a rule file that was read for several sources, since a line of it is then several statements.
func (w *Workspace) isEditable(f file) bool {
	return f.isRules && !slices.ContainsFunc(w.now.reading.files, func(other file) bool { return other.path == f.path && other.first != f.first })
}

// plan returns what to write, and the paths that make the model afterward.
func (w *Workspace) plan(ctx context.Context, path string, whole bool) (drafts []draft, paths, notes []string, err error) {
	ruleFiles := w.ruleFiles()
	edited := slices.DeleteFunc(slices.Clone(w.now.reading.files), func(f file) bool { return len(w.now.changesIn(f)) == 0 })
	if at := slices.IndexFunc(ruleFiles, func(f file) bool { return sameFile(f.path, path) }); at >= 0 && !whole {
		drafts, err = w.planInPlace(ctx, ruleFiles[at], edited)
		if others := w.pathsBesides(ruleFiles[at]); len(others) > 0 {
			notes = []string{fmt.Sprintf("%s does not include %s; load them together, or save to a new file for one that does", path, strings.Join(others, ", "))}
		}
		return drafts, w.Paths(), notes, err
	}
	var main file
	if len(ruleFiles) > 0 {
		main = ruleFiles[0]
	}
	format, _ := save.FormatOf(path) // target has checked it
	whole = whole || format != save.Rules || len(w.options.ConfidenceProperties) > 0 && len(w.Paths()) > len(ruleFiles) ||
		slices.ContainsFunc(edited, func(f file) bool { return f != main }) || containsFile(w.now.reading.ontology.Files, path)
	if whole {
		if main.text != "" {
			notes = []string{fmt.Sprintf("%s has every statement, but not the comments of %s", path, main.path)}
		}
		write := func(out io.Writer) error { return save.Write(out, format, w.model.Ontology()) }
		return []draft{{path, write, true}}, []string{path}, notes, nil
	}
	var imports []string
	for _, other := range w.pathsBesides(main) {
		imports = append(imports, "import "+string(dl.AppendQuoted(nil, relocate(other, ".", filepath.Dir(path)), '"')))
		notes = append(notes, fmt.Sprintf("%s imports %s; `save --whole` would copy its statements in", path, other))
	}
	d, err := w.compose(ctx, path, main, imports, true)
	return []draft{d}, []string{path}, notes, err
}

func (w *Workspace) pathsBesides(f file) []string {
	return slices.DeleteFunc(slices.Clone(w.Paths()), func(path string) bool { return sameFile(path, f.path) })
}

func (w *Workspace) planInPlace(ctx context.Context, target file, edited []file) (drafts []draft, err error) {
	for _, f := range append([]file{target}, slices.DeleteFunc(edited, func(f file) bool { return f == target })...) {
		if !w.isEditable(f) {
			return nil, fmt.Errorf("statements were retracted or set in %s, which cannot be edited line by line; save to a new file, which then gets the whole model", f.path)
		}
		d, err := w.compose(ctx, f.path, f, nil, f == target)
		if err != nil {
			return nil, err
		}
		drafts = append(drafts, d)
	}
	return drafts, nil
}

// checkReplaceable refuses to destroy what is not in the workspace.
func (w *Workspace) checkReplaceable(path string, isWhole bool) error {
	if _, err := os.Stat(path); errors.Is(err, os.ErrNotExist) {
		return nil
	}
	now := stampOf(path)
	ours, wasWritten := w.written[absolute(path)]
	at := slices.IndexFunc(w.now.reading.files, func(f file) bool { return sameFile(f.path, path) })
	switch {
	case at >= 0 && isWhole && (!wasWritten || now.isRules):
		return fmt.Errorf("%s is an input, and rewriting it would drop its comments and layout; save to a new file, or add --force", path)
	case wasWritten && ours == now, at >= 0 && w.now.reading.files[at].stamp == now:
		return nil
	case at >= 0 || wasWritten:
		return fmt.Errorf("%s has changed since it was read; `reload` takes the change in and keeps what you typed, and `save --force` overwrites it", path)
	}
	return fmt.Errorf("%s already exists; choose another name, or add --force to replace it", path)
}

func absolute(path string) string {
	if whole, err := filepath.Abs(path); err == nil {
		return whole
	}
	return path
}

// relocate turns a path relative to one folder into one relative to another.
func relocate(path, from, to string) string {
	if filepath.IsAbs(path) {
		return path
	}
	path = absolute(filepath.Join(from, path))
	if relative, err := filepath.Rel(absolute(to), path); err == nil {
		path = relative
	}
	return filepath.ToSlash(path)
}
