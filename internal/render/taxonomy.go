package render

import (
	"bufio"
	"fmt"
	"slices"
	"strings"

	"github.com/bko/bko/reasoner"
)

// Classification writes the result of classifying: for people, a tree of the
// certain subsumptions and a table of the others.
func (o Output) Classification(result *reasoner.Result) error {
	if o.Format != Table {
		return o.Answers(result)
	}
	tree, rest := taxonomy{byName: map[string]*taxon{}}, *result
	rest.Answers = nil
	for _, a := range result.Answers {
		if a.Exact && a.True > 1-1e-12 {
			tree.add(a.Statement)
		} else {
			rest.Answers = append(rest.Answers, a)
		}
	}
	w := bufio.NewWriterSize(o.Results, bufferSize)
	tree.write(w)
	if len(tree.taxa) > 0 && len(rest.Answers) > 0 {
		fmt.Fprintln(w)
	}
	if err := w.Flush(); err != nil {
		return err
	}
	if len(tree.taxa) > 0 && len(rest.Answers) == 0 {
		o.Notices(rest.Notices...)
		o.Circumstances(rest.Circumstances)
		return nil
	}
	return o.Answers(&rest)
}

type taxonomy struct {
	taxa   []*taxon
	byName map[string]*taxon
}

type taxon struct {
	name     string
	above    map[*taxon]bool
	children []*taxon
	// same lists the classes that it stands for, being the first of them.
	same    []string
	written bool
}

func (t *taxonomy) add(subsumption reasoner.Statement) {
	parts, names := subsumption.Parts(), subsumption.Ends()
	t.taxon(parts.Class.ID, names[0]).above[t.taxon(parts.Superclass.ID, names[1])] = true
}

func (t *taxonomy) taxon(id, name string) *taxon {
	if t.byName[id] == nil {
		t.byName[id] = &taxon{name: name, above: map[*taxon]bool{}}
		t.taxa = append(t.taxa, t.byName[id])
	}
	return t.byName[id]
}

func (t *taxonomy) write(w *bufio.Writer) {
	slices.SortStableFunc(t.taxa, func(a, b *taxon) int { return strings.Compare(strings.ToLower(a.name), strings.ToLower(b.name)) })
	merged := map[*taxon]bool{}
	for _, x := range t.taxa {
		for other := range x.above {
			if other.above[x] && !merged[x] {
				merged[other], x.same = true, append(x.same, other.name)
			}
		}
		slices.Sort(x.same)
	}
	var roots []*taxon
	for _, x := range t.taxa {
		if !merged[x] && !x.hangUnderParents(merged) {
			roots = append(roots, x)
		}
	}
	for _, root := range roots {
		if root.name == "Nothing" {
			root.name = "Nothing (these classes can have no members)"
		}
		root.write(w, "", "")
	}
}

// hangUnderParents makes x a child of the classes directly above it, and reports whether there are any.
func (x *taxon) hangUnderParents(merged map[*taxon]bool) (found bool) {
	indirect := map[*taxon]bool{}
	for parent := range x.above {
		for higher := range parent.above {
			indirect[higher] = indirect[higher] || !parent.above[x] && !higher.above[parent]
		}
	}
	for parent := range x.above {
		if !merged[parent] && !indirect[parent] && !parent.above[x] {
			parent.children, found = append(parent.children, x), true
		}
	}
	return found
}

func (x *taxon) write(w *bufio.Writer, own, below string) {
	line := own + strings.Join(append([]string{x.name}, x.same...), " ≡ ")
	if x.written && len(x.children) > 0 {
		fmt.Fprintln(w, printable(line), "(see above)")
		return
	}
	x.written = true
	fmt.Fprintln(w, printable(line))
	for i, child := range x.children {
		if i == len(x.children)-1 {
			child.write(w, below+"└─ ", below+"   ")
		} else {
			child.write(w, below+"├─ ", below+"│  ")
		}
	}
}
