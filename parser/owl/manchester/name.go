package manchester

import (
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/bko/bko/dl"
	"github.com/bko/bko/parser/owl"
	"github.com/bko/bko/parser/owl/internal/tree"
)

// names gives their meaning to the names that have no prefix.
type names struct {
	namespace string
	framed    map[string]bool
	labelled  map[string]tree.Node // for an ambiguous label, a node that the mapper refuses
}

func (p *parser) names() names {
	ns := names{framed: map[string]bool{}, labelled: map[string]tree.Node{}}
	ns.namespace, _ = p.Prefixes.Namespace("")
	for _, declaration := range p.declarations {
		entity := declaration.Args[0]
		if name := entity.Args[0]; name.Kind == tree.Word && (entity.Kind != "Datatype" && entity.Kind != "Class" || standardName(name.Text) == "") {
			ns.framed[name.Text] = true
		} else if local, ok := strings.CutPrefix(name.Text, ns.namespace); ok && name.Kind == tree.IRI {
			ns.framed[local] = true
		}
	}
	for _, axiom := range p.axioms {
		if axiom.Kind == "AnnotationAssertion" && owl.IsLabel(axiom.Args[0].Text) {
			entity, label := ns.plain(axiom.Args[1]), axiom.Args[2].Text
			if other, taken := ns.labelled[label]; taken && other.Text != entity.Text {
				entity = tree.Node{Kind: "the label of several entities", Text: label}
			}
			ns.labelled[label] = entity
		}
	}
	return ns
}

// resolve returns a tree with its names in full. It leaves n as it is, since the axioms of a frame share their subject.
func (ns names) resolve(n tree.Node) tree.Node {
	switch n.Kind {
	case tree.Word:
		return ns.word(n)
	case "Variable":
		return n
	}
	args := make([]tree.Node, len(n.Args))
	for i, arg := range n.Args {
		args[i] = ns.resolve(arg)
	}
	if n.Args = args; n.Kind == anyAtom {
		switch {
		case len(args) > 3 || strings.HasPrefix(args[0].Text, owl.SWRLB):
			n.Kind = "BuiltInAtom"
		case len(args) == 3:
			n.Kind = "PropertyAtom"
		default:
			n.Kind = "ClassAtom"
		}
	}
	return n
}

func (ns names) word(n tree.Node) tree.Node {
	if ns.framed[n.Text] {
		return ns.plain(n)
	}
	if iri := standardName(n.Text); iri != "" {
		return tree.Node{Kind: tree.IRI, Text: iri, Line: n.Line}
	}
	if entity, ok := ns.labelled[n.Text]; ok {
		entity.Line = n.Line
		return entity
	}
	return ns.plain(n)
}

func (ns names) plain(n tree.Node) tree.Node {
	switch {
	case n.Kind == tree.Word && ns.namespace != "":
		n.Kind, n.Text = tree.IRI, ns.namespace+n.Text
	case n.Kind == tree.Word:
		n.Text = norm.NFC.String(n.Text)
	}
	return n
}

// standardName returns the IRI of a standard name that may go without its prefix, or "".
func standardName(word string) string {
	switch word {
	case "Thing", "Nothing":
		return dl.OWL + word
	case "integer", "decimal", "float", "string", "int", "double", "boolean", "dateTime":
		return dl.XSD + word
	}
	if _, ok := owl.Builtin(owl.SWRLB+word, make([]dl.Term, 2)); ok {
		return owl.SWRLB + word
	}
	return ""
}
