package bko

import (
	"slices"

	"github.com/bko/bko/dl"
	"github.com/bko/bko/dl/datalog"
	"github.com/bko/bko/dl/saturator"
)

// rivalries indexes the uncertain instances about the individuals met so far.
type rivalries struct {
	contenders map[contenderKey][]*contender
	// indexed holds the facts whose instances are among the contenders.
	indexed map[datalog.Fact]bool
	scanned map[dl.Term]bool
	// kinds lists, for an individual and a draw, the kinds of statement made of it.
	kinds map[fieldKey][]dl.Atom
}

// A drawKey is what instances must share to be alternatives.
type drawKey struct {
	source     SourceID
	conditions string
}

type fieldKey struct {
	drawKey
	individual dl.Term
}

// A contenderKey files instances under their conclusion. A link is also filed
// with each of its ends left open, and with its role left open.
type contenderKey struct {
	drawKey
	pattern dl.Atom
}

// A contender is an uncertain rule instance that may have rivals.
type contender struct {
	ref      Ref
	key      drawKey
	instance saturator.Instance
	state    contenderState
}

type contenderState uint8

const (
	undecided contenderState = iota
	independent
	drawn
)

func (g *grounder) mayHaveRivals(conclusion dl.Atom) bool {
	return conclusion.Predicate != dl.Is && conclusion.Predicate != dl.SameAs && g.saturator.HasClashes() && g.saturator.MayClash(conclusion)
}

func drawKeyOf(rule *Rule, i saturator.Instance) drawKey {
	if len(rule.Conditions) == 0 {
		return drawKey{source: rule.Source}
	}
	return drawKey{rule.Source, atomSet(bindAll(i, rule.Conditions))}
}

// isDrawn reports whether an instance is one of some alternatives, which then have their S-nodes.
func (g *grounder) isDrawn(ref Ref, rule *Rule, i saturator.Instance) bool {
	if rule.IsCertain() || !g.mayHaveRivals(i.Head) {
		return false
	}
	g.scan(i.Head.Subject)
	for _, c := range g.contenders[contenderKey{drawKeyOf(rule, i), i.Head}] {
		if c.ref == ref {
			if c.state == undecided {
				g.drawAmong(g.connectedRivals(c))
			}
			return c.state == drawn
		}
	}
	return false
}

// connectedRivals returns a contender, its rivals, their rivals and so on, and who is whose rival.
func (g *grounder) connectedRivals(first *contender) ([]*contender, [][]int) {
	var (
		members = []*contender{first}
		place   = map[*contender]int{first: 0}
		rivals  [][]int
	)
	for at := 0; at < len(members); at++ {
		rivals = append(rivals, nil)
		for _, rival := range g.rivalsOf(members[at].instance.Head, first.key) {
			if _, ok := place[rival]; !ok {
				place[rival], members = len(members), append(members, rival)
			}
			rivals[at] = append(rivals[at], place[rival])
		}
	}
	return members, rivals
}

// rivalsOf returns the instances of one draw whose conclusions exclude a statement.
func (g *grounder) rivalsOf(a dl.Atom, key drawKey) (rivals []*contender) {
	logic, seen := g.model.logicOf(g.ctx, key.source), map[*contender]bool{}
	consider := func(pattern dl.Atom) {
		for _, c := range g.contenders[contenderKey{key, pattern}] {
			if !seen[c] && logic.areExclusive(g.Terms, a, c.instance.Head) {
				seen[c], rivals = true, append(rivals, c)
			}
		}
	}
	// An individual may have very many links of one role. Whether they exclude
	// the statement is asked once, of a link to just anyone.
	anyone := binding{dl.None: g.Terms.Variable("")}
	for _, end := range endsOf(a) {
		g.scan(end)
		for _, kind := range g.kinds[fieldKey{key, end}] {
			if logic.areExclusive(g.Terms, a, anyone.atom(kind)) || kind.IsLink() && logic.hasNominals {
				consider(kind)
			}
		}
	}
	if a.IsLink() {
		for _, pair := range [...]dl.Atom{pairOf(a), {Subject: a.Subject, Object: a.Subject}, {Subject: a.Object, Object: a.Object}} {
			consider(pair)
		}
	}
	return rivals
}

func endsOf(a dl.Atom) []dl.Term {
	if a.IsLink() {
		return []dl.Term{a.Subject, a.Object}
	}
	return []dl.Term{a.Subject}
}

func pairOf(link dl.Atom) dl.Atom {
	return dl.Atom{Subject: min(link.Subject, link.Object), Object: max(link.Subject, link.Object)}
}

// scan indexes the uncertain instances that conclude something about an individual.
func (g *grounder) scan(individual dl.Term) {
	if g.scanned == nil {
		g.rivalries = rivalries{map[contenderKey][]*contender{}, map[datalog.Fact]bool{}, map[dl.Term]bool{}, map[fieldKey][]dl.Atom{}}
	}
	if g.scanned[individual] || g.Terms.Kind(individual) == dl.Literal {
		return
	}
	g.scanned[individual] = true
	patterns := []dl.Atom{dl.Member(individual, dl.None)}
	for _, role := range g.model.uncertainRoles {
		patterns = append(patterns, dl.Link(individual, role, dl.None), dl.Link(dl.None, role, individual))
	}
	for _, pattern := range patterns {
		for _, signed := range [2]dl.Atom{pattern, pattern.Negation()} {
			for _, f := range slices.Backward(slices.Collect(g.facts.Facts(signed))) {
				if !g.indexed[f] && g.saturator.MayClash(g.facts.Atom(f)) {
					g.indexed[f] = true
					g.saturator.Derivations(f, g.index)
				}
			}
		}
	}
}

func (g *grounder) index(i saturator.Instance) {
	rule := g.model.Rule(Ref(i.Tag))
	if rule == nil || rule.IsCertain() {
		return
	}
	c := &contender{ref: Ref(i.Tag), key: drawKeyOf(rule, i), instance: i.Clone()}
	file := func(pattern dl.Atom, individual dl.Term) {
		key := contenderKey{c.key, pattern}
		if field := (fieldKey{c.key, individual}); individual != dl.None && g.contenders[key] == nil {
			g.kinds[field] = append(g.kinds[field], pattern)
		}
		g.contenders[key] = append(g.contenders[key], c)
	}
	a := i.Head
	if !a.IsLink() {
		file(a, a.Subject)
		return
	}
	file(a, dl.None)
	file(pairOf(a), dl.None)
	file(dl.Atom{Subject: a.Subject, Predicate: a.Predicate, Negated: a.Negated}, a.Subject)
	file(dl.Atom{Predicate: a.Predicate, Object: a.Object, Negated: a.Negated}, a.Object)
}
