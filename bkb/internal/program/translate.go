package program

import (
	"slices"

	"github.com/bko/bko/bkb"
	"github.com/bko/bko/bkb/internal/tape"
)

// A Question says what a program is made for.
type Question struct {
	Targets, Given []bkb.INode
	// Derivatives gives the program a tape, whose inputs are the weights of
	// the S-nodes and then those of the tables.
	Derivatives bool
}

// Translate returns the program for a question, without what neither the
// question nor a contradiction depends on. Its targets match those of q.
func Translate(kb *bkb.BKB, q Question) (*Program, error) {
	if err := check(kb, q); err != nil {
		return nil, err
	}
	t := newTranslator(kb, q)
	for v := range bkb.Variable(kb.NumVariables()) {
		t.addVariable(v)
	}
	t.addTables()
	for index := range kb.NumSNodes() {
		t.addSNode(index)
	}
	t.addBackwardClashes()
	for _, i := range q.Given {
		t.p.addRule(Evidence, 1, tape.One, t.nodes[i].literal.Not())
	}
	for _, i := range q.Targets {
		t.p.Targets = append(t.p.Targets, t.nodes[i].literal)
	}
	t.p.rewrite(nil)
	t.p.prune()
	if t.backReference {
		t.p.expandCyclicTables()
	}
	if t.exceptions {
		if err := t.p.checkStratified(kb); err != nil {
			return nil, err
		}
	}
	return t.p, nil
}

// A node is what an I-node becomes.
type node struct {
	literal           Literal // what its users read
	drawn             int32   // the head of its uncertain rules
	certain, doubtful bool    // it has such rules
	tabled, parent    bool    // for the first I-node: its variable has a table, or is in one
}

type translator struct {
	kb    *bkb.BKB
	p     *Program
	nodes []node // by I-node
	// nextSource numbers the constraints that no S-node stands for.
	nextSource tape.Ref
	body       []Literal

	exceptions    bool // some rule has one
	backReference bool // some table may depend on itself
}

func newTranslator(kb *bkb.BKB, q Question) *translator {
	p := &Program{
		Variables: make([]Variable, 0, kb.NumVariables()),
		Owner:     make([]int32, 0, kb.NumINodes()),
		Rules:     make([]Rule, 0, kb.NumSNodes()+len(q.Given)),
		Tables:    make([]Table, 0, len(kb.Tables())),
		Targets:   make([]Literal, 0, len(q.Targets)),
		literals:  make([]Literal, 0, kb.NumSNodes()+len(q.Given)),
	}
	t := &translator{kb: kb, p: p, nodes: make([]node, kb.NumINodes()), nextSource: tape.Input(kb.NumSNodes())}
	if q.Derivatives {
		p.Tape = weightTape(kb)
	}
	for index := range kb.NumSNodes() {
		if s := kb.SNode(index); s.Head != bkb.Contradiction && t.counts(s) {
			n := &t.nodes[s.Head]
			n.certain, n.doubtful = n.certain || s.Weight == 1, n.doubtful || s.Weight < 1
		}
	}
	for _, table := range kb.Tables() {
		t.nextSource += tape.Ref(len(table.Weights))
		t.nodes[kb.INode(table.Variable, 0)].tabled = true
		for _, parent := range table.Parents {
			t.nodes[kb.INode(parent, 0)].parent = true
		}
	}
	return t
}

func weightTape(kb *bkb.BKB) *tape.Tape {
	inputs := tape.Inputs(nil)
	for index := range kb.NumSNodes() {
		inputs = append(inputs, kb.SNode(index).Weight)
	}
	for _, table := range kb.Tables() {
		inputs = append(inputs, table.Weights...)
	}
	return tape.New(inputs)
}

func (t *translator) counts(s bkb.SNode) bool { return s.Weight > 0 || t.p.Tape != nil }

func (t *translator) forbid(body ...Literal) {
	t.p.addRule(Contradiction, 1, t.nextSource, body...)
	if t.p.Tape != nil {
		t.p.Tape.Constant(1)
	}
	t.nextSource++
}

func (t *translator) addVariable(v bkb.Variable) {
	nodes := t.nodes[t.kb.INode(v, 0):][:t.kb.NumStates(v)]
	if t.kb.Kind(v) != bkb.Categorical {
		t.addSides(v, &nodes[0], &nodes[1])
		return
	}
	if len(nodes) == 0 {
		return
	}
	first := t.p.addVariable(Choice, int32(len(nodes)), v)
	t.p.VariableOf(first).parent = nodes[0].parent
	for state := range nodes {
		nodes[state].drawn = first + int32(state)
		nodes[state].literal = Derived(nodes[state].drawn)
	}
	if assumed, ok := t.kb.Assumed(v); ok {
		t.assume(v, nodes, t.kb.State(assumed))
	}
}

