package bko

import (
	"context"
	"math/rand/v2"
	"slices"

	"github.com/bko/bko/dl"
	"github.com/bko/bko/dl/datalog"
	"github.com/bko/bko/dl/saturator"
)

// An Audit is what can be said of a model's statements without any probability.
type Audit struct {
	// Terms is the table of the atoms below.
	Terms *dl.Terms
	Idle  []IdleRule
	// Suspects are the classes of which a member could take part in a clash by itself.
	Suspects []dl.Term
	// Overridable are the conclusions of the rules that a more specific one can switch off.
	Overridable []dl.Atom
	// Violations keep the model from being a valid BKB as written.
	Violations []Violation
	// Unjudged says that some rules were too many or too entangled to tell that.
	Unjudged bool
}

// An IdleRule applies nowhere.
type IdleRule struct {
	Ref Ref
	// Lacking are the conditions that cannot be derived beside the others. It is
	// empty if the conditions contradict each other, so that no new fact could help.
	Lacking []dl.Atom
}

// Audit looks at every rule instance once.
func (m *Model) Audit(ctx context.Context) (*Audit, error) {
	audit := &Audit{Terms: m.ontology.Terms.Fork(), Overridable: m.overridable()}
	err := m.examine(ctx, Request{Terms: audit.Terms}, func(q *inquiry) error {
		v := q.newValidator(audit)
		if err := v.run(); err != nil {
			return err
		}
		audit.Idle, audit.Suspects = q.idleRules(v.applied), q.suspects()
		return nil
	})
	return audit, err
}

func (m *Model) overridable() (conclusions []dl.Atom) {
	overridden, seen := map[Ref]bool{}, map[dl.Atom]bool{}
	for key := range m.overrides.byRule {
		overridden[key.rule] = true
	}
	for ref, rule := range m.Rules() {
		if (overridden[ref] || m.overrides.priors[ref]) && !seen[rule.Conclusion] {
			seen[rule.Conclusion], conclusions = true, append(conclusions, rule.Conclusion)
		}
	}
	return conclusions
}

func (q *inquiry) idleRules(applied map[Ref]bool) (idle []IdleRule) {
	m, hasIndividuals := q.model, q.saturator.HasIndividuals()
	for ref, rule := range m.Rules() {
		switch {
		case len(rule.Conditions) == 0 || ref.Kind() == EntryRef || q.ctx.Err() != nil:
		case q.areContradictory(rule):
			idle = append(idle, IdleRule{Ref: ref})
		case applied[ref] || !hasIndividuals && m.IsPTA(rule) || q.mayImplyLinks(rule):
		default:
			applies := false
			if q.solve(rule.Conditions, func(saturator.Instance) { applies = true }); applies {
				continue
			}
			if _, lacking := q.closestMatch(clauseOf(q.Terms, ref, rule.Conclusion, rule.Conditions...).conditions); len(lacking) > 0 {
				idle = append(idle, IdleRule{ref, lacking})
			}
		}
	}
	return idle
}

// mayImplyLinks reports whether a rule chains roles that all have links. Such a
// rule is only applied on demand, and trying it could cost the cube of the links.
func (q *inquiry) mayImplyLinks(rule *Rule) bool {
	return rule.IsCertain() && rule.Conclusion.IsLink() && q.model.IsPTA(rule) && !slices.ContainsFunc(rule.Conditions, func(a dl.Atom) bool {
		return !a.IsLink() || q.facts.Count(Topic(q.Terms.Plain(a))) == 0
	})
}

// areContradictory reports whether the certain axioms keep a rule's conditions from holding together.
func (q *inquiry) areContradictory(rule *Rule) (contradictory bool) {
	m := q.model
	conditions := clauseOf(q.Terms, 0, rule.Conclusion, rule.Conditions...).conditions
	for i, a := range conditions {
		if slices.Contains(rule.Unless, a) || slices.ContainsFunc(conditions[:i], func(b dl.Atom) bool {
			return a == b.Negation() || a.Predicate == dl.Is && b.Predicate == dl.Is && !a.Negated && !b.Negated && a.Subject == b.Subject && a.Object != b.Object
		}) {
			return true
		}
	}
	conditions = slices.DeleteFunc(conditions, func(a dl.Atom) bool { return a.Predicate == dl.Is || isComparison(a) })
	// A rule that concludes Nothing is there to make its conditions contradictory.
	if rule.Conclusion.Object == dl.Nothing || !slices.ContainsFunc(conditions, m.mayBeAtOdds) {
		return false
	}
	l, standIns := m.logicOf(q.ctx, rule.Source), binding{}
	for i, variable := range variablesOf(q.Terms, conditions...) {
		standIns[variable] = l.standIn(i, false)
	}
	l.suppose(standIns.atoms(conditions), func(clash bool) { contradictory = clash })
	return contradictory
}

// suspects tries a new member of each class. One that leads to no clash clears
// all the classes that it can be in, so in random order few of a long line need trying.
func (q *inquiry) suspects() (suspects []dl.Term) {
	classes := slices.DeleteFunc(q.classNames(), func(class dl.Term) bool { return !q.saturator.MayClash(dl.Member(dl.None, class)) })
	rand.New(rand.NewPCG(1, 1)).Shuffle(len(classes), func(i, j int) { classes[i], classes[j] = classes[j], classes[i] })
	cleared := map[dl.Term]bool{}
	for _, class := range classes {
		if cleared[class] || q.ctx.Err() != nil {
			continue
		}
		first := datalog.Fact(q.facts.Len())
		member, end := q.addMember(class, dl.Blank, dl.Thing)
		if q.hasClashFrom(first) {
			suspects = append(suspects, class)
		} else {
			for _, superclass := range q.classesOf(member) {
				cleared[superclass] = true
			}
		}
		end()
	}
	slices.Sort(suspects)
	return suspects
}

// hasClashFrom reports whether a fact, or a later one, is the clash of a real individual.
func (q *inquiry) hasClashFrom(first datalog.Fact) bool {
	for f := range q.facts.Facts(dl.Member(dl.None, dl.Nothing)) {
		if f < first {
			break
		}
		if q.saturator.IsClash(q.facts.Atom(f)) {
			return true
		}
	}
	return false
}
