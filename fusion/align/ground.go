package align

import (
	"context"
	"errors"

	"github.com/bko/bko/dl/datalog"
	"github.com/bko/bko/fusion/align/internal/horn"
)

// findOtherClauses adds to a theory the clauses that rest on more than the
// hierarchies: on definitions, domains, ranges and all else that the saturator
// knows. It reports whether it found them all, within so many facts and steps.
func (l *logic) findOtherClauses(ctx context.Context, theory *horn.Theory, maxFacts, steps int) (bool, error) {
	edges := make([]horn.Edge, len(l.arcs))
	for e := range edges {
		edges[e] = horn.Edge(e)
	}
	s, err := l.saturate(ctx, edges, true, maxFacts)
	if errors.Is(err, datalog.ErrTooManyFacts) {
		return false, nil
	} else if err != nil {
		return false, err
	}
	l.truncated = s.saturator.Truncated()
	p := &groundProgram{saturation: s, goals: s.goals(), atomOf: map[datalog.Fact]int32{}}
	if !p.extract(maxFacts * rulesPerFact) {
		return false, ctx.Err()
	}
	search := horn.NewSearch(theory, len(p.goals)+len(p.facts), p.rules)
	for depth := 1; ctx.Err() == nil; depth = horn.Deeper(depth) {
		outcome := search.Run(p.seeds, depth, &steps)
		for atom, g := range p.goals {
			for _, support := range search.Supports(int32(atom)) {
				g.Body, g.Statement = support.Edges, support.Note
				theory.Add(g.Clause)
			}
		}
		if outcome != horn.TooDeep {
			return outcome == horn.Finished, nil
		}
	}
	return false, ctx.Err()
}

// rulesPerFact turns a limit on facts into one on rule instances.
const rulesPerFact = 2

// A groundProgram is the rule instances that lead from edges to goals. Its atoms are the goals, and then the facts that are in doubt.
type groundProgram struct {
	*saturation
	goals  []goal
	facts  []datalog.Fact
	atomOf map[datalog.Fact]int32
	rules  []horn.Rule
	seeds  []horn.Support
}

// extract works backward from the goals, and reports whether that took at most so many rules.
func (p *groundProgram) extract(maxRules int) bool {
	for atom, g := range p.goals {
		p.add(horn.Rule{Head: int32(atom), Edge: horn.None}, g.facts)
	}
	for i := 0; i < len(p.facts) && len(p.rules) <= maxRules; i++ {
		atom := p.derived.Atom(p.facts[i])
		add := func(tag datalog.Tag, premises []datalog.Fact) {
			p.add(horn.Rule{Head: int32(len(p.goals) + i), Edge: edgeOf(tag), Note: culprit(atom, tag)}, premises)
		}
		for warrant := range p.derived.Statements(p.facts[i]) {
			add(warrant.Tag, nil)
		}
		// The saturator's own list leaves out instances that only close a cycle. Those do the search no harm, and finding them is quadratic.
		p.derived.Derivations(atom, func(m *datalog.Match) { add(m.Rule.Tag, m.Facts) })
	}
	return len(p.rules) <= maxRules && p.derived.Err() == nil
}

func (p *groundProgram) add(rule horn.Rule, premises []datalog.Fact) {
	for _, f := range premises {
		if p.derived.IsCertain(f) {
			continue
		}
		if _, known := p.atomOf[f]; !known {
			p.atomOf[f], p.facts = int32(len(p.goals)+len(p.facts)), append(p.facts, f)
		}
		rule.Body = append(rule.Body, p.atomOf[f])
	}
	switch {
	case len(rule.Body) > 0:
		p.rules = append(p.rules, rule)
	case rule.Edge == horn.None:
		p.seeds = append(p.seeds, horn.Support{Atom: rule.Head})
	default:
		p.seeds = append(p.seeds, horn.Support{Atom: rule.Head, Edges: []horn.Edge{rule.Edge}})
	}
}
