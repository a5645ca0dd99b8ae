// Package reasoner answers questions about probabilistic ontologies.
//
// [Load] reads files of any supported format into a [Model], and [Parse] does
// the same for rule-language text. A model is compiled once, and can then be
// asked any number of questions, from several goroutines at once:
//
//	model, err := reasoner.Load(ctx, []string{"pets.bko"}, reasoner.Options{})
//	result, err := model.Query(ctx, reasoner.Query{
//		Questions: []string{"?x in Pet"},
//		Evidence:  reasoner.Evidence{Given: []string{"rex in Calm"}},
//	})
//
// Knowledge may be incomplete, so an [Answer] has three numbers that sum to 1:
// true, false and unknown. It is exact, or labelled as an estimate.
//
// Problems in the input are errors that can be shown to the user as they are.
// Those with a place in a file are a [*bko.Error], several of them joined by
// [errors.Join]. A model that contradicts itself gives a [*ClashError], and
// impossible evidence an [*EvidenceError].
package reasoner
