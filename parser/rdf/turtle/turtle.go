// Package turtle reads Turtle, N-Triples and N-Quads, as RDF 1.1 defines them.
//
// It streams: it keeps only a few lines at a time, and a term that the store
// already has costs no allocation. Reading stops at the first error, which is a
// [*bko.Error] with a line and a column.
package turtle

import (
	"bytes"
	"context"
	"io"

	"github.com/bko/bko/dl"
	"github.com/bko/bko/parser/rdf"
)

// Limits on the input.
const (
	MaxLineLength = 256 << 20 // in bytes; also of a string over several lines
	MaxDepth      = 10_000    // of brackets and parentheses
)

// Read reads Turtle.
func Read(ctx context.Context, r io.Reader, doc *rdf.Document) error {
	p := newParser(ctx, r, doc)
	for p.next() != 0 {
		p.statement()
	}
	return p.err
}

// ReadNTriples reads N-Triples.
func ReadNTriples(ctx context.Context, r io.Reader, doc *rdf.Document) error {
	return newParser(ctx, r, doc).lines(false)
}

// ReadNQuads reads N-Quads, and takes the union of its graphs.
func ReadNQuads(ctx context.Context, r io.Reader, doc *rdf.Document) error {
	return newParser(ctx, r, doc).lines(true)
}

type numeric uint8

const (
	integer numeric = iota
	decimal
	double
)

type parser struct {
	scanner
	doc *rdf.Document

	plain      bool // N-Triples or N-Quads
	base       string
	resolved   map[string]rdf.Node // relative references under base
	namespaces map[string]string
	depth      int
	lexical    []byte // of the literal whose datatype is being read

	rdfType, boolean rdf.Node
	numbers          [double + 1]rdf.Node
}

func newParser(ctx context.Context, r io.Reader, doc *rdf.Document) *parser {
	xsd := func(local string) rdf.Node { return doc.IRI([]byte(dl.XSD + local)) }
	p := &parser{
		scanner:    scanner{ctx: ctx, reader: r, file: doc.File, line: 1, buffer: make([]byte, 0, bufferSize)},
		doc:        doc,
		base:       doc.Base,
		resolved:   map[string]rdf.Node{},
		namespaces: map[string]string{},
		rdfType:    doc.Syntax("type"),
		boolean:    xsd("boolean"),
		numbers:    [...]rdf.Node{integer: xsd("integer"), decimal: xsd("decimal"), double: xsd("double")},
	}
	if p.refill() && bytes.HasPrefix(p.text, []byte("\uFEFF")) {
		p.at = len("\uFEFF")
	}
	return p
}

// lines reads N-Triples, with the name of a graph after each triple if it may have one.
func (p *parser) lines(graphs bool) error {
	p.plain = true
	for p.next() != 0 {
		subject := p.plainResource("an <IRI> or a _:label (prefixes and abbreviations need Turtle)")
		predicate := p.plainIRI("an <IRI> as predicate")
		var object rdf.Node
		if p.next() == '"' {
			object = p.literal()
		} else {
			object = p.plainResource(`an <IRI>, a _:label or a "string" as object`)
		}
		p.doc.Add(subject, predicate, object, p.line)
		if graphs && p.next() != '.' {
			p.plainResource("the name of a graph, or '.'")
		}
		if !p.accept('.') {
			p.expected("'.' after the triple")
		}
	}
	return p.err
}

func (p *parser) plainResource(what string) rdf.Node {
	if p.next() == '_' {
		return p.blank()
	}
	return p.plainIRI(what)
}

func (p *parser) plainIRI(what string) rdf.Node {
	if p.next() != '<' {
		p.expected(what)
		return rdf.None
	}
	return p.iriReference()
}

func (p *parser) statement() {
	if p.directive() {
		return
	}
	bracketed, triples := p.next() == '[', len(p.doc.Triples)
	subject := p.resource("a subject")
	if !bracketed || triples == len(p.doc.Triples) || p.next() != '.' {
		p.properties(subject)
	}
	if !p.accept('.') {
		p.expected("'.', ';' or ',' after the object")
	}
}

// directive reads a prefix or a base, in either spelling, if one comes next.
func (p *parser) directive() bool {
	start := p.at
	marked := p.accept('@')
	word := p.word()
	is := func(keyword string) bool {
		return marked && string(word) == keyword || !marked && p.peek(0) != ':' && bytes.EqualFold(word, []byte(keyword))
	}
	switch {
	case is("prefix"):
		p.next()
		name := string(p.word())
		if p.peek(0) != ':' {
			p.expected("a prefix that ends in ':'")
		}
		p.accept(':')
		p.namespaces[name] = p.directiveIRI()
		p.doc.Prefixes = append(p.doc.Prefixes, rdf.Prefix{Name: name, Namespace: p.namespaces[name]})
	case is("base"):
		p.base, p.resolved = p.directiveIRI(), map[string]rdf.Node{}
	default:
		if p.at = start; marked {
			p.fail("the directives are @prefix and @base, in lower case")
		}
		return marked
	}
	if marked && !p.accept('.') {
		p.expected("'.' after the directive")
	}
	return true
}

func (p *parser) directiveIRI() string {
	if p.next() != '<' {
		p.expected("an <IRI>")
		return ""
	}
	iri := rdf.Resolve(p.base, string(p.reference()))
	if len(iri) > rdf.MaxNamespace {
		p.fail("a namespace or a base may be at most %d bytes long", rdf.MaxNamespace)
	}
	return iri
}

// properties reads predicates with their objects.
func (p *parser) properties(subject rdf.Node) {
	for more := true; more; {
		predicate := p.predicate()
		for again := true; again; again = p.accept(',') {
			p.next()
			line := p.line
			p.doc.Add(subject, predicate, p.object(), line)
		}
		more = false
		for p.accept(';') {
			c := p.next()
			more = c != '.' && c != ']' && c != 0
		}
	}
}
