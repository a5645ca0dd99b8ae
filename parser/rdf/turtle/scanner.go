package turtle

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/bko/bko/bko"
)

const (
	bufferSize    = 64 << 10
	excerptLength = 200
)

// A scanner keeps whole lines in its buffer. Only white space and long strings
// cross a line, so every other token is scanned with no thought of refilling.
//
// The first error sticks and makes the input seem to end, which unwinds the parser.
type scanner struct {
	ctx    context.Context
	reader io.Reader
	file   string

	text   []byte // whole lines, at the start of buffer
	buffer []byte // what has been read
	at     int    // in text
	line   int
	ended  bool // reader has no more
	err    error

	scratch []byte // the text of the latest token, where it is not in text
}

// refill replaces text, which is used up, and reports whether there is more.
func (s *scanner) refill() bool {
	if s.err == nil {
		s.err = s.ctx.Err()
	}
	if s.err != nil || s.ended && len(s.buffer) == len(s.text) {
		return false
	}
	s.buffer = s.buffer[:copy(s.buffer, s.buffer[len(s.text):])]
	s.text, s.at = nil, 0
	end := 0
	for end == 0 && !s.ended {
		if len(s.buffer) >= MaxLineLength {
			s.fail("the line is longer than %d MB", MaxLineLength>>20)
			return false
		}
		old := len(s.buffer)
		s.buffer = slices.Grow(s.buffer, bufferSize/2)
		n, err := s.reader.Read(s.buffer[old:cap(s.buffer)])
		if s.buffer, s.ended = s.buffer[:old+n], err != nil; err != nil && err != io.EOF {
			s.fail("%v", err)
			return false
		}
		if last := bytes.LastIndexByte(s.buffer[old:], '\n'); last >= 0 {
			end = old + last + 1
		}
	}
	if s.ended {
		end = len(s.buffer)
	}
	s.text = s.buffer[:end]
	s.checkEncoding()
	return s.at < len(s.text)
}

func (s *scanner) checkEncoding() {
	if utf8.Valid(s.text) {
		return
	}
	for r, size := s.character(); r != utf8.RuneError || size > 1; r, size = s.character() {
		s.at += size
	}
	s.line += bytes.Count(s.text[:s.at], []byte("\n"))
	s.fail("the text is not UTF-8; save the file as UTF-8")
}

// next skips white space and comments, and returns the byte after them, or 0 at the end.
func (s *scanner) next() byte {
	for s.at < len(s.text) || s.refill() {
		switch c := s.text[s.at]; c {
		case ' ', '\t':
		case '\n':
			s.line++
		case '\r':
			if s.peek(1) != '\n' {
				s.line++
			}
		case '#':
			for s.at+1 < len(s.text) && s.text[s.at+1] != '\n' && s.text[s.at+1] != '\r' {
				s.at++
			}
		case 0:
			s.fail("the text holds a NUL byte; if it is UTF-16, save the file as UTF-8")
			return 0
		default:
			return c
		}
		s.at++
	}
	return 0
}

// peek returns the byte so far ahead in the line, or 0.
func (s *scanner) peek(ahead int) byte {
	if s.at+ahead < len(s.text) {
		return s.text[s.at+ahead]
	}
	return 0
}

// character returns the next character; at the end its size is 0.
func (s *scanner) character() (r rune, size int) { return utf8.DecodeRune(s.text[s.at:]) }

// accept skips white space, and then c if that comes next.
func (s *scanner) accept(c byte) bool {
	if s.next() != c {
		return false
	}
	s.at++
	return true
}

// expected fails on what comes next.
func (s *scanner) expected(what string) {
	rest := s.text[s.at:]
	r, size := s.character()
	switch {
	case size == 0:
		s.fail("expected %s, but the file ends", what)
	case r == '\u00A0' || r == '\u202F':
		s.fail("expected %s, but found a non-breaking space; use an ordinary space", what)
	case strings.ContainsRune("“”„‘’", r):
		s.fail("expected %s, but found a curly quote; use a straight one", what)
	case bytes.HasPrefix(rest, []byte("{|")) || bytes.HasPrefix(rest, []byte("<<")):
		s.fail("RDF-star is not read; annotate the triple with an owl:Axiom instead")
	case r == '{':
		s.fail("expected %s, but found '{'; for the graphs of TriG, use N-Quads", what)
	default:
		s.fail("expected %s, but found %q", what, r)
	}
}

// fail records an error at the current place.
func (s *scanner) fail(format string, args ...any) {
	if s.err != nil {
		return
	}
	err := &bko.Error{Position: bko.Position{File: s.file, Line: s.line}, Message: fmt.Sprintf(format, args...)}
	start := bytes.LastIndexAny(s.text[:s.at], "\r\n") + 1
	line := s.text[start:]
	if end := bytes.IndexAny(line, "\r\n"); end >= 0 {
		line = line[:end]
	}
	if len(line) > 0 {
		err.Column = utf8.RuneCount(s.text[start:s.at]) + 1
	} else if s.ended && s.at == len(s.text) && s.line > 1 {
		err.Line-- // the end of the file is on its last line, not after it
	}
	if len(line) <= excerptLength {
		err.Excerpt = strings.ToValidUTF8(string(line), "\uFFFD")
	}
	s.err, s.text, s.at = err, nil, 0
}
