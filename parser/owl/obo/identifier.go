package obo

import (
	"strings"

	"github.com/bko/bko/parser/owl/internal/tree"
)

const (
	oboLibrary = "http://purl.obolibrary.org/obo/"
	oboInOwl   = "http://www.geneontology.org/formats/oboInOwl#"
)

// identifiers turns the ids of one file into IRIs.
type identifiers struct {
	prefixes tree.Prefixes
	local    string            // the namespace of ids without a prefix
	primary  map[string]string // the id for which an alt_id or a relation's shorthand stands
}

func isURL(id string) bool {
	scheme, rest, _ := strings.Cut(id, ":")
	return strings.HasPrefix(rest, "//") || scheme == "urn" || scheme == "mailto" || scheme == "file"
}

// name returns the entity that an id refers to.
func (ids *identifiers) name(id string, line int) tree.Node {
	// An alt_id may stand for a shorthand.
	for range 2 {
		if primary, ok := ids.primary[id]; ok {
			id = primary
		}
	}
	return tree.Node{Kind: tree.IRI, Text: ids.iri(id), Line: line}
}

func (ids *identifiers) iri(id string) string {
	prefix, local, prefixed := strings.Cut(id, ":")
	namespace, declared := ids.prefixes.Namespace(prefix)
	switch {
	case !prefixed:
		return ids.local + id
	case isURL(id):
		return id
	case declared && namespace != oboLibrary+prefix+"_":
		return namespace + local
	case strings.Contains(local, "_"): // the mapping keeps these apart from PREFIX_LOCAL, which could be read two ways
		return oboLibrary + prefix + "#_" + local
	case !declared:
		// With this, questions can name a term as the file does.
		namespace = oboLibrary + prefix + "_"
		ids.prefixes.Declare(prefix, namespace)
	}
	return namespace + local
}

// ontologyIRI returns the IRI for the value of an ontology or import tag.
func ontologyIRI(id string) string {
	if isURL(id) || strings.Contains(id, ".") {
		return id
	}
	return oboLibrary + id + ".owl"
}

// localNamespace returns the namespace of an ontology's ids without a prefix. A
// product such as pato/pato-simple shares it with the ontology it is made from.
func localNamespace(ontology string) string {
	if isURL(ontology) {
		return ontology + "#"
	}
	project, _, _ := strings.Cut(ontology, "/")
	return oboLibrary + project + "#"
}

// expansion returns the id for which a relation without a prefix is shorthand, or "".
func expansion(typedef *stanza) (id string) {
	if strings.Contains(typedef.id, ":") {
		return ""
	}
	isStandard := func(id string) bool { return strings.HasPrefix(id, "BFO:") || strings.HasPrefix(id, "RO:") }
	for xref := range typedef.values("xref") {
		if strings.Contains(xref, ":") && (id == "" || isStandard(xref) && !isStandard(id)) {
			id = xref
		}
	}
	return id
}
