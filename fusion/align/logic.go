package align

import (
	"cmp"
	"context"
	"slices"

	"github.com/bko/bko/bko"
	"github.com/bko/bko/dl"
	"github.com/bko/bko/dl/datalog"
	"github.com/bko/bko/dl/saturator"
	"github.com/bko/bko/fusion/align/internal/hierarchy"
	"github.com/bko/bko/fusion/align/internal/horn"
)

// A logic is the certain part of the ontologies, with a node for each class, and
// for each property if any is mapped.
type logic struct {
	*Problem
	axioms       []saturator.Axiom
	rules, facts []saturator.Rule
	uncertain    int
	// isPlain says that the graph holds all that the mappings can change.
	isPlain bool
	// truncated says that the saturator reached a bound on anonymous individuals.
	truncated bool

	graph  hierarchy.Graph
	kinds  []bko.Entity // by node
	nodeOf map[entity]int32
	// arcs has the arc of each edge.
	arcs               []hierarchy.Arc
	isMapped, isBroken []bool // by node; a broken one is unsatisfiable without mappings
	inconsistent       []dl.Term
	// given are the clauses that need no search, since they are about one edge.
	given []horn.Clause
}

type entity struct {
	name dl.Term
	kind bko.Entity
}

// newLogic classifies the ontologies.
func newLogic(ctx context.Context, problem *Problem, maxFacts int) (*logic, error) {
	l := &logic{Problem: problem, nodeOf: map[entity]int32{}}
	l.readStatements()
	l.addNodes()
	l.isPlain = l.hasOnlyHierarchies()
	base, err := l.saturate(ctx, nil, false, maxFacts)
	if err != nil {
		return nil, err
	}
	l.inconsistent = base.clashingIndividuals()
	l.addHierarchy(base)
	l.addDisjointness()
	l.addMappingArcs(base)
	return l, nil
}

func (l *logic) readStatements() {
	o := l.Model.Ontology()
	counts := func(chance bko.Chance, origin bko.Origin) bool {
		certain := chance.IsCertain() && (origin.Source == bko.CommonGround || !l.Model.IsFused())
		if !certain {
			l.uncertain++
		}
		return certain
	}
	for i, axiom := range o.Axioms {
		if counts(axiom.Chance, axiom.Origin) {
			l.axioms = append(l.axioms, saturator.Axiom{Axiom: axiom.Axiom, Warrant: warrantOf(bko.NewRef(bko.AxiomRef, i))})
		}
	}
	for ref, rule := range l.Model.Rules() {
		if !counts(rule.Chance, rule.Origin) || len(rule.Unless) > 0 || rule.Conclusion.Predicate == dl.Is {
			continue
		}
		r := saturator.Rule{Head: rule.Conclusion, Body: rule.Conditions, Warrant: warrantOf(ref), Reversible: true, Universal: true}
		if len(r.Body) == 0 && !l.Model.IsPTA(rule) {
			l.facts = append(l.facts, r)
		} else {
			l.rules = append(l.rules, r)
		}
	}
}

func warrantOf(ref bko.Ref) saturator.Warrant {
	return saturator.Warrant{Warrant: datalog.Warrant{Tag: datalog.Tag(ref)}}
}

func (l *logic) node(name dl.Term, kind bko.Entity) int32 {
	node, known := l.nodeOf[entity{name, kind}]
	if !known {
		node = int32(len(l.kinds))
		l.nodeOf[entity{name, kind}], l.kinds = node, append(l.kinds, kind)
		l.graph.Nodes = append(l.graph.Nodes, hierarchy.Node{Entity: name, Homes: l.Homes.of(name), Group: node})
	}
	return node
}

func (l *logic) addNodes() {
	for m, mapping := range l.Mappings {
		subject, object, edges := l.node(mapping.Subject, mapping.Kind), l.node(mapping.Object, mapping.Kind), horn.EdgesOf(int32(m))
		l.arcs = append(l.arcs, hierarchy.Arc{From: subject, To: object, Edge: edges[0]}, hierarchy.Arc{From: object, To: subject, Edge: edges[1]})
	}
	mapped := len(l.kinds)
	for class := range l.Model.Entities(bko.Class) {
		if l.Model.Entity(class)&bko.Datatype == 0 {
			l.node(class, bko.Class)
		}
	}
	if l.mapsRoles() {
		for role := range l.Model.Entities(bko.Role) {
			l.node(role, max(l.Model.Entity(role)&bko.DataRole, bko.ObjectRole))
		}
	}
	l.isMapped, l.isBroken = make([]bool, len(l.kinds)), make([]bool, len(l.kinds))
	for node := range mapped {
		l.isMapped[node] = true
	}
}

