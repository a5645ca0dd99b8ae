package align

import (
	"slices"

	"github.com/bko/bko/bko"
	"github.com/bko/bko/dl"
)

// Homes says which ontologies an entity belongs to.
//
// Each file is an ontology, unless it holds both ends of a mapping under
// different prefixes: then it is several, told apart by prefix. An entity of no
// file goes by its prefix too, and joins the one file that has others with it.
type Homes struct {
	prefixOf func(dl.Term) string
	files    map[dl.Term][]int32
	// byPrefix has the home of the entities that no file gives one. Files are positive, and mere prefixes negative.
	byPrefix map[string]int32
}

// Members lists the entities that occur in the statements of each file of an ontology.
func Members(o *bko.Ontology) map[dl.Term][]bko.FileID {
	members := map[dl.Term][]bko.FileID{}
	var note func(bko.FileID, ...dl.Term)
	note = func(file bko.FileID, terms ...dl.Term) {
		for _, t := range terms {
			if kind := o.Terms.Kind(t); kind.IsExpression() {
				note(file, o.Terms.Args(t)...)
			} else if kind.IsName() && file > 0 && !slices.Contains(members[t], file) {
				members[t] = append(members[t], file)
			}
		}
	}
	noteAtoms := func(file bko.FileID, atoms ...dl.Atom) {
		for _, a := range atoms {
			note(file, a.Predicate, a.Object)
		}
	}
	for _, axiom := range o.Axioms {
		note(axiom.File, axiom.Args...)
		noteAtoms(axiom.File, slices.Concat(axiom.Body, axiom.Head)...)
	}
	for _, rule := range o.Rules {
		noteAtoms(rule.File, rule.Conclusion)
		noteAtoms(rule.File, rule.Conditions...)
	}
	return members
}

// NewHomes works out homes from the files that each entity occurs in. The prefix of a bare word is empty.
func NewHomes(members map[dl.Term][]bko.FileID, prefixOf func(dl.Term) string, pairs []Pair) *Homes {
	h := &Homes{prefixOf: prefixOf, files: make(map[dl.Term][]int32, len(members)), byPrefix: map[string]int32{}}
	isSeveral := map[bko.FileID]bool{}
	for _, pair := range pairs {
		for _, file := range members[pair.Subject] {
			if slices.Contains(members[pair.Object], file) && prefixOf(pair.Subject) != prefixOf(pair.Object) {
				isSeveral[file] = true
			}
		}
	}
	shared := map[string]bool{}
	for entity, files := range members {
		prefix := prefixOf(entity)
		for _, file := range files {
			if !isSeveral[file] {
				h.files[entity] = append(h.files[entity], int32(file))
				shared[prefix] = shared[prefix] || h.byPrefix[prefix] != 0 && h.byPrefix[prefix] != int32(file)
				h.byPrefix[prefix] = int32(file)
			}
		}
	}
	for prefix, isShared := range shared {
		if isShared {
			delete(h.byPrefix, prefix)
		}
	}
	for entity, files := range members {
		if len(h.files[entity]) < len(files) {
			h.files[entity] = append(h.files[entity], h.ofPrefix(prefixOf(entity)))
		}
	}
	return h
}

func (h *Homes) ofPrefix(prefix string) int32 {
	if h.byPrefix[prefix] == 0 {
		h.byPrefix[prefix] = int32(-1 - len(h.byPrefix))
	}
	return h.byPrefix[prefix]
}

// of returns the homes of an entity. A bare word of no file has none.
func (h *Homes) of(entity dl.Term) []int32 {
	if _, known := h.files[entity]; !known && h.prefixOf(entity) != "" {
		h.files[entity] = []int32{h.ofPrefix(h.prefixOf(entity))}
	}
	return h.files[entity]
}

// between returns the first home of each end of a pair, the lesser first.
func (h *Homes) between(pair Pair) (ends [2]int32) {
	for i, entity := range [2]dl.Term{pair.Subject, pair.Object} {
		if homes := h.of(entity); len(homes) > 0 {
			ends[i] = homes[0]
		}
	}
	slices.Sort(ends[:])
	return ends
}
