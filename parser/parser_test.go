package parser

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"testing"

	"github.com/bko/bko/bko"
	"github.com/bko/bko/dl"
)

// tables serves the files of table blocks from memory.
type tables struct {
	noFiles
	o     *bko.Ontology
	texts map[string]string
}

func (t tables) Open(path string, _ bko.Origin) (io.ReadCloser, bko.FileID, error) {
	text, ok := t.texts[path]
	if !ok {
		return nil, 0, errors.New("no such file")
	}
	return io.NopCloser(strings.NewReader(text)), t.o.AddFile(path), nil
}

// read reads texts as the files a.bko, b.bko and so on. One that starts with
// "csv:" is a table of assertions, and one that starts with "t.csv:" is for table blocks.
func read(texts ...string) (*bko.Ontology, error) {
	o := bko.NewOntology()
	files := tables{o: o, texts: map[string]string{}}
	r := NewReader(o, files)
	for i, text := range texts {
		var err error
		if rows, ok := strings.CutPrefix(text, "t.csv:"); ok {
			files.texts["t.csv"] = rows
		} else if rows, ok := strings.CutPrefix(text, "csv:"); ok {
			err = r.ReadAssertions(context.Background(), strings.NewReader(rows), o.AddFile("a.csv"))
		} else {
			err = r.Read(context.Background(), strings.NewReader(text), o.AddFile(string(rune('a'+i))+".bko"))
		}
		if err != nil {
			return nil, err
		}
	}
	return o, r.Finish()
}

func mustRead(t testing.TB, texts ...string) *bko.Ontology {
	t.Helper()
	o, err := read(texts...)
	if err != nil {
		t.Fatalf("%q: %v", texts, err)
	}
	return o
}

// statements renders the axioms, rules and notices of o, with IRIs prefixed.
func statements(o *bko.Ontology) string {
	p := newPrinter(nil, o.Terms, fullNames, o.Prefixes)
	var out []string
	add := func(text string, origin bko.Origin) {
		if source := o.Sources[origin.Source]; origin.Source != bko.CommonGround {
			text += fmt.Sprintf(" [%s %v]", source.Name, source.Reliability)
		}
		out = append(out, text)
	}
	for _, a := range o.Axioms {
		add(p.Axiom(a), a.Origin)
	}
	for _, r := range o.Rules {
		add(p.Rule(r), r.Origin)
	}
	for _, notice := range o.Notices {
		out = append(out, fmt.Sprintf("%s: %s", o.Position(notice.Origin), notice.Message))
	}
	return strings.Join(out, "; ")
}

func check(t *testing.T, want string, texts ...string) {
	t.Helper()
	o, err := read(texts...)
	if err != nil {
		t.Errorf("%q: %v", texts, err)
	} else if got := statements(o); got != want {
		t.Errorf("%q:\ngot  %s\nwant %s", texts, got, want)
	}
}

