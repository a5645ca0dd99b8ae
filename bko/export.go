package bko

import (
	"fmt"
	"maps"
	"slices"

	"github.com/bko/bko/bkb"
	"github.com/bko/bko/dl"
)

// Export writes a distilled BKB as an ontology of PAAs, with no axioms and no
// variables, that gives the same answers. Helpers become named variables.
func (m *Model) Export(d *Distilled) *Ontology {
	whole := m.ontology
	e := exporter{Model: m, from: d, taken: map[dl.Term]bool{}, helpers: map[bkb.INode]dl.Atom{}, rules: map[string]int{}}
	e.to = &Ontology{Terms: d.Terms, Sources: []Source{{}}, Prefixes: maps.Clone(whole.Prefixes), Labels: maps.Clone(whole.Labels)}
	e.to.declared = slices.Clone(m.entities)
	for _, name := range m.variables.names {
		e.taken[name] = true
		e.to.Variables = append(e.to.Variables, Variable{name, m.States(name)})
	}
	for _, ref := range d.Tables {
		table := whole.Tables[ref.Index()]
		table.Origin = Origin{}
		e.to.Tables = append(e.to.Tables, table)
	}
	for _, assertion := range d.Asserted {
		e.to.Rules = append(e.to.Rules, Rule{Conclusion: e.atom(assertion.Node), Chance: Certain, Asserted: true})
	}
	for index := range d.BKB.NumSNodes() {
		e.addRule(d.BKB.SNode(index), d.Instances[index])
	}
	// Facts first, then by conclusion, reads better than the order of grounding.
	slices.SortStableFunc(e.to.Rules, func(a, b Rule) int {
		if byLength := min(len(a.Conditions), 1) - min(len(b.Conditions), 1); byLength != 0 {
			return byLength
		}
		return compareAtoms(a.Conclusion, b.Conclusion)
	})
	return e.to
}

type exporter struct {
	*Model
	from    *Distilled
	to      *Ontology
	taken   map[dl.Term]bool
	helpers map[bkb.INode]dl.Atom
	// rules finds the exported rule with a conclusion and conditions.
	rules map[string]int
}

func (e *exporter) addRule(s bkb.SNode, from Instance) {
	rule := Rule{Chance: Chance{P: s.Weight}, Conditions: e.atoms(s.Tail), Unless: e.atoms(s.Unless)}
	switch {
	case s.Head != bkb.Contradiction:
		rule.Conclusion = e.atom(s.Head)
	case from.Step == Opposition && len(s.Tail) == 2 && rule.Conditions[0] == rule.Conditions[1].Negation():
		return // goes without saying
	default:
		rule.Conclusion = dl.Member(e.clashSubject(rule.Conditions), dl.Nothing)
	}
	if slices.Contains(rule.Conditions, rule.Conclusion) {
		return
	}
	// As written rules, two with the same conditions would be one, or an error.
	key := string(appendAtoms(nil, []dl.Atom{rule.Conclusion})) + atomSet(slices.Clone(rule.Conditions)) + "unless" + atomSet(slices.Clone(rule.Unless))
	if at, ok := e.rules[key]; ok {
		e.to.Rules[at].P = 1 - (1-e.to.Rules[at].P)*(1-rule.P)
		return
	}
	e.rules[key] = len(e.to.Rules)
	e.to.Rules = append(e.to.Rules, rule)
}

func (e *exporter) clashSubject(conditions []dl.Atom) dl.Term {
	if at := slices.IndexFunc(conditions, func(a dl.Atom) bool { return a.Predicate != dl.Is }); at >= 0 {
		return conditions[at].Subject
	}
	return e.to.Terms.Intern(dl.Blank, "world")
}

func (e *exporter) atoms(nodes []bkb.INode) (atoms []dl.Atom) {
	for _, i := range nodes {
		if a := e.atom(i); !slices.Contains(atoms, a) {
			atoms = append(atoms, a)
		}
	}
	return atoms
}

func (e *exporter) atom(i bkb.INode) dl.Atom {
	kb, terms := e.from.BKB, e.to.Terms
	variable := kb.Variable(i)
	if e.from.Meanings[variable].Kind == Statement {
		return e.Statement(e.from, i)
	}
	if _, ok := e.helpers[i]; !ok && kb.Kind(variable) == bkb.Categorical {
		name := e.newVariable(i)
		for state := range kb.NumStates(variable) {
			node := kb.INode(variable, state)
			e.helpers[node] = dl.State(name, terms.Word(e.StateName(e.from, node)))
		}
	} else if !ok {
		// True and false may both hold of a helper, so each is a variable of its own.
		e.helpers[i] = dl.State(e.newVariable(i), terms.Word("true"))
	}
	return e.helpers[i]
}

func (e *exporter) newVariable(i bkb.INode) dl.Term {
	text := e.Describe(e.from, i, dl.Notation{Terms: e.to.Terms})
	name := e.to.Terms.Word(text)
	if e.taken[name] {
		name = e.to.Terms.Word(fmt.Sprintf("%s (%d)", text, i))
	}
	e.taken[name] = true
	return name
}

// Describe says what an I-node stands for; for a state of a [Draw] or [SourcePick], what its variable does.
func (m *Model) Describe(d *Distilled, i bkb.INode, notation dl.Notation) string {
	meaning := d.Meanings[d.BKB.Variable(i)]
	switch meaning.Kind {
	case Statement, Expression:
		return notation.Atom(m.Statement(d, i))
	case UncertainAxiom:
		return notation.Axiom(m.Axiom(meaning.Ref).Axiom)
	case Draw:
		return "draw for " + notation.Atom(meaning.Atom)
	case SourcePick:
		if meaning.Atom.Predicate == dl.Is {
			return "source of " + notation.Term(meaning.Atom.Subject)
		}
		return "source of " + notation.Atom(meaning.Atom)
	}
	return fmt.Sprint("step ", i)
}

// StateName names a state of a [Draw] or [SourcePick].
func (m *Model) StateName(d *Distilled, i bkb.INode) string {
	if sources, ok := d.Picks[d.BKB.Variable(i)]; ok {
		return m.ontology.Sources[sources[d.BKB.State(i)]].Name
	}
	return fmt.Sprint("side ", d.BKB.State(i)+1)
}
