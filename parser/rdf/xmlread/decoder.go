// Package xmlread reads XML the way ontology editors write it.
//
// It has the entities that a DOCTYPE declares, character sets other than UTF-8,
// errors that name a file and line, and limits on nesting and on entity
// expansion. External entities are never fetched. It does without encoding/xml,
// which takes longer to read an ontology than all the reasoning on it.
package xmlread

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/bko/bko/bko"
	"github.com/bko/bko/parser/rdf"
)

// MaxDepth is how deeply elements may nest.
const MaxDepth = 10_000

// XMLNamespace is the namespace of xml:base and xml:lang.
const XMLNamespace = "http://www.w3.org/XML/1998/namespace"

// Kind says what a [Token] is.
type Kind uint8

// The kinds of token.
const (
	Start       Kind = iota // also of an empty element, which an End follows
	End                     // always matches the latest open Start
	Text                    // a run of text may come in several pieces
	Comment                 // Text leaves out the marks
	Instruction             // Name.Local is the target
)

// A Token is one piece of a document.
type Token struct {
	Kind       Kind
	Name       Name
	Attributes []Attribute // without those that declare namespaces
	Namespaces []Namespace // declared on this element
	Text       []byte
	Line       int // on which it starts
}

// A Name is the name of an element or attribute. Space is empty where it has no namespace.
type Name struct{ Space, Prefix, Local string }

// String returns the name as it was written.
func (n Name) String() string {
	if n.Prefix == "" {
		return n.Local
	}
	return n.Prefix + ":" + n.Local
}

// An Attribute is a name and its value.
type Attribute struct {
	Name
	Value string
}

// A Namespace binds a prefix, which is empty for the default namespace.
type Namespace struct{ Prefix, IRI string }

// Attribute returns the value of an attribute, and whether the element has it.
func (t *Token) Attribute(space, local string) (string, bool) {
	for _, a := range t.Attributes {
		if a.Local == local && a.Space == space {
			return a.Value, true
		}
	}
	return "", false
}

// A Decoder reads the tokens of one document.
type Decoder struct {
	scanner  scanner
	entities entities
	names    map[string]Name
	file     string
	token    Token
	// isEmpty says that the latest Start has its End still to come.
	isEmpty bool

	open             []element
	spaces           map[string]string
	shadowed         []Namespace // what the declarations of the open elements hide
	rooted, declared bool
}

type element struct {
	name           Name
	line, shadowed int
}

// NewDecoder returns a decoder whose errors name file.
func NewDecoder(ctx context.Context, r io.Reader, file string) *Decoder {
	return &Decoder{
		scanner: scanner{ctx: ctx, reader: r, line: 1}, entities: newEntities(), names: map[string]Name{},
		file: file, spaces: map[string]string{"xml": XMLNamespace},
	}
}

// Errorf returns a [*bko.Error] at the line of the latest token.
func (d *Decoder) Errorf(format string, args ...any) error {
	return &bko.Error{Position: bko.Position{File: d.file, Line: d.token.Line}, Message: fmt.Sprintf(format, args...)}
}

// Next returns the next token within the root element, which is valid until
// the following call. At the end of a well-formed document it returns io.EOF.
func (d *Decoder) Next() (*Token, error) {
	if d.isEmpty {
		d.isEmpty = false
		return &d.token, d.end(d.open[len(d.open)-1].name)
	}
	for {
		d.token.Line = d.scanner.line
		piece, err := d.scanner.next()
		if err != nil {
			d.token.Line = d.scanner.line
			return nil, d.explain(err)
		}
		d.entities.budget += ExpansionPerByte * len(piece)
		if err := d.read(piece); err != nil {
			return nil, d.explain(err)
		}
		if len(d.open) > 0 || d.token.Kind == End {
			return &d.token, nil
		}
	}
}

// read makes a piece the current token.
func (d *Decoder) read(piece []byte) (err error) {
	t := &d.token
	within := func(start, end string) []byte { return withPlainLineEnds(piece[len(start) : len(piece)-len(end)]) }
	switch {
	case piece[0] != '<':
		if len(d.open) == 0 && len(bytes.Trim(piece, " \t\r\n\uFEFF")) > 0 {
			return errors.New("this is not XML: there is text outside the root element")
		}
		t.Kind = Text
		t.Text, err = d.entities.unescape(piece)
	case piece[1] == '/':
		name, rest, err := d.name(piece[2 : len(piece)-1])
		if err != nil || len(rest) > 0 {
			return cmp.Or(err, malformed("expected > after </%s", name))
		}
		return d.end(name)
	case piece[1] == '?':
		t.Kind = Instruction
		if t.Name, t.Text, err = d.name(within("<?", "?>")); err == nil && t.Name.Local == "xml" && !d.declared {
			d.declared = true
			return d.scanner.honourEncoding(t.Text)
		}
	case piece[1] != '!':
		return d.start(piece[1 : len(piece)-1])
	case bytes.HasPrefix(piece, []byte(commentStart)):
		t.Kind, t.Text = Comment, within(commentStart, commentEnd)
	case bytes.HasPrefix(piece, []byte(dataStart)) && len(d.open) > 0:
		t.Kind, t.Text = Text, within(dataStart, dataEnd)
	case d.rooted:
		return malformed("%.20q cannot stand here", piece)
	default:
		_, declarations := doctype(piece)
		return d.entities.declare(string(declarations))
	}
	return err
}

