package main

import (
	"context"
	"fmt"
	"html"
	"io"
	"path/filepath"
	"strings"

	"github.com/bko/bko/bko"
	"github.com/bko/bko/dl"
	"github.com/bko/bko/parser/load"
	"github.com/bko/bko/reasoner"
)

func readText(path string) string {
	file := must(load.Open(path, nil))
	defer file.Close()
	return string(must(io.ReadAll(file)))
}

func (b *bench) ontologies() {
	if !isReady("sh", "-c", "command -v Konclude") {
		return
	}
	header("task", "Konclude", "bko, the same file", "times faster", "bko, the published files")
	var faster ratios
	for _, task := range []struct {
		name, peer string
		own, files []string
	}{
		{"LUBM", "realization", []string{"query", "-q", "?x in ?c"}, []string{corpus("owl/lubm/univ-bench.owl"), corpus("owl/lubm/lubm1-abox.nt.gz")}},
		{"PATO", "classification", []string{"classify"}, []string{corpus("owl/pato/pato-simple.owl")}},
	} {
		same := b.write("ontology.owx", owlXML(must(reasoner.Read(context.Background(), task.files, reasoner.Options{}))))
		own := func(files ...string) process {
			return measure(append(append([]string{b.bko, "--format", "tsv"}, task.own...), files...)...)
		}
		peer, onSame := measure("Konclude", task.peer, "-w", "2", "-i", same, "-o", filepath.Join(b.folder, "out.owx")), own(same)
		row(task.name+" "+task.peer, peer.String(), onSame.String(), faster.add(peer.wall, onSame.wall), own(task.files...).String())
	}
}

// owlXML writes the logic that those two ontologies use in OWL/XML, as Debian's Konclude reads no RDF.
func owlXML(o *bko.Ontology) string {
	w := owlWriter{o.Terms}
	var text strings.Builder
	for _, axiom := range o.Axioms {
		text.WriteString(w.axiom(axiom.Axiom) + "\n")
	}
	for _, rule := range o.Rules {
		switch a := rule.Conclusion; {
		case a.Predicate == dl.In:
			text.WriteString(element("ClassAssertion", w.class(a.Object), w.name("NamedIndividual", a.Subject)) + "\n")
		case o.Terms.Kind(a.Object) == dl.Literal:
			text.WriteString(element("DataPropertyAssertion", w.name("DataProperty", a.Predicate), w.name("NamedIndividual", a.Subject), element("Literal", html.EscapeString(w.Text(a.Object)))) + "\n")
		default:
			text.WriteString(element("ObjectPropertyAssertion", w.role(a.Predicate), w.name("NamedIndividual", a.Subject), w.name("NamedIndividual", a.Object)) + "\n")
		}
	}
	return `<?xml version="1.0"?><Ontology xmlns="` + dl.OWL + `" ontologyIRI="urn:bench">` + text.String() + "</Ontology>"
}

type owlWriter struct{ *dl.Terms }

func element(name string, children ...string) string {
	return "<" + name + ">" + strings.Join(children, "") + "</" + name + ">"
}

func (w owlWriter) name(kind string, t dl.Term) string {
	return fmt.Sprintf(`<%s IRI="%s"/>`, kind, html.EscapeString(w.Text(t)))
}

func (w owlWriter) role(t dl.Term) string { return w.name("ObjectProperty", t) }

func (w owlWriter) class(t dl.Term) string {
	switch args := w.Args(t); w.Kind(t) {
	case dl.IRI:
		return w.name("Class", t)
	case dl.And:
		return element("ObjectIntersectionOf", each(args, w.class)...)
	case dl.Some:
		return element("ObjectSomeValuesFrom", w.role(args[0]), w.class(args[1]))
	}
	panic(fmt.Sprint("no OWL/XML for a class of kind ", w.Kind(t)))
}

func (w owlWriter) axiom(a dl.Axiom) string {
	names := map[dl.AxiomKind]string{
		dl.SubClass: "SubClassOf", dl.EquivalentClasses: "EquivalentClasses", dl.DisjointClasses: "DisjointClasses",
		dl.SubRole: "SubObjectPropertyOf", dl.InverseRoles: "InverseObjectProperties", dl.Transitive: "TransitiveObjectProperty",
		dl.Functional: "FunctionalObjectProperty", dl.InverseFunctional: "InverseFunctionalObjectProperty", dl.Symmetric: "SymmetricObjectProperty", dl.Reflexive: "ReflexiveObjectProperty",
		dl.Domain: "ObjectPropertyDomain", dl.Range: "ObjectPropertyRange",
	}
	switch name := names[a.Kind]; {
	case name == "":
		panic(fmt.Sprint("no OWL/XML for an axiom of kind ", a.Kind))
	case a.Kind == dl.SubRole && len(a.Args) > 2:
		return element(name, element("ObjectPropertyChain", each(a.Args[:len(a.Args)-1], w.role)...), w.role(a.Args[len(a.Args)-1]))
	case a.Kind == dl.Domain || a.Kind == dl.Range:
		return element(name, w.role(a.Args[0]), w.class(a.Args[1]))
	case a.Kind <= dl.DisjointClasses:
		return element(name, each(a.Args, w.class)...)
	default:
		return element(name, each(a.Args, w.role)...)
	}
}

func each(terms []dl.Term, write func(dl.Term) string) (texts []string) {
	for _, t := range terms {
		texts = append(texts, write(t))
	}
	return texts
}
