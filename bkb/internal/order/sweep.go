package order

import "slices"

// sweeps returns levels that cross a connected problem from one end to the
// other. Greedy rules open many fronts that meet badly; on a lattice a single
// front is far narrower.
func (s *search) sweeps(p problem) [][]int32 {
	graph := &s.greedy.graph
	graph.reset(p.Graph)
	_, end := graph.distances(0)
	forward, end := graph.distances(end)
	backward, _ := graph.distances(end)
	all := [][]int32{forward, backward}
	if len(p.hint) > 0 {
		along, against := make([]int32, len(p.Sizes)), make([]int32, len(p.Sizes))
		for i, v := range p.hint {
			along[v], against[v] = int32(i), int32(-i)
		}
		all = append(all, along, against)
	}
	return all
}

// distances returns how far each vertex is from root, and of the farthest the
// one with the fewest neighbours.
func (a *adjacency) distances(root int32) (distance []int32, end int32) {
	distance = slices.Repeat([]int32{none}, len(a.lists))
	distance[root], end = 0, root
	for queue := append(make([]int32, 0, len(a.lists)), root); len(queue) > 0; queue = queue[1:] {
		v := queue[0]
		if distance[v] > distance[end] || a.degree[v] < a.degree[end] {
			end = v
		}
		for _, u := range a.neighbours(v) {
			if distance[u] == none {
				distance[u], queue = distance[v]+1, append(queue, u)
			}
		}
	}
	return distance, end
}
