package owlrdf

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"strings"
	"testing"

	"github.com/bko/bko/bko"
	"github.com/bko/bko/dl"
	"github.com/bko/bko/parser/owl"
)

// summary lists the axioms and then the assertions of an ontology.
func summary(o *bko.Ontology) string {
	var lines []string
	add := func(text string, chance bko.Chance) {
		if !chance.IsCertain() {
			text += fmt.Sprintf(" @%.4g", chance.P)
		}
		lines = append(lines, text)
	}
	notation := dl.Notation{Terms: o.Terms}
	for _, a := range o.Axioms {
		add(notation.Axiom(a.Axiom), a.Chance)
	}
	for _, r := range o.Rules {
		add(notation.Atom(r.Conclusion), r.Chance)
	}
	return strings.Join(lines, "; ")
}

func annotated(subject, predicate, object, annotations string) string {
	return fmt.Sprintf("[] a owl:Axiom ; owl:annotatedSource %s ; owl:annotatedProperty %s ; owl:annotatedTarget %s ; %s . ", subject, predicate, object, annotations)
}

const (
	some    = "[ a owl:Restriction ; owl:onProperty :p ; owl:someValuesFrom :B ]"
	half    = "disponte:probability 0.5"
	swrlXY  = ":x a swrl:Variable . :y a swrl:Variable . "
	swrlAge = "[ a swrl:DatavaluedPropertyAtom ; swrl:propertyPredicate :age ; swrl:argument1 :x ; swrl:argument2 :y ] "
	swrlA   = "[ a swrl:ClassAtom ; swrl:classPredicate :A ; swrl:argument1 :x ] "
)

