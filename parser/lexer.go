package parser

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/bko/bko/dl"
)

// A lexer splits one line into tokens. It never fails: what it cannot read
// becomes an invalid token, at which the grammar stops.
type lexer struct {
	line    string
	at      int
	tokens  []token
	inTable bool // {column} is a placeholder
}

// lex returns the tokens of line from a byte offset on, and an end token. They
// are valid until the next call.
func (l *lexer) lex(line string, from int) []token {
	l.line, l.at, l.tokens = line, from, l.tokens[:0]
	for l.skipSpace(); l.at < len(line) && line[l.at] != '#' && len(l.tokens) <= MaxTokens; l.skipSpace() {
		l.next()
	}
	if l.at = from; len(l.tokens) > 0 {
		l.at = l.tokens[len(l.tokens)-1].end
	}
	l.emit(endToken, "", "", 0)
	return l.tokens
}

func (l *lexer) emit(kind tokenKind, key, text string, width int) {
	l.tokens = append(l.tokens, token{kind, key, text, l.at, l.at + width})
	l.at += width
}

func (l *lexer) emitMark(kind tokenKind, width int) {
	mark := l.line[l.at : l.at+width]
	l.emit(kind, mark, mark, width)
}

func (l *lexer) skipSpace() {
	for l.at < len(l.line) {
		r, width := utf8.DecodeRuneInString(l.line[l.at:])
		if !isSpace(r) {
			return
		}
		l.at += width
	}
}

func (l *lexer) next() {
	rest := l.line[l.at:]
	r, width := utf8.DecodeRuneInString(rest)
	switch {
	case closingQuotes(r) != "":
		l.quoted(0, quotedToken)
	case r == '?':
		l.marked(len("?"), variableToken)
	case r == '_' && strings.HasPrefix(rest, "_:"):
		l.marked(len("_:"), blankToken)
	case r == '<' && iriWidth(rest) > 0:
		l.emit(iriToken, "", unescape(rest[1:iriWidth(rest)-1]), iriWidth(rest))
	case l.expectsState() && l.word(isStateRune):
	case r == '-' && strings.HasPrefix(rest, "->"), r == '^' && strings.HasPrefix(rest, "^^"):
		l.emitMark(markToken, 2)
	case startsWord(r, rest) && l.word(isWordRune), r == '{' && l.inTable && l.word(isWordRune):
	case strings.ContainsRune("<>=!", r) && strings.HasPrefix(rest[1:], "="):
		l.emitMark(comparisonToken, 2)
	case r == '<', r == '>':
		l.emitMark(comparisonToken, 1)
	case strings.ContainsRune("()[]{},|=", r):
		l.emitMark(markToken, 1)
	case r == '@' && span(rest[1:], isTagRune) > 0:
		width += span(rest[1:], isTagRune)
		l.emit(tagToken, "", rest[1:width], width)
	default:
		l.symbol(r, width)
	}
}

func (l *lexer) symbol(r rune, width int) {
	if r == '∉' {
		l.emit(markToken, "not", "∉", 0)
	}
	text := l.line[l.at : l.at+width]
	switch symbol, ok := findSymbol(r); {
	case ok:
		l.emit(symbol.kind, symbol.key, text, width)
	case r == '⊤':
		l.emit(iriToken, "", dl.OWL+"Thing", width)
	case r == '⊥':
		l.emit(iriToken, "", dl.OWL+"Nothing", width)
	default:
		l.emit(invalidToken, "", text, width)
	}
}

// expectsState reports whether a state may come next. States are spelt in all
// manner of ways, such as <5 or 12+, and need no quotes for it.
func (l *lexer) expectsState() bool {
	n := len(l.tokens)
	if n < 2 {
		return false
	}
	last := l.tokens[n-1].key
	return (last == "=" || last == "==" || last == "!=") && l.tokens[n-2].key != ")"
}

// word reads a bare word or a number, and reports whether there was one.
func (l *lexer) word(continues func(rune) bool) bool {
	rest, isState := l.line[l.at:], l.expectsState()
	width, hasCell := l.wordWidth(rest, continues)
	if !isState {
		width = len(strings.TrimRight(rest[:width], "."))
	}
	switch text := rest[:width]; {
	case width == 0:
		return false
	case hasCell:
		l.emit(cellToken, "", text, width)
	case isNumeral(text):
		l.emit(numberToken, "", text, width)
	case isState:
		l.emit(wordToken, "", text, width)
	case text[width-1] == ':':
		l.emit(prefixToken, "", text[:width-1], width)
	default:
		found := findKeyword(text)
		l.emit(found.kind, found.key, text, width)
	}
	return true
}

func (l *lexer) wordWidth(text string, continues func(rune) bool) (width int, hasCell bool) {
	for {
		width += span(text[width:], continues)
		word, rest := text[:width], text[width:]
		switch {
		case rest == "":
			return width, hasCell
		case rest[0] == '>' && strings.HasSuffix(word, "-"):
			return width - 1, hasCell
		case l.inTable && placeholderWidth(rest) > 0:
			width, hasCell = width+placeholderWidth(rest), true
		case rest[0] == '#' && strings.Contains(word, "://"):
			width++
		case rest[0] == '#' && width == 1 && span(rest[1:], isPlainRune) == 0 && unicode.IsLetter(rune(word[0])):
			return width + 1, false // c# and F# are names; any other # starts a comment
		default:
			return width, hasCell
		}
	}
}

