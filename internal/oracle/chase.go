package oracle

import (
	"iter"
	"maps"
	"math/bits"
	"slices"
)

// maxNodes is how many individuals, named or not, a chase can make.
const maxNodes = 64

// A nodeSet has a bit for each individual of a chase.
type nodeSet uint64

func only(node int) nodeSet { return 1 << node }

func (s nodeSet) has(node int) bool { return s&only(node) != 0 }

func (s nodeSet) all() iter.Seq[int] {
	return func(yield func(int) bool) {
		for ; s != 0 && yield(bits.TrailingZeros64(uint64(s))); s &= s - 1 {
			continue
		}
	}
}

// A chase builds a model of Horn axioms by repairing whatever violates one.
//
// Witnesses below maxDepth are either left out, so that all it derives is
// entailed, or shared, so that it ends in a model and all that is entailed is
// derived. Where the two agree the answer is proven.
type chase struct {
	names    []string // the first nodes
	maxDepth int
	shared   map[string]int // the witness for each expression; nil to leave them out

	alive   nodeSet
	depths  []int
	classes map[string]nodeSet
	links   map[Role]*[maxNodes]nodeSet // kept for both directions

	changed      bool
	cutShort     bool // a witness was left out
	inconsistent bool
	unsettled    bool // it ran out of nodes, or the newcomer turned out to be a named individual
}

func runChase(axioms []Axiom, facts []Atom, names []string, maxDepth int, shared map[string]int) *chase {
	c := &chase{names: names, maxDepth: maxDepth, shared: shared, classes: map[string]nodeSet{}, links: map[Role]*[maxNodes]nodeSet{}}
	for range names {
		c.newNode(0)
	}
	for _, a := range facts {
		if a.isLink() {
			c.link(c.node(a.Subject), Role{Name: a.Predicate}, only(c.node(a.Object)))
		} else {
			c.impose(Class{Name: a.Object}, only(c.node(a.Subject)))
		}
	}
	for c.changed && !c.inconsistent && !c.unsettled {
		c.changed, c.cutShort = false, false
		for _, a := range axioms {
			c.repair(a)
		}
	}
	return c
}

func (c *chase) node(name string) int { return slices.Index(c.names, name) }

func (c *chase) derives(a Atom) bool {
	if a.isLink() {
		return c.successors(Role{Name: a.Predicate})[c.node(a.Subject)].has(c.node(a.Object))
	}
	return c.classes[a.Object].has(c.node(a.Subject))
}

func (c *chase) newNode(depth int) int {
	node := len(c.depths)
	if node == maxNodes {
		c.unsettled = true
		return 0
	}
	c.depths, c.alive, c.changed = append(c.depths, depth), c.alive|only(node), true
	return node
}

func (r Role) inverse() Role { return Role{r.Name, !r.Inverse} }

func (c *chase) successors(r Role) *[maxNodes]nodeSet {
	if c.links[r] == nil {
		c.links[r] = new([maxNodes]nodeSet)
	}
	return c.links[r]
}

// image returns what the role leads to from these nodes.
func (c *chase) image(r Role, from nodeSet) (to nodeSet) {
	successors := c.successors(r)
	for node := range from.all() {
		to |= successors[node]
	}
	return to
}

func (c *chase) link(from int, r Role, to nodeSet) {
	for node := range (to &^ c.successors(r)[from]).all() {
		c.successors(r)[from] |= only(node)
		c.successors(r.inverse())[node] |= only(from)
		c.changed = true
	}
}

func (c *chase) repair(a Axiom) {
	classes, roles := a.Classes, a.Roles
	switch a.Keyword {
	case "subClassOf":
		c.impose(classes[1], c.members(classes[0]))
	case "equivalentTo":
		c.impose(classes[1], c.members(classes[0]))
		c.impose(classes[0], c.members(classes[1]))
	case "disjointWith":
		c.impose(Class{Operator: "not", Operands: classes[1:]}, c.members(classes[0]))
	case "domain":
		c.impose(classes[0], c.image(roles[0].inverse(), c.alive))
	case "range":
		c.impose(classes[0], c.image(roles[0], c.alive))
	case "subPropertyOf":
		c.include(roles[len(roles)-1], roles[:len(roles)-1]...)
	case "inverseOf":
		c.include(roles[0], roles[1].inverse())
		c.include(roles[1], roles[0].inverse())
	case "symmetric":
		c.include(roles[0], roles[0].inverse())
	case "transitive":
		c.include(roles[0], roles[0], roles[0])
	case "functional":
		for node := range c.alive.all() {
			if values := slices.Collect(c.successors(roles[0])[node].all()); len(values) > 1 {
				c.merge(values[0], values[1])
			}
		}
	}
}

func (c *chase) include(super Role, chain ...Role) {
	for node := range c.alive.all() {
		reached := only(node)
		for _, r := range chain {
			reached = c.image(r, reached)
		}
		c.link(node, super, reached)
	}
}

// members evaluates a class on the left of an axiom.
func (c *chase) members(class Class) nodeSet {
	switch class.Operator {
	case "and":
		set := c.alive
		for _, operand := range class.Operands {
			set &= c.members(operand)
		}
		return set
	case "some":
		return c.image(class.Role.inverse(), c.members(class.Operands[0]))
	case "value":
		return c.image(class.Role.inverse(), only(c.node(class.Name)))
	}
	return c.classes[class.Name]
}

// impose makes nodes members of a class on the right of an axiom.
func (c *chase) impose(class Class, nodes nodeSet) {
	switch class.Operator {
	case "":
		c.changed = c.changed || nodes&^c.classes[class.Name] != 0
		c.classes[class.Name] |= nodes
	case "not":
		c.inconsistent = c.inconsistent || !c.unsettled && nodes&c.members(class.Operands[0]) != 0
	case "and":
		for _, operand := range class.Operands {
			c.impose(operand, nodes)
		}
	case "only":
		c.impose(class.Operands[0], c.image(class.Role, nodes))
	case "value":
		for node := range nodes.all() {
			c.link(node, class.Role, only(c.node(class.Name)))
		}
	case "some":
		for node := range (nodes &^ c.members(class)).all() {
			c.addWitness(node, class)
		}
	}
}

func (c *chase) addWitness(node int, some Class) {
	var witness int
	switch {
	case c.depths[node] < c.maxDepth:
		witness = c.newNode(c.depths[node] + 1)
	case c.shared == nil:
		c.cutShort = true
		return
	default:
		if _, ok := c.shared[some.String()]; !ok {
			c.shared[some.String()] = c.newNode(c.maxDepth)
		}
		witness = c.shared[some.String()]
	}
	c.link(node, some.Role, only(witness))
	c.impose(some.Operands[0], only(witness))
}

// merge makes a later node one with an earlier one.
func (c *chase) merge(kept, gone int) {
	if gone < len(c.names) {
		c.unsettled = c.unsettled || c.names[gone] == newcomer
		c.inconsistent = c.inconsistent || !c.unsettled
		return
	}
	rename := func(set nodeSet) nodeSet {
		if set.has(gone) {
			return set&^only(gone) | only(kept)
		}
		return set
	}
	for name, members := range c.classes {
		c.classes[name] = rename(members)
	}
	for successors := range maps.Values(c.links) {
		successors[kept], successors[gone] = successors[kept]|successors[gone], 0
		for node := range c.alive.all() {
			successors[node] = rename(successors[node])
		}
	}
	for expression, witness := range c.shared {
		if witness == gone {
			c.shared[expression] = kept
		}
	}
	c.alive, c.depths[kept], c.changed = rename(c.alive), min(c.depths[kept], c.depths[gone]), true
}
