package render

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/bko/bko/fusion/align"
	"github.com/bko/bko/reasoner"
)

// clashesShown is how many clashes a table lists; a review has them all.
const clashesShown = 10

// Alignment writes what became of some mappings. If brief, a table leaves out the list of them.
func (o Output) Alignment(a *reasoner.Alignment, brief bool) error {
	o.Notices(a.Notices...)
	switch o.Format {
	case JSON:
		return alignmentJSON(o.Results, a)
	case Table:
		return o.alignmentTables(a, brief)
	}
	for _, file := range a.Files {
		if file.Learnt {
			o.Notices(fmt.Sprintf("reliability of %s: %s", file.Name, reliabilityText(file.Trust)))
		}
	}
	grid := o.Grid(slices.Concat([]string{"subject", "object"}, readingNames(), []string{"best", "exact", "low", "high", "subject_label", "object_label"})...)
	for i := range a.Mappings {
		m := &a.Mappings[i]
		low, high := "", ""
		if !m.Exact {
			low, high = Number(m.Low[m.Best]), Number(m.High[m.Best])
		}
		grid.Row(slices.Concat([]string{m.Subject.ID, m.Object.ID}, byReading(m.Posterior, Number),
			[]string{m.Best.String(), strconv.FormatBool(m.Exact), low, high, m.Subject.Label, m.Object.Label})...)
	}
	return grid.Close()
}

func readingNames() (names []string) {
	for _, r := range align.Readings() {
		names = append(names, r.String())
	}
	return names
}

func byReading(d align.Distribution, text func(float64) string) (cells []string) {
	for _, r := range align.Readings() {
		cells = append(cells, text(d[r]))
	}
	return cells
}

func (o Output) alignmentTables(a *reasoner.Alignment, brief bool) error {
	if !brief && len(a.Mappings) > 0 {
		if err := o.mappingTable(a); err != nil {
			return err
		}
		fmt.Fprintln(o.Results)
	}
	fmt.Fprintln(o.Results, alignmentSummary(a))
	o.clashList(a)
	if err := o.mergeTable(a); err != nil || len(a.Files) < 2 {
		return err
	}
	fmt.Fprintln(o.Results)
	grid := o.Grid("file", "mappings", "reliability")
	for _, file := range a.Files {
		grid.Row(file.Name, strconv.Itoa(file.Mappings), reliabilityText(file.Trust))
	}
	return grid.Close()
}

func (o Output) mappingTable(a *reasoner.Alignment) error {
	grid := o.Grid(slices.Concat([]string{"subject", "object", "best"}, readingNames(), []string{"status"})...)
	for i := range a.Mappings {
		m := &a.Mappings[i]
		grid.RowWithBar(o.Bar(m.Posterior[m.Best], 0), slices.Concat([]string{m.Subject.String(), m.Object.String(), m.Best.String()},
			byReading(m.Posterior, posteriorText(m)), []string{m.Status().String()})...)
	}
	return grid.Close()
}

// posteriorText marks the numbers of an estimate, and gives them fewer digits.
func posteriorText(m *reasoner.WeighedMapping) func(float64) string {
	if m.Exact {
		return Probability
	}
	return func(p float64) string { return fmt.Sprintf("~%.3f", p) }
}

func alignmentSummary(a *reasoner.Alignment) string {
	var counts [reasoner.MappingDecided + 1]int
	for i := range a.Mappings {
		counts[a.Mappings[i].Status()]++
	}
	var parts []string
	for status, count := range counts {
		if count > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", count, reasoner.MappingStatus(status)))
		}
	}
	if len(parts) == 0 {
		return "Mappings: none"
	}
	return "Mappings: " + strings.Join(parts, ", ")
}

func (o Output) clashList(a *reasoner.Alignment) {
	seen := map[string]bool{}
	for _, m := range a.ForReview() {
		if m.Clash == "" || seen[m.Clash] {
			continue
		}
		if seen[m.Clash] = true; len(seen) == 1 {
			fmt.Fprintf(o.Results, "\n%s\n", o.paint("1", "Clashes"))
		}
		if len(seen) <= clashesShown {
			fmt.Fprintln(o.Results, "-", printable(m.Clash))
		}
	}
	if len(seen) > clashesShown {
		fmt.Fprintf(o.Results, "and %d more; --review lists all\n", len(seen)-clashesShown)
	}
}

func (o Output) mergeTable(a *reasoner.Alignment) error {
	if len(a.Mappings) == 0 {
		return nil
	}
	fmt.Fprintln(o.Results)
	grid := o.Grid("merge", "probability", "odds", "differs from the best by")
	for rank, merge := range a.Merges {
		probability := "unknown"
		if merge.Exact {
			probability = LogProbability(merge.LogProbability)
		}
		grid.Row(strconv.Itoa(rank+1), probability, Probability(math.Exp(merge.LogOdds)), changesText(a, merge))
	}
	return grid.Close()
}

func changesText(a *reasoner.Alignment, merge align.Merge) string {
	const shown = 4
	var texts []string
	for _, change := range merge.Changes[:min(len(merge.Changes), shown)] {
		texts = append(texts, a.Mappings[change.Mapping].Statement(change.Reading))
	}
	if len(merge.Changes) > shown {
		texts = append(texts, fmt.Sprintf("%d more", len(merge.Changes)-shown))
	}
	return strings.Join(texts, "; ")
}

func reliabilityText(trust align.Trust) string {
	if !trust.Learnt {
		return fmt.Sprintf("%.4g", trust.Reliability)
	}
	return fmt.Sprintf("%.2f (learnt; estimated recall %.2f)", trust.Reliability, trust.Recall)
}
