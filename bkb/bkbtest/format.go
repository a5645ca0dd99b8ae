package bkbtest

import (
	"fmt"
	"strings"

	"github.com/bko/bko/bkb"
)

// Format spells out a BKB for the message of a failing test.
func Format(kb *bkb.BKB) string {
	var text strings.Builder
	kinds := map[bkb.Kind]string{bkb.Categorical: "categorical", bkb.Boolean: "boolean", bkb.Hypothetical: "hypothetical"}
	for v := range bkb.Variable(kb.NumVariables()) {
		fmt.Fprintf(&text, "%s %s, I-nodes %v", kinds[kb.Kind(v)], kb.Name(v), States(kb, v))
		if i, ok := kb.Assumed(v); ok {
			text.WriteString(", assumed " + kb.StateName(i))
		}
		text.WriteString("\n")
	}
	for index := range kb.NumSNodes() {
		s := kb.SNode(index)
		fmt.Fprintf(&text, "%d: P(%s%s%s) = %v\n", index,
			formatINodes(kb, "", s.Head), formatINodes(kb, " | ", s.Tail...), formatINodes(kb, " unless ", s.Unless...), s.Weight)
	}
	for _, t := range kb.Tables() {
		var parents []string
		for _, parent := range t.Parents {
			parents = append(parents, kb.Name(parent))
		}
		fmt.Fprintf(&text, "table %s | %v = %v\n", kb.Name(t.Variable), parents, t.Weights)
	}
	return text.String()
}

func formatINodes(kb *bkb.BKB, before string, nodes ...bkb.INode) string {
	text := ""
	for _, i := range nodes {
		name := "contradiction"
		if i != bkb.Contradiction {
			name = kb.Name(kb.Variable(i)) + "=" + kb.StateName(i)
		}
		text += before + name
		before = ", "
	}
	return text
}
