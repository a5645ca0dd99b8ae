package chart

import (
	"fmt"
	"image/color"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"

	"github.com/bko/bko/estimate/urns"
)

// Fit draws how many labels came up how often, against what the urn expects of
// correct labels and of errors. Below is the probability that each count gives.
func Fit(class string, histogram urns.Histogram, model urns.Model) *Chart {
	least, most := float64(model.Cutoff), max(1.2*histogram[len(histogram)-1].Count, 10*float64(model.Cutoff))
	counts := floats.LogSpan(make([]float64, curvePoints), least, most)
	observed := binned(histogram)
	_, _, lowest, _ := plotter.XYRange(observed)

	title := fmt.Sprintf("%s: about %.0f correct labels, exponent %.2f", fitted(class, labelWidth/2), model.Correct.Size, model.Correct.Exponent)
	upper := newPanel(title, "", "labels with that count")
	floor := lowest / 10
	expected := func(colour color.Color, part func(correct, errors float64) float64) *plotter.Line {
		points := sample(counts, func(k float64) float64 { return part(model.Expected(k)) })
		// Points far below the panel would squeeze it, so they stay just out of sight.
		for i := range points {
			points[i].Y = max(points[i].Y, 0.9*floor)
		}
		return line(points, colour)
	}
	correct := expected(blue, func(correct, _ float64) float64 { return correct })
	wrong := expected(orange, func(_, errors float64) float64 { return errors })
	all := expected(paleBlue, func(correct, errors float64) float64 { return correct + errors })
	all.Width = 4
	seen := dots(observed, grey)
	upper.Add(all, correct, wrong, seen)
	upper.Legend.Add("observed", seen)
	upper.Legend.Add("expected", all)
	upper.Legend.Add("correct", correct)
	upper.Legend.Add("errors", wrong)
	upper.Y.Min, upper.Y.Max = floor, 2*upper.Y.Max
	logarithmic(&upper.Y)

	lower := newPanel("", "times extracted", "probability of being correct")
	lower.Add(line(sample(counts, model.Probability), blue))
	lower.Y.Min, lower.Y.Max, lower.Y.Tick.Marker = 0, 1.02, tenths()
	for _, p := range []*plot.Plot{upper, lower} {
		p.X.Min, p.X.Max = least, most
		logarithmic(&p.X)
	}
	return &Chart{[][]*plot.Plot{{upper}, {lower}}, 1.7 * panelHeight}
}

// logarithmic labels the powers of ten within the range that the axis has.
func logarithmic(axis *plot.Axis) {
	axis.Scale = plot.LogScale{}
	axis.Tick.Marker = plot.ConstantTicks(slices.DeleteFunc(plot.LogTicks{Prec: -1}.Ticks(axis.Min, axis.Max), func(t plot.Tick) bool {
		return t.Value < axis.Min || t.Value > axis.Max
	}))
}

// binned returns the labels for each count, as a mean over bins that widen, since high counts are sparse.
func binned(histogram urns.Histogram) (points plotter.XYs) {
	const growth = 1.4
	for from := histogram[0].Count; len(histogram) > 0; {
		to, labels := max(math.Round(from*growth), from+1), 0.0
		for ; len(histogram) > 0 && histogram[0].Count < to; histogram = histogram[1:] {
			labels += histogram[0].Labels
		}
		if labels > 0 {
			points = append(points, plotter.XY{X: math.Sqrt(from * (to - 1)), Y: labels / (to - from)})
		}
		from = to
	}
	return points
}
