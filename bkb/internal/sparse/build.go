package sparse

import (
	"context"
	"math"

	"github.com/bko/bko/bkb/graph"
)

const (
	// A schedule that seems to cost this many times the bound can only succeed
	// if few of its states arise, and is given up once a table has fewStates.
	hopeless  = 300
	fewStates = 1 << 16
	// bytesPerState counts a value, a derivative and a group.
	bytesPerState = 36
	// checkEvery is how many products pass between looks at the context and the bounds.
	checkEvery = 1 << 14
)

type builder struct {
	*schedule
	*layout
	options   Options
	maxStates int32
	products  float64 // so far
	circuit   *Circuit
	tables    []states // by node, until they are used
	set       stateSet
	theories  theories
	// closed remembers, within one product, what the slow closure found.
	closed map[[2]justification]verdict
	key    []uint64
}

type verdict struct {
	justification
	possible bool
}

func build(ctx context.Context, s *schedule, options Options) (*Circuit, error) {
	l, err := newLayout(s)
	if err != nil {
		return nil, err
	}
	b := &builder{
		schedule: s, layout: l, options: options, maxStates: math.MaxInt32 / 2,
		circuit: &Circuit{model: *s.model, starts: []int{0}}, tables: make([]states, len(s.nodes)), key: make([]uint64, l.words()),
		theories: theories{sets: []theory{nil}, numbers: map[string]uint64{}}, closed: map[[2]justification]verdict{},
	}
	if s.cost > hopeless*options.Products {
		b.maxStates, b.options.Products = fewStates, options.Products/4
	}
	for i := range s.model.Factors {
		b.store(int32(i), b.pack(&s.model.Factors[i]))
	}
	b.store(s.unit(), states{l.words(), make([]uint64, l.words())})
	for n := s.unit() + 1; int(n) < len(s.nodes); n++ {
		if err := b.multiply(ctx, n); err != nil {
			return nil, err
		}
	}
	b.circuit.outcomes = b.unpack(&b.tables[len(s.nodes)-1])
	return b.circuit, nil
}

func (b *builder) store(n int32, table states) {
	b.tables[n] = table
	b.circuit.starts = append(b.circuit.starts, b.circuit.starts[n]+table.len())
	b.circuit.bytes += bytesPerState * float64(table.len())
}

// pack makes a state of each row.
func (b *builder) pack(f *Factor) states {
	table := states{b.words(), make([]uint64, b.words()*len(f.Rows))}
	c := closer{words: b.matrixWords}
	for i, r := range f.Rows {
		key := table.at(int32(i))
		key[0] = maskIf(r.Zero, usedZero)
		for at, v := range f.Scope {
			p := b.places[valueOf(v)]
			key[p.word] |= uint64(r.Values[at]) << p.shift
		}
		if len(r.Clauses) == 0 {
			continue
		}
		b.theories.load(&matrix{}, 0, 0)
		for _, each := range r.Clauses {
			body := uint64(0)
			for _, v := range each.Body {
				body |= b.places[justificationOf(v)].mask
			}
			b.theories.theory = b.theories.theory.with(newClause(b.places[justificationOf(each.Head)].shift, uint16(body)))
		}
		j, _ := b.theories.close(&c)
		b.put(key, &j)
	}
	return table
}

func (b *builder) put(key []uint64, j *justification) {
	for i, word := range j.matrix[:b.matrixWords] {
		key[b.valueWords+i] = word
	}
	if b.nonlinear {
		key[len(key)-1] = j.set
	}
}

// unpack returns the values of the kept variables in each state.
func (b *builder) unpack(table *states) [][]int32 {
	outcomes := make([][]int32, table.len())
	for i := range outcomes {
		for _, v := range b.options.Keep {
			p := b.places[valueOf(v)]
			outcomes[i] = append(outcomes[i], int32(table.at(int32(i))[p.word]&p.mask>>p.shift))
		}
	}
	return outcomes
}

// A joiner holds the masks of one product.
type joiner struct {
	closer
	shared, live []uint64 // values
}

func (b *builder) newJoiner(n *node) *joiner {
	masks := make([]uint64, 2*b.valueWords)
	j := &joiner{closer{words: b.matrixWords}, masks[:b.valueWords], masks[b.valueWords:]}
	merge(b.nodes[n.left].live, b.nodes[n.right].live, func(u use, shared bool) {
		p, total := b.places[u.field], b.total[u.field]
		if u.field.isValue() {
			j.shared[p.word] |= maskIf(shared, p.mask)
			j.live[p.word] |= maskIf(u.factors < total.factors, p.mask)
			return
		}
		j.pivots |= uint16(maskIf(shared, p.mask))
		j.finished |= uint16(maskIf(u.asHead == total.asHead, p.mask))
		j.ending |= uint16(maskIf(u.factors == total.factors, p.mask))
	})
	j.live[0] |= usedZero
	j.prepare()
	return j
}

