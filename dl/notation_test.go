package dl

import "testing"

func TestNotation(t *testing.T) {
	ts := NewTerms()
	n := Notation{Terms: ts}
	ann, dog, cat, owns := ts.Word("ann"), ts.IRI("http://example.org/Dog"), ts.Word("Cat"), ts.Word("owns")
	x, adult := ts.Variable("x"), ts.Literal("18", XSD+"integer")
	either := ts.Expression(Or, dog, cat)
	for _, test := range []struct{ got, want string }{
		{n.Atom(Member(ann, dog).Negation()), "ann not in Dog"},
		{n.Atom(Link(ann, ts.Expression(Inverse, owns), x).Negation()), "not ann inverse owns ?x"},
		{n.Atom(Link(ann, SameAs, ts.Intern(Blank, "1:b")).Negation()), "ann differentFrom _:'1:b'"},
		{n.Atom(Link(x, GreaterOrEqual, adult)), "?x >= 18"},
		{n.Atom(Link(dog, SubClassOf, cat).Negation()), "not (Dog subClassOf Cat)"},
		{n.Term(ts.Expression(And, cat, ts.Expression(Some, owns, either))), "Cat and owns some (Dog or Cat)"},
		{n.Term(ts.Expression(Not, ts.Counting(Min, 2, owns, Thing))), "not (owns min 2)"},
		{n.Term(ts.Expression(Restricted, ts.IRI(XSD+"integer"), ts.IRI(XSD+"minInclusive"), adult)), "integer[>= 18]"},
		{n.Term(ts.TaggedString("a \"b\"\n", "en")), `"a \"b\"\n"@en`},
		{n.Term(ts.Literal("2020-01-02", XSD+"date")), `"2020-01-02"^^date`},
		{n.Term(ts.NewFresh(Witness, "a dog of ann")), "a dog of ann"},
		{n.Axiom(Axiom{Kind: SubRole, Args: []Term{owns, owns, owns}}), "owns o owns subPropertyOf owns"},
		{n.Axiom(Axiom{Kind: DisjointClasses, Args: []Term{dog, cat}}), "Dog disjointWith Cat"},
		{n.Axiom(Axiom{Kind: DisjointClasses, Args: []Term{dog, cat, Thing}}), "disjointClasses(Dog, Cat, Thing)"},
		{n.Axiom(Axiom{Kind: HasKey, Args: []Term{dog, owns}}), "Dog hasKey (owns)"},
		{n.Axiom(Axiom{Kind: Functional, Args: []Term{owns}}), "functional owns"},
		{n.Axiom(Axiom{Kind: Implication, Body: []Atom{Member(x, dog)}, Head: []Atom{Member(x, cat)}}), "?x in Dog -> ?x in Cat"},
		{Notation{Terms: ts, Name: ts.Text}.Atom(Member(ann, dog)), "ann in http://example.org/Dog"},
	} {
		if test.got != test.want {
			t.Errorf("got %s, want %s", test.got, test.want)
		}
	}
}
