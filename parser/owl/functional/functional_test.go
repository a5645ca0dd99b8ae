package functional

import (
	"context"
	"errors"
	"html"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/bko/bko/bko"
	"github.com/bko/bko/dl"
	"github.com/bko/bko/parser/owl"
	"github.com/bko/bko/parser/owl/internal/owltest"
)

var read = owltest.Reader(Read)

const header = `Prefix(:=<http://example.org/>) Prefix( d: = <https://sites.google.com/a/unife.it/ml/disponte#> )
Ontology(<http://example.org/o> <http://example.org/o/1>
`

const everything = header + `Import(<http://example.org/other>) # a comment with a ) in it
Annotation(Annotation(rdfs:comment "nested") rdfs:comment "a \"quoted\" # text
on two lines")
Declaration(Class(:A)) Declaration(Annotation(rdfs:comment "") NamedIndividual(:alone)) Declaration(AnnotationProperty(:note))
AnnotationAssertion(rdfs:label :A "Ah"@fr) AnnotationAssertion(rdfs:label :A "an A@en"^^rdf:PlainLiteral) AnnotationAssertion(:note _:x :A)
SubAnnotationPropertyOf(:note rdfs:comment) AnnotationPropertyDomain(:note :A) AnnotationPropertyRange(:note :A)
SubClassOf(Annotation(d:probability ".5") :A ObjectUnionOf(:B ObjectComplementOf(:C) ObjectOneOf(:a :b)))
EquivalentClasses(:B ObjectIntersectionOf(ObjectSomeValuesFrom(:r :A) ObjectAllValuesFrom(ObjectInverseOf(:r) owl:Nothing)))
DisjointClasses(ObjectHasValue(:r :a) ObjectHasSelf(:r) DataHasValue(:age "07"^^xsd:int))
DisjointUnion(:C ObjectMinCardinality(1 :r) ObjectMaxCardinality(2 :r :A) ObjectExactCardinality(3 :r))
SubClassOf(DataMinCardinality(1 :age) DataMaxCardinality(2 :age xsd:int))
SubClassOf(DataSomeValuesFrom(:age DataUnionOf(DataOneOf("a" "b"@en) DataComplementOf(xsd:int))) DataAllValuesFrom(:age :adult))
DatatypeDefinition(:adult DatatypeRestriction(xsd:int xsd:minInclusive "18"^^xsd:int xsd:maxExclusive "150"^^xsd:int))
SubObjectPropertyOf(:r :s) SubObjectPropertyOf(ObjectPropertyChain(:r ObjectInverseOf(:s)) :s) SubDataPropertyOf(:age :size)
EquivalentObjectProperties(:r :s) DisjointDataProperties(:age :size) InverseObjectProperties(:r :s)
ObjectPropertyDomain(:r :A) ObjectPropertyRange(:r :B) DataPropertyDomain(:age :A) DataPropertyRange(:age rdfs:Literal)
FunctionalObjectProperty(:r) InverseFunctionalObjectProperty(:r) ReflexiveObjectProperty(:r) IrreflexiveObjectProperty(:s)
SymmetricObjectProperty(:r) AsymmetricObjectProperty(:s) TransitiveObjectProperty(:r) FunctionalDataProperty(:age)
HasKey(:A (:r ObjectInverseOf(:s)) (:key)) HasKey(:B () (:age))
SameIndividual(:a :b :c) DifferentIndividuals(:a :e) DifferentIndividuals(:a :e :f)
ClassAssertion(Annotation(d:probability "0.5"^^xsd:decimal) Annotation(d:probability "0.2") ObjectSomeValuesFrom(:r :A) _:x)
ObjectPropertyAssertion(ObjectInverseOf(:r) :a :b) NegativeObjectPropertyAssertion(:r :a _:x)
DataPropertyAssertion(:age :a "x\\n\"y") NegativeDataPropertyAssertion(:age :a "1.50"^^xsd:decimal)
DLSafeRule(Annotation(d:probability "0.9")
  Body(ClassAtom(:A Variable(:x)) DataPropertyAtom(:age Variable(:x) Variable(:n)) DataRangeAtom(xsd:int Variable(:n))
    BuiltInAtom(<http://www.w3.org/2003/11/swrlb#greaterThan> Variable(:n) "17"^^xsd:int) DifferentIndividualsAtom(Variable(:x) :a))
  Head(ObjectPropertyAtom(:r Variable(:x) :a) SameIndividualAtom(Variable(:x) :b)))
)`

