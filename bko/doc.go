// Package bko holds Bayesian Knowledge-driven Ontologies and distils them into
// Bayesian Knowledge Bases.
//
// An [Ontology] lists what was written: probabilistic assertional axioms (PAAs),
// probabilistic terminological axioms (PTAs), and description-logic axioms that
// may be uncertain. [Compile] checks it and saturates it into a [Model].
// [Model.Distil] then instantiates just the rules that bear on a [Request] and
// returns them as a BKB, in which statements are I-nodes and rule instances
// S-nodes. What is certain stays out of it.
//
// Two conventions keep a written number from being changed by its neighbours.
// Rules with the same conditions and exclusive conclusions are alternatives,
// and share one draw. A PTA is switched off wherever a more specific rule applies.
package bko
