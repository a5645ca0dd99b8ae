// Package grow lengthens slices that may come to hold millions of items. It
// doubles their room, where append would copy a large slice five times over.
package grow

// Append is the built-in append.
func Append[T any](items []T, more ...T) []T {
	if len(items)+len(more) > cap(items) {
		items = append(make([]T, 0, max(len(items)+len(more), 2*cap(items), 4)), items...)
	}
	return append(items, more...)
}

// Extend adds n zero items.
func Extend[T any](items []T, n int) []T {
	if length := len(items) + n; length > cap(items) {
		return append(make([]T, 0, max(length, 2*cap(items))), items...)[:length]
	}
	items = items[:len(items)+n]
	clear(items[len(items)-n:])
	return items
}
