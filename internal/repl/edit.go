package repl

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/bko/bko/internal/render"
	"github.com/bko/bko/internal/workspace"
)

const (
	// maxListed bounds an unfiltered list on a terminal.
	maxListed = 200
	// maxEchoed bounds the lines that tell what one edit did.
	maxEchoed = 20
)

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
		grid.Row(row(strconv.Itoa(statement.Number), statement.Label, statement.Source, statement.Position.String())...)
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

// parseRanges reads words such as 3, 5 and 7-9, and reports whether there are no others.
func parseRanges(arguments line) (ranges []workspace.Range, ok bool) {
	for _, text := range strings.Fields(strings.ReplaceAll(arguments.String(), ",", " ")) {
		first, last, isRange := strings.Cut(text, "-")
		if !isRange {
			last = first
		}
		from, errFrom := strconv.Atoi(first)
		to, errTo := strconv.Atoi(last)
		if errFrom != nil || errTo != nil {
			return nil, false
		}
		ranges = append(ranges, workspace.Range{From: from, To: to})
	}
	return ranges, ranges != nil
}

func (s *session) retract(ctx context.Context, arguments line) error {
	if len(arguments.words) == 0 {
		return misuse("retract")
	}
	ranges, byNumber := parseRanges(arguments)
	if !byNumber {
		numbers, err := s.workspace.Find(ctx, s.statement(arguments))
		if err != nil {
			return err
		}
		if len(numbers) == 0 {
			return fmt.Errorf("the model does not state %s; `list` shows what it does state", arguments)
		}
		for _, number := range numbers {
			ranges = append(ranges, workspace.Range{From: number, To: number})
		}
	}
	retracted, notes, err := s.workspace.Retract(ctx, "retract "+arguments.String(), ranges)
	if err != nil {
		return err
	}
	texts := make([]string, len(retracted))
	for i, statement := range retracted {
		texts[i] = statement.Label
	}
	s.echo("retracted", texts)
	s.Output.Notices(notes...)
	return s.showMoves(ctx)
}

func (s *session) echo(verb string, texts []string) {
	for _, text := range texts[:min(len(texts), maxEchoed)] {
		s.say("%s: %s", verb, text)
	}
	if more := len(texts) - maxEchoed; more > 0 {
		s.say("… and %d more", more)
	}
}

func (s *session) undo(ctx context.Context, arguments line) error {
	steps := 1
	if len(arguments.words) > 0 {
		var err error
		if steps, err = strconv.Atoi(arguments.String()); err != nil || steps < 1 {
			return misuse("undo")
		}
	}
	undone, err := s.workspace.Undo(ctx, steps)
	if err != nil {
		return err
	}
	s.echo("undone", undone)
	return s.showMoves(ctx)
}
