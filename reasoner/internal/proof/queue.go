package proof

import "container/heap"

// A queue gives back its items cheapest first, and equals in the order they came.
type queue[T any] struct {
	entries entries[T]
	pushed  int
}

type entry[T any] struct {
	cost  cost
	order int
	item  T
}

func (q *queue[T]) push(c cost, item T) {
	q.pushed++
	q.entries = append(q.entries, entry[T]{c, q.pushed, item})
	heap.Fix(&q.entries, len(q.entries)-1)
}

func (q *queue[T]) pop() (cost, T) {
	first := q.entries[0]
	heap.Pop(&q.entries)
	return first.cost, first.item
}

func (q *queue[T]) isEmpty() bool { return len(q.entries) == 0 }

// entries is a [heap.Interface] whose owner adds and reads the items, which spares boxing them.
type entries[T any] []entry[T]

func (e entries[T]) Len() int      { return len(e) }
func (e entries[T]) Swap(i, j int) { e[i], e[j] = e[j], e[i] }
func (e entries[T]) Less(i, j int) bool {
	return e[i].cost < e[j].cost || e[i].cost == e[j].cost && e[i].order < e[j].order
}
func (e *entries[T]) Push(item any) { *e = append(*e, item.(entry[T])) }
func (e *entries[T]) Pop() any {
	*e = (*e)[:len(*e)-1]
	return nil
}
