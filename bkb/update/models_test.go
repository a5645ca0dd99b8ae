package update

import (
	"math/rand/v2"
	"slices"

	"github.com/bko/bko/bkb"
)

// A model is a BKB of Booleans in the making, with a query.
type model struct {
	*bkb.BKB
	Query
	random *rand.Rand
}

func newModel(seed uint64) *model {
	return &model{BKB: &bkb.BKB{}, random: rand.New(rand.NewPCG(seed, 0))}
}

// statement adds a Boolean, and returns its true side.
func (m *model) statement() bkb.INode { return m.True(m.AddUnnamed(bkb.Boolean, 2)) }

func (m *model) statements(n int) []bkb.INode {
	nodes := make([]bkb.INode, n)
	for i := range nodes {
		nodes[i] = m.statement()
	}
	return nodes
}

func (m *model) rule(weight float64, head bkb.INode, tail ...bkb.INode) {
	m.AddSNode(bkb.SNode{Head: head, Weight: weight, Tail: tail})
}

// fact adds a statement with this probability.
func (m *model) fact(weight float64, tail ...bkb.INode) bkb.INode {
	head := m.statement()
	m.rule(weight, head, tail...)
	return head
}

func (m *model) between(low, high float64) float64 { return low + (high-low)*m.random.Float64() }

// hierarchy gives each of n individuals two uncertain memberships among 15
// classes with 20 uncertain links. The first few links are axioms that all share.
func hierarchy(seed uint64, n, axioms int) *model {
	m := newModel(seed)
	var shared []bkb.INode
	for range axioms {
		shared = append(shared, m.fact(0.8))
	}
	for range n {
		classes := m.statements(15)
		for link := range 20 {
			from, to, weight := link, link+1, 0.9
			if link >= 14 {
				from, to, weight = 2*(link-14), 2*(link-14)+3, 0.5
			}
			if link < axioms {
				m.rule(1, classes[to], classes[from], shared[link])
			} else {
				m.rule(weight, classes[to], classes[from])
			}
		}
		m.rule(m.between(0.01, 0.99), classes[0])
		m.rule(m.between(0.01, 0.99), classes[1+m.random.IntN(9)])
		m.Targets = append(m.Targets, classes...)
	}
	return m
}

// The roads of a grid.
const (
	oneWay      = iota
	twoWay      // one chance for both directions
	independent // a chance for each
)

// grid asks which crossings of a k by k grid of uncertain roads can be reached from a corner.
func grid(seed uint64, k, roads int) *model {
	m := newModel(seed)
	m.Targets = m.statements(k * k)
	m.rule(1, m.Targets[0])
	for _, link := range m.random.Perm(2 * k * k) {
		from, to := link/2, link/2+[]int{1, k}[link%2]
		if to >= k*k || link%2 == 0 && to%k == 0 {
			continue
		}
		road := m.fact(m.between(0.5, 0.9))
		m.rule(1, m.Targets[to], m.Targets[from], road)
		if roads == independent {
			road = m.fact(m.between(0.5, 0.9))
		}
		if roads != oneWay {
			m.rule(1, m.Targets[from], m.Targets[to], road)
		}
	}
	return m
}

// influence adds n people, who may each smoke or be led to by a friend.
func influence(m *model, n int, friends [][2]int) *model {
	m.Targets = m.statements(n)
	for _, person := range m.Targets {
		m.rule(0.3, person)
	}
	for _, pair := range friends {
		m.rule(0.2, m.Targets[pair[0]], m.Targets[pair[1]])
		m.rule(0.2, m.Targets[pair[1]], m.Targets[pair[0]])
	}
	return m
}

// smokers is influence on a graph grown by preferential attachment.
func smokers(seed uint64, n int) *model {
	m, friends := newModel(seed), [][2]int{{0, 1}, {0, 2}, {1, 2}}
	for person := 3; person < n; person++ {
		var chosen []int
		for len(chosen) < 2 {
			if friend := friends[m.random.IntN(len(friends))][m.random.IntN(2)]; !slices.Contains(chosen, friend) {
				chosen = append(chosen, friend)
			}
		}
		friends = append(friends, [2]int{chosen[0], person}, [2]int{chosen[1], person})
	}
	return influence(m, n, friends)
}

func ring(n int) *model {
	friends := make([][2]int, n)
	for person := range friends {
		friends[person] = [2]int{person, (person + 1) % n}
	}
	return influence(newModel(0), n, friends)
}

// diamonds asks for a statement with 2^n derivations.
func diamonds(seed uint64, n int) *model {
	m := newModel(seed)
	last := m.fact(1)
	for range n {
		split := m.fact(1, last, m.fact(m.between(0.998, 0.9999)))
		last = m.statement()
		for range 2 {
			m.rule(1, last, m.fact(1, split), m.fact(m.between(0.9, 0.99)))
		}
	}
	m.Targets = []bkb.INode{last}
	return m
}

// alternatives asks about both sides of n disjoint classes, among which one
// choice picks. Some have another cause as well.
func alternatives(n, others int) *model {
	m := newModel(0)
	classes := m.statements(n)
	choice := m.AddUnnamed(bkb.Categorical, n)
	for i, class := range classes {
		m.rule(0.9/float64(n), m.INode(choice, i))
		m.rule(1, class, m.INode(choice, i))
		if i < others {
			m.rule(0.01, class)
		}
		for _, rival := range classes[:i] {
			addAxiom(m.BKB, bkb.Contradiction, class, rival)
		}
		m.Targets = append(m.Targets, class, class+1)
	}
	return m
}

// network is a Bayesian network whose variables each have up to three parents among the few before them.
func network(seed uint64, n, reach int) *model {
	const states = 3
	m := newModel(seed)
	for range n {
		t, rows := bkb.Table{Variable: m.AddUnnamed(bkb.Categorical, states)}, 1
		earlier := m.random.Perm(min(reach, int(t.Variable)))
		for _, back := range earlier[:min(len(earlier), 1+m.random.IntN(3))] {
			t.Parents, rows = append(t.Parents, t.Variable-1-bkb.Variable(back)), rows*states
		}
		for range rows {
			a, b, c := m.random.ExpFloat64(), m.random.ExpFloat64(), m.random.ExpFloat64()/20
			t.Weights = append(t.Weights, a/(a+b+c), b/(a+b+c), c/(a+b+c))
		}
		m.AddTable(t)
	}
	m.Targets = allINodes(m.BKB)
	return m
}
