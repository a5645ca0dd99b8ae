package saturator

// put sets a key that m does not have, until the present scope ends.
func put[K comparable, V any](s *Saturator, m *map[K]V, key K, value V) {
	if *m == nil {
		*m = map[K]V{}
	}
	(*m)[key] = value
	s.program.OnEnd(func() { delete(*m, key) })
}

// once reports whether key is new to a set, and adds it until the present scope ends.
func once[K comparable](s *Saturator, set *map[K]bool, key K) bool {
	if (*set)[key] {
		return false
	}
	put(s, set, key, true)
	return true
}

// push appends to a list until the present scope ends.
func push[T any](s *Saturator, list *[]T, item T) {
	*list = append(*list, item)
	s.program.OnEnd(func() { *list = (*list)[:len(*list)-1] })
}

// file appends to the list under a key until the present scope ends.
func file[K comparable, T any](s *Saturator, lists *map[K]*[]T, key K, item T) {
	if (*lists)[key] == nil {
		put(s, lists, key, new([]T))
	}
	push(s, (*lists)[key], item)
}

// listed returns what has been filed under a key so far.
func listed[K comparable, T any](lists map[K]*[]T, key K) []T {
	if list := lists[key]; list != nil {
		return *list
	}
	return nil
}
