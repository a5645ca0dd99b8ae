package workspace

import (
	"cmp"
	"context"
	"errors"
	"iter"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bko/bko/bko"
	"github.com/bko/bko/dl"
	"github.com/bko/bko/parser"
	"github.com/bko/bko/reasoner"
)

// A state is all that a model is built from. Statements are numbered from 1:
// those of the reading, then those typed. Retracting one leaves a gap.
type state struct {
	reading  *reading
	typed    []*entry
	changes  map[int]change // by number; shared between states, so never written to
	evidence reasoner.Evidence
}

// A change retracts a statement, or else gives it another probability.
type change struct {
	retracts bool
	chance   bko.Chance
}

func (s state) isRetracted(number int) bool { return s.changes[number].retracts }

func (s state) hasStatementsOf(other state) bool {
	return s.reading == other.reading && slices.Equal(s.typed, other.typed) && maps.Equal(s.changes, other.changes)
}

// entries yields the typed entries of which something is left, each with its first number.
func (s state) entries() iter.Seq2[int, *entry] {
	return func(yield func(int, *entry) bool) {
		first := s.reading.size() + 1
		for _, e := range s.typed {
			left := 0
			for left < e.size() && s.isRetracted(first+left) {
				left++
			}
			if left < e.size() && !yield(first, e) {
				return
			}
			first += e.size()
		}
	}
}

// script returns the entries that read files, or else the others, each at its line.
func (s state) script(readFiles bool) string {
	var text strings.Builder
	line := 1
	for _, e := range s.entries() {
		if e.readsFiles == readFiles {
			text.WriteString(strings.Repeat("\n", e.Line-line))
			text.WriteString(e.Text)
			line = e.Line + strings.Count(e.Text, "\n")
		}
	}
	return text.String()
}

// ontology puts the typed text after the files, as if it were one more, and makes the changes.
func (s state) ontology(ctx context.Context) (*bko.Ontology, error) {
	o := branch(s.reading.ontology)
	file, reader, text := o.AddFile(Typed), parser.NewReader(o, nil), s.script(false)
	if err := reader.Read(ctx, strings.NewReader(text), file); err != nil {
		return nil, err
	}
	if len(s.changes) > 0 {
		gone := [...]map[int]bool{ruleKind: {}, axiomKind: {}, tableKind: {}}
		for number, held := range s.numbered(slotsOf(o)) {
			switch c, changed := s.changes[number]; {
			case c.retracts:
				gone[held.kind][held.index] = true
			case changed && held.kind == ruleKind:
				o.Rules[held.index].Chance, o.Rules[held.index].Asserted = c.chance, false
			case changed:
				o.Axioms[held.index].Chance = c.chance
			}
		}
		o.Rules, o.Axioms, o.Tables = without(o.Rules, gone[ruleKind]), without(o.Axioms, gone[axiomKind]), without(o.Tables, gone[tableKind])
	}
	if text == "" && len(s.changes) == 0 {
		return o, nil
	}
	return o, s.finish(ctx, o, reader)
}

// finish settles the names of the whole ontology. A typed statement can show what an
// earlier one means, as `symmetric knows` shows that the 2 in `1 knows 2` is a name.
func (s state) finish(ctx context.Context, o *bko.Ontology, reader *parser.Reader) (err error) {
	earlier := o.Notices
	// The reader only reconsiders files that it has met, so it meets them as empty ones.
	for id, f := range s.reading.files {
		switch extension := filepath.Ext(strings.TrimSuffix(strings.ToLower(f.path), ".gz")); {
		case f.isRules:
			err = errors.Join(err, reader.Read(ctx, strings.NewReader(""), bko.FileID(id)))
		case extension == ".csv", extension == ".tsv":
			err = errors.Join(err, reader.ReadAssertions(ctx, strings.NewReader("individual,class\n"), bko.FileID(id)))
		}
	}
	o.Notices = nil
	err = errors.Join(err, reader.Finish())
	o.Notices = slices.Concat(earlier, slices.DeleteFunc(o.Notices, func(remark bko.Remark) bool { return slices.Contains(earlier, remark) }))
	return err
}

// A holding is what a number stands for: a statement, or an entry that has none of its own.
type holding struct {
	slot
	entry *entry
}

// numbered pairs numbers with the slots of an ontology that was built from the
// state, whether the retracted statements are still in it or not.
func (s state) numbered(slots []slot) iter.Seq2[int, holding] {
	return func(yield func(int, holding) bool) {
		stated := s.reading.size()
		for _, e := range s.entries() {
			stated += len(e.lines)
		}
		skipsRetracted := len(slots) < stated
		run := func(first, count int) bool {
			for number := first; number < first+count; number++ {
				if skipsRetracted && s.isRetracted(number) {
					continue
				}
				if !yield(number, holding{slot: slots[0]}) {
					return false
				}
				slots = slots[1:]
			}
			return true
		}
		if !run(1, s.reading.size()) {
			return
		}
		for first, e := range s.entries() {
			if len(e.lines) == 0 && !yield(first, holding{entry: e}) || !run(first, len(e.lines)) {
				return
			}
		}
	}
}

// A slot is where an ontology keeps a statement.
type slot struct {
	bko.Origin
	kind  statementKind
	index int
}

type statementKind uint8

const (
	ruleKind statementKind = iota
	axiomKind
	tableKind
)

// slotsOf lists the statements of an ontology in the order they were written.
func slotsOf(o *bko.Ontology) []slot {
	slots := make([]slot, 0, len(o.Rules)+len(o.Axioms)+len(o.Tables))
	for i := range o.Rules {
		slots = append(slots, slot{o.Rules[i].Origin, ruleKind, i})
	}
	for i := range o.Axioms {
		slots = append(slots, slot{o.Axioms[i].Origin, axiomKind, i})
	}
	for i := range o.Tables {
		slots = append(slots, slot{o.Tables[i].Origin, tableKind, i})
	}
	slices.SortFunc(slots, func(a, b slot) int {
		return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line), cmp.Compare(a.kind, b.kind), cmp.Compare(a.index, b.index))
	})
	return slots
}

func without[S any](statements []S, indexes map[int]bool) []S {
	kept := statements[:0]
	for i := range statements {
		if !indexes[i] {
			kept = append(kept, statements[i])
		}
	}
	return kept
}

// branch returns a copy of an ontology that can be read into and compiled without changing the original.
func branch(original *bko.Ontology) *bko.Ontology {
	o := &bko.Ontology{
		Terms: original.Terms.Fork(), Vote: original.Vote,
		Rules: slices.Clone(original.Rules), Axioms: slices.Clone(original.Axioms), Tables: slices.Clone(original.Tables),
		Variables: slices.Clone(original.Variables), Sources: slices.Clone(original.Sources), Files: slices.Clone(original.Files),
		Prefixes: maps.Clone(original.Prefixes), Labels: maps.Clone(original.Labels), Aliases: maps.Clone(original.Aliases),
		Unused: slices.Clone(original.Unused), Notices: slices.Clone(original.Notices),
	}
	// Finding names rewrites statements in place.
	for i := range o.Rules {
		r := &o.Rules[i]
		r.Conditions, r.Unless = slices.Clone(r.Conditions), slices.Clone(r.Unless)
	}
	for i := range o.Axioms {
		a := &o.Axioms[i]
		a.Args, a.Body, a.Head = slices.Clone(a.Args), slices.Clone(a.Body), slices.Clone(a.Head)
	}
	for t := dl.Term(o.Terms.Len() - 1); t >= 0; t-- {
		o.Declare(t, original.Declared(t))
	}
	return o
}
