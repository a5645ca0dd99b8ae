package workspace

import (
	"context"
	"errors"
	"io"
	"maps"
	"path/filepath"
	"strings"

	"github.com/bko/bko/bko"
	"github.com/bko/bko/dl"
	"github.com/bko/bko/parser"
	"github.com/bko/bko/parser/load"
)

// An outline is a text in the rule language, read on its own and without what it imports.
type outline struct {
	*bko.Ontology
	reader *parser.Reader
	// folder is what the paths in the text are relative to.
	folder     string
	references []reference
}

// A reference is a path that a line imports, or reads as a table.
type reference struct {
	path string
	line int
}

func (w *Workspace) newOutline(folder string) *outline {
	o := &outline{Ontology: bko.NewOntology(), folder: folder}
	o.Prefixes, o.reader = maps.Clone(w.model.Ontology().Prefixes), parser.NewReader(o.Ontology, o)
	return o
}

// read takes in a text, whose errors are to name a file and count from a line.
func (o *outline) read(ctx context.Context, text, name string, line int) error {
	o.Files = o.Files[:0]
	err := o.reader.Read(ctx, strings.NewReader(text), o.AddFile(name))
	for _, placed := range placedErrors(err) {
		if placed.File == name && placed.Line > 0 {
			placed.Line += line - 1
		}
	}
	return err
}

// Import implements [parser.Files].
func (o *outline) Import(_ context.Context, path string, from bko.Origin) error {
	o.references = append(o.references, reference{path, int(from.Line)})
	return nil
}

// Open implements [parser.Files].
func (o *outline) Open(path string, from bko.Origin) (io.ReadCloser, bko.FileID, error) {
	o.references = append(o.references, reference{path, int(from.Line)})
	if !filepath.IsAbs(path) {
		path = filepath.Join(o.folder, path)
	}
	if err := checkOrdinary(path); err != nil {
		return nil, 0, err
	}
	text, err := load.Open(path, nil)
	return text, o.AddFile(path), err
}

// Unknown returns the words and IRIs of a text in the rule language that name nothing in the model.
func (w *Workspace) Unknown(ctx context.Context, text string) (names []string) {
	o := w.newOutline(".")
	first := o.Terms.Len()
	if o.read(ctx, text, Typed, 1) != nil {
		return nil
	}
	for t := dl.Term(first); int(t) < o.Terms.Len(); t++ {
		if name := o.Terms.Text(t); o.Terms.Kind(t).IsName() && w.model.KindOf(name) == 0 {
			names = append(names, name)
		}
	}
	return names
}

// placedErrors takes joined errors apart.
func placedErrors(err error) (placed []*bko.Error) {
	if joined, ok := err.(interface{ Unwrap() []error }); ok {
		for _, part := range joined.Unwrap() {
			placed = append(placed, placedErrors(part)...)
		}
	} else if one, ok := errors.AsType[*bko.Error](err); ok {
		placed = append(placed, one)
	}
	return placed
}
