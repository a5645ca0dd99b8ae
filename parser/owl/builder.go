// Package owl turns the axioms of OWL 2 into the statements of a [bko.Ontology].
//
// Each syntax has a subpackage that reads its files and hands what it finds to
// a [Builder], so that an ontology means the same however it is written.
//
// A statement is certain unless it is annotated with a probability, as in
// DISPONTE. An annotated assertion becomes a [bko.Rule], and any other annotated
// axiom an uncertain [bko.Axiom]. Several probabilities on one statement, from
// one file or many, combine as independent causes.
package owl

import (
	"errors"
	"fmt"
	"strings"

	"github.com/bko/bko/bko"
	"github.com/bko/bko/dl"
)

// MaxErrors is how many errors [Builder.Finish] reports.
const MaxErrors = 20

// Options adjust how OWL is read.
type Options struct {
	// ConfidenceProperties are annotation properties that give a probability,
	// beside those of DISPONTE and BUNDLE. Each is an IRI, a prefixed name or a local name.
	ConfidenceProperties []string
}

// A Document is what one file says about itself.
type Document struct {
	IRI     string // of the ontology; empty if it has none
	Imports []Import
}

// An Import is an owl:imports that the caller has yet to follow.
type Import struct {
	IRI  string
	Line int
}

// A Builder adds the contents of OWL files to an ontology. One serves a whole
// load. Its methods keep what is wrong with their input for [Builder.Finish] to report.
type Builder struct {
	ontology *bko.Ontology
	terms    *dl.Terms

	confidence           []confidenceProperty
	annotationProperties map[string]bool
	overlooked           map[string]bool
	labelRanks           map[dl.Term]int
	blanks               map[blank]dl.Term
	variables            map[string]dl.Term
	variableNames        map[string]bool

	// The statements that carry a probability, as indexes into the ontology.
	annotatedRules  map[assertionKey]int
	annotatedAxioms map[string]int

	errs []error
}

type blank struct {
	file  bko.FileID
	label string
}

// NewBuilder returns a builder that adds to o.
func NewBuilder(o *bko.Ontology, options Options) *Builder {
	b := &Builder{
		ontology:             o,
		terms:                o.Terms,
		annotationProperties: map[string]bool{},
		overlooked:           map[string]bool{},
		labelRanks:           map[dl.Term]int{},
		blanks:               map[blank]dl.Term{},
		variables:            map[string]dl.Term{},
		variableNames:        map[string]bool{},
		annotatedRules:       map[assertionKey]int{},
		annotatedAxioms:      map[string]int{},
	}
	for _, name := range options.ConfidenceProperties {
		b.confidence = append(b.confidence, confidenceProperty{name: strings.Trim(name, "<>")})
	}
	return b
}

// Ontology returns the ontology being built. Readers make their terms in its table.
func (b *Builder) Ontology() *bko.Ontology { return b.ontology }

// Prefix records a prefix, given without its colon. Its first meaning stands.
func (b *Builder) Prefix(prefix, namespace string) {
	if _, taken := b.ontology.Prefixes[prefix]; !taken {
		b.ontology.Prefixes[prefix] = namespace
	}
}

// Declare records what a name is, whether a declaration or its use says so.
// Anything but a name, and OWL's own vocabulary, is passed over.
func (b *Builder) Declare(name dl.Term, as bko.Entity) {
	if b.ontology.Declared(name)&as != as && b.terms.Kind(name).IsName() && !IsReserved(b.terms.Text(name)) {
		b.ontology.Declare(name, as)
	}
}

// IsReserved reports whether an IRI belongs to OWL, RDF, RDFS or XML Schema.
func IsReserved(iri string) bool {
	return strings.HasPrefix(iri, dl.OWL) || strings.HasPrefix(iri, dl.RDF) ||
		strings.HasPrefix(iri, dl.RDFS) || strings.HasPrefix(iri, dl.XSD)
}

// Literal returns a data value. With neither datatype nor language it is a string.
func (b *Builder) Literal(lexical, datatype, language string) dl.Term {
	switch {
	case language != "":
		return b.terms.TaggedString(lexical, strings.ToLower(language))
	case datatype == "":
		datatype = dl.XSD + "string"
	}
	return b.terms.Literal(lexical, datatype)
}

// Blank returns the anonymous individual that has a label, less its "_:", in one file.
func (b *Builder) Blank(file bko.FileID, label string) dl.Term {
	t, known := b.blanks[blank{file, label}]
	if !known {
		text := label
		for b.terms.Find(dl.Blank, text) != dl.None {
			text = fmt.Sprintf("%s_%d", text, file)
		}
		t = b.terms.Intern(dl.Blank, text)
		b.blanks[blank{file, strings.Clone(label)}] = t
	}
	return t
}

// Unused records logic that cannot be stated, which makes answers incomplete.
func (b *Builder) Unused(at bko.Origin, format string, args ...any) {
	b.ontology.Unused = append(b.ontology.Unused, bko.Remark{Origin: at, Message: fmt.Sprintf(format, args...)})
}

// Notice records something that the user should hear, but that changes no answer.
func (b *Builder) Notice(at bko.Origin, format string, args ...any) {
	b.ontology.Notices = append(b.ontology.Notices, bko.Remark{Origin: at, Message: fmt.Sprintf(format, args...)})
}

// Errorf records an error that need not stop the reader.
func (b *Builder) Errorf(at bko.Origin, format string, args ...any) {
	if len(b.errs) < MaxErrors {
		b.errs = append(b.errs, b.ontology.Errorf(at, format, args...))
	}
}

// Finish completes the ontology after the last file, and returns the errors recorded.
func (b *Builder) Finish() error {
	for _, property := range b.confidence {
		if !property.used {
			b.Notice(bko.Origin{}, "no axiom is annotated with the confidence property %s", property.name)
		}
	}
	return errors.Join(b.errs...)
}
