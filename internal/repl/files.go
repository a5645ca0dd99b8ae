package repl

import (
	"context"
	"os"
	"path/filepath"
	"strings"

	"github.com/bko/bko/internal/workspace"
)

func (s *session) load(ctx context.Context, arguments line) error {
	if len(arguments.words) == 0 {
		return misuse("load")
	}
	return s.readFiles(ctx, "load "+arguments.String(), pathsOf(arguments.words)...)
}

// pathsOf takes several words for one path if there is a file of that name, and expands patterns such as *.ttl.
func pathsOf(words []word) (paths []string) {
	for _, w := range words {
		paths = append(paths, w.path())
	}
	if joined := strings.Join(paths, " "); exists(joined) {
		return []string{joined}
	}
	var expanded []string
	for _, path := range paths {
		matches, _ := filepath.Glob(path) // a bad pattern is an ordinary name
		if exists(path) || len(matches) == 0 {
			matches = []string{path}
		}
		expanded = append(expanded, matches...)
	}
	return expanded
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

func (s *session) reload(ctx context.Context, _ line) error { return s.readFiles(ctx, "reload") }

func (s *session) readFiles(ctx context.Context, description string, paths ...string) error {
	notes, err := s.workspace.Load(ctx, description, paths...)
	if err != nil {
		return err
	}
	s.Output.Notices(notes...)
	s.sayLoaded()
	return s.showMoves(ctx)
}

func (s *session) revert(ctx context.Context, _ line) error {
	if err := s.workspace.Revert(ctx); err != nil {
		return err
	}
	s.sayLoaded()
	return s.showMoves(ctx)
}

func (s *session) reset(ctx context.Context, arguments line) error {
	if !s.mayDiscard("Start again") {
		return nil
	}
	if err := s.workspace.Reset(ctx, pathsOf(arguments.words)...); err != nil {
		return err
	}
	s.watches = nil
	s.sayLoaded()
	return nil
}

func (s *session) sayLoaded() {
	noun, from := "statements", ""
	if s.workspace.Len() == 1 {
		noun = "statement"
	}
	if paths := s.workspace.Paths(); len(paths) > 0 {
		from = "loaded " + strings.Join(paths, ", ") + "; "
	}
	s.say("%sthe model has %d %s", from, s.workspace.Len(), noun)
	s.Output.Notices(s.workspace.Model().Notices()...)
}

func (s *session) save(ctx context.Context, arguments line) error {
	var options workspace.SaveOptions
	for _, w := range arguments.words {
		switch {
		case w.raw == "--force", w.raw == "-f":
			options.Force = true
		case w.raw == "--whole":
			options.Whole = true
		case w.isFlag() || options.Path != "":
			return misuse("save")
		default:
			options.Path = w.path()
		}
	}
	written, notes, err := s.workspace.Save(ctx, options)
	s.echo("saved", written)
	s.Output.Notices(notes...)
	if err != nil {
		return err
	}
	return s.showMoves(ctx) // other files were read again, and may have changed
}
