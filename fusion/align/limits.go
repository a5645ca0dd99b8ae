package align

import "cmp"

const (
	defaultMemory = 4 << 30
	// bytesPerFact allows for an index that is being doubled.
	bytesPerFact = 256
	// patience multiplies the work allowed where an estimate is no way out.
	patience = 16
)

// limits count steps rather than seconds, so that results are the same on any machine. Tests change them to force a method.
type limits struct {
	// maxFacts bounds any saturation, and groundFacts the one in which every edge may be on.
	maxFacts, groundFacts int
	clauseSteps           int
	// clusterEntries bounds the cost of exact inference on one cluster, and allEntries that on all.
	clusterEntries, allEntries float64
	// rankEntries bounds the cost of a cluster, or part of one, that belief revision is asked to rank.
	rankEntries float64
	// searchSteps is for each mapping of a cluster that is searched.
	searchSteps int
	// sampleSteps is shared among the clusters that are sampled.
	sampleSteps int
}

func limitsFor(mappings int, options Options) limits {
	l := limits{
		maxFacts: int(cmp.Or(options.Memory, defaultMemory) / bytesPerFact), groundFacts: 2_000_000,
		clauseSteps:    1e8 + 4000*mappings,
		clusterEntries: 1 << 26, allEntries: 1 << 29, rankEntries: 1 << 20,
		searchSteps: 20_000, sampleSteps: 6e8 + 40_000*mappings,
	}
	if options.ExactOnly {
		l.groundFacts, l.clauseSteps = l.maxFacts, patience*l.clauseSteps
	}
	return l
}
