package obo

import (
	"slices"
	"strings"
	"testing"

	"github.com/bko/bko/bko"
	"github.com/bko/bko/dl"
	"github.com/bko/bko/parser/owl"
	"github.com/bko/bko/parser/owl/internal/owltest"
)

var read = owltest.Reader(Read)

const sample = `format-version: 1.4
ontology: zoo/zoo-basic
import: go
idspace: d https://sites.google.com/a/unife.it/ml/disponte# "probabilities"
owl-axioms: Prefix(:=<http://purl.obolibrary.org/obo/>)\n# note\nOntology(\nSubClassOf(ObjectSomeValuesFrom(:BFO_0000050 :Z_1) :Z_1)\n)

! a comment
[Term]
id: Z:1
name: set {a}, wow! \"x\" {source="me"} ! a comment
alt_id: Z:91
def: "Text that goes \
on." [ref:1]
comment: a stray backslash \
is_a: Z:2 {d:probability="0.5", source="a, b}"} ! two
relationship: part_of Z:2
relationship: part_of Z:3 {cardinality="2"}
relationship: part_of Z:4 {cardinality="0"}
relationship: part_of Z:5 {minCardinality=1, maxCardinality=3}
relationship: part_of Z:6 {all_only="true"}
relationship: part_of Z:7 {all_only="true", all_some="true"}
relationship: eats Z:2 {gci_relation="part_of", gci_filler="Z:3"}
relationship: opposite_of Z:2
relationship: homologous_to Z:2

[Term]
id: Z:2
intersection_of: Z:91 ! an old id
disjoint_from: Z:3
equivalent_to: http://example.org/Two

[Term]
id: Z:2
intersection_of: eats Z:a_b

[Term]
id: Z:3
union_of: Z:4
union_of: Z:5

[Term]
id: Z:91
name: obsolete set
is_obsolete: true
replaced_by: Z:1

[Typedef]
id: part_of
xref: X:1
xref: BFO:0000050 "part of"
is_transitive: true
is_symmetric: false
inverse_of: has_part

[Typedef]
id: eats
domain: Z:1
range: Z:2
is_a: RO:1
is_asymmetric: true
transitive_over: part_of
holds_over_chain: has_part eats
disjoint_from: part_of

[Typedef]
id: opposite_of
is_symmetric: true
is_metadata_tag: true

[Typedef]
id: homologous_to
is_class_level: true

[Typedef]
id: legs
range: xsd:integer
is_functional: true

[Instance]
id: rex
instance_of: Z:91 {d:probability="0.9"}
relationship: eats tom
property_value: eats jerry
property_value: legs "4" xsd:integer
property_value: dc:creator "me" xsd:string
`

func TestRead(t *testing.T) {
	for _, text := range []string{sample, "\uFEFF" + strings.NewReplacer("\n", "\r\n", " Z:", "\u00A0Z:", `"0.9"`, "“0.9”", "[Term]", "[term] ! x").Replace(strings.TrimSpace(sample))} {
		r := read.Must(t, dl.NewTerms(), text)
		r.Expect(t, `
			BFO_0000050 some Z_1 subClassOf Z_1
			P(Z_1 subClassOf Z_2) = 0.5
			Z_1 subClassOf BFO_0000050 some Z_2
			Z_1 subClassOf BFO_0000050 exactly 2 Z_3
			Z_1 subClassOf BFO_0000050 only not Z_4
			Z_1 subClassOf BFO_0000050 min 1 Z_5 and BFO_0000050 max 3 Z_5
			Z_1 subClassOf BFO_0000050 only Z_6
			Z_1 subClassOf BFO_0000050 only Z_7 and BFO_0000050 some Z_7
			Z_1 and BFO_0000050 some Z_3 subClassOf eats some Z_2
			Z_1 subClassOf homologous_to value Z_2
			Z_2 equivalentTo Z_1 and eats some _a_b
			Z_2 disjointWith Z_3
			Z_2 equivalentTo Two
			Z_3 equivalentTo Z_4 or Z_5
			transitive BFO_0000050
			BFO_0000050 inverseOf has_part
			eats domain Z_1
			eats range Z_2
			eats subPropertyOf RO_1
			asymmetric eats
			eats o BFO_0000050 subPropertyOf eats
			has_part o eats subPropertyOf eats
			disjointProperties(BFO_0000050, eats)
			legs range integer
			functional legs
			P(rex in Z_1) = 0.9
			rex eats tom
			rex eats jerry
			rex legs 4`)
		imports := []owl.Import{{IRI: oboLibrary + "go.owl", Line: 3}}
		if r.IRI != oboLibrary+"zoo/zoo-basic.owl" || !slices.Equal(r.Imports, imports) || r.Prefixes["Z"] != oboLibrary+"Z_" || r.Terms.Find(dl.IRI, oboLibrary+"zoo#eats") == dl.None {
			t.Errorf("got %v and %v", r.Document, r.Prefixes)
		}
		if label := r.Labels[r.Terms.IRI(oboLibrary+"Z_1")]; label != `set {a}, wow! "x"` || r.Axioms[0].Line != 5 || r.Axioms[1].Line != 15 || len(r.Unused)+len(r.Notices) > 0 {
			t.Errorf("got %q, lines %d and %d, %v, %v", label, r.Axioms[0].Line, r.Axioms[1].Line, r.Unused, r.Notices)
		}
	}
}

