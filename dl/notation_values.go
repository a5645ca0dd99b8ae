package dl

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

// NumeralDatatype returns the datatype of a number written bare: xsd:integer
// for 42, xsd:decimal for 4.2 and xsd:double for 4e2. For other text it returns "".
func NumeralDatatype(text string) string {
	unsigned := func(s string) string {
		if s != "" && (s[0] == '+' || s[0] == '-') {
			return s[1:]
		}
		return s
	}
	afterDigits := func(s string) (rest string, found bool) {
		i := 0
		for i < len(s) && s[i]-'0' <= 9 {
			i++
		}
		return s[i:], i > 0
	}
	datatype := XSD + "integer"
	rest, found := afterDigits(unsigned(text))
	if rest != "" && rest[0] == '.' {
		datatype = XSD + "decimal"
		rest, found = afterDigits(rest[1:])
	}
	if found && rest != "" && (rest[0] == 'e' || rest[0] == 'E') {
		datatype = XSD + "double"
		rest, found = afterDigits(unsigned(rest[1:]))
	}
	if !found || rest != "" {
		return ""
	}
	return datatype
}

// BoundFacet returns the IRI of the facet that a comparison stands for in a
// data range such as xsd:integer[>= 18], or "".
func BoundFacet(comparison Term) string {
	switch comparison {
	case Less:
		return XSD + "maxExclusive"
	case LessOrEqual:
		return XSD + "maxInclusive"
	case Greater:
		return XSD + "minExclusive"
	case GreaterOrEqual:
		return XSD + "minInclusive"
	}
	return ""
}

// AppendQuoted appends text between two quote marks, with the rule language's
// backslash escapes for that mark and for whatever cannot be seen.
func AppendQuoted(b []byte, text string, quote rune) []byte {
	b = utf8.AppendRune(b, quote)
	for _, r := range text {
		switch short := strings.IndexRune("\n\r\t\\", r); {
		case r == quote:
			b = utf8.AppendRune(append(b, '\\'), r)
		case short >= 0:
			b = append(b, '\\', `nrt\`[short])
		case unicode.IsPrint(r):
			b = utf8.AppendRune(b, r)
		case r <= 0xFFFF:
			b = fmt.Appendf(b, `\u%04X`, r)
		default:
			b = fmt.Appendf(b, `\U%08X`, r)
		}
	}
	return utf8.AppendRune(b, quote)
}

// appendMarked appends a ?variable or a _:blank.
func (n Notation) appendMarked(b []byte, mark string, t Term) []byte {
	b = append(b, mark...)
	text := n.Terms.Text(t)
	needsQuotes := func(r rune) bool { return r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r) }
	if text == "" || strings.ContainsFunc(text, needsQuotes) {
		return AppendQuoted(b, text, '\'')
	}
	return append(b, text...)
}

func (n Notation) appendLiteral(b []byte, t Term) []byte {
	text, datatype := n.Terms.Text(t), n.Terms.Args(t)[0]
	switch iri := n.Terms.Text(datatype); iri {
	case XSD + "string":
		return AppendQuoted(b, text, '"')
	case XSD + "boolean":
		if text == "true" || text == "false" {
			return append(b, text...)
		}
	case RDF + "PlainLiteral":
		const tagCharacters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-"
		untagged := strings.TrimRight(text, tagCharacters)
		if len(untagged) < len(text) && strings.HasSuffix(untagged, "@") {
			at := len(untagged) - 1
			return append(AppendQuoted(b, text[:at], '"'), text[at:]...)
		}
	default:
		if iri != "" && iri == NumeralDatatype(text) {
			return append(b, text...)
		}
	}
	return n.AppendTerm(append(AppendQuoted(b, text, '"'), "^^"...), datatype)
}

func (n Notation) appendFacets(b []byte, pairs []Term) []byte {
	b = append(b, '[')
	for i := 0; i+1 < len(pairs); i += 2 {
		if i > 0 {
			b = append(b, ", "...)
		}
		facet := pairs[i]
		for comparison := Less; comparison <= GreaterOrEqual; comparison++ {
			if n.Terms.Text(pairs[i]) == BoundFacet(comparison) {
				facet = comparison
			}
		}
		b = n.appendJoined(b, " ", facet, pairs[i+1])
	}
	return append(b, ']')
}
