package program

import (
	"math/bits"
	"slices"

	"github.com/bko/bko/bkb"
	"github.com/bko/bko/bkb/internal/tape"
)

// addBackwardClashes forbids a Boolean to be true where a certain rule makes it false.
//
// Most such rules are backward steps, and need no constraint. Call a certain
// rule's conditions, with the opposite of its head, its nogood. If a
// contradiction has the same nogood, the clash is already forbidden. If a rule
// for some true side has, then that variable clashes too, and its false side
// was derived earlier; so the earliest clash of a world is never of this kind.
func (t *translator) addBackwardClashes() {
	var steps []int32
	for index := range t.kb.NumSNodes() {
		if s := t.kb.SNode(index); t.hasNogood(s) && t.concludesFalse(s) && t.nodes[opposite(t.kb, s.Head)].literal != Never {
			steps = append(steps, int32(index))
		}
	}
	if len(steps) == 0 {
		return
	}
	set := nogoods{kb: t.kb, slots: make([]nogoodSlot, 2<<bits.Len(uint(len(steps))))}
	for _, index := range steps {
		if slot, hash := set.find(t.kb.SNode(int(index))); slot.sNode == 0 {
			*slot = nogoodSlot{sNode: index + 1, hash: hash}
		}
	}
	for index := range t.kb.NumSNodes() {
		if s := t.kb.SNode(index); t.hasNogood(s) && !t.concludesFalse(s) {
			slot, _ := set.find(s)
			slot.covered = true
		}
	}
	for _, index := range steps {
		s := t.kb.SNode(int(index))
		if slot, _ := set.find(s); !slot.covered {
			slot.covered = true
			t.body = append(t.conditions(s), t.nodes[opposite(t.kb, s.Head)].literal)
			t.p.addRule(Contradiction, 1, tape.Input(int(index)), t.body...)
		}
	}
}

func (t *translator) hasNogood(s bkb.SNode) bool {
	return s.Weight == 1 && (s.Head == bkb.Contradiction || t.kb.Kind(t.kb.Variable(s.Head)) == bkb.Boolean)
}

func (t *translator) concludesFalse(s bkb.SNode) bool {
	return s.Head != bkb.Contradiction && t.kb.State(s.Head) == 1
}

func opposite(kb *bkb.BKB, i bkb.INode) bkb.INode { return kb.INode(kb.Variable(i), 1-kb.State(i)) }

// nogoods is a hash set of S-nodes, equal where their nogoods are.
type nogoods struct {
	kb          *bkb.BKB
	slots       []nogoodSlot
	wanted, met []bkb.INode
}

type nogoodSlot struct {
	sNode   int32 // one more than its index
	hash    uint32
	covered bool
}

// find returns the slot that holds the nogood of s, or the empty one where it belongs.
func (n *nogoods) find(s bkb.SNode) (*nogoodSlot, uint32) {
	n.wanted = n.spell(n.wanted[:0], s)
	wide := uint64(0)
	for _, i := range n.wanted {
		wide = (bits.RotateLeft64(wide, 29) ^ uint64(uint32(i))) * 0x9e3779b97f4a7c15
	}
	hash := uint32(wide >> 32)
	for at := hash; ; at++ {
		slot := &n.slots[int(at)&(len(n.slots)-1)]
		if slot.sNode == 0 {
			return slot, hash
		}
		if slot.hash != hash {
			continue
		}
		if n.met = n.spell(n.met[:0], n.kb.SNode(int(slot.sNode-1))); slices.Equal(n.met, n.wanted) {
			return slot, hash
		}
	}
}

// spell appends the nogood of s, sorted, with each exception as a negative number.
func (n *nogoods) spell(nogood []bkb.INode, s bkb.SNode) []bkb.INode {
	nogood = append(nogood, s.Tail...)
	for _, i := range s.Unless {
		nogood = append(nogood, ^i)
	}
	if s.Head != bkb.Contradiction {
		nogood = append(nogood, opposite(n.kb, s.Head))
	}
	slices.Sort(nogood)
	return slices.Compact(nogood)
}
