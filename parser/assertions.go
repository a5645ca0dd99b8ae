package parser

import (
	"context"
	"errors"
	"io"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/bko/bko/bko"
	"github.com/bko/bko/dl"
	"github.com/bko/bko/internal/grow"
	"github.com/bko/bko/parser/sheet"
)

// AssertionLayouts returns the sets of columns under which a table holds assertions.
func AssertionLayouts() [][]string {
	return [][]string{{"individual", "class"}, {"subject", "role", "object"}}
}

// An assertionTable reads memberships, links or both from the rows of a table.
type assertionTable struct {
	rows                *sheet.Reader
	member, link        []int // columns; nil if the table lacks one of them
	probability, source int
	missing, unweighted omissions
	// The classes, roles and sources met, as written and by their folded form.
	met    map[string]bool
	folded map[string]string
}

// ReadAssertions reads a CSV or TSV table with the columns of one or both of
// the [AssertionLayouts], and optionally `probability` and `source`.
func (r *Reader) ReadAssertions(ctx context.Context, text io.Reader, file bko.FileID) error {
	rows, err := sheet.NewReader(text, r.o.Files[file-1], AssertionLayouts()...)
	if err != nil {
		return err
	}
	r.formats[file] = tableFormat
	t := assertionTable{rows: rows, met: map[string]bool{}, folded: map[string]string{}}
	if err := t.findColumns(r, file); err != nil {
		return err
	}
	var errs []error
	count := 0
	for ; len(errs) < MaxErrors && ctx.Err() == nil && rows.Next(); count++ {
		if err := t.readRow(r, bko.Origin{File: file, Line: int32(rows.Line())}); err != nil {
			errs = append(errs, err)
		}
	}
	if count == 0 {
		r.notice(bko.Origin{File: file}, "the table has a header but no rows")
	}
	t.missing.report(r, "left out for a missing value")
	t.unweighted.report(r, "taken as certain for an empty probability")
	return errors.Join(append(errs, rows.Err(), ctx.Err())...)
}

func (t *assertionTable) findColumns(r *Reader, file bko.FileID) error {
	var used []int
	var errs []error
	find := func(names ...string) (columns []int) {
		if slices.ContainsFunc(names, func(name string) bool { return t.rows.Column(name) < 0 }) {
			return nil
		}
		for _, name := range names {
			column, err := t.rows.Require(name)
			columns, errs = append(columns, column), append(errs, err)
		}
		used = append(used, columns...)
		return columns
	}
	t.member, t.link = find(AssertionLayouts()[0]...), find(AssertionLayouts()[1]...)
	t.probability, t.source = append(find("probability"), -1)[0], append(find("source"), -1)[0]
	// Passing over a column of probabilities would make every row certain.
	if similar := max(t.rows.Similar("probability"), t.rows.Column("p", "confidence", "likelihood", "chance")); t.probability < 0 && similar >= 0 {
		return t.rows.Errorf("if the column %q holds the probabilities, call it `probability`; to leave it out, read the file in a `table` block",
			t.rows.Header()[similar])
	}
	for column, name := range t.rows.Header() {
		if !slices.Contains(used, column) && name != "" {
			r.notice(bko.Origin{File: file, Line: int32(t.rows.Line())}, "the column %q is not used", name)
		}
	}
	return errors.Join(errs...)
}

func (t *assertionTable) readRow(r *Reader, origin bko.Origin) (err error) {
	rows, terms := t.rows, r.o.Terms
	complete := func(columns []int) bool { return columns != nil && !slices.ContainsFunc(columns, rows.Missing) }
	isMember, isLink := complete(t.member), complete(t.link)
	rule := bko.Rule{Chance: bko.Certain, Origin: origin}
	switch probability := rows.Cell(t.probability); {
	case !isMember && !isLink, probability != "" && rows.Missing(t.probability):
		t.missing.add(origin)
		return nil
	case probability != "":
		if rule.Chance, err = parseChance(probability); err != nil {
			return rows.Errorf("%v", err)
		}
	case t.probability >= 0:
		t.unweighted.add(origin)
	}
	if !rows.Missing(t.source) {
		rule.Source = r.source(rows.Cell(t.source))
		t.noticeLookalike(r, "source", rows.Cell(t.source), origin)
	}
	word := func(text string, as use) (dl.Term, error) {
		name := terms.Word(text)
		switch as {
		case asIndividual:
			r.o.Declare(name, bko.UniqueName)
		case asClass:
			t.noticeLookalike(r, "class", text, origin)
		default:
			t.noticeLookalike(r, "role", text, origin)
		}
		return name, nil
	}
	if isMember {
		rule.Conclusion, _ = rowMembership(rows.Cell(t.member[0]), rows.Cell(t.member[1]), word)
		r.addRule(rule)
	}
	if isLink {
		if rule.Conclusion, err = rowLink(terms, rows, t.link, word); err != nil {
			return err
		}
		r.noteSpelling(rule.Conclusion.Object, rows.Cell(t.link[2]), origin)
		t.addLink(r, rule)
	}
	return nil
}

// noticeLookalike speaks up, once for a table, about `dog` beside `Dog`: they are two names.
func (t *assertionTable) noticeLookalike(r *Reader, what, name string, origin bko.Origin) {
	if t.folded == nil || t.met[name] {
		return
	}
	name = strings.Clone(name)
	t.met[name] = true
	key := what + strings.ToLower(norm.NFKC.String(strings.TrimSuffix(normalize(name), ".")))
	if earlier, ok := t.folded[key]; !ok {
		t.folded[key] = name
	} else if normalize(earlier) != normalize(name) {
		r.notice(origin, "the %s %q is not the %q of an earlier row; names differ unless they are spelt alike", what, name, earlier)
		t.folded = nil
	}
}

func (t *assertionTable) addLink(r *Reader, rule bko.Rule) {
	if a := rule.Conclusion; a.Predicate == dl.SubClassOf {
		axiom := dl.Axiom{Kind: dl.SubClass, Args: []dl.Term{a.Subject, a.Object}}
		r.o.Axioms = grow.Append(r.o.Axioms, bko.Axiom{Axiom: axiom, Chance: rule.Chance, Origin: rule.Origin})
		return
	}
	r.addRule(rule)
}
