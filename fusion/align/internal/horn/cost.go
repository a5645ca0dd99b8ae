package horn

import "math"

// maxWidth is the most edges that a table of exact inference may join before the cost counts as infinite.
const maxWidth = 30

// Cost bounds the table entries of exact inference on the cluster, by
// eliminating the edge with the fewest neighbours first. It is cheap, and so
// tells which clusters are worth the planning that the engines would do.
func (c *Cluster) Cost() (entries float64) {
	neighbours := c.neighbouringEdges()
	var byDegree [maxWidth][]Edge
	file := func(e Edge) {
		if degree := len(neighbours[e]); degree < maxWidth {
			byDegree[degree] = append(byDegree[degree], e)
		}
	}
	for e := range neighbours {
		file(Edge(e))
	}
	for left, degree := len(neighbours), 0; left > 0; {
		if degree == maxWidth {
			return math.Inf(1)
		}
		if len(byDegree[degree]) == 0 {
			degree++
			continue
		}
		e := byDegree[degree][0]
		byDegree[degree] = byDegree[degree][1:]
		if neighbours[e] == nil || len(neighbours[e]) != degree {
			continue
		}
		for _, other := range neighbours[e] {
			neighbours[other] = mergeWithout(neighbours[other], neighbours[e], e, other)
			file(other)
		}
		entries += math.Exp2(float64(degree + 1))
		neighbours[e], left, degree = nil, left-1, max(degree-1, 0)
	}
	return entries
}

// neighbouringEdges lists for each edge, ascending, those that share a mapping or a clause with it.
func (c *Cluster) neighbouringEdges() [][]Edge {
	neighbours := make([][]Edge, 2*len(c.Priors))
	for i := range c.Clauses {
		for e := range c.Clauses[i].Edges {
			for other := range c.Clauses[i].Edges {
				if other != e {
					neighbours[e] = append(neighbours[e], other)
				}
			}
		}
	}
	for e := range neighbours {
		neighbours[e] = Union(neighbours[e], []Edge{Edge(e ^ 1)})
	}
	return neighbours
}

// mergeWithout merges two ascending lists, and leaves two edges out. The result is never nil.
func mergeWithout(a, b []Edge, first, second Edge) []Edge {
	merged := make([]Edge, 0, len(a)+len(b))
	for len(a)+len(b) > 0 {
		if len(a) == 0 || len(b) > 0 && b[0] < a[0] {
			a, b = b, a
		}
		if e := a[0]; e != first && e != second && (len(merged) == 0 || merged[len(merged)-1] != e) {
			merged = append(merged, e)
		}
		a = a[1:]
	}
	return merged
}
