package parser

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/bko/bko/bko"
	"github.com/bko/bko/dl"
)

// Naming says how a [Printer] writes names.
type Naming uint8

// The ways to write names.
const (
	// ShortNames can be read again: the local name where it finds only that
	// entity, else a prefixed name, else the <iri>.
	ShortNames Naming = iota
	// Labels are for display: the label where there is one, else the short name, and both where the label is shared.
	Labels
	// fullNames mean the same without the ontology at hand.
	fullNames
)

// A Printer gives terms and statements as text in the rule language, with quotes
// where a name needs them. It is safe for concurrent use.
type Printer struct {
	notation   dl.Notation
	resolver   *Resolver
	naming     Naming
	namespaces []namespace // longest first
}

type namespace struct{ prefix, iri string }

// Printer returns a printer for terms, which is the ontology's table or a fork of it.
func (r *Resolver) Printer(terms *dl.Terms, naming Naming) *Printer {
	return newPrinter(r, terms, naming, r.o.Prefixes)
}

func newPrinter(r *Resolver, terms *dl.Terms, naming Naming, prefixes map[string]string) *Printer {
	p := &Printer{resolver: r, naming: naming}
	p.notation = dl.Notation{Terms: terms, Name: p.name}
	all := maps.Clone(standardPrefixes())
	maps.Copy(all, prefixes)
	for prefix, iri := range all {
		if isPrefix(prefix) {
			p.namespaces = append(p.namespaces, namespace{prefix, iri})
		}
	}
	slices.SortFunc(p.namespaces, func(a, b namespace) int {
		return cmp.Or(len(b.iri)-len(a.iri), min(len(b.prefix), 1)-min(len(a.prefix), 1), strings.Compare(a.prefix, b.prefix))
	})
	return p
}

// Term returns the text of t.
func (p *Printer) Term(t dl.Term) string { return p.notation.Term(t) }

// Atom returns the text of a.
func (p *Printer) Atom(a dl.Atom) string { return string(p.AppendAtom(make([]byte, 0, 64), a)) }

// Rule returns the text of r, without its source.
func (p *Printer) Rule(r bko.Rule) string { return string(p.appendRule(nil, &r)) }

// Axiom returns the text of a, without its source.
func (p *Printer) Axiom(a bko.Axiom) string { return string(p.appendAxiom(nil, &a)) }

// AppendAtom appends the text of a to b.
func (p *Printer) AppendAtom(b []byte, a dl.Atom) []byte {
	terms := p.notation.Terms
	if a.Predicate != dl.Is || terms.Kind(a.Subject) != dl.Word || terms.Kind(a.Object) != dl.Word {
		return p.notation.AppendAtom(b, a)
	}
	if a.Negated {
		b = append(b, "not "...)
	}
	b = append(append(b, quoteName(terms.Text(a.Subject))...), " = "...)
	// After `=` a keyword or a number is a state like any other.
	state := terms.Text(a.Object)
	if state != "" && span(state, isStateRune) == len(state) && startsState(state) {
		return append(b, state...)
	}
	return dl.AppendQuoted(b, state, '\'')
}

func startsState(state string) bool {
	first, _ := utf8.DecodeRuneInString(state)
	return closingQuotes(first) == "" && !strings.HasPrefix(state, "_:") && (first != '<' || !strings.Contains(state, ">")) &&
		!strings.ContainsFunc(state, isUnprintable)
}

func (p *Printer) appendRule(b []byte, r *bko.Rule) []byte {
	isFact := r.IsCertain() && r.Count == nil && len(r.Conditions)+len(r.Unless) == 0
	if isFact && (r.Asserted || r.Conclusion.Predicate != dl.Is) {
		return p.AppendAtom(b, r.Conclusion)
	}
	b = p.AppendAtom(append(b, "P("...), r.Conclusion)
	separator := " | "
	for _, a := range r.Conditions {
		b, separator = p.AppendAtom(append(b, separator...), a), ", "
	}
	for _, a := range r.Unless {
		b, separator = p.AppendAtom(append(append(b, separator...), "unless "...), a), ", "
	}
	return appendChance(b, r.Chance)
}

func (p *Printer) appendAxiom(b []byte, a *bko.Axiom) []byte {
	if a.IsCertain() && a.Count == nil {
		return p.notation.AppendAxiom(b, a.Axiom)
	}
	return appendChance(p.notation.AppendAxiom(append(b, "P("...), a.Axiom), a.Chance)
}

