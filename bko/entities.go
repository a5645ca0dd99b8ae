package bko

import (
	"iter"
	"slices"

	"github.com/bko/bko/dl"
)

// Entity returns what a name is, by its declaration or by its use.
func (m *Model) Entity(name dl.Term) Entity {
	if int(name) < len(m.entities) {
		return m.entities[name]
	}
	return 0
}

// Entities yields the names that are any of the given things, in the order they were read.
func (m *Model) Entities(kinds Entity) iter.Seq[dl.Term] {
	return func(yield func(dl.Term) bool) {
		for i, entity := range m.entities {
			t := dl.Term(i)
			if entity&kinds != 0 && t > dl.Nothing && m.ontology.Terms.Kind(t).IsName() && !yield(t) {
				return
			}
		}
	}
}

// States returns the states of a named variable in order. The caller must not change them.
func (m *Model) States(variable dl.Term) []dl.Term { return m.variables.states[variable] }

// SourcesOfPAAs lists the sources with a conditional PAA for the variable of a
// [Meaning], whether or not its conditions can be derived.
func (m *Model) SourcesOfPAAs(variable dl.Atom) []SourceID {
	sources := slices.Concat(m.concludedByPAA[variable], m.concludedByPAA[variable.Negation()])
	if variable.Predicate == dl.Is {
		for _, state := range m.States(variable.Subject) {
			sources = append(sources, m.concludedByPAA[dl.State(variable.Subject, state)]...)
		}
	}
	return slices.DeleteFunc(sources, func(s SourceID) bool { return s == CommonGround })
}

type namedVariables struct {
	names  []dl.Term
	states map[dl.Term][]dl.Term
	// index finds a state among those of its variable.
	index map[dl.Atom]int
	// asserted says that some state is stated as a fact.
	asserted bool
}

func (v *namedVariables) add(variable, state dl.Term) {
	if v.states == nil {
		v.states, v.index = map[dl.Term][]dl.Term{}, map[dl.Atom]int{}
	}
	if v.states[variable] == nil {
		v.names = append(v.names, variable)
	}
	if !v.has(dl.State(variable, state)) {
		v.index[dl.State(variable, state)] = len(v.states[variable])
		v.states[variable] = append(v.states[variable], state)
	}
}

func (v *namedVariables) has(state dl.Atom) bool {
	_, ok := v.index[state.Positive()]
	return ok
}

func (m *Model) readEntities() {
	o := m.ontology
	m.entities = make([]Entity, o.Terms.Len())
	copy(m.entities, o.declared)
	for _, variable := range o.Variables {
		m.noteVariable(variable)
	}
	for _, table := range o.Tables {
		m.noteVariable(table.Variable)
		for _, parent := range table.Parents {
			m.noteVariable(parent)
		}
	}
	for i := range o.Rules {
		m.noteRule(&o.Rules[i])
	}
	for _, axiom := range o.Axioms {
		m.noteAxiom(axiom.Axiom)
	}
}

func (m *Model) note(name dl.Term, as Entity) {
	if missing := int(name) + 1 - len(m.entities); missing > 0 {
		m.entities = append(m.entities, make([]Entity, missing)...)
	}
	m.entities[name] |= as | m.ontology.Declared(name)
}

func (m *Model) noteVariable(variable Variable) {
	m.note(variable.Name, NamedVariable)
	for _, state := range variable.States {
		m.variables.add(variable.Name, state)
	}
}

func (m *Model) noteRule(rule *Rule) {
	m.variables.asserted = m.variables.asserted || rule.Asserted
	conclusion := m.ontology.Terms.Plain(rule.Conclusion)
	if len(rule.Conditions) > 0 && !m.IsPTA(rule) && !slices.Contains(m.concludedByPAA[conclusion], rule.Source) {
		m.concludedByPAA[conclusion] = append(m.concludedByPAA[conclusion], rule.Source)
	}
	if conclusion.IsLink() && !rule.IsCertain() && !slices.Contains(m.uncertainRoles, conclusion.Predicate) {
		m.uncertainRoles = append(m.uncertainRoles, conclusion.Predicate)
	}
	m.noteAtoms(conclusion)
	m.noteAtoms(rule.Conditions...)
	m.noteAtoms(rule.Unless...)
}

