// Package lower turns a program into a product of factors.
//
// A world's weight is the product of one factor for each variable, as long as
// nothing could support itself. Wide disjunctions and conjunctions are split
// into chains of helper variables. A small cycle becomes one table; a large one
// stays as factors with clauses, which only package sparse can sum.
//
// Every entry is a number on a tape whose inputs are [program.Program.Inputs],
// so a [Model] serves every program of the same shape that fits its tape.
package lower

import (
	"context"
	"errors"
	"slices"

	"github.com/bko/bko/bkb/graph"
	"github.com/bko/bko/bkb/internal/order"
	"github.com/bko/bko/bkb/internal/program"
	"github.com/bko/bko/bkb/internal/tape"
)

// Options bound the tables.
type Options struct {
	// Tabulate is the most entries that the table of a cycle may have.
	Tabulate float64
	// Entries is the most that a table made from rules may have. All together may have some times more.
	Entries float64
	// CycleRows is the most rows that the factors of one cycle may have.
	CycleRows float64
}

// Within returns the options that suit so many bytes of memory.
func Within(bytes, tabulate float64) Options {
	const bytesPerEntry, bytesPerRow = 64, 1 << 10
	return Options{tabulate, min(1<<20, bytes/bytesPerEntry), max(bytes/bytesPerRow, 1e4)}
}

// ErrTooLarge reports a variable whose rules combine in too many ways, or a cycle with too many.
var ErrTooLarge = errors.New("too many rules share a draw or a cycle")

// Lower returns the factors of a part that has no constant targets, [ErrTooLarge], or the context's error.
func Lower(ctx context.Context, p *program.Program, options Options) (*Model, error) {
	l := newLowerer(ctx, p, options)
	for component := range int32(l.components.Members.Len()) {
		members := l.components.Members.At(component)
		if err := l.addComponent(members); err != nil {
			return nil, err
		}
		if component%256 == 255 && ctx.Err() != nil {
			break
		}
	}
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	l.addConstraints()
	l.Targets = make([]Test, len(p.Targets))
	for i, target := range p.Targets {
		l.Targets[i] = l.test(target)
	}
	return l.Model, ctx.Err()
}

type lowerer struct {
	*Model
	ctx     context.Context
	p       *program.Program
	options Options

	parents    graph.Lists
	components graph.Components // of parents
	recursion  graph.Components // of the atoms, once there is a cycle
	forbidden  []bool           // by literal: a constraint of its own rules it out
	tests      []Test           // by atom
	domains    []domain         // by variable of the program
	tableStart []tape.Ref       // by table
	rank       []int32          // by variable of the program, once a chain needs it
	anchor     []int32          // by variable of the model: the variable of the program that it stands beside
	spent      float64          // on tables that are larger than their rules

	// Pools for the many small slices.
	numbers []int32
	refs    []tape.Ref
	pending []Test
}

// A domain says which state each value of a variable is. The last state is "unknown".
type domain struct {
	variable int32
	states   []int32
}

func newLowerer(ctx context.Context, p *program.Program, options Options) *lowerer {
	n, entries := len(p.Variables), 0
	l := &lowerer{ctx: ctx, p: p, options: options, parents: p.Parents(), tableStart: make([]tape.Ref, len(p.Tables))}
	for i, t := range p.Tables {
		l.tableStart[i] = tape.Input(len(p.Rules) + entries)
		entries += len(t.Weights)
	}
	l.Model = &Model{
		Graph:   order.Graph{Sizes: make([]int32, 0, n), Scopes: make([][]int32, 0, n)},
		Entries: make([][]tape.Ref, 0, n),
		Order:   make([]int32, 0, n),
		Tape:    tape.New(p.Inputs(make([]float64, 0, 2+4*len(p.Rules)+entries))),
	}
	l.components = l.parents.Components()
	l.forbidden, l.tests, l.domains = make([]bool, 2*len(p.Owner)), make([]Test, len(p.Owner)), make([]domain, n)
	l.anchor, l.numbers, l.refs = make([]int32, 0, n), make([]int32, 0, 8*n), make([]tape.Ref, 0, entries+4*len(p.Rules))
	for _, r := range p.Constraints() {
		if body := p.Body(&r); len(body) == 1 && r.Certain() {
			l.forbidden[body[0]] = true
		}
	}
	return l
}

// afford reports whether there is room for so many more entries, and counts them.
func (l *lowerer) afford(entries float64) bool {
	if entries <= plainTable {
		return true
	}
	l.spent += entries
	return l.spent <= 32*l.options.Entries
}

// take returns n zeros from a pool.
func take[T any](pool *[]T, n int) []T {
	if cap(*pool)-len(*pool) < n {
		*pool = make([]T, 0, max(n, min(2*cap(*pool)+16, 1<<14)))
	}
	start := len(*pool)
	*pool = (*pool)[:start+n]
	return (*pool)[start : start+n : start+n]
}

