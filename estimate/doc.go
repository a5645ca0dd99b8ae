// Package estimate turns counts into probabilities, and keeps track of how
// little or how much they rest on.
//
// A [Proportion] is for two outcomes, a [Dirichlet] for known categories, and a
// [Process] for categories of which more may turn up. Each is no more than its
// counts, so adding a batch to an earlier result, in any order, gives what all
// the data would. [Score] and [SignedRank] judge forecasts.
//
// The models are those of Ceolin, van Hage, Fokkink and Schreiber, "Estimating
// Uncertainty of Categorical Web Data". Package urns has the models for
// redundant extractions, and package chart draws both kinds.
package estimate
