package rdf_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/bko/bko/bko"
	"github.com/bko/bko/internal/corpus"
	"github.com/bko/bko/parser/rdf"
	"github.com/bko/bko/parser/rdf/jsonld"
	"github.com/bko/bko/parser/rdf/rdfxml"
	"github.com/bko/bko/parser/rdf/turtle"
)

type reader func(context.Context, io.Reader, *rdf.Document) error

var readers = map[string]reader{
	"ttl": turtle.Read, "nt": turtle.ReadNTriples, "nq": turtle.ReadNQuads, "rdf": rdfxml.Read, "jsonld": jsonld.Read,
}

func read(syntax string, r io.Reader) (*rdf.Document, error) {
	doc := rdf.NewStore().NewDocument("f", "http://e/doc")
	return doc, readers[syntax](context.Background(), r, doc)
}

const (
	prefixes = "@prefix : <http://e/> . @prefix rdf: <http://www.w3.org/1999/02/22-rdf-syntax-ns#> . "
	rdfRoot  = `<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns="http://e/">`
)

// valid are documents, each with the same graph in Turtle.
var valid = []struct{ syntax, text, want string }{
	{"ttl", prefixes + ":a :p :b . # no newline", "<a> <p> <b> ."},
	{"ttl", prefixes + ":a :p () .", ":a :p rdf:nil ."},
	{"ttl", prefixes + `:a :p "x\\ny" .`, `:a :p "x\u005Cny" .`},
	{"ttl", "\uFEFFPREFIX e: <http://e/>\r\ne:a e:p 1.\r\n# one\re:a e:p true.", ":a :p 1, true ."},
	{"ttl", prefixes + ":a :p '''one\ntwo''', ( :b [ :q 1.e3 ] ) .", `:a :p "one\ntwo", [ rdf:first :b ; rdf:rest ( [ :q 1.e3 ] ) ] .`},
	{"ttl", "prefix a: <http://e/> prefix base: <http://e/> prefix true: <http://e/> base:x a:p true:y ; a a:C .", ":x :p :y ; rdf:type :C ."},
	{"nt", `_:x <http://e/p> "é"@fr .`, `[] :p "\u00E9"@fr .`},
	{"nq", "<http://e/a> <http://e/p> \"x\" <http://e/g> .\n<http://e/a> <http://e/p> _:b _:g .\n<http://e/a> <http://e/q> _:b .", `:a :p "x", _:b ; :q _:b .`},
	{"rdf", `<!DOCTYPE rdf:RDF [<!ENTITY c "&e;C"> <!ENTITY e 'http://e/'>]>` + rdfRoot +
		`<rdf:Description rdf:about="&e;a"><rdf:type rdf:resource="&c;"/></rdf:Description></rdf:RDF>`, ":a a :C ."},
	{"rdf", "\uFEFF<?xml version='1.0' encoding='UTF-16'?>\r\n" + rdfRoot + "\u00A0<C rdf:about='a'><p>é</p></C></rdf:RDF>", `:a a :C ; :p "é" .`},
	{"rdf", "<?xml version='1.0' encoding='ISO-8859-1'?>" + rdfRoot + "<C rdf:about='a'><p>\xE9&amp;<![CDATA[&]]></p></C></rdf:RDF>", `:a a :C ; :p "é&&" .`},
	{"rdf", rdfRoot + `<C rdf:about="a"><p rdf:parseType="Literal"><b z="&quot;" a="1">&lt;</b></p></C></rdf:RDF>`,
		`:a a :C ; :p '<b xmlns="http://e/" a="1" z="&quot;">&lt;</b>'^^rdf:XMLLiteral .`},
	{"jsonld", `{"@context": {"@vocab": "http://e/", "r": {"@reverse": "http://e/p"}, "l": {"@container": "@list"}},
		"@id": "a", "@type": "C", "n": [12345678901234567890, 2.0, 5e-1, true, {"@value": "x", "@language": "en"}], "l": [{"@id": "_:b"}, "y"], "r": {"@id": "_:b"}}`,
		`:a a :C ; :n 12345678901234567890, 2, 5e-1, true, "x"@en ; :l (_:b "y") . _:b :p :a .`},
	{"jsonld", `[{"@id": "urn:g", "@graph": [{"@id": "http://localhost/a", "http://e/p": {"@value": "1", "@type": "http://e/T"}}]}]`, `<http://localhost/a> :p "1"^^:T .`},
}

