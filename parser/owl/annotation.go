package owl

import (
	"strings"

	"github.com/bko/bko/bko"
	"github.com/bko/bko/dl"
)

// An Annotation is a remark on an entity or a statement. It holds text rather
// than terms, because most annotations are not kept.
type Annotation struct {
	Property string // an IRI
	Value    string // the lexical form of a literal, or an IRI
	Language string
	Line     int // 0 if it is the line of what it annotates
}

const (
	skos      = "http://www.w3.org/2004/02/skos/core#"
	label     = dl.RDFS + "label"
	prefLabel = skos + "prefLabel"
)

// DeclareAnnotationProperty records that statements with this property are not logic.
func (b *Builder) DeclareAnnotationProperty(iri string) {
	b.annotationProperties[iri] = true
}

// IsAnnotationProperty reports whether a property was declared to annotate, is
// built into OWL as such, or gives probabilities.
func (b *Builder) IsAnnotationProperty(iri string) bool {
	switch iri {
	case label, dl.RDFS + "comment", dl.RDFS + "seeAlso", dl.RDFS + "isDefinedBy",
		dl.OWL + "deprecated", dl.OWL + "versionInfo", dl.OWL + "priorVersion",
		dl.OWL + "backwardCompatibleWith", dl.OWL + "incompatibleWith":
		return true
	}
	return b.annotationProperties[iri] || b.IsProbability(iri)
}

// IsLabel reports whether a property gives labels.
func IsLabel(property string) bool { return property == label || property == prefLabel }

// Annotate takes an annotation of an entity, and keeps it if it is the best label so far.
func (b *Builder) Annotate(entity dl.Term, a Annotation, at bko.Origin) {
	if b.IsProbability(a.Property) {
		b.Notice(at, "the probability %s annotates the name %s and has no effect; annotate an axiom or an assertion instead",
			a.Value, b.terms.LocalName(entity))
	}
	if !IsLabel(a.Property) || strings.TrimSpace(a.Value) == "" {
		return
	}
	// Ties go by the text, so that the order of files and lines does not matter.
	rank := labelRank(a)
	best, labelled := b.labelRanks[entity]
	if !labelled || rank < best || rank == best && a.Value < b.ontology.Labels[entity] {
		b.labelRanks[entity] = rank
		b.ontology.Labels[entity] = strings.Clone(a.Value)
	}
}

// labelRank is lowest for English or untagged text, and then for rdfs:label.
func labelRank(a Annotation) int {
	rank := 0
	if a.Property == prefLabel {
		rank = 1
	}
	switch language := strings.ToLower(a.Language); {
	case language == "" || language == "en":
		return rank
	case strings.HasPrefix(language, "en-"):
		return rank + 2
	}
	return rank + 4
}
