package bko

import (
	"context"
	"slices"

	"github.com/bko/bko/dl"
	"github.com/bko/bko/dl/datalog"
	"github.com/bko/bko/dl/saturator"
)

// A specificity says that a clause is more specific than an uncertain PTA, and
// concludes the same or something at odds with it.
type specificity struct {
	general  *generalRule
	specific clause
	// match maps each variable of the PTA to the specific clause's term for it.
	match binding
}

// A generalRule is an uncertain PTA, which a more specific rule may override.
type generalRule struct {
	clause
	key ruleKey
}

// A conditionGroup holds the PTAs of one source that have the same conditions, variable for variable.
type conditionGroup struct {
	conditions   []dl.Atom
	byConclusion map[dl.Atom][]*generalRule // by conclusion without individuals
	clashing     []*generalRule             // those whose conclusion can be at odds with another
}

// A specificityFinder compares the rules of one source.
type specificityFinder struct {
	ctx   context.Context
	model *Model
	logic *logic
	// groups are filed under the kind of their first condition; those without one under the zero atom.
	groups map[dl.Atom][]*conditionGroup
	// entailed remembers, for a set of conditions, the groups whose conditions follow from it.
	entailed map[string][]entailment
	found    []specificity
}

type entailment struct {
	group *conditionGroup
	match binding
}

// kindOf strips a statement of its individuals.
func kindOf(a dl.Atom) dl.Atom {
	if a.Predicate == dl.Is {
		return a
	}
	if a.Subject = dl.None; a.Predicate != dl.In {
		a.Object = dl.None
	}
	return a
}

// specificities finds every pair that meets the first two conditions for an override.
func (m *Model) specificities(ctx context.Context) []specificity {
	terms := m.ontology.Terms
	general, aboutLinks := map[SourceID][]*generalRule{}, false
	for ref, rule := range m.Rules() {
		if !rule.IsCertain() && m.IsPTA(rule) {
			general[rule.Source] = append(general[rule.Source], &generalRule{clauseOf(terms, ref, rule.Conclusion, rule.Conditions...), m.keyOf(rule)})
			aboutLinks = aboutLinks || slices.ContainsFunc(rule.Conditions, dl.Atom.IsLink)
		}
	}
	if len(general) == 0 {
		return nil
	}
	specific, anyone := m.possibleOverriders(aboutLinks), terms.Variable("")
	var found []specificity
	for source := range SourceID(len(m.ontology.Sources)) {
		if len(general[source]) > 0 {
			m.logics = nil // reading the clauses made terms that an earlier logic would not know
			finder := &specificityFinder{ctx: ctx, model: m, logic: m.logicOf(ctx, source), entailed: map[string][]entailment{}}
			finder.group(general[source])
			finder.markPriors(anyone)
			for _, cl := range specific[source] {
				if ctx.Err() == nil {
					finder.compare(cl)
				}
			}
			found = append(found, finder.found...)
		}
	}
	return found
}

// possibleOverriders leaves out plain statements, which the grounder looks up
// by individual, and certain clauses that cannot be at odds with anything.
func (m *Model) possibleOverriders(aboutLinks bool) map[SourceID][]clause {
	terms := m.ontology.Terms
	bySource := map[SourceID][]clause{}
	add := func(cl clause, certain bool) {
		if certain && !m.mayBeAtOdds(cl.conclusion) {
			return
		}
		source := m.Origin(cl.ref).Source
		bySource[source] = append(bySource[source], cl)
		if !aboutLinks {
			return
		}
		if named := cl.withNamedFillers(terms); named.unfolded {
			bySource[source] = append(bySource[source], named)
		}
	}
	for ref, rule := range m.Rules() {
		if !m.isPlain(rule) {
			add(clauseOf(terms, ref, rule.Conclusion, rule.Conditions...), rule.IsCertain())
		}
	}
	for i, axiom := range m.ontology.Axioms {
		if axiom.IsCertain() {
			for _, cl := range clausesOfAxiom(terms, NewRef(AxiomRef, i), axiom.Axiom) {
				add(cl, true)
			}
		}
	}
	return bySource
}

