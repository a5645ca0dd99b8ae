// Package fusion weighs sources that disagree. Nothing is deleted to settle a
// conflict: it becomes probability.
//
// Where several sources have rules for one variable, a source variable picks
// one of them in proportion to reliability, and only its rules count for that
// variable. Different variables pick independently, so one inference can chain
// rules from several sources. Where sources clash through different variables,
// the rules at fault share one pick. Statements outside every source are common
// ground, and always count.
package fusion

import (
	"context"
	"slices"

	"github.com/bko/bko/bkb"
	"github.com/bko/bko/bko"
	"github.com/bko/bko/dl"
)

// Options say how much detail a fusion keeps.
type Options struct {
	// IdleSources is the most sources among which a source variable is kept
	// though it makes no difference to any probability, as they agree for certain.
	// With 0, other source variables may be summed out too.
	IdleSources int
}

// Weigh adds source variables to a BKB that was distilled from a fused model.
// Variables and I-nodes keep their numbers, and the S-nodes their indexes.
func Weigh(ctx context.Context, model *bko.Model, d *bko.Distilled, options Options) error {
	f := &fuser{model: model, d: d, kb: d.BKB, vote: model.Ontology().Vote, options: options, junctions: map[string]bkb.INode{}}
	f.readRules()
	f.linkBackwardSteps()
	f.formVariablePicks()
	if err := f.formClashPicks(ctx); err != nil {
		return err
	}
	f.dropIdlePicks()
	if options.IdleSources == 0 && f.vote == bko.VoteApplicable {
		f.mixPicks()
	}
	return f.rewrite(ctx)
}

type fuser struct {
	model   *bko.Model
	d       *bko.Distilled
	kb      *bkb.BKB // as distilled
	vote    bko.Vote
	options Options

	rules []rule // by S-node
	picks []*pick
	// junctions finds the I-node for a set of conditions under which a source takes part.
	junctions map[string]bkb.INode
}

// A rule is what fusion needs to know of an S-node.
type rule struct {
	source bko.SourceID
	role   ruleRole
	// byVariable and byClash are the picks that must choose its source for it to count.
	byVariable, byClash *pick
	// forward is, for a backward step, the S-node that it reverses, or -1.
	forward int32
	// reversed says that it has a backward step.
	reversed bool
	weight   float64
}

// ruleRole orders rules by how readily they give way in a clash.
type ruleRole uint8

const (
	assertion ruleRole = iota
	terminology
	exclusion
)

// A pick is a source variable in the making.
type pick struct {
	index   int32
	about   dl.Atom
	members []int32 // S-nodes
	// sources are those that it can choose, in order.
	sources  []bko.SourceID
	variable bkb.Variable
}

func (f *fuser) readRules() {
	f.rules = make([]rule, f.kb.NumSNodes())
	for index, from := range f.d.Instances {
		r, head := rule{role: terminology, forward: -1, weight: f.kb.SNode(index).Weight}, f.kb.SNode(index).Head
		// The chance of an axiom, or of an alternative, is no rule for a statement.
		if head == bkb.Contradiction || !f.isChance(head) {
			r.source = f.model.Origin(from.Ref).Source
		}
		if written := f.model.Rule(from.Ref); written != nil && !f.model.IsPTA(written) {
			r.role = assertion
		} else if axiom := f.model.Axiom(from.Ref); f.isClash(head) || axiom != nil && axiom.IsExclusion() {
			r.role = exclusion
		}
		f.rules[index] = r
	}
}

func (f *fuser) meaning(i bkb.INode) bko.Meaning { return f.d.Meanings[f.kb.Variable(i)] }

func (f *fuser) isChance(i bkb.INode) bool {
	kind := f.meaning(i).Kind
	return kind == bko.UncertainAxiom || kind == bko.Draw
}

// isClash also holds of what says that a witness or a new member cannot exist.
func (f *fuser) isClash(head bkb.INode) bool {
	return head == bkb.Contradiction || f.meaning(head).Kind == bko.Junction || f.meaning(head).Atom.Object == dl.Nothing
}

// isCertain reports whether an S-node applies a statement of probability 1.
func (f *fuser) isCertain(index int32) bool {
	return f.model.Probability(f.d.Instances[index].Ref) == 1
}

// votes reports whether an S-node is a source's rule for its variable.
func (f *fuser) votes(index int) bool {
	r := f.rules[index]
	return r.source != bko.CommonGround && r.role != exclusion && f.d.Instances[index].Step == bko.Written && !f.isClash(f.kb.SNode(index).Head)
}

// formVariablePicks gives a pick to each variable for which one has to be made.
func (f *fuser) formVariablePicks() {
	byVariable := make([]*pick, f.kb.NumVariables())
	for index := range f.rules {
		if !f.votes(index) {
			continue
		}
		v := f.kb.Variable(f.kb.SNode(index).Head)
		if byVariable[v] == nil {
			byVariable[v] = &pick{about: f.d.Meanings[v].Atom}
			f.picks = append(f.picks, byVariable[v])
		}
		byVariable[v].members = append(byVariable[v].members, int32(index))
		f.rules[index].byVariable = byVariable[v]
	}
	f.dropPicks(f.isUnanimous)
	if f.vote != bko.VoteApplicable || len(f.picks) == 0 {
		return
	}
	// A certain rule that depends on its own conclusion only keeps things consistent, so it is common ground.
	cycles := f.cycles()
	for _, p := range f.picks {
		p.members = slices.DeleteFunc(p.members, func(index int32) bool {
			common := f.isCertain(index) && slices.ContainsFunc(f.kb.SNode(int(index)).Tail, func(i bkb.INode) bool { return cycles.through(i, p) })
			if common {
				f.rules[index].byVariable = nil
			}
			return common
		})
	}
	f.dropPicks(f.isUnanimous)
}

// isUnanimous reports whether a variable's pick could only ever choose one source.
func (f *fuser) isUnanimous(p *pick) bool {
	p.sources = f.sourcesOf(p.members)
	if f.vote == bko.VoteVariable {
		p.sources = append(p.sources, f.model.SourcesOfPAAs(p.about)...)
		slices.Sort(p.sources)
		p.sources = slices.Compact(p.sources)
	}
	return len(p.members) == 0 || len(p.sources) == 1 && f.vote != bko.VoteAll
}

func (f *fuser) sourcesOf(members []int32) []bko.SourceID {
	sources := make([]bko.SourceID, len(members))
	for i, index := range members {
		sources[i] = f.rules[index].source
	}
	slices.Sort(sources)
	return slices.Compact(sources)
}

// dropIdlePicks drops the picks of variables whose rules all answer to one clash's
// pick already, and unless they are wanted those of sources that agree for certain.
func (f *fuser) dropIdlePicks() {
	f.dropPicks(func(p *pick) bool {
		first := p.members[0]
		if f.rules[first].byVariable != p {
			return false
		}
		if clash := f.rules[first].byClash; clash != nil && all(p.members, func(index int32) bool { return f.rules[index].byClash == clash }) {
			return true
		}
		return len(p.sources) > f.options.IdleSources && f.vote == bko.VoteApplicable && all(p.members, func(index int32) bool {
			s := f.kb.SNode(int(index))
			return f.isCertain(index) && len(s.Unless) == 0 && s.Head == f.kb.SNode(int(first)).Head
		})
	})
}

func (f *fuser) dropPicks(drop func(*pick) bool) {
	f.picks = slices.DeleteFunc(f.picks, func(p *pick) bool {
		if !drop(p) {
			return false
		}
		for _, index := range p.members {
			f.rules[index].byVariable = nil
		}
		return true
	})
}