func (l *lowerer) addComponent(members []int32) error {
	v := members[0]
	switch {
	case int(v) >= len(l.p.Variables):
		return nil // a constraint
	case len(members) > 1 || slices.Contains(l.parents.At(v), v):
		return l.addCycle(members)
	}
	switch variable := &l.p.Variables[v]; variable.Kind {
	case program.Tabled:
		l.addTabled(v)
	case program.Gate:
		l.declare(v, true)
		l.addGate(l.tests[variable.First], l.causes(variable.First))
	default:
		return l.addShared(v, false)
	}
	return nil
}

// newVariable adds a variable of the model. Its place in Order is that of the call.
func (l *lowerer) newVariable(size, anchor int32) int32 {
	v := int32(len(l.Sizes))
	l.Sizes, l.anchor, l.Order = append(l.Sizes, size), append(l.anchor, anchor), append(l.Order, v)
	return v
}

// follow moves a variable behind the helpers that were made for it.
func (l *lowerer) follow(v int32) {
	at := len(l.Order) - 1
	for l.Order[at] != v {
		at--
	}
	l.Order = append(slices.Delete(l.Order, at, at+1), v)
}

// declare adds a variable of the program, or two for a Pair.
func (l *lowerer) declare(v int32, canBeUnknown bool) {
	variable := &l.p.Variables[v]
	if variable.Kind != program.Pair {
		l.domains[v] = l.declareAtoms(v, variable.First, variable.Atoms, canBeUnknown)
		return
	}
	l.declareAtoms(v, variable.First, 1, true)
	l.declareAtoms(v, variable.First+1, 1, true)
}

func (l *lowerer) declareAtoms(v, first, atoms int32, canBeUnknown bool) domain {
	required := int32(0)
	for atom := first; atom < first+atoms; atom++ {
		if l.forbidden[program.Derived(atom).Not()] {
			required++
		}
	}
	d := domain{int32(len(l.Sizes)), take(&l.numbers, int(atoms)+1)[:0]}
	for state := range atoms {
		atom := first + state
		l.tests[atom] = Test{Variable: d.variable, Value: -1}
		derivable := l.p.Variables[v].Kind == program.Tabled || len(l.p.RulesFor(atom)) > 0
		agrees := required == 0 || required == 1 && l.forbidden[program.Derived(atom).Not()]
		if derivable && agrees && !l.forbidden[program.Derived(atom)] {
			l.tests[atom].Value, d.states = int32(len(d.states)), append(d.states, state)
		}
	}
	if canBeUnknown && required == 0 {
		d.states = append(d.states, atoms)
	} else if len(d.states) == 0 {
		d.states = append(d.states, atoms)
		l.addFactor(nil, []tape.Ref{tape.Zero})
	}
	l.newVariable(int32(len(d.states)), v)
	return d
}

func (l *lowerer) test(literal program.Literal) Test {
	t := l.tests[literal.Atom()]
	t.Negated = literal.Negated()
	return t
}

// addFactor adds a table, and may change scope.
func (l *lowerer) addFactor(scope []int32, entries []tape.Ref) {
	if slices.ContainsFunc(entries, func(entry tape.Ref) bool { return entry != tape.One }) || len(scope) > 0 {
		scope = slices.DeleteFunc(scope, func(v int32) bool { return l.Sizes[v] == 1 })
		l.Scopes, l.Entries = append(l.Scopes, scope), append(l.Entries, entries)
	}
}

// addTabled copies the rows and columns of a table that can occur. Where a parent is unknown, so is the variable.
func (l *lowerer) addTabled(v int32) {
	variable := &l.p.Variables[v]
	parents := l.p.Tables[variable.Table].Parents
	l.declare(v, slices.ContainsFunc(parents, func(parent int32) bool {
		return slices.Contains(l.domains[parent].states, l.p.Variables[parent].Atoms)
	}))
	scope := take(&l.numbers, len(parents)+1)
	for i, parent := range parents {
		scope[i] = l.domains[parent].variable
	}
	own := l.domains[v]
	scope[len(parents)] = own.variable
	entries := take(&l.refs, int(l.cells(scope)))[:0]
	l.assignments(scope[:len(parents)], func(values []int32) {
		row, known := int32(0), true
		for i, parent := range parents {
			state, states := l.domains[parent].states[values[i]], l.p.Variables[parent].Atoms
			row, known = row*states+state, known && state < states
		}
		start := l.tableStart[variable.Table] + tape.Ref(row*variable.Atoms)
		for _, state := range own.states {
			if known && state < variable.Atoms {
				entries = append(entries, start+tape.Ref(state))
			} else {
				entries = append(entries, oneIf(!known && state == variable.Atoms))
			}
		}
	})
	l.addFactor(scope, entries)
}

func oneIf(condition bool) tape.Ref {
	if condition {
		return tape.One
	}
	return tape.Zero
}