// plainLines are written as the printer writes them.
var plainLines = []string{
	"Dog subClassOf Mammal", "Cat disjointWith Dog", "Owner equivalentTo Person and owns some Animal",
	"owns some Dog subClassOf not (Sad or Bored)", "A subClassOf (r min 2 and r max 3 B) or inverse r exactly 1 (s Self)",
	"A equivalentTo {a, b} and r value c and s only Nothing", "owns domain Person", "a o b subPropertyOf c", "o o o subPropertyOf inverse o",
	"owns inverseOf ownedBy", "transitive partOf", "inverseFunctional inverse r", "Pet disjointUnionOf (Cat, Dog)", "Person hasKey (ssn, name)",
	"disjointClasses(A, B, C)", "equivalentProperties(p, q)", "differentIndividuals(a, b, c)",
	`age range xsd:integer[>= 0, < 150]`, `A subClassOf code some xsd:string[xsd:pattern "a{3}\\d"]`, "A subClassOf size some {1, 2}",
	"?x in Dog, ?x age ?a, ?a >= 18 -> ?x in Old", "?x in Dog, ?x in Cat ->", "P(?x owns ?y -> ?y in Pet) = 0.5",
	"rex in Dog", "tom not in Dog", "ann owns rex", "not ann owns tom", "ann age 42", "ann weight -6.5", `ann name "Ann \"A\""@en`,
	`ann born "2000-01-02"^^xsd:date`, "ann married true", "a sameAs b", "a differentFrom b", "_:b owns rex", "rex in Dog or Cat",
	"P(rex in Calm | rex in Dog, ann owns rex) = 0.9", "P(?x in Pet | ?x in Dog, unless ?x in Wild) = 0.8", "P(?x in Pet | unless ?x in Wild) = 1",
	"P(Dog subClassOf Pet) = 0.6", "P(transitive r) = 4 of 5", "P(Weather = rain | Season = winter) = 0.6", "Weather = rain", "P(Weather = rain) = 1",
	"P(Age = <5 | CO2 = >=7.5, Xray = Asy/Patch, N = 7.0, T = true, U = Transp.) = 1e-20", "P(?x in A | ?x r ?y, ?x != ?y) = 0",
	"Source subClassOf Table", "source in Class", "Table equivalentTo {a}", "max in Value", "functional in Style", "P in P", "vote for import",
	"sensor value 42", "P(sensor max 3 | sensor value high, not sensor min 1) = 0.5", "o'brien in 'c#'", "'in' in 'or'", "собака in 动物",
}

func TestPlainLines(t *testing.T) {
	for _, line := range plainLines {
		check(t, line, line)
	}
}

func TestOtherSpellings(t *testing.T) {
	for text, want := range map[string]string{
		"P(Pet | Dog) = 80%":                                                   "P(?x in Pet | ?x in Dog) = 0.8",
		"p(not Flies|Bird and Big,owns some Ice)=7/10":                         "P(?x not in Flies | ?x in Bird and Big, ?x in owns some Ice) = 0.7",
		"P(Italian | livesIn value rome unless Pope)=.7":                       "P(?x in Italian | ?x in livesIn value rome, unless ?x in Pope) = 0.7",
		"P(Pet) = 1e-1":                                                        "P(?x in Pet) = 0.1",
		"P(a ∈ C | b ∉ ¬D ⊓ E) = 0,6":                                          "P(a in C | b not in not D and E) = 0.6",
		"A⊑B⊔⊥ # note\r\nA ≡ C#note\rA ⊆ ⊤":                                    "A subClassOf Nothing or B; A equivalentTo C; A subClassOf Thing",
		"P(((rex in (Dog))) | ((a r b), (not (c in D)))) = 70 %":               "P(rex in Dog | a r b, c not in D) = 0.7",
		"((A) SUBCLASSOF ((inverse (r)) SOME (B)))":                            "A subClassOf inverse r some B",
		"not tom in Dog, ann not owns tom":                                     "tom not in Dog; not ann owns tom",
		`P("[W] pH Level" = "Less than 6.0") = 0.1`:                            "P('[W] pH Level' = 'Less than 6.0') = 0.1",
		"\uFEFF‘Crohn’s\u00A0disease’\u00A0in “Cafe\u0301”":                    `'Crohn\'s disease' in Café`,
		"c# in Language":                                                       "'c#' in Language",
		"gun range 100\nage range integer":                                     "age range xsd:integer; gun 'range' 100",
		"P(?x in A | ?x age ?a, ?a = 18, ?a≤20) = 1":                           "P(?x in A | ?x age ?a, ?a == 18, ?a <= 20) = 1",
		"differentIndividuals(a, b)":                                           "a differentFrom b",
		"a r b\nq equivalentTo p\np ⊑ r":                                       "equivalentProperties(q, p); p subPropertyOf r; a r b",
		"transitive knows\n1 knows 2\n1 knows \"Bo B\"":                        "transitive knows; '1' knows '2'; '1' knows 'Bo B'",
		"dataProperty nick\nann nick Annie":                                    `ann nick "Annie"`,
		"Adult equivalentTo integer[>= 18]\nage range Adult\nann age 42":       "Adult equivalentTo xsd:integer[>= 18]; age range Adult; ann age 42",
		"source vet {\na in A\n}\nsource vet reliability 3 { b in {b} }":       "a in A [vet 3]; b in {b} [vet 3]",
		"Dog subClasOf Pet":                                                    "Dog subClasOf Pet; a.bko:1: subClasOf is read as a role; did you mean the keyword `subClassOf`?",
		"individual s\nP(s in A | s in B) = 1\nP(t in A | t in B) = 1\nt in B": "P(s in A | s in B) = 1; P(t in A | t in B) = 1; t in B",
	} {
		check(t, want, text)
	}
}

