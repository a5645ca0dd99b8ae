package bucket

import (
	"slices"

	"github.com/bko/bko/bkb/internal/jointree/table"
)

// expand fills children with the carried table after a step: one for each state
// of a ranked variable, or a single one for a hidden. It returns their size.
func (s *search) expand(st *step) (width int) {
	size, width := int(s.plan.sizes[st.variable]), s.plan.entries(st.after)
	count := 1
	if st.ranked {
		count = size
	}
	s.children = slices.Grow(s.children[:0], count*width)[:count*width]
	clear(s.children)
	for i, weight := range s.weights {
		if weight.IsZero() {
			continue
		}
		for _, v := range slices.Backward(st.before) {
			s.states[v], i = int32(i)%s.plan.sizes[v], i/int(s.plan.sizes[v])
		}
		s.fillRow(st, weight)
		at, stride := s.locate(st.after, st.variable)
		if st.ranked {
			stride = width
		}
		for state, product := range s.row {
			s.children[at+state*stride] = s.children[at+state*stride].Plus(product)
		}
		s.work += float64(branchWork + lookupWork*(size+1)*(len(st.tables)+1))
	}
	return width
}

// fillRow trades the messages of a bucket for its tables, at each state of its
// variable. They are factors of weight, so none of them is 0.
func (s *search) fillRow(st *step, weight table.Number) {
	for _, message := range st.messages {
		at, _ := s.locate(s.plan.scopes[message], st.variable)
		weight = weight.Over(s.tables[message].At(at))
	}
	s.row = s.row[:0]
	for range s.plan.sizes[st.variable] {
		s.row = append(s.row, weight)
	}
	for _, t := range st.tables {
		at, stride := s.locate(s.plan.scopes[t], st.variable)
		for state, product := range s.row {
			if !product.IsZero() {
				s.row[state] = product.Times(s.tables[t].At(at + state*stride))
			}
		}
	}
}

// locate returns the entry of a table for the present states, but with v in its
// first, and the distance to that for its next.
func (s *search) locate(scope []int32, v int32) (at, stride int) {
	for _, u := range scope {
		size := int(s.plan.sizes[u])
		if at, stride = at*size, stride*size; u == v {
			stride = 1
		} else {
			at += int(s.states[u])
		}
	}
	return at, stride
}
