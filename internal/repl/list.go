package repl

import (
	"context"
	"slices"
	"strconv"
	"strings"

	"github.com/bko/bko/internal/render"
	"github.com/bko/bko/internal/workspace"
)

// maxListed bounds an unfiltered list on a terminal.
const maxListed = 200

// A listed statement is one as JSON has it.
type listed struct {
	Number    int    `json:"number"`
	Statement string `json:"statement"`
	Source    string `json:"source,omitempty"`
	File      string `json:"file"`
	Line      int    `json:"line,omitempty"`
}

func (s *session) list(ctx context.Context, arguments line) error {
	ranges, byNumber := parseRanges(arguments)
	var found []workspace.Statement
	for statement := range s.workspace.Statements() {
		if ctx.Err() != nil {
			return ctx.Err()
		}
		if byNumber && slices.ContainsFunc(ranges, func(r workspace.Range) bool { return r.Has(statement.Number) }) || !byNumber && mentions(statement, arguments) {
			found = append(found, statement)
		}
	}
	if s.Output.Format == render.JSON {
		rows := make([]listed, len(found))
		for i, f := range found {
			rows[i] = listed{f.Number, f.Text, f.Source, f.File, f.Line}
		}
		return render.WriteJSON(s.Output.Results, map[string][]listed{"statements": rows})
	}
	if len(found) == 0 {
		s.say("no statements")
		return nil
	}
	if more := len(found) - maxListed; more > 0 && s.terminal != nil && !byNumber {
		defer s.say("… and %d more; choose some by a word, or by numbers as in `list %d-%d`", more, found[maxListed].Number, found[len(found)-1].Number)
		found = found[:maxListed]
	}
	return s.tabulate(found)
}

func (s *session) tabulate(statements []workspace.Statement) error {
	hasSources := slices.ContainsFunc(statements, func(s workspace.Statement) bool { return s.Source != "" })
	row := func(number, statement, source, place string) []string {
		if hasSources {
			return []string{number, statement, source, place}
		}
		return []string{number, statement, place}
	}
	grid := s.Output.Grid(row("#", "statement", "source", "from")...)
	for _, statement := range statements {
		place := statement.Position
		grid.Row(row(strconv.Itoa(statement.Number), statement.Label, statement.Source, place.String())...)
	}
	return grid.Close()
}

func mentions(statement workspace.Statement, filter line) bool {
	if len(filter.words) == 0 {
		return true
	}
	text := strings.ToLower(statement.Text + "\n" + statement.Label + "\n" + statement.Source)
	return !slices.ContainsFunc(filter.words, func(w word) bool {
		return !strings.Contains(text, strings.ToLower(w.value())) && !strings.HasSuffix(statement.File, w.value())
	})
}
