package dl

import (
	"encoding/binary"
	"slices"
	"strings"

	"github.com/bko/bko/internal/grow"
)

// Terms interns terms. It only grows. Reading from several goroutines is safe
// while nothing is added; see [Terms.Fork] for adding without disturbing them.
type Terms struct {
	parent  *Terms
	first   Term // the term of entries[0]
	entries []entry
	// kinds repeats those of the entries, closely enough to stay in the cache.
	kinds   []Kind
	byText  [Literal + 1]map[string]Term
	byShape map[string]Term
}

type entry struct {
	text   string
	args   []Term
	number int32
	kind   Kind
}

// NewTerms returns a table that holds only the predeclared terms.
func NewTerms() *Terms {
	ts := &Terms{entries: make([]entry, 1, 64), kinds: make([]Kind, 1, 64)}
	ts.IRI(OWL + "Thing")
	ts.IRI(OWL + "Nothing")
	for _, text := range [firstFreeTerm - In]string{"in", "=", "sameAs", "subClassOf", "<", "<=", ">", ">=", "==", "!="} {
		ts.add(entry{kind: Builtin, text: text})
	}
	return ts
}

// Fork returns a table that sees the terms ts has now and keeps its own
// additions to itself. A question takes a fork, so it leaves no trace.
func (ts *Terms) Fork() *Terms {
	return &Terms{parent: ts, first: Term(ts.Len())}
}

// Len is one more than the greatest term.
func (ts *Terms) Len() int { return int(ts.first) + len(ts.entries) }

// Kind returns what t is.
func (ts *Terms) Kind(t Term) Kind {
	for t < ts.first {
		ts = ts.parent
	}
	return ts.kinds[t-ts.first]
}

// Text returns the IRI, word, variable name or lexical form of t.
func (ts *Terms) Text(t Term) string { return ts.entry(t).text }

// Args returns the arguments of t. The caller must not change them.
func (ts *Terms) Args(t Term) []Term { return ts.entry(t).args }

// Cardinality returns the number in a Min, Max or Exactly expression.
func (ts *Terms) Cardinality(t Term) int { return int(ts.entry(t).number) }

// LocalName returns what follows the last '#', '/' or ':' of an IRI, and the
// whole text of any other term.
func (ts *Terms) LocalName(t Term) string {
	e := ts.entry(t)
	if cut := strings.LastIndexAny(e.text, "#/:"); e.kind == IRI && cut+1 < len(e.text) {
		return e.text[cut+1:]
	}
	return e.text
}

// IRI interns an entity named by an IRI.
func (ts *Terms) IRI(iri string) Term { return ts.Intern(IRI, iri) }

// Word interns an entity named by plain text.
func (ts *Terms) Word(text string) Term { return ts.Intern(Word, text) }

// Variable interns ?name.
func (ts *Terms) Variable(name string) Term { return ts.Intern(Variable, name) }

// Intern interns an IRI, Word, Blank or Variable. It copies the text if it keeps it.
func (ts *Terms) Intern(kind Kind, text string) Term {
	if t := ts.Find(kind, text); t != None {
		return t
	}
	text = strings.Clone(text)
	return ts.index(text, entry{kind: kind, text: text})
}

// InternBytes is [Terms.Intern] for a reader's buffer; a known term costs no allocation.
func (ts *Terms) InternBytes(kind Kind, text []byte) Term {
	if t, ok := ts.byText[kind][string(text)]; ok {
		return t
	}
	return ts.Intern(kind, string(text))
}

// Find returns the IRI, Word, Blank or Variable with this text, or None.
func (ts *Terms) Find(kind Kind, text string) Term {
	for limit := Term(ts.Len()); ts != nil; ts, limit = ts.parent, ts.first {
		if t, ok := ts.byText[kind][text]; ok && t < limit {
			return t
		}
	}
	return None
}

