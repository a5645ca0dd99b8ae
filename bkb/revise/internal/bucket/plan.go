// Package bucket finds the heaviest assignments to some variables of a product
// of tables, with the other variables summed out.
//
// Bucket elimination gives every partial assignment an upper bound, and a
// best-first search follows the bounds. They are exact if all sums come before
// all maxima and no bucket is split; then each further assignment takes one
// descent. Where that is too wide, buckets are split into mini-buckets, and sums
// are put off. The search carries a small table over the variables whose sums
// were put off, so a whole assignment still arrives with its exact weight.
package bucket

import (
	"cmp"
	"slices"

	"github.com/bko/bko/bkb/internal/jointree/table"
	"github.com/bko/bko/bkb/internal/order"
)

// A Structure is a graph in which some variables are ranked. The others are hidden.
type Structure struct {
	order.Graph
	Ranked []bool
	Causal []int32 // every variable, causes before effects
}

// A Plan computes the bounds for one structure, and then searches. It keeps its
// memory from one search to the next, and is for one goroutine.
type Plan struct {
	sizes     []int32
	scopes    [][]int32 // by table: the number 1, the inputs, and then the products
	products  []product
	constants []int32      // the tables with no variables, whose product bounds every assignment
	free      table.Number // the combinations of the hidden variables in no scope, a factor of that product too
	steps     []step       // of the search

	messages, scratch int  // entries
	tight             bool // some assignment reaches each bound
	partial           bool // hidden variables are maximised, so a weight is only part of the true one

	search search
}

// one is the table of the number 1.
const one = 0

type product struct {
	loop    *table.Loop
	a, b    int32
	offset  int
	message bool // it outlives its bucket
}

// A step of the search opens one bucket: its tables take the place of its messages.
type step struct {
	variable         int32
	ranked           bool
	tables, messages []int32
	// The hidden variables that have been opened and that some later step reads.
	before, after []int32
}

// maxCarried is the most entries of the table that the search carries.
const maxCarried = 1 << 12

// newPlan eliminates the variables in sequence, through cliques of at most limit
// entries. If the search could not carry the hidden ones, it ranks them too.
func newPlan(s Structure, sequence []int32, limit float64) *Plan {
	p := build(s, sequence, limit)
	if !p.trackHidden() {
		s.Ranked = slices.Repeat([]bool{true}, len(s.Sizes))
		p = build(s, sequence, limit)
		p.partial, p.tight = true, false
	}
	return p
}

type builder struct {
	*Plan
	loops    *table.Loops
	position []int32   // by variable
	buckets  [][]int32 // by variable
	opened   []bool    // by variable: the search must open its bucket
	used     int       // the scratch entries of this mini-bucket
}

func build(s Structure, sequence []int32, limit float64) *Plan {
	n := len(s.Sizes)
	b := &builder{
		Plan:  &Plan{sizes: s.Sizes, scopes: make([][]int32, 1, 1+2*len(s.Scopes)+n), steps: make([]step, 0, n), tight: true, free: table.NewNumber(1)},
		loops: table.NewLoops(s.Sizes), position: make([]int32, n), buckets: make([][]int32, n), opened: slices.Clone(s.Ranked),
	}
	for i, v := range sequence {
		b.position[v] = int32(i)
	}
	for _, scope := range s.Scopes {
		b.scopes = append(b.scopes, scope)
		b.place(int32(len(b.scopes)-1), false)
	}
	for _, v := range sequence {
		if s.Sizes[v] > 1 && s.Ranked[v] || len(b.buckets[v]) > 0 {
			b.eliminate(v, s.Ranked[v], limit)
		} else {
			b.free = b.free.Times(table.NewNumber(float64(s.Sizes[v])))
		}
	}
	slices.Reverse(b.steps)
	return b.Plan
}

func (b *builder) scope(t int32) []int32 { return b.scopes[t] }

func (b *builder) earlier(u, v int32) int { return cmp.Compare(b.position[u], b.position[v]) }

