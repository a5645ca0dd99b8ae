package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"runtime/debug"
	"strconv"
	"strings"
	"time"
)

const (
	// grace is how long stopped work may take to notice before it is abandoned.
	grace = 500 * time.Millisecond
	// memoryPoll is how often the heap is held against --memory.
	memoryPoll = 20 * time.Millisecond
)

var errInterrupted = errors.New("interrupted")

// limits bound one command.
type limits struct {
	timeout duration
	memory  size
}

// enforce runs work until it is done, interrupted, out of time or out of memory.
func (l limits) enforce(ctx context.Context, work func(context.Context) error) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	if l.timeout > 0 {
		var stop context.CancelFunc
		ctx, stop = context.WithTimeoutCause(ctx, time.Duration(l.timeout), fmt.Errorf("no result within the --timeout of %s", &l.timeout))
		defer stop()
	}
	interrupts := make(chan os.Signal, 1)
	signal.Notify(interrupts, os.Interrupt)
	defer signal.Stop(interrupts)
	var polls <-chan time.Time
	if l.memory > 0 {
		defer debug.SetMemoryLimit(debug.SetMemoryLimit(int64(l.memory)))
		ticker := time.NewTicker(memoryPoll)
		defer ticker.Stop()
		polls = ticker.C
	}

	done := make(chan error, 1)
	go func() { done <- work(ctx) }()
	for {
		select {
		case err := <-done:
			if err != nil && ctx.Err() != nil {
				return context.Cause(ctx)
			}
			return err
		case <-interrupts:
			cancel(errInterrupted)
		case <-polls:
			if liveHeap() > uint64(l.memory) {
				cancel(fmt.Errorf("the work needs more than the --memory of %s", &l.memory))
			}
		case <-ctx.Done():
			select {
			case err := <-done:
				if err == nil {
					return nil
				}
			case <-time.After(grace):
			}
			return context.Cause(ctx)
		}
	}
}

// A duration is a flag value such as 30s; a bare number counts seconds.
type duration time.Duration

func (*duration) Type() string { return "DURATION" }

func (d *duration) String() string {
	if *d == 0 {
		return ""
	}
	return time.Duration(*d).String()
}

func (d *duration) Set(text string) error {
	if _, err := strconv.ParseFloat(text, 64); err == nil {
		text += "s"
	}
	parsed, err := time.ParseDuration(text)
	if err != nil || parsed < 0 {
		return errors.New("write a time such as 500ms, 30s or 5m")
	}
	*d = duration(parsed)
	return nil
}

// A size is a flag value such as 2G. A bare number counts megabytes, or bytes from a million up.
type size int64

func (*size) Type() string { return "SIZE" }

func (s *size) String() string {
	if *s == 0 {
		return ""
	}
	return strconv.FormatFloat(float64(*s)/(1<<20), 'f', -1, 64) + "M"
}

func (s *size) Set(text string) error {
	digits := strings.TrimRight(strings.ToUpper(text), "KMGTIB ")
	unit := strings.TrimSpace(strings.ToUpper(text)[len(digits):])
	number, err := strconv.ParseFloat(digits, 64)
	power := strings.Index("BKMGT", (unit + "M")[:1])
	if unit == "" && number >= 1e6 {
		power = 0
	}
	if err != nil || power < 0 || !(number > 0 && number < 1<<22 || power == 0 && number > 0 && number < 1<<62) {
		return errors.New("write a size such as 500M or 2G")
	}
	*s = size(number * float64(int64(1)<<(10*power)))
	return nil
}