var mappings = []struct{ text, want string }{
	// Expressions.
	{":A rdfs:subClassOf " + some + ", [ owl:onProperty [ owl:inverseOf :p ] ; owl:allValuesFrom [ owl:complementOf :B ] ] .",
		"A subClassOf p some B; A subClassOf inverse p only not B"},
	{":A owl:equivalentClass [ owl:unionOf ( :B [ owl:intersectionOf ( :C [ owl:oneOf ( :a :b ) ] ) ] ) ] .", "A equivalentTo B or (C and {a, b})"},
	{":A rdfs:subClassOf [ owl:onProperty :p ; owl:hasValue 3 ], [ owl:onProperty :p ; owl:hasSelf true ] .", "A subClassOf p value 3; A subClassOf p Self"},
	{":A rdfs:subClassOf [ owl:onProperty :p ; owl:cardinality '2' ], [ owl:onProperty :p ; owl:maxQualifiedCardinality 1 ; owl:onClass :B ] .",
		"A subClassOf p exactly 2; A subClassOf p max 1 B"},
	{":A rdfs:subClassOf [ owl:onProperty :p ; owl:minCardinality 1 ; owl:maxCardinality 2 ] .", "A subClassOf p min 1 and p max 2"},
	{":Adult a rdfs:Datatype ; owl:equivalentClass [ owl:onDatatype xsd:integer ; owl:withRestrictions ( [ xsd:minInclusive 18 ] ) ] .", "Adult equivalentTo integer[>= 18]"},
	{":p rdfs:range [ a owl:DataRange ; owl:oneOf ( 1 2 ) ], [ owl:datatypeComplementOf xsd:string ] .", "p range {1, 2}; p range not string"},
	{":A owl:intersectionOf ( :B :C ) . :D owl:onProperty :p ; owl:someValuesFrom :B . :E owl:unionOf () .",
		"A equivalentTo B and C; D equivalentTo p some B; E equivalentTo Nothing"},
	{some + " rdfs:subClassOf :A . " + some + " .", "p some B subClassOf A"},

	// Axioms.
	{":A owl:disjointUnionOf ( :B :C ) ; owl:hasKey ( :p :q ) ; owl:disjointWith :D .", "A disjointUnionOf (B, C); A hasKey (p, q); A disjointWith D"},
	{":p owl:propertyChainAxiom ( :q [ owl:inverseOf :r ] ) ; owl:inverseOf :s ; rdfs:domain rdfs:Resource .", "q o inverse r subPropertyOf p; p inverseOf s; p domain Thing"},
	{":p a owl:TransitiveProperty, owl:SymmetricProperty, owl:AsymmetricProperty, owl:ReflexiveProperty, owl:IrreflexiveProperty, owl:FunctionalProperty, owl:InverseFunctionalProperty .",
		"transitive p; symmetric p; asymmetric p; reflexive p; irreflexive p; functional p; inverseFunctional p"},
	{"[] a owl:AllDisjointClasses ; owl:members ( :A :B :C ) . [] a owl:AllDisjointProperties ; owl:members ( :p :q ) .", "disjointClasses(A, B, C); disjointProperties(p, q)"},
	{"[] a owl:AllDifferent ; owl:distinctMembers ( :a :b :c ) . [] a owl:AllDifferent ; owl:members ( :a :b ) . [] a owl:AllDifferent ; owl:members ( :a ) .",
		"differentIndividuals(a, b, c); a differentFrom b"},
	{swrlXY + "[] a swrl:Imp ; swrl:body ( " + swrlAge + "[ swrl:builtin swrlb:greaterThan ; swrl:arguments ( :y 17 ) ] ) ; swrl:head ( " + swrlA + ") ; " + half + " .",
		"?x age ?y, ?y > 17 -> ?x in A @0.5"},
	{swrlXY + "[] a swrl:Imp ; swrl:body ( " + swrlA + ") ; swrl:head () .", "?x in A -> ?x in Nothing"},

	// Assertions, and what is not one.
	{":a a " + some + ", [ owl:complementOf :A ] ; owl:sameAs :b ; owl:differentFrom :c .", "a in p some B; a not in A; a sameAs b; a differentFrom c"},
	{"[] a owl:NegativePropertyAssertion ; owl:sourceIndividual :a ; owl:assertionProperty :p ; owl:targetValue 1 .", "not a p 1"},
	{":a :p :b, :b, [ :q 042 ], _:b1 .", "a p b; _:b2 q 42; a p _:b2; a p _:b1"},
	{":a :p ( :b ) .", "_:b1 first b; _:b1 rest nil; a p _:b1"},
	{":a rdfs:comment 'x' ; dc:title 'x' ; skos:altLabel 'x' ; :note :b ; :subnote :b . :note a owl:AnnotationProperty ; rdfs:range :A . :subnote rdfs:subPropertyOf :note .", ""},
	{"<> a owl:Ontology, :Vocabulary ; :by :ann . :A a rdfs:Class ; :since 1 . :p a rdf:Property ; :since 1 .", ""},
	{":A a owl:Class, :Species ; :legs 4 . :B a owl:Class ; :eats :A . :eats a owl:ObjectProperty .", "A in Species; A legs 4; B eats A"},
	{":a dc:creator :b . dc:creator rdfs:range :Agent .", "creator range Agent; a creator b"},

	// Probabilities.
	{":a a :A . " + annotated(":a", "rdf:type", ":A", "disponte:probability '.5'"), "a in A @0.5"},
	{annotated(":A", "rdfs:subClassOf", some, half) + ":A rdfs:subClassOf " + some + " .", "A subClassOf p some B @0.5"},
	{some + " rdfs:subClassOf :A . " + annotated(some, "rdfs:subClassOf", ":A", half), "p some B subClassOf A @0.5"},
	{":p owl:propertyChainAxiom ( :q :r ) . " + annotated(":p", "owl:propertyChainAxiom", "( :q :r )", half), "q o r subPropertyOf p @0.5"},
	{":A owl:disjointWith :B . :B owl:disjointWith :A . " + annotated(":A", "owl:disjointWith", ":B", half) + annotated(":B", "owl:disjointWith", ":A", half) +
		annotated(":A", "owl:disjointWith", ":B", "rdfs:comment 'x'"), "A disjointWith B @0.75"},
	{":a :p :b . " + annotated(":a", ":p", ":b", "rdfs:comment 'x'") + annotated(":a", ":p", ":c", "rdfs:comment 'x'"), "a p b; a p c"},
	{":a :p :b . [] a rdf:Statement ; rdf:subject :a ; rdf:predicate :p ; rdf:object :b ; disponte:probability 0.4, 0.3 .", "a p b @0.58"},
	{"[] a owl:AllDisjointClasses ; owl:members ( :A :B :C ) ; " + half + " .", "disjointClasses(A, B, C) @0.5"},
	{"[] a bko:Rule ; bko:conclusion ( bko:not word:a%20b rdf:type :A ) ; bko:successes 3 ; bko:trials 3 .", "a b not in A @0.8"},
}

