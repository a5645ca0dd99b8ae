package program

import (
	"slices"

	"github.com/bko/bko/bkb"
	"github.com/bko/bko/bkb/graph"
	"github.com/bko/bko/bkb/internal/tape"
)

// Blame traces constraints that cannot be met back to kb. Each clash lists the
// Sources of the constraints of one part. Blame returns the S-nodes behind each,
// and marks the variables of kb that take part in a clash or depend on one.
func Blame(kb *bkb.BKB, clashes [][]tape.Ref) (sNodes [][]int, affected []bool, err error) {
	p, err := Translate(kb, Question{})
	if err != nil {
		return nil, nil, err
	}
	b := blamer{p: p, limit: tape.Input(kb.NumSNodes()), seen: make([]bool, len(p.Variables))}
	b.possible, b.certain = p.bounds()
	constraints := map[tape.Ref]*Rule{}
	for i := range p.Constraints() {
		constraints[p.Constraints()[i].Source] = &p.Constraints()[i]
	}
	var involved []int32
	for _, clash := range clashes {
		b.found, b.queue = nil, b.queue[:0]
		for _, source := range clash {
			b.addRule(constraints[source])
		}
		b.trace()
		for _, v := range b.queue {
			b.seen[v], involved = false, append(involved, int32(p.Variables[v].Origin))
		}
		slices.Sort(b.found)
		sNodes = append(sNodes, slices.Compact(b.found))
	}
	affected = make([]bool, kb.NumVariables())
	dependents := dependents(kb)
	dependents.Reach(involved, affected)
	return sNodes, affected, nil
}

type blamer struct {
	p                 *Program
	possible, certain []int32
	limit             tape.Ref // the Sources below it are S-nodes
	seen              []bool   // by variable
	queue             []int32
	found             []int
}

// trace follows the queued variables to their roots. A certain one needs only the rule that makes it so.
func (b *blamer) trace() {
	for i := 0; i < len(b.queue); i++ {
		v := &b.p.Variables[b.queue[i]]
		if v.Kind == Tabled {
			for _, parent := range b.p.Tables[v.Table].Parents {
				b.addVariable(parent)
			}
		}
		rules := b.p.rulesOf(v)
		if len(rules) > 0 && b.certain[rules[0].Head] != unproven {
			rules = b.p.Rules[b.certain[rules[0].Head]:][:1]
		}
		for i := range rules {
			b.addRule(&rules[i])
		}
	}
}

func (b *blamer) addRule(r *Rule) {
	body := b.p.Body(r)
	if slices.ContainsFunc(body, func(l Literal) bool { return !l.Negated() && b.possible[l.Atom()] == unproven }) {
		return
	}
	if r.Source >= tape.Input(0) && r.Source < b.limit {
		b.found = append(b.found, int(r.Source-tape.Input(0)))
	}
	for _, l := range body {
		b.addVariable(b.p.Owner[l.Atom()])
	}
}

func (b *blamer) addVariable(v int32) {
	if !b.seen[v] {
		b.seen[v], b.queue = true, append(b.queue, v)
	}
}

// dependents lists, for each variable of kb, those whose rules or table read it.
func dependents(kb *bkb.BKB) graph.Lists {
	return graph.Group(kb.NumVariables(), func(add func(key, item int32)) {
		for index := range kb.NumSNodes() {
			s := kb.SNode(index)
			if s.Head == bkb.Contradiction {
				continue
			}
			for _, conditions := range [...][]bkb.INode{s.Tail, s.Unless} {
				for _, i := range conditions {
					add(int32(kb.Variable(i)), int32(kb.Variable(s.Head)))
				}
			}
		}
		for _, t := range kb.Tables() {
			for _, parent := range t.Parents {
				add(int32(parent), int32(t.Variable))
			}
		}
	})
}
