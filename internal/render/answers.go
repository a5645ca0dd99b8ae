package render

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/bko/bko/reasoner"
)

// Answers writes the result of a query, and its notices.
func (o Output) Answers(result *reasoner.Result) error {
	o.Notices(result.Notices...)
	if o.Format == JSON {
		w := newJSONWriter(o.Results)
		w.result(result)
		return w.close()
	}
	if o.Format == Table && len(result.Answers) == 0 {
		fmt.Fprintln(o.Results, "no answer can be true")
	} else {
		grid := o.answerGrid(columnsOf(result))
		grid.add(result)
		if err := grid.Close(); err != nil {
			return err
		}
	}
	if err := o.picks(result.Picks); err != nil {
		return err
	}
	o.Circumstances(result.Circumstances)
	return nil
}

// Circumstances writes how probable the evidence was and what was left out: below a table, or else as notices.
func (o Output) Circumstances(c reasoner.Circumstances) {
	about := ""
	if c.Estimated {
		about = "about "
	}
	var lines []string
	if c.LogEvidenceProbability != 0 {
		lines = append(lines, "probability of the evidence: "+about+LogProbability(c.LogEvidenceProbability))
	}
	if c.Contradiction != 0 {
		lines = append(lines, "left out as contradictory: "+about+Probability(c.Contradiction))
	}
	if o.Format != Table {
		o.Notices(lines...)
		return
	}
	for i, line := range lines {
		if i == 0 {
			fmt.Fprintln(o.Results)
		}
		fmt.Fprintln(o.Results, line)
	}
}

// answerColumns are the columns that only some tables of answers have.
type answerColumns struct {
	cases, estimates, credible bool
}

func columnsOf(result *reasoner.Result) answerColumns {
	return answerColumns{
		estimates: slices.ContainsFunc(result.Answers, func(a reasoner.Answer) bool { return !a.Exact }),
		credible:  len(result.Answers) > 0 && result.Answers[0].Credible != nil,
	}
}

type answerGrid struct {
	*Grid
	answerColumns
	cells []string
}

func (o Output) answerGrid(columns answerColumns) *answerGrid {
	header := []string{"statement", "true", "false", "unknown"}
	if columns.credible && o.Format == Table {
		header = append(header, "95% credible")
	}
	if o.Format != Table {
		header = append(header, "exact", "low", "high", "individual", "class", "role", "object", "variable", "state", "superclass", "label")
	} else if columns.estimates {
		header = append(header, "estimate")
	}
	if columns.credible && o.Format != Table {
		header = append(header, "credible_low", "credible_high")
	}
	if columns.cases {
		header = append([]string{"case"}, header...)
	}
	return &answerGrid{Grid: o.Grid(header...), answerColumns: columns}
}

// add writes the answers of a result, each after the leading cells.
func (g *answerGrid) add(result *reasoner.Result, leading ...string) {
	for i := range result.Answers {
		a := &result.Answers[i]
		g.cells = append(g.cells[:0], leading...)
		if g.output.Format == Table {
			g.addForPeople(a)
		} else {
			g.addForPrograms(a)
		}
	}
}

func (g *answerGrid) addForPeople(a *reasoner.Answer) {
	rough := func(p float64) string { return strconv.FormatFloat(p, 'g', 3, 64) }
	if a.Exact {
		g.cells = append(g.cells, a.Statement.Label(), Probability(a.True), Probability(a.False), Probability(a.Unknown))
	} else {
		g.cells = append(g.cells, a.Statement.Label(), "~"+rough(a.True), "~"+rough(a.False), "~"+rough(a.Unknown))
	}
	if g.credible {
		g.cells = append(g.cells, rough(a.Credible[0])+" to "+rough(a.Credible[1]))
	}
	if !a.Exact && g.estimates {
		g.cells = append(g.cells, "99% within "+Probability(a.Interval[0])+" to "+Probability(a.Interval[1]))
	}
	g.RowWithBar(g.output.Bar(a.True, a.False), g.cells...)
}

func (g *answerGrid) addForPrograms(a *reasoner.Answer) {
	low, high, parts := "", "", a.Statement.Parts()
	if !a.Exact {
		low, high = Number(a.Interval[0]), Number(a.Interval[1])
	}
	g.cells = append(g.cells, a.Statement.String(), Number(a.True), Number(a.False), Number(a.Unknown), strconv.FormatBool(a.Exact), low, high,
		parts.Individual.ID, parts.Class.ID, parts.Role.ID, parts.Object.ID, parts.Variable.ID, parts.State.ID, parts.Superclass.ID, "")
	if parts.HasLabel() {
		g.cells[len(g.cells)-1] = a.Statement.Label()
	}
	if g.credible {
		g.cells = append(g.cells, Number(a.Credible[0]), Number(a.Credible[1]))
	}
	g.Row(g.cells...)
}

// picks writes which sources the answers lean on.
func (o Output) picks(picks []reasoner.Pick) error {
	if len(picks) == 0 {
		return nil
	}
	fmt.Fprintln(o.Results)
	grid := o.Grid("decided by a source", "source", "picked", "before the evidence")
	for _, pick := range picks {
		for _, source := range pick.Sources {
			grid.RowWithBar(o.Bar(source.Probability, 0), pick.About, source.Name, Probability(source.Probability), Probability(source.Prior))
		}
	}
	return grid.Close()
}