func TestWhatIsLeftOutIsMentioned(t *testing.T) {
	r := read.Must(t, dl.NewTerms(), "treat-xrefs-as-equivalent: CL\n[Term]\nid: Z:1\nintersection_of: Z:2\nunion_of: Z:3\n[Annotation]\nid: a")
	r.Expect(t, "Z_1 subClassOf Z_2\nZ_3 subClassOf Z_1")
	if len(r.Unused) != 2 || len(r.Notices) != 2 {
		t.Errorf("got %v and %v", r.Unused, r.Notices)
	}
}

func TestErrors(t *testing.T) {
	read.Refuses(t, "[Term]\nid: Z:1\n%s", map[string]string{
		"is_a Z:2":                               `f:3: expected "tag: value"`,
		"is_a:":                                  `f:3: expected an id after "is_a:"`,
		"is_a: Z:2 two":                          `f:3: expected an id after "is_a:"`,
		`is_a: Z:2 {source="x}`:                  `f:3: expected an id after "is_a:"`,
		"relationship: Z:2":                      `f:3: expected two ids after "relationship:"`,
		`relationship: r Z:2 {cardinality="x"}`:  "f:3: expected a cardinality",
		`is_a: Z:2 {gci_filler="Z:3"}`:           "f:3: the qualifiers gci_relation and gci_filler go together",
		"id: Z:2":                                "f:1: a stanza needs one id, and this has 2",
		"[Typedef]\nid: r\nis_transitive: maybe": "f:5: expected true or false",
	})
	read.Refuses(t, "%s", map[string]string{
		"id: Z:1":                     "f:1: id: comes before any heading",
		"\nowl-axioms: Ontology(A())": "f:2: expected an axiom",
	})
}

func TestPATOIsTheSameAsItsOWLRelease(t *testing.T) {
	terms := dl.NewTerms()
	want := owltest.Reader(owltest.RDFXML).Must(t, terms, owltest.Public(t, "owl/pato/pato-simple.owl"))
	got := read.Must(t, terms, owltest.Public(t, "owl/pato/pato-simple.obo"))
	// The OBO release lacks the two axioms that are about no named class.
	count := len(want.Axioms)
	want.Axioms = slices.DeleteFunc(want.Axioms, func(a bko.Axiom) bool {
		return a.Kind == dl.DisjointClasses && terms.Kind(a.Args[0]) == dl.Some && terms.Kind(a.Args[1]) == dl.Some
	})
	if count-len(want.Axioms) != 2 {
		t.Errorf("the OWL release has %d general class axioms", count-len(want.Axioms))
	}
	got.ExpectSame(t, want)
	for term := range dl.Term(terms.Len()) {
		if got.Declared(term) != want.Declared(term) || got.Declared(term) != 0 && got.Labels[term] != want.Labels[term] {
			t.Errorf("%s: %b %q, but %b %q in OWL", terms.Text(term), got.Declared(term), got.Labels[term], want.Declared(term), want.Labels[term])
		}
	}
	if len(got.Axioms) < 2000 || len(got.Unused)+len(got.Notices) > 0 {
		t.Errorf("got %d axioms, %v and %v", len(got.Axioms), got.Unused, got.Notices)
	}
}

func FuzzRead(f *testing.F) { read.Fuzz(f, sample, "[Term]\nid: a\nname: b {c=d}\nis_a: e") }

func BenchmarkRead(b *testing.B) {
	text := owltest.Public(b, "owl/pato/pato-simple.obo")
	b.SetBytes(int64(len(text)))
	for b.Loop() {
		read.Must(b, dl.NewTerms(), text)
	}
}
