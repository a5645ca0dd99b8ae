package dl

import (
	"slices"
	"strconv"
	"strings"
	"testing"
)

// testLiteral reads "42^int", with a name in xsd:, owl: or rdf:, or "text@en", or plain text.
func testLiteral(ts *Terms, written string) Term {
	if at := strings.LastIndex(written, "^"); at >= 0 {
		return ts.Literal(written[:at], testDatatypeIRI(written[at+1:]))
	}
	if text, language, ok := strings.Cut(written, "@"); ok {
		return ts.TaggedString(text, language)
	}
	return ts.Literal(written, "")
}

func testDatatypeIRI(name string) string {
	switch name {
	case "real", "rational":
		return OWL + name
	case "PlainLiteral", "langString", "XMLLiteral", "langRange":
		return RDF + name
	case "Literal":
		return RDFS + name
	case "mine", "yours":
		return "http://example.org/" + name
	}
	return XSD + name
}

func TestLiteralsAreInternedByValue(t *testing.T) {
	// The first of each group is canonical, and no two groups are the same value.
	groups := [][]string{
		{"42^integer", "042^int", "+42^unsignedByte", "42.0^decimal", "42.^decimal", "84/2^rational", " 42\n^long"},
		{"0^integer", "-0^int", "-.000^decimal", "0/7^rational"},
		{"-0.5^decimal", "-.50^decimal", "-00.5^decimal", "-1/2^rational"},
		{"100^integer", "100.00^decimal"},
		{"1/3^rational", "2/6^rational"},
		{"42^double", "4.2E1^double"}, {"42^float", "+42.0^float"},
		{"0^float"}, {"-0^float"}, {"NaN^float"}, {"INF^float", "1e99^float", "+INF^float"},
		{"0.1^float", "0.100000001^float"},
		{"42^string", "42", "42^token", "42^NMTOKEN", "42@^PlainLiteral", "42@"},
		{"chat@fr-ca^PlainLiteral", "chat@FR-ca", "chat@fr-CA^PlainLiteral"}, {"chat@fr-ca^string"},
		{"true^boolean", "1^boolean"}, {"false^boolean", "0^boolean"},
		{"2020-01-02T00:00:00Z^dateTime", "2020-01-01T24:00:00.0+00:00^dateTime", "2020-01-02T00:00:00-00:00^dateTimeStamp"},
		{"2020-01-02T01:00:00+01:00^dateTime"}, {"2020-01-02T00:00:00^dateTime"},
		{"-0044-03-15T12:00:00.25^dateTime", "-0044-03-15T12:00:00.2500^dateTime"},
		{"2020-02-29Z^date", "2020-02-29+00:00^date"},
		{"0AFF^hexBinary", "0aff^hexBinary"}, {"Cv8=^base64Binary", "Cv 8=^base64Binary"}, {"42^anyURI"},
		{"300^byte"}, {"0300^byte"}, {"42.0^integer"}, {"0x10^double"}, {"inf^double"}, {"1/0^rational"}, {"42^real"},
		{"yes^boolean"}, {"2021-02-29^date"}, {"2020-01-02T00:00:00^dateTimeStamp"}, {" a^token"}, {"^integer"},
		{"42^mine"}, {"042^mine"}, {"42^yours"},
	}
	parent := NewTerms()
	seen := map[Term]string{}
	for _, group := range groups {
		want := testLiteral(parent, group[0])
		if other, ok := seen[want]; ok {
			t.Errorf("%s is the same term as %s", group[0], other)
		}
		seen[want] = group[0]
		if got := parent.Text(want) + "^" + parent.LocalName(parent.Args(want)[0]); got != group[0] {
			t.Errorf("%s is kept as %s", group[0], got)
		}
		for _, written := range group {
			if testLiteral(parent.Fork(), written) != want {
				t.Errorf("%s is not %s", written, group[0])
			}
		}
	}
}

func TestLexical(t *testing.T) {
	ts := NewTerms()
	if text, language := ts.Lexical(ts.TaggedString("a@b.org", "EN")); text != "a@b.org" || language != "en" {
		t.Errorf("tagged: %q, %q", text, language)
	}
	if text, language := ts.Lexical(ts.Literal("a@b.org", "")); text != "a@b.org" || language != "" {
		t.Errorf("plain: %q, %q", text, language)
	}
}

