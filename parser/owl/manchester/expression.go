package manchester

import (
	"cmp"
	"strings"

	"github.com/bko/bko/dl"
	"github.com/bko/bko/parser/owl/internal/tree"
)

// keyword moves over a word, in any letter case, if it comes next.
func (p *parser) keyword(keyword string) bool {
	word := p.PeekWord()
	return strings.EqualFold(word, keyword) && p.Skip(word)
}

// operator is keyword for a place where a name could stand too: there "Not" is a name.
func (p *parser) operator(keyword string) bool {
	return (p.Sees(keyword) || p.Sees(strings.ToUpper(keyword))) && p.keyword(keyword)
}

// description reads a class expression or a data range, whose grammars are alike.
func (p *parser) description() tree.Node {
	return p.joined("UnionOf", func() bool { return p.keyword("or") }, func() tree.Node {
		return p.joined("IntersectionOf", func() bool { return p.keyword("and") || p.keyword("that") }, p.primary)
	})
}

func (p *parser) joined(kind string, separator func() bool, operand func() tree.Node) tree.Node {
	first := operand()
	if !separator() {
		return first
	}
	n := tree.Node{Kind: kind, Args: []tree.Node{first, operand()}, Line: first.Line}
	for separator() {
		n.Args = append(n.Args, operand())
	}
	return n
}

func (p *parser) primary() tree.Node {
	return p.Nested(func() (n tree.Node) {
		switch {
		case p.operator("not"):
			return tree.New("ComplementOf", p.primary())
		case p.Skip("{"):
			n = tree.New("OneOf", p.list(p.value)...)
			p.Expect("}")
			return n
		case p.Skip("("):
			n = p.description()
			p.Expect(")")
		default:
			n = p.property()
		}
		if p.Skip("[") {
			return p.facets(n)
		}
		return p.restriction(n)
	})
}

// restriction reads the rest of a restriction on a property. If none follows, that was a class.
func (p *parser) restriction(property tree.Node) tree.Node {
	switch {
	case p.keyword("some"):
		if p.Sees("Self") && p.keyword("Self") { // as the OWL API writes it
			return tree.New("ObjectHasSelf", property)
		}
		return tree.New("SomeValuesFrom", property, p.primary())
	case p.keyword("only"):
		return tree.New("AllValuesFrom", property, p.primary())
	case p.keyword("value"):
		return tree.New("HasValue", property, p.value())
	case p.keyword("Self"):
		return tree.New("ObjectHasSelf", property)
	case p.keyword("min"):
		return p.cardinality("MinCardinality", property)
	case p.keyword("max"):
		return p.cardinality("MaxCardinality", property)
	case p.keyword("exactly"):
		return p.cardinality("ExactCardinality", property)
	}
	return property
}

func (p *parser) cardinality(kind string, property tree.Node) tree.Node {
	count := tree.Node{Kind: tree.Number, Text: p.PeekWord(), Line: p.Line()}
	p.Skip(count.Text)
	switch strings.ToLower(p.PeekWord()) {
	case "and", "or", "that":
	default:
		if !p.Done() && !p.Sees(",") && !p.Sees(")") && p.heading() == "" {
			return tree.New(kind, count, property, p.primary())
		}
	}
	return tree.New(kind, count, property)
}

func (p *parser) facets(datatype tree.Node) tree.Node {
	n := tree.New("DatatypeRestriction", datatype)
	for more := true; more; more = p.Skip(",") {
		facet := tree.Node{Kind: tree.IRI, Text: p.facet(), Line: p.Line()}
		n.Args = append(n.Args, facet, p.value())
	}
	p.Expect("]")
	return n
}

func (p *parser) facet() string {
	switch {
	case p.Skip("<=") || p.Skip("≤"):
		return dl.BoundFacet(dl.LessOrEqual)
	case p.Skip(">=") || p.Skip("≥"):
		return dl.BoundFacet(dl.GreaterOrEqual)
	case p.Skip("<"):
		return dl.BoundFacet(dl.Less)
	case p.Skip(">"):
		return dl.BoundFacet(dl.Greater)
	case p.keyword("langRange"):
		return dl.RDF + "langRange"
	}
	for _, name := range [...]string{"length", "minLength", "maxLength", "pattern", "totalDigits", "fractionDigits"} {
		if p.keyword(name) {
			return dl.XSD + name
		}
	}
	return p.Name("a facet such as >= or pattern").Text
}

func (p *parser) property() tree.Node {
	if !p.operator("inverse") {
		return p.name()
	}
	parenthesised := p.Skip("(")
	n := tree.New("ObjectInverseOf", p.name())
	if parenthesised {
		p.Expect(")")
	}
	return n
}

func (p *parser) name() tree.Node {
	n := tree.Node{Kind: tree.Word, Text: p.PeekWord(), Line: p.Line()}
	switch {
	case p.Sees("'"):
		n.Text = p.Quoted()
	case p.Sees("‘"):
		p.Failf("a name in quotes needs straight ones ('), not curly ones")
	case p.heading() != "":
		p.Expected("a name")
	case n.Text == "" || strings.Contains(n.Text, ":"):
		return p.Name("a name")
	default:
		p.Skip(n.Text)
	}
	return n
}

// value reads an individual or a literal.
func (p *parser) value() tree.Node {
	if p.Sees(`"`) {
		return p.Literal(p.datatype)
	}
	word := p.PeekWord()
	n := tree.Node{Kind: tree.Literal, Text: word, Datatype: dl.NumeralDatatype(word), Line: p.Line()}
	switch number := word[:max(len(word)-1, 0)]; {
	case word == "true" || word == "false":
		n.Datatype = dl.XSD + "boolean"
	case word == "INFf" || word == "-INFf" || word == "NaNf" || strings.EqualFold(word[len(number):], "f") && dl.NumeralDatatype(number) != "":
		n.Text, n.Datatype = number, dl.XSD+"float"
	case n.Datatype == "":
		return p.name()
	}
	p.Skip(word)
	return n
}

// datatype reads the name after "^^".
func (p *parser) datatype() string {
	n := p.name()
	if n.Kind == tree.Word {
		namespace, _ := p.Prefixes.Namespace("")
		return cmp.Or(standardName(n.Text), namespace+n.Text)
	}
	return n.Text
}
