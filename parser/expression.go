package parser

import (
	"strconv"

	"github.com/bko/bko/dl"
)

// only returns the one operand of an expression without `and` or `or`, or nil.
func (u *unionNode) only() *primaryNode {
	if len(u.Operands) > 1 || len(u.Operands[0].Operands) > 1 {
		return nil
	}
	return &u.Operands[0].Operands[0]
}

func (u *unionNode) index() int { return u.Operands[0].Operands[0].Pos.Offset }

// only returns the one claim of a list, or nil.
func (c *claimsNode) only() *claimNode {
	if len(c.List) != 1 || c.Arrow {
		return nil
	}
	return &c.List[0]
}

// expression returns a claim that is no more than an expression, or nil.
func (c *claimNode) expression() *unionNode {
	if c == nil || c.Tail != nil {
		return nil
	}
	return c.Left
}

// peel takes the `not`s and parentheses off an expression. It returns nil for
// one with `and` or `or` outside all parentheses.
func (u *unionNode) peel() (inner *primaryNode, negated bool) {
	for inner = u.only(); inner != nil && inner.Restriction == nil; {
		if inner.Not != nil {
			inner, negated = inner.Not, !negated
			continue
		}
		if inner.Group == nil {
			break
		}
		enclosed := inner.Group.only().expression()
		if enclosed == nil || enclosed.only() == nil {
			break
		}
		inner = enclosed.only()
	}
	return inner, negated
}

// isTerm reports whether p is a single name, value or variable.
func (p *primaryNode) isTerm() bool {
	return p != nil && p.Term != nil && p.Restriction == nil && p.Facets == nil
}

// class builds a class expression or a data range. A name in it is taken as the given use.
func (b *builder) class(u *unionNode, as use) dl.Term {
	if p := u.only(); p != nil {
		return b.primary(p, as)
	}
	as &^= asRole
	alternatives := make([]dl.Term, len(u.Operands))
	for i, intersection := range u.Operands {
		operands := make([]dl.Term, len(intersection.Operands))
		for j := range operands {
			operands[j] = b.operand(&intersection.Operands[j], as)
		}
		alternatives[i] = b.terms.Expression(dl.And, operands...)
	}
	return b.terms.Expression(dl.Or, alternatives...)
}

// operand is primary for a part of an expression, where no variable may stand.
func (b *builder) operand(p *primaryNode, as use) dl.Term {
	return b.noVariable(p, b.primary(p, as))
}

func (b *builder) noVariable(p *primaryNode, t dl.Term) dl.Term {
	if b.terms.Kind(t) == dl.Variable {
		return b.fail(p.Pos.Offset, "a variable cannot stand inside a class expression")
	}
	return t
}

func (b *builder) primary(p *primaryNode, as use) dl.Term {
	switch {
	case p.Restriction == nil:
		return b.atomic(p, as)
	case as&asClass == 0:
		return b.fail(p.Pos.Offset, "this is a class, but a role is needed here")
	}
	return b.restriction(b.noVariable(p, b.atomic(p, asRole)), p.Restriction)
}

// atomic builds a primary less its restriction.
func (b *builder) atomic(p *primaryNode, as use) dl.Term {
	at := p.Pos.Offset
	switch {
	case p.Group != nil:
		return b.argument(p.Group.only(), at, as)
	case p.Inverse != nil && as&asRole == 0:
		return b.fail(at, "this is a role, but a class is needed here; write `inverse owns some Person`")
	case p.Inverse != nil:
		return b.terms.Expression(dl.Inverse, b.role(p.Inverse))
	case p.Term != nil && p.Facets == nil:
		if t := &b.tokens[at]; as&asDatatype != 0 && t.kind == wordToken && isDatatypeWord(t.text) {
			return b.terms.IRI(dl.XSD + t.text)
		}
		return b.name(at, as)
	case as&asClass == 0:
		return b.fail(at, "this is a class, but a role is needed here")
	case p.Not != nil:
		return b.terms.Expression(dl.Not, b.operand(p.Not, as&^asRole))
	case p.Facets != nil:
		return b.restrictedDatatype(p)
	}
	members := make([]dl.Term, len(p.Members))
	for i := range members {
		members[i] = b.constant(p.Members[i].index())
	}
	return b.terms.Expression(dl.OneOf, members...)
}

// argument builds a claim that has to be a class or a role; at is where to point if it is nil.
func (b *builder) argument(c *claimNode, at int, as use) dl.Term {
	u := c.expression()
	switch {
	case u == nil && c != nil:
		return b.fail(c.Pos.Offset, "this is a statement, but a class or a role is needed here")
	case u == nil:
		return b.fail(at, "these parentheses must hold one expression; for several classes write `disjointClasses(A, B, C)` or `equivalentClasses(A, B, C)`")
	case as&asClass == 0 && u.only() == nil:
		return b.fail(u.index(), "this is a class, but a role is needed here")
	}
	return b.class(u, as)
}

// isDatatypeWord holds for the datatypes that need no prefix as a range or a filler.
func isDatatypeWord(word string) bool {
	switch word {
	case "integer", "decimal", "float", "double", "string", "boolean", "dateTime":
		return true
	}
	return false
}

func (b *builder) restriction(role dl.Term, r *restrictionNode) dl.Term {
	at := r.Pos.Offset
	filler := dl.Thing
	if r.Filler != nil {
		filler = b.operand(r.Filler, asClass|asDatatype)
	}
	switch kind := expressionKind(b.tokens[at].key); kind {
	case dl.Self:
		return b.terms.Expression(kind, role)
	case dl.Value:
		return b.terms.Expression(kind, role, b.constant(r.Value.index()))
	case dl.Some, dl.Only:
		return b.terms.Expression(kind, role, filler)
	default:
		n, err := strconv.ParseUint(b.tokens[at+1].text, 10, 31)
		if err != nil {
			return b.fail(at+1, "`%s` needs a whole number from 0 to 2147483647", kind.Keyword())
		}
		return b.terms.Counting(kind, int(n), role, filler)
	}
}

func (b *builder) restrictedDatatype(p *primaryNode) dl.Term {
	args := []dl.Term{b.terms.IRI(b.datatypeIRI(p.Pos.Offset))}
	for _, facet := range p.Facets {
		at := facet.Pos.Offset
		var iri string
		if b.tokens[at].kind != comparisonToken {
			iri = b.datatypeIRI(at)
		} else if iri = dl.BoundFacet(b.comparison(at)); iri == "" {
			b.fail(at, "a data range is bounded with <, <=, > or >=")
		}
		value := b.literal(facet.Value.index())
		if value == dl.None {
			b.fail(facet.Value.index(), "a facet needs a number or a string in double quotes")
		}
		args = append(args, b.terms.IRI(iri), value)
	}
	return b.terms.Expression(dl.Restricted, args...)
}

func (b *builder) comparison(i int) dl.Term {
	for predicate := dl.Less; predicate <= dl.NotEqual; predicate++ {
		if b.terms.Text(predicate) == b.tokens[i].key {
			return predicate
		}
	}
	return dl.Equal
}

func (b *builder) role(r *roleNode) dl.Term {
	switch {
	case r.Name != nil:
		return b.name(r.Name.index(), asRole)
	case b.tokens[r.Pos.Offset].key == "inverse":
		return b.terms.Expression(dl.Inverse, b.role(r.Inner))
	}
	return b.role(r.Inner)
}
