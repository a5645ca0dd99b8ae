package owlrdf

import (
	"github.com/bko/bko/bko"
	"github.com/bko/bko/parser/owl"
	"github.com/bko/bko/parser/rdf"
)

// A weight is what the annotations of a statement say about its chance and its source.
type weight struct {
	bko.Origin
	probabilities []owl.Annotation
	count         *bko.Count
	separate      bool // from other statements of the same structure
	given         bool // anything is said at all
}

// A reification is an owl:Axiom, or an rdf:Statement that has a probability.
type reification struct {
	statement
	weight
}

// reifications ties owl:Axiom nodes to the bare triples that they annotate.
// That goes by structure, since their expressions may be copies.
type reifications struct {
	byTriple map[int32]reification // that names the subject
	order    []int32
	stated   map[key]bool     // has an entry for each reified statement: whether it has been added
	weighted map[inFile]bool  // has an entry for each file with a weight for it: whether the file has the bare triple
	foreign  []reification    // bare triples that only other files give a weight
	files    map[key][]inFile // the entries of weighted
}

type inFile struct {
	key
	file bko.FileID
}

// weight reads the annotations on the node of a statement.
func (m *mapper) weight(n rdf.Node, at bko.Origin) weight {
	w := weight{Origin: at}
	for _, i := range m.about(n) {
		if t := m.triples[i]; m.property(t.Predicate)&givesProbability != 0 {
			w.probabilities = append(w.probabilities, m.annotation(t))
		} else {
			m.builder.Overlook(m.annotation(t), at)
		}
	}
	if source := m.optional(n, bkoSource); source != rdf.None {
		w.Source = m.source(source)
	}
	if m.has(n, bkoSuccesses) || m.has(n, bkoTrials) {
		w.count = &bko.Count{Successes: m.number(m.required(n, bkoSuccesses)), Trials: m.number(m.required(n, bkoTrials))}
		if w.count.Successes > w.count.Trials {
			m.reject("there are more bko:successes than bko:trials")
		}
	}
	w.separate = w.count != nil || m.isTrue(m.optional(n, bkoSeparate))
	w.given = w.probabilities != nil || w.separate || w.Source != bko.CommonGround
	m.insist("the annotations of this statement", at)
	return w
}

// insist makes an error of a flaw. Where numbers are at stake, to go on without would give wrong answers.
func (m *mapper) insist(what string, at bko.Origin) (sound bool) {
	if sound = m.flaw == nil; !sound {
		m.builder.Errorf(at, "cannot read %s: %v", what, m.flaw)
	}
	m.flaw = nil
	return sound
}

func (m *mapper) chance(w weight) bko.Chance {
	p, written := m.builder.Probability(w.probabilities, w.Origin)
	if w.count != nil && !written {
		return bko.Counted(w.count.Successes, w.count.Trials)
	}
	return bko.Chance{P: p, Count: w.count}
}

func (m *mapper) add(s statement, w weight) {
	switch o := m.ontology; {
	case w.separate && s.axiom != nil:
		o.Axioms = append(o.Axioms, bko.Axiom{Axiom: *s.axiom, Chance: m.chance(w), Origin: w.Origin})
	case w.separate:
		o.Rules = append(o.Rules, bko.Rule{Conclusion: m.terms.Plain(s.atom), Chance: m.chance(w), Origin: w.Origin})
	case s.axiom != nil:
		m.builder.Axiom(*s.axiom, w.probabilities, w.Origin)
	default:
		m.builder.Assertion(s.atom, w.probabilities, w.Origin)
	}
}

func (m *mapper) findReifications() {
	m.reified = reifications{byTriple: map[int32]reification{}, stated: map[key]bool{}, weighted: map[inFile]bool{}, files: map[key][]inFile{}}
	for i := int32(0); int(i) < len(m.triples) && m.proceed(i); i++ {
		if t := m.triples[i]; (t.Predicate == owlAnnotatedSource || t.Predicate == rdfSubject) && m.find(t.Subject, t.Predicate)[0] == i {
			m.readReification(t.Subject, t.Predicate)
		}
	}
}

