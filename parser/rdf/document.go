package rdf

import (
	"github.com/bko/bko/dl"
	"github.com/bko/bko/internal/grow"
)

// A Document is one file's way into a [Store]. Its blank nodes are its own.
type Document struct {
	*Store
	File string // what errors call it
	Base string // the IRI against which it starts to resolve references

	// Prefixes are those that it declares, in order.
	Prefixes []Prefix
	// Ignored are the keys that a JSON-LD context leaves without a meaning.
	Ignored []string

	number int32
}

// A Prefix abbreviates a namespace. Its name has no colon.
type Prefix struct{ Name, Namespace string }

// NewDocument starts another document.
func (s *Store) NewDocument(file, base string) *Document {
	s.documents++
	return &Document{Store: s, File: file, Base: base, number: s.documents}
}

// Blank interns the blank node with this label.
func (d *Document) Blank(label []byte) Node { return d.intern(Blank, d.number, label) }

// HasBlank reports whether the document uses a label.
func (d *Document) HasBlank(label string) bool {
	found, _ := d.find(Blank, d.number, []byte(label))
	return found.node != None
}

// NewBlank returns a blank node that has no label.
func (d *Document) NewBlank() Node { return d.add(node{kind: Blank, qualifier: d.number}) }

// DocumentOf returns which document a blank node is from, counting from 0.
func (s *Store) DocumentOf(blank Node) int { return int(s.nodes[blank].qualifier) - 1 }

// Add adds a triple.
func (d *Document) Add(subject, predicate, object Node, line int) {
	d.Triples = grow.Append(d.Triples, Triple{subject, predicate, object, int32(line)})
}

// Syntax interns a name of the RDF namespace, such as "type".
func (s *Store) Syntax(local string) Node {
	var buffer [64]byte
	return s.IRI(append(append(buffer[:0], dl.RDF...), local...))
}

// A List writes an RDF collection, one member at a time. Its zero value is the empty list.
type List struct{ head, last Node }

// Append adds a member.
func (l *List) Append(d *Document, member Node, line int) {
	cell := d.NewBlank()
	if l.head == None {
		l.head = cell
	} else {
		d.Add(l.last, d.Syntax("rest"), cell, line)
	}
	d.Add(cell, d.Syntax("first"), member, line)
	l.last = cell
}

// Close ends the list, and returns the node that stands for it.
func (l *List) Close(d *Document, line int) Node {
	if l.head == None {
		return d.Syntax("nil")
	}
	d.Add(l.last, d.Syntax("rest"), d.Syntax("nil"), line)
	return l.head
}
