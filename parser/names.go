package parser

import (
	"strings"
	"sync"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/bko/bko/dl"
)

// normalize makes names equal that look equal: it composes accents, and makes
// spaces and apostrophes plain.
func normalize(name string) string {
	for i := range len(name) {
		if name[i] >= utf8.RuneSelf {
			return strings.Map(plainRune, norm.NFC.String(name))
		}
	}
	return name
}

func plainRune(r rune) rune {
	switch r {
	case '\u00A0', '\u202F':
		return ' '
	case '’':
		return '\''
	}
	return r
}

var standardPrefixes = sync.OnceValue(func() map[string]string {
	return map[string]string{"owl": dl.OWL, "rdf": dl.RDF, "rdfs": dl.RDFS, "xsd": dl.XSD}
})

// expand returns the IRI that a name spells, in full or under the first of the
// tables that has its prefix.
func expand(name string, tables ...map[string]string) (iri string, ok bool) {
	colon := strings.IndexByte(name, ':')
	if colon < 0 || strings.ContainsFunc(name, isSpace) {
		return "", false
	}
	if isAbsoluteIRI(name) && name[colon+1] == '/' {
		return name, true
	}
	for _, prefixes := range tables {
		if namespace, ok := prefixes[normalize(name[:colon])]; ok {
			return namespace + name[colon+1:], true
		}
	}
	return "", false
}

func isAbsoluteIRI(text string) bool {
	scheme := span(text, func(r rune) bool { return r < utf8.RuneSelf && isPlainRune(r) || r == '+' || r == '-' })
	return scheme > 0 && strings.HasPrefix(text[scheme:], "://") || strings.HasPrefix(text, "urn:") || strings.HasPrefix(text, "mailto:")
}

// canBeName reports whether a data value may be a name that was written without quotes
// or in double ones, as in `1 knows 2`.
func canBeName(terms *dl.Terms, t dl.Term) bool {
	if terms.Kind(t) != dl.Literal {
		return false
	}
	switch terms.Text(terms.Args(t)[0]) {
	case dl.XSD + "integer", dl.XSD + "decimal", dl.XSD + "double", dl.XSD + "string":
		return terms.Text(t) != ""
	}
	return false
}
