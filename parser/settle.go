package parser

import (
	"fmt"
	"iter"
	"maps"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/agnivade/levenshtein"

	"github.com/bko/bko/bko"
	"github.com/bko/bko/dl"
)

// settleRoles makes `owns equivalentTo has` an axiom about roles where its names
// are roles, and reports whether it changed any axiom.
func (r *Reader) settleRoles(c *census, axioms []bko.Axiom) (changed bool) {
	var pending []*bko.Axiom
	for i := range axioms {
		if a := &axioms[i]; r.formats[a.File] != otherFormat && mayRelateRoles(r.o.Terms, a.Axiom) {
			pending = append(pending, a)
		}
	}
	for count := -1; count != len(pending); { // one such axiom can show what the next is about
		count = len(pending)
		pending = slices.DeleteFunc(pending, func(a *bko.Axiom) bool {
			if !c.relatesRoles(r.o.Terms, a.Axiom) {
				return false
			}
			a.Kind, changed = roleAxiomKind(a.Kind), true
			for _, role := range a.Args {
				if int(role) < len(c.uses) {
					c.uses[role] |= asRole
				}
			}
			return true
		})
	}
	return changed
}

func roleAxiomKind(kind dl.AxiomKind) dl.AxiomKind {
	switch kind {
	case dl.EquivalentClasses:
		return dl.EquivalentRoles
	case dl.DisjointClasses:
		return dl.DisjointRoles
	}
	return dl.SubRole
}

// settleObjects reads the object of each written link as its role requires:
// in `1 knows 2` it is a name, and in `ann nickname Annie` a string.
func (r *Reader) settleObjects(c *census) {
	s := objectSettler{Reader: r, census: c, doubts: map[dl.Term]*bko.Origin{}}
	for a, origin := range linksOf(r.o) {
		s.settle(a, origin)
	}
	for _, role := range slices.Sorted(maps.Keys(s.doubts)) {
		if origin := s.doubts[role]; origin != nil {
			r.o.Notices = append(r.o.Notices, bko.Remark{Origin: *origin, Message: fmt.Sprintf(
				"the objects of %[1]s are read as numbers, though each is also a name; say which with `objectProperty %[1]s` or `dataProperty %[1]s`",
				quoteName(r.o.Terms.LocalName(role)))})
		}
	}
}

// linksOf yields every atom about a role, with the origin of its statement.
func linksOf(o *bko.Ontology) iter.Seq2[*dl.Atom, bko.Origin] {
	return func(yield func(*dl.Atom, bko.Origin) bool) {
		each := func(atoms []dl.Atom, origin bko.Origin) bool {
			for i := range atoms {
				if atoms[i].IsLink() && !yield(&atoms[i], origin) {
					return false
				}
			}
			return true
		}
		for i := range o.Rules {
			r := &o.Rules[i]
			if r.Conclusion.IsLink() && !yield(&r.Conclusion, r.Origin) || !each(r.Conditions, r.Origin) || !each(r.Unless, r.Origin) {
				return
			}
		}
		for i := range o.Axioms {
			if a := &o.Axioms[i]; !each(a.Body, a.Origin) || !each(a.Head, a.Origin) {
				return
			}
		}
	}
}

type objectSettler struct {
	*Reader
	census *census
	// doubts has a role's first link while all its numbers are names too, and then nil.
	doubts map[dl.Term]*bko.Origin
}

func (s *objectSettler) settle(a *dl.Atom, origin bko.Origin) {
	terms, format := s.o.Terms, s.formats[origin.File]
	kind, text := terms.Kind(a.Object), terms.Text(a.Object)
	switch {
	case format == otherFormat:
	case s.census.takesValues(a.Predicate):
		// A cell has no type of its own, so it takes the role's.
		if datatype := s.census.datatypes[a.Predicate]; format == tableFormat && (kind.IsName() || kind == dl.Literal && datatype != "") {
			if datatype == dl.XSD+"string" {
				text = s.spelling(a.Object, origin)
			}
			a.Object = terms.Literal(text, datatype)
		} else if kind == dl.Word {
			a.Object = terms.Literal(text, dl.XSD+"string")
		}
	case !canBeName(terms, a.Object):
	case s.census.takesIndividuals(a.Predicate):
		a.Object = s.spellOut(terms.Word(s.spelling(a.Object, origin)), asIndividual)
		s.o.Declare(a.Object, bko.UniqueName)
	case s.census.of(a.Predicate)&withValues == 0:
		if first, seen := s.doubts[a.Predicate]; seen && first == nil {
			return
		} else if !isNumeral(text) || s.census.of(terms.Find(dl.Word, text))&asIndividual == 0 {
			s.doubts[a.Predicate] = nil
		} else if !seen {
			s.doubts[a.Predicate] = new(origin)
		}
	}
}