func TestValidDocuments(t *testing.T) {
	for _, test := range valid {
		want, err := read("ttl", strings.NewReader(prefixes+test.want))
		if err != nil {
			t.Fatal(err)
		}
		for _, r := range []io.Reader{strings.NewReader(test.text), iotest.OneByteReader(strings.NewReader(test.text))} {
			if got, err := read(test.syntax, r); err != nil || !isomorphic(got, want) {
				t.Errorf("%s\ngot  %v (%v)\nwant %v", test.text, graph(got), err, graph(want))
			}
		}
	}
}

var invalid = []struct{ syntax, text, want string }{
	{"ttl", "\n<a> <p> ex:b .", `f:2:9: the prefix "ex:" is not declared`},
	{"ttl", "<a> <p> <b>\n<c> <p> <d> .", "f:2:1: expected '.', ';' or ','"},
	{"ttl", "<a> <p> <b>\n", "f:1: expected '.', ';' or ',' after the object, but the file ends"},
	{"ttl", "<a>\u00A0<p> <b> .", "f:1:4: expected a predicate, but found a non-breaking space"},
	{"ttl", "<a> <p> “b” .", "f:1:9: expected an object, but found a curly quote"},
	{"ttl", "<a> <p> Dog .", `the bare word "Dog"`},
	{"ttl", "<a> <p> <b c> .", "f:1:11: an IRI cannot hold ' '"},
	{"ttl", "<a> <p> '''b\n\n", "starts on line 1 is never closed"},
	{"ttl", "\n\n<a> <p> '\xE9' .", "f:3:10: the text is not UTF-8"},
	{"ttl", "<a> <p> <b> .\x00", "NUL"},
	{"ttl", "<< <a> <p> <b> >> <q> 1 .", "RDF-star"},
	{"ttl", "<a> <p> " + strings.Repeat("(", turtle.MaxDepth+1), "nested more than"},
	{"ttl", "@base <" + strings.Repeat("x", rdf.MaxNamespace) + "> .", "at most 4096 bytes"},
	{"rdf", "<a xmlns='" + strings.Repeat("x", rdf.MaxNamespace+1) + "'/>", "at most 4096 bytes"},
	{"nt", "<a> <http://e/p> <http://e/b> .", "<a> is relative"},
	{"nt", "<http://e/a> <http://e/p> <http://e/b> <http://e/g> .", "f:1:40: expected '.'"},
	{"rdf", rdfRoot + "\n<C rdf:resource='a'/></rdf:RDF>", "f:2: <C> cannot have rdf:resource here"},
	{"rdf", rdfRoot + "<C>\n\ntext</C></rdf:RDF>", `f:3: expected an element, but found the text "text"`},
	{"rdf", rdfRoot + "<C><p><D/>\n<D/></p></C></rdf:RDF>", "f:2: <p> already has a value"},
	{"rdf", "<html><body/></html>", "html has no namespace"},
	{"jsonld", `{"@context": "http://context.invalid/c", "name": "x"}`, "f: the context http://context.invalid/c is outside the file"},
	{"jsonld", "{\n\"a\": 1,\n}", "f:3: malformed JSON"},
	{"jsonld", "{“a”: 1}", "straight quotes"},
	{"jsonld", `"http://context.invalid/c"`, "an object or an array"},
	{"jsonld", `{"@id": 1}`, "not valid JSON-LD"},
	{"jsonld", strings.Repeat("[", 20_000), "depth"},
}

func TestErrorsNamePlaceAndCause(t *testing.T) {
	for _, test := range invalid {
		if _, err := read(test.syntax, strings.NewReader(test.text)); err == nil || !strings.Contains(err.Error(), test.want) {
			t.Errorf("%.80s\ngot  %v\nwant %s", test.text, err, test.want)
		}
	}
}

