package render

import (
	"math"
	"slices"
	"strconv"

	"github.com/bko/bko/reasoner"
)

// How many findings of a kind are shown, and how many statements of one, unless all are asked for.
const (
	shownFindings   = 10
	shownInvalid    = 3
	shownStatements = 30
)

// Report writes what a check found. Unless all is set, a table shortens some long lists.
func (o Output) Report(r *reasoner.Report, all bool) error {
	switch o.Format {
	case JSON:
		return WriteJSON(o.Results, r)
	case Table:
		return o.page(all).report(r)
	}
	o.Notices(summary(r)...)
	grid := o.Grid(append([]string{"finding", "kind", "message", "probability", "count"}, citationHeader()...)...)
	for i, f := range r.Findings {
		probability := noteIf(f.Probability > 0, Number(f.Probability))
		grid.citedRows([]string{ordinal(i + 1), string(f.Kind), f.Message, probability, strconv.Itoa(f.Count)}, f.Statements)
	}
	return grid.Close()
}

func (p *page) report(r *reasoner.Report) error {
	for _, section := range []struct {
		kind    reasoner.DiagnosisKind
		heading string
		most    int
	}{
		{reasoner.FoundContradiction, "Contradictions", shownFindings},
		{reasoner.FoundClash, "Clashes in some worlds", shownFindings},
		{reasoner.FoundUnsatisfiable, "Classes without members", shownFindings},
		{reasoner.FoundIdle, "Rules that never apply", shownFindings},
		{reasoner.FoundChanged, "Written numbers that were changed", shownFindings},
		{reasoner.FoundUnused, "Not fully used", math.MaxInt32},
		{reasoner.FoundNotice, "Notices", math.MaxInt32},
		{reasoner.FoundInvalid, "Not a valid BKB as written (no fault: overlapping rules count as independent causes)", shownInvalid},
	} {
		findings := slices.DeleteFunc(slices.Clone(r.Findings), func(f reasoner.Diagnosis) bool { return f.Kind != section.kind })
		if len(findings) == 0 {
			continue
		}
		p.heading(section.heading)
		findings, noteRest := shortened(p, findings, section.most)
		p.findings(findings, r.Exact)
		noteRest()
	}
	if p.started {
		p.line("")
	}
	for _, line := range summary(r) {
		p.line(line)
	}
	return p.close()
}

// findings writes each message with its statements. Neighbours that cite one statement each share a message.
func (p *page) findings(findings []reasoner.Diagnosis, exact bool) {
	last := ""
	for _, f := range findings {
		message := f.Message
		if f.Probability > 0 && Probability(f.Probability) != "1" {
			message += ", with probability " + figure(f.Probability, exact)
		}
		if message += alike(f.Count); message != last || len(f.Statements) != 1 {
			p.line("  " + oneLine(message))
		}
		last = noteIf(len(f.Statements) == 1, message)
		p.citeAll(f.Statements, "")
	}
}

func summary(r *reasoner.Report) []string {
	yesOrNo := map[bool]string{true: "yes", false: "no"}
	lines := []string{"consistent: " + yesOrNo[r.Consistent]}
	if r.Contradiction > 0 {
		lines = append(lines, "left out as contradictory: "+figure(r.Contradiction, r.Exact))
	}
	valid := "too large to tell"
	if r.Valid != nil {
		valid = yesOrNo[*r.Valid]
	}
	return append(lines, "all axioms fully used: "+yesOrNo[r.Complete], "valid BKB as written: "+valid)
}
