package parser

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/bko/bko/bko"
)

// explain says in plain words why the grammar refused a line.
func explain(line string, tokens []token, s *syntax) string {
	at := s.unexpected
	t := tokens[at]
	found := fmt.Sprintf("`%.40s`", line[t.start:t.end])
	example := directiveExample(tokens[0].key)
	switch {
	case s.pastLimit != "":
		return s.pastLimit
	case t.kind == invalidToken:
		return explainInvalid(t)
	case example != "" && tokens[1].kind != infixToken && tokens[1].key != "in":
		return fmt.Sprintf("this is not a complete `%s` line; write it like `%s`", tokens[0].key, example)
	case t.kind == prefixToken:
		return fmt.Sprintf("%s ends in a colon; leave the colon out, or put a name directly after it", found)
	case at == 0:
		return "a statement cannot start with " + found
	case t.kind == endToken:
		found = "the end of the line"
	}
	if tokens[0].key == "P" && tokens[1].key == "[" {
		return "a probability takes round brackets, as in `P(rex in Dog) = 0.7`"
	}
	if wanted := wantedAfter(tokens, at-1); wanted != "" {
		return fmt.Sprintf("expected %s after `%s`, but found %s", wanted, tokens[at-1].text, found)
	}
	open := innermostOpen(tokens[:at])
	isClosing := t.key == ")" || t.key == "]" || t.key == "}"
	switch {
	case isClosing && open == "":
		return found + " closes nothing"
	case open != "" && (t.kind == endToken || t.key == "=" || isClosing && t.key != closerOf(open)):
		return fmt.Sprintf("expected `%s` before %s", closerOf(open), found)
	case t.kind == endToken, isClosing, t.key == "|", t.key == ",":
		return explainShort(tokens, at)
	case tokens[0].key == "P" && tokens[at-1].key == ")" && open == "":
		return fmt.Sprintf("expected `=` and a probability after `)`, but found %s", found)
	case t.key == "(" && at == 1:
		return fmt.Sprintf("unexpected `(` after `%s`; write `rex in Dog`, `ann owns rex` or `P(…) = 0.7`", tokens[0].text)
	case at > 2 && tokens[at-2].key == "and":
		return fmt.Sprintf("unexpected %s; `and` joins classes, and a comma joins statements", found)
	case t.key == "=" && tokens[0].key != "P":
		return "unexpected `=`; to give a statement a probability, write `P(rex in Dog) = 0.7`"
	case t.kind >= wordToken || t.key == "=":
		return fmt.Sprintf("unexpected %s; put a name with spaces in quotes, and a comma between conditions", found)
	}
	return "unexpected " + found
}

func explainShort(tokens []token, at int) string {
	if tokens[at].key == "|" && tokens[0].key != "P" {
		return "conditions after `|` belong inside `P(…)`"
	}
	if tokens[at].key == "|" && slices.ContainsFunc(tokens[:at], func(t token) bool { return t.key == "|" }) {
		return "a rule has one `|`; put commas between its conditions"
	}
	return fmt.Sprintf("the statement stops short after `%s`; statements look like `rex in Dog`, `ann owns rex` or `Dog subClassOf Pet`",
		tokens[at-1].text)
}

func explainInvalid(t token) string {
	r, _ := utf8.DecodeRuneInString(t.text)
	switch {
	case closingQuotes(r) != "":
		return "this quote is never closed"
	case r == '?':
		return "a variable needs a name directly after its `?`, as in ?x"
	case r == '.', r == ';':
		return fmt.Sprintf("unexpected `%c`; write one statement a line, with nothing to end it", r)
	case r == '/', r == '%':
		return fmt.Sprintf("unexpected `%c`; a comment starts with #", r)
	case r == '∃', r == '∀':
		return fmt.Sprintf("`%c` is not part of the language; write `owns some Dog` or `owns only Dog`", r)
	case r == 0:
		return "this is not text; save the file as UTF-8"
	}
	return fmt.Sprintf("unexpected character %q; put a name that contains it in quotes", r)
}

// wantedAfter returns what has to follow a token, if it is an operator.
func wantedAfter(tokens []token, i int) string {
	switch t := tokens[i]; t.key {
	case "in", "and", "or", "some", "only", "subClassOf", "equivalentTo", "disjointWith", "domain", "range":
		return "a class"
	case "not":
		return "a class or a statement"
	case "subPropertyOf", "inverseOf", "inverse":
		return "a role"
	case "hasKey", "disjointUnionOf":
		return "a list in parentheses"
	case "|", "unless":
		return "a condition"
	case ",", "{":
		return "another item"
	case "^^":
		return "a datatype"
	case "[":
		return "a facet such as >= 18"
	case "=":
		if i > 0 && tokens[i-1].key == ")" {
			return "a probability"
		}
		return "a state"
	case "value", "<", "<=", ">", ">=", "==", "!=":
		return "a value"
	}
	return ""
}

// innermostOpen returns the last bracket that is still open, or "".
func innermostOpen(tokens []token) string {
	open := []string{""}
	for _, t := range tokens {
		if closerOf(t.key) != "" {
			open = append(open, t.key)
		} else if len(open) > 1 && t.key == closerOf(open[len(open)-1]) {
			open = open[:len(open)-1]
		}
	}
	return open[len(open)-1]
}

func closerOf(bracket string) string {
	switch bracket {
	case "(":
		return ")"
	case "[":
		return "]"
	case "{":
		return "}"
	}
	return ""
}

func limitMessage(what string, limit int) string {
	return fmt.Sprintf("a line may have at most %d %s", limit, what)
}

// errorIn returns an error at a byte of a line, with the line as its excerpt.
func errorIn(position bko.Position, line string, offset int, message string) *bko.Error {
	const longestExcerpt = 240
	err := &bko.Error{Position: position, Message: message}
	err.Column = utf8.RuneCountInString(line[:offset]) + 1
	if err.Column <= longestExcerpt {
		err.Excerpt = strings.Map(func(r rune) rune {
			if unicode.IsControl(r) && r != '\t' {
				return utf8.RuneError
			}
			return r
		}, fmt.Sprintf("%.*s", longestExcerpt, line))
	}
	return err
}
