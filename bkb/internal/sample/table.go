package sample

import "slices"

// faint is the least chance that a parent's state is given, so that it can be divided out.
const faint = 1e-30

// readParents sets m.values to the chances of the states of a table's parents,
// in the order of its edges, and returns the chance that all are known.
func (m *messages) readParents(node int32) chance {
	m.values = m.values[:0]
	m.eachEdge(node, func(edge int, atom int32) { m.values = append(m.values, m.inflow[atom]-m.edges[edge]) })
	known, values := surely, m.values
	for _, parent := range m.parents.At(node) {
		v := &m.Variables[parent]
		own := values[:v.Atoms]
		highest := max(0, slices.Max(own))
		unknown, total := m.unknown[parent]*exp(-highest), 1e-300
		for state := range own {
			own[state] = m.prior[v.First+int32(state)].yes * exp(own[state]-highest)
			total += own[state]
		}
		for state := range own {
			own[state] = max(faint, own[state]/(total+unknown))
		}
		known, values = known.and(chance{total / (total + unknown), unknown / (total + unknown)}), values[v.Atoms:]
	}
	return known
}

// eachRow visits the rows of a table, with their chances and the indexes of their parents' states in m.values.
func (m *messages) eachRow(node int32, visit func(row []float64, chance float64, states []int32)) {
	v := &m.Variables[node]
	t := &m.Tables[v.Table]
	states := make([]int32, len(t.Parents))
	for row := range int32(len(t.Weights)) / v.Atoms {
		chance, rest, end := 1.0, row, int32(len(m.values))
		for i, parent := range slices.Backward(t.Parents) {
			size := m.Variables[parent].Atoms
			end -= size
			states[i], rest = end+rest%size, rest/size
			chance *= m.values[states[i]]
		}
		visit(t.Weights[row*v.Atoms:][:v.Atoms], chance, states)
	}
}

func (m *messages) predictTable(node int32, prior []chance) {
	m.unknown[node] = m.readParents(node).no
	clear(prior)
	m.eachRow(node, func(row []float64, chance float64, _ []int32) {
		for state, weight := range row {
			prior[state].yes += chance * weight
			prior[state].no += chance * (1 - weight)
		}
	})
}

func (m *messages) explainTable(node int32) {
	v := &m.Variables[node]
	inflow := m.inflow[v.First:][:v.Atoms]
	highest := max(0, slices.Max(inflow))
	worth := make([]float64, len(inflow))
	for state := range worth {
		worth[state] = exp(inflow[state] - highest)
	}
	unknown := exp(-highest)
	others := m.readParents(node).no * unknown // roughly what the rows lack where another parent is unknown
	sums := make([]float64, len(m.values))
	m.eachRow(node, func(row []float64, chance float64, states []int32) {
		mean := 0.0
		for state, weight := range row {
			mean += weight * worth[state]
		}
		for _, at := range states {
			sums[at] += chance / m.values[at] * mean
		}
	})
	m.eachEdge(node, func(edge int, atom int32) {
		m.send(edge, atom, logRatio(sums[0]+others, unknown))
		sums = sums[1:]
	})
}