func TestCompare(t *testing.T) {
	holding := map[string][]Term{
		"<": {Less, LessOrEqual, NotEqual}, "=": {LessOrEqual, GreaterOrEqual, Equal},
		">": {Greater, GreaterOrEqual, NotEqual}, "?": {NotEqual},
	}
	mirror := map[string]string{"<": ">", ">": "<", "=": "=", "?": "?"}
	for _, row := range []string{
		"9^int < 10^int", "-10^int < -9^int", "-0.5^decimal < 0^int", "1.25^decimal < 1.5^decimal", "1^int < 1.01^decimal",
		"1/3^rational < 0.34^decimal", "1/3^rational > 0.33^float", "18^int = 18^double", "0.1^float = 0.1^decimal",
		"9007199254740993^integer > 9007199254740992^double", "0^float = -0^float", "-INF^double < 0^int",
		"1" + strings.Repeat("0", 400) + "^integer < INF^double", "NaN^double ? NaN^double", "NaN^float ? 1^int",
		"apple < banana", "a@en < b@en", "a@en ? b@fr", "a@en ? a", "1 ? 1^int", "false^boolean < true^boolean",
		"2020-01-01T13:00:00+01:00^dateTime = 2020-01-01T12:00:00Z^dateTime",
		"2020-01-01T12:00:00.5^dateTime > 2020-01-01T12:00:00.25^dateTime",
		"2020-01-01T12:00:00^dateTime ? 2020-01-02T02:00:00Z^dateTime",
		"2020-01-01T12:00:00^dateTime < 2020-01-02T02:00:01Z^dateTime",
		"1999-12-31^date < 2000-01-01^date", "2000-01-01^date < 2000-01-01T08:00:00^dateTime",
		"a^mine = a^mine", "a^mine ? b^mine", "x^int ? 1^int",
	} {
		ts := NewTerms()
		fields := strings.Fields(row)
		a, b := testLiteral(ts, fields[0]), testLiteral(ts, fields[2])
		for predicate := Less; predicate <= NotEqual; predicate++ {
			want := func(relation string) bool { return slices.Contains(holding[relation], predicate) }
			if ts.Compare(predicate, a, b) != want(fields[1]) || ts.Compare(predicate, b, a) != want(mirror[fields[1]]) {
				t.Errorf("%s: wrong for %s", row, ts.Text(predicate))
			}
		}
	}
}

func TestCommonLiteralsCostNoAllocation(t *testing.T) {
	ts := NewTerms()
	adult := testRange(ts, "(int minInclusive 18^int)")
	use := func() {
		ts.Literal("Ann", "")
		age := ts.Literal("42", XSD+"int")
		if !ts.InRange(age, adult) || !ts.Compare(Equal, age, age) {
			t.Error("42 is not an adult's age")
		}
	}
	if allocations := testing.AllocsPerRun(10, use); allocations > 0 {
		t.Errorf("%v allocations", allocations)
	}
}

func FuzzLiteral(f *testing.F) {
	names := strings.Fields("decimal int rational float double dateTime date hexBinary base64Binary PlainLiteral language boolean")
	for i, seed := range []string{"-.50", "+07", "2/6", "1e-3", "-INF", "2020-01-01T24:00:00.0-14:00", "-0001-12-31Z", "0a", "QQ==", "a@EN", "en-GB", "1"} {
		f.Add(seed, uint8(i))
	}
	f.Fuzz(func(t *testing.T, lexical string, which uint8) {
		ts := NewTerms()
		literal := ts.Literal(lexical, testDatatypeIRI(names[int(which)%len(names)]))
		if ts.Literal(ts.Text(literal), ts.Text(ts.Args(literal)[0])) != literal {
			t.Errorf("the canonical form %q is another value", ts.Text(literal))
		}
		ts.Compare(Less, literal, testLiteral(ts, "1/3^rational"))
		schemaPattern(lexical)
	})
}

func BenchmarkLiteral(b *testing.B) {
	ts := NewTerms()
	for i := 0; b.Loop(); i++ {
		ts.Literal(strconv.Itoa(i%100), XSD+"integer")
	}
}
