package manchester

import (
	"slices"
	"strings"
	"testing"

	"github.com/bko/bko/bko"
	"github.com/bko/bko/dl"
	"github.com/bko/bko/parser/owl"
	"github.com/bko/bko/parser/owl/functional"
	"github.com/bko/bko/parser/owl/internal/owltest"
)

var read = owltest.Reader(Read)

const header = `Prefix: : <http://example.org/>
Prefix: d: <https://sites.google.com/a/unife.it/ml/disponte#>
`

const everything = header + `Ontology: <http://example.org/o> <http://example.org/o/1>
Import: <http://example.org/other>
Annotations: rdfs:comment "about", Annotations: rdfs:comment "nested" rdfs:seeAlso <http://example.org/more>

Class: A # a comment
  Annotations: rdfs:label "an A"@en, note 3
  SubClassOf: Annotations: d:probability 0.5, rdfs:comment "why" B or not C and r some D, r min 1, r max 2 B and r Self
  EquivalentTo: B that inverse (r) only {a, _:x} AND age value 7
  DisjointWith: age some integer[>= 18, <65], not r value a
  DisjointUnionOf: B, C
  HasKey: r age
Class:Not
  subclassof: Thing, 'an A', size exactly 1, size only (not {1.5f, "a"@en, true} or xsd:string[pattern "\\d"])
Class: r some A SubClassOf: B
ObjectProperty: r
  Domain: A Range: B Characteristics: Annotations: d:probability "0.25" Transitive, InverseFunctional
  SubPropertyOf: s EquivalentTo: inverse s DisjointWith: t InverseOf: u SubPropertyChain: r o inverse (s) o t
DataProperty: age Domain: A Range: adult Characteristics: Functional SubPropertyOf: size
DataProperty: size
Datatype: adult EquivalentTo: xsd:integer[> 17]
AnnotationProperty: note Domain: A Range: xsd:integer SubPropertyOf: rdfs:comment
Individual: a
  Types: Annotations: d:probability "0.9"^^decimal r some B, not C
  Facts: r b, not r _:x, age 42, weight -1.5, not size "big"
  SameAs: b DifferentFrom: c, e
Individual: _:x Types: A
EquivalentClasses: B, C, D
DisjointClasses: Annotations: d:probability 0.1 B, D
EquivalentProperties: s, t
DisjointProperties: age, size
SameIndividual: c, e
DifferentIndividuals: a, c, e
Rule: A(?x), age(?x, ?<urn:swrl#n>), greaterThan(?<urn:swrl#n>, 17) ^ xsd:int(?<urn:swrl#n>), DifferentFrom (?x, a) -> (r some B)(?x), r(?x, a)
`

