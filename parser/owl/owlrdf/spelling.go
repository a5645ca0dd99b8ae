package owlrdf

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/bko/bko/dl"
	"github.com/bko/bko/parser/owl"
	"github.com/bko/bko/parser/rdf"
)

// A speller gives the Turtle for names and values.
type speller struct {
	terms    *dl.Terms
	prefixes map[string]string // by namespace
	shown    map[string]string // namespaces by prefix: the user's own, and the others that are used
	spelled  []string          // by term
	keywords [firstFreeNode]string
	labels   int // made up for blank nodes
	err      error
}

func newSpeller(terms *dl.Terms, userPrefixes map[string]string) speller {
	s := speller{terms: terms, prefixes: map[string]string{}, shown: map[string]string{}, spelled: make([]string, terms.Len())}
	for _, name := range slices.Sorted(maps.Keys(userPrefixes)) {
		if namespace := userPrefixes[name]; isPrefixName(name) && isWritable(namespace) {
			s.shown[name] = namespace
			if other, taken := s.prefixes[namespace]; !taken || len(name) < len(other) {
				s.prefixes[namespace] = name
			}
		}
	}
	if s.shown[""] == "" {
		s.prefixes[words] = ""
	}
	for _, p := range standardPrefixes {
		for s.shown[p.Name] != "" {
			p.Name += "_"
		}
		if _, named := s.prefixes[p.Namespace]; !named {
			s.prefixes[p.Namespace] = p.Name
		}
	}
	return s
}

func isPrefixName(name string) bool {
	return name == "" || isLocalName(name) && name[0] != '_' && (name[0] < '0' || name[0] > '9')
}

func isLocalName(text string) bool {
	for i, r := range text {
		if !isLocalCharacter(r, i == 0) && (r != '.' || i == 0 || i == len(text)-1) {
			return false
		}
	}
	return true
}

// isWritable reports whether an IRI in angle brackets would be read as itself.
func isWritable(iri string) bool {
	return rdf.IsAbsolute(iri) && !strings.HasPrefix(iri, own) &&
		!strings.ContainsFunc(iri, func(r rune) bool { return r <= ' ' || strings.ContainsRune(rdf.NotInIRI, r) })
}

func (s *speller) prefixed(namespace, local string) string {
	prefix := s.prefixes[namespace]
	s.shown[prefix] = namespace
	return prefix + ":" + local
}

func (s *speller) iri(iri string) string {
	// The underscore ends the namespaces of OBO.
	for _, ends := range [...]string{"_", "#/:"} {
		cut := strings.LastIndexAny(iri, ends) + 1
		if _, abbreviated := s.prefixes[iri[:cut]]; abbreviated && isLocalName(iri[cut:]) {
			return s.prefixed(iri[:cut], iri[cut:])
		}
	}
	return "<" + iri + ">"
}

func (s *speller) keyword(n rdf.Node) string {
	if s.keywords[n] == "" {
		s.keywords[n] = s.iri(keywords[n])
	}
	return s.keywords[n]
}

// value spells anything but an expression.
func (s *speller) value(t dl.Term) string {
	if s.spelled[t] == "" {
		s.spelled[t] = s.spell(t)
	}
	return s.spelled[t]
}

func (s *speller) spell(t dl.Term) string {
	switch text := s.terms.Text(t); s.terms.Kind(t) {
	case dl.IRI:
		if isWritable(text) && isOrdinary(text) && !strings.HasPrefix(text, owl.SWRLB) {
			return s.iri(text)
		}
		return s.prefixed(oddIRIs, encode(text))
	case dl.Word:
		return s.prefixed(words, encode(text))
	case dl.Variable:
		return s.prefixed(variables, encode(text))
	case dl.Blank:
		if text != "" && isLocalName(text) {
			return "_:" + text
		}
		return s.newLabel()
	case dl.Literal:
		return s.literal(t)
	}
	s.err = fmt.Errorf("cannot write %q as Turtle: it stands where a name or a value should", dl.Notation{Terms: s.terms}.Term(t))
	return "[]"
}

func (s *speller) newLabel() string {
	for {
		s.labels++
		if label := "n" + strconv.Itoa(s.labels); s.terms.Find(dl.Blank, label) == dl.None {
			return "_:" + label
		}
	}
}

func (s *speller) literal(t dl.Term) string {
	datatype := s.terms.Args(t)[0]
	text, language := s.terms.Lexical(t)
	whole, fraction, _ := strings.Cut(strings.TrimPrefix(text, "-"), ".")
	switch iri := s.terms.Text(datatype); {
	case iri == dl.XSD+"string":
		return quote(text)
	case isLanguageTag(language):
		return quote(text) + "@" + language
	case iri == dl.XSD+"integer" && isDigits(strings.TrimPrefix(text, "-")),
		iri == dl.XSD+"decimal" && isDigits(whole) && isDigits(fraction),
		iri == dl.XSD+"boolean" && (text == "true" || text == "false"):
		return text
	}
	return quote(s.terms.Text(t)) + "^^" + s.value(datatype)
}

func isDigits(text string) bool { return text != "" && strings.Trim(text, "0123456789") == "" }

func isLanguageTag(tag string) bool {
	allowed := "abcdefghijklmnopqrstuvwxyz"
	for part := range strings.SplitSeq(tag, "-") {
		if part == "" || strings.Trim(part, allowed) != "" {
			return false
		}
		allowed = "abcdefghijklmnopqrstuvwxyz0123456789"
	}
	return true
}

func quote(text string) string {
	quoted := append(make([]byte, 0, len(text)+2), '"')
	for _, r := range text {
		switch i := strings.IndexRune("\t\n\r\"\\", r); {
		case i >= 0:
			quoted = append(quoted, '\\', `tnr"\`[i])
		case !strconv.IsPrint(r) && r <= 0xFFFF:
			quoted = fmt.Appendf(quoted, `\u%04X`, r)
		default:
			quoted = append(quoted, string(r)...)
		}
	}
	return string(append(quoted, '"'))
}

// number spells x so that it is read back exactly.
func number(x float64) string {
	if x != 0 && x < 1e-9 {
		return strconv.FormatFloat(x, 'e', -1, 64)
	}
	return strconv.FormatFloat(x, 'f', -1, 64)
}

func list(members ...string) string {
	if len(members) == 0 {
		return "()"
	}
	return "( " + strings.Join(members, " ") + " )"
}

func spellEach[T any](items []T, spell func(T) string) []string {
	texts := make([]string, len(items))
	for i, item := range items {
		texts[i] = spell(item)
	}
	return texts
}
