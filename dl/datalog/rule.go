package datalog

import "github.com/bko/bko/dl"

// Var returns the i-th variable of a rule. Variables are negative terms, and
// may stand for a subject or an object.
func Var(i int) dl.Term { return dl.Term(-1 - i) }

// IsVar reports whether t is a rule's variable.
func IsVar(t dl.Term) bool { return t < 0 }

// A Rule concludes its head wherever its body holds. Every variable of the head
// occurs in the body. A rule must not change once it is added.
type Rule struct {
	Head dl.Atom
	Body []dl.Atom
	// Test, if set, must accept a match for it to count.
	Test func(*Match) bool
	// Action, if set, is called in place of concluding a head, at least once
	// for each match. It must not add to the program.
	Action func(*Match)
	Warrant
	// Mode and Names, the written name of each variable, are the caller's to use.
	Mode  uint8
	Names []dl.Term

	relations []*relation // by body atom
	variables int
}

// Add adds a rule and applies it to the facts so far.
func (p *Program) Add(rule *Rule) {
	p.prepare(rule)
	if rule.Action == nil {
		p.addTrigger(p.relation(rule.Head).heads.at(rule.Head), trigger{rule, theHead})
	}
	for i, condition := range rule.Body {
		p.addTrigger(rule.relations[i].triggers.at(condition), trigger{rule, i})
	}
	m := p.newMatch(rule, p.fire)
	m.extend(0)
	p.release(m)
}

func (p *Program) prepare(rule *Rule) {
	rule.relations, rule.variables = make([]*relation, len(rule.Body)), len(rule.Names)
	for i, a := range rule.Body {
		rule.relations[i] = p.relation(a)
		rule.variables = max(rule.variables, int(-a.Subject), int(-a.Object))
	}
}

// Solve calls visit for each way in which all the atoms hold.
func (p *Program) Solve(atoms []dl.Atom, visit func(*Match)) {
	rule := &Rule{Body: atoms}
	p.prepare(rule)
	m := p.newMatch(rule, visit)
	m.extend(0)
	p.release(m)
}

// Derivations calls visit for each rule instance that concludes a ground atom.
func (p *Program) Derivations(a dl.Atom, visit func(*Match)) {
	r := p.relations.get(predicateOf(a))
	if r == nil {
		return
	}
	p.tryMatching(&r.heads, a, func(heads []trigger) {
		for _, t := range heads {
			m := p.newMatch(t.rule, visit)
			if m.bind(t.rule.Head, a) {
				m.extend(0)
			}
			p.release(m)
		}
	})
}

// Consequences calls visit for each instance of an accepted rule that has the
// ground atom as a condition and whose other conditions are facts. The atom
// itself need not be one; [Match.Trigger] says which condition it is.
func (p *Program) Consequences(a dl.Atom, accept func(*Rule) bool, visit func(*Match)) {
	p.trigger(a, p.Find(a), accept, visit)
}

// A patternIndex files things under the constants of an atom with variables.
type patternIndex[T any] struct {
	// One table for each choice of which of subject and object are constants.
	byConstants [4]table[*T]
}

func (x *patternIndex[T]) at(pattern dl.Atom) *T {
	subject, object := max(pattern.Subject, dl.None), max(pattern.Object, dl.None)
	entry := x.byConstants[2*min(subject, 1)+min(object, 1)].at(pairOf(subject, object))
	if *entry == nil {
		*entry = new(T)
	}
	return *entry
}

// matching returns the entries, some of them nil, whose patterns fit a ground atom.
func (x *patternIndex[T]) matching(a dl.Atom) (entries [4]*T) {
	for i, key := range [4]pair{0, pairOf(dl.None, a.Object), pairOf(a.Subject, dl.None), pairOf(a.Subject, a.Object)} {
		entries[i] = x.byConstants[i].get(key)
	}
	return entries
}
