package align

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
)

// A puzzle is a small problem that can be solved by listing its worlds. Classes
// and roles are numbers, and number n belongs to ontology n % ontologies.
type puzzle struct {
	ontologies, classes, roles int
	axioms                     []toyAxiom
	mappings                   []toyMapping
}

type toyAxiom struct {
	form    string // in the rule language
	a, b, c int    // classes
	r, s    int    // roles
}

const (
	subClassForm    = "C%[1]d subClassOf C%[2]d"
	disjointForm    = "C%[1]d disjointWith C%[2]d"
	conjunctionForm = "C%[1]d and C%[2]d subClassOf C%[3]d"
	someRightForm   = "C%[1]d subClassOf r%[4]d some C%[2]d"
	someLeftForm    = "r%[4]d some C%[2]d subClassOf C%[1]d"
	domainForm      = "r%[4]d domain C%[1]d"
	rangeForm       = "r%[4]d range C%[1]d"
	subRoleForm     = "r%[4]d subPropertyOf r%[5]d"
)

type toyMapping struct {
	isRole          bool
	subject, object int
	prior           Distribution
}

func (p *puzzle) String() string {
	var text strings.Builder
	for class := range p.classes {
		fmt.Fprintf(&text, "class C%d\n", class)
	}
	for role := range p.roles {
		fmt.Fprintf(&text, "objectProperty r%d\n", role)
	}
	for _, x := range p.axioms {
		fmt.Fprintf(&text, x.form+"\n", x.a, x.b, x.c, x.r, x.s)
	}
	for _, m := range p.mappings {
		fmt.Fprintf(&text, "# %+v\n", m)
	}
	return text.String()
}

// A shape says what random puzzles are made of.
type shape struct {
	ontologies, classes, roles, axioms, mappings int // classes and roles are for each ontology
	forms                                        []string
	// zeros is the chance that a prior is 0.
	zeros float64
}

func (s shape) puzzle(seed uint64) *puzzle {
	random := rand.New(rand.NewPCG(seed, 7))
	p := &puzzle{ontologies: s.ontologies, classes: s.ontologies * s.classes, roles: s.ontologies * s.roles}
	for range s.axioms {
		home := random.IntN(s.ontologies)
		class := func() int { return home + s.ontologies*random.IntN(s.classes) }
		role := func() int { return home + s.ontologies*random.IntN(max(s.roles, 1)) }
		if x := (toyAxiom{s.forms[random.IntN(len(s.forms))], class(), class(), class(), role(), role()}); x.a != x.b {
			p.axioms = append(p.axioms, x)
		}
	}
	for len(p.mappings) < s.mappings {
		m, n := toyMapping{}, p.classes
		if s.roles > 0 && random.IntN(3) == 0 {
			m.isRole, n = true, p.roles
		}
		m.subject, m.object = random.IntN(n), random.IntN(n)
		for r := range m.prior {
			if random.Float64() >= s.zeros {
				m.prior[r] = 0.02 + random.Float64()
			}
		}
		m.prior[Equivalent] *= float64(1 + 30*random.IntN(2))
		isTaken := func(o toyMapping) bool {
			return o.isRole == m.isRole && min(o.subject, o.object) == min(m.subject, m.object) && o.subject+o.object == m.subject+m.object
		}
		isWithin := m.subject%s.ontologies == m.object%s.ontologies
		if m.subject != m.object && m.prior.Sum() > 0 && !slices.ContainsFunc(p.mappings, isTaken) && (!isWithin || random.IntN(5) == 0) {
			p.mappings = append(p.mappings, m)
		}
	}
	return p
}

// A set has a bit for each class or role. The last says that nothing can be in them all.
type set uint64

const impossible set = 1 << 63

func (s set) has(n int) bool { return s>>n&1 != 0 }

// A taxonomy has the superclasses of each class, and the superroles of each role.
type taxonomy struct{ classes, roles []set }