func (f *specificityFinder) group(rules []*generalRule) {
	f.groups = map[dl.Atom][]*conditionGroup{}
	byConditions := map[string]*conditionGroup{}
	s, terms := f.logic.saturator, f.model.ontology.Terms
	for _, rule := range rules {
		conditions := slices.DeleteFunc(slices.Clone(rule.conditions), isComparison)
		first := dl.Atom{}
		if at := slices.IndexFunc(conditions, func(a dl.Atom) bool { return a.Predicate != dl.SameAs && !terms.Kind(a.Object).IsExpression() }); at >= 0 {
			first = kindOf(conditions[at])
		}
		for _, variable := range variablesOf(terms, rule.conclusion) {
			conditions = append(conditions, dl.Member(variable, dl.Thing))
		}
		key := string(appendAtoms(nil, conditions))
		g := byConditions[key]
		if g == nil {
			g = &conditionGroup{conditions: conditions, byConclusion: map[dl.Atom][]*generalRule{}}
			byConditions[key], f.groups[first] = g, append(f.groups[first], g)
			s.Prepare(0, conditions)
		}
		g.byConclusion[kindOf(rule.conclusion)] = append(g.byConclusion[kindOf(rule.conclusion)], rule)
		if f.model.mayBeAtOdds(rule.conclusion) {
			g.clashing = append(g.clashing, rule)
		}
	}
	f.logic.settle()
}

// markPriors notes the PTAs whose conditions hold of anyone. A plain uncertain statement overrides those.
func (f *specificityFinder) markPriors(anyone dl.Term) {
	for _, e := range f.entailments(clause{conclusion: dl.Member(anyone, dl.Thing)}) {
		for _, rules := range e.group.byConclusion {
			for _, rule := range rules {
				f.model.overrides.priors[rule.ref] = !slices.ContainsFunc(rule.conditions, isComparison)
			}
		}
	}
}

// compare finds the PTAs that a clause is more specific than.
func (f *specificityFinder) compare(specific clause) {
	m, terms := f.model, f.model.ontology.Terms
	rule := m.Rule(specific.ref)
	uncertain := rule != nil && !rule.IsCertain()
	isPAA := uncertain && !m.IsPTA(rule)
	for _, e := range f.entailments(specific) {
		if specific.unfolded && !slices.ContainsFunc(e.group.conditions, dl.Atom.IsLink) {
			continue // the rule as written has been compared
		}
		var candidates []*generalRule
		if uncertain {
			candidates = e.group.byConclusion[kindOf(specific.conclusion)]
		}
		for i, general := range slices.Concat(candidates, e.group.clashing) {
			conclusion := e.match.atom(general.conclusion)
			switch {
			case general.ref == specific.ref || !f.entailsComparisons(specific, general, e.match):
			case i < len(candidates) && conclusion != specific.conclusion:
			case i >= len(candidates) && (m.Probability(general.ref)+m.Probability(specific.ref) <= 1+1e-12 ||
				!f.logic.areExclusive(terms, conclusion, specific.conclusion)):
			case isPAA || f.isStrict(specific, general, e.match):
				f.found = append(f.found, specificity{general, specific, e.match})
			}
		}
	}
}

// entailments finds the groups whose conditions follow from those of a clause, with each way in which they do.
func (f *specificityFinder) entailments(cl clause) []entailment {
	statements := withIndividuals(cl)
	key := string(appendAtoms(nil, statements))
	if found, ok := f.entailed[key]; ok {
		return found
	}
	s := f.logic.saturator
	frozen, thawed := f.freeze(statements)
	first := datalog.Fact(s.Facts().Len())
	var found []entailment
	f.logic.suppose(frozen.atoms(statements), func(bool) {
		kinds := []dl.Atom{{}}
		for fact := first; int(fact) < s.Facts().Len(); fact++ {
			if kind := kindOf(s.Written(s.Facts().Atom(fact))); f.groups[kind] != nil && !slices.Contains(kinds, kind) {
				kinds = append(kinds, kind)
			}
		}
		for _, kind := range kinds {
			for _, g := range f.groups[kind] {
				s.Solve(g.conditions, func(i saturator.Instance) {
					match := binding{}
					for _, variable := range variablesOf(f.logic.terms, g.conditions...) {
						match[variable] = thawed.term(i.Value(variable))
					}
					found = append(found, entailment{g, match})
				})
			}
		}
	})
	f.entailed[key] = found
	return found
}

