package datalog

import (
	"iter"
	"slices"

	"github.com/bko/bko/dl"
	"github.com/bko/bko/internal/grow"
)

// Fact identifies a ground atom that may hold. The zero Fact is none.
type Fact int32

// Tag is the caller's name for the statement that a fact or rule comes from.
type Tag int32

// A Warrant says why a stated fact or a rule holds.
type Warrant struct {
	Tag Tag
	// Doubtful makes what rests on it possible rather than certain.
	Doubtful bool
}

type fact struct {
	dl.Atom
	// The next older fact of the same relation: any, with this subject, with this object.
	next, nextOfSubject, nextOfObject Fact
	certainAt                         int32 // 0 while only possible
	support                           int32 // the latest statement of it
}

type support struct {
	Warrant
	next int32
}

// State adds a fact that holds by itself.
func (p *Program) State(a dl.Atom, w Warrant) Fact {
	f := p.conclude(a, !w.Doubtful)
	previous := p.facts[f].support
	p.facts[f].support = int32(len(p.supports))
	p.supports = grow.Append(p.supports, support{w, previous})
	if f < p.first {
		p.OnEnd(func() { p.facts[f].support = previous })
	}
	return f
}

// Reserve makes room for so many more stated facts.
func (p *Program) Reserve(facts int) {
	p.facts, p.supports = slices.Grow(p.facts, facts), slices.Grow(p.supports, facts)
}

// Record adds a fact that the caller derived and that no rule needs to see. It
// reports whether the fact is new or newly certain.
func (p *Program) Record(a dl.Atom, certain bool) bool {
	_, changed := p.insert(a, certain)
	return changed
}

// Find returns the fact for a ground atom, or 0.
func (p *Program) Find(a dl.Atom) Fact {
	if r := p.relations.get(predicateOf(a)); r != nil {
		return p.cells.find(r.bySubject.get(a.Subject), a.Object)
	}
	return 0
}

// Len is one more than the greatest fact.
func (p *Program) Len() int { return len(p.facts) }

// Atom returns what a fact states.
func (p *Program) Atom(f Fact) dl.Atom { return p.facts[f].Atom }

// IsCertain reports whether f rests on nothing doubtful.
func (p *Program) IsCertain(f Fact) bool { return p.facts[f].certainAt != 0 }

// AllCertain reports whether each of the facts is certain.
func (p *Program) AllCertain(facts []Fact) bool {
	for _, f := range facts {
		if !p.IsCertain(f) {
			return false
		}
	}
	return true
}

// CertainBefore reports whether a was certain before b was. Every certain fact
// is stated or has a derivation from such facts, and these never form a cycle.
func (p *Program) CertainBefore(a, b Fact) bool {
	return p.IsCertain(a) && p.facts[a].certainAt < p.facts[b].certainAt
}

// Statements yields the warrants under which f was stated, latest first.
func (p *Program) Statements(f Fact) iter.Seq[Warrant] {
	return func(yield func(Warrant) bool) {
		for s := p.facts[f].support; s != 0 && yield(p.supports[s].Warrant); s = p.supports[s].next {
			continue
		}
	}
}

// Facts yields, latest first, the facts that fit a pattern whose subject,
// object or both are [dl.None] to leave them open.
func (p *Program) Facts(pattern dl.Atom) iter.Seq[Fact] {
	return func(yield func(Fact) bool) {
		if r := p.relations.get(predicateOf(pattern)); r != nil {
			candidates, along := p.candidates(r, pattern.Subject, pattern.Object)
			for f := candidates.head; f != 0 && yield(f); f = p.facts[f].following(along) {
				continue
			}
		}
	}
}

// Count returns how many facts [Program.Facts] would yield.
func (p *Program) Count(pattern dl.Atom) int {
	if r := p.relations.get(predicateOf(pattern)); r != nil {
		candidates, _ := p.candidates(r, pattern.Subject, pattern.Object)
		return int(candidates.size)
	}
	return 0
}

func (p *Program) insert(a dl.Atom, certain bool) (f Fact, changed bool) {
	r := p.relation(a)
	row := r.bySubject.at(a.Subject)
	if f = p.cells.find(*row, a.Object); f == 0 {
		f, changed = Fact(len(p.facts)), true
		p.facts = grow.Extend(p.facts, 1)
		p.facts[f] = fact{
			Atom:          a,
			next:          r.all.push(f),
			nextOfSubject: p.cells.push(row, a.Object, f),
			nextOfObject:  r.byObject.at(a.Object).push(f),
		}
	}
	if certain && !p.IsCertain(f) {
		p.clock++
		p.facts[f].certainAt, changed = p.clock, true
		if old := f; old < p.first {
			p.OnEnd(func() { p.facts[old].certainAt = 0 })
		}
	}
	return f, changed
}

func (p *Program) dropFactsFrom(first Fact) {
	for f := Fact(len(p.facts) - 1); f >= first; f-- {
		dropped := &p.facts[f]
		r := p.relation(dropped.Atom)
		r.all.pop(dropped.next)
		p.cells.pop(r.bySubject.at(dropped.Subject), dropped.Object, dropped.nextOfSubject)
		r.byObject.at(dropped.Object).pop(dropped.nextOfObject)
	}
	p.facts = p.facts[:first]
}
