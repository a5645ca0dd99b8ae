package parser

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/agnivade/levenshtein"

	"github.com/bko/bko/bko"
	"github.com/bko/bko/dl"
)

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
			r.notice(rule.Origin, "%s is read as a role; did you mean the keyword `%s`?", quoteName(terms.Text(role)), suspects[role])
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
