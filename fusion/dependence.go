package fusion

import (
	"encoding/binary"
	"slices"

	"github.com/bko/bko/bkb"
	"github.com/bko/bko/bkb/graph"
	"github.com/bko/bko/bko"
)

// linkBackwardSteps finds the S-node that each backward step reverses. The two
// are one clause: the same I-nodes may not all hold.
func (f *fuser) linkBackwardSteps() {
	if !slices.ContainsFunc(f.d.Instances, func(i bko.Instance) bool { return i.Step == bko.Backward }) {
		return
	}
	forward := map[string]int32{}
	for _, step := range []bko.Step{bko.Written, bko.Backward} {
		for index, from := range f.d.Instances {
			if from.Step != step || f.rules[index].source == bko.CommonGround {
				continue
			}
			if key := f.clauseOf(index); step == bko.Written {
				forward[key] = int32(index)
			} else if reversed, ok := forward[key]; ok {
				f.rules[index].forward = reversed
			}
		}
	}
}

func (f *fuser) clauseOf(index int) string {
	s := f.kb.SNode(index)
	nodes := slices.Clone(s.Tail)
	if !f.isClash(s.Head) && f.kb.Kind(f.kb.Variable(s.Head)) != bkb.Categorical {
		nodes = append(nodes, f.kb.INode(f.kb.Variable(s.Head), 1-f.kb.State(s.Head)))
	}
	slices.Sort(nodes)
	key := binary.LittleEndian.AppendUint32(nil, uint32(f.d.Instances[index].Ref))
	for _, i := range slices.Compact(nodes) {
		key = binary.LittleEndian.AppendUint32(key, uint32(i))
	}
	return string(key)
}

// gates returns the picks that decide whether an S-node counts, some of them nil.
func (f *fuser) gates(index int) [2]*pick {
	r := f.rules[index]
	if r.forward >= 0 && r.byClash == nil {
		r = f.rules[r.forward]
	}
	return [2]*pick{r.byVariable, r.byClash}
}

// cycles says which I-nodes both depend on a pick and bear on it.
type cycles struct {
	graph.Components
	iNodes int32
}

func (f *fuser) cycles() cycles {
	iNodes := int32(f.kb.NumINodes())
	for i, p := range f.picks {
		p.index = int32(i)
	}
	effects := graph.Group(int(iNodes)+len(f.picks), func(add func(cause, effect int32)) {
		for index, r := range f.rules {
			s := f.kb.SNode(index)
			for _, nodes := range [2][]bkb.INode{s.Tail, s.Unless} {
				for _, i := range nodes {
					if s.Head != bkb.Contradiction {
						add(int32(i), int32(s.Head))
					}
					for _, p := range [2]*pick{r.byVariable, r.byClash} {
						if p != nil {
							add(int32(i), iNodes+p.index)
						}
					}
				}
			}
			for _, p := range f.gates(index) {
				if p != nil && s.Head != bkb.Contradiction {
					add(iNodes+p.index, int32(s.Head))
				}
			}
			if r.byVariable != nil && r.byClash != nil {
				add(iNodes+r.byClash.index, iNodes+r.byVariable.index)
			}
		}
		for _, table := range f.kb.Tables() {
			// Each state depends on each of the parents', by way of the first.
			first := f.kb.INode(table.Variable, 0)
			for _, parent := range table.Parents {
				for state := range f.kb.NumStates(parent) {
					add(int32(f.kb.INode(parent, state)), int32(first))
				}
			}
			for state := 1; state < f.kb.NumStates(table.Variable); state++ {
				add(int32(first), int32(first)+int32(state))
			}
		}
	})
	return cycles{effects.Components(), iNodes}
}

// through reports whether a condition of one of a pick's rules depends on that pick.
func (c cycles) through(condition bkb.INode, p *pick) bool {
	return c.Of[condition] == c.Of[c.iNodes+p.index]
}
