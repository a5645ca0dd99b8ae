package dl

import (
	"encoding/base64"
	"encoding/hex"
	"math"
	"math/big"
	"strconv"
	"strings"
)

// Literal interns a data value of the datatype with this IRI; an empty datatype
// means xsd:string.
//
// Literals are interned by value, in a canonical form: "042"^^xsd:int and
// "42.0"^^xsd:decimal are both "42"^^xsd:integer. As in OWL 2, a float, a double
// and a decimal are never the same value, nor are two times with different zone
// offsets, though [Terms.Compare] may find them equal. A literal that is
// ill-typed, or of a datatype that this package does not know, is kept as written.
func (ts *Terms) Literal(lexical, datatype string) Term {
	if datatype == "" || datatype == XSD+"string" {
		return ts.internValue(dataValue{space: stringSpace, text: lexical})
	}
	if known, ok := knownDatatype(datatype); ok {
		if v, ok := parseValue(lexical, known); ok && known.holds(v) {
			return ts.internValue(v)
		}
	}
	key := string(rune(opaqueSpace)) + strconv.Itoa(int(ts.IRI(datatype))) + " " + lexical
	if t := ts.Find(Literal, key); t != None {
		return t
	}
	return ts.index(key, entry{kind: Literal, text: key[len(key)-len(lexical):], args: []Term{ts.IRI(datatype)}})
}

// TaggedString interns a string with a language tag, whose letter case does not
// matter. Its datatype is rdf:PlainLiteral and its [Terms.Text] is "text@tag";
// [Terms.Lexical] takes that apart. Without a tag it is a plain string.
func (ts *Terms) TaggedString(text, language string) Term {
	return ts.internValue(taggedValue(text, language))
}

// Lexical returns the text of a literal and, if it has one, its language tag.
func (ts *Terms) Lexical(t Term) (text, language string) {
	return ts.dataValue(t).lexical()
}

// A dataValue is a literal taken out of its table, or a sample that stands for
// many values which a data range cannot tell apart.
type dataValue struct {
	text   string // canonical
	space  valueSpace
	term   Term
	sample *valueSample
}

// dataValue finds a literal's value space in the number of its entry.
func (ts *Terms) dataValue(t Term) dataValue {
	e := ts.entry(t)
	if e.kind != Literal {
		return dataValue{text: e.text, term: t}
	}
	return dataValue{text: e.text, space: valueSpace(e.number), term: t}
}

func (ts *Terms) internValue(v dataValue) Term {
	// The key is built twice, because the first one need not reach the heap.
	if t := ts.Find(Literal, string(rune(v.space))+v.text); t != None {
		return t
	}
	key := string(rune(v.space)) + v.text
	datatype := ts.IRI(v.canonicalDatatype())
	return ts.index(key, entry{kind: Literal, text: key[1:], number: int32(v.space), args: []Term{datatype}})
}

func (v dataValue) lexical() (text, language string) {
	if at := strings.LastIndexByte(v.text, '@'); v.space == taggedSpace && at >= 0 {
		return v.text[:at], v.text[at+1:]
	}
	return v.text, ""
}

func taggedValue(text, language string) dataValue {
	if language == "" {
		return dataValue{space: stringSpace, text: text}
	}
	return dataValue{space: taggedSpace, text: text + "@" + strings.ToLower(language)}
}

