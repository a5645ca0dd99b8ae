package owlrdf

import (
	"iter"
	"slices"
	"strings"

	"github.com/bko/bko/bko"
	"github.com/bko/bko/dl"
	"github.com/bko/bko/parser/owl"
	"github.com/bko/bko/parser/rdf"
)

// A claim is a statement that OWL can make, with its chance and its source.
type claim struct {
	statement
	bko.Chance
	source bko.SourceID
}

func (c claim) hasWeight() bool {
	return !c.IsCertain() || c.Count != nil || c.source != bko.CommonGround
}

// A form is a statement in RDF: one triple, or else the description of a blank node.
type form struct {
	subject string
	pairs   []pair
	members []string // where the object of the triple is a list
}

func (w *writer) statements() {
	w.countWeighted()
	for _, v := range w.ontology.Variables {
		w.say(w.value(v.Name), w.pair(bkoStates, list(spellEach(v.States, w.value)...)))
	}
	w.paragraph()
	for c := range w.axioms() {
		w.claim(c, w.axiom(*c.axiom))
	}
	w.paragraph()
	for i := range w.ontology.Rules {
		if c, ok := w.asAssertion(&w.ontology.Rules[i]); ok {
			w.claim(c, w.assertion(c.atom))
		} else {
			w.rule(&w.ontology.Rules[i])
		}
	}
	for _, table := range w.ontology.Tables {
		w.table(table)
	}
}

// countWeighted finds the statements that would merge with another when read back.
func (w *writer) countWeighted() {
	each := func(visit func(claim)) {
		for c := range w.axioms() {
			visit(c)
		}
		for i := range w.ontology.Rules {
			if c, ok := w.asAssertion(&w.ontology.Rules[i]); ok {
				visit(c)
			}
		}
	}
	w.weighted = map[key]map[bko.SourceID]int{}
	each(func(c claim) {
		if c.hasWeight() {
			w.weighted[c.key(w.terms)] = map[bko.SourceID]int{}
		}
	})
	each(func(c claim) {
		if counts := w.weighted[c.key(w.terms)]; counts != nil {
			counts[c.source]++
		}
	})
}

// axioms yields the axioms, restated where RDF has no form for them as they are.
func (w *writer) axioms() iter.Seq[claim] {
	return func(yield func(claim) bool) {
		for _, a := range w.ontology.Axioms {
			c := claim{statement{axiom: &a.Axiom}, a.Chance, a.Source}
			restated := []statement{c.statement}
			switch {
			case (a.Kind == dl.EquivalentClasses || a.Kind == dl.EquivalentRoles) && c.IsCertain() && c.Count == nil:
				restated = nil
				for i := 1; i < len(a.Args); i++ {
					restated = append(restated, axiom(a.Kind, a.Args[i-1], a.Args[i]))
				}
			case a.Kind == dl.InverseRoles && w.terms.Kind(a.Args[0]) == dl.Inverse:
				restated[0] = axiom(dl.EquivalentRoles, w.terms.Args(a.Args[0])[0], a.Args[1])
			}
			for _, c.statement = range restated {
				if !yield(c) {
					return
				}
			}
		}
	}
}

// asAssertion returns a rule as an assertion of OWL, if it would be read back unchanged.
func (w *writer) asAssertion(r *bko.Rule) (claim, bool) {
	a := r.Conclusion
	ok := len(r.Conditions)+len(r.Unless) == 0 && !r.Asserted &&
		(a.Predicate == dl.In || a.Predicate == dl.SameAs && !w.isData(a.Object) || a.IsLink()) &&
		w.terms.Kind(a.Subject) != dl.Literal && w.terms.Plain(a) == a &&
		w.isGround(a.Subject) && w.isGround(a.Predicate) && w.isGround(a.Object)
	return claim{statement{atom: a}, r.Chance, r.Source}, ok
}

func (w *writer) isGround(t dl.Term) bool {
	return w.terms.Kind(t) != dl.Variable && !slices.ContainsFunc(w.terms.Args(t), func(arg dl.Term) bool { return !w.isGround(arg) })
}

func (w *writer) claim(c claim, f form) {
	weight := w.weight(c.Chance, c.source)
	if counts := w.weighted[c.key(w.terms)]; counts != nil && c.Count == nil && (counts[c.source] > 1 || len(weight) == 0) {
		weight = append(weight, w.pair(bkoSeparate, "true"))
	}
	switch {
	case f.subject == "":
		w.describe(append(f.pairs, weight...)...)
	case len(weight) == 0:
		w.say(f.subject, f.pairs...)
	default:
		w.paragraph()
		subject, p := w.share(f.subject, nil), f.pairs[0]
		p.object = w.share(p.object, f.members)
		w.say(subject, p)
		if p.verb == "a" {
			p.verb = w.keyword(rdfType)
		}
		w.say("[]", append([]pair{w.is(owlAxiom),
			w.pair(owlAnnotatedSource, subject), w.pair(owlAnnotatedProperty, p.verb), w.pair(owlAnnotatedTarget, p.object)}, weight...)...)
		w.paragraph()
	}
}

