package mapping_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/bko/bko/fusion/align"
	"github.com/bko/bko/parser/mapping"
)

func TestParseDecision(t *testing.T) {
	for text, want := range map[string]mapping.Decision{
		"a:1 equivalentTo b:1":               {Subject: "a:1", Object: "b:1", Allowed: align.SetOf(align.Equivalent)},
		"a SUBCLASSOF b # checked":           {Subject: "a", Object: "b", Allowed: align.SetOf(align.Subclass, align.Equivalent)},
		"not a ⊑ b":                          {Subject: "a", Object: "b", Allowed: align.SetOf(align.Superclass, align.Unrelated)},
		"a not unrelatedTo b":                {Subject: "a", Object: "b", Allowed: align.SetOf(align.Unrelated).Complement()},
		"a properSuperPropertyOf b":          {Subject: "a", Object: "b", Allowed: align.SetOf(align.Superclass)},
		`'cat\'s eye' skos:broadMatch "a b"`: {Subject: "cat's eye", Object: "a b", Allowed: align.SetOf(align.Subclass)},
	} {
		got, err := mapping.ParseDecision(text)
		if err != nil || got.Subject != want.Subject || got.Object != want.Object || got.Allowed != want.Allowed {
			t.Errorf("%s: got %+v, %v", text, got, err)
		}
	}
	for _, text := range []string{"", "a b", "a likes b", "a disjointWith b"} {
		if _, err := mapping.ParseDecision(text); err == nil {
			t.Errorf("%q is taken for a decision", text)
		}
	}
}

const reviewHeader = "decision|subject_id|object_id|proposed\n"

func TestReadDecisions(t *testing.T) {
	for _, c := range []struct{ text, want string }{
		{reviewHeader + "Accept|a|b|subclass\n|c|d|subclass\nreject|e|f|equivalent\n", "2 a b subclass;4 e f not equivalent;"},
		{"# checked\r\n\r\na unrelatedTo b\r\n", "3 a b unrelated;"},
		{header + "a|skos:narrowMatch|b|0.2\n", "2 a b superclass;"},
		{reviewHeader + "maybe|a|b|subclass\n", `:2: the decision "maybe" is unclear`},
		{"a equivalentTo b\na b\n", `:2: "a b" is not a decision`},
	} {
		decisions, _, err := mapping.ReadDecisions(t.Context(), "-", strings.NewReader(tabbed(c.text)))
		var got strings.Builder
		for _, d := range decisions {
			fmt.Fprintf(&got, "%d %s %s %s;", d.Line, d.Subject, d.Object, d.Allowed)
		}
		if err == nil && got.String() != c.want || err != nil && !strings.Contains(err.Error(), c.want) {
			t.Errorf("%q: got %q, %v; want %q", c.text, got.String(), err, c.want)
		}
	}
}

// A review shows the decisions that were made, and may be given again.
func TestEveryDecisionReadsBack(t *testing.T) {
	for allowed := align.ReadingSet(1); allowed < align.AnyReading; allowed++ {
		decisions, _, err := mapping.ReadDecisions(t.Context(), "-", strings.NewReader(tabbed(reviewHeader+allowed.String()+"|a|b|subclass\n")))
		if err != nil || len(decisions) != 1 || decisions[0].Allowed != allowed {
			t.Errorf("%s: got %v, %v", allowed, decisions, err)
		}
	}
}

func FuzzReadDecisions(f *testing.F) {
	f.Add(tabbed(reviewHeader + "not subclass or equivalent|a|b|subclass\n"))
	f.Add("not 'a b' subClassOf <http://c/d> # why\n")
	f.Fuzz(func(t *testing.T, text string) {
		decisions, notices, err := mapping.ReadDecisions(t.Context(), "-", strings.NewReader(text))
		if err == nil && len(decisions)+len(notices) == 0 {
			t.Fatal("the file is passed over in silence")
		}
	})
}
