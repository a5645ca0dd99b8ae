// Package owlxml reads the XML serialization of OWL 2, with DL-safe rules.
package owlxml

import (
	"cmp"
	"context"
	"errors"
	"io"
	"strings"

	"github.com/bko/bko/bko"
	"github.com/bko/bko/dl"
	"github.com/bko/bko/parser/owl"
	"github.com/bko/bko/parser/owl/internal/tree"
	"github.com/bko/bko/parser/rdf"
	"github.com/bko/bko/parser/rdf/xmlread"
)

// Read hands the axioms of a file to b, one at a time.
func Read(ctx context.Context, r io.Reader, file bko.FileID, b *owl.Builder) (owl.Document, error) {
	p := &parser{
		decoder:  xmlread.NewDecoder(ctx, r, b.Ontology().Position(bko.Origin{File: file}).File),
		prefixes: tree.NewPrefixes(b),
		mapper:   tree.NewMapper(b, file),
	}
	err := p.children(p.ontology)
	if errors.Is(err, io.EOF) {
		err = nil
	}
	return p.mapper.Document, err
}

type parser struct {
	decoder  *xmlread.Decoder
	prefixes tree.Prefixes
	mapper   *tree.Mapper
}

// children calls read at the start of each child of the current element.
func (p *parser) children(read func(start *xmlread.Token) error) error {
	for {
		token, err := p.decoder.Next()
		switch {
		case err != nil || token.Kind == xmlread.End:
			return err
		case token.Kind == xmlread.Start:
			err = read(token)
		case token.Kind == xmlread.Text && strings.TrimSpace(string(token.Text)) != "":
			err = p.decoder.Errorf("expected an element, found the text %.40q", strings.TrimSpace(string(token.Text)))
		}
		if err != nil {
			return err
		}
	}
}

// attribute finds an attribute whether or not it is in OWL's namespace.
func attribute(start *xmlread.Token, name string) (string, bool) {
	for _, a := range start.Attributes {
		if a.Local == name {
			return a.Value, true
		}
	}
	return "", false
}

func (p *parser) ontology(start *xmlread.Token) error {
	if start.Name.Local != "Ontology" {
		return p.decoder.Errorf("this is not OWL/XML: the root element is <%s>, not <Ontology>", start.Name)
	}
	iri, _ := attribute(start, "ontologyIRI")
	base, _ := attribute(start, "base")
	p.mapper.Document.IRI, base = iri, cmp.Or(base, iri)
	return p.children(func(start *xmlread.Token) error {
		if start.Name.Local == "Prefix" {
			prefix, _ := attribute(start, "name")
			namespace, _ := attribute(start, "IRI")
			p.prefixes.Declare(strings.TrimSuffix(prefix, ":"), p.resolve(base, namespace))
			_, err := p.decoder.Content()
			return err
		}
		axiom, err := p.element(start, base, 0)
		if err != nil {
			return err
		}
		return p.mapper.Add(axiom)
	})
}

// resolve makes an IRI absolute. Protégé takes the ontology's IRI as the base,
// and shortens other IRIs by cutting that off, so that it has to be put back.
func (p *parser) resolve(base, reference string) string {
	isFragment := strings.HasSuffix(base, "#") && !strings.ContainsAny(reference, "#:")
	isPath := strings.HasPrefix(reference, "/") && !strings.HasPrefix(reference, "//") && !strings.HasSuffix(base, "/")
	if isFragment || isPath && base == p.mapper.Document.IRI {
		return base + reference
	}
	return rdf.Resolve(base, reference)
}

func (p *parser) element(start *xmlread.Token, base string, depth int) (n tree.Node, err error) {
	if depth == tree.MaxDepth {
		return n, p.decoder.Errorf("expressions are nested more than %d deep", tree.MaxDepth)
	}
	if inner, ok := attribute(start, "base"); ok {
		base = rdf.Resolve(base, inner)
	}
	n = tree.Node{Kind: start.Name.Local, Line: start.Line}
	switch n.Kind {
	case "Literal":
		return p.literal(start, base)
	case "IRI", "AbbreviatedIRI", "Import":
		return p.textualIRI(n, base)
	case "AnonymousIndividual":
		label, _ := attribute(start, "nodeID")
		n.Kind, n.Text = tree.Blank, strings.TrimPrefix(label, "_:")
	}
	if n.Args, err = p.attributeArguments(start, base); err != nil {
		return n, err
	}
	err = p.children(func(start *xmlread.Token) error {
		child, err := p.element(start, base, depth+1)
		if child.Kind == "FacetRestriction" {
			n.Args = append(n.Args, child.Args...)
		} else {
			n.Args = append(n.Args, child)
		}
		return err
	})
	return n, err
}

// attributeArguments returns the arguments that an element gives as attributes.
func (p *parser) attributeArguments(start *xmlread.Token, base string) (args []tree.Node, err error) {
	for _, a := range start.Attributes {
		arg := tree.Node{Kind: tree.IRI, Text: strings.TrimSpace(a.Value), Line: start.Line}
		switch a.Local {
		case "cardinality":
			arg.Kind = tree.Number
		case "IRI", "facet":
			arg.Text = p.resolve(base, arg.Text)
		case "abbreviatedIRI":
			if arg.Text, err = p.expand(arg.Text); err != nil {
				return nil, err
			}
		default:
			continue
		}
		args = append(args, arg)
	}
	return args, nil
}

func (p *parser) expand(name string) (string, error) {
	iri, err := p.prefixes.Expand(name)
	if err != nil {
		return "", p.decoder.Errorf("%v", err)
	}
	return iri, nil
}

func (p *parser) textualIRI(n tree.Node, base string) (tree.Node, error) {
	text, err := p.decoder.Content()
	text = strings.TrimSpace(text)
	iri := tree.Node{Kind: tree.IRI, Text: p.resolve(base, text), Line: n.Line}
	switch {
	case n.Kind == "Import":
		return tree.New(n.Kind, iri), err
	case n.Kind == "AbbreviatedIRI" && err == nil:
		iri.Text, err = p.expand(text)
	}
	return iri, err
}

func (p *parser) literal(start *xmlread.Token, base string) (n tree.Node, err error) {
	n = tree.Node{Kind: tree.Literal, Line: start.Line}
	n.Language, _ = attribute(start, "lang")
	// Here the text of an rdf:PlainLiteral has no "@" and tag at its end.
	if datatype, ok := attribute(start, "datatypeIRI"); ok && datatype != dl.RDF+"PlainLiteral" {
		n.Datatype = p.resolve(base, datatype)
	}
	n.Text, err = p.decoder.Content()
	return n, err
}
