package owlrdf

import (
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"strings"
	"testing"

	"github.com/bko/bko/bko"
	"github.com/bko/bko/dl"
	"github.com/bko/bko/parser/owl"
)

// A generator makes ontologies from so few names that statements often coincide,
// and a name is often a class, a role and an individual at once.
type generator struct {
	*rand.Rand
	*bko.Ontology
	names, values []dl.Term
}

func pick[T any](g generator, choices ...T) T { return choices[g.IntN(len(choices))] }

func several[T any](g generator, least, most int, next func() T) (items []T) {
	for range least + g.IntN(most-least+1) {
		items = append(items, next())
	}
	return items
}

func (g generator) text() string {
	return pick(g, "Dog", "c#", "in", "a", "true", "o'brien", "[W] pH Level", "<5", "12+", "-x.", "", "100%", "%41", "犬", "e\u0301", "\u0301", "a\n\"b\"\\", "\x00\u2028", "😀")
}

func (g generator) newName() dl.Term {
	if g.IntN(2) == 0 {
		return g.Terms.Word(g.text())
	}
	return g.Terms.IRI(pick(g, "http://e/"+g.text(), "http://e/GO_1", "relative", words+"Dog", dl.RDFS+"label", dl.RDF+"type", dl.OWL+"Class",
		dl.RDF+"value", owl.SWRLB+"equal", "http://purl.org/dc/terms/creator"))
}

func (g generator) name() dl.Term { return pick(g, g.names...) }

func (g generator) individual() dl.Term {
	if g.IntN(8) == 0 {
		return g.Terms.Intern(dl.Blank, pick(g, "n1", "b1", "x.y"))
	}
	return g.name()
}

func (g generator) literal() dl.Term {
	return pick(g, g.Terms.Literal(g.text(), pick(g, "", dl.XSD+"integer", "http://e/my type")), g.Terms.TaggedString(g.text(), pick(g, "en-GB", "en_US")),
		g.Terms.Literal(pick(g, "-1", "2.50", "true", "1e3"), dl.XSD+pick(g, "integer", "decimal", "double", "boolean")))
}

func (g generator) role() dl.Term {
	return pick(g, g.name(), g.name(), g.Terms.Expression(dl.Inverse, g.name()))
}

func (g generator) class() dl.Term {
	terms := g.Terms
	switch g.IntN(24) {
	case 0:
		return terms.Expression(pick(g, dl.And, dl.Or), several(g, 2, 3, g.class)...)
	case 1:
		return terms.Expression(dl.Not, g.class())
	case 2:
		return terms.Expression(dl.OneOf, several(g, 1, 3, g.individual)...)
	case 3, 4:
		return terms.Expression(pick(g, dl.Some, dl.Only), g.role(), pick(g, g.class, g.dataRange)())
	case 5:
		return terms.Expression(dl.Value, g.role(), pick(g, g.individual, g.literal)())
	case 6:
		return terms.Expression(dl.Self, g.role())
	case 7:
		return terms.Counting(pick(g, dl.Min, dl.Max, dl.Exactly), g.IntN(3), g.role(), pick(g, g.class, g.dataRange)())
	case 8, 9:
		return pick(g, dl.Thing, dl.Nothing)
	}
	return g.name()
}

func (g generator) dataRange() dl.Term {
	integer := g.Terms.IRI(dl.XSD + "integer")
	return pick(g, integer, g.Terms.Expression(dl.Not, integer), g.Terms.Expression(dl.OneOf, g.literal(), g.literal()),
		g.Terms.Expression(dl.Restricted, integer, g.Terms.IRI(dl.XSD+"minInclusive"), g.literal(), g.Terms.IRI(dl.XSD+"maxExclusive"), g.literal()))
}

func (g generator) variable() dl.Term { return g.Terms.Variable(pick(g, "x", "y", "old age")) }

func (g generator) atom(term func() dl.Term) dl.Atom {
	atom := pick(g, dl.Member(term(), g.class()), dl.Link(term(), g.role(), pick(g, term, g.literal)()),
		dl.Link(term(), dl.SameAs, term()), dl.State(g.name(), g.name()))
	atom.Negated = g.IntN(4) == 0
	return atom
}

func (g generator) pattern() dl.Atom { return g.atom(pick(g, g.variable, g.individual)) }

func (g generator) conditions() []dl.Atom {
	conditions := several(g, 1, 2, g.pattern)
	if g.IntN(3) == 0 {
		conditions = append(conditions, dl.Link(conditions[0].Subject, dl.Less+dl.Term(g.IntN(6)), g.literal()))
	}
	return conditions
}

func (g generator) chance() bko.Chance {
	return pick(g, bko.Certain, bko.Certain, bko.Chance{P: pick(g, 0, 0.5, 1e-300, g.Float64())}, bko.Counted(1.5, 4))
}

func (g generator) origin() bko.Origin {
	return bko.Origin{Source: bko.SourceID(g.IntN(len(g.Sources)))}
}

func (g generator) rule() bko.Rule {
	rule := bko.Rule{Conclusion: g.atom(g.individual), Chance: g.chance(), Origin: g.origin()}
	switch g.IntN(6) {
	case 0:
		rule.Conclusion, rule.Conditions, rule.Unless = g.pattern(), g.conditions(), several(g, 0, 2, g.pattern)
	case 1:
		rule.Conclusion, rule.Asserted = g.pattern(), g.IntN(2) == 0
	}
	return rule
}

