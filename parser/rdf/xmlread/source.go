package xmlread

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"io"
	"strings"

	"golang.org/x/text/encoding/htmlindex"
)

// A source hands the bytes of a document to encoding/xml. It sees each entity
// reference go by, and so can stop an expansion before it takes any memory.
type source struct {
	ctx    context.Context
	reader *bufio.Reader
	window []byte // buffered bytes, already discarded from reader, that hold no '&' but the first

	entities map[string]string
	budget   int // bytes that entities may still expand to
}

func newSource(ctx context.Context, r io.Reader) *source {
	return &source{ctx: ctx, reader: bufio.NewReaderSize(r, 64<<10), entities: map[string]string{}, budget: MaxExpansion}
}

// ReadByte is all that encoding/xml calls.
func (s *source) ReadByte() (byte, error) {
	if len(s.window) == 0 {
		if err := s.advance(); err != nil {
			return 0, err
		}
	}
	c := s.window[0]
	s.window = s.window[1:]
	return c, nil
}

// Read makes a source an io.Reader, as encoding/xml requires.
func (s *source) Read(p []byte) (n int, err error) {
	if len(p) == 0 {
		return 0, nil
	}
	if p[0], err = s.ReadByte(); err != nil {
		return 0, err
	}
	return 1, nil
}

// advance moves the window on, and charges for the entity reference it starts with.
func (s *source) advance() error {
	if err := s.ctx.Err(); err != nil {
		return err
	}
	if ahead, err := s.reader.Peek(maxEntityName + 2); len(ahead) == 0 || err != nil && err != io.EOF {
		return err
	}
	s.window, _ = s.reader.Peek(s.reader.Buffered())
	if next := bytes.IndexByte(s.window[1:], '&'); next >= 0 {
		s.window = s.window[:next+1]
	}
	s.budget += ExpansionPerByte * len(s.window)
	_, _ = s.reader.Discard(len(s.window)) // cannot fail: the bytes are buffered
	if s.window[0] != '&' {
		return nil
	}
	name, _, _ := bytes.Cut(s.window[1:], []byte(";"))
	return s.charge(len(s.entities[string(name)]))
}

// switchCharset honours the encoding that the XML declaration names.
func (s *source) switchCharset(label string, _ io.Reader) (io.Reader, error) {
	// Had the text still been in UTF-16 or UTF-32, the declaration could not have been read.
	if name := strings.ToLower(label); strings.HasPrefix(name, "utf") || strings.HasPrefix(name, "ucs") || name == "unicode" {
		return s, nil
	}
	encoding, err := htmlindex.Get(label)
	if err != nil {
		return nil, errors.New("it is not known; save the file as UTF-8")
	}
	rest := io.MultiReader(bytes.NewReader(bytes.Clone(s.window)), s.reader)
	s.reader, s.window = bufio.NewReaderSize(encoding.NewDecoder().Reader(rest), 64<<10), nil
	return s, nil
}
