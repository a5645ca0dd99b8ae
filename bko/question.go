package bko

import (
	"slices"

	"github.com/bko/bko/bkb"
	"github.com/bko/bko/dl"
	"github.com/bko/bko/dl/saturator"
	"github.com/bko/bko/internal/grow"
)

// A question is a conjunction whose variables, if any, stand for individuals,
// values and classes. Those for roles and states have been spelled out.
type question struct {
	index        int32
	statements   []template
	subsumptions []dl.Atom
	// restrictions are the subsumptions that only narrow a class variable of the statements.
	restrictions []dl.Atom
	listed       bool
}

// A template is a statement with the atoms that make it true and false in the saturator.
type template struct {
	written     dl.Atom
	holds, fail dl.Atom // of the statement without its sign
}

func (q *inquiry) prepareQuestions() ([]question, error) {
	var questions []question
	for index, atoms := range q.Questions {
		listed := !isGround(q.Terms, atoms...) && (len(atoms) > 1 || atoms[0].Predicate != dl.Is)
		q.spellOut(atoms, func(atoms []dl.Atom) {
			questions = append(questions, q.prepareQuestion(question{index: int32(index), listed: listed}, atoms))
		})
	}
	if q.Scope >= Concluded {
		for _, role := range q.rolesAndSameAs() {
			q.anyLink(role)
		}
	}
	return questions, q.model.run()
}

// anyLink returns the template for all links of a role.
func (q *inquiry) anyLink(role dl.Term) template {
	return q.prepare(dl.Link(q.Terms.Variable("x"), role, q.Terms.Variable("y")))
}

// spellOut visits a conjunction with each value of the variables that no fact can be looked up by.
func (q *inquiry) spellOut(atoms []dl.Atom, visit func([]dl.Atom)) {
	m := q.model
	isVariable := func(t dl.Term) bool { return q.Terms.Kind(t) == dl.Variable }
	for _, a := range atoms {
		var (
			variable dl.Term
			values   []dl.Term
		)
		switch {
		case isVariable(a.Predicate):
			variable, values = a.Predicate, slices.Collect(m.Entities(Role))
		case a.Predicate == dl.Is && isVariable(a.Subject):
			variable, values = a.Subject, m.variables.names
		case a.Predicate == dl.Is && isVariable(a.Object):
			variable, values = a.Object, m.States(a.Subject)
		case a.Predicate == dl.Is && !m.variables.has(a):
			return
		case a.Predicate == dl.In && a.Negated && isVariable(a.Object):
			variable, values = a.Object, q.classNames()
		default:
			continue
		}
		for _, value := range values {
			q.spellOut(dl.Replace(atoms, variable, value), visit)
		}
		return
	}
	visit(atoms)
}

func (q *inquiry) classNames() []dl.Term {
	return slices.DeleteFunc(slices.Collect(q.model.Entities(Class)), func(t dl.Term) bool { return !q.model.isClassName(q.Terms, t) })
}

func (q *inquiry) prepareQuestion(question question, atoms []dl.Atom) question {
	aboutIndividuals := slices.ContainsFunc(atoms, func(a dl.Atom) bool { return a.Predicate != dl.SubClassOf })
	for _, a := range atoms {
		switch {
		case a.Predicate != dl.SubClassOf:
			question.statements = append(question.statements, q.prepare(a))
		case question.listed && aboutIndividuals:
			question.restrictions = append(question.restrictions, a)
			q.prepare(a)
		default:
			question.subsumptions = append(question.subsumptions, a)
			q.prepare(a)
		}
	}
	if conditions := question.conditions(); !isGround(q.Terms, conditions...) {
		q.saturator.Prepare(0, conditions)
	}
	return question
}

func (question question) conditions() []dl.Atom {
	var atoms []dl.Atom
	for _, t := range question.statements {
		if t.written.Predicate != dl.Is {
			atoms = append(atoms, t.written)
		}
	}
	return atoms
}

// questionTag marks the gaps that a request brings.
var questionTag = NewRef(shadowRef, 0).tag()

// prepare has the saturator derive, when it next runs, whatever decides a statement.
func (q *inquiry) prepare(written dl.Atom) template {
	s, terms := q.saturator, q.Terms
	a := terms.Plain(written).Positive()
	switch {
	case a.Predicate == dl.Is || isComparison(a):
		return template{written: written, holds: a}
	case a.Predicate == dl.SubClassOf:
		// The new member is supposed later; until then the superclass has none to test.
		return q.prepare(dl.Member(terms.Variable(""), a.Object))
	case a.Predicate != dl.In || !terms.Kind(a.Object).IsExpression():
		return template{written, s.Condition(a), a.Negation()}
	}
	if terms.Text(a.Subject) != "" {
		q.planCases(terms.Plain(written))
	}
	return template{written, s.Condition(a), s.Condition(dl.Member(a.Subject, terms.Expression(dl.Not, a.Object)))}
}

