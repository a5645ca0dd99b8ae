package obo

import (
	"context"
	"strings"
	"unicode"

	"github.com/bko/bko/bko"
)

// A stanza is the header, or all that a file says about one id.
type stanza struct {
	kind    string // in lower case; empty for the header
	id      string
	line    int
	clauses []clause
}

// A clause is one line. Its value is as written, with any qualifiers and comment.
type clause struct {
	tag, value string
	line       int
}

// parse splits a file into its header and its stanzas.
func parse(ctx context.Context, text string, o *bko.Ontology, file bko.FileID) ([]*stanza, error) {
	stanzas := []*stanza{{}}
	text = strings.TrimPrefix(text, "\uFEFF")
	for number := 1; text != ""; {
		at := bko.Origin{File: file, Line: int32(number)}
		line, rest, count := cutLine(text)
		text, number = rest, number+count
		current := stanzas[len(stanzas)-1]
		tag, value, hasColon := strings.Cut(line, ":")
		switch kind, _, closed := strings.Cut(line, "]"); {
		case line == "" || line[0] == '!':
		case line[0] == '[' && closed:
			if err := ctx.Err(); err != nil {
				return nil, err
			}
			stanzas = append(stanzas, &stanza{kind: strings.ToLower(strings.TrimSpace(kind[1:])), line: int(at.Line)})
		case !hasColon || strings.ContainsFunc(strings.TrimSpace(tag), unicode.IsSpace):
			return nil, o.Errorf(at, `expected "tag: value" or a heading such as [Term], found %.60q`, line)
		default:
			c := clause{strings.ToLower(strings.TrimSpace(tag)), strings.TrimSpace(value), int(at.Line)}
			if current.kind == "" || !isProse(c.tag) {
				current.clauses = append(current.clauses, c)
			}
		}
	}
	return stanzas, nil
}

// isProse reports whether a tag is one of the common ones that are of no use here.
func isProse(tag string) bool {
	return tag == "def" || tag == "synonym" || tag == "comment" || tag == "subset" || tag == "namespace"
}

// cutLine returns the first line, joined with those that a backslash at the end continues it onto, and their number.
func cutLine(text string) (line, rest string, count int) {
	var joined strings.Builder
	for rest = text; ; {
		end := strings.IndexAny(rest, "\r\n")
		if end < 0 {
			end = len(rest)
		}
		line, rest = rest[:end], strings.TrimPrefix(strings.TrimPrefix(rest[end:], "\r"), "\n")
		count++
		// Some files have a stray backslash at the end of a line, which must not swallow the next clause.
		backslashes := len(line) - len(strings.TrimRight(line, `\`))
		if backslashes%2 == 0 || startsClause(rest) {
			break
		}
		joined.WriteString(line[:len(line)-1])
	}
	if count > 1 {
		line = joined.String() + line
	}
	return strings.TrimSpace(line), rest, count
}

func startsClause(text string) bool {
	rest, tagged := strings.CutPrefix(strings.TrimLeft(text, "abcdefghijklmnopqrstuvwxyz_-"), ":")
	return text == "" || text[0] == '[' || tagged && !strings.HasPrefix(rest, "//")
}

// A word is a part of a value, with its escapes undone.
type word struct {
	text   string
	quoted bool
}

// A qualifier is a name="value" in the braces after a value.
type qualifier struct{ name, value string }

// words takes a value apart. It reports whether its quotes and braces are well formed.
func (c clause) words() (words []word, qualifiers []qualifier, ok bool) {
	rest := c.value
	for rest != "" && rest[0] != '!' && rest[0] != '{' {
		var w word
		if w, rest, ok = cutWord(rest, "!{"); !ok {
			return nil, nil, false
		}
		words = append(words, w)
	}
	if rest == "" || rest[0] == '!' {
		return words, nil, true
	}
	qualifiers, ok = parseQualifiers(rest[1:])
	return words, qualifiers, ok
}

func parseQualifiers(rest string) (qualifiers []qualifier, ok bool) {
	for {
		rest = strings.TrimLeftFunc(rest, func(r rune) bool { return r == ',' || unicode.IsSpace(r) })
		if after, closed := strings.CutPrefix(rest, "}"); closed {
			after = strings.TrimSpace(after)
			return qualifiers, after == "" || after[0] == '!'
		}
		var name, value word
		if name, rest, ok = cutWord(rest, "=,}"); !ok || !strings.HasPrefix(rest, "=") {
			return nil, false
		}
		if value, rest, ok = cutWord(strings.TrimSpace(rest[1:]), ",}"); !ok {
			return nil, false
		}
		qualifiers = append(qualifiers, qualifier{name.text, value.text})
	}
}

// cutWord reads a text in straight or curly quotes, or one that ends at a space or one of stops.
func cutWord(text, stops string) (w word, rest string, ok bool) {
	ends := func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune(stops, r) }
	closing := ""
	for _, quotes := range [...][2]string{{`"`, `"`}, {"“", "”"}} {
		if inner, found := strings.CutPrefix(text, quotes[0]); found && !w.quoted {
			text, closing, w.quoted = inner, quotes[1], true
			ends = func(r rune) bool { return string(r) == closing }
		}
	}
	end := indexUnescaped(text, ends)
	w.text = unescape(text[:end])
	rest, ok = strings.CutPrefix(text[end:], closing)
	return w, strings.TrimLeftFunc(rest, unicode.IsSpace), ok
}

// indexUnescaped returns where the first such character without a backslash is, or else the length of text.
func indexUnescaped(text string, matches func(rune) bool) int {
	escaped := false
	for i, r := range text {
		if !escaped && matches(r) {
			return i
		}
		escaped = r == '\\' && !escaped
	}
	return len(text)
}

// text returns a value that is running text, such as a name. There "!" and "{" may be ordinary characters.
func (c clause) text() string {
	for start := 0; ; start++ {
		start += indexUnescaped(c.value[start:], func(r rune) bool { return r == '!' || r == '{' })
		if start == len(c.value) {
			return unescape(c.value)
		}
		before := strings.TrimRightFunc(c.value[:start], unicode.IsSpace)
		if len(before) == start {
			continue
		}
		if name, _, _ := cutWord(c.value[start+1:], "={"); c.value[start] == '!' || strings.HasPrefix(c.value[start+1:], name.text+"=") {
			return unescape(before)
		}
	}
}

func unescape(text string) string {
	if !strings.Contains(text, `\`) {
		return text
	}
	var out strings.Builder
	for i := 0; i < len(text); i++ {
		c := text[i]
		if c == '\\' && i+1 < len(text) {
			i++
			if c = text[i]; c == 'n' || c == 't' || c == 'W' {
				c = "\n\t "[strings.IndexByte("ntW", c)]
			}
		}
		out.WriteByte(c)
	}
	return out.String()
}
