package bko

import (
	"fmt"
	"slices"

	"github.com/bko/bko/bkb"
	"github.com/bko/bko/dl"
	"github.com/bko/bko/dl/datalog"
	"github.com/bko/bko/dl/saturator"
)

// "C subClassOf D" is true where a new member of C is in D or cannot exist, and
// false where it can exist and is not in D.
type subsumption struct {
	written dl.Atom
	truth
}

// A newMember is an individual supposed for a subsumption.
type newMember struct {
	term dl.Term
	// first is the oldest fact that rests on it. A clash of such facts does not
	// rule out a world; it makes impossible true.
	first      datalog.Fact
	impossible bkb.INode
}

// askSubsumptions answers a question about classes, with a piece for each subclass that it can mean.
func (q *inquiry) askSubsumptions(question question) error {
	if len(question.subsumptions) == 0 {
		return nil
	}
	// Superclasses are read off the new member, but only when there is just one.
	for i, a := range question.subsumptions {
		for k, t := range [2]dl.Term{a.Subject, a.Object} {
			if q.Terms.Kind(t) != dl.Variable || k == 1 && i == 0 && len(question.subsumptions) == 1 && !a.Negated {
				continue
			}
			candidates := q.classNames()
			if k == 1 && !a.Negated {
				candidates = q.superclasses(a.Subject, dl.Blank)
			}
			for _, class := range candidates {
				bound := question
				bound.subsumptions = dl.Replace(question.subsumptions, t, class)
				if b := bound.subsumptions[i]; b.Subject == b.Object {
					continue
				}
				if err := q.askSubsumptions(bound); err != nil {
					return err
				}
			}
			return nil
		}
	}

	g := q.newGrounder()
	var parts []subsumption
	for _, a := range question.subsumptions {
		member := g.supposeMember(a)
		if q.Terms.Kind(a.Object) == dl.Variable {
			g.listSuperclasses(question, member, a.Subject)
			return g.finish()
		}
		parts = append(parts, g.subsumption(member, a))
	}
	g.addGoal(question, saturator.Instance{}, parts)
	return g.finish()
}

// addMember supposes a member of a class until end is called. As a Blank it
// obeys every rule, and as a Witness only axioms.
func (q *inquiry) addMember(class dl.Term, kind dl.Kind, tested dl.Term) (member dl.Term, end func()) {
	end = q.saturator.Begin(q.Terms)
	q.supposed++
	member = q.Terms.NewFresh(kind, fmt.Sprint("new", q.supposed))
	q.saturator.Add(saturator.Rule{Head: dl.Member(member, class), Warrant: saturator.Warrant{Warrant: datalog.Warrant{Tag: NewRef(SupposedRef, 0).tag()}}})
	if q.Terms.Kind(tested).IsExpression() {
		q.planCases(dl.Member(member, tested))
	}
	if err := q.model.run(); q.err == nil {
		q.err = err
	}
	q.noteGaps()
	return member, end
}

// superclasses lists the named classes that a new member of a class can be in.
func (q *inquiry) superclasses(class dl.Term, kind dl.Kind) []dl.Term {
	member, end := q.addMember(class, kind, dl.Thing)
	defer end()
	return q.classesOf(member)
}

func (q *inquiry) classesOf(member dl.Term) (classes []dl.Term) {
	for f := range q.facts.Facts(dl.Member(member, dl.None)) {
		if class := q.facts.Atom(f).Object; q.model.isClassName(q.Terms, class) {
			classes = append(classes, class)
		}
	}
	slices.Sort(classes)
	return classes
}

// meetsRestrictions reports whether the axioms can put the classes of an answer where the question wants them.
func (q *inquiry) meetsRestrictions(question question, answer saturator.Instance) bool {
	return !slices.ContainsFunc(question.restrictions, func(a dl.Atom) bool {
		a = answer.Bind(a)
		holds, ok := q.subsumes[a.Positive()]
		if !ok {
			member, end := q.addMember(a.Subject, dl.Witness, a.Object)
			holds = q.Terms.Kind(a.Object) == dl.Variable || q.facts.Find(q.saturator.Condition(dl.Member(member, a.Object))) != 0
			q.subsumes[a.Positive()] = holds
			end()
		}
		return holds == a.Negated
	})
}

// supposeMember adds a new member of a subsumption's subclass, which lasts until the piece is finished.
func (g *grounder) supposeMember(a dl.Atom) newMember {
	member := newMember{first: datalog.Fact(g.facts.Len()), impossible: Never}
	var end func()
	member.term, end = g.addMember(a.Subject, dl.Blank, a.Object)
	g.ends = append(g.ends, end)

	var clashes []datalog.Fact
	for f := range g.facts.Facts(dl.Member(dl.None, dl.Nothing)) {
		if f < member.first {
			break
		}
		if g.saturator.IsClash(g.facts.Atom(f)) {
			clashes = append(clashes, f)
		}
	}
	switch {
	case slices.ContainsFunc(clashes, g.facts.IsCertain) && !g.KeepCertain:
		member.impossible = Always
	case len(clashes) > 0:
		member.impossible = g.junction()
	}
	g.members = append(g.members, member)
	for _, f := range clashes {
		g.saturator.Derivations(f, g.addClash)
	}
	return member
}

func (g *grounder) subsumption(member newMember, a dl.Atom) subsumption {
	in := g.truthOf(g.prepare(dl.Member(member.term, a.Object)))
	v := truth{g.anyOf([]bkb.INode{in.holds}, []bkb.INode{member.impossible}), g.unless(in.fails, member.impossible)}
	if a.Negated {
		v = truth{v.fails, v.holds}
	}
	return subsumption{a, v}
}

// listSuperclasses adds a goal for each class that a new member can be in; if it cannot exist, just for Nothing.
func (g *grounder) listSuperclasses(question question, member newMember, class dl.Term) {
	var superclasses []dl.Term
	if member.impossible != Always {
		superclasses = slices.DeleteFunc(g.classesOf(member.term), func(t dl.Term) bool { return t == class })
	}
	if member.impossible != Never {
		superclasses = append(superclasses, dl.Nothing)
	}
	for _, superclass := range superclasses {
		g.addGoal(question, saturator.Instance{}, []subsumption{g.subsumption(member, dl.Link(class, dl.SubClassOf, superclass))})
	}
}
