package bko

import (
	"fmt"
	"slices"

	"github.com/bko/bko/dl"
	"github.com/bko/bko/dl/datalog"
	"github.com/bko/bko/dl/saturator"
)

// takeEvidence adds the assumptions to the model, and sorts what was given into
// what can be observed and what must be assumed instead.
func (q *inquiry) takeEvidence() error {
	for _, a := range q.Assume {
		if a.Negated && (a.Predicate == dl.Is || a.Predicate == dl.SubClassOf) {
			return &Error{Message: fmt.Sprintf("%s can be given, but not assumed", q.notation().Atom(a))}
		}
		q.assume(q.Terms.Plain(a), a.Predicate == dl.Is)
	}
	q.result.Instead = len(q.result.Assumed)
	for _, a := range q.Given {
		if a = q.Terms.Plain(a); !slices.Contains(q.observed, a) && !slices.Contains(q.result.Assumed, a) {
			q.observed = append(q.observed, a)
			q.prepare(a)
		}
	}
	if err := q.model.run(); err != nil {
		return err
	}
	for {
		unconcluded := slices.DeleteFunc(slices.Clone(q.observed), q.isObservable)
		if len(unconcluded) == 0 {
			return nil
		}
		for _, a := range q.causesAmong(unconcluded) {
			q.observed = slices.DeleteFunc(q.observed, func(b dl.Atom) bool { return a == b })
			q.assume(a, true) // doubtful, so that the BKB also tells what would be without it
		}
		if err := q.model.run(); err != nil {
			return err
		}
	}
}

func (q *inquiry) assume(a dl.Atom, doubtful bool) {
	if slices.Contains(q.result.Assumed, a) {
		return
	}
	w := datalog.Warrant{Tag: NewRef(AssumptionRef, len(q.result.Assumed)).tag(), Doubtful: doubtful}
	q.result.Assumed, q.assumesState = append(q.result.Assumed, a), q.assumesState || a.Predicate == dl.Is
	rule := saturator.Rule{Head: a, Warrant: saturator.Warrant{Warrant: w}, Reversible: true, Universal: true}
	if a.Predicate == dl.SubClassOf {
		x := q.Terms.Variable("x")
		rule.Head, rule.Body = dl.Member(x, a.Object), []dl.Atom{dl.Member(x, a.Subject)}
	}
	q.saturator.Add(rule)
}

// isObservable reports whether worlds can be kept for deriving a statement. A
// negation whose positive is concluded is not: it rules the positive out.
func (q *inquiry) isObservable(a dl.Atom) bool {
	switch {
	case a.Predicate == dl.SubClassOf || a.Predicate == dl.Is && a.Negated:
		return true
	case a.Negated && q.isConcluded(a.Positive()):
		return false
	}
	return q.isConcluded(a)
}

// isConcluded reports whether some rule instance concludes a statement when run forward.
func (q *inquiry) isConcluded(a dl.Atom) bool {
	return q.hasForwardInstance(q.facts.Find(q.filed(a))) || q.model.concludedByPAA[a] != nil
}

// filed returns the atom under which the saturator has a prepared statement.
func (q *inquiry) filed(a dl.Atom) dl.Atom {
	if a.Negated {
		return q.saturator.Conclusion(a)
	}
	return q.saturator.Condition(a)
}

func (q *inquiry) hasForwardInstance(f datalog.Fact) (found bool) {
	if f != 0 {
		q.saturator.Derivations(f, func(i saturator.Instance) {
			found = found || i.Step == saturator.Forward && Ref(i.Tag).Kind() != shadowRef
		})
	}
	return found
}

// causesAmong picks, from statements that nothing concludes, those that the
// others would not lead to either. The rest may be observable once these are assumed.
func (q *inquiry) causesAmong(statements []dl.Atom) (causes []dl.Atom) {
	if len(statements) == 1 {
		return statements
	}
	defer q.saturator.Begin(q.Terms)()
	for _, a := range statements {
		q.saturator.Add(saturator.Rule{Head: a, Warrant: saturator.Warrant{Warrant: datalog.Warrant{Tag: NewRef(shadowRef, 0).tag(), Doubtful: true}}})
	}
	if q.saturator.Run() == nil {
		causes = slices.DeleteFunc(slices.Clone(statements), q.isObservable)
	}
	if len(causes) == 0 {
		return statements[:1] // they only lead to each other
	}
	return causes
}