// readReification reads a node that names a triple with the predicate source and the two after it.
func (m *mapper) readReification(n, source rdf.Node) {
	at := m.originOf(m.current)
	w := m.weight(n, at)
	if source == rdfSubject && !w.given && m.uses[n]&asSyntax == 0 {
		return // plain data about a statement
	}
	m.uses[n] |= asSyntax | asStatement
	t := rdf.Triple{Subject: m.required(n, source), Predicate: m.required(n, source+1), Object: m.required(n, source+2)}
	if m.store.Kind(t.Subject) == rdf.Literal || m.store.Kind(t.Predicate) != rdf.IRI {
		m.reject("its parts do not make a triple")
	}
	if m.flaw != nil {
		if w.given {
			m.insist("which triple is annotated", at)
		}
		return
	}
	switch s := m.statement(t); {
	case m.flaw != nil && !m.holds(t):
		m.unused(t, at)
	case m.flaw != nil: // the bare triple will say so
	case s != statement{}:
		m.reified.add(m.current, reification{s, w}, s.key(m.terms))
	case w.probabilities != nil:
		m.builder.Notice(at, "the probability %s has no effect: %s of %s is an annotation or a declaration, not logic",
			w.probabilities[0].Value, m.show(t.Predicate), m.show(t.Subject))
	}
}

func (r *reifications) add(triple int32, found reification, k key) {
	r.byTriple[triple], r.order = found, append(r.order, triple)
	r.stated[k] = r.stated[k] || found.given
	if _, listed := r.weighted[inFile{k, found.File}]; found.given && !listed {
		r.weighted[inFile{k, found.File}] = false
		r.files[k] = append(r.files[k], inFile{k, found.File})
	}
}

// reification adds the statement that the current triple starts to reify, if it has a weight.
func (m *mapper) reification(t rdf.Triple) (handled bool) {
	if t.Predicate != owlAnnotatedSource && t.Predicate != rdfSubject {
		return false
	}
	r, found := m.reified.byTriple[m.current]
	if r.given {
		m.add(r.statement, r.weight)
	}
	return found
}

// isReified reports whether a reification gives a bare statement a weight, and so stands for it.
func (m *mapper) isReified(s statement, at bko.Origin) bool {
	r := &m.reified
	if len(r.stated) == 0 {
		return false
	}
	k := s.key(m.terms)
	if _, reified := r.stated[k]; !reified {
		return false
	}
	r.stated[k] = true
	if _, here := r.weighted[inFile{k, at.File}]; here {
		r.weighted[inFile{k, at.File}] = true
	} else if r.files[k] != nil {
		r.foreign = append(r.foreign, reification{s, weight{Origin: at}})
	}
	return r.files[k] != nil
}

// settleReifications adds what could not be decided before every triple was seen.
func (m *mapper) settleReifications() {
	r := &m.reified
	// An annotation whose file lacks the triple is about the triple in another
	// file. One whose file has it says nothing about other files.
	for _, bare := range r.foreign {
		annotated := false
		for _, f := range r.files[bare.key(m.terms)] {
			annotated = annotated || !r.weighted[f]
		}
		if !annotated {
			m.add(bare.statement, bare.weight)
			m.builder.Notice(bare.Origin, "this statement is certain here, though %s annotates a copy of it; remove the plain triple from one of the files to make it uncertain",
				m.ontology.Position(bko.Origin{File: r.files[bare.key(m.terms)][0].file}))
		}
	}
	// An owl:Axiom states its triple even where the triple itself is missing.
	for _, triple := range r.order {
		found := r.byTriple[triple]
		if k := found.key(m.terms); !r.stated[k] {
			r.stated[k] = true
			m.add(found.statement, found.weight)
		}
	}
}
