package owlxml

import (
	"slices"
	"strings"
	"testing"

	"github.com/bko/bko/dl"
	"github.com/bko/bko/parser/owl"
	"github.com/bko/bko/parser/owl/internal/owltest"
)

var read = owltest.Reader(Read)

const header = `<?xml version="1.0" encoding="UTF-16"?>
<!DOCTYPE Ontology [ <!ENTITY xsd "http://www.w3.org/2001/XMLSchema#"> ]>
<Ontology xmlns="http://www.w3.org/2002/07/owl#" xml:base="http://example.org/o" ontologyIRI="http://example.org/o">
<Prefix name="" IRI="http://example.org/o#"/><Prefix name="d" IRI="https://sites.google.com/a/unife.it/ml/disponte#"/>
`

const sample = header + `<Import> http://example.org/other </Import>
<Annotation><AnnotationProperty abbreviatedIRI="rdfs:comment"/><Literal>text</Literal></Annotation>
<Declaration><Class IRI="#A"/></Declaration> <!-- a comment -->
<AnnotationAssertion><AnnotationProperty abbreviatedIRI="rdfs:label"/><AbbreviatedIRI>:A</AbbreviatedIRI>
  <Literal xml:lang="en" datatypeIRI="http://www.w3.org/1999/02/22-rdf-syntax-ns#PlainLiteral">an A</Literal></AnnotationAssertion>
<SubClassOf><Annotation><AnnotationProperty abbreviatedIRI="d:probability"/><Literal>.5</Literal></Annotation>
  <Class abbreviatedIRI=":A"/>
  <ObjectMinCardinality cardinality="2"><ObjectInverseOf><ObjectProperty IRI="#r"/></ObjectInverseOf><Class IRI="#B"/></ObjectMinCardinality></SubClassOf>
<DataPropertyRange><DataProperty IRI="#age"/><DatatypeRestriction><Datatype abbreviatedIRI="xsd:int"/>
  <FacetRestriction facet="&xsd;minInclusive"><Literal datatypeIRI="&xsd;int">18</Literal></FacetRestriction></DatatypeRestriction></DataPropertyRange>
<SubObjectPropertyOf><ObjectPropertyChain><ObjectProperty IRI="#r"/><ObjectProperty IRI="#s"/></ObjectPropertyChain><ObjectProperty IRI="#s"/></SubObjectPropertyOf>
<HasKey><Class IRI="#A"/><ObjectProperty IRI="#r"/><DataProperty IRI="#age"/></HasKey>
<DataPropertyAssertion><DataProperty IRI="#mail"/><AnonymousIndividual nodeID="_:x"/>
  <Literal datatypeIRI="http://www.w3.org/1999/02/22-rdf-syntax-ns#PlainLiteral"> a@b &amp; c</Literal></DataPropertyAssertion>
<DLSafeRule><Body><DataPropertyAtom><DataProperty IRI="#age"/><Variable IRI="urn:swrl#x"/><Variable IRI="urn:swrl#n"/></DataPropertyAtom>
  <BuiltInAtom IRI="http://www.w3.org/2003/11/swrlb#lessThan"><Variable IRI="urn:swrl#n"/><Literal datatypeIRI="&xsd;int">3</Literal></BuiltInAtom></Body>
  <Head><ObjectPropertyAtom><ObjectProperty IRI="#r"/><Variable IRI="urn:swrl#x"/><NamedIndividual IRI="#a"/></ObjectPropertyAtom></Head></DLSafeRule>
</Ontology>`

func TestRead(t *testing.T) {
	r := read.Must(t, dl.NewTerms(), sample)
	r.Expect(t, `
		P(A subClassOf inverse r min 2 B) = 0.5
		age range int[>= 18]
		r o s subPropertyOf s
		A hasKey (r, age)
		_:x mail " a@b & c"
		?x age ?n, ?n < 3 -> ?x r a`)
	imports := []owl.Import{{IRI: "http://example.org/other", Line: 5}}
	if r.IRI != "http://example.org/o" || !slices.Equal(r.Imports, imports) || r.Labels[r.Axioms[0].Args[0]] != "an A" || r.Axioms[0].Line != 10 {
		t.Errorf("got %v, %v, line %d", r.Document, r.Labels, r.Axioms[0].Line)
	}
}

func TestRelativeIRIs(t *testing.T) {
	for _, row := range [][3]string{
		{`ontologyIRI="http://e.org/o"`, "#A", "http://e.org/o#A"},
		{`xml:base="http://e.org/o/" ontologyIRI="http://e.org/o/"`, "A", "http://e.org/o/A"},
		{`xml:base="http://e.org/o" ontologyIRI="http://e.org/o"`, "/A", "http://e.org/o/A"},
		{`xml:base="http://e.org/o#"`, "A", "http://e.org/o#A"},
		{`xml:base="http://e.org/base" ontologyIRI="http://e.org/o"`, "/A", "http://e.org/A"},
	} {
		r := read.Must(t, dl.NewTerms(), `<Ontology `+row[0]+`><FunctionalDataProperty><DataProperty IRI="`+row[1]+`"/></FunctionalDataProperty></Ontology>`)
		if got := r.Terms.Text(r.Axioms[0].Args[0]); got != row[2] {
			t.Errorf("%q: got %s", row, got)
		}
	}
}

func TestErrors(t *testing.T) {
	read.Refuses(t, header+"%s</Ontology>", map[string]string{
		`<SubClassOf><Class IRI="#A"/></SubClassOf>`:                               "f:5: SubClassOf needs 2 arguments",
		"<SubClassOf><Class IRI=\"#A\"/>\n<DataProperty IRI=\"#p\"/></SubClassOf>": "f:6: expected a class, found DataProperty",
		`<Declaration><Class/></Declaration>`:                                      "f:5: expected a name, found Class",
		`<Declaration><Class abbreviatedIRI="ex:A"/></Declaration>`:                `f:5: the prefix "ex:" of ex:A is not declared`,
		`<Declaration>A</Declaration>`:                                             `f:5: expected an element, found the text "A"`,
		`<Declaration>`:                                                            "is closed by </Ontology>",
		strings.Repeat("<ObjectComplementOf>", 5000):                               "nested more than 1000 deep",
	})
	read.Refuses(t, "%s", map[string]string{"<RDF/>": "this is not OWL/XML"})
}

func TestFamilyTree(t *testing.T) {
	r := read.Must(t, dl.NewTerms(), owltest.Public(t, "owl/family/roberts-family.owx"))
	if len(r.Axioms) != 299 || len(r.Rules) != 1090 || len(r.Unused) > 0 {
		t.Errorf("got %d axioms, %d assertions and %v", len(r.Axioms), len(r.Rules), r.Unused)
	}
}

func FuzzRead(f *testing.F) { read.Fuzz(f, sample) }
