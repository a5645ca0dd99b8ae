package oracle

import (
	"cmp"
	"slices"
)

// maxBranches bounds the enumeration of one model.
const maxBranches = 1000

// A world is a consistent least fixed point. The same one may be listed more
// than once, for different draws.
type world struct {
	table  *enumerator
	values []value // by statement
	weight float64
}

// A value is what a world knows of a statement.
type value struct {
	derived bool
	// tried is the share that has been held against the variable's draw, and
	// missed the share that was tried before that.
	tried, missed float64
}

func (w world) derives(atoms ...Atom) bool {
	for _, a := range atoms {
		if n, ok := w.table.numbers[a]; !ok || !w.values[n].derived {
			return false
		}
	}
	return true
}

// refutes reports whether another value of the variable of a is derived.
func (w world) refutes(a Atom) bool {
	return slices.ContainsFunc(w.table.variables[a.variable()], func(n int) bool {
		return w.values[n].derived && w.table.statements[n].Atom != a
	})
}

func weigh(worlds []world, wanted func(world) bool) float64 {
	sum := 0.0
	for _, w := range worlds {
		if wanted(w) {
			sum += w.weight
		}
	}
	return sum
}

func anyWorld(world) bool { return true }

type enumerator struct {
	numbers    map[Atom]int
	variables  map[Atom][]int // the statements of each variable
	statements []statement
	strata     [][]int
	worlds     []world
	branches   int
}

type statement struct {
	Atom
	rules   []numberedRule
	others  []int // the other values of its variable
	assumed bool  // only for a state
}

type numberedRule struct {
	p          float64
	conditions []int
	unless     [][]int
}

// worlds lists the consistent worlds of ground rules. A statement about the
// newcomer may be both true and false in them.
func (t *theory) worlds(rules []instance) []world {
	if t.refusal != "" {
		return nil
	}
	e := &enumerator{numbers: map[Atom]int{}, variables: map[Atom][]int{}}
	for _, r := range rules {
		e.add(r)
	}
	start := world{table: e, values: make([]value, len(e.statements)), weight: 1}
	for n := range e.statements {
		s := &e.statements[n]
		s.others = keep(e.variables[s.variable()], func(m int) bool { return m != n })
		if s.assumed && start.refutes(s.Atom) {
			return nil
		}
		start.values[n].derived = s.assumed
	}
	e.stratify()
	if e.grow(start, 0); e.branches > maxBranches {
		t.err = cmp.Or(t.err, ErrTooLarge)
	}
	return e.worlds
}

func (e *enumerator) add(i instance) {
	r := numberedRule{p: i.p, conditions: e.number(i.conditions...)}
	for _, conjunction := range i.unless {
		r.unless = append(r.unless, e.number(conjunction...))
	}
	head := e.number(i.conclusion)[0]
	s := &e.statements[head]
	s.rules = append(s.rules, r)
	s.assumed = s.assumed || i.origin == assumption && s.isState()
}

func (e *enumerator) number(atoms ...Atom) []int {
	numbers := make([]int, len(atoms))
	for at, a := range atoms {
		if _, ok := e.numbers[a]; !ok {
			e.numbers[a] = len(e.statements)
			e.variables[a.variable()] = append(e.variables[a.variable()], len(e.statements))
			e.statements = append(e.statements, statement{Atom: a})
		}
		numbers[at] = e.numbers[a]
	}
	return numbers
}

// stratify puts each statement above what switches its rules off. The third
// condition on overrides makes that possible.
func (e *enumerator) stratify() {
	level := make([]int, len(e.statements))
	for before := []int(nil); !slices.Equal(before, level); {
		before = slices.Clone(level)
		for n, s := range e.statements {
			for _, r := range s.rules {
				for _, m := range r.conditions {
					level[n] = max(level[n], level[m])
				}
				for _, m := range slices.Concat(r.unless...) {
					level[n] = max(level[n], level[m]+1)
				}
			}
			if level[n] > len(level) {
				panic("oracle: " + s.String() + " overrides itself")
			}
		}
	}
	e.strata = make([][]int, slices.Max(append(level, 0))+1)
	for n := range e.statements {
		e.strata[level[n]] = append(e.strata[level[n]], n)
	}
}

// grow completes a world from this stratum on. Wherever a share grows, one
// branch has the statement derived and the other goes on without it.
func (e *enumerator) grow(w world, stratum int) {
	if e.branches++; e.branches > maxBranches {
		return
	}
	for stratum < len(e.strata) {
		settled := true
		for _, n := range e.strata[stratum] {
			switch chance := e.try(w, n); {
			case chance < sliver:
			case chance > 1-sliver:
				if settled = false; !e.derive(w, n) {
					return
				}
			default:
				if hit := (world{e, slices.Clone(w.values), w.weight * chance}); e.derive(hit, n) {
					e.grow(hit, stratum)
				}
				w.weight *= 1 - chance
			}
		}
		if settled {
			stratum++
		}
	}
	e.worlds = append(e.worlds, w)
}

// try holds the share of a statement against the draw, and returns the chance
// that its growth takes the draw, given all that has been tried.
func (e *enumerator) try(w world, n int) float64 {
	s, v := &e.statements[n], &w.values[n]
	if v.derived {
		return 0
	}
	share := w.share(s.rules)
	if share <= v.tried {
		return 0
	}
	// The draw lies between low and high, measured from this statement's end.
	low, high := v.tried, 1.0
	v.tried, v.missed = share, v.tried
	for _, m := range s.others {
		switch other := w.values[m]; {
		case e.statements[m].assumed:
		case !other.derived:
			high -= other.tried
		case s.isState():
			return 0
		default:
			low, high = max(low, 1-other.tried), high-other.missed
		}
	}
	return (min(share, high) - low) / (high - low)
}

func (w world) share(rules []numberedRule) float64 {
	all := func(numbers []int) bool {
		return !slices.ContainsFunc(numbers, func(n int) bool { return !w.values[n].derived })
	}
	none := 1.0
	for _, r := range rules {
		if all(r.conditions) && !slices.ContainsFunc(r.unless, all) {
			none *= 1 - r.p
		}
	}
	return 1 - none
}

// derive adds a statement to a world, and reports whether that is still consistent.
func (e *enumerator) derive(w world, n int) bool {
	w.values[n].derived = true
	s := &e.statements[n]
	return aboutNewcomer(s.Atom) || !slices.ContainsFunc(s.others, func(m int) bool { return w.values[m].derived })
}
