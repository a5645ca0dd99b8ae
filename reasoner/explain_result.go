package reasoner

import (
	"cmp"
	"encoding/json"
	"strings"

	"github.com/bko/bko/dl"
)

// An Explanation is an answer with its reasons.
type Explanation struct {
	Phrase
	Verdict

	// Derivations make the statement true and Refutations make it false, most probable first.
	Derivations []Derivation `json:"derivations"`
	Refutations []Derivation `json:"refutations"`
	// Unproven says that there may be derivations more probable than those listed.
	Unproven bool `json:"ranking_unproven"`
	// Steps holds the steps of all those derivations, each once and after its premises.
	Steps []Step `json:"steps"`

	// WhyNot is filled where the statement cannot be true.
	WhyNot []Lack `json:"why_not"`
	// Overrides are those among the rules that bear on the answer.
	Overrides []Override `json:"overrides"`

	// Prior is the answer without any evidence, if there is some.
	Prior *Verdict `json:"prior,omitempty"`
	// Influences has an entry for each observation and assumption, the strongest first.
	Influences []Influence `json:"influences"`

	// Sensitivities has the written probabilities that the answer depends on, the strongest first.
	Sensitivities []Sensitivity `json:"sensitivities"`
	// OfFalse says that they are those of False, because the statement is never true.
	OfFalse bool `json:"sensitivities_of_false"`

	// Clashes says where [Circumstances.Contradiction] comes from, the most probable first.
	Clashes       []Clash `json:"clashes"`
	Circumstances `json:"-"`
}

// A Phrase is a statement as text.
type Phrase struct {
	// Statement is in the rule language.
	Statement string `json:"statement"`
	// Label has labels in place of names, and is empty where that changes nothing.
	Label string `json:"label,omitempty"`
}

// Text returns what to show to people.
func (p Phrase) Text() string { return cmp.Or(p.Label, p.Statement) }

// A Verdict holds the numbers of an [Answer].
type Verdict struct {
	True    float64 `json:"true"`
	False   float64 `json:"false"`
	Unknown float64 `json:"unknown"`
	Exact   bool    `json:"exact"`
	// Interval holds True with 99% confidence where that is an estimate.
	Interval *[2]float64 `json:"interval,omitempty"`
}

func verdictOf(a Answer) Verdict {
	verdict := Verdict{True: a.True, False: a.False, Unknown: a.Unknown, Exact: a.Exact}
	if !a.Exact {
		verdict.Interval = &a.Interval
	}
	return verdict
}

// A Derivation is one way for a statement to come about. Derivations overlap,
// so their probabilities need not sum to the answer.
type Derivation struct {
	// Probability is that of the worlds, given the evidence, in which these rules
	// suffice. It can round to 0 where its logarithm does not.
	Probability    float64 `json:"probability"`
	LogProbability float64 `json:"log_probability"`
	Exact          bool    `json:"exact"`
	// Root indexes [Explanation.Steps].
	Root int `json:"root"`
}

// A Step concludes a statement from others.
type Step struct {
	Phrase
	// Rules are the written statements that it applies. Without any it is given, or holds by definition.
	Rules []Citation `json:"rules,omitempty"`
	// Chance is the product of their probabilities.
	Chance float64 `json:"chance"`
	// Premises index [Explanation.Steps].
	Premises []int `json:"premises,omitempty"`
	// Backward says that it goes from a negated conclusion to a negated condition.
	Backward bool `json:"backward,omitempty"`
	// Given says that the statement was observed.
	Given bool `json:"given,omitempty"`
	// Vacuous says that a subsumption holds because its subclass can have no member.
	Vacuous bool `json:"vacuous,omitempty"`
	// Picks are the sources that must be picked for its rules to count.
	Picks []PickedSource `json:"picks,omitempty"`
}

// A PickedSource is a source with the probability that it wins a pick, given the evidence.
type PickedSource struct {
	Source      string  `json:"source"`
	Probability float64 `json:"probability"`
}

// A Lack is a statement that cannot be true, with the rules that come nearest to concluding it.
type Lack struct {
	Phrase
	Nearest []NearMiss `json:"nearest,omitempty"`
	// Rules counts the rules and axioms that could conclude it, where that was looked into.
	Rules int `json:"rules,omitempty"`
	// RuledOut says that rules lead to it, but in no world that is kept.
	RuledOut bool `json:"ruled_out,omitempty"`
}

// A NearMiss is a rule that could conclude a statement, and why it does not.
type NearMiss struct {
	// Rule is nil for the meaning of a class expression.
	Rule     *Citation `json:"rule,omitempty"`
	Backward bool      `json:"backward,omitempty"`
	// Met are the conditions that can be true, and Lacking the others.
	Met     []Phrase `json:"met,omitempty"`
	Lacking []Lack   `json:"lacking,omitempty"`
	// Obstacle says what stops a rule that lacks no condition.
	Obstacle string `json:"obstacle,omitempty"`
}

