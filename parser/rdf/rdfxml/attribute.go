package rdfxml

import (
	"slices"
	"strings"

	"github.com/bko/bko/dl"
	"github.com/bko/bko/parser/rdf"
	"github.com/bko/bko/parser/rdf/xmlread"
)

// A scope is what an element inherits.
type scope struct{ base, language string }

func (s scope) within(t *xmlread.Token) scope {
	if base, ok := t.Attribute(xmlread.XMLNamespace, "base"); ok {
		s.base = rdf.Resolve(s.base, base)
	}
	if language, ok := t.Attribute(xmlread.XMLNamespace, "lang"); ok {
		s.language = language
	}
	return s
}

// A keyword is an attribute that is syntax rather than a property.
type keyword int

const (
	id keyword = iota
	about
	nodeID
	resource
	datatype
	parseType
)

var keywords = [...]string{id: "ID", about: "about", nodeID: "nodeID", resource: "resource", datatype: "datatype", parseType: "parseType"}

type attributes struct {
	values    [len(keywords)]string
	present   uint8
	describes bool // some attribute is a property
}

func (a attributes) has(k keyword) bool { return a.present&(1<<k) != 0 }

func (a attributes) count(among ...keyword) (n int) {
	for _, k := range among {
		if a.has(k) {
			n++
		}
	}
	return n
}

// attributes takes the keywords of an element, and leaves it only its property attributes.
func (p *parser) attributes(t *xmlread.Token, allowed uint8) (a attributes, err error) {
	properties := t.Attributes[:0]
	for _, attribute := range t.Attributes {
		k := slices.Index(keywords[:], attribute.Local)
		if attribute.Space == "" && (k >= 0 || attribute.Local == "type") {
			attribute.Space = dl.RDF // as the first RDF standard allowed
		}
		switch {
		case isForXML(attribute.Name):
		case k < 0 || attribute.Space != dl.RDF:
			properties = append(properties, attribute)
		case allowed&(1<<k) == 0:
			return a, p.Errorf("<%s> cannot have %s here; a node takes rdf:about, and a property rdf:resource", t.Name, attribute.Name)
		case a.has(keyword(k)):
			return a, p.Errorf("<%s> has %s twice", t.Name, attribute.Name)
		case (keyword(k) == id || keyword(k) == nodeID) && !isName(attribute.Value):
			return a, p.Errorf("%s=%q is not an XML name; use rdf:about for such an IRI", attribute.Name, attribute.Value)
		default:
			a.values[k], a.present = attribute.Value, a.present|1<<k
		}
	}
	t.Attributes, a.describes = properties, len(properties) > 0
	return a, nil
}

// isForXML reports whether XML keeps a name for itself.
func isForXML(name xmlread.Name) bool {
	start := name.Prefix
	if start == "" {
		start = name.Local
	}
	return len(start) >= 3 && strings.EqualFold(start[:3], "xml")
}

func isName(text string) bool {
	for i, r := range text {
		if !rdf.IsNameStart(r) && (i == 0 || !rdf.IsNamePart(r) && r != '.') {
			return false
		}
	}
	return text != ""
}

func (p *parser) propertyAttributes(subject rdf.Node, t *xmlread.Token, in scope) error {
	for _, attribute := range t.Attributes {
		predicate, err := p.name(attribute.Name, "Description", "li")
		switch {
		case err != nil:
			return err
		case predicate == p.rdfType:
			p.doc.Add(subject, predicate, p.iri(attribute.Value, in), t.Line)
		default:
			p.doc.Add(subject, predicate, p.plainLiteral([]byte(attribute.Value), in), t.Line)
		}
	}
	return nil
}

// name returns the IRI of an element or attribute. Some names of RDF are
// forbidden everywhere, and those given are forbidden in this place.
func (p *parser) name(name xmlread.Name, forbidden ...string) (rdf.Node, error) {
	if name.Space == "" {
		return rdf.None, p.Errorf("%s has no namespace, so it is not RDF; give it a prefix", name)
	}
	if local := name.Local; name.Space == dl.RDF && (slices.Contains(forbidden, local) || slices.Contains(keywords[:], local) ||
		local == "RDF" || local == "bagID" || local == "aboutEach" || local == "aboutEachPrefix") {
		return rdf.None, p.Errorf("RDF/XML does not allow %s here", name)
	}
	p.scratch = append(append(p.scratch[:0], name.Space...), name.Local...)
	return p.doc.IRI(p.scratch), nil
}

// resource returns the node that the keyword k or rdf:nodeID names, or else a new one.
func (p *parser) resource(a attributes, k keyword, in scope) rdf.Node {
	switch {
	case a.has(k):
		return p.iri(a.values[k], in)
	case a.has(nodeID):
		return p.doc.Blank([]byte(a.values[nodeID]))
	}
	return p.doc.NewBlank()
}

// identified returns the node that an rdf:ID introduces.
func (p *parser) identified(id string, in scope) (rdf.Node, error) {
	node := p.iri("#"+id, in)
	if p.ids[node] {
		return rdf.None, p.Errorf(`rdf:ID=%q is used twice; after the first time, write rdf:about="#%s"`, id, id)
	}
	p.ids[node] = true
	return node, nil
}

func (p *parser) iri(reference string, in scope) rdf.Node {
	p.scratch = append(p.scratch[:0], rdf.Resolve(in.base, reference)...)
	return p.doc.IRI(p.scratch)
}

func (p *parser) plainLiteral(text []byte, in scope) rdf.Node {
	if in.language != "" {
		return p.doc.Tagged(text, []byte(in.language))
	}
	return p.doc.Literal(text, rdf.None)
}
