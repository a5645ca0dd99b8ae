package parser

import (
	"bufio"
	"cmp"
	"io"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/bko/bko/bko"
	"github.com/bko/bko/dl"
	"github.com/bko/bko/parser/owl"
)

// Write writes an ontology in the rule language, so that reading it again gives
// the same statements, sources, declarations and labels. A [bko.Table] is
// written as one rule for each of its entries.
func Write(w io.Writer, o *bko.Ontology) error {
	census := &census{o: o}
	census.update()
	prefixes := prefixesFor(o, census)
	out := writer{out: bufio.NewWriterSize(w, 64<<10), o: o, census: census, printer: newPrinter(nil, o.Terms, fullNames, prefixes)}
	for _, prefix := range slices.Sorted(maps.Keys(prefixes)) {
		out.line("prefix ", prefix, ": ", bracket(prefixes[prefix]))
	}
	if o.Vote != bko.VoteApplicable {
		out.line("vote ", o.Vote.String())
	}
	out.declarations()
	out.variables()
	out.statements()
	out.labels()
	out.paragraph()
	for _, unused := range o.Unused {
		out.line("unused ", string(dl.AppendQuoted(nil, unused.Message, '"')))
	}
	return out.out.Flush()
}

// prefixesFor returns the prefixes of o, and made-up ones for namespaces that have none.
func prefixesFor(o *bko.Ontology, c *census) map[string]string {
	prefixes, named, taken := map[string]string{}, map[string]bool{}, map[string]bool{}
	for prefix, iri := range o.Prefixes {
		if isPrefix(prefix) {
			prefixes[prefix], named[iri], taken[prefix] = iri, true, true
		}
	}
	var unnamed []string
	members := map[string]int{}
	for t := range dl.Term(len(c.uses)) {
		switch text := o.Terms.Text(t); {
		case c.of(t) == 0:
		case o.Terms.Kind(t) == dl.Word:
			if prefix, _, ok := strings.Cut(text, ":"); ok {
				taken[prefix] = true
			}
		case o.Terms.Kind(t) == dl.IRI && !owl.IsReserved(text):
			iri := strings.TrimSuffix(text, o.Terms.LocalName(t))
			if members[iri]++; members[iri] == 2 && !named[iri] && iri != "" {
				unnamed = append(unnamed, iri)
			}
		}
	}
	const mostMadeUp = 50
	slices.SortStableFunc(unnamed, func(a, b string) int { return members[b] - members[a] })
	for n := 1; len(unnamed) > 0 && n <= mostMadeUp; n++ {
		if prefix := "ns" + strconv.Itoa(n); !taken[prefix] {
			prefixes[prefix], unnamed = unnamed[0], unnamed[1:]
		}
	}
	return prefixes
}

type writer struct {
	out     *bufio.Writer // keeps the first error for Flush
	o       *bko.Ontology
	census  *census
	printer *Printer

	indent           string
	written, pending bool // something was written; a blank line is due before more
}

func (w *writer) paragraph() { w.pending = w.written }

func (w *writer) start() []byte {
	line := w.out.AvailableBuffer()
	if w.pending {
		line = append(line, '\n')
	}
	w.written, w.pending = true, false
	return append(line, w.indent...)
}

func (w *writer) end(line []byte) { _, _ = w.out.Write(append(line, '\n')) }

func (w *writer) line(parts ...string) {
	line := w.start()
	for _, part := range parts {
		line = append(line, part...)
	}
	w.end(line)
}

func (w *writer) declarations() {
	declared := w.entities()
	// Under `names owl`, unique names have to be listed beforehand.
	followsOWL := false
	for t, entity := range declared {
		followsOWL = followsOWL || w.census.uses[t]&asIndividual != 0 && entity&bko.UniqueName == 0
	}
	w.paragraph()
	for _, declaration := range declarations {
		w.list(declaration.keyword, declared, func(t dl.Term, e bko.Entity) bool {
			if declaration.entity != bko.Individual {
				return e&declaration.entity != 0
			}
			return e&bko.UniqueName != 0 && (e&bko.Individual != 0 || followsOWL && w.census.of(t)&asIndividual != 0)
		})
	}
	if followsOWL {
		w.line("names owl")
		w.list("individual", declared, func(_ dl.Term, e bko.Entity) bool { return e&(bko.Individual|bko.UniqueName) == bko.Individual })
	}
}

