package workspace_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/bko/bko/internal/workspace"
	"github.com/bko/bko/reasoner"
)

const zoo = `@prefix : <http://example.org/> .
@prefix owl: <http://www.w3.org/2002/07/owl#> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
:A rdfs:subClassOf :Z .
:keeper a owl:ObjectProperty, owl:FunctionalProperty .
:ann :keeper :bob, :cy .
:bob a :B .
`

// A notebook is the plain account of a session: the lines that a file would have.
type notebook struct {
	lines    []string
	evidence reasoner.Evidence
}

type randomSession struct {
	*desk
	*rand.Rand
	now     notebook
	history []notebook
	// other is a file in another format that the model also has, or "".
	other string
}

func (s *randomSession) pick(choices string) string {
	all := strings.Fields(choices)
	return all[s.IntN(len(all))]
}

func (s *randomSession) statement() string {
	x, y, c, d, p := s.pick("ann bob cy"), s.pick("ann bob cy dee"), s.pick("A B C D"), s.pick("A B C E"), s.pick("0.2 0.5 0.9")
	role := s.pick("knows likes")
	choices := []string{
		x + " in " + c, y + " in " + d, x + " not in " + c, x + " " + role + " " + y,
		fmt.Sprintf("P(%s in %s) = %s", x, c, p), fmt.Sprintf("P(%s in %s) = %s", y, d, p), fmt.Sprintf("P(%s not in %s) = %s", x, c, p),
		fmt.Sprintf("P(%s %s %s) = %s", x, role, y, p), fmt.Sprintf("P(%s %s 7) = %s", x, role, p),
		fmt.Sprintf("P(?x in %s | ?x in %s) = %s", c, d, p), fmt.Sprintf("P(?x in %s | ?x %s ?y, ?y in %s) = %s", c, role, d, p),
		c + " subClassOf " + d, "C disjointWith E", fmt.Sprintf("P(%s subClassOf %s) = %s", c, d, p),
		"knows equivalentTo likes", "symmetric " + role, fmt.Sprintf("P(Sky = %s) = %s", s.pick("blue grey"), p),
		fmt.Sprintf("source %s {\n  P(%s in Voted) = %s # says so\n}", s.pick("vet owner"), x, p),
	}
	return choices[s.IntN(len(choices))]
}

// load reports whether some lines make a model, which it leaves in fresh.bko.
func (s *randomSession) load(lines []string) bool {
	s.write("fresh.bko", strings.Join(lines, "\n")+"\n")
	_, err := reasoner.Load(s.tb.Context(), s.paths("fresh.bko"), reasoner.Options{})
	return err == nil
}

func (s *randomSession) paths(rules string) []string { return strings.Fields(rules + " " + s.other) }

func (s *randomSession) become(next notebook) { s.history, s.now = append(s.history, s.now), next }

func (s *randomSession) addSome() {
	texts, accepted := make([]string, 1+s.IntN(3)*s.IntN(3)), true
	for i := range texts {
		texts[i] = s.statement()
		if lines := append(slices.Clip(s.now.lines), texts[i]); s.load(lines) {
			s.become(notebook{lines, s.now.evidence})
		} else {
			accepted = false
		}
	}
	if err := s.try(texts...); (err == nil) != accepted {
		s.tb.Fatalf("adding %q gave %v, unlike a fresh load", texts, err)
	}
}

func (s *randomSession) retractOne() {
	if len(s.now.lines) == 0 {
		return
	}
	text := s.now.lines[s.IntN(len(s.now.lines))]
	if strings.HasPrefix(text, "source") || text == "bob in B" {
		return // these can stand for more than the line
	}
	s.retract(text)
	s.become(notebook{slices.DeleteFunc(slices.Clone(s.now.lines), func(line string) bool { return line == text }), s.now.evidence})
	// What a line of a file showed about the names in its other lines stands until the file is read again.
	if s.other != "" || strings.Contains(text, "knows") || strings.Contains(text, "likes") {
		s.must(s.save(workspace.SaveOptions{}))
	}
}

func (s *randomSession) setOne() {
	if len(s.now.lines) == 0 {
		return
	}
	old, p := s.now.lines[s.IntN(len(s.now.lines))], s.pick("0.1 0.6")
	cut := strings.LastIndex(old, "= ")
	if !strings.HasPrefix(old, "P(") {
		return
	}
	lines := slices.Clone(s.now.lines)
	for i := range lines {
		if lines[i] == old {
			lines[i] = old[:cut] + "= " + p
		}
	}
	_, err := s.Set(s.tb.Context(), "set", s.find(old), p)
	if (err == nil) != s.load(lines) {
		s.tb.Fatalf("setting %s to %s gave %v, unlike a fresh load", old, p, err)
	} else if err == nil {
		s.become(notebook{lines, s.now.evidence})
	}
}

func (s *randomSession) step() {
	switch n := s.IntN(23); {
	case n >= 20:
		s.setOne()
	case n < 10:
		s.addSome()
	case n < 13:
		s.retractOne()
	case n < 16 && len(s.history) > 0:
		steps := min(1+s.IntN(3), len(s.history))
		s.undo(steps)
		s.now, s.history = s.history[len(s.history)-steps], s.history[:len(s.history)-steps]
	case n < 18:
		var evidence reasoner.Evidence
		if n == 17 {
			evidence.Given = []string{s.pick("ann bob") + " in " + s.pick("A B C")}
		}
		if _, err := s.SetEvidence(s.tb.Context(), "evidence", evidence); err == nil {
			s.become(notebook{s.now.lines, evidence})
		}
	default:
		s.must(s.save(workspace.SaveOptions{}))
		s.wantSameAs(s.paths("model.bko")...)
	}
}

func TestEditsAndUndosEqualAFreshLoad(t *testing.T) {
	for seed := range uint64(18) {
		t.Run(fmt.Sprint("seed", seed), func(t *testing.T) {
			s := &randomSession{Rand: rand.New(rand.NewPCG(seed, 8))}
			s.now.lines = []string{"P(?x in B | ?x in A) = 0.5", "P(ann in A) = 0.9", "B subClassOf D"}
			if seed%3 == 0 {
				s.other = "zoo.ttl"
			}
			s.desk = newDesk(t, "model.bko "+s.other, "model.bko", "# A model.\n"+strings.Join(s.now.lines, "\n"), "zoo.ttl", zoo)
			for range 40 {
				s.step()
				s.write("fresh.bko", strings.Join(s.now.lines, "\n")+"\n")
				s.wantSameAs(s.paths("fresh.bko")...)
			}
		})
	}
}
