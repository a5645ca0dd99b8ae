// Package datalog is the fixed-point engine under the saturator.
//
// A [Program] holds rules and the facts that follow from them. A fact is either
// certain or only possible: possible ones rest on a doubtful fact or rule.
// Derivations are not stored. [Program.Derivations] and [Program.Consequences]
// find them again by joining over the indexes, so provenance costs only what a
// question looks at. Everything added after [Program.Begin] can be taken back.
//
// A negated atom is a fact like any other; this package gives its sign no meaning.
package datalog

import (
	"context"
	"errors"

	"github.com/bko/bko/dl"
)

// ErrTooManyFacts is the error of a program that outgrew its limit.
var ErrTooManyFacts = errors.New("too many statements follow from the model")

// matchesPerFact times the limit on facts bounds the matches of doubtful rules in
// one run. Each is a chance of its own, so far more could never be weighed.
const matchesPerFact = 8

// A Program is not safe for use by several goroutines.
type Program struct {
	facts     []fact // facts[0] is unused
	supports  []support
	relations table[*relation]
	cells     cells

	// Certain facts fire first, so that few facts are found possible and
	// must fire again when they turn out certain.
	certainQueue, possibleQueue []Fact
	clock                       int32

	idle []*Match // for reuse

	open  int // scopes begun and not ended
	first Fact
	undo  []func()

	ctx      context.Context
	maxFacts int
	doubts   int // matches of doubtful rules since the last run
	steps    uint
	err      error
}

// New returns an empty program that refuses to hold more than maxFacts facts.
func New(maxFacts int) *Program {
	return &Program{
		facts:    make([]fact, 1, 64),
		supports: make([]support, 1, 16),
		ctx:      context.Background(),
		maxFacts: maxFacts,
	}
}

// Watch makes all work stop once ctx is done. Joins then end early, and
// [Program.Err] says why.
func (p *Program) Watch(ctx context.Context) { p.ctx = ctx }

// Err returns the reason that work was cut short, if it was.
func (p *Program) Err() error { return p.err }

// Run applies the rules until nothing new follows.
func (p *Program) Run() error {
	for p.proceed() {
		var f Fact
		if n := len(p.certainQueue); n > 0 {
			f, p.certainQueue = p.certainQueue[n-1], p.certainQueue[:n-1]
		} else if n := len(p.possibleQueue); n > 0 {
			f, p.possibleQueue = p.possibleQueue[n-1], p.possibleQueue[:n-1]
			if p.IsCertain(f) {
				continue
			}
		} else {
			break
		}
		p.trigger(p.facts[f].Atom, f, nil, p.fire)
	}
	p.doubts = 0
	return p.err
}

// Begin opens a scope on a program that has been run. Calling end restores the
// program to what it is now. Scopes nest.
func (p *Program) Begin() (end func()) {
	first, undo, supports := p.first, len(p.undo), len(p.supports)
	p.first = Fact(len(p.facts))
	p.open++
	return func() {
		for i := len(p.undo) - 1; i >= undo; i-- {
			p.undo[i]()
		}
		clear(p.undo[undo:])
		p.undo = p.undo[:undo]
		p.dropFactsFrom(p.first)
		p.supports = p.supports[:supports]
		p.certainQueue, p.possibleQueue = p.certainQueue[:0], p.possibleQueue[:0]
		p.first, p.err = first, nil
		p.open--
	}
}

// OnEnd has undo called when the innermost open scope ends, and never if there is none.
func (p *Program) OnEnd(undo func()) {
	if p.open > 0 {
		p.undo = append(p.undo, undo)
	}
}

func (p *Program) fire(m *Match) {
	if m.Rule.Action != nil {
		m.Rule.Action(m)
		return
	}
	if m.Rule.Doubtful {
		p.doubts++
	}
	p.conclude(m.Head(), !m.Rule.Doubtful && p.AllCertain(m.Facts))
}

func (p *Program) conclude(a dl.Atom, certain bool) Fact {
	f, changed := p.insert(a, certain)
	switch {
	case changed && certain:
		p.certainQueue = append(p.certainQueue, f)
	case changed:
		p.possibleQueue = append(p.possibleQueue, f)
	}
	return f
}

// proceed counts a step of work and reports whether to go on.
func (p *Program) proceed() bool {
	if p.steps++; p.steps%4096 == 0 && p.err == nil {
		p.err = p.ctx.Err()
		if len(p.facts) > p.maxFacts || p.doubts/matchesPerFact > p.maxFacts {
			p.err = ErrTooManyFacts
		}
	}
	return p.err == nil
}
