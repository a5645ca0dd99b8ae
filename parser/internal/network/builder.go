package network

import (
	"slices"

	"github.com/bko/bko/bko"
	"github.com/bko/bko/dl"
)

// A row may miss 1 by as much as rounding each entry to two places could, up to a point.
const (
	roundingPerEntry = 0.005
	maxRounding      = 0.04
)

// A Builder checks the Bayesian network of one file, and adds it to an ontology.
// All variables are declared before the first table that names them.
type Builder struct {
	Variables

	ontology *bko.Ontology
	file     bko.FileID
	lines    []int        // of each variable
	tables   []*bko.Table // of each variable
	entries  int
}

// NewBuilder returns a builder that adds to o.
func NewBuilder(o *bko.Ontology, file bko.FileID) *Builder {
	return &Builder{ontology: o, file: file}
}

// Errorf returns an error at a line of the file.
func (b *Builder) Errorf(line int, format string, args ...any) error {
	return b.ontology.Errorf(b.origin(line), format, args...)
}

func (b *Builder) origin(line int) bko.Origin { return bko.Origin{File: b.file, Line: int32(line)} }

// Declare adds a variable.
func (b *Builder) Declare(name string, states []string, line int) error {
	terms := b.ontology.Terms
	variable := Word(terms, name)
	if index, known := b.Index(variable); known {
		return b.Errorf(line, "the variable %s was already declared on line %d", name, b.lines[index])
	}
	if len(states) == 0 {
		return b.Errorf(line, "the variable %s has no states", name)
	}
	for i, state := range states {
		if index := b.Add(variable, Word(terms, state)); len(b.List[index].States) == i {
			return b.Errorf(line, "the variable %s has the state %s twice", name, state)
		}
	}
	b.lines, b.tables = append(b.lines, line), append(b.tables, nil)
	return nil
}

// Declared reports whether there is a variable of this name.
func (b *Builder) Declared(name string) bool {
	_, known := b.Index(Word(b.ontology.Terms, name))
	return known
}

// NewTable returns a table of zeros for the first variable named, given the others.
// The caller fills each row and passes it to [Builder.Scale].
func (b *Builder) NewTable(names []string, line int) (*bko.Table, error) {
	family, seen := make([]bko.Variable, len(names)), make(map[dl.Term]bool, len(names))
	for i, name := range names {
		index, known := b.Index(Word(b.ontology.Terms, name))
		if !known {
			return nil, b.Errorf(line, "the variable %s is not declared", name)
		}
		if family[i] = b.List[index]; seen[family[i].Name] {
			return nil, b.Errorf(line, "the table of %s names %s twice", names[0], name)
		}
		seen[family[i].Name] = true
	}
	index, _ := b.Index(family[0].Name)
	if earlier := b.tables[index]; earlier != nil {
		return nil, b.Errorf(line, "%s already has a table on line %d", names[0], earlier.Line)
	}
	t := &bko.Table{Variable: family[0], Parents: family[1:], Origin: b.origin(line)}
	if b.entries += Size(t); b.entries > MaxEntries {
		return nil, b.Errorf(line, "with the table of %s the network has more than the limit of %d probabilities", names[0], MaxEntries)
	}
	t.Probabilities, b.tables[index] = make([]float64, Size(t)), t
	return t, nil
}

// Scale makes a row sum to 1. If it cannot, it returns an error, which ends with
// hint, at the line that it then asks for.
func (b *Builder) Scale(t *bko.Table, row int, line func() int, hint string) error {
	width := len(t.Variable.States)
	entries, sum := t.Probabilities[row*width:][:width], 0.0
	for _, p := range entries {
		if p < 0 {
			return b.Errorf(line(), "the probability %g of %s is negative", p, Describe(b.ontology.Terms, t, row))
		}
		sum += p
	}
	if sum == 1 {
		return nil
	}
	if slack := min(roundingPerEntry*float64(width), maxRounding) + 1e-9; sum >= 1-slack && sum <= 1+slack {
		for i := range entries {
			entries[i] /= sum
		}
		return nil
	}
	return b.Errorf(line(), "the probabilities of %s sum to %.6g, not to 1%s", Describe(b.ontology.Terms, t, row), sum, hint)
}

// Finish checks that the network is whole and acyclic, and adds it to the ontology.
func (b *Builder) Finish() error {
	o := b.ontology
	if len(b.List) == 0 {
		return b.Errorf(0, "the file declares no variables")
	}
	if index := slices.Index(b.tables, nil); index >= 0 {
		return b.Errorf(b.lines[index], "the variable %s has no table of probabilities", o.Terms.Text(b.List[index].Name))
	}
	tables := make([]bko.Table, len(b.tables))
	for i, t := range b.tables {
		tables[i] = *t
	}
	if t, cycle := Cycle(o.Terms, &b.Variables, tables); t != nil {
		return o.Errorf(t.Origin, "the network has the cycle %s; a model with cycles can be written as a .bko file", cycle)
	}
	b.DeclareIn(o)
	o.Tables = append(o.Tables, tables...)
	return nil
}
