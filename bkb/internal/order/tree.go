package order

import "slices"

// A Tree is the tree decomposition that an order induces: one bag for each
// variable, holding the variable and its separator.
type Tree struct {
	position   []int32 // by variable
	start      []int   // by position, into separators
	separators []int32
}

// NewTree eliminates variables of g in the given sequence. Those that it leaves
// out have no bag, and come last in separators.
func NewTree(g Graph, variables []int32) Tree {
	n := len(g.Sizes)
	sequence, position := complete(variables, n)
	t := Tree{position: position, start: make([]int, n+1), separators: make([]int32, 0, 4*n)}

	// Each scope, and then each separator, waits at its earliest variable.
	scopes, children := newLists(n, len(g.Scopes)), newLists(n, n)
	for f, scope := range g.Scopes {
		if len(scope) > 1 {
			scopes.push(t.earliest(scope), int32(f))
		}
	}
	seen := make([]int32, n)
	var bag []int32
	for i := range int32(len(variables)) {
		bag, seen[i] = bag[:0], i+1
		merge := func(scope []int32) {
			for _, u := range scope {
				if p := position[u]; seen[p] != i+1 {
					seen[p], bag = i+1, append(bag, p)
				}
			}
		}
		for c := range children.all(i) {
			merge(t.separators[t.start[c]:t.start[c+1]])
		}
		for f := range scopes.all(i) {
			merge(g.Scopes[f])
		}
		slices.Sort(bag)
		for _, p := range bag {
			t.separators = append(t.separators, sequence[p])
		}
		t.start[i+1] = len(t.separators)
		if len(bag) > 0 {
			children.push(bag[0], i)
		}
	}
	for i := len(variables); i < n; i++ {
		t.start[i+1] = len(t.separators)
	}
	return t
}

// complete appends the missing variables to a sequence, and also returns its inverse.
func complete(variables []int32, n int) (sequence, position []int32) {
	position = slices.Repeat([]int32{none}, n)
	for i, v := range variables {
		position[v] = int32(i)
	}
	sequence = slices.Clip(variables)
	for v, p := range position {
		if p == none {
			position[v] = int32(len(sequence))
			sequence = append(sequence, int32(v))
		}
	}
	return sequence, position
}

func (t Tree) earliest(scope []int32) int32 {
	first := t.position[scope[0]]
	for _, v := range scope[1:] {
		first = min(first, t.position[v])
	}
	return first
}

// Separator returns the neighbours that v has when its turn comes, in the
// order of their elimination. The first is the parent of v; a root has none.
func (t Tree) Separator(v int32) []int32 {
	p := t.position[v]
	return t.separators[t.start[p]:t.start[p+1]:t.start[p+1]]
}

// Rest returns what an order that keeps some variables leaves of g. The
// variables that it has eliminated keep their numbers, and are in no scope.
func (o Order) Rest(g Graph) Graph {
	rest := Graph{Sizes: g.Sizes}
	add := func(scope []int32) {
		if len(scope) > 1 && int(o.Tree.earliest(scope)) >= len(o.Variables) {
			rest.Scopes = append(rest.Scopes, scope)
		}
	}
	for _, scope := range g.Scopes {
		add(scope)
	}
	for _, v := range o.Variables {
		add(o.Tree.Separator(v))
	}
	return rest
}

// EndingWith returns a sequence of the same variables in which v comes last and
// no clique is larger than before.
func (o Order) EndingWith(v int32) []int32 {
	// Walk from v to the root, noting each variable where it first appears.
	// Eliminating those in reverse turns the path around.
	onPath := make([]bool, len(o.Tree.position))
	path := []int32{v}
	onPath[v] = true
	for separator := o.Tree.Separator(v); len(separator) > 0; separator = o.Tree.Separator(separator[0]) {
		for _, u := range separator {
			if !onPath[u] {
				onPath[u], path = true, append(path, u)
			}
		}
	}
	slices.Reverse(path)
	return append(slices.DeleteFunc(slices.Clone(o.Variables), func(u int32) bool { return onPath[u] }), path...)
}
