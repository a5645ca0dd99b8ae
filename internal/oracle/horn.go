package oracle

import (
	"slices"
	"strings"
)

// Constructs is a set of things that a random Horn ontology may use, beside
// subclass, intersection, `some`, domain, range and subproperty.
type Constructs uint

// The constructs.
const (
	Inverses    Constructs = 1 << iota // inverse roles and symmetry
	Universals                         // `only` on the right
	Chains                             // regular role chains and transitivity
	Functionals                        // functional roles, which are simple
	Disjointness
	Values // `value` on both sides

	AllConstructs Constructs = 1<<iota - 1
)

// RandomHorn returns a case that [Entailment] can judge, and its verdict. The
// same arguments give the same case.
func RandomHorn(seed uint64, allowed Constructs) (Case, []float64) {
	w := newWriter(seed, 0.3)
	w.individuals = w.individuals[:2+w.IntN(2)]
	for {
		c := Case{Model: w.hornModel(allowed)}
		c.Questions = w.hornQuestions(c.Model)
		answers, err := Entailment(c)
		if err == nil && slices.ContainsFunc(answers, func(p float64) bool { return p > sliver && p < 1-sliver }) {
			return c, answers
		}
	}
}

// hornModel tries each template until its text uses only what is allowed.
func (w writer) hornModel(allowed Constructs) Model {
	var parts []string
	add := func(templates []string, count int) {
		for count > 0 {
			if text := w.expand(pick(w, templates)); constructsOf(text)&^allowed == 0 {
				parts, count = append(parts, text), count-1
			}
		}
	}
	add(hornMotifs(), 1+w.IntN(2))
	add(hornOddments(), w.IntN(5))
	return w.model(parts)
}

func constructsOf(text string) (used Constructs) {
	byWord := map[string]Constructs{
		"inverse": Inverses, "inverseOf": Inverses, "symmetric": Inverses, "only": Universals, "o": Chains, "transitive": Chains,
		"functional": Functionals, "disjointWith": Disjointness, "not": Disjointness, "value": Values,
	}
	for _, word := range strings.Fields(strings.ReplaceAll(text, "(", " ")) {
		used |= byWord[word]
	}
	return used
}

// hornQuestions asks for every membership and link, and for two subsumptions.
func (w writer) hornQuestions(m Model) []Question {
	individuals, classes := m.vocabulary()
	roles := keep([]string{"owns", "feeds", "near", "sees"}, func(role string) bool { return strings.Contains(m.String(), role) })
	var questions []Question
	for _, subject := range individuals {
		for _, class := range classes {
			questions = append(questions, Question{Atoms: []Atom{member(subject, class)}})
		}
		for _, role := range roles {
			for _, object := range individuals {
				questions = append(questions, Question{Atoms: []Atom{{Subject: subject, Predicate: role, Object: object}}})
			}
		}
	}
	for range 2 {
		questions = append(questions, w.subsumption(classes)...)
	}
	return questions
}

// hornMotifs returns templates in which a witness matters. The roles $r and $s
// are simple; near lies above them and sees above near, which keeps chains regular.
func hornMotifs() []string {
	const witness = "[$i in $A;P($i in $A) = $p]\n$A subClassOf $r some $B\n"
	return []string{
		witness + `[$B subClassOf $C;$r range $C;$A subClassOf $r only $C;$B subClassOf $C and ($s some $A)]
		$r some [$C;($B and $C)] [subClassOf;subClassOf;equivalentTo] $D`,
		witness + `$B subClassOf [$r;$s] some [$A;$B;$C]
		[$r subPropertyOf $s;]
		[$r;$s] some ([$r;$s] some [$A;$B;$C]) subClassOf $D`,
		witness + `[$B subClassOf inverse $r only $C;inverse $r some $A subClassOf $C;$r inverseOf $s;symmetric $r]
		[$r some $C;$r some ($s some $A);$r some ($r some $A)] subClassOf $D`,
		witness + `$B subClassOf [$r;$s;inverse $r;near] some $C
		[$r subPropertyOf near
		transitive near;$r o [$s;$r;near;inverse $r] subPropertyOf near]
		[near some $C subClassOf $D;$A subClassOf near only $D;$C subClassOf inverse near only $D]
		[near some ($C and $D) subClassOf $E;]`,
		witness + `functional [$r;$r;$s]
		[$r subPropertyOf $s;]
		[$i [$r;$s] $j;P($i $r $j) = $p;$A subClassOf [$r;$s] some $C;$A subClassOf $r value $j]
		[$r some ($B and $C) subClassOf $D;$j in $C;$B disjointWith $C]`,
		witness + `functional inverse $r
		$B subClassOf inverse $r some [$C;($C and ($s value $j))]`,
		witness + `[$B subClassOf $s value $j;$B subClassOf inverse $s value $j]
		[$r o $s subPropertyOf near;inverse $s some $B subClassOf $C;$s range $C;$r some ($s value $j) subClassOf $C;functional [;inverse] $s]
		[P($j in $D) = $p;P($j $s $k) = $p]
		[$r some ($s some $D) subClassOf $E;]`,
		witness + `[$r range $C;$A subClassOf $r only $C;$D subClassOf $r only $C]
		[$B disjointWith $C;$B subClassOf not $C;$r some $C subClassOf not $D]
		[P($i in $D) = $p;]`,
	}
}

func hornOddments() []string {
	const role = "[$r;$r;$s;near;sees;inverse $r]"
	return []string{
		"[$i in $A;P($i in $A) = $p]",
		"[$i [$r;near] [$j;$j;$i];P($i [$r;near] $j) = $p]",
		"$A [subClassOf;subClassOf;disjointWith] $B",
		"$A and $B subClassOf $C",
		"$A subClassOf " + role + " [some;some;only] [$A;$B;$B;($B and $C);($s some $C)]",
		role + " some [$A;$B] subClassOf $B",
		"$A equivalentTo $B and ($r some $C)",
		"[$r;near] [domain;range] [$A;$A;$s some $A]",
		"[$r subPropertyOf [$s;inverse $s;near];near subPropertyOf sees;$r inverseOf $s;symmetric [$r;near]]",
		"[transitive [near;sees];[$r o $s;$r o near;near o $r] subPropertyOf [near;sees];sees o $r subPropertyOf sees]",
		"functional [$r;$r;inverse $r]",
		"[$A subClassOf $r value $i;$r value $i subClassOf $A]",
	}
}
