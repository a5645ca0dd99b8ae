package parser

import (
	"context"
	"fmt"
	"strings"
	"sync"
	"testing"

	"github.com/bko/bko/bko"
	"github.com/bko/bko/dl"
)

const pets = `rex in Dog
ann owns rex
owns range Dog
age range xsd:integer
dataProperty nick
Fever subClassOf Sign
P(Weather = rain | Age = <5, "[W] pH Level" = "Less than 6.0", Band = "(1,999, 20]") = 0.5`

func atomsText(p *Printer, atoms []dl.Atom) string {
	texts := make([]string, len(atoms))
	for i, a := range atoms {
		texts[i] = p.Atom(a)
	}
	return strings.Join(texts, ", ")
}

func TestQuestions(t *testing.T) {
	o := mustRead(t, vocabularies, pets)
	resolver, before := NewResolver(o), o.Terms.Len()
	var group sync.WaitGroup
	for text, want := range map[string]string{
		"rex in Pet, tom not in Pet?":            "rex in Pet, tom not in Pet",
		"P(?x in ?c, ?c subClassOf Dog)":         "?x in ?c, ?c subClassOf Dog",
		"ann ?r http://example.org/rex":          "ann ?r rex",
		"?x in http://zoo.example/terms#Cat":     "?x in zoo:Cat",
		"rex in 'very red' and owns some dog":    "rex in PATO_1 and owns some Dog",
		"Dog disjointWith Sign":                  "Dog subClassOf not Sign",
		"Dog ≡ Sign":                             "Dog subClassOf Sign, Sign subClassOf Dog",
		"Weather":                                "Weather = ?state",
		"Weather, Age":                           "Weather = ?state, Age = ?state2",
		"Dog":                                    "?x in Dog",
		"?v = ?s":                                "?v = ?s",
		"Weather=rain,Age=<5, X=>=7.5, Y = 12+":  "Weather = rain, Age = <5, X = >=7.5, Y = 12+",
		"Weather != rain":                        "not Weather = rain",
		"[W] pH Level=Less than 6.0":             "'[W] pH Level' = 'Less than 6.0'",
		"[W] pH Level":                           "'[W] pH Level' = ?state",
		"Band = (1,999, 20]":                     "Band = '(1,999, 20]'",
		"?x age ?a, ?a = 18, ?a<20":              "?x age ?a, ?a == 18, ?a < 20",
		`ann owns "rex", ann owns 7, ann nick A`: `ann owns rex, ann owns '7', ann nick "A"`,
		"rex in Cat":                             "Cat could be ex:Cat or zoo:Cat; write the one that you mean\n  rex in Cat\n         ^",
		"rex in":                                 "expected a class after `in`, but found the end of the line\n  rex in\n        ^",
		" ":                                      "the question is empty; questions look like `rex in Pet` or `?x in Pet`",
	} {
		group.Go(func() {
			terms := o.Terms.Fork()
			atoms, err := resolver.Question(text, terms)
			got := atomsText(resolver.Printer(terms, ShortNames), atoms)
			if err != nil {
				got = err.Error()
			}
			if got != want {
				t.Errorf("%q:\ngot  %s\nwant %s", text, got, want)
			}
		})
	}
	group.Wait()
	if o.Terms.Len() != before {
		t.Error("a question added to the ontology's terms")
	}
}

func TestPrintedLabels(t *testing.T) {
	o := mustRead(t, vocabularies)
	atoms, err := NewResolver(o).Question("rex in PATO:1", o.Terms)
	if got := atomsText(NewResolver(o).Printer(o.Terms, Labels), atoms); err != nil || got != "rex in 'very red'" {
		t.Errorf("got %s, %v", got, err)
	}
}

func TestFind(t *testing.T) {
	o := mustRead(t, vocabularies)
	got, err := NewResolver(o).Find(o.Terms, "Keeper", bko.Role)
	if err != nil || o.Terms.Text(got) != "http://zoo.example/terms#Keeper" {
		t.Errorf("got %s, %v", o.Terms.Text(got), err)
	}
}

func TestClassify(t *testing.T) {
	for text, want := range map[string]Entry{
		" # note":                      {},
		"rex in Dog":                   {Kind: StatementEntry},
		"P(rex in Dog) = 0.7":          {Kind: StatementEntry},
		"rex in {a":                    {Kind: StatementEntry},
		"P(Weather = rain)?":           {QuestionEntry, "Weather = rain", ""},
		"P(a in A, b in B | 'c|' r d)": {QuestionEntry, "a in A, b in B", "'c|' r d"},
		"source vet {\nrex in {rex}":   {Kind: UnfinishedEntry},
		"source vet {\nrex in Dog\n}":  {Kind: StatementEntry},
	} {
		if got := Classify(text); got != want {
			t.Errorf("%q: got %+v, want %+v", text, got, want)
		}
	}
}

