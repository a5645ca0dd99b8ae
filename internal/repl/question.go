package repl

import (
	"context"
	"strings"

	"github.com/bko/bko/bko"
	"github.com/bko/bko/parser"
)

// A question is what was asked at the prompt, in the terms of the query command.
type question struct {
	asked, given []string
	// note says how it was understood, where that could surprise.
	note string
}

// question spells out the forms that only the prompt has: P(… | …), and an individual or a role alone.
func (s *session) question(text string) question {
	text = strings.TrimRight(text, "? ")
	if entry := parser.Classify(text); entry.Kind == parser.QuestionEntry && entry.Given != "" {
		return s.conditional(entry.Question, entry.Given)
	} else if entry.Kind == parser.QuestionEntry {
		text = entry.Question
	}
	switch kind := s.kindOf(splitLine(text)); {
	case kind&(bko.Class|bko.NamedVariable) != 0:
	case kind&bko.Individual != 0:
		return question{asked: []string{text + " in ?class", text + " ?role ?object", "?subject ?role " + text}}
	case kind&bko.Role != 0:
		return question{asked: []string{"?subject " + text + " ?object"}}
	}
	return question{asked: []string{text}}
}

// conditional reads P(Pet | Dog) as the rule of that form is read: it is about any dog.
func (s *session) conditional(asked, given string) question {
	conclusion, subject := s.classOf(asked)
	var conditions []string
	for _, statement := range splitConjunction(given) {
		class, other := s.classOf(statement)
		if subject == "" || other != subject {
			return question{asked: []string{asked}, given: []string{given}}
		}
		conditions = append(conditions, "("+class+")")
	}
	return question{
		asked: []string{strings.Join(conditions, " and ") + " subClassOf " + conclusion},
		note:  "about classes, the condition is assumed, so it reasons to effects only; for causes, ask about an individual",
	}
}

// classOf takes apart `?x in Class`, for which a class alone is short. For any other statement the subject is "".
func (s *session) classOf(statement string) (class, subject string) {
	switch l := splitLine(statement); {
	case s.kindOf(l)&bko.Class != 0:
		return statement, "?x"
	case len(l.words) > 2 && l.words[0].raw[0] == '?' && (strings.EqualFold(l.words[1].raw, "in") || l.words[1].raw == "∈"):
		return l.from(2).String(), l.words[0].raw
	}
	return "", ""
}

// kindOf returns what a line of one word names, and otherwise 0.
func (s *session) kindOf(l line) bko.Entity {
	if len(l.words) != 1 {
		return 0
	}
	return s.workspace.Model().KindOf(strings.Trim(l.words[0].value(), "<>"))
}

func (q question) flags() (flags []string) {
	for _, text := range q.asked {
		flags = append(flags, "--question="+text)
	}
	for _, text := range q.given {
		flags = append(flags, "--given="+text)
	}
	return flags
}

func (s *session) ask(ctx context.Context, text string) error {
	q := s.question(text)
	err := s.abridged(text, func() error { return s.execute(ctx, "query", q.flags()...) })
	if err == nil && q.note != "" {
		s.Output.Notices(q.note)
	}
	return err
}
