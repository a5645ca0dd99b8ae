package parser

import (
	"context"
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/bko/bko/bko"
)

// An Entry is text typed at a prompt, sorted by what to do with it.
type Entry struct {
	Kind EntryKind
	// Question and Given are the two sides of P(question | given), for
	// [Resolver.Question]. Given may be empty.
	Question, Given string
}

// EntryKind says what an [Entry] is.
type EntryKind uint8

// The kinds of entry.
const (
	BlankEntry      EntryKind = iota // nothing, or a comment
	StatementEntry                   // for [Resolver.Add], which says what is wrong with it if anything is
	QuestionEntry                    // P(…) without a number
	UnfinishedEntry                  // a block that is still open: add a line and classify again
)

// Classify sorts one or more lines of the rule language.
func Classify(text string) Entry {
	var l lexer
	var entry Entry
	open := 0
	for line := range lines(text) {
		tokens := l.lex(line, 0)
		if len(tokens) == 1 {
			continue
		}
		if entry.Kind == BlankEntry {
			entry = classifyLine(line, tokens)
		} else {
			entry = Entry{Kind: StatementEntry}
		}
		if key := tokens[0].key; open > 0 || key == "source" || key == "table" {
			open += braceBalance(tokens)
		}
	}
	if open > 0 {
		return Entry{Kind: UnfinishedEntry}
	}
	return entry
}

func classifyLine(line string, tokens []token) Entry {
	if n := len(tokens); n > 2 && tokens[n-2].kind == invalidToken && tokens[n-2].text == "?" {
		tokens = append(tokens[:n-2], tokens[n-1])
	}
	node := parseStatement(tokens).statement
	if node == nil || node.Rule == nil || node.Rule.Chance != nil {
		return Entry{Kind: StatementEntry}
	}
	between := func(from, to int) string { return strings.TrimSpace(line[tokens[from].end:tokens[to].start]) }
	opening, closing := 1, len(tokens)-2
	if bar := slices.IndexFunc(tokens, func(t token) bool { return t.key == "|" }); bar >= 0 {
		return Entry{QuestionEntry, between(opening, bar), between(bar, closing)}
	}
	return Entry{Kind: QuestionEntry, Question: between(opening, closing)}
}

// Add reads statements into the resolver's ontology, finding their names at once.
// They get the origins of text whose first line is at. On an error the ontology
// is as it was. It cannot import files or read tables, and must not run beside
// any other use of the ontology.
func (r *Resolver) Add(ctx context.Context, text string, at bko.Origin) error {
	r.Update()
	trial := bko.NewOntology()
	trial.Terms, trial.Files = r.o.Terms.Fork(), r.o.Files
	trial.Sources, trial.Prefixes = slices.Clone(r.o.Sources), maps.Clone(r.o.Prefixes)
	reader, err := r.read(ctx, trial, text, at)
	if err != nil {
		return err
	}
	reader.texts[at.File] = strings.Repeat("\n", int(max(at.Line, 1)-1)) + text
	if errs := reader.checkLetters(r.ready()); errs != nil {
		return errors.Join(errs...)
	}
	axioms := len(r.o.Axioms)
	if reader, err = r.read(context.WithoutCancel(ctx), r.o, text, at); err != nil {
		return err
	}
	reader.settleRoles(&r.census, r.o.Axioms[axioms:])
	if len(trial.Labels) > 0 {
		r.indexed.labels = -1
	}
	r.Update()
	return nil
}

func (r *Resolver) read(ctx context.Context, o *bko.Ontology, text string, at bko.Origin) (*Reader, error) {
	reader := NewReader(o, nil)
	reader.resolver, reader.formats[at.File] = r, ruleFormat
	s := newScript(ctx, reader, at.File)
	s.number = max(at.Line, 1) - 1
	return reader, s.run(text)
}