const everythingFunctional = `Prefix(:=<http://example.org/>) Prefix(d:=<https://sites.google.com/a/unife.it/ml/disponte#>) Ontology(
SubClassOf(Annotation(d:probability "0.5") :A ObjectUnionOf(:B ObjectIntersectionOf(ObjectComplementOf(:C) ObjectSomeValuesFrom(:r :D))))
SubClassOf(:A ObjectMinCardinality(1 :r)) SubClassOf(:A ObjectIntersectionOf(ObjectMaxCardinality(2 :r :B) ObjectHasSelf(:r)))
EquivalentClasses(:A ObjectIntersectionOf(:B ObjectAllValuesFrom(ObjectInverseOf(:r) ObjectOneOf(:a _:x)) DataHasValue(:age "7"^^xsd:int)))
DisjointClasses(:A DataSomeValuesFrom(:age DatatypeRestriction(xsd:integer xsd:minInclusive "18"^^xsd:int xsd:maxExclusive "65"^^xsd:int)))
DisjointClasses(:A ObjectComplementOf(ObjectHasValue(:r :a))) DisjointUnion(:A :B :C) HasKey(:A (:r) (:age))
SubClassOf(:Not owl:Thing) SubClassOf(:Not :A) SubClassOf(:Not DataExactCardinality(1 :size))
SubClassOf(:Not DataAllValuesFrom(:size DataUnionOf(DataComplementOf(DataOneOf("1.5"^^xsd:float "a"@en "true"^^xsd:boolean))
  DatatypeRestriction(xsd:string xsd:pattern "\\d"))))
SubClassOf(ObjectSomeValuesFrom(:r :A) :B) ObjectPropertyDomain(:r :A) ObjectPropertyRange(:r :B)
TransitiveObjectProperty(Annotation(d:probability "0.25") :r) InverseFunctionalObjectProperty(:r) SubObjectPropertyOf(:r :s)
EquivalentObjectProperties(:r ObjectInverseOf(:s)) DisjointObjectProperties(:r :t) InverseObjectProperties(:r :u)
SubObjectPropertyOf(ObjectPropertyChain(:r ObjectInverseOf(:s) :t) :r)
DataPropertyDomain(:age :A) DataPropertyRange(:age :adult) FunctionalDataProperty(:age) SubDataPropertyOf(:age :size)
DatatypeDefinition(:adult DatatypeRestriction(xsd:integer xsd:minExclusive "17"^^xsd:int))
ClassAssertion(Annotation(d:probability "0.9") ObjectSomeValuesFrom(:r :B) :a) ClassAssertion(ObjectComplementOf(:C) :a)
ObjectPropertyAssertion(:r :a :b) NegativeObjectPropertyAssertion(:r :a _:x) DataPropertyAssertion(:age :a "42"^^xsd:int)
DataPropertyAssertion(:weight :a "-1.5"^^xsd:decimal) NegativeDataPropertyAssertion(:size :a "big")
SameIndividual(:a :b) DifferentIndividuals(:a :c) DifferentIndividuals(:a :e) ClassAssertion(:A _:x)
EquivalentClasses(:B :C :D) DisjointClasses(Annotation(d:probability "0.1") :B :D) EquivalentObjectProperties(:s :t)
DisjointDataProperties(:age :size) SameIndividual(:c :e) DifferentIndividuals(:a :c :e)
DLSafeRule(Body(ClassAtom(:A Variable(:x)) DataPropertyAtom(:age Variable(:x) Variable(:n)) BuiltInAtom(swrlb:greaterThan Variable(:n) "17"^^xsd:int)
  DataRangeAtom(xsd:int Variable(:n)) DifferentIndividualsAtom(Variable(:x) :a))
  Head(ClassAtom(ObjectSomeValuesFrom(:r :B) Variable(:x)) ObjectPropertyAtom(:r Variable(:x) :a))))`

func TestMeansWhatTheFunctionalSyntaxDoes(t *testing.T) {
	// An anonymous individual belongs to one reading, so the comparison names it.
	named := strings.NewReplacer("_:x", ":x")
	terms := dl.NewTerms()
	want := owltest.Reader(functional.Read).Must(t, terms, named.Replace(everythingFunctional))
	for _, text := range []string{everything, "\uFEFF" + strings.NewReplacer("\n", "\r\n", "  ", "\u00A0").Replace(strings.TrimSpace(everything))} {
		r := read.Must(t, terms, named.Replace(text))
		r.ExpectSame(t, want)
		for term := range dl.Term(terms.Len()) {
			if r.Declared(term) != want.Declared(term) {
				t.Errorf("%s is declared as %b, not %b", terms.Text(term), r.Declared(term), want.Declared(term))
			}
		}
		imports := []owl.Import{{IRI: "http://example.org/other", Line: 4}}
		if r.IRI != "http://example.org/o" || !slices.Equal(r.Imports, imports) || r.Labels[r.Axioms[0].Args[0]] != "an A" || r.Axioms[0].Line != 9 {
			t.Errorf("got %v, %v, line %d", r.Document, r.Labels, r.Axioms[0].Line)
		}
	}
	if got := read.Must(t, dl.NewTerms(), everything).Statements(); !slices.Contains(got, "_:x in A") {
		t.Errorf("got %q", got)
	}
}