// place puts a table in the bucket of its first variable.
func (b *builder) place(t int32, opens bool) {
	if len(b.scopes[t]) == 0 {
		b.constants = append(b.constants, t)
		return
	}
	v := slices.MinFunc(b.scopes[t], b.earlier)
	b.buckets[v], b.opened[v] = append(b.buckets[v], t), b.opened[v] || opens
}

func (b *builder) eliminate(v int32, ranked bool, limit float64) {
	groups := b.split(v, limit)
	opened := b.opened[v] || len(groups) > 1
	st := step{variable: v, ranked: ranked, tables: b.buckets[v]}
	for i, g := range groups {
		b.used = 0
		last := append(table.Pair(b.loops, g.tables, b.scope, b.multiply), one, one)
		scope := slices.DeleteFunc(g.scope, func(u int32) bool { return u == v })
		slices.SortFunc(scope, b.earlier)
		loop := b.loops.Max
		if !ranked && i == 0 {
			loop = b.loops.Sum
		}
		made := loop(b.scopes[last[0]], b.scopes[last[1]], scope)
		message := b.add(product{made, last[0], last[1], b.messages, true}, scope)
		b.messages += made.Entries()
		b.place(message, opened)
		st.messages = append(st.messages, message)
	}
	if opened {
		b.steps = append(b.steps, st)
		b.tight = b.tight && ranked && len(groups) == 1
	}
}

// A group is a mini-bucket.
type group struct{ tables, scope []int32 }

// split packs the tables of a bucket, largest first, into as few groups as fit the limit.
func (b *builder) split(v int32, limit float64) []group {
	const tried = 16 // of the latest groups
	tables := b.buckets[v]
	slices.SortStableFunc(tables, func(s, t int32) int {
		return cmp.Compare(b.loops.Entries(b.scopes[t]), b.loops.Entries(b.scopes[s]))
	})
	groups := []group{{}}
	for _, t := range tables {
		recent := groups[max(0, len(groups)-tried):]
		i := slices.IndexFunc(recent, func(g group) bool {
			return g.tables == nil || b.loops.JointEntries(g.scope, b.scopes[t]) <= max(limit, b.loops.Entries(g.scope))
		})
		if i < 0 {
			groups = append(groups, group{})
			recent, i = groups, len(groups)-1
		}
		recent[i] = group{append(recent[i].tables, t), union(recent[i].scope, b.scopes[t])}
	}
	return groups
}

// union appends the variables that scope lacks.
func union(scope, more []int32) []int32 {
	scope = slices.Grow(scope, len(more))
	for _, v := range more {
		if !slices.Contains(scope, v) {
			scope = append(scope, v)
		}
	}
	return scope
}

func (b *builder) multiply(s, t int32) int32 {
	scope := union(union(nil, b.scopes[s]), b.scopes[t])
	slices.SortFunc(scope, b.earlier)
	loop := b.loops.Sum(b.scopes[s], b.scopes[t], scope)
	b.used += loop.Entries()
	b.scratch = max(b.scratch, b.used)
	return b.add(product{loop, s, t, b.used - loop.Entries(), false}, scope)
}

func (b *builder) add(made product, scope []int32) int32 {
	b.products, b.scopes = append(b.products, made), append(b.scopes, scope)
	return int32(len(b.scopes) - 1)
}

// trackHidden notes the hidden variables that are carried past each step, and
// reports whether they are few enough.
func (p *Plan) trackHidden() bool {
	lastRead := make([]int, len(p.sizes))
	for i, st := range p.steps {
		for _, t := range st.tables {
			for _, v := range p.scopes[t] {
				lastRead[v] = i
			}
		}
	}
	var carried []int32
	for i := range p.steps {
		st := &p.steps[i]
		st.before, carried = carried, slices.Clone(carried)
		if !st.ranked {
			carried = append(carried, st.variable)
		}
		carried = slices.DeleteFunc(carried, func(v int32) bool { return lastRead[v] <= i })
		if st.after = carried; p.entries(carried) > maxCarried {
			return false
		}
	}
	return true
}

func (p *Plan) entries(scope []int32) int { return int(order.Graph{Sizes: p.sizes}.Entries(scope)) }

func (p *Plan) bytes() float64 { return 8 * float64(p.messages+p.scratch) }