// assume keeps the variable's draw only to forbid its other states. Users read a second variable, which is certain.
func (t *translator) assume(v bkb.Variable, nodes []node, assumed int) {
	first := t.p.addVariable(Choice, int32(len(nodes)), v)
	t.p.VariableOf(first).parent = nodes[0].parent
	t.p.addRule(first+int32(assumed), 1, tape.One)
	for state := range nodes {
		if state != assumed {
			t.forbid(nodes[state].literal)
		}
		nodes[state].literal = Derived(first + int32(state))
	}
}

// addSides makes a Gate of each side. Only uncertain rules use the draw, so
// only where both sides have some do those meet, in a Pair.
func (t *translator) addSides(v bkb.Variable, yes, no *node) {
	yes.literal, no.literal = Never, Never
	paired := yes.doubtful && no.doubtful
	if paired {
		yes.drawn = t.p.addVariable(Pair, 2, v)
		no.drawn = yes.drawn + 1
	}
	clashes := t.kb.Kind(v) == bkb.Boolean && (yes.certain || yes.doubtful) && no.doubtful
	for _, n := range [...]*node{yes, no} {
		if !n.certain && !n.doubtful {
			continue
		}
		if !paired {
			n.drawn = t.p.addVariable(Gate, 1, v)
		}
		n.literal = Derived(n.drawn)
		if n.certain && (paired || clashes && n == no) {
			gate := t.p.addVariable(Gate, 1, v)
			t.p.addRule(gate, 1, tape.One, n.literal)
			n.literal = Derived(gate)
		}
	}
	if clashes {
		t.forbid(yes.literal, Derived(no.drawn))
	}
}

func (t *translator) addTables() {
	source := tape.Input(t.kb.NumSNodes())
	var parents []int32
	for _, table := range t.kb.Tables() {
		owner := t.p.Owner[t.nodes[t.kb.INode(table.Variable, 0)].drawn]
		start := len(parents)
		for _, parent := range table.Parents {
			first := t.nodes[t.kb.INode(parent, 0)]
			parents = append(parents, t.p.Owner[first.literal.Atom()])
			t.backReference = t.backReference || parent >= table.Variable || !first.tabled
		}
		t.p.Variables[owner].Kind, t.p.Variables[owner].Table = Tabled, int32(len(t.p.Tables))
		t.p.Tables = append(t.p.Tables, Table{slices.Clip(parents[start:]), table.Weights, source})
		source += tape.Ref(len(table.Weights))
	}
}

func (t *translator) addSNode(index int) {
	s := t.kb.SNode(index)
	if !t.counts(s) {
		return
	}
	head := Contradiction
	if s.Head != bkb.Contradiction {
		n := &t.nodes[s.Head]
		if head = n.drawn; s.Weight == 1 && t.kb.Kind(t.kb.Variable(s.Head)) != bkb.Categorical {
			head = n.literal.Atom()
		}
	}
	t.exceptions = t.exceptions || len(s.Unless) > 0
	t.p.addRule(head, s.Weight, tape.Input(index), t.conditions(s)...)
}

// conditions returns the body of s, which is valid until the next call.
func (t *translator) conditions(s bkb.SNode) []Literal {
	t.body = t.body[:0]
	for _, i := range s.Tail {
		t.body = append(t.body, t.nodes[i].literal)
	}
	for _, i := range s.Unless {
		t.body = append(t.body, t.nodes[i].literal.Not())
	}
	return t.body
}

// expandCyclicTables replaces each table that depends on itself by its rules.
func (p *Program) expandCyclicTables() {
	parents := p.Parents()
	cycles := parents.Components()
	before := len(p.Rules)
	for i := range int32(len(p.Variables)) {
		if v := &p.Variables[i]; v.Kind == Tabled && (cycles.OnCycle(i) || slices.Contains(parents.At(i), i)) {
			p.expandTable(v)
		}
	}
	if len(p.Rules) > before {
		p.rewrite(nil)
	}
}

func (p *Program) expandTable(v *Variable) {
	t := p.Tables[v.Table]
	v.Kind = Choice
	body := make([]Literal, len(t.Parents))
	for entry, weight := range t.Weights {
		row := int32(entry) / v.Atoms
		for i, parent := range slices.Backward(t.Parents) {
			body[i] = Derived(p.Variables[parent].First + row%p.Variables[parent].Atoms)
			row /= p.Variables[parent].Atoms
		}
		if weight > 0 || p.Tape != nil {
			p.addRule(v.First+int32(entry)%v.Atoms, weight, t.Source+tape.Ref(entry), body...)
		}
	}
}

func (p *Program) checkStratified(kb *bkb.BKB) error {
	recursion := p.Recursion()
	for i := range p.FirstConstraint() {
		r := &p.Rules[i]
		for _, l := range p.Body(r) {
			if l.Negated() && recursion.Of[l.Atom()] == recursion.Of[r.Head] {
				return selfExceptionError(kb, p.VariableOf(r.Head).Origin, p.VariableOf(l.Atom()).Origin)
			}
		}
	}
	return nil
}

func selfExceptionError(kb *bkb.BKB, head, exception bkb.Variable) error {
	return &bkb.ExceptionError{Head: head, Exception: exception, Name: kb.Name}
}
