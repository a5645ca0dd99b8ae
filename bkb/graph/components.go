package graph

// Components are the strongly connected components of a graph, numbered so
// that no edge leads to a higher number.
type Components struct {
	Of      []int32 // by node
	Members Lists   // by component
}

// Order returns every node, sorted by component.
func (c *Components) Order() []int32 { return c.Members.items }

// Acyclic reports whether each node is alone in its component.
func (c *Components) Acyclic() bool { return c.Members.Len() == len(c.Of) }

// OnCycle reports whether node shares its component with another.
func (c *Components) OnCycle(node int32) bool { return len(c.Members.At(c.Of[node])) > 1 }

// Components runs Tarjan's algorithm without recursion. It starts from the
// last node, so where those are the ends of the graph, each node is numbered
// shortly before the first that leads to it.
func (l *Lists) Components() Components {
	n := l.Len()
	scratch := make([]int32, 2*n)
	t := tarjan{graph: l, low: scratch[n:]}
	t.Components = Components{Of: scratch[:n:n], Members: NewLists(n, n)}
	for node := int32(n) - 1; node >= 0; node-- {
		if t.low[node] == 0 {
			t.search(node)
		}
	}
	return t.Components
}

const finished = 1<<31 - 1

type tarjan struct {
	Components
	graph *Lists
	low   []int32 // 0 if unseen, finished, or the least height in open that the node is known to reach
	open  []int32
	path  []frame
}

type frame struct{ node, height, next int32 }

func (t *tarjan) enter(node int32) {
	t.open = append(t.open, node)
	t.low[node] = int32(len(t.open))
	t.path = append(t.path, frame{node: node, height: t.low[node]})
}

func (t *tarjan) search(root int32) {
	for t.enter(root); len(t.path) > 0; {
		f := &t.path[len(t.path)-1]
		successors := t.graph.At(f.node)
		for ; int(f.next) < len(successors) && t.low[successors[f.next]] != 0; f.next++ {
			t.low[f.node] = min(t.low[f.node], t.low[successors[f.next]])
		}
		if int(f.next) < len(successors) {
			t.enter(successors[f.next])
			continue
		}
		if t.low[f.node] == f.height {
			t.emit(f.height - 1)
		}
		t.path = t.path[:len(t.path)-1]
	}
}

func (t *tarjan) emit(from int32) {
	for _, node := range t.open[from:] {
		t.Of[node], t.low[node] = int32(t.Members.Len()), finished
		t.Members.Add(node)
	}
	t.Members.Close()
	t.open = t.open[:from]
}
