package reasoner

import (
	"cmp"
	"slices"

	"github.com/bko/bko/bko"
	"github.com/bko/bko/fusion/align"
	"github.com/bko/bko/parser/mapping"
)

// An Alignment answers an [AlignQuery].
type Alignment struct {
	// Mappings has each pair once, in the order and direction in which it first occurs.
	Mappings []WeighedMapping
	// Merges has the best coherent merge and its runners-up. Their changes index Mappings.
	Merges []align.Merge
	// BestProven says that no coherent merge is more probable than the first, and Proven that none is missing from the list.
	Proven, BestProven bool
	Files              []MappingFile
	// Complete is false where axioms of the ontologies were not fully used.
	Complete bool
	Notices  []string
	// Inputs lists every file that was read.
	Inputs []string

	names *mappedNames
}

// A MappingFile is one file of mappings, and the weight of its votes.
type MappingFile struct {
	Name     string
	Format   mapping.Format
	Mappings int
	align.Trust
}

// A MappedEntity is a class or a property.
type MappedEntity struct {
	// ID is its name as a mapping file has it. IRI is empty for a bare word, and Short is a CURIE or that word.
	ID, IRI, Short, Label string
}

// String returns the short name, and then the label if that says more.
func (e MappedEntity) String() string {
	if e.Label == "" || e.Label == e.Short {
		return e.Short
	}
	return e.Short + " (" + e.Label + ")"
}

// A WeighedMapping is what the files say about a pair, and what becomes of that.
type WeighedMapping struct {
	Subject, Object MappedEntity
	Kind            bko.Entity
	// Prior is from before any decision, and Proposed is the reading that the files meant.
	Prior    align.Distribution
	Proposed align.Reading
	// Allowed is [align.AnyReading] unless it was decided.
	Allowed   align.ReadingSet
	Posterior align.Distribution
	// Exact is false for an estimate, which has a 99% interval for each reading from Low to High.
	Exact     bool
	Low, High align.Distribution
	// Best is its reading in the best merge.
	Best align.Reading
	// Supporters are the files that propose what Proposed is, and Dissenters those that list the pair otherwise. They index [Alignment.Files].
	Supporters, Dissenters []int
	// Clash says what would go wrong with its proposed reading, or with that of a rival that it beat.
	Clash string

	pair align.Pair
}

// A MappingStatus says how much a mapping needs a curator, the neediest first.
type MappingStatus uint8

// The statuses.
const (
	MappingRejected MappingStatus = iota // the best merge reads it otherwise than was proposed
	MappingClose                         // it is as proposed, with a posterior below [CloseCall]
	MappingAccepted
	MappingDecided
)

// CloseCall is the posterior that a mapping must reach to be plainly accepted.
const CloseCall = 0.75

func (s MappingStatus) String() string {
	return [...]string{"rejected", "close", "accepted", "decided"}[s]
}

// Status sorts the mapping for a review.
func (m *WeighedMapping) Status() MappingStatus {
	switch {
	case m.Allowed != align.AnyReading:
		return MappingDecided
	case m.Best != m.Proposed:
		return MappingRejected
	case m.Posterior[m.Best] < CloseCall:
		return MappingClose
	}
	return MappingAccepted
}

// Statement returns a reading of the mapping in the words of a decision, with labels.
func (m *WeighedMapping) Statement(r align.Reading) string {
	return m.Subject.String() + " " + mapping.Keyword(r) + " " + m.Object.String()
}

// ForReview returns the mappings by status. Rejected ones with the highest prior come first, and of the others the least sure.
func (a *Alignment) ForReview() []*WeighedMapping {
	order := make([]*WeighedMapping, len(a.Mappings))
	for i := range order {
		order[i] = &a.Mappings[i]
	}
	urgency := func(m *WeighedMapping) float32 { // in single precision, so that rounding does not break ties
		if m.Status() == MappingRejected {
			return float32(m.Prior[m.Proposed])
		}
		return float32(-m.Posterior[m.Best])
	}
	slices.SortStableFunc(order, func(x, y *WeighedMapping) int {
		return cmp.Or(cmp.Compare(x.Status(), y.Status()), cmp.Compare(urgency(y), urgency(x)))
	})
	return order
}

func (a *aligner) describeFiles(files []align.File, trust []align.Trust) {
	for i, set := range a.sets {
		a.result.Files = append(a.result.Files, MappingFile{set.Name, set.Format, len(files[i].Opinions), trust[i]})
	}
}

func (a *aligner) describe(solution *align.Solution, files []align.File) {
	r := a.result
	r.Merges, r.Proven, r.BestProven, r.names = solution.Merges, solution.Proven, solution.BestProven, a.mappedNames
	r.Mappings = make([]WeighedMapping, len(a.candidates))
	for i, c := range a.candidates {
		b := solution.Beliefs[i]
		r.Mappings[i] = WeighedMapping{
			Subject: a.entity(c.Subject), Object: a.entity(c.Object), Kind: c.Kind, pair: c.Pair,
			Prior: c.Prior, Proposed: c.Proposed, Allowed: a.verdicts[i].allowed,
			Posterior: b.Posterior, Exact: b.Exact, Low: b.Low, High: b.High, Best: b.Best,
		}
		r.Mappings[i].Supporters, r.Mappings[i].Dissenters = sidesOn(c, files)
	}
	for i, belief := range solution.Beliefs {
		if belief.Clash != nil {
			r.Mappings[i].Clash = a.clashText(belief.Clash)
		}
	}
}

func sidesOn(c align.Candidate, files []align.File) (supporters, dissenters []int) {
	for _, at := range c.Rows {
		opinion := files[at[0]].Opinions[at[1]]
		if opinion.Subject != c.Subject {
			opinion.Stated = opinion.Stated.Reversed()
		}
		if opinion.Stated == c.Proposed {
			supporters = append(supporters, at[0])
		} else {
			dissenters = append(dissenters, at[0])
		}
	}
	return slices.Compact(supporters), slices.Compact(dissenters)
}
