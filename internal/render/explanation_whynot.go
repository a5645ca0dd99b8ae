package render

import (
	"fmt"

	"github.com/bko/bko/reasoner"
)

func (p *page) whyNot(lacks []reasoner.Lack) {
	for _, lack := range lacks {
		if len(lack.Nearest) == 0 {
			p.heading("Never true: " + lack.Text() + ", " + deadEnd(lack))
			continue
		}
		p.heading("Never true: " + lack.Text())
		for _, miss := range lack.Nearest {
			p.nearMiss(miss, branch{})
		}
		if more := lack.Rules - len(lack.Nearest); more > 0 {
			p.line(fmt.Sprintf("  and %d more, no nearer than these", more))
		}
	}
}

// deadEnd says why no rule is shown for a statement.
func deadEnd(lack reasoner.Lack) string {
	switch {
	case lack.RuledOut:
		return "which holds in no world that is kept"
	case lack.Rules > 0:
		return "whose rules are far from applying"
	}
	return "which nothing derives"
}

// nearMiss writes a rule, and below it its conditions.
func (p *page) nearMiss(miss reasoner.NearMiss, b branch) {
	if miss.Rule != nil {
		p.row(b.toRow + p.place(*miss.Rule) + "  " + miss.Rule.Text + noteIf(miss.Backward, "  (backward)") + sourceOf(*miss.Rule))
	} else {
		p.row(b.toRow + "by its meaning")
	}
	if len(miss.Met) > 0 {
		p.row(b.child(false).toRow + "has " + phrases(miss.Met))
	}
	if miss.Obstacle != "" {
		p.row(b.child(true).toRow + "but " + miss.Obstacle)
	}
	for k, lack := range miss.Lacking {
		below, text := b.child(k == len(miss.Lacking)-1), "lacks "+lack.Text()
		if lack.RuledOut {
			text += ", " + deadEnd(lack)
		}
		p.row(below.toRow + text)
		for n, deeper := range lack.Nearest {
			p.nearMiss(deeper, below.child(n == len(lack.Nearest)-1))
		}
	}
}
