package jsonld

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"
)

// A source decodes JSON, and remembers on which line each object starts.
type source struct {
	text    []byte
	decoder *json.Decoder
	offset  int // up to which lines are counted
	line    int
}

// A place is the line of an object or array, and the places within it by key or index.
type place struct {
	line   int
	within map[string]*place
}

func newSource(text []byte) *source {
	s := &source{text: text, decoder: json.NewDecoder(bytes.NewReader(text)), line: 1}
	s.decoder.UseNumber()
	return s
}

func (s *source) moveTo(offset int) {
	s.line += bytes.Count(s.text[s.offset:offset], []byte("\n"))
	s.offset = offset
}

// decode leaves line at the error, if there is one.
func (s *source) decode() (any, *place, error) {
	// Checking first gives the offset of an error, and bounds the depth of the recursion below.
	if syntax := (*json.SyntaxError)(nil); errors.As(json.Unmarshal(s.text, new(json.RawMessage)), &syntax) {
		s.moveTo(max(int(syntax.Offset)-1, 0))
		if r, _ := utf8.DecodeRune(s.text[s.offset:]); strings.ContainsRune("“”„\u00A0", r) {
			return nil, nil, fmt.Errorf("malformed JSON: found %q; use straight quotes and ordinary spaces", r)
		}
		return nil, nil, fmt.Errorf("malformed JSON: %w", syntax)
	}
	if !utf8.Valid(s.text) {
		return nil, nil, errors.New("the text is not UTF-8; save the file as UTF-8")
	}
	value, places := s.value()
	if places == nil {
		return nil, nil, errors.New("this is not JSON-LD, which is an object or an array")
	}
	return value, places, nil
}

// value decodes text that is known to be valid.
func (s *source) value() (any, *place) {
	token, _ := s.decoder.Token()
	if _, opens := token.(json.Delim); !opens {
		return token, nil
	}
	s.moveTo(int(s.decoder.InputOffset()))
	here, members, items := &place{line: s.line}, object{}, []any{}
	for s.decoder.More() {
		var key string
		var inner *place
		if token == json.Delim('{') {
			name, _ := s.decoder.Token()
			key, _ = name.(string)
			members[key], inner = s.value()
		} else {
			key, items = strconv.Itoa(len(items)), append(items, nil)
			items[len(items)-1], inner = s.value()
		}
		here.add(key, inner)
	}
	if closing, _ := s.decoder.Token(); closing == json.Delim('}') {
		return members, here
	}
	return items, here
}

func (p *place) add(key string, inner *place) {
	if inner == nil {
		return
	}
	if p.within == nil {
		p.within = map[string]*place{}
	}
	p.within[key] = inner
}

// lineOf follows a JSON Pointer as far as it leads.
func (p *place) lineOf(pointer string) int {
	for _, step := range strings.Split(pointer, "/")[1:] {
		inner := p.within[strings.ReplaceAll(strings.ReplaceAll(step, "~1", "/"), "~0", "~")]
		if inner == nil {
			break
		}
		p = inner
	}
	return p.line
}
