package reasoner

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/bko/bko/bko"
	"github.com/bko/bko/dl"
)

// MaxUncertainPairs bounds the pairs of uncertain statements about one
// individual, in all, whose joint probability [Model.Statistics] works out.
const MaxUncertainPairs = 2_000_000

// A Trait is something that can be said of an individual: a membership, whose
// predicate is [dl.In], or a link. A link without an object says that the role has some value.
type Trait struct {
	Predicate, Object dl.Term
	Negated           bool
}

// A Survey says what [Model.Statistics] counts.
type Survey struct {
	// Classes are those whose members are counted, and Targets the classes and
	// roles that they are counted for. Each is a name; none means all.
	Classes, Targets []string
	// Decided adds the traits which show that a target is not just missing:
	// negated memberships, and that a role has some value.
	Decided bool
}

// Statistics are expected numbers of individuals, after saturation. An uncertain
// statement counts by its probability, and two of them by that of both together.
type Statistics struct {
	// Classes has those with a member, in the order that the model knows them.
	Classes []ClassStatistics
	Circumstances
}

// ClassStatistics counts the members of a class, and those of them that have each trait.
type ClassStatistics struct {
	Class   dl.Term
	Members float64
	Traits  map[Trait]float64
}

// A finding is a statement about an individual that can be true.
type finding struct {
	atom        dl.Atom
	trait       Trait
	probability float64
}

type surveyor struct {
	model            *Model
	terms            *dl.Terms
	classes, targets map[dl.Term]bool // nil for all
	byClass          map[dl.Term]*ClassStatistics
	// pairs are the questions about two uncertain findings, and counts has where each answer goes.
	pairs     [][]dl.Atom
	counts    []pairCount
	estimated bool
}

type pairCount struct {
	class *ClassStatistics
	trait Trait
}

// Statistics counts how often the members of each class have each trait.
func (m *Model) Statistics(ctx context.Context, survey Survey) (*Statistics, error) {
	s := &surveyor{model: m, terms: m.Ontology().Terms.Fork(), byClass: map[dl.Term]*ClassStatistics{}}
	var classErr, targetErr error
	s.classes, classErr = m.namedEntities(survey.Classes, "?x in %s")
	s.targets, targetErr = m.namedEntities(survey.Targets, "?x in %s", "?x %s ?y")
	if err := errors.Join(classErr, targetErr); err != nil {
		return nil, err
	}
	result, err := s.ask(ctx, s.questions(survey.Decided))
	if err != nil {
		return nil, err
	}
	for _, findings := range s.byIndividual(result.Answers) {
		if err := cmp.Or(s.count(findings), ctx.Err()); err != nil {
			return nil, err
		}
	}
	joint, err := s.ask(ctx, s.pairs)
	if err != nil {
		return nil, err
	}
	for _, answer := range joint.Answers {
		count := s.counts[answer.Question]
		count.class.Traits[count.trait] += answer.True
	}

	statistics := &Statistics{Circumstances: result.Circumstances}
	if s.estimated {
		statistics.Notices = append(statistics.Notices, "some of the probabilities that were counted are estimates from sampling")
	}
	for class := range m.compiled.Entities(bko.Class) {
		if counted := s.byClass[class]; counted != nil {
			statistics.Classes = append(statistics.Classes, *counted)
		}
	}
	return statistics, nil
}

// namedEntities finds the class or role that each name stands for in one of some forms of question.
func (m *Model) namedEntities(names []string, forms ...string) (map[dl.Term]bool, error) {
	if len(names) == 0 {
		return nil, nil
	}
	entities := map[dl.Term]bool{}
	for _, name := range names {
		var problems []error
		for _, form := range forms {
			entity, err := m.namedEntity(name, form)
			if err == nil {
				entities[entity], problems = true, nil
				break
			}
			problems = append(problems, err)
		}
		if len(problems) > 0 {
			return nil, errors.Join(problems...)
		}
	}
	return entities, nil
}

func (m *Model) namedEntity(name, form string) (dl.Term, error) {
	request, err := m.parse([]string{fmt.Sprintf(form, name)}, Evidence{})
	if err != nil {
		return dl.None, err
	}
	entity := traitOf(request.Questions[0][0]).Target()
	if len(request.Questions[0]) > 1 || !request.Terms.Kind(entity).IsName() {
		return dl.None, fmt.Errorf("%s is not the name of a class or a role", name)
	}
	return entity, m.compiled.CheckNames(request)
}

