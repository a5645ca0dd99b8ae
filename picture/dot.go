package picture

import (
	"bytes"
	"fmt"
	"io"
	"slices"
	"strings"
)

// WriteDOT writes the picture for Graphviz, which lays it out in its own way.
func (p *Picture) WriteDOT(w io.Writer) error {
	if err := p.validate(); err != nil {
		return err
	}
	var out bytes.Buffer
	words := slices.Concat([]string{p.Title}, p.Captions, p.Notes)
	for _, key := range p.Keys {
		words = append(words, key.Name+"  "+key.line())
	}
	var lines []string
	for _, text := range words {
		lines = append(lines, wrap(text, textSize, proseWidth, proseLines)...)
	}
	fmt.Fprintf(&out, "digraph bkb {\n\tgraph [rankdir=LR, nodesep=0.3, fontname=Helvetica, fontsize=%g, labelloc=t, labeljust=l, label=%s];\n",
		textSize, quote(`\l`, append(lines, "")...))
	fmt.Fprintf(&out, "\tnode [fontname=Helvetica, fontsize=%g, fontcolor=%q];\n\tedge [arrowsize=0.6];\n", smallSize, ink)
	for i, box := range p.Boxes {
		colour, thickness := box.border()
		style := "filled"
		if box.Kind == Source {
			style = "filled,rounded"
		}
		fmt.Fprintf(&out, "\ti%d [shape=box, style=%q, fillcolor=%q, color=%q, penwidth=%g, label=%s, tooltip=%s];\n",
			i, style, box.fill(), colour, thickness, quote(`\n`, append(box.lines(), box.detail())...), quoteTooltip(box.tooltip()))
	}
	for i, dot := range p.Dots {
		writeDot(&out, fmt.Sprint("s", i), dot)
	}
	out.WriteString("}\n")
	_, err := out.WriteTo(w)
	return err
}

func writeDot(out *bytes.Buffer, name string, dot Dot) {
	fill, outline := dot.colours()
	fmt.Fprintf(out, "\t%s [shape=point, width=0.12, fillcolor=%q, color=%q, xlabel=%s, tooltip=%s];\n",
		name, fill, outline, quote("", strings.TrimSpace(Number(dot.Weight)+" "+dot.Key)), quoteTooltip(dot.Tooltip))
	attributes := func(kind edgeKind) string {
		colour, thickness, dashed := dot.stroke(kind)
		text := fmt.Sprintf("color=%q, penwidth=%g", colour, thickness)
		if dashed {
			text += ", style=dashed"
		}
		return text
	}
	for _, box := range dot.Tail {
		fmt.Fprintf(out, "\ti%d -> %s [%s, arrowhead=none];\n", box, name, attributes(condition))
	}
	for _, box := range dot.Unless {
		fmt.Fprintf(out, "\ti%d -> %s [%s, arrowhead=tee];\n", box, name, attributes(exception))
	}
	fmt.Fprintf(out, "\t%s -> i%d [%s];\n", name, dot.Head, attributes(conclusion))
}

// quoteTooltip keeps a tooltip below the length of string that Graphviz reads.
func quoteTooltip(text string) string {
	const mostLines = 12
	var lines []string
	for line := range strings.Lines(text) {
		lines = append(lines, wrap(line, textSize, proseWidth, proseLines)...)
	}
	return quote(`\n`, lines[:min(len(lines), mostLines)]...)
}

// quote joins lines into a DOT string. Graphviz reads escapes such as \N, and entities, even within quotes.
func quote(lineBreak string, lines ...string) string {
	escaper := strings.NewReplacer(`\`, `\\`, `"`, `\"`, "&", "&amp;", "\n", " ")
	escaped := make([]string, len(lines))
	for i, line := range lines {
		escaped[i] = escaper.Replace(legible(line))
	}
	return `"` + strings.Join(escaped, lineBreak) + `"`
}
