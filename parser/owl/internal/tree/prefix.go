package tree

import (
	"fmt"
	"strings"

	"github.com/bko/bko/dl"
	"github.com/bko/bko/parser/owl"
)

// Prefixes are the prefixes of one file. The standard ones need no declaration.
type Prefixes struct {
	builder    *owl.Builder
	namespaces map[string]string
}

// NewPrefixes returns the standard prefixes. Those declared later are passed on to b.
func NewPrefixes(b *owl.Builder) Prefixes {
	return Prefixes{b, map[string]string{"owl": dl.OWL, "rdf": dl.RDF, "rdfs": dl.RDFS, "xsd": dl.XSD, "swrlb": owl.SWRLB}}
}

// Declare binds a prefix, given without its colon.
func (p Prefixes) Declare(prefix, namespace string) {
	p.namespaces[prefix] = namespace
	p.builder.Prefix(strings.Clone(prefix), strings.Clone(namespace))
}

// Namespace returns what a prefix stands for, if it is declared.
func (p Prefixes) Namespace(prefix string) (string, bool) {
	namespace, ok := p.namespaces[prefix]
	return namespace, ok
}

// Expand returns the IRI for a prefixed name. A name without a colon has the empty prefix.
func (p Prefixes) Expand(name string) (string, error) {
	prefix, local, prefixed := strings.Cut(name, ":")
	if !prefixed {
		prefix, local = "", name
	}
	namespace, ok := p.namespaces[prefix]
	if !ok {
		return "", fmt.Errorf("the prefix %q of %s is not declared; declare it, or give the IRI in full", prefix+":", name)
	}
	return namespace + local, nil
}
