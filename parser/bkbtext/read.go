// Package bkbtext reads and writes Bayesian Knowledge Bases in the BKB text format.
//
// A file declares its variables, and then lists the S-nodes that support each
// state. Every name comes after its length:
//
//	COMPONENTS: 1
//	4 Rain
//		STATES: 2
//			3 yes
//			2 no
//	4 Rain
//		3 yes
//			SUPPORTS: 1
//				0.6 TAIL: 1
//					6 Season 6 winter
//	FREE_SUPPORTS:
//
// A variable or state may be used without being declared.
//
// A variable that has just the states true and false, in that order, and a name
// such as "rex in Dog" or "ann owns rex" stands for that membership or link. The
// three parts are spelt as in the rule language, with IRIs in full.
package bkbtext

import (
	"context"
	"io"
	"slices"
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
	p := &reader{ctx: ctx, firstTerm: dl.Term(o.Terms.Len()), statements: map[string]dl.Atom{}}
	p.lines = lines{ontology: o, rest: string(text), at: bko.Origin{File: file}}
	p.advance()
	if err := p.list("COMPONENTS:", p.declaration); err != nil {
		return err
	}
	if err := p.supports(); err != nil {
		return err
	}
	p.variables.DeclareIn(o)
	return nil
}

type reader struct {
	lines
	ctx        context.Context
	firstTerm  dl.Term // that this file adds
	variables  network.Variables
	statements map[string]dl.Atom // by the name of the variable that stands for each
}

// list reads a line that is a heading and a count, and then that many items.
func (p *reader) list(heading string, item func() error) error {
	count, ok := countAfter(p.line, heading)
	if !ok {
		return p.expected(`"` + heading + `" and a number`)
	}
	p.advance()
	return p.repeat(count, item)
}

func (p *reader) repeat(count int, item func() error) error {
	for range count {
		if err := item(); err != nil {
			return err
		}
	}
	return p.ctx.Err()
}

func (p *reader) declaration() error {
	name, err := p.name("a variable")
	if err != nil {
		return err
	}
	var states []string
	err = p.list("STATES:", func() error {
		state, err := p.name("a state of " + name)
		states = append(states, state)
		return err
	})
	if err != nil {
		return err
	}
	if slices.Equal(states, truthValues()) {
		if atom, ok := p.readStatement(name); ok {
			p.statements[name] = atom
			return nil
		}
	}
	terms := p.ontology.Terms
	variable := network.Word(terms, name)
	p.variables.Add(variable)
	for _, state := range states {
		p.variables.Add(variable, network.Word(terms, state))
	}
	return nil
}

// supports reads the second part of a file. A name is that of a state if supports follow it.
func (p *reader) supports() error {
	variable, inVariable := "", false
	for !hasHeading(p.line, "FREE_SUPPORTS:") {
		if p.line == "" {
			p.notice("the file does not end with FREE_SUPPORTS:, so it may have been cut short")
			return nil
		}
		at := p.at
		name, err := p.name("a variable, a state or FREE_SUPPORTS:")
		switch {
		case err != nil:
			return err
		case hasHeading(p.line, "STATES:"):
			return p.errorf("more variables are declared than COMPONENTS: says")
		case !hasHeading(p.line, "SUPPORTS:"):
			variable, inVariable = name, true
			continue
		case !inVariable:
			return p.ontology.Errorf(at, "the state %s comes before any variable", name)
		}
		head, err := p.atom(variable, name, at)
		if err == nil {
			err = p.list("SUPPORTS:", func() error { return p.sNode(head) })
		}
		if err != nil {
			return err
		}
	}
	if p.advance(); p.line != "" {
		p.notice("free supports conclude nothing, so the rest of the file is not read")
	}
	return nil
}

func (p *reader) notice(message string) {
	p.ontology.Notices = append(p.ontology.Notices, bko.Remark{Origin: p.at, Message: message})
}

func (p *reader) sNode(head dl.Atom) (err error) {
	weight, rest := cutField(p.line)
	count, ok := countAfter(rest, "TAIL:")
	if !ok {
		return p.expected(`a support such as "0.6 TAIL: 1"`)
	}
	rule := bko.Rule{Conclusion: head, Origin: p.at}
	// These files never group digits, so a comma can only be a decimal one.
	if rule.P, err = network.Probability(p.ontology, p.at, strings.Replace(weight, ",", ".", 1)); err != nil {
		return err
	}
	p.advance()
	err = p.repeat(count, func() error {
		at := p.at
		names, err := p.names(2, "a variable and its state")
		if err != nil {
			return err
		}
		condition, err := p.atom(names[0], names[1], at)
		rule.Conditions = append(rule.Conditions, condition)
		return err
	})
	p.ontology.Rules = append(p.ontology.Rules, rule)
	return err
}

func (p *reader) atom(variable, state string, at bko.Origin) (dl.Atom, error) {
	if atom, ok := p.statements[variable]; ok {
		if atom.Negated = state == "false"; !atom.Negated && state != "true" {
			return atom, p.ontology.Errorf(at, "%q is true or false, and cannot be %q", variable, state)
		}
		return atom, nil
	}
	atom := dl.State(network.Word(p.ontology.Terms, variable), network.Word(p.ontology.Terms, state))
	p.variables.Add(atom.Subject, atom.Object)
	return atom, nil
}
