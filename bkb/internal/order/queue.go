package order

// A queue holds variables by rising level and then score, and lets both change.
type queue struct {
	heap  []candidate
	place []int32 // by variable: one more than its index in heap
}

type candidate struct {
	score    float64
	level    int32
	variable int32
}

func (c candidate) before(d candidate) bool {
	if c.level != d.level {
		return c.level < d.level
	}
	return c.score < d.score
}

func (q *queue) reset(variables int) {
	q.heap, q.place = q.heap[:0], zeroed(q.place, variables)
}

// set adds a candidate, or replaces the one for the same variable.
func (q *queue) set(c candidate) {
	i := int(q.place[c.variable]) - 1
	if i < 0 {
		i, q.heap = len(q.heap), append(q.heap, c)
	}
	q.settle(i, c)
}

func (q *queue) pop() candidate {
	first, last := q.heap[0], q.heap[len(q.heap)-1]
	q.heap = q.heap[:len(q.heap)-1]
	if len(q.heap) > 0 {
		q.settle(0, last)
	}
	q.place[first.variable] = 0
	return first
}

// settle moves the hole at i up or down to where c belongs.
func (q *queue) settle(i int, c candidate) {
	for ; i > 0 && c.before(q.heap[(i-1)/2]); i = (i - 1) / 2 {
		q.put(i, q.heap[(i-1)/2])
	}
	for child := 2*i + 1; child < len(q.heap); i, child = child, 2*child+1 {
		if child+1 < len(q.heap) && q.heap[child+1].before(q.heap[child]) {
			child++
		}
		if !q.heap[child].before(c) {
			break
		}
		q.put(i, q.heap[child])
	}
	q.put(i, c)
}

func (q *queue) put(i int, c candidate) {
	q.heap[i], q.place[c.variable] = c, int32(i+1)
}