func TestWhatTheOWLAPIWrites(t *testing.T) {
	read.Must(t, dl.NewTerms(), header+`Ontology:
		Class: A DisjointWith: Annotations: d:probability 0.5 B SubClassOf: r some Self, size value -INFf
		Class: B DisjointWith: Annotations: d:probability 0.5 A
		Individual: a SameAs: Annotations: d:probability 0.5 b
		  Types: Annotations: d:probability 0.5, rdfs:comment "one" A, Annotations: d:probability 0.5, rdfs:comment "other" A
		Individual: b SameAs: Annotations: d:probability 0.5 a`).Expect(t, `
		P(A disjointWith B) = 0.5
		A subClassOf r Self
		A subClassOf size value "-INF"^^float
		P(a sameAs b) = 0.5
		P(a in A) = 0.75`)
}

func TestBareNamesWithoutAPrefixAreWords(t *testing.T) {
	r := read.Must(t, dl.NewTerms(), `Class: 'hot dog' SubClassOf: Food and price max 1`)
	r.Expect(t, "hot dog subClassOf Food and price max 1")
	if r.Declared(r.Terms.Word("hot dog")) != bko.Class || r.Declared(r.Terms.Word("price")) != 0 {
		t.Error("a class is not declared, or the type of a property is guessed")
	}
}

func TestOtherBuiltInsAreCounted(t *testing.T) {
	r := read.Must(t, dl.NewTerms(), header+`Rule: age(?x, ?n), add(?m, ?n, 1) -> next(?x, ?m)  Rule: age(?x, ?n), swrlb:abs(?m, ?n) -> A(?x)`)
	if len(r.Axioms) > 0 || len(r.Unused) != 2 {
		t.Errorf("got %v and %v", r.Statements(), r.Unused)
	}
}

func TestErrors(t *testing.T) {
	const twins = `Class: A Annotations: rdfs:label "x" Class: B Annotations: rdfs:label "x" `
	read.Refuses(t, header+"%s", map[string]string{
		"Class: A SubClassOf: B C":                                `f:3:24: expected a comma, a section of this frame, or a frame such as "Class:", found "C"`,
		"Class: A\nSubClasOf: B":                                  `f:4:1: expected a comma`,
		"Class: A SubClassOf: r some\nClass: B":                   `f:4:1: expected a name, found "Class:"`,
		"Class: A SubClassOf: (B or C":                            `expected ")", found the end of the file`,
		"Class: A SubClassOf: ex:B":                               `the prefix "ex:" of ex:B is not declared`,
		"Class: A SubClassOf: r min many B":                       "f:3: expected a cardinality",
		"Class: A SubClassOf: inverse r":                          "f:3: expected a class, found ObjectInverseOf",
		"Class: A HasKey:":                                        "expected a name",
		"Class: ‘hot dog’":                                        "curly",
		"Individual: a Facts: name “Ann”":                         "curly",
		"DataProperty: p Characteristics: Transitive":             "expected a characteristic",
		"Individual: a Facts: p b DataProperty: p":                "expected a literal",
		"Individual: a Types: Annotations: d:probability 1.5 A":   "f:3: the probability 1.5 is not between 0 and 1",
		twins + "Class: C SubClassOf: 'x'":                        `found the label of several entities, "x"`,
		"Class: A SubClassOf: " + strings.Repeat("(not ", 50_000): "nested more than 1000 deep",
		strings.Repeat("Annotations: ", 50_000):                   "nested more than 1000 deep",
	})
}

func TestPublicOntologies(t *testing.T) {
	read.Must(t, dl.NewTerms(), owltest.Public(t, "merge/boomer/purely-probabilistic/no-logical.omn")).Expect(t, "")
	terms := dl.NewTerms()
	read.Must(t, terms, owltest.Public(t, "merge/boomer/flip/flip.omn")).ExpectSame(t, owltest.Reader(functional.Read).Must(t, terms,
		`Prefix(:=<http://example.org/>) Ontology(SubClassOf(:A/2 :A/1) SubClassOf(:B/2 :B/1))`))
}

func FuzzRead(f *testing.F) { read.Fuzz(f, everything, "Class: A SubClassOf: r some 'b c'") }
