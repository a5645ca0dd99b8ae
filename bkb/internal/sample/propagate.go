package sample

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/bko/bko/bkb/internal/program"
)

// messages are those of loopy belief propagation. Each is the logarithm of how
// much likelier the constraints are to be met if an atom is derived.
//
// Rules count as independent even where they share conditions. On a cycle,
// messages only run away from the constraints, so that none feeds itself.
type messages struct {
	*itinerary
	distance  []int32 // by variable: its place in a search from the constraints; 0 if it is free
	firstEdge []int   // by rule, and then by table
	edges     []float64
	coins     []float64 // by rule: the message to its coin
	inflow    []float64 // by atom: the sum of its messages
	prior     []chance  // by atom
	unknown   []float64 // by variable: the prior of having no atom
	belief    []float64 // by atom: its log odds
	echo      []float64 // by atom: the part of those that comes from the node in hand
	damping   float64

	applies, conditions, before []chance // scratch
	values                      []float64
}

// A chance is a probability with its complement.
type chance struct{ yes, no float64 }

var surely, never = chance{1, 0}, chance{0, 1}

func (c chance) not() chance         { return chance{c.no, c.yes} }
func (c chance) and(d chance) chance { return chance{c.yes * d.yes, c.no + c.yes*d.no} }
func (c chance) or(d chance) chance  { return c.not().and(d.not()).not() }

// mean returns the expectation of what is worth yes or no.
func (c chance) mean(yes, no float64) float64 { return c.yes*yes + c.no*no }

// certainty is the largest message. It stands for infinity, and leaves room in a float64.
const certainty = 600

func clip(x float64) float64 { return min(max(x, -certainty), certainty) }

func logRatio(a, b float64) float64 {
	if a == b {
		return 0
	}
	return clip(math.Log(a / b))
}

func fromLogOdds(x float64) chance {
	small := math.Exp(-math.Abs(clip(x)))
	c := chance{1 / (1 + small), small / (1 + small)}
	if x < 0 {
		return c.not()
	}
	return c
}

func propagate(ctx context.Context, it *itinerary, rounds int) (*messages, error) {
	m, nodes := newMessages(it)
	for round := range rounds {
		// A cycle takes several sweeps to fill.
		for sweep := 0; sweep == 0 || round == 0 && sweep < rounds && !it.components.Acyclic(); sweep++ {
			for _, node := range nodes {
				m.predict(node)
			}
		}
		for _, node := range slices.Backward(nodes) {
			m.explain(node)
		}
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		m.damping = 0.5
	}
	return m, nil
}

// newMessages also returns the bound variables and the constraints, causes first.
func newMessages(it *itinerary) (*messages, []int32) {
	atoms := len(it.Owner)
	m := &messages{
		itinerary: it, distance: make([]int32, it.parents.Len()), coins: make([]float64, len(it.Rules)),
		inflow: make([]float64, atoms), prior: slices.Repeat([]chance{never}, atoms), belief: make([]float64, atoms),
		echo: make([]float64, atoms), unknown: make([]float64, len(it.Variables)),
	}
	edges := 0
	for i := range it.Rules {
		m.firstEdge, edges = append(m.firstEdge, edges), edges+len(it.Body(&it.Rules[i]))
	}
	for _, t := range it.Tables {
		m.firstEdge = append(m.firstEdge, edges)
		for _, parent := range t.Parents {
			edges += int(it.Variables[parent].Atoms)
		}
	}
	m.edges = make([]float64, edges)
	var nodes []int32
	for node := len(it.Variables); node < it.parents.Len(); node++ {
		nodes = append(nodes, int32(node))
	}
	nodes = it.parents.Reach(nodes, make([]bool, it.parents.Len()))
	for place, node := range nodes {
		m.distance[node] = int32(place + 1)
	}
	slices.SortFunc(nodes, func(a, b int32) int {
		return cmp.Or(cmp.Compare(it.components.Of[a], it.components.Of[b]), cmp.Compare(m.distance[b], m.distance[a]))
	})
	return m, nodes
}

// eachEdge visits the atoms that a variable or a constraint reads.
func (m *messages) eachEdge(node int32, visit func(edge int, atom int32)) {
	from, to := m.rulesOf(node)
	for rule := from; rule < to; rule++ {
		for at, l := range m.Body(&m.Rules[rule]) {
			visit(m.firstEdge[rule]+at, l.Atom())
		}
	}
	if int(node) >= len(m.Variables) || m.Variables[node].Kind != program.Tabled {
		return
	}
	edge := m.firstEdge[len(m.Rules)+int(m.Variables[node].Table)]
	for _, parent := range m.parents.At(node) {
		for state := range m.Variables[parent].Atoms {
			visit(edge, m.Variables[parent].First+state)
			edge++
		}
	}
}

func (m *messages) send(edge int, atom int32, message float64) {
	change := (1 - m.damping) * (message - m.edges[edge])
	m.edges[edge] += change
	m.inflow[atom] += change
}

// pull returns the message to an atom from all its users, and from those of its rivals.
func (m *messages) pull(atom int32) float64 {
	if v := m.VariableOf(atom); v.Kind == program.Gate || v.Kind == program.Pair {
		return m.inflow[atom]
	}
	return m.belief[atom] - logRatio(m.prior[atom].yes, m.prior[atom].no)
}

