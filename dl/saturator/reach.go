package saturator

import (
	"github.com/bko/bko/dl"
	"github.com/bko/bko/dl/datalog"
)

// A Key is a kind of statement: a class, role or named variable, with its sign.
type Key struct {
	predicate, name dl.Term
	negated         bool
}

var nothingKey = Key{predicate: dl.In, name: dl.Nothing}

// KeyOf returns the kind of a statement. A class that a rule's variable stands
// for may be any, so it counts as Nothing, the one that matters most.
func (s *Saturator) keyOf(a dl.Atom) Key {
	switch {
	case a.Predicate == dl.In && datalog.IsVar(a.Object):
		return nothingKey
	case a.Predicate == dl.In:
		return Key{dl.In, a.Object, a.Negated}
	case a.Predicate == dl.Is:
		return Key{dl.Is, a.Subject, false}
	}
	return Key{s.Written(a).Predicate, dl.None, a.Negated}
}

func (k Key) negation() Key {
	k.negated = !k.negated
	return k
}

// A reach knows which kinds of statement can lead to a marked one. It only
// prunes searches, so it may keep what an ended scope added.
type reach struct {
	causes map[Key][]Key
	links  map[[2]Key]bool
	marked map[Key]bool
}

func (r *reach) link(cause, effect Key) {
	if r.marked[effect] {
		r.mark(cause)
		return
	}
	if r.links == nil {
		r.links, r.causes = map[[2]Key]bool{}, map[Key][]Key{}
	}
	if !r.links[[2]Key{cause, effect}] {
		r.links[[2]Key{cause, effect}] = true
		r.causes[effect] = append(r.causes[effect], cause)
	}
}

func (r *reach) mark(k Key) {
	if r.marked[k] {
		return
	}
	if r.marked == nil {
		r.marked = map[Key]bool{}
	}
	for stack := []Key{k}; len(stack) > 0; {
		k, stack = stack[len(stack)-1], stack[:len(stack)-1]
		if !r.marked[k] {
			r.marked[k] = true
			stack = append(stack, r.causes[k]...)
		}
	}
}
