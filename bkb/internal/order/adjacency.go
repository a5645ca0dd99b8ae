package order

import (
	"math/bits"
	"slices"
)

const (
	// matrixVariables is the size up to which a graph also has a bit matrix.
	matrixVariables = 1024
	// longList is the length above which a list is searched through a hash set.
	longList = 48
)

// adjacency is an undirected graph that loses vertices and gains edges. No
// operation on a vertex of low degree reads the whole list of a hub next to it.
type adjacency struct {
	lists   [][]int32 // may still hold removed vertices
	degree  []int32
	removed []bool
	hubs    map[int32]map[int32]struct{} // made on demand, where there is no matrix
	matrix  []uint64
	words   int // in a row of the matrix; 0 without one
	work    int // steps taken, ever

	backing, shared []int32
	marked          []bool
}

// reset makes the graph in which each scope is a clique.
func (a *adjacency) reset(g Graph) {
	n := len(g.Sizes)
	a.lists, a.degree, a.removed = zeroed(a.lists, n), zeroed(a.degree, n), zeroed(a.removed, n)
	a.hubs, a.words, a.marked = nil, 0, zeroed(a.marked, n)
	if n <= matrixVariables {
		a.words = (n + 63) / 64
	}
	a.matrix = zeroed(a.matrix, n*a.words)

	const spare = 2 // room for fill edges
	total := spare * n
	for _, scope := range g.Scopes {
		total += len(scope) * len(scope)
		for _, v := range scope {
			a.degree[v] += int32(len(scope))
		}
	}
	a.work += total
	a.backing = slices.Grow(a.backing[:0], total)[:total]
	rest := a.backing
	for v, room := range a.degree {
		a.lists[v], rest = rest[:0:room+spare], rest[room+spare:]
	}
	for _, scope := range g.Scopes {
		for _, v := range scope {
			a.lists[v] = append(a.lists[v], scope...)
		}
	}
	a.dropRepeats()
}

func (a *adjacency) dropRepeats() {
	a.shared = zeroed(a.shared, len(a.lists))
	seen := a.shared
	for i, list := range a.lists {
		v, kept := int32(i), list[:0]
		seen[v] = v + 1
		for _, u := range list {
			if seen[u] != v+1 {
				seen[u], kept = v+1, append(kept, u)
				a.index(v, u)
			}
		}
		a.lists[v], a.degree[v] = kept, int32(len(kept))
	}
}

func (a *adjacency) row(v int32) []uint64 { return a.matrix[int(v)*a.words:][:a.words] }

// index records that u is in the list of v.
func (a *adjacency) index(v, u int32) {
	if a.words > 0 {
		a.matrix[int(v)*a.words+int(u>>6)] |= 1 << (u & 63)
	} else if set := a.hubs[v]; set != nil {
		set[u] = struct{}{}
	}
}

// neighbours returns a list that is valid until v gains or loses a neighbour.
func (a *adjacency) neighbours(v int32) []int32 {
	if list := a.lists[v]; len(list) > int(a.degree[v]) {
		a.work += len(list)
		kept := list[:0]
		for _, u := range list {
			if !a.removed[u] {
				kept = append(kept, u)
			}
		}
		a.lists[v] = kept
	}
	return a.lists[v]
}

func (a *adjacency) adjacent(u, v int32) bool {
	if a.words > 0 {
		return a.matrix[int(u)*a.words+int(v>>6)]&(1<<(v&63)) != 0
	}
	return a.listed(u, v)
}

func (a *adjacency) listed(u, v int32) bool {
	a.work += 8
	if len(a.lists[u]) > len(a.lists[v]) {
		u, v = v, u
	}
	if len(a.lists[u]) <= longList {
		return slices.Contains(a.lists[u], v)
	}
	if a.hubs[u] == nil {
		if a.hubs == nil {
			a.hubs = map[int32]map[int32]struct{}{}
		}
		a.hubs[u] = make(map[int32]struct{}, len(a.lists[u]))
		for _, w := range a.lists[u] {
			a.index(u, w)
		}
	}
	_, found := a.hubs[u][v]
	return found
}

// common returns the neighbours that u and v share, valid until the next call.
func (a *adjacency) common(u, v int32) []int32 {
	shared := a.shared[:0]
	if a.degree[u] > a.degree[v] {
		u, v = v, u
	}
	switch {
	case a.words > 0:
		other := a.row(v)
		for i, word := range a.row(u) {
			for word &= other[i]; word != 0; word &= word - 1 {
				shared = append(shared, int32(i<<6+bits.TrailingZeros64(word)))
			}
		}
	case a.degree[v]/8 <= a.degree[u]:
		shared = a.among(shared, a.neighbours(u), v)
	default:
		for _, w := range a.neighbours(u) {
			if w != v && a.listed(w, v) {
				shared = append(shared, w)
			}
		}
	}
	a.work += 4 + a.words + 2*len(shared)
	return shared
}

// among appends those of list that are neighbours of v.
func (a *adjacency) among(found, list []int32, v int32) []int32 {
	a.work += 2*len(list) + int(a.degree[v])
	for _, w := range list {
		a.marked[w] = true
	}
	for _, w := range a.neighbours(v) {
		if a.marked[w] {
			found = append(found, w)
		}
	}
	for _, w := range list {
		a.marked[w] = false
	}
	return found
}

func (a *adjacency) connect(u, v int32) {
	a.lists[u], a.lists[v] = append(a.lists[u], v), append(a.lists[v], u)
	a.degree[u]++
	a.degree[v]++
	a.index(u, v)
	a.index(v, u)
}

func (a *adjacency) remove(v int32) {
	for _, u := range a.neighbours(v) {
		a.degree[u]--
		if a.words > 0 {
			a.row(u)[v>>6] &^= 1 << (v & 63)
		}
	}
	a.removed[v] = true
}
