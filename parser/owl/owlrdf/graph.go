// Package owlrdf reads OWL 2 from RDF, and writes any ontology as Turtle.
//
// A [Graph] collects the triples of several files and then maps them to axioms,
// so a declaration in one file applies to triples in another. Declarations are
// not required: an undeclared property between individuals is a role. Annotations,
// and other remarks about classes, properties and ontologies, are not logic.
// Logic that is ill-formed or outside OWL 2 DL goes into [bko.Ontology.Unused].
//
// [WriteTurtle] uses standard OWL where it can, and for the rest a small
// vocabulary that a Graph reads back. It is described in docs/turtle-vocabulary.md.
package owlrdf

import (
	"context"
	"fmt"
	"io"
	"strings"

	"github.com/bko/bko/bko"
	"github.com/bko/bko/dl"
	"github.com/bko/bko/parser/owl"
	"github.com/bko/bko/parser/rdf"
	"github.com/bko/bko/parser/rdf/jsonld"
	"github.com/bko/bko/parser/rdf/rdfxml"
	"github.com/bko/bko/parser/rdf/turtle"
)

// Syntax is a way to write RDF.
type Syntax uint8

// The syntaxes. Named graphs, where a syntax has them, are merged.
const (
	Turtle Syntax = iota
	NTriples
	NQuads
	RDFXML
	JSONLD
)

func (s Syntax) read(ctx context.Context, r io.Reader, doc *rdf.Document) error {
	switch s {
	case Turtle:
		return turtle.Read(ctx, r, doc)
	case NTriples:
		return turtle.ReadNTriples(ctx, r, doc)
	case NQuads:
		return turtle.ReadNQuads(ctx, r, doc)
	case RDFXML:
		return rdfxml.Read(ctx, r, doc)
	case JSONLD:
		return jsonld.Read(ctx, r, doc)
	}
	return fmt.Errorf("there is no RDF syntax %d", s)
}

// A Graph holds the triples of all the RDF files of one load.
type Graph struct {
	builder  *owl.Builder
	ontology *bko.Ontology
	terms    *dl.Terms

	store *rdf.Store // nil while there are no files
	files []file

	// By node:
	known []dl.Term
	uses  []use
}

type file struct {
	*rdf.Document
	id         bko.FileID
	start, end int32 // in the triples
}

// NewGraph returns an empty graph that gives its axioms to b.
func NewGraph(b *owl.Builder) *Graph {
	return &Graph{builder: b, ontology: b.Ontology(), terms: b.Ontology().Terms}
}

// Read adds the triples of one file, whose relative IRIs resolve against base.
// The builder gets its prefixes and declarations at once. A file with an error adds nothing.
func (g *Graph) Read(ctx context.Context, r io.Reader, syntax Syntax, base string, id bko.FileID) (owl.Document, error) {
	if g.store == nil {
		g.store = rdf.NewStore()
		for _, iri := range keywords[1:] {
			g.store.IRI([]byte(iri))
		}
	}
	at := bko.Origin{File: id}
	f := file{Document: g.store.NewDocument(g.ontology.Position(at).File, base), id: id, start: int32(len(g.store.Triples))}
	err := syntax.read(ctx, r, f.Document)
	if err != nil {
		g.store.Triples = g.store.Triples[:f.start]
	}
	f.end = int32(len(g.store.Triples))
	g.files = append(g.files, f)
	g.known = append(g.known, make([]dl.Term, g.store.Len()-len(g.known))...)
	g.uses = append(g.uses, make([]use, g.store.Len()-len(g.uses))...)
	if err != nil {
		return owl.Document{}, err
	}
	for _, p := range f.Prefixes {
		if !strings.HasPrefix(p.Namespace, own) && p.Namespace != "" {
			g.builder.Prefix(p.Name, p.Namespace)
		}
	}
	if len(f.Ignored) > 0 {
		g.builder.Notice(at, "the JSON-LD context gives no IRI for these keys, so their values are not read: %s", strings.Join(f.Ignored, ", "))
	}
	return g.header(g.store.Triples[f.start:]), nil
}

// header takes the declarations of a file, and returns what it says about itself.
func (g *Graph) header(triples []rdf.Triple) (doc owl.Document) {
	var ontologies []rdf.Node
	mentioned := map[rdf.Node]bool{}
	for _, t := range triples {
		switch t.Predicate {
		case owlImports:
			doc.Imports = append(doc.Imports, owl.Import{IRI: strings.Clone(g.store.Text(t.Object)), Line: int(t.Line)})
			g.uses[t.Subject] |= asOntology
			mentioned[t.Object] = mentioned[t.Object] || t.Object != t.Subject
		case rdfType:
			if g.declare(t.Subject, t.Object); t.Object == owlOntology && g.store.Kind(t.Subject) == rdf.IRI {
				ontologies = append(ontologies, t.Subject)
			}
		}
	}
	// OWL 1 files also call what they import an ontology.
	for _, n := range ontologies {
		if !mentioned[n] {
			doc.IRI = strings.Clone(g.store.Text(n))
			break
		}
	}
	return doc
}

// Finish maps the triples to OWL, and empties the graph. Call it after the last
// file and before [owl.Builder.Finish], which reports the errors in single statements.
func (g *Graph) Finish(ctx context.Context) error {
	if g.store == nil {
		return nil
	}
	err := newMapper(ctx, g).run()
	*g = *NewGraph(g.builder)
	return err
}
