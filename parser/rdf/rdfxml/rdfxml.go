// Package rdfxml reads RDF/XML, as RDF 1.1 defines it.
//
// It streams, and stops at the first error, which is a [*bko.Error] with a line.
// Package xmlread has the limits on nesting and on entities.
package rdfxml

import (
	"bytes"
	"context"
	"errors"
	"io"
	"strconv"

	"github.com/bko/bko/dl"
	"github.com/bko/bko/parser/rdf"
	"github.com/bko/bko/parser/rdf/xmlread"
)

// Read reads RDF/XML.
func Read(ctx context.Context, r io.Reader, doc *rdf.Document) error {
	p := &parser{Decoder: xmlread.NewDecoder(ctx, r, doc.File), doc: doc, rdfType: doc.Syntax("type"), ids: map[rdf.Node]bool{}}
	root, err := p.Next()
	if err != nil {
		return err
	}
	for _, n := range root.Namespaces {
		doc.Prefixes = append(doc.Prefixes, rdf.Prefix{Name: n.Prefix, Namespace: n.IRI})
	}
	outer := scope{base: doc.Base}
	if root.Name.Space == dl.RDF && root.Name.Local == "RDF" {
		err = p.nodes(outer.within(root), func(rdf.Node, int) {})
	} else {
		_, err = p.node(root, outer)
	}
	if err == nil {
		_, err = p.Next()
	}
	if errors.Is(err, io.EOF) {
		return nil
	}
	return err
}

type parser struct {
	*xmlread.Decoder
	doc     *rdf.Document
	rdfType rdf.Node
	ids     map[rdf.Node]bool // given by rdf:ID

	scratch []byte // an IRI on its way into the store
	text    []byte // the content of the latest property element
}

// child returns the next child of the open element, or nil after the last.
func (p *parser) child() (*xmlread.Token, error) {
	for {
		t, err := p.Next()
		switch {
		case err != nil || t.Kind == xmlread.End:
			return nil, err
		case t.Kind == xmlread.Start:
			return t, nil
		case t.Kind == xmlread.Text && !isSpace(t.Text):
			return nil, p.strayText(t)
		}
	}
}

func (p *parser) strayText(t *xmlread.Token) error {
	text := bytes.TrimSpace(t.Text)
	before, _, _ := bytes.Cut(t.Text, text)
	t.Line += bytes.Count(before, []byte("\n"))
	return p.Errorf("expected an element, but found the text %.40q", text)
}

// isSpace lets non-breaking spaces pass for indentation: between elements they can mean nothing else.
func isSpace(text []byte) bool { return len(bytes.TrimSpace(text)) == 0 }

// nodes reads node elements to the end of the open element.
func (p *parser) nodes(in scope, found func(node rdf.Node, line int)) error {
	for {
		t, err := p.child()
		if t == nil {
			return err
		}
		line := t.Line
		node, err := p.node(t, in)
		if err != nil {
			return err
		}
		found(node, line)
	}
}

// node reads a node element, which has just started.
func (p *parser) node(t *xmlread.Token, in scope) (rdf.Node, error) {
	in = in.within(t)
	a, err := p.attributes(t, 1<<id|1<<about|1<<nodeID)
	if err != nil {
		return rdf.None, err
	}
	if a.count(id, about, nodeID) > 1 {
		return rdf.None, p.Errorf("<%s> may have only one of rdf:about, rdf:ID and rdf:nodeID", t.Name)
	}
	subject := p.resource(a, about, in)
	if a.has(id) {
		subject, err = p.identified(a.values[id], in)
	}
	if err == nil && (t.Name.Space != dl.RDF || t.Name.Local != "Description") {
		var class rdf.Node
		class, err = p.name(t.Name, "li")
		p.doc.Add(subject, p.rdfType, class, t.Line)
	}
	if err == nil {
		err = p.propertyAttributes(subject, t, in)
	}
	if err != nil {
		return rdf.None, err
	}
	return subject, p.properties(subject, in)
}

