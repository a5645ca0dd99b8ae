package dl

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A valueSpace is one of the disjoint sets into which data values fall.
type valueSpace uint8

const (
	opaqueSpace valueSpace = iota // ill-typed literals, and those of unknown datatypes
	stringSpace
	taggedSpace
	uriSpace
	hexSpace
	base64Space
	realSpace
	floatSpace
	doubleSpace
	dateTimeSpace
	dateSpace
	booleanSpace
	xmlSpace

	valueSpaces
)

func (s valueSpace) hasLength() bool { return s >= stringSpace && s <= base64Space }
func (s valueSpace) isNumeric() bool { return s >= realSpace && s <= doubleSpace }
func (s valueSpace) isTime() bool    { return s == dateTimeSpace || s == dateSpace }

func (s valueSpace) bits() int {
	if s == floatSpace {
		return 32
	}
	return 64
}

// Within a value space the datatypes form a chain, each inside the one before.
// A value's rank is that of the last one that holds it.
const (
	rationalRank = 1 + iota
	decimalRank
	integerRank
)

const (
	normalizedRank = 1 + iota
	tokenRank
	nameTokenRank
	xmlNameRank
	ncNameRank
	languageRank
)

const zonedRank = 1

// A knownType is a datatype: the values of one space from some rank up, between
// two bounds. An empty bound is none.
type knownType struct {
	space     valueSpace
	rank      int
	low, high string
	orString  bool // rdf:PlainLiteral holds plain strings too
}

func knownDatatype(iri string) (knownType, bool) {
	if name, ok := strings.CutPrefix(iri, XSD); ok {
		d := schemaDatatype(name)
		return d, d.space != opaqueSpace
	}
	switch iri {
	case OWL + "real":
		return knownType{space: realSpace}, true
	case OWL + "rational":
		return knownType{space: realSpace, rank: rationalRank}, true
	case RDF + "PlainLiteral":
		return knownType{space: taggedSpace, orString: true}, true
	case RDF + "langString":
		return knownType{space: taggedSpace}, true
	case RDF + "XMLLiteral":
		return knownType{space: xmlSpace}, true
	}
	return knownType{}, false
}

func schemaDatatype(name string) knownType {
	integers := func(low, high string) knownType {
		return knownType{space: realSpace, rank: integerRank, low: low, high: high}
	}
	switch name {
	case "decimal":
		return knownType{space: realSpace, rank: decimalRank}
	case "integer":
		return integers("", "")
	case "nonNegativeInteger":
		return integers("0", "")
	case "positiveInteger":
		return integers("1", "")
	case "nonPositiveInteger":
		return integers("", "0")
	case "negativeInteger":
		return integers("", "-1")
	case "long":
		return integers("-9223372036854775808", "9223372036854775807")
	case "int":
		return integers("-2147483648", "2147483647")
	case "short":
		return integers("-32768", "32767")
	case "byte":
		return integers("-128", "127")
	case "unsignedLong":
		return integers("0", "18446744073709551615")
	case "unsignedInt":
		return integers("0", "4294967295")
	case "unsignedShort":
		return integers("0", "65535")
	case "unsignedByte":
		return integers("0", "255")
	case "dateTimeStamp":
		return knownType{space: dateTimeSpace, rank: zonedRank}
	}
	if rank := slices.Index(stringTypes[:], name); rank >= 0 {
		return knownType{space: stringSpace, rank: rank}
	}
	space := slices.IndexFunc(spaceTypes[:], func(iri string) bool { return strings.HasPrefix(iri, XSD) && iri[len(XSD):] == name })
	return knownType{space: valueSpace(max(space, 0))}
}

var stringTypes = [...]string{
	"string", normalizedRank: "normalizedString", tokenRank: "token", nameTokenRank: "NMTOKEN",
	xmlNameRank: "Name", ncNameRank: "NCName", languageRank: "language",
}

// spaceTypes are the datatypes that cover a whole value space, that of the real numbers aside.
var spaceTypes = [...]string{
	stringSpace: XSD + "string", taggedSpace: RDF + "PlainLiteral", uriSpace: XSD + "anyURI",
	hexSpace: XSD + "hexBinary", base64Space: XSD + "base64Binary",
	floatSpace: XSD + "float", doubleSpace: XSD + "double",
	dateTimeSpace: XSD + "dateTime", dateSpace: XSD + "date",
	booleanSpace: XSD + "boolean", xmlSpace: RDF + "XMLLiteral",
}

func (d knownType) holds(v dataValue) bool {
	if v.space != d.space {
		return d.orString && v.space == stringSpace
	}
	return (d.rank == 0 || v.rank() >= d.rank) &&
		(d.low == "" || v.compares(GreaterOrEqual, dataValue{space: realSpace, text: d.low})) &&
		(d.high == "" || v.compares(LessOrEqual, dataValue{space: realSpace, text: d.high}))
}

func (v dataValue) canonicalDatatype() string {
	if v.space == realSpace {
		return [...]string{rationalRank: OWL + "rational", decimalRank: XSD + "decimal", integerRank: XSD + "integer"}[v.rank()]
	}
	return spaceTypes[v.space]
}

func (v dataValue) rank() int {
	switch {
	case v.sample != nil:
		return v.sample.rank
	case v.space == stringSpace:
		return stringRank(v.text)
	case v.space.isTime() && v.moment().zoned:
		return zonedRank
	case v.space != realSpace:
		return 0
	case strings.Contains(v.text, "/"):
		return rationalRank
	case strings.Contains(v.text, "."):
		return decimalRank
	}
	return integerRank
}

// length counts characters, or the octets of binary data.
func (v dataValue) length() int {
	switch {
	case v.sample != nil:
		return v.sample.length
	case v.space == hexSpace:
		return len(v.text) / 2
	case v.space == base64Space:
		return len(strings.TrimRight(v.text, "=")) * 3 / 4
	}
	text, _ := v.lexical()
	return utf8.RuneCountInString(text)
}

func stringRank(text string) int {
	first, _ := utf8.DecodeRuneInString(text)
	switch {
	case strings.ContainsAny(text, "\t\r\n"):
		return 0
	case strings.Trim(text, " ") != text || strings.Contains(text, "  "):
		return normalizedRank
	case text == "" || strings.ContainsFunc(text, func(r rune) bool { return !isXMLNameCharacter(r) }):
		return tokenRank
	case !isXMLNameStart(first):
		return nameTokenRank
	case strings.Contains(text, ":"):
		return xmlNameRank
	case !isLanguageTag(text):
		return ncNameRank
	}
	return languageRank
}

func isXMLNameStart(r rune) bool { return r == ':' || r == '_' || unicode.IsLetter(r) }

func isXMLNameCharacter(r rune) bool {
	return isXMLNameStart(r) || r == '-' || r == '.' || r == '·' || unicode.In(r, unicode.Nd, unicode.M)
}

func isLanguageTag(text string) bool {
	allowed := "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"
	for i, part := range strings.Split(text, "-") {
		if part == "" || len(part) > 8 || strings.Trim(part, allowed) != "" || i == 0 && strings.ContainsAny(part, "0123456789") {
			return false
		}
	}
	return true
}
