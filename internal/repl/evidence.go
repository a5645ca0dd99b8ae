package repl

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/mattn/go-runewidth"

	"github.com/bko/bko/reasoner"
)

const (
	continuation = "...> "
	// maxEvidenceWidth keeps room to type on a narrow terminal.
	maxEvidenceWidth = 44
)

// prompt shows the evidence, or else how much there is.
func (s *session) prompt() string {
	evidence := s.workspace.Evidence()
	var whole, counts []string
	for _, kind := range []struct {
		verb       string
		statements []string
	}{{"given", evidence.Given}, {"assume", evidence.Assume}} {
		if len(kind.statements) > 0 {
			whole = append(whole, kind.verb+" "+strings.Join(kind.statements, ", "))
			counts = append(counts, fmt.Sprintf("%s %d", kind.verb, len(kind.statements)))
		}
	}
	text := plain(strings.Join(whole, "; "))
	if text == "" {
		return "bko> "
	}
	if runewidth.StringWidth(text) > maxEvidenceWidth {
		tally := " (" + strings.Join(counts, ", ") + ")"
		text = runewidth.Truncate(text, maxEvidenceWidth-len(tally), "…") + tally
	}
	return "bko [" + text + "]> "
}

func (s *session) give(ctx context.Context, arguments line) error {
	evidence := s.workspace.Evidence()
	return s.addEvidence(ctx, "given", arguments, &evidence, &evidence.Given)
}

func (s *session) assume(ctx context.Context, arguments line) error {
	evidence := s.workspace.Evidence()
	return s.addEvidence(ctx, "assume", arguments, &evidence, &evidence.Assume)
}

// addEvidence adds to one list of the evidence, and takes the same statements off the other.
func (s *session) addEvidence(ctx context.Context, verb string, arguments line, evidence *reasoner.Evidence, list *[]string) error {
	if len(arguments.words) == 0 {
		return s.listEvidence()
	}
	for _, statement := range splitConjunction(s.statement(arguments)) {
		removeEvidence(evidence, statement)
		*list = append(*list, statement)
	}
	circumstances, err := s.workspace.SetEvidence(ctx, verb+" "+arguments.String(), *evidence)
	if err != nil {
		return err
	}
	s.sayNew(circumstances.Notices)
	return s.showMoves(ctx)
}

// sayNew passes on the notices of a request, less those about the model as a whole.
func (s *session) sayNew(notices []string) {
	standing := s.workspace.Model().Notices()
	s.Output.Notices(slices.DeleteFunc(notices, func(notice string) bool { return slices.Contains(standing, notice) })...)
}

// splitConjunction cuts at the commas between statements, so that each can be cleared alone.
func splitConjunction(text string) (statements []string) {
	l, first, depth := splitLine(text), 0, 0
	for i, w := range l.words {
		for _, r := range w.bare {
			if strings.ContainsRune("([{", r) {
				depth++
			} else if strings.ContainsRune(")]}", r) {
				depth--
			}
		}
		if i == len(l.words)-1 || depth == 0 && strings.HasSuffix(w.bare, ",") {
			statements, first = append(statements, strings.TrimRight(l.between(first, i+1).String(), ", ")), i+1
		}
	}
	return statements
}

func sameWords(a, b string) bool {
	return strings.Join(strings.Fields(a), "") == strings.Join(strings.Fields(b), "")
}

func removeEvidence(evidence *reasoner.Evidence, statement string) (found bool) {
	for _, list := range []*[]string{&evidence.Given, &evidence.Assume} {
		before := len(*list)
		*list = slices.DeleteFunc(*list, func(other string) bool {
			variable, _, isState := strings.Cut(other, "=")
			return sameWords(other, statement) || isState && sameWords(variable, statement)
		})
		found = found || len(*list) < before
	}
	return found
}

func (s *session) clear(ctx context.Context, arguments line) error {
	evidence := s.workspace.Evidence()
	if len(evidence.Given)+len(evidence.Assume) == 0 {
		s.say("no evidence")
		return nil
	}
	for _, statement := range splitConjunction(s.statement(arguments)) {
		if !removeEvidence(&evidence, statement) {
			return fmt.Errorf("%s is not among the evidence; `given` lists it", statement)
		}
	}
	if len(arguments.words) == 0 {
		evidence = reasoner.Evidence{}
	}
	if _, err := s.workspace.SetEvidence(ctx, strings.TrimSpace("clear "+arguments.String()), evidence); err != nil {
		return err
	}
	return s.showMoves(ctx)
}

func (s *session) listEvidence() error {
	evidence := s.workspace.Evidence()
	if len(evidence.Given)+len(evidence.Assume) == 0 {
		s.say("no evidence")
	}
	for _, statement := range evidence.Given {
		s.say("given %s", statement)
	}
	for _, statement := range evidence.Assume {
		s.say("assume %s", statement)
	}
	return nil
}
