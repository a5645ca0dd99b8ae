package picture

import (
	"io"
	"math"
)

const (
	margin = 24.0
	// minWidth leaves room for the words around a small graph, and proseWidth keeps them readable beside a large one.
	minWidth, proseWidth = 680.0, 1100.0
	proseLines           = 4
)

// A page is a canvas that is filled from the top down.
type page struct {
	canvas
	width, y float64
}

// WriteSVG lays the picture out and writes it with a legend. The SVG has no script and refers to no other file.
func (p *Picture) WriteSVG(w io.Writer) error {
	if err := p.validate(); err != nil {
		return err
	}
	l := p.layOut()
	body := &page{width: max(l.size.x, minWidth), y: margin - 4}
	body.paragraph(0, pen{size: titleSize, bold: true}, p.Title)
	for _, caption := range p.Captions {
		body.paragraph(0, pen{size: textSize, colour: quietInk}, caption)
	}
	for _, note := range p.Notes {
		body.paragraph(0, pen{size: textSize, colour: warningColour}, note)
	}
	body.graph(p, l)
	body.legend(p)
	body.keys(p.Keys)

	var out canvas
	width, height := math.Ceil(body.width+2*margin), math.Ceil(body.y+margin)
	out.printf(`<svg xmlns="http://www.w3.org/2000/svg" width="%.0f" height="%.0f" viewBox="0 0 %.0[1]f %.0[2]f" font-family="%s">`+"\n", width, height, fonts)
	out.printf("<title>%s</title>\n"+`<rect width="100%%" height="100%%" fill="%s"/>`+"\n%s</svg>\n", escape(p.Title), paper, body.Bytes())
	_, err := out.WriteTo(w)
	return err
}

func (g *page) paragraph(indent float64, pen pen, text string) {
	room := min(g.width, proseWidth) - indent
	if pen.bold {
		room *= 0.9
	}
	for _, line := range wrap(text, pen.size, room, proseLines) {
		g.text(point{margin + indent, g.y + pen.size}, pen, line)
		g.y += math.Round(pen.size * 1.4)
	}
}

func (g *page) graph(p *Picture, l *layout) {
	g.y += 14
	g.printf(`<g transform="translate(%s)">`+"\n", point{margin + math.Floor((g.width-l.size.x)/2), g.y})
	// The best derivation goes on top of the lines that it shares a trunk with.
	for _, best := range [2]bool{false, true} {
		for _, e := range l.edges {
			if p.Dots[e.dot].Best == best {
				g.line(e.spline, p.Dots[e.dot], e.kind)
			}
		}
	}
	for i, box := range p.Boxes {
		g.group("box", box.tooltip(), func() { g.box(l.boxes[i], box) })
	}
	for i, dot := range p.Dots {
		g.group("dot", dot.Tooltip, func() { g.dot(l.dots[i], dot, l.downward) })
	}
	g.printf("</g>\n")
	g.y += l.size.y + 14
}

func (g *page) box(f frame, box Box) {
	g.rectangle(f, box)
	lines := box.lines()
	at := f.corner.plus(point{f.size.x / 2, (f.size.y-lineHeight*float64(len(lines)))/2 + 5.5})
	for _, line := range lines {
		g.text(at, pen{size: textSize, anchor: "middle"}, line)
		at.y += lineHeight
	}
	g.text(at.plus(point{0, -1.5}), pen{size: smallSize, anchor: "middle", bold: true}, box.detail())
}

func (g *page) dot(at point, dot Dot, downward bool) {
	g.circle(at, dot)
	anchor, weight, key := "middle", point{0, -8}, point{0, 16}
	if downward {
		anchor, weight, key = "", point{9, 4}, point{9, 11}
		if dot.Key != "" {
			weight.y = -1
		}
	}
	g.text(at.plus(weight), pen{size: smallSize, anchor: anchor}, Number(dot.Weight))
	if dot.Key != "" {
		g.text(at.plus(key), pen{size: smallSize - 1, colour: quietInk, anchor: anchor}, dot.Key)
	}
}

func (g *page) keys(keys []Key) {
	indent := 0.0
	for _, key := range keys {
		indent = max(indent, textWidth(key.Name, smallSize)+10)
	}
	for i, key := range keys {
		if i == 0 {
			g.y += 6
		}
		g.text(point{margin, g.y + smallSize}, pen{size: smallSize, colour: quietInk, bold: true}, key.Name)
		g.paragraph(indent, pen{size: smallSize}, key.line())
	}
}
