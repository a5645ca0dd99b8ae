package parser

import (
	"slices"
	"strings"

	"github.com/bko/bko/bko"
	"github.com/bko/bko/parser/sheet"
)

// A tableBlock holds the lines between `table "…" {` and `}`, which are carried
// out once for each row. They are parsed before any cell is put in, so a cell
// can never be a keyword or change what a line says.
type tableBlock struct {
	path    string
	origin  bko.Origin
	opened  place
	depth   int // of the script's blocks inside it
	steps   []step
	columns []string
}

// A step is one line of a table block. Without tokens it closes a source.
type step struct {
	at      place
	tokens  []token
	parsed  *syntax
	holes   []hole
	dropped bool // for a fault that no row can mend
}

// A hole is a token with placeholders: texts[0], the cell of columns[0], texts[1], and so on.
type hole struct {
	token   int
	texts   []string
	columns []int // indexes into the block's columns
}

// A row is the current row of a table block.
type row struct {
	*sheet.Reader
	columns []int // in the file, for each of the block's columns
	holes   []hole
}

func (s *script) openTable(path int, origin bko.Origin) {
	s.blocks = append(s.blocks, block{source: origin.Source, opened: s.place(0)})
	s.table = &tableBlock{path: s.tokens[path].text, origin: origin, opened: s.place(path), depth: len(s.blocks)}
}

func (t *tableBlock) keep(s *script, parsed *syntax) {
	kept := step{at: s.place(0), tokens: slices.Clone(s.tokens), parsed: parsed}
	for i, token := range kept.tokens {
		if h := t.findHole(i, token.text); h.columns != nil {
			kept.holes = append(kept.holes, h)
		}
	}
	t.steps = append(t.steps, kept)
}

func (t *tableBlock) findHole(token int, text string) hole {
	h := hole{token: token}
	for i := 0; i < len(text); i++ {
		width := placeholderWidth(text[i:])
		if width == 0 {
			continue
		}
		column := strings.TrimSpace(text[i+1 : i+width-1])
		if !slices.Contains(t.columns, column) {
			t.columns = append(t.columns, column)
		}
		h.texts, h.columns = append(h.texts, text[:i]), append(h.columns, slices.Index(t.columns, column))
		text, i = text[i+width:], -1
	}
	h.texts = append(h.texts, text)
	return h
}

func (t *tableBlock) run(s *script) {
	if err := t.read(s); err != nil {
		s.reportOr(t.opened, err)
	}
	s.row, s.blocks = nil, s.blocks[:t.depth]
}

func (t *tableBlock) read(s *script) error {
	text, file, err := s.reader.files.Open(t.path, t.origin)
	if err != nil {
		return err
	}
	defer text.Close()
	s.reader.formats[file] = tableFormat
	rows, err := sheet.NewReader(text, s.o.Files[file-1], t.columns)
	if err != nil {
		return err
	}
	s.row = &row{Reader: rows, columns: make([]int, len(t.columns))}
	for i, name := range t.columns {
		if s.row.columns[i], err = rows.Require(name); err != nil {
			return err
		}
	}
	var omitted omissions
	for len(s.errs) < MaxErrors && s.ctx.Err() == nil && rows.Next() {
		t.readRow(s, bko.Origin{File: file, Line: int32(rows.Line())}, &omitted)
	}
	omitted.report(s.reader, "left out for a missing value")
	return rows.Err()
}

func (t *tableBlock) readRow(s *script, origin bko.Origin, omitted *omissions) {
	for i := 0; i < len(t.steps); i++ {
		step := &t.steps[i]
		switch {
		case step.tokens == nil:
			s.blocks = s.blocks[:t.depth]
		case !step.dropped && s.row.fill(step):
			t.carryOut(s, step, origin)
		default:
			if !step.dropped {
				omitted.add(origin)
			}
			if step.tokens[len(step.tokens)-2].key == "{" { // without its source, what it holds is left out too
				for i < len(t.steps) && t.steps[i].tokens != nil {
					i++
				}
			}
		}
	}
}

func (t *tableBlock) carryOut(s *script, step *step, origin bko.Origin) {
	s.reset(step.tokens)
	if s.carryOut(step.parsed, origin); s.fault == nil {
		return
	}
	at := step.at
	at.offset = step.tokens[s.fault.token].start
	if slices.ContainsFunc(step.holes, func(h hole) bool { return h.token >= s.fault.token }) {
		statement := s.o.Position(bko.Origin{File: s.file, Line: at.number})
		s.errs = append(s.errs, s.o.Errorf(origin, "%s (for the statement at %s)", s.fault.message, statement))
	} else {
		s.report(at, s.fault.message)
		step.dropped = true
	}
}

// fill puts the cells of the row into the tokens of a step, unless one is missing.
func (r *row) fill(step *step) bool {
	r.holes = step.holes
	for _, h := range step.holes {
		text := h.texts[0]
		for i, column := range h.columns {
			if r.Missing(r.columns[column]) {
				return false
			}
			text += r.Cell(r.columns[column]) + h.texts[i+1]
		}
		step.tokens[h.token].text = text
	}
	return true
}

// numeral returns the text of a token. If that is a cell with a number, it is
// in the spelling of the rule language, whatever the table's own.
func (b *builder) numeral(i int) string {
	if b.tokens[i].kind == cellToken {
		for _, h := range b.row.holes {
			if h.token == i && len(h.texts) == 2 && h.texts[0] == "" && h.texts[1] == "" {
				text, err := b.row.Numeral(b.row.columns[h.columns[0]])
				if err != nil {
					b.fail(i, "%s", messageOf(err))
				}
				return text
			}
		}
	}
	return b.tokens[i].text
}

// omissions counts rows for one notice.
type omissions struct {
	count int
	first bko.Origin
}

func (m *omissions) add(origin bko.Origin) {
	if m.count++; m.count == 1 {
		m.first = origin
	}
}

func (m *omissions) report(r *Reader, what string) {
	switch {
	case m.count == 1:
		r.notice(m.first, "this row's statement was %s", what)
	case m.count > 1:
		r.notice(m.first, "%d statements, the first in this row, were %s", m.count, what)
	}
}
