package xmlread

import (
	"bytes"
	"fmt"
	"html"
	"strconv"
	"strings"
	"unicode/utf8"
)

// Limits on entities. All the references in a document together may expand to
// MaxExpansion bytes, plus ExpansionPerByte for each byte of the document.
const (
	MaxExpansion     = 16 << 20
	ExpansionPerByte = 8
	MaxEntityDepth   = 64

	maxEntityName = 1024
)

// entities holds what a document's references stand for.
type entities struct {
	texts   map[string]string
	budget  int // bytes that they may still expand to
	scratch []byte
}

func newEntities() entities {
	return entities{texts: map[string]string{"lt": "<", "gt": ">", "amp": "&", "apos": "'", "quot": `"`}, budget: MaxExpansion}
}

// unescape replaces the references in a text. The result is valid until the next call.
func (e *entities) unescape(text []byte) ([]byte, error) {
	if text = withPlainLineEnds(text); bytes.IndexByte(text, '&') < 0 {
		return text, nil
	}
	for e.scratch = e.scratch[:0]; ; {
		before, after, found := bytes.Cut(text, []byte("&"))
		if e.scratch = append(e.scratch, before...); !found {
			return e.scratch, nil
		}
		name, _, closed := bytes.Cut(after[:min(len(after), maxEntityName+1)], []byte(";"))
		replacement, known := e.texts[string(name)]
		if r, ok := numbered(name); ok && closed {
			e.scratch = utf8.AppendRune(e.scratch, r)
		} else if !known || !closed {
			return nil, malformed("invalid entity &%.20s; write & as &amp;, or declare the entity in the DOCTYPE (external entities are not read)", name)
		}
		if err := e.charge(len(replacement)); err != nil {
			return nil, err
		}
		e.scratch, text = append(e.scratch, replacement...), after[len(name)+1:]
	}
}

// numbered reads a reference such as #233 or #xE9.
func numbered(name []byte) (rune, bool) {
	digits, isNumber := bytes.CutPrefix(name, []byte("#"))
	if !isNumber {
		return 0, false
	}
	base := 10
	if hex, ok := bytes.CutPrefix(digits, []byte("x")); ok {
		digits, base = hex, 16
	}
	code, err := strconv.ParseUint(string(digits), base, 21)
	return rune(code), err == nil && isCharacter(rune(code))
}

func withPlainLineEnds(text []byte) []byte {
	if bytes.IndexByte(text, '\r') < 0 {
		return text
	}
	return bytes.ReplaceAll(bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n")), []byte("\r"), []byte("\n"))
}

func (e *entities) charge(size int) error {
	if e.budget -= size; e.budget < 0 {
		return fmt.Errorf("entities expand to more than %d MB beyond %d times the size of the file", MaxExpansion>>20, ExpansionPerByte)
	}
	return nil
}

// declare takes the general entities from the text of a DOCTYPE.
func (e *entities) declare(doctype string) error {
	var names []string
	written := map[string]string{}
	for _, declaration := range strings.Split(doctype, "<!ENTITY")[1:] {
		quote := strings.IndexAny(declaration, `"'`)
		if quote < 0 {
			continue
		}
		// More words than a name mark a parameter entity or an external one.
		words := strings.Fields(declaration[:quote])
		if len(words) != 1 {
			continue
		}
		name := words[0]
		if len(name) > maxEntityName {
			return fmt.Errorf("the name of an entity is longer than %d bytes", maxEntityName)
		}
		if _, repeated := written[name]; !repeated {
			written[name], _, _ = strings.Cut(declaration[quote+1:], declaration[quote:quote+1])
			names = append(names, name)
		}
	}
	for _, name := range names {
		if err := e.expand(name, written, 0); err != nil {
			return err
		}
	}
	return nil
}

// expand works out the text of an entity, which may refer to others.
func (e *entities) expand(name string, written map[string]string, depth int) error {
	if _, done := e.texts[name]; done {
		return nil
	}
	if depth > MaxEntityDepth {
		return fmt.Errorf("the entity &%s; refers to itself, or entities are nested more than %d deep", name, MaxEntityDepth)
	}
	pieces := strings.Split(written[name], "&")
	var text strings.Builder
	text.WriteString(pieces[0])
	for _, piece := range pieces[1:] {
		reference, rest, _ := strings.Cut(piece, ";")
		if _, declared := written[reference]; !declared {
			text.WriteString(html.UnescapeString("&" + piece))
			continue
		}
		if err := e.expand(reference, written, depth+1); err != nil {
			return err
		}
		if err := e.charge(len(e.texts[reference])); err != nil {
			return err
		}
		text.WriteString(e.texts[reference] + rest)
	}
	e.texts[name] = text.String()
	return nil
}
