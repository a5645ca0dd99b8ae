package render

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/bko/bko/reasoner"
)

// Comparison writes the report on a fusion. A table has at most top entries of each kind, or all if that is 0.
func (o Output) Comparison(c *reasoner.Comparison, top int) error {
	o.Notices(c.Notices...)
	switch o.Format {
	case JSON:
		return WriteJSON(o.Results, reasoner.Comparison{
			Disagreements: orEmpty(c.Disagreements), Emergent: orEmpty(c.Emergent),
			Unsatisfiable: orEmpty(c.Unsatisfiable), Collapsed: orEmpty(c.Collapsed), Notices: orEmpty(c.Notices),
		})
	case Table:
		return o.comparisonTables(c, top)
	}
	grid := o.Grid("finding", "statement", "source", "true", "false", "exact")
	row := func(kind string, f reasoner.Fused, source string) {
		grid.Row(kind, f.Statement.String(), source, Number(f.True), Number(f.False), fmt.Sprint(f.Exact))
	}
	for _, d := range c.Disagreements {
		row("disagreement", d.Fused, "")
		for _, opinion := range d.Opinions {
			row("disagreement", reasoner.Fused{Statement: d.Statement, True: opinion.True, False: opinion.False, Exact: d.Exact}, opinion.Source)
		}
	}
	for _, f := range c.Emergent {
		row("emergent", f, "")
	}
	for _, f := range c.Unsatisfiable {
		row("unsatisfiable", f, "")
	}
	for _, collapse := range c.Collapsed {
		row("collapsed", collapse.Fused, collapse.Source)
	}
	return grid.Close()
}

func (o Output) comparisonTables(c *reasoner.Comparison, top int) error {
	s := sections{Output: o, top: top}
	section(&s, "Where the sources disagree", c.Disagreements, []string{"statement", "fused", "alone"}, func(d reasoner.Disagreement) []string {
		return []string{d.Statement.Label(), fusedValue(d.Fused), opinions(d.Opinions)}
	})
	section(&s, "Inferences that no source has alone", c.Emergent, []string{"statement", "fused", "by way of"}, func(f reasoner.Fused) []string {
		return []string{f.Statement.Label(), fusedValue(f), sourcesOf(f.Chain)}
	})
	s.longestChain(c.Emergent)
	section(&s, "Classes that became unsatisfiable", c.Unsatisfiable, []string{"class", "probability"}, func(f reasoner.Fused) []string {
		return []string{f.Statement.Ends()[0], fusedValue(f)}
	})
	section(&s, "Classes of one source that became equivalent", c.Collapsed, []string{"source", "classes", "up to"}, func(f reasoner.Collapse) []string {
		ends := f.Statement.Ends()
		return []string{f.Source, ends[0] + " ≡ " + ends[1], fusedValue(f.Fused)}
	})
	return s.err
}

type sections struct {
	Output
	top     int
	started bool
	err     error
}

func section[T any](s *sections, title string, entries []T, header []string, cells func(T) []string) {
	if s.started {
		fmt.Fprintln(s.Results)
	}
	s.started = true
	if len(entries) == 0 {
		fmt.Fprintln(s.Results, s.paint("1", title+": none"))
		return
	}
	fmt.Fprintln(s.Results, s.paint("1", fmt.Sprintf("%s: %d", title, len(entries))))
	grid, shown := s.Grid(header...), len(entries)
	if s.top > 0 {
		shown = min(shown, s.top)
	}
	for _, entry := range entries[:shown] {
		grid.Row(cells(entry)...)
	}
	s.err = cmp.Or(s.err, grid.Close())
	if shown < len(entries) {
		fmt.Fprintf(s.Results, "and %d more; --top 0 lists all\n", len(entries)-shown)
	}
}

func sourcesOf(chain []reasoner.Citation) string {
	var sources []string
	for _, link := range chain {
		sources = append(sources, cmp.Or(link.Source, "common ground"))
	}
	return strings.Join(slices.Compact(sources), " → ")
}

// longestChain spells out the emergent inference that is the hardest to see.
func (s *sections) longestChain(emergent []reasoner.Fused) {
	if len(emergent) == 0 {
		return
	}
	longest := slices.MaxFunc(emergent, func(a, b reasoner.Fused) int { return len(a.Chain) - len(b.Chain) })
	title := fmt.Sprintf("The longest chain leads to %s (%s)", longest.Statement.Label(), fusedValue(longest))
	fmt.Fprintf(s.Results, "\n%s\n", s.paint("1", title))
	grid := s.Grid("source", "statement")
	for _, link := range longest.Chain {
		grid.Row(link.Source, link.Text)
	}
	s.err = cmp.Or(s.err, grid.Close())
}

func fusedValue(f reasoner.Fused) string {
	if !f.Exact {
		return "~" + trueAndFalse(f.True, f.False)
	}
	return trueAndFalse(f.True, f.False)
}

func trueAndFalse(holds, fails float64) string {
	if fails == 0 {
		return Probability(holds)
	}
	return Probability(holds) + " (false " + Probability(fails) + ")"
}

func opinions(all []reasoner.Opinion) string {
	const shown = 6
	var texts []string
	for _, o := range all[:min(len(all), shown)] {
		if o.True+o.False == 0 {
			texts = append(texts, o.Source+" has it the other way round")
		} else {
			texts = append(texts, o.Source+" "+trueAndFalse(o.True, o.False))
		}
	}
	if len(all) > shown {
		texts = append(texts, fmt.Sprintf("%d more", len(all)-shown))
	}
	return strings.Join(texts, "; ")
}
