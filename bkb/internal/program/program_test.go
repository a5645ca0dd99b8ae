package program

import (
	"cmp"
	"strconv"
	"strings"
	"testing"

	"github.com/bko/bko/bkb"
)

// iNodes reads letters as the sides of 26 Booleans, capitals for false, and "!" as a contradiction.
func iNodes(letters string) (nodes []bkb.INode) {
	for _, letter := range letters {
		switch {
		case letter == '!':
			nodes = append(nodes, bkb.Contradiction)
		case letter >= 'a':
			nodes = append(nodes, 2*bkb.INode(letter-'a'))
		default:
			nodes = append(nodes, 2*bkb.INode(letter-'A')+1)
		}
	}
	return nodes
}

// parse reads rules such as "cab:0.5": the head, the tail, and a weight unless it is 1.
func parse(t *testing.T, rules string) *bkb.BKB {
	t.Helper()
	kb := &bkb.BKB{}
	for range 26 {
		kb.AddUnnamed(bkb.Boolean, 2)
	}
	for rule := range strings.FieldsSeq(rules) {
		letters, number, _ := strings.Cut(rule, ":")
		weight, err := strconv.ParseFloat(cmp.Or(number, "1"), 64)
		if err != nil {
			t.Fatal(err)
		}
		nodes := iNodes(letters)
		kb.AddSNode(bkb.SNode{Head: nodes[0], Weight: weight, Tail: nodes[1:]})
	}
	return kb
}

// That simplifying keeps every answer is tested in package update. This is about how much it removes.
func TestWhatIsLeft(t *testing.T) {
	type size struct{ parts, variables, rules int }
	for _, c := range []struct {
		name, rules, targets string
		want                 size
	}{
		{"what no target needs", "a:.5 ba:.5 cb:.5", "a", size{1, 1, 1}},
		{"certainties", "a ba ca:.5 db:.5", "bcd", size{2, 2, 2}},
		{"an unfounded cycle", "ab:.9 bc:.9 ca:.9", "abc", size{}},
		{"equivalences", "a:.5 ba ab cb bc c:.5 dc", "abcd", size{1, 1, 2}},
		{"a definition", "a:.5 b:.5 cab ac bc", "abc", size{1, 3, 3}},
		{"roads", "a:.5 r:.5 bar s:.5 cbs", "c", size{1, 1, 1}},
		{"a shared axiom", "x:.5 a:.5 b:.5 cax dbx", "cd", size{1, 3, 3}},
		{"backward steps", "a:.5 b:.5 ca !cb Bc Cb AC", "a", size{1, 1, 2}},
		{"disjointness as two rules", "a:.5 b:.5 Ab Ba", "ab", size{1, 2, 3}},
	} {
		p, err := Translate(parse(t, c.rules), Question{Targets: iNodes(c.targets)})
		if err != nil {
			t.Fatal(err)
		}
		p.Simplify(t.Context())
		parts := Split(p)
		got, extractor := size{parts: parts.Len()}, parts.NewExtractor()
		for index := range parts.Len() {
			part := extractor.Part(index)
			got.variables, got.rules = got.variables+len(part.Variables), got.rules+len(part.Rules)
		}
		if got != c.want {
			t.Errorf("%s: got %+v, want %+v", c.name, got, c.want)
		}
	}
}
