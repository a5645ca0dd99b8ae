package workspace

import (
	"context"
	"iter"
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
	exact, loose, err := w.match(ctx, written)
	if exact == nil && anyChance {
		return loose, err
	}
	return exact, err
}

// Alike returns the statements that differ from a text in nothing but their probability, if in that.
func (w *Workspace) Alike(ctx context.Context, text string) ([]Statement, error) {
	exact, loose, err := w.match(ctx, text)
	if numbers := slices.Concat(exact, loose); len(numbers) > 0 {
		return slices.Collect(w.statementsWhere(func(number int, _ holding) bool { return slices.Contains(numbers, number) })), nil
	}
	return nil, err
}

// match returns the numbers of the statements that a text has: with the same probability, and with another.
func (w *Workspace) match(ctx context.Context, text string) (exact, loose []int, err error) {
	live := w.model.Ontology()
	o := branch(live)
	if err := parser.NewResolver(o).Add(ctx, text, bko.Origin{}); err != nil {
		return nil, nil, err
	}
	for number, held := range w.now.numbered(slotsOf(live)) {
		if held.entry != nil {
			continue
		}
		same, sameChance := held.isAmong(live, o.Rules[len(live.Rules):], o.Axioms[len(live.Axioms):])
		if same && sameChance {
			exact = append(exact, number)
		} else if same {
			loose = append(loose, number)
		}
	}
	return exact, loose, nil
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
