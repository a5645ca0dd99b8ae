package cli

import (
	"context"
	"errors"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/bko/bko/fusion/align"
	"github.com/bko/bko/parser/mapping"
	"github.com/bko/bko/reasoner"
)

type alignFlags struct {
	mappings, prefixes, given []string
	outputs, reviews          []string
	vote                      omissionVote
	top                       int
}

func (a *app) alignCommand() *cobra.Command {
	var f alignFlags
	command := &cobra.Command{
		Use:   "align [ONTOLOGY]... --mappings FILE[=RELIABILITY]...",
		Short: "Weigh uncertain mappings between ontologies, and find the best coherent merge",
		Long: `Weigh mappings against each other and against the ontologies that they join.
Each pair is equivalent, subclass, superclass or unrelated. The result has the
posterior of each reading, and the most probable merges that are coherent.

Mappings may be SSSOM, OAEI alignments or boomer's probability tables. With
several matchers' alignments and no reliabilities, those are learnt.

A decision is "A equivalentTo B", or subClassOf, superClassOf, properSubClassOf,
properSuperClassOf or unrelatedTo, with "not" in front to deny it.`,
		Example: `  bko align examples/align/*.ttl --mappings examples/align/*.sssom.tsv --review review.html
  bko align a.owl b.owl --mappings x.rdf=2 y.rdf=1 --given decisions.tsv -o merged.ttl`,
		PreRunE: func(*cobra.Command, []string) error { return f.check() },
		RunE:    a.job(func(ctx context.Context, args []string) error { return a.runAlign(ctx, &f, args) }),
	}
	flags := command.Flags()
	flags.StringArrayVarP(&f.mappings, "mappings", "m", nil, "read mappings from each `FILE[=RELIABILITY]` that follows")
	flags.StringArrayVar(&f.prefixes, "prefixes", nil, "expand CURIEs by a YAML `FILE` with lines \"prefix: IRI\"")
	flags.StringArrayVar(&f.given, "given", nil, "take a `DECISION` as certain, or a file of them, such as an edited review")
	flags.StringArrayVarP(&f.outputs, "output", "o", nil, "write the best merge to `OUT`: SSSOM (.tsv, or - for standard output) or an ontology (.ttl, .bko)")
	flags.StringArrayVar(&f.reviews, "review", nil, "write the curator's list to `OUT`: .tsv, .csv or .html")
	flags.Var(&f.vote, "vote", "which files vote against a pair that they omit: matchers' alignments, none or all (default matchers)")
	flags.IntVar(&f.top, "top", 3, "list the `K` most probable merges")
	return command
}

func (a *app) runAlign(ctx context.Context, f *alignFlags, args []string) error {
	ontologies, query, err := f.query(args)
	if err != nil {
		return err
	}
	query.Stage = a.progress.stage
	run := func(model *reasoner.Model) error {
		alignment, err := model.Align(ctx, query)
		if err != nil {
			return err
		}
		a.progress.stage("writing")
		if err := a.saveAlignment(ctx, f, alignment); err != nil || slices.Contains(f.destinations(), "-") {
			a.output.Notices(alignment.Notices...)
			return err
		}
		return a.output.Alignment(alignment, len(f.destinations()) > 0)
	}
	if len(ontologies) == 0 && a.workspace != nil {
		return a.workspace.View(func(model *reasoner.Model) error { return run(model.With(a.options)) })
	}
	a.progress.stage("reading")
	model, err := reasoner.Load(ctx, ontologies, a.options)
	if err != nil {
		return err
	}
	return run(model)
}

// query sorts the arguments. A flag takes one value, so the other files after --mappings are told by their content.
func (f *alignFlags) query(args []string) (ontologies []string, query reasoner.AlignQuery, err error) {
	query = reasoner.AlignQuery{PrefixFiles: f.prefixes, Vote: align.Vote(f.vote), Runners: f.top - 1}
	files, err := sourceFiles(slices.Concat(f.mappings, args))
	if err != nil {
		return nil, query, err
	}
	for i, file := range files {
		if i < len(f.mappings) || file.Reliability > 0 || mapping.IsFile(file.Path) {
			query.Mappings = append(query.Mappings, file)
		} else {
			ontologies = append(ontologies, file.Path)
		}
	}
	if len(query.Mappings) == 0 {
		return nil, query, usagef("name at least one file of mappings with --mappings")
	}
	for _, given := range f.given {
		// A statement has spaces, so a lone word is a file even if it is missing.
		if _, err := os.Stat(given); err == nil || len(strings.Fields(given)) == 1 {
			query.DecisionFiles = append(query.DecisionFiles, given)
		} else {
			query.Given = append(query.Given, given)
		}
	}
	return ontologies, query, nil
}

type omissionVote align.Vote

func (*omissionVote) Type() string { return "matchers|none|all" }

func (v *omissionVote) String() string {
	return [...]string{align.VoteMatchers: "", align.VoteListed: "none", align.VoteAll: "all"}[*v]
}

// Set also takes the names that fuse has for the votes in which silence does not count.
func (v *omissionVote) Set(name string) error {
	switch strings.ToLower(name) {
	case "matchers":
		*v = omissionVote(align.VoteMatchers)
	case "none", "applicable", "variable":
		*v = omissionVote(align.VoteListed)
	case "all":
		*v = omissionVote(align.VoteAll)
	default:
		return errors.New("choose one of matchers, none, all")
	}
	return nil
}
