package turtle

import (
	"bytes"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/bko/bko/parser/rdf"
)

// The methods here scan one token, which starts at the current byte. The text
// that they return is valid until the next token is scanned.

// notInIRI marks the control characters, the space and rdf.NotInIRI.
var notInIRI = [256]bool{
	true, true, true, true, true, true, true, true, true, true, true, true, true, true, true, true,
	true, true, true, true, true, true, true, true, true, true, true, true, true, true, true, true,
	' ': true, '<': true, '>': true, '"': true, '{': true, '}': true, '|': true, '^': true, '`': true, '\\': true,
}

// reference scans <...>.
func (s *scanner) reference() []byte {
	if s.peek(1) == '<' {
		s.expected("an IRI")
		return nil
	}
	s.at++
	s.scratch = s.scratch[:0]
	for s.err == nil {
		run := s.text[s.at:]
		for i, c := range run {
			if notInIRI[c] {
				run = run[:i]
				break
			}
		}
		s.at += len(run)
		switch c := s.peek(0); c {
		case '>':
			s.at++
			return s.joined(run)
		case '\\':
			r := s.codePoint()
			if r < utf8.RuneSelf && notInIRI[r] {
				s.fail("an IRI cannot hold %q, even escaped; write %%%02X", r, r)
			}
			s.scratch = utf8.AppendRune(append(s.scratch, run...), r)
		case 0, '\n', '\r':
			s.fail("the IRI has no closing '>'")
		default:
			s.fail("an IRI cannot hold %q; write %%%02X, or close the IRI with '>'", c, c)
		}
	}
	return nil
}

// joined returns scratch followed by run, without copying where there was no escape.
func (s *scanner) joined(run []byte) []byte {
	if len(s.scratch) == 0 {
		return run
	}
	s.scratch = append(s.scratch, run...)
	return s.scratch
}

// codePoint scans \uXXXX or \UXXXXXXXX.
func (s *scanner) codePoint() rune {
	end := s.at + 2
	switch s.peek(1) {
	case 'u':
		end += 4
	case 'U':
		end += 8
	}
	if end <= len(s.text) {
		if code, err := strconv.ParseUint(string(s.text[s.at+2:end]), 16, 31); err == nil && utf8.ValidRune(rune(code)) {
			s.at = end
			return rune(code)
		}
	}
	s.fail(`this is not a valid escape; a backslash is written \\ in a string and %%5C in an IRI`)
	return utf8.RuneError
}

// quoted scans a string in any of the four kinds of quotes into scratch.
func (s *scanner) quoted(mayBeLong bool) []byte {
	quote, line := s.peek(0), s.line
	closing := []byte{quote, quote, quote}
	if !mayBeLong || !bytes.HasPrefix(s.text[s.at:], closing) {
		closing = closing[:1]
	}
	s.at += len(closing)
	s.scratch = s.scratch[:0]
	for s.at < len(s.text) || s.refill() {
		switch c := s.text[s.at]; {
		case c == quote && bytes.HasPrefix(s.text[s.at:], closing):
			s.at += len(closing)
			return s.scratch
		case c == '\\':
			s.escape()
		case (c == '\n' || c == '\r') && len(closing) == 1:
			s.fail("the string has no closing straight quote on its line")
		case len(s.scratch) > MaxLineLength:
			s.fail("the string that starts on line %d is longer than %d MB", line, MaxLineLength>>20)
		default:
			if c == '\n' {
				s.line++
			}
			s.scratch = append(s.scratch, c)
			s.at++
		}
	}
	s.fail("the string that starts on line %d is never closed", line)
	return nil
}

