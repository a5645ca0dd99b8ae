package saturator

import (
	"github.com/bko/bko/dl"
	"github.com/bko/bko/dl/datalog"
)

// A kind is a kind of statement: a class, role or named variable, with its sign.
type kind struct {
	predicate, name dl.Term
	negated         bool
}

var nothingKind = kind{predicate: dl.In, name: dl.Nothing}

// kindOf returns the kind of a statement. A class that a rule's variable stands
// for may be any, so it counts as Nothing, the one that matters most.
func (s *Saturator) kindOf(a dl.Atom) kind {
	switch {
	case a.Predicate == dl.In && datalog.IsVar(a.Object):
		return nothingKind
	case a.Predicate == dl.In:
		return kind{dl.In, a.Object, a.Negated}
	case a.Predicate == dl.Is:
		return kind{dl.Is, a.Subject, false}
	}
	return kind{s.Written(a).Predicate, dl.None, a.Negated}
}

func (k kind) negation() kind {
	k.negated = !k.negated
	return k
}

// A reach knows which kinds of statement can lead to a marked one. It only
// prunes searches, so it may keep what an ended scope added.
type reach struct {
	causes map[kind][]kind
	links  map[[2]kind]bool
	marked map[kind]bool
}

func (r *reach) link(cause, effect kind) {
	if r.marked[effect] {
		r.mark(cause)
		return
	}
	if r.links == nil {
		r.links, r.causes = map[[2]kind]bool{}, map[kind][]kind{}
	}
	if !r.links[[2]kind{cause, effect}] {
		r.links[[2]kind{cause, effect}] = true
		r.causes[effect] = append(r.causes[effect], cause)
	}
}

func (r *reach) mark(k kind) {
	if r.marked[k] {
		return
	}
	if r.marked == nil {
		r.marked = map[kind]bool{}
	}
	for stack := []kind{k}; len(stack) > 0; {
		k, stack = stack[len(stack)-1], stack[:len(stack)-1]
		if !r.marked[k] {
			r.marked[k] = true
			stack = append(stack, r.causes[k]...)
		}
	}
}
