package reasoner

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/bko/bko/bko"
	"github.com/bko/bko/dl"
	"github.com/bko/bko/fusion/align"
	"github.com/bko/bko/parser/mapping"
)

const mappable = bko.Class | bko.Role

// mappedNames joins the names in mapping files to the entities of a model.
type mappedNames struct {
	model *Model
	terms *dl.Terms
	// given are the prefixes that were given apart. declared has those of every file too, and short also made-up ones.
	given, declared mapping.Prefixes
	short           *mapping.Abbreviator

	// mapped lists the entities of the mappings in order. byID finds them by what the output calls them.
	mapped   []dl.Term
	entities map[dl.Term]*MappedEntity
	byID     map[string]dl.Term
	// propertyKinds has, by written name, what some row says of an entity that the model may lack.
	propertyKinds map[string]bko.Entity
}

func newMappedNames(m *Model, given mapping.Prefixes, sets []*mapping.Set) *mappedNames {
	n := &mappedNames{
		model: m, terms: m.Ontology().Terms.Fork(), given: given,
		entities: map[dl.Term]*MappedEntity{}, byID: map[string]dl.Term{}, propertyKinds: map[string]bko.Entity{},
	}
	var tables []mapping.Prefixes
	for _, set := range sets {
		tables = append(tables, set.Prefixes)
		for _, row := range set.Rows {
			if row.Kind != 0 {
				n.propertyKinds[row.Subject.ID], n.propertyKinds[row.Object.ID] = row.Kind, row.Kind
			}
		}
	}
	n.short = mapping.NewAbbreviator(append(tables, given, m.Ontology().Prefixes)...)
	n.declared = maps.Clone(n.short.Prefixes)
	return n
}

func (n *mappedNames) isInModel(t dl.Term) bool { return n.model.compiled.Entity(t) != 0 }

func (n *mappedNames) isKnown(t dl.Term) bool { return n.isInModel(t) || n.entities[t] != nil }

// find returns what a name stands for in a file with some prefixes of its own.
// Of the ways to read it, the first that gives an entity of the model counts.
func (n *mappedNames) find(name string, own mapping.Prefixes) (dl.Term, error) {
	name = mapping.Unbracketed(name)
	declared, isDeclared := own.Expand(name)
	if !isDeclared {
		declared, isDeclared = n.given.Expand(name)
	}
	if _, isRebound := mapping.Prefixes(n.model.Ontology().Prefixes).Expand(name); isDeclared && (isRebound || n.isInModel(n.terms.IRI(declared))) {
		return n.terms.IRI(declared), nil
	}
	found, err := n.model.resolver.Find(n.terms, name, mappable)
	switch borrowed, isBorrowed := n.declared.Expand(name); {
	case err == nil && n.isInModel(found):
	case isDeclared:
		return n.terms.IRI(declared), nil
	case err == nil && isBorrowed && n.terms.Kind(found) == dl.Word:
		return n.terms.IRI(borrowed), nil
	}
	return found, err
}

// pairOf returns the pair that a row is about, or why it is not a mapping that can be weighed.
func (n *mappedNames) pairOf(row mapping.Row, own mapping.Prefixes) (pair align.Pair, unfit string, err error) {
	if pair.Subject, err = n.find(row.Subject.ID, own); err != nil {
		return pair, "", err
	}
	if pair.Object, err = n.find(row.Object.ID, own); err != nil {
		return pair, "", err
	}
	hint := cmp.Or(n.propertyKinds[row.Subject.ID], n.propertyKinds[row.Object.ID])
	if pair.Kind, unfit = n.kindOfPair(pair, hint); unfit == "" {
		n.note(pair.Subject, row.Subject)
		n.note(pair.Object, row.Object)
	}
	return pair, unfit, nil
}

