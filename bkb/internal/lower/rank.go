package lower

import (
	"cmp"
	"slices"

	"github.com/bko/bko/bkb/graph"
	"github.com/bko/bko/bkb/internal/order"
	"github.com/bko/bko/bkb/internal/program"
)

// sortedFrom is the length above which the order of a chain matters enough to be worked out.
const sortedFrom = 6

// sortByRank orders the causes for a chain, with those of the same variables together.
func (l *lowerer) sortByRank(causes []cause) {
	key := func(t Test) int32 { return t.Variable }
	if len(causes) > sortedFrom {
		key = l.rankOf
	}
	first := func(c cause) int32 {
		least := int32(-1)
		for i, t := range c.tests {
			if i == 0 || key(t) < least {
				least = key(t)
			}
		}
		return least
	}
	slices.SortStableFunc(causes, func(a, b cause) int { return cmp.Compare(first(a), first(b)) })
}

func (l *lowerer) rankOf(t Test) int32 {
	if l.rank == nil {
		l.rank = l.ranks()
	}
	return l.rank[l.anchor[t.Variable]]
}

// ranks numbers the variables along a walk around a tree decomposition of the
// program. A chain in that order crosses each edge of the tree at most twice,
// so it adds at most two to the width.
func (l *lowerer) ranks() []int32 {
	g := l.skeleton()
	found, err := order.Find(l.ctx, g, order.Options{Limit: 1e12, Uses: 0.01})
	if err != nil {
		return l.components.Of
	}
	children := graph.Group(len(g.Sizes)+1, func(add func(key, item int32)) {
		for _, v := range found.Variables {
			parent := int32(len(g.Sizes))
			if separator := found.Tree.Separator(v); len(separator) > 0 {
				parent = separator[0]
			}
			add(parent, v)
		}
	})
	return children.Components().Of // of a tree, that is its post-order
}

// skeleton is the structure of the program if no rule met another, and no condition of a wide rule another.
func (l *lowerer) skeleton() order.Graph {
	p := l.p
	var g order.Graph
	for _, v := range p.Variables {
		g.Sizes = append(g.Sizes, max(2, v.Atoms))
	}
	for i := range p.Rules {
		var scope []int32
		for _, literal := range p.Body(&p.Rules[i]) {
			scope = append(scope, p.Owner[literal.Atom()])
		}
		if head := p.Rules[i].Head; head >= 0 {
			scope = append(scope, p.Owner[head])
		}
		slices.Sort(scope)
		if scope = slices.Compact(scope); len(scope) <= sortedFrom {
			g.Scopes = append(g.Scopes, scope)
			continue
		}
		for _, v := range scope {
			g.Scopes = append(g.Scopes, []int32{v, int32(len(g.Sizes))})
		}
		g.Sizes = append(g.Sizes, 2)
	}
	for v := range int32(len(p.Variables)) {
		if p.Variables[v].Kind == program.Tabled {
			g.Scopes = append(g.Scopes, append(slices.Clone(l.parents.At(v)), v))
		}
	}
	return g
}
