// Package bif reads and writes Bayesian networks in the Bayesian Interchange Format.
//
//	variable Rain { type discrete [ 2 ] { yes, no }; }
//	probability ( Rain | Season ) {
//	  (winter) 0.6, 0.4;
//	  default  0.1, 0.9;
//	}
//
// The reader takes the dialects of bnlearn, JavaBayes, pgmpy and pyAgrum: names
// bare or quoted, commas or spaces, comments and properties. Rows are matched by
// their labels and scaled to sum to 1. In a flat "table" the last parent varies
// fastest and the variable itself slowest.
package bif

import (
	"context"
	"io"
	"strconv"

	"github.com/bko/bko/bko"
	"github.com/bko/bko/dl"
	"github.com/bko/bko/parser/internal/network"
)

// Read adds a network to o, as one [bko.Table] for each variable.
func Read(ctx context.Context, r io.Reader, file bko.FileID, o *bko.Ontology) error {
	text, err := io.ReadAll(r)
	if err != nil {
		return err
	}
	p := &reader{scanner: scanner{text: text}, ctx: ctx, terms: o.Terms, network: network.NewBuilder(o, file)}
	for p.advance(0); !p.done(); {
		if err := p.block(); err != nil {
			return err
		}
	}
	p.allDeclared = true
	for _, offset := range p.postponed {
		p.at = offset
		if err := p.block(); err != nil {
			return err
		}
	}
	return p.network.Finish()
}

type reader struct {
	scanner
	ctx     context.Context
	terms   *dl.Terms
	network *network.Builder

	postponed   []int // the offsets of tables that come before their variables
	allDeclared bool
}

func (p *reader) errorf(offset int, format string, args ...any) error {
	return p.network.Errorf(p.line(offset), format, args...)
}

func (p *reader) expected(what string) error {
	return p.errorf(p.at, "expected %s, found %s", what, p.found())
}

func (p *reader) block() error {
	start := p.at
	switch err := p.ctx.Err(); {
	case err != nil:
		return err
	case p.keyword("variable"):
		return p.variable(start)
	case p.keyword("probability"):
		return p.probability(start)
	case p.keyword("network"):
		p.names(endOfName)
		return p.body(func() error { return p.expected(`"property" or "}"`) })
	case p.skip(';'):
		return nil
	}
	return p.expected(`"network", "variable" or "probability"`)
}

// body reads a block in braces, and calls entry for whatever is not a property.
func (p *reader) body(entry func() error) error {
	if !p.skip('{') {
		return p.expected(`"{"`)
	}
	for !p.skip('}') {
		if start := p.at; p.sees('(') || !p.keyword("property") {
			if err := entry(); err != nil {
				return err
			}
		} else if !p.skipPast(';') {
			return p.errorf(start, `this property does not end with ";"`)
		}
	}
	return nil
}

func (p *reader) endEntry() error {
	if p.skip(';') || p.sees('}') {
		return nil
	}
	return p.expected(`";"`)
}

// names reads names that only spaces separate. Some programs write a name with
// spaces in it that way, so it also returns their text as one.
func (p *reader) names(stops string) (names []string, whole string) {
	start, end := p.at, p.at
	for {
		name, nameEnd, ok := p.name(stops)
		if !ok {
			break
		}
		names, end = append(names, name), nameEnd
	}
	if len(names) == 1 {
		return names, names[0]
	}
	return names, string(p.text[start:end])
}

func (p *reader) variable(start int) error {
	words, name := p.names(endOfName)
	if len(words) == 0 {
		return p.expected("the name of a variable")
	}
	var states []string
	err := p.body(func() (err error) {
		if states != nil || !p.keyword("type") {
			return p.expected(`one "type", a "property" or "}"`)
		}
		states, err = p.states(name)
		return err
	})
	if err != nil {
		return err
	}
	return p.network.Declare(name, states, p.line(start))
}

// states reads what follows the word "type".
func (p *reader) states(variable string) ([]string, error) {
	start := p.at
	if !p.keyword("discrete") {
		return nil, p.expected(`"discrete", the only type of variable that is supported`)
	}
	if !p.skip('[') {
		return nil, p.expected(`"[" and the number of states`)
	}
	digits, _, _ := p.name(punctuation)
	count, err := strconv.Atoi(digits)
	if err != nil || !p.skip(']') || !p.skip('{') {
		return nil, p.errorf(start, "write the states of %s like this: discrete [ 2 ] { yes, no }", variable)
	}
	var bySpaces, byCommas []string
	for more := true; more; more = p.skip(',') {
		if words, whole := p.names(endOfState); len(words) > 0 {
			bySpaces, byCommas = append(bySpaces, words...), append(byCommas, whole)
		}
	}
	if !p.skip('}') {
		return nil, p.expected(`a state or "}"`)
	}
	if len(bySpaces) == count {
		return bySpaces, p.endEntry()
	}
	// Without a comma, a wrong count is likelier than a single state with spaces.
	if len(byCommas) == count && count > 1 {
		return byCommas, p.endEntry()
	}
	return nil, p.errorf(start, "%s is said to have %d states, but %d are listed; quote any that hold a comma or a space", variable, count, len(bySpaces))
}
