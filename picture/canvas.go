package picture

import (
	"bytes"
	"cmp"
	"fmt"
	"html"
	"math"
	"strconv"
)

// A canvas collects SVG elements. They are styled by attributes alone, which no content security policy forbids.
type canvas struct{ bytes.Buffer }

func (c *canvas) printf(format string, args ...any) { fmt.Fprintf(c, format, args...) }

func escape(text string) string { return html.EscapeString(legible(text)) }

func coordinate(x float64) string { return strconv.FormatFloat(math.Round(x*10)/10+0, 'f', -1, 64) }

func (p point) String() string { return coordinate(p.x) + "," + coordinate(p.y) }

// A pen says how text is set. Its zero anchor starts the text at its position.
type pen struct {
	size           float64
	colour, anchor string
	bold           bool
}

func (c *canvas) text(at point, pen pen, text string) {
	c.printf(`<text x="%s" y="%s" font-size="%g" fill="%s"`, coordinate(at.x), coordinate(at.y), pen.size, cmp.Or(pen.colour, ink))
	if pen.anchor != "" {
		c.printf(` text-anchor="%s"`, pen.anchor)
	}
	if pen.bold {
		c.printf(` font-weight="bold"`)
	}
	c.printf(">%s</text>\n", escape(text))
}

// group draws elements that share a tooltip.
func (c *canvas) group(class, tooltip string, draw func()) {
	c.printf(`<g class="%s">`, class)
	if tooltip != "" {
		c.printf("<title>%s</title>", escape(tooltip))
	}
	c.printf("\n")
	draw()
	c.printf("</g>\n")
}

func (c *canvas) rectangle(f frame, box Box) {
	colour, thickness := box.border()
	radius := 3.0
	if box.Kind == Source {
		radius = min(14, f.size.y/2)
	}
	c.printf(`<rect x="%s" y="%s" width="%s" height="%s" rx="%g" fill="%s" stroke="%s" stroke-width="%g"/>`+"\n",
		coordinate(f.corner.x), coordinate(f.corner.y), coordinate(f.size.x), coordinate(f.size.y), radius, box.fill(), colour, thickness)
}

func (c *canvas) circle(at point, dot Dot) {
	fill, outline := dot.colours()
	c.printf(`<circle cx="%s" cy="%s" r="%g" fill="%s" stroke="%s"/>`+"\n", coordinate(at.x), coordinate(at.y), dotRadius, fill, outline)
}

// line draws a cubic spline, and for a conclusion an arrowhead that goes on from its last, straight piece.
func (c *canvas) line(spline []point, dot Dot, kind edgeKind) {
	colour, thickness, dashed := dot.stroke(kind)
	c.printf(`<path d="M%s`, spline[0])
	for i := 3; i < len(spline); i += 3 {
		from, to := spline[i-3], spline[i]
		switch {
		case from == to:
		case from.x == to.x && to.x == spline[i-1].x, from.y == to.y && to.y == spline[i-1].y:
			c.printf("L%s", to)
		default:
			c.printf("C%s %s %s", spline[i-2], spline[i-1], to)
		}
	}
	c.printf(`" fill="none" stroke="%s" stroke-width="%g"`, colour, thickness)
	if dashed {
		c.printf(` stroke-dasharray="4 3"`)
	}
	c.printf("/>\n")
	if kind == conclusion {
		base, next := spline[len(spline)-4], spline[len(spline)-1]
		dx, dy, half := next.x-base.x, next.y-base.y, 2.2+thickness*0.8
		c.printf(`<polygon points="%s %s %s" fill="%s"/>`+"\n",
			base.plus(point{dx * arrowLength, dy * arrowLength}), base.plus(point{dy * half, dx * half}), base.plus(point{-dy * half, -dx * half}), colour)
	}
}