func traitOf(a dl.Atom) Trait { return Trait{a.Predicate, a.Object, a.Negated} }

// Target returns the class of a membership, and the role of a link.
func (t Trait) Target() dl.Term {
	if t.Predicate == dl.In {
		return t.Object
	}
	return t.Predicate
}

func among(set map[dl.Term]bool, t dl.Term) bool { return set == nil || set[t] }

func (s *surveyor) questions(decided bool) (questions [][]dl.Atom) {
	x, y := s.terms.Variable("x"), s.terms.Variable("y")
	ask := func(a dl.Atom) { questions = append(questions, []dl.Atom{a}) }
	for class := range s.model.compiled.Entities(bko.Class) {
		if !s.terms.Kind(class).IsName() || class == dl.Thing || class == dl.Nothing {
			continue
		}
		if among(s.classes, class) || among(s.targets, class) {
			ask(dl.Member(x, class))
		}
		if decided && among(s.targets, class) {
			ask(dl.Member(x, class).Negation())
		}
	}
	for role := range s.model.compiled.Entities(bko.Role) {
		if among(s.targets, role) {
			if ask(dl.Link(x, role, y)); decided {
				ask(dl.Member(x, s.terms.Expression(dl.Some, role, dl.Thing)))
			}
		}
	}
	return questions
}

func (s *surveyor) ask(ctx context.Context, questions [][]dl.Atom) (*Result, error) {
	result, err := s.model.answer(ctx, bko.Request{Terms: s.terms, Questions: questions}, 0)
	s.estimated = s.estimated || err == nil && slices.ContainsFunc(result.Answers, func(a Answer) bool { return !a.Exact })
	return result, err
}

func (s *surveyor) byIndividual(answers []Answer) [][]finding {
	findings := make([][]finding, s.terms.Len())
	for i := range answers {
		a := answers[i].Statement.atoms[0]
		trait := traitOf(a)
		switch s.terms.Kind(a.Object) {
		case dl.Some:
			trait = Trait{Predicate: s.terms.Args(a.Object)[0]}
		case dl.Blank: // no rule could name it
			continue
		}
		findings[a.Subject] = append(findings[a.Subject], finding{a, trait, answers[i].True})
	}
	return findings
}

// count takes in one individual, and leaves pairs of uncertain findings to be asked about.
func (s *surveyor) count(findings []finding) error {
	for _, member := range findings {
		if member.trait.Predicate != dl.In || member.trait.Negated || !among(s.classes, member.trait.Object) {
			continue
		}
		class := s.byClass[member.trait.Object]
		if class == nil {
			class = &ClassStatistics{Class: member.trait.Object, Traits: map[Trait]float64{}}
			s.byClass[class.Class] = class
		}
		class.Members += member.probability
		for _, other := range findings {
			switch target := other.trait.Target(); {
			case !among(s.targets, target) || other.trait.Predicate == dl.In && target == class.Class:
			case member.probability == 1 || other.probability == 1:
				class.Traits[other.trait] += member.probability * other.probability
			default:
				s.pairs, s.counts = append(s.pairs, []dl.Atom{member.atom, other.atom}), append(s.counts, pairCount{class, other.trait})
			}
		}
		if len(s.pairs) > MaxUncertainPairs {
			return fmt.Errorf("individuals have more than %d pairs of uncertain statements; count fewer classes or targets", MaxUncertainPairs)
		}
	}
	return nil
}

// Implied returns the traits, negated memberships included, that a new member of
// a class has for certain. It returns none if the class can have no new member.
func (m *Model) Implied(ctx context.Context, class dl.Term) (map[Trait]bool, error) {
	terms := m.Ontology().Terms.Fork()
	member, y := terms.Word("\x00"), terms.Variable("y") // a name that no file will have
	result, err := m.answer(ctx, bko.Request{
		Terms:     terms,
		Assume:    []dl.Atom{dl.Member(member, class)},
		Questions: [][]dl.Atom{{dl.Member(member, y)}, {dl.Member(member, y).Negation()}, {dl.Link(member, terms.Variable("role"), y)}},
	}, 0)
	if _, impossible := errors.AsType[*ClashError](err); impossible {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	implied := map[Trait]bool{}
	for _, answer := range result.Answers {
		if answer.True >= 1-roundingNoise {
			implied[traitOf(answer.Statement.atoms[0])] = true
		}
	}
	return implied, nil
}
