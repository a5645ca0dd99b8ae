package sample

import (
	"bytes"
	"cmp"
	"slices"

	"github.com/bko/bko/bkb/internal/program"
)

// A resolver holds the scratch for deciding the atoms of lazy variables.
type resolver struct {
	opened, queue []int32
	fired         []bool // by rule of an open Gate
	// By atom of an open Choice or Pair: the share that has been tried, and how
	// far the draw can reach, each measured from the atom's own end.
	tried, reach []float64
}

func newResolver(it *itinerary) resolver {
	if !slices.Contains(it.lazy, true) {
		return resolver{}
	}
	return resolver{fired: make([]bool, len(it.Rules)), tried: make([]float64, len(it.Owner)), reach: make([]float64, len(it.Owner))}
}

// resolve decides an atom, and no more of its cycle than that takes. It goes
// backward over the coins that fire, and then forward to the least fixed point.
func (w *walker) resolve(atom int32) {
	w.opened = w.opened[:0]
	w.open(atom)
	for i := 0; i < len(w.opened); i++ {
		w.explore(w.opened[i])
	}
	stratum := func(a, b int32) int { return cmp.Compare(w.recursion.Of[a], w.recursion.Of[b]) }
	if !slices.IsSortedFunc(w.opened, stratum) {
		slices.SortStableFunc(w.opened, stratum)
	}
	for rest := w.opened; len(rest) > 0; {
		n := 1
		for n < len(rest) && stratum(rest[0], rest[n]) == 0 {
			n++
		}
		w.saturate(rest[:n])
		rest = rest[n:]
	}
}

func (w *walker) open(atom int32) {
	v := w.VariableOf(atom)
	for each := v.First; each < v.First+v.Atoms; each++ {
		w.world[each], w.opened = open, append(w.opened, each)
		w.tried[each], w.reach[each] = 0, 1
	}
}

// explore flips the coins of a Gate, and opens the conditions of the rules that may still matter.
func (w *walker) explore(atom int32) {
	gate := w.VariableOf(atom).Kind == program.Gate
	from, to := w.RuleRange(atom, atom+1)
	for index := from; index < to && gate; index++ {
		if w.holds(w.Body(&w.Rules[index])) && w.flipCoin(index) {
			w.world[atom] = derived
			return
		}
	}
	for index := from; index < to; index++ {
		body := w.Body(&w.Rules[index])
		fails := func(l program.Literal) bool { return w.world[l.Atom()] == absent^byte(l&1) }
		w.fired[index] = !slices.ContainsFunc(body, fails) && (!gate || !w.holds(body) && w.flipCoin(index))
		for _, l := range body {
			if w.fired[index] && w.world[l.Atom()] == unvisited {
				w.open(l.Atom())
			}
		}
	}
}

func (w *walker) flipCoin(rule int32) bool {
	weight := w.Rules[rule].Weight
	switch {
	case weight == 1:
		return true
	case w.guide != nil:
		return w.flip(weight, 1-weight, w.guide.coins[rule])
	case w.trail != nil:
		return w.flip(weight, 1-weight, 1)
	}
	return w.uniform() < weight
}

// saturate derives what it can of one stratum. The rest is absent.
func (w *walker) saturate(stratum []int32) {
	w.queue = append(w.queue[:0], stratum...)
	for len(w.queue) > 0 {
		atom := w.queue[len(w.queue)-1]
		if w.queue = w.queue[:len(w.queue)-1]; w.world[atom] != open || !w.derives(atom) {
			continue
		}
		w.world[atom] = derived
		for _, index := range w.users.At(atom) {
			if r := &w.Rules[index]; w.world[r.Head] == open && w.fired[index] && w.recursion.Of[r.Head] == w.recursion.Of[atom] {
				w.queue = append(w.queue, r.Head)
			}
		}
	}
	for _, atom := range stratum {
		if w.world[atom] == open {
			w.world[atom] = absent
		}
	}
}

// derives reports whether the rules that apply now give an open atom.
func (w *walker) derives(atom int32) bool {
	v := w.VariableOf(atom)
	switch v.Kind {
	case program.Gate:
		from, to := w.RuleRange(atom, atom+1)
		for index := from; index < to; index++ {
			if w.fired[index] && w.holds(w.Body(&w.Rules[index])) {
				return true
			}
		}
		return false
	case program.Pair:
		return w.takesSide(atom, 2*v.First+1-atom)
	}
	if bytes.IndexByte(w.world[v.First:][:v.Atoms], derived) >= 0 {
		return false
	}
	hit, _ := w.share(w.RulesFor(atom))
	growth, left := hit-w.tried[atom], &w.reach[v.First]
	if w.tried[atom] = hit; w.takes(atom, growth, *left-growth) {
		return true
	}
	*left -= growth
	return false
}

func (w *walker) takesSide(atom, other int32) bool {
	hit, _ := w.share(w.RulesFor(atom))
	cut := min(max(hit, w.tried[atom]), w.reach[atom])
	if w.takes(atom, cut-w.tried[atom], w.reach[atom]-cut) {
		w.reach[atom], w.tried[other] = cut, max(w.tried[other], 1-cut)
		return true
	}
	w.tried[atom], w.reach[other] = cut, min(w.reach[other], 1-cut)
	return false
}

// takes decides whether a draw lies in the range that an atom has gained, or in what is left.
func (w *walker) takes(atom int32, gained, left float64) bool {
	switch {
	case gained <= min(sliver, 1e-6*w.tried[atom]):
		return false
	case left <= sliver:
		return true
	}
	return w.flip(gained/(gained+left), left/(gained+left), w.odds(atom))
}
