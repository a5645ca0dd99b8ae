package fusion

import (
	"context"
	"slices"

	"github.com/bko/bko/bkb"
	"github.com/bko/bko/bkb/graph"
	"github.com/bko/bko/bko"
)

// maxSupports bounds the minimal sets of rules that are kept for one I-node.
// Beyond it they are merged, which can only make a group larger than it need be.
const maxSupports = 128

// A support is a set of sources' S-nodes, in order, that with the common ground derive something.
type support []int32

// formClashPicks gives one pick to the rules that are to give way in each clash
// across sources. Groups that overlap are one group.
func (f *fuser) formClashPicks(ctx context.Context) error {
	var clashes []int32
	for index := range f.rules {
		if f.kb.SNode(index).Head == bkb.Contradiction {
			clashes = append(clashes, int32(index))
		}
	}
	if len(clashes) == 0 {
		return nil
	}
	s := f.newSupports()
	if err := s.derive(ctx, clashes); err != nil {
		return err
	}
	groups, grouped := graph.NewSets(len(f.rules)), make([]bool, len(f.rules))
	for _, clash := range clashes {
		for _, set := range s.ofClash(clash) {
			members := f.givingWay(set)
			for _, index := range members {
				groups.Join(members[0], index)
				grouped[index] = true
			}
		}
	}
	byGroup := map[int32]*pick{}
	for index := range int32(len(f.rules)) {
		if !grouped[index] {
			continue
		}
		p := byGroup[groups.Find(index)]
		if p == nil {
			p = &pick{}
			byGroup[groups.Find(index)], f.picks = p, append(f.picks, p)
		}
		if head := f.kb.SNode(int(index)).Head; p.about.Predicate == 0 && head != bkb.Contradiction {
			p.about = f.meaning(head).Atom
		}
		p.members, f.rules[index].byClash = append(p.members, index), p
	}
	for _, p := range byGroup {
		p.sources = f.sourcesOf(p.members)
	}
	return nil
}

// givingWay returns the members of a clashing set that share a pick: its
// assertions if they span sources, or else its other rules, or else all.
func (f *fuser) givingWay(set support) support {
	for _, role := range []ruleRole{assertion, terminology} {
		if members := f.withRole(set, role); f.spansSources(members) {
			return members
		}
	}
	if f.spansSources(set) {
		return set
	}
	return nil
}

func (f *fuser) withRole(set support, role ruleRole) support {
	return slices.DeleteFunc(slices.Clone(set), func(index int32) bool { return f.rules[index].role != role })
}

func (f *fuser) spansSources(set support) bool {
	return slices.ContainsFunc(set, func(index int32) bool { return f.rules[index].source != f.rules[set[0]].source })
}

// supports finds the minimal supports of the I-nodes that clashes depend on.
type supports struct {
	*fuser
	byHead, byTail graph.Lists
	of             [][]support // by I-node
	merged         []bool
}

func (f *fuser) newSupports() *supports {
	n := f.kb.NumINodes()
	s := &supports{fuser: f, of: make([][]support, n), merged: make([]bool, n)}
	s.byHead = graph.Group(n, func(add func(key, item int32)) {
		for index := range f.rules {
			if head := f.kb.SNode(index).Head; head != bkb.Contradiction {
				add(int32(head), int32(index))
			}
		}
	})
	s.byTail = graph.Group(n, func(add func(key, item int32)) {
		for index := range f.rules {
			for _, i := range f.kb.SNode(index).Tail {
				add(int32(i), int32(index))
			}
		}
	})
	for i := range bkb.INode(n) {
		if assumed, ok := f.kb.Assumed(f.kb.Variable(i)); ok && assumed == i {
			s.of[i] = []support{nil}
		}
	}
	for _, table := range f.kb.Tables() {
		for state := range f.kb.NumStates(table.Variable) {
			s.of[f.kb.INode(table.Variable, state)] = []support{nil}
		}
	}
	return s
}

