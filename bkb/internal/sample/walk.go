package sample

import (
	"bytes"
	"math"
	"math/rand/v2"

	"github.com/bko/bko/bkb/internal/program"
)

// The states of an atom in a world that is being made.
const (
	absent byte = iota
	derived
	unvisited
	open // being resolved
)

// sliver is the greatest share that is taken for rounding error.
const sliver = 1e-13

// A walker makes worlds, one decision at a time.
type walker struct {
	*itinerary
	world  []byte // by atom
	guide  *guide // nil to follow the prior
	random rand.PCG
	trail  *trail // if set, it decides in place of chance

	// The weight gained since the last call of collect is factor × exp(logWeight).
	factor, logWeight float64
	lookahead         float64 // what resolved atoms have added to the world's promise

	chances, tilted []float64 // by value of the variable being drawn
	resolver
}

func newWalker(it *itinerary) *walker {
	return &walker{itinerary: it, factor: 1, resolver: newResolver(it)}
}

func (w *walker) uniform() float64 { return float64(w.random.Uint64()>>11) * 0x1p-53 }

func (w *walker) weigh(factor float64) {
	if product := w.factor * factor; product > 1e-200 && product < 1e200 {
		w.factor = product
	} else {
		w.logWeight += math.Log(factor)
	}
}

// collect returns the logarithm of the weight gained, and starts again from 1.
func (w *walker) collect() float64 {
	logWeight := w.logWeight
	if w.factor != 1 {
		logWeight += math.Log(w.factor)
	}
	w.factor, w.logWeight = 1, 0
	return logWeight
}

// walk takes some steps, and stops early if the world has no weight left.
func (w *walker) walk(from, to int) {
	for index := from; index < to && w.logWeight > -math.MaxFloat64; index++ {
		s, checks := w.steps[index], w.checks.At(int32(index))
		if s.atom == none && s.variable != none {
			w.draw(s.variable, checks)
			continue
		}
		if s.atom != none && w.world[s.atom] == unvisited {
			w.resolve(s.atom)
		}
		w.weigh(w.survival(checks))
	}
}

func (w *walker) holds(literals []program.Literal) bool {
	for _, l := range literals {
		if w.world[l.Atom()] != derived^byte(l&1) {
			return false
		}
	}
	return true
}

// share returns the chance that one of the rules fires, and that none does.
func (w *walker) share(rules []program.Rule) (hit, miss float64) {
	miss = 1
	for i := range rules {
		if r := &rules[i]; w.holds(w.Body(r)) {
			hit += miss * r.Weight
			miss *= 1 - r.Weight
		}
	}
	return hit, miss
}

// survival returns the chance that none of these constraints fires.
func (w *walker) survival(checks []int32) float64 {
	chance := 1.0
	for _, index := range checks {
		if r := &w.Rules[index]; w.holds(w.Body(r)) {
			chance *= 1 - r.Weight
		}
	}
	return chance
}

// flip chooses between two outcomes of these weights, the first made likelier by odds.
func (w *walker) flip(yes, no, odds float64) bool {
	if w.trail != nil || yes == 0 || no == 0 {
		w.chances = append(w.chances[:0], yes, no)
		return w.pick(nil) == 0
	}
	total := yes*odds + no
	if w.uniform()*total < yes*odds {
		w.weigh(total / odds)
		return true
	}
	w.weigh(total)
	return false
}

// pick chooses among w.chances, each made likelier by its tilt.
func (w *walker) pick(tilts []float64) int {
	total, possible, last := 0.0, 0, 0
	w.tilted = w.tilted[:0]
	for value, chance := range w.chances {
		if chance > 0 {
			possible, last = possible+1, value
		}
		if tilts != nil {
			chance *= tilts[value]
		}
		total += chance
		w.tilted = append(w.tilted, chance)
	}
	if possible > 1 && w.trail != nil {
		last = w.trail.decide(w.chances, possible)
	} else if possible > 1 && total > 0 {
		return w.pickTilted(total)
	}
	w.weigh(w.chances[last])
	return last
}

func (w *walker) pickTilted(total float64) (chosen int) {
	left := w.uniform() * total
	for value, chance := range w.tilted {
		if chance > 0 && left >= 0 {
			chosen, left = value, left-chance
		}
	}
	w.weigh(w.chances[chosen] / w.tilted[chosen] * total)
	return chosen
}

// draw gives a variable its value. The constraints that this completes are part of the choice.
func (w *walker) draw(index int32, checks []int32) {
	v := &w.Variables[index]
	if v.Kind == program.Gate {
		w.drawGate(v.First, checks)
		return
	}
	if v.Kind == program.Tabled {
		w.lookUp(v)
	} else {
		w.divide(v)
	}
	atoms := w.world[v.First:][:v.Atoms]
	clear(atoms)
	if len(checks) > 0 {
		for state := range atoms {
			if atoms[state] = derived; w.chances[state] > 0 {
				w.chances[state] *= w.survival(checks)
			}
			atoms[state] = absent
		}
		w.chances[v.Atoms] *= w.survival(checks)
	}
	var tilts []float64
	if w.guide != nil {
		tilts = w.guide.tilts[v.First+index:]
	}
	if state := w.pick(tilts); state < len(atoms) {
		atoms[state] = derived
	}
}

func (w *walker) drawGate(atom int32, checks []int32) {
	hit, miss := w.share(w.RulesFor(atom))
	if len(checks) > 0 {
		w.world[atom] = derived
		hit *= w.survival(checks)
		w.world[atom] = absent
		miss *= w.survival(checks)
	} else if w.guide == nil && w.trail == nil {
		w.world[atom] = truth(w.uniform() < hit || miss == 0)
		return
	}
	w.world[atom] = truth(w.flip(hit, miss, w.odds(atom)))
}

func (w *walker) odds(atom int32) float64 {
	if w.guide == nil {
		return 1
	}
	return w.guide.odds[atom]
}

func truth(holds bool) byte {
	if holds {
		return derived
	}
	return absent
}

// lookUp sets the chances of a Tabled variable's states, and then of "unknown".
func (w *walker) lookUp(v *program.Variable) {
	t, row := &w.Tables[v.Table], 0
	for _, index := range t.Parents {
		parent := &w.Variables[index]
		state := bytes.IndexByte(w.world[parent.First:][:parent.Atoms], derived)
		if state < 0 {
			w.chances = append(append(w.chances[:0], make([]float64, v.Atoms)...), 1)
			return
		}
		row = row*int(parent.Atoms) + state
	}
	w.chances = append(append(w.chances[:0], t.Weights[row*int(v.Atoms):][:v.Atoms]...), 0)
}

// divide does the same for a Choice.
func (w *walker) divide(v *program.Variable) {
	w.chances = w.chances[:0]
	total, left, rivals := 0.0, 1.0, 0
	for state := range v.Atoms {
		hit, miss := w.share(w.RulesFor(v.First + state))
		if w.chances = append(w.chances, hit); hit > 0 {
			total, left, rivals = total+hit, miss, rivals+1
		}
	}
	if rivals > 1 {
		left = 1 - total
	}
	if rivals > 1 && left < sliver {
		for state := range w.chances {
			w.chances[state] /= total
		}
		left = 0
	}
	w.chances = append(w.chances, left)
}
