package bif

import (
	"slices"

	"github.com/bko/bko/bko"
	"github.com/bko/bko/parser/internal/network"
)

// A tableReader fills one table.
type tableReader struct {
	*reader
	table *bko.Table
	width int

	filled     []bool
	labels     []labels // of each parent
	fallback   []float64
	fallbackAt int
}

// labels are the states of a parent.
type labels struct {
	texts  []string
	last   int  // the state in the row before
	plain  bool // none has a character that would end a bare label
	parent bko.Variable
}

func (p *reader) probability(start int) error {
	family, err := p.family()
	if err != nil {
		return err
	}
	if !p.allDeclared && slices.ContainsFunc(family, func(name string) bool { return !p.network.Declared(name) }) {
		p.postponed = append(p.postponed, start)
		p.skipPast('}')
		return nil
	}
	table, err := p.network.NewTable(family, p.line(start))
	if err != nil {
		return err
	}
	t := tableReader{reader: p, table: table, width: len(table.Variable.States)}
	t.filled = make([]bool, len(table.Probabilities)/t.width)
	for _, parent := range table.Parents {
		l := labels{parent: parent, plain: true, texts: make([]string, len(parent.States))}
		for i, state := range parent.States {
			l.texts[i] = p.terms.Text(state)
			l.plain = l.plain && isBare(l.texts[i], endOfLabel)
		}
		t.labels = append(t.labels, l)
	}
	if err := p.body(t.entry); err != nil {
		return err
	}
	return t.complete(start)
}

// family reads "( variable | parents )", in which the bar and the commas are optional.
func (p *reader) family() (family []string, err error) {
	if !p.skip('(') {
		return nil, p.expected(`"("`)
	}
	for more := true; more; more = p.skip(',') || p.skip('|') {
		words, whole := p.names(endOfName)
		if len(words) > 1 && p.network.Declared(whole) {
			words = []string{whole}
		}
		if family = append(family, words...); len(family) > 1 && p.sees('|') {
			return nil, p.errorf(p.at, `expected one declared variable before "|"`)
		}
	}
	if len(family) == 0 || !p.skip(')') {
		return nil, p.expected(`a variable or ")"`)
	}
	return family, nil
}

func (t *tableReader) entry() error {
	start := t.at
	switch {
	case t.skip('('):
		return t.labelledRow(start)
	case t.keyword("table"):
		return t.flatTable(start)
	case t.fallback == nil && t.keyword("default"):
		t.fallback, t.fallbackAt = make([]float64, t.width), start
		return t.fill(t.fallback, start)
	}
	return t.expected(`a row such as "(yes) 0.2, 0.8;", "table", one "default" or "}"`)
}

// fill reads exactly as many numbers as entries has room for, and the end of the entry.
func (t *tableReader) fill(entries []float64, start int) error {
	count := t.numbers(entries)
	if !t.skip(';') && !t.sees('}') {
		return t.expected(`a probability or ";"`)
	}
	if count != len(entries) {
		return t.errorf(start, "expected %d probabilities for %s, found %d", len(entries), t.terms.Text(t.table.Variable.Name), count)
	}
	return nil
}

func (t *tableReader) row(index int) []float64 {
	return t.table.Probabilities[index*t.width:][:t.width]
}

// accept checks and scales a row that has just been filled from the entry at start.
func (t *tableReader) accept(row, start int, hint string) error {
	if t.filled[row] {
		return t.errorf(start, "the probabilities of %s are given twice", network.Describe(t.terms, t.table, row))
	}
	t.filled[row] = true
	return t.network.Scale(t.table, row, func() int { return t.line(start) }, hint)
}

func (t *tableReader) labelledRow(start int) error {
	row := 0
	for i := range t.labels {
		l := &t.labels[i]
		if err := t.label(l); err != nil {
			return err
		}
		row = row*len(l.texts) + l.last
		t.skip(',')
	}
	if !t.skip(')') {
		return t.expected(`")" after one state for each parent`)
	}
	if err := t.fill(t.row(row), start); err != nil {
		return err
	}
	return t.accept(row, start, "")
}

// label reads a state of a parent into l.last.
func (t *tableReader) label(l *labels) error {
	if state := t.bareLabel(l); state >= 0 {
		l.last = state
		t.advance(t.at + len(l.texts[state]))
		return nil
	}
	start := t.at
	text, _, ok := t.name(endOfLabel)
	if !ok {
		return t.expected("a state of " + t.terms.Text(l.parent.Name))
	}
	if l.last, ok = t.network.State(l.parent.Name, network.Word(t.terms, text)); !ok {
		return t.errorf(start, "%q is not a state of %s, whose states are %q", text, t.terms.Text(l.parent.Name), l.texts)
	}
	return nil
}

// bareLabel returns the state whose text comes next, or -1 if a lookup must decide.
func (t *tableReader) bareLabel(l *labels) int {
	comesNext := func(state int) bool {
		end := t.at + len(l.texts[state])
		return end > t.at && end <= len(t.text) && string(t.text[t.at:end]) == l.texts[state] && t.endsAt(end, endOfLabel)
	}
	if l.plain {
		// Rows mostly come in order.
		for _, state := range [...]int{l.last, l.last + 1, 0} {
			if state < len(l.texts) && comesNext(state) {
				return state
			}
		}
		return -1
	}
	longest := -1
	for state, text := range l.texts {
		if !t.sees('"') && comesNext(state) && (longest < 0 || len(text) > len(l.texts[longest])) {
			longest = state
		}
	}
	return longest
}

func (t *tableReader) flatTable(start int) error {
	entries := make([]float64, len(t.table.Probabilities))
	if err := t.fill(entries, start); err != nil {
		return err
	}
	hint := ""
	if len(t.labels) > 0 {
		hint = "; a table lists the variable's first state for every combination of parents, then its second"
	}
	for row := range t.filled {
		for state := range t.width {
			t.row(row)[state] = entries[state*len(t.filled)+row]
		}
		if err := t.accept(row, start, hint); err != nil {
			return err
		}
	}
	return nil
}

// complete gives the default to the rows that were left out.
func (t *tableReader) complete(start int) error {
	for row, filled := range t.filled {
		if filled {
			continue
		}
		if t.fallback == nil {
			return t.errorf(start, "the probabilities of %s are missing; add the row, or a default", network.Describe(t.terms, t.table, row))
		}
		copy(t.row(row), t.fallback)
		if err := t.accept(row, t.fallbackAt, ""); err != nil {
			return err
		}
	}
	return nil
}
