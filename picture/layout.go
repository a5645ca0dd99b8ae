package picture

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"github.com/bko/bko/bkb/graph"
)

const (
	// pageWidth is how wide a layout may be before one that runs downward is tried.
	pageWidth = 1700
	// aspect is the width over the height that unconnected parts are packed toward.
	aspect  = 1.5
	partGap = 28
)

type point struct{ x, y float64 }

func (p point) plus(q point) point { return point{p.x + q.x, p.y + q.y} }

// A frame is the place of a box.
type frame struct{ corner, size point }

// An edge is a cubic spline from a box to a dot, or from a dot to its head.
type edge struct {
	dot    int
	kind   edgeKind
	spline []point
}

// A layout says where the parts of a picture go.
type layout struct {
	size  point
	boxes []frame
	dots  []point
	edges []edge
	// downward says that causes are above their effects, rather than to their left.
	downward bool
}

// A part is a set of boxes and dots that are joined to each other and to nothing else.
type part struct {
	boxes, dots []int
	edges       []edge
	size        point
}

func (p *Picture) layOut() *layout {
	across := p.layOutToward(false)
	if across.size.x > pageWidth {
		if down := p.layOutToward(true); down.size.x < 0.6*across.size.x {
			return down
		}
	}
	return across
}

func (p *Picture) layOutToward(downward bool) *layout {
	l := &layout{boxes: make([]frame, len(p.Boxes)), dots: make([]point, len(p.Dots)), downward: downward}
	parts := p.parts()
	for _, part := range parts {
		newLayering(p, part, downward).place(l)
	}
	l.pack(parts)
	return l
}

// parts returns the connected parts, in the order of their first boxes.
func (p *Picture) parts() (parts []*part) {
	sets := graph.NewSets(len(p.Boxes))
	for _, dot := range p.Dots {
		for _, box := range dot.boxes() {
			sets.Join(int32(dot.Head), int32(box))
		}
	}
	byLeast := map[int32]*part{}
	for box := range p.Boxes {
		least := sets.Find(int32(box))
		if byLeast[least] == nil {
			byLeast[least] = &part{}
		}
		byLeast[least].boxes = append(byLeast[least].boxes, box)
	}
	for index, dot := range p.Dots {
		part := byLeast[sets.Find(int32(dot.Head))]
		part.dots = append(part.dots, index)
	}
	for _, least := range slices.Sorted(maps.Keys(byLeast)) {
		parts = append(parts, byLeast[least])
	}
	return parts
}

// pack sets the parts in rows, the first part first and the others by height.
func (l *layout) pack(parts []*part) {
	var area, width float64
	for _, part := range parts {
		area, width = area+(part.size.x+partGap)*(part.size.y+partGap), max(width, part.size.x)
	}
	width = max(width, math.Sqrt(area*aspect), minWidth)
	slices.SortStableFunc(parts[min(1, len(parts)):], func(a, b *part) int { return cmp.Compare(b.size.y, a.size.y) })
	var corner point
	for _, part := range parts {
		if corner.x+part.size.x > width {
			corner = point{0, l.size.y + partGap}
		}
		l.move(part, corner)
		l.size = point{max(l.size.x, corner.x+part.size.x), max(l.size.y, corner.y+part.size.y)}
		corner.x += part.size.x + 2*partGap
	}
}

func (l *layout) move(part *part, by point) {
	for _, box := range part.boxes {
		l.boxes[box].corner = l.boxes[box].corner.plus(by)
	}
	for _, dot := range part.dots {
		l.dots[dot] = l.dots[dot].plus(by)
	}
	for _, e := range part.edges {
		for i := range e.spline {
			e.spline[i] = e.spline[i].plus(by)
		}
	}
	l.edges = append(l.edges, part.edges...)
}
