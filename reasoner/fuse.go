package reasoner

import (
	"context"
	"errors"
	"fmt"
	"math"
	"path/filepath"
	"runtime"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/bko/bko/bko"
	"github.com/bko/bko/fusion"
	"github.com/bko/bko/parser"
)

// A SourceFile is one party to a fusion.
type SourceFile struct {
	Path string
	// Reliability is positive, or 0 for the default: 1, or for a file that is fused already those of its own sources.
	Reliability float64
}

// A Fusion is several files as one model, in which each is a source.
type Fusion struct {
	*Model
	// Text is the model in the rule language. Its lines are the ones that errors and explanations name.
	Text string
	// Inputs lists every file that was read, imports included.
	Inputs []string
}

// Fuse reads each file as a source of one model, which messages call by name.
// Without a vote, that of a fused file among them holds, or else the default.
func Fuse(ctx context.Context, files []SourceFile, vote *bko.Vote, name string, options Options) (*Fusion, error) {
	inputs, problems := make([]fusion.Input, len(files)), make([]error, len(files))
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, file := range files {
		group.Go(func() error {
			inputs[i], problems[i] = readSource(ctx, file, options)
			return nil
		})
	}
	if err := errors.Join(append(problems, group.Wait())...); err != nil {
		return nil, err
	}
	chosen, err := voteOf(inputs, vote)
	if err != nil {
		return nil, err
	}
	merged := fusion.Merge(joinTwins(inputs), chosen)
	var text strings.Builder
	if err := parser.Write(&text, merged); err != nil {
		return nil, err
	}
	// Reading it back has the bare words of each source find the entities of the others.
	model, err := Parse(ctx, name, text.String(), options)
	if err != nil {
		return nil, blameSource(ctx, inputs, options, err)
	}
	o := model.Ontology()
	for _, remark := range merged.Notices {
		o.Notices = append(o.Notices, bko.Remark{Message: merged.Describe(remark)})
	}
	return &Fusion{model, text.String(), merged.Files}, nil
}

func readSource(ctx context.Context, file SourceFile, options Options) (fusion.Input, error) {
	if !(file.Reliability >= 0) || math.IsInf(file.Reliability, 1) {
		return fusion.Input{}, fmt.Errorf("%s: a reliability must be a positive number, not %v", file.Path, file.Reliability)
	}
	o, err := Read(ctx, []string{file.Path}, options)
	name := strings.TrimSuffix(filepath.Base(file.Path), ".gz")
	if name = strings.TrimSuffix(name, filepath.Ext(name)); name == "" || name == "-" {
		name = "input"
	}
	return fusion.Input{Ontology: o, Name: name, Reliability: file.Reliability}, err
}

func voteOf(inputs []fusion.Input, wanted *bko.Vote) (bko.Vote, error) {
	if wanted != nil {
		return *wanted, nil
	}
	var fused *fusion.Input
	for i, input := range inputs {
		if len(input.Ontology.Sources) == 1 {
			continue
		}
		if fused != nil && fused.Ontology.Vote != input.Ontology.Vote {
			return 0, fmt.Errorf("%s and %s were fused with different votes; choose one with --vote", fused.Name, input.Name)
		}
		fused = &inputs[i]
	}
	if fused == nil {
		return bko.VoteApplicable, nil
	}
	return fused.Ontology.Vote, nil
}

// blameSource prefers the error of a source by itself, which names lines that the user can see.
func blameSource(ctx context.Context, inputs []fusion.Input, options Options, fused error) error {
	for _, input := range inputs {
		if _, err := Compile(ctx, input.Ontology, options); err != nil {
			return err
		}
	}
	return fused
}
