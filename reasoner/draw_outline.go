package reasoner

import (
	"cmp"
	"slices"

	"github.com/bko/bko/bkb"
	"github.com/bko/bko/bkb/graph"
	"github.com/bko/bko/bko"
	"github.com/bko/bko/dl"
	"github.com/bko/bko/picture"
)

const (
	// idealDepth is the length of the chains of statements that a cut picture of a whole model prefers.
	idealDepth = 4
	// topicsPerBox bounds, by the size of the picture, the statements whose probabilities are worked out.
	topicsPerBox = 4
)

// An outline is what can be said of a picture before any probability is known.
type outline struct {
	// causes leads from an I-node to those in its rules. Each table is one more node, in between.
	causes   graph.Lists
	evidence map[bkb.INode]picture.Evidence
	// stated has what the helpers stand for that are a question or an observation.
	stated map[bkb.INode][]dl.Atom
	// topics are the statements that a picture of the whole model starts from.
	topics []topic
	// bearing has the I-nodes of the picture before it is cut, and pool those that it may keep.
	bearing, pool []bkb.INode
	// undefined has the statements that rest on a clash of certain ones.
	undefined map[bkb.INode]bool
}

type topic struct {
	node bkb.INode
	// rank is least for what is uncertain, and has a history that fits in a picture.
	rank int
}

func (q *inquiry) outline(piece *bko.Distilled, limit int) *outline {
	o := &outline{causes: causesIn(piece.BKB), stated: map[bkb.INode][]dl.Atom{}, undefined: map[bkb.INode]bool{}}
	o.findEvidence(q, piece)
	var roots []bkb.INode
	for i := range o.evidence {
		roots = append(roots, i)
	}
	for index := range piece.BKB.NumSNodes() {
		if s := piece.BKB.SNode(index); s.Head == bkb.Contradiction {
			roots = append(append(roots, s.Tail...), s.Unless...)
		}
	}
	if q.request.Scope < bko.Concluded {
		for _, goal := range piece.Goals {
			roots = append(roots, goal.True, goal.False)
			o.stated[goal.True] = goal.Atoms
		}
		o.pool = o.behind(piece.BKB, roots)
		o.bearing = o.pool
		return o
	}
	o.findTopics(piece)
	piece.Goals = nil // inference is only for the pool
	all := slices.Clone(roots)
	for _, t := range o.topics {
		all = append(all, t.node)
	}
	kept := min(len(o.topics), topicsPerBox*limit)
	o.bearing, o.pool, o.topics = o.behind(piece.BKB, all), o.behind(piece.BKB, all[:len(roots)+kept]), o.topics[:kept]
	return o
}

func causesIn(kb *bkb.BKB) graph.Lists {
	return graph.Group(kb.NumINodes()+len(kb.Tables()), func(add func(key, item int32)) { eachDependency(kb, add) })
}

func eachDependency(kb *bkb.BKB, visit func(effect, cause int32)) {
	for index := range kb.NumSNodes() {
		s := kb.SNode(index)
		for _, causes := range [2][]bkb.INode{s.Tail, s.Unless} {
			for k := 0; k < len(causes) && s.Head >= 0; k++ {
				visit(int32(s.Head), int32(causes[k]))
			}
		}
	}
	for index, table := range kb.Tables() {
		node := int32(kb.NumINodes() + index)
		for state := range kb.NumStates(table.Variable) {
			visit(int32(kb.INode(table.Variable, state)), node)
		}
		for _, parent := range table.Parents {
			for state := range kb.NumStates(parent) {
				visit(node, int32(kb.INode(parent, state)))
			}
		}
	}
}

// behind returns, in order, some I-nodes and all that they depend on.
func (o *outline) behind(kb *bkb.BKB, roots []bkb.INode) (nodes []bkb.INode) {
	marked := make([]bool, o.causes.Len())
	for _, i := range roots {
		if i >= 0 && !marked[i] {
			o.causes.Reach([]int32{int32(i)}, marked)
		}
	}
	for i := range kb.NumINodes() {
		if marked[i] {
			nodes = append(nodes, bkb.INode(i))
		}
	}
	return nodes
}

func (o *outline) findEvidence(q *inquiry, piece *bko.Distilled) {
	o.evidence = map[bkb.INode]picture.Evidence{}
	mark := func(i bkb.INode, ref bko.Ref) {
		switch kind := ref.Kind(); {
		case i < 0:
		case kind == bko.AssumptionRef && ref.Index() >= q.Instead:
			o.evidence[i] = picture.Given
		case isEvidence(ref):
			o.evidence[i] = picture.Assumed
		}
	}
	for index, from := range piece.Instances {
		if s := piece.BKB.SNode(index); len(s.Tail) == 0 {
			mark(s.Head, from.Ref)
		}
	}
	for _, assertion := range piece.Asserted {
		mark(assertion.Node, assertion.Ref)
	}
	for _, observation := range piece.Observed {
		if observation.Node >= 0 {
			o.evidence[observation.Node], o.stated[observation.Node] = picture.Given, []dl.Atom{observation.Atom}
		}
	}
	for i := range o.evidence {
		if _, isStated := o.stated[i]; !isStated && piece.Meanings[piece.BKB.Variable(i)].Kind == bko.Anonymous {
			delete(o.evidence, i)
		}
	}
}

func isEvidence(ref bko.Ref) bool {
	return ref.Kind() == bko.AssumptionRef || ref.Kind() == bko.SupposedRef
}

// findTopics lists what rules conclude when they run forward, in the order in which a cut picture prefers it.
func (o *outline) findTopics(piece *bko.Distilled) {
	kb := piece.BKB
	concluded, chancy := make([]bool, kb.NumINodes()), make([]bool, o.causes.Len())
	for index, from := range piece.Instances {
		if s := kb.SNode(index); s.Head >= 0 {
			concluded[s.Head], chancy[s.Head] = concluded[s.Head] || from.Step != bko.Backward, chancy[s.Head] || s.Weight < 1
		}
	}
	for index := range kb.Tables() {
		chancy[kb.NumINodes()+index] = true
	}
	components := o.causes.Components()
	depths, uncertain := make([]int, components.Members.Len()), make([]bool, components.Members.Len())
	for c := range int32(len(depths)) {
		own := 0
		for _, member := range components.Members.At(c) {
			if int(member) < kb.NumINodes() && piece.Meanings[kb.Variable(bkb.INode(member))].Kind <= bko.UncertainAxiom {
				own = 1
			}
			uncertain[c] = uncertain[c] || chancy[member]
			for _, cause := range o.causes.At(member) {
				depths[c], uncertain[c] = max(depths[c], depths[components.Of[cause]]), uncertain[c] || uncertain[components.Of[cause]]
			}
		}
		depths[c] += own
	}
	for _, goal := range piece.Goals {
		for side, i := range [2]bkb.INode{goal.True, goal.False} {
			if i < 0 || side == 1 && (goal.Axiom != 0 || !concluded[i]) {
				continue
			}
			c := components.Of[i]
			t := topic{i, depths[c]}
			if t.rank <= idealDepth {
				t.rank = idealDepth - t.rank
			}
			if !uncertain[c] {
				t.rank += len(depths) + idealDepth
			}
			if o.topics = append(o.topics, t); goal.Clash != 0 {
				o.undefined[i] = true
			}
		}
	}
	slices.SortStableFunc(o.topics, func(a, b topic) int { return cmp.Compare(a.rank, b.rank) })
}
