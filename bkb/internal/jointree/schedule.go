package jointree

import (
	"cmp"
	"slices"
)

// schedule turns the nodes of c into steps, reusing the slot and the memory of
// each after its last use, and returns their slots. Results are kept to the end.
func (p *Plan) schedule(c *circuit, results []int32) (slot []int32) {
	lastUse := make([]int32, len(c.nodes))
	for i := c.inputs; i < len(c.nodes); i++ {
		lastUse[c.nodes[i].a], lastUse[c.nodes[i].b] = int32(i), int32(i)
	}
	for _, node := range results {
		lastUse[node] = none
	}
	slot = make([]int32, len(c.nodes))
	for i := range c.inputs {
		slot[i] = int32(i)
	}
	p.slots, p.steps = c.inputs, make([]step, 0, len(c.nodes)-c.inputs)
	memory := allocator{small: map[int][]int{}}
	var spare []int32
	for i := c.inputs; i < len(c.nodes); i++ {
		n := c.nodes[i]
		if len(spare) == 0 {
			spare = append(spare, int32(p.slots))
			p.slots++
		}
		slot[i], spare = spare[len(spare)-1], spare[:len(spare)-1]
		p.steps = append(p.steps, step{n.loop, memory.take(n.loop.Entries()), slot[i], slot[n.a], slot[n.b]})
		p.operations += float64(n.loop.Operations())
		for _, operand := range [...]int32{n.a, n.b} {
			if made := int(operand) - c.inputs; made >= 0 && lastUse[operand] == int32(i) {
				spare = append(spare, slot[operand])
				memory.release(block{p.steps[made].offset, p.steps[made].loop.Entries()})
			}
		}
	}
	p.entries = memory.end
	return slot
}

// An allocator lays tables out in one array. The first touch of a page costs
// more than the arithmetic done on it, so reuse saves time as well as space.
type allocator struct {
	small map[int][]int // free offsets, by size
	large []block       // free, by offset, none touching the next
	end   int
}

type block struct{ offset, size int }

// largeBlock is the size from which free blocks are split and merged.
const largeBlock = 4096

func (a *allocator) take(size int) (offset int) {
	if free := a.small[size]; len(free) > 0 {
		a.small[size] = free[:len(free)-1]
		return free[len(free)-1]
	}
	best := none
	for i := 0; size >= largeBlock && i < len(a.large); i++ {
		b := a.large[i]
		fits := b.size >= size
		if fits && (best == none || b.size < a.large[best].size) || best == none && b.offset+b.size == a.end {
			best = i
		}
	}
	if best == none {
		a.end += size
		return a.end - size
	}
	b := a.large[best]
	a.end = max(a.end, b.offset+size)
	if a.large[best] = (block{b.offset + size, b.size - size}); b.size <= size {
		a.large = slices.Delete(a.large, best, best+1)
	}
	return b.offset
}

func (a *allocator) release(b block) {
	if b.size < largeBlock {
		a.small[b.size] = append(a.small[b.size], b.offset)
		return
	}
	from, _ := slices.BinarySearchFunc(a.large, b, func(x, y block) int { return cmp.Compare(x.offset, y.offset) })
	to := from
	if to < len(a.large) && a.large[to].offset == b.offset+b.size {
		b.size += a.large[to].size
		to++
	}
	if from > 0 && a.large[from-1].offset+a.large[from-1].size == b.offset {
		from--
		b = block{a.large[from].offset, a.large[from].size + b.size}
	}
	a.large = slices.Replace(a.large, from, to, b)
}
