package parser

import (
	"github.com/bko/bko/dl"
)

// A claimForm is what a claim turns out to be once its parentheses are off.
type claimForm uint8

const (
	atomForm       claimForm = iota // rex in Dog
	axiomForm                       // Dog subClassOf Pet
	expressionForm                  // Dog
	listForm                        // (rex in Dog, tom in Cat)
	// eitherForm is `sensor value 42`: a link, or a class where the rule is written in short.
	eitherForm
)

// A claim is a claimNode seen through the parentheses and `not`s around it.
type claim struct {
	*claimNode
	form    claimForm
	negated bool
	list    *claimsNode // of a listForm
}

func (b *builder) classify(node *claimNode) claim {
	switch {
	case node.Left == nil:
		return claim{claimNode: node, form: axiomForm}
	case node.Tail != nil && node.Tail.Role == nil && b.tokens[node.Tail.Pos.Offset].kind == infixToken, node.Tail != nil && node.Tail.Chain != nil:
		return claim{claimNode: node, form: axiomForm}
	case node.Tail != nil:
		return claim{claimNode: node, form: atomForm}
	}
	inner, negated := node.Left.peel()
	switch {
	case inner == nil:
	case inner.Group != nil && inner.Restriction == nil && inner.Group.only() == nil:
		return claim{node, listForm, negated, inner.Group}
	case inner.Group != nil && inner.Restriction == nil && inner.Group.only().expression() == nil:
		enclosed := b.classify(inner.Group.only())
		enclosed.negated = enclosed.negated != negated
		return enclosed
	case inner.Term != nil && inner.Facets == nil && inner.Restriction != nil && inner.Restriction.Filler == nil &&
		b.tokens[inner.Restriction.Pos.Offset].key != "Self":
		return claim{claimNode: node, form: eitherForm}
	}
	return claim{claimNode: node, form: expressionForm}
}

// flatten appends the claims of a conjunction, whatever parentheses group them.
func (b *builder) flatten(claims []claim, node *claimNode) []claim {
	c := b.classify(node)
	if c.form != listForm || c.negated || c.list.Arrow || len(c.list.List) == 0 {
		return append(claims, c)
	}
	for i := range c.list.List {
		claims = b.flatten(claims, &c.list.List[i])
	}
	return claims
}

// atom builds a claim that has to be a membership, a link, a state or a comparison.
func (b *builder) atom(c claim) dl.Atom {
	switch c.form {
	case axiomForm:
		b.fail(c.Pos.Offset, "an axiom cannot be part of a rule; write it alone, or as `P(Dog subClassOf Pet) = 0.6`")
		return dl.Atom{}
	case listForm:
		b.fail(c.Pos.Offset, "one statement is needed here")
		return dl.Atom{}
	case expressionForm:
		b.fail(c.Pos.Offset, "this is not a statement; statements look like `rex in Dog`, `ann owns rex` or `Dog subClassOf Pet`")
		return dl.Atom{}
	}
	subject, negated := c.Left.peel()
	var a dl.Atom
	switch {
	case c.form == eitherForm:
		role := subject.Restriction.Pos.Offset
		a = b.link(subject.Term.index(), b.name(role, asRole), role+1)
	case subject.isTerm():
		a = b.relation(subject.Term.index(), c.Tail)
	default:
		b.fail(c.Pos.Offset, "a statement is about one individual or variable; put commas between statements")
	}
	a.Negated = a.Negated != (negated != c.negated)
	return a
}

func (b *builder) relation(subject int, tail *tailNode) (a dl.Atom) {
	operator := tail.Pos.Offset
	switch {
	case tail.Compare != nil:
		return b.equation(subject, operator, tail.Compare.index())
	case tail.Class != nil:
		a = dl.Member(b.individual(subject), b.class(tail.Class, asClass))
	case b.tokens[tail.Role.Pos.Offset].key == "sameAs":
		a = dl.Link(b.individual(subject), dl.SameAs, b.individual(tail.Object.index()))
	case b.tokens[tail.Role.Pos.Offset].key == "differentFrom":
		a = dl.Link(b.individual(subject), dl.SameAs, b.individual(tail.Object.index())).Negation()
	default:
		a = b.link(subject, b.role(tail.Role), tail.Object.index())
	}
	if b.tokens[operator].key == "not" {
		return a.Negation()
	}
	return a
}

func (b *builder) link(subject int, role dl.Term, object int) dl.Atom {
	a := dl.Link(b.individual(subject), role, b.literal(object))
	switch t := &b.tokens[object]; {
	case b.resolver == nil, t.kind == variableToken, t.kind == blankToken, t.kind == iriToken:
	case a.Object == dl.None && b.resolver.ready().takesValues(role):
		a.Object = b.terms.Literal(normalize(t.text), dl.XSD+"string")
	case canBeName(b.terms, a.Object) && b.resolver.ready().takesIndividuals(role) && !b.hasSuffix(object):
		a.Object = dl.None
	}
	if a.Object == dl.None {
		a.Object = b.individual(object)
	} else if !b.hasSuffix(object) {
		b.values = append(b.values, valueToken{a.Object, object})
	}
	return a
}

