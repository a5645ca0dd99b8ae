package rdfxml

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/bko/bko/parser/rdf/xmlread"
)

// A canonicalWriter writes exclusive canonical XML, the form of an rdf:XMLLiteral.
type canonicalWriter struct {
	bytes.Buffer
	declared map[string]string
	// hidden has, for each open element, the declarations that its own replace.
	hidden [][]xmlread.Namespace
}

// canonicalXML reads to the end of the open element, and returns its content.
func canonicalXML(d *xmlread.Decoder) ([]byte, error) {
	w := canonicalWriter{declared: map[string]string{"xml": xmlread.XMLNamespace}}
	for {
		t, err := d.Next()
		if err != nil {
			return nil, err
		}
		switch t.Kind {
		case xmlread.Start:
			w.start(t)
		case xmlread.End:
			if len(w.hidden) == 0 {
				return w.Bytes(), nil
			}
			w.end(t)
		case xmlread.Text:
			w.escape(string(t.Text), "&<>\r")
		case xmlread.Comment:
			fmt.Fprintf(&w, "<!--%s-->", t.Text)
		case xmlread.Instruction:
			fmt.Fprintf(&w, "<?%s?>", strings.TrimSuffix(t.Name.Local+" "+string(t.Text), " "))
		}
	}
}

func (w *canonicalWriter) start(t *xmlread.Token) {
	w.WriteString("<" + t.Name.String())
	used := []xmlread.Name{t.Name}
	for _, a := range t.Attributes {
		if a.Prefix != "" {
			used = append(used, a.Name)
		}
	}
	slices.SortFunc(used, func(x, y xmlread.Name) int { return strings.Compare(x.Prefix, y.Prefix) })
	var hidden []xmlread.Namespace
	for _, name := range used {
		if old := w.declared[name.Prefix]; old != name.Space {
			hidden = append(hidden, xmlread.Namespace{Prefix: name.Prefix, IRI: old})
			w.declared[name.Prefix] = name.Space
			w.attribute(strings.TrimSuffix("xmlns:"+name.Prefix, ":"), name.Space)
		}
	}
	w.hidden = append(w.hidden, hidden)
	slices.SortFunc(t.Attributes, func(x, y xmlread.Attribute) int {
		return cmp.Or(strings.Compare(x.Space, y.Space), strings.Compare(x.Local, y.Local))
	})
	for _, a := range t.Attributes {
		w.attribute(a.String(), a.Value)
	}
	w.WriteByte('>')
}

func (w *canonicalWriter) end(t *xmlread.Token) {
	last := len(w.hidden) - 1
	for _, n := range w.hidden[last] {
		w.declared[n.Prefix] = n.IRI
	}
	w.hidden = w.hidden[:last]
	w.WriteString("</" + t.Name.String() + ">")
}

func (w *canonicalWriter) attribute(name, value string) {
	w.WriteString(" " + name + `="`)
	w.escape(value, "&<\"\t\n\r")
	w.WriteByte('"')
}

func (w *canonicalWriter) escape(text, special string) {
	references := [...]string{'&': "&amp;", '<': "&lt;", '>': "&gt;", '"': "&quot;", '\t': "&#x9;", '\n': "&#xA;", '\r': "&#xD;"}
	for _, c := range []byte(text) {
		if strings.IndexByte(special, c) >= 0 {
			w.WriteString(references[c])
		} else {
			w.WriteByte(c)
		}
	}
}
