package bko

import (
	"fmt"
	"slices"

	"github.com/bko/bko/bkb"
	"github.com/bko/bko/dl"
	"github.com/bko/bko/dl/datalog"
	"github.com/bko/bko/dl/saturator"
	"github.com/bko/bko/internal/grow"
)

// A grounder builds one piece. From each fact that is wanted it goes backward to
// the instances that derive it, and forward to the clashes that it can take part in.
type grounder struct {
	*inquiry
	out *Distilled

	// touched lists the facts that have an entry in the model's table of nodes.
	touched []datalog.Fact
	// unexpanded facts have an I-node, but its S-nodes are still to come.
	unexpanded []datalog.Fact
	variables  map[dl.Term]bkb.Variable
	// tabled variables have their table still to come.
	tabled []dl.Term

	clashSearch
	rivalries
	members []newMember
	// ends take back the new members.
	ends []func()

	steps int
	atoms []dl.Atom // room for the atoms of goals
	tail  []bkb.INode
}

func (q *inquiry) newGrounder() *grounder {
	g := &grounder{inquiry: q, out: &Distilled{Terms: q.Terms, BKB: &bkb.BKB{}}, variables: map[dl.Term]bkb.Variable{}}
	for _, a := range q.observed {
		if a.Predicate == dl.SubClassOf {
			g.out.Observed = append(g.out.Observed, Observation{a, g.subsumption(g.supposeMember(a), a).holds})
		} else {
			g.out.Observed = append(g.out.Observed, Observation{a, g.truthOf(q.prepare(a)).holds})
		}
	}
	for i, a := range q.result.Assumed {
		switch {
		case a.Predicate == dl.Is:
			g.stateNode(a)
		case i >= q.result.Instead:
			g.node(g.facts.Find(q.saturator.Conclusion(a)))
			fallthrough
		case a.Predicate != dl.SubClassOf:
			g.checkAssumption(g.facts.Find(q.saturator.Conclusion(a)))
		}
	}
	return g
}

// finish grounds all that is wanted so far, and adds the piece to the result.
func (g *grounder) finish() error {
	for g.proceed() {
		if n := len(g.unexpanded); n > 0 {
			f := g.unexpanded[n-1]
			g.unexpanded = g.unexpanded[:n-1]
			g.expand(f)
		} else if n := len(g.tabled); n > 0 {
			variable := g.tabled[n-1]
			g.tabled = g.tabled[:n-1]
			g.addTable(variable)
		} else if !g.searchForClashes() {
			break
		}
	}
	g.markPoisonedGoals()
	if g.err == nil {
		g.err = saturationError(g.facts.Err())
	}
	for _, f := range g.touched {
		g.model.nodes[f] = 0
	}
	for _, end := range slices.Backward(g.ends) {
		end()
	}
	g.result.Pieces = append(g.result.Pieces, g.out)
	return g.err
}

// proceed counts a step of work and reports whether to go on.
func (g *grounder) proceed() bool {
	if g.steps++; g.steps%1024 == 1 && g.err == nil {
		g.err = g.ctx.Err()
		if int64(len(g.out.Instances)) > g.model.memory/bytesPerInstance {
			g.err = fmt.Errorf("%w; ask about fewer statements at once, or raise the limit", ErrTooLarge)
		}
	}
	return g.err == nil
}

// node returns the I-node for a fact, or Never or Always, and sees to it that it gets its S-nodes.
func (g *grounder) node(f datalog.Fact) bkb.INode {
	if f == 0 {
		return Never
	}
	if i, ok := g.lookUp(f); ok {
		return i
	}
	a := g.facts.Atom(f)
	if g.facts.IsCertain(f) && g.poisoned[f] == 0 && (!g.KeepCertain || a.Object == dl.Thing) {
		return Always
	}
	if a.Predicate == dl.Is && g.Terms.Kind(a.Subject) != dl.Fresh {
		return g.stateNode(a)
	}
	opposite := g.facts.Find(a.Negation())
	partner, ok := g.lookUp(opposite)
	var variable bkb.Variable
	if ok {
		variable = g.out.BKB.Variable(partner)
	} else {
		variable = g.addVariable(bkb.Hypothetical, 2, g.meaningOf(a))
	}
	i := g.out.BKB.True(variable)
	if a.Negated {
		i = g.out.BKB.False(variable)
	}
	g.assign(f, i)
	if g.model.IsFused() {
		g.node(opposite) // its sources take part in the same pick
	}
	return i
}

func (g *grounder) lookUp(f datalog.Fact) (bkb.INode, bool) {
	if int(f) < len(g.model.nodes) && g.model.nodes[f] != 0 {
		return g.model.nodes[f] - 1, true
	}
	return Never, false
}

func (g *grounder) assign(f datalog.Fact, i bkb.INode) {
	if missing := g.facts.Len() - len(g.model.nodes); missing > 0 {
		g.model.nodes = append(g.model.nodes, make([]bkb.INode, missing)...)
	}
	g.model.nodes[f] = i + 1
	g.touched, g.unexpanded = grow.Append(g.touched, f), grow.Append(g.unexpanded, f)
}