func appendChance(b []byte, chance bko.Chance) []byte {
	b = append(b, ") = "...)
	if chance.Count == nil {
		return appendNumber(b, chance.P)
	}
	return appendNumber(append(appendNumber(b, chance.Count.Successes), " of "...), chance.Count.Trials)
}

func appendNumber(b []byte, x float64) []byte {
	if x == 0 || x >= 1e-6 && x < 1e15 {
		return strconv.AppendFloat(b, x, 'f', -1, 64)
	}
	return strconv.AppendFloat(b, x, 'e', -1, 64)
}

func (p *Printer) name(t dl.Term) string {
	if p.naming == fullNames {
		return p.identifier(t)
	}
	spellings := p.resolver.spellings[p.naming]()
	if int(t) >= len(spellings) {
		return p.spell(t)
	}
	known := spellings[t].Load()
	if known == nil {
		known = new(p.spell(t))
		spellings[t].Store(known)
	}
	return *known
}

func (p *Printer) spell(t dl.Term) string {
	if p.naming == Labels {
		if label := p.resolver.o.Labels[t]; p.resolver.isShared(label) {
			return quoteName(label) + " (" + p.identifier(t) + ")"
		} else if label != "" {
			return quoteName(label)
		}
	}
	return p.identifier(t)
}

func (p *Printer) identifier(t dl.Term) string {
	terms := p.notation.Terms
	switch {
	case t == dl.Thing, t == dl.Nothing:
		return terms.LocalName(t)
	case terms.Kind(t) == dl.Word:
		return quoteName(terms.Text(t))
	case p.naming != fullNames && p.hasOwnLocalName(t):
		return quoteName(terms.LocalName(t))
	}
	return p.iri(terms.Text(t))
}

// manyNamesakes are not worth going through for the chance that all but one are unused.
const manyNamesakes = 4

func (p *Printer) hasOwnLocalName(t dl.Term) bool {
	r, local := p.resolver, normalize(p.notation.Terms.LocalName(t))
	uses := r.ready().of(t)
	if uses == 0 && !r.isEntity(t) || uses&asDatatype != 0 || strings.Contains(local, ":") || len(r.locals.others[local]) > manyNamesakes {
		return false
	}
	var buffer [4]dl.Term
	found := r.withLocalName(buffer[:0], local)
	return len(found) == 1 && found[0] == t && r.ready().of(r.o.Terms.Find(dl.Word, local))&^(asVariable|asState) == 0
}

func (p *Printer) iri(iri string) string {
	for _, n := range p.namespaces {
		if local, ok := strings.CutPrefix(iri, n.iri); ok && !strings.HasPrefix(local, "//") {
			if name := n.prefix + ":" + local; isBare(name) {
				return name
			}
		}
	}
	return bracket(iri)
}

func bracket(iri string) string {
	b := append(make([]byte, 0, len(iri)+2), '<')
	for i, r := range iri {
		if strings.ContainsRune(`<>\`, r) || isSpace(r) || r <= 0xFFFF && isUnprintable(r) || i == 0 && !canStartIRI(r) {
			hex := strconv.FormatInt(int64(0x10000+r), 16)
			b = append(append(b, `\u`...), hex[1:]...)
		} else {
			b = utf8.AppendRune(b, r)
		}
	}
	return string(append(b, '>'))
}

// quoteName returns a name as it has to be written.
func quoteName(name string) string {
	if isBare(name) && !isReserved(name) {
		return name
	}
	return string(dl.AppendQuoted(nil, name, '\''))
}

// isBare reports whether text is read as one word.
func isBare(text string) bool {
	first, _ := utf8.DecodeRuneInString(text)
	if text == "" || !isPlainRune(first) && first != ':' || strings.HasPrefix(text, "_:") {
		return false
	}
	last := text[len(text)-1]
	return last != '.' && last != ':' && !isNumeral(text) &&
		span(text, func(r rune) bool { return isWordRune(r) && !isUnprintable(r) }) == len(text)
}

func isPrefix(prefix string) bool {
	return isBare(prefix+":x") && !strings.Contains(prefix, ":") && prefix == normalize(prefix)
}

func isUnprintable(r rune) bool { return r >= utf8.RuneSelf && !unicode.IsPrint(r) || r < ' ' }

// isReserved reports whether a word could be taken for a keyword or a value
// somewhere that a name can stand.
func isReserved(word string) bool {
	found := findKeyword(word)
	switch found.key {
	case "not", "in", "inverse", "some", "only", "Self", "sameAs", "differentFrom", "label", "prefix":
		return true
	}
	return found.kind == connectiveToken || found.kind == infixToken ||
		word == "Thing" || word == "Nothing" || isTruthValue(word) || isDatatypeWord(word)
}
