package load

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/klauspost/compress/gzip"
	"golang.org/x/text/encoding/unicode"

	"github.com/bko/bko/bko"
	"github.com/bko/bko/parser"
)

const (
	member = "rex in Dog"
	rain   = "P(Rain = yes) = 1"
	triple = "<http://e.org/rex> <http://www.w3.org/1999/02/22-rdf-syntax-ns#type> <http://e.org/Dog>"
)

var samples = []struct{ extension, text, want string }{
	{".bko", "# pets\nprefix e: <http://e.org/>\ne:rex in Dog\n", member},
	{".csv", "Pets\nindividual,class\nrex,Dog\n", member},
	{".ttl", "@prefix e: <http://e.org/> .\ne:rex a e:Dog .\n", member},
	{".ttl", "PREFIX e: <http://e.org/>\ne:rex\n  a e:Dog .\n", member},
	{".nt", triple + " .\n", member},
	{".nq", triple + " <http://e.org/g> .\n", member},
	{".rdf", `<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns="http://e.org/"><Dog rdf:about="http://e.org/rex"/></rdf:RDF>`, member},
	{".jsonld", "{\n\"@id\": \"http://e.org/rex\", \"@type\": \"http://e.org/Dog\"}", member},
	{".owx", `<?xml version="1.0"?><Ontology xmlns="http://www.w3.org/2002/07/owl#"><ClassAssertion><Class IRI="http://e.org/Dog"/><NamedIndividual IRI="http://e.org/rex"/></ClassAssertion></Ontology>`, member},
	{".ofn", "Prefix(:=<http://e.org/>)\nOntology(ClassAssertion(:Dog :rex))", member},
	{".omn", "Prefix: : <http://e.org/>\nOntology:\nClass: Dog\nIndividual: rex\n  Types: Dog\n", member},
	{".obo", "format-version: 1.2\n\n[Term]\nid: E:1\nis_a: E:2\n", "E_1 subClassOf E_2"},
	{".bkb", "COMPONENTS: 1\n4 Rain\n\tSTATES: 1\n\t\t3 yes\n4 Rain\n\t3 yes\n\t\tSUPPORTS: 1\n\t\t\t1 TAIL: 0\nFREE_SUPPORTS:\n", rain},
	{".json", `{"Instatiation Nodes": {"Rain": ["yes"]}, "Support Nodes": [{"Head": {"Rain": "yes"}, "Probability": 1, "Tail": {}}]}`, rain},
	{".bif", "network n {\n}\nvariable Rain {\n type discrete [ 1 ] { yes };\n}\nprobability ( Rain ) {\n table 1;\n}\n", rain},
	{".xml", "<BIF><NETWORK><VARIABLE><NAME>Rain</NAME><OUTCOME>yes</OUTCOME></VARIABLE><DEFINITION><FOR>Rain</FOR><TABLE>1</TABLE></DEFINITION></NETWORK></BIF>", rain},
}

// summary renders the statements and notices of a load in sorted order, or its error.
func summary(o *bko.Ontology, err error) string {
	if err != nil {
		return filepath.ToSlash(err.Error())
	}
	p := parser.NewResolver(o).Printer(o.Terms, parser.ShortNames)
	var out []string
	add := func(text string, source bko.SourceID) {
		out = append(out, strings.TrimSpace(text+" "+o.Sources[source].Name))
	}
	rules := o.Rules
	for _, table := range o.Tables {
		rules = slices.AppendSeq(rules, table.Rules())
	}
	for _, r := range rules {
		add(p.Rule(r), r.Source)
	}
	for _, a := range o.Axioms {
		add(p.Axiom(a), a.Source)
	}
	slices.Sort(out)
	for _, notice := range o.Notices {
		add(notice.Message, bko.CommonGround)
	}
	return strings.Join(out, "; ")
}

// loadIn writes files to a new working folder and loads some of them.
func loadIn(t *testing.T, files map[string]string, paths ...string) string {
	t.Chdir(t.TempDir())
	for path, text := range files {
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(text), 0o644)); err != nil {
			t.Fatal(err)
		}
	}
	return summary(Files(context.Background(), paths, Options{Stdin: strings.NewReader(files["stdin"])}))
}

