package reasoner

import (
	"context"
	"io"

	"github.com/bko/bko/bkb/update"
	"github.com/bko/bko/bko"
	"github.com/bko/bko/parser"
	"github.com/bko/bko/parser/load"
)

// Options say how to read a model and how much work to spend on it. The zero value is ready to use.
type Options struct {
	// Memory bounds, in bytes, grounding and the tables of exact inference. 0 means 4 GB.
	Memory int64
	// Exact refuses a question that is too large to answer exactly, where it would otherwise be estimated.
	Exact bool
	// Seed selects the samples of an estimate.
	Seed uint64
	// Workers bounds the goroutines of one request. 0 means one for each core.
	Workers int
	// Progress, if set, hears how many independent parts of a request are done.
	Progress func(done, total int)

	// Stdin is what the path "-" reads.
	Stdin io.Reader
	// ConfidenceProperties are the IRIs of more annotation properties that give an axiom's probability.
	ConfidenceProperties []string
}

// A Model is a compiled ontology. It is safe for use by several goroutines.
type Model struct {
	compiled *bko.Model
	resolver *parser.Resolver
	engine   *update.Engine
	options  Options
	gaps     []bko.Remark
}

// Load reads files of any supported format as one ontology, and compiles it.
func Load(ctx context.Context, paths []string, options Options) (*Model, error) {
	o, err := Read(ctx, paths, options)
	if err != nil {
		return nil, err
	}
	return Compile(ctx, o, options)
}

// Read is [Load] without the compiling.
func Read(ctx context.Context, paths []string, options Options) (*bko.Ontology, error) {
	return load.Files(ctx, paths, load.Options{Stdin: options.Stdin, ConfidenceProperties: options.ConfidenceProperties})
}

// Parse compiles a model written in the rule language. Errors call it by name.
func Parse(ctx context.Context, name, text string, options Options) (*Model, error) {
	o, err := load.Text(ctx, name, text)
	if err != nil {
		return nil, err
	}
	return Compile(ctx, o, options)
}

// Compile checks an ontology and derives what follows from it. The model keeps
// the ontology, which must not change afterward, except through [Model.Add].
func Compile(ctx context.Context, o *bko.Ontology, options Options) (*Model, error) {
	compiled, err := bko.Compile(ctx, o, options.Memory)
	if err != nil {
		return nil, err
	}
	return &Model{compiled, parser.NewResolver(o), update.NewEngine(), options, compiled.Gaps()}, nil
}

// Ontology returns what the model was compiled from. The caller must not change it.
func (m *Model) Ontology() *bko.Ontology { return m.compiled.Ontology() }

func (m *Model) updateOptions() update.Options {
	o := m.options
	return update.Options{Memory: o.Memory, Seed: o.Seed, ExactOnly: o.Exact, Workers: o.Workers, Progress: o.Progress}
}
