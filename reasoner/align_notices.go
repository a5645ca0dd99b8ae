package reasoner

import (
	"fmt"
	"slices"
	"strings"

	"github.com/bko/bko/dl"
	"github.com/bko/bko/fusion/align"
)

// noteStrangers guards against a prefix that expands otherwise than the ontologies have it.
func (a *aligner) noteStrangers() {
	for range a.model.compiled.Entities(mappable) {
		if strangers := slices.DeleteFunc(slices.Clone(a.mapped), a.isInModel); len(strangers) > 0 {
			a.notice("%s in no ontology, so no axiom bears on them; if that is a surprise, check the prefixes: %s",
				counted(len(strangers), "mapped entity is", "mapped entities are"), listed(strangers, a.terms.Text))
		}
		return
	}
}

func (a *aligner) noteSolution(s *align.Solution) {
	name := func(t dl.Term) string { return a.entity(t).String() }
	if len(s.Unsatisfiable) > 0 {
		a.notice("the ontologies are already incoherent: %s unsatisfiable without any mapping: %s",
			counted(len(s.Unsatisfiable), "class is", "classes are"), listed(s.Unsatisfiable, name))
	}
	if len(s.Inconsistent) > 0 {
		a.notice("the ontologies are already inconsistent without any mapping, in what they say of %s", listed(s.Inconsistent, name))
	}
	if s.Uncertain > 0 {
		a.notice("%s no part: only what is certain can rule a mapping out", counted(s.Uncertain, "uncertain statement takes", "uncertain statements take"))
	}
	if s.Truncated {
		a.result.Complete = false
		a.notice("together, the mappings call for more reasoning about anonymous individuals than is supported, so a clash may go unseen")
	}
	estimates, stillEquivalent := 0, []int(nil)
	for i := range a.result.Mappings {
		m := &a.result.Mappings[i]
		if !m.Exact {
			estimates++
		}
		if m.Best == align.Equivalent && !m.Allowed.Has(align.Unrelated) && m.Allowed.Has(align.Subclass) != m.Allowed.Has(align.Superclass) {
			stillEquivalent = append(stillEquivalent, i)
		}
	}
	if s.Partial {
		a.notice("the posteriors are estimates without bounds: they heed hierarchies and disjointness, but the other axioms were too many to heed in full; the merges are checked against all of them")
	} else if estimates > 0 {
		a.notice("%s with a 99%% interval: their clusters are too large for exact inference", counted(estimates, "posterior is an estimate", "posteriors are estimates"))
	}
	if !s.BestProven {
		a.notice("the merge is coherent and the best that a search found, but a more probable one may exist")
	}
	if len(stillEquivalent) > 0 {
		a.notice("subClassOf also holds of equivalent classes, as here of %s; write properSubClassOf to rule that out", listed(stillEquivalent, a.pairText))
	}
}

func (a *aligner) clashText(clash *align.Clash) string {
	var claims []string
	for _, choice := range clash.Choices {
		claims = append(claims, a.result.Mappings[choice.Mapping].Statement(choice.Reading))
	}
	first := a.entity(clash.Entities[0]).String()
	switch last := len(claims) - 1; {
	case clash.Kind == align.Incoherence:
		return first + " is already unsatisfiable without any mapping"
	case clash.Kind == align.Equivalence:
		return fmt.Sprintf("%s would make %s and %s equivalent within one ontology", strings.Join(claims, " and "), first, a.entity(clash.Entities[1]))
	case clash.Kind == align.Entailment && last == 0:
		return fmt.Sprintf("the ontologies put %s below %s, against %s", first, a.entity(clash.Entities[1]), claims[last])
	case clash.Kind == align.Entailment:
		return fmt.Sprintf("%s would put %s below %s, against %s", strings.Join(claims[:last], " and "), first, a.entity(clash.Entities[1]), claims[last])
	}
	text := fmt.Sprintf("%s would make %s unsatisfiable", strings.Join(claims, " and "), first)
	if axiom := a.model.compiled.Axiom(clash.Statement); axiom != nil {
		notation := dl.Notation{Terms: a.terms, Name: func(t dl.Term) string { return a.entity(t).Short }}
		text += ", given " + notation.Axiom(axiom.Axiom)
	}
	if clash.Statement != 0 {
		text += fmt.Sprintf(" (%s)", a.model.compiled.Position(clash.Statement))
	}
	return text
}
