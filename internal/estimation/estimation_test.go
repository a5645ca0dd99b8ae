package estimation

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/bko/bko/estimate/urns"
	"github.com/bko/bko/reasoner"
)

type job interface {
	Run(context.Context) (Result, error)
}

func run(t *testing.T, j job) Result {
	t.Helper()
	result, err := j.Run(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func file(t *testing.T, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "input")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func tableOf(t *testing.T, rows ...string) Input {
	t.Helper()
	return Input{Tables: []string{file(t, strings.Join(rows, "\n"))}}
}

func rulesOf(t *testing.T, j job) string {
	t.Helper()
	var text strings.Builder
	if err := run(t, j).WriteRules(&text); err != nil {
		t.Fatal(err)
	}
	return text.String()
}

func compile(t *testing.T, text string) *reasoner.Model {
	t.Helper()
	model, err := reasoner.Parse(t.Context(), "rules.bko", text, reasoner.Options{})
	if err != nil {
		t.Fatalf("%v\n%s", err, text)
	}
	return model
}

func ask(t *testing.T, model *reasoner.Model, query reasoner.Query) *reasoner.Result {
	t.Helper()
	result, err := model.Query(t.Context(), query)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func quoted(name string) string {
	return "'" + strings.NewReplacer(`\`, `\\`, `'`, `\'`).Replace(name) + "'"
}

func extractionsJob(model Model) Extractions {
	job := Extractions{Model: model, Settings: urns.UsualSettings(), Scale: UsualScale}
	job.Settings.Cutoff = 0
	return job
}

func randomRows(random *rand.Rand, rows int, columns ...[]string) (lines []string) {
	for range rows {
		var cells []string
		for _, values := range columns {
			cells = append(cells, values[min(random.IntN(len(values)), random.IntN(len(values)))])
		}
		lines = append(lines, strings.Join(cells, ","))
	}
	return lines
}

// The values make for shared names, missing cells, two spellings and empty combinations.
func randomEvents(random *rand.Rand, rows int) []string {
	return randomRows(random, rows,
		[]string{"theft", "Theft", "fire", "other", "NA", "flood"}, []string{"north", "south", "other", ""}, []string{"yes", "no"})
}

const eventsHeader = "type,region,night"

func TestReasonerGivesEveryCellItsNumbers(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for round := range 60 {
		rows := slices.Concat([]string{eventsHeader, "theft,north,yes"}, randomEvents(random, random.IntN(1+round)))
		job := Categories{Input: tableOf(t, rows...), Outcome: "type", By: []string{"region", "night"}, Open: round%3 > 0, JointOnly: round%7 == 6}
		if round%3 == 2 {
			job.Concentration = []float64{0.2, 1, 3.5}[random.IntN(3)]
		}
		if round%4 == 3 {
			job.Class = "Event"
		}
		r, model := run(t, job).(*categoriesResult), compile(t, rulesOf(t, job))
		for _, c := range r.Cells {
			query := reasoner.Query{Evidence: reasoner.Evidence{Assume: []string{"e in " + map[bool]string{true: "Thing", false: job.Class}[job.Class == ""]}}}
			for i, classes := range r.classes.values[1:] {
				if c.place[i] != missing {
					query.Assume = append(query.Assume, "e in "+quoted(classes[c.place[i]]))
				}
			}
			for _, k := range c.Categories {
				query.Questions = append(query.Questions, "e in "+quoted(k.Class))
			}
			unknown := 0.0
			if c.Unseen != nil {
				unknown = c.Unseen.Mean
			}
			result := ask(t, model, query)
			for i, k := range c.Categories {
				want := (k.Count + 1) / (c.Observations + float64(max(len(c.Categories), 2)))
				if job.Open {
					want = k.Count / (c.Observations + c.Concentration)
				}
				if a := result.Answers[i]; math.Abs(a.True-want)+math.Abs(k.Mean-want)+math.Abs(a.Unknown-unknown)+result.Contradiction > 1e-9 {
					t.Fatalf("%v, %s: true %v and unknown %v, reported %v; want %v and %v\n%s", c.Given, k.Name, a.True, a.Unknown, k.Mean, want, unknown, rulesOf(t, job))
				}
			}
		}
	}
}

func TestCredibleIntervalsAreThoseReported(t *testing.T) {
	for _, job := range []Categories{{}, {Open: true, Concentration: 2}, {Open: true}} {
		job.Input, job.Outcome = tableOf(t, "type,count", "a,12", "b,5", "c,1"), "type"
		answers := ask(t, compile(t, rulesOf(t, job)+"e in Thing"), reasoner.Query{Questions: []string{"e in a", "e in b", "e in c"}, Draws: 2000}).Answers
		for i, k := range run(t, job).(*categoriesResult).Cells[0].Categories {
			if got := answers[i].Credible; math.Abs(got[0]-k.Interval[0]) > 0.02 || math.Abs(got[1]-k.Interval[1]) > 0.02 {
				t.Errorf("open %v, %s: %.3f from the reasoner, %.3f reported", job.Open, k.Name, *got, k.Interval)
			}
		}
	}
}

func TestAddingABatchEqualsAllTheData(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	extractions := randomRows(random, 80, strings.Fields("a B b c d e f g h i j"), []string{"City", "Town"}, []string{"p", "q"}, []string{"1", "2", "9"})
	var facts []string
	for i := range 30 {
		facts = append(facts, fmt.Sprintf("P(i%d in %s) = 0.%d\ni%[1]d coat %[4]s\nP(i%[1]d in Pet | i%[1]d in Dog) = 0.5", i,
			[]string{"Dog", "Pug", "Cat"}[random.IntN(3)], 1+random.IntN(9), []string{"red", "<http://example.org/grey>"}[random.IntN(2)]),
			fmt.Sprintf("i%d in Animal\ni%[1]d size %s", i, []string{"3", `"big"@en`, "2.5", `"x y"`}[random.IntN(4)]))
	}
	rules := func(skip bool) func([]string, []string) job {
		return func(rows, from []string) job {
			model := compile(t, "Pug subClassOf Dog\nDog disjointWith Cat\nCat subClassOf not Pet\n"+strings.Join(rows, "\n"))
			return Rules{Input: Input{From: from}, Model: model, SkipMissing: skip}
		}
	}
	for name, c := range map[string]struct {
		rows []string
		job  func(rows, from []string) job
	}{
		"categories": {randomEvents(random, 80), func(rows, from []string) job {
			in := Input{Tables: tableOf(t, append([]string{eventsHeader}, rows...)...).Tables, From: from}
			return Categories{Input: in, Outcome: "type", By: []string{"region", "night"}, Open: true}
		}},
		"extractions": {extractions, func(rows, from []string) job {
			job := extractionsJob(Urns)
			job.Input = Input{Tables: tableOf(t, append([]string{"label,class,pattern,count"}, rows...)...).Tables, From: from}
			return job
		}},
		"rules": {facts, rules(false)}, "rules that skip": {facts, rules(true)},
	} {
		earlier := file(t, rulesOf(t, c.job(c.rows[:20], nil)))
		if added, all := rulesOf(t, c.job(c.rows[20:], []string{earlier})), rulesOf(t, c.job(c.rows, nil)); added != all {
			t.Errorf("%s: adding gives\n%s\nand all the data\n%s", name, added, all)
		}
	}
}

func TestAwkwardTermsLoadAgain(t *testing.T) {
	terms := []string{"c#", "in", "or", "o'brien", "not", "Thing", "nothing", "?x", "a b", "x = y", "P(a)", `back\slash`, "12", "1e3", "true",
		"ex:a", "<b>", "_:n", "東京", "é", "source", "a,b", `say "hi"`, "#", "=1+1", "unless", "{", "a.", "\x1b[0m", "c\u2028d"}
	var records [][]string
	for _, term := range terms {
		records = append(records, []string{term, term, "3"})
	}
	table := Input{Tables: []string{writeRecords(t, append([][]string{{"label", "class", "count"}}, records...))}}
	extractions := extractionsJob(NoisyOr)
	extractions.Input = table
	var got []string
	for _, a := range ask(t, compile(t, rulesOf(t, extractions)), reasoner.Query{Questions: []string{"?x in ?c"}}).Answers {
		if parts := a.Statement.Parts(); parts.Individual == parts.Class && a.True == 0.999 {
			got = append(got, parts.Class.ID)
		}
	}
	for _, term := range terms {
		if !slices.Contains(got, tidied(term)) {
			t.Errorf("%q did not come back", term)
		}
	}
	categories := rulesOf(t, Categories{Input: table, Outcome: "label"})
	if answers := ask(t, compile(t, categories+"e in Thing"), reasoner.Query{Questions: []string{"e in ?c"}}).Answers; len(answers) != len(terms) {
		t.Errorf("%d of %d categories came back", len(answers), len(terms))
	}
}

func TestTableAsItIsReallySaved(t *testing.T) {
	r := run(t, Categories{Outcome: "status", Input: tableOf(t,
		"description,status", "\"two\nlines\",Steaming", "x,steaming", "\"a, \"\"b\"\"\n\nc\",Steaming", "x,NA", "x,", "x,At  anchor", "x,at\u00a0anchor", "x,Cafe\u0301", "x,CAFÉ", "x,Café", "x,Ｃａｆé", "x,Steaming.",
	)}).(*categoriesResult)
	got := map[string]float64{}
	for _, k := range r.Cells[0].Categories {
		got[k.Name] = k.Count
	}
	if want := map[string]float64{"Steaming": 4, "At anchor": 2, "Café": 4}; !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
	if !slices.Contains(r.Notices, "2 observations with a missing status: left out") {
		t.Errorf("notices: %q", r.Notices)
	}
}

func TestRowOfTotals(t *testing.T) {
	for rows, want := range map[string]float64{"a,2\nb,3\nTotal,5": 5, "partial,2\nnone,3\ntotal,4": 9} {
		if got := run(t, Categories{Outcome: "loss", Input: tableOf(t, "loss,n", rows)}).(*categoriesResult).Cells[0].Observations; got != want {
			t.Errorf("%q: %v observations, want %v", rows, got, want)
		}
	}
}

func TestBadTables(t *testing.T) {
	categories := func(rows ...string) job { return Categories{Input: tableOf(t, rows...), Outcome: "type"} }
	extractions := func(rows ...string) job {
		job := extractionsJob(Urns)
		job.Input = tableOf(t, rows...)
		return job
	}
	from := func(text string) job { return Categories{Input: Input{From: []string{file(t, text)}}, Outcome: "type"} }
	wide := []string{"type,a,b,c"}
	for i := range 200 {
		wide = append(wide, fmt.Sprintf("t,%d,%[1]d,%[1]d", i))
	}
	for want, j := range map[string]job{
		`input:1: there is no column "type" (did you mean "typo"?)`: categories("typo,count", "a,1"),
		`input:3: in the column "count", the count -2 is negative`:  categories("type,count", "a,1", "b,-2"),
		`input:2: in the column "count", 0.5 is not a whole number`: categories("type,count", "a,0.5"),
		`input:2: the count in the column "count" is missing`:       categories("type,count", "a,NA"),
		`the count 1e+13 is above the limit`:                        categories("type,count", "a,1e13"),
		`input: the table is empty`:                                 categories(""),
		`input:1: the table is empty: it has a header but no rows`:  categories("type,count"),
		`the column "type" has only missing values`:                 categories("type,count", "NA,3"),
		`2.000 is not a whole number`:                               categories("type,count", "a,2.000"),
		`every count is 0`:                                          categories("type,count", "a,0"),
		`the column "Type" is named twice`:                          Categories{Input: tableOf(t, "type,x", "a,b"), Outcome: "type", By: []string{"Type"}},
		`--joint-only`:                                              Categories{Input: tableOf(t, wide...), Outcome: "type", By: []string{"a", "b", "c"}},
		`input:2: in the column "day", "01/02/2024" is not a date`:  Categories{Input: tableOf(t, "type,day", "a,01/02/2024"), Outcome: "type", Period: "day", Per: Year},
		`no cell has observations in two successive periods`:        Categories{Input: tableOf(t, "type,year", "a,2024"), Outcome: "type", Period: "year"},
		`input:1: there is no column "class"`:                       extractions("label,count", "a,3"),
		`input:2: there is no column "count"; use --count "times"`:  extractions("label,class,times", "a,B,3"),
		`input:2: in the column "count", the count -1 is negative`:  extractions("a,B,3", "b,B,-1"),
		`input:2: the pattern in the column "pattern" is missing`:   extractions("label,class,pattern", "a,B,"),
		`there are no counts in this file`:                          from("P(a in B) = 0.5"),
		"these counts are for `estimate proportion`":                from(`#: 0 "proportion" "" "outcome"`),
		`these counts are by colour, not by type`:                   from(`#: 0 "categories" "" "colour"`),
		`the file should end in 2 counts but has 1`:                 from("#: 2 \"categories\" \"\" \"type\"\n#: 1 \"a\""),
		`input:2: this line of counts is damaged`:                   from("#: 1 \"categories\" \"\" \"type\"\n#: 1 \"a"),
	} {
		if _, err := j.Run(t.Context()); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestCancelling(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := (Categories{Input: tableOf(t, "type", "a"), Outcome: "type"}).Run(ctx); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestOrderOfPeriods(t *testing.T) {
	for _, c := range []struct {
		rows, want string
		per        Unit
	}{
		{"10;9;11", "9;10;11", ""},
		{"week 10;Week 9", "Week 9;week 10", ""},
		{"Q1 2024;Q4 2023;Q2 2024", "Q4 2023;Q1 2024;Q2 2024", ""},
		{"2024-10;2024-9;2023-12", "2023-12;2024-9;2024-10", ""},
		{"Mar;Apr;May", "Mar;Apr;May", ""},
		{"02/01/2024;01/02/2024", "02/01/2024;01/02/2024", ""},
		{"2024-05-01T10:00;2024/1/31;2023-12-31 23:59", "2023-Q4;2024-Q1;2024-Q2", Quarter},
		{"2021-01-04;2021-01-03", "2020-W53;2021-W01", Week},
	} {
		table := tableOf(t, "type,when\na,"+strings.ReplaceAll(c.rows, ";", "\na,"))
		steps := run(t, Categories{Input: table, Outcome: "type", Period: "when", Per: c.per}).(*categoriesResult).Forecast.Steps
		got := steps[0].From
		for _, s := range steps {
			got += ";" + s.To
		}
		if got != c.want {
			t.Errorf("%s are put as %s, want %s", c.rows, got, c.want)
		}
	}
}

const birds = `Penguin subClassOf Bird
Kiwi subClassOf Bird and not Flies
functional diet
a in Bird; a in Flies; b in Bird; b in Flies; c in Bird; c in Flies; d in Bird; d in Flies; e in Bird
p in Penguin; q in Penguin; q not in Flies; k in Kiwi
a diet seeds; b diet seeds; p diet fish; q diet fish; k diet worms`

func TestRulesFromIndividuals(t *testing.T) {
	facts := strings.ReplaceAll(birds, "; ", "\n")
	for _, c := range []struct {
		skip            bool
		class, question string
		want            float64
	}{
		{false, "Bird", "new in Flies", 5.0 / 10},
		{false, "Penguin", "new in Flies", 1.0 / 4}, // 0 of 2 overrides 4 of 8
		{false, "Kiwi", "new in Flies", 0},
		{false, "Bird", "new diet seeds", 3.0 / 12}, // three diets and the unknown ones
		{false, "Penguin", "new diet fish", 3.0 / 5},
		{true, "Bird", "new in Flies", 5.0 / 8},
		{true, "Penguin", "new in Flies", 1.0 / 3},
		{true, "Bird", "new diet seeds", 3.0 / 8},
	} {
		job := Rules{Model: compile(t, facts), Classes: []string{"Bird", "Penguin", "Kiwi"}, Targets: []string{"Flies", "diet"}, SkipMissing: c.skip}
		axioms, _, _ := strings.Cut(facts, "a in Bird")
		query := reasoner.Query{Questions: []string{c.question}, Evidence: reasoner.Evidence{Assume: []string{"new in " + c.class}}}
		result := ask(t, compile(t, axioms+rulesOf(t, job)), query)
		if got := result.Answers[0].True; math.Abs(got-c.want) > 1e-9 || result.Contradiction > 0 {
			t.Errorf("%+v: got %v, leaving out %v\n%s", c, got, result.Contradiction, rulesOf(t, job))
		}
	}
}

// Rules for every pair of classes would feed each other, and no override would hold.
func TestRulesChosenUnaskedKeepTheirNumbers(t *testing.T) {
	members := func(n int, classes ...string) (facts string) {
		for i := range n {
			for _, class := range classes {
				facts += fmt.Sprintf("%s%d in %s\n", strings.Join(classes, "_"), i, class)
			}
		}
		return facts
	}
	flock := members(7, "Sparrow", "Flies") + members(1, "Sparrow") + members(3, "Penguin")
	pets := members(6, "Dog", "Pet") + members(2, "Dog") + members(2, "Cat", "Pet") + members(3, "Cat")
	for _, c := range []struct {
		axioms, facts, class, conclusion string
		want                             float64
	}{
		{"Penguin subClassOf Bird; Sparrow subClassOf Bird", flock, "Penguin", "Flies", 1.0 / 5},
		{"Penguin subClassOf Bird; Sparrow subClassOf Bird", flock, "Sparrow", "Flies", 8.0 / 10},
		{"Penguin subClassOf Bird; Sparrow subClassOf Bird; Bird subClassOf Animal", flock, "Bird", "Flies", 8.0 / 13},
		{"", pets, "Dog", "Pet", 7.0 / 10},
		{"Dog equivalentTo Hound", pets, "Hound", "Pet", 7.0 / 10},
		{"Dog subClassOf Animal; Cat subClassOf Animal", pets, "Dog", "Pet", 7.0 / 10},
		{"Dog subClassOf Animal; Cat subClassOf Animal; Pet subClassOf Animal", pets, "Dog", "Pet", 7.0 / 10},
		{"Dog subClassOf Animal; Cat subClassOf Animal; Cat disjointWith Dog", members(6, "Dog") + members(2, "Cat"), "Animal", "Dog", 7.0 / 10},
	} {
		axioms := strings.ReplaceAll(c.axioms, "; ", "\n") + "\n"
		rules := rulesOf(t, Rules{Model: compile(t, axioms+c.facts)})
		query := reasoner.Query{Questions: []string{"new in " + c.conclusion}, Evidence: reasoner.Evidence{Assume: []string{"new in " + c.class}}}
		if got := ask(t, compile(t, axioms+rules), query).Answers[0].True; math.Abs(got-c.want) > 1e-9 {
			t.Errorf("under %s, a new %s is in %s with %v, want %v\n%s", c.axioms, c.class, c.conclusion, got, c.want, rules)
		}
	}
}

func FuzzLedger(f *testing.F) {
	f.Add("#: 2 \"categories\" \"--open\" \"b\" \"a\"\n#: 3 \"x\\n\" \"\"\r\nP(a in B) = 1\n#: 1.5 \"y\" `z`")
	f.Add("#: 1\n#: NaN \"")
	f.Fuzz(func(t *testing.T, text string) {
		read := func(r io.Reader) (*ledger, error) {
			l := newLedger("categories", []string{"a", "b"})
			_, err := l.read(t.Context(), r, "earlier.bko")
			return l, err
		}
		first, err := read(strings.NewReader(text))
		if err != nil {
			return
		}
		var written strings.Builder
		w := bufio.NewWriter(&written)
		first.write(w)
		w.Flush()
		if second, err := read(strings.NewReader(written.String())); err == nil && !reflect.DeepEqual(first.entries, second.entries) {
			t.Errorf("%v came back as %v", first.entries, second.entries)
		}
	})
}