// entities returns what each name was declared to be, and what it must be
// declared to be so that reading does not settle its statements otherwise.
func (w *writer) entities() []bko.Entity {
	o := w.o
	declared := make([]bko.Entity, len(w.census.uses))
	for t := range declared {
		declared[t] = o.Declared(dl.Term(t))
	}
	for _, a := range o.Axioms {
		if w.census.relatesRoles(o.Terms, a.Axiom) && o.Terms.Kind(a.Args[0]).IsName() {
			declared[a.Args[0]] |= bko.Class
		}
	}
	for a := range linksOf(o) {
		switch {
		case !o.Terms.Kind(a.Predicate).IsName():
		case w.census.takesIndividuals(a.Predicate) && canBeName(o.Terms, a.Object):
			declared[a.Predicate] |= bko.DataRole
		case w.census.takesValues(a.Predicate) && o.Terms.Kind(a.Object) == dl.Word:
			declared[a.Predicate] |= bko.ObjectRole
		}
	}
	return declared
}

func (w *writer) list(keyword string, declared []bko.Entity, include func(dl.Term, bko.Entity) bool) {
	const width = 100
	var names []byte
	flush := func() {
		if len(names) > 0 {
			w.line(keyword, " ", string(names[len(", "):]))
			names = names[:0]
		}
	}
	for t, entity := range declared {
		if name := dl.Term(t); entity != 0 && include(name, entity) {
			if names = w.printer.notation.AppendTerm(append(names, ", "...), name); len(names) > width {
				flush()
			}
		}
	}
	flush()
}

func (w *writer) variables() {
	w.paragraph()
	listed := map[dl.Term]bool{}
	write := func(v bko.Variable) {
		line, separator := append(append(w.start(), "variable "...), w.printer.Term(v.Name)...), " states "
		for _, state := range v.States {
			line, separator = append(append(line, separator...), w.printer.Term(state)...), ", "
		}
		w.end(line)
		listed[v.Name] = true
	}
	for _, v := range w.o.Variables {
		write(v)
	}
	for _, table := range w.o.Tables {
		if !listed[table.Variable.Name] {
			write(table.Variable)
		}
	}
}

// statements writes the common ground and then each source.
func (w *writer) statements() {
	o := w.o
	axioms := bySource(o.Axioms, func(a *bko.Axiom) bko.SourceID { return a.Source })
	rules := bySource(o.Rules, func(r *bko.Rule) bko.SourceID { return r.Source })
	tables := bySource(o.Tables, func(t *bko.Table) bko.SourceID { return t.Source })
	names := map[string]bool{}
	for i, source := range o.Sources {
		id := bko.SourceID(i)
		if w.paragraph(); id != bko.CommonGround {
			name := cmp.Or(normalize(source.Name), "source")
			for names[name] { // the same name would reopen a source
				name += "_" + strconv.Itoa(i)
			}
			names[name] = true
			w.line("source ", quoteName(name), " reliability ", string(appendNumber(nil, source.Reliability)), " {")
			w.indent = "  "
		}
		for _, a := range axioms[id] {
			w.end(w.printer.appendAxiom(w.start(), a))
		}
		for _, r := range rules[id] {
			w.end(w.printer.appendRule(w.start(), r))
		}
		for _, t := range tables[id] {
			for r := range t.Rules() {
				w.end(w.printer.appendRule(w.start(), &r))
			}
		}
		if w.indent = ""; id != bko.CommonGround {
			w.line("}")
		}
	}
}

func bySource[S any](statements []S, source func(*S) bko.SourceID) map[bko.SourceID][]*S {
	groups := map[bko.SourceID][]*S{}
	for i := range statements {
		s := &statements[i]
		groups[source(s)] = append(groups[source(s)], s)
	}
	return groups
}

func (w *writer) labels() {
	w.paragraph()
	for _, t := range slices.Sorted(maps.Keys(w.o.Labels)) {
		w.line("label ", w.printer.Term(t), " ", string(dl.AppendQuoted(nil, w.o.Labels[t], '"')))
	}
}
