package bko

import (
	"encoding/binary"
	"slices"

	"github.com/bko/bko/bkb"
	"github.com/bko/bko/dl"
	"github.com/bko/bko/dl/datalog"
	"github.com/bko/bko/dl/saturator"
)

// clashSearch goes forward from the uncertain facts of a piece. A clash that
// they can lead to leaves out worlds, and so changes their probabilities.
type clashSearch struct {
	unsearched []datalog.Fact
	searched   map[datalog.Fact]bool
	found      map[string]bool
	// poisonedNodes maps the I-nodes of poisoned facts to one more than their place in the piece's clashes.
	poisonedNodes map[bkb.INode]int32
	clashPlace    map[int32]int32
}

func (g *grounder) watchForClashes(f datalog.Fact) {
	if g.searched[f] || !g.hasAssumedStates() && (!g.saturator.HasClashes() || !g.saturator.MayClash(g.facts.Atom(f))) {
		return
	}
	if g.searched == nil {
		g.searched = map[datalog.Fact]bool{}
	}
	g.searched[f] = true
	g.unsearched = append(g.unsearched, f)
}

// searchForClashes takes one step forward, and reports whether there was one to take.
func (g *grounder) searchForClashes() bool {
	n := len(g.unsearched)
	if n == 0 {
		return false
	}
	f := g.unsearched[n-1]
	g.unsearched = g.unsearched[:n-1]
	g.saturator.Consequences(f, func(i saturator.Instance) {
		if g.saturator.IsClash(i.Head) {
			g.addClash(i)
		} else if head := g.facts.Find(i.Head); head != 0 && !g.facts.IsCertain(head) {
			g.watchForClashes(head)
		}
	})
	if a := g.facts.Atom(f); a.Predicate == dl.Is && g.Terms.Kind(a.Subject) != dl.Fresh {
		g.searchThroughVariable(a.Subject)
	}
	return true
}

// searchThroughVariable goes on to the tables that a named variable is a parent
// of. An assumed state clashes with the rules for the others, so its variable is grounded.
func (g *grounder) searchThroughVariable(name dl.Term) {
	for f := range g.facts.Facts(dl.State(name, dl.None)) {
		for w := range g.facts.Statements(f) {
			if rule := g.model.Rule(Ref(w.Tag)); Ref(w.Tag).Kind() == AssumptionRef || rule != nil && rule.Asserted {
				g.namedVariable(name)
			}
		}
		if g.model.IsFused() {
			g.watchForClashes(f)
		}
	}
	for _, child := range g.model.children[name] {
		for f := range g.facts.Facts(dl.State(child, dl.None)) {
			g.watchForClashes(f)
		}
	}
}

// addClash adds an instance that concludes a clash, once.
func (g *grounder) addClash(i saturator.Instance) {
	ref := Ref(i.Tag)
	key := binary.LittleEndian.AppendUint32(make([]byte, 0, 32), uint32(ref))
	for _, f := range slices.Sorted(slices.Values(i.Body)) {
		key = binary.LittleEndian.AppendUint32(key, uint32(f))
	}
	key = appendAtoms(key, []dl.Atom{i.Head})
	if g.found[string(key)] || ref.Kind() == shadowRef || i.Step == saturator.Backward {
		return
	}
	if g.found == nil {
		g.found = map[string]bool{}
	}
	g.found[string(key)] = true

	s, from := bkb.SNode{Head: bkb.Contradiction, Weight: 1}, Instance{Ref: ref}
	for _, member := range g.members {
		if i.Head.Subject == member.term || slices.ContainsFunc(i.Body, func(f datalog.Fact) bool { return f >= member.first }) {
			s.Head = member.impossible
		}
	}
	if s.Head < bkb.Contradiction {
		return
	}
	if i.Step == saturator.Opposition {
		from.Step = Opposition
	} else if rule := g.model.Rule(ref); rule != nil {
		var applies bool
		if s.Unless, applies = g.exceptions(ref, rule, i); !applies {
			return
		}
		s.Weight = g.probability(ref)
	}
	// A clash of certain facts is no matter of probability; see findPoisoned.
	if s.Head != bkb.Contradiction || i.Doubtful || !g.facts.AllCertain(i.Body) {
		s.Tail = g.appendNodes(nil, i.Body)
		g.addSNode(s, from)
	}
}

// checkAssumption has the clashes grounded that an assumed fact takes part in, as it may be impossible.
func (g *grounder) checkAssumption(assumed datalog.Fact) {
	if !g.facts.IsCertain(assumed) || !g.saturator.HasClashes() {
		return
	}
	if g.poisoned[assumed] != 0 {
		g.out.EvidenceClash = g.placeOfClash(g.poisoned[assumed])
	}
	// The certain consequences of the assumption are those that became certain after it.
	seen := map[datalog.Fact]bool{assumed: true}
	for open := []datalog.Fact{assumed}; len(open) > 0; open = open[1:] {
		g.saturator.Consequences(open[0], func(i saturator.Instance) {
			switch head := g.facts.Find(i.Head); {
			case g.saturator.IsClash(i.Head):
				g.addClash(i)
			case head != 0 && !g.facts.IsCertain(head):
				g.watchForClashes(head)
			case g.facts.CertainBefore(assumed, head) && !seen[head]:
				seen[head], open = true, append(open, head)
			}
		})
	}
}

