package bif

import (
	"bufio"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/bko/bko/bko"
	"github.com/bko/bko/dl"
)

// Write writes an ontology that is a complete, acyclic network of named
// variables, held as tables or as ground rules. For any other it writes nothing,
// and returns an error that says what the format cannot hold.
func Write(w io.Writer, o *bko.Ontology) error {
	tables, err := tabulate(o)
	if err != nil {
		return err
	}
	out := bufio.NewWriter(w)
	fmt.Fprint(out, "network unknown {\n}\n")
	for _, t := range tables {
		fmt.Fprintf(out, "variable %s {\n  type discrete [ %d ] { %s };\n}\n", spell(o.Terms, t.Variable.Name)[0],
			len(t.Variable.States), strings.Join(spell(o.Terms, t.Variable.States...), ", "))
	}
	for _, t := range tables {
		writeTable(out, o.Terms, t)
	}
	return out.Flush()
}

func writeTable(out *bufio.Writer, terms *dl.Terms, t bko.Table) {
	header, separator := spell(terms, t.Variable.Name)[0], " | "
	labels := make([][]string, len(t.Parents))
	for i, parent := range t.Parents {
		labels[i] = spell(terms, parent.States...)
		header, separator = header+separator+spell(terms, parent.Name)[0], ", "
	}
	fmt.Fprintf(out, "probability ( %s ) {\n", header)
	width, states := len(t.Variable.States), make([]string, len(t.Parents))
	for row := range len(t.Probabilities) / width {
		rest := row
		for i, texts := range slices.Backward(labels) {
			states[i], rest = texts[rest%len(texts)], rest/len(texts)
		}
		if len(states) == 0 {
			fmt.Fprint(out, "  table")
		} else {
			fmt.Fprint(out, "  ("+strings.Join(states, ", ")+")")
		}
		for i, p := range t.Probabilities[row*width:][:width] {
			if i > 0 {
				fmt.Fprint(out, ",")
			}
			fmt.Fprintf(out, " %g", p)
		}
		fmt.Fprint(out, ";\n")
	}
	fmt.Fprint(out, "}\n")
}

// spell returns names as they are written, in quotes where they need them.
func spell(terms *dl.Terms, names ...dl.Term) []string {
	texts := make([]string, len(names))
	for i, name := range names {
		if texts[i] = terms.Text(name); !isBare(texts[i], punctuation) {
			texts[i] = `"` + strings.ReplaceAll(strings.ReplaceAll(texts[i], `\`, `\\`), `"`, `\"`) + `"`
		}
	}
	return texts
}

// isBare reports whether a name can do without quotes where stops would end it.
func isBare(name, stops string) bool {
	return name != "" && name[0] != '/' && !strings.ContainsFunc(name, func(r rune) bool {
		return isSpace(r) || r == '"' || r == '“' || strings.ContainsRune(stops, r)
	})
}
