package render

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/bko/bko/reasoner"
)

type jsonRanking struct {
	Worlds                 []jsonWorld          `json:"worlds"`
	Proven                 bool                 `json:"proven"`
	Exact                  bool                 `json:"exact"`
	EvidenceProbability    float64              `json:"evidence_probability"`
	LogEvidenceProbability float64              `json:"log_evidence_probability"`
	Contradiction          float64              `json:"contradiction"`
	Assumed                []reasoner.Statement `json:"assumed"`
	Complete               bool                 `json:"complete"`
	Notices                []string             `json:"notices"`
}

type jsonWorld struct {
	Probability float64  `json:"probability"`
	LogJoint    float64  `json:"log_joint"`
	Statements  []string `json:"statements"`
}

// Worlds writes a ranking. A table shows the best world's uncertain statements, and how each other world differs.
func (o Output) Worlds(r *reasoner.Ranking) error {
	o.Notices(r.Notices...)
	if o.Format == JSON {
		out := jsonRanking{
			[]jsonWorld{}, r.Proven, r.Exact, r.EvidenceProbability, r.LogEvidenceProbability,
			r.Contradiction, orEmpty(r.Assumed), r.Complete, orEmpty(r.Notices),
		}
		for _, world := range r.Worlds {
			out.Worlds = append(out.Worlds, jsonWorld{world.Probability, world.LogJoint, statementsOf(r, world)})
		}
		return WriteJSON(o.Results, out)
	}
	var err error
	switch {
	case o.Format != Table:
		err = o.worldRows(r)
	case len(r.Worlds) == 0:
		_, err = fmt.Fprintln(o.Results, "every world leaves something unknown")
	default:
		err = o.worldTable(r)
	}
	o.Circumstances(r.Circumstances)
	return err
}

// orEmpty keeps a list from becoming null in JSON.
func orEmpty[T any](items []T) []T {
	if items == nil {
		return []T{}
	}
	return items
}

func statementsOf(r *reasoner.Ranking, world reasoner.World) []string {
	statements := []string{}
	for _, value := range slices.Concat(world.Values, r.Certain) {
		if !value.Unknown {
			statements = append(statements, value.Text)
		}
	}
	return statements
}

func (o Output) worldRows(r *reasoner.Ranking) error {
	grid := o.Grid("world", "probability", "log_joint", "statement")
	for i, world := range r.Worlds {
		statements := statementsOf(r, world)
		if len(statements) == 0 {
			statements = []string{""}
		}
		for _, statement := range statements {
			grid.Row(strconv.Itoa(i+1), Number(world.Probability), Number(world.LogJoint), statement)
		}
	}
	return grid.Close()
}

func (o Output) worldTable(r *reasoner.Ranking) error {
	grid, best := o.Grid("world", "probability", "statements"), r.Worlds[0]
	for i, world := range r.Worlds {
		lines := changes(best, world, i == 0)
		probability := Probability(world.Probability)
		if world.Probability < 1e-300 {
			probability = LogProbability(math.Min(world.LogJoint-r.LogEvidenceProbability, 0))
		}
		if !r.Exact {
			probability = "~" + probability
		}
		grid.Row(strconv.Itoa(i+1), probability, lines[0])
		for _, line := range lines[1:] {
			grid.Row("", "", line)
		}
	}
	if err := grid.Close(); err != nil || len(r.Certain) == 0 {
		return err
	}
	_, err := fmt.Fprintf(o.Results, "\ncertain statements, not shown: %d\n", len(r.Certain))
	return err
}

// changes lists what is known in the best world, or how another differs from it.
func changes(best, world reasoner.World, isBest bool) (lines []string) {
	for k, value := range world.Values {
		switch {
		case isBest && !value.Unknown:
			lines = append(lines, value.Label)
		case isBest || value == best.Values[k]:
		case value.Unknown:
			lines = append(lines, "- "+best.Values[k].Label)
		case best.Values[k].Unknown:
			lines = append(lines, "+ "+value.Label)
		default:
			before := best.Values[k].Label
			if at := strings.Index(before, " = "); at > 0 && strings.HasPrefix(value.Label, before[:at+3]) {
				before = before[at+3:]
			}
			lines = append(lines, "+ "+value.Label+" (instead of "+before+")")
		}
	}
	if len(lines) == 0 {
		return []string{"(nothing uncertain is derived)"}
	}
	return lines
}
