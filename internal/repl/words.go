package repl

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A line is an entry cut into words at the spaces outside quotes, less its comment.
type line struct {
	text  string
	words []word
}

type word struct {
	// raw is as typed, and bare the same without what stood in quotes or <brackets>.
	raw, bare string
	start     int
}

func splitLine(text string) line {
	l := line{text: text}
	for at := 0; at < len(text); {
		r, width := utf8.DecodeRuneInString(text[at:])
		switch {
		case r == '#':
			return l
		case unicode.IsSpace(r):
			at += width
		default:
			w := scanWord(text, at)
			l.words, at = append(l.words, w), at+len(w.raw)
		}
	}
	return l
}

func scanWord(text string, start int) word {
	var bare strings.Builder
	at, previous := start, ' '
	for at < len(text) {
		r, width := utf8.DecodeRuneInString(text[at:])
		if unicode.IsSpace(r) {
			break
		}
		if quoted := quotedWidth(text[at:]); quoted > 0 && !unicode.IsLetter(previous) && !unicode.IsDigit(previous) {
			width = quoted
		} else {
			bare.WriteRune(r)
		}
		at, previous = at+width, r
	}
	return word{text[start:at], bare.String(), start}
}

// closingQuotes returns the marks that end what r opens, if it is a quote.
func closingQuotes(r rune) string {
	return map[rune]string{'\'': "'", '"': `"`, '‘': "’‘'", '“': `”“"`, '„': `”“"`}[r]
}

// quotedWidth returns the width of the quotation or <iri> that text starts with, or 0. An open quote runs to the end.
func quotedWidth(text string) int {
	opening, first := utf8.DecodeRuneInString(text)
	if opening == '<' {
		if end := strings.IndexAny(text, "> "); end > 0 && text[end] == '>' {
			return end + 1
		}
	}
	closings := closingQuotes(opening)
	if closings == "" {
		return 0
	}
	for at := first; at < len(text); {
		r, width := utf8.DecodeRuneInString(text[at:])
		at += width
		next, nextWidth := utf8.DecodeRuneInString(text[at:])
		if r == '\\' {
			at += nextWidth
		} else if strings.ContainsRune(closings, r) && !unicode.IsLetter(next) {
			return at
		}
	}
	return len(text)
}

// between returns the words from one up to another.
func (l line) between(first, end int) line { return line{l.text, l.words[first:end]} }

func (l line) from(first int) line { return l.between(first, len(l.words)) }

// String returns the words as they were typed.
func (l line) String() string {
	if len(l.words) == 0 {
		return ""
	}
	last := l.words[len(l.words)-1]
	return l.text[l.words[0].start : last.start+len(last.raw)]
}

// isQuestion holds for a pattern, and for whatever ends in a question mark. A rule has ?variables too.
func (l line) isQuestion() bool {
	has := func(marks ...string) bool {
		return slices.ContainsFunc(l.words, func(w word) bool {
			return slices.ContainsFunc(marks, func(mark string) bool { return strings.Contains(w.bare, mark) })
		})
	}
	return has("?") && !l.isRule() && !has("->", "→") && !strings.EqualFold(l.words[0].raw, "source")
}

// isRule reports whether the line starts with P(.
func (l line) isRule() bool {
	return strings.HasPrefix(strings.ToUpper(strings.Join(strings.Fields(l.String()), "")), "P(")
}

// isQuoted reports whether the word is one quotation.
func (w word) isQuoted() bool { return w.bare == "" && w.raw[0] != '<' }

func (w word) isFlag() bool {
	name := strings.TrimLeft(w.raw, "-")
	first, _ := utf8.DecodeRuneInString(name)
	return name != w.raw && unicode.IsLetter(first)
}

// value returns the word as a shell would pass it on: without its quotes. A backslash stays, for the sake of Windows paths.
func (w word) value() string {
	var value strings.Builder
	for rest := w.raw; rest != ""; {
		opening, first := utf8.DecodeRuneInString(rest)
		width := quotedWidth(rest)
		last, lastWidth := utf8.DecodeLastRuneInString(rest[:width])
		switch isApostrophe := value.Len() > 0 && !strings.HasSuffix(value.String(), "="); {
		case width == 0 || opening == '<' || isApostrophe:
			value.WriteRune(opening)
			width = first
		case width > first && strings.ContainsRune(closingQuotes(opening), last):
			value.WriteString(rest[first : width-lastWidth])
		default:
			value.WriteString(rest[first:width])
		}
		rest = rest[width:]
	}
	return value.String()
}

// path is value, with the home folder for a leading ~.
func (w word) path() string { return expandHome(w.value()) }

func expandHome(path string) string {
	if rest, ok := strings.CutPrefix(path, "~/"); ok {
		if home, err := os.UserHomeDir(); err == nil {
			return home + string(filepath.Separator) + rest
		}
	}
	return path
}

// plain replaces the characters that could drive a terminal, or that the line editor refuses in a prompt.
func plain(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.Is(unicode.C, r) {
			return utf8.RuneError
		}
		return r
	}, text)
}
