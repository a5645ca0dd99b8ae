package oracle

import (
	"cmp"
	"slices"
	"strings"
)

// A World is one value, or unknown, for each variable that is ranked.
type World struct {
	// Probability is the posterior.
	Probability float64
	// Statements are the values that are not unknown, sorted.
	Statements []string
	// Axioms are the uncertain axioms that hold, without their numbers. The others do not hold.
	Axioms []string
	// Complete is set where no variable is unknown.
	Complete bool
}

// Revise returns every world that the evidence of a case keeps, most probable
// first, or none if the case is refused. The variables are those of over or, if
// it is empty, the uncertain axioms and all that a rule or assumption concludes
// when run forward. The errors are those of [Evaluate].
func Revise(c Case, over ...Atom) ([]World, error) {
	s := newSituation(c)
	if len(s.ruined) > 0 {
		s.refuse("no consistent world")
	}
	if s.err != nil || s.refusal != "" {
		return nil, s.err
	}
	var axioms []Axiom
	if len(over) == 0 {
		axioms = keep(c.Axioms, func(a Axiom) bool { return a.P < 1 })
		for a := range s.concluded(s.rules) {
			over = append(over, a)
		}
	}
	var ranked []World
	index, all := map[string]int{}, weigh(s.kept, anyWorld)
	for _, w := range s.kept {
		seen := w.restrictedTo(over, axioms)
		key := strings.Join(slices.Concat(seen.Statements, seen.Axioms), "\n")
		if _, ok := index[key]; !ok {
			index[key], ranked = len(ranked), append(ranked, seen)
		}
		ranked[index[key]].Probability += w.weight / all
	}
	slices.SortStableFunc(ranked, func(a, b World) int { return cmp.Compare(b.Probability, a.Probability) })
	return ranked, nil
}

func (w world) restrictedTo(over []Atom, axioms []Axiom) World {
	seen := World{Complete: true}
	for _, a := range over {
		values := keep(w.table.variables[a.variable()], func(n int) bool { return w.values[n].derived })
		if len(values) == 0 {
			seen.Complete = false
		} else {
			seen.Statements = append(seen.Statements, w.table.statements[values[0]].String())
		}
	}
	seen.Statements = sortedSet(seen.Statements)
	for _, a := range axioms {
		if w.derives(a.holds()) {
			seen.Axioms = append(seen.Axioms, a.statement())
		}
	}
	return seen
}