func (n *mappedNames) kindOfPair(pair align.Pair, hint bko.Entity) (kind bko.Entity, unfit string) {
	if pair.Subject == pair.Object {
		return 0, "it maps an entity to itself"
	}
	kind = mappable
	for _, t := range [2]dl.Term{pair.Subject, pair.Object} {
		if t <= dl.Nothing || n.terms.Kind(t) == dl.IRI && strings.HasPrefix(n.terms.Text(t), dl.OWL) {
			return 0, "it maps a term of OWL itself, such as owl:Thing"
		} else if !n.isInModel(t) {
			continue
		}
		known := n.model.compiled.Entity(t) & mappable
		if known == 0 {
			return 0, "it maps something other than a class or a property"
		} else if known&bko.DataRole != 0 { // an axiom that does not show the kind of a role counts it as an object role too
			known &^= bko.ObjectRole
		}
		kind &= known
	}
	for _, preferred := range [...]bko.Entity{hint, bko.Class, bko.ObjectRole, bko.DataRole} {
		if kind&preferred != 0 {
			return preferred, ""
		}
	}
	return 0, "it joins different kinds of entity (class, object property, data property)"
}

// note keeps the first spelling of an entity, unless that already stands for another.
func (n *mappedNames) note(t dl.Term, written mapping.Name) {
	if n.entities[t] == nil {
		e := n.entity(t)
		if id := mapping.Unbracketed(written.ID); n.byID[id] == dl.None {
			e.ID = id
		}
		n.entities[t], n.mapped, n.byID[e.ID] = &e, append(n.mapped, t), t
	}
	n.entities[t].Label = cmp.Or(n.entities[t].Label, written.Label)
}

func (n *mappedNames) entity(t dl.Term) MappedEntity {
	if e := n.entities[t]; e != nil {
		return *e
	}
	text := n.terms.Text(t)
	e := MappedEntity{ID: text, Short: text, Label: n.model.Ontology().Labels[t]}
	if n.terms.Kind(t) == dl.IRI {
		e.IRI, e.Short = text, n.short.CURIE(text)
	}
	return e
}

// prefixOf gives an OBO id the same prefix, whether it is an IRI or a word.
func (n *mappedNames) prefixOf(t dl.Term) string {
	text := n.terms.Text(t)
	if n.terms.Kind(t) != dl.IRI {
		return text[:strings.IndexByte(text, ':')+1]
	}
	if prefix := mapping.OBOPrefix(text); prefix != "" {
		return prefix + ":"
	}
	return n.short.Namespace(text)
}

// findKnown is find for a decision, which cannot bring in a new entity, and may use the labels of the mapping files.
func (n *mappedNames) findKnown(name string, own mapping.Prefixes) (dl.Term, error) {
	if t, ok := n.byID[name]; ok && own == nil {
		return t, nil
	}
	t, err := n.find(name, own)
	if err != nil || n.isKnown(t) {
		return t, err
	}
	if iri, ok := n.short.Prefixes.Expand(name); ok && n.isKnown(n.terms.IRI(iri)) {
		return n.terms.IRI(iri), nil
	}
	labelled := slices.DeleteFunc(slices.Clone(n.mapped), func(t dl.Term) bool { return n.entities[t].Label != name })
	if len(labelled) == 1 {
		return labelled[0], nil
	} else if len(labelled) > 1 {
		return dl.None, fmt.Errorf("%q is the label of %s; write the one that you mean", name, listed(labelled, n.idOf))
	}
	if nearest := n.nearestName(name, t); nearest != "" {
		return dl.None, fmt.Errorf("no ontology or mapping has %q; did you mean %q?", name, nearest)
	}
	return dl.None, fmt.Errorf("no ontology or mapping has %q", name)
}

func (n *mappedNames) idOf(t dl.Term) string { return n.entity(t).ID }

func (n *mappedNames) nearestName(name string, t dl.Term) string {
	var spellings []dl.Term
	for _, id := range slices.Sorted(maps.Keys(n.byID)) {
		spellings = append(spellings, n.terms.Word(id))
	}
	if nearest, ok := n.model.compiled.Nearest(n.terms, n.terms.Word(name), slices.Values(spellings)); ok {
		return nearest
	}
	nearest, _ := n.model.compiled.Nearest(n.terms, t, n.model.compiled.Entities(mappable))
	return nearest
}
