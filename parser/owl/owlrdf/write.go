package owlrdf

import (
	"bytes"
	"fmt"
	"io"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bko/bko/bko"
	"github.com/bko/bko/dl"
	"github.com/bko/bko/parser/owl"
	"github.com/bko/bko/parser/rdf"
)

// WriteTurtle writes the whole of o, so that a [Graph] reads back an ontology
// with the same answers. Only its notices and the places of its statements are
// left out. The same ontology always gives the same text.
func WriteTurtle(out io.Writer, o *bko.Ontology) error {
	w := &writer{speller: newSpeller(o.Terms, o.Prefixes), ontology: o, used: make([]bko.Entity, o.Terms.Len())}
	// The parts are made from last to first, since each shows what the one before must declare.
	statements := w.part(w.statements)
	declarations := w.part(func() {
		w.header()
		w.declarations()
	})
	prefixes := w.part(func() {
		for _, name := range slices.Sorted(maps.Keys(w.shown)) {
			fmt.Fprintf(w.out, "@prefix %s: <%s> .\n", name, w.shown[name])
		}
	})
	for _, part := range []*bytes.Buffer{prefixes, declarations, statements} {
		if w.err == nil {
			_, w.err = part.WriteTo(out)
		}
	}
	return w.err
}

type writer struct {
	speller
	ontology *bko.Ontology
	used     []bko.Entity // by term: what the statements so far take a name for

	// weighted counts, by source, the statements whose structure some statement with a weight has.
	weighted map[key]map[bko.SourceID]int
	// probability is the spelling of the DISPONTE property, once it has been used.
	probability string

	out     *bytes.Buffer
	subject string // of the sentence that is still open
	verb    string // of its last triple
}

// A pair is a predicate and its object.
type pair struct{ verb, object string }

func (w *writer) pair(predicate rdf.Node, object string) pair {
	if predicate == rdfType {
		return pair{"a", object}
	}
	return pair{w.keyword(predicate), object}
}

func (w *writer) is(class rdf.Node) pair { return w.pair(rdfType, w.keyword(class)) }

// anonymous spells a blank node on one line.
func anonymous(pairs ...pair) string {
	return "[ " + strings.Join(spellEach(pairs, func(p pair) string { return p.verb + " " + p.object }), " ; ") + " ]"
}

func (w *writer) part(write func()) *bytes.Buffer {
	w.out = new(bytes.Buffer)
	write()
	w.paragraph()
	return w.out
}

// say writes triples about a subject, and goes on with the open sentence where it can.
func (w *writer) say(subject string, pairs ...pair) {
	if subject != w.subject || strings.HasPrefix(subject, "[") {
		w.stop()
	}
	for _, p := range pairs {
		switch {
		case w.subject == "":
			w.write(subject, " ", p.verb, " ")
		case p.verb == "a" && w.verb == "a":
			w.write(", ")
		default:
			w.write(" ;\n    ", p.verb, " ")
		}
		w.write(p.object)
		w.subject, w.verb = subject, p.verb
	}
}

// describe writes a blank node as a paragraph of its own.
func (w *writer) describe(pairs ...pair) {
	w.paragraph()
	w.say("[]", pairs...)
	w.paragraph()
}

func (w *writer) stop() {
	if w.subject != "" {
		w.write(" .\n")
		w.subject = ""
	}
}

func (w *writer) paragraph() {
	if w.stop(); w.out.Len() > 0 && !bytes.HasSuffix(w.out.Bytes(), []byte("\n\n")) {
		w.write("\n")
	}
}

func (w *writer) write(texts ...string) {
	for _, text := range texts {
		w.out.WriteString(text)
	}
}

func (w *writer) header() {
	o := w.ontology
	pairs := []pair{w.is(owlOntology)}
	if o.Vote != bko.VoteApplicable {
		pairs = append(pairs, w.pair(bkoVote, quote(o.Vote.String())))
	}
	for _, remark := range o.Unused {
		// The place keeps equal messages apart. Its folders are nobody else's business.
		text := bko.Error{Position: o.Position(remark.Origin), Message: remark.Message}
		_, text.File = filepath.Split(text.File)
		pairs = append(pairs, w.pair(bkoUnused, quote(text.Error())))
	}
	w.describe(pairs...)

	named := map[string]bool{}
	for id, source := range o.Sources[1:] {
		if named[source.Name] {
			w.err = fmt.Errorf("cannot write two sources named %q as Turtle; give them different names", source.Name)
		}
		named[source.Name] = true
		w.say(w.source(bko.SourceID(id+1)), w.is(bkoSourceClass), w.pair(bkoReliability, number(source.Reliability)))
	}
	w.paragraph()
}

func (w *writer) source(id bko.SourceID) string {
	return w.prefixed(sources, encode(w.ontology.Sources[id].Name))
}

func (w *writer) declarations() {
	if w.probability != "" {
		w.say(w.probability, w.is(owlAnnotationProperty))
	}
	for t := range dl.Term(len(w.used)) {
		entity := w.entity(t)
		for _, d := range [...]struct {
			bko.Entity
			class rdf.Node
		}{
			{bko.Class, owlClass}, {bko.Datatype, rdfsDatatype}, {bko.ObjectRole, owlObjectProperty}, {bko.DataRole, owlDatatypeProperty},
			{bko.Individual, owlNamedIndividual}, {bko.NamedVariable, bkoVariableClass}, {bko.UniqueName, bkoUniqueName},
		} {
			if entity&d.Entity != 0 {
				w.say(w.value(t), w.is(d.class))
			}
		}
		if w.terms.Kind(t) == dl.Variable && w.used[t] != 0 {
			w.say(w.value(t), w.is(swrlVariable))
		}
		if label, labelled := w.ontology.Labels[t]; labelled {
			w.say(w.value(t), pair{w.iri(dl.RDFS + "label"), quote(label)})
		}
	}
}

// entity returns what to declare a name as. OWL wants every class and role
// declared, so their use fills in what the ontology leaves open.
func (w *writer) entity(t dl.Term) bko.Entity {
	if !w.terms.Kind(t).IsName() {
		return 0
	}
	entity, used := w.ontology.Declared(t), w.used[t]
	if entity&bko.Datatype == 0 && used&bko.Class != 0 && !owl.IsReserved(w.terms.Text(t)) {
		entity |= bko.Class
	}
	switch {
	case entity&bko.Role != 0:
		return entity
	case used&bko.DataRole != 0:
		return entity | bko.DataRole
	}
	return entity | used&bko.ObjectRole
}
