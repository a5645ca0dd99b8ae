// Package tree maps the structure of OWL 2 onto an [owl.Builder].
//
// A reader turns each axiom into a [Node], a tree shaped and named like the
// functional syntax, and hands it to a [Mapper]. Where a syntax does not say
// whether a property links objects or data, a constructor leaves that word out,
// as in SomeValuesFrom, and the mapper works it out.
package tree

import (
	"strconv"
	"strings"
)

// MaxDepth is how deeply an axiom may nest.
const MaxDepth = 1000

// A Node is a constructor with its arguments, or a leaf.
type Node struct {
	Kind string // the name of the constructor, or a kind of leaf
	Args []Node
	Line int

	Text               string // of a leaf
	Datatype, Language string // of a literal
}

// The kinds of leaf, and the kind of a list in bare parentheses.
const (
	IRI     = "an IRI"
	Word    = "a name"
	Blank   = "an anonymous individual"
	Literal = "a literal"
	Number  = "a number"
	List    = "a list"
)

// New returns a constructor on the line of its last argument.
func New(kind string, args ...Node) Node {
	n := Node{Kind: kind, Args: args}
	if len(args) > 0 {
		n.Line = args[len(args)-1].Line
	}
	return n
}

// Annotated returns an axiom with annotations, which come first among its arguments.
func (n Node) Annotated(annotations []Node) Node {
	if len(annotations) > 0 {
		n.Args = append(annotations[:len(annotations):len(annotations)], n.Args...)
	}
	return n
}

// split separates the annotations of a node from its other arguments.
func (n Node) split() (annotations []Node, plain Node) {
	count := 0
	for count < len(n.Args) && n.Args[count].Kind == "Annotation" {
		count++
	}
	annotations, n.Args = n.Args[:count], n.Args[count:]
	return annotations, n
}

func (n Node) isName() bool { return n.Kind == IRI || n.Kind == Word }

// name returns the name inside an entity such as Class(:Dog), and any other node as it is.
func (n Node) name() Node {
	if _, ok := entityType(n.Kind); ok && len(n.Args) == 1 {
		return n.Args[0]
	}
	return n
}

func (n Node) describe() string {
	if n.Text == "" {
		return n.Kind
	}
	return n.Kind + ", " + strconv.Quote(n.Text)
}

// A family says whether a constructor is about objects or about data.
type family uint8

const (
	either family = iota
	object
	data
)

// constructor takes the word Object or Data out of the kind of a node.
func (n Node) constructor() (string, family) {
	if before, after, found := strings.Cut(n.Kind, "Object"); found {
		return before + after, object
	}
	if before, after, found := strings.Cut(n.Kind, "Data"); found && !strings.HasPrefix(after, "type") {
		return before + after, data
	}
	return n.Kind, either
}