func TestMapping(t *testing.T) {
	for _, test := range mappings {
		o := mustLoad(t, ttl(test.text))
		if got := summary(o); got != test.want || len(o.Unused)+len(o.Notices) > 0 {
			t.Errorf("%s\ngot  %s %v %v\nwant %s", test.text, got, o.Unused, o.Notices, test.want)
		}
		checkRoundTrip(t, o)
	}
}

var problems = []struct{ text, want string }{
	{":A rdfs:subClassOf _:x . _:x owl:complementOf _:x .", "unused: f1:1: rdfs:subClassOf of <http://e/A>: a class expression contains itself"},
	{":A owl:unionOf _:l . _:l rdf:first :B ; rdf:rest [ rdf:first :C ; rdf:rest _:m ] . _:m rdf:first :D ; rdf:rest _:m .", "unused: *a list runs in a circle"},
	{":A owl:unionOf [ rdf:first :B ] .", "unused: *rdf:rest is missing"},
	{":A owl:unionOf [ rdf:first :B, :C ; rdf:rest () ] .", "unused: *rdf:first has more than one value"},
	{":A owl:unionOf :B .", "unused: *stands where a list should"},
	{":p rdfs:subPropertyOf _:q . _:q owl:inverseOf _:q .", "unused: *stands where a property should"},
	{":A rdfs:subClassOf [ owl:onProperty :p ] .", "unused: *no owl:someValuesFrom"},
	{":A rdfs:subClassOf [ owl:someValuesFrom :B ] .", "unused: *has no definition"},
	{":A owl:someValuesFrom :B .", "unused: *owl:onProperty may be missing"},
	{":A rdfs:subClassOf [ owl:onProperty :p ; owl:cardinality 1.5 ] .", "unused: *not a whole number"},
	{":A rdfs:subClassOf [ owl:onProperty :p ; owl:qualifiedCardinality 1 ] .", "unused: *owl:onClass is missing"},
	{":A rdfs:subClassOf 'B' .", `unused: *the literal "B"`},
	{":A owl:subClassOf :B .", "unused: *check its spelling"},
	{":A a owl:class .", "unused: *check its spelling"},
	{":p rdfs:subPropertyOf rdfs:subClassOf .", "unused: *does not allow rdfs:subClassOf as a role"},
	{"[] owl:members ( :A :B ) .", "unused: *an rdf:type"},
	{swrlXY + "[] a swrl:Imp ; swrl:body ( " + swrlAge + "[ swrl:builtin swrlb:add ; swrl:arguments ( :y 1 2 ) ] ) ; swrl:head ( " + swrlA + ") .", "unused: *swrlb:add"},
	{swrlXY + "[] a swrl:Imp ; swrl:body ( [ swrl:builtin swrlb:equal ; swrl:arguments ( :y 1 ) ] ) ; swrl:head ( " + swrlAge + ") .", "unused: *nothing else in its body binds"},

	{":A a owl:Class ; :eats :B .", "notice: *declare it an owl:ObjectProperty"},
	{":a " + half + " .", "notice: *has no effect"},
	{annotated(":a", "rdfs:label", "'x'", half), "notice: *has no effect"},
	{annotated(":a", "rdfs:label", "'x'", ":confidence 0.5"), "notice: *name it as a confidence property"},

	{annotated(":a", "rdf:type", ":A", "\n\ndisponte:probability 1.5"), "error: f1:3: the probability 1.5 is not between 0 and 1"},
	{"[] owl:annotatedSource :a ; " + half + " .", "error: *owl:annotatedProperty is missing"},
	{annotated(":a", ":p", ":b", "bko:source source:vet"), "error: *source:vet has no bko:reliability"},
	{"source:vet bko:reliability 0 .", "error: *above 0"},
	{"source:vet bko:reliability 1, 2 .", "error: *already has the reliability 1"},
	{"[] bko:vote 'some' .", "error: *applicable, variable, all"},
	{"[] a bko:Rule ; bko:conclusion ( :a :p ) .", "error: *an atom must be"},
	{"[] a bko:Rule ; bko:conclusion ( :a :p :b ) ; bko:if ( :b :p :a ) .", "error: *no property bko:if"},
	{"[] a bko:Rule ; bko:conclusion ( :a :p :b ) ; bko:successes 2 ; bko:trials 1 .", "error: *more bko:successes"},
	{"[] a bko:Table ; bko:variable ( :V :a :b ) ; bko:rows ( ( 0.2 0.3 ) ) .", "error: *row 1 sums to 0.5"},
	{"[] a bko:Table ; bko:variable ( :V :a ) ; bko:parents ( ( :W :a :b ) ) ; bko:rows ( ( 1 ) ) .", "error: *2 combinations"},
	{":V bko:states ( :a :a ) .", "error: *the same state twice"},
}

