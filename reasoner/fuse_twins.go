package reasoner

import (
	"math"
	"slices"
	"strings"

	"github.com/bko/bko/bko"
	"github.com/bko/bko/fusion"
	"github.com/bko/bko/parser"
)

// joinTwins makes one source of inputs that state the same things. Kept apart,
// a clash within one of them would count as a clash between them.
func joinTwins(inputs []fusion.Input) (distinct []fusion.Input) {
	alike := map[digest][]int{}
	texts := map[*bko.Ontology][]string{}
	lines := func(o *bko.Ontology) []string {
		if texts[o] == nil {
			var text strings.Builder
			_ = parser.Write(&text, o) // writing the fusion reports it
			texts[o] = slices.Sorted(strings.Lines(text.String()))
		}
		return texts[o]
	}
	for _, input := range inputs {
		key := digestOf(input.Ontology)
		at := slices.IndexFunc(alike[key], func(i int) bool { return slices.Equal(lines(distinct[i].Ontology), lines(input.Ontology)) })
		if at < 0 {
			alike[key], distinct = append(alike[key], len(distinct)), append(distinct, input)
			continue
		}
		twin := &distinct[alike[key][at]]
		twin.Reliability, twin.Ontology.Files = twin.Weight()+input.Weight(), append(twin.Ontology.Files, input.Ontology.Files...)
		if twin.Name != input.Name {
			twin.Name += "+" + input.Name
		}
	}
	return distinct
}

// A digest is equal for ontologies that state the same things, and cheap to make.
type digest struct {
	rules, axioms, tables int
	numbers, names        uint64
}

func digestOf(o *bko.Ontology) digest {
	d := digest{rules: len(o.Rules), axioms: len(o.Axioms), tables: len(o.Tables)}
	for _, rule := range o.Rules {
		d.numbers += math.Float64bits(rule.P)
		for _, letter := range []byte(o.Terms.Text(rule.Conclusion.Subject)) {
			d.names += uint64(letter)
		}
	}
	return d
}