// Content reads to the end of the element that has just started, and returns all the text in it.
func (d *Decoder) Content() (string, error) {
	var text strings.Builder
	for depth := len(d.open); len(d.open) >= depth; {
		t, err := d.Next()
		if err != nil {
			return "", err
		}
		if t.Kind == Text {
			text.Write(t.Text)
		}
	}
	return text.String(), nil
}

func (d *Decoder) start(tag []byte) (err error) {
	t := &d.token
	tag, d.isEmpty = bytes.CutSuffix(tag, []byte("/"))
	switch t.Name, tag, err = d.name(tag); {
	case err != nil:
		return err
	case len(d.open) == MaxDepth:
		return d.Errorf("elements are nested more than %d deep", MaxDepth)
	case len(d.open) == 0 && d.rooted:
		return d.Errorf("<%s> is a second root element; an XML file has only one", t.Name)
	}
	d.rooted = true
	t.Kind, t.Attributes, t.Namespaces = Start, t.Attributes[:0], t.Namespaces[:0]
	for len(tag) > 0 {
		var a Attribute
		switch a, tag, err = d.attribute(tag); {
		case err != nil:
			return err
		case len(a.Value) > rdf.MaxNamespace && (strings.HasPrefix(a.Prefix, "xml") || a.Local == "xmlns"):
			return d.Errorf("a namespace or a base may be at most %d bytes long", rdf.MaxNamespace)
		case a.Prefix == "xmlns":
			t.Namespaces = append(t.Namespaces, Namespace{a.Local, a.Value})
		case a.Prefix == "" && a.Local == "xmlns":
			t.Namespaces = append(t.Namespaces, Namespace{"", a.Value})
		default:
			t.Attributes = append(t.Attributes, a)
		}
	}
	shadowed := len(d.shadowed)
	for _, n := range t.Namespaces {
		d.shadowed = append(d.shadowed, Namespace{n.Prefix, d.spaces[n.Prefix]})
		d.spaces[n.Prefix] = n.IRI
	}
	err = d.resolve(&t.Name)
	for i := 0; i < len(t.Attributes) && err == nil; i++ {
		if name := &t.Attributes[i].Name; name.Prefix != "" {
			err = d.resolve(name)
		}
	}
	d.open = append(d.open, element{t.Name, t.Line, shadowed})
	return err
}

func (d *Decoder) resolve(name *Name) error {
	if name.Space = d.spaces[name.Prefix]; name.Space == "" && name.Prefix != "" {
		return d.Errorf("the prefix of %s is not declared; add xmlns:%s=\"...\" to the root element", name, name.Prefix)
	}
	return nil
}

func (d *Decoder) end(name Name) error {
	if len(d.open) == 0 {
		return d.Errorf("</%s> closes nothing", name)
	}
	e := d.open[len(d.open)-1]
	if e.name.Prefix != name.Prefix || e.name.Local != name.Local {
		return d.Errorf("<%s> of line %d is closed by </%s>", e.name, e.line, name)
	}
	for i := len(d.shadowed) - 1; i >= e.shadowed; i-- {
		d.spaces[d.shadowed[i].Prefix] = d.shadowed[i].IRI
	}
	d.open, d.shadowed = d.open[:len(d.open)-1], d.shadowed[:e.shadowed]
	d.token.Kind, d.token.Name = End, e.name
	return nil
}

// explain gives an error its place.
func (d *Decoder) explain(err error) error {
	switch _, isPlaced := errors.AsType[*bko.Error](err); {
	case isPlaced || errors.Is(err, d.scanner.ctx.Err()):
		return err
	case errors.Is(err, io.EOF) && len(d.open) > 0:
		e := d.open[len(d.open)-1]
		return d.Errorf("the file ends before <%s> of line %d is closed", e.name, e.line)
	case errors.Is(err, io.EOF) && !d.rooted:
		return d.Errorf("this is not XML: there is no root element")
	case errors.Is(err, io.EOF):
		return io.EOF
	}
	return d.Errorf("%v", err)
}
