package estimation

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/bko/bko/estimate"
	"github.com/bko/bko/estimate/urns"
)

// MaxPatterns is the most patterns that one class may have.
const MaxPatterns = 200

// A Model is a way to turn an extraction's count into a probability. It is a command-line flag value.
type Model string

// The models.
const (
	Urns      Model = "urns"
	NoisyOr   Model = "noisy-or"
	Frequency Model = "frequency"
)

// String returns the name of the model.
func (m *Model) String() string { return string(*m) }

// Type names the kind of value in help texts.
func (*Model) Type() string { return "urns|noisy-or|frequency" }

// Set chooses a model by its name, in any letter case.
func (m *Model) Set(name string) error {
	if *m = Model(strings.ToLower(name)); !slices.Contains([]Model{Urns, NoisyOr, Frequency}, *m) {
		return errors.New("choose one of urns, noisy-or, frequency")
	}
	return nil
}

// UsualScale is the scale at which [Frequency] gives the precision to a label with one match in 200.
const UsualScale = 200

// Extractions is the job for counts of how often patterns put a label in a class.
type Extractions struct {
	Input
	Columns ExtractionColumns
	// Class is the class of all labels, for tables that have no column for it.
	Class string

	Model Model
	// Settings with the cutoff 0 take it from the counts. The baselines use only the precision.
	Settings urns.Settings
	// Scale is for [Frequency].
	Scale float64
	// OneUrn adds up the patterns' counts, instead of giving each pattern an urn.
	OneUrn bool
	// ChartClass is the class to draw; if it is empty, the one with the most matches.
	ChartClass string
}

type extractionsResult struct {
	Model       Model             `json:"model"`
	Cutoff      int               `json:"cutoff,omitempty"`
	Classes     []*extractedClass `json:"classes"`
	Extractions []extraction      `json:"extractions"`
	basis

	job Extractions
}

type extractedClass struct {
	Name    string  `json:"class"`
	Labels  int     `json:"labels"`
	Matches float64 `json:"matches"`
	// The rest is what URNS fitted.
	Size     float64 `json:"size,omitempty"`
	Exponent float64 `json:"exponent,omitempty"`
	Draws    float64 `json:"draws,omitempty"`
	Urns     int     `json:"urns,omitempty"`
	Specific float64 `json:"pattern_specific_errors,omitempty"`

	extractions []extraction // a part of the result's
	histogram   urns.Histogram
	model       urns.Model
}

type extraction struct {
	Individual  string  `json:"individual"`
	Class       string  `json:"class"`
	Count       float64 `json:"count"`
	Probability float64 `json:"probability"`

	matches []match
}

// A match is an entry of the ledger, with its cells numbered.
type match struct {
	class, label, pattern int
	count                 float64
}

// Run does the job.
func (j Extractions) Run(ctx context.Context) (Result, error) {
	r := &extractionsResult{Model: j.Model, job: j, basis: newBasis("extractions", "label", "class", "pattern")}
	r.ledger.settings = "--model " + string(j.Model)
	if err := r.readTables(ctx, j.Input, r.open); err != nil {
		return nil, err
	}
	if err := r.gather(); err != nil {
		return nil, err
	}
	if j.Model == Urns {
		if err := r.fitUrns(ctx); err != nil {
			return nil, err
		}
	}
	for _, class := range r.Classes {
		if err := cmp.Or(r.score(class), ctx.Err()); err != nil {
			return nil, err
		}
		slices.SortStableFunc(class.extractions, func(a, b extraction) int {
			return cmp.Or(cmp.Compare(b.Probability, a.Probability), cmp.Compare(b.Count, a.Count))
		})
	}
	return r, nil
}

// gather groups the ledger by class, and then by label.
func (r *extractionsResult) gather() error {
	r.noteMissing(labelColumn, "left out")
	r.noteMissing(classColumn, "left out")
	labels, classes, patterns := r.vocabulary(labelColumn, folded), r.vocabulary(classColumn, folded), r.vocabulary(patternColumn, categoryKey)
	r.noteFullStops(labels)
	r.noteFullStops(classes)
	if len(patterns.names) > 0 && slices.Contains(patterns.byEntry, missing) && r.job.Model == Urns && !r.job.OneUrn {
		return errors.New("some of the counts are by pattern and some are not; add them up with --one-urn")
	}
	var matches []match
	for i, e := range r.ledger.entries {
		if m := (match{classes.byEntry[i], labels.byEntry[i], patterns.byEntry[i], e.count}); m.class != missing && m.label != missing && m.count > 0 {
			matches = append(matches, m)
		}
	}
	if len(matches) == 0 {
		return errors.New("there is nothing to estimate from: every count is 0, or every row has a missing value")
	}
	slices.SortFunc(matches, func(a, b match) int { return cmp.Or(a.class-b.class, a.label-b.label, a.pattern-b.pattern) })

	r.Extractions = make([]extraction, 0, len(matches)) // never moves, as the classes point into it
	var class *extractedClass
	for i, m := range matches {
		newClass := i == 0 || m.class != matches[i-1].class
		if newClass {
			class = &extractedClass{Name: classes.names[m.class]}
			r.Classes = append(r.Classes, class)
		}
		if newClass || m.label != matches[i-1].label {
			r.Extractions = append(r.Extractions, extraction{Individual: labels.names[m.label], Class: class.Name})
			class.Labels++
			class.extractions = r.Extractions[len(r.Extractions)-class.Labels:]
		}
		e := &class.extractions[class.Labels-1]
		e.Count, e.matches = e.Count+m.count, matches[i-len(e.matches):i+1]
		class.Matches += m.count
	}
	return estimate.CheckCount(slices.MaxFunc(r.Extractions, byCount).Count)
}

