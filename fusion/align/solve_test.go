package align

import (
	"context"
	"errors"
	"fmt"
	"math"
	"reflect"
	"testing"

	"github.com/bko/bko/bkb/update"
	"github.com/bko/bko/bko"
	"github.com/bko/bko/dl"
	"github.com/bko/bko/parser/load"
)

var (
	plainForms = []string{subClassForm, subClassForm, subClassForm, disjointForm}
	shapes     = map[string]shape{
		"no ontologies": {ontologies: 3, classes: 2, mappings: 5},
		"hierarchies":   {ontologies: 2, classes: 4, axioms: 7, mappings: 5, forms: plainForms},
		"priors of 0":   {ontologies: 3, classes: 2, axioms: 3, mappings: 5, forms: plainForms, zeros: 0.4},
		"properties": {ontologies: 2, classes: 3, roles: 2, axioms: 14, mappings: 4, forms: []string{
			subClassForm, disjointForm, someRightForm, domainForm, domainForm, rangeForm, rangeForm, subRoleForm,
		}},
		"definitions": {ontologies: 2, classes: 4, roles: 1, axioms: 14, mappings: 4, forms: []string{
			subClassForm, disjointForm, conjunctionForm, conjunctionForm, someRightForm, someRightForm, someLeftForm, someLeftForm, rangeForm,
		}},
	}
)

func (p *puzzle) problem(t testing.TB) *Problem {
	t.Helper()
	o, err := load.Text(t.Context(), "puzzle.bko", p.String())
	if err != nil {
		t.Fatal(err)
	}
	model, err := bko.Compile(t.Context(), o, 0)
	if err != nil {
		t.Fatal(err)
	}
	problem, members := &Problem{Model: model, Terms: o.Terms.Fork()}, map[dl.Term][]bko.FileID{}
	name := func(isRole bool, n int) dl.Term {
		return o.Terms.Find(dl.Word, fmt.Sprint(map[bool]string{false: "C", true: "r"}[isRole], n))
	}
	for n := range p.classes + p.roles {
		members[name(n >= p.classes, n%p.classes)] = []bko.FileID{bko.FileID(1 + n%p.ontologies)}
	}
	for _, m := range p.mappings {
		pair := Pair{name(m.isRole, m.subject), name(m.isRole, m.object), map[bool]bko.Entity{false: bko.Class, true: bko.ObjectRole}[m.isRole]}
		problem.Mappings = append(problem.Mappings, Mapping{pair, m.prior, m.prior.Likeliest()})
	}
	problem.Homes = NewHomes(members, func(dl.Term) string { return "" }, nil)
	return problem
}

const testRunners = 3

// eachPuzzle solves seeded puzzles of every shape under changed limits, and checks what holds of any solution.
func eachPuzzle(t *testing.T, seeds uint64, change func(*limits), check func(p *puzzle, s *Solution, posteriors []Distribution, worlds []float64) error) {
	for name, shape := range shapes {
		for seed := range seeds {
			p := shape.puzzle(seed)
			posteriors, worlds := p.enumerate()
			options := Options{Runners: testRunners}
			limits := limitsFor(len(p.mappings), options)
			change(&limits)
			solution, err := solve(t.Context(), p.problem(t), options, limits)
			if _, impossible := errors.AsType[*ImpossibleError](err); impossible && len(worlds) == 0 {
				continue
			}
			if err == nil {
				err = p.checkMerges(solution, worlds)
			}
			if err == nil {
				err = check(p, solution, posteriors, worlds)
			}
			if err != nil {
				t.Fatalf("%s, seed %d: %v\n%s", name, seed, err, p)
			}
		}
	}
}

func (p *puzzle) checkMerges(s *Solution, worlds []float64) error {
	base := p.classify(p.axioms)
	for rank, merge := range s.Merges {
		var world []Reading
		for _, b := range s.Beliefs {
			world = append(world, b.Best)
		}
		for _, change := range merge.Changes {
			world[change.Mapping] = change.Reading
		}
		if !p.isCoherent(base, world) {
			return fmt.Errorf("merge %d is incoherent: %v", rank, world)
		}
		if want := math.Log(worlds[rank] / worlds[0]); s.Proven && math.Abs(merge.LogOdds-want) > 1e-9 {
			return fmt.Errorf("merge %d has log-odds %v, want %v", rank, merge.LogOdds, want)
		}
	}
	if s.Proven && len(s.Merges) != min(len(worlds), testRunners+1) {
		return fmt.Errorf("%d merges of %d", len(s.Merges), len(worlds))
	}
	for i, m := range p.mappings {
		if b := s.Beliefs[i]; b.Best != m.prior.Likeliest() && b.Clash == nil && !s.Partial {
			return fmt.Errorf("mapping %d is rejected without a clash", i)
		}
	}
	return nil
}

