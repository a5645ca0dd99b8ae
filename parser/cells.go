package parser

import (
	"strings"

	"github.com/bko/bko/dl"
	"github.com/bko/bko/parser/sheet"
)

// A namer makes a term of the name in a cell.
type namer func(text string, as use) (dl.Term, error)

// rowMembership reads two cells as a membership, negated if the class starts with "not".
func rowMembership(individual, class string, name namer) (dl.Atom, error) {
	class, negated := cutNot(class)
	subject, err := name(unbracket(individual), asIndividual)
	if err != nil {
		return dl.Atom{}, err
	}
	object, err := name(unbracket(class), asClass)
	return dl.Atom{Subject: subject, Predicate: dl.In, Object: object, Negated: negated}, err
}

// rowLink reads the subject, role and object columns of a row.
func rowLink(terms *dl.Terms, rows *sheet.Reader, columns []int, name namer) (a dl.Atom, err error) {
	role, negated := cutNot(rows.Cell(columns[1]))
	ends := [2]use{asIndividual, asIndividual}
	switch role = unbracket(role); role {
	case "rdf:type", dl.RDF + "type":
		a.Predicate, ends[1] = dl.In, asClass
	case "sameAs", "owl:sameAs", dl.OWL + "sameAs":
		a.Predicate = dl.SameAs
	case "differentFrom", "owl:differentFrom", dl.OWL + "differentFrom":
		a.Predicate, negated = dl.SameAs, !negated
	case "subClassOf", "rdfs:subClassOf", dl.RDFS + "subClassOf":
		if a.Predicate, ends = dl.SubClassOf, [2]use{asClass, asClass}; negated {
			return a, rows.Errorf("an axiom cannot be negated")
		}
	default:
		numeral, err := rows.Numeral(columns[2])
		if err != nil {
			return a, err
		}
		if a.Predicate, err = name(role, asRole); err != nil {
			return a, err
		}
		a.Object = cellValue(terms, numeral)
	}
	a.Negated = negated
	if a.Subject, err = name(unbracket(rows.Cell(columns[0])), ends[0]); err == nil && a.Object == dl.None {
		a.Object, err = name(unbracket(rows.Cell(columns[2])), ends[1])
	}
	return a, err
}

// cellValue returns the number or truth value in a cell, or None. A numeral
// such as 007 is a name, since as a number it would lose its zeros.
func cellValue(terms *dl.Terms, text string) dl.Term {
	datatype := dl.NumeralDatatype(text)
	if datatype == "" || len(text) > 1 && text[0] == '0' && text[1] != '.' {
		return truthValue(terms, text)
	}
	return terms.Literal(text, datatype)
}

func cutNot(text string) (rest string, negated bool) {
	if len(text) > len("not ") && strings.EqualFold(text[:3], "not") && span(text[3:], isSpace) > 0 {
		return text[3+span(text[3:], isSpace):], true
	}
	if rest, negated = strings.CutPrefix(text, "¬"); negated && rest != "" {
		return strings.TrimSpace(rest), true
	}
	return text, false
}

// unbracket takes the brackets off a cell that holds an <iri>.
func unbracket(text string) string {
	if strings.HasPrefix(text, "<") && iriWidth(text) == len(text) && isAbsoluteIRI(text[1:len(text)-1]) {
		return text[1 : len(text)-1]
	}
	return text
}