func (l *logic) mapsRoles() bool {
	return slices.ContainsFunc(l.Mappings, func(m Mapping) bool { return m.Kind != bko.Class })
}

// addHierarchy adds an arc from each node to its direct parents, and both ways between it and the first of its equivalents.
func (l *logic) addHierarchy(base *saturation) {
	above := make([][]int32, len(l.kinds))
	for node := range int32(len(above)) {
		if l.isBroken[node] = base.clash(node) != 0; l.isBroken[node] {
			continue
		}
		for other := range base.above(node) {
			if base.subsumption(other, node) == 0 {
				above[node] = append(above[node], other)
			} else {
				l.graph.Nodes[node].Group = min(l.graph.Nodes[node].Group, other)
			}
		}
	}
	link := func(from, to int32) {
		l.graph.Arcs = append(l.graph.Arcs, hierarchy.Arc{From: from, To: to, Edge: horn.None})
	}
	impliedFor := slices.Repeat([]int32{-1}, len(above))
	for node := range int32(len(above)) {
		if first := l.graph.Nodes[node].Group; first != node {
			link(node, first)
			link(first, node)
			continue
		}
		slices.SortFunc(above[node], func(a, b int32) int { return cmp.Or(len(above[b])-len(above[a]), int(a-b)) })
		for _, parent := range above[node] {
			if impliedFor[parent] != node && l.graph.Nodes[parent].Group == parent {
				link(node, parent)
				for _, higher := range above[parent] {
					impliedFor[higher] = node
				}
			}
		}
	}
}

func (l *logic) addDisjointness() {
	for _, axiom := range l.axioms {
		if axiom.Kind != dl.DisjointClasses {
			continue
		}
		var earlier []int32
		for _, class := range axiom.Args {
			if node, ok := l.nodeOf[entity{class, bko.Class}]; ok && !l.isBroken[node] {
				for _, other := range earlier {
					l.graph.Disjoint = append(l.graph.Disjoint, hierarchy.Disjointness{Nodes: [2]int32{other, node}, Statement: int32(axiom.Tag)})
				}
				earlier = append(earlier, node)
			}
		}
	}
}

// addMappingArcs keeps the broken nodes out of the graph: they are below everything, and nothing else may come below them.
func (l *logic) addMappingArcs(base *saturation) {
	for _, arc := range l.arcs {
		switch {
		case l.isBroken[arc.From] || base.subsumption(arc.From, arc.To) != 0:
			l.given = append(l.given, horn.Clause{Head: arc.Edge})
		case l.isBroken[arc.To]:
			l.given = append(l.given, horn.Clause{Body: []horn.Edge{arc.Edge}, Head: horn.None, Harm: horn.Harm{Entity: l.graph.Nodes[arc.From].Entity}})
		}
		if !l.isBroken[arc.From] && !l.isBroken[arc.To] {
			l.graph.Arcs = append(l.graph.Arcs, arc)
		}
	}
}

// unsatisfiable lists the classes and mapped properties that are so without any mapping.
func (l *logic) unsatisfiable() (names []dl.Term) {
	for node, broken := range l.isBroken {
		if broken && l.mustBeSatisfiable(int32(node)) {
			names = append(names, l.graph.Nodes[node].Entity)
		}
	}
	return names
}

func (l *logic) mustBeSatisfiable(node int32) bool {
	return l.kinds[node] == bko.Class || l.isMapped[node]
}

// IsUnique is as in the model.
func (l *logic) IsUnique(individual dl.Term) bool {
	return l.Model.Entity(individual)&bko.UniqueName != 0
}

// IsDataRole is as in the model, or else as the mappings have it.
func (l *logic) IsDataRole(role dl.Term) bool {
	_, isMappedAsData := l.nodeOf[entity{role, bko.DataRole}]
	return isMappedAsData || l.Model.Entity(role)&bko.DataRole != 0
}