func TestErrors(t *testing.T) {
	for text, want := range map[string]string{
		"P(rex in Dog) = 1.5":              "a.bko:1:17: the probability 1.5 is not between 0 and 1\n  P(rex in Dog) = 1.5\n                  ^",
		"P(rex in Dog) = 70":               "1:17: the probability 70 is above 1; for a percentage write 70%",
		"P(rex in Dog) = 6 of 5":           "1:17: in the count 6 of 5",
		"P(rex in Dog) = 1,000 of 2,000":   "is not a count",
		"P(rex in Dog) = NaN":              "is not a number",
		"P(rex in Dog) =":                  "1:16: expected a probability after `=`",
		"P(rex in Dog)":                    "1:14: expected `=` and a probability",
		"P(rex in Dog) 0.7":                "1:15: expected `=` and a probability after `)`",
		"P(rex in Dog = 0.7":               "1:14: expected `)` before `=`",
		"P(rex in Dog | ) = 0.7":           "1:16: expected a condition after `|`",
		"P(a in A, b in B) = 0.7":          "a rule has one conclusion",
		"P(rex in Pet | Dog) = 0.7":        "not about ?x",
		"P(A subClassOf B | a in C) = 0.7": "an axiom cannot be part of a rule",
		"P(?a > 3 | b r ?a) = 0.7":         "a comparison can only be a condition",
		"P(a in ?c) = 0.7":                 "1:8: ?c stands where a name is needed",
		"é in (Dog and":                    "1:14: expected a class after `and`, but found the end of the line",
		"rex in Dog)":                      "1:11: `)` closes nothing",
		"rex in Dog.":                      "1:11: unexpected `.`",
		"rex in Big Dog":                   "1:12: unexpected `Dog`; put a name with spaces in quotes",
		"P(a in A and b in B) = 1":         "1:16: unexpected `in`; `and` joins classes",
		"rex in Dog = 0.7":                 "1:12: unexpected `=`; to give a statement a probability",
		"rex Dog":                          "1:8: the statement stops short after `Dog`",
		"owns some Dog":                    "1:1: this is not a statement",
		"'rex in Dog":                      "1:1: this quote is never closed",
		"Dog SubClassOf: Pet":              "1:5: `SubClassOf:` ends in a colon",
		"A subClassOf r min -1":            "1:20: `min` needs a whole number",
		"prefix ex: example":               "write it like `prefix ex: <http://example.org/>`",
		"source vet reliability 0 {\n}":    "1:24: a reliability is a number above 0",
		"source vet {\na in A":             "1:1: this block is never closed",
		"source a {\nsource b {\n}\n}":     "2:1: a source cannot stand inside another",
		"source a reliability 1 {}\nsource a reliability 2 {}": "2:22: the source a already has the reliability 1",
		"vote all\nvote variable":                              "2:6: a.bko:1 says `vote all`",
		"a in\nb in B\n}":                                      "^\na.bko:3:1: `}` closes nothing",
		"caf\xe9 in Place":                                     "1:4: this is not UTF-8",
		"P(s ∈ Pet | s ∈ Dog) = 0.8\nP(s in A | s in Pet) = 1": "1:3: s is read as one individual, about which nothing else is said; write ?s",
		"a in " + strings.Repeat("r some {a, b} some ", 1000):  "at most 1000 levels of nesting",
		strings.Repeat("x\n", 100):                             "stopped after 20 errors",
	} {
		if _, err := read(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.60q:\ngot  %v\nwant %s", text, err, want)
		}
	}
}

