package bko

import (
	"fmt"
	"strings"
)

// Origin says where a statement was written and whose it is.
type Origin struct {
	File   FileID
	Line   int32 // from 1; 0 where the format has no lines to speak of
	Source SourceID
}

// FileID is one more than an index into [Ontology.Files]; 0 is no file.
type FileID int32

// AddFile registers a path for origins to refer to.
func (o *Ontology) AddFile(path string) FileID {
	o.Files = append(o.Files, path)
	return FileID(len(o.Files))
}

// Position spells out an origin.
func (o *Ontology) Position(origin Origin) Position {
	position := Position{Line: int(origin.Line)}
	if origin.File > 0 {
		position.File = o.Files[origin.File-1]
	}
	return position
}

// Errorf returns an [*Error] at origin.
func (o *Ontology) Errorf(origin Origin, format string, args ...any) error {
	return &Error{Position: o.Position(origin), Message: fmt.Sprintf(format, args...)}
}

// A Remark is a message about a statement.
type Remark struct {
	Origin
	Message string
}

// Describe returns a remark's message after its place.
func (o *Ontology) Describe(remark Remark) string {
	return (&Error{Position: o.Position(remark.Origin), Message: remark.Message}).Error()
}

// Position is a place in a file. Lines and columns count from 1, and are 0 when unknown.
type Position struct {
	File         string
	Line, Column int
}

// String returns "file:line:column", less the parts that are unknown.
func (p Position) String() string {
	switch {
	case p.Line == 0:
		return p.File
	case p.File == "":
		return fmt.Sprintf("line %d", p.Line)
	case p.Column == 0:
		return fmt.Sprintf("%s:%d", p.File, p.Line)
	}
	return fmt.Sprintf("%s:%d:%d", p.File, p.Line, p.Column)
}

// An Error is a problem in the user's input. Several are reported together
// with [errors.Join].
type Error struct {
	Position
	Message string
	// Excerpt is the offending line, where the reader has it.
	Excerpt string
}

// Error returns the position and the message, then the excerpt with a caret under the column.
func (e *Error) Error() string {
	text := e.Message
	if place := e.String(); place != "" {
		text = place + ": " + text
	}
	if e.Excerpt == "" {
		return text
	}
	text += "\n  " + strings.ReplaceAll(e.Excerpt, "\t", " ")
	if e.Column > 0 {
		text += "\n  " + strings.Repeat(" ", e.Column-1) + "^"
	}
	return text
}
