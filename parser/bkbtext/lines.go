package bkbtext

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/bko/bko/bko"
)

// lines walks over the lines of a file that are not blank. Indentation means nothing.
type lines struct {
	ontology *bko.Ontology
	line     string // empty at the end of the file
	rest     string
	at       bko.Origin
}

func (l *lines) advance() {
	for l.line = ""; l.line == "" && l.rest != ""; l.at.Line++ {
		end := strings.IndexAny(l.rest, "\r\n")
		if end < 0 {
			end = len(l.rest)
		}
		l.line = trimLeft(l.rest[:end])
		l.rest = strings.TrimPrefix(strings.TrimPrefix(l.rest[end:], "\r"), "\n")
	}
}

func (l *lines) errorf(format string, args ...any) error {
	return l.ontology.Errorf(l.at, format, args...)
}

func (l *lines) expected(what string) error {
	if l.line == "" {
		return l.errorf("expected %s, found the end of the file", what)
	}
	return l.errorf("expected %s, found %.80q; check the counts above this line", what, l.line)
}

func (l *lines) name(what string) (string, error) {
	names, err := l.names(1, what)
	return names[0], err
}

// names reads a line of one or two names. Programs count a length in characters or
// in bytes, and an editor may since have composed or decomposed the accents.
func (l *lines) names(count int, what string) ([2]string, error) {
	for _, respell := range [...]func(string) string{func(s string) string { return s }, norm.NFC.String, norm.NFD.String} {
		for _, inBytes := range [...]bool{false, true} {
			if names, ok := splitNames(respell(l.line), count, inBytes); ok {
				l.advance()
				return names, nil
			}
		}
	}
	if length, rest := cutField(l.line); strings.Trim(length, "0123456789") == "" && rest != "" && !hasHeading(rest, "TAIL:") {
		return [2]string{}, l.errorf("expected %s, but the lengths in %.80q do not fit; each name comes after its number of characters", what, l.line)
	}
	return [2]string{}, l.expected(what)
}

func splitNames(line string, count int, inBytes bool) (names [2]string, ok bool) {
	for i := range count {
		digits, rest := cutField(trimLeft(line))
		length, err := strconv.ParseUint(digits, 10, 31)
		end := 0
		for ; length > 0 && end < len(rest); length-- {
			_, size := utf8.DecodeRuneInString(rest[end:])
			if end += size; inBytes {
				end += 1 - size
			}
		}
		names[i], line = rest[:end], rest[end:]
		if err != nil || length > 0 || line != "" && trimLeft(line) == line {
			return names, false
		}
	}
	return names, trimLeft(line) == ""
}

func trimLeft(text string) string { return strings.TrimLeftFunc(text, unicode.IsSpace) }

// cutField cuts text around its first space.
func cutField(text string) (field, rest string) {
	end := strings.IndexFunc(text, unicode.IsSpace)
	if end < 0 {
		return text, ""
	}
	_, size := utf8.DecodeRuneInString(text[end:])
	return text[:end], text[end+size:]
}

func hasHeading(line, heading string) bool {
	return len(line) >= len(heading) && strings.EqualFold(line[:len(heading)], heading)
}

func countAfter(line, heading string) (int, bool) {
	if line = trimLeft(line); !hasHeading(line, heading) {
		return 0, false
	}
	count, err := strconv.ParseUint(strings.TrimSpace(line[len(heading):]), 10, 31)
	return int(count), err == nil
}
