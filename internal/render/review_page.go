package render

import (
	"bufio"
	_ "embed" // for the page's style and script
	"fmt"
	"html"
	"io"
	"math"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bko/bko/fusion/align"
	"github.com/bko/bko/reasoner"
)

var (
	//go:embed review.css
	reviewStyle string
	//go:embed review.js
	reviewScript string
)

// mostRowsOpen keeps a large page quick to open: a longer section starts folded.
const mostRowsOpen = 3000

// A reviewPage writes HTML. An error stays in the buffer until it is flushed.
type reviewPage struct {
	*bufio.Writer
	*reasoner.Alignment
	// shortNames are by file.
	shortNames []string
}

// markup writes a template with a text, escaped, in place of each %s.
func (p *reviewPage) markup(template string, texts ...string) {
	for _, text := range texts {
		before, after, _ := strings.Cut(template, "%s")
		_, _ = p.WriteString(before + html.EscapeString(printable(text)))
		template = after
	}
	_, _ = p.WriteString(template)
}

// ReviewPage writes the curator's list as one HTML page that needs no other file, and can save the decisions made in it.
func ReviewPage(w io.Writer, a *reasoner.Alignment) error {
	p := &reviewPage{bufio.NewWriterSize(w, bufferSize), a, shortFileNames(a.Files)}
	p.markup(`<!DOCTYPE html>
<html lang="en"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
<title>Mapping review</title><style>` + reviewStyle + "</style></head><body>\n")
	p.markup(`<header><h1>Mapping review</h1><p>%s</p>
<input id="filter" type="search" placeholder="Filter by name, label or file" aria-label="Filter">
<button id="save">Save decisions</button></header><main>
<p class="quiet">The prior and the posterior are those of the proposed reading. Choose decisions, save them, and run <code>bko align</code> again with <code>--given decisions.tsv</code>.</p>
`, alignmentSummary(a))
	p.background()
	for rest := a.ForReview(); len(rest) > 0; {
		status := rest[0].Status()
		end := slices.IndexFunc(rest, func(m *reasoner.WeighedMapping) bool { return m.Status() != status })
		if end < 0 {
			end = len(rest)
		}
		p.section(status, rest[:end])
		rest = rest[end:]
	}
	p.markup("</main><script>" + reviewScript + "</script></body></html>\n")
	return p.Flush()
}

// shortFileNames leaves out the folders, unless those tell files apart.
func shortFileNames(files []reasoner.MappingFile) (names []string) {
	count := map[string]int{}
	for _, file := range files {
		count[filepath.Base(file.Name)]++
	}
	for _, file := range files {
		if base := filepath.Base(file.Name); count[base] == 1 {
			file.Name = base
		}
		names = append(names, file.Name)
	}
	return names
}

func (p *reviewPage) background() {
	p.markup("<details><summary>Files, runners-up and notices</summary><ul>\n")
	for _, file := range p.Files {
		p.markup("<li><b>%s</b>: %s mappings; reliability %s</li>\n", file.Name, fmt.Sprint(file.Mappings), reliabilityText(file.Trust))
	}
	for i, merge := range p.Merges[1:] {
		p.markup("<li><b>Merge %s</b>, %s times as probable as the best: %s</li>\n", fmt.Sprint(i+2), Probability(math.Exp(merge.LogOdds)), changesText(p.Alignment, merge))
	}
	for _, notice := range p.Notices {
		p.markup("<li><b>Note</b>: %s</li>\n", notice)
	}
	p.markup("</ul></details>\n")
}

func (p *reviewPage) section(status reasoner.MappingStatus, mappings []*reasoner.WeighedMapping) {
	title := [...]string{"Rejected", "Close calls", "Accepted", "Decided"}[status]
	state := "open"
	if len(mappings) > mostRowsOpen {
		state = ""
	}
	p.markup(`<details class="%s" %s><summary><h2>%s</h2> <span class="count">%s</span></summary><table>
<thead><tr><th>Subject</th><th class="reading">Proposed</th><th>Object</th><th class="figure">Prior</th><th class="figure">Posterior</th><th class="reading">In the merge</th><th>Files</th><th class="choice">Decision</th></tr></thead>
`, status.String(), state, title, fmt.Sprint(len(mappings)))
	for _, m := range mappings {
		p.row(m)
	}
	p.markup("</table></details>\n")
}

func (p *reviewPage) row(m *reasoner.WeighedMapping) {
	p.markup(`<tbody data-subject="%s" data-object="%s" data-proposed="%s"><tr>`, m.Subject.ID, m.Object.ID, m.Proposed.String())
	p.entity(m.Subject)
	p.markup("<td>%s</td>", m.Proposed.String())
	p.entity(m.Object)
	posterior := fmt.Sprintf("%.3f", m.Posterior[m.Proposed])
	if !m.Exact {
		posterior = "~" + posterior
	}
	p.markup(`<td class="figure">%s</td><td class="figure" title="%s">%s<meter value="%s"></meter></td>`,
		fmt.Sprintf("%.3f", m.Prior[m.Proposed]), allReadings(m), posterior, strings.TrimPrefix(posterior, "~"))
	p.markup(`<td class="best">%s</td><td class="files">%s`, m.Best.String(), p.fileList(m.Supporters))
	if len(m.Dissenters) > 0 {
		p.markup("<br>against: %s", p.fileList(m.Dissenters))
	}
	p.markup(`</td><td><select aria-label="Decision"><option>%s</option></select></td></tr>`, m.Allowed.String())
	if m.Clash != "" {
		p.markup(`<tr><td colspan="8" class="clash">%s</td></tr>`, m.Clash)
	}
	p.markup("</tbody>\n")
}

func (p *reviewPage) entity(e reasoner.MappedEntity) {
	if e.Label == "" {
		p.markup("<td><b>%s</b></td>", e.Short)
	} else {
		p.markup("<td><b>%s</b><small>%s</small></td>", e.Label, e.Short)
	}
}

func (p *reviewPage) fileList(files []int) string {
	var names []string
	for _, file := range files {
		names = append(names, p.shortNames[file])
	}
	return strings.Join(names, ", ")
}

func allReadings(m *reasoner.WeighedMapping) string {
	parts := byReading(m.Posterior, posteriorText(m))
	for i, r := range align.Readings() {
		parts[i] = r.String() + " " + parts[i]
	}
	return strings.Join(parts, ", ") + "; " + precisionText(m)
}
