package workspace

import (
	"context"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/bko/bko/bko"
	"github.com/bko/bko/parser/load"
	"github.com/bko/bko/parser/save"
	"github.com/bko/bko/reasoner"
)

// A reading is the files as they were at one time. It never changes.
type reading struct {
	paths []string
	// script is the typed entries that import files or read tables, which only the loader can do.
	script   string
	ontology *bko.Ontology
	files    []file // by bko.FileID
	// saves is how often the workspace had saved by then.
	saves int
}

// A file is one that was read, by name or through another.
type file struct {
	path string
	stamp
	// first is the number of the first of its statements, and count how many it has.
	first, count int
}

// A stamp tells whether a file has changed. A rule file is known by its text, which saving needs anyway.
type stamp struct {
	isRules        bool
	text           string
	size, modified int64
}

func stampOf(path string) stamp {
	info, err := os.Stat(path)
	if err != nil {
		return stamp{}
	}
	if format, _ := save.FormatOf(path); format == save.Rules && info.Mode().IsRegular() {
		if text, err := readText(path); err == nil {
			return stamp{isRules: true, text: text}
		}
	}
	return stamp{size: info.Size(), modified: info.ModTime().UnixNano()}
}

func readText(path string) (string, error) {
	r, err := load.Open(path, nil)
	if err != nil {
		return "", err
	}
	defer r.Close()
	var text strings.Builder
	_, err = io.Copy(&text, r)
	return text.String(), err
}

func (r *reading) size() int {
	return len(r.ontology.Rules) + len(r.ontology.Axioms) + len(r.ontology.Tables)
}

// checkOrdinary refuses a pipe or a device, which would not give the same text twice.
func checkOrdinary(path string) error {
	if info, err := os.Stat(path); path == "-" || err == nil && !info.Mode().IsRegular() && !info.IsDir() {
		return fmt.Errorf("%s could not be read again after an edit; put it in an ordinary file", load.Name(path))
	}
	return nil
}

func (w *Workspace) read(ctx context.Context, paths []string, script string) (*reading, error) {
	stamps := map[string]stamp{}
	for _, path := range paths {
		if err := checkOrdinary(path); err != nil {
			return nil, err
		}
		stamps[path] = stampOf(path) // beforehand, so that a change during a long load counts as one
	}
	options, inputs := w.options, paths
	if script != "" {
		options.Stdin, inputs = strings.NewReader(script), append(slices.Clip(paths), "-")
	}
	o, err := reasoner.Read(ctx, inputs, options)
	if err != nil {
		return nil, err
	}
	r := &reading{paths: paths, script: script, ontology: o, files: make([]file, len(o.Files)+1), saves: w.saves}
	for i, path := range o.Files {
		if _, named := stamps[path]; !named {
			stamps[path] = stampOf(path)
		}
		r.files[i+1] = file{path: path, stamp: stamps[path]}
	}
	for i, s := range slices.Backward(slotsOf(o)) {
		r.files[s.File].first = i + 1
		r.files[s.File].count++
	}
	return r, nil
}

// reread moves the edits of a state onto a new reading. What was retracted or set
// in a file stays so unless the file has changed.
func (w *Workspace) reread(ctx context.Context, s state, paths []string) (next state, notes []string, err error) {
	next = state{reading: s.reading, changes: map[int]change{}, evidence: s.evidence}
	typedChanges := map[int]change{} // counted from the first typed statement
	typed := 0
	for first, e := range s.entries() {
		if e.savedTo != "" && containsFile(paths, e.savedTo) {
			continue
		}
		for i := range e.size() {
			if c, changed := s.changes[first+i]; changed {
				typedChanges[typed+i] = c
			}
		}
		next.typed, typed = append(next.typed, e), typed+e.size()
	}
	if next.reading, err = w.read(ctx, paths, next.script(true)); err != nil {
		return state{}, nil, err
	}
	for i, c := range typedChanges {
		next.changes[next.reading.size()+1+i] = c
	}
	fresh := slices.Clone(next.reading.files)
	for _, old := range s.reading.files {
		if at := slices.IndexFunc(fresh, func(f file) bool { return f.path == old.path }); at >= 0 {
			notes = append(notes, carry(s.changesIn(old), old, fresh[at], next.changes)...)
			fresh = slices.Delete(fresh, at, at+1) // a file can be read once for each source
		}
	}
	return next, notes, nil
}

func carry(changes map[int]change, old, fresh file, into map[int]change) (notes []string) {
	changed := fresh.stamp != old.stamp
	switch {
	case len(changes) > 0 && (changed || fresh.count != old.count):
		return []string{old.path + " has changed, so what was retracted or set in it no longer is"}
	case changed:
		return []string{old.path + " has changed, and was read again"}
	}
	for i, c := range changes {
		into[fresh.first+i] = c
	}
	return nil
}

// changesIn returns the changes to the statements of a file, which it counts from 0.
func (s state) changesIn(f file) map[int]change {
	changes := map[int]change{}
	for number, c := range s.changes {
		if number >= f.first && number < f.first+f.count {
			changes[number-f.first] = c
		}
	}
	return changes
}

func sameFile(a, b string) bool {
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	return a == b || errA == nil && errB == nil && os.SameFile(infoA, infoB)
}

func containsFile(paths []string, path string) bool {
	return slices.ContainsFunc(paths, func(other string) bool { return sameFile(path, other) })
}
