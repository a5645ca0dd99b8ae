package workspace

import (
	"context"
	"slices"
	"strings"

	"github.com/bko/bko/bko"
	"github.com/bko/bko/dl"
)

// Typed is the file that errors and explanations place typed statements in.
const Typed = "<stdin>"

// maxSingleFacts is about where building the model once gets cheaper than adding facts one by one.
const maxSingleFacts = 1000

// An Entry is a line or a block in the rule language.
type Entry struct {
	Text string
	// Line is where it starts in the input. Each entry must start after the last one ended.
	Line int
	// SkipBadLines keeps the rest of a block that has a bad line.
	SkipBadLines bool
}

// An entry has been found to be well-formed.
type entry struct {
	Entry
	// lines has, for each of its statements, the line in Text from 1. It is empty if the entry reads files.
	lines      []int
	readsFiles bool
	// isFact says that it is one statement without conditions, which has no bearing on how others are read.
	isFact bool
	// changesNames says that it makes later entries read differently.
	changesNames bool
	savedTo      string
}

// size is how many numbers the entry takes.
func (e *entry) size() int { return max(len(e.lines), 1) }

// Add adds entries in order, each as an edit of its own. It leaves out those that
// fail, and returns their errors with any new notices. Many entries at once cost little more than one.
func (w *Workspace) Add(ctx context.Context, entries ...Entry) (notes []string, failures []error) {
	a := addition{w: w, ctx: ctx}
	known := w.model.Ontology().Notices
	var batch []*entry
	for _, raw := range entries {
		e, err := a.examine(raw)
		if err != nil || e.readsFiles || len(a.scratch.Prefixes) > len(w.model.Ontology().Prefixes) {
			// Errors stay in order, and later entries get to know new prefixes.
			a.addAll(batch)
			a.addOne(raw)
			batch, a.scratch = nil, nil
		} else {
			batch = append(batch, e)
		}
	}
	a.addAll(batch)
	o := w.model.Ontology()
	for _, remark := range o.Notices {
		if !slices.ContainsFunc(known, func(old bko.Remark) bool { return old.Message == remark.Message }) {
			a.notes = append(a.notes, o.Describe(remark))
		}
	}
	if ctx.Err() != nil && len(a.failures) > 0 {
		return a.notes, []error{context.Cause(ctx)}
	}
	return a.notes, a.failures
}

// An addition is one call of [Workspace.Add].
type addition struct {
	w   *Workspace
	ctx context.Context
	// scratch serves from one plain entry to the next, which spares parsing each shape of line anew.
	scratch  *outline
	notes    []string
	failures []error
}

func (a *addition) examine(raw Entry) (*entry, error) {
	first := strings.ToLower(strings.TrimSpace(raw.Text))
	isDirective := func(keyword string) bool { return strings.HasPrefix(first, keyword) }
	if a.scratch == nil || len(a.scratch.Sources) > 1 || isDirective("vote") {
		a.scratch = a.w.newOutline(".")
	}
	o := a.scratch
	o.Rules, o.Axioms, o.references = o.Rules[:0], o.Axioms[:0], nil
	if err := o.read(a.ctx, raw.Text, Typed, raw.Line); err != nil {
		a.scratch = nil
		return nil, err
	}
	e := &entry{Entry: raw, readsFiles: len(o.references) > 0}
	if !e.readsFiles {
		for _, s := range slotsOf(o.Ontology) {
			e.lines = append(e.lines, int(s.Line))
		}
	}
	e.isFact = len(e.lines) == 1 && len(o.Rules) == 1 && len(o.Sources) == 1 && !strings.Contains(raw.Text, "\n") && a.isFact(&o.Rules[0])
	e.changesNames = len(e.lines) == 0 && (isDirective("names") || isDirective("prefix") && len(o.Prefixes) == len(a.w.model.Ontology().Prefixes))
	return e, nil
}

