package parser

// A syntax is what the grammar makes of a line: a directive, a statement or neither.
type syntax struct {
	directive *directiveNode
	statement *statementNode

	unexpected int    // where there is neither: the token at fault
	pastLimit  string // set if that token is only wrong for passing a limit
}

func (s *syntax) failed() bool { return s.directive == nil && s.statement == nil }

// A shapeCache runs the grammar once for each distinct sequence of token kinds
// and keywords. Even a huge file has few of those.
type shapeCache struct {
	parsed map[string]*syntax
	key    []byte
}

// These bound the memory of a cache.
const (
	maxCachedBytes  = 256 // of one key
	maxCachedShapes = 4096
)

func (c *shapeCache) parse(tokens []token) *syntax {
	c.key = c.key[:0]
	for i := range tokens {
		c.key = append(append(c.key, byte(tokens[i].kind)), tokens[i].key...)
	}
	if known, ok := c.parsed[string(c.key)]; ok {
		return known
	}
	parsed := parse(tokens)
	if c.parsed == nil || len(c.parsed) == maxCachedShapes {
		c.parsed = map[string]*syntax{}
	}
	if len(c.key) <= maxCachedBytes {
		c.parsed[string(c.key)] = parsed
	}
	return parsed
}

func parse(tokens []token) *syntax {
	if directiveExample(tokens[0].key) == "" || len(tokens) > MaxTokens {
		return parseStatement(tokens)
	}
	directive, unexpected := runGrammar(directiveGrammar(), tokens)
	if directive != nil {
		return &syntax{directive: directive}
	}
	s := parseStatement(tokens)
	s.unexpected = max(s.unexpected, unexpected)
	return s
}

func parseStatement(tokens []token) *syntax {
	if len(tokens) > MaxTokens {
		return &syntax{pastLimit: limitMessage("words and marks", MaxTokens)}
	}
	if at := tooDeep(tokens); at >= 0 {
		return &syntax{unexpected: at, pastLimit: limitMessage("levels of nesting", MaxNesting)}
	}
	statement, unexpected := runGrammar(statementGrammar(), tokens)
	return &syntax{statement: statement, unexpected: unexpected}
}

// tooDeep returns the first token that is nested past the limit, or -1.
func tooDeep(tokens []token) int {
	var outer []int // the depth outside each open parenthesis
	depth := 0
	for i, t := range tokens {
		switch t.key {
		case "(", "{", "[":
			outer = append(outer, depth)
			depth++
		case ")", "}", "]":
			if n := len(outer); n > 0 {
				depth, outer = outer[n-1], outer[:n-1]
			}
		case "and", "or", ",":
			if i == 0 || !nests(tokens[i-1].key) { // or else the word is a name
				if depth = 0; len(outer) > 0 {
					depth = outer[len(outer)-1] + 1
				}
			}
		default:
			if nests(t.key) {
				depth++
			}
		}
		if depth > MaxNesting {
			return i
		}
	}
	return -1
}

func nests(keyword string) bool {
	switch keyword {
	case "not", "inverse", "some", "only", "min", "max", "exactly":
		return true
	}
	return false
}
