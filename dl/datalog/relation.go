package datalog

import "github.com/bko/bko/dl"

// A relation indexes the facts and rules of one predicate with one sign.
type relation struct {
	exact               map[pair]Fact
	all                 list
	bySubject, byObject index

	heads    patternIndex[[]*Rule]
	triggers patternIndex[triggerSet]
}

type signedPredicate int32

func predicateOf(a dl.Atom) signedPredicate {
	if a.Negated {
		return -signedPredicate(a.Predicate)
	}
	return signedPredicate(a.Predicate)
}

type pair uint64

func pairOf(subject, object dl.Term) pair { return pair(subject)<<32 | pair(object) }

func (p *Program) relation(a dl.Atom) *relation {
	key := predicateOf(a)
	r := p.relations[key]
	if r == nil {
		r = &relation{exact: map[pair]Fact{}}
		// Nearly every term has memberships, but few have any one role.
		if key != signedPredicate(dl.In) {
			r.bySubject.sparse, r.byObject.sparse = map[dl.Term]list{}, map[dl.Term]list{}
		}
		p.relations[key] = r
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
func (r *relation) candidates(subject, object dl.Term) (list, thread) {
	switch {
	case subject == dl.None && object == dl.None:
		return r.all, ofRelation
	case object == dl.None:
		return r.bySubject.get(subject), ofSubject
	case subject == dl.None:
		return r.byObject.get(object), ofObject
	}
	if f := r.exact[pairOf(subject, object)]; f != 0 {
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

// An index has a list for each term.
type index struct {
	dense  []list
	sparse map[dl.Term]list
}

func (x *index) get(t dl.Term) list {
	if int(t) < len(x.dense) {
		return x.dense[t]
	}
	return x.sparse[t]
}

func (x *index) push(t dl.Term, f Fact) (next Fact) {
	l := x.get(t)
	next = l.push(f)
	x.set(t, l)
	return next
}

func (x *index) pop(t dl.Term, next Fact) {
	l := x.get(t)
	l.pop(next)
	x.set(t, l)
}

func (x *index) set(t dl.Term, l list) {
	switch {
	case x.sparse == nil:
		if missing := int(t) + 1 - len(x.dense); missing > 0 {
			x.dense = append(x.dense, make([]list, missing)...)
		}
		x.dense[t] = l
	case l.size == 0:
		delete(x.sparse, t)
	default:
		x.sparse[t] = l
	}
}
