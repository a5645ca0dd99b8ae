package fusion

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/bko/bko/bko"
	"github.com/bko/bko/dl"
)

// An Input is one party to a merge.
type Input struct {
	Ontology *bko.Ontology
	Name     string
	// Reliability is 0 where none was given.
	Reliability float64
}

// Weight returns the reliability, or where none was given 1 or the sum of those of its own sources.
func (input Input) Weight() (weight float64) {
	if input.Reliability != 0 || len(input.Ontology.Sources) == 1 {
		return cmp.Or(input.Reliability, 1)
	}
	for _, source := range input.Ontology.Sources[1:] {
		weight += source.Reliability
	}
	return weight
}

// Merge returns one ontology in which each input is a source. An input that
// has sources of its own keeps them, and its common ground; if it was given a
// reliability, they share that in their own proportions.
func Merge(inputs []Input, vote bko.Vote) *bko.Ontology {
	merged := bko.NewOntology()
	merged.Vote = vote
	for i, input := range inputs {
		c := copier{from: input.Ontology, to: merged, blankPrefix: fmt.Sprintf("s%d_", i+1), files: bko.FileID(len(merged.Files))}
		c.addSources(input)
		c.copyNames()
		c.copyStatements()
	}
	return merged
}

// A copier moves the statements of one ontology into another.
type copier struct {
	from, to    *bko.Ontology
	blankPrefix string
	files       bko.FileID
	sources     []bko.SourceID // by source of from
	terms       []dl.Term      // by term of from, once copied
}

func (c *copier) addSources(input Input) {
	own := c.from.Sources[1:]
	if len(own) == 0 {
		c.sources = []bko.SourceID{c.addSource(input.Name, input.Weight())}
		return
	}
	scale := input.Weight() / Input{Ontology: c.from}.Weight()
	c.sources = []bko.SourceID{bko.CommonGround}
	for _, source := range own {
		c.sources = append(c.sources, c.addSource(source.Name, source.Reliability*scale))
	}
}

func (c *copier) addSource(name string, reliability float64) bko.SourceID {
	unique := name
	for n := 2; slices.ContainsFunc(c.to.Sources, func(s bko.Source) bool { return s.Name == unique }); n++ {
		unique = fmt.Sprintf("%s_%d", name, n)
	}
	c.to.Sources = append(c.to.Sources, bko.Source{Name: unique, Reliability: reliability})
	return bko.SourceID(len(c.to.Sources) - 1)
}

func (c *copier) copyNames() {
	c.terms = make([]dl.Term, c.from.Terms.Len())
	for t := range dl.Term(len(c.terms)) {
		if entity := c.from.Declared(t); entity != 0 {
			c.to.Declare(c.term(t), entity)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(c.from.Labels)) {
		if _, taken := c.to.Labels[c.term(name)]; !taken {
			c.to.Labels[c.term(name)] = c.from.Labels[name]
		}
	}
	for prefix, namespace := range c.from.Prefixes {
		if _, taken := c.to.Prefixes[prefix]; !taken {
			c.to.Prefixes[prefix] = namespace
		}
	}
	for _, variable := range c.from.Variables {
		c.to.Variables = append(c.to.Variables, c.variable(variable))
	}
}

func (c *copier) copyStatements() {
	from, to := c.from, c.to
	to.Files = append(to.Files, from.Files...)
	for _, rule := range from.Rules {
		rule.Conclusion, rule.Conditions, rule.Unless = c.atom(rule.Conclusion), each(rule.Conditions, c.atom), each(rule.Unless, c.atom)
		rule.Origin = c.origin(rule.Origin)
		to.Rules = append(to.Rules, rule)
	}
	for _, axiom := range from.Axioms {
		axiom.Args, axiom.Body, axiom.Head = each(axiom.Args, c.term), each(axiom.Body, c.atom), each(axiom.Head, c.atom)
		axiom.Origin = c.origin(axiom.Origin)
		to.Axioms = append(to.Axioms, axiom)
	}
	for _, table := range from.Tables {
		table.Variable, table.Parents, table.Origin = c.variable(table.Variable), each(table.Parents, c.variable), c.origin(table.Origin)
		to.Tables = append(to.Tables, table)
	}
	remark := func(r bko.Remark) bko.Remark { return bko.Remark{Origin: c.origin(r.Origin), Message: r.Message} }
	to.Unused, to.Notices = append(to.Unused, each(from.Unused, remark)...), append(to.Notices, each(from.Notices, remark)...)
}

func (c *copier) term(t dl.Term) dl.Term {
	if c.terms[t] == dl.None {
		c.terms[t] = c.to.Terms.Import(c.from.Terms, t, c.blankPrefix)
	}
	return c.terms[t]
}

func (c *copier) atom(a dl.Atom) dl.Atom {
	a.Subject, a.Predicate, a.Object = c.term(a.Subject), c.term(a.Predicate), c.term(a.Object)
	return a
}

func (c *copier) variable(v bko.Variable) bko.Variable {
	return bko.Variable{Name: c.term(v.Name), States: each(v.States, c.term)}
}

func (c *copier) origin(o bko.Origin) bko.Origin {
	if o.File != 0 {
		o.File += c.files
	}
	o.Source = c.sources[o.Source]
	return o
}

func each[T any](items []T, convert func(T) T) (converted []T) {
	for _, item := range items {
		converted = append(converted, convert(item))
	}
	return converted
}
