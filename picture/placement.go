package picture

import (
	"cmp"
	"math"
	"slices"
)

const (
	// The gap between two layers grows with the steepest line in it, and with the number of steep ones.
	minGap, maxGap, gapPerRise, gapPerLine = 24.0, 150.0, 0.16, 1.5
	portSpacing                            = 10.0
	arrowLength                            = 7.0
	turnReach                              = 20.0
)

// A band is the stretch that a layer takes up along the flow.
type band struct{ start, end float64 }

func (b band) middle() float64 { return (b.start + b.end) / 2 }

// A placement gives a layering its coordinates.
type placement struct {
	*layering
	across []float64 // by node
	bands  []band    // by layer
	// ports says how far from the middle of a box's side a line meets it.
	ports map[port]float64
}

// A port is where the arrow of a dot meets a side of a box, or, with the dot -1, where all lines leave it.
type port struct {
	side
	dot int
}

type side struct {
	box     int
	forward bool
}

// place fills in the layout of the part, with its own corner as the origin.
func (g *layering) place(l *layout) {
	p := &placement{layering: g}
	breadth := p.spread()
	p.measureBands()
	p.assignPorts()
	g.part.size = g.turned(point{p.bands[len(p.bands)-1].end, breadth})
	for node, box := range g.part.boxes {
		band, size := p.band(node), g.turned(g.picture.Boxes[box].size())
		l.boxes[box] = frame{g.turned(point{band.start, p.across[node] - size.y/2}), g.turned(point{band.end - band.start, size.y})}
	}
	for k, dot := range g.part.dots {
		node := len(g.part.boxes) + k
		l.dots[dot] = g.turned(point{p.band(node).middle(), p.across[node]})
	}
	for _, r := range g.routes {
		spline := p.spline(r)
		for i := range spline {
			spline[i] = g.turned(spline[i])
		}
		g.part.edges = append(g.part.edges, edge{r.dot, r.kind, spline})
	}
}

func (p *placement) band(node int) band { return p.bands[p.Nodes[node].Layer] }

// spread places the nodes across the flow from 0, and returns the room that they take.
func (p *placement) spread() float64 {
	positions, low, high := p.Arrange(), math.MaxInt, math.MinInt
	for i, node := range p.Nodes {
		low, high = min(low, positions[i]-node.Before), max(high, positions[i]+node.After)
	}
	for _, position := range positions {
		p.across = append(p.across, float64(position-low))
	}
	return float64(high - low)
}

func (p *placement) measureBands() {
	depth := 0
	for _, node := range p.Nodes {
		depth = max(depth, node.Layer+1)
	}
	lengths, gaps, crowds := make([]float64, depth), make([]float64, depth), make([]float64, depth)
	for i, node := range p.Nodes {
		lengths[node.Layer] = max(lengths[node.Layer], p.length[i])
	}
	for _, link := range p.Links {
		layer, rise := p.Nodes[link.From].Layer, math.Abs(p.across[link.From]-p.across[link.To])
		if gaps[layer] = max(gaps[layer], minGap+gapPerRise*rise); rise > minGap {
			crowds[layer] += gapPerLine
		}
	}
	at := 0.0
	for layer, length := range lengths {
		p.bands = append(p.bands, band{at, at + math.Ceil(length)})
		at += math.Ceil(length) + math.Round(min(gaps[layer]+crowds[layer], maxGap))
	}
}

// portOf returns the port of a route, and the node next to it.
func (p *placement) portOf(r route) (port, int) {
	box, next, dot := r.nodes[0], r.nodes[1], -1
	if r.kind == conclusion {
		box, next, dot = next, box, r.dot
	}
	return port{side{box, p.Nodes[next].Layer > p.Nodes[box].Layer}, dot}, next
}

// assignPorts spreads the lines on each side of a box in the order in which they come.
func (p *placement) assignPorts() {
	bySide, from := map[side][]port{}, map[port]float64{}
	for _, r := range p.routes {
		port, next := p.portOf(r)
		if _, ok := from[port]; !ok {
			bySide[port.side], from[port] = append(bySide[port.side], port), p.across[next]
		}
	}
	p.ports = map[port]float64{}
	for side, ports := range bySide {
		slices.SortStableFunc(ports, func(a, b port) int { return cmp.Compare(from[a], from[b]) })
		reach, last := float64(p.Nodes[side.box].Before-boxMargin)-6, float64(len(ports)-1)
		spacing := min(portSpacing, 2*reach/max(last, 1))
		// Each port is as nearly level with its line as the others allow.
		least := -reach
		for i, port := range ports {
			most := reach - spacing*(last-float64(i))
			p.ports[port] = min(max(from[port]-p.across[side.box], least), most)
			if len(ports) == 1 && math.Abs(from[port]-p.across[side.box]) > reach {
				p.ports[port] = 0
			}
			least = p.ports[port] + spacing
		}
	}
}

// spline runs straight through each layer and bends only in the gaps, so it meets no box or label.
func (p *placement) spline(r route) (spline []point) {
	port, _ := p.portOf(r)
	forward := p.Nodes[r.nodes[1]].Layer > p.Nodes[r.nodes[0]].Layer
	for i, node := range r.nodes {
		band, y := p.band(node), p.across[node]
		isTurn := i > 0 && p.Nodes[node].Layer == p.Nodes[r.nodes[i-1]].Layer
		enter, leave, ahead := band.end, band.start, -1.0
		if forward || isTurn {
			enter, leave, ahead = band.start, band.end, 1
		}
		switch {
		case p.isBox(node) && i == 0:
			enter, y = leave, y+p.ports[port]
		case p.isBox(node):
			enter, y = enter-ahead*arrowLength, y+p.ports[port]
			leave = enter + ahead // gives the arrow its direction
		case i == 0:
			enter = band.middle()
		case !p.isBend(node):
			leave = band.middle()
		}
		if i == 0 {
			spline = append(spline, point{enter, y})
		} else {
			last := spline[len(spline)-1]
			bend := (last.x + enter) / 2
			if isTurn {
				bend -= turnReach
			}
			spline = append(spline, point{bend, last.y}, point{bend, y}, point{enter, y})
		}
		spline = append(spline, point{enter, y}, point{leave, y}, point{leave, y})
	}
	return spline
}