// planCases has a membership of an expression proved by refutation where it takes that.
func (q *inquiry) planCases(a dl.Atom) {
	class := a.Object
	if a.Negated {
		class = q.Terms.Expression(dl.Not, class)
	}
	if q.Terms.Kind(a.Subject) != dl.Variable {
		// Only this individual needs trying.
		class = q.Terms.Expression(dl.And, q.Terms.Expression(dl.OneOf, a.Subject), class)
	}
	q.saturator.Prepare(questionTag, []dl.Atom{dl.Member(a.Subject, class)})
}

// ask adds a goal for each answer to a question about individuals.
func (g *grounder) ask(question question) {
	conditions := question.conditions()
	variables := variablesOf(g.Terms, conditions...)
	if len(variables) == 0 {
		if g.meetsRestrictions(question, saturator.Instance{}) {
			g.addGoal(question, saturator.Instance{}, nil)
		}
		return
	}
	var classes []dl.Term
	for _, a := range conditions {
		if a.Predicate == dl.In {
			classes = append(classes, a.Object)
		}
	}
	// Working out a goal can add facts, which must not happen while they are being matched.
	var values []dl.Term
	g.saturator.Solve(conditions, func(i saturator.Instance) {
		start := len(values)
		for _, variable := range variables {
			value := i.Value(variable)
			if isClass := slices.Contains(classes, variable); isClass && !g.model.isClassName(g.Terms, value) || !isListed(g.Terms, value) {
				values = values[:start]
				return
			}
			values = grow.Append(values, value)
		}
	})
	g.out.Goals = slices.Grow(g.out.Goals, len(values)/len(variables))
	for row := range slices.Chunk(values, len(variables)) {
		if answer := saturator.Binding(variables, row); g.meetsRestrictions(question, answer) && g.proceed() {
			g.addGoal(question, answer, nil)
		}
	}
}

// addGoal adds the conjunction of a question's statements under one binding, and of some subsumptions.
func (g *grounder) addGoal(question question, answer saturator.Instance, subsumptions []subsumption) {
	goal := Goal{Question: question.index, Listed: question.listed}
	var (
		room   [2]truth
		truths = room[:0]
	)
	if count := len(question.statements) + len(subsumptions); cap(g.atoms)-len(g.atoms) < count {
		g.atoms = make([]dl.Atom, 0, max(count, min(2*cap(g.atoms), 4096)))
	}
	start := len(g.atoms)
	for _, t := range question.statements {
		t = template{answer.Bind(t.written), answer.Bind(t.holds), answer.Bind(t.fail)}
		g.atoms, truths = append(g.atoms, t.written), append(truths, g.truthOf(t))
	}
	for _, s := range subsumptions {
		g.atoms, truths = append(g.atoms, s.written), append(truths, s.truth)
	}
	goal.Atoms = slices.Clip(g.atoms[start:])
	both := g.conjunction(truths)
	goal.True, goal.False = both.holds, both.fails
	g.out.Goals = grow.Append(g.out.Goals, goal)
}

// A truth has the I-nodes that make a statement true and false.
type truth struct{ holds, fails bkb.INode }

// truthOf grounds a ground template.
func (g *grounder) truthOf(t template) truth {
	var v truth
	switch a := t.holds; {
	case a.Predicate == dl.Is:
		v = truth{g.stateNode(a), Never}
	case isComparison(a):
		v = truth{Never, Always}
		g.saturator.Solve([]dl.Atom{a}, func(saturator.Instance) { v = truth{Always, Never} })
	case a == dl.Member(a.Subject, dl.Nothing):
		v = truth{Never, Always}
	case t.fail.Negated:
		v = truth{g.node(g.facts.Find(a)), g.node(g.saturator.Refute(t.fail))}
	default:
		v = truth{g.node(g.facts.Find(a)), g.node(g.facts.Find(t.fail))}
	}
	if g.Terms.Plain(t.written).Negated {
		return truth{g.failure(v), g.plain(v.holds)}
	}
	return v
}

// failure returns the one I-node that makes a statement false, other states included.
func (g *grounder) failure(v truth) bkb.INode {
	if !g.isState(v.holds) {
		return v.fails
	}
	variable := g.out.BKB.Variable(v.holds)
	var others [][]bkb.INode
	for state := range g.out.BKB.NumStates(variable) {
		if other := g.out.BKB.INode(variable, state); other != v.holds {
			others = append(others, []bkb.INode{other})
		}
	}
	return g.plain(g.anyOf(others...))
}

func (g *grounder) isState(i bkb.INode) bool {
	return i >= 0 && g.out.BKB.Kind(g.out.BKB.Variable(i)) == bkb.Categorical
}

// plain returns an I-node that holds with i, and is not a state of a Categorical variable.
func (g *grounder) plain(i bkb.INode) bkb.INode {
	if !g.isState(i) {
		return i
	}
	return g.junction([]bkb.INode{i})
}

// conjunction is true where all its parts are, and false where any is.
func (g *grounder) conjunction(parts []truth) truth {
	if len(parts) == 1 {
		return parts[0]
	}
	var (
		all      []bkb.INode
		failures [][]bkb.INode
	)
	for _, part := range parts {
		all, failures = append(all, part.holds), append(failures, []bkb.INode{g.failure(part)})
	}
	return truth{g.plain(g.anyOf(all)), g.anyOf(failures...)}
}
