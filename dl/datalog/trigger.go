package datalog

import "github.com/bko/bko/dl"

// A trigger is a condition of a rule, waiting for facts, or its head, waiting to be asked for derivations.
type trigger struct {
	rule      *Rule
	condition int
}

const (
	// theHead stands for a trigger's condition where it is the head.
	theHead = -1
	// fewRules are quicker to try than to look up.
	fewRules = 4
)

func (t trigger) atom() dl.Atom {
	if t.condition == theHead {
		return t.rule.Head
	}
	return t.rule.Body[t.condition]
}

// A triggerSet holds the triggers with one pattern. An ontology may have
// thousands of rules over one role or class, which differ in a class that they
// require besides. Filing them under that class spares trying them all.
type triggerSet struct {
	plain               []trigger
	bySubject, byObject classTriggers
}

type classTriggers struct {
	classes []dl.Term // in the order added, for a deterministic order of firing
	byClass table[[]trigger]
}

func (p *Program) addTrigger(set *triggerSet, t trigger) {
	own, filed := t.atom(), t.rule.variables > 0 && (t.condition != theHead || len(set.plain) >= fewRules)
	for i := 0; i < len(t.rule.Body) && filed; i++ {
		other := t.rule.Body[i]
		if i == t.condition || other.Predicate != dl.In || other.Negated || !IsVar(other.Subject) || IsVar(other.Object) {
			continue
		}
		switch other.Subject {
		case own.Subject:
			p.addClassTrigger(&set.bySubject, other.Object, t)
			return
		case own.Object:
			p.addClassTrigger(&set.byObject, other.Object, t)
			return
		}
	}
	set.plain = append(set.plain, t)
	p.OnEnd(func() { set.plain = set.plain[:len(set.plain)-1] })
}

func (p *Program) addClassTrigger(c *classTriggers, class dl.Term, t trigger) {
	before := c.byClass.get(pair(class))
	if before == nil {
		c.classes = append(c.classes, class)
	}
	triggers := c.byClass.at(pair(class))
	*triggers = append(*triggers, t)
	p.OnEnd(func() {
		if *c.byClass.at(pair(class)) = before; before == nil {
			c.classes = c.classes[:len(c.classes)-1]
		}
	})
}

// trigger visits the rule instances that have the atom a, which is the fact f
// or none, as a condition.
func (p *Program) trigger(a dl.Atom, f Fact, accept func(*Rule) bool, visit func(*Match)) {
	r := p.relations.get(predicateOf(a))
	if r == nil {
		return
	}
	try := func(triggers []trigger) {
		for _, t := range triggers {
			if accept != nil && !accept(t.rule) {
				continue
			}
			m := p.newMatch(t.rule, visit)
			if m.bind(t.rule.Body[t.condition], a) {
				m.Trigger, m.Facts[t.condition] = t.condition, f
				m.order[0], m.order[t.condition] = m.order[t.condition], m.order[0]
				m.extend(1)
			}
			p.release(m)
		}
	}
	p.tryMatching(&r.triggers, a, try)
}

// tryMatching hands over the triggers that may fit a ground atom.
func (p *Program) tryMatching(index *patternIndex[triggerSet], a dl.Atom, try func([]trigger)) {
	for _, set := range index.matching(a) {
		if set != nil {
			try(set.plain)
			p.tryByClass(&set.bySubject, a.Subject, try)
			p.tryByClass(&set.byObject, a.Object, try)
		}
	}
}

// tryByClass walks the shorter of the triggers' classes and the node's.
func (p *Program) tryByClass(c *classTriggers, node dl.Term, try func([]trigger)) {
	if len(c.classes) == 0 {
		return
	}
	memberships := p.relation(dl.Member(node, dl.None)).bySubject.get(node)
	if len(c.classes) <= int(memberships.size)/2 {
		for _, class := range c.classes {
			try(c.byClass.get(pair(class)))
		}
		return
	}
	for f := memberships.head; f != 0; f = p.facts[f].nextOfSubject {
		try(c.byClass.get(pair(p.facts[f].Object)))
	}
}
