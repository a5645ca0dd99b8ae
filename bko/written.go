package bko

import (
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/bko/bko/dl"
)

const (
	// rounding is how far above 1 a sum may be and still count as 1.
	rounding = 1e-4
	// maxErrors bounds the problems that one compilation reports.
	maxErrors = 20
	// maxPermuted bounds the variables whose every naming is tried in comparing two rules.
	maxPermuted = 5
)

// writtenRules files the rules by what they say, whatever the order of their
// conditions and the names of their variables.
type writtenRules struct {
	conditions map[string]conditionsID
	rules      map[ruleKey]Ref
	repeats    map[Ref]bool
	// unsummed are the rules whose variables may have been given too much.
	unsummed []ruleKey
}

// A conditionsID stands for a set of conditions; 0 for none.
type conditionsID int32

type ruleKey struct {
	conclusion dl.Atom
	conditions conditionsID
	source     SourceID
}

// checkStatements finds the statements that are ill-formed, repeated, or repeated with another number.
func (m *Model) checkStatements() error {
	m.written = writtenRules{conditions: map[string]conditionsID{"": 0}, rules: map[ruleKey]Ref{}, repeats: map[Ref]bool{}}
	var problems []error
	report := func(err error) {
		if err != nil && len(problems) < maxErrors {
			problems = append(problems, err)
		}
	}
	for ref, rule := range m.Rules() {
		report(m.checkRule(ref, rule))
	}
	axioms := map[string]Ref{}
	for i := range m.ontology.Axioms {
		report(m.checkAxiom(NewRef(AxiomRef, i), axioms))
	}
	return errors.Join(problems...)
}

func (m *Model) checkRule(ref Ref, rule *Rule) error {
	if problem := m.flawOf(rule); problem != "" {
		return m.ontology.Errorf(rule.Origin, "%s", problem)
	}
	if rule.IsCertain() && (rule.Conclusion.Predicate != dl.Is || rule.Asserted) {
		return nil
	}
	key := m.keyOf(rule)
	if earlier, ok := m.written.rules[key]; ok && m.Rule(earlier).IsCertain() == rule.IsCertain() {
		return m.repeat(ref, earlier, rule.Chance, m.Rule(earlier).Chance)
	}
	m.written.rules[key] = ref
	opposite := key
	opposite.conclusion.Negated = !key.conclusion.Negated
	if _, ok := m.written.rules[opposite]; ok || key.conclusion.Predicate == dl.Is {
		m.written.unsummed = append(m.written.unsummed, key)
	}
	return nil
}

func (m *Model) checkAxiom(ref Ref, seen map[string]Ref) error {
	axiom := m.Axiom(ref)
	if problem := m.flawOfAxiom(axiom); problem != "" {
		return m.ontology.Errorf(axiom.Origin, "%s", problem)
	}
	if axiom.IsCertain() {
		return nil
	}
	key := string(binary.LittleEndian.AppendUint32(axiomKey(axiom), uint32(axiom.Source)))
	if earlier, ok := seen[key]; ok {
		return m.repeat(ref, earlier, axiom.Chance, m.Axiom(earlier).Chance)
	}
	seen[key] = ref
	return nil
}

// axiomKey spells what an axiom says as a map key.
func axiomKey(axiom *Axiom) []byte {
	args := axiom.Args
	if slices.Contains([]dl.AxiomKind{dl.EquivalentClasses, dl.DisjointClasses, dl.EquivalentRoles, dl.DisjointRoles, dl.InverseRoles}, axiom.Kind) {
		args = slices.Sorted(slices.Values(args))
	}
	key := []byte{byte(axiom.Kind)}
	for _, t := range append(args[:len(args):len(args)], dl.Term(len(axiom.Body))) {
		key = binary.LittleEndian.AppendUint32(key, uint32(t))
	}
	return appendAtoms(appendAtoms(key, axiom.Body), axiom.Head)
}

func (m *Model) repeat(ref, earlier Ref, chance, earlierChance Chance) error {
	if math.Abs(chance.P-earlierChance.P) > 1e-12*chance.P {
		return m.ontology.Errorf(m.Origin(ref),
			"this gives %g to the statement that %s gives %g; keep one, or put them in two sources and use fuse to weigh them",
			chance.P, m.Position(earlier), earlierChance.P)
	}
	m.written.repeats[ref] = true
	return nil
}

