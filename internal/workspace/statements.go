package workspace

import (
	"context"
	"fmt"
	"iter"
	"maps"
	"slices"
	"strings"

	"github.com/bko/bko/bko"
	"github.com/bko/bko/parser"
)

// A Statement is one that the model was given. A typed directive counts as one too.
type Statement struct {
	// Number stays the same until files are read again.
	Number int
	// Text is in the rule language, and Label the same with labels for names.
	Text, Label string
	Source      string
	bko.Position
}

// Len returns how many rules, axioms and tables the model has.
func (w *Workspace) Len() int {
	o := w.model.Ontology()
	return len(o.Rules) + len(o.Axioms) + len(o.Tables)
}

// Statements yields the statements of the files, in order, and then those that were typed.
func (w *Workspace) Statements() iter.Seq[Statement] {
	return w.statementsWhere(func(int, holding) bool { return true })
}

func (w *Workspace) statementsWhere(wanted func(number int, held holding) bool) iter.Seq[Statement] {
	return func(yield func(Statement) bool) {
		o := w.model.Ontology()
		resolver := parser.NewResolver(o)
		short, labelled := resolver.Printer(o.Terms, parser.ShortNames), resolver.Printer(o.Terms, parser.Labels)
		for number, held := range w.now.numbered(slotsOf(o)) {
			if !wanted(number, held) {
				continue
			}
			s := Statement{Number: number}
			if e := held.entry; e != nil {
				s.Text, s.Position = e.description(), bko.Position{File: Typed, Line: e.Line}
			} else {
				s.Text, s.Source, s.Position = held.text(o, short), o.Sources[held.Source].Name, o.Position(held.Origin)
			}
			if s.Label = s.Text; held.entry == nil && len(o.Labels) > 0 {
				s.Label = held.text(o, labelled)
			}
			if !yield(s) {
				return
			}
		}
	}
}

func (s slot) text(o *bko.Ontology, printer *parser.Printer) string {
	switch s.kind {
	case ruleKind:
		return printer.Rule(o.Rules[s.index])
	case axiomKind:
		return printer.Axiom(o.Axioms[s.index])
	}
	table := &o.Tables[s.index]
	text, separator := "the table of "+printer.Term(table.Variable.Name), " given "
	for _, parent := range table.Parents {
		text, separator = text+separator+printer.Term(parent.Name), ", "
	}
	return text
}

// Find returns the numbers of the statements that say what a text says, however
// they are spelt. A text without a probability finds one with any, unless it is there as certain.
func (w *Workspace) Find(ctx context.Context, text string) ([]int, error) {
	for first, e := range w.now.entries() {
		if len(e.lines) == 0 && e.description() == text {
			return []int{first}, nil
		}
	}
	written, anyChance := text, !strings.HasPrefix(strings.ToUpper(text), "P(")
	if parser.Classify(text).Kind == parser.QuestionEntry {
		written, anyChance = text+" = 1", true
	}
	live := w.model.Ontology()
	o := branch(live)
	if err := parser.NewResolver(o).Add(ctx, written, bko.Origin{}); err != nil {
		return nil, err
	}
	var exact, loose []int
	for number, held := range w.now.numbered(slotsOf(live)) {
		if held.entry != nil {
			continue
		}
		same, sameChance := held.isAmong(live, o.Rules[len(live.Rules):], o.Axioms[len(live.Axioms):])
		if same && sameChance {
			exact = append(exact, number)
		} else if same && anyChance {
			loose = append(loose, number)
		}
	}
	if exact == nil {
		return loose, nil
	}
	return exact, nil
}

func (s slot) isAmong(o *bko.Ontology, rules []bko.Rule, axioms []bko.Axiom) (same, sameChance bool) {
	switch s.kind {
	case ruleKind:
		own := &o.Rules[s.index]
		at := slices.IndexFunc(rules, func(r bko.Rule) bool {
			return own.Conclusion == r.Conclusion && slices.Equal(own.Conditions, r.Conditions) && slices.Equal(own.Unless, r.Unless)
		})
		return at >= 0, at >= 0 && own.P == rules[at].P
	case axiomKind:
		own := &o.Axioms[s.index]
		at := slices.IndexFunc(axioms, func(a bko.Axiom) bool {
			return own.Kind == a.Kind && slices.Equal(own.Args, a.Args) && slices.Equal(own.Body, a.Body) && slices.Equal(own.Head, a.Head)
		})
		return at >= 0, at >= 0 && own.P == axioms[at].P
	}
	return false, false
}

// A Range is the statements with the numbers From to To.
type Range struct{ From, To int }

// Has reports whether a number is in the range.
func (r Range) Has(number int) bool { return r.From <= number && number <= r.To }

// Retract takes statements out of the model, as one edit, and returns them.
func (w *Workspace) Retract(ctx context.Context, description string, ranges []Range) (retracted []Statement, notes []string, err error) {
	next, used := w.now, make([]bool, len(ranges))
	next.retracted = map[int]bool{}
	maps.Copy(next.retracted, w.now.retracted)
	retracted = slices.Collect(w.statementsWhere(func(number int, _ holding) bool {
		for i, r := range ranges {
			if r.Has(number) {
				next.retracted[number], used[i] = true, true
			}
		}
		return next.retracted[number]
	}))
	if i := slices.Index(used, false); i >= 0 {
		return nil, nil, fmt.Errorf("there is no statement %d; `list` shows the numbers", ranges[i].From)
	}
	if next.script(true) == next.reading.script {
		err = w.edit(ctx, description, next)
	} else {
		notes, err = w.editRereading(ctx, description, next, w.Paths())
	}
	return retracted, notes, err
}
