package order

import "slices"

// A part is a piece of a larger problem, with its variables numbered anew.
type part struct {
	problem
	names []int32 // the number of each variable in the larger problem
}

// A cutter makes parts of one problem.
type cutter struct {
	whole problem
	local []int32 // by variable of whole: its number in the part that last took it
	flat  []int32
}

func newCutter(whole problem) *cutter {
	return &cutter{whole: whole, local: make([]int32, len(whole.Sizes))}
}

func (c *cutter) holds(p *part, v int32) bool {
	return int(c.local[v]) < len(p.names) && p.names[c.local[v]] == v
}

// take adds v to p, unless it is there.
func (c *cutter) take(p *part, v int32, keep bool) {
	if !c.holds(p, v) {
		c.local[v] = int32(len(p.names))
		p.names, p.Sizes, p.keep = append(p.names, v), append(p.Sizes, c.whole.Sizes[v]), append(p.keep, keep)
	}
}

// join adds a scope of variables that p has taken.
func (c *cutter) join(p *part, scope ...int32) {
	if cap(c.flat)-len(c.flat) < len(scope) {
		c.flat = make([]int32, 0, 1024+len(scope))
	}
	start := len(c.flat)
	for _, v := range scope {
		c.flat = append(c.flat, c.local[v])
	}
	p.Scopes = append(p.Scopes, slices.Clip(c.flat[start:]))
}

// remainder splits what the last run left into parts that only kept variables connect.
func (g *greedy) remainder(hint []int32) []*part {
	var parts []*part
	c := newCutter(g.problem)
	owner := make([]*part, len(g.Sizes))
	for root := range int32(len(g.Sizes)) {
		if g.graph.removed[root] || g.kept(root) || owner[root] != nil {
			continue
		}
		p := g.partFrom(c, root)
		parts = append(parts, p)
		for _, v := range p.names {
			if !g.kept(v) {
				owner[v] = p
			}
		}
	}
	for _, v := range hint {
		if p := owner[v]; p != nil {
			p.hint = append(p.hint, c.local[v])
		}
	}
	return parts
}

func (g *greedy) partFrom(c *cutter, root int32) *part {
	p, ends := &part{}, 0
	c.take(p, root, false)
	for i := 0; i < len(p.names); i++ {
		if v := p.names[i]; !g.kept(v) {
			ends += int(g.graph.degree[v])
			for _, u := range g.graph.neighbours(v) {
				c.take(p, u, g.kept(u))
			}
		}
	}
	p.Scopes = make([][]int32, 0, ends/2)
	for _, v := range p.names {
		if g.kept(v) {
			continue
		}
		for _, u := range g.graph.neighbours(v) {
			if g.kept(u) || u > v {
				c.join(p, v, u)
			}
		}
	}
	return p
}
