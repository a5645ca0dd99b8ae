package obo

import "github.com/bko/bko/parser/owl/internal/tree"

func (t *translator) termClause(class tree.Node, c clause) {
	var kind string
	switch c.tag {
	case "alt_id":
		id, _, _ := cutWord(c.value, "!{")
		alias, o := t.iri(id.text), t.builder.Ontology()
		t.add(tree.New("Declaration", tree.New("Class", tree.Node{Kind: tree.IRI, Text: alias, Line: c.line})))
		if t.name(id.text, c.line).Text == class.Text {
			o.Aliases[o.Terms.IRI(alias)] = o.Terms.IRI(class.Text)
		}
		return
	case "relationship":
		if s := t.statement(class, c, 2, 2); !t.isMetadata(s.objects[0]) {
			t.state(s, "SubClassOf", t.inContext(s), t.restriction(s))
		}
		return
	case "is_a":
		kind = "SubClassOf"
	case "equivalent_to":
		kind = "EquivalentClasses"
	case "disjoint_from":
		kind = "DisjointClasses"
	default:
		return
	}
	s := t.statement(class, c, 1, 1)
	t.state(s, kind, t.inContext(s), s.objects[0])
}

// inContext narrows the subject of a statement by its gci_relation and gci_filler.
func (t *translator) inContext(s statement) tree.Node {
	relation, filler, line := s.qualifier("gci_relation"), s.qualifier("gci_filler"), s.subject.Line
	if relation == "" && filler == "" {
		return s.subject
	}
	if relation == "" || filler == "" {
		t.failf(line, "the qualifiers gci_relation and gci_filler go together")
	}
	return tree.New("ObjectIntersectionOf", s.subject, tree.New("ObjectSomeValuesFrom", t.name(relation, line), t.name(filler, line)))
}

// restriction returns the class that a relation, a term and their qualifiers describe.
func (t *translator) restriction(s statement) tree.Node {
	relation, filler := s.objects[0], s.objects[1]
	if s.qualifier("cardinality") == "0" || s.qualifier("maxCardinality") == "0" {
		return tree.New("ObjectAllValuesFrom", relation, tree.New("ObjectComplementOf", filler))
	}
	var parts []tree.Node
	for _, bound := range [...][2]string{{"cardinality", "Exact"}, {"minCardinality", "Min"}, {"maxCardinality", "Max"}} {
		if count := s.qualifier(bound[0]); count != "" {
			parts = append(parts, tree.New("Object"+bound[1]+"Cardinality", tree.Node{Kind: tree.Number, Text: count, Line: filler.Line}, relation, filler))
		}
	}
	if s.qualifier("all_only") == "true" {
		parts = append(parts, tree.New("ObjectAllValuesFrom", relation, filler))
	}
	if typedef := t.typedefs[relation.Text]; len(parts) == 0 && typedef != nil && typedef.is("is_class_level") {
		return tree.New("ObjectHasValue", relation, filler)
	}
	if len(parts) == 0 || s.qualifier("all_some") == "true" {
		parts = append(parts, tree.New("ObjectSomeValuesFrom", relation, filler))
	}
	return tree.New("ObjectIntersectionOf", parts...)
}

// definition makes a class equivalent to what all its clauses with a tag say together.
func (t *translator) definition(class tree.Node, term *stanza, tag, kind string) {
	whole := statement{subject: class}
	var operands []tree.Node
	for _, c := range term.clauses {
		if c.tag != tag {
			continue
		}
		s := t.statement(class, c, 1, 2)
		if len(s.objects) == 2 && t.isMetadata(s.objects[0]) {
			t.builder.Unused(t.origin(c.line), "the %s of %s rests on a relation that is metadata", tag, term.id)
			return
		}
		if len(s.objects) == 2 {
			s.objects[0] = t.restriction(s)
		}
		operands, whole.qualifiers = append(operands, s.objects[0]), append(whole.qualifiers, s.qualifiers...)
	}
	if len(operands) == 0 {
		return
	}
	if whole.subject.Line = operands[0].Line; len(operands) > 1 {
		t.state(whole, "EquivalentClasses", class, tree.New(kind, operands...))
		return
	}
	// The format forbids a lone clause. One direction holds whatever the others would have been.
	t.builder.Unused(t.origin(whole.subject.Line), "%s has only one %s, which is not a whole definition", term.id, tag)
	if tag == "union_of" {
		class, operands[0] = operands[0], class
	}
	t.state(whole, "SubClassOf", class, operands[0])
}
