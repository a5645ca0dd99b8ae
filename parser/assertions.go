package parser

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/bko/bko/bko"
	"github.com/bko/bko/dl"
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
}

// ReadAssertions reads a CSV or TSV table with the columns of one or both of
// the [AssertionLayouts], and optionally `probability` and `source`.
func (r *Reader) ReadAssertions(ctx context.Context, text io.Reader, file bko.FileID) error {
	rows, err := sheet.NewReader(text, r.o.Files[file-1], AssertionLayouts()...)
	if err != nil {
		return err
	}
	r.formats[file] = tableFormat
	t := assertionTable{rows: rows}
	if err := t.findColumns(r.o, file); err != nil {
		return err
	}
	var errs []error
	for len(errs) < MaxErrors && ctx.Err() == nil && rows.Next() {
		if err := t.readRow(r, bko.Origin{File: file, Line: int32(rows.Line())}); err != nil {
			errs = append(errs, err)
		}
	}
	t.missing.notice(r.o, "left out for a missing value")
	t.unweighted.notice(r.o, "taken as certain for an empty probability")
	return errors.Join(append(errs, rows.Err(), ctx.Err())...)
}

func (t *assertionTable) findColumns(o *bko.Ontology, file bko.FileID) error {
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
			origin := bko.Origin{File: file, Line: int32(t.rows.Line())}
			o.Notices = append(o.Notices, bko.Remark{Origin: origin, Message: fmt.Sprintf("the column %q is not used", name)})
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
	}
	word := func(text string, as use) (dl.Term, error) {
		name := terms.Word(text)
		if as == asIndividual {
			r.o.Declare(name, bko.UniqueName)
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

func (t *assertionTable) addLink(r *Reader, rule bko.Rule) {
	if a := rule.Conclusion; a.Predicate == dl.SubClassOf {
		axiom := dl.Axiom{Kind: dl.SubClass, Args: []dl.Term{a.Subject, a.Object}}
		r.o.Axioms = appendDoubling(r.o.Axioms, bko.Axiom{Axiom: axiom, Chance: rule.Chance, Origin: rule.Origin})
		return
	}
	r.addRule(rule)
}

// A namer makes a term of the name in a cell.
type namer func(text string, as use) (dl.Term, error)

// rowMembership reads two cells as a membership, negated if the class starts with "not".
func rowMembership(individual, class string, name namer) (dl.Atom, error) {
	class, negated := cutNot(class)
	subject, err := name(unbracket(individual), asIndividual)
	if err != nil {
		return dl.Atom{}, err
	}
	object, err := name(unbracket(class), asClass)
	return dl.Atom{Subject: subject, Predicate: dl.In, Object: object, Negated: negated}, err
}

// rowLink reads the subject, role and object columns of a row.
func rowLink(terms *dl.Terms, rows *sheet.Reader, columns []int, name namer) (a dl.Atom, err error) {
	role, negated := cutNot(rows.Cell(columns[1]))
	ends := [2]use{asIndividual, asIndividual}
	switch role = unbracket(role); role {
	case "rdf:type", dl.RDF + "type":
		a.Predicate, ends[1] = dl.In, asClass
	case "sameAs", "owl:sameAs", dl.OWL + "sameAs":
		a.Predicate = dl.SameAs
	case "differentFrom", "owl:differentFrom", dl.OWL + "differentFrom":
		a.Predicate, negated = dl.SameAs, !negated
	case "subClassOf", "rdfs:subClassOf", dl.RDFS + "subClassOf":
		if a.Predicate, ends = dl.SubClassOf, [2]use{asClass, asClass}; negated {
			return a, rows.Errorf("an axiom cannot be negated")
		}
	default:
		numeral, err := rows.Numeral(columns[2])
		if err != nil {
			return a, err
		}
		if a.Predicate, err = name(role, asRole); err != nil {
			return a, err
		}
		a.Object = cellValue(terms, numeral)
	}
	a.Negated = negated
	if a.Subject, err = name(unbracket(rows.Cell(columns[0])), ends[0]); err == nil && a.Object == dl.None {
		a.Object, err = name(unbracket(rows.Cell(columns[2])), ends[1])
	}
	return a, err
}

// cellValue returns the number or truth value in a cell, or None. A numeral
// such as 007 is a name, since as a number it would lose its zeros.
func cellValue(terms *dl.Terms, text string) dl.Term {
	datatype := dl.NumeralDatatype(text)
	if datatype == "" || len(text) > 1 && text[0] == '0' && text[1] != '.' {
		return truthValue(terms, text)
	}
	return terms.Literal(text, datatype)
}

func cutNot(text string) (rest string, negated bool) {
	if len(text) > len("not ") && strings.EqualFold(text[:3], "not") && span(text[3:], isSpace) > 0 {
		return text[3+span(text[3:], isSpace):], true
	}
	if rest, negated = strings.CutPrefix(text, "¬"); negated && rest != "" {
		return strings.TrimSpace(rest), true
	}
	return text, false
}

// unbracket takes the brackets off a cell that holds an <iri>.
func unbracket(text string) string {
	if strings.HasPrefix(text, "<") && iriWidth(text) == len(text) && isAbsoluteIRI(text[1:len(text)-1]) {
		return text[1 : len(text)-1]
	}
	return text
}
