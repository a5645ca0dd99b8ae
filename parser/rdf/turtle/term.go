package turtle

import "github.com/bko/bko/parser/rdf"

func (p *parser) predicate() rdf.Node {
	if p.next() == 'a' && p.keyword("a") {
		return p.rdfType
	}
	return p.iri("a predicate")
}

func (p *parser) object() rdf.Node {
	switch c := p.next(); {
	case c == '"' || c == '\'':
		return p.literal()
	case isDigit(c) || c == '+' || c == '-' || c == '.':
		lexical, datatype := p.number()
		return p.doc.Literal(lexical, p.numbers[datatype])
	case c == 't' && p.keyword("true"):
		return p.doc.Literal([]byte("true"), p.boolean)
	case c == 'f' && p.keyword("false"):
		return p.doc.Literal([]byte("false"), p.boolean)
	}
	return p.resource("an object")
}

// keyword reads a word if it comes next, and not as the prefix of a name.
func (p *parser) keyword(word string) bool {
	start := p.at
	if string(p.word()) == word && p.peek(0) != ':' {
		return true
	}
	p.at = start
	return false
}

// resource reads any term but a literal.
func (p *parser) resource(what string) rdf.Node {
	c := p.next()
	switch {
	case c == '_':
		return p.blank()
	case c != '[' && c != '(':
		return p.iri(what)
	case p.depth == MaxDepth:
		p.fail("brackets are nested more than %d deep", MaxDepth)
		return rdf.None
	}
	p.at++
	p.depth++
	defer func() { p.depth-- }()
	if c == '(' {
		return p.collection()
	}
	return p.bracketed()
}

func (p *parser) bracketed() rdf.Node {
	node := p.doc.NewBlank()
	if p.next() != ']' {
		p.properties(node)
	}
	if !p.accept(']') {
		p.expected("']', ';' or ',' after the object")
	}
	return node
}

func (p *parser) collection() rdf.Node {
	var list rdf.List
	for p.err == nil && !p.accept(')') {
		line := p.line
		list.Append(p.doc, p.object(), line)
	}
	return list.Close(p.doc, p.line)
}

func (p *parser) iri(what string) rdf.Node {
	if p.next() == '<' {
		return p.iriReference()
	}
	start := p.at
	prefix := p.word()
	namespace, declared := p.namespaces[string(prefix)]
	if p.peek(0) == ':' && declared {
		p.at++
		return p.doc.IRI(p.localName(namespace))
	}
	prefixed := p.peek(0) == ':'
	switch p.at = start; {
	case prefixed:
		p.fail("the prefix %q is not declared; add @prefix %s: <...> . above", string(prefix)+":", prefix)
	case len(prefix) > 0:
		p.fail("expected %s, but found the bare word %q; a name needs a prefix or <...>", what, prefix)
	default:
		p.expected(what)
	}
	return rdf.None
}

func (p *parser) iriReference() rdf.Node {
	reference := p.reference()
	if rdf.IsAbsolute(reference) {
		return p.doc.IRI(reference)
	}
	if p.plain {
		p.fail("<%s> is relative; only Turtle allows that", reference)
	}
	node, known := p.resolved[string(reference)]
	if !known {
		node = p.doc.IRI([]byte(rdf.Resolve(p.base, string(reference))))
		p.resolved[string(reference)] = node
	}
	return node
}

func (p *parser) blank() rdf.Node {
	if p.peek(1) == ':' {
		p.at += 2
		if r, size := p.character(); size > 0 && (rdf.IsNameStart(r) || isDigit(p.peek(0))) {
			return p.doc.Blank(p.name())
		}
	}
	p.expected("a blank node such as _:b1")
	return rdf.None
}

func (p *parser) literal() rdf.Node {
	p.lexical = append(p.lexical[:0], p.quoted(!p.plain)...)
	datatype := rdf.None
	switch c := p.next(); {
	case c == '@':
		return p.doc.Tagged(p.lexical, p.languageTag())
	case c == '^' && p.peek(1) == '^':
		if p.at += 2; p.plain {
			datatype = p.plainIRI("an <IRI> as datatype")
		} else {
			datatype = p.iri("a datatype")
		}
	}
	return p.doc.Literal(p.lexical, datatype)
}
