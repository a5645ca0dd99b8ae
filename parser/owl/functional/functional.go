// Package functional reads the functional-style syntax of OWL 2, with DL-safe rules.
package functional

import (
	"cmp"
	"context"
	"io"
	"strings"

	"github.com/bko/bko/bko"
	"github.com/bko/bko/parser/owl"
	"github.com/bko/bko/parser/owl/internal/scan"
	"github.com/bko/bko/parser/owl/internal/tree"
)

// Read hands the axioms of a file to b, one at a time.
func Read(ctx context.Context, r io.Reader, file bko.FileID, b *owl.Builder) (owl.Document, error) {
	s, err := scan.New(r, file, b, `()<>"=^`)
	if err != nil {
		return owl.Document{}, err
	}
	p, m := parser{s}, tree.NewMapper(b, file)
	m.Document.IRI = p.header()
	for !p.Skip(")") {
		if p.Done() {
			p.Expected(`an axiom, or the ")" that closes the ontology`)
		}
		axiom := p.node()
		if err := cmp.Or(p.Err(), ctx.Err()); err != nil {
			return m.Document, err
		}
		if err := m.Add(axiom); err != nil {
			return m.Document, err
		}
	}
	if !p.Done() {
		p.Expected(`nothing after the ")" that closes the ontology`)
	}
	return m.Document, p.Err()
}

type parser struct{ *scan.Scanner }

// header reads up to the first axiom, and returns the IRI of the ontology.
func (p parser) header() (iri string) {
	for p.Skip("Prefix") {
		p.Expect("(")
		prefix := p.PeekWord()
		p.Skip(prefix)
		p.Expect("=")
		p.Prefixes.Declare(strings.TrimSuffix(prefix, ":"), p.FullIRI())
		p.Expect(")")
	}
	if !p.Skip("Ontology") {
		p.Expected(`"Prefix(" or "Ontology("`)
	}
	p.Expect("(")
	if p.seesName() {
		iri = strings.Clone(p.name())
	}
	if p.seesName() {
		p.name() // the version
	}
	return iri
}

func (p parser) seesName() bool { return p.Sees("<") || strings.Contains(p.PeekWord(), ":") }

func (p parser) name() string { return p.Name("an IRI").Text }

func (p parser) node() tree.Node {
	n := tree.Node{Kind: p.PeekWord(), Line: p.Line()}
	switch {
	case p.Sees(`"`):
		return p.Literal(p.name)
	case p.Sees("("):
		n.Kind = tree.List
	case n.Kind == "" || strings.Contains(n.Kind, ":"):
		return p.Name(`an argument or ")"`)
	case strings.Trim(n.Kind, "0123456789") == "":
		p.Skip(n.Kind)
		return tree.Node{Kind: tree.Number, Text: n.Kind, Line: n.Line}
	default:
		p.Skip(n.Kind)
	}
	if !p.Skip("(") {
		p.Failf(`expected "(" after %.60s; if that is a name it needs a prefix, as in :%.60[1]s`, n.Kind)
	}
	return p.Nested(func() tree.Node {
		for !p.Skip(")") && p.Err() == nil {
			if p.Done() {
				p.Failf("the file ends before %s( of line %d is closed", n.Kind, n.Line)
			}
			n.Args = append(n.Args, p.node())
		}
		return n
	})
}