func (s *supports) derive(ctx context.Context, clashes []int32) error {
	relevant, queued := make([]bool, len(s.rules)), make([]bool, len(s.rules))
	var queue []int32
	for open := slices.Clone(clashes); len(open) > 0; open = open[1:] {
		for _, i := range s.kb.SNode(int(open[0])).Tail {
			for _, index := range s.byHead.At(int32(i)) {
				if !relevant[index] {
					relevant[index], queued[index] = true, true
					open, queue = append(open, index), append(queue, index)
				}
			}
		}
	}
	slices.Reverse(queue) // causes first
	for ; len(queue) > 0; queue = queue[1:] {
		if err := ctx.Err(); err != nil {
			return err
		}
		queued[queue[0]] = false
		head := s.kb.SNode(int(queue[0])).Head
		if !s.add(head, s.ofSNode(queue[0])) {
			continue
		}
		for _, index := range s.byTail.At(int32(head)) {
			if relevant[index] && !queued[index] {
				queued[index], queue = true, append(queue, index)
			}
		}
	}
	return nil
}

// add takes more supports for an I-node, and reports whether any was new.
func (s *supports) add(i bkb.INode, sets []support) (changed bool) {
	for _, set := range sets {
		if s.merged[i] {
			all := union(s.of[i][0], set)
			s.of[i][0], changed = all, changed || len(all) > len(s.of[i][0])
		} else if !slices.ContainsFunc(s.of[i], func(known support) bool { return s.covers(known, set) }) {
			s.of[i], changed = append(slices.DeleteFunc(s.of[i], func(known support) bool { return s.covers(set, known) }), set), true
			if s.merged[i] = len(s.of[i]) > maxSupports; s.merged[i] {
				s.of[i] = []support{union(s.of[i]...)}
			}
		}
	}
	return changed
}

// covers reports whether one support makes another needless.
func (s *supports) covers(smaller, larger support) bool {
	return len(smaller) <= len(larger) && !slices.ContainsFunc(smaller, func(index int32) bool {
		_, found := slices.BinarySearch(larger, index)
		return !found
	})
}

// ofSNode returns the supports under which an S-node gives its head.
func (s *supports) ofSNode(index int32) []support {
	if s.kb.SNode(int(index)).Weight == 0 {
		return nil
	}
	sets := []support{nil}
	if r := s.rules[index]; r.source != bko.CommonGround {
		sets[0] = support{index}
	}
	for _, i := range s.kb.SNode(int(index)).Tail {
		sets = s.combine(sets, s.of[i])
	}
	return sets
}

func (s *supports) combine(left, right []support) (sets []support) {
	for _, a := range left {
		for _, b := range right {
			sets = append(sets, union(a, b))
		}
	}
	if len(sets) > maxSupports*maxSupports {
		return []support{union(sets...)}
	}
	return sets
}

// ofClash returns the minimal sets of rules that bring a clash about and can count together.
func (s *supports) ofClash(index int32) []support {
	if s.d.Instances[index].Step != bko.Opposition || len(s.kb.SNode(int(index)).Tail) != 2 {
		return s.minimal(s.ofSNode(index))
	}
	// A statement against its negation is settled by the variable's own pick, where that chooses between them.
	tail := s.kb.SNode(int(index)).Tail
	var sets []support
	for _, a := range s.byHead.At(int32(tail[0])) {
		for _, b := range s.byHead.At(int32(tail[1])) {
			first, second := s.rules[a], s.rules[b]
			settled := first.byVariable != nil && first.byVariable == second.byVariable && first.source != second.source
			if !settled && s.d.Instances[a].Step != bko.Backward && s.d.Instances[b].Step != bko.Backward {
				sets = append(sets, s.combine(s.ofSNode(a), s.ofSNode(b))...)
			}
		}
	}
	return s.minimal(sets)
}

func (s *supports) minimal(sets []support) (kept []support) {
	if len(sets) > maxSupports*8 {
		return sets
	}
	slices.SortStableFunc(sets, func(a, b support) int { return len(a) - len(b) })
	for _, set := range sets {
		if !slices.ContainsFunc(kept, func(known support) bool { return s.covers(known, set) }) {
			kept = append(kept, set)
		}
	}
	return kept
}

func union(sets ...support) support {
	all := slices.Concat(sets...)
	slices.Sort(all)
	return slices.Compact(all)
}