func TestAdd(t *testing.T) {
	o := mustRead(t, vocabularies)
	resolver, at := NewResolver(o), bko.Origin{File: o.AddFile("prompt"), Line: 7}
	for _, text := range []string{
		"ex:tom in Dog", "tom owns rex", "has equivalentTo owns", `label tom "Big Tom"`, "source vet reliability 2 {\n'Big Tom' in Calm\n}",
	} {
		if err := resolver.Add(context.Background(), text, at); err != nil {
			t.Fatal(err)
		}
	}
	if got, want := statements(o), "equivalentProperties(has, owns); ex:tom in ex:Dog; ex:tom owns ex:rex; ex:tom in Calm [vet 2]"; got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
	before, terms := written(t, o), o.Terms.Len()
	for text, want := range map[string]string{
		"source new {\nnew in New\nrex in Cat\n}": "prompt:9:8: Cat could be",
		"P(s in A | s in B) = 0.5":                "prompt:7:3: s is read as one individual",
		`import "x"`:                              "prompt:7:8: other files",
	} {
		if err := resolver.Add(context.Background(), text, at); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", text, err, want)
		}
	}
	if written(t, o) != before || o.Terms.Len() != terms {
		t.Error("a refused entry changed the ontology")
	}
}

func TestCases(t *testing.T) {
	o := mustRead(t, vocabularies, pets)
	resolver := NewResolver(o)
	for text, want := range map[string]string{
		"individual,class\na,Fever\nb,not dog\na,Sign\nc,":                     "a@2: a in Fever, a in Sign; b@3: b not in Dog; c@5: ",
		"Title\nPatient;Class;Observed\na;Fever;FALSE\na;Sign;NA\nb;Fever;1":   "a@3: a not in Fever; b@5: b in Fever",
		"subject,role,object\na,owns,rex\na,age,4\na,rdf:type,Fever\na,owns,7": "a@2: a owns rex, a age 4, a in Fever, a owns '7'",
		"case,variable,state\n1,Age,<5":                                        "1@2: Age = <5",
		"name,Fever,Weather,nick\na,yes,rain,Al\nb,0,,":                        `a@2: a in Fever, Weather = rain, a nick "Al"; b@3: b not in Fever`,
		"Weather,Age\nrain,<5\nNA,<5":                                          "1@2: Weather = rain, Age = <5; 2@3: Age = <5",
		"id,Fever\na,maybe\nb,no\n,no":                                         `t:2: the column "Fever" needs true, false or nothing, but has "maybe"; b@3: b not in Fever; t:4: the column "id" is empty`,
		"individual,class,status\na,Fever,absent":                              "t:2: if the column \"status\" says whether an observation holds, call it `value`; otherwise remove it",
		"Wether,Age\nrain,<5\nrain,<5":                                         `t:3: the column "Wether" is no class`,
		"id,Fevre\na,yes":                                                      `t:1: the column "Fevre" is no class`,
		"individual,class\n":                                                   "t: the table has a header but no cases",
	} {
		terms := o.Terms.Fork()
		cases, err := resolver.ReadCases(context.Background(), strings.NewReader(text), "t", terms)
		var parts []string
		for _, c := range cases {
			if parts = append(parts, fmt.Sprintf("%s@%d: %s", c.Name, c.Line, atomsText(resolver.Printer(terms, ShortNames), c.Observations))); c.Err != nil {
				parts[len(parts)-1] = c.Err.Error()
			}
		}
		if got := strings.Join(parts, "; "); got != want && (err == nil || !strings.HasPrefix(err.Error(), want)) {
			t.Errorf("%q:\ngot  %s, %v\nwant %s", text, got, err, want)
		}
	}
}

func FuzzQuestion(f *testing.F) {
	for _, line := range plainLines {
		f.Add(line)
	}
	f.Add("id,Fever,Weather,age\na,yes,rain,4")
	o := mustRead(f, vocabularies, pets)
	resolver := NewResolver(o)
	f.Fuzz(func(t *testing.T, text string) {
		Classify(text)
		terms := o.Terms.Fork()
		if cases, err := resolver.ReadCases(context.Background(), strings.NewReader(text), "t", terms); (err == nil) == (len(cases) == 0) {
			t.Fatalf("got %v and %v", cases, err)
		}
		atoms, err := resolver.Question(text, terms)
		if (err == nil) == (len(atoms) == 0) {
			t.Fatalf("got %v and %v", atoms, err)
		}
		for _, a := range atoms {
			if a.Subject == dl.None || a.Predicate == dl.None || a.Object == dl.None {
				t.Fatalf("got the incomplete atom %v", a)
			}
		}
	})
}
