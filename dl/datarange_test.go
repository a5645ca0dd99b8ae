package dl

import (
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// testRange reads a datatype's name, or a list: (and …), (or …), (not …), (one LITERAL…) or (DATATYPE FACET LITERAL…).
func testRange(ts *Terms, written string) Term {
	tokens := strings.Fields(strings.NewReplacer("(", " ( ", ")", " ) ").Replace(written))
	next := func() string {
		token := tokens[0]
		tokens = tokens[1:]
		return token
	}
	var read func() Term
	read = func() Term {
		if token := next(); token != "(" {
			return ts.IRI(testDatatypeIRI(token))
		}
		head := next()
		kind, ok := map[string]Kind{"and": And, "or": Or, "not": Not, "one": OneOf}[head]
		var args []Term
		if !ok {
			kind, args = Restricted, []Term{ts.IRI(testDatatypeIRI(head))}
		}
		for tokens[0] != ")" {
			if kind != OneOf {
				args = append(args, read())
			}
			if kind == OneOf || kind == Restricted {
				args = append(args, testLiteral(ts, next()))
			}
		}
		next()
		return ts.Expression(kind, args...)
	}
	return read()
}

func TestIsDataRange(t *testing.T) {
	ts := NewTerms()
	for written, want := range map[string]bool{
		"int": true, "Literal": true, "gYear": true, "real": true, "(one a)": true, "(mine length 1^int)": true,
		"(not (or mine int))": true, "mine": false, "(and mine yours)": false,
	} {
		if ts.IsDataRange(testRange(ts, written)) != want {
			t.Errorf("%s: want %v", written, want)
		}
	}
	if ts.IsDataRange(Thing) || ts.IsDataRange(ts.Expression(OneOf, ts.Word("rex"))) {
		t.Error("a class is taken for a data range")
	}
}

func TestInRange(t *testing.T) {
	for _, row := range []struct{ dataRange, in, out string }{
		{"Literal", "a 1^int x^int a^mine", ""},
		{"byte", "127^integer -128.0^decimal", "128^int 1.5^decimal 1^float 1 300^byte"},
		{"decimal", "1^int 1/4^rational", "1/3^rational 1^double"},
		{"real", "1/3^rational", "1^double"},
		{"unsignedLong", "18446744073709551615^integer", "18446744073709551616^integer -1^int"},
		{"string", "a a^token", "a@en a^anyURI"},
		{"PlainLiteral", "a a@en", "1^int"},
		{"langString", "a@en", "a"},
		{"NCName", "é_1 en", "a:b 1a a/b"},
		{"language", "en de-CH-1996", "e1 en- toolongsubtag"},
		{"dateTimeStamp", "2020-01-01T00:00:00Z^dateTime", "2020-01-01T00:00:00^dateTime"},
		{"mine", "a^mine", "a a^yours"},
		{"(integer minInclusive 18^int maxExclusive 65^int)", "18^int 64^int", "17^int 65^int 20.5^decimal 20^double"},
		{"(double minExclusive 0^int)", "1e-300^double INF^double", "0^double -0^double NaN^double 1^int"},
		{"(date maxInclusive 2000-01-01^date)", "2000-01-01^date", "2000-01-02^date"},
		{"(string minLength 2^int maxLength 3^int)", "éé abc", "é abcd"},
		{"(base64Binary length 2^int)", "Cv8=^base64Binary", "QQ==^base64Binary"},
		{"(hexBinary length 2^int)", "0aff^hexBinary", "0a^hexBinary"},
		{"(PlainLiteral langRange EN)", "a@en a@en-gb", "a a@eng"},
		{"(PlainLiteral langRange * length 1^int)", "a@fr", "a ab@fr"},
		{"(decimal totalDigits 3^int fractionDigits 1^int)", "-12.5^decimal 100^int", "1.25^decimal 1000^int"},
		{`(string pattern \d{3}-[A-Z]+|x)`, "123-AB x", "123-ABc 0123-A xx"},
		{`(string pattern [a-z-[aeiou]]+)`, "xyz", "xaz X"},
		{`(string pattern [^a-c-[x]]\i\c*\W$^string)`, "d_a-1!$", "x_a!$ a_a!$ d1a!$ d_a!"},
		{`(string pattern [+-]\p{Lu}\P{IsBasicLatin})`, "-Aé", "-Ae ,Aé"},
		{"(or (one a 1^int) (and decimal (not integer)))", "a 1.0^decimal 2.5^decimal", "b 2^int"},
		{"(not integer)", "a 1.5^decimal", "1^int"},
		{"(string pattern [a)", "", "a"},
		{"(not (string pattern [a))", "1^int", "a"},
	} {
		ts := NewTerms()
		dataRange := testRange(ts, row.dataRange)
		for want, values := range map[bool]string{true: row.in, false: row.out} {
			for _, written := range strings.Fields(values) {
				if ts.InRange(testLiteral(ts, written), dataRange) != want {
					t.Errorf("%s in %s: want %v", written, row.dataRange, want)
				}
			}
		}
	}
}

func TestRangeWithin(t *testing.T) {
	// The first range of each row is properly within the second.
	for _, row := range [][2]string{
		{"byte", "short"}, {"integer", "decimal"}, {"rational", "real"}, {"language", "NCName"}, {"string", "PlainLiteral"},
		{"dateTimeStamp", "dateTime"}, {"mine", "Literal"}, {"(and mine int)", "mine"}, {"(one a^mine)", "mine"},
		{"float", "(not double)"}, {"(one 1^int 2^int)", "positiveInteger"},
		{"(and short nonNegativeInteger)", "unsignedShort"},
		{"(integer minExclusive 17^int)", "(decimal minInclusive 18^int)"},
		{"(integer minInclusive 1^int maxInclusive 2^int)", "(one 1^int 2^int 3^int)"},
		{"integer", "(or (real maxInclusive 0^int) (real minInclusive 1^int))"},
		{"(or (float maxInclusive 0^float) (float minInclusive 0^float))", "float"},
		{"(string pattern a+ minLength 3^int)", "(string pattern a+)"},
		{"(string length 3^int)", "(PlainLiteral maxLength 3^int)"},
		{"(dateTime minInclusive 2020-01-02T00:00:00Z^dateTime)", "(dateTime minExclusive 2020-01-01T00:00:00^dateTime)"},
	} {
		ts := NewTerms()
		a, b := testRange(ts, row[0]), testRange(ts, row[1])
		size := ts.Len()
		if !ts.RangeWithin(a, b) || ts.RangeWithin(b, a) || !ts.RangeWithin(a, Thing) {
			t.Errorf("%s is not properly within %s", row[0], row[1])
		}
		if ts.Len() != size {
			t.Errorf("%s: the proof left terms behind", row[0])
		}
	}
}

func TestRangeValues(t *testing.T) {
	const unproven = "?"
	for written, want := range map[string]string{
		"boolean": "false true", "(and boolean (not (one 1^boolean)))": "false",
		"(and nonNegativeInteger nonPositiveInteger)":                     "0",
		"(integer minExclusive 0.5^decimal maxExclusive 4^int)":           "1 2 3",
		"(integer minInclusive -3^int maxInclusive 1^int)":                unproven,
		"(and (byte minInclusive 122^int) (not (one 123^int 125^int)))":   "122 124 126 127",
		"(decimal minInclusive 1^int maxInclusive 1^int)":                 "1",
		"(decimal minExclusive 1^int maxExclusive 2^int)":                 unproven,
		"(integer minExclusive 1^int maxExclusive 2^int)":                 "",
		"(float minExclusive 0^float maxExclusive 1.401298464e-45^float)": "",
		"(float minInclusive 0^float maxInclusive 3e-45^float)":           "-0 0 1e-45 3e-45",
		"(string maxLength 0^int)":                                        "''",
		"(string minLength 3^int maxLength 2^int)":                        "",
		"(and string integer)":                                            "", "(not Literal)": "", "(and mine (not mine))": "",
		"(and mine int)": unproven, "(and mine boolean)": unproven, "(string pattern a)": unproven,
		"(Literal minInclusive 1^int)": unproven, "(and (one a b 1^int) (string pattern a))": "a",
		"(dateTime minInclusive 2020-01-02T00:00:00Z^dateTime maxInclusive 2020-01-01T00:00:00Z^dateTime)": "",
	} {
		ts := NewTerms()
		dataRange := testRange(ts, written)
		values, ok := ts.RangeValues(dataRange, 4)
		var texts []string
		for _, v := range values {
			texts = append(texts, max(ts.Text(v), "''"))
		}
		slices.Sort(texts)
		if got := strings.Join(texts, " "); ok != (want != unproven) || ok && got != want || ts.RangeEmpty(dataRange) != (want == "") {
			t.Errorf("%s: got %q, %v; want %q", written, got, ok, want)
		}
	}
}

// Random ranges have their bounds in -3…3, so the values tried here meet every cell.
func TestProofsAgreeWithTryingValues(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	pick := func(choices string) string {
		fields := strings.Fields(choices)
		return fields[random.IntN(len(fields))]
	}
	number := func() string { return strconv.Itoa(random.IntN(7)-3) + pick("^int ^int ^double") }
	var generate func(depth int) string
	generate = func(depth int) string {
		switch choice := random.IntN(3 + 4*min(depth, 1)); choice {
		case 0:
			return pick("integer decimal rational double boolean positiveInteger string")
		case 1:
			return "(one " + number() + " " + pick("a true^boolean 1^int") + ")"
		case 2:
			return "(" + pick("integer decimal double") + " " + pick("minInclusive minExclusive maxInclusive maxExclusive") + " " + number() + ")"
		case 3:
			return "(not " + generate(depth-1) + ")"
		}
		return "(" + pick("and and or") + " " + generate(depth-1) + " " + generate(depth-1) + ")"
	}
	ts := NewTerms()
	var values []Term
	for sixths := -24; sixths <= 24; sixths++ {
		values = append(values, ts.Literal(strconv.Itoa(sixths)+"/6", OWL+"rational"),
			ts.Literal(strconv.FormatFloat(float64(sixths)/6, 'g', -1, 64), XSD+"double"))
	}
	for _, written := range strings.Fields("a b true^boolean false^boolean -0^double NaN^double x^mine") {
		values = append(values, testLiteral(ts, written))
	}
	for range 3000 {
		written := generate(3)
		dataRange := testRange(ts, written)
		want := slices.DeleteFunc(slices.Clone(values), func(v Term) bool { return !ts.InRange(v, dataRange) })
		got, ok := ts.RangeValues(dataRange, 8)
		slices.Sort(want)
		if ok && !slices.Equal(got, want) || ts.RangeEmpty(dataRange) != (len(want) == 0) {
			t.Fatalf("%s: got %v, %v; want %v", written, got, ok, want)
		}
	}
}

func BenchmarkRangeWithin(b *testing.B) {
	ts := NewTerms()
	teen, young := testRange(ts, "(int minInclusive 13^int maxInclusive 19^int)"), testRange(ts, "(integer maxExclusive 30^int)")
	for b.Loop() {
		ts.RangeWithin(teen, young)
	}
}
