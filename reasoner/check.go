package reasoner

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/bko/bko/bkb"
	"github.com/bko/bko/bkb/update"
	"github.com/bko/bko/bko"
)

// A Report is what [Model.Check] finds.
type Report struct {
	// Consistent is false if some part of the model has no consistent world.
	Consistent bool `json:"consistent"`
	// Contradiction is the probability that is left out in the other parts, all together.
	Contradiction float64 `json:"contradiction"`
	// Exact is false where a probability in the report is an estimate, or could not be worked out.
	Exact bool `json:"exact"`
	// Valid says whether the model is a valid BKB as written. It is nil if that could not be judged.
	Valid *bool `json:"valid"`
	// Complete is false where axioms are not fully used.
	Complete bool `json:"complete"`
	// Findings are ordered by kind, the gravest first.
	Findings []Diagnosis `json:"findings"`
}

// A Diagnosis is a finding of a check: one thing that the author of a model should know.
type Diagnosis struct {
	Kind    DiagnosisKind `json:"kind"`
	Message string        `json:"message"`
	// Probability is that of a clash, or that a class is unsatisfiable, or that a rule is overridden.
	Probability float64 `json:"probability,omitempty"`
	// Count is for how many statements or individuals the same is found. The message is about one of them.
	Count      int        `json:"count"`
	Statements []Citation `json:"statements"`
}

// DiagnosisKind says what a [Diagnosis] is about.
type DiagnosisKind string

// The kinds of finding, in the order of a report.
const (
	FoundContradiction DiagnosisKind = "contradiction" // a part with no consistent world
	FoundClash         DiagnosisKind = "clash"         // a contradiction in some worlds
	FoundUnsatisfiable DiagnosisKind = "unsatisfiable" // a class that can have no member
	FoundIdle          DiagnosisKind = "idle"          // a rule that applies nowhere
	FoundChanged       DiagnosisKind = "changed"       // a written number that does not hold as written
	FoundUnused        DiagnosisKind = "unused"        // an axiom that is not fully used
	FoundNotice        DiagnosisKind = "notice"        // anything else about the input, or about the check
	FoundInvalid       DiagnosisKind = "invalid"       // a breach of the conditions of a valid BKB
)

// A checker fills a report. Its scene has every clash, and every instance that can be overridden.
type checker struct {
	*scene
	audit  *bko.Audit
	report *Report
	// notices come after the findings that give rise to them.
	notices []string
}

// Check looks for what is wrong with the model, or may surprise its author. A
// model that contradicts itself is a finding, not an error.
func (m *Model) Check(ctx context.Context) (*Report, error) {
	audit, err := m.compiled.Audit(ctx)
	if err != nil {
		return nil, err
	}
	request := bko.Request{Terms: audit.Terms, Scope: bko.AllClashes, KeepCertain: true}
	request.Questions = slices.Collect(slices.Chunk(audit.Overridable, 1))
	q, err := m.inquire(ctx, request)
	if err != nil {
		return nil, err
	}
	q.Pieces[0].Goals = nil
	c := &checker{audit: audit, report: &Report{Consistent: true, Exact: true, Complete: len(m.gaps) == 0, Findings: []Diagnosis{}}}
	b, err := m.believe(ctx, q.Pieces[0], switches(q.Pieces[0])...)
	if err := c.tolerate(err, "the uncertain clashes and overrides"); err != nil {
		return nil, err
	}
	weighed := err == nil
	if !weighed {
		b = &beliefs{piece: q.Pieces[0], Result: &update.Result{}}
	}
	c.scene = q.scene(b)
	c.report.Contradiction, c.report.Exact = b.contradiction(), b.Exact
	if err := c.findAll(ctx, weighed); err != nil {
		return nil, err
	}
	return c.report, nil
}