// properties reads property elements to the end of the open element.
func (p *parser) properties(subject rdf.Node, in scope) error {
	for members := 0; ; {
		t, err := p.child()
		if t == nil {
			return err
		}
		name := t.Name
		if name.Space == dl.RDF && name.Local == "li" {
			members++
			name.Local = "_" + strconv.Itoa(members)
		}
		predicate, err := p.name(name, "Description")
		if err == nil {
			err = p.property(subject, predicate, t, in.within(t))
		}
		if err != nil {
			return err
		}
	}
}

// property reads a property element, which has just started.
func (p *parser) property(subject, predicate rdf.Node, t *xmlread.Token, in scope) error {
	line := t.Line
	a, err := p.attributes(t, 1<<id|1<<resource|1<<nodeID|1<<datatype|1<<parseType)
	if err != nil {
		return err
	}
	statement := rdf.None
	if a.has(id) {
		if statement, err = p.identified(a.values[id], in); err != nil {
			return err
		}
	}
	object, err := p.object(t, a, in)
	if err != nil {
		return err
	}
	p.doc.Add(subject, predicate, object, line)
	if statement != rdf.None {
		p.doc.Add(statement, p.rdfType, p.doc.Syntax("Statement"), line)
		p.doc.Add(statement, p.doc.Syntax("subject"), subject, line)
		p.doc.Add(statement, p.doc.Syntax("predicate"), predicate, line)
		p.doc.Add(statement, p.doc.Syntax("object"), object, line)
	}
	return nil
}

// object reads the value of a property element.
func (p *parser) object(t *xmlread.Token, a attributes, in scope) (rdf.Node, error) {
	name := t.Name
	switch {
	case a.count(resource, nodeID, datatype, parseType) > 1:
		return rdf.None, p.Errorf("<%s> may have only one of rdf:resource, rdf:nodeID, rdf:datatype and rdf:parseType", name)
	case a.describes && a.count(datatype, parseType) > 0:
		return rdf.None, p.Errorf("<%s> cannot have properties as attributes beside rdf:datatype or rdf:parseType", name)
	case a.has(parseType):
		return p.parsed(a.values[parseType], t.Line, in)
	case !a.describes && a.count(resource, nodeID) == 0:
		return p.content(name, a, in)
	}
	object := p.resource(a, resource, in)
	if err := p.propertyAttributes(object, t, in); err != nil {
		return rdf.None, err
	}
	return object, p.close(name)
}

// close reads the end of a property element that already has its value.
func (p *parser) close(name xmlread.Name) error {
	t, err := p.child()
	if t != nil {
		return p.Errorf("<%s> already has a value, so <%s> needs a property element of its own", name, t.Name)
	}
	return err
}

// content reads text, or else one node element.
func (p *parser) content(name xmlread.Name, a attributes, in scope) (rdf.Node, error) {
	p.text = p.text[:0]
	for {
		t, err := p.Next()
		switch {
		case err != nil:
			return rdf.None, err
		case t.Kind == xmlread.Text:
			p.text = append(p.text, t.Text...)
		case t.Kind == xmlread.End && a.has(datatype):
			return p.doc.Literal(p.text, p.iri(a.values[datatype], in)), nil
		case t.Kind == xmlread.End:
			return p.plainLiteral(p.text, in), nil
		case t.Kind == xmlread.Start && (a.has(datatype) || !isSpace(p.text)):
			return rdf.None, p.Errorf(`the text of <%s> holds the element <%s>; escape it, or add rdf:parseType="Literal"`, name, t.Name)
		case t.Kind == xmlread.Start:
			node, err := p.node(t, in)
			if err != nil {
				return rdf.None, err
			}
			return node, p.close(name)
		}
	}
}

// parsed reads content that has an rdf:parseType.
func (p *parser) parsed(parseType string, line int, in scope) (rdf.Node, error) {
	switch parseType {
	case "Resource":
		node := p.doc.NewBlank()
		return node, p.properties(node, in)
	case "Collection":
		var list rdf.List
		err := p.nodes(in, func(node rdf.Node, line int) { list.Append(p.doc, node, line) })
		return list.Close(p.doc, line), err
	}
	text, err := canonicalXML(p.Decoder)
	return p.doc.Literal(text, p.doc.Syntax("XMLLiteral")), err
}
