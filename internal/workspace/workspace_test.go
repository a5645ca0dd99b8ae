package workspace_test

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"github.com/bko/bko/internal/workload"
	"github.com/bko/bko/internal/workspace"
	"github.com/bko/bko/reasoner"
)

func TestNumbersSurviveRetraction(t *testing.T) {
	d := newDesk(t, "a.bko", "a.bko", "rex in Dog\nDog subClassOf Pet\n")
	d.add("tom in Cat, tim in Cat", `label tom "Tom"`, "P(ann owns tom) = 0.5")
	d.retract("rex in Dog", "Tom in Cat")
	d.wantListing(`2 Dog subClassOf Pet; 4 tim in Cat; 5 label tom "Tom"; 6 P(ann owns tom) = 0.5`)
	_, _, err := d.Retract(t.Context(), "", []workspace.Range{{From: 4, To: 4}, {From: 3, To: 3}})
	wantError(t, err, "no statement 3")
	d.retract(`label tom "Tom"`, "P(ann owns tom)")
	d.add("bob in Cat")
	d.wantListing("2 Dog subClassOf Pet; 4 tim in Cat; 7 bob in Cat")
	d.undo(100)
	if d.wantListing("1 rex in Dog; 2 Dog subClassOf Pet"); d.Unsaved() {
		t.Error("there are unsaved changes after undoing all")
	}
}

func TestFailedEditsChangeNothing(t *testing.T) {
	const model = "P(rex in Dog) = 0.7\nP(Pet | Dog) = 0.8\n"
	d := newDesk(t, "a.bko", "a.bko", model, "broken.bko", "in in")
	for _, text := range []string{
		"rex in", "P(rex in Dog) = 0.6", "P(rex not in Dog) = 0.5", "P(Pet | Dog) = 0.1", "P(s in Pet | s in Cat) = 0.5",
		`import "missing.ttl"`, `import "broken.bko"`, "source vet {\n  tom in Cat\n  P(tom in Dog) = 2\n}",
	} {
		if d.try(text) == nil {
			t.Errorf("%q was accepted", text)
		}
		d.wantSameAs("a.bko")
	}
	_, err := d.Load(t.Context(), "", "broken.bko")
	wantError(t, err, "broken.bko:1")
	_, err = d.SetEvidence(t.Context(), "", reasoner.Evidence{Given: []string{"rex in Dog", "rex not in Dog"}})
	wantError(t, err, "impossible")
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	for _, text := range []string{"tom in Dog", "Dog subClassOf Animal"} {
		if _, failures := d.Add(cancelled, workspace.Entry{Text: text, Line: 100}); len(failures) == 0 {
			d.undo(1) // it was done before it could notice
		}
	}
	d.wantSameAs("a.bko")
	_, err = d.Undo(t.Context(), 1)
	wantError(t, err, "nothing to undo")

	// The refused number must leave no trace in the running model.
	d.add("P(rex not in Dog) = 0.3")
	d.write("b.bko", model+"P(rex not in Dog) = 0.3")
	d.wantSameAs("b.bko")
}

func TestTypedTextMeansWhatAFileWould(t *testing.T) {
	for _, lines := range [][]string{
		{"owns equivalentTo has", "ann owns rex"},
		{"1 knows 2", "symmetric knows"},
		{"ann nickname Annie", "dataProperty nickname"},
		{"ex:rex in Dog", "prefix ex: <http://example.org/>", "ex:tom in Dog", "<http://example.org/rex> in Calm"},
		{"_:a in Dog", "ann owns _:a", "owns some Dog subClassOf Owner"},
		{"functional mother", "names owl", "ann mother eve", "ann mother eva", "eve in Kind"},
		{"rex in A", `import "zoo.ttl"`, "dee in A"},
		{"source vet reliability 3 {\n  import \"zoo.ttl\"\n}", "source owner { bob not in B }"},
		{"table \"rows.csv\" {\n  P({who} in Dog) = {p}\n}", "Dog subClassOf Pet"},
	} {
		for _, atOnce := range []bool{false, true} {
			d := newDesk(t, "", "zoo.ttl", zoo, "rows.csv", "who,p\nrex,0.7\n", "fresh.bko", strings.Join(lines, "\n"))
			if atOnce {
				d.must(d.try(lines...))
			} else {
				d.add(lines...)
			}
			d.wantSameAs("fresh.bko")
			d.write("elsewhere/keep", "")
			d.must(d.save(workspace.SaveOptions{Path: "elsewhere/saved.bko"}))
			d.wantSameAs("fresh.bko")
		}
	}
}

func TestRetractingASourceOrAnImportRemovesIt(t *testing.T) {
	d := newDesk(t, "", "zoo.ttl", zoo, "fresh.bko", "source vet reliability 2 { rex in Dog }")
	d.add(`import "zoo.ttl"`, "source vet reliability 0.7 { tom in Cat }")
	d.retract("tom in Cat", `import "zoo.ttl"`)
	d.add("source vet reliability 2 { rex in Dog }")
	d.wantSameAs("fresh.bko")
}

func TestReloadKeepsEdits(t *testing.T) {
	d := newDesk(t, "a.bko b.bko", "a.bko", "a in A\nb in A\n", "b.bko", "c in B\nd in B\n")
	d.add("e in C, f in C")
	d.retract("a in A", "d in B", "e in C")
	d.write("a.bko", "z in A\na in A\nb in A\n")
	notes, err := d.Load(t.Context(), "reload")
	if d.must(err); len(notes) != 1 || !strings.Contains(notes[0], "a.bko has changed, so what was retracted") {
		t.Errorf("the notes are %q", notes)
	}
	d.wantListing("1 z in A; 2 a in A; 3 b in A; 4 c in B; 7 f in C")
	d.undo(1)
	d.wantListing("2 b in A; 3 c in B; 6 f in C")
	d.must(d.Revert(t.Context()))
	d.wantListing("1 z in A; 2 a in A; 3 b in A; 4 c in B; 5 d in B")
}

// BenchmarkEdit compares loading 100,000 individuals with an edit and a question after it.
func BenchmarkEdit(b *testing.B) {
	const individuals = 100_000
	d := newDesk(b, "h.bko", "h.bko", workload.Hierarchy(individuals, 1).Model)
	ask := func(b *testing.B, who string) {
		result, err := d.Model().Query(b.Context(), reasoner.Query{Questions: []string{who + " in C14"}, Evidence: d.Evidence()})
		if err != nil || result.Answers[0].True == 0 {
			b.Fatal(result, err)
		}
	}
	b.Run("load", func(b *testing.B) {
		for b.Loop() {
			_, err := reasoner.Load(b.Context(), []string{"h.bko"}, reasoner.Options{})
			d.must(err)
		}
	})
	n := 0
	for _, edit := range []struct{ name, who, format string }{
		{"fact", "i%d", "P(%s in C12) = 0.5"}, {"individual", "new%d", "%s in C0"}, {"link", "i%d", "%s knows i0"},
	} {
		b.Run(edit.name, func(b *testing.B) {
			for b.Loop() {
				n++
				who := fmt.Sprintf(edit.who, n%individuals)
				d.add(fmt.Sprintf(edit.format, who))
				ask(b, who)
			}
		})
	}
	b.Run("evidence", func(b *testing.B) {
		for b.Loop() {
			n++
			who := fmt.Sprint("i", n%individuals)
			_, err := d.SetEvidence(b.Context(), "", reasoner.Evidence{Given: []string{who + " in C10"}})
			d.must(err)
			ask(b, who)
		}
	})
}
