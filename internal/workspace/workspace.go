// Package workspace holds a model while someone works on it: the files that it
// came from, what was typed, set and retracted since, and the standing evidence.
//
// The files are read once and never changed in memory. Each edit makes a new
// state, a small description from which the model can be built again, so undoing
// is going back to an earlier one. Only a plain fact skips the building, and is
// added to the running model. An edit that fails or is cancelled changes nothing.
package workspace

import (
	"context"
	"errors"
	"slices"
	"sync"

	"github.com/bko/bko/reasoner"
)

// maxReadings bounds how many readings of the files are kept for undoing, as each holds a whole ontology.
const maxReadings = 20

// A Workspace is a model under edit. Its methods are for one goroutine, except [Workspace.View].
type Workspace struct {
	options reasoner.Options
	now     state
	history []step

	// home is the file last saved to, and written what each saved file was given.
	home    string
	written map[string]stamp
	saves   int

	// mu keeps a fact from being added under a question that was given up on but still runs.
	mu    sync.RWMutex
	model *reasoner.Model
}

// A step is an edit, with the state before it.
type step struct {
	description string
	before      state
}

// Open reads files, or none, into a workspace.
func Open(ctx context.Context, paths []string, options reasoner.Options) (*Workspace, error) {
	w := &Workspace{options: options}
	if err := w.Reset(ctx, paths...); err != nil {
		return nil, err
	}
	return w, nil
}

// Reset starts again from some files, or none. It cannot be undone, and no later
// save goes to a file of the earlier model unasked.
func (w *Workspace) Reset(ctx context.Context, paths ...string) error {
	reading, err := w.read(ctx, paths, "")
	if err == nil {
		err = w.become(ctx, state{reading: reading})
	}
	if err == nil {
		w.history, w.home, w.written = nil, "", map[string]stamp{}
	}
	return err
}

// Model returns the model, which is valid until the next edit.
func (w *Workspace) Model() *reasoner.Model { return w.model }

// View runs use on the model from any goroutine, and holds edits back meanwhile.
func (w *Workspace) View(use func(*reasoner.Model) error) error {
	w.mu.RLock()
	defer w.mu.RUnlock()
	return use(w.model)
}

// Paths returns the files that were loaded by name.
func (w *Workspace) Paths() []string { return w.now.reading.paths }

// Load adds files to the model. Names are found across files, so it reads the
// earlier ones again too. The notes say what else that changed.
func (w *Workspace) Load(ctx context.Context, description string, paths ...string) (notes []string, err error) {
	all := slices.Clone(w.Paths())
	for _, path := range paths {
		if !containsFile(all, path) {
			all = append(all, path)
		}
	}
	return w.editRereading(ctx, description, w.now, all)
}

// Revert drops the unsaved edits and reads the files again.
func (w *Workspace) Revert(ctx context.Context) error {
	reading, err := w.read(ctx, w.Paths(), "")
	if err != nil {
		return err
	}
	return w.edit(ctx, "revert", state{reading: reading, evidence: w.now.evidence})
}

// Evidence returns what every question is to take as given or assumed.
func (w *Workspace) Evidence() reasoner.Evidence {
	return reasoner.Evidence{Given: slices.Clone(w.now.evidence.Given), Assume: slices.Clone(w.now.evidence.Assume)}
}

// SetEvidence replaces the standing evidence. It refuses an addition that makes
// it impossible, and otherwise returns what reasoning from it showed.
func (w *Workspace) SetEvidence(ctx context.Context, description string, evidence reasoner.Evidence) (reasoner.Circumstances, error) {
	result, old := &reasoner.Result{}, w.now.evidence
	adds := func(list, before []string) bool {
		return slices.ContainsFunc(list, func(statement string) bool { return !slices.Contains(before, statement) })
	}
	if adds(evidence.Given, old.Given) || adds(evidence.Assume, old.Assume) {
		var err error
		if result, err = w.model.Query(ctx, reasoner.Query{Evidence: evidence}); err != nil {
			return reasoner.Circumstances{}, err
		}
	}
	w.history = append(w.history, step{description, w.now})
	w.now.evidence = evidence
	return result.Circumstances, nil
}

// Undo takes back the last edits, at most n, and describes them, latest first.
func (w *Workspace) Undo(ctx context.Context, n int) (undone []string, err error) {
	if len(w.history) == 0 {
		return nil, errors.New("there is nothing to undo")
	}
	kept := max(len(w.history)-n, 0)
	if earlier := w.history[kept].before; earlier.hasStatementsOf(w.now) {
		w.now = earlier
	} else if err := w.become(ctx, earlier); err != nil {
		return nil, err
	}
	for _, s := range slices.Backward(w.history[kept:]) {
		undone = append(undone, s.description)
	}
	w.history = slices.Delete(w.history, kept, len(w.history))
	return undone, nil
}

// edit makes next the present state, as one step to undo.
func (w *Workspace) edit(ctx context.Context, description string, next state) error {
	before := w.now
	if err := w.become(ctx, next); err != nil {
		return err
	}
	w.history = append(w.history, step{description, before})
	if next.reading != before.reading {
		w.forgetOldReadings()
	}
	return nil
}

// editRereading is edit, with the files read anew.
func (w *Workspace) editRereading(ctx context.Context, description string, next state, paths []string) ([]string, error) {
	next, notes, err := w.reread(ctx, next, paths)
	if err == nil {
		err = w.edit(ctx, description, next)
	}
	if err != nil {
		return nil, err
	}
	return notes, nil
}

func (w *Workspace) become(ctx context.Context, next state) error {
	o, err := next.ontology(ctx)
	if err != nil {
		return err
	}
	model, err := reasoner.Compile(ctx, o, w.options)
	if err != nil {
		return err
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	w.now, w.model = next, model
	return nil
}

func (w *Workspace) forgetOldReadings() {
	readings := map[*reading]bool{}
	for i, s := range slices.Backward(w.history) {
		if readings[s.before.reading] = true; len(readings) > maxReadings {
			w.history = slices.Delete(w.history, 0, i+1)
			return
		}
	}
}
