package render

import (
	"errors"
	"fmt"
	"math"

	"github.com/bko/bko/reasoner"
)

// How many entries of a list are shown, unless all are asked for.
const (
	shownSensitivities = 5
	shownInfluences    = 10
	shownOverrides     = 5
	shownClashes       = 3
)

// Explanation writes an answer with its reasons. Unless all is set, a table shortens long derivations and lists.
func (o Output) Explanation(e *reasoner.Explanation, all bool) error {
	o.Notices(e.Notices...)
	var err error
	switch o.Format {
	case JSON:
		return WriteJSON(o.Results, e)
	case Table:
		p := o.page(all)
		p.heading(e.Text() + ": " + verdict(e.Verdict))
		p.reasons(e)
		err = p.close()
	default:
		err = o.explanationRows(e)
	}
	o.Circumstances(e.Circumstances)
	return err
}

// jsonRefusal is a failure, with what clashes.
type jsonRefusal struct {
	Error    Failure               `json:"error"`
	Clashing []reasoner.Citation   `json:"clashing"`
	Reason   *reasoner.Explanation `json:"reason,omitempty"`
}

// Refusal writes an error that is about a contradiction or impossible evidence, with
// what is known of its cause. For any other error it writes nothing and returns false.
func (o Output) Refusal(err error, all bool) bool {
	refusal := jsonRefusal{Error: FailureOf(err)}
	if clash, ok := errors.AsType[*reasoner.ClashError](err); ok {
		refusal.Clashing = clash.Statements
	} else if evidence, ok := errors.AsType[*reasoner.EvidenceError](err); ok {
		for _, statement := range evidence.Statements {
			refusal.Clashing = append(refusal.Clashing, reasoner.Citation{Text: statement.Label(), Assumed: true})
		}
	} else {
		return false
	}
	if impossible, ok := errors.AsType[*reasoner.ImpossibleError](err); ok {
		refusal.Reason = impossible.Reason
	}
	Output{Messages: o.Messages, Colour: o.Colour}.Error(err)
	// The command fails already, so a failure to write changes nothing.
	switch reason := refusal.Reason; {
	case o.Format == JSON:
		_ = WriteJSON(o.Results, refusal)
	case o.Format != Table:
		_ = o.refusalRows(refusal)
	case reason != nil:
		p, heading := o.page(all), reason.Text()+" cannot be true"
		if len(refusal.Clashing) > 1 {
			heading += " beside the rest of that evidence"
		}
		p.heading(heading)
		p.reasons(reason)
		_ = p.close()
	}
	return true
}

func verdict(v reasoner.Verdict) string {
	text := fmt.Sprintf("true %s, false %s, unknown %s", figure(v.True, v.Exact), figure(v.False, v.Exact), figure(v.Unknown, v.Exact))
	if v.Interval != nil {
		text += fmt.Sprintf(" (true is 99%% within %s to %s)", Probability(v.Interval[0]), Probability(v.Interval[1]))
	}
	return text
}

func (p *page) reasons(e *reasoner.Explanation) {
	trees := newForest(p, e.Steps)
	trees.derivations("True", e.Derivations)
	trees.derivations("False", e.Refutations)
	if e.Unproven {
		p.line("\nThis ranking is not proven: other derivations may be more probable.")
	}
	p.whyNot(e.WhyNot)
	p.overrides(e.Overrides)
	p.influences(e)
	p.sensitivities(e)
	p.clashes(e.Clashes)
}

func (p *page) overrides(overrides []reasoner.Override) {
	overrides, noteRest := shortened(p, overrides, shownOverrides)
	for _, o := range overrides {
		p.heading("Overridden for " + o.Text() + alike(o.Count) + ", with probability " + Probability(o.Probability))
		p.cite(o.Rule, "the rule")
		p.cite(o.By, "gives way to")
	}
	noteRest()
}

func (p *page) influences(e *reasoner.Explanation) {
	if len(e.Influences) == 0 {
		return
	}
	if e.Prior == nil {
		p.heading("Evidence")
	} else {
		p.heading("Without the evidence: " + verdict(*e.Prior))
	}
	p.row("evidence", "moves true by", "moves false by")
	influences, noteRest := shortened(p, e.Influences, shownInfluences)
	for _, i := range influences {
		text := i.Text()
		if i.Assumed {
			text += " (assumed)"
		}
		if i.Without == nil {
			p.row(text, "no answer without it", "")
		} else {
			exact := e.Exact && i.Without.Exact
			p.row(text, signed(i.Shift, exact), signed(i.FalseShift, exact))
		}
	}
	noteRest()
}

func signed(x float64, exact bool) string {
	if exact && x == 0 {
		return "0"
	}
	if !exact {
		return fmt.Sprintf("~%+.2g", x)
	}
	return fmt.Sprintf("%+.4g", x)
}

func (p *page) sensitivities(e *reasoner.Explanation) {
	if len(e.Sensitivities) == 0 {
		return
	}
	p.heading(fmt.Sprintf("Numbers that matter most (derivative of %t)", !e.OfFalse))
	sensitivities, noteRest := shortened(p, e.Sensitivities, shownSensitivities)
	for _, s := range sensitivities {
		p.cite(s.Rule, signed(s.Derivative, true))
	}
	noteRest()
}

func (p *page) clashes(clashes []reasoner.Clash) {
	clashes, noteRest := shortened(p, clashes, shownClashes)
	for _, c := range clashes {
		heading := "Left out, with probability " + figure(c.Probability, c.Exact)
		if len(c.Between) > 0 {
			heading += ": the worlds with " + phrases(c.Between)
		}
		p.heading(heading + alike(c.Count))
		p.citeAll(c.Statements)
		if !c.Minimal {
			p.line("  fewer of these lines may suffice")
		}
	}
	noteRest()
}

func derivationProbability(d reasoner.Derivation) string {
	if d.Exact {
		return LogProbability(math.Min(d.LogProbability, 0))
	}
	return figure(d.Probability, false)
}
