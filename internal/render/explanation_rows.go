package render

import (
	"strconv"
	"strings"

	"github.com/bko/bko/reasoner"
)

// A flatRow is one item of an explanation in CSV or TSV. Rows refer to each other by kind and number.
type flatRow struct {
	kind             string
	number           int
	statement, value string
	uses             []int
	note             string
}

type flatExplanation struct{ *Grid }

func (o Output) flatExplanation() flatExplanation {
	return flatExplanation{o.Grid(append([]string{"kind", "number", "statement", "value", "uses", "note"}, citationHeader()...)...)}
}

func citationHeader() []string { return []string{"rule", "file", "line", "source"} }

// citedRows writes some cells once beside each citation, and alone if there is none.
func (g *Grid) citedRows(cells []string, citations []reasoner.Citation) {
	if len(citations) == 0 {
		citations = []reasoner.Citation{{}}
	}
	for _, c := range citations {
		g.Row(append(cells, c.Text, c.File, ordinal(c.Line), c.Source)...)
	}
}

func ordinal(n int) string {
	if n == 0 {
		return ""
	}
	return strconv.Itoa(n)
}

func (f flatExplanation) add(r flatRow, citations ...reasoner.Citation) {
	uses := make([]string, len(r.uses))
	for i, index := range r.uses {
		uses[i] = ordinal(index + 1)
	}
	f.citedRows([]string{r.kind, ordinal(r.number), r.statement, r.value, strings.Join(uses, " "), r.note}, citations)
}

func (o Output) explanationRows(e *reasoner.Explanation) error {
	f := o.flatExplanation()
	f.explanation(e)
	return f.Close()
}

func (o Output) refusalRows(refusal jsonRefusal) error {
	f := o.flatExplanation()
	f.add(flatRow{kind: "clashing"}, refusal.Clashing...)
	if refusal.Reason != nil {
		f.explanation(refusal.Reason)
	}
	return f.Close()
}

func noteIf(applies bool, note string) string {
	if applies {
		return note
	}
	return ""
}

func (f flatExplanation) explanation(e *reasoner.Explanation) {
	f.verdict("", e.Statement, e.Verdict)
	f.derivations("derivation", e.Derivations, e)
	f.derivations("refutation", e.Refutations, e)
	for i := range e.Steps {
		step := &e.Steps[i]
		var notes []string
		for _, remark := range remarks(step) {
			notes = append(notes, remark[0]+remark[1])
		}
		f.add(flatRow{"step", i + 1, step.Statement, Number(step.Chance), step.Premises, strings.Join(notes, "; ")}, step.Rules...)
	}
	for _, lack := range e.WhyNot {
		f.lack(lack)
	}
	for i, o := range e.Overrides {
		f.add(flatRow{kind: "overridden", number: i + 1, statement: o.Statement, value: Number(o.Probability)}, o.Rule)
		f.add(flatRow{kind: "overriding", number: i + 1, statement: o.Statement, value: Number(o.Probability)}, o.By)
	}
	if e.Prior != nil {
		f.verdict("prior_", e.Statement, *e.Prior)
	}
	for i, influence := range e.Influences {
		if without := influence.Without; without != nil {
			note := noteIf(!e.Exact || !without.Exact, "estimate")
			f.add(flatRow{"shift", i + 1, influence.Statement, Number(influence.Shift), nil, note})
			f.add(flatRow{"false_shift", i + 1, influence.Statement, Number(influence.FalseShift), nil, note})
		}
	}
	for i, s := range e.Sensitivities {
		f.add(flatRow{"sensitivity", i + 1, "", Number(s.Derivative), nil, noteIf(e.OfFalse, "of false")}, s.Rule)
	}
	for i, c := range e.Clashes {
		note := strings.TrimSpace(noteIf(!c.Exact, "estimate") + noteIf(!c.Minimal, " (fewer lines may suffice)"))
		f.add(flatRow{"clash", i + 1, phrases(c.Between), Number(c.Probability), nil, note}, c.Statements...)
	}
}

func (f flatExplanation) verdict(prefix, statement string, v reasoner.Verdict) {
	note := noteIf(!v.Exact, "estimate")
	f.add(flatRow{kind: prefix + "true", statement: statement, value: Number(v.True), note: note})
	f.add(flatRow{kind: prefix + "false", statement: statement, value: Number(v.False), note: note})
	f.add(flatRow{kind: prefix + "unknown", statement: statement, value: Number(v.Unknown), note: note})
}

func (f flatExplanation) derivations(kind string, derivations []reasoner.Derivation, e *reasoner.Explanation) {
	for i, d := range derivations {
		note := strings.TrimSpace(noteIf(!d.Exact, "estimate") + noteIf(e.Unproven, " (rank unproven)"))
		f.add(flatRow{kind, i + 1, e.Steps[d.Root].Statement, Number(d.Probability), []int{d.Root}, note})
	}
}

// lack writes a row for each condition that a near rule lacks, and then the same for those conditions.
func (f flatExplanation) lack(lack reasoner.Lack) {
	if len(lack.Nearest) == 0 {
		f.add(flatRow{kind: "why_not", statement: lack.Statement, note: deadEnd(lack)})
	}
	for i, miss := range lack.Nearest {
		var rule []reasoner.Citation
		if miss.Rule != nil {
			rule = append(rule, *miss.Rule)
		}
		if miss.Obstacle != "" {
			f.add(flatRow{kind: "why_not", number: i + 1, statement: lack.Statement, note: miss.Obstacle}, rule...)
		}
		for _, deeper := range miss.Lacking {
			f.add(flatRow{kind: "why_not", number: i + 1, statement: lack.Statement, note: "lacks " + deeper.Statement}, rule...)
			if len(deeper.Nearest) > 0 {
				f.lack(deeper)
			}
		}
	}
}