func TestNothingIsDroppedSilently(t *testing.T) {
	for _, test := range problems {
		o, err := load(ttl(test.text))
		got := fmt.Sprint("error: ", err)
		for kind, remarks := range map[string][]bko.Remark{"unused": o.Unused, "notice": o.Notices} {
			if err == nil && len(remarks) > 0 {
				got = fmt.Sprintf("%s: %s: %s", kind, o.Position(remarks[0].Origin), remarks[0].Message)
			}
		}
		start, part, _ := strings.Cut(test.want, "*")
		if !strings.HasPrefix(got, start) || !strings.Contains(got, part) || err == nil && summary(o) != "" {
			t.Errorf("%s\ngot  %s (%s)\nwant %s", test.text, got, summary(o), test.want)
		}
	}
}

func TestSeveralFiles(t *testing.T) {
	const bare = ":A rdfs:subClassOf :B . "
	annotation := annotated(":A", "rdfs:subClassOf", ":B", half)
	for _, test := range []struct {
		first, second, want string
		notices             int
	}{
		{":a :note :b ; :p :b .", ":note a owl:AnnotationProperty .", "a p b", 0},
		{"_:x a :A .", "_:x a :B .", "_:x in A; _:x_2 in B", 0},
		{bare, annotation, "A subClassOf B @0.5", 0},
		{bare + annotation, bare + annotation, "A subClassOf B @0.75", 0},
		{bare, bare + annotation, "A subClassOf B @0.5; A subClassOf B", 1},
	} {
		if o := mustLoad(t, ttl(test.first), ttl(test.second)); summary(o) != test.want || len(o.Notices) != test.notices {
			t.Errorf("%s and %s\ngot  %s %v\nwant %s", test.first, test.second, summary(o), o.Notices, test.want)
		}
	}
}

