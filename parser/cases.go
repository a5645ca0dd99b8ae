package parser

import (
	"context"
	"errors"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/bko/bko/bko"
	"github.com/bko/bko/dl"
	"github.com/bko/bko/parser/sheet"
)

// A Case is what a table observes of one individual.
type Case struct {
	Name         string // as written; the number of the row if the table names no one
	Individual   dl.Term
	Line         int // of its first row
	Observations []dl.Atom
	Lines        []int // of each observation
	// Err is what is wrong with its rows. Such a case must not be answered.
	Err error
}

var (
	idColumns    = [...]string{"individual", "subject", "case", "id", "patient"}
	truthColumns = [...]string{"value", "observed", "present", "holds", "truth", "true"}
)

// A caseTable reads the rows of a table into cases.
type caseTable struct {
	resolver  *Resolver
	terms     *dl.Terms
	rows      *sheet.Reader
	id        int
	idIsGuess bool // the first column, for being nothing else
	// observers each read one observation from a row, if it is there.
	observers []func(individual dl.Term) (a dl.Atom, observed bool, err error)
}

// ReadCases reads a table of observations, in the order that individuals first
// appear; name is for messages. Names are found as in [Resolver.Question].
//
// A long table has the columns `individual, class`, `subject, role, object` or
// `individual, variable, state`, and may have a column `value` of true and false.
// A wide table has a column for each class, role or named variable.
func (r *Resolver) ReadCases(ctx context.Context, text io.Reader, name string, terms *dl.Terms) ([]Case, error) {
	rows, err := openCases(text, name)
	if err != nil {
		return nil, err
	}
	t := caseTable{resolver: r, terms: terms, rows: rows, id: rows.Column(idColumns[:]...)}
	if err = t.planLong(); err == nil && t.observers == nil {
		err = t.planWide()
	}
	if err != nil {
		return nil, err
	}
	var cases []Case
	index := map[dl.Term]int{}
	for count := 1; ctx.Err() == nil && rows.Next(); count++ {
		c := t.newCase(count)
		i, known := index[c.Individual]
		if known && t.idIsGuess { // more likely a misspelt class or variable
			return nil, t.unknownColumn(rows.Header()[t.id])
		}
		if !known || c.Err != nil {
			i, cases = len(cases), append(cases, c)
			index[c.Individual] = i
		}
		t.observe(&cases[i])
	}
	if err := errors.Join(rows.Err(), ctx.Err()); err != nil {
		return nil, err
	}
	if cases == nil {
		return nil, &bko.Error{Position: bko.Position{File: name}, Message: "the table has a header but no cases"}
	}
	return cases, nil
}

// openCases finds the header by a column of ids, or else by its looks.
func openCases(text io.Reader, name string) (*sheet.Reader, error) {
	var whole strings.Builder
	if _, err := io.Copy(&whole, text); err != nil {
		return nil, &bko.Error{Position: bko.Position{File: name}, Message: err.Error()}
	}
	var layouts [][]string
	for _, id := range idColumns {
		layouts = append(layouts, []string{id})
	}
	if rows, err := sheet.NewReader(strings.NewReader(whole.String()), name, layouts...); err == nil {
		return rows, nil
	}
	return sheet.NewReader(strings.NewReader(whole.String()), name)
}

func (t *caseTable) newCase(count int) (c Case) {
	c.Name, c.Line = strconv.Itoa(count), t.rows.Line()
	if t.id < 0 {
		c.Individual = t.terms.Word("case " + c.Name)
	} else if c.Name = t.rows.Cell(t.id); c.Name == "" {
		c.Err = t.rows.Errorf("the column %q is empty", t.rows.Header()[t.id])
	} else {
		c.Individual, c.Err = t.name(unbracket(c.Name), asIndividual)
	}
	return c
}

func (t *caseTable) observe(c *Case) {
	for _, observer := range t.observers {
		switch a, observed, err := observer(c.Individual); {
		case err != nil && c.Err == nil:
			c.Err = err
		case err == nil && observed:
			c.Observations, c.Lines = append(c.Observations, a), append(c.Lines, t.rows.Line())
		}
	}
}

func (t *caseTable) name(text string, as use) (dl.Term, error) {
	name, err := t.resolver.find(t.terms, text, as)
	if err != nil {
		return dl.None, t.rows.Errorf("%v", err)
	}
	return name, nil
}