func (g *grounder) meaningOf(a dl.Atom) Meaning {
	a = g.saturator.Written(a).Positive()
	switch subject, object := g.Terms.Kind(a.Subject), g.Terms.Kind(a.Object); {
	case a.Predicate == dl.Is:
		return Meaning{Kind: UncertainAxiom}
	case subject == dl.Witness || object == dl.Witness || object == dl.Fresh || g.Terms.Kind(a.Predicate) == dl.Fresh:
		return Meaning{Atom: a, Kind: Anonymous}
	case object.IsExpression() || subject == dl.Literal && a.Predicate == dl.In:
		return Meaning{Atom: a, Kind: Expression}
	}
	return Meaning{Atom: a, Kind: Statement}
}

func (g *grounder) addVariable(kind bkb.Kind, states int, meaning Meaning) bkb.Variable {
	g.out.Meanings = grow.Append(g.out.Meanings, meaning)
	return g.out.BKB.AddUnnamed(kind, states)
}

func (g *grounder) addSNode(s bkb.SNode, from Instance) {
	g.out.BKB.AddSNode(s)
	g.out.Instances = grow.Append(g.out.Instances, from)
}

// expand adds the S-nodes of a fact.
func (g *grounder) expand(f datalog.Fact) {
	head, _ := g.lookUp(f)
	certain := g.facts.IsCertain(f)
	if g.poisoned[f] != 0 {
		g.touchPoisoned(head, f)
	}
	g.saturator.Derivations(f, func(i saturator.Instance) {
		// One sure way to a certain fact is enough, and the older facts give one without a cycle.
		if !certain || g.Scope == Derivable || g.isFirstDerivation(f, i) {
			g.addInstance(head, i)
		}
	})
	if !certain {
		g.watchForClashes(f)
	}
}

func (q *inquiry) isFirstDerivation(f datalog.Fact, i saturator.Instance) bool {
	return !i.Doubtful && !slices.ContainsFunc(i.Body, func(premise datalog.Fact) bool { return !q.facts.CertainBefore(premise, f) })
}

func (g *grounder) addInstance(head bkb.INode, i saturator.Instance) {
	ref := Ref(i.Tag)
	from, weight := Instance{Ref: ref}, 1.0
	var unless []bkb.INode
	switch rule := g.model.Rule(ref); {
	case ref.Kind() == shadowRef || ref.Kind() == TableRef:
		return
	case i.Step == saturator.Backward:
		if from.Step = Backward; g.model.IsFused() && i.Forward.Object != dl.Nothing {
			g.node(g.facts.Find(i.Forward)) // the step is off where that rule is outvoted
		}
	case i.Head.Predicate == dl.Is && (ref.Kind() == AssumptionRef || rule != nil && rule.Asserted && !g.model.isDoubtful(rule.Origin)):
		g.assumeState(head, ref)
		return
	case ref.Kind() == AxiomRef && g.out.Meanings[g.out.BKB.Variable(head)].Kind == UncertainAxiom:
		g.out.Meanings[g.out.BKB.Variable(head)].Ref, weight = ref, g.probability(ref)
	case rule != nil && (!rule.IsCertain() || len(rule.Unless) > 0):
		if g.isDrawn(ref, rule, i) {
			return
		}
		var applies bool
		if unless, applies = g.exceptions(ref, rule, i); !applies {
			return
		}
		weight = g.probability(ref)
	}
	g.tail = g.appendNodes(g.tail[:0], i.Body)
	g.addSNode(bkb.SNode{Head: head, Weight: weight, Tail: g.tail, Unless: unless}, from)
}

// appendNodes adds the I-nodes of the facts that are not certain.
func (g *grounder) appendNodes(nodes []bkb.INode, facts []datalog.Fact) []bkb.INode {
	for _, f := range facts {
		if i := g.node(f); i != Always && !slices.Contains(nodes, i) {
			nodes = append(nodes, i)
		}
	}
	return nodes
}

// junction returns a new I-node that holds where all the I-nodes of any one way do.
func (g *grounder) junction(ways ...[]bkb.INode) bkb.INode {
	head := g.out.BKB.True(g.addVariable(bkb.Hypothetical, 2, Meaning{Kind: Junction}))
	for _, way := range ways {
		g.addSNode(bkb.SNode{Head: head, Weight: 1, Tail: way}, Instance{})
	}
	return head
}

// anyOf is junction for I-nodes that may be Never or Always. It adds no variable where none is needed.
func (g *grounder) anyOf(ways ...[]bkb.INode) bkb.INode {
	var open [][]bkb.INode
	for _, way := range ways {
		if slices.Contains(way, Never) {
			continue
		}
		if way = slices.DeleteFunc(way, func(i bkb.INode) bool { return i == Always }); len(way) == 0 {
			return Always
		}
		open = append(open, way)
	}
	switch {
	case len(open) == 0:
		return Never
	case len(open) == 1 && len(open[0]) == 1:
		return open[0][0]
	}
	return g.junction(open...)
}

// unless returns an I-node that holds where one does and another does not.
func (g *grounder) unless(holds, exception bkb.INode) bkb.INode {
	switch {
	case holds == Never || exception == Always:
		return Never
	case exception == Never:
		return holds
	}
	s := bkb.SNode{Head: g.junction(), Weight: 1, Unless: []bkb.INode{exception}}
	if holds != Always {
		s.Tail = []bkb.INode{holds}
	}
	g.addSNode(s, Instance{})
	return s.Head
}
