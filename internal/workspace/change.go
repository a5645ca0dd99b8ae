package workspace

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/bko/bko/bko"
)

// A Range is the statements with the numbers From to To.
type Range struct{ From, To int }

// Has reports whether a number is in the range.
func (r Range) Has(number int) bool { return r.From <= number && number <= r.To }

// Retract takes statements out of the model, as one edit, and returns them.
func (w *Workspace) Retract(ctx context.Context, description string, ranges []Range) (retracted []Statement, notes []string, err error) {
	next, retracted, err := w.changed(ranges, change{retracts: true})
	switch {
	case err != nil:
	case next.script(true) == next.reading.script:
		err = w.edit(ctx, description, next)
	default:
		notes, err = w.editRereading(ctx, description, next, w.Paths())
	}
	return retracted, notes, err
}

// Set gives statements another probability, written as in the rule language, as one
// edit. They keep their numbers, sources and lines. It returns them as they were.
func (w *Workspace) Set(ctx context.Context, description string, ranges []Range, probability string) ([]Statement, error) {
	chance, err := w.parseChance(ctx, probability)
	if err != nil {
		return nil, err
	}
	next, before, err := w.changed(ranges, change{chance: chance})
	if err != nil {
		return nil, err
	}
	return before, w.edit(ctx, description, next)
}

func (w *Workspace) parseChance(ctx context.Context, text string) (bko.Chance, error) {
	o := w.newOutline(".")
	err := o.read(ctx, "P(it in It) = "+text, "", 1)
	if placed, ok := errors.AsType[*bko.Error](err); ok { // its place is in a line that nobody wrote
		return bko.Chance{}, errors.New(placed.Message)
	} else if err != nil {
		return bko.Chance{}, err
	}
	return o.Rules[0].Chance, nil
}

// changed returns the state with a change made to some statements, and those statements.
func (w *Workspace) changed(ranges []Range, c change) (next state, chosen []Statement, err error) {
	next, used := w.now, make([]bool, len(ranges))
	next.changes = map[int]change{}
	maps.Copy(next.changes, w.now.changes)
	chosen = slices.Collect(w.statementsWhere(func(number int, held holding) (isChosen bool) {
		for i, r := range ranges {
			if r.Has(number) {
				next.changes[number], used[i], isChosen = c, true, true
			}
		}
		if isChosen && !c.retracts && (held.entry != nil || held.kind == tableKind) {
			err = fmt.Errorf("statement %d has no one probability to set", number)
		}
		return isChosen
	}))
	if i := slices.Index(used, false); i >= 0 {
		err = fmt.Errorf("there is no statement %d; `list` shows the numbers", ranges[i].From)
	}
	return next, chosen, err
}
