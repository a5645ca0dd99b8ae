package render

import (
	"slices"

	"github.com/bko/bko/reasoner"
)

// A CaseWriter writes the answers to a table of cases as they come.
type CaseWriter struct {
	output Output
	grid   *answerGrid
	json   *jsonWriter

	summaries []caseSummary
	answers   int
	all       reasoner.Circumstances
	// Failed counts the cases that have no answers.
	Failed int
	// Credible, if set before the first case, adds columns for credible intervals.
	Credible bool
}

// A caseSummary is what JSON says of a case besides its answers.
type caseSummary struct {
	Case                   string               `json:"case"`
	Error                  *Failure             `json:"error,omitempty"`
	EvidenceProbability    *float64             `json:"evidence_probability,omitempty"`
	LogEvidenceProbability *float64             `json:"log_evidence_probability,omitempty"`
	Contradiction          *float64             `json:"contradiction,omitempty"`
	Assumed                []reasoner.Statement `json:"assumed,omitempty"`
	Notices                []string             `json:"notices,omitempty"`
}

// maxCaseNotices bounds the notices that a table of cases writes as messages. JSON has them all.
const maxCaseNotices = 10

// Cases starts writing the answers to cases, about a model with some notices. Call [CaseWriter.Close] after the last.
func (o Output) Cases(modelNotices []string) *CaseWriter {
	o.Notices(modelNotices...)
	return &CaseWriter{output: o, all: reasoner.Circumstances{Complete: true, Notices: modelNotices}}
}

// start waits for the first case, so that a table that cannot be read leaves no half result.
func (w *CaseWriter) start() {
	switch {
	case w.grid != nil || w.json != nil:
	case w.output.Format == JSON:
		w.json = newJSONWriter(w.output.Results)
		w.json.put([]byte(`{"answers": [`))
	default:
		w.grid = w.output.answerGrid(answerColumns{cases: true, estimates: true, credible: w.Credible})
	}
}

// Add writes one case.
func (w *CaseWriter) Add(c reasoner.Case) error {
	w.start()
	if c.Err != nil {
		failure, plain := FailureOf(c.Err), w.output
		plain.Format = Table
		plain.Error(c.Err)
		w.Failed++
		w.summaries = append(w.summaries, caseSummary{Case: c.Name, Error: &failure})
		return nil //nolint:nilerr // the other cases go on
	}
	figures := c.Result.Circumstances
	own := slices.DeleteFunc(slices.Clone(figures.Notices), func(notice string) bool { return slices.Contains(w.all.Notices, notice) })
	w.all.Complete = w.all.Complete && figures.Complete
	w.summaries = append(w.summaries, caseSummary{
		c.Name, nil, &figures.EvidenceProbability, &figures.LogEvidenceProbability, &figures.Contradiction, figures.Assumed, own,
	})
	if w.json == nil {
		w.grid.add(c.Result, c.Name)
	} else {
		w.json.answers(c.Result.Answers, append(appendString([]byte(`"case": `), c.Name), ", "...), w.answers == 0)
	}
	w.answers += len(c.Result.Answers)
	return nil
}

// Close finishes the output.
func (w *CaseWriter) Close() error {
	w.start()
	noted := 0
	for _, summary := range w.summaries {
		for _, notice := range summary.Notices {
			if noted++; noted <= maxCaseNotices {
				w.output.Notices("case " + summary.Case + ": " + notice)
			}
		}
	}
	if noted > maxCaseNotices {
		w.output.Notices("there are more notices about single cases; --format json has them all")
	}
	if w.json == nil {
		return w.grid.Close()
	}
	w.json.put(appendClosing(appendList([]byte("],\n \"cases\": "), w.summaries), w.all))
	return w.json.close()
}