// parseValue reads a lexical form of a datatype, whatever the datatype's bounds.
func parseValue(lexical string, d knownType) (v dataValue, ok bool) {
	v.space = d.space
	if d.space != stringSpace && d.space != taggedSpace && d.space != xmlSpace {
		lexical = strings.Trim(lexical, " \t\r\n")
	}
	switch d.space {
	case stringSpace, uriSpace, xmlSpace:
		v.text, ok = lexical, true
	case taggedSpace:
		at := strings.LastIndexByte(lexical, '@')
		if d.orString && at >= 0 {
			return taggedValue(lexical[:at], lexical[at+1:]), true
		}
	case realSpace:
		v.text, ok = canonicalReal(lexical, d.rank)
	case floatSpace, doubleSpace:
		return parseFloating(lexical, d.space)
	case booleanSpace:
		truth := lexical == "true" || lexical == "1"
		v.text, ok = strconv.FormatBool(truth), truth || lexical == "false" || lexical == "0"
	case dateTimeSpace, dateSpace:
		var m moment
		m, ok = parseMoment(lexical, d.space)
		v.text = m.format(d.space)
	case hexSpace:
		_, err := hex.DecodeString(lexical)
		v.text, ok = strings.ToUpper(lexical), err == nil
	case base64Space:
		octets, err := base64.StdEncoding.DecodeString(strings.Join(strings.Fields(lexical), ""))
		v.text, ok = base64.StdEncoding.EncodeToString(octets), err == nil
	}
	return v, ok
}

func canonicalReal(lexical string, rank int) (string, bool) {
	switch rank {
	case integerRank:
		text, ok := canonicalDecimal(lexical)
		return text, ok && !strings.Contains(lexical, ".")
	case decimalRank:
		return canonicalDecimal(lexical)
	case rationalRank:
		above, below, _ := strings.Cut(lexical, "/")
		numerator, okAbove := new(big.Int).SetString(strings.TrimSpace(above), 10)
		denominator, okBelow := new(big.Int).SetString(strings.TrimSpace(below), 10)
		if okAbove && okBelow && denominator.Sign() > 0 {
			return ratText(new(big.Rat).SetFrac(numerator, denominator)), true
		}
	}
	return "", false
}

// canonicalDecimal drops a plus sign and needless zeros. It allocates only where
// the result is not a part of its argument.
func canonicalDecimal(lexical string) (string, bool) {
	unsigned, negative := strings.CutPrefix(lexical, "-")
	if !negative {
		unsigned = strings.TrimPrefix(unsigned, "+")
	}
	whole, fraction, _ := strings.Cut(unsigned, ".")
	if len(whole)+len(fraction) == 0 || !allDigits(whole) || !allDigits(fraction) {
		return "", false
	}
	if fraction = strings.TrimRight(fraction, "0"); fraction == "" {
		unsigned = whole
	} else {
		unsigned = unsigned[:len(whole)+1+len(fraction)]
	}
	switch unsigned = strings.TrimLeft(unsigned, "0"); {
	case unsigned == "":
		return "0", true
	case unsigned[0] == '.':
		unsigned = "0" + unsigned
	}
	if negative {
		return "-" + unsigned, true
	}
	return unsigned, true
}

func allDigits(text string) bool {
	for i := range len(text) {
		if text[i]-'0' > 9 {
			return false
		}
	}
	return true
}

// ratText writes a number as a decimal if it is one, and else as a fraction.
func ratText(r *big.Rat) string {
	if digits, exact := r.FloatPrec(); exact {
		return r.FloatString(digits)
	}
	return r.String()
}

func parseFloating(lexical string, space valueSpace) (dataValue, bool) {
	// strconv also reads hexadecimal, underscores and "Infinity", which XML Schema does not.
	special := lexical == "NaN" || strings.TrimLeft(lexical, "+-") == "INF"
	if !special && strings.Trim(lexical, "0123456789+-.eE") != "" {
		return dataValue{}, false
	}
	f, err := strconv.ParseFloat(lexical, space.bits())
	return floatingValue(f, space), err == nil || math.IsInf(f, 0)
}

func floatingValue(f float64, space valueSpace) dataValue {
	switch {
	case math.IsInf(f, 1):
		return dataValue{space: space, text: "INF"}
	case math.IsInf(f, -1):
		return dataValue{space: space, text: "-INF"}
	}
	return dataValue{space: space, text: strconv.FormatFloat(f, 'g', -1, space.bits())}
}
