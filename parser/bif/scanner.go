package bif

import (
	"bytes"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// The characters, beside white space, that end a bare name in each place.
const (
	punctuation = ",;|(){}[]"
	endOfName   = ",;|(){}"
	endOfState  = ",;{}"
	endOfLabel  = ",;)"
)

// A scanner walks over the text of a file. Between calls it stands at a token.
type scanner struct {
	text []byte
	at   int

	counted, newlines int // how many of these come before that offset
}

// line returns the line of an offset, cheaply if it is near the last one asked about.
func (s *scanner) line(offset int) int {
	if offset >= s.counted {
		s.newlines += bytes.Count(s.text[s.counted:offset], []byte{'\n'})
	} else {
		s.newlines -= bytes.Count(s.text[offset:s.counted], []byte{'\n'})
	}
	s.counted = offset
	return s.newlines + 1
}

func (s *scanner) done() bool { return s.at == len(s.text) }

// advance moves to the first token from offset on.
func (s *scanner) advance(offset int) {
	for text := s.text; offset < len(text); {
		if c := text[offset]; c <= ' ' {
			offset++
		} else if c != '/' && c < utf8.RuneSelf {
			break
		} else if gap := gapLength(text[offset:]); gap > 0 {
			offset += gap
		} else {
			break
		}
	}
	s.at = offset
}

// gapLength returns the length of the comment or the space that text starts with.
func gapLength(text []byte) int {
	switch r, size := utf8.DecodeRune(text); {
	case bytes.HasPrefix(text, []byte("//")):
		if end := bytes.IndexAny(text, "\r\n"); end >= 0 {
			return end
		}
		return len(text)
	case bytes.HasPrefix(text, []byte("/*")):
		if end := bytes.Index(text[2:], []byte("*/")); end >= 0 {
			return end + 4
		}
	case isSpace(r):
		return size
	}
	return 0
}

func isSpace(r rune) bool { return r <= ' ' || unicode.IsSpace(r) || r == '\uFEFF' }

func (s *scanner) sees(c byte) bool { return s.at < len(s.text) && s.text[s.at] == c }

func (s *scanner) skip(c byte) bool {
	found := s.sees(c)
	if found {
		s.advance(s.at + 1)
	}
	return found
}

// endsAt reports whether a bare name ends at offset.
func (s *scanner) endsAt(offset int, stops string) bool {
	if offset == len(s.text) {
		return true
	}
	if c := s.text[offset]; c < utf8.RuneSelf {
		return c <= ' ' || strings.IndexByte(stops, c) >= 0
	}
	r, _ := utf8.DecodeRune(s.text[offset:])
	return isSpace(r)
}

func (s *scanner) bareEnd(stops string) int {
	end := s.at
	for !s.endsAt(end, stops) {
		end++
	}
	return end
}

// keyword skips a word, in any letter case, if it comes next.
func (s *scanner) keyword(word string) bool {
	end := min(s.at+len(word), len(s.text))
	found := strings.EqualFold(string(s.text[s.at:end]), word) && s.endsAt(end, punctuation+`"`)
	if found {
		s.advance(end)
	}
	return found
}

// name reads a quoted or bare name, and returns it and the offset of its end.
func (s *scanner) name(stops string) (name string, end int, ok bool) {
	if name, end, ok = s.quoted(); end == s.at {
		end = s.bareEnd(stops)
		name, ok = string(s.text[s.at:end]), end > s.at
	}
	if ok {
		s.advance(end)
	}
	return name, end, ok
}

// quoted looks at a text in straight or curly quotes, which must close on the line where they open.
func (s *scanner) quoted() (text string, end int, closed bool) {
	opening, size := utf8.DecodeRune(s.text[s.at:])
	if opening != '"' && opening != '“' {
		return "", s.at, false
	}
	var unescaped []byte
	for end = s.at + size; end < len(s.text) && s.text[end] != '\n'; end++ {
		switch rest := s.text[end:]; {
		case rest[0] == '"':
			return string(unescaped), end + 1, true
		case opening == '“' && bytes.HasPrefix(rest, []byte("”")):
			return string(unescaped), end + len("”"), true
		case bytes.HasPrefix(rest, []byte(`\"`)) || bytes.HasPrefix(rest, []byte(`\\`)):
			end++
		}
		unescaped = append(unescaped, s.text[end])
	}
	return "", end, false
}

// skipPast moves past the next stop that is outside quotes and comments, and reports whether there was one.
func (s *scanner) skipPast(stop byte) bool {
	for !s.done() {
		if s.skip(stop) {
			return true
		}
		if _, end, closed := s.quoted(); closed {
			s.advance(end)
		} else {
			s.advance(max(s.bareEnd(string(stop)+`"`), s.at+1))
		}
	}
	return false
}

// found describes the next token for a message.
func (s *scanner) found() string {
	const longest = 40
	switch _, end, closed := s.quoted(); {
	case s.done():
		return "the end of the file"
	case end > s.at && !closed:
		return "a quotation mark that is not closed"
	case bytes.HasPrefix(s.text[s.at:], []byte("/*")):
		return "a comment that is not closed"
	}
	return strconv.Quote(string(s.text[s.at:min(max(s.bareEnd(punctuation), s.at+1), s.at+longest)]))
}

var powersOfTen = [...]float64{1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15}

// numbers reads numbers, with or without commas, into the start of row, and
// returns how many there are, even if that is more than fit.
func (s *scanner) numbers(row []float64) (count int) {
	for text := s.text; ; count++ {
		// A quotient of two exact floats is rounded correctly, which covers nearly every number in practice.
		end, point, mantissa := s.at, -1, uint64(0)
		for ; end < len(text); end++ {
			if digit := text[end] - '0'; digit <= 9 {
				mantissa = mantissa*10 + uint64(digit)
			} else if text[end] == '.' && point < 0 {
				point = end
			} else {
				break
			}
		}
		var number float64
		digits, places := end-s.at, 0
		if point >= 0 {
			digits, places = digits-1, end-point-1
		}
		if digits > 0 && digits < len(powersOfTen) && end < len(text) && (text[end] == ',' || text[end] == ' ' || text[end] == ';') {
			number = float64(int64(mantissa)) / powersOfTen[places]
		} else if number, end = s.anyNumber(); end == s.at {
			return count
		}
		if count < len(row) {
			row[count] = number
		}
		if end+2 < len(text) && text[end] == ',' && text[end+1] == ' ' && text[end+2]-'0' <= 9 {
			s.at = end + 2
		} else {
			s.advance(end)
			s.skip(',')
		}
	}
}

// anyNumber looks at a number in any form. If there is none, it ends where it starts.
func (s *scanner) anyNumber() (number float64, end int) {
	for end = s.at; end < len(s.text) && strings.IndexByte("0123456789.eE+-", s.text[end]) >= 0; {
		end++
	}
	if end == s.at || !s.endsAt(end, ",;}/") {
		return 0, s.at
	}
	number, err := strconv.ParseFloat(string(s.text[s.at:end]), 64)
	if err != nil {
		return 0, s.at
	}
	return number, end
}
