// Package align weighs uncertain mappings between ontologies against what the ontologies say.
//
// A mapping between two classes, or two properties, has one of four readings,
// and mappings are independent beforehand. A world is left out if it entails
// another reading than it chose, makes a class unsatisfiable or a mapped
// property empty, or makes two entities of one ontology equivalent.
//
// [Pool] mixes the opinions of several files into priors. [Solve] has the
// saturator work out what the ontologies entail, and turns each way to be
// incoherent into a clause about the mappings. Clusters that share no clause are
// independent. Each becomes a BKB whose contradictions are its clauses, for
// belief updating and revision; one that is too large for that is sampled and
// searched, and its answers say so. If the ontologies have more than hierarchies
// and disjointness, the saturator then checks the merge.
package align

import (
	"errors"
	"fmt"

	"github.com/bko/bko/bkb/update"
	"github.com/bko/bko/bko"
	"github.com/bko/bko/dl"
)

// A Pair is two different entities of one kind.
type Pair struct {
	Subject, Object dl.Term
	Kind            bko.Entity // Class, ObjectRole or DataRole
}

// Reversed returns the pair the other way round.
func (p Pair) Reversed() Pair { return Pair{p.Object, p.Subject, p.Kind} }

// Axiom returns what a reading other than [Unrelated] states about the pair.
func (p Pair) Axiom(r Reading) dl.Axiom {
	below, same := dl.SubClass, dl.EquivalentClasses
	if p.Kind != bko.Class {
		below, same = dl.SubRole, dl.EquivalentRoles
	}
	switch r {
	case Equivalent:
		below = same
	case Superclass:
		p = p.Reversed()
	}
	return dl.Axiom{Kind: below, Args: []dl.Term{p.Subject, p.Object}}
}

// A Mapping is a pair with the prior of its readings, which need not sum to 1.
type Mapping struct {
	Pair
	Prior Distribution
	// Proposed is the reading that its authors meant. If the merge has another, a clash explains why.
	Proposed Reading
}

// A Problem is some mappings, no two about one pair, and the ontologies that they join.
type Problem struct {
	// Model holds the ontologies. Only what is certain in it counts.
	Model *bko.Model
	// Terms is the model's table or a fork of it, and has the mapped entities.
	Terms    *dl.Terms
	Homes    *Homes
	Mappings []Mapping
}

// Options bound the work. The zero value is ready to use.
type Options struct {
	// Options are those of belief updating. Its Progress is not used.
	update.Options
	// Runners is the number of merges wanted after the best.
	Runners int
	// Progress, if not nil, hears what is being done and how much of it. Calls never overlap.
	Progress func(stage string, done, total int)
}

// A Solution answers a [Problem].
type Solution struct {
	Beliefs []Belief // by mapping
	// Merges has the best coherent merge, which has the Best of each belief, and then its runners-up.
	Merges []Merge
	// Proven says that no coherent merge that is left out is more probable than one that is listed.
	// BestProven says so of just the first.
	Proven, BestProven bool
	// Unsatisfiable lists the classes that have no members even without mappings,
	// and Inconsistent the individuals whose facts contradict each other anyway.
	Unsatisfiable, Inconsistent []dl.Term
	// Uncertain counts the statements of the model that took no part, because they are not certain.
	Uncertain int
	// Partial says that the ontologies were too large for the posteriors to heed all of their
	// axioms. They heed the hierarchies and disjointness, and the merges are coherent all the same.
	Partial bool
	// Truncated says that the mappings call for more reasoning about anonymous individuals
	// than the saturator does. As with an axiom beyond its logic, a clash may go unseen.
	Truncated bool
}

// A Belief is what becomes of one mapping.
type Belief struct {
	Posterior Distribution
	// Exact is false for an estimate, which has a 99% interval for each reading from Low to High.
	Exact     bool
	Low, High Distribution
	// Best is the reading in the best merge, which need not be the likeliest alone.
	Best Reading
	// Clash, if not nil, keeps this mapping or a rival from its proposed reading.
	Clash *Clash
}

// A Merge is a reading for each mapping, given by how it differs from the best.
type Merge struct {
	Changes []Choice
	// LogOdds is the logarithm of its probability over that of the best.
	LogOdds float64
	// LogProbability is that of its posterior, if Exact says that it is known.
	LogProbability float64
	Exact          bool
}

// A Choice is one reading of a mapping.
type Choice struct {
	Mapping int
	Reading Reading
}

// A Clash is some readings that cannot hold together.
type Clash struct {
	Choices []Choice
	Kind    ClashKind
	// Entities has two entities for [Entailment] and [Equivalence], and otherwise one.
	Entities [2]dl.Term
	// Statement, if known, is the axiom that leaves the entity no members.
	Statement bko.Ref
}

// ClashKind says what goes wrong in a [Clash].
type ClashKind uint8

// The kinds of clash.
const (
	Entailment       ClashKind = iota // the first entity is below the second, against the last choice
	Equivalence                       // two entities of one ontology become equivalent
	Unsatisfiability                  // a class, property or individual becomes impossible
	Incoherence                       // a mapped entity is unsatisfiable even without mappings
)

// An ImpossibleError reports that the priors of 0 leave no coherent merge.
type ImpossibleError struct {
	// Mappings are those whose priors are to blame.
	Mappings []int
	// Unproven says that a search found no merge, which does not show that there is none.
	Unproven bool
}

func (e *ImpossibleError) Error() string {
	if e.Unproven {
		return "no coherent merge was found"
	}
	return "no merge is coherent"
}

// A TooLargeError reports a cluster that has no exact answer within the limits, where one was demanded.
type TooLargeError struct{ Mappings []int }

func (e *TooLargeError) Error() string {
	return fmt.Sprintf("a cluster of %d mappings is too large to answer exactly", len(e.Mappings))
}

// ErrPartial is returned in place of a [Solution.Partial] one, where an exact answer was demanded.
var ErrPartial = errors.New("the ontologies are too large for exact posteriors that heed all their axioms")
