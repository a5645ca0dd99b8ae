package obo

import (
	"slices"
	"strings"

	"github.com/bko/bko/dl"
	"github.com/bko/bko/parser/owl/internal/tree"
)

func entityKind(stanzaKind string) string {
	switch stanzaKind {
	case "term":
		return "Class"
	case "typedef":
		return "ObjectProperty"
	case "instance":
		return "NamedIndividual"
	}
	return ""
}

// A statement is a clause that refers to entities.
type statement struct {
	subject    tree.Node // on the line of the clause
	objects    []tree.Node
	qualifiers []qualifier
}

// statement reads a clause of least to most ids, or fails and returns one that does no harm.
func (t *translator) statement(subject tree.Node, c clause, least, most int) statement {
	words, qualifiers, ok := c.words()
	subject.Line = c.line
	s := statement{subject: subject, qualifiers: qualifiers}
	if !ok || len(words) < least || len(words) > most {
		t.failf(c.line, `expected %s after "%s:", then perhaps {name="value"} and a ! comment; found %.80q`,
			[...]string{1: "an id", 2: "two ids"}[least], c.tag, c.value)
		s.objects = slices.Repeat([]tree.Node{subject}, least)
		return s
	}
	for _, w := range words {
		s.objects = append(s.objects, t.name(w.text, c.line))
	}
	return s
}

func (s statement) qualifier(name string) string {
	for _, q := range s.qualifiers {
		if q.name == name {
			return q.value
		}
	}
	return ""
}

func (t *translator) annotations(qualifiers []qualifier, line int) (annotations []tree.Node) {
	for _, q := range qualifiers {
		property := tree.Node{Kind: tree.IRI, Text: oboInOwl + q.name}
		if strings.Contains(q.name, ":") {
			property.Text = t.iri(q.name)
		}
		annotations = append(annotations, tree.New("Annotation", property, tree.Node{Kind: tree.Literal, Text: q.value, Line: line}))
	}
	return annotations
}

func (t *translator) state(s statement, kind string, args ...tree.Node) {
	t.add(tree.Node{Kind: kind, Args: args, Line: s.subject.Line}.Annotated(t.annotations(s.qualifiers, s.subject.Line)))
}

// relate states an axiom between the subject and the one id of a clause.
func (t *translator) relate(kind string, subject tree.Node, c clause) {
	s := t.statement(subject, c, 1, 1)
	t.state(s, kind, s.subject, s.objects[0])
}

func (t *translator) isMetadata(relation tree.Node) bool {
	return t.builder.IsAnnotationProperty(relation.Text)
}

func (t *translator) stanza(s *stanza) {
	subject, kind := t.name(s.id, s.line), entityKind(s.kind)
	if s.kind != "typedef" || expansion(s) == "" {
		// What an obsolete stanza says must not spoil the term that has its id as an alt_id.
		subject.Text = t.iri(s.id)
	}
	family := "Object"
	for id := range s.values("range") {
		if strings.HasPrefix(id, "xsd:") && s.kind == "typedef" {
			kind, family = "DataProperty", "Data"
		}
	}
	isMetadata := s.kind == "typedef" && t.isMetadata(subject)
	if !isMetadata {
		t.add(tree.New("Declaration", tree.New(kind, subject)))
	}
	for _, c := range s.clauses {
		switch {
		case c.tag == "name":
			label := tree.Node{Kind: tree.IRI, Text: dl.RDFS + "label"}
			t.add(tree.New("AnnotationAssertion", label, subject, tree.Node{Kind: tree.Literal, Text: c.text(), Line: c.line}))
		case isMetadata:
		case s.kind == "term":
			t.termClause(subject, c)
		case s.kind == "typedef":
			t.typedefClause(subject, c, family)
		default:
			t.instanceClause(subject, c)
		}
	}
	if s.kind == "term" {
		t.definition(subject, s, "intersection_of", "ObjectIntersectionOf")
		t.definition(subject, s, "union_of", "ObjectUnionOf")
	}
}