func (t *caseTable) planLong() error {
	rows := t.rows
	truth := rows.Column(truthColumns[:]...)
	used := []int{t.id, truth}
	plan := func(read func(columns []int) (dl.Atom, error), names ...string) {
		columns := make([]int, len(names))
		for i, name := range names {
			columns[i] = rows.Column(name)
		}
		if t.id < 0 || slices.Contains(columns, -1) {
			return
		}
		used = append(used, columns...)
		t.observers = append(t.observers, func(dl.Term) (a dl.Atom, observed bool, err error) {
			if slices.ContainsFunc(columns, rows.Missing) {
				return a, false, nil
			}
			if a, err = read(columns); err != nil || truth < 0 {
				return a, true, err
			}
			return t.signed(a, truth)
		})
	}
	if class := rows.Column("class"); class >= 0 && t.kindOf(rows.Header()[class]) != asVariable { // many networks have a variable of that name
		plan(func(c []int) (dl.Atom, error) { return rowMembership(rows.Cell(t.id), rows.Cell(c[0]), t.name) }, "class")
	}
	plan(func(c []int) (dl.Atom, error) {
		a, err := rowLink(t.terms, rows, []int{t.id, c[0], c[1]}, t.name)
		if err == nil && a.IsLink() {
			a.Object, err = t.object(a.Predicate, c[1])
		}
		return a, err
	}, "role", "object")
	plan(func(c []int) (dl.Atom, error) { return t.state(rows.Cell(c[0]), c[1]), nil }, "variable", "state")
	if t.observers == nil {
		return nil
	}
	if column := rows.Column("probability"); column >= 0 {
		return rows.Errorf("observations are true or false, and have no probability; remove that column")
	}
	if truth < 0 {
		t.guardUnused(used)
	}
	return nil
}

// guardUnused fails a case that another column denies, since passing over that would affirm it.
func (t *caseTable) guardUnused(used []int) {
	for column, header := range t.rows.Header() {
		if slices.Contains(used, column) {
			continue
		}
		t.observers = append(t.observers, func(dl.Term) (a dl.Atom, observed bool, err error) {
			if holds, isTruth := parseTruth(t.rows.Cell(column)); isTruth && !holds {
				err = t.rows.Errorf("if the column %q says whether an observation holds, call it `value`; otherwise remove it", header)
			}
			return a, false, err
		})
	}
}

func (t *caseTable) planWide() error {
	for column, header := range t.rows.Header() {
		kind := t.kindOf(header)
		if t.id < 0 && column == 0 && kind == 0 {
			t.id, t.idIsGuess = 0, true
		}
		if column == t.id {
			continue
		}
		if kind == 0 {
			return t.unknownColumn(header)
		}
		name, err := t.name(unbracket(header), kind)
		if err != nil && kind != asVariable {
			return err
		}
		t.observers = append(t.observers, func(individual dl.Term) (a dl.Atom, observed bool, err error) {
			switch {
			case kind == asClass:
				return t.signed(dl.Member(individual, name), column)
			case kind == asVariable:
				a = t.state(header, column)
				isState := t.resolver.ready().of(a.Object)&asState != 0
				return a, isState || !t.rows.Missing(column), nil
			case t.rows.Missing(column):
				return a, false, nil
			}
			object, err := t.object(name, column)
			return dl.Link(individual, name, object), true, err
		})
	}
	return nil
}

func (t *caseTable) unknownColumn(header string) error {
	return t.rows.Errorf("the column %q is no class, role or named variable of the model; "+
		"a table of cases has such columns beside `individual`, or else `individual, class` or `subject, role, object`", header)
}

// kindOf returns what the model has of a name: a named variable, a class, a role or nothing.
func (t *caseTable) kindOf(name string) use {
	census := t.resolver.ready()
	if census.of(t.terms.Find(dl.Word, normalize(name)))&asVariable != 0 {
		return asVariable
	}
	for _, kind := range [...]use{asClass, asRole} {
		if found, err := t.resolver.find(t.terms, unbracket(name), kind); err != nil || census.of(found).fits(kind) {
			return kind
		}
	}
	return 0
}

func (t *caseTable) state(variable string, column int) dl.Atom {
	return dl.State(t.terms.Word(normalize(variable)), t.terms.Word(normalize(t.rows.Cell(column))))
}

// object reads a cell as its role requires.
func (t *caseTable) object(role dl.Term, column int) (dl.Term, error) {
	census, text := t.resolver.ready(), t.rows.Cell(column)
	numeral, err := t.rows.Numeral(column)
	if err != nil {
		return dl.None, err
	}
	value := cellValue(t.terms, numeral)
	if census.takesValues(role) {
		datatype := census.datatypes[role]
		if value != dl.None && datatype != dl.XSD+"string" {
			text = numeral
		}
		if datatype != "" || value == dl.None {
			return t.terms.Literal(text, datatype), nil
		}
	}
	if value == dl.None || census.takesIndividuals(role) {
		return t.name(unbracket(text), asIndividual)
	}
	return value, nil
}

// signed applies the true or false of a column to a.
func (t *caseTable) signed(a dl.Atom, column int) (dl.Atom, bool, error) {
	text := t.rows.Cell(column)
	holds, isTruth := parseTruth(text)
	if !isTruth && !t.rows.Missing(column) && text != "?" && !strings.EqualFold(text, "unknown") {
		return a, false, t.rows.Errorf("the column %q needs true, false or nothing, but has %.40q", t.rows.Header()[column], text)
	}
	a.Negated = a.Negated == holds
	return a, isTruth, nil
}

func parseTruth(text string) (holds, ok bool) {
	switch strings.ToLower(text) {
	case "true", "t", "yes", "y", "1", "1.0", "x", "+", "present", "positive":
		return true, true
	case "false", "f", "no", "n", "0", "0.0", "absent", "negative":
		return false, true
	}
	return false, false
}