// findPoisoned marks the certain facts that clash with each other, and what
// certainly follows from them. No world is consistent with those, so questions
// that rest on them have no answer, but the rest of the model still does.
func (q *inquiry) findPoisoned() {
	if !q.saturator.HasClashes() {
		return
	}
	for _, f := range slices.Backward(q.saturator.Clashes()) {
		if !q.facts.IsCertain(f) {
			continue
		}
		q.saturator.Derivations(f, func(i saturator.Instance) {
			if !i.Doubtful && q.facts.AllCertain(i.Body) && (len(i.Body) == 0 || slices.ContainsFunc(i.Body, q.isSound)) {
				q.poison(f, i.Clone())
			}
		})
	}
	q.result.Contradicted = len(q.clashes) > 0
}

func (q *inquiry) isSound(f datalog.Fact) bool { return q.poisoned[f] == 0 }

func (q *inquiry) poison(clash datalog.Fact, i saturator.Instance) {
	if q.poisoned == nil {
		q.poisoned = map[datalog.Fact]int32{}
	}
	var (
		refs   = []Ref{Ref(i.Tag)}
		causes = slices.Clone(i.Body)
		seen   = map[datalog.Fact]bool{}
		marked []datalog.Fact
	)
	mark := func(f datalog.Fact) {
		if a := q.facts.Atom(f); q.isSound(f) && a.Object != dl.Thing && q.Terms.Kind(a.Subject) != dl.Witness {
			q.poisoned[f], marked = int32(len(q.clashes)+1), append(marked, f)
		}
	}
	mark(clash)
	for ; len(causes) > 0; causes = causes[1:] {
		if f := causes[0]; !seen[f] {
			seen[f] = true
			mark(f)
			q.saturator.Derivations(f, func(i saturator.Instance) {
				if q.isFirstDerivation(f, i) {
					refs, causes = append(refs, Ref(i.Tag)), append(causes, i.Body...)
				}
			})
		}
	}
	for at := 0; at < len(marked); at++ {
		q.saturator.Consequences(marked[at], func(i saturator.Instance) {
			if head := q.facts.Find(i.Head); head != 0 && !i.Doubtful && q.facts.AllCertain(i.Body) {
				mark(head)
			}
		})
	}
	slices.Sort(refs)
	q.clashes = append(q.clashes, slices.DeleteFunc(slices.Compact(refs), func(r Ref) bool { return r == 0 }))
}

func (g *grounder) touchPoisoned(i bkb.INode, f datalog.Fact) {
	if g.poisonedNodes == nil {
		g.poisonedNodes = map[bkb.INode]int32{}
	}
	g.poisonedNodes[i] = g.placeOfClash(g.poisoned[f])
}

// placeOfClash lists one of the inquiry's clashes in the piece. Both count from 1.
func (g *grounder) placeOfClash(clash int32) int32 {
	if g.clashPlace == nil {
		g.clashPlace = map[int32]int32{}
	}
	if g.clashPlace[clash] == 0 {
		g.out.Clashes = append(g.out.Clashes, g.clashes[clash-1])
		g.clashPlace[clash] = int32(len(g.out.Clashes))
	}
	return g.clashPlace[clash]
}

// markPoisonedGoals finds the goals and observations that depend on a poisoned fact.
func (g *grounder) markPoisonedGoals() {
	if len(g.poisonedNodes) == 0 {
		return
	}
	kb, effects := g.out.BKB, map[bkb.INode][]bkb.INode{}
	for index := range kb.NumSNodes() {
		s := kb.SNode(index)
		for _, cause := range slices.Concat(s.Tail, s.Unless) {
			effects[cause] = append(effects[cause], s.Head)
		}
	}
	for i := range bkb.INode(kb.NumINodes()) {
		for open := []bkb.INode{i}; len(open) > 0 && g.poisonedNodes[i] != 0; open = open[1:] {
			for _, effect := range effects[open[0]] {
				if effect >= 0 && g.poisonedNodes[effect] == 0 {
					g.poisonedNodes[effect], open = g.poisonedNodes[i], append(open, effect)
				}
			}
		}
	}
	for at := range g.out.Goals {
		goal := &g.out.Goals[at]
		goal.Clash = max(g.poisonedNodes[goal.True], g.poisonedNodes[goal.False])
	}
	for _, observation := range g.out.Observed {
		g.out.EvidenceClash = max(g.out.EvidenceClash, g.poisonedNodes[observation.Node])
	}
}
