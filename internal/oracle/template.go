package oracle

import (
	"fmt"
	"math/rand/v2"
	"strings"
)

// A writer makes random text from templates, in which
//
//	$A to $E   are different classes
//	$r $s      are different roles
//	$i $j $k   are individuals, and $i is not $j
//	$p $l $h   are any, a low and a high probability, new each time
//	$c         is a probability that is often 1
//	[x;y;z]    is one of x, y and z
type writer struct {
	*rand.Rand
	individuals []string
	// uncertainAxioms is how often an axiom gets a probability.
	uncertainAxioms float64
}

func newWriter(seed uint64, uncertainAxioms float64) writer {
	return writer{rand.New(rand.NewPCG(seed, 0)), []string{"ann", "bob", "cy"}, uncertainAxioms}
}

func pick[T any](w writer, items []T) T { return items[w.IntN(len(items))] }

func (w writer) shuffled(names ...string) []string {
	shuffled := make([]string, len(names))
	for n, m := range w.Perm(len(names)) {
		shuffled[n] = names[m]
	}
	return shuffled
}

// twentieths returns a probability from low to high twentieths, which makes exact sums of 1 common.
func (w writer) twentieths(low, high int) float64 { return float64(low+w.IntN(high-low+1)) / 20 }

func (w writer) expand(template string) string {
	for strings.Contains(template, "[") {
		start := strings.LastIndex(template, "[")
		choices, rest, _ := strings.Cut(template[start+1:], "]")
		template = template[:start] + pick(w, strings.Split(choices, ";")) + rest
	}
	classes, roles, individuals := w.shuffled("Ant", "Bee", "Cat", "Dog", "Elk"), w.shuffled("owns", "feeds"), w.shuffled(w.individuals...)
	parts := strings.Split(template, "$")
	for n, part := range parts[1:] {
		var text string
		switch mark := part[0]; mark {
		case 'A', 'B', 'C', 'D', 'E':
			text = classes[mark-'A']
		case 'r', 's':
			text = roles[mark-'r']
		case 'i', 'j', 'k':
			text = individuals[int(mark-'i')%len(individuals)]
		default:
			text = fmt.Sprint(w.probability(mark))
		}
		parts[n+1] = text + part[1:]
	}
	return strings.Join(parts, "")
}

func (w writer) probability(mark byte) float64 {
	switch {
	case mark == 'l':
		return w.twentieths(1, 9)
	case mark == 'h':
		return w.twentieths(10, 19)
	case mark == 'c' && w.IntN(2) == 0:
		return 1
	}
	return w.twentieths(1, 19)
}

// model expands each template on its own, and shuffles the lines.
func (w writer) model(templates []string) Model {
	var lines []string
	for _, template := range templates {
		lines = append(lines, strings.Split(w.expand(template), "\n")...)
	}
	c, err := Parse(strings.Join(w.shuffled(lines...), "\n"))
	if err != nil {
		panic("oracle: a template is wrong: " + err.Error())
	}
	for n := range c.Axioms {
		if w.Float64() < w.uncertainAxioms {
			c.Axioms[n].P = w.probability('p')
		}
	}
	return c.Model
}