// believe combines the priors of a variable with its messages.
func (m *messages) believe(node int32) {
	v := &m.Variables[node]
	prior, inflow, belief := m.prior[v.First:][:v.Atoms], m.inflow[v.First:][:v.Atoms], m.belief[v.First:][:v.Atoms]
	if v.Kind == program.Gate || v.Kind == program.Pair {
		for i, c := range prior {
			belief[i] = logRatio(c.yes, c.no) + inflow[i]
		}
		return
	}
	highest := max(0, slices.Max(inflow))
	rest := m.unknown[node] * exp(-highest)
	for i, c := range prior {
		belief[i] = rest // the weight of the values before this one
		rest += c.yes * exp(inflow[i]-highest)
	}
	rest = 0
	for i, c := range slices.Backward(prior) {
		own := c.yes * exp(inflow[i]-highest)
		belief[i], rest = logRatio(own, belief[i]+rest), rest+own
	}
}

// takeInHand works out the echoes of a node, whose rules must not hear each other.
func (m *messages) takeInHand(node int32) {
	m.eachEdge(node, func(_ int, atom int32) { m.echo[atom] = 0 })
	m.eachEdge(node, func(edge int, atom int32) { m.echo[atom] += m.edges[edge] })
}

// readBody sets m.conditions to the chances of a rule's conditions, as its own node sees them, and returns that of all.
func (m *messages) readBody(node, rule int32) chance {
	all := surely
	m.conditions = m.conditions[:0]
	for _, l := range m.Body(&m.Rules[rule]) {
		c := m.prior[l.Atom()]
		if m.components.Of[m.Owner[l.Atom()]] != m.components.Of[node] {
			c = fromLogOdds(m.belief[l.Atom()] - m.echo[l.Atom()])
		}
		if l.Negated() {
			c = c.not()
		}
		m.conditions, all = append(m.conditions, c), all.and(c)
	}
	return all
}

func (m *messages) coin(rule int32) chance {
	return chance{m.Rules[rule].Weight, 1 - m.Rules[rule].Weight}
}

// predict works out the prior of a variable from its parents.
func (m *messages) predict(node int32) {
	if int(node) >= len(m.Variables) {
		return
	}
	m.takeInHand(node)
	v := &m.Variables[node]
	prior := m.prior[v.First:][:v.Atoms]
	if v.Kind == program.Tabled {
		m.predictTable(node, prior)
	} else {
		for state := range v.Atoms {
			share := never
			from, to := m.RuleRange(v.First+state, v.First+state+1)
			for rule := from; rule < to; rule++ {
				share = share.or(m.readBody(node, rule).and(m.coin(rule)))
			}
			total := share.yes + share.no // around a cycle, rounding errors would multiply
			prior[state] = chance{share.yes / total, share.no / total}
		}
	}
	if v.Kind == program.Choice {
		total := 0.0
		for _, c := range prior {
			total += c.yes
		}
		m.unknown[node] = max(0, 1-total)
	}
	m.believe(node)
}

// explain sends the messages of a variable or a constraint to its parents.
func (m *messages) explain(node int32) {
	m.takeInHand(node)
	if int(node) >= len(m.Variables) {
		from, to := m.rulesOf(node)
		m.explainRules(node, from, to, never)
		return
	}
	m.believe(node)
	v := &m.Variables[node]
	if v.Kind == program.Tabled {
		m.explainTable(node)
		return
	}
	for atom := v.First; atom < v.First+v.Atoms; atom++ {
		from, to := m.RuleRange(atom, atom+1)
		m.explainRules(node, from, to, fromLogOdds(m.pull(atom)))
	}
}

// explainRules is given what it is worth that one of the rules fires, and that none does.
func (m *messages) explainRules(node, from, to int32, worth chance) {
	m.applies = append(m.applies[:0], never) // whether an earlier rule fires
	for rule := from; rule < to-1; rule++ {
		m.applies = append(m.applies, m.applies[rule-from].or(m.readBody(node, rule).and(m.coin(rule))))
	}
	later := never
	for rule := to - 1; rule >= from; rule-- {
		body, idle := m.readBody(node, rule), m.applies[rule-from].or(later).mean(worth.yes, worth.no)
		m.coins[rule] = logRatio(body.mean(worth.yes, idle), idle)
		m.explainBody(node, rule, worth.yes, idle)
		later = later.or(body.and(m.coin(rule)))
	}
}

// explainBody is given what it is worth that a rule fires, and that it is idle.
func (m *messages) explainBody(node, rule int32, fires, idle float64) {
	m.before = append(m.before[:0], m.coin(rule))
	for at, c := range m.conditions {
		m.before = append(m.before, m.before[at].and(c))
	}
	after := surely
	for at, l := range slices.Backward(m.Body(&m.Rules[rule])) {
		message := logRatio(m.before[at].and(after).mean(fires, idle), idle)
		if l.Negated() {
			message = -message
		}
		if parent := m.Owner[l.Atom()]; m.components.Of[parent] != m.components.Of[node] || m.distance[parent] > m.distance[node] {
			m.send(m.firstEdge[rule]+at, l.Atom(), message)
		}
		after = after.and(m.conditions[at])
	}
}
