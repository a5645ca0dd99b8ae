package estimation

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/bko/bko/bko"
	"github.com/bko/bko/dl"
	"github.com/bko/bko/estimate"
	"github.com/bko/bko/estimate/chart"
	"github.com/bko/bko/internal/render"
	"github.com/bko/bko/parser"
	"github.com/bko/bko/reasoner"
)

// countDigits is how much of an expected count is kept; the rest is rounding noise.
const countDigits = 12

// Rules is the job that counts the individuals of a model.
type Rules struct {
	Input
	Model *reasoner.Model
	// Classes and Targets narrow the conditions and the conclusions; see [reasoner.Survey].
	Classes, Targets []string
	// SkipMissing leaves a member out of a count where the model says nothing
	// either way. Otherwise it is a trial that did not succeed.
	SkipMissing bool
	// MinSupport is the least number of successes for a rule.
	MinSupport float64
}

type rulesResult struct {
	Missing string          `json:"missing"`
	Rules   []estimatedRule `json:"rules"`
	basis

	job Rules
	// ontology has the rules, and its terms are those of classes.
	ontology *bko.Ontology
	classes  map[dl.Term]*classCounts
}

type estimatedRule struct {
	Rule string `json:"rule"`
	// Support is how many of the Trials succeeded, and Members the size of the class.
	Support float64 `json:"support"`
	Trials  float64 `json:"trials"`
	Members float64 `json:"members"`
	Share

	condition, conclusion string
}

type classCounts struct {
	// above are the classes with members that this one is strictly below.
	above   []*classCounts
	members float64
	traits  map[reasoner.Trait]float64
	// implied is what the axioms say of every member.
	implied map[reasoner.Trait]bool
	// stated are the traits that get a rule.
	stated map[reasoner.Trait]bool
}

// Run does the job.
func (j Rules) Run(ctx context.Context) (Result, error) {
	r := &rulesResult{Missing: "unknown", basis: newBasis(j.name(), "class", "predicate", "object"), job: j, ontology: bko.NewOntology()}
	statistics, err := j.Model.Statistics(ctx, reasoner.Survey{Classes: j.Classes, Targets: j.Targets, Decided: j.SkipMissing})
	if err != nil {
		return nil, err
	}
	r.Notices = append(r.Notices, statistics.Notices...)
	if err := r.addEarlier(ctx, j.Input); err != nil {
		return nil, err
	}
	r.record(statistics)
	if r.readLedger(); len(r.classes) == 0 {
		return nil, errors.New("there is nothing to count: no individual is in a named class")
	}
	if err := r.findImplied(ctx); err != nil {
		return nil, err
	}
	if j.SkipMissing {
		r.Missing = "skip"
		r.notef("a member of which the model says nothing either way is left out of the trials")
	} else {
		r.notef("a missing statement counts as a trial without success, so each rule gives the share known to hold and leaves the rest unknown, not false; --missing skip leaves such members out")
	}
	r.choose()
	return r, r.stateRules(ctx)
}

// name includes the options that change what is counted.
func (j Rules) name() string {
	name := "rules"
	for _, class := range slices.Sorted(slices.Values(j.Classes)) {
		name += " --class " + class
	}
	for _, target := range slices.Sorted(slices.Values(j.Targets)) {
		name += " --target " + target
	}
	if j.SkipMissing {
		name += " --missing skip"
	}
	return name
}

func (r *rulesResult) findImplied(ctx context.Context) error {
	ours, theirs := r.ontology.Terms, r.job.Model.Ontology().Terms
	for _, class := range slices.Sorted(maps.Keys(r.classes)) {
		known := theirs.Find(ours.Kind(class), ours.Text(class))
		if known == dl.None { // only an earlier batch has it
			continue
		}
		implied, err := r.job.Model.Implied(ctx, known)
		if err != nil {
			return err
		}
		for trait := range implied {
			predicate, object := traitCells(theirs, trait)
			r.classes[class].implied[cellsTrait(ours, predicate, object)] = true
		}
	}
	return nil
}

func (r *rulesResult) chance(c *classCounts, t reasoner.Trait) bko.Chance {
	trials := r.trials(c, t)
	return bko.Counted(min(c.traits[t], trials), trials)
}

func negation(t reasoner.Trait) reasoner.Trait {
	t.Negated = !t.Negated
	return t
}

