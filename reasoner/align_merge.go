package reasoner

import (
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/bko/bko/bko"
	"github.com/bko/bko/dl"
	"github.com/bko/bko/fusion/align"
	"github.com/bko/bko/parser/mapping"
)

// Merged returns the ontologies, with a certain axiom for each mapping of the best merge. It shares their statements.
func (a *Alignment) Merged() *bko.Ontology {
	o := a.names.model.Ontology()
	merged := &bko.Ontology{
		Terms: a.names.terms, Rules: o.Rules, Axioms: slices.Clip(o.Axioms), Tables: o.Tables, Variables: o.Variables,
		Sources: o.Sources, Vote: o.Vote, Files: o.Files, Prefixes: maps.Clone(o.Prefixes), Labels: maps.Clone(o.Labels), Unused: o.Unused,
	}
	for t := range dl.Term(o.Terms.Len()) {
		merged.Declare(t, o.Declared(t))
	}
	for i := range a.Mappings {
		m := &a.Mappings[i]
		for _, t := range [2]dl.Term{m.pair.Subject, m.pair.Object} {
			merged.Declare(t, m.Kind)
			e := a.names.entity(t)
			if e.Label != "" {
				merged.Labels[t] = e.Label
			}
			if prefix, _, _ := strings.Cut(e.Short, ":"); e.IRI != "" && merged.Prefixes[prefix] == "" && e.Short != e.IRI {
				merged.Prefixes[prefix] = a.names.short.Prefixes[prefix]
			}
		}
		if m.Best != align.Unrelated {
			merged.Axioms = append(merged.Axioms, bko.Axiom{Axiom: m.pair.Axiom(m.Best), Chance: bko.Certain})
		}
	}
	return merged
}

// WriteSSSOM writes the mappings of the best merge, each with its posterior as its confidence.
// The notices say what other tools will miss in the file.
func (a *Alignment) WriteSSSOM(w io.Writer) (notices []string, err error) {
	var records []mapping.Record
	var withoutIRI []string
	name := func(e MappedEntity) mapping.Name {
		if e.IRI == "" {
			withoutIRI = append(withoutIRI, e.ID)
		}
		return mapping.Name{ID: e.Short, Label: e.Label}
	}
	for i := range a.Mappings {
		m := &a.Mappings[i]
		if m.Best == align.Unrelated {
			continue
		}
		record := mapping.Record{
			Subject: name(m.Subject), Object: name(m.Object), Kind: m.Kind, Reading: m.Best, Confidence: m.Posterior[m.Best], Curated: m.Allowed.IsSingle(),
		}
		if !m.Exact {
			record.Comment = fmt.Sprintf("the confidence is an estimate; 99%% interval %.4f to %.4f", m.Low[m.Best], m.High[m.Best])
		}
		records = append(records, record)
	}
	if len(withoutIRI) > 0 {
		notices = append(notices, fmt.Sprintf("names such as %s have no IRI, so strict SSSOM readers will refuse the output; declare their prefixes with --prefixes", withoutIRI[0]))
	}
	return notices, mapping.WriteSSSOM(w, records, a.names.short.Prefixes)
}
