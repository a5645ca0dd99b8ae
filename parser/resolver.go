package parser

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/bko/bko/bko"
	"github.com/bko/bko/dl"
	"github.com/bko/bko/parser/owl"
)

// A Resolver finds the entities of an ontology by the names that people type.
// It indexes the ontology when first needed, so keep one for each ontology. It
// is safe for concurrent use while the ontology does not change.
//
// A name finds, in this order: the IRI that it spells in full or with a prefix;
// the IRI of an OBO id such as PATO:0000001; the IRIs with that local name; the
// entities with that label. Among several, those of the kind that is wanted
// count, and a label only ever finds that kind. A name that finds nothing is a Word.
type Resolver struct {
	o       *bko.Ontology
	once    sync.Once
	census  census
	locals  nameIndex
	labels  nameIndex
	indexed struct{ terms, labels int }
	// spellings remember, by [Naming] and term, what printers have written.
	spellings [fullNames]func() []atomic.Pointer[string]
}

// A nameIndex maps a text to its terms. Most texts have one.
type nameIndex struct {
	first  map[string]dl.Term
	others map[string][]dl.Term
}

func (x *nameIndex) add(text string, t dl.Term) {
	if _, taken := x.first[text]; taken {
		x.others[text] = append(x.others[text], t)
	} else {
		x.first[text] = t
	}
}

func (x *nameIndex) appendTerms(terms []dl.Term, text string) []dl.Term {
	if t, ok := x.first[text]; ok {
		return append(append(terms, t), x.others[text]...)
	}
	return terms
}

func newNameIndex(size int) nameIndex {
	return nameIndex{make(map[string]dl.Term, size), map[string][]dl.Term{}}
}

// NewResolver returns a resolver for o.
func NewResolver(o *bko.Ontology) *Resolver {
	r := &Resolver{o: o, census: census{o: o}}
	r.forgetSpellings()
	return r
}

func (r *Resolver) forgetSpellings() {
	for naming := range r.spellings {
		r.spellings[naming] = sync.OnceValue(func() []atomic.Pointer[string] {
			return make([]atomic.Pointer[string], r.o.Terms.Len())
		})
	}
}

// Update takes in the names and statements that were appended to the ontology
// since the resolver was last used. After any other change, make a new resolver.
func (r *Resolver) Update() {
	r.once.Do(func() {})
	r.forgetSpellings()
	r.index()
}

func (r *Resolver) ready() *census {
	r.once.Do(r.index)
	return &r.census
}

func (r *Resolver) index() {
	r.census.update()
	terms := r.o.Terms
	var iris []dl.Term
	for t := dl.Term(r.indexed.terms); int(t) < terms.Len(); t++ {
		if terms.Kind(t) == dl.IRI && !owl.IsReserved(terms.Text(t)) {
			iris = append(iris, t)
		}
	}
	if r.locals.first == nil {
		r.locals = newNameIndex(len(iris))
	}
	for _, t := range iris {
		r.locals.add(normalize(terms.LocalName(t)), t)
	}
	if r.indexed.labels != len(r.o.Labels) {
		r.labels = newNameIndex(len(r.o.Labels))
		for t, label := range r.o.Labels {
			r.labels.add(normalize(label), t)
		}
	}
	r.indexed.terms, r.indexed.labels = terms.Len(), len(r.o.Labels)
}

// Find returns the entity that a name stands for, without quotes or brackets,
// interning into terms (the ontology's, or a fork). Wanted is the kinds that
// fit, or 0 for any. It is an error if several entities fit.
func (r *Resolver) Find(terms *dl.Terms, name string, wanted bko.Entity) (dl.Term, error) {
	if wanted == 0 {
		return r.find(terms, name, asAnything)
	}
	return r.find(terms, name, usesOf(wanted))
}

func (r *Resolver) find(terms *dl.Terms, name string, wanted use) (dl.Term, error) {
	t, err := r.spelt(terms, name, wanted)
	return cmp.Or(r.o.Aliases[t], t), err
}

func (r *Resolver) spelt(terms *dl.Terms, name string, wanted use) (dl.Term, error) {
	if iri, ok := expand(name, r.o.Prefixes, standardPrefixes()); ok {
		return terms.IRI(iri), nil
	}
	name = normalize(name)
	if word := terms.Find(dl.Word, name); r.ready().of(word).fits(wanted) {
		return word, nil
	}
	t, err := r.entity(name, wanted)
	if t == dl.None && err == nil {
		t = terms.Word(name)
	}
	return t, err
}

// entity returns what a normalised name finds other than the Word itself, or None.
func (r *Resolver) entity(name string, wanted use) (dl.Term, error) {
	census := r.ready()
	var buffer [4]dl.Term
	found := r.withLocalName(buffer[:0], name)
	if len(found) == 0 {
		if found = r.labels.appendTerms(found, name); len(found) > 0 && r.o.Labels[r.o.Terms.Find(dl.Word, name)] != "" {
			return dl.None, nil // it has a label of its own
		}
		found = slices.DeleteFunc(found, func(t dl.Term) bool { return census.of(t) != 0 && !census.of(t).fits(wanted) })
	}
	fits := func(t dl.Term) bool { return census.of(t).fits(wanted) }
	if len(found) > 1 && slices.ContainsFunc(found, fits) {
		found = slices.DeleteFunc(found, func(t dl.Term) bool { return !fits(t) })
	}
	switch len(found) {
	case 0:
		return dl.None, nil
	case 1:
		return found[0], nil
	}
	return dl.None, r.ambiguous(name, slices.Clone(found))
}

// withLocalName appends the IRIs that have a local name, or are an OBO id or that very text.
func (r *Resolver) withLocalName(found []dl.Term, name string) []dl.Term {
	if len(r.locals.first) == 0 {
		return found
	}
	if prefix, id, ok := strings.Cut(name, ":"); ok {
		for _, iri := range []string{name, "http://purl.obolibrary.org/obo/" + prefix + "_" + id} {
			if t := r.o.Terms.Find(dl.IRI, iri); r.isEntity(t) {
				return append(found, t)
			}
		}
		name = prefix + "_" + id
	}
	return slices.DeleteFunc(r.locals.appendTerms(found, name), func(t dl.Term) bool { return !r.isEntity(t) })
}

// isShared reports whether several entities have a label.
func (r *Resolver) isShared(label string) bool {
	if label == "" {
		return false
	}
	r.ready()
	return len(r.labels.others) > 0 && len(r.labels.others[normalize(label)]) > 0
}

// isEntity is false for a name that a reader met but no statement holds.
func (r *Resolver) isEntity(t dl.Term) bool {
	return r.ready().of(t)&^(asVariable|asState) != 0 || r.o.Labels[t] != ""
}

func (r *Resolver) ambiguous(name string, candidates []dl.Term) error {
	const listed = 8
	printer := newPrinter(r, r.o.Terms, fullNames, r.o.Prefixes)
	names := make([]string, len(candidates))
	for i, t := range candidates {
		names[i] = printer.Term(t)
	}
	if slices.Sort(names); len(names) > listed {
		names = append(names[:listed], fmt.Sprintf("%d more", len(names)-listed))
	}
	return fmt.Errorf("%s could be %s; write the one that you mean", quoteName(name), strings.Join(names, " or "))
}