func (a *addition) isFact(rule *bko.Rule) bool {
	terms, atom, model := a.scratch.Terms, rule.Conclusion, a.w.model
	isName := func(t dl.Term) bool { return terms.Kind(t).IsName() }
	if len(rule.Conditions)+len(rule.Unless) > 0 || !isName(atom.Subject) {
		return false
	}
	// In `a equivalentTo b`, the use of a elsewhere decides between classes and roles.
	if atom.Predicate == dl.In {
		return isName(atom.Object) && model.KindOf(terms.Text(atom.Object))&bko.Role == 0
	}
	if !atom.IsLink() || !isName(atom.Predicate) || !isName(atom.Object) && terms.Kind(atom.Object) != dl.Literal {
		return false
	}
	return model.KindOf(terms.Text(atom.Predicate))&bko.Class == 0
}

// addAll halves a batch that fails, so that a few bad entries among many are found in a few tries.
func (a *addition) addAll(batch []*entry) {
	switch {
	case len(batch) == 0:
	case len(batch) == 1 || len(batch) <= maxSingleFacts && !slices.ContainsFunc(batch, func(e *entry) bool { return !e.isFact }):
		for _, e := range batch {
			a.addOne(e.Entry)
		}
	case a.build(batch) != nil:
		if a.ctx.Err() != nil {
			a.failures = append(a.failures, a.ctx.Err())
			return
		}
		a.addAll(batch[:len(batch)/2])
		a.addAll(batch[len(batch)/2:])
	}
}

func (a *addition) addOne(raw Entry) {
	a.scratch = nil
	e, err := a.examine(raw)
	switch {
	case err != nil:
	case e.isFact && a.isQuiet() && !slices.ContainsFunc(a.w.now.typed, func(e *entry) bool { return e.changesNames }):
		err = a.addFact(e)
	default:
		err = a.build([]*entry{e})
	}
	if err == nil {
		return
	}
	a.failures = append(a.failures, err)
	if rest := raw.withoutBadLines(err); raw.SkipBadLines && rest != raw {
		a.addOne(rest)
	}
}

// isQuiet reports whether a load would have nothing to say of the entry just
// examined, as it has of `Dog subClasOf Pet`.
func (a *addition) isQuiet() bool {
	return a.scratch.reader.Finish() == nil && len(a.scratch.Notices) == 0
}

func (a *addition) addFact(e *entry) error {
	w := a.w
	w.mu.Lock()
	defer w.mu.Unlock()
	if err := w.model.Add(a.ctx, e.Text, Typed, e.Line); err != nil {
		return err
	}
	w.history = append(w.history, step{e.description(), w.now})
	w.now.typed = append(w.now.typed, e)
	return nil
}

func (a *addition) build(batch []*entry) error {
	w, before, next := a.w, a.w.now, a.w.now
	next.typed = append(next.typed, batch...)
	if batch[0].readsFiles { // such an entry comes alone
		notes, err := w.editRereading(a.ctx, batch[0].description(), next, w.Paths())
		a.notes = append(a.notes, notes...)
		return err
	}
	if err := w.become(a.ctx, next); err != nil {
		return err
	}
	for i, e := range batch {
		next.typed = next.typed[:len(before.typed)+i]
		w.history = append(w.history, step{e.description(), next})
	}
	return nil
}

func (e Entry) description() string {
	first, _, isBlock := strings.Cut(strings.TrimSpace(e.Text), "\n")
	if isBlock {
		return first + " … }"
	}
	return first
}

// withoutBadLines makes comments of the lines inside a block that an error points at.
func (e Entry) withoutBadLines(err error) Entry {
	lines := strings.Split(e.Text, "\n")
	for _, placed := range placedErrors(err) {
		if i := placed.Line - e.Line; placed.File == Typed && i > 0 && i < len(lines)-1 {
			lines[i] = "# " + strings.TrimPrefix(lines[i], "# ")
		}
	}
	e.Text = strings.Join(lines, "\n")
	return e
}
