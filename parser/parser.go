// Package parser reads and writes the rule language of .bko files, and reads
// questions and tables of assertions. Package load is the usual way in: it
// opens files of any format and drives a [Reader].
//
// A text has one statement a line:
//
//	Dog subClassOf Mammal
//	P(rex in Dog) = 0.7
//	P(?x in Pet | ?x in Dog) = 0.8
//
// Names are read as plain Words. Once every file is in, [Reader.Finish] replaces
// each Word by the entity that it finds, so the order of files does not matter.
// A [Resolver] does the same for questions and for statements added later, and
// gives a [Printer] for the way back to text.
//
// Every problem in a text is a [*bko.Error], and several come joined.
package parser

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/bko/bko/bko"
	"github.com/bko/bko/dl"
	"github.com/bko/bko/internal/grow"
)

// Limits on a text in the rule language.
const (
	MaxLineBytes = 16 << 20
	MaxTokens    = 500_000 // words and marks in one line
	MaxNesting   = 1000    // parentheses and operators around one name
	MaxErrors    = 20      // reported for one file
)

// Files opens what a text names. A path is as written, and from is the statement that names it.
type Files interface {
	// Import reads a file of any format into the ontology.
	Import(ctx context.Context, path string, from bko.Origin) error
	// Open returns the UTF-8 text of a table, which it has added to the ontology's files.
	Open(path string, from bko.Origin) (io.ReadCloser, bko.FileID, error)
}

// A Reader reads rule files and tables into one ontology.
type Reader struct {
	o        *bko.Ontology
	files    Files
	resolver *Resolver // set if names are found as they are read
	shapes   shapeCache

	formats  map[bko.FileID]format
	texts    map[bko.FileID]string  // for the excerpts of errors that Finish finds
	declared map[dl.Term]bko.Origin // where a Word was declared or labelled
	// spellings keeps 1.10, which as a number is 1.1, in case it turns out to be a name or a string.
	spellings map[writtenValue]string
	sources   map[string]bko.SourceID
	weighed   map[bko.SourceID]bool // its reliability was written out
	voted     *bko.Origin
}

type writtenValue struct {
	value  dl.Term
	origin bko.Origin
}

type format uint8

const (
	otherFormat format = iota
	ruleFormat
	tableFormat
)

// NewReader returns a reader that adds to o. If files is nil, `import` and `table` are errors.
func NewReader(o *bko.Ontology, files Files) *Reader {
	if files == nil {
		files = noFiles{}
	}
	return &Reader{
		o: o, files: files, formats: map[bko.FileID]format{}, texts: map[bko.FileID]string{},
		declared: map[dl.Term]bko.Origin{}, sources: map[string]bko.SourceID{}, weighed: map[bko.SourceID]bool{},
		spellings: map[writtenValue]string{},
	}
}

// Read reads UTF-8 text in the rule language. Call [Reader.Finish] after the last file.
func (r *Reader) Read(ctx context.Context, text io.Reader, file bko.FileID) error {
	var whole strings.Builder
	if _, err := io.Copy(&whole, text); err != nil {
		return r.o.Errorf(bko.Origin{File: file}, "%v", err)
	}
	const mostReserved = 1 << 20
	r.o.Rules = slices.Grow(r.o.Rules, min(strings.Count(whole.String(), "\n")+1, mostReserved))
	r.formats[file], r.texts[file] = ruleFormat, whole.String()
	return newScript(ctx, r, file).run(whole.String())
}

func (r *Reader) addRule(rule bko.Rule) { r.o.Rules = grow.Append(r.o.Rules, rule) }

// source returns the source of a name, which is added with reliability 1 if it is new.
func (r *Reader) source(name string) bko.SourceID {
	name = normalize(name)
	if id, known := r.sources[name]; known {
		return id
	}
	if len(r.sources) < len(r.o.Sources)-1 { // another reader added some
		for id, source := range r.o.Sources[1:] {
			r.sources[source.Name] = bko.SourceID(id + 1)
		}
		if id, known := r.sources[name]; known {
			return id
		}
	}
	name = strings.Clone(name)
	r.o.Sources = append(r.o.Sources, bko.Source{Name: name, Reliability: 1})
	r.sources[name] = bko.SourceID(len(r.o.Sources) - 1)
	return r.sources[name]
}

func (r *Reader) noteSpelling(value dl.Term, text string, origin bko.Origin) {
	if terms := r.o.Terms; terms.Kind(value) == dl.Literal && terms.Text(value) != text {
		r.spellings[writtenValue{value, bko.Origin{File: origin.File, Line: origin.Line}}] = strings.Clone(text)
	}
}

func (r *Reader) spelling(value dl.Term, origin bko.Origin) string {
	return cmp.Or(r.spellings[writtenValue{value, bko.Origin{File: origin.File, Line: origin.Line}}], r.o.Terms.Text(value))
}

func (r *Reader) noteDeclaration(name dl.Term, origin bko.Origin) {
	if r.o.Terms.Kind(name) == dl.Word {
		r.declared[name] = origin
	}
}

func (r *Reader) notice(origin bko.Origin, format string, args ...any) {
	r.o.Notices = append(r.o.Notices, bko.Remark{Origin: origin, Message: fmt.Sprintf(format, args...)})
}

// errorAbout returns an error that points at a name in the statement at origin.
func (r *Reader) errorAbout(origin bko.Origin, name string, format string, args ...any) error {
	number := int32(0)
	for line := range lines(r.texts[origin.File]) {
		if number++; number != origin.Line {
			continue
		}
		for _, t := range new(lexer).lex(line, 0) {
			if normalize(t.text) == name {
				return errorIn(r.o.Position(origin), line, t.start, fmt.Sprintf(format, args...))
			}
		}
	}
	return r.o.Errorf(origin, format, args...)
}

// messageOf returns what an error says, without its place.
func messageOf(err error) string {
	if placed, ok := errors.AsType[*bko.Error](err); ok {
		return placed.Message
	}
	return err.Error()
}

type noFiles struct{}

var errNoFiles = errors.New("other files cannot be read from here")

func (noFiles) Import(context.Context, string, bko.Origin) error { return errNoFiles }

func (noFiles) Open(string, bko.Origin) (io.ReadCloser, bko.FileID, error) { return nil, 0, errNoFiles }