// equation builds `Weather = rain` or `?age >= 18`.
func (b *builder) equation(left, operator, right int) dl.Atom {
	predicate := b.comparison(operator)
	if predicate == dl.Equal || predicate == dl.NotEqual {
		if b.namesState(left, operator, right) {
			a := dl.State(b.word(left), b.word(right))
			a.Negated = predicate == dl.NotEqual
			return a
		}
		return dl.Link(b.object(left), predicate, b.object(right))
	}
	operand := func(i int) dl.Term {
		t := b.object(i)
		if kind := b.terms.Kind(t); kind != dl.Variable && kind != dl.Literal {
			b.fail(i, "`%s` compares ?variables, numbers and strings in double quotes, as in `?x age ?a, ?a >= 18`", b.tokens[operator].text)
		}
		return t
	}
	return dl.Link(operand(left), predicate, operand(right))
}

// namesState tells a named variable's state from a comparison for equality.
func (b *builder) namesState(left, operator, right int) bool {
	isPlainEquals := b.tokens[operator].key == "="
	if b.tokens[left].kind != variableToken {
		return isPlainEquals || b.tokens[right].kind != variableToken && b.tokens[left].kind != numberToken && !b.hasSuffix(left)
	}
	return b.asking && isPlainEquals && !b.bound[b.tokens[left].text]
}

// member builds a class that stands for `?x in` that class.
func (b *builder) member(c claim) dl.Atom {
	a := dl.Member(b.terms.Variable("x"), b.class(c.Left, asClass))
	if b.terms.Kind(a.Object) == dl.Not {
		a.Object, a.Negated = b.terms.Args(a.Object)[0], true
	}
	return a
}

func (b *builder) axiom(c claim) dl.Axiom {
	if c.Left == nil {
		return b.prefixAxiom(c.claimNode)
	}
	left := func(as use) dl.Term { return b.argument(&claimNode{Left: c.Left}, 0, as) }
	if c.Tail.Chain != nil {
		args := []dl.Term{left(asRole)}
		for i := range c.Tail.Chain {
			args = append(args, b.role(&c.Tail.Chain[i]))
		}
		return dl.Axiom{Kind: dl.SubRole, Args: args}
	}
	kind := axiomKind(b.tokens[c.Tail.Pos.Offset].key)
	args := append(make([]dl.Term, 0, 2), left(argumentUse(kind, 0)))
	right := []claimNode{{Left: c.Tail.Class}}
	if p := c.Tail.Class.only(); (kind == dl.HasKey || kind == dl.DisjointUnion) && p != nil && p.Group != nil && p.Restriction == nil && !p.Group.Arrow {
		right = p.Group.List
	}
	for i := range right {
		args = append(args, b.argument(&right[i], 0, argumentUse(kind, 1)))
	}
	if len(args) < 2 {
		b.fail(c.Tail.Class.index(), "this list is empty")
	}
	return dl.Axiom{Kind: kind, Args: args}
}

// prefixAxiom builds `transitive partOf` or `disjointClasses(A, B, C)`.
func (b *builder) prefixAxiom(c *claimNode) dl.Axiom {
	a := dl.Axiom{Kind: axiomKind(b.tokens[c.Pos.Offset].key)}
	if c.Role != nil {
		a.Args = []dl.Term{b.role(c.Role)}
		return a
	}
	if len(c.Arguments.List) < 2 || c.Arguments.Arrow {
		b.fail(c.Pos.Offset, "`%s` needs two or more items with commas between them", a.Kind.Keyword())
	}
	for i := range c.Arguments.List {
		item := &c.Arguments.List[i]
		if a.Kind != dl.DifferentIndividuals {
			a.Args = append(a.Args, b.argument(item, 0, argumentUse(a.Kind, i)))
		} else if u := item.expression(); u != nil && u.only().isTerm() && b.tokens[u.index()].kind != variableToken {
			a.Args = append(a.Args, b.individual(u.index()))
		} else {
			b.fail(item.Pos.Offset, "the name of an individual is needed here")
		}
	}
	return a
}

func (b *builder) implication(node *claimsNode) dl.Axiom {
	atoms := func(nodes []claimNode) (atoms []dl.Atom) {
		for i := range nodes {
			for _, c := range b.flatten(nil, &nodes[i]) {
				atoms = append(atoms, b.atom(c))
			}
		}
		return atoms
	}
	if len(node.List)+len(node.Head) == 0 {
		b.fail(node.Pos.Offset, "`->` needs conditions before it, or conclusions after it")
	}
	return dl.Axiom{Kind: dl.Implication, Body: atoms(node.List), Head: atoms(node.Head)}
}
