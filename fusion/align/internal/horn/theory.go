package horn

import (
	"cmp"
	"slices"
)

// A Theory is a set of clauses to which none is added that follows from those before it.
type Theory struct {
	clauses []Clause
	// watching files each clause under one edge of its body.
	watching [][]int32
	// marks is, by edge, the last call of assume that found it on, or always.
	marks []uint32
	call  uint32
	on    []Edge
	// work counts steps, so that limits do not depend on the clock.
	work int
}

const always = 1<<32 - 1

// NewTheory returns a theory about so many mappings that has no clauses yet.
func NewTheory(mappings int) *Theory {
	return &Theory{watching: make([][]int32, 2*mappings), marks: make([]uint32, 2*mappings)}
}

// Add adds a clause, unless it follows already or is a fault that no mapping has a part in.
func (t *Theory) Add(c Clause) {
	if !t.assume(c.Body) || c.Head != None && t.isOn(c.Head) || c.Head == None && len(c.Body) == 0 {
		return
	}
	if len(c.Body) > 0 {
		least := slices.MinFunc(c.Body, func(a, b Edge) int { return cmp.Compare(len(t.watching[a]), len(t.watching[b])) })
		t.watching[least] = append(t.watching[least], int32(len(t.clauses)))
	} else {
		t.marks[c.Head] = always
	}
	t.clauses = append(t.clauses, c)
}

// Clauses returns the clauses, shortest first, without those that follow from shorter ones.
func (t *Theory) Clauses() []Clause {
	sorted := slices.Clone(t.clauses)
	slices.SortStableFunc(sorted, func(a, b Clause) int { return cmp.Compare(len(a.Body), len(b.Body)) })
	minimal := NewTheory(len(t.marks) / 2)
	for _, c := range sorted {
		minimal.Add(c)
	}
	return minimal.clauses
}

// assume turns some edges on with all that they force, and reports whether they can be on together.
func (t *Theory) assume(edges []Edge) bool {
	t.call++
	t.on = t.on[:0]
	for _, e := range edges {
		t.turnOn(e)
	}
	for known := 0; known < len(t.on); {
		known = len(t.on)
		for _, e := range t.on[:known] {
			t.work += len(t.watching[e]) / 4
			for _, index := range t.watching[e] {
				if c := &t.clauses[index]; t.areOn(c.Body) {
					if c.Head == None {
						return false
					}
					t.turnOn(c.Head)
				}
			}
		}
	}
	return true
}

func (t *Theory) turnOn(e Edge) {
	if !t.isOn(e) {
		t.marks[e], t.on = t.call, append(t.on, e)
	}
}

func (t *Theory) isOn(e Edge) bool { return t.marks[e] >= t.call }

func (t *Theory) areOn(edges []Edge) bool {
	for _, e := range edges {
		if !t.isOn(e) {
			return false
		}
	}
	return true
}
