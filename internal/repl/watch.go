package repl

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/bko/bko/internal/render"
	"github.com/bko/bko/reasoner"
)

// still is how little an exact answer moves by rounding alone, relative to its size.
const still = 1e-9

// A watch is a question with its last answers.
type watch struct {
	text    string
	answers map[string]reading // by statement
	// trouble is why it could not be answered after the last edit.
	trouble string
}

// A reading is an answer that outlives its model.
type reading struct {
	label        string
	holds, fails float64
	estimated    bool
	// listed is false for an answer that a pattern leaves out because it cannot be true.
	listed bool
}

type move struct{ before, after reading }

func (m move) size() float64 {
	return max(math.Abs(m.after.holds-m.before.holds), math.Abs(m.after.fails-m.before.fails))
}

func (m move) isStill() bool {
	near := func(a, b float64) bool { return math.Abs(a-b) <= still*max(a, b) }
	return near(m.before.holds, m.after.holds) && near(m.before.fails, m.after.fails)
}

func (s *session) watch(ctx context.Context, arguments line) error {
	if len(arguments.words) == 0 {
		return s.answerWatches(ctx)
	}
	w := &watch{text: s.statement(arguments)}
	result, err := s.consult(ctx, w)
	if err != nil {
		return err
	}
	w.take(result)
	s.watches = append(slices.DeleteFunc(s.watches, func(other *watch) bool { return sameWords(other.text, w.text) }), w)
	return s.abridged(w.text, func() error { return s.Output.Answers(result) })
}

func (s *session) answerWatches(ctx context.Context) error {
	if len(s.watches) == 0 {
		s.say("nothing is watched")
	}
	for _, w := range s.watches {
		s.say("watching %s", w.text)
		if err := s.ask(ctx, w.text); err != nil {
			return err
		}
	}
	return nil
}

func (s *session) unwatch(_ context.Context, arguments line) error {
	before, text := len(s.watches), s.statement(arguments)
	s.watches = slices.DeleteFunc(s.watches, func(w *watch) bool { return text == "" || sameWords(w.text, text) })
	if text != "" && len(s.watches) == before {
		return fmt.Errorf("%s is not watched; `watch` shows what is", text)
	}
	return nil
}

func (s *session) consult(ctx context.Context, w *watch) (*reasoner.Result, error) {
	q, evidence := s.question(w.text), s.workspace.Evidence()
	evidence.Given = append(evidence.Given, q.given...)
	return s.workspace.Model().Query(ctx, reasoner.Query{Questions: q.asked, Evidence: evidence})
}

// take keeps new answers, and returns how they differ from the last.
func (w *watch) take(result *reasoner.Result) (moves []move) {
	earlier := w.answers
	w.answers, w.trouble = make(map[string]reading, len(result.Answers)), ""
	for i := range result.Answers {
		a := &result.Answers[i]
		statement, now := a.Statement.String(), reading{a.Statement.Label(), a.True, a.False, !a.Exact, true}
		moves, w.answers[statement] = append(moves, move{earlier[statement], now}), now
		delete(earlier, statement)
	}
	for _, gone := range earlier {
		moves = append(moves, move{gone, reading{label: gone.label}})
	}
	return slices.DeleteFunc(moves, move.isStill)
}

// showMoves asks the watched questions again, and shows the answers that an edit has moved most.
func (s *session) showMoves(ctx context.Context) error {
	var moves []move
	for _, w := range s.watches {
		result, err := s.consult(ctx, w)
		switch {
		case ctx.Err() != nil:
			s.say("the edit stands, but the watched questions were not answered again")
			return ctx.Err()
		case err == nil:
			moves = append(moves, w.take(result)...)
		case err.Error() != w.trouble:
			w.trouble = err.Error()
			s.Output.Notices(w.text + " has no answer now: " + w.trouble)
		}
	}
	if len(moves) == 0 {
		return nil
	}
	slices.SortFunc(moves, func(a, b move) int {
		return cmp.Or(cmp.Compare(math.Round(b.size()/still), math.Round(a.size()/still)), strings.Compare(a.after.label, b.after.label))
	})
	moves = slices.Compact(moves) // two watches can share an answer
	// They come unasked, so they keep out of results that a program reads.
	output := s.Output
	if output.Format != render.Table {
		output.Results, output.Format = output.Messages, render.Table
	}
	grid := output.Grid("moved", "true", "false")
	for _, m := range moves[:min(len(moves), maxEchoed)] {
		grid.RowWithBar(output.Bar(m.after.holds, m.after.fails), m.arrow()+" "+m.after.label, m.trues(), m.falses())
	}
	if more := len(moves) - maxEchoed; more > 0 {
		defer s.say("… and %d that moved less", more)
	}
	return grid.Close()
}

func (m move) arrow() string {
	if rise := m.after.holds - m.before.holds; rise > 0 || math.Abs(rise) <= still*m.after.holds && m.after.fails < m.before.fails {
		return "▲"
	}
	return "▼"
}

func (m move) trues() string {
	return change(m.before.number(m.before.holds), m.after.number(m.after.holds))
}

// falses leaves out the side on which a pattern did not list the answer, as nothing is known of it.
func (m move) falses() string {
	switch {
	case !m.after.listed:
		return ""
	case !m.before.listed:
		return m.after.number(m.after.fails)
	}
	return change(m.before.number(m.before.fails), m.after.number(m.after.fails))
}

func (r reading) number(p float64) string {
	if r.estimated {
		return fmt.Sprintf("~%.3g", p)
	}
	return render.Probability(p)
}

func change(before, after string) string {
	if before == after {
		return after
	}
	return before + " → " + after
}
