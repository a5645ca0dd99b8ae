package reasoner

import (
	"context"
	"errors"

	"github.com/bko/bko/bko"
	"github.com/bko/bko/parser"
)

// Add adds statements in the rule language to the model. Errors and explanations
// place the text at a line of the file with this name. One statement about
// individuals without conditions costs only its consequences; anything else
// compiles the model again. After an error the model is as it was.
//
// Add must not run beside any other use of the model, or of its earlier results.
func (m *Model) Add(ctx context.Context, text, name string, line int) error {
	o := m.Ontology()
	if n := len(o.Files); n == 0 || o.Files[n-1] != name {
		o.AddFile(name)
	}
	before := *o
	if err := m.resolver.Add(ctx, text, bko.Origin{File: bko.FileID(len(o.Files)), Line: int32(line)}); err != nil {
		return err
	}
	updated, err := m.compiled.Update(ctx)
	if err == nil && !updated {
		err = m.recompile(ctx)
	}
	if err == nil {
		return nil
	}
	*o = before
	m.resolver = parser.NewResolver(o)
	if updated {
		// The consequences were cut short, so some of them are in the model.
		return errors.Join(err, m.recompile(context.WithoutCancel(ctx)))
	}
	return err
}

func (m *Model) recompile(ctx context.Context) error {
	compiled, err := bko.Compile(ctx, m.Ontology(), m.options.Memory)
	if err == nil {
		m.compiled, m.gaps = compiled, compiled.Gaps()
	}
	return err
}