func (t *translator) typedefClause(relation tree.Node, c clause, family string) {
	switch c.tag {
	case "domain":
		t.relate(family+"PropertyDomain", relation, c)
	case "range":
		t.relate(family+"PropertyRange", relation, c)
	case "inverse_of":
		t.relate("InverseObjectProperties", relation, c)
	case "equivalent_to":
		t.relate("Equivalent"+family+"Properties", relation, c)
	case "disjoint_from":
		t.relate("Disjoint"+family+"Properties", relation, c)
	case "is_a", "intersection_of":
		if s := t.statement(relation, c, 1, 1); !t.isMetadata(s.objects[0]) {
			t.state(s, "Sub"+family+"PropertyOf", s.subject, s.objects[0])
		}
	case "union_of":
		s := t.statement(relation, c, 1, 1)
		t.state(s, "Sub"+family+"PropertyOf", s.objects[0], s.subject)
	case "transitive_over":
		s := t.statement(relation, c, 1, 1)
		t.state(s, "SubObjectPropertyOf", tree.New("ObjectPropertyChain", s.subject, s.objects[0]), s.subject)
	case "holds_over_chain", "equivalent_to_chain":
		s := t.statement(relation, c, 2, len(c.value))
		t.state(s, "SubObjectPropertyOf", tree.New("ObjectPropertyChain", s.objects...), s.subject)
	default:
		t.characteristic(relation, c, family)
	}
}

func (t *translator) characteristic(relation tree.Node, c clause, family string) {
	name, ok := map[string]string{
		"is_transitive": "Transitive", "is_symmetric": "Symmetric", "is_asymmetric": "Asymmetric", "is_reflexive": "Reflexive",
		"is_irreflexive": "Irreflexive", "is_functional": "Functional", "is_inverse_functional": "InverseFunctional",
	}[c.tag]
	if !ok {
		return
	}
	relation.Line = c.line
	switch words, qualifiers, _ := c.words(); {
	case len(words) == 1 && strings.EqualFold(words[0].text, "true"):
		t.state(statement{subject: relation, qualifiers: qualifiers}, name+family+"Property", relation)
	case len(words) != 1 || !strings.EqualFold(words[0].text, "false"):
		t.failf(c.line, "expected true or false after \"%s:\", found %.60q", c.tag, c.value)
	}
}

func (t *translator) instanceClause(individual tree.Node, c clause) {
	switch c.tag {
	case "instance_of":
		s := t.statement(individual, c, 1, 1)
		t.state(s, "ClassAssertion", s.objects[0], s.subject)
	case "relationship":
		if s := t.statement(individual, c, 2, 2); !t.isMetadata(s.objects[0]) {
			t.state(s, "ObjectPropertyAssertion", s.objects[0], s.subject, s.objects[1])
		}
	case "property_value":
		t.propertyValue(individual, c)
	}
}

// propertyValue states a link or a data value, if the file defines the property as a relation. Otherwise it is an annotation.
func (t *translator) propertyValue(individual tree.Node, c clause) {
	words, qualifiers, ok := c.words()
	if !ok || len(words) < 2 || len(words) > 3 {
		t.failf(c.line, `expected a property and then an id, or "text" and its datatype; found %.80q`, c.value)
		return
	}
	property := t.name(words[0].text, c.line)
	if t.typedefs[property.Text] == nil || t.isMetadata(property) {
		return
	}
	value := tree.Node{Kind: tree.Literal, Text: words[1].text, Line: c.line}
	if len(words) == 3 {
		value.Datatype = t.iri(words[2].text)
	} else if !words[1].quoted {
		value = t.name(words[1].text, c.line)
	}
	individual.Line = c.line
	t.state(statement{subject: individual, qualifiers: qualifiers}, "PropertyAssertion", property, individual, value)
}
