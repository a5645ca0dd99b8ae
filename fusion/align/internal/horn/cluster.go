package horn

import (
	"math"
	"slices"

	"github.com/bko/bko/bkb/graph"
)

// A Cluster is some mappings, numbered from 0, with the clauses about them.
type Cluster struct {
	// Mappings has the number that each has in the cluster that this was split from.
	Mappings []int32
	Priors   []Weights
	Clauses  []Clause
}

// Split returns the parts of a cluster that share no clause, in the order of
// their first mappings. Each list of together stays in one part.
func (c *Cluster) Split(together [][]int32) []*Cluster {
	sets := graph.NewSets(len(c.Priors))
	for i := range c.Clauses {
		for e := range c.Clauses[i].Edges {
			sets.Join(c.Clauses[i].anchor(), e.Mapping())
		}
	}
	for _, list := range together {
		for _, m := range list {
			sets.Join(list[0], m)
		}
	}
	var parts []*Cluster
	partOf, place := make([]*Cluster, len(c.Priors)), make([]int32, len(c.Priors))
	for m := range int32(len(c.Priors)) {
		part := partOf[sets.Find(m)]
		if part == nil {
			part = &Cluster{}
			parts = append(parts, part)
		}
		partOf[m], place[m] = part, int32(len(part.Mappings))
		part.Mappings, part.Priors = append(part.Mappings, m), append(part.Priors, c.Priors[m])
	}
	for _, clause := range c.Clauses {
		part := partOf[clause.anchor()]
		part.Clauses = append(part.Clauses, clause.Renumbered(func(m int32) int32 { return place[m] }))
	}
	return parts
}

// Equal reports whether two clusters have the same mappings, priors and clauses.
func (c *Cluster) Equal(other *Cluster) bool {
	return slices.Equal(c.Mappings, other.Mappings) && slices.Equal(c.Priors, other.Priors) &&
		slices.EqualFunc(c.Clauses, other.Clauses, func(a, b Clause) bool { return a.Head == b.Head && slices.Equal(a.Body, b.Body) })
}

func (c *Clause) anchor() int32 {
	if c.Head != None {
		return c.Head.Mapping()
	}
	return c.Body[0].Mapping()
}

// Mentions lists, for each mapping, the clauses that it is in.
func (c *Cluster) Mentions() graph.Lists {
	return graph.Group(len(c.Priors), func(add func(mapping, clause int32)) {
		for i := range c.Clauses {
			for e := range c.Clauses[i].Edges {
				add(e.Mapping(), int32(i))
			}
		}
	})
}

// LogWeight returns the logarithm of the product of the priors of a world's readings.
func (c *Cluster) LogWeight(world World) (sum float64) {
	for m, reading := range world {
		sum += math.Log(c.Priors[m][reading])
	}
	return sum
}

// Likeliest returns the world of the greatest weight, coherent or not.
func (c *Cluster) Likeliest() World {
	world := make(World, len(c.Priors))
	for m := range world {
		world[m] = c.Priors[m].Heaviest()
	}
	return world
}

// Narrowed returns the cluster with a prior of 0 for each reading that the
// clauses plainly rule out, and without the edges that this decides. If that
// leaves some mapping no reading, it returns the mappings to blame instead.
func (c *Cluster) Narrowed() (narrowed *Cluster, blamed []int32) {
	n := narrowing{Cluster: c, left: make([]Readings, len(c.Priors)), because: map[int32][]int{}}
	for m := range n.left {
		n.left[m] = c.Priors[m].Possible()
	}
	if stuck := n.propagate(); stuck >= 0 {
		return nil, n.blame(stuck)
	}
	narrowed = &Cluster{Priors: slices.Clone(c.Priors)}
	for m, left := range n.left {
		for reading := range uint8(4) {
			if !left.Has(reading) {
				narrowed.Priors[m][reading] = 0
			}
		}
	}
	for _, clause := range c.Clauses {
		if rest, binds := n.undecided(clause); binds {
			narrowed.Clauses = append(narrowed.Clauses, rest)
		}
	}
	return narrowed, nil
}

type narrowing struct {
	*Cluster
	left    []Readings
	because map[int32][]int // by mapping, the clauses that took readings from it
}

func (n *narrowing) isOn(e Edge) bool  { return n.left[e.Mapping()]&^e.Readings() == 0 }
func (n *narrowing) isOff(e Edge) bool { return n.left[e.Mapping()]&e.Readings() == 0 }

// undecided returns a clause without its decided edges, and false if they satisfy it.
func (n *narrowing) undecided(c Clause) (Clause, bool) {
	if c.Head != None && n.isOn(c.Head) || slices.ContainsFunc(c.Body, n.isOff) {
		return c, false
	}
	if c.Head != None && n.isOff(c.Head) {
		c.Head = None
	}
	if slices.ContainsFunc(c.Body, n.isOn) {
		c.Body = slices.DeleteFunc(slices.Clone(c.Body), n.isOn)
	}
	return c, true
}

// propagate returns a clause that cannot be satisfied, or -1.
func (n *narrowing) propagate() int {
	mentions := n.Mentions()
	queue := make([]int32, len(n.Clauses))
	for i := range queue {
		queue[i] = int32(i)
	}
	for ; len(queue) > 0; queue = queue[1:] {
		index := int(queue[0])
		c, binds := n.undecided(n.Clauses[index])
		switch {
		case !binds, len(c.Body) > 1, len(c.Body) == 1 && c.Head != None:
			continue
		case c.Head != None:
			n.left[c.anchor()] &= c.Head.Readings()
		case len(c.Body) == 1:
			n.left[c.anchor()] &^= c.Body[0].Readings()
		default:
			return index
		}
		n.because[c.anchor()] = append(n.because[c.anchor()], index)
		queue = append(queue, mentions.At(c.anchor())...)
	}
	return -1
}

// blame returns the mappings whose own priors, by being 0, led to a clause that cannot be satisfied.
func (n *narrowing) blame(stuck int) (blamed []int32) {
	seen := map[int32]bool{}
	for open := []int{stuck}; len(open) > 0; open = open[1:] {
		for e := range n.Clauses[open[0]].Edges {
			if m := e.Mapping(); !seen[m] {
				seen[m], open = true, append(open, n.because[m]...)
				if n.Priors[m].Possible() != AnyReading {
					blamed = append(blamed, m)
				}
			}
		}
	}
	slices.Sort(blamed)
	return blamed
}