func (m *Model) noteAtoms(atoms ...dl.Atom) {
	for _, a := range atoms {
		if a.Predicate == dl.Is {
			m.noteVariable(Variable{a.Subject, []dl.Term{a.Object}})
		} else {
			walkAtom(m.ontology.Terms, a, m.note)
		}
	}
}

func (m *Model) noteAxiom(axiom dl.Axiom) {
	m.noteAtoms(axiom.Body...)
	m.noteAtoms(axiom.Head...)
	terms := m.ontology.Terms
	for i, arg := range axiom.Args {
		switch kind := axiom.Kind; {
		case kind == dl.DifferentIndividuals:
			m.note(arg, Individual)
		case kind <= dl.DisjointUnion, kind == dl.HasKey && i == 0, (kind == dl.Domain || kind == dl.Range) && i == 1:
			walkClass(terms, arg, m.note)
		default:
			walkRole(terms, arg, kind == dl.Range && terms.IsDataRange(axiom.Args[1]), m.note)
		}
	}
}

// walkAtom visits the names in a statement, other than one about a named variable, with what each must be.
func walkAtom(terms *dl.Terms, a dl.Atom, visit func(dl.Term, Entity)) {
	walkIndividual(terms, a.Subject, a.Predicate != dl.SubClassOf, visit)
	walkIndividual(terms, a.Object, a.IsLink() || a.Predicate == dl.SameAs, visit)
	switch {
	case a.Predicate == dl.SubClassOf:
		walkClass(terms, a.Subject, visit)
		fallthrough
	case a.Predicate == dl.In:
		walkClass(terms, a.Object, visit)
	case a.IsLink():
		walkRole(terms, a.Predicate, terms.Kind(a.Object) == dl.Literal, visit)
	}
}

func walkIndividual(terms *dl.Terms, t dl.Term, applies bool, visit func(dl.Term, Entity)) {
	if kind := terms.Kind(t); applies && (kind.IsName() || kind == dl.Blank) {
		visit(t, Individual)
	}
}

func walkRole(terms *dl.Terms, role dl.Term, isData bool, visit func(dl.Term, Entity)) {
	switch {
	case terms.Kind(role) == dl.Inverse:
		visit(terms.Args(role)[0], ObjectRole)
	case !terms.Kind(role).IsName():
	case isData:
		visit(role, DataRole)
	default:
		visit(role, ObjectRole)
	}
}

func walkClass(terms *dl.Terms, class dl.Term, visit func(dl.Term, Entity)) {
	args := terms.Args(class)
	switch terms.Kind(class) {
	case dl.Word:
		visit(class, Class)
	case dl.IRI:
		if !terms.IsDataRange(class) {
			visit(class, Class)
		}
	case dl.And, dl.Or, dl.Not:
		for _, operand := range args {
			walkClass(terms, operand, visit)
		}
	case dl.OneOf:
		for _, member := range args {
			walkIndividual(terms, member, true, visit)
		}
	case dl.Value:
		walkRole(terms, args[0], terms.Kind(args[1]) == dl.Literal, visit)
		walkIndividual(terms, args[1], true, visit)
	case dl.Self:
		walkRole(terms, args[0], false, visit)
	case dl.Some, dl.Only, dl.Min, dl.Max, dl.Exactly:
		walkRole(terms, args[0], terms.IsDataRange(args[1]), visit)
		walkClass(terms, args[1], visit)
	}
}

// modelNames answers the saturator's questions about names.
type modelNames struct{ *Model }

func (m *Model) names() modelNames { return modelNames{m} }

// IsUnique also holds of a name that only a question brings.
func (n modelNames) IsUnique(individual dl.Term) bool {
	return n.Entity(individual)&UniqueName != 0 || int(individual) >= n.ontology.Terms.Len()
}

func (n modelNames) IsDataRole(role dl.Term) bool { return n.Entity(role)&DataRole != 0 }

// isClassName reports whether a term is a class that answers list.
func (m *Model) isClassName(terms *dl.Terms, t dl.Term) bool {
	return t > dl.Nothing && m.Entity(t)&(Class|Datatype) == Class && terms.Kind(t).IsName()
}

// isListed reports whether a term is an individual or value that answers list.
func isListed(terms *dl.Terms, t dl.Term) bool {
	return slices.Contains([]dl.Kind{dl.IRI, dl.Word, dl.Literal}, terms.Kind(t))
}
