package repl

import (
	"context"
	"slices"
	"strings"

	"github.com/bko/bko/bko"
	"github.com/bko/bko/internal/workspace"
)

// flush adds the pending statements.
func (s *session) flush(ctx context.Context) {
	entries := s.pending
	if s.pending = nil; len(entries) == 0 {
		return
	}
	// A watch shows what each edit did, so it needs them one at a time.
	size := len(entries)
	if len(s.watches) > 0 {
		size = 1
	}
	for batch := range slices.Chunk(entries, size) {
		if !s.done {
			s.attempt(ctx, batch[0].Line, func(ctx context.Context) error { return s.add(ctx, batch) })
		}
	}
}

// add gives advice only in a dialogue, where a batch is one entry.
func (s *session) add(ctx context.Context, batch []workspace.Entry) error {
	var unknown []string
	wasConsistent := s.isDialogue() && !s.workspace.Model().IsContradicted(ctx)
	if s.isDialogue() {
		unknown = s.workspace.Unknown(ctx, batch[0].Text)
	}
	notes, failures := s.workspace.Add(ctx, batch...)
	if len(failures) > 0 && ctx.Err() != nil {
		return ctx.Err()
	}
	for _, err := range failures {
		s.report(batch[0].Line, err)
	}
	if s.isDialogue() && len(failures) > 0 {
		s.suggest(ctx, splitLine(batch[0].Text))
	}
	s.sayNewNames(unknown)
	if wasConsistent && s.workspace.Model().IsContradicted(ctx) {
		notes = append(notes, "the model now contradicts itself; `check` shows where, and `undo` takes this back")
	}
	s.Output.Notices(notes...)
	return s.showMoves(ctx)
}

// sayNewNames lets a misspelt name be seen, as nothing has to be declared.
func (s *session) sayNewNames(unknown []string) {
	var names []string
	for _, name := range unknown {
		switch kind := s.workspace.Model().KindOf(name); {
		case kind&bko.Class != 0:
			names = append(names, "class "+name)
		case kind&bko.Role != 0:
			names = append(names, "role "+name)
		case kind&bko.NamedVariable != 0:
			names = append(names, "variable "+name)
		case kind&bko.Individual != 0:
			names = append(names, "individual "+name)
		}
	}
	if len(names) > maxEchoed {
		names = append(names[:maxEchoed], "…")
	}
	if len(names) > 0 {
		s.say("new: %s", strings.Join(names, ", "))
	}
}

// suggest names the command that a refused statement may have been meant as.
func (s *session) suggest(ctx context.Context, l line) {
	if strings.Contains(l.text, "\n") {
		return
	}
	if name, ok := nearestCommand(l.words[0].raw); ok && s.kindOf(l.between(0, 1)) == 0 {
		meant := splitLine(name + " " + l.from(1).String())
		if _, isCommand := commandOf(meant); isCommand {
			s.say("did you mean `%s`?", meant)
		}
	} else if alike, _ := s.workspace.Alike(ctx, l.String()); len(alike) > 0 && l.isRule() { // the entry's own error has been shown
		s.say("to change the number: set %s", l)
	}
}
