package picture

import (
	"cmp"
	"math"
	"slices"

	"github.com/bko/bko/picture/internal/layered"
)

// The room that is kept clear on either side of a node, within its layer.
const boxMargin, dotMargin, bendMargin = 7, 3, 5

// How hard a link is pulled straight.
const (
	plainPull = 2
	headPull  = 3
	trunkPull = 8
	// bestPull multiplies those for the best derivation.
	bestPull = 2
)

// A layering is a part as a layered graph. Boxes have the even layers, and each dot
// is in a layer beside its head. Its nodes are the boxes, the dots, then the bends of lines.
type layering struct {
	layered.Graph
	picture  *Picture
	part     *part
	downward bool
	// length is the room that a node needs along the flow.
	length []float64
	routes []route
	bends  map[bendKey]int
	linked map[[2]int]int
}

// A route lists the nodes that an edge passes, in the direction of the edge.
type route struct {
	dot   int
	kind  edgeKind
	nodes []int
}

// Lines of one kind that leave a box in one direction share their bends, as a trunk with branches.
type bendKey struct {
	box, layer int
	kind       edgeKind
}

func newLayering(p *Picture, part *part, downward bool) *layering {
	g := &layering{picture: p, part: part, downward: downward, bends: map[bendKey]int{}, linked: map[[2]int]int{}}
	for node, rank := range g.rankBoxes() {
		size := g.turned(p.Boxes[part.boxes[node]].size())
		half := int(math.Ceil(size.y/2)) + boxMargin
		g.add(layered.Node{Layer: 2*rank + 2, Before: half, After: half}, size.x)
	}
	for _, index := range part.dots {
		g.addDot(p.Dots[index])
	}
	for k, index := range part.dots {
		dot, node := p.Dots[index], len(part.boxes)+k
		for _, box := range dot.Tail {
			g.addRoute(route{index, condition, g.path(g.nodeOf(box), node, condition)})
		}
		for _, box := range dot.Unless {
			g.addRoute(route{index, exception, g.path(g.nodeOf(box), node, exception)})
		}
		g.addRoute(route{index, conclusion, []int{node, g.nodeOf(dot.Head)}})
	}
	return g
}

// turned converts between the page and the layering, whose x runs along the flow.
func (g *layering) turned(p point) point {
	if g.downward {
		return point{p.y, p.x}
	}
	return p
}

func (g *layering) nodeOf(box int) int {
	node, _ := slices.BinarySearch(g.part.boxes, box)
	return node
}

func (g *layering) isBox(node int) bool { return node < len(g.part.boxes) }

func (g *layering) isBend(node int) bool { return node >= len(g.part.boxes)+len(g.part.dots) }

func (g *layering) rankBoxes() []int {
	var links []layered.Link
	for _, index := range g.part.dots {
		dot := g.picture.Dots[index]
		for _, box := range dot.boxes()[1:] {
			links = append(links, layered.Link{From: g.nodeOf(box), To: g.nodeOf(dot.Head), Weight: 1})
		}
	}
	return layered.Rank(len(g.part.boxes), links, g.derivationOrder())
}

// derivationOrder lists boxes as forward chaining reaches them, which is how a cycle reads best.
func (g *layering) derivationOrder() (order []int32) {
	missing, waiting := map[int]int{}, map[int][]int{}
	reached := make([]bool, len(g.part.boxes))
	reach := func(box int) {
		if node := g.nodeOf(box); !reached[node] {
			reached[node], order = true, append(order, int32(node))
		}
	}
	isHead := map[int]bool{}
	for _, index := range g.part.dots {
		dot := g.picture.Dots[index]
		isHead[dot.Head] = true
		for _, box := range dot.Tail {
			waiting[box] = append(waiting[box], index)
		}
		if missing[index] = len(dot.Tail); len(dot.Tail) == 0 {
			reach(dot.Head)
		}
	}
	for _, box := range g.part.boxes {
		if !isHead[box] || g.picture.Boxes[box].Evidence == Assumed {
			reach(box)
		}
	}
	for next := 0; next < len(order); next++ {
		for _, index := range waiting[g.part.boxes[order[next]]] {
			if missing[index]--; missing[index] == 0 {
				reach(g.picture.Dots[index].Head)
			}
		}
	}
	return order
}

func (g *layering) add(node layered.Node, length float64) int {
	g.Nodes, g.length = append(g.Nodes, node), append(g.length, length)
	return len(g.Nodes) - 1
}

// addDot puts a dot before its head, or behind it if all its lines come from there.
func (g *layering) addDot(dot Dot) {
	head, causes := g.Nodes[g.nodeOf(dot.Head)].Layer, dot.boxes()[1:]
	node := layered.Node{Layer: head - 1, Before: 5 + dotMargin, After: 5 + dotMargin}
	if len(causes) > 0 && !slices.ContainsFunc(causes, func(box int) bool { return g.Nodes[g.nodeOf(box)].Layer <= head }) {
		node.Layer = head + 1
	}
	text := max(textWidth(Number(dot.Weight), smallSize), textWidth(dot.Key, smallSize))
	if g.downward {
		node.After += int(text) + 6
		g.add(node, 2*smallSize)
		return
	}
	if node.Before += smallSize; dot.Key != "" {
		node.After += smallSize + 2*dotMargin
	}
	g.add(node, max(text, 2*dotRadius))
}

// path leads from a box to a dot. Where it runs against the dot's own direction, it passes the dot and turns.
func (g *layering) path(box, dot int, kind edgeKind) []int {
	from, to := g.Nodes[box].Layer, g.Nodes[dot].Layer
	head := g.nodeOf(g.picture.Dots[g.part.dots[dot-len(g.part.boxes)]].Head)
	step := cmp.Compare(to, from)
	if step < 0 && g.Nodes[head].Layer > to {
		to--
	}
	nodes := []int{box}
	for layer := from + step; layer != to; layer += step {
		key := bendKey{box, layer, kind}
		if _, ok := g.bends[key]; !ok {
			g.bends[key] = g.add(layered.Node{Layer: layer, Before: bendMargin, After: bendMargin}, 0)
		}
		nodes = append(nodes, g.bends[key])
	}
	return append(nodes, dot)
}

func (g *layering) addRoute(r route) {
	g.routes = append(g.routes, r)
	for i := 1; i < len(r.nodes); i++ {
		a, b, pull := r.nodes[i-1], r.nodes[i], plainPull
		if r.kind == conclusion {
			pull = headPull
		} else if g.isBend(a) && g.isBend(b) {
			pull = trunkPull
		}
		if g.picture.Dots[r.dot].Best && r.kind != exception {
			pull *= bestPull
		}
		if layer := g.Nodes[a].Layer; layer == g.Nodes[b].Layer {
			// An unseen node in the layer before keeps the two ends of a turn together.
			turn := g.add(layered.Node{Layer: layer - 1}, 0)
			g.link(turn, a, pull)
			a = turn
		}
		g.link(a, b, pull)
	}
}

func (g *layering) link(a, b, pull int) {
	if g.Nodes[a].Layer > g.Nodes[b].Layer {
		a, b = b, a
	}
	index, ok := g.linked[[2]int{a, b}]
	if !ok {
		index, g.linked[[2]int{a, b}] = len(g.Links), len(g.Links)
		g.Links = append(g.Links, layered.Link{From: a, To: b})
	}
	g.Links[index].Weight = max(g.Links[index].Weight, pull)
}