// An Override is a rule that a more specific one switches off.
type Override struct {
	Rule Citation `json:"rule"`
	By   Citation `json:"by"`
	// Phrase is the conclusion for which that is most probable, of Count in all.
	Phrase
	Probability float64 `json:"probability"`
	Count       int     `json:"count"`
}

// An Influence says how far one piece of evidence moves the answer, beside all the rest of it.
type Influence struct {
	Phrase
	Assumed bool `json:"assumed"`
	// Without is the answer when just this piece is left out. It is nil if there then is none.
	Without *Verdict `json:"without"`
	// Shift is what the piece adds to True, and FalseShift what it adds to False.
	Shift      float64 `json:"shift"`
	FalseShift float64 `json:"false_shift"`
}

// A Sensitivity is the exact derivative of the answer by a written probability.
// Where that is one of a variable's states which sum to 1, the others give way in proportion.
type Sensitivity struct {
	Rule        Citation `json:"rule"`
	Probability float64  `json:"probability"`
	Derivative  float64  `json:"derivative"`
}

// A Clash is a contradiction that happens in some worlds.
type Clash struct {
	// Between are the statements that meet in it.
	Between []Phrase `json:"between"`
	// Probability is that of the worlds in which they do, before any is left out.
	Probability float64 `json:"probability"`
	Exact       bool    `json:"exact"`
	// Count is how many clashes differ from it only in their individuals, itself included.
	Count int `json:"count"`
	// Statements are written ones that can clash. If Minimal is set, no fewer of them can.
	Statements []Citation `json:"statements"`
	Minimal    bool       `json:"minimal"`
}

// MarshalJSON names the circumstances as the result of a query does, and writes no list as null.
func (e Explanation) MarshalJSON() ([]byte, error) {
	type fields Explanation
	e.Derivations, e.Refutations, e.Steps, e.WhyNot = orEmpty(e.Derivations), orEmpty(e.Refutations), orEmpty(e.Steps), orEmpty(e.WhyNot)
	e.Overrides, e.Influences, e.Sensitivities, e.Clashes = orEmpty(e.Overrides), orEmpty(e.Influences), orEmpty(e.Sensitivities), orEmpty(e.Clashes)
	return json.Marshal(struct {
		fields
		Evidence      float64     `json:"evidence_probability"`
		LogEvidence   float64     `json:"log_evidence_probability"`
		Contradiction float64     `json:"contradiction"`
		EvidenceExact bool        `json:"evidence_exact"`
		Assumed       []Statement `json:"assumed"`
		Complete      bool        `json:"complete"`
		Notices       []string    `json:"notices"`
	}{fields(e), e.EvidenceProbability, e.LogEvidenceProbability, e.Contradiction, !e.Estimated, orEmpty(e.Assumed), e.Complete, orEmpty(e.Notices)})
}

func orEmpty[T any](items []T) []T {
	if items == nil {
		return []T{}
	}
	return items
}

// MarshalJSON writes the text, and those of the other fields that are set.
func (c Citation) MarshalJSON() ([]byte, error) {
	return json.Marshal(struct {
		Text    string `json:"text"`
		File    string `json:"file,omitempty"`
		Line    int    `json:"line,omitempty"`
		Source  string `json:"source,omitempty"`
		Assumed bool   `json:"assumed,omitempty"`
	}{c.Text, c.File, c.Line, c.Source, c.Assumed})
}

// phrase words a conjunction. The member that a subsumption supposes is called ?new.
func (q *inquiry) phrase(atoms ...dl.Atom) Phrase {
	var short, labelled []string
	for _, a := range atoms {
		a.Subject, a.Object = q.forPeople(a.Subject), q.forPeople(a.Object)
		text := q.names.short.Atom(a)
		short = append(short, text)
		switch kind := q.names.terms.Kind(a.Object); {
		case a.Predicate == dl.In && !a.Negated && kind >= dl.Some && kind <= dl.Exactly:
			text = q.names.labelled.Term(a.Subject) + " " + q.names.labelled.Term(a.Object)
		case len(q.names.labels) > 0:
			text = q.names.labelled.Atom(a)
		}
		labelled = append(labelled, text)
	}
	phrase := Phrase{strings.Join(short, ", "), strings.Join(labelled, ", ")}
	if phrase.Label == phrase.Statement {
		phrase.Label = ""
	}
	return phrase
}

func (q *inquiry) forPeople(t dl.Term) dl.Term {
	terms := q.names.terms
	if terms.Kind(t) != dl.Blank || terms.Find(dl.Blank, terms.Text(t)) == t {
		return t
	}
	if name := terms.Text(t); name != "new1" {
		return terms.Variable(name)
	}
	return terms.Variable("new")
}