func (c *checker) findAll(ctx context.Context, weighed bool) (err error) {
	if err := c.findContradictions(ctx); err != nil {
		return err
	}
	var live []liveClash
	if weighed {
		live, err = c.findClashes(ctx)
	}
	if err := c.tolerate(err, "the uncertain clashes"); err != nil {
		return err
	}
	if err := c.tolerate(c.findUnsatisfiable(ctx), "the classes that may be unsatisfiable"); err != nil {
		return err
	}
	c.findIdle()
	c.findAlternatives()
	if weighed {
		c.findOverridden()
	}
	if err := c.tolerate(c.findConditioned(ctx, live), "the numbers that clashes change"); err != nil {
		return err
	}
	c.findRescaled()
	c.findRemarks()
	c.findViolations()
	return ctx.Err()
}

// tolerate turns the refusal of something too large into a notice.
func (c *checker) tolerate(err error, what string) error {
	if _, tooLarge := errors.AsType[*update.TooLargeError](err); !tooLarge {
		return err
	}
	c.report.Exact, c.notices = false, append(c.notices, fmt.Sprintf("%s were not checked: %v", what, err))
	return nil
}

func (c *checker) add(finding Diagnosis) {
	finding.Count, finding.Statements = max(finding.Count, 1), orEmpty(finding.Statements)
	c.report.Findings = append(c.report.Findings, finding)
}

func (c *checker) findIdle() {
	for _, idle := range c.audit.Idle {
		message := "this rule can never apply, as its conditions contradict each other"
		if len(idle.Lacking) > 0 {
			message = "this rule applies nowhere, as nothing derives " + c.phrase(idle.Lacking...).Text()
		}
		c.add(Diagnosis{Kind: FoundIdle, Message: message, Statements: []Citation{c.cite(idle.Ref)}})
	}
}

func (c *checker) findRemarks() {
	o := c.model.Ontology()
	written := map[bko.Origin][]bko.Ref{}
	for i := 0; i < len(o.Axioms) && len(c.model.gaps) > len(o.Unused); i++ {
		written[o.Axioms[i].Origin] = append(written[o.Axioms[i].Origin], bko.NewRef(bko.AxiomRef, i))
	}
	first := len(c.report.Findings)
	add := func(kind DiagnosisKind, remark bko.Remark, refs []bko.Ref) {
		finding := Diagnosis{Kind: kind, Message: remark.Message}
		if len(refs) == 1 {
			finding.Statements = c.citeAll(refs)
		} else if remark.File != 0 {
			finding.Statements = []Citation{{Position: o.Position(remark.Origin), Source: o.Sources[remark.Source].Name}}
		}
		c.add(finding)
	}
	for i, gap := range c.model.gaps {
		if i < len(o.Unused) {
			add(FoundUnused, gap, nil)
		} else {
			add(FoundUnused, gap, written[gap.Origin])
		}
	}
	unused := c.report.Findings[first:]
	copy(unused, slices.Concat(groupBy(unused, func(d Diagnosis) string { return d.Message })...))
	for _, notice := range o.Notices {
		add(FoundNotice, notice, nil)
	}
	for _, notice := range c.notices {
		add(FoundNotice, bko.Remark{Message: notice}, nil)
	}
}

func (c *checker) findViolations() {
	if len(c.audit.Violations) > 0 || !c.audit.Unjudged {
		c.report.Valid = new(len(c.audit.Violations) == 0)
	}
	for _, violation := range c.audit.Violations {
		statement := c.phrase(violation.Example).Text()
		message := "two rules for " + statement + " can apply together"
		if len(violation.Refs) < 2 {
			message = statement + " can be derived in two ways at once"
		}
		if violation.Kind == bkb.ExcessWeight {
			message = "rules for and against " + statement + " can apply together and sum above 1"
		}
		c.add(Diagnosis{Kind: FoundInvalid, Message: message, Count: violation.Count, Statements: c.citeAll(violation.Refs)})
	}
}

func joinPhrases(phrases []Phrase) string {
	texts := make([]string, len(phrases))
	for i, phrase := range phrases {
		texts[i] = phrase.Text()
	}
	return strings.Join(texts, ", ")
}
