package hierarchy

import (
	"context"
	"slices"

	"github.com/bko/bko/bkb/graph"
	"github.com/bko/bko/fusion/align/internal/horn"
)

// FindClauses adds to a theory the clauses that forbid every violation in the
// graph, short ones first, in about so many steps. It returns the parts for which it could not finish.
func (g *Graph) FindClauses(ctx context.Context, theory *horn.Theory, steps int) ([]Tangle, error) {
	onCycles, toDisjoint := g.relevant()
	f := newFinder(g, theory, onCycles, toDisjoint)
	pending := f.origins()
	for ran := true; ran && len(pending) > 0; {
		// Each gets an equal share, so that one huge part cannot starve the others.
		share := steps / (2 * len(pending))
		ran = false
		for i := range pending {
			if err := ctx.Err(); err != nil {
				return nil, err
			}
			if o := &pending[i]; share > 2*o.spent {
				ran = true
				steps -= o.advance(share)
			}
		}
		pending = slices.DeleteFunc(pending, func(o origin) bool { return o.finished })
	}
	return g.tangles(pending, onCycles, toDisjoint), nil
}

// An origin is a node from which violations of one kind are sought.
type origin struct {
	node   int32
	search func(node int32, depth int, allowance *int) horn.Outcome
	// isCyclic says that it looks only along cycles.
	isCyclic     bool
	depth, spent int
	finished     bool
}

// advance searches once more, and returns the steps that it took.
func (o *origin) advance(allowance int) int {
	left := allowance
	switch outcome := o.search(o.node, o.depth, &left); outcome {
	case horn.Finished:
		o.finished = true
	case horn.TooDeep:
		o.depth = horn.Deeper(o.depth)
	}
	o.spent = allowance - left
	return o.spent
}

type finder struct {
	*Graph
	theory                *horn.Theory
	onCycles              []Arc
	cycleArcs, towardArcs graph.Lists // by the node that they leave
	cycles, clashes       *horn.Search
}

func newFinder(g *Graph, theory *horn.Theory, onCycles, toDisjoint []Arc) *finder {
	n := len(g.Nodes)
	clashRules := rulesOf(toDisjoint)
	for i := range g.Disjoint {
		d := &g.Disjoint[i]
		clashRules = append(clashRules, horn.Rule{Head: int32(n), Body: d.Nodes[:], Edge: horn.None, Note: d.Statement})
	}
	return &finder{
		Graph: g, theory: theory, onCycles: onCycles,
		cycleArcs: adjacency(n, onCycles, from), towardArcs: adjacency(n, toDisjoint, from),
		cycles: horn.NewSearch(theory, n, rulesOf(onCycles)), clashes: horn.NewSearch(theory, n+1, clashRules),
	}
}

func rulesOf(arcs []Arc) []horn.Rule {
	rules := make([]horn.Rule, len(arcs))
	for i, arc := range arcs {
		rules[i] = horn.Rule{Head: arc.To, Body: []int32{arc.From}, Edge: arc.Edge}
	}
	return rules
}

func (f *finder) origins() (origins []origin) {
	alongCycles, towardClashes := f.searchCycles, f.searchClashes
	ways := make([]int, len(f.Nodes))
	for _, d := range f.Disjoint {
		ways[d.Nodes[0]], ways[d.Nodes[1]] = 1, 1
	}
	for node := range int32(len(f.Nodes)) {
		if len(f.cycleArcs.At(node)) > 0 {
			origins = append(origins, origin{node: node, search: alongCycles, isCyclic: true, depth: 1})
		}
		// A node with one way up is unsatisfiable only if its parent is.
		if ways[node]+len(f.towardArcs.At(node)) > 1 {
			origins = append(origins, origin{node: node, search: towardClashes, depth: 1})
		}
	}
	return origins
}

// searchCycles finds what puts a node below one that it is mapped to, and what makes it equivalent to a rival.
func (f *finder) searchCycles(node int32, depth int, allowance *int) horn.Outcome {
	out := f.cycles.Run([]horn.Support{{Atom: node}}, depth, allowance)
	for _, index := range f.cycleArcs.At(node) {
		if arc := f.onCycles[index]; arc.Edge != horn.None {
			for _, support := range f.cycles.Supports(arc.To) {
				f.theory.Add(horn.Clause{Body: support.Edges, Head: arc.Edge})
			}
		}
	}
	var rivals []horn.Support
	for _, other := range f.cycles.Reached() {
		if f.Nodes[node].IsRivalOf(&f.Nodes[other]) {
			for _, support := range f.cycles.Supports(other) {
				rivals = append(rivals, horn.Support{Atom: other, Edges: support.Edges, Note: other + 1})
			}
		}
	}
	back := f.cycles.Run(rivals, depth, allowance)
	for _, support := range f.cycles.Supports(node) {
		harm := horn.Harm{Entity: f.Nodes[node].Entity, Other: f.Nodes[support.Note-1].Entity}
		f.theory.Add(horn.Clause{Body: support.Edges, Head: horn.None, Harm: harm})
	}
	return max(out, back)
}

// searchClashes finds what puts a node below two that are disjoint.
func (f *finder) searchClashes(node int32, depth int, allowance *int) horn.Outcome {
	outcome := f.clashes.Run([]horn.Support{{Atom: node}}, depth, allowance)
	for _, support := range f.clashes.Supports(int32(len(f.Nodes))) {
		f.theory.Add(horn.Clause{Body: support.Edges, Head: horn.None, Harm: horn.Harm{Entity: f.Nodes[node].Entity, Statement: support.Note}})
	}
	return outcome
}
