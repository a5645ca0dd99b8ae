package oracle

import "slices"

// Random returns a case that [Evaluate] can judge, and its verdict. The same
// seed gives the same case.
func Random(seed uint64) (Case, Result) {
	w := newWriter(seed, 0.15)
	if w.IntN(3) > 0 {
		w.individuals = w.individuals[:2]
	}
	for {
		c := w.randomCase()
		result, err := Evaluate(c)
		// Left alone, chance makes more refusals than are worth testing.
		if err == nil && (result.Refused == "" || w.IntN(3) == 0) {
			return c, result
		}
	}
}

func (w writer) randomCase() Case {
	var templates []string
	for range 1 + w.IntN(2) {
		templates = append(templates, pick(w, motifs()))
	}
	for range w.IntN(5) {
		templates = append(templates, pick(w, oddments()))
	}
	c := Case{Model: w.model(templates)}
	individuals, classes := c.vocabulary()
	statements := c.statements(individuals)
	if w.IntN(6) == 0 {
		c.Assume = append(c.Assume, pick(w, statements))
	}
	for range pick(w, []int{0, 0, 0, 1, 1, 2}) {
		given := pick(w, statements)
		if given.Predicate == in && w.IntN(5) == 0 {
			given.Subject = "eve"
		}
		if !given.isState() && w.IntN(4) == 0 {
			given = given.negation()
		}
		c.Given = append(c.Given, given)
	}
	c.Questions = w.questions(c.statements(sortedSet(append(individuals, terms(c.Given...)...))))
	if w.IntN(4) == 0 {
		c.Questions = append(c.Questions, w.subsumption(classes)...)
	}
	return c
}

// subsumption returns one question, or none if there are too few classes.
func (w writer) subsumption(classes []string) []Question {
	if len(classes) < 2 {
		return nil
	}
	classes = w.shuffled(classes...)
	return []Question{{Class: classes[0], Superclass: classes[1]}}
}

// questions asks for each variable of the statements, or seldom for only one, and then for a conjunction.
func (w writer) questions(statements []Atom) []Question {
	if w.IntN(8) == 0 {
		return []Question{{Atoms: []Atom{pick(w, statements)}}}
	}
	var questions []Question
	for n, a := range statements {
		if !slices.Contains(statements[:n], a.negation()) {
			a.Negated = a.Negated && w.IntN(3) == 0
			questions = append(questions, Question{Atoms: []Atom{a}})
		}
	}
	return append(questions, Question{Atoms: []Atom{pick(w, statements), pick(w, statements)}})
}

// statements returns what the model might derive about the individuals, and a
// few things that it only has as conditions.
func (m Model) statements(individuals []string) []Atom {
	var statements []Atom
	instances := ground(m.clauses(), individuals)
	possible := derivable(instances)
	for _, i := range instances {
		if possible[i.conclusion] && i.origin != hiddenDraw {
			statements = append(statements, i.conclusion)
		}
		if i.origin == writtenRule && len(terms(i.conditions...)) == 1 && terms(i.conditions...)[0] == individuals[0] {
			statements = append(statements, i.conditions...)
		}
	}
	return binding{}.atoms(statements)
}

func (m Model) clauses() []clause {
	var all []clause
	for _, r := range m.Rules {
		all = append(all, clause{conclusion: r.Conclusion, conditions: r.Conditions, p: r.P})
	}
	for _, a := range m.Axioms {
		clauses, _ := a.clauses() // Evaluate reports an axiom that has none
		all = append(all, clauses...)
	}
	return all
}

// vocabulary returns the individuals and class names of the model, sorted.
func (m Model) vocabulary() (individuals, classes []string) {
	for _, r := range m.Rules {
		for _, a := range append([]Atom{r.Conclusion}, r.Conditions...) {
			individuals = append(individuals, slices.DeleteFunc(terms(a), isVariable)...)
			if a.Predicate == in {
				classes = append(classes, a.Object)
			}
		}
	}
	var visit func(expressions []Class)
	visit = func(expressions []Class) {
		for _, c := range expressions {
			switch c.Operator {
			case "":
				classes = append(classes, c.Name)
			case "value":
				individuals = append(individuals, c.Name)
			}
			visit(c.Operands)
		}
	}
	for _, a := range m.Axioms {
		visit(a.Classes)
	}
	return sortedSet(individuals), sortedSet(classes)
}
