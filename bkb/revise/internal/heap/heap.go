// Package heap is a priority queue that stores its items unboxed.
package heap

import "math"

// A Heap gives out items by falling key. The zero value is empty.
type Heap[T any] struct{ entries []entry[T] }

type entry[T any] struct {
	key  float64
	item T
}

// Len returns the number of items.
func (h *Heap[T]) Len() int { return len(h.entries) }

// Clear removes every item.
func (h *Heap[T]) Clear() { h.entries = h.entries[:0] }

// Best returns the highest key, or −Inf if there is none.
func (h *Heap[T]) Best() float64 {
	if len(h.entries) == 0 {
		return math.Inf(-1)
	}
	return h.entries[0].key
}

// Push adds an item.
func (h *Heap[T]) Push(key float64, item T) {
	i := len(h.entries)
	h.entries = append(h.entries, entry[T]{})
	for ; i > 0 && h.entries[(i-1)/2].key < key; i = (i - 1) / 2 {
		h.entries[i] = h.entries[(i-1)/2]
	}
	h.entries[i] = entry[T]{key, item}
}

// Pop removes the item with the highest key.
func (h *Heap[T]) Pop() (key float64, item T) {
	n := len(h.entries) - 1
	first, last, i := h.entries[0], h.entries[n], 0
	for child := 1; child < n; i, child = child, 2*child+1 {
		if child+1 < n && h.entries[child+1].key > h.entries[child].key {
			child++
		}
		if h.entries[child].key <= last.key {
			break
		}
		h.entries[i] = h.entries[child]
	}
	h.entries[i], h.entries = last, h.entries[:n]
	return first.key, first.item
}

// A Floor tracks what a key must pass to be among the highest few. It starts with [Floor.Reset].
type Floor struct {
	count   int
	least   float64
	negated Heap[struct{}]
}

// Reset forgets all keys. From now on the highest count are wanted, if they pass least.
func (f *Floor) Reset(count int, least float64) {
	f.count, f.least = count, least
	f.negated.Clear()
}

// Count returns how many keys are wanted.
func (f *Floor) Count() int { return f.count }

// Add tells f of a key.
func (f *Floor) Add(key float64) {
	if f.negated.Push(-key, struct{}{}); f.negated.Len() > f.count {
		f.negated.Pop()
	}
}

// Level returns what a new key must pass.
func (f *Floor) Level() float64 {
	if f.negated.Len() < f.count {
		return f.least
	}
	return max(f.least, -f.negated.Best())
}
