package order

import (
	"math/rand/v2"
	"slices"
)

// A draft is an elimination tree whose regions can be replaced.
type draft struct {
	*cutter
	edges adjacency
	bags  []bag // by variable
	// costs is a binary tree of sums over the entries of the bags, which are its
	// second half. It picks a bag in proportion to its cost.
	costs    []float64
	frontier queue
}

type bag struct {
	separator []int32 // the parent first
	children  []int32
}

// A region is a connected piece of a draft. What lies beyond it is reduced to
// cliques, so any order of the region fits back in.
type region struct {
	part
	inside int     // how many of names, from the first, have their bags in it
	below  []int32 // the children outside it
	top    int32
	cost   float64
}

func newDraft(p problem, variables []int32) *draft {
	n := len(p.Sizes)
	d := &draft{cutter: newCutter(p), bags: make([]bag, n), costs: make([]float64, 2*n)}
	d.edges.reset(p.Graph)
	d.frontier.reset(n)
	tree := NewTree(p.Graph, variables)
	for _, v := range variables {
		d.attach(v, tree.Separator(v))
	}
	return d
}

func (d *draft) cost() float64 { return d.costs[1] }

// parent returns the variable of the bag above v's, or none.
func (d *draft) parent(v int32) int32 {
	if s := d.bags[v].separator; len(s) > 0 && !d.whole.kept(s[0]) {
		return s[0]
	}
	return none
}

func (d *draft) attach(v int32, separator []int32) {
	d.bags[v].separator = separator
	if p := d.parent(v); p != none {
		d.bags[p].children = append(d.bags[p].children, v)
	}
	i := len(d.bags) + int(v)
	d.costs[i] = float64(d.whole.Sizes[v]) * d.whole.Entries(separator)
	for i /= 2; i > 0; i /= 2 {
		d.costs[i] = d.costs[2*i] + d.costs[2*i+1]
	}
}

func (d *draft) pick(random *rand.Rand) int32 {
	i := 1
	for i < len(d.bags) {
		if i *= 2; random.Float64()*d.costs[i/2] >= d.costs[i] {
			i++
		}
	}
	return int32(i - len(d.bags))
}

// region grows a region of up to size bags from a costly one, through the
// costliest bags next to it.
func (d *draft) region(random *rand.Rand, size int) *region {
	r := &region{top: d.pick(random)}
	offer := func(v int32) {
		if v != none && !d.holds(&r.part, v) {
			d.frontier.set(candidate{variable: v, score: -d.costs[len(d.bags)+int(v)] * random.Float64()})
		}
	}
	for offer(r.top); len(d.frontier.heap) > 0; {
		v := d.frontier.pop().variable
		above := v == d.parent(r.top)
		if len(r.names) == size {
			if !above {
				r.below = append(r.below, v)
			}
			continue
		}
		if above {
			r.top = v
		}
		d.take(&r.part, v, false)
		r.cost += d.costs[len(d.bags)+int(v)]
		offer(d.parent(v))
		for _, child := range d.bags[v].children {
			offer(child)
		}
	}
	r.inside = len(r.names)
	d.addScopes(r)
	return r
}

func (d *draft) addScopes(r *region) {
	for _, v := range d.bags[r.top].separator {
		d.take(&r.part, v, true)
	}
	d.join(&r.part, d.bags[r.top].separator...)
	for _, child := range r.below {
		d.join(&r.part, d.bags[child].separator...)
	}
	for _, v := range r.names[:r.inside] {
		for _, u := range d.bags[v].separator {
			if d.edges.adjacent(v, u) {
				d.join(&r.part, v, u)
			}
		}
	}
}

// replace orders the last region that was cut as given, in the region's own numbers.
func (d *draft) replace(r *region, variables []int32) {
	if p := d.parent(r.top); p != none {
		d.bags[p].children = slices.DeleteFunc(d.bags[p].children, func(v int32) bool { return v == r.top })
	}
	for _, v := range r.names[:r.inside] {
		d.bags[v].children = d.bags[v].children[:0]
	}
	// The variables above the region were numbered with the top's parent first,
	// and a tree keeps those that it does not eliminate in that order.
	tree := NewTree(r.Graph, variables)
	for _, v := range variables {
		separator := tree.Separator(v)
		for i, u := range separator {
			separator[i] = r.names[u]
		}
		d.attach(r.names[v], separator)
	}
	for _, child := range r.below {
		separator := d.bags[child].separator
		for i, u := range separator {
			if tree.position[d.local[u]] < tree.position[d.local[separator[0]]] {
				separator[0], separator[i] = u, separator[0]
			}
		}
		d.attach(child, separator)
	}
}

// order lists the variables, children before parents.
func (d *draft) order() []int32 {
	var variables []int32
	for v := range int32(len(d.bags)) {
		if !d.whole.kept(v) && d.parent(v) == none {
			variables = append(variables, v)
		}
	}
	for i := 0; i < len(variables); i++ {
		variables = append(variables, d.bags[variables[i]].children...)
	}
	slices.Reverse(variables)
	return variables
}