func TestHeaderAndDeclarations(t *testing.T) {
	o := bko.NewOntology()
	name := func(local string) dl.Term { return o.Terms.IRI("http://e/" + local) }
	o.Declare(name("eats"), bko.ObjectRole) // by a file of another format
	g := NewGraph(owl.NewBuilder(o, owl.Options{}))
	text := ttl("<other> a owl:Ontology . <self> a owl:Ontology ;\nowl:imports <other> .\n" +
		":A a owl:Class ; rdfs:label 'Hund'@de, 'dog'@en ; :eats :B . :a a owl:NamedIndividual ; :age 3 . :idle a rdf:Property .").text
	doc, err := g.Read(t.Context(), strings.NewReader(text), Turtle, "http://e/", o.AddFile("f"))
	if want := (owl.Document{IRI: "http://e/self", Imports: []owl.Import{{IRI: "http://e/other", Line: 2}}}); err != nil || !reflect.DeepEqual(doc, want) {
		t.Errorf("got %v (%v), want %v", doc, err, want)
	}
	if err := g.Finish(t.Context()); err != nil || summary(o) != "A eats B; a age 3" || o.Rules[0].Origin != (bko.Origin{File: 1, Line: 3}) {
		t.Errorf("got %s, %v (%v)", summary(o), o.Rules, err)
	}
	for local, want := range map[string]bko.Entity{"A": bko.Class, "a": bko.Individual, "age": bko.DataRole, "idle": bko.ObjectRole} {
		if got := o.Declared(name(local)); got != want {
			t.Errorf("%s is declared as %b, want %b", local, got, want)
		}
	}
	if o.Labels[name("A")] != "dog" || o.Prefixes[""] != "http://e/" {
		t.Errorf("got the labels %v and the prefixes %v", o.Labels, o.Prefixes)
	}
}

func TestLimits(t *testing.T) {
	chain := func(length int, link string, outermostFirst bool) input {
		var text strings.Builder
		for i := range length {
			fmt.Fprintf(&text, link, i, i+1)
			if !outermostFirst {
				fmt.Fprintf(&text, ":A rdfs:subClassOf _:n%d . ", length-i)
			}
		}
		return ttl(text.String() + fmt.Sprintf("_:n%d owl:complementOf :B . :A rdfs:subClassOf _:n0 .", length))
	}
	const nested = "_:n%d owl:onProperty :p ; owl:someValuesFrom _:n%d . "
	const doubled = "_:n%d owl:unionOf ( [ owl:onProperty :p ; owl:someValuesFrom _:n%d ] [ owl:onProperty :q ; owl:someValuesFrom _:n%[2]d ] ) . "
	mustLoad(t, chain(MaxDepth-1, nested, true))
	for _, test := range []struct {
		input
		want string
	}{
		{chain(MaxDepth, nested, true), "nested more than"},
		{chain(MaxDepth, nested, false), "nested more than"},
		{chain(60, doubled, true), "too large"},
	} {
		if _, err := load(test.input); err == nil || !strings.Contains(err.Error(), test.want) {
			t.Errorf("got %v, want %s", err, test.want)
		}
	}
}

func TestFinishStopsWhenCancelled(t *testing.T) {
	o := bko.NewOntology()
	g := NewGraph(owl.NewBuilder(o, owl.Options{}))
	ctx, cancel := context.WithCancel(t.Context())
	_, err := g.Read(ctx, strings.NewReader("<a> <p> <b> ."), Turtle, "", 0)
	cancel()
	if err := errors.Join(err, g.Finish(ctx)); !errors.Is(err, context.Canceled) || len(o.Rules) > 0 {
		t.Errorf("got %v and %s", err, summary(o))
	}
}

// FuzzGraph checks that whatever loads can be written, and then loads again.
func FuzzGraph(f *testing.F) {
	for _, test := range append(mappings, problems...) {
		f.Add(test.text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		o, err := load(ttl(text))
		if err != nil {
			return
		}
		var written strings.Builder
		if err := WriteTurtle(&written, o); err != nil {
			t.Fatal(err)
		}
		if back, err := load(input{Turtle, written.String()}); err != nil || len(back.Unused) > len(o.Unused) {
			t.Errorf("%v %v in\n%s", err, back.Unused, &written)
		}
	})
}

func BenchmarkLoadTurtle(b *testing.B) {
	for _, people := range []int{25_000, 250_000} {
		var text strings.Builder
		for i := range people {
			fmt.Fprintf(&text, ":person%d a :Person ;\n  :knows :person%d, :person%d ;\n  :name \"Person %[1]d\" .\n", i, i*31%people, i*997%people)
		}
		b.Run(fmt.Sprint(4*people, "_triples"), func(b *testing.B) { benchmarkLoad(b, ttl(text.String())) })
	}
}