func packed(text string) string {
	var b bytes.Buffer
	w := gzip.NewWriter(&b)
	fmt.Fprint(w, text)
	w.Close()
	return b.String()
}

func TestEveryFormatUnderAnyName(t *testing.T) {
	for _, sample := range samples {
		utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(strings.ReplaceAll(sample.text, "\n", "\r\n"))
		files := map[string]string{
			"a" + sample.extension: "\uFEFF" + sample.text, strings.ToUpper("b" + sample.extension + ".gz"): packed(utf16),
			"c.owl": sample.text, "d.txt": packed(sample.text), "stdin": sample.text,
		}
		for path := range files {
			if got := loadIn(t, files, strings.Replace(path, "stdin", "-", 1)); got != sample.want {
				t.Errorf("%s as %s: got %s", sample.extension, path, got)
			}
		}
	}
}

func ontology(name string, imports ...string) string {
	text := fmt.Sprintf("Prefix(:=<http://e.org/>)\nOntology(<http://e.org/%s>\n", name)
	for _, imported := range imports {
		text += "Import(<http://e.org/" + imported + ">)\n"
	}
	return text + "ClassAssertion(:Read :" + name + "))"
}

func TestImports(t *testing.T) {
	chain := map[string]string{}
	for i := range MaxImportDepth + 2 {
		chain[fmt.Sprint(i)] = fmt.Sprintf("import '%d'", i+1)
	}
	for _, test := range []struct {
		files       map[string]string
		paths, want string
	}{
		{map[string]string{"a.bko": "import 'in/b.bko'\nrex in Pet", "in/b.bko": "import '../a.bko'\nimport 'c.nt'", "in/c.nt": triple + " ."},
			"a.bko ./a.bko in/c.nt", "rex in Dog; rex in Pet"},
		{map[string]string{"a.bko": "source x { import 'b.bko' }\nsource y { import 'c.nt' }", "b.bko": "import 'c.nt'\ntable 't' { {a} in T }", "c.nt": triple + " .", "t": "a\nt"},
			"a.bko", "rex in Dog x; rex in Dog y; t in T x"},
		{map[string]string{"a.owl": ontology("a", "b", "c", "d", "e"), "b.ofn": ontology("b", "a"), "named.owl": ontology("c"), "in/copy 1.owl": ontology("d"),
			catalogName: `<catalog><group><uri name="http://e.org/d" uri="in/copy%201.owl"/></group></catalog>`},
			"a.owl named.owl", "a in Read; b in Read; c in Read; d in Read; the import http://e.org/e was not read"},
		{map[string]string{"a.bko": "\nimport 'b.bko'"}, "a.bko", "a.bko:2:8: cannot read b.bko: "},
		{map[string]string{"a.bko": "import <http://e.org/b>"}, "a.bko", "a.bko:1:8: cannot read http://e.org/b: bko never uses the network"},
		{chain, "0", "100:1:8: cannot read 101: imports are nested more than 100 deep"},
	} {
		if got := loadIn(t, test.files, strings.Fields(test.paths)...); !strings.HasPrefix(got, test.want) {
			t.Errorf("got  %s\nwant %s", got, test.want)
		}
	}
}

func TestRefusals(t *testing.T) {
	for text, want := range map[string]string{
		"PK\x03\x04":                "a zip archive",
		"r\x00e\x00x\x00":           "not text",
		"<!DOCTYPE html><html>":     "a web page",
		`{"graphs": []}`:            "neither JSON-LD nor",
		packed("rex in Dog\n")[:20]: "cut short",
		strings.Repeat(packed(strings.Repeat("\n", 1<<20)), 200): "unpacks to over 200 times",
	} {
		if got := loadIn(t, map[string]string{"a": text}, "a"); !strings.HasPrefix(got, "a: ") || !strings.Contains(got, want) {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(context.Background())
	cancel()
	if _, err := Text(ctx, "", member); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func FuzzDetect(f *testing.F) {
	for _, sample := range samples {
		f.Add(sample.text)
	}
	f.Fuzz(func(t *testing.T, head string) {
		if format, err := detect("", head); (format == unknownFormat) != (err != nil) {
			t.Fatalf("got %v and %v", format, err)
		}
	})
}
