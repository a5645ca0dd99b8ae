package sample

import (
	"bytes"
	"cmp"
	"slices"

	"github.com/bko/bko/bkb/internal/program"
)

// What is known of a rule of an open atom.
const (
	unseen byte = iota
	idle        // its body has failed, or its coin has missed
	armed       // it gives its share, or a Gate its value, once its body holds
)

// A resolver holds the scratch for deciding the atoms of lazy variables.
type resolver struct {
	opened, queue []int32
	path          []visit
	status        []byte // by rule
	// By atom of an open Choice or Pair: the share that has been tried, and how
	// far the draw can reach, each measured from the atom's own end.
	tried, reach []float64
}

// A visit is an open atom, and the range of its rules that is still to be explored.
type visit struct{ atom, next, end int32 }

func newResolver(it *itinerary) resolver {
	if !slices.Contains(it.lazy, true) {
		return resolver{}
	}
	return resolver{status: make([]byte, len(it.Rules)), tried: make([]float64, len(it.Owner)), reach: make([]float64, len(it.Owner))}
}

// resolve decides an atom, and no more of its cycle than that takes. It searches
// backward over the coins that fire, and leaves an atom alone once it is
// derived. What is still open in the end goes to the least fixed point.
func (w *walker) resolve(atom int32) {
	w.opened = w.opened[:0]
	for w.open(atom); len(w.path) > 0; {
		top := &w.path[len(w.path)-1]
		if top.next == top.end || w.world[top.atom] != open {
			w.path = w.path[:len(w.path)-1]
			continue
		}
		top.next++
		w.explore(top.next - 1)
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
	// Some of these atoms were not due yet. A world that they doom must not linger.
	for _, atom := range w.opened {
		if watchers := w.watchers.At(atom); len(watchers) > 0 {
			w.weigh(w.survival(watchers))
		}
	}
}

// open starts on all atoms of a variable. A Gate first tries the rules that need nothing more.
func (w *walker) open(atom int32) {
	v := w.VariableOf(atom)
	for each := v.First; each < v.First+v.Atoms; each++ {
		from, to := w.RuleRange(each, each+1)
		clear(w.status[from:to])
		w.world[each], w.tried[each], w.reach[each] = open, 0, 1
		if w.guide != nil {
			w.lookahead -= w.guide.redeem(w.world, each)
		}
		w.opened, w.path = append(w.opened, each), append(w.path, visit{each, from, to})
	}
	from, to := w.RuleRange(atom, atom+1)
	for rule := from; rule < to && v.Kind == program.Gate && w.world[atom] == open; rule++ {
		if w.holds(w.Body(&w.Rules[rule])) {
			w.explore(rule)
		}
	}
}

// explore flips the coin of a Gate's rule, and opens the conditions of a rule that may still matter.
func (w *walker) explore(rule int32) {
	if w.status[rule] != unseen {
		return
	}
	r := &w.Rules[rule]
	body, gate := w.Body(r), w.VariableOf(r.Head).Kind == program.Gate
	w.status[rule] = idle
	for _, l := range body {
		if w.world[l.Atom()] == absent^byte(l&1) {
			return
		}
	}
	if gate && !w.flipCoin(rule) {
		return
	}
	if w.status[rule] = armed; gate && w.holds(body) {
		w.derive(r.Head)
	}
	for _, l := range body {
		if w.world[l.Atom()] == unvisited && w.world[r.Head] == open {
			w.open(l.Atom())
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

func (w *walker) decide(atom int32, state byte) {
	if w.world[atom] = state; w.guide != nil {
		w.lookahead += w.guide.promise(w.world, atom)
	}
}

// derive makes an atom true, and with it the open Gates that were waiting for it.
func (w *walker) derive(atom int32) {
	w.decide(atom, derived)
	if len(w.opened) == 1 {
		return
	}
	for w.queue = append(w.queue[:0], atom); len(w.queue) > 0; {
		atom, w.queue = w.queue[len(w.queue)-1], w.queue[:len(w.queue)-1]
		for _, rule := range w.users.At(atom) {
			r := &w.Rules[rule]
			if w.status[rule] == armed && w.world[r.Head] == open && w.VariableOf(r.Head).Kind == program.Gate && w.holds(w.Body(r)) {
				w.decide(r.Head, derived)
				w.queue = append(w.queue, r.Head)
			}
		}
	}
}

// saturate derives what it can of one stratum. The rest is absent.
func (w *walker) saturate(stratum []int32) {
	for changed := true; changed; {
		changed = false
		for _, atom := range slices.Backward(stratum) {
			if w.world[atom] == open && w.derives(atom) {
				w.derive(atom)
				changed = true
			}
		}
	}
	for _, atom := range stratum {
		if w.world[atom] == open {
			w.decide(atom, absent)
		}
	}
}

// derives reports whether the rules that apply now give an open atom.
func (w *walker) derives(atom int32) bool {
	v := w.VariableOf(atom)
	switch v.Kind {
	case program.Gate:
		from, to := w.RuleRange(atom, atom+1)
		for rule := from; rule < to; rule++ {
			if w.status[rule] == armed && w.holds(w.Body(&w.Rules[rule])) {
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
