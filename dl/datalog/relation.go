package datalog

import (
	"github.com/bko/bko/dl"
	"github.com/bko/bko/internal/grow"
)

// A relation indexes the facts and rules of one predicate with one sign.
type relation struct {
	all       list
	bySubject index[row]
	byObject  index[list]

	heads    patternIndex[triggerSet]
	triggers patternIndex[triggerSet]
}

// predicateOf returns the key of an atom's relation.
func predicateOf(a dl.Atom) pair {
	if a.Negated {
		return pairOf(1, a.Predicate)
	}
	return pair(a.Predicate)
}

type pair uint64

func pairOf(subject, object dl.Term) pair { return pair(subject)<<32 | pair(object) }

func (p *Program) relation(a dl.Atom) *relation {
	key := predicateOf(a)
	r := p.relations.get(key)
	if r == nil {
		r = &relation{}
		*p.relations.at(key) = r
	}
	return r
}

// A thread is one of the lists that a fact is on.
type thread uint8

const (
	ofRelation thread = iota
	ofSubject
	ofObject
	alone
)

func (f *fact) following(along thread) Fact {
	switch along {
	case ofRelation:
		return f.next
	case ofSubject:
		return f.nextOfSubject
	case ofObject:
		return f.nextOfObject
	}
	return 0
}

// candidates returns the facts with this subject and object, where None is any.
func (p *Program) candidates(r *relation, subject, object dl.Term) (list, thread) {
	switch {
	case subject == dl.None && object == dl.None:
		return r.all, ofRelation
	case object == dl.None:
		return r.bySubject.get(subject).list, ofSubject
	case subject == dl.None:
		return r.byObject.get(object), ofObject
	}
	if f := p.cells.find(r.bySubject.get(subject), object); f != 0 {
		return list{f, 1}, alone
	}
	return list{}, alone
}

// A list is threaded through the facts, latest first, so that it can grow while
// it is read and shrinks by popping.
type list struct {
	head Fact
	size int32
}

func (l *list) push(f Fact) (next Fact) {
	next, l.head = l.head, f
	l.size++
	return next
}

func (l *list) pop(next Fact) {
	l.head = next
	l.size--
}

// An index has an entry for each term. Few terms have any one role, so it starts
// as a hash table. Once that would be as large, an array keeps neighbours together.
type index[T any] struct {
	dense    []T
	sparse   table[T] // of the terms past the dense ones
	greatest dl.Term
}

func (x *index[T]) get(t dl.Term) T {
	if int(t) < len(x.dense) {
		return x.dense[t]
	}
	return x.sparse.get(pair(t))
}

func (x *index[T]) at(t dl.Term) *T {
	if int(t) < len(x.dense) {
		return &x.dense[t]
	}
	if x.greatest = max(x.greatest, t); int(x.greatest) >= 2*len(x.dense)+4*len(x.sparse.slots) {
		return x.sparse.at(pair(t))
	}
	x.dense = grow.Extend(x.dense, int(x.greatest)+1-len(x.dense))
	for _, s := range x.sparse.slots {
		if s.key != 0 {
			x.dense[s.key-1] = s.value
		}
	}
	x.sparse = table[T]{}
	return &x.dense[t]
}
