// Package rdf holds RDF triples, and knows nothing of what they mean.
//
// A [Store] interns the nodes of any number of documents and lists their
// triples in the order read. The subpackages turtle, rdfxml and jsonld each
// read one [Document] into it.
package rdf

import (
	"hash/maphash"
	"strings"

	"github.com/bko/bko/internal/grow"
)

// A Node is an IRI, a blank node or a literal. Nodes of one [Store] are the
// same exactly when they are equal as integers. They count from 1, as first seen.
type Node int32

// None is the absence of a node.
const None Node = 0

// Kind says what a [Node] is.
type Kind uint8

// The kinds of node.
const (
	IRI Kind = iota + 1
	Blank
	Literal
	languageTag
)

// A Triple is one statement, with the line of its object (0 if that is not known).
type Triple struct {
	Subject, Predicate, Object Node
	Line                       int32
}

// A Store holds nodes and triples. A triple that is written twice is listed twice.
type Store struct {
	Triples []Triple

	nodes     []node
	documents int32

	// An open-addressed table and chunks of text take a fraction of the time and
	// memory that a map of strings would.
	slots []slot
	seed  maphash.Seed
	chunk strings.Builder
}

type node struct {
	text string
	// qualifier is the datatype or language tag of a literal, and the document of a blank node.
	qualifier int32
	kind      Kind
}

type slot struct {
	hash uint32
	node Node
}

const chunkSize = 64 << 10

// NewStore returns an empty store.
func NewStore() *Store {
	return &Store{nodes: make([]node, 1, 256), slots: make([]slot, 512), seed: maphash.MakeSeed()}
}

// Len is one more than the greatest node.
func (s *Store) Len() int { return len(s.nodes) }

// Kind returns what n is.
func (s *Store) Kind(n Node) Kind { return s.nodes[n].kind }

// Text returns an IRI, a lexical form, or the label of a blank node if it has one.
func (s *Store) Text(n Node) string { return s.nodes[n].text }

// Datatype returns the datatype of a literal, or "" if none was written.
func (s *Store) Datatype(n Node) string { return s.qualifier(n, IRI) }

// Language returns the language tag of a literal, or "".
func (s *Store) Language(n Node) string { return s.qualifier(n, languageTag) }

func (s *Store) qualifier(n Node, kind Kind) string {
	if literal := s.nodes[n]; literal.kind == Literal && s.nodes[literal.qualifier].kind == kind {
		return s.nodes[literal.qualifier].text
	}
	return ""
}

// IRI interns an IRI. Like the methods for other nodes, it allocates nothing for a known one.
func (s *Store) IRI(iri []byte) Node { return s.intern(IRI, 0, iri) }

// FindIRI returns the node of an IRI, or None if the store does not have it.
func (s *Store) FindIRI(iri string) Node {
	found, _ := s.find(IRI, 0, []byte(iri))
	return found.node
}

// Literal interns a literal. Its datatype may be None.
func (s *Store) Literal(lexical []byte, datatype Node) Node {
	return s.intern(Literal, int32(datatype), lexical)
}

// Tagged interns a string with a language tag.
func (s *Store) Tagged(text, language []byte) Node {
	return s.intern(Literal, int32(s.intern(languageTag, 0, language)), text)
}

func (s *Store) intern(kind Kind, qualifier int32, text []byte) Node {
	found, hash := s.find(kind, qualifier, text)
	if found.node != None {
		return found.node
	}
	n := s.add(node{s.keep(text), qualifier, kind})
	*found = slot{hash, n}
	for 2*len(s.nodes) > len(s.slots) {
		s.grow()
	}
	return n
}

// find returns the slot that holds a node, or the empty one where it belongs.
func (s *Store) find(kind Kind, qualifier int32, text []byte) (*slot, uint32) {
	hash := uint32(maphash.Bytes(s.seed, text)) + uint32(qualifier)*0x9E3779B1
	for i := hash; ; i++ {
		found := &s.slots[i&uint32(len(s.slots)-1)]
		if found.node == None {
			return found, hash
		}
		if found.hash == hash {
			if n := &s.nodes[found.node]; n.kind == kind && n.qualifier == qualifier && n.text == string(text) {
				return found, hash
			}
		}
	}
}

func (s *Store) grow() {
	slots := make([]slot, 2*len(s.slots))
	mask := uint32(len(slots) - 1)
	for _, old := range s.slots {
		if old.node == None {
			continue
		}
		i := old.hash
		for slots[i&mask].node != None {
			i++
		}
		slots[i&mask] = old
	}
	s.slots = slots
}

func (s *Store) add(n node) Node {
	s.nodes = grow.Append(s.nodes, n)
	return Node(len(s.nodes) - 1)
}

// keep copies text into the current chunk.
func (s *Store) keep(text []byte) string {
	if len(text) > chunkSize/16 {
		return string(text)
	}
	if s.chunk.Cap()-s.chunk.Len() < len(text) {
		s.chunk.Reset()
		s.chunk.Grow(chunkSize)
	}
	s.chunk.Write(text)
	return s.chunk.String()[s.chunk.Len()-len(text):]
}
