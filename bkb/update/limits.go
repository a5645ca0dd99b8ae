package update

import (
	"cmp"
	"context"
	"math"
	"time"
)

// limits say which engine takes a part, and when each gives up. Tests change them to force one.
type limits struct {
	bytes      float64
	operations float64 // of a join tree
	products   float64 // of a sparse circuit
	walks      float64 // steps of listing worlds
	samples    float64 // steps of sampling, for all parts together

	conditionFrom int     // the size of a part that is simplified again, using its constraints
	listFrom      int     // the size of a part whose worlds are listed before a circuit is tried,
	quickWalks    float64 // if that takes no more than these steps
	reduceFrom    int     // the table entries above which their zeros are used before planning
	groupFrom     float64 // the operations above which groups of targets are tried
	groupShare    float64 // of those operations, what the groups may take together
	cases         int     // how deep a part may be split into cases
	tabulate      float64 // the entries of a cycle that is made a table at once
	tabulateAtEnd float64 // and of one that is, after the sparse engine has failed
}

func defaultLimits() limits {
	return limits{
		operations: 2e10, products: 1e8, walks: 5e8, samples: 8e8,
		conditionFrom: 200, listFrom: 300, quickWalks: 1e7, reduceFrom: 2000, groupFrom: 2e7, groupShare: 0.5, cases: 4,
		tabulate: 256, tabulateAtEnd: 1 << 16,
	}
}

const (
	defaultMemory = 4 << 30
	// patience multiplies the work allowed where an estimate is no way out.
	patience = 64
	// ample is the time in which a slow machine does the default work.
	ample = 64 * time.Second
)

// within adjusts l to the options, and to a deadline that leaves no time for it.
func (l limits) within(ctx context.Context, opts Options) limits {
	l.bytes = float64(cmp.Or(opts.Memory, defaultMemory))
	scale := 1.0
	if deadline, ok := ctx.Deadline(); opts.ExactOnly {
		scale = patience
	} else if left := time.Until(deadline); ok && left < ample {
		// Few distinct scales keep plans reusable, and results the same from run to run.
		scale = math.Exp2(math.Round(math.Log2(max(left, time.Second/8).Seconds() / ample.Seconds())))
	}
	l.operations *= scale
	l.products *= scale
	l.walks *= scale
	return l
}
