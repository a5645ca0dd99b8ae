package reasoner

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/bko/bko/bko"
	"github.com/bko/bko/fusion/align"
	"github.com/bko/bko/parser/mapping"
)

// A pairVerdict is what the decisions about one pair leave open.
type pairVerdict struct {
	allowed align.ReadingSet
	// last is where the last of them was written.
	last bko.Position
}

func (a *aligner) readDecisions(ctx context.Context) (decisions []mapping.Decision, err error) {
	for _, path := range a.query.DecisionFiles {
		more, notices, err := mapping.ReadDecisions(ctx, path, a.model.options.Stdin)
		if err != nil {
			return nil, err
		}
		decisions, a.result.Notices = append(decisions, more...), append(a.result.Notices, notices...)
	}
	for _, text := range a.query.Given {
		decision, err := mapping.ParseDecision(text)
		if err != nil {
			return nil, err
		}
		decisions = append(decisions, decision)
	}
	return decisions, nil
}

// decide narrows the readings of the pairs that were decided. A pair that no file lists becomes a mapping.
func (a *aligner) decide(ctx context.Context) error {
	decisions, err := a.readDecisions(ctx)
	if err != nil {
		return err
	}
	a.verdicts = slices.Repeat([]pairVerdict{{allowed: align.AnyReading}}, len(a.candidates))
	index := make(map[align.Pair]int, len(a.candidates))
	for m, candidate := range a.candidates {
		index[align.Pair{Subject: candidate.Subject, Object: candidate.Object}] = m
	}
	for _, decision := range decisions {
		if err := a.apply(decision, index); err != nil {
			return &bko.Error{Position: decision.Position, Message: err.Error()}
		}
	}
	return nil
}

func (a *aligner) apply(decision mapping.Decision, index map[align.Pair]int) (err error) {
	var pair align.Pair
	if pair.Subject, err = a.findKnown(decision.Subject, decision.Prefixes); err != nil {
		return err
	}
	if pair.Object, err = a.findKnown(decision.Object, decision.Prefixes); err != nil {
		return err
	}
	allowed := decision.Allowed
	if _, isReversed := index[pair.Reversed()]; isReversed {
		pair, allowed = pair.Reversed(), allowed.Reversed()
	}
	if _, isListed := index[pair]; !isListed {
		index[pair] = len(a.candidates)
		if err := a.addDecidedPair(pair, decision); err != nil {
			return err
		}
	}
	m := index[pair]
	before := a.verdicts[m].allowed
	a.verdicts[m] = pairVerdict{before & allowed, decision.Position}
	if before&allowed == 0 {
		return fmt.Errorf("the decisions about %s contradict each other: %s, and %s", a.pairText(m), before, allowed)
	} else if a.candidates[m].Prior.Within(before&allowed).Sum() == 0 {
		return fmt.Errorf("the decision is impossible: for %s, the reading %s has the prior 0 (%s)", a.pairText(m), before&allowed, a.placesOf(m))
	}
	return nil
}

// addDecidedPair gives a new pair the prior of the weakest claim that its decision allows.
func (a *aligner) addDecidedPair(pair align.Pair, decision mapping.Decision) error {
	var unfit string
	if pair.Kind, unfit = a.kindOfPair(pair, max(a.propertyKinds[decision.Subject], a.propertyKinds[decision.Object])); unfit != "" {
		return fmt.Errorf("the decision about %s and %s cannot be used, as %s", decision.Subject, decision.Object, unfit)
	}
	a.note(pair.Subject, mapping.Name{ID: a.entity(pair.Subject).Short})
	a.note(pair.Object, mapping.Name{ID: a.entity(pair.Object).Short})
	weakest := align.Distribution{1, 1, 1, 1}.Within(decision.Allowed).Likeliest()
	a.candidates = append(a.candidates, align.Candidate{Mapping: align.Mapping{Pair: pair, Prior: align.Stated(weakest, align.DefaultConfidence), Proposed: weakest}})
	a.verdicts = append(a.verdicts, pairVerdict{allowed: align.AnyReading})
	return nil
}

// decidedMappings returns the mappings with their priors conditioned on the decisions.
func (a *aligner) decidedMappings() []align.Mapping {
	mappings := make([]align.Mapping, len(a.candidates))
	for m, candidate := range a.candidates {
		allowed := a.verdicts[m].allowed
		if candidate.Prior = candidate.Prior.Within(allowed).Normalised(); !allowed.Has(candidate.Proposed) {
			candidate.Proposed = candidate.Prior.Likeliest()
		}
		mappings[m] = candidate.Mapping
	}
	return mappings
}

func (a *aligner) pairText(m int) string {
	return a.entity(a.candidates[m].Subject).Short + " and " + a.entity(a.candidates[m].Object).Short
}

func (a *aligner) placesOf(m int) string {
	return listed(a.candidates[m].Rows, func(at [2]int) string {
		return bko.Position{File: a.sets[at[0]].Name, Line: a.sets[at[0]].Rows[at[1]].Line}.String()
	})
}

// impossible names the decisions, and the priors of 0, that leave no coherent merge.
func (a *aligner) impossible(err *align.ImpossibleError) error {
	const mostLines = 20
	var lines []string
	for _, m := range err.Mappings {
		var possible align.ReadingSet
		for reading, p := range a.candidates[m].Prior.Within(a.verdicts[m].allowed) {
			if p > 0 {
				possible |= align.SetOf(align.Reading(reading))
			}
		}
		place := a.placesOf(m)
		if verdict := a.verdicts[m]; verdict.allowed != align.AnyReading {
			place = strings.TrimSuffix("decided at "+verdict.last.String(), " at ")
		}
		if possible != align.AnyReading {
			lines = append(lines, fmt.Sprintf("%s: %s (%s)", a.pairText(m), possible, place))
		}
	}
	if len(lines) > mostLines {
		lines = append(lines[:mostLines], fmt.Sprintf("and %d more", len(lines)-mostLines))
	}
	return fmt.Errorf("%w with these readings fixed; withdraw a decision, or raise a prior of 0:\n  %s", err, strings.Join(lines, "\n  "))
}
