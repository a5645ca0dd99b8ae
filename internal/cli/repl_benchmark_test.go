package cli

import (
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/bko/bko/internal/render"
)

// writeHierarchy gives each individual two uncertain memberships, under 20 uncertain rules between 15 classes.
func writeHierarchy(b *testing.B, individuals int) (path string) {
	var text strings.Builder
	for i := range 14 {
		fmt.Fprintf(&text, "P(?x in C%d | ?x in C%d) = 0.9\n", i+1, i)
	}
	for i := 0; i < 12; i += 2 {
		fmt.Fprintf(&text, "P(?x in C%d | ?x in C%d) = 0.5\n", i+3, i)
	}
	random := rand.New(rand.NewPCG(1, 1))
	for i := range individuals {
		for _, class := range []int{0, 1 + random.IntN(9)} {
			fmt.Fprintf(&text, "P(i%d in C%d) = %d/1000\n", i, class, 1+random.IntN(999))
		}
	}
	path = filepath.Join(b.TempDir(), "hierarchy.bko")
	if err := os.WriteFile(path, []byte(text.String()), 0o600); err != nil {
		b.Fatal(err)
	}
	return path
}

// BenchmarkREPL types an edit and a question at a REPL that holds 100,000 individuals,
// and reports their cost as a share of the load: on average, and the first time.
func BenchmarkREPL(b *testing.B) {
	const individuals = 100_000
	path := writeHierarchy(b, individuals)
	for _, edit := range []struct{ name, entries string }{
		{"fact", "P(i%[1]d in C12) = 0.5\nP(i%[1]d in C14)\n"},
		{"individual", "new%[1]d in C3\nP(new%[1]d in C14)\n"},
		{"given", "clear\ngiven i%[1]d in C14\nP(i%[1]d in C0)\n"},
		{"assume", "clear\nassume i%[1]d in C2\nP(i%[1]d in C14)\n"},
	} {
		b.Run(edit.name, func(b *testing.B) {
			stdin, keyboard := io.Pipe()
			var messages strings.Builder
			a, status := &app{stdin: stdin, output: render.Output{Results: io.Discard, Messages: &messages, Format: render.Table}}, make(chan int)
			go func() {
				code := a.run(b.Context(), []string{"repl", path})
				stdin.Close()
				status <- code
			}()
			// The REPL takes the blank line only once it has done with the entries.
			enter := func(entries string) time.Duration {
				start := time.Now()
				fmt.Fprint(keyboard, entries)
				fmt.Fprintln(keyboard)
				return time.Since(start)
			}
			load, first := enter("\n"), enter(fmt.Sprintf(edit.entries, 0))
			for i := 1; b.Loop(); i++ {
				enter(fmt.Sprintf(edit.entries, i%individuals))
			}
			b.ReportMetric(b.Elapsed().Seconds()/float64(b.N)/load.Seconds(), "loads/op")
			b.ReportMetric(first.Seconds()/load.Seconds(), "loads/first")
			b.ReportMetric(load.Seconds(), "s/load")
			if keyboard.Close(); <-status != succeeded {
				b.Fatal(messages.String())
			}
		})
	}
}
