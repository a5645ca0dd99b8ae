package bkbtext

import (
	"bufio"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/bko/bko/bko"
	"github.com/bko/bko/dl"
	"github.com/bko/bko/parser/internal/network"
)

const format network.Format = "BKB text"

// Write writes an ontology of ground rules and tables. For any other it writes
// nothing, and returns an error that says what the format cannot hold.
func Write(w io.Writer, o *bko.Ontology) error {
	variables := network.VariablesOf(o)
	if err := network.CheckGround(o, variables, format); err != nil {
		return err
	}
	b := &outline{ontology: o, scratch: o.Terms.Fork(), iNodes: map[dl.Atom]*iNode{}, taken: map[string]bool{}}
	for _, v := range variables.List {
		b.addVariable(v)
	}
	for i := range o.Tables {
		for rule := range network.Rules(&o.Tables[i]) {
			b.addSupport(&rule)
		}
	}
	for i := range o.Rules {
		rule := &o.Rules[i]
		for atom := range network.Atoms(rule) {
			if err := b.addStatement(atom.Positive(), rule.Origin); err != nil {
				return err
			}
		}
		b.addSupport(rule)
	}
	return b.write(bufio.NewWriter(w))
}

// An outline is an ontology in the order of the file.
type outline struct {
	ontology   *bko.Ontology
	scratch    *dl.Terms
	components []component
	iNodes     map[dl.Atom]*iNode
	taken      map[string]bool
}

// A component is a variable. Its name, like those in an iNode, has its length in front.
type component struct {
	name   string
	states []*iNode
}

type iNode struct {
	variable, state string
	supports        []support
}

type support struct {
	weight float64
	tail   []dl.Atom
}

func withLength(name string) string { return strconv.Itoa(utf8.RuneCountInString(name)) + " " + name }

func (b *outline) add(name string, states []string, atoms []dl.Atom) {
	c := component{name: withLength(name)}
	for i, atom := range atoms {
		b.iNodes[atom] = &iNode{variable: c.name, state: withLength(states[i])}
		c.states = append(c.states, b.iNodes[atom])
	}
	b.components, b.taken[name] = append(b.components, c), true
}

func (b *outline) addVariable(v bko.Variable) {
	name := b.scratch.Text(v.Name)
	states, atoms := make([]string, len(v.States)), make([]dl.Atom, len(v.States))
	for i, state := range v.States {
		states[i], atoms[i] = b.scratch.Text(state), dl.State(v.Name, state)
	}
	// In the other order, the states keep a named variable from being read as a statement.
	if _, ok := parseStatement(b.scratch, name); ok && slices.Equal(states, truthValues()) {
		slices.Reverse(states)
		slices.Reverse(atoms)
	}
	b.add(name, states, atoms)
}

func (b *outline) addStatement(atom dl.Atom, at bko.Origin) error {
	if b.iNodes[atom] != nil {
		return nil
	}
	if b.scratch.Kind(atom.Predicate) == dl.Inverse {
		forward := b.scratch.Plain(atom.Positive())
		err := b.addStatement(forward, at)
		b.iNodes[atom], b.iNodes[atom.Negation()] = b.iNodes[forward], b.iNodes[forward.Negation()]
		return err
	}
	name := statementName(b.scratch, atom)
	if again, ok := parseStatement(b.scratch, name); !ok || again != atom || strings.ContainsAny(name, "\r\n") {
		return format.Refuse(b.ontology, at, "%q, which is not a membership or link of plain names", dl.Notation{Terms: b.scratch}.Atom(atom))
	}
	if b.taken[name] {
		return format.Refuse(b.ontology, at, "both the statement %q and a variable of that name", name)
	}
	b.add(name, truthValues(), []dl.Atom{atom, atom.Negation()})
	return nil
}

func (b *outline) addSupport(rule *bko.Rule) {
	head := b.iNodes[rule.Conclusion]
	head.supports = append(head.supports, support{rule.P, rule.Conditions})
}

func (b *outline) write(out *bufio.Writer) error {
	fmt.Fprintf(out, "COMPONENTS: %d\n\n", len(b.components))
	for _, c := range b.components {
		fmt.Fprintf(out, "%s\n\tSTATES: %d\n", c.name, len(c.states))
		for _, i := range c.states {
			fmt.Fprintf(out, "\t\t  %s\n", i.state)
		}
		fmt.Fprintln(out)
	}
	for _, c := range b.components {
		supported := slices.DeleteFunc(c.states, func(i *iNode) bool { return len(i.supports) == 0 })
		if len(supported) > 0 {
			fmt.Fprintln(out, c.name)
		}
		for _, i := range supported {
			fmt.Fprintf(out, "\t %s\n\t\tSUPPORTS: %d\n", i.state, len(i.supports))
			for _, s := range i.supports {
				fmt.Fprintf(out, "\t\t\t%g TAIL: %d\n", s.weight, len(s.tail))
				for _, condition := range s.tail {
					tail := b.iNodes[condition]
					fmt.Fprintf(out, "\t\t\t\t%s %s\n", tail.variable, tail.state)
				}
			}
		}
	}
	fmt.Fprint(out, "\nFREE_SUPPORTS:\n")
	return out.Flush()
}
