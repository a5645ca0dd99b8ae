// Package pybkb reads Bayesian Knowledge Bases in the JSON form of the pybkb library.
//
//	{"Instatiation Nodes": {"Rain": ["yes", "no"]},
//	 "Support Nodes": [{"Head": {"Rain": "yes"}, "Probability": 0.6, "Tail": {"Season": "winter"}}]}
//
// The first key is spelt as pybkb spells it, or correctly. A state may be a
// string, a number or a Boolean, and needs no declaration.
package pybkb

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/bko/bko/bko"
	"github.com/bko/bko/dl"
	"github.com/bko/bko/parser/internal/network"
)

// Read adds a BKB to o, as one [bko.Rule] for each S-node.
func Read(ctx context.Context, r io.Reader, file bko.FileID, o *bko.Ontology) error {
	text, err := io.ReadAll(r)
	if err != nil {
		return err
	}
	p := &reader{ctx: ctx, ontology: o, text: text, decoder: json.NewDecoder(bytes.NewReader(text)), at: bko.Origin{File: file, Line: 1}}
	p.decoder.UseNumber()
	supported := false
	err = p.object(func(key string) error {
		switch strings.ToLower(key) {
		case "instatiation nodes", "instantiation nodes":
			return p.object(p.variable)
		case "support nodes":
			supported = true
			return p.within('[', p.sNode)
		}
		return p.skip()
	})
	switch {
	case err != nil:
		return err
	case !supported:
		return o.Errorf(bko.Origin{File: file}, `this is not a pybkb file: it has no "Support Nodes"`)
	case len(bytes.TrimSpace(text[p.decoder.InputOffset():])) > 0:
		return p.errorf("there is more text after the BKB")
	}
	p.variables.DeclareIn(o)
	return nil
}

type reader struct {
	ctx       context.Context
	ontology  *bko.Ontology
	variables network.Variables

	text    []byte
	decoder *json.Decoder
	counted int64      // how much of the text lies behind at
	at      bko.Origin // of the latest token
}

func (p *reader) errorf(format string, args ...any) error {
	return p.ontology.Errorf(p.at, format, args...)
}

// advance brings the line up to date after the decoder has moved, and explains its error.
func (p *reader) advance(err error) error {
	offset := p.decoder.InputOffset()
	p.at.Line += int32(bytes.Count(p.text[p.counted:offset], []byte{'\n'}))
	p.counted = offset
	rest := string(p.text[offset:min(int(offset)+len("“"), len(p.text))])
	switch {
	case err == nil:
		return p.ctx.Err()
	case errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF):
		return p.errorf("the file ends in the middle of the BKB")
	case strings.HasPrefix(rest, "“"):
		return p.errorf("malformed JSON: it needs straight quotes, not curly ones")
	case strings.HasPrefix(rest, "\u00A0"):
		return p.errorf("malformed JSON: replace the non-breaking space with an ordinary one")
	}
	return p.errorf("malformed JSON: %v", err)
}

func (p *reader) token() (json.Token, error) {
	token, err := p.decoder.Token()
	return token, p.advance(err)
}

func (p *reader) skip() error { return p.advance(p.decoder.Decode(new(json.RawMessage))) }

// within reads an array or an object, calling member for each thing in it.
func (p *reader) within(opening json.Delim, member func() error) error {
	token, err := p.token()
	if err == nil && token != opening {
		return p.errorf("expected %q, found %v", opening, token)
	}
	for err == nil && p.decoder.More() {
		err = member()
	}
	if err == nil {
		_, err = p.token()
	}
	return err
}

func (p *reader) object(value func(key string) error) error {
	return p.within('{', func() error {
		key, err := p.token()
		if err != nil {
			return err
		}
		return value(fmt.Sprint(key))
	})
}

func (p *reader) variable(name string) error {
	p.variables.Add(network.Word(p.ontology.Terms, name))
	return p.within('[', func() error {
		_, err := p.state(name)
		return err
	})
}

func (p *reader) state(variable string) (dl.Atom, error) {
	token, err := p.token()
	if err != nil {
		return dl.Atom{}, err
	}
	if _, nested := token.(json.Delim); nested || token == nil {
		return dl.Atom{}, p.errorf("a state of %s must be a string, a number or a Boolean", variable)
	}
	atom := dl.State(network.Word(p.ontology.Terms, variable), network.Word(p.ontology.Terms, fmt.Sprint(token)))
	p.variables.Add(atom.Subject, atom.Object)
	return atom, nil
}

func (p *reader) states(atoms *[]dl.Atom) error {
	return p.object(func(variable string) error {
		atom, err := p.state(variable)
		*atoms = append(*atoms, atom)
		return err
	})
}

func (p *reader) sNode() error {
	var heads []dl.Atom
	rule := bko.Rule{Chance: bko.Chance{P: -1}}
	err := p.object(func(key string) (err error) {
		if rule.Line == 0 {
			rule.Origin = p.at
		}
		switch strings.ToLower(key) {
		case "head":
			return p.states(&heads)
		case "tail":
			return p.states(&rule.Conditions)
		case "probability":
			rule.P, err = p.probability()
			return err
		}
		return p.errorf(`a support node has "Head", "Probability" and "Tail", but not %q`, key)
	})
	if err != nil {
		return err
	}
	if len(heads) != 1 || rule.P < 0 {
		return p.errorf(`the support node that ends here needs a "Head" of one variable, and a "Probability"`)
	}
	rule.Conclusion = heads[0]
	p.ontology.Rules = append(p.ontology.Rules, rule)
	return nil
}

func (p *reader) probability() (float64, error) {
	token, err := p.token()
	if err != nil {
		return 0, err
	}
	return network.Probability(p.ontology, p.at, fmt.Sprint(token))
}
