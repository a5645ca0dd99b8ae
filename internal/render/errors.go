package render

import (
	"errors"
	"fmt"

	"github.com/bko/bko/bko"
	"github.com/bko/bko/reasoner"
)

// A Failure is an error as JSON has it. Its place is that of the first problem.
type Failure struct {
	Message string `json:"message"`
	File    string `json:"file,omitempty"`
	Line    int    `json:"line,omitempty"`
	Column  int    `json:"column,omitempty"`
}

// FailureOf takes an error apart.
func FailureOf(err error) Failure {
	var place bko.Position
	if placed, ok := errors.AsType[*bko.Error](err); ok {
		place = placed.Position
	} else if clash, ok := errors.AsType[*reasoner.ClashError](err); ok && len(clash.Statements) > 0 {
		place = clash.Statements[len(clash.Statements)-1].Position
	}
	return Failure{err.Error(), place.File, place.Line, place.Column}
}

// Error writes an error as a message, and in the format JSON also as the result.
func (o Output) Error(err error) {
	fmt.Fprintln(o.Messages, o.paint("31", "error:"), printable(err.Error()))
	if o.Format == JSON {
		_ = WriteJSON(o.Results, map[string]Failure{"error": FailureOf(err)}) // there is nowhere left to report a failure to
	}
}
