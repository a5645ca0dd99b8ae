package reasoner

import (
	"iter"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/bko/bko/bko"
	"github.com/bko/bko/dl"
)

// AnyName is every kind of thing that a question can name.
const AnyName = bko.Individual | bko.Class | bko.Role | bko.NamedVariable

// With returns the same model, to be asked under other options. It is valid until the next [Model.Add].
func (m *Model) With(options Options) *Model {
	other := *m
	other.options = options
	return &other
}

// A Name is an individual, class, role or named variable of a model.
type Name struct {
	Entity
	Kind bko.Entity

	term   dl.Term
	states []dl.Term
	names  *names
}

// String returns the name as the rule language writes it.
func (n Name) String() string { return n.names.short.Term(n.term) }

// Labelled is [Name.String] with the label in its place, if there is one.
func (n Name) Labelled() string { return n.names.labelled.Term(n.term) }

// States returns the states of a named variable, as the rule language writes them.
func (n Name) States() []string {
	states := make([]string, len(n.states))
	for i, state := range n.states {
		states[i] = strings.TrimPrefix(n.names.short.Atom(dl.State(n.term, state)), n.String()+" = ")
	}
	return states
}

// Names yields the names of some kinds, in the order they were read.
func (m *Model) Names(kinds bko.Entity) iter.Seq[Name] {
	return func(yield func(Name) bool) {
		names := m.namesIn(m.Ontology().Terms)
		for t := range m.compiled.Entities(kinds) {
			if !yield(Name{names.entity(t), m.compiled.Entity(t) & AnyName, t, m.compiled.States(t), names}) {
				return
			}
		}
	}
}

// KindOf returns what a name or label, without quotes, stands for: 0 if the model lacks it.
func (m *Model) KindOf(name string) (kind bko.Entity) {
	terms := m.Ontology().Terms.Fork()
	t, err := m.resolver.Find(terms, name, 0)
	if err != nil { // it stands for several things
		return AnyName
	}
	return (m.compiled.Entity(t) | m.compiled.Entity(terms.Find(dl.Word, name))) & AnyName
}

// Search returns up to limit names that have every word of a text in their local
// name or label, in any letter case, and how many there are in all. Whole matches
// come first, and then those that start with the text.
func (m *Model) Search(text string, kinds bko.Entity, limit int) (found []Name, total int) {
	text = strings.TrimSpace(text)
	wanted := searchable(text)
	words := strings.Fields(wanted)
	var whole, starting, others []Name
	for name := range m.Names(kinds) {
		local, label := searchable(name.names.terms.LocalName(name.term)), searchable(name.Label)
		rank := &others
		switch {
		case text == "":
		case local == wanted, label == wanted, name.ID == text:
			rank = &whole
		case strings.HasPrefix(local, wanted), strings.HasPrefix(label, wanted):
			rank = &starting
		case slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(local, word) && !strings.Contains(label, word) }):
			continue
		}
		if total++; len(*rank) < limit {
			*rank = append(*rank, name)
		}
	}
	return slices.Concat(whole, starting, others)[:min(total, limit)], total
}

// searchable also lets the id HP:0001250 find HP_0001250.
func searchable(text string) string {
	return strings.ReplaceAll(strings.ToLower(norm.NFC.String(text)), ":", "_")
}
