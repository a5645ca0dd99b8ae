package sheet

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"strings"
	"unicode/utf8"
)

// MaxRecordBytes limits the length of one row.
const MaxRecordBytes = 16 << 20

// The header must be among the first topRows filled lines, and within topLines
// lines counting comments and empty ones.
const (
	topRows  = 50
	topLines = 100_000
)

var (
	errLongRecord = fmt.Errorf("this row is longer than %d MB; is a closing quote missing?", MaxRecordBytes>>20)
	errEncoding   = errors.New("this is not UTF-8 text; save the table as CSV UTF-8")
	errOpenQuote  = errors.New(`a quote in this row is never closed; inside a quoted cell, write "" for a quote`)
)

// records splits text into rows of cells. Unlike encoding/csv it keeps a stray
// quote as text without losing track of rows, and accepts any line ending.
type records struct {
	separator byte
	ahead     []string       // lines that were read to find the header
	rest      *bufio.Scanner // nil where ahead is all there is
	line      int            // the last line taken

	cells   []string
	start   int
	comment bool // the row starts with '#'
	err     error
}

func newRecords(r io.Reader) records {
	scanner := bufio.NewScanner(r)
	scanner.Buffer(make([]byte, 64<<10), MaxRecordBytes)
	scanner.Split(new(lineSplitter).split)
	return records{rest: scanner}
}

// A lineSplitter splits at LF, CRLF or CR. It remembers how far it has searched, so a long line costs no more than its length.
type lineSplitter struct{ searched int }

func (s *lineSplitter) split(data []byte, atEOF bool) (advance int, line []byte, err error) {
	end := len(data)
	if at := bytes.IndexAny(data[s.searched:], "\r\n"); at >= 0 {
		end = s.searched + at
	}
	s.searched = 0
	switch rest := data[end:]; {
	case !atEOF && (len(rest) == 0 || string(rest) == "\r"), len(data) == 0:
		s.searched = end
		return 0, nil, nil
	case bytes.HasPrefix(rest, []byte("\r\n")):
		return end + 2, data[:end], nil
	}
	return min(end+1, len(data)), data[:end], nil
}

// readAhead returns the lines in which to look for the header, without using them up.
func (r *records) readAhead() (top []string, hasRows bool) {
	rows, size := 0, 0
	for rows < topRows && len(top) < topLines && size < MaxRecordBytes {
		line, ok := r.nextLine()
		if !ok {
			break
		}
		top, size = append(top, line), size+len(line)
		if text := strings.Trim(strings.TrimSpace(line), ",;\t\" "); text != "" {
			hasRows = true
			if text[0] != '#' {
				rows++
			}
		}
	}
	r.ahead, r.line = top, 0
	return top, hasRows
}

func (r *records) skipLines(n int) { r.ahead, r.line = r.ahead[n:], n }

func (r *records) nextLine() (line string, ok bool) {
	switch {
	case len(r.ahead) > 0:
		line, r.ahead = r.ahead[0], r.ahead[1:]
	case r.rest == nil:
		return "", false
	case r.rest.Scan():
		if line = strings.TrimPrefix(r.rest.Text(), "\uFEFF"); !utf8.ValidString(line) || strings.Contains(line, "\x00") {
			r.err = errEncoding
			return "", false
		}
	default:
		if r.err = r.rest.Err(); errors.Is(r.err, bufio.ErrTooLong) {
			r.err = errLongRecord
		}
		return "", false
	}
	r.line++
	return line, true
}

func (r *records) next() bool {
	r.start = r.line + 1
	text, ok := r.nextLine()
	r.cells, r.comment = r.cells[:0], strings.HasPrefix(text, "#")
	for more := ok; more; {
		var cell string
		if cell, text, more = r.cutCell(text); r.err != nil {
			return false
		}
		if cell = strings.TrimSpace(cell); len(cell) > 1 && cell[0] == '\'' && looksLikeFormula(cell[1:]) {
			cell = cell[1:]
		}
		r.cells = append(r.cells, cell)
	}
	return ok
}

// cutCell takes one cell from the front of text, with further lines if it is quoted.
func (r *records) cutCell(text string) (cell, rest string, more bool) {
	separator := string(rune(r.separator))
	rest, quoted := strings.CutPrefix(strings.TrimLeft(text, " "), `"`)
	if !quoted {
		return strings.Cut(text, separator)
	}
	var content strings.Builder
	for firstLine := r.line; r.err == nil; {
		piece, after, closed := strings.Cut(rest, `"`)
		content.WriteString(piece)
		if !closed {
			rest = r.continueCell(&content)
		} else if strings.HasPrefix(after, `"`) {
			content.WriteByte('"')
			rest = after[1:]
		} else if padding, next, more := strings.Cut(after, separator); strings.TrimSpace(padding) == "" {
			return content.String(), next, more
		} else if r.line == firstLine { // as in `"Big" Dog`: the quotes are part of the text
			return strings.Cut(text, separator)
		} else {
			r.err = errOpenQuote
		}
	}
	return "", "", false
}

func (r *records) continueCell(content *strings.Builder) string {
	content.WriteByte('\n')
	line, ok := r.nextLine()
	if !ok && r.err == nil {
		r.err = errOpenQuote
	} else if content.Len() > MaxRecordBytes {
		r.err = errLongRecord
	}
	return line
}
