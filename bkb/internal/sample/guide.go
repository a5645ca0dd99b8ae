package sample

import (
	"math"
	"slices"

	"github.com/bko/bko/bkb/graph"
	"github.com/bko/bko/bkb/internal/program"
)

// A guide leads the choices of a walker, and says what a partial world promises.
// Any guide gives right weights; a good one gives even weights.
type guide struct {
	odds  []float64 // by atom: how much likelier to make it
	tilts []float64 // the same for each value of each variable, which start at its first atom plus its index
	coins []float64 // by rule of a lazy Gate
	// Lazy atoms are resolved in no fixed order, so each promise to one is 0 on
	// average. Those from outside its cycle are by atom, those from inside are links.
	outer            []promise
	links            []link
	linksTo, linksOf graph.Lists // by atom, and by reader
	// Each step changes the promise of a world by the terms whose atoms it has.
	terms    []term
	termEnds []int // by step, and one more
}

type term struct {
	atom   int32
	change float64
}

func (g *guide) lookahead(world []byte, from, to int) (change float64) {
	for _, t := range g.terms[g.termEnds[from]:g.termEnds[to]] {
		change += t.change * float64(world[t.atom]&derived)
	}
	return change
}

// A promise is a logarithm for each state of an atom.
type promise [2]float64

// A link is the promise of a reader to an atom on its cycle. It stands until the reader is opened.
type link struct {
	promise
	atom, reader int32
}

func (m *messages) promise(atom int32, message float64) promise {
	worth := fromLogOdds(message)
	base := logRatio(worth.no, m.prior[atom].mean(worth.yes, worth.no))
	return promise{absent: base, derived: base + message}
}

// promise returns what an atom that has just been resolved adds to the promise of a world.
func (g *guide) promise(world []byte, atom int32) float64 {
	change := g.outer[atom][world[atom]]
	for _, index := range g.linksTo.At(atom) {
		if l := &g.links[index]; world[l.reader] == unvisited {
			change += l.promise[world[atom]]
		}
	}
	return change
}

// redeem returns the promises that an atom which is being opened had made.
func (g *guide) redeem(world []byte, reader int32) (change float64) {
	for _, index := range g.linksOf.At(reader) {
		if l := &g.links[index]; world[l.atom] <= derived {
			change += l.promise[world[l.atom]]
		}
	}
	return change
}

func (g *guide) addLinks(m *messages, strength float64) {
	var atoms, readers []int32
	for rule := range m.FirstConstraint() {
		reader := m.Rules[rule].Head
		for at, l := range m.Body(&m.Rules[rule]) {
			message, atom := strength*m.edges[m.firstEdge[rule]+at], l.Atom()
			if message != 0 && m.components.Of[m.Owner[atom]] == m.components.Of[m.Owner[reader]] {
				g.links = append(g.links, link{m.promise(atom, message), atom, reader})
				atoms, readers = append(atoms, atom), append(readers, reader)
			}
		}
	}
	g.linksTo, g.linksOf = graph.Invert(len(m.Owner), atoms), graph.Invert(len(m.Owner), readers)
}

func exp(x float64) float64 { return math.Exp(clip(x)) }

// guide follows the messages, raised to the power strength. The promise of a
// world is the product of the messages to its atoms from what is not yet decided.
func (m *messages) guide(strength float64) *guide {
	g := &guide{
		odds: make([]float64, len(m.Owner)), tilts: make([]float64, len(m.Owner)+len(m.Variables)),
		coins: make([]float64, len(m.Rules)), outer: make([]promise, len(m.Owner)), termEnds: make([]int, 1, m.bound+1),
	}
	for rule, message := range m.coins {
		g.coins[rule] = exp(strength * message)
	}
	for atom := range int32(len(g.odds)) {
		g.odds[atom] = exp(strength * m.pull(atom))
	}
	// The last step at which a lazy variable of each component is asked for.
	last := make([]int, m.components.Members.Len())
	for index, s := range m.steps[:m.bound] {
		if s.variable != none {
			last[m.components.Of[s.variable]] = index
		}
	}
	pending := make([]float64, len(m.Owner))
	m.eachRelease(last, func(_ int, atom int32, message float64) { pending[atom] += strength * message })
	next := 0
	addSteps := func(end int) {
		for ; next < end; next++ {
			g.addStep(m, m.steps[next], pending)
			g.termEnds = append(g.termEnds, len(g.terms))
		}
	}
	m.eachRelease(last, func(index int, atom int32, message float64) {
		if addSteps(index); strength*message != 0 {
			g.terms = append(g.terms, term{atom, -strength * message})
		}
	})
	addSteps(m.bound)
	g.addLinks(m, strength)
	return g
}

// eachRelease visits, step by step, the messages that stop being a guess there.
// It leaves out those within a cycle, and those that the step's draw takes into account exactly.
func (m *messages) eachRelease(last []int, visit func(step int, atom int32, message float64)) {
	for index, s := range m.steps[:m.bound] {
		if s.variable == none {
			continue
		}
		component := m.components.Of[s.variable]
		var readers []int32
		if last[component] == index {
			readers = slices.Clone(m.components.Members.At(component))
		}
		for _, rule := range m.checks.At(int32(index)) {
			readers = append(readers, int32(len(m.Variables))+rule-m.FirstConstraint())
		}
		for _, reader := range readers {
			m.eachEdge(reader, func(edge int, atom int32) {
				inside := m.components.Of[m.Owner[atom]] == component
				if !inside || int(reader) >= len(m.Variables) && s.atom != none {
					visit(index, atom, m.edges[edge])
				}
			})
		}
	}
}

// addStep adds the promise of the atoms that a step decides, and leads a draw by it.
func (g *guide) addStep(m *messages, s step, pending []float64) {
	if s.variable == none {
		return
	}
	if s.atom != none {
		g.outer[s.atom] = m.promise(s.atom, pending[s.atom])
		return
	}
	v := &m.Variables[s.variable]
	first, end := v.First, v.First+v.Atoms
	for atom := first; atom < end; atom++ {
		if pending[atom] != 0 {
			g.terms = append(g.terms, term{atom, pending[atom]})
		}
	}
	if v.Kind == program.Gate {
		g.odds[first] = exp(pending[first])
	}
	highest, tilts := max(0, slices.Max(pending[first:end])), g.tilts[first+s.variable:]
	for state, promise := range pending[first:end] {
		tilts[state] = exp(promise - highest)
	}
	tilts[v.Atoms] = exp(-highest)
}
