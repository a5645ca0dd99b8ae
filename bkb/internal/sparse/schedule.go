package sparse

import (
	"cmp"
	"slices"

	"github.com/bko/bko/bkb/graph"
)

// A field is a part of a state: the value of a variable, or its justification.
type field int32

func valueOf(v int32) field         { return field(2 * v) }
func justificationOf(v int32) field { return field(2*v + 1) }
func (f field) variable() int32     { return int32(f >> 1) }
func (f field) isValue() bool       { return f&1 == 0 }

// A use counts the factors that touch a field, and those of them that can justify it.
type use struct {
	field           field
	factors, asHead int32
}

// A node is a table of states: a factor, or the product of two earlier nodes.
type node struct {
	left, right int32
	live        []use // sorted: the fields that factors outside this node still touch
	ending      []field
	// What it may cost, before any state is known.
	states, products float64
}

const (
	maxLive = 1024 // the most fields that a state may have
	// A node with manyStates is joined before smaller ones add to the states of its partner.
	manyStates = 300
)

// A schedule says in which order to multiply the factors. Its first nodes are
// those, and then a unit; its last is the product of all.
type schedule struct {
	model   *Model
	total   []use // by field
	nodes   []node
	growth  float64 // of the justifications of a state, with each further one that is open
	cost    float64
	tooWide bool
}

func newSchedule(m *Model, keep []int32) *schedule {
	s := &schedule{model: m, total: make([]use, 2*len(m.Sizes)), nodes: make([]node, 0, 2*len(m.Factors)+2)}
	for i := range m.Factors {
		live := uses(&m.Factors[i])
		for _, u := range live {
			s.total[u.field].factors++
			s.total[u.field].asHead += u.asHead
		}
		s.nodes = append(s.nodes, node{live: live, states: float64(len(m.Factors[i].Rows))})
	}
	s.growth = growth(m)
	for _, v := range keep {
		s.total[valueOf(v)].factors++
	}
	s.nodes = append(s.nodes, node{states: 1})
	return s
}

// growth is that of partitions where all clauses run both ways, and nears that of preorders where none does.
func growth(m *Model) float64 {
	conditional := func(r Row) bool { return len(r.Clauses) > 0 && len(r.Clauses[0].Body) > 0 }
	oneWay := func(r Row) bool { return conditional(r) && len(r.Clauses) == 1 && !r.Zero }
	all, directed := 1.0, 0.0
	for _, f := range m.Factors {
		if slices.ContainsFunc(f.Rows, conditional) {
			all++
		}
		if slices.ContainsFunc(f.Rows, oneWay) {
			directed++
		}
	}
	return 0.2 + 0.3*directed/all
}

func uses(f *Factor) []use {
	live := make([]use, 0, 2*len(f.Scope))
	for _, v := range f.Scope {
		live = append(live, use{valueOf(v), 1, 0})
		inBody := func(c Clause) bool { return slices.Contains(c.Body, v) }
		if slices.Contains(f.Heads, v) {
			live = append(live, use{justificationOf(v), 1, 1})
		} else if slices.ContainsFunc(f.Rows, func(r Row) bool { return slices.ContainsFunc(r.Clauses, inBody) }) {
			live = append(live, use{justificationOf(v), 1, 0})
		}
	}
	slices.SortFunc(live, func(a, b use) int { return cmp.Compare(a.field, b.field) })
	return live
}

// fork returns a copy of a schedule that has no products yet.
func (s *schedule) fork() *schedule {
	return &schedule{model: s.model, total: s.total, growth: s.growth, nodes: append(make([]node, 0, cap(s.nodes)), s.nodes...)}
}

func (s *schedule) unit() int32 { return int32(len(s.model.Factors)) }

// merge visits each field of two sorted lists once, with the sum of its counts.
func merge(a, b []use, visit func(u use, shared bool)) {
	for len(a) > 0 || len(b) > 0 {
		switch {
		case len(b) == 0 || len(a) > 0 && a[0].field < b[0].field:
			visit(a[0], false)
			a = a[1:]
		case len(a) == 0 || b[0].field < a[0].field:
			visit(b[0], false)
			b = b[1:]
		default:
			visit(use{a[0].field, a[0].factors + b[0].factors, a[0].asHead + b[0].asHead}, true)
			a, b = a[1:], b[1:]
		}
	}
}

