package bko

import (
	"slices"

	"github.com/bko/bko/bkb"
	"github.com/bko/bko/dl"
)

// BySource lists the statements of each source.
func (m *Model) BySource() [][]Ref {
	o := m.ontology
	refs := make([][]Ref, len(o.Sources))
	for kind, count := range [...]int{RuleRef: len(o.Rules), AxiomRef: len(o.Axioms), TableRef: len(o.Tables)} {
		for index := range count {
			ref := NewRef(RefKind(kind), index)
			refs[m.Origin(ref).Source] = append(refs[m.Origin(ref).Source], ref)
		}
	}
	return refs
}

// Subset returns an ontology of just some statements of the model, and of the
// assumptions that AssumptionRefs among them point to. Terms is the table that those are interned in.
func (m *Model) Subset(refs []Ref, terms *dl.Terms, assumed []dl.Atom) *Ontology {
	whole := m.ontology
	o := &Ontology{Terms: terms.Fork(), Sources: whole.Sources, Vote: whole.Vote, Files: whole.Files}
	for _, ref := range refs {
		switch ref.Kind() {
		case RuleRef, EntryRef:
			o.Rules = append(o.Rules, *m.Rule(ref))
		case AxiomRef:
			o.Axioms = append(o.Axioms, *m.Axiom(ref))
		case TableRef:
			o.Tables = append(o.Tables, whole.Tables[ref.Index()])
		case AssumptionRef:
			if a := assumed[ref.Index()]; a.Predicate == dl.SubClassOf {
				o.Axioms = append(o.Axioms, Axiom{Axiom: dl.Axiom{Kind: dl.SubClass, Args: []dl.Term{a.Subject, a.Object}}, Chance: Certain})
			} else {
				o.Rules = append(o.Rules, Rule{Conclusion: a, Chance: Certain, Asserted: a.Predicate == dl.Is})
			}
		}
	}
	o.declared = make([]Entity, terms.Len())
	for t := range o.declared {
		if o.declared[t] = m.Entity(dl.Term(t)) & (UniqueName | DataRole | Datatype); t >= whole.Terms.Len() {
			o.declared[t] = UniqueName
		}
	}
	// Axioms that clash by themselves need someone to clash about.
	o.Declare(o.Terms.Intern(dl.Blank, "someone"), Individual)
	return o
}

// Behind lists, in order, the statements that some S-nodes apply or depend on.
func (d *Distilled) Behind(sNodes []int) []Ref {
	kb := d.BKB
	byHead := map[bkb.Variable][]int{}
	for index := range kb.NumSNodes() {
		if head := kb.SNode(index).Head; head != bkb.Contradiction {
			byHead[kb.Variable(head)] = append(byHead[kb.Variable(head)], index)
		}
	}
	var (
		refs  []Ref
		seen  = map[bkb.Variable]bool{}
		visit func(bkb.Variable)
	)
	tables := map[bkb.Variable]int{}
	for index, table := range kb.Tables() {
		tables[table.Variable] = index
	}
	visit = func(v bkb.Variable) {
		if seen[v] {
			return
		}
		seen[v], sNodes = true, append(sNodes, byHead[v]...)
		if index, ok := tables[v]; ok {
			refs = append(refs, d.Tables[index])
			for _, parent := range kb.Tables()[index].Parents {
				visit(parent)
			}
		}
	}
	sNodes = slices.Clone(sNodes)
	for _, assertion := range d.Asserted {
		refs = append(refs, assertion.Ref)
		visit(kb.Variable(assertion.Node))
	}
	for at := 0; at < len(sNodes); at++ {
		s := kb.SNode(sNodes[at])
		refs = append(refs, d.Instances[sNodes[at]].Ref)
		for _, i := range slices.Concat(s.Tail, s.Unless) {
			visit(kb.Variable(i))
		}
	}
	slices.Sort(refs)
	return slices.DeleteFunc(slices.Compact(refs), func(r Ref) bool { return r == 0 })
}
