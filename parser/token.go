package parser

import (
	"strings"
	"sync"

	"github.com/bko/bko/dl"
)

// A token is one word, name, value or mark of a line. The grammar sees only its kind and key.
type token struct {
	kind       tokenKind
	key        string // the keyword or mark that it can be, in its usual spelling
	text       string // without quotes, brackets or escapes
	start, end int    // bytes of the line
}

type tokenKind uint8

const (
	endToken     tokenKind = iota
	invalidToken           // a stray character, or a quote left open
	markToken
	comparisonToken

	// Bare words. A keyword is a name too, wherever the grammar expects no keyword.
	wordToken
	connectiveToken     // and, or, unless
	infixToken          // the keyword of an axiom that stands between its arguments
	characteristicToken // transitive and the like
	listToken           // disjointClasses and the like

	prefixToken   // ex:
	quotedToken   // 'a name'
	stringToken   // "a name, or a string"
	iriToken      // <iri>
	numberToken   // 42
	variableToken // ?x
	blankToken    // _:b
	tagToken      // @en
	cellToken     // {column}, in a table block
)

// directives are the statements that begin with a keyword, with an example of each.
var directives = [...]struct{ keyword, example string }{
	{"prefix", "prefix ex: <http://example.org/>"},
	{"import", `import "pets.ttl"`},
	{"source", "source vet reliability 0.7 {"},
	{"table", `table "frequencies.tsv" {`},
	{"vote", "vote variable"},
	{"names", "names owl"},
	{"label", `label rex "Rex the dog"`},
	{"unused", `unused "what could not be stated"`},
	{"variable", "variable Weather states rain, sun"},
	{"class", "class Dog, Cat"},
	{"individual", "individual rex, tom"},
	{"objectProperty", "objectProperty owns"},
	{"dataProperty", "dataProperty age"},
	{"datatype", "datatype Adult"},
}

// directiveExample returns an example of the directive that starts with a keyword, or "".
func directiveExample(keyword string) string {
	for i := range directives {
		if directives[i].keyword == keyword {
			return directives[i].example
		}
	}
	return ""
}

type keyword struct {
	kind tokenKind
	key  string
}

// keywords is keyed by the lower-case spelling.
var keywords = sync.OnceValue(func() map[string]keyword {
	table := map[string]keyword{}
	add := func(kind tokenKind, keys ...string) {
		for _, key := range keys {
			table[strings.ToLower(key)] = keyword{kind, key}
		}
	}
	add(wordToken, "P", "not", "in", "o", "of", "sameAs", "differentFrom", "reliability", "states",
		"some", "only", "value", "Self", "min", "max", "exactly", "inverse")
	for _, directive := range directives {
		add(wordToken, directive.keyword)
	}
	add(connectiveToken, "and", "or", "unless")
	add(infixToken, "equivalentTo", "disjointWith")
	for kind := range dl.Implication {
		switch kind {
		case dl.SubClass, dl.DisjointUnion, dl.SubRole, dl.InverseRoles, dl.Domain, dl.Range, dl.HasKey:
			add(infixToken, kind.Keyword())
		case dl.EquivalentClasses, dl.DisjointClasses, dl.EquivalentRoles, dl.DisjointRoles, dl.DifferentIndividuals:
			add(listToken, kind.Keyword())
		default:
			add(characteristicToken, kind.Keyword())
		}
	}
	return table
})

// findKeyword returns the keyword that a word spells in any letter case, or a plain word.
func findKeyword(word string) keyword {
	var lower [len("equivalentProperties")]byte
	if len(word) > len(lower) {
		return keyword{kind: wordToken}
	}
	for i := range len(word) {
		if lower[i] = word[i] | 0x20; lower[i]-'a' >= 26 {
			return keyword{kind: wordToken}
		}
	}
	if found, ok := keywords()[string(lower[:len(word)])]; ok {
		return found
	}
	return keyword{kind: wordToken}
}

// findSymbol returns what a sign of logic stands for.
func findSymbol(r rune) (keyword, bool) {
	switch r {
	case '∈', '∊', '∉':
		return keyword{markToken, "in"}, true
	case '¬':
		return keyword{markToken, "not"}, true
	case '∘':
		return keyword{markToken, "o"}, true
	case '→':
		return keyword{markToken, "->"}, true
	case '∣':
		return keyword{markToken, "|"}, true
	case '⊑', '⊆':
		return keyword{infixToken, "subClassOf"}, true
	case '≡':
		return keyword{infixToken, "equivalentTo"}, true
	case '⊓':
		return keyword{connectiveToken, "and"}, true
	case '⊔':
		return keyword{connectiveToken, "or"}, true
	case '≤':
		return keyword{comparisonToken, "<="}, true
	case '≥':
		return keyword{comparisonToken, ">="}, true
	case '≠':
		return keyword{comparisonToken, "!="}, true
	}
	return keyword{}, false
}

func axiomKind(key string) dl.AxiomKind {
	switch key {
	case "equivalentTo":
		return dl.EquivalentClasses
	case "disjointWith":
		return dl.DisjointClasses
	}
	kind := dl.SubClass
	for kind.Keyword() != key {
		kind++
	}
	return kind
}

func expressionKind(key string) dl.Kind {
	kind := dl.And
	for kind.Keyword() != key {
		kind++
	}
	return kind
}
