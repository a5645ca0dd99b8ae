package align

import (
	"cmp"
	"slices"
)

// An Opinion is what one row of a file says about a pair.
type Opinion struct {
	Pair
	Prior Distribution
	// Stated is the reading that the row means.
	Stated Reading
}

// A File is the opinions of one party.
type File struct {
	Opinions []Opinion
	// Reliability is positive, or 0 if it is not known. Only ratios matter.
	Reliability float64
	// IsMatcher says that it lists all that a matcher found between the ontologies that it covers.
	IsMatcher bool
}

// Vote says which files vote "unrelated" on a pair that they omit.
type Vote uint8

// The ways to vote.
const (
	VoteMatchers Vote = iota // a matcher's file does, if it has some pair between the same two ontologies
	VoteListed               // none does
	VoteAll                  // every file does
)

// A Candidate is a pair on which some file has an opinion.
type Candidate struct {
	Mapping
	// Rows has, for each opinion on it, the index of its file and its own.
	Rows [][2]int
}

// Trust is the weight of a file's votes.
type Trust struct {
	// Reliability, if Learnt, estimates the share of the file's pairs that are true.
	Reliability float64
	// Recall estimates the share of the true pairs that it lists. It is 0 unless Learnt.
	Recall float64
	Learnt bool
}

// Pool mixes the files' priors for each pair by reliability. Pairs keep the
// order and direction in which they first occur, and a file's rows about one pair count equally.
//
// A reliability that is not known is 1, unless none is known and several files are matchers'. Then they are learnt from how those agree,
// and so is how much the matchers that list a pair count against those that omit it.
func Pool(files []File, homes *Homes, vote Vote) ([]Candidate, []Trust) {
	p := gather(files, homes)
	trust := make([]Trust, len(files))
	for f, file := range files {
		trust[f].Reliability = cmp.Or(file.Reliability, 1)
	}
	if !slices.ContainsFunc(files, func(f File) bool { return f.Reliability > 0 }) {
		p.learn(trust)
	}
	for c := range p.candidates {
		p.mix(c, trust, vote)
	}
	return p.candidates, trust
}

type pool struct {
	files      []File
	homes      *Homes
	candidates []Candidate
	// ballots has, by candidate, one for each file that lists it.
	ballots [][]ballot
	// coverers has, by candidate, the matchers that cover its ontologies.
	coverers [][]int
	// polls has, by candidate, nil or what was learnt about pairs with its votes.
	polls []*poll
}

// A ballot is the sum of one file's different opinions on a pair.
type ballot struct {
	file          int
	prior, stated Distribution
}

func gather(files []File, homes *Homes) *pool {
	p := &pool{files: files, homes: homes}
	index, covering := map[Pair]int{}, map[[2]int32][]int{}
	for f, file := range files {
		seen := map[Opinion]bool{}
		for row, opinion := range file.Opinions {
			if _, reversed := index[opinion.Reversed()]; reversed {
				opinion = Opinion{opinion.Reversed(), opinion.Prior.Reversed(), opinion.Stated.Reversed()}
			}
			c, known := index[opinion.Pair]
			if !known {
				c, index[opinion.Pair] = len(p.candidates), len(p.candidates)
				p.candidates, p.ballots = append(p.candidates, Candidate{Mapping: Mapping{Pair: opinion.Pair}}), append(p.ballots, nil)
			}
			if seen[opinion] {
				continue
			}
			seen[opinion] = true
			p.candidates[c].Rows = append(p.candidates[c].Rows, [2]int{f, row})
			p.cast(c, f, opinion)
			if ends := homes.between(opinion.Pair); file.IsMatcher && !slices.Contains(covering[ends], f) {
				covering[ends] = append(covering[ends], f)
			}
		}
	}
	for _, candidate := range p.candidates {
		p.coverers = append(p.coverers, covering[homes.between(candidate.Pair)])
	}
	p.polls = make([]*poll, len(p.candidates))
	return p
}

func (p *pool) cast(c, file int, opinion Opinion) {
	if p.ballotOf(c, file) == nil {
		p.ballots[c] = append(p.ballots[c], ballot{file: file})
	}
	b := p.ballotOf(c, file)
	b.prior.add(opinion.Prior, 1)
	b.stated[opinion.Stated] += opinion.Prior[opinion.Stated]
}

func (p *pool) ballotOf(c, file int) *ballot {
	if at, found := slices.BinarySearchFunc(p.ballots[c], file, func(b ballot, file int) int { return b.file - file }); found {
		return &p.ballots[c][at]
	}
	return nil
}

func (p *pool) mix(c int, trust []Trust, vote Vote) {
	weights := make([]float64, len(trust))
	for file := range trust {
		weights[file] = trust[file].Reliability
	}
	if p.polls[c] != nil && vote != VoteListed {
		p.polls[c].reweigh(weights)
	}
	var prior, stated Distribution
	for _, b := range p.ballots[c] {
		prior.add(b.prior.Normalised(), weights[b.file])
		stated.add(b.stated, trust[b.file].Reliability/b.prior.Sum())
	}
	silence := Stated(Unrelated, DefaultConfidence)
	if p.polls[c] != nil {
		// A matcher's mistake is often a near miss, such as a class for its parent. To
		// insist that the two are unrelated would count against the true mapping beside it.
		silence = Denied(stated.Likeliest(), DefaultConfidence)
	}
	omits := func(file int) {
		if p.ballotOf(c, file) == nil {
			prior.add(silence, weights[file])
		}
	}
	switch vote {
	case VoteMatchers:
		for _, file := range p.coverers[c] {
			omits(file)
		}
	case VoteAll:
		for file := range p.files {
			omits(file)
		}
	}
	p.candidates[c].Prior, p.candidates[c].Proposed = prior.Normalised(), stated.Likeliest()
}
