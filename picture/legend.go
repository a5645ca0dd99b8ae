package picture

import "slices"

const sampleWidth, sampleHeight, legendRow = 22.0, 13.0, 22.0

// A legendEntry explains one mark, if the picture uses it.
type legendEntry struct {
	used bool
	text string
	// boxes, dots and lines are the samples that stand before the text.
	boxes []Box
	dot   *Dot
	line  bool
}

func (p *Picture) legendEntries() []legendEntry {
	anyBox := func(is func(Box) bool) bool { return slices.ContainsFunc(p.Boxes, is) }
	anyDot := func(is func(Dot) bool) bool { return slices.ContainsFunc(p.Dots, is) }
	entries := []legendEntry{
		{used: true, text: "statement, probability 0 to 1", boxes: []Box{{}, {Probability: 0.5}, {Probability: 1}}},
		{used: true, text: "rule, with its weight", dot: &Dot{}},
		{used: anyBox(func(b Box) bool { return b.Asked }), text: "question", boxes: []Box{{Asked: true}}},
		{used: anyBox(func(b Box) bool { return b.Evidence != "" }), text: "evidence", boxes: []Box{{Evidence: Given}}},
		{used: anyDot(func(d Dot) bool { return d.Best }), text: "best derivation", dot: &Dot{Best: true}, line: true},
		{used: anyBox(func(b Box) bool { return b.Kind == Source }), text: "source variable", boxes: []Box{{Kind: Source, Probability: 0.7}}},
		{used: anyDot(func(d Dot) bool { return len(d.Unless) > 0 }), text: "switches a rule off", line: true},
		{used: anyDot(func(d Dot) bool { return d.Off }), text: "rule that is off", dot: &Dot{Off: true}},
		{used: anyBox(func(b Box) bool { return b.Estimated }), text: "≈ estimated"},
		{used: anyBox(func(b Box) bool { return b.LeftOut > 0 }), text: "+n rules: not drawn"},
	}
	return slices.DeleteFunc(entries, func(e legendEntry) bool { return !e.used })
}

func (e legendEntry) samplesWidth() float64 {
	switch {
	case e.line:
		return sampleWidth + 12
	case e.dot != nil:
		return 2*dotRadius + 6
	case len(e.boxes) > 0:
		return sampleWidth*float64(len(e.boxes)) + 7
	}
	return 0
}

func (g *page) legend(p *Picture) {
	g.group("legend", "", func() {
		g.printf(`<path d="M%sh%s" stroke="#d9dee4"/>`+"\n", point{margin, g.y}, coordinate(g.width))
		g.y += 6
		x := 0.0
		for _, entry := range p.legendEntries() {
			width := entry.samplesWidth() + textWidth(entry.text, smallSize)
			if x+width > g.width {
				x, g.y = 0, g.y+legendRow
			}
			g.legendEntry(point{margin + x, g.y + legendRow/2}, entry)
			x += width + 18
		}
		g.y += legendRow
	})
}

func (g *page) legendEntry(at point, e legendEntry) {
	for i, box := range e.boxes {
		g.rectangle(frame{at.plus(point{sampleWidth * float64(i), -sampleHeight / 2}), point{sampleWidth, sampleHeight}}, box)
	}
	end := at.plus(point{e.samplesWidth() - 6, 0})
	switch {
	case e.line && e.dot != nil:
		g.line([]point{at, at, end, end}, *e.dot, condition)
	case e.line:
		g.line([]point{at, at, end, end}, Dot{}, exception)
	}
	if e.dot != nil {
		g.circle(point{(at.x + end.x) / 2, at.y}, *e.dot)
	}
	g.text(at.plus(point{e.samplesWidth(), 4}), pen{size: smallSize, colour: quietInk}, e.text)
}
