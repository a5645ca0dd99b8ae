// Package manchester reads the Manchester syntax of OWL 2, with the rules and
// general class axioms that Protégé adds to it.
//
// A name without a prefix belongs to the prefix ":" or, if that is not declared,
// is a plain word. A name in single quotes may also be the label of an entity in
// the same file. Frames may come in any order.
package manchester

import (
	"cmp"
	"context"
	"io"
	"slices"
	"strings"

	"github.com/bko/bko/bko"
	"github.com/bko/bko/parser/owl"
	"github.com/bko/bko/parser/owl/internal/scan"
	"github.com/bko/bko/parser/owl/internal/tree"
)

// Read hands the axioms of a file to b.
func Read(ctx context.Context, r io.Reader, file bko.FileID, b *owl.Builder) (owl.Document, error) {
	s, err := scan.New(r, file, b, `()[]{},<>"=^`)
	if err != nil {
		return owl.Document{}, err
	}
	p := &parser{Scanner: s}
	for !p.Done() && ctx.Err() == nil {
		p.entry()
	}
	if err := cmp.Or(p.Err(), ctx.Err()); err != nil {
		return owl.Document{}, err
	}
	m, names := tree.NewMapper(b, file), p.names()
	m.Document.IRI = strings.Clone(p.iri)
	for _, axiom := range slices.Concat(p.declarations, p.axioms) {
		if err := cmp.Or(ctx.Err(), m.Add(names.resolve(axiom))); err != nil {
			return m.Document, err
		}
	}
	return m.Document, nil
}

// A parser keeps the axioms until the end, because what a name means may depend on a later frame.
type parser struct {
	*scan.Scanner
	iri                  string
	declarations, axioms []tree.Node
}

func (p *parser) add(axiom tree.Node, annotations []tree.Node) {
	p.axioms = append(p.axioms, axiom.Annotated(annotations))
}

// heading returns the keyword that comes next as it is written, such as "Class:", or "".
func (p *parser) heading() string {
	word := p.PeekWord()
	keyword, rest, found := strings.Cut(word, ":")
	if _, isPrefix := p.Prefixes.Namespace(keyword); !found || keyword == "" || keyword == "_" || isPrefix && rest != "" {
		return ""
	}
	// The space after the colon may be left out only after a word that is spelt like a keyword.
	if rest != "" && !slices.Contains(strings.Fields(keywords), keyword) {
		return ""
	}
	return word[:len(keyword)+1]
}

const keywords = `Prefix Ontology Import Annotations Class ObjectProperty DataProperty AnnotationProperty Datatype
	Individual SubClassOf EquivalentTo DisjointWith DisjointUnionOf HasKey Domain Range Characteristics SubPropertyOf
	InverseOf SubPropertyChain Types Facts SameAs DifferentFrom EquivalentClasses DisjointClasses EquivalentProperties
	DisjointProperties SameIndividual DifferentIndividuals Rule`

// section moves over a keyword, in any letter case, if it comes next.
func (p *parser) section(keyword string) bool {
	word := p.PeekWord()
	return len(word) > len(keyword) && strings.EqualFold(word[:len(keyword)], keyword) && word[len(keyword)] == ':' &&
		p.heading() != "" && p.Skip(word[:len(keyword)+1])
}

func (p *parser) entry() {
	switch {
	case p.section("Prefix"):
		prefix := p.PeekWord()
		p.Skip(prefix)
		p.Prefixes.Declare(strings.TrimSuffix(prefix, ":"), p.FullIRI())
	case p.section("Ontology"):
		for i := 0; i < 2 && !p.Done() && p.heading() == ""; i++ {
			p.iri = cmp.Or(p.iri, p.Name("the IRI of the ontology").Text)
		}
	case p.section("Import"):
		p.add(tree.New("Import", p.Name("the IRI of an ontology")), nil)
	case p.section("Annotations"):
		p.annotationList()
	case p.section("Rule"):
		annotations := p.annotations()
		p.add(p.rule(), annotations)
	case p.section("Class"):
		p.frame("Class", p.description(), p.classSection)
	case p.section("Datatype"):
		p.frame("Datatype", p.name(), p.datatypeSection)
	case p.section("ObjectProperty"):
		p.frame("ObjectProperty", p.property(), p.objectPropertySection)
	case p.section("DataProperty"):
		p.frame("DataProperty", p.name(), func(property tree.Node) bool { return p.propertySection(property, "Data") })
	case p.section("AnnotationProperty"):
		p.frame("AnnotationProperty", p.name(), p.annotationPropertySection)
	case p.section("Individual"):
		p.frame("NamedIndividual", p.name(), p.individualSection)
	case p.misc("EquivalentClasses", p.description), p.misc("DisjointClasses", p.description),
		p.misc("EquivalentProperties", p.property), p.misc("DisjointProperties", p.property),
		p.misc("SameIndividual", p.name), p.misc("DifferentIndividuals", p.name):
	default:
		p.Expected(`a comma, a section of this frame, or a frame such as "Class:"`)
	}
}

// misc reads an axiom that stands outside any frame, if it is of this kind.
func (p *parser) misc(kind string, item func() tree.Node) bool {
	found := p.section(kind)
	if found {
		annotations := p.annotations()
		p.add(tree.New(kind, p.list(item)...), annotations)
	}
	return found
}

func (p *parser) list(item func() tree.Node) []tree.Node {
	items := []tree.Node{item()}
	for p.Skip(",") {
		items = append(items, item())
	}
	return items
}

// annotations reads the annotations that may come before something.
func (p *parser) annotations() []tree.Node {
	if !p.section("Annotations") {
		return nil
	}
	return p.annotationList()
}

func (p *parser) annotationList() []tree.Node {
	return p.list(func() tree.Node {
		return p.Nested(func() tree.Node {
			p.annotations()
			return tree.New("Annotation", p.name(), p.value())
		})
	})
}
