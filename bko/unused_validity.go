package bko

import (
	"errors"
	"slices"

	"github.com/bko/bko/bkb"
	"github.com/bko/bko/dl"
	"github.com/bko/bko/dl/datalog"
	"github.com/bko/bko/dl/saturator"
)

const (
	// batchSize is how many S-nodes are validated together. Variables are judged
	// one by one, so the BKB of the whole model is never needed.
	batchSize = 2048
	// maxClosedLinks bounds the links of a role whose implied links are worked out to judge them.
	maxClosedLinks = 500
)

// A Violation is some statements whose instances, taken as written, break a condition of a valid BKB.
type Violation struct {
	Kind bkb.ViolationKind
	Refs []Ref
	// Example is one of the Count statements for which they do.
	Example dl.Atom
	Count   int
}

// A validator collects the instances that conclude each variable, and judges those that have several.
type validator struct {
	*inquiry
	audit *Audit
	// applied are the rules with conditions that have an instance.
	applied map[Ref]bool
	// paas are the ground rules with conditions, by variable. They count even if they cannot apply.
	paas  map[dl.Atom][]Ref
	found map[[4]Ref]int

	instances []writtenInstance
	atoms     []dl.Atom
	batch     validationBatch
}

type writtenInstance struct {
	ref                Ref
	conclusion         dl.Atom
	conditions, unless []dl.Atom
}

type validationBatch struct {
	kb        bkb.BKB
	variables map[dl.Atom]bkb.Variable
	sNodes    []writtenInstance
}

func (q *inquiry) newValidator(audit *Audit) *validator {
	return &validator{
		inquiry: q, audit: audit, applied: map[Ref]bool{}, paas: map[dl.Atom][]Ref{}, found: map[[4]Ref]int{},
		batch: validationBatch{variables: map[dl.Atom]bkb.Variable{}},
	}
}

// variableOf leaves out the sign or the state of a statement.
func variableOf(a dl.Atom) dl.Atom {
	if a.Predicate == dl.Is {
		a.Object = dl.None
	}
	return a.Positive()
}

func (v *validator) run() error {
	var variables []dl.Atom
	for ref, rule := range v.model.Rules() {
		if v.isConditionalPAA(rule) {
			variable := variableOf(v.Terms.Plain(rule.Conclusion))
			v.paas[variable], variables = append(v.paas[variable], ref), append(variables, variable)
		}
	}
	judged := v.judgeFacts(1)
	for _, variable := range variables {
		if v.paas[variable] != nil {
			v.judge(variable)
		}
	}
	if v.flush(); len(v.audit.Violations) == 0 {
		v.closeRoles()
		v.judgeFacts(judged)
		v.flush()
	}
	return v.err
}

func (v *validator) isConditionalPAA(rule *Rule) bool {
	return rule != nil && len(rule.Conditions) > 0 && !v.model.IsPTA(rule)
}

// closeRoles has the links worked out that chains and transitivity imply.
func (v *validator) closeRoles() {
	links := 0
	for role := range v.model.Entities(ObjectRole) {
		links += v.facts.Count(dl.Link(dl.None, role, dl.None))
	}
	for role := range v.model.Entities(ObjectRole) {
		if links <= maxClosedLinks {
			v.anyLink(role)
		} else if v.impliesLinks(role) {
			v.audit.Unjudged = true
		}
	}
	if err := v.model.run(); v.err == nil {
		v.err = err
	}
}

// impliesLinks reports whether a role has more links than those that are stated or inherited.
func (v *validator) impliesLinks(role dl.Term) bool {
	defer v.saturator.Begin(v.Terms)()
	return v.saturator.Condition(dl.Link(dl.Nothing, role, dl.Nothing)).Predicate != role
}

// judgeFacts judges the variable of each fact from one on, and returns where it ended.
func (v *validator) judgeFacts(from datalog.Fact) (end datalog.Fact) {
	states := map[dl.Term]bool{}
	for f := from; int(f) < v.facts.Len() && v.err == nil; f++ {
		switch a := v.facts.Atom(f); {
		case a.Object == dl.Thing || a.Predicate == dl.Is && states[a.Subject]:
		case a.Predicate == dl.Is:
			states[a.Subject] = true
			v.judge(variableOf(a))
		case !a.Negated || v.facts.Find(a.Positive()) == 0:
			v.judge(a.Positive())
		}
	}
	return datalog.Fact(v.facts.Len())
}

func (v *validator) judge(variable dl.Atom) {
	v.instances, v.atoms = v.instances[:0], v.atoms[:0]
	if variable.Predicate == dl.Is {
		for _, state := range v.model.States(variable.Subject) {
			v.collect(dl.State(variable.Subject, state))
		}
	} else {
		v.collect(variable)
		v.collect(variable.Negation())
	}
	if refs, ok := v.paas[variable]; ok {
		for _, ref := range refs {
			rule := v.model.Rule(ref)
			cl := clauseOf(v.Terms, ref, rule.Conclusion, rule.Conditions...)
			v.instances = append(v.instances, writtenInstance{ref, cl.conclusion, cl.conditions, rule.Unless})
		}
		delete(v.paas, variable)
	}
	if len(v.instances) < 2 || variable.Object == dl.Nothing || v.isAnonymous(variable) {
		return
	}
	for k, i := range v.instances {
		// A certain statement that is repeated counts once.
		if k == 0 || !v.isRepeat(i, v.instances[k-1]) {
			v.addSNode(i)
		}
	}
	if len(v.batch.sNodes) >= batchSize {
		v.flush()
	}
}

