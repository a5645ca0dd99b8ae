package reasoner

import (
	"context"
	"slices"

	"github.com/bko/bko/bko"
	"github.com/bko/bko/dl"
)

// nearestRules is how many rules are shown for a statement that cannot be true.
const nearestRules = 5

// addWhyNot says what each rule lacks that could have made the statement true.
func (e *explainer) addWhyNot(ctx context.Context) error {
	if _, _, tabled := e.graph.Table(e.goal.True); e.out.True > 0 || len(e.out.Derivations) > 0 || !e.out.Exact || tabled {
		return nil
	}
	request := e.request
	request.Questions = [][]dl.Atom{slices.DeleteFunc(slices.Clone(e.goal.Atoms), func(a dl.Atom) bool { return a.Negated && a.Predicate == dl.Is })}
	lacks, err := e.model.compiled.WhyNot(ctx, request, nearestRules)
	if err != nil {
		return err
	}
	w := whyNot{explainer: e}
	if w.impossible, err = e.impossibleAmong(ctx, lacks); err != nil {
		return err
	}
	for _, lack := range lacks {
		// Of a conjunction, only the parts that fail by themselves are to blame.
		if len(e.goal.Atoms) == 1 || w.impossible[lack.Atom] || w.isSupposed(lack.Atom) {
			e.out.WhyNot = append(e.out.WhyNot, w.lack(lack))
		}
	}
	return nil
}

// impossibleAmong finds the statements of some lacks that rules lead to, but that hold in no world which is kept.
func (e *explainer) impossibleAmong(ctx context.Context, lacks []*bko.Lack) (map[dl.Atom]bool, error) {
	request := bko.Request{Terms: e.request.Terms.Fork(), Given: e.request.Given, Assume: e.request.Assume}
	var ask func(lack *bko.Lack, atoms ...dl.Atom)
	ask = func(lack *bko.Lack, atoms ...dl.Atom) {
		for _, miss := range lack.Nearest {
			atoms = append(atoms, miss.Met...)
			for _, deeper := range miss.Lacking {
				ask(deeper)
			}
		}
		for _, a := range atoms {
			if !e.isSupposed(a) {
				request.Questions = append(request.Questions, []dl.Atom{a})
			}
		}
	}
	for _, lack := range lacks {
		ask(lack, lack.Atom)
	}
	result, err := e.model.answer(ctx, request, 0)
	if err != nil {
		return nil, ctx.Err() // a condition that cannot be asked about counts as met
	}
	impossible := map[dl.Atom]bool{}
	for _, answer := range result.Answers {
		impossible[request.Questions[answer.Question][0]] = answer.Exact && answer.True == 0
	}
	return impossible, nil
}

// isSupposed reports whether a statement is about the new member of a subsumption.
func (q *inquiry) isSupposed(a dl.Atom) bool {
	return q.forPeople(a.Subject) != a.Subject || q.forPeople(a.Object) != a.Object
}

type whyNot struct {
	*explainer
	impossible map[dl.Atom]bool
}

func (w whyNot) lack(l *bko.Lack) Lack {
	lack := Lack{Phrase: w.phrase(l.Atom), Rules: l.Rules}
	for _, m := range l.Nearest {
		miss := NearMiss{Backward: m.Backward}
		if m.Ref != 0 {
			miss.Rule = new(w.cite(m.Ref))
		}
		for _, a := range m.Met {
			if w.impossible[a] {
				miss.Lacking = append(miss.Lacking, Lack{Phrase: w.phrase(a), RuledOut: true})
			} else {
				miss.Met = append(miss.Met, w.phrase(a))
			}
		}
		for _, deeper := range m.Lacking {
			miss.Lacking = append(miss.Lacking, w.lack(deeper))
		}
		if len(miss.Lacking) == 0 {
			miss.Obstacle = w.obstacle(m.Ref)
		}
		lack.Nearest = append(lack.Nearest, miss)
	}
	return lack
}

// obstacle says what stops a rule all of whose conditions can be true.
func (w whyNot) obstacle(ref bko.Ref) string {
	compiled := w.model.compiled
	at := slices.IndexFunc(w.piece.Overrides, func(o bko.Override) bool { return o.Rule == ref && w.beliefs.of(o.Where).P > 0 })
	switch rule := compiled.Rule(ref); {
	case compiled.Probability(ref) == 0:
		return "its probability is 0"
	case at >= 0:
		return "it is overridden by " + w.cite(w.piece.Overrides[at].By).String()
	case rule != nil && len(rule.Unless) > 0:
		return "its exception holds wherever it could apply, or the worlds where it does are left out"
	}
	return "it comes true in no world that is consistent and has the evidence"
}
