package xmlread

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/htmlindex"
)

// MaxPiece is the most bytes that one tag, comment or run of text may have.
const MaxPiece = 256 << 20

const chunk = 64 << 10

// A scanner cuts a document into pieces: tags, comments and the like, and the text between them.
type scanner struct {
	ctx    context.Context
	reader io.Reader
	buffer []byte
	unread []byte // the end of buffer
	err    error  // of the last read
	line   int    // of the first unread byte
}

// next returns the next piece, which is valid until the following call.
func (s *scanner) next() ([]byte, error) {
	for {
		if n := pieceLength(s.unread); n > 0 {
			return s.take(n)
		}
		switch {
		case s.err == nil:
			s.fill()
		case len(s.unread) == 0 || !errors.Is(s.err, io.EOF):
			return nil, s.err
		case s.unread[0] == '<':
			return nil, malformed("the file ends within %.20q", s.unread)
		default:
			return s.take(len(s.unread))
		}
	}
}

// fill at least doubles what is unread, so that looking for the end of a long piece stays linear.
func (s *scanner) fill() {
	if s.err = s.ctx.Err(); len(s.unread) > MaxPiece {
		s.err = fmt.Errorf("a tag or a run of text is longer than %d MB", MaxPiece>>20)
	}
	if s.err != nil {
		return
	}
	kept := len(s.unread)
	s.buffer = slices.Grow(append(s.buffer[:0], s.unread...), max(kept, chunk))
	n, err := io.ReadFull(s.reader, s.buffer[kept:cap(s.buffer)])
	if s.unread, s.err = s.buffer[:kept+n], err; err == io.ErrUnexpectedEOF { //nolint:errorlint // ReadFull's own; a wrapped one is the reader's
		s.err = io.EOF
	}
}

func (s *scanner) take(n int) ([]byte, error) {
	piece := s.unread[:n]
	s.unread = s.unread[n:]
	for i := 0; i < len(piece); i++ {
		switch c := piece[i]; {
		case c-' ' < utf8.RuneSelf-' ', c == '\t', c == '\r':
		case c == '\n':
			s.line++
		default:
			r, width := utf8.DecodeRune(piece[i:])
			if r == utf8.RuneError && width == 1 {
				return nil, malformed("invalid UTF-8; save the file as UTF-8, or name its encoding in <?xml ...?>")
			}
			if !isCharacter(r) {
				return nil, malformed("illegal character code %U", r)
			}
			i += width - 1
		}
	}
	return piece, nil
}

func isCharacter(r rune) bool {
	return r == '\t' || r == '\n' || r == '\r' || r >= ' ' && utf8.ValidRune(r) && r != 0xFFFE && r != 0xFFFF
}

// pieceLength returns how long the first piece of a text is, or less than 1 if it does not end there.
func pieceLength(text []byte) int {
	switch {
	case len(text) < 2 || text[0] != '<':
		return bytes.IndexByte(text, '<')
	case text[1] == '?':
		return through(text, 2, "?>")
	case text[1] != '!':
		return tagLength(text)
	case bytes.HasPrefix(text, []byte(commentStart)):
		return through(text, len(commentStart), commentEnd)
	case bytes.HasPrefix(text, []byte(dataStart)):
		return through(text, len(dataStart), dataEnd)
	}
	length, _ := doctype(text)
	return length
}

const commentStart, commentEnd, dataStart, dataEnd = "<!--", "-->", "<![CDATA[", "]]>"

// through returns the length of a text up to and with a mark that starts at from or later, or 0.
func through(text []byte, from int, mark string) int {
	if at := bytes.Index(text[from:], []byte(mark)); at >= 0 {
		return from + at + len(mark)
	}
	return 0
}

func tagLength(text []byte) int {
	for i := 1; i < len(text); i++ {
		switch c := text[i]; c {
		case '>':
			return i + 1
		case '"', '\'':
			inside := bytes.IndexByte(text[i+1:], c)
			if inside < 0 {
				return 0
			}
			i += inside + 1
		}
	}
	return 0
}

// doctype returns the length of a declaration, or 0, and its text without comments.
func doctype(text []byte) (length int, plain []byte) {
	for depth := 0; length < len(text); {
		rest, n := text[length:], 1
		switch c := rest[0]; {
		case c == '"' || c == '\'':
			n = through(rest, 1, string(c))
		case bytes.HasPrefix(rest, []byte(commentStart)):
			n, rest = through(rest, len(commentStart), commentEnd), nil
		case c == '<':
			depth++
		case c == '>':
			depth--
		}
		if n == 0 {
			break
		}
		if length, plain = length+n, append(plain, rest[:min(n, len(rest))]...); depth == 0 {
			return length, plain
		}
	}
	return 0, nil
}

// honourEncoding reads the rest in the encoding that the XML declaration names.
func (s *scanner) honourEncoding(declaration []byte) error {
	// Had the text still been in UTF-16 or UTF-32, the declaration could not have been read.
	match := regexp.MustCompile(`encoding\s*=\s*["']([^"']*)`).FindSubmatch(declaration)
	if match == nil {
		return nil
	}
	if name := strings.ToLower(string(match[1])); strings.HasPrefix(name, "utf") || strings.HasPrefix(name, "ucs") || name == "unicode" {
		return nil
	}
	encoding, err := htmlindex.Get(string(match[1]))
	if err != nil {
		return fmt.Errorf("cannot read the encoding %q: it is not known; save the file as UTF-8", match[1])
	}
	s.reader, s.unread, s.err = encoding.NewDecoder().Reader(io.MultiReader(bytes.NewReader(bytes.Clone(s.unread)), s.reader)), nil, nil
	return nil
}

func malformed(format string, args ...any) error {
	return fmt.Errorf("malformed XML: "+format, args...)
}