func TestEverything(t *testing.T) {
	for _, text := range []string{everything, "\uFEFF" + strings.NewReplacer("\n", "\r\n", ") ", ")\u00A0").Replace(everything) + "# end"} {
		r := read.Must(t, dl.NewTerms(), text)
		r.Expect(t, `
			P(A subClassOf B or not C or {a, b}) = 0.5
			B equivalentTo r some A and inverse r only Nothing
			disjointClasses(r value a, r Self, age value 7)
			C disjointUnionOf (r min 1, r max 2 A, r exactly 3)
			age min 1 subClassOf age max 2 int
			age some ({"a", "b"@en} or not int) subClassOf age only adult
			adult equivalentTo int[>= 18, < 150]
			r subPropertyOf s
			r o inverse s subPropertyOf s
			age subPropertyOf size
			equivalentProperties(r, s)
			disjointProperties(age, size)
			r inverseOf s
			r domain A
			r range B
			age domain A
			age range Literal
			functional r
			inverseFunctional r
			reflexive r
			irreflexive s
			symmetric r
			asymmetric s
			transitive r
			functional age
			A hasKey (r, inverse s, key)
			B hasKey (age)
			a sameAs b
			a sameAs c
			a differentFrom e
			differentIndividuals(a, e, f)
			P(_:x in r some A) = 0.6
			b r a
			not a r _:x
			a age "x\\n\"y"
			not a age 1.5
			P(?x in A, ?x age ?n, ?n in int, ?n > 17, ?x differentFrom a -> ?x r a, ?x sameAs b) = 0.9`)
		name := func(local string) dl.Term { return r.Terms.IRI("http://example.org/" + local) }
		for local, want := range map[string]bko.Entity{
			"alone": bko.Individual, "C": bko.Class, "s": bko.ObjectRole, "key": bko.DataRole, "adult": bko.Datatype, "note": 0,
		} {
			if got := r.Declared(name(local)); got != want {
				t.Errorf("%s is declared as %b", local, got)
			}
		}
		imports := []owl.Import{{IRI: "http://example.org/other", Line: 3}}
		if r.IRI != "http://example.org/o" || !slices.Equal(r.Imports, imports) || r.Labels[name("A")] != "an A" || r.Axioms[0].Line != 9 || len(r.Unused) > 0 {
			t.Errorf("got %v, %v, line %d, %v", r.Document, r.Labels, r.Axioms[0].Line, r.Unused)
		}
	}
}

func TestWhatCannotBeStatedIsCounted(t *testing.T) {
	r := read.Must(t, dl.NewTerms(), header+`
		DLSafeRule(Body(DataPropertyAtom(:p :a Variable(:n)) BuiltInAtom(swrlb:add Variable(:m) Variable(:n) "1")) Head(ClassAtom(:A :a)))
		SubClassOf(:A DataSomeValuesFrom(:p :q :range))
		DataPropertyRange(:p DatatypeRestriction(xsd:int :even "true")))`)
	if len(r.Axioms) > 0 || len(r.Unused) != 3 || r.Unused[0].Line != 4 || !strings.Contains(r.Unused[0].Message, "swrlb#add") {
		t.Errorf("got %v and %v", r.Statements(), r.Unused)
	}
}

func TestErrors(t *testing.T) {
	read.Refuses(t, header+"%s)", map[string]string{
		`SubClassOf(:A)`:                                        "f:3: SubClassOf needs 2 arguments, but has 1",
		`SubclassOf(:A :B)`:                                     "f:3: expected an axiom of OWL 2, found SubclassOf",
		"SubClassOf(:A\n\"B\")":                                 `f:4: expected a class, found a literal, "B"`,
		`SubClassOf(:A DataOneOf("b"))`:                         "expected a class, found DataOneOf",
		`SubClassOf(:A ex:B)`:                                   `f:3:15: the prefix "ex:" of ex:B is not declared`,
		`SubClassOf(A B)`:                                       "it needs a prefix, as in :A",
		`SubClassOf(:A <http://b)`:                              "expected an IRI between < and >",
		`SubClassOf(:A ObjectMinCardinality(9999999999 :r))`:    "expected a cardinality",
		`DataPropertyAssertion(:p :a 42)`:                       `expected a literal such as "42"^^xsd:integer`,
		`DataPropertyAssertion(:p :a “b”)`:                      "curly quote",
		`DataPropertyAssertion(:p :a "b)`:                       "f:3:29: this quotation mark is not closed",
		`ClassAssertion(Annotation(d:probability "1.5") :A :a)`: "f:3: the probability 1.5 is not between 0 and 1",
		`Declaration(:A)`:                                       "expected an entity",
		`SubClassOf(:A ObjectUnionOf(:B :C`:                     "the file ends before SubClassOf( of line 3 is closed",
		`SubClassOf(:A :B`:                                      "that closes the ontology, found the end of the file",
		`) SubClassOf(:A :B`:                                    "expected nothing after",
		strings.Repeat("ObjectComplementOf(", 100_000):          "nested more than 1000 deep",
	})
	read.Refuses(t, "%s", map[string]string{"": `expected "Prefix(" or "Ontology("`})
}

func TestCancel(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := Read(ctx, strings.NewReader(everything), 0, owl.NewBuilder(bko.NewOntology(), owl.Options{})); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestPublicOntologies(t *testing.T) {
	for name, want := range map[string]int{
		"owl/pizza-functional/pizza.ofn": 1113, "merge/boomer/empty-ontology.ofn": 0, "merge/boomer/namespace-check.ofn": 6,
		"merge/boomer/unresolvable-mappings-test1.ofn": 3, "merge/boomer/unresolvable-mappings-test2.ofn": 2,
	} {
		if r := read.Must(t, dl.NewTerms(), owltest.Public(t, name)); len(r.Axioms)+len(r.Rules) != want || len(r.Unused) > 0 {
			t.Errorf("%s: %d statements, and %v", name, len(r.Axioms)+len(r.Rules), r.Unused)
		}
	}
}

func TestConformanceOntologies(t *testing.T) {
	all := owltest.Public(t, "owl/owl2-conformance/all.rdf")
	embedded := regexp.MustCompile(`(?s)<test:fs\w+Ontology[^>]*>(.*?)</test:fs`).FindAllStringSubmatch(all, -1)
	if len(embedded) < 100 {
		t.Fatalf("only %d ontologies", len(embedded))
	}
	for _, match := range embedded {
		if r, err := read.Try(dl.NewTerms(), html.UnescapeString(match[1])); err != nil || len(r.Unused) > 0 {
			t.Errorf("%v %v in\n%.300s", err, r.Unused, match[1])
		}
	}
}

func FuzzRead(f *testing.F) { read.Fuzz(f, everything, "Ontology(SubClassOf(<a> ObjectHasSelf(<b>)))") }
