package repl

import (
	"context"
	"fmt"
	"strconv"
	"strings"

	"github.com/bko/bko/internal/workspace"
	"github.com/bko/bko/parser"
)

// maxEchoed bounds the lines that tell what one edit did.
const maxEchoed = 20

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
	s.echo("retracted", labelsOf(retracted))
	s.Output.Notices(notes...)
	return s.showMoves(ctx)
}

func (s *session) set(ctx context.Context, arguments line) error {
	text := arguments.String()
	cut := strings.LastIndex(text, "=")
	target := splitLine(text[:max(cut, 0)])
	ranges, byNumber := parseRanges(target)
	if !byNumber {
		if parser.Classify(target.String()).Kind != parser.QuestionEntry {
			return misuse("set")
		}
		alike, err := s.workspace.Alike(ctx, text)
		if err != nil {
			return err
		}
		if len(alike) == 0 {
			return fmt.Errorf("the model does not state %s; leave out `set` to add it", target)
		}
		for _, statement := range alike {
			if first := alike[0]; statement.Source != first.Source {
				return fmt.Errorf("statements %d and %d give %s for different sources; choose by number, as in `set %[1]d %[4]s`", first.Number, statement.Number, target, text[cut:])
			}
			ranges = append(ranges, workspace.Range{From: statement.Number, To: statement.Number})
		}
	}
	before, err := s.workspace.Set(ctx, "set "+text, ranges, text[cut+1:])
	if err != nil {
		return err
	}
	s.echo("was", labelsOf(before))
	return s.showMoves(ctx)
}

func labelsOf(statements []workspace.Statement) []string {
	labels := make([]string, len(statements))
	for i, statement := range statements {
		labels[i] = statement.Label
	}
	return labels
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
