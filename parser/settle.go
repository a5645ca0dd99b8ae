package parser

import (
	"iter"
	"maps"
	"slices"

	"github.com/bko/bko/bko"
	"github.com/bko/bko/dl"
)

// settleRoles makes `owns equivalentTo has` an axiom about roles where its names
// are roles, and reports whether it changed any axiom.
func (r *Reader) settleRoles(c *census, axioms []bko.Axiom) (changed bool) {
	var pending []*bko.Axiom
	for i := range axioms {
		if a := &axioms[i]; r.formats[a.File] != otherFormat && mayRelateRoles(r.o.Terms, a.Axiom) {
			pending = append(pending, a)
		}
	}
	for count := -1; count != len(pending); { // one such axiom can show what the next is about
		count = len(pending)
		pending = slices.DeleteFunc(pending, func(a *bko.Axiom) bool {
			if !c.relatesRoles(r.o.Terms, a.Axiom) {
				return false
			}
			a.Kind, changed = roleAxiomKind(a.Kind), true
			for _, role := range a.Args {
				if int(role) < len(c.uses) {
					c.uses[role] |= asRole
				}
			}
			return true
		})
	}
	return changed
}

func roleAxiomKind(kind dl.AxiomKind) dl.AxiomKind {
	switch kind {
	case dl.EquivalentClasses:
		return dl.EquivalentRoles
	case dl.DisjointClasses:
		return dl.DisjointRoles
	}
	return dl.SubRole
}

// settleObjects reads the object of each written link as its role requires:
// in `1 knows 2` it is a name, and in `ann nickname Annie` a string.
func (r *Reader) settleObjects(c *census) {
	s := objectSettler{Reader: r, census: c, doubts: map[dl.Term]*bko.Origin{}}
	for a, origin := range linksOf(r.o) {
		s.settle(a, origin)
	}
	for _, role := range slices.Sorted(maps.Keys(s.doubts)) {
		if origin := s.doubts[role]; origin != nil {
			r.notice(*origin, "the objects of %[1]s are read as numbers, though each is also a name; say which with `objectProperty %[1]s` or `dataProperty %[1]s`",
				quoteName(r.o.Terms.LocalName(role)))
		}
	}
}

// linksOf yields every atom about a role, with the origin of its statement.
func linksOf(o *bko.Ontology) iter.Seq2[*dl.Atom, bko.Origin] {
	return func(yield func(*dl.Atom, bko.Origin) bool) {
		each := func(atoms []dl.Atom, origin bko.Origin) bool {
			for i := range atoms {
				if atoms[i].IsLink() && !yield(&atoms[i], origin) {
					return false
				}
			}
			return true
		}
		for i := range o.Rules {
			r := &o.Rules[i]
			if r.Conclusion.IsLink() && !yield(&r.Conclusion, r.Origin) || !each(r.Conditions, r.Origin) || !each(r.Unless, r.Origin) {
				return
			}
		}
		for i := range o.Axioms {
			if a := &o.Axioms[i]; !each(a.Body, a.Origin) || !each(a.Head, a.Origin) {
				return
			}
		}
	}
}

type objectSettler struct {
	*Reader
	census *census
	// doubts has a role's first link while all its numbers are names too, and then nil.
	doubts map[dl.Term]*bko.Origin
}

func (s *objectSettler) settle(a *dl.Atom, origin bko.Origin) {
	terms, format := s.o.Terms, s.formats[origin.File]
	kind, text := terms.Kind(a.Object), terms.Text(a.Object)
	switch {
	case format == otherFormat:
	case s.census.takesValues(a.Predicate):
		// A cell has no type of its own, so it takes the role's.
		if datatype := s.census.datatypes[a.Predicate]; format == tableFormat && (kind.IsName() || kind == dl.Literal && datatype != "") {
			if datatype == dl.XSD+"string" {
				text = s.spelling(a.Object, origin)
			}
			a.Object = terms.Literal(text, datatype)
		} else if kind == dl.Word {
			a.Object = terms.Literal(text, dl.XSD+"string")
		}
	case !canBeName(terms, a.Object):
	case s.census.takesIndividuals(a.Predicate):
		a.Object = s.spellOut(terms.Word(s.spelling(a.Object, origin)), asIndividual)
		s.o.Declare(a.Object, bko.UniqueName)
	case s.census.of(a.Predicate)&withValues == 0:
		if first, seen := s.doubts[a.Predicate]; seen && first == nil {
			return
		} else if !isNumeral(text) || s.census.of(terms.Find(dl.Word, text))&asIndividual == 0 {
			s.doubts[a.Predicate] = nil
		} else if !seen {
			s.doubts[a.Predicate] = new(origin)
		}
	}
}