func (v *validator) isAnonymous(a dl.Atom) bool {
	a = v.saturator.Written(a)
	return slices.ContainsFunc([]dl.Term{a.Subject, a.Predicate, a.Object}, func(t dl.Term) bool {
		return v.Terms.Kind(t) == dl.Fresh || v.Terms.Kind(t) == dl.Witness
	})
}

func (v *validator) isRepeat(a, b writtenInstance) bool {
	return a.conclusion == b.conclusion && slices.Equal(a.conditions, b.conditions) && v.weight(a.ref) == 1 && v.weight(b.ref) == 1
}

// weight is 1 for an uncertain axiom too, as its chance is among the conditions of its instances.
func (v *validator) weight(ref Ref) float64 {
	if v.model.Rule(ref) == nil {
		return 1
	}
	return v.model.Probability(ref)
}

func (v *validator) collect(conclusion dl.Atom) {
	f := v.facts.Find(conclusion)
	if f == 0 {
		return
	}
	v.saturator.Derivations(f, func(i saturator.Instance) {
		ref := Ref(i.Tag)
		rule := v.model.Rule(ref)
		if i.Step != saturator.Forward || ref.Kind() == shadowRef || ref.Kind() == TableRef || rule != nil && rule.Asserted {
			return
		}
		if rule != nil && len(rule.Conditions) > 0 && !v.applied[ref] {
			v.applied[ref] = true
		}
		if v.isConditionalPAA(rule) {
			return
		}
		start := len(v.atoms)
		for _, condition := range i.Body {
			v.atoms = append(v.atoms, v.saturator.Written(v.facts.Atom(condition)))
		}
		instance := writtenInstance{ref: ref, conclusion: conclusion, conditions: v.atoms[start:]}
		if rule != nil {
			instance.unless = bindAll(i, rule.Unless)
		}
		v.instances = append(v.instances, instance)
	})
}

func (v *validator) addSNode(i writtenInstance) {
	s := bkb.SNode{Head: v.iNode(i.conclusion), Weight: v.weight(i.ref)}
	for _, a := range i.conditions {
		s.Tail = append(s.Tail, v.iNode(a))
	}
	for _, a := range i.unless {
		s.Unless = append(s.Unless, v.iNode(a))
	}
	if origin := v.model.Origin(i.ref); v.model.isDoubtful(origin) {
		// Only one source is picked, so the rules of different sources never apply together.
		s.Tail = append(s.Tail, v.batch.kb.INode(v.variable(dl.Atom{}, bkb.Categorical, len(v.model.ontology.Sources)), int(origin.Source)))
	}
	v.batch.kb.AddSNode(s)
	v.batch.sNodes = append(v.batch.sNodes, writtenInstance{ref: i.ref, conclusion: i.conclusion})
}

func (v *validator) iNode(a dl.Atom) bkb.INode {
	kb := &v.batch.kb
	switch {
	case a.Predicate == dl.Is && !a.Negated && v.model.variables.has(a):
		return kb.INode(v.variable(variableOf(a), bkb.Categorical, len(v.model.States(a.Subject))), v.model.variables.index[a])
	case a.Negated:
		return kb.False(v.variable(a.Positive(), bkb.Boolean, 2))
	}
	return kb.True(v.variable(a, bkb.Boolean, 2))
}

func (v *validator) variable(key dl.Atom, kind bkb.Kind, states int) bkb.Variable {
	variable, ok := v.batch.variables[key]
	if !ok {
		variable = v.batch.kb.AddUnnamed(kind, states)
		v.batch.variables[key] = variable
	}
	return variable
}

// flush validates the batch and starts another.
func (v *validator) flush() {
	violations, err := v.batch.kb.Validate(v.ctx)
	if errors.Is(err, bkb.ErrEntangled) {
		v.audit.Unjudged = true
	} else if v.err == nil {
		v.err = err
	}
	for _, violation := range violations {
		v.record(violation)
	}
	clear(v.batch.variables)
	v.batch.kb, v.batch.sNodes = bkb.BKB{}, v.batch.sNodes[:0]
}

// record counts a violation with others of the same rules. All plain statements of one kind count as one rule.
func (v *validator) record(violation bkb.Violation) {
	example := v.saturator.Written(v.batch.sNodes[violation.SNodes[0]].conclusion)
	var refs, general []Ref
	for _, index := range violation.SNodes {
		ref := v.batch.sNodes[index].ref
		if rule := v.model.Rule(ref); rule == nil || !v.model.isPlain(rule) {
			general = append(general, ref)
		}
		refs = append(refs, ref)
	}
	if slices.Max(refs) == 0 {
		return // only the meaning of a class expression overlaps, which nobody wrote
	}
	slices.Sort(general)
	key := [4]Ref{Ref(violation.Kind)}
	if copy(key[1:], general); key[1] == 0 {
		key[3] = Ref(max(Topic(example).Predicate, Topic(example).Object))
	}
	at, ok := v.found[key]
	if !ok {
		slices.Sort(refs)
		at, v.found[key] = len(v.audit.Violations), len(v.audit.Violations)
		v.audit.Violations = append(v.audit.Violations, Violation{
			Kind: violation.Kind, Example: example, Refs: slices.DeleteFunc(slices.Compact(refs), func(r Ref) bool { return r == 0 }),
		})
	}
	v.audit.Violations[at].Count++
}
