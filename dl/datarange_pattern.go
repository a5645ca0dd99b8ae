package dl

import (
	"fmt"
	"regexp"
	"regexp/syntax"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"
)

// compiledPatterns maps a pattern's text to its *regexp.Regexp, which may be nil.
var compiledPatterns sync.Map

// schemaPattern compiles a regular expression of XML Schema. It returns nil for
// one that is malformed or beyond package regexp.
func schemaPattern(pattern string) *regexp.Regexp {
	if compiled, ok := compiledPatterns.Load(pattern); ok {
		return compiled.(*regexp.Regexp)
	}
	var compiled *regexp.Regexp
	p := patternReader{rest: pattern}
	if translated := p.translate(); !p.failed {
		compiled, _ = regexp.Compile(`^(?:` + translated + `)$`)
	}
	compiledPatterns.Store(strings.Clone(pattern), compiled)
	return compiled
}

// A patternReader rewrites a pattern in Go's syntax. XML Schema has no anchors,
// has Unicode meanings for \d and \w, and can subtract one class from another.
type patternReader struct {
	rest   string
	failed bool
}

func (p *patternReader) translate() string {
	var out strings.Builder
	for p.rest != "" {
		switch r := p.next(); r {
		case '^', '$':
			out.WriteString(`\` + string(r))
		case '.':
			out.WriteString(`[^\n\r]`)
		case '\\':
			out.WriteString("[" + p.escape() + "]")
		case '[':
			out.WriteString("[" + p.class(0) + "]")
		default:
			out.WriteRune(r)
		}
	}
	return out.String()
}

func (p *patternReader) next() rune {
	r, size := utf8.DecodeRuneInString(p.rest)
	p.rest, p.failed = p.rest[size:], p.failed || size == 0
	return r
}

func (p *patternReader) skip(prefix string) (found bool) {
	p.rest, found = strings.CutPrefix(p.rest, prefix)
	return found
}

// class reads up to a closing bracket, and returns the inside of an equal Go class.
func (p *patternReader) class(depth int) string {
	const maxSubtractions = 20
	p.failed = p.failed || depth > maxSubtractions
	negated := p.skip("^")
	var members strings.Builder
	subtracted := ""
	for !p.failed && !p.skip("]") {
		switch {
		case p.skip("-["):
			subtracted = p.class(depth + 1)
		case p.skip(`\`):
			members.WriteString(p.escape())
		case members.Len() > 0 && !strings.HasPrefix(p.rest, "-]") && p.skip("-"):
			members.WriteByte('-')
		default:
			fmt.Fprintf(&members, `\x{%x}`, p.next())
		}
	}
	inside := members.String()
	if negated {
		inside = p.complement(inside)
	}
	if subtracted != "" {
		inside = p.complement(p.complement(inside) + subtracted)
	}
	return inside
}

// escape reads what follows a backslash, and returns the inside of an equal Go class.
func (p *patternReader) escape() string {
	r := p.next()
	var inside string
	switch unicode.ToLower(r) {
	case 'n', 'r', 't':
		return `\` + string(r)
	case 'd':
		inside = `\p{Nd}`
	case 's':
		inside = ` \t\n\r`
	case 'w':
		inside = `\p{L}\p{M}\p{N}\p{S}`
	case 'i':
		inside = `\p{L}_:`
	case 'c':
		inside = `\p{L}\p{M}\p{Nd}_:.·\-`
	case 'p':
		name, rest, closed := strings.Cut(p.rest, "}")
		p.rest, p.failed = rest, p.failed || !closed
		inside = unicodeProperty(strings.TrimPrefix(name, "{"))
	default:
		p.failed = p.failed || unicode.IsLetter(r) || unicode.IsDigit(r)
		return fmt.Sprintf(`\x{%x}`, r)
	}
	if unicode.IsUpper(r) {
		return p.complement(inside)
	}
	return inside
}

func unicodeProperty(name string) string {
	switch name {
	case "IsBasicLatin":
		return `\x00-\x7f`
	case "IsLatin-1Supplement":
		return `\x80-\xff`
	case "IsGreek":
		return `\x{370}-\x{3ff}`
	case "IsCyrillic":
		return `\x{400}-\x{4ff}`
	}
	return `\p{` + name + `}`
}

// complement returns the inside of the class of all other characters.
func (p *patternReader) complement(inside string) string {
	// Two surrogates, which no text holds, keep the parser from simplifying the class away.
	class, err := syntax.Parse(`[`+inside+`\x{d800}\x{d802}]`, syntax.Perl)
	if p.failed = p.failed || err != nil; p.failed {
		return ""
	}
	var out strings.Builder
	out.WriteString(`\x{d800}`)
	if class.Op != syntax.OpCharClass {
		if class.Op == syntax.OpAnyCharNotNL {
			out.WriteString(`\n`)
		}
		return out.String()
	}
	bounds := append(append([]rune{-1}, class.Rune...), unicode.MaxRune+1)
	for i := 0; i < len(bounds); i += 2 {
		if low, high := bounds[i]+1, bounds[i+1]-1; low <= high {
			fmt.Fprintf(&out, `\x{%x}-\x{%x}`, low, high)
		}
	}
	return out.String()
}
