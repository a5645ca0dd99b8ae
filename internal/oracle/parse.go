package oracle

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// Parse reads a case as [Case.String] prints it. That is a small part of the
// rule language, with bare words for names.
func Parse(text string) (Case, error) {
	var c Case
	spaced := strings.NewReplacer("(", " ( ", ")", " ) ", ",", " , ").Replace(text)
	for line := range strings.Lines(spaced) {
		p := lineParser{words: strings.Fields(line)}
		switch {
		case len(p.words) == 0:
		case p.accept("#", "ask"):
			c.Questions = append(c.Questions, p.question())
		case p.accept("#", "given"):
			c.Given = append(c.Given, p.atom())
		case p.accept("#", "assume"):
			c.Assume = append(c.Assume, p.atom())
		default:
			p.statement(&c.Model)
		}
		if p.failed || len(p.words) > 0 {
			return Case{}, fmt.Errorf("cannot read %q", strings.TrimSpace(line))
		}
	}
	return c, nil
}

type lineParser struct {
	words  []string
	failed bool
}

// operands spells out what stands around each axiom's keyword: r for a role, c for a class.
func operands(keyword string) (left, right string) {
	switch keyword {
	case "subClassOf", "equivalentTo", "disjointWith":
		return "c", "c"
	case "domain", "range":
		return "r", "c"
	case "subPropertyOf", "inverseOf":
		return "r", "r"
	case "transitive", "symmetric", "functional":
		return "", "r"
	}
	return "", ""
}

func isAxiomKeyword(word string) bool {
	_, right := operands(word)
	return right != ""
}

func (p *lineParser) accept(words ...string) bool {
	found := len(p.words) >= len(words) && slices.Equal(p.words[:len(words)], words)
	if found {
		p.words = p.words[len(words):]
	}
	return found
}

func (p *lineParser) expect(words ...string) { p.failed = !p.accept(words...) || p.failed }

func (p *lineParser) peek(ahead int) string {
	if ahead >= len(p.words) {
		return ""
	}
	return p.words[ahead]
}

func (p *lineParser) name() string {
	word := p.peek(0)
	letters := strings.TrimPrefix(word, "?")
	reserved := isAxiomKeyword(word) || slices.Contains([]string{in, "not", "and", "some", "only", "value", "inverse"}, word)
	p.failed = p.failed || reserved || letters == "" || strings.ContainsFunc(letters, func(r rune) bool { return !unicode.IsLetter(r) })
	p.expect(word)
	return word
}

func (p *lineParser) statement(m *Model) {
	bare := !p.accept("P", "(")
	if at := slices.IndexFunc(p.words, isAxiomKeyword); at >= 0 {
		a := p.axiom(p.words[at])
		a.P = p.probability(bare)
		m.Axioms = append(m.Axioms, a)
		return
	}
	r := Rule{Conclusion: p.atom(), Bare: bare}
	if !bare && p.accept("|") {
		r.Conditions = p.atoms()
	}
	r.P = p.probability(bare)
	m.Rules = append(m.Rules, r)
}

func (p *lineParser) probability(bare bool) float64 {
	if bare {
		return 1
	}
	p.expect(")", "=")
	number, err := strconv.ParseFloat(p.peek(0), 64)
	p.failed = p.failed || err != nil
	p.expect(p.peek(0))
	return number
}

func (p *lineParser) question() Question {
	if p.peek(1) != "subClassOf" {
		return Question{Atoms: p.atoms()}
	}
	class := p.name()
	p.expect("subClassOf")
	return Question{Class: class, Superclass: p.name()}
}

func (p *lineParser) atoms() []Atom {
	atoms := []Atom{p.atom()}
	for p.accept(",") {
		atoms = append(atoms, p.atom())
	}
	return atoms
}

func (p *lineParser) atom() Atom {
	if p.accept("not") {
		return Atom{Subject: p.name(), Predicate: p.name(), Object: p.name(), Negated: true}
	}
	a := Atom{Subject: p.name()}
	switch {
	case p.accept("not", in):
		a.Predicate, a.Negated = in, true
	case p.accept(in):
		a.Predicate = in
	case p.accept(is):
		a.Predicate = is
	default:
		a.Predicate = p.name()
	}
	a.Object = p.name()
	return a
}

func (p *lineParser) axiom(keyword string) Axiom {
	a := Axiom{Keyword: keyword}
	operand := func(kind string) {
		switch kind {
		case "c":
			a.Classes = append(a.Classes, p.class())
		case "r":
			a.Roles = append(a.Roles, p.role())
		}
	}
	left, right := operands(keyword)
	operand(left)
	for keyword == "subPropertyOf" && p.accept("o") {
		operand(left)
	}
	p.expect(keyword)
	operand(right)
	return a
}

func (p *lineParser) role() Role {
	inverse := p.accept("inverse")
	return Role{p.name(), inverse}
}

func (p *lineParser) class() Class {
	parts := []Class{p.primary()}
	for p.accept("and") {
		parts = append(parts, p.primary())
	}
	if len(parts) == 1 {
		return parts[0]
	}
	return Class{Operator: "and", Operands: parts}
}

func (p *lineParser) primary() Class {
	switch {
	case p.accept("("):
		defer p.expect(")")
		return p.class()
	case p.accept("not"):
		return Class{Operator: "not", Operands: []Class{p.primary()}}
	}
	role := p.role()
	if p.accept("value") {
		return Class{Operator: "value", Role: role, Name: p.name()}
	}
	for _, operator := range []string{"some", "only"} {
		if p.accept(operator) {
			return Class{Operator: operator, Role: role, Operands: []Class{p.primary()}}
		}
	}
	p.failed = p.failed || role.Inverse
	return Class{Name: role.Name}
}