const vocabularies = `prefix ex: <http://example.org/>
prefix zoo: <http://zoo.example/terms#>
prefix obo: <http://purl.obolibrary.org/obo/>
names owl
class ex:Dog, ex:Cat, zoo:Cat, ex:Keeper, obo:PATO_1
objectProperty zoo:Keeper
individual ex:rex
label obo:PATO_1 "very red"
label ex:Dog "dog"
`

func TestNamesFindEntitiesInAnyOrder(t *testing.T) {
	for text, want := range map[string]string{
		"rex in Dog and Calm":                                "ex:rex in ex:Dog and Calm",
		"ex:tom in zoo:Cat\ntom r rex":                       "ex:tom in zoo:Cat; ex:tom r ex:rex",
		"rex Keeper ann\nann in Keeper":                      "ex:rex zoo:Keeper ann; ann in ex:Keeper",
		"a in 'very red'\nb in PATO:1":                       "a in obo:PATO_1; b in obo:PATO_1",
		"dog in dog":                                         "dog in ex:Dog",
		"a in no:such":                                       "a in no:such",
		"Dog = rex":                                          "Dog = rex",
		"label rex \"Rex I\"\n'Rex I' in A":                  "ex:rex in A",
		"csv:individual,class\nrex,<http://example.org/Dog>": "ex:rex in ex:Dog",
	} {
		check(t, want, vocabularies, text)
		if o := mustRead(t, text, vocabularies); statements(o) != strings.Replace(want, "ex:Dog and Calm", "Calm and ex:Dog", 1) {
			t.Errorf("%q read first gave %s", text, statements(o))
		}
	}
	_, err := read("tom in Cat", vocabularies)
	if want := "a.bko:1:8: Cat could be ex:Cat or zoo:Cat"; err == nil || !strings.HasPrefix(err.Error(), want) {
		t.Errorf("got %v, want %s", err, want)
	}
}

func TestUniqueNames(t *testing.T) {
	o := mustRead(t, "rex in Dog\nnames owl\nex:tom in Dog", vocabularies)
	for name, want := range map[string]bko.Entity{"rex": bko.UniqueName, "tom": 0} {
		if got := o.Declared(o.Terms.IRI("http://example.org/"+name)) & bko.UniqueName; got != want {
			t.Errorf("%s: got %v, want %v", name, got, want)
		}
	}
	if word := o.Terms.Find(dl.Word, "rex"); o.Declared(word) != 0 {
		t.Error("the Word rex is still declared")
	}
}

func TestBlanksBelongToOneFile(t *testing.T) {
	check(t, "_:b in A; _:b in B; _:b_2 in C", "_:b in A\n_:b in B", "_:b in C")
}

func TestTableBlocks(t *testing.T) {
	const rows = "t.csv:Signs\nDisease Name;symptom;p;n;who\nin;c#;0,5;1,5;a\nflu;NA;1;2;b\nflu;not;25%;007;NA\n"
	check(t, "P(?x in 'c#' | ?x in 'in') = 0.5; P(?x in 'not' | ?x in flu) = 0.25; t.csv:4: this row's statement was left out for a missing value",
		rows, "table \"t.csv\" {\n  P(?x in {symptom} | ?x in {disease name}) = {p}\n}")
	check(t, `id_in size 1.5 [a 1]; id_in note "is in" [a 1]; id_flu size 2 [b 1]; id_flu note "is flu" [b 1]; t.csv:5: this row's statement was left out for a missing value`,
		rows, "table 't.csv' {\nsource {who} {\nid_{disease name} size {n}\nid_{disease name} note \"is {disease name}\"\n}\n}")
	check(t, "P(a in A) = 1 of 2 [s 1]", "t.csv:k,n\n1,2\n", `source s { table "t.csv" { P(a in A) = {k} of {n} } }`)
	for text, want := range map[string]string{
		"table 't.csv' {\nP(a in A) = {n}\n}": "t.csv:3: the probability 1,5 is not between 0 and 1 (for the statement at b.bko:2)",
		"table 't.csv' {\na in {symptoms}\n}": `t.csv:2: there is no column "symptoms" (did you mean "symptom"?)`,
		"table 'other.csv' {\na in {x}\n}":    "b.bko:1:7: no such file",
		"table 't.csv' {\n{who} in ?c\n}\n":   "b.bko:2:10: ?c stands",
	} {
		if _, err := read(rows, text); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%q:\ngot  %v\nwant %s", text, err, want)
		}
	}
}

