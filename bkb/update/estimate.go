package update

import (
	"math"
	"slices"
	"time"

	"github.com/bko/bko/bkb/internal/sample"
)

// maxExamples is how many variables a TooLargeError names.
const maxExamples = 5

func (w *worker) tooLarge(u unsolved) *TooLargeError {
	err := &TooLargeError{Variables: len(u.p.Variables), Rules: len(u.p.Rules), Bytes: u.bytes}
	for _, t := range u.p.Tables {
		err.Rules += len(t.Weights)
	}
	if u.bytes == 0 { // the sparse engine only knows that it gave up
		err.Bytes = min(w.limits.bytes, 16*w.limits.products)
	}
	for _, v := range slices.Backward(u.p.Variables) {
		if len(err.Examples) < maxExamples && !slices.Contains(err.Examples, v.Origin) {
			err.Examples = append(err.Examples, v.Origin)
		}
	}
	return err
}

// estimate samples the unsolved jobs. They share the work, and half of the time that is left, by their sizes.
func (w *worker) estimate() error {
	if len(w.unsolved) > 0 && w.options.ExactOnly {
		return w.tooLarge(w.unsolved[0])
	}
	total := 0.0
	for _, u := range w.unsolved {
		total += float64(u.p.Size())
	}
	deadline, timed := w.ctx.Deadline()
	allowed := time.Until(deadline) / 2
	for index, u := range w.unsolved {
		share := float64(u.p.Size()) / total
		options := sample.Options{
			Seed: w.options.Seed, Stream: uint64(index), Work: share * w.limits.samples,
			Bytes: w.limits.bytes, Workers: w.options.Workers,
		}
		if timed {
			options.Time = max(1, time.Duration(share*float64(allowed)))
		}
		result, err := sample.Estimate(w.ctx, u.p, options)
		if err != nil {
			return err
		}
		if math.IsInf(result.LogZ, -1) {
			failure := w.tooLarge(u)
			failure.Sampled = true
			return failure
		}
		w.count(u.job, result.LogZ)
		for i, target := range result.Targets {
			w.beliefs[u.target(i)] = Belief{target.P, target.Low, target.High, Estimated}
		}
	}
	return nil
}
