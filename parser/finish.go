package parser

import (
	"cmp"
	"errors"
	"slices"

	"github.com/bko/bko/bko"
	"github.com/bko/bko/dl"
)

// Finish completes the ontology after the last file of any format. It replaces
// each Word by the entity that it finds, and reports what only the whole model shows.
func (r *Reader) Finish() error {
	err := r.link()
	if len(r.o.Aliases) > 0 {
		l := linker{Reader: r}
		l.rewrite(func(name dl.Term, _ use) dl.Term { return cmp.Or(r.o.Aliases[name], name) })
	}
	return err
}

func (r *Reader) link() error {
	terms := r.o.Terms
	hasWords, hasRawWords := false, false
	for t := range dl.Term(terms.Len()) {
		if terms.Kind(t) == dl.Word {
			hasWords = true
			hasRawWords = hasRawWords || r.spellOut(t, asAnything) != t
		}
	}
	if !hasWords && len(r.formats) == 0 {
		return nil
	}
	l := linker{Reader: r, resolver: NewResolver(r.o), blamed: map[dl.Term]bool{}}
	if hasRawWords {
		walkVariables(r.o, newWalker(terms, r.spellOut))
		l.moveLabels(r.spellOut)
		l.rewrite(r.spellOut)
	}
	// Each step needs the last: labels find names, and roles decide whether an object is a name at all.
	if l.moveLabels(l.finder(asAnything)) {
		l.resolver.recount()
	}
	if l.findNames(asClass | asRole | asDatatype) {
		l.resolver.recount()
	}
	if r.settleRoles(l.resolver.ready(), r.o.Axioms) {
		l.resolver.recount()
	}
	r.settleObjects(l.resolver.ready())
	l.findNames(asIndividual)
	r.noticeMisspeltKeywords(l.resolver.ready())
	return errors.Join(append(l.errs, r.checkLetters(&census{})...)...)
}

// spellOut returns a Word in its normal form, or as the IRI that it spells.
func (r *Reader) spellOut(t dl.Term, as use) dl.Term {
	terms := r.o.Terms
	if terms.Kind(t) != dl.Word {
		return t
	}
	text := terms.Text(t)
	if as&asAnything != 0 {
		if iri, ok := expand(text, r.o.Prefixes, standardPrefixes()); ok {
			return terms.IRI(iri)
		}
	}
	if normal := normalize(text); normal != text {
		return terms.Word(normal)
	}
	return t
}

func (r *Resolver) recount() {
	r.census = census{o: r.o}
	r.indexed.labels = -1
	r.Update()
}

// A linker puts entities in the place of Words throughout an ontology.
type linker struct {
	*Reader
	resolver *Resolver
	origin   bko.Origin // of the statement at hand
	found    bool       // some Word found an entity
	blamed   map[dl.Term]bool
	errs     []error
}

// A replacer gives the term that is to stand for a name.
type replacer func(name dl.Term, as use) dl.Term

// findNames resolves the Words in positions of some kinds, and reports whether any changed.
func (l *linker) findNames(kinds use) bool {
	l.found = false
	if l.resolver.ready(); len(l.resolver.locals.first)+len(l.o.Labels) > 0 {
		l.rewrite(l.finder(kinds))
	}
	return l.found
}

func (l *linker) finder(kinds use) replacer {
	type result struct {
		wanted use
		entity dl.Term
	}
	var results []result // by Word
	terms := l.o.Terms
	return func(word dl.Term, wanted use) dl.Term {
		if wanted&kinds == 0 || terms.Kind(word) != dl.Word {
			return word
		}
		if results == nil {
			results = make([]result, terms.Len())
		}
		if results[word].wanted != wanted {
			entity, err := l.resolver.entity(terms.Text(word), wanted)
			l.blame(word, err)
			results[word] = result{wanted, cmp.Or(entity, word)}
			l.found = l.found || entity != dl.None
		}
		return results[word].entity
	}
}

func (l *linker) blame(word dl.Term, err error) {
	if err != nil && !l.blamed[word] && len(l.errs) < MaxErrors {
		l.blamed[word] = true
		l.errs = append(l.errs, l.errorAbout(l.origin, l.o.Terms.Text(word), "%v", err))
	}
}

// rewrite applies replace to the names of all statements and declarations.
func (l *linker) rewrite(replace replacer) {
	o := l.o
	w := newWalker(o.Terms, replace)
	for i := range o.Axioms {
		l.origin = o.Axioms[i].Origin
		w.axiom(&o.Axioms[i].Axiom)
	}
	for i := range o.Rules {
		l.origin = o.Rules[i].Origin
		w.rule(&o.Rules[i])
	}
	for word := range dl.Term(o.Terms.Len()) {
		if o.Declared(word) != 0 && o.Terms.Kind(word) == dl.Word {
			l.moveDeclarations(word, replace)
		}
	}
}

// moveLabels hands the label of each Word to its replacement, and reports whether any moved.
func (l *linker) moveLabels(replace replacer) (moved bool) {
	var words []dl.Term
	for t := range l.o.Labels {
		if l.o.Terms.Kind(t) == dl.Word {
			words = append(words, t)
		}
	}
	slices.Sort(words)
	for _, word := range words {
		l.origin = l.declared[word]
		if entity := replace(word, asAnything); entity != word {
			l.o.Labels[entity], l.declared[entity], moved = l.o.Labels[word], l.origin, true
			delete(l.o.Labels, word)
		}
	}
	return moved
}

func (l *linker) moveDeclarations(word dl.Term, replace replacer) {
	declared := l.o.Declared(word)
	l.o.Undeclare(word)
	l.origin = l.declared[word]
	for _, kind := range [...]bko.Entity{bko.Class, bko.Individual | bko.UniqueName, bko.Role, bko.Datatype, bko.NamedVariable} {
		if kind &= declared; kind != 0 {
			l.o.Declare(replace(word, usesOf(kind)&(asAnything|asVariable)), kind)
		}
	}
}
