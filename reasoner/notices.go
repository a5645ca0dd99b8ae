package reasoner

import (
	"fmt"
	"slices"
	"strings"

	"github.com/bko/bko/bko"
	"github.com/bko/bko/dl"
)

// maxListed bounds the items that one message names, and the notices of one kind.
const maxListed = 5

// Notices returns what the user should hear about the input, whatever is asked of it.
func (m *Model) Notices() []string {
	o := m.Ontology()
	var notices []string
	for i, remark := range o.Notices {
		if i == 4*maxListed {
			notices = append(notices, fmt.Sprintf("%d more notices about the input; check lists them", len(o.Notices)-i))
			break
		}
		notices = append(notices, o.Describe(remark))
	}
	if gaps := len(m.gaps); gaps > 0 {
		notices = append(notices, fmt.Sprintf("%s beyond the supported logic and only partly used, so true and false may be incomplete; check lists them",
			counted(gaps, "axiom is", "axioms are")))
	}
	return notices
}

// circumstances returns what is known of a request before any probability is worked out.
func (q *inquiry) circumstances() Circumstances {
	c := Circumstances{EvidenceProbability: 1, Complete: len(q.model.gaps) == 0 && !q.Incomplete, Notices: q.model.Notices()}
	notice := func(format string, args ...any) { c.Notices = append(c.Notices, fmt.Sprintf(format, args...)) }
	for i := q.Instead; i < len(q.Assumed); i++ {
		c.Assumed = append(c.Assumed, Statement{q.names, q.Assumed[i : i+1]})
	}
	if len(c.Assumed) > 0 {
		notice("assumed rather than observed, as no rule concludes it or it rules something out: %s", listed(c.Assumed, Statement.String))
	}
	if q.Incomplete {
		notice("the question goes beyond the supported logic, so true and false may be incomplete")
	}
	for _, newcomer := range q.Newcomers {
		if text := q.newcomerNotice(newcomer); text != "" {
			notice("%s", text)
		}
	}
	c.Notices = append(c.Notices, q.alternativeNotices()...)
	return c
}

// newcomerNotice guards against a misspelt individual. One that the evidence introduces is meant to be new.
func (q *inquiry) newcomerNotice(newcomer dl.Term) string {
	if slices.ContainsFunc(slices.Concat(q.request.Given, q.request.Assume), func(a dl.Atom) bool { return a.Subject == newcomer || a.Object == newcomer }) {
		return ""
	}
	text := fmt.Sprintf("the model does not mention %s, so it counts as a new individual", q.names.short.Term(newcomer))
	if nearest, ok := q.model.compiled.Nearest(q.request.Terms, newcomer, q.model.compiled.Entities(bko.Individual)); ok {
		text += fmt.Sprintf("; did you mean %q?", nearest)
	}
	return text
}

func (q *inquiry) alternativeNotices() (notices []string) {
	more := 0
	for _, piece := range q.Pieces {
		for _, set := range piece.Alternatives {
			switch {
			case !set.Tangled && !set.IsScaled():
			case len(notices) == maxListed:
				more++
			default:
				notices = append(notices, q.describeAlternatives(set))
			}
		}
	}
	if more > 0 {
		notices = append(notices, fmt.Sprintf("%s changed in the same way; check lists them", counted(more, "more set of alternatives was", "more sets of alternatives were")))
	}
	return notices
}

func (q *inquiry) describeAlternatives(set bko.Alternatives) string {
	conclusions, places := listed(set.Conclusions, q.names.short.Atom), q.model.compiled.Positions(set.Rules)
	if set.Tangled {
		return fmt.Sprintf("%s partly exclude each other but form no sides, so they stay independent and their clashes are left out (%s)", conclusions, places)
	}
	return fmt.Sprintf("the alternatives %s sum to %.4g and were scaled to 1 (%s)", conclusions, set.Sum, places)
}

func (r *Result) noteEstimates() {
	estimates := 0
	for i := range r.Answers {
		if !r.Answers[i].Exact {
			estimates++
		}
	}
	if estimates > 0 {
		r.Notices = append(r.Notices, counted(estimates, "answer is an estimate", "answers are estimates")+
			" with a 99% interval: that part of the model is too large for exact inference")
	}
	if r.Estimated {
		r.Notices = append(r.Notices, "the probabilities of the evidence and of contradiction are estimates")
	}
}

func counted(n int, one, several string) string {
	if n == 1 {
		return "1 " + one
	}
	return fmt.Sprintf("%d %s", n, several)
}

// listed names the first few of some items.
func listed[T any](items []T, text func(T) string) string {
	var texts []string
	for _, item := range items[:min(len(items), maxListed)] {
		texts = append(texts, text(item))
	}
	if len(items) > maxListed {
		texts = append(texts, fmt.Sprintf("and %d more", len(items)-maxListed))
	}
	return strings.Join(texts, "; ")
}