func (s *scanner) escape() {
	if i := strings.IndexByte(`tbnrf"'\`, s.peek(1)); i >= 0 {
		s.scratch = append(s.scratch, "\t\b\n\r\f\"'\\"[i])
		s.at += 2
		return
	}
	s.scratch = utf8.AppendRune(s.scratch, s.codePoint())
}

// languageTag scans what follows '@'.
func (s *scanner) languageTag() []byte {
	s.at++
	start := s.at
	for isLetter(s.peek(0)) {
		s.at++
	}
	if s.at == start {
		s.expected("a language tag")
		return nil
	}
	for c := s.peek(0); isLetter(c) || isDigit(c) || c == '-' && (isLetter(s.peek(1)) || isDigit(s.peek(1))); c = s.peek(0) {
		s.at++
	}
	return s.text[start:s.at]
}

// number scans a number, and returns which of the numeric datatypes it has.
func (s *scanner) number() (lexical []byte, datatype numeric) {
	n := 0
	if c := s.peek(0); c == '+' || c == '-' {
		n++
	}
	whole := s.digits(n)
	n += whole
	fraction := s.digits(n + 1)
	if s.peek(n) == '.' && (fraction > 0 || whole > 0 && s.exponent(n+1) > 0) {
		n, datatype = n+1+fraction, decimal
	} else if whole == 0 {
		s.expected("an object")
		return nil, integer
	}
	if exponent := s.exponent(n); exponent > 0 {
		n, datatype = n+exponent, double
	}
	s.at += n
	return s.text[s.at-n : s.at], datatype
}

func (s *scanner) digits(ahead int) (n int) {
	for isDigit(s.peek(ahead + n)) {
		n++
	}
	return n
}

// exponent returns the length of the exponent so far ahead, or 0.
func (s *scanner) exponent(ahead int) int {
	n := 1
	if c := s.peek(ahead + 1); c == '+' || c == '-' {
		n++
	}
	if digits := s.digits(ahead + n); s.peek(ahead)|0x20 == 'e' && digits > 0 {
		return n + digits
	}
	return 0
}

// name scans a prefix, a keyword or the label of a blank node, whose first character the caller has checked.
func (s *scanner) name() []byte {
	start, end := s.at, s.at
	for r, size := s.character(); size > 0 && (rdf.IsNamePart(r) || r == '.'); r, size = s.character() {
		if s.at += size; r != '.' {
			end = s.at
		}
	}
	s.at = end
	return s.text[start:end]
}

// word scans a prefix or a keyword, which is empty if something else comes next.
func (s *scanner) word() []byte {
	if r, _ := s.character(); r == '_' || !rdf.IsNameStart(r) {
		return nil
	}
	return s.name()
}

// localName scans what follows the colon of a prefixed name, and returns the whole IRI.
func (s *scanner) localName(namespace string) []byte {
	s.scratch = append(s.scratch[:0], namespace...)
	iri, start := s.scratch, s.at
	dots := 0 // that the name so far ends with
scan:
	for {
		c, size := s.peek(0), 1
		switch {
		case isLetter(c) || isDigit(c) || c == '_' || c == ':':
		case c == '.' && s.at > start:
			iri, s.at, dots = append(iri, c), s.at+1, dots+1
			continue
		case c == '%' && isHex(s.peek(1)) && isHex(s.peek(2)):
		case c == '\\' && strings.IndexByte("_~.-!$&'()*+,;=/?#@%", s.peek(1)) >= 0:
			s.at++
		default:
			var r rune
			if r, size = s.character(); size == 0 || !rdf.IsNamePart(r) || s.at == start && !rdf.IsNameStart(r) {
				break scan
			}
		}
		iri, s.at, dots = append(iri, s.text[s.at:s.at+size]...), s.at+size, 0
	}
	s.scratch, s.at = iri, s.at-dots
	return iri[:len(iri)-dots]
}

func isLetter(c byte) bool { return 'a' <= c|0x20 && c|0x20 <= 'z' }
func isDigit(c byte) bool  { return '0' <= c && c <= '9' }
func isHex(c byte) bool    { return isDigit(c) || 'a' <= c|0x20 && c|0x20 <= 'f' }
