// Package xmlbif reads Bayesian networks in XMLBIF, as Weka, JavaBayes, pgmpy and pyAgrum write it.
//
// In a TABLE the variable itself varies fastest, then the last of those GIVEN.
// Rows are scaled to sum to 1.
package xmlbif

import (
	"context"
	"errors"
	"io"
	"math"
	"strconv"
	"strings"
	"unicode"

	"github.com/bko/bko/bko"
	"github.com/bko/bko/parser/internal/network"
	"github.com/bko/bko/parser/rdf/xmlread"
)

// Read adds a network to o, as one [bko.Table] for each variable.
func Read(ctx context.Context, r io.Reader, file bko.FileID, o *bko.Ontology) error {
	p := reader{
		decoder: xmlread.NewDecoder(ctx, r, o.Position(bko.Origin{File: file}).File),
		network: network.NewBuilder(o, file),
	}
	if err := p.children(p.element); !errors.Is(err, io.EOF) {
		return err
	}
	for _, d := range p.definitions {
		if err := errors.Join(ctx.Err(), p.tabulate(d)); err != nil {
			return err
		}
	}
	return p.network.Finish()
}

type reader struct {
	decoder     *xmlread.Decoder
	network     *network.Builder
	definitions []fields // kept until all variables are known
}

// fields are the texts of an element's children, by their names in upper case.
type fields struct {
	texts           map[string][]string
	line, tableLine int
}

// children calls read at the start of each child of the current element.
func (p *reader) children(read func(name string, start *xmlread.Token) error) error {
	for {
		token, err := p.decoder.Next()
		if err != nil || token.Kind == xmlread.End {
			return err
		}
		if token.Kind == xmlread.Start {
			if err := read(strings.ToUpper(token.Name.Local), token); err != nil {
				return err
			}
		}
	}
}

func (p *reader) element(name string, start *xmlread.Token) error {
	switch name {
	case "BIF", "NETWORK":
		return p.children(p.element)
	case "VARIABLE":
		return p.variable(start)
	case "DEFINITION", "PROBABILITY":
		definition, err := p.fields(start.Line)
		p.definitions = append(p.definitions, definition)
		return err
	case "NAME", "PROPERTY":
		_, err := p.decoder.Content()
		return err
	}
	return p.decoder.Errorf("<%s> is not part of XMLBIF; expected <BIF>, <NETWORK>, <VARIABLE> or <DEFINITION>", start.Name)
}

func (p *reader) fields(line int) (fields, error) {
	f := fields{texts: map[string][]string{}, line: line}
	err := p.children(func(name string, start *xmlread.Token) error {
		line := start.Line
		text, err := p.decoder.Content()
		if name == "TABLE" {
			f.tableLine = line
		} else {
			text = strings.TrimSpace(text)
		}
		f.texts[name] = append(f.texts[name], text)
		return err
	})
	return f, err
}

func (p *reader) variable(start *xmlread.Token) error {
	for _, a := range start.Attributes {
		if strings.EqualFold(a.Local, "TYPE") && (strings.EqualFold(a.Value, "decision") || strings.EqualFold(a.Value, "utility")) {
			return p.decoder.Errorf("this is a %s variable; influence diagrams are not supported", a.Value)
		}
	}
	f, err := p.fields(start.Line)
	if err != nil {
		return err
	}
	if len(f.texts["NAME"]) != 1 {
		return p.network.Errorf(f.line, "a <VARIABLE> needs one <NAME>")
	}
	return p.network.Declare(f.texts["NAME"][0], append(f.texts["OUTCOME"], f.texts["VALUE"]...), f.line)
}

func (p *reader) tabulate(d fields) error {
	if len(d.texts["FOR"]) != 1 || len(d.texts["TABLE"]) != 1 {
		return p.network.Errorf(d.line, "a <DEFINITION> needs one <FOR> and one <TABLE>")
	}
	table, err := p.network.NewTable(append(d.texts["FOR"], d.texts["GIVEN"]...), d.line)
	if err != nil {
		return err
	}
	width, count, line := len(table.Variable.States), 0, d.tableLine
	var rowLines []int
	for text := range strings.Lines(d.texts["TABLE"][0]) {
		for number := range strings.FieldsFuncSeq(text, func(r rune) bool { return r == ',' || unicode.IsSpace(r) }) {
			probability, err := strconv.ParseFloat(number, 64)
			if err != nil || math.IsNaN(probability) {
				return p.network.Errorf(line, "%q is not a probability; write it like 0.25", number)
			}
			if count < len(table.Probabilities) {
				table.Probabilities[count] = probability
			}
			if count%width == 0 {
				rowLines = append(rowLines, line)
			}
			count++
		}
		line++
	}
	if count != len(table.Probabilities) {
		return p.network.Errorf(d.tableLine, "expected %d probabilities for %s, found %d", len(table.Probabilities), d.texts["FOR"][0], count)
	}
	for row, line := range rowLines {
		if err := p.network.Scale(table, row, func() int { return line }, "; in a table the variable's own state varies fastest"); err != nil {
			return err
		}
	}
	return nil
}