// classify is the completion algorithm of the logic EL, run until nothing changes.
func (p *puzzle) classify(axioms []toyAxiom) taxonomy {
	t := taxonomy{make([]set, p.classes), make([]set, p.roles)}
	for r := range t.roles {
		t.roles[r] = 1 << r
		for range p.roles {
			for _, x := range axioms {
				if x.form == subRoleForm && t.roles[r].has(x.r) {
					t.roles[r] |= 1 << x.s
				}
			}
		}
	}
	// Things are a member of each class, the two ends of a link of each role, and the filler of each `some`.
	type link struct{ role, to int }
	things := make([]set, p.classes+2*p.roles+len(axioms))
	links, reachedBy := make([][]link, len(things)), make([]set, len(things))
	filler := func(axiom int) int { return p.classes + 2*p.roles + axiom }
	for c := range p.classes {
		things[c] = 1 << c
	}
	for r := range p.roles {
		links[p.classes+2*r], reachedBy[p.classes+2*r+1] = []link{{r, p.classes + 2*r + 1}}, t.roles[r]
	}
	for i, x := range axioms {
		if x.form == someRightForm {
			things[filler(i)], reachedBy[filler(i)] = 1<<x.b, t.roles[x.r]
		}
	}
	for changed := true; changed; {
		changed = false
		for n, was := range things {
			if was == 0 && reachedBy[n] == 0 && links[n] == nil {
				continue
			}
			add := func(when bool, more set) {
				if when {
					things[n] |= more
				}
			}
			for i, x := range axioms {
				add(x.form == subClassForm && was.has(x.a), 1<<x.b)
				add(x.form == disjointForm && was.has(x.a) && was.has(x.b), impossible)
				add(x.form == conjunctionForm && was.has(x.a) && was.has(x.b), 1<<x.c)
				add(x.form == rangeForm && reachedBy[n].has(x.r), 1<<x.a)
				if next := (link{x.r, filler(i)}); x.form == someRightForm && was.has(x.a) && !slices.Contains(links[n], next) {
					links[n], changed = append(links[n], next), true
				}
				for _, l := range links[n] {
					add(true, things[l.to]&impossible)
					add(x.form == domainForm && t.roles[l.role].has(x.r), 1<<x.a)
					add(x.form == someLeftForm && t.roles[l.role].has(x.r) && things[l.to].has(x.b), 1<<x.a)
				}
			}
			changed = changed || things[n] != was
		}
	}
	copy(t.classes, things)
	for r := range t.roles {
		t.roles[r] |= things[p.classes+2*r] & impossible
	}
	return t
}

func (p *puzzle) isCoherent(base taxonomy, world []Reading) bool {
	axioms := slices.Clone(p.axioms)
	for i, m := range p.mappings {
		for bit, ends := range [2][2]int{{m.subject, m.object}, {m.object, m.subject}} {
			if form := map[bool]string{false: subClassForm, true: subRoleForm}[m.isRole]; world[i]>>bit&1 != 0 {
				axioms = append(axioms, toyAxiom{form: form, a: ends[0], b: ends[1], r: ends[0], s: ends[1]})
			}
		}
	}
	merged := p.classify(axioms)
	below := func(above []set, a, b int) bool { return above[a].has(b) || above[a]&impossible != 0 }
	for i, m := range p.mappings {
		before, after := base.classes, merged.classes
		if m.isRole {
			before, after = base.roles, merged.roles
		}
		if below(after, m.subject, m.object) != (world[i]&Subclass != 0) || below(after, m.object, m.subject) != (world[i]&Superclass != 0) ||
			(after[m.subject]&^before[m.subject]|after[m.object]&^before[m.object])&impossible != 0 {
			return false
		}
	}
	for kind, sets := range [2][2][]set{{base.classes, merged.classes}, {base.roles, merged.roles}} {
		before, after := sets[0], sets[1]
		for a := range after {
			if kind == 0 && after[a]&^before[a]&impossible != 0 {
				return false
			}
			for b := a + p.ontologies; b < len(after); b += p.ontologies {
				if (before[a]|before[b])&impossible == 0 && after[a].has(b) && after[b].has(a) && (!before[a].has(b) || !before[b].has(a)) {
					return false
				}
			}
		}
	}
	return true
}

// worlds yields every choice of readings with its prior weight.
func (p *puzzle) worlds(yield func([]Reading, float64) bool) {
	world := make([]Reading, len(p.mappings))
	for code := range 1 << (2 * len(p.mappings)) {
		weight := 1.0
		for i, m := range p.mappings {
			world[i] = Reading(code >> (2 * i) & 3)
			weight *= m.prior[world[i]]
		}
		if !yield(world, weight) {
			return
		}
	}
}

// enumerate returns the posteriors, and the probabilities of the coherent worlds in descending order.
func (p *puzzle) enumerate() (posteriors []Distribution, worlds []float64) {
	base, total := p.classify(p.axioms), 0.0
	posteriors = make([]Distribution, len(p.mappings))
	for world, weight := range p.worlds {
		if weight > 0 && p.isCoherent(base, world) {
			total, worlds = total+weight, append(worlds, weight)
			for i, r := range world {
				posteriors[i][r] += weight
			}
		}
	}
	for i := range posteriors {
		posteriors[i] = posteriors[i].Normalised()
	}
	for i := range worlds {
		worlds[i] /= total
	}
	slices.Sort(worlds)
	slices.Reverse(worlds)
	return posteriors, worlds
}