// Expression interns an expression other than Min, Max and Exactly. The
// operands of And, Or and OneOf are a set: their order and repeats do not matter.
func (ts *Terms) Expression(kind Kind, args ...Term) Term {
	switch kind {
	case And, Or, OneOf:
		args = ts.operandSet(kind, args)
		switch {
		case len(args) == 0 && kind == And:
			return Thing
		case len(args) == 0:
			return Nothing
		case len(args) == 1 && kind != OneOf:
			return args[0]
		}
	case Not, Inverse:
		if ts.Kind(args[0]) == kind {
			return ts.Args(args[0])[0]
		}
	}
	return ts.shape(kind, 0, args)
}

// Counting interns a Min, Max or Exactly expression. Unqualified, class is Thing.
func (ts *Terms) Counting(kind Kind, n int, role, class Term) Term {
	return ts.shape(kind, int32(n), []Term{role, class})
}

// NewFresh returns a Fresh or Witness term that is unlike any other.
func (ts *Terms) NewFresh(kind Kind, description string, args ...Term) Term {
	return ts.add(entry{kind: kind, text: description, args: args})
}

// Rewrite returns t with replace applied to everything in it that is not an expression.
func (ts *Terms) Rewrite(t Term, replace func(Term) Term) Term {
	e := *ts.entry(t)
	if !e.kind.IsExpression() {
		return replace(t)
	}
	args := make([]Term, len(e.args))
	for i, arg := range e.args {
		args[i] = ts.Rewrite(arg, replace)
	}
	return ts.rebuild(&e, args)
}

// rebuild interns an expression like e with other arguments.
func (ts *Terms) rebuild(e *entry, args []Term) Term {
	if e.kind == Min || e.kind == Max || e.kind == Exactly {
		return ts.shape(e.kind, e.number, args)
	}
	return ts.Expression(e.kind, args...)
}

func (ts *Terms) operandSet(kind Kind, args []Term) []Term {
	set := make([]Term, 0, len(args))
	for _, arg := range args {
		if kind != OneOf && ts.Kind(arg) == kind {
			set = append(set, ts.Args(arg)...)
		} else {
			set = append(set, arg)
		}
	}
	slices.Sort(set)
	return slices.Compact(set)
}

func (ts *Terms) shape(kind Kind, number int32, args []Term) Term {
	key := binary.LittleEndian.AppendUint32(append(make([]byte, 0, 32), byte(kind)), uint32(number))
	for _, arg := range args {
		key = binary.LittleEndian.AppendUint32(key, uint32(arg))
	}
	for table, limit := ts, Term(ts.Len()); table != nil; table, limit = table.parent, table.first {
		if t, ok := table.byShape[string(key)]; ok && t < limit {
			return t
		}
	}
	if ts.byShape == nil {
		ts.byShape = map[string]Term{}
	}
	t := ts.add(entry{kind: kind, number: number, args: slices.Clone(args)})
	ts.byShape[string(key)] = t
	return t
}

// index adds e so that Find(e.kind, key) returns it.
func (ts *Terms) index(key string, e entry) Term {
	if ts.byText[e.kind] == nil {
		ts.byText[e.kind] = map[string]Term{}
	}
	t := ts.add(e)
	ts.byText[e.kind][key] = t
	return t
}

func (ts *Terms) add(e entry) Term {
	ts.entries, ts.kinds = grow.Append(ts.entries, e), grow.Append(ts.kinds, e.kind)
	return Term(ts.Len() - 1)
}

func (ts *Terms) entry(t Term) *entry {
	for t < ts.first {
		ts = ts.parent
	}
	return &ts.entries[t-ts.first]
}

// Plain rewrites membership of a complement as a negated membership, and turns an inverse link round.
func (ts *Terms) Plain(a Atom) Atom {
	switch {
	case a.Predicate == In && ts.Kind(a.Object) == Not:
		a.Object, a.Negated = ts.Args(a.Object)[0], !a.Negated
	case ts.Kind(a.Predicate) == Inverse:
		a.Subject, a.Predicate, a.Object = a.Object, ts.Args(a.Predicate)[0], a.Subject
	}
	return a
}
