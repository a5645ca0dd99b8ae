package parser

import (
	"context"
	"errors"
	"iter"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/bko/bko/bko"
	"github.com/bko/bko/dl"
)

// maxOpenedOnLine is how many blocks may open on one line: a source, a table, and a source in that.
const maxOpenedOnLine = 3

// A script is one text in the rule language, being read.
type script struct {
	builder
	ctx    context.Context
	reader *Reader
	o      *bko.Ontology
	lexer  lexer

	file   bko.FileID
	line   string
	number int32

	blocks   []block
	table    *tableBlock // whose lines are being collected
	owlNames bool
	claims   []claim // reused from line to line
	errs     []error
}

// A block is an open pair of braces.
type block struct {
	source bko.SourceID
	opened place
}

// A place is a token, kept for an error that shows later.
type place struct {
	line   string
	number int32
	offset int
}

func newScript(ctx context.Context, r *Reader, file bko.FileID) *script {
	b := builder{terms: r.o.Terms, resolver: r.resolver, prefixes: map[string]string{}, shared: r.o.Prefixes, blanks: map[string]dl.Term{}}
	return &script{builder: b, ctx: ctx, reader: r, o: r.o, file: file}
}

func (s *script) run(text string) error {
	for line := range lines(text) {
		if s.number++; s.number%1024 == 0 && s.ctx.Err() != nil {
			return s.ctx.Err()
		}
		if s.readLine(line); len(s.errs) >= MaxErrors {
			return errors.Join(append(s.errs, s.o.Errorf(bko.Origin{File: s.file}, "stopped after %d errors", len(s.errs)))...)
		}
	}
	for _, open := range s.blocks {
		s.report(open.opened, "this block is never closed; end it with a line `}`")
	}
	return errors.Join(append(s.errs, s.ctx.Err())...)
}

// lines splits text at LF, CRLF or CR.
func lines(text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for line := range strings.Lines(text) {
			for part := range strings.SplitSeq(strings.TrimRight(line, "\r\n"), "\r") {
				if !yield(part) {
					return
				}
			}
		}
	}
}

func (s *script) readLine(line string) {
	s.line = line
	switch {
	case len(line) > MaxLineBytes:
		s.report(place{number: s.number}, limitMessage("MB", MaxLineBytes>>20))
		return
	case !utf8.ValidString(line):
		valid := span(line, func(r rune) bool { return r != utf8.RuneError })
		s.report(place{line, s.number, valid}, "this is not UTF-8 text; save the file as UTF-8")
		return
	}
	// A block may open, hold a statement and close, all on one line.
	for from, pieces := 0, 0; from >= 0 && pieces <= maxOpenedOnLine; pieces++ {
		s.lexer.inTable = s.table != nil
		from = s.readPiece(s.lexer.lex(line, from), pieces < maxOpenedOnLine)
	}
}

// readPiece reads one statement and the braces that close after it. It returns
// the byte at which the line goes on after an opening brace, or -1.
func (s *script) readPiece(tokens []token, mayOpen bool) int {
	tokens, closing := cutClosing(tokens)
	if len(tokens) > 1 {
		parsed := s.reader.shapes.parse(tokens)
		if parsed.failed() && mayOpen {
			if header := s.blockHeader(tokens); header != nil {
				s.take(header, s.reader.shapes.parse(header))
				return header[len(header)-1].start
			}
		}
		s.take(tokens, parsed)
	}
	for _, offset := range closing {
		s.closeBlock(place{s.line, s.number, offset})
	}
	return -1
}

// cutClosing takes the unmatched braces off the end of a line, and returns their offsets.
func cutClosing(tokens []token) (rest []token, closing []int) {
	last := len(tokens) - 2
	if last < 0 || tokens[last].key != "}" {
		return tokens, nil
	}
	first := last + 1
	for excess := -braceBalance(tokens); excess > 0 && first > 0 && tokens[first-1].key == "}"; excess-- {
		first--
	}
	if first > last {
		return tokens, nil
	}
	for _, t := range tokens[first : last+1] {
		closing = append(closing, t.start)
	}
	return append(tokens[:first], token{kind: endToken, start: closing[0], end: closing[0]}), closing
}

func braceBalance(tokens []token) (open int) {
	for i := range tokens {
		switch tokens[i].key {
		case "{":
			open++
		case "}":
			open--
		}
	}
	return open
}

// blockHeader returns the `source … {` or `table … {` that a line starts with, or nil.
func (s *script) blockHeader(tokens []token) []token {
	for i, t := range tokens {
		if t.key == "{" {
			header := slices.Concat(tokens[:i+1], []token{{kind: endToken, start: t.end, end: t.end}})
			if s.reader.shapes.parse(header).directive == nil {
				return nil
			}
			return header
		}
	}
	return nil
}

// take carries out a piece of a line, or keeps it for the rows of a table.
func (s *script) take(tokens []token, parsed *syntax) {
	s.reset(tokens)
	opens := tokens[len(tokens)-2].key == "{"
	switch {
	case parsed.failed():
		s.fail(parsed.unexpected, "%s", explain(s.line, tokens, parsed))
	case s.table != nil && tokens[0].key == "table" && opens:
		s.fail(0, "a table block cannot stand inside another")
	case s.table != nil:
		s.table.keep(s, parsed)
	default:
		s.carryOut(parsed, bko.Origin{File: s.file, Line: s.number})
		opens = false
	}
	if opens { // even after a fault, so that its closing brace is no second error
		s.blocks = append(s.blocks, block{source: s.source(), opened: s.place(0)})
	}
	if s.fault != nil {
		s.report(s.place(s.fault.token), s.fault.message)
	}
}

func (s *script) carryOut(parsed *syntax, origin bko.Origin) {
	origin.Source = s.source()
	if parsed.directive != nil {
		s.directive(parsed.directive.Arguments, origin)
	} else {
		s.statement(parsed.statement, origin)
	}
	for _, v := range s.values {
		s.reader.noteSpelling(v.value, s.tokens[v.token].text, origin)
	}
	if s.fault == nil && !s.owlNames {
		for _, name := range s.individuals {
			s.o.Declare(name, bko.UniqueName)
		}
	}
}

func (s *script) source() bko.SourceID {
	if len(s.blocks) == 0 {
		return bko.CommonGround
	}
	return s.blocks[len(s.blocks)-1].source
}

func (s *script) closeBlock(at place) {
	switch {
	case len(s.blocks) == 0:
		s.report(at, "`}` closes nothing")
		return
	case s.table != nil && len(s.blocks) == s.table.depth:
		table := s.table
		s.table = nil
		table.run(s)
	case s.table != nil:
		s.table.steps = append(s.table.steps, step{})
	}
	s.blocks = s.blocks[:len(s.blocks)-1]
}

func (s *script) place(token int) place { return place{s.line, s.number, s.tokens[token].start} }

func (s *script) report(at place, message string) {
	if len(s.errs) < MaxErrors {
		s.errs = append(s.errs, errorIn(s.o.Position(bko.Origin{File: s.file, Line: at.number}), at.line, at.offset, message))
	}
}

// reportOr records an error, which gets the place given unless it has its own.
func (s *script) reportOr(at place, err error) {
	if _, placed := errors.AsType[*bko.Error](err); placed || s.ctx.Err() != nil {
		s.errs = append(s.errs, err)
	} else {
		s.report(at, err.Error())
	}
}