// noticeMisspeltKeywords speaks up about `Dog subClasOf Pet`, which is a well-formed link.
func (r *Reader) noticeMisspeltKeywords(c *census) {
	terms := r.o.Terms
	suspects := map[dl.Term]string{}
	for t, uses := range c.uses {
		if role := dl.Term(t); uses&asRole != 0 && terms.Kind(role) == dl.Word && r.o.Declared(role)&bko.Role == 0 {
			if keyword := similarKeyword(terms.Text(role)); keyword != "" {
				suspects[role] = keyword
			}
		}
	}
	for i := 0; i < len(r.o.Rules) && len(suspects) > 0; i++ {
		rule := &r.o.Rules[i]
		if role := rule.Conclusion.Predicate; suspects[role] != "" && r.formats[rule.File] == ruleFormat {
			r.o.Notices = append(r.o.Notices, bko.Remark{Origin: rule.Origin, Message: fmt.Sprintf(
				"%s is read as a role; did you mean the keyword `%s`?", quoteName(terms.Text(role)), suspects[role])})
			delete(suspects, role)
		}
	}
}

func similarKeyword(role string) string {
	switch role = strings.ToLower(role); role {
	case "a", "is", "isa", "is_a", "instanceof":
		return "in"
	}
	for _, keyword := range [...]string{"subClassOf", "subPropertyOf", "equivalentTo", "disjointWith", "inverseOf", "differentFrom"} {
		if lower := strings.ToLower(keyword); strings.HasPrefix(role, lower[:3]) && len(role) <= len(lower)+2 && levenshtein.ComputeDistance(role, lower) <= 2 {
			return keyword
		}
	}
	return ""
}

// checkLetters finds rules such as P(s in D | s in C) that mean a variable but name
// an individual. The individuals of earlier are known to be meant.
func (r *Reader) checkLetters(earlier *census) (errs []error) {
	var described []bool
	rules := r.o.Rules
	for i := range rules {
		for _, letter := range r.sharedLetters(&rules[i]) {
			if described == nil {
				described = r.describedIndividuals()
			}
			if name := r.o.Terms.Text(letter); !described[letter] && earlier.of(letter)&asIndividual == 0 && len(errs) < MaxErrors {
				errs = append(errs, r.errorAbout(rules[i].Origin, name,
					"%[1]s is read as one individual, about which nothing else is said; write ?%[1]s for a rule about everyone, or add the line `individual %[1]s`", name))
				break
			}
		}
	}
	return errs
}

// sharedLetters returns the one-letter individuals in both the conclusion and a condition of a written rule.
func (r *Reader) sharedLetters(rule *bko.Rule) (letters []dl.Term) {
	if rule.Conditions == nil || r.formats[rule.File] != ruleFormat {
		return nil
	}
	mentions := func(a dl.Atom, t dl.Term) bool {
		return a.Predicate != dl.Is && (a.Subject == t || a.Object == t && a.Predicate != dl.In)
	}
	for _, t := range [...]dl.Term{rule.Conclusion.Subject, rule.Conclusion.Object} {
		text := r.o.Terms.Text(t)
		letter, width := utf8.DecodeRuneInString(text)
		if r.o.Terms.Kind(t) == dl.Word && width == len(text) && unicode.SimpleFold(letter) != letter && mentions(rule.Conclusion, t) &&
			slices.ContainsFunc(rule.Conditions, func(a dl.Atom) bool { return mentions(a, t) }) {
			letters = append(letters, t)
		}
	}
	return letters
}

// describedIndividuals marks the individuals that occur other than as a shared letter.
func (r *Reader) describedIndividuals() []bool {
	known := make([]bool, r.o.Terms.Len())
	var shared []dl.Term
	w := newWalker(r.o.Terms, func(t dl.Term, as use) dl.Term {
		known[t] = known[t] || as == asIndividual && !slices.Contains(shared, t)
		return t
	})
	for i := range r.o.Axioms {
		w.axiom(&r.o.Axioms[i].Axiom)
	}
	for i := range r.o.Rules {
		shared = r.sharedLetters(&r.o.Rules[i])
		w.rule(&r.o.Rules[i])
	}
	for t := range dl.Term(len(known)) {
		known[t] = known[t] || r.o.Declared(t)&bko.Individual != 0
	}
	return known
}
