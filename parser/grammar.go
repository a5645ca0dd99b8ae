package parser

import (
	"errors"
	"io"
	"sync"

	"github.com/alecthomas/participle/v2"
	plexer "github.com/alecthomas/participle/v2/lexer"
)

// The grammar. It never backtracks, so it fails at the first token that is wrong.
// It is wider than the language: a class expression, a statement and a list in
// parentheses are all claims here, and the builder says what does not fit where.
//
// A tree holds no text, only the indexes of tokens (in Pos.Offset), so all lines
// of one shape share it.
type (
	statementNode struct {
		Rule   *ruleNode   `parser:"(?= 'P' '(') @@ End"`
		Claims *claimsNode `parser:"| @@ End"`
	}

	// Without a chance, a rule is a question.
	ruleNode struct {
		Subject    claimsNode      `parser:"'P' '(' @@"`
		Conditions []conditionNode `parser:"('|' @@ ((?= ',' | 'unless') ','? @@)*)? ')'"`
		Chance     []plexer.Token  `parser:"('=' @(~End (~End)*))?"`
	}

	conditionNode struct {
		Unless bool      `parser:"@'unless'?"`
		Claim  claimNode `parser:"@@"`
	}

	claimsNode struct {
		Pos   plexer.Position
		List  []claimNode `parser:"(@@ (',' @@)*)?"`
		Arrow bool        `parser:"(@'->'"`
		Head  []claimNode `parser:"(@@ (',' @@)*)?)?"`
	}

	claimNode struct {
		Pos       plexer.Position
		Role      *roleNode   `parser:"(?= Characteristic ('(' | 'inverse'? (?! Mark | 'Self') ~End (',' | ')' | '|' | End) | 'inverse' '(')) Characteristic @@"`
		Arguments *claimsNode `parser:"| (?= List '(') List '(' @@ ')'"`
		Left      *unionNode  `parser:"| @@"`
		Tail      *tailNode   `parser:"@@?"`
	}

	tailNode struct {
		Pos     plexer.Position
		Chain   []roleNode `parser:"(?= 'subPropertyOf' | 'o' ('(' | 'inverse' | ~End ('o' | 'subPropertyOf'))) ('o' @@)* 'subPropertyOf' @@"`
		Class   *unionNode `parser:"| (?! ('domain' | 'range') Number) (Infix | 'in' | (?= 'not' 'in') 'not' 'in') @@"`
		Compare *termNode  `parser:"| (Comparison | '=') @@"`
		Role    *roleNode  `parser:"| (?! Connective) 'not'? @@"`
		Object  *termNode  `parser:"@@"`
	}

	unionNode struct {
		Operands []intersectionNode `parser:"@@ ('or' @@)*"`
	}

	intersectionNode struct {
		Operands []primaryNode `parser:"@@ ('and' @@)*"`
	}

	primaryNode struct {
		Pos         plexer.Position
		Not         *primaryNode     `parser:"'not' @@"`
		Inverse     *roleNode        `parser:"| ('inverse' @@"`
		Group       *claimsNode      `parser:"| '(' @@ ')'"`
		Members     []termNode       `parser:"| '{' @@ (',' @@)* '}'"`
		Term        *termNode        `parser:"| @@"`
		Facets      []facetNode      `parser:"('[' @@ (',' @@)* ']')?)"`
		Restriction *restrictionNode `parser:"@@?"`
	}

	facetNode struct {
		Pos   plexer.Position
		Value termNode `parser:"(Comparison | Word | IRI) @@"`
	}

	restrictionNode struct {
		Pos    plexer.Position
		Filler *primaryNode `parser:"('some' | 'only') @@ | (?= ('min' | 'max' | 'exactly') (Number | Cell)) ~End ~End ((?! Connective | Infix) @@)?"`
		Value  *termNode    `parser:"| 'value' @@ | 'Self'"`
	}

	roleNode struct {
		Pos   plexer.Position
		Inner *roleNode `parser:"'inverse' @@ | '(' @@ ')'"`
		Name  *termNode `parser:"| @@"`
	}

	termNode struct {
		First plexer.Token `parser:"@(Word | Variable | Number | IRI | Quoted | String | Cell | Blank | Connective | Infix | Characteristic | List) (Tag | '^^' (Word | IRI))?"`
	}

	directiveNode struct {
		Arguments []termNode `parser:"( 'prefix' (Prefix | Word) (?= IRI) @@ | 'label' @@ (?= String | Cell) @@ | ('import' | 'vote' | 'names' | 'unused') @@ | ('class' | 'individual' | 'objectProperty' | 'dataProperty' | 'datatype') @@ (',' @@)* | 'variable' @@ ('states' @@ (',' @@)*)? | 'source' @@ ('reliability' @@)? '{' | 'table' @@ '{' ) End"`
	}
)

func (t *termNode) index() int { return t.First.Pos.Offset }

var (
	statementGrammar = sync.OnceValue(buildGrammar[statementNode])
	directiveGrammar = sync.OnceValue(buildGrammar[directiveNode])
)

func buildGrammar[Node any]() *participle.Parser[Node] {
	return participle.MustBuild[Node](participle.Lexer(vocabulary{}), participle.UseLookahead(0))
}

// vocabulary names the kinds of token for participle.
type vocabulary struct{}

func (vocabulary) Symbols() map[string]plexer.TokenType { return symbols() }

func (vocabulary) Lex(string, io.Reader) (plexer.Lexer, error) { return nil, errors.ErrUnsupported }

var symbols = sync.OnceValue(func() map[string]plexer.TokenType {
	table := map[string]plexer.TokenType{}
	for kind, name := range [...]string{
		endToken: "End", invalidToken: "Invalid", markToken: "Mark", comparisonToken: "Comparison", wordToken: "Word",
		connectiveToken: "Connective", infixToken: "Infix", characteristicToken: "Characteristic", listToken: "List",
		prefixToken: "Prefix", quotedToken: "Quoted", stringToken: "String", iriToken: "IRI", numberToken: "Number",
		variableToken: "Variable", blankToken: "Blank", tagToken: "Tag", cellToken: "Cell",
	} {
		table[name] = plexer.TokenType(kind)
	}
	return table
})

// shapeStream hands participle the shape of a line.
type shapeStream struct {
	tokens []token
	next   int
}

func (s *shapeStream) Next() (plexer.Token, error) {
	position := plexer.Position{Offset: s.next}
	if s.next == len(s.tokens) {
		return plexer.EOFToken(position), nil
	}
	t := s.tokens[s.next]
	s.next++
	return plexer.Token{Type: plexer.TokenType(t.kind), Value: t.key, Pos: position}, nil
}

// runGrammar returns the tree of a line, or else the index of the first token that does not fit.
func runGrammar[Node any](grammar *participle.Parser[Node], tokens []token) (*Node, int) {
	stream, _ := plexer.Upgrade(&shapeStream{tokens: tokens})
	node, err := grammar.ParseFromLexer(stream)
	if err != nil {
		return nil, min(stream.Cursor(), len(tokens)-1)
	}
	return node, 0
}