func (g generator) axiom() bko.Axiom {
	a := dl.Axiom{Kind: dl.AxiomKind(g.IntN(int(dl.Implication) + 1))}
	switch a.Kind {
	case dl.SubClass:
		a.Args = several(g, 2, 2, g.class)
	case dl.EquivalentClasses, dl.DisjointClasses, dl.DisjointUnion:
		a.Args = several(g, 2, 4, g.class)
	case dl.SubRole, dl.EquivalentRoles, dl.DisjointRoles:
		a.Args = several(g, 2, 4, g.role)
	case dl.InverseRoles:
		a.Args = several(g, 2, 2, g.role)
	case dl.Domain, dl.Range:
		a.Args = []dl.Term{g.role(), pick(g, g.class, g.dataRange)()}
	case dl.HasKey:
		a.Args = append([]dl.Term{g.class()}, several(g, 0, 2, g.role)...)
	case dl.DifferentIndividuals:
		a.Args = several(g, 3, 4, g.individual)
	case dl.Implication:
		a.Body, a.Head = g.conditions(), several(g, 1, 2, g.pattern)
	default:
		a.Args = []dl.Term{g.role()}
	}
	return bko.Axiom{Axiom: a, Chance: g.chance(), Origin: g.origin()}
}

func (g generator) table() bko.Table {
	variable := func() bko.Variable { return bko.Variable{Name: g.name(), States: g.values} }
	table := bko.Table{Variable: variable(), Parents: several(g, 0, 2, variable), Origin: g.origin()}
	for range 1 << len(table.Parents) {
		p := g.Float64()
		table.Probabilities = append(table.Probabilities, p, 1-p)
	}
	return table
}

func randomOntology(seed uint64) *bko.Ontology {
	g := generator{Rand: rand.New(rand.NewPCG(seed, 0)), Ontology: bko.NewOntology()}
	g.names, g.values = several(g, 1, 5, g.newName), []dl.Term{g.Terms.Word("yes"), g.Terms.Word("(1,999, 20]")}
	for i := range g.IntN(3) {
		g.Sources = append(g.Sources, bko.Source{Name: fmt.Sprint(g.text(), " ", i), Reliability: 0.1 + g.Float64()})
	}
	g.Vote = bko.Vote(g.IntN(3))
	g.Prefixes[pick(g, "", "owl", "bko", "word", "GO", "not valid")] = pick(g, "http://e/", "http://e/GO_", dl.RDFS)
	g.Labels[g.name()] = "the " + g.text()
	if name := g.name(); !owl.IsReserved(g.Terms.Text(name)) {
		g.Declare(name, bko.Entity(g.IntN(2*int(bko.UniqueName))))
	}
	g.Rules, g.Axioms, g.Tables = several(g, 0, 10, g.rule), several(g, 0, 10, g.axiom), several(g, 0, 1, g.table)
	g.Variables = several(g, 0, 1, func() bko.Variable { return bko.Variable{Name: g.name(), States: g.values} })
	g.Unused = several(g, 0, 1, func() bko.Remark { return bko.Remark{Message: g.text()} })
	return g.Ontology
}

func TestRandomOntologiesRoundTrip(t *testing.T) {
	for seed := range uint64(2000) {
		if checkRoundTrip(t, randomOntology(seed)); t.Failed() {
			t.Fatalf("seed %d", seed)
		}
	}
}

func TestWhatCannotBeWritten(t *testing.T) {
	madeUp, twins := bko.NewOntology(), bko.NewOntology()
	madeUp.Rules = []bko.Rule{{Conclusion: dl.Member(madeUp.Terms.NewFresh(dl.Witness, "some pet"), dl.Thing), Chance: bko.Certain}}
	twins.Sources = append(twins.Sources, bko.Source{Name: "vet", Reliability: 1}, bko.Source{Name: "vet", Reliability: 2})
	for o, want := range map[*bko.Ontology]string{madeUp: "some pet", twins: `two sources named "vet"`} {
		if err := WriteTurtle(io.Discard, o); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

// The examples of the manual are in the very form that the writer gives them.
func TestManual(t *testing.T) {
	page, err := os.ReadFile("../../../docs/turtle-vocabulary.md")
	if err != nil {
		t.Fatal(err)
	}
	var examples []string
	for _, block := range strings.Split(string(page), "```turtle\n")[1:] {
		example, _, _ := strings.Cut(block, "```")
		examples = append(examples, example)
	}
	o := mustLoad(t, input{Turtle, strings.Join(examples, "\n")})
	var written strings.Builder
	if err := WriteTurtle(&written, o); err != nil || len(o.Unused)+len(o.Notices) > 0 {
		t.Fatal(err, o.Unused, o.Notices)
	}
	for _, example := range examples[1:] {
		for sentence := range strings.SplitAfterSeq(example, " .\n") {
			if !strings.Contains(written.String(), strings.TrimSpace(sentence)) {
				t.Errorf("the writer does not give\n%s\nbut\n%s", sentence, &written)
			}
		}
	}
}