func maskIf(condition bool, mask uint64) uint64 {
	if condition {
		return mask
	}
	return 0
}

// match groups the states of the smaller operand by their shared values, and
// finds the group of each state of the larger. It returns the number of pairs.
func (b *builder) match(s *step, shared []uint64) (pairs int) {
	left, right := &b.tables[s.left], &b.tables[s.right]
	project := func(key []uint64) []uint64 {
		for i, mask := range shared {
			b.key[i] = key[i] & mask
		}
		return b.key[:len(shared)]
	}
	b.set.reset(len(shared), min(right.len(), 1024))
	groups := make([]int32, right.len())
	for i := range groups {
		groups[i] = b.set.add(project(right.at(int32(i))))
	}
	s.partners = graph.Invert(int(b.set.count), groups)
	s.group = make([]int32, left.len())
	for i := range s.group {
		if s.group[i] = b.set.lookup(project(left.at(int32(i)))); s.group[i] != none {
			pairs += len(s.partners.At(s.group[i]))
		}
	}
	return pairs
}

func (b *builder) multiply(ctx context.Context, n int32) error {
	s := step{left: b.nodes[n].left, right: b.nodes[n].right}
	if b.tables[s.left].len() < b.tables[s.right].len() {
		s.left, s.right = s.right, s.left
	}
	left, right := &b.tables[s.left], &b.tables[s.right]
	j := b.newJoiner(&b.nodes[n])
	pairs := b.match(&s, j.shared)
	b.products += float64(pairs)
	b.circuit.bytes += 4 * float64(pairs)
	if err := b.check(ctx, b.forecast(n, pairs)); err != nil {
		return err
	}
	s.results = make([]int32, 0, pairs)
	b.set.reset(b.words(), min(pairs, left.len()))
	clear(b.closed)
	nextCheck := checkEvery
	for i, group := range s.group {
		if group == none {
			continue
		}
		for _, partner := range s.partners.At(group) {
			s.results = append(s.results, b.join(j, left.at(int32(i)), right.at(partner)))
		}
		if len(s.results) > nextCheck {
			nextCheck += checkEvery
			if err := b.check(ctx, 0); err != nil {
				return err
			}
		}
	}
	*left, *right = states{}, states{}
	b.store(n, b.set.states)
	b.circuit.steps = append(b.circuit.steps, s)
	return nil
}

// forecast returns a low guess of the products still to come, from those that node n really takes.
func (b *builder) forecast(n int32, pairs int) float64 {
	if pairs < 1<<17 {
		return 0
	}
	sum := 0.0
	for i := int(n) + 1; i < len(b.nodes); i++ {
		ratio := b.nodes[i].products / b.nodes[n].products
		sum += min(ratio, math.Pow(ratio, 0.7))
	}
	return sum * float64(pairs) / 3
}

func (b *builder) check(ctx context.Context, forecast float64) error {
	growing := float64(b.set.count) * float64(bytesPerState+32+16*b.words())
	remembered := 200 * float64(len(b.closed)+len(b.theories.sets))
	if b.set.count > b.maxStates || b.products+b.theories.work+forecast > b.options.Products || b.circuit.bytes+growing+remembered > b.options.Bytes {
		return ErrTooLarge
	}
	return ctx.Err()
}

// join returns the number of the state that two others make, or none if it can never count.
func (b *builder) join(j *joiner, left, right []uint64) int32 {
	if left[0]&right[0]&usedZero != 0 {
		return none
	}
	key := b.key
	for i, live := range j.live {
		key[i] = (left[i] | right[i]) & live
	}
	var v verdict
	for i := range b.matrixWords {
		v.matrix[i%4] = left[b.valueWords+i] | right[b.valueWords+i]
	}
	if last := len(key) - 1; b.nonlinear && left[last]|right[last] != 0 {
		v = b.closeSlowly(&j.closer, &v.matrix, left[last], right[last])
	} else {
		v.possible = j.close(&v.matrix)
	}
	if !v.possible {
		return none
	}
	b.put(key, &v.justification)
	return b.set.add(key)
}

func (b *builder) closeSlowly(c *closer, m *matrix, left, right uint64) verdict {
	operands := [2]justification{{*m, left}, {set: right}}
	v, ok := b.closed[operands]
	if !ok {
		b.theories.load(m, left, right)
		v.justification, v.possible = b.theories.close(c)
		b.closed[operands] = v
	}
	return v
}