// marked reads a ?variable or a _:blank, whose name may be quoted.
func (l *lexer) marked(markWidth int, kind tokenKind) {
	rest := l.line[l.at+markWidth:]
	width, _ := l.wordWidth(rest, func(r rune) bool { return isPlainRune(r) || r == '-' })
	width = len(strings.TrimSuffix(rest[:width], "#"))
	switch {
	case strings.HasPrefix(rest, "'"):
		l.quoted(markWidth, kind)
	case width == 0:
		l.emit(invalidToken, "", l.line[l.at:l.at+markWidth], markWidth)
	default:
		l.emit(kind, "", rest[:width], markWidth+width)
	}
}

func (l *lexer) quoted(markWidth int, kind tokenKind) {
	rest := l.line[l.at+markWidth:]
	opening, first := utf8.DecodeRuneInString(rest)
	closings := closingQuotes(opening)
	isDouble := !strings.Contains(closings, "'")
	if isDouble {
		kind = stringToken
	}
	for i := first; i < len(rest); {
		r, width := utf8.DecodeRuneInString(rest[i:])
		// A single quote before a letter is an apostrophe, as in 'Crohn's disease'.
		if strings.ContainsRune(closings, r) && (isDouble || span(rest[i+width:], unicode.IsLetter) == 0) {
			l.emit(kind, "", unescape(rest[first:i]), markWidth+i+width)
			return
		}
		if i += width; r == '\\' {
			i++
		}
	}
	l.emit(invalidToken, "", rest, markWidth+len(rest))
}

// closingQuotes returns the marks that end what r opens, if it is a quote.
func closingQuotes(r rune) string {
	switch r {
	case '\'':
		return "'"
	case '"':
		return `"`
	case '‘', '’', '‚':
		return "’‘'"
	case '“', '”', '„':
		return `”“"`
	}
	return ""
}

// unescape undoes backslash escapes. A backslash that starts none stays.
func unescape(text string) string {
	if !strings.Contains(text, `\`) {
		return text
	}
	var b strings.Builder
	for {
		before, after, found := strings.Cut(text, `\`)
		b.WriteString(before)
		if !found {
			return b.String()
		}
		next, width := utf8.DecodeRuneInString(after)
		r, _, rest, err := strconv.UnquoteChar(text[len(before):], 0)
		switch {
		case closingQuotes(next) != "":
			r, rest = next, after[width:]
		case err != nil || !strings.ContainsRune(`\nrtuU`, next):
			r, rest = '\\', after
		}
		b.WriteRune(r)
		text = rest
	}
}

// iriWidth returns the width of the <iri> that text starts with, or 0 if its '<' is a comparison.
func iriWidth(text string) int {
	width := 1 + span(text[1:], func(r rune) bool { return r != '<' && r != '>' && !isSpace(r) })
	if width == len(text) || text[width] != '>' || !canStartIRI(rune(text[1])) {
		return 0
	}
	return width + 1
}

func canStartIRI(r rune) bool { return !strings.ContainsRune(`0123456789=?+-."'`, r) }

// placeholderWidth returns the width of the {column} that text starts with, or 0.
func placeholderWidth(text string) int {
	if !strings.HasPrefix(text, "{") {
		return 0
	}
	end := 1 + strings.IndexAny(text[1:], `{},'"<?|=`)
	if end == 0 || text[end] != '}' || strings.TrimSpace(text[1:end]) == "" {
		return 0
	}
	return end + 1
}

// span returns the width of the longest start of text whose runes are all accepted.
func span(text string, accepts func(rune) bool) int {
	for i, r := range text {
		if !accepts(r) {
			return i
		}
	}
	return len(text)
}

func isNumeral(text string) bool { return dl.NumeralDatatype(asciiMinus(text)) != "" }

func asciiMinus(text string) string {
	if rest, ok := strings.CutPrefix(text, "−"); ok {
		return "-" + rest
	}
	return text
}

func isSpace(r rune) bool { return unicode.IsSpace(r) || r == '\u200B' || r == '\uFEFF' }

func isTagRune(r rune) bool { return r < utf8.RuneSelf && r != '_' && isPlainRune(r) || r == '-' }

// isPlainRune holds for letters, digits and '_', and beyond ASCII for whatever has no other meaning.
func isPlainRune(r rune) bool {
	if r < utf8.RuneSelf {
		return uint32(r|0x20-'a') < 26 || uint32(r-'0') < 10 || r == '_'
	}
	_, isSymbol := findSymbol(r)
	return !isSymbol && !isSpace(r) && !unicode.IsControl(r) && closingQuotes(r) == "" && !strings.ContainsRune("⊤⊥∃∀，（）", r)
}

func startsWord(r rune, text string) bool {
	isSign := r == '+' || r == '-' || r == '.'
	return isPlainRune(r) || r == ':' || isSign && len(text) > 1 && (text[1]-'0' < 10 || text[1] == '.' && r != '.')
}

func isWordRune(r rune) bool {
	return isPlainRune(r) || r != ' ' && strings.ContainsRune("-.:/'’+%@&~*", r)
}

func isStateRune(r rune) bool { return isWordRune(r) || strings.ContainsRune("<>=≤≥[]!$^", r) }