func (r *rulesResult) trials(c *classCounts, t reasoner.Trait) float64 {
	switch {
	case !r.job.SkipMissing:
		return c.members
	case t.Predicate == dl.In:
		return rounded(c.traits[t]+c.traits[negation(t)], countDigits)
	}
	return c.traits[reasoner.Trait{Predicate: t.Predicate}]
}

func (r *rulesResult) stateRules(ctx context.Context) error {
	o := r.ontology
	o.Prefixes = maps.Clone(r.job.Model.Ontology().Prefixes)
	x, byText := o.Terms.Variable("x"), func(a, b dl.Term) int { return strings.Compare(termCell(o.Terms, a), termCell(o.Terms, b)) }
	for _, class := range slices.SortedFunc(maps.Keys(r.classes), byText) {
		c := r.classes[class]
		traits := slices.Collect(maps.Keys(c.stated))
		slices.SortFunc(traits, func(a, b reasoner.Trait) int {
			if a.Predicate != b.Predicate {
				return byText(a.Predicate, b.Predicate)
			}
			return cmp.Or(cmp.Compare(c.traits[b], c.traits[a]), byText(a.Object, b.Object))
		})
		for _, trait := range traits {
			if trait.Predicate != dl.In && r.isUniqueName(trait.Object) {
				o.Declare(trait.Object, bko.UniqueName)
			}
			o.Rules = append(o.Rules, bko.Rule{Conclusion: dl.Link(x, trait.Predicate, trait.Object), Conditions: []dl.Atom{dl.Member(x, class)}, Chance: r.chance(c, trait)})
		}
		if len(o.Rules) > MaxRules {
			return fmt.Errorf("there would be more than %d rules; narrow them with --class, --target or --min-support", MaxRules)
		}
	}
	return r.describeRules(ctx)
}

// isUniqueName keeps a value distinct from the others just where the model had it so.
func (r *rulesResult) isUniqueName(value dl.Term) bool {
	ours, model := r.ontology.Terms, r.job.Model.Ontology()
	return ours.Kind(value) == dl.Word || ours.Kind(value) == dl.IRI && model.Declared(model.Terms.Find(dl.IRI, ours.Text(value)))&bko.UniqueName != 0
}

func (r *rulesResult) describeRules(ctx context.Context) error {
	o := r.ontology
	printer, shares, chained := parser.NewResolver(o).Printer(o.Terms, parser.ShortNames), map[bko.Count]Share{}, false
	r.Rules = make([]estimatedRule, len(o.Rules))
	for i, rule := range o.Rules {
		count, class := *rule.Count, rule.Conditions[0].Object
		if _, known := shares[count]; !known {
			shares[count] = shareOf(estimate.Proportion{For: count.Successes, Against: count.Trials - count.Successes}.Posterior())
		}
		r.Rules[i] = estimatedRule{printer.Rule(rule), count.Successes, count.Trials, r.classes[class].members, shares[count], printer.Term(class), printer.Atom(rule.Conclusion)}
		if next := r.classes[rule.Conclusion.Object]; next != nil && len(next.stated) > 0 {
			chained = true
		}
		if err := ctx.Err(); err != nil {
			return err
		}
	}
	if chained {
		r.notef("some rules conclude the condition of others; loaded together they add up as independent causes, so choose among them with --class and --target")
	}
	return nil
}

func (r *rulesResult) Report(out render.Output, rows int) error {
	if out.Format == render.JSON {
		return render.WriteJSON(out.Results, r)
	}
	list := newListing(out, rows, slices.Concat([]string{"class", "conclusion", "support", "trials", "members"}, shareHeader(out))...)
	for _, rule := range r.Rules {
		list.row(rule.Mean, append([]string{rule.condition, rule.conclusion, number(out, rule.Support), number(out, rule.Trials), number(out, rule.Members)}, rule.cells(out)...)...)
	}
	return list.close()
}

func (r *rulesResult) WriteRules(w io.Writer) error {
	missing := "A member of which nothing is said either way is a trial without success."
	if r.job.SkipMissing {
		missing = "A member of which nothing is said either way is left out of the trials."
	}
	return r.writeRules(w, "Written by bko estimate rules; load it beside the axioms that it was counted under.\n"+missing, r.ontology)
}

func (r *rulesResult) Chart() (*chart.Chart, error) {
	rows := make([]chart.Row, len(r.Rules))
	for i, rule := range r.Rules {
		rows[i] = chart.Row{Group: rule.condition, Label: strings.TrimPrefix(rule.conclusion, "?x "), Mean: rule.Mean, Interval: rule.Interval}
	}
	return chart.Intervals("estimated rules", rows), nil
}
