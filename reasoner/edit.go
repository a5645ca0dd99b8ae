package reasoner

import (
	"context"
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/bko/bko/bko"
	"github.com/bko/bko/dl"
	"github.com/bko/bko/parser"
)

// Add adds statements in the rule language to the model. Errors and explanations
// place the text at a line of the file with this name. One statement about
// individuals without conditions costs only its consequences; anything else
// compiles the model again. After an error the model is as it was.
//
// Unlike a later line of a file, the text does not change how earlier statements
// were read, as by showing that a name in them is a role.
//
// Add must not run beside any other use of the model, or of its earlier results.
func (m *Model) Add(ctx context.Context, text, name string, line int) error {
	o := m.Ontology()
	if n := len(o.Files); n == 0 || o.Files[n-1] != name {
		o.AddFile(name)
	}
	before := takeCheckpoint(o, text)
	if err := m.resolver.Add(ctx, text, bko.Origin{File: bko.FileID(len(o.Files)), Line: int32(line)}); err != nil {
		return err
	}
	updated, err := m.compiled.Update(ctx)
	if err == nil && (!updated || m.mayHaveSplit(ctx, o.Rules[len(o.Rules)-1].Conclusion, before)) {
		err = m.recompile(ctx)
	}
	if err == nil {
		return nil
	}
	// The compiled model may have taken in part of the text.
	before.restore(o)
	m.resolver = parser.NewResolver(o)
	return errors.Join(err, m.recompile(context.WithoutCancel(ctx)))
}

// IsContradicted reports whether certain statements alone contradict each other.
// It takes no inference, and so can follow each edit; [Model.Check] finds more.
func (m *Model) IsContradicted(ctx context.Context) bool {
	q, err := m.inquire(ctx, bko.Request{Terms: m.Ontology().Terms.Fork()})
	return err == nil && q.Contradicted
}

// mayHaveSplit reports whether a new fact names an individual from an OWL file that is
// the same as another. Its name is now unique, which can undo what was derived.
func (m *Model) mayHaveSplit(ctx context.Context, fact dl.Atom, before checkpoint) bool {
	o := m.Ontology()
	return slices.ContainsFunc([]dl.Term{fact.Subject, fact.Object}, func(t dl.Term) bool {
		if int(t) >= len(before.declared) || o.Declared(t)&^before.declared[t]&bko.UniqueName == 0 {
			return false
		}
		request := bko.Request{Terms: o.Terms.Fork()}
		request.Questions = [][]dl.Atom{{dl.Link(t, dl.SameAs, request.Terms.Variable("other"))}}
		q, err := m.inquire(ctx, request)
		return err != nil || len(q.Pieces[0].Goals) > 0
	})
}

// A checkpoint is an ontology before a text is read into it.
type checkpoint struct {
	ontology bko.Ontology
	declared []bko.Entity
}

func takeCheckpoint(o *bko.Ontology, text string) checkpoint {
	c := checkpoint{*o, make([]bko.Entity, o.Terms.Len())}
	c.ontology.Sources, c.ontology.Prefixes = slices.Clone(o.Sources), maps.Clone(o.Prefixes)
	if strings.Contains(strings.ToLower(text), "label") { // they can be many, and only this keyword changes them
		c.ontology.Labels = maps.Clone(o.Labels)
	}
	for t := range c.declared {
		c.declared[t] = o.Declared(dl.Term(t))
	}
	return c
}

func (c checkpoint) restore(o *bko.Ontology) {
	*o = c.ontology
	for t := range dl.Term(o.Terms.Len()) {
		if o.Undeclare(t); int(t) < len(c.declared) {
			o.Declare(t, c.declared[t])
		}
	}
}

func (m *Model) recompile(ctx context.Context) error {
	compiled, err := bko.Compile(ctx, m.Ontology(), m.options.Memory)
	if err == nil {
		m.compiled, m.gaps = compiled, compiled.Gaps()
	}
	return err
}