// multiply adds the product of two nodes.
func (s *schedule) multiply(left, right int32) int32 {
	if s.tooWide {
		return left
	}
	a, b := &s.nodes[left], &s.nodes[right]
	n := node{left: left, right: right, states: 1, products: a.states * b.states}
	n.live = make([]use, 0, max(len(a.live), len(b.live))+2)
	open := 0.0
	merge(a.live, b.live, func(u use, shared bool) {
		size := float64(s.model.Sizes[u.field.variable()])
		if shared && u.field.isValue() {
			n.products /= size
		} else if shared {
			n.products *= 1.6 // most states are those that need justifying, so values tell few apart
		}
		if u.factors == s.total[u.field].factors {
			n.ending = append(n.ending, u.field)
			return
		}
		if n.live = append(n.live, u); !u.field.isValue() {
			open++
			size = 1 + s.growth*open
		}
		n.states = min(n.states*size, 1e100)
	})
	n.products = max(n.products, a.states, b.states)
	n.states = min(n.states, n.products)
	s.cost += n.products
	s.tooWide = len(n.live) > maxLive || open > maxOpen
	s.nodes = append(s.nodes, n)
	return int32(len(s.nodes) - 1)
}

// multiplyAll multiplies nodes that share a variable. It first joins the small
// ones, so that the large ones are gone through less often.
func (s *schedule) multiplyAll(nodes []int32) int32 {
	slices.SortStableFunc(nodes, func(a, b int32) int { return cmp.Compare(s.nodes[b].states, s.nodes[a].states) })
	for n := len(nodes); n > 2 && (s.values(nodes[n-1], nodes[n-2]) <= 2 || s.values(nodes[n-1], s.unit()) <= 1); n-- {
		nodes = append(nodes[:n-2], s.multiply(nodes[n-2], nodes[n-1]))
	}
	product := nodes[0]
	for rest := nodes[1:]; len(rest) > 0; rest = rest[1:] {
		// The node that brings the most new variables goes last, when the shared one leaves.
		for i := 1; i < min(len(rest), 8); i++ {
			if s.values(product, rest[i]) < s.values(product, rest[0]) && s.nodes[rest[0]].states < manyStates {
				rest[0], rest[i] = rest[i], rest[0]
			}
		}
		product = s.multiply(product, rest[0])
	}
	return product
}

// values counts the variables of two nodes together.
func (s *schedule) values(a, b int32) (count int) {
	merge(s.nodes[a].live, s.nodes[b].live, func(u use, _ bool) {
		if u.field.isValue() {
			count++
		}
	})
	return count
}

func positions(order []int32) []int32 {
	position := make([]int32, len(order))
	for at, v := range order {
		position[v] = int32(at)
	}
	return position
}

// eliminate multiplies, for each variable in turn, the nodes that hold it.
func (s *schedule) eliminate(order []int32) *schedule {
	position, last := positions(order), int32(len(order))
	buckets := make([][]int32, last+1)
	place := func(n, from int32) {
		first := last
		for _, u := range s.nodes[n].live {
			if at := position[u.field.variable()]; at >= from {
				first = min(first, at)
			}
		}
		buckets[first] = append(buckets[first], n)
	}
	for n := range s.unit() {
		place(n, 0)
	}
	for at := int32(0); at < last && !s.tooWide; at++ {
		if len(buckets[at]) > 0 {
			place(s.multiplyAll(buckets[at]), at+1)
		}
	}
	return s.chain(buckets[last])
}

// sweep takes the factors one by one, causes first. Then only states that the
// model can reach arise, however many variables they have.
func (s *schedule) sweep() *schedule {
	position := positions(s.model.Order)
	turns := make([]int32, s.unit())
	for n, f := range s.model.Factors {
		for _, v := range f.Scope {
			turns[n] = max(turns[n], position[v]+1)
		}
	}
	byTurn := graph.Invert(len(position)+1, turns)
	var nodes []int32
	for turn := range int32(byTurn.Len()) {
		nodes = append(nodes, byTurn.At(turn)...)
	}
	return s.chain(nodes)
}

func (s *schedule) chain(nodes []int32) *schedule {
	product := s.unit()
	for _, n := range nodes {
		product = s.multiply(product, n)
	}
	return s
}
