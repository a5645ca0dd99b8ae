package owlrdf

import (
	"strconv"

	"github.com/bko/bko/bko"
	"github.com/bko/bko/dl"
	"github.com/bko/bko/parser/rdf"
)

// isData reports whether a term is a literal or a data range.
func (w *writer) isData(t dl.Term) bool {
	switch kind := w.terms.Kind(t); {
	case kind == dl.Literal || w.ontology.Declared(t)&bko.Datatype != 0:
		return true
	case kind == dl.And || kind == dl.Or || kind == dl.Not:
		return w.isData(w.terms.Args(t)[0])
	}
	return w.terms.IsDataRange(t)
}

// role spells a role, whose values are objects unless something shows otherwise.
func (w *writer) role(t dl.Term) string {
	if w.terms.Kind(t) == dl.Inverse {
		return anonymous(w.pair(owlInverseOf, w.role(w.terms.Args(t)[0])))
	}
	w.used[t] |= bko.ObjectRole
	return w.value(t)
}

// roleTo spells a role that leads to a value, or into a class.
func (w *writer) roleTo(t, target dl.Term) string {
	if w.isData(target) {
		w.used[t] |= bko.DataRole
	}
	return w.role(t)
}

// class spells a class or a data range.
func (w *writer) class(t dl.Term) string {
	kind, args := w.terms.Kind(t), w.terms.Args(t)
	if !kind.IsExpression() {
		w.used[t] |= bko.Class
		return w.value(t)
	}
	is, complement := owlClass, owlComplementOf
	if w.isData(t) {
		is, complement = rdfsDatatype, owlDatatypeComplementOf
	}
	switch kind {
	case dl.And:
		return anonymous(w.is(is), w.pair(owlIntersectionOf, list(spellEach(args, w.class)...)))
	case dl.Or:
		return anonymous(w.is(is), w.pair(owlUnionOf, list(spellEach(args, w.class)...)))
	case dl.OneOf:
		return anonymous(w.is(is), w.pair(owlOneOf, list(spellEach(args, w.value)...)))
	case dl.Not:
		return anonymous(w.is(is), w.pair(complement, w.class(args[0])))
	case dl.Restricted:
		var facets []string
		for i := 1; i+1 < len(args); i += 2 {
			facets = append(facets, anonymous(pair{w.value(args[i]), w.value(args[i+1])}))
		}
		return anonymous(w.is(is), w.pair(owlOnDatatype, w.class(args[0])), w.pair(owlWithRestrictions, list(facets...)))
	}
	on := w.pair(owlOnProperty, w.roleTo(args[0], args[len(args)-1]))
	return anonymous(append([]pair{w.is(owlRestriction), on}, w.restriction(t)...)...)
}

func (w *writer) restriction(t dl.Term) []pair {
	kind, args := w.terms.Kind(t), w.terms.Args(t)
	filler := args[len(args)-1]
	switch kind {
	case dl.Some:
		return []pair{w.pair(owlSomeValuesFrom, w.class(filler))}
	case dl.Only:
		return []pair{w.pair(owlAllValuesFrom, w.class(filler))}
	case dl.Value:
		return []pair{w.pair(owlHasValue, w.value(filler))}
	case dl.Self:
		return []pair{w.pair(owlHasSelf, "true")}
	}
	n := quote(strconv.Itoa(w.terms.Cardinality(t))) + "^^" + w.iri(dl.XSD+"nonNegativeInteger")
	if filler == dl.Thing {
		return []pair{w.pair(owlMinCardinality+rdf.Node(kind-dl.Min), n)}
	}
	qualifier := owlOnClass
	if w.isData(filler) {
		qualifier = owlOnDataRange
	}
	return []pair{w.pair(owlMinQualifiedCardinality+rdf.Node(kind-dl.Min), n), w.pair(qualifier, w.class(filler))}
}
