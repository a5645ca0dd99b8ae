// Package picture draws a Bayesian Knowledge Base in its usual form: I-nodes as
// boxes shaded by probability, and S-nodes as small weighted dots. It lays the
// graph out itself and writes SVG, or leaves the layout to Graphviz and writes DOT.
// All text is written as text, whatever characters it holds.
package picture

import (
	"fmt"
	"slices"
)

// A Picture is a graph of boxes and dots, with the words around it.
type Picture struct {
	Title string
	// Captions go below the title.
	Captions []string
	Boxes    []Box
	Dots     []Dot
	// Keys spell out the rules that dots refer to.
	Keys []Key
	// Notes are what a reader must know to trust the picture, such as that it was cut down.
	Notes []string
}

// A Box is an I-node.
type Box struct {
	Label string
	Kind  Kind
	// Probability is NaN where there is none.
	Probability float64
	// Estimated says that the probability is not exact.
	Estimated bool
	// Asked marks the question, and Best the boxes of the best derivation.
	Asked, Best bool
	Evidence    Evidence
	// LeftOut counts the dots that lead to it but are not in the picture.
	LeftOut int
	// Tooltip is shown under the pointer, after the label.
	Tooltip string
}

// Kind says what a [Box] stands for.
type Kind uint8

// The kinds of box.
const (
	Statement     Kind = iota
	Source             // a state of a source variable
	Contradiction      // the worlds that are left out
)

// Evidence says how a [Box] is known to hold.
type Evidence string

// The kinds of evidence. The zero value is none.
const (
	Given   Evidence = "given"
	Assumed Evidence = "assumed"
)

// A Dot is an S-node: where all of Tail hold and none of Unless, it gives Head
// the probability Weight. Those three index [Picture.Boxes].
type Dot struct {
	Head         int
	Tail, Unless []int
	Weight       float64
	// Key names entries of [Picture.Keys].
	Key string
	// Best marks the dots of the best derivation, and Off those that are always switched off.
	Best, Off bool
	Tooltip   string
}

// A Key is a rule that is written out below the graph.
type Key struct {
	Name, Text string
	// Place says where it was written.
	Place string
}

// boxes lists all that a dot is joined to, its head first.
func (d Dot) boxes() []int { return slices.Concat([]int{d.Head}, d.Tail, d.Unless) }

func (p *Picture) validate() error {
	for index, dot := range p.Dots {
		for _, box := range dot.boxes() {
			if box < 0 || box >= len(p.Boxes) {
				return fmt.Errorf("dot %d is joined to box %d, but the picture has %d boxes", index, box, len(p.Boxes))
			}
		}
	}
	return nil
}