func byCount(a, b extraction) int { return cmp.Compare(a.Count, b.Count) }

func (r *extractionsResult) fitUrns(ctx context.Context) error {
	settings, histograms := r.job.Settings, make([]urns.Histogram, len(r.Classes))
	for i, class := range r.Classes {
		histograms[i] = histogramOf(class.extractions)
	}
	all := histogramOf(r.Extractions)
	if settings.Cutoff == 0 {
		if settings.Cutoff = cutoffOf(all); settings.Cutoff > 1 {
			r.notef("no count is below %d, so the fit takes rarer labels to have been left out; --cutoff 1 says that there were none", settings.Cutoff)
		}
	} else if all[0].Count < float64(settings.Cutoff) {
		return fmt.Errorf("there are counts of %v, below the --cutoff of %d", all[0].Count, settings.Cutoff)
	}
	models, err := urns.FitAll(ctx, histograms, settings)
	for i, model := range models {
		class := r.Classes[i]
		class.histogram, class.model, class.Urns = histograms[i], model, 1
		class.Size, class.Exponent, class.Draws = rounded(model.Correct.Size, 4), rounded(model.Correct.Exponent, 4), rounded(model.Draws, 12)
	}
	r.Cutoff = settings.Cutoff
	return err
}

func histogramOf(extractions []extraction) urns.Histogram {
	counts := make([]float64, len(extractions))
	for i, e := range extractions {
		counts[i] = e.Count
	}
	return urns.NewHistogram(counts)
}

// cutoffOf guesses where a table was cut off. Counts pile up at a cutoff;
// without such a pile, at most the labels seen once are taken to be absent.
func cutoffOf(all urns.Histogram) int {
	const pile = 10
	least := all[0]
	if least.Labels >= pile && least.Count <= urns.MaxCutoff && !slices.ContainsFunc(all, func(bin urns.Bin) bool { return bin.Labels > least.Labels }) {
		return int(least.Count)
	}
	return int(min(least.Count, 2))
}

func (r *extractionsResult) score(class *extractedClass) error {
	byPattern, err := r.countsByPattern(class)
	if err != nil {
		return err
	}
	if byPattern != nil {
		patterns := urns.FitPatterns(byPattern, class.model)
		class.Urns, class.Specific = len(patterns.Shares), rounded(patterns.Specific, 4)
		for i, counts := range byPattern {
			class.extractions[i].Probability = uncertain(patterns.Probability(counts))
		}
		return nil
	}
	byCount := map[float64]float64{}
	for i := range class.extractions {
		e := &class.extractions[i]
		if byCount[e.Count] == 0 {
			byCount[e.Count] = uncertain(r.probability(class, e.Count))
		}
		e.Probability = byCount[e.Count]
	}
	return nil
}

func (r *extractionsResult) probability(class *extractedClass, k float64) float64 {
	switch r.Model {
	case NoisyOr:
		return urns.NoisyOr(r.job.Settings.Precision, k)
	case Frequency:
		return urns.Frequency(r.job.Settings.Precision, r.job.Scale, k, class.Matches)
	}
	return class.model.Probability(k)
}

// countsByPattern returns nil unless the class has several urns.
func (r *extractionsResult) countsByPattern(class *extractedClass) ([][]float64, error) {
	if r.Model != Urns || r.job.OneUrn {
		return nil, nil
	}
	urnOf := map[int]int{}
	for _, e := range class.extractions {
		for _, m := range e.matches {
			if _, known := urnOf[m.pattern]; !known {
				urnOf[m.pattern] = len(urnOf)
			}
		}
	}
	if len(urnOf) == 1 {
		return nil, nil
	}
	if len(urnOf) > MaxPatterns {
		return nil, fmt.Errorf("the class %q has %d patterns, and the limit is %d; add them up with --one-urn", class.Name, len(urnOf), MaxPatterns)
	}
	counts := make([][]float64, len(class.extractions))
	for i, e := range class.extractions {
		counts[i] = make([]float64, len(urnOf))
		for _, m := range e.matches {
			counts[i][urnOf[m.pattern]] += m.count
		}
	}
	return counts, nil
}

// uncertain rounds to nine decimals, but never to 0 or 1: a reasoner could not
// weigh a certain extraction against an ontology that contradicts it.
func uncertain(p float64) float64 {
	const steps = 1e9
	return min(max(math.Round(p*steps), 1), steps-1) / steps
}
