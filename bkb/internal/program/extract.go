package program

import (
	"math"
	"slices"
)

// An Extractor copies parts out of a Partition, for one goroutine.
type Extractor struct {
	partition *Partition
	nodes     []int32 // of the latest part
	local     []int32 // by node: one more than its number in that part, or 0
	part      Program
	parents   []int32 // behind the tables of part
}

// NewExtractor returns an Extractor for s.
func (s *Partition) NewExtractor() *Extractor {
	return &Extractor{partition: s, local: make([]int32, len(s.core))}
}

// gather collects the seeds and all that they need. It gives up, and reports
// false, once they take more room than limit.
func (x *Extractor) gather(seeds []int32, limit int) bool {
	s := x.partition
	for _, node := range x.nodes {
		x.local[node] = 0
	}
	x.nodes = slices.Grow(x.nodes[:0], len(seeds))
	add := func(nodes []int32) {
		for _, node := range nodes {
			if x.local[node] == 0 {
				x.nodes = append(x.nodes, node)
				x.local[node] = int32(len(x.nodes))
			}
		}
	}
	add(seeds)
	for i := 0; i < len(x.nodes); i++ {
		node := x.nodes[i]
		if limit -= x.room(node); limit < 0 {
			return false
		}
		add(s.parents.At(node))
		if s.core[node] == none {
			continue
		}
		// The last node of a core is a constraint, which only the core brings in.
		if core := s.cores.At(s.core[node]); x.local[core[len(core)-1]] == 0 {
			if len(core) > limit {
				return false
			}
			add(core)
		}
	}
	return true
}

func (x *Extractor) room(node int32) int {
	p := x.partition.program
	room := 1 + len(x.partition.parents.At(node))
	if int(node) < len(p.Variables) && p.Variables[node].Kind == Tabled {
		room += len(p.Tables[p.Variables[node].Table].Weights) / 4
	}
	return room
}

// Part returns a part as a program of its own, numbered afresh. The caller may
// change it, and may use it until the next call.
func (x *Extractor) Part(index int) *Program {
	whole, p := x.partition.program, &x.part
	x.gather(x.partition.seeds.At(int32(index)), math.MaxInt)
	x.reset(len(x.partition.Targets(index)))
	for _, node := range x.nodes {
		if int(node) < len(whole.Variables) {
			v := &whole.Variables[node]
			p.addVariable(v.Kind, v.Atoms, v.Origin)
			x.local[node] = int32(len(p.Variables))
		}
	}
	for _, node := range x.nodes {
		if int(node) < len(whole.Variables) {
			x.copyDefinition(node)
		}
	}
	p.firstRule = append(p.firstRule, int32(len(p.Rules)))
	for _, node := range x.nodes {
		if c := int(node) - len(whole.Variables); c >= 0 {
			r := &whole.Constraints()[c]
			x.copyRule(r, r.Head)
		}
	}
	for _, target := range x.partition.Targets(index) {
		p.Targets = append(p.Targets, x.rename(whole.Targets[target]))
	}
	return p
}

// reset empties the part, and makes room for the gathered nodes.
func (x *Extractor) reset(targets int) {
	whole, p := x.partition.program, &x.part
	var atoms, rules, edges, tables int
	for _, node := range x.nodes {
		edges += len(x.partition.parents.At(node))
		if int(node) >= len(whole.Variables) {
			rules++
			continue
		}
		v := &whole.Variables[node]
		atoms, rules = atoms+int(v.Atoms), rules+len(whole.rulesOf(v))
		if v.Kind == Tabled {
			tables++
		}
	}
	*p = Program{
		Variables: slices.Grow(p.Variables[:0], len(x.nodes)),
		Owner:     slices.Grow(p.Owner[:0], atoms),
		Rules:     slices.Grow(p.Rules[:0], rules),
		Tables:    slices.Grow(p.Tables[:0], tables),
		Targets:   slices.Grow(p.Targets[:0], targets),
		Tape:      whole.Tape,
		literals:  slices.Grow(p.literals[:0], edges),
		firstRule: slices.Grow(p.firstRule[:0], atoms+3),
	}
	x.parents = slices.Grow(x.parents[:0], 2*tables)
}

func (x *Extractor) copyDefinition(node int32) {
	whole, p := x.partition.program, &x.part
	v, own := &whole.Variables[node], &p.Variables[x.local[node]-1]
	for state := range v.Atoms {
		p.firstRule = append(p.firstRule, int32(len(p.Rules)))
		rules := whole.RulesFor(v.First + state)
		for i := range rules {
			x.copyRule(&rules[i], own.First+state)
		}
	}
	if v.Kind != Tabled {
		return
	}
	t, start := whole.Tables[v.Table], len(x.parents)
	for _, parent := range t.Parents {
		x.parents = append(x.parents, x.local[parent]-1)
		p.Variables[x.local[parent]-1].parent = true
	}
	t.Parents = x.parents[start:]
	own.Table, p.Tables = int32(len(p.Tables)), append(p.Tables, t)
}

func (x *Extractor) copyRule(r *Rule, head int32) {
	p := &x.part
	p.addRule(head, r.Weight, r.Source, x.partition.program.Body(r)...)
	body := p.Body(&p.Rules[len(p.Rules)-1])
	for i, l := range body {
		body[i] = x.rename(l)
	}
	if len(body) > 1 {
		slices.Sort(body)
	}
}

func (x *Extractor) rename(l Literal) Literal {
	whole := x.partition.program
	owner := whole.Owner[l.Atom()]
	return l + Derived(x.part.Variables[x.local[owner]-1].First-whole.Variables[owner].First)
}

// Clone returns a copy of p that shares only the tape and the weights of the tables.
func (p *Program) Clone() *Program {
	tables := slices.Clone(p.Tables)
	for i := range tables {
		tables[i].Parents = slices.Clone(tables[i].Parents)
	}
	return &Program{
		slices.Clone(p.Variables), slices.Clone(p.Owner), slices.Clone(p.Rules), tables,
		slices.Clone(p.Targets), p.Tape, slices.Clone(p.literals), slices.Clone(p.firstRule),
	}
}
