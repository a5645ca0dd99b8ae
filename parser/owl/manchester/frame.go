package manchester

import (
	"slices"

	"github.com/bko/bko/parser/owl/internal/tree"
)

// frame reads the sections about a subject, for as long as section finds one.
func (p *parser) frame(kind string, subject tree.Node, section func(subject tree.Node) bool) {
	isName := subject.Kind == tree.IRI || subject.Kind == tree.Word
	if isName {
		p.declarations = append(p.declarations, tree.New("Declaration", tree.New(kind, subject)))
	}
	for {
		if !p.section("Annotations") {
			if !section(subject) {
				return
			}
			continue
		}
		for _, a := range p.annotationList() {
			if isName && len(a.Args) == 2 {
				p.add(tree.New("AnnotationAssertion", a.Args[0], subject, a.Args[1]), nil)
			}
		}
	}
}

// each reads a section that lists axioms, each with its own annotations, if it comes next.
func (p *parser) each(keyword string, axiom func() tree.Node) bool {
	found := p.section(keyword)
	for more := found; more; more = p.Skip(",") {
		annotations := p.annotations()
		p.add(axiom(), annotations)
	}
	return found
}

// forward reads a section of axioms that have the subject first and an item second.
func (p *parser) forward(keyword, kind string, subject tree.Node, item func() tree.Node) bool {
	return p.each(keyword, func() tree.Node { return tree.New(kind, subject, item()) })
}

// backward reads a section of axioms that have an item first and the subject second.
func (p *parser) backward(keyword, kind string, subject tree.Node, item func() tree.Node) bool {
	return p.each(keyword, func() tree.Node {
		first := item()
		return tree.Node{Kind: kind, Args: []tree.Node{first, subject}, Line: first.Line}
	})
}

func (p *parser) classSection(class tree.Node) bool {
	return p.forward("SubClassOf", "SubClassOf", class, p.description) ||
		p.forward("EquivalentTo", "EquivalentClasses", class, p.description) ||
		p.forward("DisjointWith", "DisjointClasses", class, p.description) ||
		p.backward("SuperClassOf", "SubClassOf", class, p.description) ||
		p.forward("Individuals", "ClassAssertion", class, p.name) ||
		p.each("DisjointUnionOf", func() tree.Node {
			return tree.New("DisjointUnion", slices.Insert(p.list(p.description), 0, class)...)
		}) ||
		p.each("HasKey", func() tree.Node {
			args := []tree.Node{class}
			for len(args) == 1 || p.Skip(",") || !p.Done() && p.heading() == "" {
				args = append(args, p.property())
			}
			return tree.New("HasKey", args...)
		})
}

func (p *parser) datatypeSection(datatype tree.Node) bool {
	return p.forward("EquivalentTo", "DatatypeDefinition", datatype, p.description)
}

// propertySection reads a section that both the "Object" and the "Data" family of properties have.
func (p *parser) propertySection(property tree.Node, family string) bool {
	return p.forward("Domain", family+"PropertyDomain", property, p.description) ||
		p.forward("Range", family+"PropertyRange", property, p.description) ||
		p.forward("SubPropertyOf", "Sub"+family+"PropertyOf", property, p.property) ||
		p.backward("SuperPropertyOf", "Sub"+family+"PropertyOf", property, p.property) ||
		p.forward("EquivalentTo", "Equivalent"+family+"Properties", property, p.property) ||
		p.forward("DisjointWith", "Disjoint"+family+"Properties", property, p.property) ||
		p.each("Characteristics", func() tree.Node {
			line := p.Line()
			return tree.Node{Kind: p.characteristic(family) + family + "Property", Args: []tree.Node{property}, Line: line}
		})
}

func (p *parser) characteristic(family string) string {
	for _, name := range [...]string{"Functional", "InverseFunctional", "Reflexive", "Irreflexive", "Symmetric", "Asymmetric", "Transitive"} {
		if (family == "Object" || name == "Functional") && p.keyword(name) {
			return name
		}
	}
	p.Expected("a characteristic that this kind of property can have, such as Functional")
	return ""
}

func (p *parser) objectPropertySection(property tree.Node) bool {
	return p.propertySection(property, "Object") ||
		p.forward("InverseOf", "InverseObjectProperties", property, p.property) ||
		p.backward("SubPropertyChain", "SubObjectPropertyOf", property, func() tree.Node {
			chain := []tree.Node{p.property()}
			for p.keyword("o") {
				chain = append(chain, p.property())
			}
			return tree.New("ObjectPropertyChain", chain...)
		})
}

func (p *parser) annotationPropertySection(property tree.Node) bool {
	return p.forward("Domain", "AnnotationPropertyDomain", property, p.name) ||
		p.forward("Range", "AnnotationPropertyRange", property, p.name) ||
		p.forward("SubPropertyOf", "SubAnnotationPropertyOf", property, p.name)
}

func (p *parser) individualSection(individual tree.Node) bool {
	return p.backward("Types", "ClassAssertion", individual, p.description) ||
		p.forward("SameAs", "SameIndividual", individual, p.name) ||
		p.forward("DifferentFrom", "DifferentIndividuals", individual, p.name) ||
		p.each("Facts", func() tree.Node {
			kind := "PropertyAssertion"
			if p.operator("not") {
				kind = "NegativePropertyAssertion"
			}
			return tree.New(kind, p.property(), individual, p.value())
		})
}

// rule reads atoms, an arrow and more atoms.
func (p *parser) rule() tree.Node {
	line := p.Line()
	atoms := func(kind string, present bool) tree.Node {
		n := tree.Node{Kind: kind}
		for more := present; more; more = p.Skip(",") || p.Skip("^") {
			n.Args = append(n.Args, p.atom())
		}
		return n
	}
	body := atoms("Body", !p.Sees("->"))
	p.Expect("->")
	return tree.Node{Kind: "DLSafeRule", Args: []tree.Node{body, atoms("Head", !p.Done() && p.heading() == "")}, Line: line}
}

// anyAtom is the kind of an atom until its predicate is resolved.
const anyAtom = "Atom"

func (p *parser) atom() tree.Node {
	n := tree.Node{Kind: anyAtom, Line: p.Line()}
	switch {
	case p.keyword("SameAs"):
		n.Kind = "SameIndividualAtom"
	case p.keyword("DifferentFrom"):
		n.Kind = "DifferentIndividualsAtom"
	default:
		n.Args = []tree.Node{p.primary()}
	}
	p.Expect("(")
	n.Args = append(n.Args, p.list(func() tree.Node {
		if p.Skip("?") {
			return tree.New("Variable", p.name())
		}
		return p.value()
	})...)
	p.Expect(")")
	return n
}