func TestTriplesHaveLines(t *testing.T) {
	for syntax, text := range map[string]string{
		"ttl":    "# one\n<a> <p> '''\n''' ;\n<q> 1 .",
		"rdf":    rdfRoot + "<rdf:Description>\n<p>\n</p>\n<q/></rdf:Description></rdf:RDF>",
		"jsonld": "[\n{\"http://e/p\": 1},\n\n{\"http://e/q\": 1}]",
	} {
		doc, err := read(syntax, strings.NewReader(text))
		if err != nil || len(doc.Triples) != 2 || doc.Triples[0].Line != 2 || doc.Triples[1].Line != 4 {
			t.Errorf("%s: got %v (%v), want lines 2 and 4", syntax, doc.Triples, err)
		}
	}
}

func TestJSONLDNamesKeysWithoutMeaning(t *testing.T) {
	doc, err := read("jsonld", strings.NewReader(`{"@context": {"e": "http://e/", "off": null}, "e:p": {"name": 1}, "age": 2, "off": 3}`))
	if err != nil || len(doc.Triples) != 1 || !slices.Equal(doc.Ignored, []string{"age", "name"}) {
		t.Errorf("got %v, ignoring %v (%v)", graph(doc), doc.Ignored, err)
	}
}

func TestReadersStopWhenCancelledOrCutShort(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	for _, test := range valid {
		if err := readers[test.syntax](ctx, strings.NewReader(test.text), rdf.NewStore().NewDocument("f", "")); !errors.Is(err, context.Canceled) {
			t.Errorf("%s, cancelled: got %v", test.syntax, err)
		}
		broken := io.MultiReader(strings.NewReader(test.text), iotest.ErrReader(errors.New("disk on fire")))
		if _, err := read(test.syntax, broken); err == nil || !strings.Contains(err.Error(), "disk on fire") {
			t.Errorf("%s, cut short: got %v", test.syntax, err)
		}
	}
}

func TestKnownTermsCostNoAllocation(t *testing.T) {
	allocations := func(lines int) float64 {
		text := prefixes + strings.Repeat(`:a a <http://e/C>, <D> ; :p "x"@en, "y"^^:T, 1.5, true, _:b .`+"\n", lines)
		return testing.AllocsPerRun(1, func() { _, _ = read("ttl", strings.NewReader(text)) })
	}
	if few, many := allocations(10), allocations(10_000); many > few+20 {
		t.Errorf("10 lines take %v allocations, and 10,000 take %v", few, many)
	}
}

func fuzz(f *testing.F, syntaxes ...string) {
	for _, test := range slices.Concat(valid, invalid) {
		if slices.Contains(syntaxes, test.syntax) && len(test.text) < 1000 {
			f.Add(test.text)
		}
	}
	f.Fuzz(func(t *testing.T, text string) {
		for _, syntax := range syntaxes {
			doc, err := read(syntax, strings.NewReader(text))
			if placed := (*bko.Error)(nil); err != nil && !errors.As(err, &placed) {
				t.Errorf("%s: the error has no place: %v", syntax, err)
			}
			for _, triple := range doc.Triples {
				if err == nil && min(triple.Subject, triple.Predicate, triple.Object) == rdf.None {
					t.Errorf("%s: the triple %v lacks a node", syntax, triple)
				}
			}
		}
	})
}

func FuzzTurtle(f *testing.F) { fuzz(f, "ttl", "nt", "nq") }
func FuzzRDFXML(f *testing.F) { fuzz(f, "rdf") }
func FuzzJSONLD(f *testing.F) { fuzz(f, "jsonld") }

func benchmark(b *testing.B, syntax, text string) {
	b.SetBytes(int64(len(text)))
	b.ReportAllocs()
	triples := 0
	for b.Loop() {
		doc, err := read(syntax, strings.NewReader(text))
		if err != nil {
			b.Fatal(err)
		}
		triples += len(doc.Triples)
	}
	b.ReportMetric(float64(triples)/b.Elapsed().Seconds(), "triples/s")
}

func BenchmarkTurtle(b *testing.B) {
	var text strings.Builder
	for i := range 50_000 {
		fmt.Fprintf(&text, ":person%d a :Person ;\n  :knows :person%d, <http://e/person%d> ;\n  :name \"Person %[1]d\" .\n", i, i/2, i/3)
	}
	benchmark(b, "ttl", prefixes+text.String())
}

func BenchmarkRDFXML(b *testing.B) {
	text, err := os.ReadFile(corpus.Path(b, "owl/pato/pato-simple.owl"))
	if err != nil {
		b.Fatal(err)
	}
	benchmark(b, "rdf", string(text))
}
