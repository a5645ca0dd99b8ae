package reasoner

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/bko/bko/bko"
	"github.com/bko/bko/fusion/align"
	"github.com/bko/bko/parser/mapping"
)

// An AlignQuery asks how far some mappings can be believed.
type AlignQuery struct {
	// Mappings are files of SSSOM, OAEI alignments or probability tables.
	Mappings []SourceFile
	// PrefixFiles are YAML files that expand CURIEs.
	PrefixFiles []string
	Vote        align.Vote
	// Given are decisions such as `A equivalentTo B`, and DecisionFiles hold more; see [mapping.ReadDecisions].
	Given, DecisionFiles []string
	// Runners is the number of merges wanted after the best.
	Runners int
	// Stage, if set, hears what is being done.
	Stage func(doing string)
}

// An aligner is the state of one [Model.Align].
type aligner struct {
	*mappedNames
	query  AlignQuery
	sets   []*mapping.Set
	result *Alignment

	// candidates and verdicts are by mapping.
	candidates []align.Candidate
	verdicts   []pairVerdict
}

// Align weighs mappings against each other and against the certain statements
// of the model, which holds the ontologies that they join and may be empty.
func (m *Model) Align(ctx context.Context, query AlignQuery) (*Alignment, error) {
	a := &aligner{query: query, result: &Alignment{Inputs: slices.Clone(m.Ontology().Files), Notices: m.Notices(), Complete: len(m.gaps) == 0}}
	a.stage("reading mappings")
	prefixes, err := a.readFiles(ctx, m.options)
	if err != nil {
		return nil, err
	}
	a.mappedNames = newMappedNames(m, prefixes, a.sets)
	files, pairs, err := a.opinions()
	if err != nil {
		return nil, err
	}
	homes := align.NewHomes(align.Members(m.Ontology()), a.prefixOf, pairs)
	var trust []align.Trust
	a.candidates, trust = align.Pool(files, homes, query.Vote)
	a.describeFiles(files, trust)
	if err := a.decide(ctx); err != nil {
		return nil, err
	}
	problem := align.Problem{Model: m.compiled, Terms: a.terms, Homes: homes, Mappings: a.decidedMappings()}
	solution, err := align.Solve(ctx, problem, align.Options{Options: m.updateOptions(), Runners: query.Runners, Progress: a.progress()})
	if err != nil {
		return nil, a.refusal(err)
	}
	a.describe(solution, files)
	a.noteSolution(solution)
	return a.result, nil
}

func (a *aligner) stage(doing string) {
	if a.query.Stage != nil {
		a.query.Stage(doing)
	}
}

func (a *aligner) progress() func(string, int, int) {
	return func(doing string, done, total int) {
		if a.stage(doing); a.model.options.Progress != nil {
			a.model.options.Progress(done, total)
		}
	}
}

func (a *aligner) notice(format string, args ...any) {
	a.result.Notices = append(a.result.Notices, fmt.Sprintf(format, args...))
}

// readFiles reads the mappings, and returns the prefixes that were given apart from them.
func (a *aligner) readFiles(ctx context.Context, options Options) (mapping.Prefixes, error) {
	prefixes := mapping.Prefixes{}
	var problems []error
	for _, path := range a.query.PrefixFiles {
		more, err := mapping.ReadPrefixes(path, options.Stdin)
		prefixes.Include(more)
		problems = append(problems, err)
	}
	for _, file := range a.query.Mappings {
		if !(file.Reliability >= 0) || math.IsInf(file.Reliability, 1) {
			return nil, fmt.Errorf("%s: a reliability must be a positive number, not %v", file.Path, file.Reliability)
		}
		set, err := mapping.Read(ctx, file.Path, options.Stdin)
		if problems = append(problems, err); err == nil {
			a.sets, a.result.Inputs = append(a.sets, set), append(a.result.Inputs, file.Path, set.Metadata)
		}
	}
	a.result.Inputs = slices.DeleteFunc(slices.Concat(a.result.Inputs, a.query.PrefixFiles, a.query.DecisionFiles), func(path string) bool { return path == "" })
	return prefixes, errors.Join(problems...)
}

// opinions finds the entities of every row. It leaves in each set the rows that became opinions.
func (a *aligner) opinions() (files []align.File, pairs []align.Pair, err error) {
	for i, set := range a.sets {
		file := align.File{Reliability: a.query.Mappings[i].Reliability, IsMatcher: set.Format == mapping.Alignment}
		kept := set.Rows[:0]
		for _, row := range set.Rows {
			pair, unfit, err := a.pairOf(row, set.Prefixes)
			if err != nil {
				return nil, nil, &bko.Error{Position: bko.Position{File: set.Name, Line: row.Line}, Message: err.Error()}
			} else if unfit != "" {
				set.Remarks.Add(row.Line, "left out, as "+unfit)
				continue
			}
			opinion := align.Opinion{Pair: pair, Prior: row.Prior, Stated: row.Stated}
			if row.Denied {
				opinion.Stated = row.Prior.Within(align.SetOf(row.Stated).Complement()).Likeliest()
			}
			file.Opinions, pairs, kept = append(file.Opinions, opinion), append(pairs, pair), append(kept, row)
		}
		set.Rows, files = kept, append(files, file)
		if a.result.Notices = append(a.result.Notices, set.Remarks.Notices(set.Name)...); len(kept) == 0 {
			a.notice("%s has no mappings to weigh", set.Name)
		}
	}
	a.noteStrangers()
	return files, pairs, nil
}

// refusal says which rows and decisions an error of the engine is about.
func (a *aligner) refusal(err error) error {
	if impossible, ok := errors.AsType[*align.ImpossibleError](err); ok {
		return a.impossible(impossible)
	}
	if large, ok := errors.AsType[*align.TooLargeError](err); ok {
		return fmt.Errorf("%w (it starts with %s); leave out --exact for estimates", err, a.pairText(large.Mappings[0]))
	}
	if errors.Is(err, align.ErrPartial) {
		return fmt.Errorf("%w; leave out --exact for estimates", err)
	}
	return err
}
