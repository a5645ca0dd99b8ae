package main

import (
	"context"
	"fmt"
	"math"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"time"
)

const (
	// A measurement is the median of up to mostRuns, which stop once they have taken enough.
	mostRuns = 21
	enough   = 3 * time.Second
	// patience is how long one process may take.
	patience = 60 * time.Second
)

func median(run func()) time.Duration {
	var times []time.Duration
	for total := time.Duration(0); len(times) < mostRuns && (total < enough || len(times) < 3 && total < patience/2); {
		start := time.Now()
		run()
		times = append(times, time.Since(start))
		total += times[len(times)-1]
	}
	slices.Sort(times)
	return times[len(times)/2]
}

// A process is what running a command cost.
type process struct {
	wall     time.Duration
	command  []string
	timedOut bool
	messages string
}

// measure times a whole process, whose results are thrown away. It must succeed, or run out of time.
func measure(command ...string) (p process) {
	p.wall = median(func() {
		ctx, cancel := context.WithTimeout(context.Background(), patience)
		defer cancel()
		var messages strings.Builder
		run := exec.CommandContext(ctx, command[0], command[1:]...)
		run.Stderr = &messages
		if err := run.Run(); err != nil && ctx.Err() == nil {
			panic(fmt.Sprint(command[:2], err, &messages))
		}
		p.command, p.timedOut, p.messages = command, ctx.Err() != nil, messages.String()
	})
	return p
}

func (p process) String() string {
	if p.timedOut {
		return "over " + span(patience)
	}
	return span(p.wall)
}

// memory is the peak resident size of one more run, by GNU time. The figure that
// Linux reports for a child of this process would include this process's own.
func (p process) memory() string {
	var messages strings.Builder
	run := exec.Command("time", append([]string{"-f", "%M"}, p.command...)...)
	run.Stderr = &messages
	if run.Run() != nil {
		return "needs GNU time"
	}
	words := strings.Fields(messages.String())
	return fmt.Sprint(must(strconv.Atoi(words[len(words)-1]))>>10, " MB")
}

func span(d time.Duration) string {
	if d < time.Second {
		return fmt.Sprintf("%.3g ms", d.Seconds()*1000)
	}
	return fmt.Sprintf("%.3g s", d.Seconds())
}

// ratios collects how many times faster bko is.
type ratios []float64

func (r *ratios) add(peer, own time.Duration) string {
	*r = append(*r, peer.Seconds()/own.Seconds())
	return fmt.Sprintf("%.1f", (*r)[len(*r)-1])
}

func (r ratios) geometricMean() string {
	sum := 0.0
	for _, ratio := range r {
		sum += math.Log(ratio)
	}
	return fmt.Sprintf("**%.1f**", math.Exp(sum/float64(len(r))))
}
