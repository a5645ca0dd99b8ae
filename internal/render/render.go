// Package render writes results for people and for programs: as a table, JSON, CSV or TSV.
//
// Results go to one stream and notices to another. Whatever a user named stays
// text: it cannot move a terminal's cursor or become a spreadsheet's formula.
package render

import (
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strings"
)

// Format is a way to write results. It is a command-line flag value.
type Format string

// The formats.
const (
	Table Format = "table"
	JSON  Format = "json"
	CSV   Format = "csv"
	TSV   Format = "tsv"
)

// Formats lists the names of the formats.
func Formats() []string { return []string{string(Table), string(JSON), string(CSV), string(TSV)} }

// String returns the name of the format.
func (f *Format) String() string { return string(*f) }

// Type names the kind of value in help texts.
func (*Format) Type() string { return strings.Join(Formats(), "|") }

// Set chooses a format by its name, in any letter case.
func (f *Format) Set(name string) error {
	if name = strings.ToLower(name); !slices.Contains(Formats(), name) {
		return fmt.Errorf("choose one of %s", strings.Join(Formats(), ", "))
	}
	*f = Format(name)
	return nil
}

// An Output is where and how results are written.
type Output struct {
	Results, Messages io.Writer
	Format            Format
	// Bars adds a picture of each probability to a table, and Colour colours it.
	Bars, Colour bool
}

// Notices writes things that the user should hear beside the results.
func (o Output) Notices(notices ...string) {
	for _, notice := range notices {
		fmt.Fprintln(o.Messages, "note:", printable(notice))
	}
}

// WriteJSON writes a small result, indented.
func WriteJSON[T any](w io.Writer, value T) error {
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	return encoder.Encode(value)
}