func isExactlyRight(_ *puzzle, s *Solution, posteriors []Distribution, worlds []float64) error {
	for i, b := range s.Beliefs {
		for r, want := range posteriors[i] {
			if !b.Exact || math.Abs(b.Posterior[r]-want) > 1e-9 {
				return fmt.Errorf("mapping %d has %v (exact: %v), want %v", i, b.Posterior, b.Exact, posteriors[i])
			}
		}
	}
	if got := math.Exp(s.Merges[0].LogProbability); !s.Proven || math.Abs(got-worlds[0]) > 1e-9 {
		return fmt.Errorf("the best merge has %v (proven: %v), want %v", got, s.Proven, worlds[0])
	}
	return nil
}

func TestExactAnswersEqualEnumeration(t *testing.T) {
	eachPuzzle(t, 60, func(*limits) {}, isExactlyRight)
}

// isBest compares the weight of the best merge with that of the best world.
func isBest(p *puzzle, s *Solution, _ []Distribution, _ []float64) error {
	got, want, base := 1.0, 0.0, p.classify(p.axioms)
	for i, m := range p.mappings {
		got *= m.prior[s.Beliefs[i].Best]
	}
	for world, weight := range p.worlds {
		if weight > want && p.isCoherent(base, world) {
			want = weight
		}
	}
	if got < want*(1-1e-9) {
		return fmt.Errorf("the best merge weighs %v, want %v", got, want)
	}
	return nil
}

func TestLargeClustersFindTheBestMerge(t *testing.T) {
	for name, change := range map[string]func(*limits){
		"relaxed":        func(l *limits) { l.rankEntries = 60 },
		"searched":       func(l *limits) { l.rankEntries = 0 },
		"no clauses":     func(l *limits) { l.clauseSteps = 0 },
		"few clauses":    func(l *limits) { l.clauseSteps, l.rankEntries = 4000, 0 },
		"never grounded": func(l *limits) { l.groundFacts = 1 },
	} {
		t.Run(name, func(t *testing.T) {
			eachPuzzle(t, 12, func(l *limits) { l.sampleSteps = 0; change(l) }, isBest)
		})
	}
}

func TestIntervalsCoverThePosterior(t *testing.T) {
	for name, clauseSteps := range map[string]int{"all clauses": 1e8, "few clauses": 4000} {
		t.Run(name, func(t *testing.T) {
			var estimates, misses, widths float64
			change := func(l *limits) { l.clusterEntries, l.clauseSteps, l.sampleSteps = 0, clauseSteps, 2e6 }
			eachPuzzle(t, 12, change, func(_ *puzzle, s *Solution, posteriors []Distribution, _ []float64) error {
				for i, b := range s.Beliefs {
					for r, want := range posteriors[i] {
						if b.Exact && math.Abs(b.Posterior[r]-want) > 1e-9 {
							return fmt.Errorf("mapping %d is called exact at %v, want %v", i, b.Posterior, posteriors[i])
						}
						if !b.Exact && !s.Partial {
							estimates, widths = estimates+1, widths+b.High[r]-b.Low[r]
							if want < b.Low[r] || want > b.High[r] {
								misses++
							}
						}
					}
				}
				return nil
			})
			t.Logf("%v of %v intervals miss; mean width %.4f", misses, estimates, widths/estimates)
			if estimates < 100 || misses > 0.02*estimates || widths/estimates > 0.05 {
				t.Fail()
			}
		})
	}
}

func TestWorkersChangeNothing(t *testing.T) {
	p := shape{ontologies: 3, classes: 10, axioms: 20, mappings: 60, forms: plainForms[:1]}.puzzle(1)
	var solutions [2]*Solution
	for i := range solutions {
		options := Options{Options: update.Options{Workers: 1 + 3*i}, Runners: 2}
		limits := limitsFor(len(p.mappings), options)
		limits.clauseSteps, limits.sampleSteps = 1e5, 1e6
		var err error
		if solutions[i], err = solve(t.Context(), p.problem(t), options, limits); err != nil {
			t.Fatal(err)
		}
	}
	if solutions[0].Merges[0].Exact || !reflect.DeepEqual(solutions[0], solutions[1]) {
		t.Errorf("want the same estimate twice, got\n%+v\n%+v", solutions[0], solutions[1])
	}
}

func TestExactOnlyRefusesAnEstimate(t *testing.T) {
	options := Options{Options: update.Options{ExactOnly: true}}
	limits := limitsFor(0, options)
	limits.clauseSteps = 0
	_, err := solve(t.Context(), shapes["no ontologies"].puzzle(0).problem(t), options, limits)
	if _, refused := errors.AsType[*TooLargeError](err); !refused {
		t.Errorf("got %v, want a refusal", err)
	}
}

func TestCancelling(t *testing.T) {
	problem := shapes["definitions"].puzzle(0).problem(t)
	for _, stage := range []string{"classifying", "finding clashes", "finding the best merge", "checking the merge", "weighing clusters"} {
		ctx, cancel := context.WithCancel(t.Context())
		_, err := Solve(ctx, *problem, Options{Progress: func(doing string, _, _ int) {
			if doing == stage {
				cancel()
			}
		}})
		if cancel(); !errors.Is(err, context.Canceled) {
			t.Errorf("cancelled while %s: got %v", stage, err)
		}
	}
}
