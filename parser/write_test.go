package parser

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/bko/bko/bko"
	"github.com/bko/bko/dl"
)

func written(t testing.TB, o *bko.Ontology) string {
	var text strings.Builder
	if err := Write(&text, o); err != nil {
		t.Fatal(err)
	}
	return text.String()
}

// contents lists what an ontology says, in a form that owes nothing to the printer.
func contents(o *bko.Ontology) []string {
	var term func(t dl.Term) string
	terms := func(list []dl.Term) (texts []string) {
		for _, t := range list {
			texts = append(texts, term(t))
		}
		return texts
	}
	term = func(t dl.Term) string {
		kind, args := o.Terms.Kind(t), terms(o.Terms.Args(t))
		if kind == dl.And || kind == dl.Or || kind == dl.OneOf {
			slices.Sort(args)
		}
		return fmt.Sprintf("%d%q%d%v", kind, o.Terms.Text(t), o.Terms.Cardinality(t), args)
	}
	atoms := func(list ...dl.Atom) (texts []string) {
		for _, a := range list {
			texts = append(texts, fmt.Sprint(a.Negated, terms([]dl.Term{a.Subject, a.Predicate, a.Object})))
		}
		return texts
	}
	out := []string{fmt.Sprint(o.Vote, o.Sources, len(o.Unused))}
	for _, r := range o.Rules {
		out = append(out, fmt.Sprint(atoms(r.Conclusion), atoms(r.Conditions...), atoms(r.Unless...), r.P, r.Count, r.Source, r.Asserted))
	}
	for _, a := range o.Axioms {
		out = append(out, fmt.Sprint(a.Kind, terms(a.Args), atoms(a.Body...), atoms(a.Head...), a.P, a.Count, a.Source))
	}
	for _, v := range o.Variables {
		out = append(out, fmt.Sprint(term(v.Name), terms(v.States)))
	}
	for t, label := range o.Labels {
		out = append(out, term(t)+label)
	}
	c := census{o: o}
	c.update()
	for t := range dl.Term(o.Terms.Len()) {
		if c.of(t)&asIndividual != 0 {
			out = append(out, fmt.Sprint(term(t), o.Declared(t)&bko.UniqueName))
		}
	}
	slices.Sort(out)
	return out
}

func checkRoundTrip(t *testing.T, o *bko.Ontology) {
	t.Helper()
	text := written(t, o)
	again, err := read(text)
	if err != nil {
		t.Fatalf("%v\nin\n%s", err, text)
	}
	if want, got := contents(o), contents(again); !slices.Equal(got, want) {
		only := func(a, b []string) []string {
			return slices.DeleteFunc(slices.Clone(a), func(s string) bool { return slices.Contains(b, s) })
		}
		t.Fatalf("lost %v\ngained %v\nin\n%s", only(want, got), only(got, want), text)
	}
}

// A generator makes ontologies of every construct, with the most awkward names.
type generator struct {
	*rand.Rand
	o     *bko.Ontology
	words []string
}

func pick[T any](g *generator, options ...T) T { return options[g.IntN(len(options))] }

