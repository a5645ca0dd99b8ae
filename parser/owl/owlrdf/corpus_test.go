package owlrdf

import (
	"compress/gzip"
	"io"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/bko/bko/bko"
	"github.com/bko/bko/dl"
	"github.com/bko/bko/internal/corpus"
	"github.com/bko/bko/parser/rdf"
	"github.com/bko/bko/parser/rdf/rdfxml"
)

func corpusFile(tb testing.TB, path string) input {
	f, err := os.Open(path)
	if err != nil {
		tb.Fatal(err)
	}
	defer f.Close()
	var r io.Reader = f
	syntax := RDFXML
	if strings.HasSuffix(path, ".nt.gz") {
		if r, err = gzip.NewReader(f); err != nil {
			tb.Fatal(err)
		}
		syntax = NTriples
	}
	text, err := io.ReadAll(r)
	if err != nil {
		tb.Fatal(err)
	}
	return input{syntax, string(text)}
}

func TestCorpusIsUsedInFullAndRoundTrips(t *testing.T) {
	for _, pattern := range []string{"disponte/*.owl", "owl/*/*.owl", "owl/*/*.rdf", "owl/*/*.nt.gz", "merge/oaei-*/*.owl"} {
		paths, _ := filepath.Glob(corpus.Path(t, pattern))
		if len(paths) == 0 {
			t.Errorf("no file matches %s", pattern)
		}
		for _, path := range paths {
			t.Run(filepath.Base(path), func(t *testing.T) {
				o := mustLoad(t, corpusFile(t, path))
				if len(o.Unused) > 0 || len(o.Rules)+len(o.Axioms) == 0 {
					t.Errorf("%d statements, and unused: %v", len(o.Rules)+len(o.Axioms), o.Unused)
				}
				checkRoundTrip(t, o)
			})
		}
	}
}

func TestEveryProbabilityInTheCorpusLands(t *testing.T) {
	paths, _ := filepath.Glob(corpus.Path(t, "disponte/*.owl"))
	for _, path := range paths {
		file := corpusFile(t, path)
		// However the probabilities combine, the chance that every statement fails stays the same.
		want, got := 1.0, 1.0
		doc := triplesOf(t, file.text)
		for _, triple := range doc.Triples {
			if strings.HasSuffix(doc.Text(triple.Predicate), "#probability") {
				want *= 1 - mustParse(t, doc.Text(triple.Object))
			}
		}
		o := mustLoad(t, file)
		chances := map[key][]float64{}
		for _, r := range o.Rules {
			k := statement{atom: r.Conclusion}.key(o.Terms)
			chances[k] = append(chances[k], r.P)
		}
		for _, a := range o.Axioms {
			k := statement{axiom: &a.Axiom}.key(o.Terms)
			chances[k] = append(chances[k], a.P)
		}
		for _, ps := range chances {
			if p := slices.Min(ps); p < 1 {
				got *= 1 - slices.Max(ps)
			}
		}
		if math.Abs(got-want) > 1e-9*want {
			t.Errorf("%s: all uncertain statements fail with %v, want %v", filepath.Base(path), got, want)
		}
	}
}

func triplesOf(t *testing.T, text string) *rdf.Document {
	doc := rdf.NewStore().NewDocument("f", "")
	if err := rdfxml.Read(t.Context(), strings.NewReader(text), doc); err != nil {
		t.Fatal(err)
	}
	return doc
}

func TestConformanceOntologies(t *testing.T) {
	const vocabulary = "http://www.w3.org/2007/OWL/testOntology#"
	suite := triplesOf(t, corpusFile(t, corpus.Path(t, "owl/owl2-conformance/all.rdf")).text)
	isDL := map[rdf.Node]bool{}
	for _, triple := range suite.Triples {
		if suite.Text(triple.Predicate) == vocabulary+"species" && suite.Text(triple.Object) == vocabulary+"DL" {
			isDL[triple.Subject] = true
		}
	}
	// The first has markup in a plain literal, and the others a list that does not end in rdf:nil.
	malformed := []string{"FS2RDF-2Dliterals-2Dar", "New-2DFeature-2DRational-2D002", "New-2DFeature-2DRational-2D003"}
	read := 0
	for _, triple := range suite.Triples {
		if !strings.HasPrefix(suite.Text(triple.Predicate), vocabulary+"rdfXml") {
			continue
		}
		read++
		name := suite.Text(triple.Subject) + " " + strings.TrimPrefix(suite.Text(triple.Predicate), vocabulary)
		o, err := load(input{RDFXML, suite.Text(triple.Object)})
		failed := err != nil || isDL[triple.Subject] && len(o.Unused) > 0
		if failed != slices.Contains(malformed, filepath.Base(suite.Text(triple.Subject))) {
			t.Errorf("%s: error %v, unused %v", name, err, o.Unused)
		}
		checkRoundTrip(t, o)
	}
	if read != 708 {
		t.Errorf("read %d ontologies, want 708", read)
	}
}

func TestDeclarationsOfLUBMApplyToItsData(t *testing.T) {
	o := mustLoad(t, corpusFile(t, corpus.Path(t, "owl/lubm/lubm1-abox.nt.gz")), corpusFile(t, corpus.Path(t, "owl/lubm/univ-bench.owl")))
	name := o.Terms.Find(dl.IRI, "http://www.lehigh.edu/~zhp2/2004/0401/univ-bench.owl#name")
	if len(o.Rules) != 100_543 || o.Declared(name) != bko.DataRole {
		t.Errorf("got %d facts, and name declared as %b", len(o.Rules), o.Declared(name))
	}
}

func benchmarkLoad(b *testing.B, file input) {
	b.SetBytes(int64(len(file.text)))
	b.ReportAllocs()
	for b.Loop() {
		mustLoad(b, file)
	}
}

func BenchmarkLoadLUBM(b *testing.B) {
	benchmarkLoad(b, corpusFile(b, corpus.Path(b, "owl/lubm/lubm1-abox.nt.gz")))
}

func BenchmarkLoadPATO(b *testing.B) {
	benchmarkLoad(b, corpusFile(b, corpus.Path(b, "owl/pato/pato-simple.owl")))
}

func BenchmarkWriteLUBM(b *testing.B) {
	o := mustLoad(b, corpusFile(b, corpus.Path(b, "owl/lubm/lubm1-abox.nt.gz")))
	b.ReportAllocs()
	for b.Loop() {
		if err := WriteTurtle(io.Discard, o); err != nil {
			b.Fatal(err)
		}
	}
}
