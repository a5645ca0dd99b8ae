package layered

import (
	"cmp"
	"math/rand/v2"
	"slices"
)

const (
	sweeps = 8
	// maxAttempts bounds the starting orders that are tried, and orderWork, divided by the size of the graph, does too.
	maxAttempts = 24
	orderWork   = 12_000
	// maxSwapPasses bounds the passes of neighbour swaps over one layer in one sweep.
	maxSwapPasses = 4
)

// The sides on which a node has neighbours.
const (
	earlier = iota
	later
)

// An ordering has the nodes of each layer in a row.
type ordering struct {
	neighbours [2][][]int // by side and node
	layers     [][]int
	place      []int // by node, in its layer
}

// order reduces crossings by barycentre sweeps and swaps, from several starting orders.
func (g *Graph) order() [][]int {
	o, depth := &ordering{place: make([]int, len(g.Nodes))}, 0
	o.neighbours = [2][][]int{make([][]int, len(g.Nodes)), make([][]int, len(g.Nodes))}
	for _, link := range g.Links {
		o.neighbours[later][link.From] = append(o.neighbours[later][link.From], link.To)
		o.neighbours[earlier][link.To] = append(o.neighbours[earlier][link.To], link.From)
	}
	starts := make([]int, len(g.Nodes))
	for i, node := range g.Nodes {
		starts[i], depth = i, max(depth, node.Layer+1)
	}
	var best [][]int
	fewest, random := -1, rand.New(rand.NewPCG(1, 1))
	for attempt := 0; attempt <= min(orderWork/(len(g.Links)+1), maxAttempts) && fewest != 0; attempt++ {
		o.fill(g.Nodes, depth, starts)
		for sweep := 0; sweep < sweeps && fewest != 0; sweep++ {
			o.sweep((sweep + attempt) % 2)
			if count := o.crossings(); fewest < 0 || count < fewest {
				fewest, best = count, nil
				for _, layer := range o.layers {
					best = append(best, slices.Clone(layer))
				}
			}
		}
		random.Shuffle(len(starts), func(i, j int) { starts[i], starts[j] = starts[j], starts[i] })
	}
	return best
}

// fill orders the layers as a depth-first walk meets their nodes, which keeps related ones together.
func (o *ordering) fill(nodes []Node, depth int, starts []int) {
	o.layers = make([][]int, depth)
	seen := make([]bool, len(nodes))
	var visit func(node int)
	visit = func(node int) {
		if seen[node] {
			return
		}
		layer := &o.layers[nodes[node].Layer]
		seen[node], o.place[node], *layer = true, len(*layer), append(*layer, node)
		for _, side := range o.neighbours {
			for _, next := range side[node] {
				visit(next)
			}
		}
	}
	for _, node := range starts {
		visit(node)
	}
}

// sweep sorts each layer by the mean place of its neighbours on one side. Nodes with none there stay put.
func (o *ordering) sweep(side int) {
	type keyed struct {
		node int
		mean float64
	}
	var movers []keyed
	for i := range o.layers {
		layer := o.layers[i]
		if side == later {
			layer = o.layers[len(o.layers)-1-i]
		}
		movers = movers[:0]
		for _, node := range layer {
			sum := 0
			for _, other := range o.neighbours[side][node] {
				sum += o.place[other]
			}
			if count := len(o.neighbours[side][node]); count > 0 {
				movers = append(movers, keyed{node, float64(sum) / float64(count)})
			}
		}
		slices.SortStableFunc(movers, func(a, b keyed) int { return cmp.Compare(a.mean, b.mean) })
		next := 0
		for place, node := range layer {
			if len(o.neighbours[side][node]) > 0 {
				layer[place], o.place[movers[next].node] = movers[next].node, place
				next++
			}
		}
	}
	for range maxSwapPasses {
		if !o.swapNeighbours() {
			break
		}
	}
}

// swapNeighbours exchanges the adjacent nodes whose links then cross less, and reports whether there were any.
func (o *ordering) swapNeighbours() (swapped bool) {
	for _, layer := range o.layers {
		for i := 1; i < len(layer); i++ {
			a, b, gain := layer[i-1], layer[i], 0
			for _, side := range o.neighbours {
				for _, ofA := range side[a] {
					for _, ofB := range side[b] {
						gain += cmp.Compare(o.place[ofA], o.place[ofB])
					}
				}
			}
			if gain > 0 {
				layer[i-1], layer[i], o.place[a], o.place[b], swapped = b, a, i, i-1, true
			}
		}
	}
	return swapped
}

// crossings counts the pairs of links that cross, with a Fenwick tree of the ends seen so far.
func (o *ordering) crossings() (count int) {
	for i := 1; i < len(o.layers); i++ {
		width := len(o.layers[i])
		ends := make([]int, width+1)
		for _, node := range o.layers[i-1] {
			for _, other := range o.neighbours[later][node] {
				for k := width - o.place[other] - 1; k > 0; k -= k & -k {
					count += ends[k]
				}
			}
			for _, other := range o.neighbours[later][node] {
				for k := width - o.place[other]; k <= width; k += k & -k {
					ends[k]++
				}
			}
		}
	}
	return count
}
