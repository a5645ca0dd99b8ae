package cli

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/bko/bko/internal/render"
	"github.com/bko/bko/internal/workload"
)

// BenchmarkREPL types an edit and a question at a REPL that holds 100,000 individuals,
// and reports their cost as a share of the load: on average, and the first time.
func BenchmarkREPL(b *testing.B) {
	const individuals = 100_000
	path := filepath.Join(b.TempDir(), "hierarchy.bko")
	if err := os.WriteFile(path, []byte(workload.Hierarchy(individuals, 1).Model), 0o600); err != nil {
		b.Fatal(err)
	}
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
