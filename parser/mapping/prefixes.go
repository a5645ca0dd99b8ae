package mapping

import (
	"maps"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

const oboBase = "http://purl.obolibrary.org/obo/"

// Prefixes maps a prefix, without its colon, to a namespace.
type Prefixes map[string]string

// Include adds those of some other prefixes that p lacks.
func (p Prefixes) Include(others map[string]string) {
	for prefix, namespace := range others {
		if p[prefix] == "" && namespace != "" {
			p[prefix] = namespace
		}
	}
}

// Expand returns the IRI of a CURIE whose prefix is known.
func (p Prefixes) Expand(curie string) (iri string, ok bool) {
	prefix, local, hasColon := strings.Cut(curie, ":")
	if !hasColon || p[prefix] == "" || strings.HasPrefix(local, "//") {
		return "", false
	}
	return p[prefix] + local, true
}

// OBOPrefix returns the HP of http://purl.obolibrary.org/obo/HP_0001250, and "" for an IRI of another form.
func OBOPrefix(iri string) string {
	id, isOBO := strings.CutPrefix(iri, oboBase)
	if prefix, _, ok := strings.Cut(id, "_"); isOBO && ok && !strings.ContainsAny(id, "/#") {
		return prefix
	}
	return ""
}

// An Abbreviator turns IRIs into CURIEs, and makes up a prefix where there is none.
type Abbreviator struct {
	// Prefixes has those that it was given, and those that it made up.
	Prefixes Prefixes
	prefixOf map[string]string
}

// NewAbbreviator returns an abbreviator that prefers the earlier of some tables.
func NewAbbreviator(tables ...Prefixes) *Abbreviator {
	a := &Abbreviator{Prefixes{}, map[string]string{}}
	for _, table := range append(slices.Clip(tables), builtinPrefixes()) {
		for _, prefix := range slices.Sorted(maps.Keys(table)) {
			if namespace := table[prefix]; prefix != "" && namespace != "" && a.Prefixes[prefix] == "" {
				a.Prefixes[prefix] = namespace
				if a.prefixOf[namespace] == "" {
					a.prefixOf[namespace] = prefix
				}
			}
		}
	}
	return a
}

// Namespace returns the start of an IRI up to its local name, or further if a prefix goes further.
func (a *Abbreviator) Namespace(iri string) string {
	least := strings.LastIndexAny(iri, "#/") + 1
	if prefix := OBOPrefix(iri); prefix != "" {
		least += len(prefix + "_")
	} else if least == 0 {
		least = strings.LastIndexByte(iri, ':') + 1
	}
	for end := len(iri) - 1; end > least; end-- {
		if a.prefixOf[iri[:end]] != "" {
			return iri[:end]
		}
	}
	return iri[:least]
}

// CURIE abbreviates an IRI.
func (a *Abbreviator) CURIE(iri string) string {
	namespace := a.Namespace(iri)
	if namespace == "" {
		return iri
	}
	if a.prefixOf[namespace] == "" {
		stem := OBOPrefix(iri)
		if stem == "" {
			stem = prefixFor(namespace)
		}
		prefix := stem
		for n := 2; a.Prefixes[prefix] != ""; n = max(n+1, len(a.Prefixes)/10) { // leaps, or many namespaces would cost their square
			prefix = stem + strconv.Itoa(n)
		}
		a.Prefixes[prefix], a.prefixOf[namespace] = namespace, prefix
	}
	return a.prefixOf[namespace] + ":" + iri[len(namespace):]
}

// prefixFor returns the mouse of http://mouse.owl#.
func prefixFor(namespace string) string {
	segments := strings.FieldsFunc(namespace, func(r rune) bool { return strings.ContainsRune("/#:", r) })
	for _, segment := range slices.Backward(segments) {
		words := strings.FieldsFunc(strings.TrimPrefix(segment, "www."), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
		if len(words) > 0 && unicode.IsLetter([]rune(words[0])[0]) {
			return words[0]
		}
	}
	return "ns"
}

// builtinPrefixes are those that SSSOM reserves, and that its writer uses.
func builtinPrefixes() Prefixes {
	return Prefixes{"skos": "http://www.w3.org/2004/02/skos/core#", "semapv": "https://w3id.org/semapv/vocab/"}
}
