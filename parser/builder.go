package parser

import (
	"fmt"
	"strings"

	"github.com/bko/bko/bko"
	"github.com/bko/bko/dl"
	"github.com/bko/bko/parser/sheet"
)

// A builder turns the tree and the tokens of one line into terms. After a fault
// it carries on with dl.None, and the caller drops the result.
type builder struct {
	terms  *dl.Terms
	tokens []token
	fault  *fault

	// resolver finds names at once. Without it they stay Words until the last file is read.
	resolver *Resolver
	prefixes map[string]string // declared in this text
	shared   map[string]string // declared anywhere so far
	blanks   map[string]dl.Term
	row      *row // in a table block

	bound       map[string]bool // in a question: the variables that stand somewhere other than before `=`
	asking      bool            // variables may stand for classes, roles and states
	individuals []dl.Term       // the individuals that the line names
	values      []valueToken    // the bare values that are objects of its links
}

type valueToken struct {
	value dl.Term
	token int
}

// A fault is what is wrong with a line, and the index of the token where it shows.
type fault struct {
	token   int
	message string
}

func (b *builder) reset(tokens []token) {
	b.tokens, b.fault, b.individuals, b.values = tokens, nil, b.individuals[:0], b.values[:0]
}

func (b *builder) fail(token int, format string, args ...any) dl.Term {
	if b.fault == nil {
		b.fault = &fault{token, fmt.Sprintf(format, args...)}
	}
	return dl.None
}

// name returns the entity that a token names.
func (b *builder) name(i int, as use) dl.Term {
	t := &b.tokens[i]
	switch {
	case t.kind == iriToken:
		return b.terms.IRI(t.text)
	case t.kind == variableToken && b.asking:
		return b.terms.Variable(t.text)
	case t.kind == variableToken:
		return b.fail(i, "?%s stands where a name is needed; in a statement, variables stand for individuals and values", t.text)
	case t.kind == blankToken:
		return b.fail(i, "_:%s is an individual, and cannot stand here", t.text)
	case b.hasSuffix(i):
		return b.fail(i, "this is a data value, but a name is needed here")
	case t.text == "", t.key != "" && t.text[0] > '~':
		return b.fail(i, "a name is needed here")
	case as&asClass != 0 && t.kind == wordToken && t.text == "Thing":
		return dl.Thing
	case as&asClass != 0 && t.kind == wordToken && t.text == "Nothing":
		return dl.Nothing
	}
	return b.nameOf(i, t.text, as)
}

func (b *builder) nameOf(i int, text string, as use) dl.Term {
	if t := &b.tokens[i]; t.kind == cellToken {
		text = unbracket(text)
	}
	if iri, ok := expand(text, b.prefixes); ok {
		return b.terms.IRI(iri)
	}
	if b.resolver == nil {
		return b.terms.Word(text)
	}
	name, err := b.resolver.find(b.terms, text, as)
	if err != nil {
		return b.fail(i, "%v", err)
	}
	return name
}

// individual returns what stands as the subject of an atom.
func (b *builder) individual(i int) dl.Term {
	switch t := &b.tokens[i]; {
	case t.kind == variableToken:
		return b.terms.Variable(t.text)
	case t.kind == blankToken:
		return b.blank(t.text)
	case b.hasSuffix(i):
		return b.literal(i)
	}
	name := b.name(i, asIndividual)
	b.individuals = append(b.individuals, name)
	return name
}

// object returns a data value if the token spells one, and else an individual.
func (b *builder) object(i int) dl.Term {
	if value := b.literal(i); value != dl.None {
		return value
	}
	return b.individual(i)
}

// constant is object for the inside of an expression.
func (b *builder) constant(i int) dl.Term {
	if b.tokens[i].kind == variableToken {
		return b.fail(i, "a variable cannot stand inside a class expression; write a link such as `?x owns ?y`")
	}
	return b.object(i)
}

func (b *builder) hasSuffix(i int) bool {
	return b.tokens[i+1].kind == tagToken || b.tokens[i+1].key == "^^"
}

