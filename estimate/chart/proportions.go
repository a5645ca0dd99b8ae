package chart

import (
	"fmt"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"

	"github.com/bko/bko/estimate"
)

const curvePoints = 240

// Density draws a posterior whose parameters are at least 1, with its interval
// shaded and a threshold marked. A narrow one is shown close up.
func Density(title string, posterior estimate.Beta, threshold float64) *Chart {
	interval := posterior.Interval()
	reach := 4 * (interval[1] - interval[0])
	from, to := max(interval[0]-reach, 0), min(interval[1]+reach, 1)
	between := func(low, high float64) plotter.XYs {
		return sample(floats.Span(make([]float64, curvePoints), low, high), posterior.Density)
	}
	curve, shade := line(between(from, to), blue), &plotter.Line{XYs: between(interval[0], interval[1]), FillColor: paleBlue}
	_, _, _, peak := plotter.XYRange(shade)

	p := newPanel(title, "probability", "density")
	p.Add(shade, curve)
	p.Legend.Add("posterior", curve)
	p.Legend.Add(fmt.Sprintf("95%% interval, %.4g to %.4g", interval[0], interval[1]), shade)
	if threshold >= from && threshold <= to {
		mark := line(plotter.XYs{{X: threshold}, {X: threshold, Y: peak}}, orange)
		mark.Dashes = []vg.Length{4, 3}
		p.Add(mark)
		p.Legend.Add(fmt.Sprintf("P(p ≥ %g) = %.3g", threshold, posterior.Above(threshold)), mark)
	}
	if to-from > 0.5 {
		p.X.Tick.Marker = tenths()
	}
	p.Legend.Left = posterior.Mean() > (from+to)/2
	p.Y.Min, p.Y.Max = 0, 1.25*p.Y.Max // room for the legend
	return &Chart{[][]*plot.Plot{{p}}, panelHeight}
}

// A Row is one of the proportions of [Intervals]. Neighbours of one group have the same colour.
type Row struct {
	Group, Label string
	Mean         float64
	Interval     [2]float64
}

// MaxRows is the most rows that [Intervals] draws. Its title says if there were more.
const MaxRows = 80

// Intervals draws proportions with their intervals, the first at the top.
func Intervals(title string, rows []Row) *Chart {
	const rowHeight, frameHeight = 16, 100
	if len(rows) > MaxRows {
		title, rows = fmt.Sprintf("%s (the first %d of %d)", fitted(title, labelWidth), MaxRows, len(rows)), rows[:MaxRows]
	}
	p := newPanel(title, "probability, with its 95% interval", "")
	var ticks plot.ConstantTicks
	colour, other := blue, orange
	for i, row := range rows {
		if i > 0 && row.Group != rows[i-1].Group {
			colour, other = other, colour
		}
		y, label := float64(-i), fitted(row.Label, labelWidth)
		if row.Group != "" {
			label = fitted(row.Group, labelWidth/2) + ": " + fitted(row.Label, labelWidth/2)
		}
		p.Add(line(plotter.XYs{{X: row.Interval[0], Y: y}, {X: row.Interval[1], Y: y}}, colour), dots(plotter.XYs{{X: row.Mean, Y: y}}, colour))
		ticks = append(ticks, plot.Tick{Value: y, Label: label})
	}
	p.X.Tick.Marker, p.Y.Tick.Marker, p.Y.Tick.Length, p.Y.Width = tenths(), ticks, 0, 0
	p.X.Min, p.X.Max, p.Y.Min, p.Y.Max = 0, 1, 0.5-float64(len(rows)), 0.5
	return &Chart{[][]*plot.Plot{{p}}, vg.Length(frameHeight + rowHeight*len(rows))}
}
