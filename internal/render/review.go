package render

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/bko/bko/reasoner"
)

// ReviewSheet writes the curator's list as CSV or TSV. With its first column filled in, it is a file of decisions.
func ReviewSheet(w io.Writer, format Format, a *reasoner.Alignment) error {
	grid := Output{Results: w, Format: format}.Grid(slices.Concat(
		[]string{"decision", "status", "subject_id", "subject_label", "object_id", "object_label", "proposed", "prior", "posterior", "best"},
		readingNames(), []string{"precision", "files", "dissenting_files", "clash"})...)
	for _, m := range a.ForReview() {
		grid.Row(slices.Concat([]string{
			m.Allowed.String(), m.Status().String(), m.Subject.ID, m.Subject.Label, m.Object.ID, m.Object.Label,
			m.Proposed.String(), Probability(m.Prior[m.Proposed]), Probability(m.Posterior[m.Proposed]), m.Best.String(),
		}, byReading(m.Posterior, Probability), []string{
			precisionText(m), strings.Join(fileNames(a, m.Supporters), "|"), strings.Join(fileNames(a, m.Dissenters), "|"), m.Clash,
		})...)
	}
	return grid.Close()
}

// precisionText is about the posterior of the proposed reading.
func precisionText(m *reasoner.WeighedMapping) string {
	if m.Exact {
		return "exact"
	}
	return fmt.Sprintf("estimate, %.3f to %.3f", m.Low[m.Proposed], m.High[m.Proposed])
}
