package jsonld

import (
	"encoding/json"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/bko/bko/dl"
	"github.com/bko/bko/parser/rdf"
)

// A writer adds the triples of an expanded document. The conversion in json-gold
// would not do: its order varies from run to run, it is quadratic in the values
// of a property, and it drops IRIs that do not look like web addresses.
type writer struct {
	doc   *rdf.Document
	lines map[uintptr]int // of node objects, by identity
}

func objects(value any) (found []object) {
	items, _ := value.([]any)
	for _, item := range items {
		if o, ok := item.(object); ok {
			found = append(found, o)
		}
	}
	return found
}

func (w writer) nodes(value any) {
	for _, node := range objects(value) {
		w.value(node, 0)
	}
}

// value adds what a node, list or value object says, and returns its node.
func (w writer) value(o object, line int) rdf.Node {
	if _, isValue := o["@value"]; isValue {
		return w.literal(o)
	}
	if members, isList := o["@list"]; isList {
		var list rdf.List
		for _, member := range objects(members) {
			list.Append(w.doc, w.value(member, line), line)
		}
		return list.Close(w.doc, line)
	}
	return w.node(o, max(line, w.lines[reflect.ValueOf(o).Pointer()]))
}

func (w writer) node(o object, line int) rdf.Node {
	subject := w.resource(o["@id"])
	for _, key := range slices.Sorted(maps.Keys(o)) {
		switch {
		case key == "@type":
			classes, _ := o[key].([]any)
			for _, class := range classes {
				w.doc.Add(subject, w.doc.Syntax("type"), w.resource(class), line)
			}
		case key == "@graph" || key == "@included":
			w.nodes(o[key])
		case key == "@reverse":
			reversed, _ := o[key].(object)
			for _, property := range slices.Sorted(maps.Keys(reversed)) {
				for _, value := range objects(reversed[property]) {
					w.doc.Add(w.value(value, line), w.resource(property), subject, line)
				}
			}
		case !strings.HasPrefix(key, "@"):
			for _, value := range objects(o[key]) {
				w.doc.Add(subject, w.resource(key), w.value(value, line), line)
			}
		}
	}
	return subject
}

func (w writer) resource(id any) rdf.Node {
	text, named := id.(string)
	if !named {
		return w.doc.NewBlank()
	}
	if label, isBlank := strings.CutPrefix(text, "_:"); isBlank {
		return w.doc.Blank([]byte(label))
	}
	return w.doc.IRI([]byte(text))
}

func (w writer) literal(o object) rdf.Node {
	datatype, _ := o["@type"].(string)
	var lexical, native string
	switch value := o["@value"].(type) {
	case string:
		lexical = value
	case bool:
		lexical, native = strconv.FormatBool(value), dl.XSD+"boolean"
	case json.Number:
		lexical, native = number(value)
	}
	switch language, _ := o["@language"].(string); {
	case datatype == "@json":
		text, _ := json.Marshal(o["@value"]) // it came from JSON
		return w.doc.Literal(text, w.doc.Syntax("JSON"))
	case language != "":
		return w.doc.Tagged([]byte(lexical), []byte(language))
	case datatype != "":
		return w.doc.Literal([]byte(lexical), w.doc.IRI([]byte(datatype)))
	case native != "":
		return w.doc.Literal([]byte(lexical), w.doc.IRI([]byte(native)))
	}
	return w.doc.Literal([]byte(lexical), rdf.None)
}

// number follows JSON-LD: a whole number below 1e21 is an integer, however it is written.
func number(n json.Number) (lexical, datatype string) {
	f, _ := n.Float64()
	plain := strconv.FormatFloat(f, 'f', -1, 64)
	switch {
	case f <= -1e21 || f >= 1e21 || strings.Contains(plain, "."):
		return n.String(), dl.XSD + "double"
	case strings.ContainsAny(n.String(), ".eE"):
		return plain, dl.XSD + "integer"
	}
	return n.String(), dl.XSD + "integer"
}