// checkSums scales the numbers that rules with the same conditions give one
// variable if rounding took them above 1, and refuses them if it was more than that.
func (m *Model) checkSums() error {
	var problems []error
	done := map[ruleKey]bool{}
	for _, key := range m.written.unsummed {
		values := []dl.Atom{key.conclusion.Positive(), key.conclusion.Positive().Negation()}
		if variable := key.conclusion.Subject; key.conclusion.Predicate == dl.Is {
			if key.conclusion.Object = dl.None; done[key] {
				continue
			}
			done[key], values = true, nil
			for _, state := range m.States(variable) {
				values = append(values, dl.State(variable, state))
			}
		}
		var refs []Ref
		for _, key.conclusion = range values {
			if ref, ok := m.written.rules[key]; ok {
				refs = append(refs, ref)
			}
		}
		if err := m.checkSum(refs); err != nil && len(problems) < maxErrors {
			problems = append(problems, err)
		}
	}
	m.written.unsummed = nil
	return errors.Join(problems...)
}

func (m *Model) checkSum(refs []Ref) error {
	sum := 0.0
	for _, ref := range refs {
		sum += m.Probability(ref)
	}
	if sum > 1+rounding*(1+1e-9) {
		slices.Sort(refs)
		last := refs[len(refs)-1]
		return m.ontology.Errorf(m.Origin(last),
			"the probabilities of %s under the same conditions sum to %.6g, above 1 (%s); lower them, or put them in separate sources and use fuse",
			m.describeVariable(m.Rule(last).Conclusion), sum, m.Positions(refs))
	}
	for _, ref := range refs {
		if sum > 1+1e-12 {
			m.rescaled[ref] = m.Probability(ref) / sum
		}
	}
	return nil
}

func (m *Model) describeVariable(a dl.Atom) string {
	notation := dl.Notation{Terms: m.ontology.Terms}
	if a.Predicate == dl.Is {
		return notation.Term(a.Subject)
	}
	return notation.Atom(a.Positive()) + " and its negation"
}

// Positions lists where some statements were written, for a message.
func (m *Model) Positions(refs []Ref) string {
	const shown = 8
	var places []string
	for _, ref := range refs {
		if place := m.Position(ref).String(); place != "" && !slices.Contains(places, place) {
			if len(places) == shown {
				return strings.Join(places, ", ") + fmt.Sprintf(" and others, %d in all", len(refs))
			}
			places = append(places, place)
		}
	}
	return strings.Join(places, ", ")
}

func (m *Model) keyOf(rule *Rule) ruleKey {
	terms := m.ontology.Terms
	if m.isPlain(rule) {
		return ruleKey{rule.Conclusion, 0, rule.Source}
	}
	// Variables become negative numbers: those of the conclusion in order, the
	// others in whichever order spells the least key.
	variables := variablesOf(terms, slices.Concat([]dl.Atom{rule.Conclusion}, rule.Conditions, rule.Unless)...)
	fixed := len(variablesOf(terms, rule.Conclusion))
	if len(variables)-fixed > maxPermuted {
		fixed = len(variables)
	}
	var (
		least   string
		renamed = make(binding, len(variables))
	)
	permute(variables, fixed, func() {
		for i, variable := range variables {
			renamed[variable] = dl.Term(-1 - i)
		}
		key := atomSet(renamed.atoms(rule.Conditions))
		if len(rule.Unless) > 0 {
			key += "unless" + atomSet(renamed.atoms(rule.Unless))
		}
		if least == "" || key < least {
			least = key
		}
	})
	id, ok := m.written.conditions[least]
	if !ok {
		id = conditionsID(len(m.written.conditions))
		m.written.conditions[least] = id
	}
	return ruleKey{renamed.atom(rule.Conclusion), id, rule.Source}
}

// permute calls visit with each order of terms[from:].
func permute(terms []dl.Term, from int, visit func()) {
	if from >= len(terms)-1 {
		visit()
		return
	}
	for i := from; i < len(terms); i++ {
		terms[from], terms[i] = terms[i], terms[from]
		permute(terms, from+1, visit)
		terms[from], terms[i] = terms[i], terms[from]
	}
}

// atomSet spells a set of conditions, which it reorders, as a map key. Being a Thing is no condition.
func atomSet(atoms []dl.Atom) string {
	atoms = slices.DeleteFunc(atoms, func(a dl.Atom) bool { return a == dl.Member(a.Subject, dl.Thing) })
	slices.SortFunc(atoms, compareAtoms)
	return string(appendAtoms(make([]byte, 0, 64), slices.Compact(atoms)))
}

func compareAtoms(a, b dl.Atom) int {
	sign := func(a dl.Atom) int {
		if a.Negated {
			return 1
		}
		return 0
	}
	return cmp.Or(cmp.Compare(a.Subject, b.Subject), cmp.Compare(a.Predicate, b.Predicate), cmp.Compare(a.Object, b.Object), sign(a)-sign(b))
}

func appendAtoms(key []byte, atoms []dl.Atom) []byte {
	for _, a := range atoms {
		if a.Negated {
			a.Predicate = -a.Predicate
		}
		for _, t := range [3]dl.Term{a.Subject, a.Predicate, a.Object} {
			key = binary.LittleEndian.AppendUint32(key, uint32(t))
		}
	}
	return key
}