// share gives an expression or a list a label, so that a triple and its owl:Axiom can name the same node.
func (w *writer) share(text string, members []string) string {
	if !strings.HasPrefix(text, "[ ") && len(members) == 0 {
		return text
	}
	label := w.newLabel()
	if len(members) > 0 {
		w.say(label, w.pair(rdfFirst, members[0]), w.pair(rdfRest, list(members[1:]...)))
	} else {
		w.stop()
		w.write(label, text[1:len(text)-1], ".\n")
	}
	return label
}

func (w *writer) weight(chance bko.Chance, source bko.SourceID) (pairs []pair) {
	if !chance.IsCertain() || chance.Count != nil {
		w.probability = w.iri(owl.Disponte + "probability")
		pairs = append(pairs, pair{w.probability, number(chance.P)})
	}
	if chance.Count != nil {
		pairs = append(pairs, w.pair(bkoSuccesses, number(chance.Count.Successes)), w.pair(bkoTrials, number(chance.Count.Trials)))
	}
	if source != bko.CommonGround {
		pairs = append(pairs, w.pair(bkoSource, w.source(source)))
	}
	return pairs
}

func (w *writer) triple(subject string, predicate rdf.Node, object string) form {
	return form{subject: subject, pairs: []pair{w.pair(predicate, object)}}
}

func (w *writer) listing(subject string, predicate rdf.Node, members []string) form {
	return form{subject, []pair{w.pair(predicate, list(members...))}, members}
}

func (w *writer) assertion(a dl.Atom) form {
	subject := w.value(a.Subject)
	switch {
	case a.Predicate == dl.In && a.Negated:
		return w.triple(subject, rdfType, anonymous(w.is(owlClass), w.pair(owlComplementOf, w.class(a.Object))))
	case a.Predicate == dl.In:
		return w.triple(subject, rdfType, w.class(a.Object))
	case a.Predicate == dl.SameAs && a.Negated:
		return w.triple(subject, owlDifferentFrom, w.value(a.Object))
	case a.Predicate == dl.SameAs:
		return w.triple(subject, owlSameAs, w.value(a.Object))
	case !a.Negated:
		return form{subject: subject, pairs: []pair{{w.roleTo(a.Predicate, a.Object), w.value(a.Object)}}}
	}
	target := owlTargetIndividual
	if w.terms.Kind(a.Object) == dl.Literal {
		target = owlTargetValue
	}
	return form{pairs: []pair{w.is(owlNegativePropertyAssertion), w.pair(owlSourceIndividual, subject),
		w.pair(owlAssertionProperty, w.roleTo(a.Predicate, a.Object)), w.pair(target, w.value(a.Object))}}
}

func (w *writer) axiom(a dl.Axiom) form {
	args, last := a.Args, len(a.Args)-1
	// set writes two operands as a triple, and more as the members of a node.
	set := func(spell func(dl.Term) string, predicate, class rdf.Node) form {
		if len(args) == 2 {
			return w.triple(spell(args[0]), predicate, spell(args[1]))
		}
		return form{pairs: []pair{w.is(class), w.pair(owlMembers, list(spellEach(args, spell)...))}}
	}
	switch a.Kind {
	case dl.SubClass:
		return w.triple(w.class(args[0]), rdfsSubClassOf, w.class(args[1]))
	case dl.EquivalentClasses:
		return set(w.class, owlEquivalentClass, bkoAllEquivalentClasses)
	case dl.DisjointClasses:
		return set(w.class, owlDisjointWith, owlAllDisjointClasses)
	case dl.DisjointUnion:
		return w.listing(w.class(args[0]), owlDisjointUnionOf, spellEach(args[1:], w.class))
	case dl.SubRole:
		if last > 1 {
			return w.listing(w.role(args[last]), owlPropertyChainAxiom, spellEach(args[:last], w.role))
		}
		return w.triple(w.role(args[0]), rdfsSubPropertyOf, w.role(args[1]))
	case dl.EquivalentRoles:
		return set(w.role, owlEquivalentProperty, bkoAllEquivalentProperties)
	case dl.DisjointRoles:
		return set(w.role, owlPropertyDisjointWith, owlAllDisjointProperties)
	case dl.InverseRoles:
		return w.triple(w.role(args[0]), owlInverseOf, w.role(args[1]))
	case dl.Domain:
		return w.triple(w.role(args[0]), rdfsDomain, w.class(args[1]))
	case dl.Range:
		return w.triple(w.roleTo(args[0], args[1]), rdfsRange, w.class(args[1]))
	case dl.HasKey:
		return w.listing(w.class(args[0]), owlHasKey, spellEach(args[1:], w.role))
	case dl.DifferentIndividuals:
		return set(w.value, owlDifferentFrom, owlAllDifferent)
	case dl.Implication:
		return form{pairs: []pair{w.is(swrlImp),
			w.pair(swrlBody, column(spellEach(a.Body, w.swrlAtom))), w.pair(swrlHead, column(spellEach(a.Head, w.swrlAtom)))}}
	}
	return w.triple(w.role(args[0]), rdfType, w.keyword(owlTransitiveProperty+rdf.Node(a.Kind-dl.Transitive)))
}
