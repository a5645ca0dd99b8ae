package order

import (
	"iter"
	"slices"
)

// none stands for no variable, position or item.
const none = -1

// lists is a family of linked lists in two flat slices. An item is in one list at most.
type lists struct{ first, next []int32 }

func newLists(count, items int) lists {
	return lists{slices.Repeat([]int32{none}, count), make([]int32, items)}
}

func (l lists) push(list, item int32) {
	l.next[item], l.first[list] = l.first[list], item
}

func (l lists) all(list int32) iter.Seq[int32] {
	return func(yield func(int32) bool) {
		for item := l.first[list]; item != none && yield(item); {
			item = l.next[item]
		}
	}
}

// zeroed returns n zeros, in the memory of s if that is large enough.
func zeroed[T any](s []T, n int) []T {
	if cap(s) < n {
		return make([]T, n)
	}
	clear(s[:n])
	return s[:n]
}