// withIndividuals returns the conditions of a clause, and that the individuals of its conclusion exist.
func withIndividuals(cl clause) []dl.Atom {
	statements := slices.Clip(cl.conditions)
	if a := cl.conclusion; a.Predicate != dl.Is {
		statements = append(statements, dl.Member(a.Subject, dl.Thing))
		if a.Predicate != dl.In {
			statements = append(statements, dl.Member(a.Object, dl.Thing))
		}
	}
	return statements
}

// freeze gives each variable a stand-in, and returns the way back too.
func (f *specificityFinder) freeze(statements []dl.Atom) (frozen, thawed binding) {
	frozen, thawed = binding{}, binding{}
	for i, variable := range variablesOf(f.logic.terms, statements...) {
		frozen[variable] = f.logic.standIn(i, true)
		thawed[frozen[variable]] = variable
	}
	return frozen, thawed
}

// isStrict reports whether the PTA's conditions, for the same individual, fail to entail those of the clause.
func (f *specificityFinder) isStrict(specific clause, general *generalRule, match binding) bool {
	terms := f.model.ontology.Terms
	if atomSet(match.atoms(general.conditions)) == atomSet(slices.Clone(specific.conditions)) && len(match) <= len(variablesOf(terms, withIndividuals(specific)...)) {
		return false
	}
	// A comparison that the PTA lacks is a condition more.
	if slices.ContainsFunc(specific.conditions, func(a dl.Atom) bool {
		return isComparison(a) && !entailsComparison(terms, match.atoms(general.conditions), a)
	}) {
		return true
	}
	statements := withIndividuals(general.clause)
	frozen, _ := f.freeze(statements)
	shared := binding{}
	for _, variable := range variablesOf(terms, general.conclusion) {
		t := match[variable]
		if _, taken := shared[t]; !taken && terms.Kind(t) == dl.Variable {
			shared[t] = frozen[variable]
		}
		frozen[variable] = shared.term(t)
	}
	wanted := shared.atoms(slices.DeleteFunc(slices.Clone(specific.conditions), isComparison))
	entailed := false
	f.logic.suppose(frozen.atoms(statements), func(bool) {
		s := f.logic.saturator
		if s.Prepare(0, wanted); s.Run() == nil {
			s.Solve(wanted, func(saturator.Instance) { entailed = true })
		}
	})
	return !entailed
}

func (f *specificityFinder) entailsComparisons(specific clause, general *generalRule, match binding) bool {
	return !slices.ContainsFunc(general.conditions, func(a dl.Atom) bool {
		return isComparison(a) && !entailsComparison(f.model.ontology.Terms, specific.conditions, match.atom(a))
	})
}

// entailsComparison reports whether a comparison holds, is among some conditions, or is looser than one of them.
func entailsComparison(terms *dl.Terms, conditions []dl.Atom, wanted dl.Atom) bool {
	isValue := func(t dl.Term) bool { return t < dl.Term(terms.Len()) && terms.Kind(t) == dl.Literal }
	if isValue(wanted.Subject) && isValue(wanted.Object) {
		return terms.Compare(wanted.Predicate, wanted.Subject, wanted.Object) != wanted.Negated
	}
	upward := func(p dl.Term) bool { return p == dl.Greater || p == dl.GreaterOrEqual }
	downward := func(p dl.Term) bool { return p == dl.Less || p == dl.LessOrEqual }
	return slices.ContainsFunc(conditions, func(a dl.Atom) bool {
		if a == wanted {
			return true
		}
		sameWay := a.Predicate == dl.Equal || upward(a.Predicate) && upward(wanted.Predicate) || downward(a.Predicate) && downward(wanted.Predicate)
		return sameWay && !a.Negated && !wanted.Negated && a.Subject == wanted.Subject && isValue(a.Object) && isValue(wanted.Object) &&
			terms.Compare(wanted.Predicate, a.Object, wanted.Object)
	})
}
