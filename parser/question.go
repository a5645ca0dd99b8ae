package parser

import (
	"strconv"
	"strings"

	"github.com/bko/bko/bko"
	"github.com/bko/bko/dl"
)

// Question reads a question, an observation or an assumption as a conjunction
// of atoms. It interns into terms, a fork of the ontology's, where a name that
// finds nothing becomes a Word.
//
//	rex in Pet, ?x owns rex   variables may also stand for classes and roles
//	Dog subClassOf Pet        {Dog, dl.SubClassOf, Pet}; equivalentTo and disjointWith become such atoms too
//	Weather                   Weather = ?state
//	Dog and Calm              ?x in Dog and Calm, as is a class alone
//	Weather != rain           the negation of Weather = rain
func (r *Resolver) Question(text string, terms *dl.Terms) ([]dl.Atom, error) {
	text = strings.TrimRight(strings.TrimFunc(text, isSpace), "? ")
	if a, ok := r.unquotedState(text, terms); ok {
		return []dl.Atom{a}, nil
	}
	tokens := new(lexer).lex(text, 0)
	if len(tokens) == 1 {
		return nil, &bko.Error{Message: "the question is empty; questions look like `rex in Pet` or `?x in Pet`"}
	}
	q := questionBuilder{builder: builder{terms: terms, tokens: tokens, resolver: r, shared: r.o.Prefixes, asking: true, bound: map[string]bool{}}}
	for i, t := range tokens {
		if t.kind == variableToken && tokens[i+1].key != "=" {
			q.bound[t.text] = true
		}
	}
	if parsed := parseStatement(tokens); parsed.failed() {
		q.fail(parsed.unexpected, "%s", explain(text, tokens, parsed))
	} else {
		q.question(parsed.statement)
	}
	if q.fault != nil {
		return nil, errorIn(bko.Position{}, text, tokens[q.fault.token].start, q.fault.message)
	}
	return q.atoms, nil
}

// unquotedState reads `[W] pH Level = Less than 6.0`, as a shell leaves it, if
// the ontology has such a variable.
func (r *Resolver) unquotedState(text string, terms *dl.Terms) (dl.Atom, bool) {
	word := func(text string, as use) dl.Term {
		t := r.o.Terms.Find(dl.Word, normalize(strings.TrimFunc(text, isSpace)))
		if t == dl.None || r.ready().of(t)&as == 0 {
			return dl.None
		}
		return t
	}
	if variable := word(text, asVariable); variable != dl.None {
		return dl.State(variable, terms.Variable("state")), true
	}
	if name, state, ok := strings.Cut(text, "="); ok {
		a := dl.State(word(name, asVariable), word(state, asState))
		return a, a.Subject != dl.None && a.Object != dl.None
	}
	return dl.Atom{}, false
}

type questionBuilder struct {
	builder
	atoms  []dl.Atom
	states int // how many ?state variables were made up
}

func (q *questionBuilder) question(node *statementNode) {
	claims := node.Claims
	if rule := node.Rule; rule != nil {
		claims = &rule.Subject
		if rule.Chance != nil {
			q.fail(rule.Chance[0].Pos.Offset, "a probability cannot be given here")
		} else if rule.Conditions != nil {
			q.fail(rule.Conditions[0].Claim.Pos.Offset, "give the conditions as evidence, apart from the question")
		}
	}
	if claims.Arrow || len(claims.List) == 0 {
		q.fail(claims.Pos.Offset, "this cannot be asked; questions look like `rex in Pet` or `Dog subClassOf Pet`")
	}
	for i := range claims.List {
		for _, c := range q.flatten(nil, &claims.List[i]) {
			switch c.form {
			case axiomForm:
				q.subsumptions(c)
			case expressionForm:
				q.atoms = append(q.atoms, q.alone(c))
			default:
				q.atoms = append(q.atoms, q.atom(c))
			}
		}
	}
}

// alone builds a question that is only a named variable or a class.
func (q *questionBuilder) alone(c claim) dl.Atom {
	p, negated := c.Left.peel()
	if !p.isTerm() || negated {
		return q.member(c)
	}
	if t := &q.tokens[p.Term.index()]; t.kind != variableToken {
		census := q.resolver.ready()
		class, _ := q.resolver.find(q.terms, t.text, asClass)
		isVariable := census.of(q.terms.Find(dl.Word, normalize(t.text)))&asVariable != 0
		if !isVariable && (t.kind == iriToken || class == dl.None || census.of(class).fits(asClass)) {
			return q.member(c)
		}
	}
	state := "state"
	if q.states++; q.states > 1 {
		state += strconv.Itoa(q.states)
	}
	return dl.State(q.word(p.Term.index()), q.terms.Variable(state))
}

func (q *questionBuilder) subsumptions(c claim) {
	var kind dl.AxiomKind
	if c.Left != nil && c.Tail.Class != nil {
		kind = axiomKind(q.tokens[c.Tail.Pos.Offset].key)
	}
	if c.Left == nil || c.Tail.Class == nil || kind > dl.DisjointClasses || c.negated && kind == dl.EquivalentClasses {
		q.fail(c.Pos.Offset, "of axioms, only subClassOf, equivalentTo and disjointWith between classes can be asked")
		return
	}
	a := dl.Atom{Subject: q.class(c.Left, asClass), Predicate: dl.SubClassOf, Object: q.class(c.Tail.Class, asClass), Negated: c.negated}
	switch kind {
	case dl.DisjointClasses:
		a.Object = q.terms.Expression(dl.Not, q.noVariable(c.Tail.Class.only(), a.Object))
	case dl.EquivalentClasses:
		q.atoms = append(q.atoms, a)
		a.Subject, a.Object = a.Object, a.Subject
	}
	q.atoms = append(q.atoms, a)
}