// literal returns the data value that a token spells, or None.
func (b *builder) literal(i int) dl.Term {
	t := &b.tokens[i]
	switch {
	case t.kind == variableToken, t.kind == blankToken, t.kind == iriToken:
		if b.hasSuffix(i) {
			b.fail(i+1, "only a data value can have a datatype or a language")
		}
		return dl.None
	case b.tokens[i+1].kind == tagToken:
		return b.terms.TaggedString(t.text, b.tokens[i+1].text)
	case b.tokens[i+1].key == "^^":
		return b.terms.Literal(t.text, b.datatypeIRI(i+2))
	case t.kind == stringToken:
		return b.terms.Literal(t.text, dl.XSD+"string")
	case t.kind == numberToken:
		text := asciiMinus(t.text)
		return b.terms.Literal(text, dl.NumeralDatatype(text))
	case t.kind == cellToken:
		return cellValue(b.terms, b.numeral(i))
	case t.kind == wordToken:
		return truthValue(b.terms, t.text)
	}
	return dl.None
}

func truthValue(terms *dl.Terms, text string) dl.Term {
	if !isTruthValue(text) {
		return dl.None
	}
	return terms.Literal(strings.ToLower(text), dl.XSD+"boolean")
}

func isTruthValue(text string) bool {
	return len(text) == 4 && strings.EqualFold(text, "true") || len(text) == 5 && strings.EqualFold(text, "false")
}

// datatypeIRI cannot wait for later files, since a value depends on its datatype.
// A bare word is a datatype or a facet of XML Schema.
func (b *builder) datatypeIRI(i int) string {
	t := &b.tokens[i]
	if t.kind == iriToken {
		return t.text
	}
	if iri, ok := expand(t.text, b.prefixes, b.shared, standardPrefixes()); ok {
		return iri
	}
	switch prefix, _, isPrefixed := strings.Cut(t.text, ":"); {
	case isPrefixed:
		b.fail(i, "declare the prefix %s: above this line", prefix)
	case t.text == "langRange":
		return dl.RDF + t.text
	}
	return dl.XSD + t.text
}

// blank keeps the anonymous individuals of different files apart.
func (b *builder) blank(label string) dl.Term {
	if b.resolver != nil {
		return b.terms.Intern(dl.Blank, label)
	}
	if t, ok := b.blanks[label]; ok {
		return t
	}
	text := label
	for n := 2; b.terms.Find(dl.Blank, text) != dl.None; n++ {
		text = fmt.Sprintf("%s_%d", label, n)
	}
	b.blanks[label] = b.terms.Intern(dl.Blank, text)
	return b.blanks[label]
}

// word returns a named variable or a state, which never stands for an IRI.
func (b *builder) word(i int) dl.Term {
	t := &b.tokens[i]
	switch {
	case t.kind == variableToken, t.kind == blankToken, b.hasSuffix(i):
		return b.name(i, asVariable)
	case b.resolver != nil:
		return b.terms.Word(normalize(t.text))
	}
	return b.terms.Word(t.text)
}

// chance reads the tokens from first to the end of the line as a probability or a count.
func (b *builder) chance(first int) bko.Chance {
	text := b.tokens[first].text
	if last := len(b.tokens) - 2; last > first {
		var joined strings.Builder
		for i := first; i <= last; i++ {
			if b.tokens[i].start > b.tokens[i-1].end {
				joined.WriteByte(' ')
			}
			joined.WriteString(b.numeral(i))
		}
		text = strings.TrimSpace(joined.String())
	}
	chance, err := parseChance(text)
	if err != nil {
		b.fail(first, "%v", err)
	}
	return chance
}

func parseChance(text string) (bko.Chance, error) {
	before, after, isCount := strings.Cut(strings.ToLower(text), " of ")
	if !isCount {
		p, err := sheet.ParseProbability(text)
		return bko.Chance{P: p}, err
	}
	successes, err := sheet.ParseNumber(before)
	trials, err2 := sheet.ParseNumber(after)
	switch {
	case err != nil || err2 != nil || strings.ContainsAny(text, ",%/"):
		return bko.Chance{}, fmt.Errorf("%.40q is not a count such as 80 of 1000", text)
	case successes < 0 || successes > trials:
		return bko.Chance{}, fmt.Errorf("in the count %s, the first number must be between 0 and the second", text)
	}
	return bko.Counted(successes, trials), nil
}