func TestAssertionTables(t *testing.T) {
	check(t, "P(rex in Dog) = 0.7 [vet 2]; tom not in Dog; a.csv:3: this row's statement was taken as certain for an empty probability",
		"csv:Source;Class;Individual;Probability\nvet;Dog;rex;0,7\n;not Dog;tom;\n", "source vet reliability 2 {}")
	check(t, `A subClassOf B; ann age 42; ann code '007'; ann in Person; a sameAs b; a.csv:1: the column "note" is not used`,
		"csv:subject,role,object,note\nann,age,42\nann,code,007\nann,rdf:type,Person\na,sameAs,b\nA,subClassOf,B\n")
	check(t, `born range xsd:date; '1' knows '2'; '1' born "2000-01-02"^^xsd:date; P(?x in S | ?x knows ?y, ?y in S) = 0.2`,
		"csv:subject,role,object\n1,knows,2\n1,born,2000-01-02\n", "P(?x in S | ?x knows ?y, ?y in S) = 0.2\nborn range xsd:date")
	check(t, `a in Dog; b in dog; a.csv:3: the class "dog" is not the "Dog" of an earlier row; names differ unless they are spelt alike`,
		"csv:individual,class\na,Dog\nb,dog")
	check(t, `version range xsd:string; transitive follows; a version "1.10"; '1.20' follows '1.10'`,
		"csv:subject,role,object\na,version,1.10\n", "version range string\ntransitive follows\n1.20 follows 1.10")
	for text, want := range map[string]string{
		"csv:individual,class,prob\na,A,0.5":        `a.csv:1: if the column "prob" holds the probabilities`,
		"csv:individual,class,probability\na,A,two": `a.csv:2: "two" is not a number`,
		"csv:individual,klass\na,A":                 `a.csv:1: there is no column "class" (did you mean "klass"?)`,
	} {
		if _, err := read(text); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%q:\ngot  %v\nwant %s", text, err, want)
		}
	}
}

func TestExamplesInTheManual(t *testing.T) {
	page, err := os.ReadFile("../docs/language.md")
	if err != nil {
		t.Fatal(err)
	}
	for _, part := range strings.Split(string(page), "```bko\n")[1:] {
		example, _, _ := strings.Cut(part, "```")
		example = strings.NewReplacer("frequencies.tsv", "t.csv", "import ", "# ").Replace(example)
		checkRoundTrip(t, mustRead(t, "t.csv:disease,symptom,frequency,code,name\nFlu,Fever,0.9,J11,influenza", example))
	}
}

func BenchmarkRead(b *testing.B) {
	var text strings.Builder
	for i := range 200_000 {
		fmt.Fprintf(&text, "P(i%d in C%d) = 0.%03d\n", i/2, i%10, i%1000)
	}
	for b.Loop() {
		mustRead(b, text.String())
	}
}

func BenchmarkReadAssertions(b *testing.B) {
	var text strings.Builder
	text.WriteString("csv:individual\tclass\tprobability\n")
	for i := range 1_000_000 {
		fmt.Fprintf(&text, "student%d\tC%d\t0.%03d\n", i/2, i%10, i%1000)
	}
	for b.Loop() {
		mustRead(b, text.String())
	}
}

func BenchmarkGrammar(b *testing.B) {
	for b.Loop() {
		buildGrammar[statementNode]()
	}
}
