// Package graph holds directed graphs on flat slices, for inputs of millions
// of nodes. Nodes count from 0.
package graph

// Lists holds a list of numbers for each key. As a graph, it holds the
// successors of each node. The zero value has no keys.
type Lists struct {
	ends  []int32 // by key, into items
	items []int32
}

// NewLists returns Lists with no keys yet, and room for this many keys and items.
func NewLists(keys, items int) Lists {
	all := make([]int32, keys+items)
	return Lists{all[:0:keys], all[keys:keys]}
}

// Add adds an item to the list that the next call of Close ends.
func (l *Lists) Add(item int32) { l.items = append(l.items, item) }

// Close gives the items added since the last call to a new key.
func (l *Lists) Close() { l.ends = append(l.ends, int32(len(l.items))) }

// Len returns the number of keys.
func (l *Lists) Len() int { return len(l.ends) }

// At returns the list of a key.
func (l *Lists) At(key int32) []int32 {
	start := int32(0)
	if key > 0 {
		start = l.ends[key-1]
	}
	return l.items[start:l.ends[key]:l.ends[key]]
}

// Group collects items by key, in the order given. It calls pairs twice.
func Group(keys int, pairs func(add func(key, item int32))) Lists {
	l := Lists{ends: make([]int32, keys)}
	pairs(func(key, _ int32) { l.ends[key]++ })
	total := int32(0)
	for key, count := range l.ends {
		l.ends[key] = total
		total += count
	}
	l.items = make([]int32, total)
	pairs(func(key, item int32) {
		l.items[l.ends[key]] = item
		l.ends[key]++
	})
	return l
}

// Invert lists, for each key, the indexes at which it stands in keyOf. Negative keys are skipped.
func Invert(keys int, keyOf []int32) Lists {
	return Group(keys, func(add func(key, item int32)) {
		for index, key := range keyOf {
			if key >= 0 {
				add(key, int32(index))
			}
		}
	})
}

// Reach marks the nodes of queue and all that they lead to without passing a
// marked node. It returns queue with the newly marked nodes appended, breadth first.
func (l *Lists) Reach(queue []int32, marked []bool) []int32 {
	for _, node := range queue {
		marked[node] = true
	}
	for i := 0; i < len(queue); i++ {
		for _, next := range l.At(queue[i]) {
			if !marked[next] {
				marked[next] = true
				queue = append(queue, next)
			}
		}
	}
	return queue
}

// Sets is a union-find structure. The least member of a set stands for it.
type Sets []int32

// NewSets puts each of n nodes in a set of its own.
func NewSets(n int) Sets {
	s := make(Sets, n)
	for node := range s {
		s[node] = int32(node)
	}
	return s
}

// Find returns the least member of the set of node.
func (s Sets) Find(node int32) int32 {
	for s[node] != node {
		s[node] = s[s[node]]
		node = s[node]
	}
	return node
}

// Join merges the sets of a and b.
func (s Sets) Join(a, b int32) {
	a, b = s.Find(a), s.Find(b)
	s[max(a, b)] = min(a, b)
}
