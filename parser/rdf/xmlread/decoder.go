// Package xmlread reads XML the way ontology editors write it.
//
// To encoding/xml it adds the entities that a DOCTYPE declares, character sets
// other than UTF-8, errors that name a file and line, and limits on nesting and
// on entity expansion. External entities are never fetched.
package xmlread

import (
	"bytes"
	"context"
	"encoding/xml"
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
	xml    *xml.Decoder
	source *source
	file   string
	token  Token

	open     []element
	spaces   map[string]string
	shadowed []Namespace // what the declarations of the open elements hide
	rooted   bool
}

type element struct {
	name           Name
	line, shadowed int
}

// NewDecoder returns a decoder whose errors name file.
func NewDecoder(ctx context.Context, r io.Reader, file string) *Decoder {
	s := newSource(ctx, r)
	d := &Decoder{xml: xml.NewDecoder(s), source: s, file: file, spaces: map[string]string{"xml": XMLNamespace}}
	d.xml.CharsetReader = s.switchCharset
	d.xml.Entity = s.entities
	return d
}

// Errorf returns a [*bko.Error] at the line of the latest token.
func (d *Decoder) Errorf(format string, args ...any) error {
	return &bko.Error{Position: bko.Position{File: d.file, Line: d.token.Line}, Message: fmt.Sprintf(format, args...)}
}

// Next returns the next token within the root element, which is valid until
// the following call. At the end of a well-formed document it returns io.EOF.
func (d *Decoder) Next() (*Token, error) {
	t := &d.token
	for {
		t.Line, _ = d.xml.InputPos()
		raw, err := d.xml.RawToken()
		if err != nil {
			return nil, d.explain(err)
		}
		switch raw := raw.(type) {
		case xml.StartElement:
			return t, d.start(raw)
		case xml.EndElement:
			return t, d.end(raw)
		case xml.CharData:
			t.Kind, t.Text = Text, raw
			if len(d.open) == 0 && len(bytes.Trim(raw, " \t\r\n\uFEFF")) > 0 {
				return nil, d.Errorf("this is not XML: there is text outside the root element")
			}
		case xml.Comment:
			t.Kind, t.Text = Comment, raw
		case xml.ProcInst:
			t.Kind, t.Name, t.Text = Instruction, Name{Local: raw.Target}, raw.Inst
		case xml.Directive:
			if err := d.source.declareEntities(string(raw)); err != nil {
				return nil, d.Errorf("%v", err)
			}
			continue
		}
		if len(d.open) > 0 {
			return t, nil
		}
	}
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

func (d *Decoder) start(raw xml.StartElement) (err error) {
	switch {
	case len(d.open) == MaxDepth:
		return d.Errorf("elements are nested more than %d deep", MaxDepth)
	case len(d.open) == 0 && d.rooted:
		return d.Errorf("<%s> is a second root element; an XML file has only one", raw.Name.Local)
	}
	d.rooted = true
	t := &d.token
	t.Kind, t.Attributes, t.Namespaces = Start, t.Attributes[:0], t.Namespaces[:0]
	for _, a := range raw.Attr {
		switch {
		case len(a.Value) > rdf.MaxNamespace && (strings.HasPrefix(a.Name.Space, "xml") || a.Name.Local == "xmlns"):
			return d.Errorf("a namespace or a base may be at most %d bytes long", rdf.MaxNamespace)
		case a.Name.Space == "xmlns":
			t.Namespaces = append(t.Namespaces, Namespace{a.Name.Local, a.Value})
		case a.Name.Space == "" && a.Name.Local == "xmlns":
			t.Namespaces = append(t.Namespaces, Namespace{"", a.Value})
		default:
			t.Attributes = append(t.Attributes, Attribute{Name{Prefix: a.Name.Space, Local: a.Name.Local}, a.Value})
		}
	}
	shadowed := len(d.shadowed)
	for _, n := range t.Namespaces {
		d.shadowed = append(d.shadowed, Namespace{n.Prefix, d.spaces[n.Prefix]})
		d.spaces[n.Prefix] = n.IRI
	}
	t.Name = Name{Prefix: raw.Name.Space, Local: raw.Name.Local}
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

func (d *Decoder) end(raw xml.EndElement) error {
	name := Name{Prefix: raw.Name.Space, Local: raw.Name.Local}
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

// explain puts an error of encoding/xml into the user's terms.
func (d *Decoder) explain(err error) error {
	d.token.Line, _ = d.xml.InputPos()
	var syntax *xml.SyntaxError
	switch {
	case d.source.ctx.Err() != nil:
		return d.source.ctx.Err()
	case errors.Is(err, io.EOF) && len(d.open) > 0:
		e := d.open[len(d.open)-1]
		return d.Errorf("the file ends before <%s> of line %d is closed", e.name, e.line)
	case errors.Is(err, io.EOF) && !d.rooted:
		return d.Errorf("this is not XML: there is no root element")
	case errors.Is(err, io.EOF):
		return io.EOF
	case errors.As(err, &syntax):
		return d.Errorf("malformed XML: %s%s", syntax.Msg, advice(syntax.Msg))
	}
	return d.Errorf("%s", strings.TrimPrefix(err.Error(), "xml: "))
}

func advice(problem string) string {
	switch {
	case strings.HasPrefix(problem, "invalid character entity"):
		return "; write & as &amp;, or declare the entity in the DOCTYPE (external entities are not read)"
	case strings.HasPrefix(problem, "invalid UTF-8"):
		return "; save the file as UTF-8, or name its encoding in <?xml ...?>"
	case strings.HasPrefix(problem, "unquoted or missing attribute value"):
		return "; values need straight quotes, not curly ones"
	case strings.HasPrefix(problem, "invalid XML name") && strings.Contains(problem, "\u00A0"):
		return "; replace the non-breaking space with an ordinary one"
	}
	return ""
}
