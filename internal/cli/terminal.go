package cli

import (
	"fmt"
	"io"
	"os"
	"sync"
	"time"

	"golang.org/x/term"

	"github.com/bko/bko/internal/render"
)

const (
	progressDelay    = time.Second
	progressInterval = 200 * time.Millisecond
)

func isTerminal(w io.Writer) bool {
	file, ok := w.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

// terminalOutput has bars and colour where people are reading.
func terminalOutput(results, messages io.Writer) render.Output {
	onTerminal := isTerminal(results)
	return render.Output{
		Results: results, Messages: messages, Format: render.Table,
		Bars: onTerminal, Colour: onTerminal && os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb",
	}
}

// progress keeps one line on the terminal up to date while slow work runs. A nil progress shows nothing.
type progress struct {
	terminal io.Writer

	mu          sync.Mutex
	doing       string
	done, total int
	shown       bool
	silenced    bool
}

// showProgress starts showing progress if messages go to a terminal.
func (a *app) showProgress() (stop func()) {
	if !isTerminal(a.output.Messages) {
		return func() {}
	}
	p, plain := &progress{terminal: a.output.Messages, doing: "working"}, a.output
	a.progress, a.options.Progress = p, p.count
	a.output.Messages = afterProgress{p, plain.Messages}
	if isTerminal(plain.Results) {
		a.output.Results = afterProgress{p, plain.Results}
	}
	stopped := make(chan struct{})
	go func(start time.Time) {
		for wait := progressDelay; ; wait = progressInterval {
			select {
			case <-stopped:
				return
			case <-time.After(wait):
				p.show(time.Since(start))
			}
		}
	}(time.Now())
	return func() {
		close(stopped)
		p.silence()
	}
}

func (p *progress) stage(doing string) {
	if p != nil {
		p.mu.Lock()
		defer p.mu.Unlock()
		p.doing, p.total, p.silenced = doing, 0, false
	}
}

func (p *progress) count(done, total int) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.done, p.total = done, total
}

func (p *progress) show(elapsed time.Duration) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.silenced {
		return
	}
	line := fmt.Sprintf("%s, %.0f s", p.doing, elapsed.Seconds())
	if p.total > 1 {
		line += fmt.Sprintf(", %d of %d done", p.done, p.total)
	}
	fmt.Fprintf(p.terminal, "\r\x1b[K%s", line)
	p.shown = true
}

func (p *progress) silence() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.shown {
		fmt.Fprint(p.terminal, "\r\x1b[K")
	}
	p.shown, p.silenced = false, true
}

// afterProgress clears the progress line before anything else is written to the terminal.
type afterProgress struct {
	progress *progress
	io.Writer
}

func (w afterProgress) Write(b []byte) (int, error) {
	w.progress.silence()
	return w.Writer.Write(b)
}
