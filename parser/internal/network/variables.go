// Package network holds what the formats for named variables have in common: BIF,
// XMLBIF, BKB text and pybkb's JSON.
//
// A [Builder] checks a Bayesian network as it is read, [Variables] keeps track of
// names and states, and [CheckGround] says what none of these formats can hold.
package network

import (
	"strconv"

	"golang.org/x/text/unicode/norm"

	"github.com/bko/bko/bko"
	"github.com/bko/bko/dl"
)

// Word interns the name of a variable or state, with its accents composed.
func Word(terms *dl.Terms, name string) dl.Term { return terms.Word(norm.NFC.String(name)) }

// Variables are named variables and their states, in order of first mention. The zero value is empty.
type Variables struct {
	List []bko.Variable

	indexes map[dl.Term]int
	states  map[dl.Atom]int
}

// Add adds a variable and states of it, where they are new, and returns its index in List.
func (vs *Variables) Add(name dl.Term, states ...dl.Term) int {
	if vs.indexes == nil {
		vs.indexes, vs.states = map[dl.Term]int{}, map[dl.Atom]int{}
	}
	index, known := vs.indexes[name]
	if !known {
		index = len(vs.List)
		vs.indexes[name], vs.List = index, append(vs.List, bko.Variable{Name: name})
	}
	v := &vs.List[index]
	for _, state := range states {
		if _, known := vs.State(name, state); !known {
			vs.states[dl.State(name, state)] = len(v.States)
			v.States = append(v.States, state)
		}
	}
	return index
}

// Index returns the place of a variable in List.
func (vs *Variables) Index(name dl.Term) (int, bool) {
	index, ok := vs.indexes[name]
	return index, ok
}

// State returns the place of a state among those of its variable.
func (vs *Variables) State(name, state dl.Term) (int, bool) {
	index, ok := vs.states[dl.State(name, state)]
	return index, ok
}

// DeclareIn adds the variables to an ontology.
func (vs *Variables) DeclareIn(o *bko.Ontology) {
	o.Variables = append(o.Variables, vs.List...)
	for _, v := range vs.List {
		o.Declare(v.Name, bko.NamedVariable)
	}
}

// VariablesOf returns the named variables that an ontology declares or mentions.
func VariablesOf(o *bko.Ontology) *Variables {
	vs := &Variables{}
	for _, v := range o.Variables {
		vs.Add(v.Name, v.States...)
	}
	for _, table := range o.Tables {
		vs.Add(table.Variable.Name, table.Variable.States...)
		for _, parent := range table.Parents {
			vs.Add(parent.Name, parent.States...)
		}
	}
	for i := range o.Rules {
		for atom := range Atoms(&o.Rules[i]) {
			if atom.Predicate == dl.Is {
				vs.Add(atom.Subject, atom.Object)
			}
		}
	}
	return vs
}

// Probability reads the weight of an S-node.
func Probability(o *bko.Ontology, at bko.Origin, text string) (float64, error) {
	if p, err := strconv.ParseFloat(text, 64); err == nil && p >= 0 && p <= 1 {
		return p, nil
	}
	return 0, o.Errorf(at, "%q is not a probability; write a number from 0 to 1, like 0.25", text)
}
