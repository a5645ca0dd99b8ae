package network

import (
	"fmt"
	"iter"
	"strings"

	"github.com/bko/bko/bko"
	"github.com/bko/bko/dl"
)

// A Format is the name of a file format, for messages.
type Format string

// Refuse returns the error that the format cannot hold something.
func (f Format) Refuse(o *bko.Ontology, at bko.Origin, what string, args ...any) error {
	return o.Errorf(at, "%s cannot hold %s; save as .bko instead", f, fmt.Sprintf(what, args...))
}

// Atoms yields the conclusion and the conditions of a rule.
func Atoms(rule *bko.Rule) iter.Seq[dl.Atom] {
	return func(yield func(dl.Atom) bool) {
		more := yield(rule.Conclusion)
		for i := 0; more && i < len(rule.Conditions); i++ {
			more = yield(rule.Conditions[i])
		}
	}
}

// CheckGround returns an error unless o consists of tables and of plain ground rules outside any source.
func CheckGround(o *bko.Ontology, vs *Variables, f Format) error {
	notation := dl.Notation{Terms: o.Terms}
	if len(o.Axioms) > 0 {
		return f.Refuse(o, o.Axioms[0].Origin, "axioms, such as %q, until they are distilled", notation.Axiom(o.Axioms[0].Axiom))
	}
	drawn := map[dl.Term]bool{}
	for _, t := range o.Tables {
		if t.Source != bko.CommonGround {
			return f.Refuse(o, t.Origin, "sources, such as %q", o.Sources[t.Source].Name)
		}
		drawn[t.Variable.Name] = true
	}
	for i := range o.Rules {
		rule := &o.Rules[i]
		if what := obstacle(o, rule); what != "" {
			return f.Refuse(o, rule.Origin, "%s", what)
		}
		if rule.Conclusion.Predicate == dl.Is && !rule.Asserted {
			drawn[rule.Conclusion.Subject] = true
		}
	}
	// An asserted state is the same as one of probability 1 only if nothing else draws its variable.
	asserted := map[dl.Term]dl.Term{}
	for _, rule := range o.Rules {
		if fact := rule.Conclusion; rule.Asserted && fact.Predicate == dl.Is {
			if other, ok := asserted[fact.Subject]; drawn[fact.Subject] || ok && other != fact.Object {
				return f.Refuse(o, rule.Origin, "the fact %q beside other rules for its variable", notation.Atom(fact))
			}
			asserted[fact.Subject] = fact.Object
		}
	}
	return checkNames(o, vs, f)
}

// obstacle describes what keeps a rule from being a plain S-node, if anything does.
func obstacle(o *bko.Ontology, rule *bko.Rule) string {
	notation := dl.Notation{Terms: o.Terms}
	switch {
	case rule.Source != bko.CommonGround:
		return fmt.Sprintf("sources, such as %q", o.Sources[rule.Source].Name)
	case len(rule.Unless) > 0:
		return fmt.Sprintf("the exception \"unless %s\"", notation.Atom(rule.Unless[0]))
	}
	for atom := range Atoms(rule) {
		switch {
		case o.Terms.Kind(atom.Subject) == dl.Variable || o.Terms.Kind(atom.Predicate) == dl.Variable || o.Terms.Kind(atom.Object) == dl.Variable:
			return fmt.Sprintf("rules with ?variables, as in %q, until they are distilled", notation.Atom(atom))
		case atom.Predicate == dl.Is && atom.Negated:
			return fmt.Sprintf("the negated state %q", notation.Atom(atom))
		}
	}
	return ""
}

func checkNames(o *bko.Ontology, vs *Variables, f Format) error {
	for _, v := range vs.List {
		for _, name := range append([]dl.Term{v.Name}, v.States...) {
			if text := o.Terms.Text(name); o.Terms.Kind(name) != dl.Word || strings.ContainsAny(text, "\r\n") {
				return f.Refuse(o, bko.Origin{}, "%q as the name of a variable or state, which must be one line of plain text", text)
			}
		}
	}
	return nil
}
