package owlrdf

import (
	"fmt"
	"net/url"
	"strings"

	"github.com/bko/bko/dl"
	"github.com/bko/bko/parser/owl"
	"github.com/bko/bko/parser/rdf"
)

const (
	swrl = "http://www.w3.org/2003/11/swrl#"

	// Our own namespaces. In all but the first, the local name is percent-encoded text.
	own        = "urn:bko:"
	vocabulary = own + "vocabulary#"
	words      = own + "word:"
	variables  = own + "variable:"
	sources    = own + "source:"
	oddIRIs    = own + "iri:" // IRIs that Turtle cannot hold, or would take for keywords
)

// isOrdinary reports whether an IRI can be the name of a class or a role, as
// opposed to a part of the syntax of OWL or a misspelling of one.
func isOrdinary(iri string) bool {
	cut := strings.LastIndexByte(iri, '#') + 1
	switch local := iri[cut:]; iri[:cut] {
	case dl.OWL:
		switch local {
		case "Thing", "Nothing", "real", "rational",
			"topObjectProperty", "topDataProperty", "bottomObjectProperty", "bottomDataProperty":
			return true
		}
		return false
	case dl.RDFS:
		return local == "Literal" || local == "member" || local == "Container" || local == "ContainerMembershipProperty"
	case dl.RDF:
		return local != "type" && local != "Property"
	case swrl, vocabulary:
		return false
	}
	return true
}

// isWellKnownAnnotation reports whether files often use a property to annotate without declaring it.
func isWellKnownAnnotation(iri string) bool {
	cut := strings.LastIndexAny(iri, "#/") + 1
	switch local := iri[cut:]; iri[:cut] {
	case "http://purl.org/dc/elements/1.1/", "http://purl.org/dc/terms/", "http://purl.org/vocab/vann/",
		"http://www.geneontology.org/formats/oboInOwl#", "http://swrl.stanford.edu/ontologies/3.3/swrla.owl#":
		return true
	case "http://www.w3.org/2004/02/skos/core#":
		return strings.HasSuffix(local, "Label") || strings.HasSuffix(local, "Note") ||
			local == "note" || local == "definition" || local == "example"
	}
	return false
}

// name returns the term for an IRI.
func (g *Graph) name(n rdf.Node) dl.Term {
	if g.known[n] == dl.None {
		g.known[n] = g.newName(g.store.Text(n))
	}
	return g.known[n]
}

func (g *Graph) newName(iri string) dl.Term {
	if strings.HasPrefix(iri, own) {
		if text, ok := decode(iri, words); ok {
			return g.terms.Word(text)
		}
		if text, ok := decode(iri, variables); ok {
			return g.terms.Variable(text)
		}
		if text, ok := decode(iri, oddIRIs); ok {
			return g.terms.IRI(text)
		}
	}
	return g.terms.IRI(iri)
}

// decode returns the text that an IRI stands for in one of our namespaces.
func decode(iri, namespace string) (string, bool) {
	local, ok := strings.CutPrefix(iri, namespace)
	if !ok {
		return "", false
	}
	text, err := url.PathUnescape(local)
	return text, err == nil
}

// encode returns text as a local name that needs no further escape in Turtle.
func encode(text string) string {
	var local strings.Builder
	for i, r := range text {
		if isLocalCharacter(r, i == 0) {
			local.WriteRune(r)
			continue
		}
		for _, c := range []byte(string(r)) {
			fmt.Fprintf(&local, "%%%02X", c)
		}
	}
	return local.String()
}

func isLocalCharacter(r rune, first bool) bool {
	return rdf.IsNameStart(r) || '0' <= r && r <= '9' || !first && rdf.IsNamePart(r)
}

// show names a node in a message.
func (g *Graph) show(n rdf.Node) string {
	text := g.store.Text(n)
	switch g.store.Kind(n) {
	case rdf.Blank:
		return "an anonymous node"
	case rdf.Literal:
		return fmt.Sprintf("%.40q", text)
	}
	for _, p := range standardPrefixes {
		if local, ok := strings.CutPrefix(text, p.Namespace); ok {
			return p.Name + ":" + local
		}
	}
	return "<" + text + ">"
}

var standardPrefixes = []rdf.Prefix{
	{Name: "rdf", Namespace: dl.RDF},
	{Name: "rdfs", Namespace: dl.RDFS},
	{Name: "owl", Namespace: dl.OWL},
	{Name: "xsd", Namespace: dl.XSD},
	{Name: "swrl", Namespace: swrl},
	{Name: "swrlb", Namespace: owl.SWRLB},
	{Name: "disponte", Namespace: owl.Disponte},
	{Name: "bko", Namespace: vocabulary},
	{Name: "var", Namespace: variables},
	{Name: "source", Namespace: sources},
	{Name: "iri", Namespace: oddIRIs},
	{Name: "word", Namespace: words},
}
