package owlrdf

import (
	"cmp"
	"slices"
	"sort"

	"github.com/bko/bko/bko"
	"github.com/bko/bko/parser/rdf"
)

// An index finds the triples about a subject.
type index struct {
	triples []rdf.Triple
	// sorted lists the distinct triples by subject, predicate and object;
	// those of the subject n are sorted[starts[n]:starts[n+1]].
	sorted []int32
	starts []int32
	// repeated marks the triples that their file has had before.
	repeated []bool
}

func newIndex(g *Graph) index {
	triples := g.store.Triples
	x := index{triples, make([]int32, len(triples)), make([]int32, g.store.Len()+1), make([]bool, len(triples))}
	for _, t := range triples {
		x.starts[t.Subject]++
	}
	for n := 1; n < len(x.starts); n++ {
		x.starts[n] += x.starts[n-1]
	}
	for i, t := range slices.Backward(triples) {
		x.starts[t.Subject]--
		x.sorted[x.starts[t.Subject]] = int32(i)
	}
	content := func(i int32) int64 { return int64(triples[i].Predicate)<<32 | int64(triples[i].Object) }
	kept := int32(0)
	for n := range g.store.Len() {
		group := x.sorted[x.starts[n]:x.starts[n+1]]
		slices.SortFunc(group, func(i, j int32) int { return cmp.Or(cmp.Compare(content(i), content(j)), cmp.Compare(i, j)) })
		x.starts[n] = kept
		previous := int32(-1)
		for _, i := range group {
			if previous >= 0 && content(i) == content(previous) {
				x.repeated[i] = previous >= g.fileOf(i).start
			} else {
				x.sorted[kept] = i
				kept++
			}
			previous = i
		}
	}
	x.starts[g.store.Len()] = kept
	return x
}

// about returns the triples with a subject.
func (x *index) about(subject rdf.Node) []int32 {
	return x.sorted[x.starts[subject]:x.starts[subject+1]]
}

// find returns the triples with a subject and a predicate.
func (x *index) find(subject, predicate rdf.Node) []int32 {
	group := x.about(subject)
	from := func(p rdf.Node) int {
		return sort.Search(len(group), func(k int) bool { return x.triples[group[k]].Predicate >= p })
	}
	return group[from(predicate):from(predicate+1)]
}

func (x *index) has(subject, predicate rdf.Node) bool { return len(x.find(subject, predicate)) > 0 }

func (x *index) holds(t rdf.Triple) bool {
	_, found := slices.BinarySearchFunc(x.find(t.Subject, t.Predicate), t.Object, func(i int32, object rdf.Node) int {
		return cmp.Compare(x.triples[i].Object, object)
	})
	return found
}

// objects returns the values of a property in the order written.
func (x *index) objects(subject, predicate rdf.Node) (objects []rdf.Node) {
	for _, i := range slices.Sorted(slices.Values(x.find(subject, predicate))) {
		objects = append(objects, x.triples[i].Object)
	}
	return objects
}

func (g *Graph) fileOf(triple int32) *file {
	return &g.files[sort.Search(len(g.files), func(k int) bool { return g.files[k].end > triple })]
}

func (g *Graph) originOf(triple int32) bko.Origin {
	return bko.Origin{File: g.fileOf(triple).id, Line: g.store.Triples[triple].Line}
}
