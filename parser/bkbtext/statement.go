package bkbtext

import (
	"strconv"
	"strings"
	"unicode"

	"github.com/bko/bko/bko"
	"github.com/bko/bko/dl"
	"github.com/bko/bko/parser/internal/network"
)

// truthValues returns the states of a variable that stands for a statement.
func truthValues() []string { return []string{"true", "false"} }

// statementName returns the name of the variable for a positive membership or link.
func statementName(terms *dl.Terms, atom dl.Atom) string {
	return dl.Notation{Terms: terms, Name: func(t dl.Term) string {
		text := terms.Text(t)
		switch {
		case terms.Kind(t) == dl.IRI:
			return "<" + text + ">"
		case isBareWord(text):
			return text
		}
		return string(dl.AppendQuoted(nil, text, '\''))
	}}.Atom(atom)
}

func isBareWord(text string) bool {
	switch text {
	case "", "in", "not", "sameAs", "true", "false":
		return false
	}
	for i, r := range text {
		if r != '_' && !unicode.IsLetter(r) && (i == 0 || r != '-' && !unicode.In(r, unicode.Nd, unicode.M)) {
			return false
		}
	}
	return true
}

// parseStatement is the inverse of statementName.
func parseStatement(terms *dl.Terms, name string) (atom dl.Atom, ok bool) {
	s := statementScanner{terms: terms, rest: name}
	atom.Subject = s.term()
	switch {
	case s.skip(" in "):
		atom.Predicate = dl.In
	case s.skip(" sameAs "):
		atom.Predicate = dl.SameAs
	case s.skip(" "):
		if atom.Predicate = s.term(); !terms.Kind(atom.Predicate).IsName() || !atom.IsLink() || !s.skip(" ") {
			return atom, false
		}
	default:
		return atom, false
	}
	atom.Object = s.term()
	wellFormed := terms.Kind(atom.Subject) != dl.Literal && (atom.IsLink() || terms.Kind(atom.Object) != dl.Literal)
	return atom, atom.Subject != dl.None && atom.Object != dl.None && s.rest == "" && wellFormed
}

// readStatement parses the name of a variable and, if it is a statement, declares its parts.
func (p *reader) readStatement(name string) (dl.Atom, bool) {
	o, terms := p.ontology, p.ontology.Terms
	if _, ok := parseStatement(terms.Fork(), name); !ok {
		return dl.Atom{}, false
	}
	atom, _ := parseStatement(terms, name)
	for _, t := range [...]*dl.Term{&atom.Subject, &atom.Object} {
		// An anonymous individual belongs to one file.
		for terms.Kind(*t) == dl.Blank && *t < p.firstTerm {
			*t = terms.Intern(dl.Blank, terms.Text(*t)+"_"+strconv.Itoa(int(p.at.File)))
		}
	}
	declare := func(t dl.Term, as bko.Entity) {
		if terms.Kind(t) == dl.Word && as == bko.Individual {
			as |= bko.UniqueName
		}
		if terms.Kind(t).IsName() && t != dl.Thing && t != dl.Nothing {
			o.Declare(t, as)
		}
	}
	declare(atom.Subject, bko.Individual)
	switch {
	case atom.Predicate == dl.In:
		declare(atom.Object, bko.Class)
	case terms.Kind(atom.Object) == dl.Literal:
		declare(atom.Predicate, bko.DataRole)
	default:
		declare(atom.Predicate, bko.ObjectRole)
		declare(atom.Object, bko.Individual)
	}
	return atom, true
}

type statementScanner struct {
	terms *dl.Terms
	rest  string
}

func (s *statementScanner) skip(prefix string) (found bool) {
	s.rest, found = strings.CutPrefix(s.rest, prefix)
	return found
}

// term reads a name, an anonymous individual or a literal, or returns None.
func (s *statementScanner) term() dl.Term {
	switch {
	case s.skip("<"):
		if iri, rest, closed := strings.Cut(s.rest, ">"); closed && iri != "" {
			s.rest = rest
			return s.terms.IRI(iri)
		}
	case s.skip("_:"):
		if label, ok := s.label(); ok {
			return s.terms.Intern(dl.Blank, label)
		}
	case s.skip(`"`):
		return s.literal()
	default:
		quoted := strings.HasPrefix(s.rest, "'")
		switch text, ok := s.label(); {
		case ok && (quoted || isBareWord(text)):
			return network.Word(s.terms, text)
		case ok && (text == "true" || text == "false"):
			return s.terms.Literal(text, dl.XSD+"boolean")
		case ok && dl.NumeralDatatype(text) != "":
			return s.terms.Literal(text, dl.NumeralDatatype(text))
		}
	}
	return dl.None
}

// label reads text in single quotes, or up to a space.
func (s *statementScanner) label() (string, bool) {
	if s.skip("'") {
		return s.quoted('\'')
	}
	text, _, _ := strings.Cut(s.rest, " ")
	s.rest = s.rest[len(text):]
	return text, text != ""
}

func (s *statementScanner) quoted(quote byte) (string, bool) {
	var text strings.Builder
	for !s.skip(string(quote)) {
		r, _, rest, err := strconv.UnquoteChar(s.rest, quote)
		if err != nil {
			return "", false
		}
		text.WriteRune(r)
		s.rest = rest
	}
	return text.String(), true
}

func (s *statementScanner) literal() dl.Term {
	text, ok := s.quoted('"')
	switch {
	case !ok:
		return dl.None
	case s.skip("@"):
		language, _ := s.label()
		return s.terms.TaggedString(text, language)
	case s.skip("^^<"):
		datatype, rest, closed := strings.Cut(s.rest, ">")
		if s.rest = rest; !closed {
			return dl.None
		}
		return s.terms.Literal(text, datatype)
	}
	return s.terms.Literal(text, "")
}
