// Package scan reads the tokens that OWL's functional and Manchester syntaxes share.
//
// A [Scanner] keeps its first error and from then on acts as if the text had
// ended, so a parser need only check [Scanner.Err] between axioms.
package scan

import (
	"fmt"
	"io"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/bko/bko/bko"
	"github.com/bko/bko/parser/owl"
	"github.com/bko/bko/parser/owl/internal/tree"
)

// A Scanner walks over the text of a file. Between calls it stands at a token.
type Scanner struct {
	Prefixes tree.Prefixes

	text, file string
	at, line   int
	depth      int
	stops      [utf8.RuneSelf]bool
	err        error
}

// New returns a scanner for which the characters of punctuation end a word.
func New(r io.Reader, file bko.FileID, b *owl.Builder, punctuation string) (*Scanner, error) {
	var text strings.Builder
	if _, err := io.Copy(&text, r); err != nil {
		return nil, err
	}
	s := &Scanner{Prefixes: tree.NewPrefixes(b), text: text.String(), line: 1, file: b.Ontology().Position(bko.Origin{File: file}).File}
	for c := range s.stops {
		s.stops[c] = c <= ' ' || strings.IndexByte(punctuation, byte(c)) >= 0
	}
	s.advance(0)
	return s, nil
}

// Err returns the first error.
func (s *Scanner) Err() error { return s.err }

// Done reports whether the text has ended.
func (s *Scanner) Done() bool { return s.at == len(s.text) }

// Line returns the line of the next token.
func (s *Scanner) Line() int { return s.line }

// Failf records an error at the next token.
func (s *Scanner) Failf(format string, args ...any) {
	const longestExcerpt = 200
	if s.err != nil {
		return
	}
	start := strings.LastIndexByte(s.text[:s.at], '\n') + 1
	err := &bko.Error{Position: bko.Position{File: s.file, Line: s.line}, Message: fmt.Sprintf(format, args...)}
	if !s.Done() {
		err.Column = utf8.RuneCountInString(s.text[start:s.at]) + 1
		if line, _, _ := strings.Cut(s.text[start:], "\n"); len(line) <= longestExcerpt {
			err.Excerpt = strings.ReplaceAll(strings.TrimSuffix(line, "\r"), "\r", " ")
		}
	}
	s.err, s.at = err, len(s.text)
}

// Expected records that the next token is not what it should be.
func (s *Scanner) Expected(what string) {
	found := s.PeekWord()
	if r, _ := utf8.DecodeRuneInString(s.text[s.at:]); found == "" {
		found = string(r)
	}
	switch {
	case s.Done():
		s.Failf("expected %s, found the end of the file", what)
	case strings.ContainsAny(found, "“”"):
		s.Failf("expected %s, found a curly quote; text needs straight ones (\")", what)
	default:
		s.Failf("expected %s, found %.60q", what, found)
	}
}

// Nested parses something that may hold more of its kind, unless that goes too deep.
func (s *Scanner) Nested(parse func() tree.Node) tree.Node {
	if s.depth == tree.MaxDepth {
		s.Failf("expressions are nested more than %d deep", tree.MaxDepth)
		return tree.Node{}
	}
	s.depth++
	n := parse()
	s.depth--
	return n
}

// advance moves over length bytes, and then over spaces and comments.
func (s *Scanner) advance(length int) {
	start := s.at
	for s.at += length; s.at < len(s.text); {
		r, size := utf8.DecodeRuneInString(s.text[s.at:])
		if r == '#' {
			if size = strings.IndexAny(s.text[s.at:], "\r\n"); size < 0 {
				size = len(s.text) - s.at
			}
		} else if !isSpace(r) {
			break
		}
		s.at += size
	}
	s.line += strings.Count(s.text[start:s.at], "\n")
}

func isSpace(r rune) bool {
	return r <= ' ' || r >= utf8.RuneSelf && (unicode.IsSpace(r) || r == '\uFEFF')
}

// Sees reports whether the text goes on with prefix.
func (s *Scanner) Sees(prefix string) bool { return strings.HasPrefix(s.text[s.at:], prefix) }

// Skip moves over prefix, if it comes next.
func (s *Scanner) Skip(prefix string) bool {
	found := s.Sees(prefix)
	if found {
		s.advance(len(prefix))
	}
	return found
}

// Expect moves over prefix, which must come next.
func (s *Scanner) Expect(prefix string) {
	if !s.Skip(prefix) {
		s.Expected(`"` + prefix + `"`)
	}
}

// PeekWord returns the text up to the next space or punctuation that has no backslash before it.
func (s *Scanner) PeekWord() string {
	rest, escaped := s.text[s.at:], false
	for i, r := range rest {
		if isSpace(r) || r == '“' || !escaped && r < utf8.RuneSelf && s.stops[r] {
			return rest[:i]
		}
		escaped = r == '\\' && !escaped
	}
	return rest
}

// FullIRI reads an IRI in angle brackets.
func (s *Scanner) FullIRI() string {
	end := strings.IndexAny(s.text[s.at:], ">\n")
	if !s.Sees("<") || end < 0 || s.text[s.at+end] != '>' {
		s.Expected("an IRI between < and >")
		return ""
	}
	iri := s.text[s.at+1 : s.at+end]
	s.advance(end + 1)
	return iri
}

// Name reads an IRI, in full or with a prefix, or an anonymous individual.
func (s *Scanner) Name(what string) tree.Node {
	n := tree.Node{Kind: tree.IRI, Line: s.line}
	if s.Sees("<") {
		n.Text = s.FullIRI()
		return n
	}
	word := s.PeekWord()
	if !strings.Contains(word, ":") {
		s.Expected(what)
		return n
	}
	var err error
	if label, anonymous := strings.CutPrefix(word, "_:"); anonymous {
		n.Kind, n.Text = tree.Blank, label
	} else if n.Text, err = s.Prefixes.Expand(strings.ReplaceAll(word, `\`, "")); err != nil {
		s.Failf("%v", err)
	}
	s.Skip(word)
	return n
}

// Quoted reads the text between two of the quotation mark that comes next.
func (s *Scanner) Quoted() string {
	quote, rest := s.text[s.at], s.text[s.at+1:]
	end := 0
	for ; end < len(rest) && rest[end] != quote; end++ {
		if rest[end] == '\\' {
			end++
		}
	}
	if end >= len(rest) {
		s.Failf("this quotation mark is not closed")
		return ""
	}
	text := rest[:end]
	s.advance(end + 2)
	if !strings.ContainsAny(text, "\\\r") {
		return text
	}
	return strings.NewReplacer(`\\`, `\`, `\`+string(quote), string(quote), "\r\n", "\n", "\r", "\n").Replace(text)
}

// Literal reads a quoted literal with its language, or with a datatype that it calls for.
func (s *Scanner) Literal(datatype func() string) tree.Node {
	n := tree.Node{Kind: tree.Literal, Line: s.line}
	n.Text = s.Quoted()
	if s.Skip("^^") {
		n.Datatype = datatype()
	} else if s.Skip("@") {
		if n.Language = s.PeekWord(); n.Language == "" {
			s.Expected("a language tag")
		}
		s.Skip(n.Language)
	}
	return n
}
