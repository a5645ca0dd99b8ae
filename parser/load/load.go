// Package load reads files of every format into one ontology.
//
// It undoes gzip and UTF-16, tells the format from the start of a file and
// otherwise from its name, follows imports, and resolves names once the last
// file is in, so the order of files does not matter. A file that is named twice
// is read once. Nothing is ever fetched from the network.
package load

import (
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bko/bko/bko"
	"github.com/bko/bko/dl"
	"github.com/bko/bko/parser"
	"github.com/bko/bko/parser/owl"
	"github.com/bko/bko/parser/owl/owlrdf"
)

// MaxImportDepth limits a chain of files that import each other.
const MaxImportDepth = 100

// Options adjust a load. The zero value is ready to use.
type Options struct {
	// Stdin is what the path "-" reads; os.Stdin if nil.
	Stdin io.Reader
	// ConfidenceProperties are further annotation properties that give an OWL axiom a probability.
	ConfidenceProperties []string
}

// Files reads the files at paths, and those that they import. Problems in the
// input come as [*bko.Error] values, joined.
func Files(ctx context.Context, paths []string, options Options) (*bko.Ontology, error) {
	l := newLoader(options)
	var errs []error
	for _, path := range paths {
		if err := l.file(ctx, file{path: path}); isPlaced(err) || ctx.Err() != nil {
			errs = append(errs, err)
		} else if err != nil {
			errs = append(errs, fileError(path, err))
		}
	}
	return l.finish(ctx, errors.Join(errs...))
}

// Text reads a model held in a string as if it were a file called name, which
// may be empty. Imports and tables are found relative to that name.
func Text(ctx context.Context, name, text string) (*bko.Ontology, error) {
	l := newLoader(Options{})
	text = strings.TrimPrefix(text, "\uFEFF")
	return l.finish(ctx, l.read(ctx, file{path: name}, strings.NewReader(text), text[:min(len(text), headBytes)]))
}

// Cases reads the table of observations at path; see [parser.Resolver.ReadCases].
func Cases(ctx context.Context, path string, options Options, resolver *parser.Resolver, terms *dl.Terms) ([]parser.Case, error) {
	text, err := Open(path, options.Stdin)
	if err != nil {
		return nil, err
	}
	defer text.Close()
	return resolver.ReadCases(ctx, text, Name(path), terms)
}

type loader struct {
	options Options
	o       *bko.Ontology
	rules   *parser.Reader
	// Each source reads OWL apart, since what one file repeats of another is merged.
	owl     map[bko.SourceID]*owlReader
	files   map[bko.FileID]file
	seen    map[file]bool // by real path and source
	imports []owlImport
}

// A file is a path, and the source to which its statements go unless they name their own.
type file struct {
	path   string
	source bko.SourceID
	depth  int
}

type owlReader struct {
	builder    *owl.Builder
	graph      *owlrdf.Graph
	ontologies map[string]bool // the IRIs of those read
}

func newLoader(options Options) *loader {
	l := &loader{options: options, o: bko.NewOntology(), owl: map[bko.SourceID]*owlReader{}, files: map[bko.FileID]file{}, seen: map[file]bool{}}
	l.rules = parser.NewReader(l.o, named{l})
	return l
}

func (l *loader) owlReader(source bko.SourceID) *owlReader {
	if l.owl[source] == nil {
		builder := owl.NewBuilder(l.o, owl.Options{ConfidenceProperties: l.options.ConfidenceProperties})
		l.owl[source] = &owlReader{builder, owlrdf.NewGraph(builder), map[string]bool{}}
	}
	return l.owl[source]
}

// file reads f unless it has been read. An error in opening it has no place.
func (l *loader) file(ctx context.Context, f file) error {
	identity := file{path: realPath(f.path), source: f.source}
	if l.seen[identity] {
		return nil
	}
	if f.depth > MaxImportDepth {
		return fmt.Errorf("imports are nested more than %d deep", MaxImportDepth)
	}
	l.seen[identity] = true
	text, err := open(f.path, l.options.Stdin)
	if err != nil {
		return err
	}
	defer text.Close()
	if err = l.read(ctx, f, text, string(text.head)); len(text.head) == 0 {
		l.o.Notices = append(l.o.Notices, bko.Remark{Message: Name(f.path) + " is empty"})
	}
	return err
}

func realPath(path string) string {
	if path == "-" {
		return path
	}
	if absolute, err := filepath.Abs(path); err == nil {
		path = absolute
	}
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		path = resolved
	}
	return path
}

func (l *loader) add(f file) bko.FileID {
	id := l.o.AddFile(Name(f.path))
	l.files[id] = f
	return id
}

func (l *loader) finish(ctx context.Context, err error) (*bko.Ontology, error) {
	if err == nil {
		err = l.followImports(ctx)
	}
	for _, source := range slices.Sorted(maps.Keys(l.owl)) {
		if err == nil {
			err = l.owl[source].graph.Finish(ctx)
		}
		if err == nil {
			err = l.owl[source].builder.Finish()
		}
	}
	if err == nil {
		l.claimStatements()
		err = l.rules.Finish()
	}
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	if err != nil {
		return nil, err
	}
	return l.o, nil
}

// claimStatements gives what was imported inside a source block to that source.
func (l *loader) claimStatements() {
	sources := make([]bko.SourceID, len(l.o.Files)+1)
	for id, f := range l.files {
		sources[id] = f.source
	}
	if slices.Max(sources) == bko.CommonGround {
		return
	}
	claim := func(origin *bko.Origin) {
		if origin.Source == bko.CommonGround {
			origin.Source = sources[origin.File]
		}
	}
	for i := range l.o.Rules {
		claim(&l.o.Rules[i].Origin)
	}
	for i := range l.o.Axioms {
		claim(&l.o.Axioms[i].Origin)
	}
	for i := range l.o.Tables {
		claim(&l.o.Tables[i].Origin)
	}
}

func isPlaced(err error) bool {
	_, ok := errors.AsType[*bko.Error](err)
	return ok
}