func newGenerator(seed uint64) *generator {
	words := slices.Sorted(maps.Keys(keywords()))
	words = append(words, "c#", "o'brien", "'", `"`, `\`, `\n`, "\n", "a b", "7", "7.0", "-1", "<5", "<a>", "12+", "a->b", "a-", "x.", "a:", "no:such",
		"?x", "_:b", "{a}", "Thing", "True", "string", "∈", "a⊓b", "“q”", "#", "@en", "é", "动物", "\u200B", "a=b", "(", "a,b", "P", "-", "%", "$")
	return &generator{rand.New(rand.NewPCG(seed, 1)), bko.NewOntology(), words}
}

func (g *generator) name() dl.Term {
	if g.IntN(4) > 0 {
		return g.o.Terms.Word(pick(g, g.words...))
	}
	// No Word may have the local name of an IRI, since it would find it.
	return g.o.Terms.IRI(pick(g, "http://a.example/", "http://b.example/x#", "urn:x:", "", "9 <") + pick(g, "A1", "B.", "c d", "in1", "1/", "é\\"))
}

func (g *generator) individual() dl.Term {
	if g.IntN(10) == 0 {
		return g.o.Terms.Intern(dl.Blank, pick(g, g.words...))
	}
	name := g.name()
	g.o.Declare(name, bko.Individual|pick(g, 0, bko.UniqueName))
	return name
}

func (g *generator) literal() dl.Term {
	terms, text := g.o.Terms, pick(g, g.words...)
	return pick(g, terms.Literal(text, ""), terms.TaggedString(text, "en-GB"), terms.Literal(text, "http://a.example/type"),
		terms.Literal(pick(g, "7", "-0.5", "1e30", "true", "INF"), dl.XSD+pick(g, "integer", "decimal", "double", "float", "boolean")))
}

func (g *generator) role() dl.Term {
	if g.IntN(6) == 0 {
		return g.o.Terms.Expression(dl.Inverse, g.name())
	}
	return g.name()
}

func (g *generator) class(depth int) dl.Term {
	terms := g.o.Terms
	switch kind := dl.And + dl.Kind(g.IntN(24)); {
	case depth == 0 || kind > dl.Restricted:
		return pick(g, g.name(), g.name(), g.name(), dl.Thing, dl.Nothing)
	case kind == dl.And, kind == dl.Or:
		return terms.Expression(kind, g.class(depth-1), g.class(depth-1))
	case kind == dl.Not:
		return terms.Expression(kind, g.class(depth-1))
	case kind == dl.OneOf:
		return terms.Expression(kind, g.individual(), g.object())
	case kind == dl.Some, kind == dl.Only:
		return terms.Expression(kind, g.role(), g.class(depth-1))
	case kind == dl.Value:
		return terms.Expression(kind, g.role(), g.object())
	case kind == dl.Self:
		return terms.Expression(kind, g.role())
	case kind <= dl.Exactly:
		return terms.Counting(kind, g.IntN(3), g.role(), g.class(depth-1))
	}
	return terms.Expression(dl.Restricted, terms.IRI(dl.XSD+"decimal"), terms.IRI(dl.XSD+pick(g, "minExclusive", "maxInclusive", "length")), g.literal())
}

func (g *generator) object() dl.Term { return pick(g, g.individual, g.literal)() }

func (g *generator) atom() dl.Atom {
	subject, terms := pick(g, g.individual(), g.o.Terms.Variable(pick(g, g.words...))), g.o.Terms
	a := pick(g, dl.Member(subject, g.class(2)), dl.Link(subject, g.role(), g.individual()), dl.Link(subject, g.name(), g.literal()), dl.Link(g.individual(), dl.SameAs, subject),
		dl.State(terms.Word(pick(g, g.words...)), terms.Word(pick(g, g.words...))))
	a.Negated = g.IntN(4) == 0
	return a
}

func (g *generator) conditions() (atoms []dl.Atom) {
	for range g.IntN(3) {
		atoms = append(atoms, pick(g, g.atom(), g.atom(), dl.Link(g.o.Terms.Variable("v"), dl.Less+dl.Term(g.IntN(6)), g.literal())))
	}
	return atoms
}

func (g *generator) axiom() dl.Axiom {
	a := dl.Axiom{Kind: dl.AxiomKind(g.IntN(int(dl.Implication) + 1))}
	count := 2 + g.IntN(2)
	switch {
	case a.Kind == dl.Implication:
		a.Body, a.Head, count = g.conditions(), []dl.Atom{g.atom()}, 0
	case a.Kind == dl.DifferentIndividuals:
		count = 3
	case a.Kind >= dl.Transitive && a.Kind <= dl.InverseFunctional:
		count = 1
	case a.Kind == dl.SubClass || a.Kind >= dl.InverseRoles && a.Kind <= dl.Range:
		count = 2
	}
	for i := range count {
		switch argumentUse(a.Kind, i) {
		case asRole:
			a.Args = append(a.Args, g.role())
		case asIndividual:
			a.Args = append(a.Args, g.individual())
		default:
			a.Args = append(a.Args, g.class(3))
		}
	}
	return a
}

func (g *generator) ontology() *bko.Ontology {
	o := g.o
	o.Vote, o.Prefixes[pick(g, "", "ex", "a b")] = bko.Vote(g.IntN(3)), "http://a.example/"
	o.Sources = append(o.Sources, bko.Source{Name: pick(g, g.words...), Reliability: g.ExpFloat64()})
	o.Unused = []bko.Remark{{Message: pick(g, g.words...)}}
	o.Variables = []bko.Variable{{Name: o.Terms.Word(pick(g, g.words...)), States: []dl.Term{o.Terms.Word(pick(g, g.words...))}}}
	o.Labels[g.name()] = "label of " + pick(g, g.words...)
	chance := func() bko.Chance { return pick(g, bko.Certain, bko.Chance{P: g.Float64()}, bko.Counted(2, 7.5)) }
	for range 4 {
		origin := bko.Origin{Source: bko.SourceID(g.IntN(2))}
		o.Axioms = append(o.Axioms, bko.Axiom{Axiom: g.axiom(), Chance: chance(), Origin: origin})
		o.Rules = append(o.Rules, bko.Rule{Conclusion: g.atom(), Conditions: g.conditions(), Unless: pick(g, nil, nil, g.conditions()), Chance: chance(), Origin: origin})
	}
	return o
}

func TestWriteRoundTrips(t *testing.T) {
	for seed := range uint64(400) {
		checkRoundTrip(t, newGenerator(seed).ontology())
	}
}

func TestWriteTableAsRules(t *testing.T) {
	o := bko.NewOntology()
	variable := func(name string) bko.Variable {
		return bko.Variable{Name: o.Terms.Word(name), States: []dl.Term{o.Terms.Word("yes"), o.Terms.Word("no")}}
	}
	o.Tables = []bko.Table{{Variable: variable("Wet"), Parents: []bko.Variable{variable("Rain")}, Probabilities: []float64{1, 0, 0.25, 0.75}}}
	want := `variable Wet states yes, no

P(Wet = yes | Rain = yes) = 1
P(Wet = no | Rain = yes) = 0
P(Wet = yes | Rain = no) = 0.25
P(Wet = no | Rain = no) = 0.75
`
	if got := written(t, o); got != want {
		t.Errorf("got\n%s", got)
	}
}

// FuzzRead holds whatever is read to be written and read again unchanged.
func FuzzRead(f *testing.F) {
	for _, line := range plainLines {
		f.Add(line)
	}
	f.Add(vocabularies + pets)
	f.Add("table 't.csv' {\nsource {a} reliability {n} {\nP({a} r {n} | x{a} in {'a'}) = {n} of 9\n}\n}")
	f.Add("csv:subject;role;object;probability\na;r;1,5;50%")
	f.Fuzz(func(t *testing.T, text string) {
		if o, err := read("t.csv:a,n\nin,2\nb,NA\n", text); err == nil {
			checkRoundTrip(t, o)
		}
	})
}
