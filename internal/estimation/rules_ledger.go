package estimation

import (
	"slices"
	"strings"

	"github.com/bko/bko/dl"
	"github.com/bko/bko/reasoner"
)

// The ledger of rules has an entry for each class and trait, and one without a
// trait for the members of the class. Its cells spell out terms, so that they
// mean the same in another model.

func (r *rulesResult) record(statistics *reasoner.Statistics) {
	terms := r.job.Model.Ontology().Terms
	for _, class := range statistics.Classes {
		name := termCell(terms, class.Class)
		r.ledger.add(class.Members, name, "", "")
		for trait, count := range class.Traits {
			if predicate, object := traitCells(terms, trait); count > 0 {
				r.ledger.add(count, name, predicate, object)
			}
		}
	}
}

// readLedger also settles the order and the digits of the ledger, which takes no more entries.
func (r *rulesResult) readLedger() {
	slices.SortFunc(r.ledger.entries, func(a, b entry) int { return slices.Compare(a.cells, b.cells) })
	terms := r.ontology.Terms
	r.classes = map[dl.Term]*classCounts{}
	for i := range r.ledger.entries {
		e := &r.ledger.entries[i]
		e.count = rounded(e.count, countDigits)
		class := cellTerm(terms, e.cells[0])
		if r.classes[class] == nil {
			r.classes[class] = &classCounts{traits: map[reasoner.Trait]float64{}, implied: map[reasoner.Trait]bool{}, stated: map[reasoner.Trait]bool{}}
		}
		if e.cells[1] == "" {
			r.classes[class].members = e.count
		} else {
			r.classes[class].traits[cellsTrait(terms, e.cells[1], e.cells[2])] = e.count
		}
	}
}

const negationMark = "not "

func traitCells(terms *dl.Terms, trait reasoner.Trait) (predicate, object string) {
	if predicate = termCell(terms, trait.Predicate); trait.Negated {
		predicate = negationMark + predicate
	}
	return predicate, termCell(terms, trait.Object)
}

func cellsTrait(terms *dl.Terms, predicate, object string) reasoner.Trait {
	predicate, negated := strings.CutPrefix(predicate, negationMark)
	return reasoner.Trait{Predicate: cellTerm(terms, predicate), Object: cellTerm(terms, object), Negated: negated}
}

// termCell returns a kind of term and its text. For a literal, the kind is its datatype or language.
func termCell(terms *dl.Terms, t dl.Term) string {
	switch kind := terms.Kind(t); {
	case t == dl.In:
		return "in"
	case kind == dl.Word:
		return "name " + terms.Text(t)
	case kind == dl.IRI:
		return "iri " + terms.Text(t)
	case kind == dl.Literal:
		text, language := terms.Lexical(t)
		if language != "" {
			return "@" + language + " " + text
		}
		return "^" + terms.Text(terms.Args(t)[0]) + " " + text
	}
	return ""
}

func cellTerm(terms *dl.Terms, cell string) dl.Term {
	switch kind, text, _ := strings.Cut(cell, " "); {
	case kind == "":
		return dl.None
	case kind == "in":
		return dl.In
	case kind == "iri":
		return terms.IRI(text)
	case kind[0] == '@':
		return terms.TaggedString(text, kind[1:])
	case kind[0] == '^':
		return terms.Literal(text, kind[1:])
	default:
		return terms.Word(text)
	}
}
