// Package chart draws estimates as SVG or PNG: the posterior [Density] of a
// proportion, [Intervals] of several, and the [Fit] of an urn.
//
// Titles and labels are drawn as plain text, whatever they hold.
package chart

import (
	"fmt"
	"image/color"
	"io"
	"path/filepath"
	"strings"
	"unicode"

	"github.com/mattn/go-runewidth"
	"gonum.org/v1/plot"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgimg"
	"gonum.org/v1/plot/vg/vgsvg"
)

// A Format is a kind of picture, named by its file extension.
type Format string

// The formats.
const (
	SVG Format = "svg"
	PNG Format = "png"
)

// FormatOf returns the format that the extension of a path asks for, in any letter case.
func FormatOf(path string) (Format, error) {
	format := Format(strings.TrimPrefix(strings.ToLower(filepath.Ext(path)), "."))
	if format != SVG && format != PNG {
		return "", fmt.Errorf("%s: end the name of a chart in .svg or .png", path)
	}
	return format, nil
}

// Lengths are in points.
const (
	width, panelHeight = 520, 280
	margin             = 12
	dotsPerInch        = 144

	// The most characters that fit.
	titleWidth, labelWidth = 80, 48
)

var (
	blue     = color.NRGBA{0x1f, 0x63, 0xa8, 0xff}
	paleBlue = color.NRGBA{0xc9, 0xdd, 0xf0, 0xff}
	orange   = color.NRGBA{0xd9, 0x73, 0x0d, 0xff}
	grey     = color.Gray{0x55}
	paleGrey = color.Gray{0xe6}
)

// A Chart is one panel, or several above each other.
type Chart struct {
	panels [][]*plot.Plot
	height vg.Length
}

// Write draws the chart.
func (c *Chart) Write(w io.Writer, format Format) error {
	var canvas vg.CanvasWriterTo = vgsvg.New(width, c.height)
	if format == PNG {
		canvas = vgimg.PngCanvas{Canvas: vgimg.NewWith(vgimg.UseWH(width, c.height), vgimg.UseDPI(dotsPerInch))}
	}
	page := draw.New(canvas)
	page.SetColor(color.White)
	page.Fill(page.Path())
	tiles := draw.Tiles{Rows: len(c.panels), Cols: 1, PadY: margin, PadTop: margin, PadBottom: margin, PadLeft: margin, PadRight: 2 * margin}
	for row, area := range plot.Align(c.panels, tiles, page) {
		c.panels[row][0].Draw(area[0])
	}
	_, err := canvas.WriteTo(w)
	return err
}

func newPanel(title, x, y string) *plot.Plot {
	sans := func(size vg.Length) font.Font { return font.Font{Typeface: "Liberation", Variant: "Sans", Size: size} }
	p := plot.New()
	p.Title.Text, p.Title.TextStyle.Font, p.Title.Padding = fitted(title, titleWidth), sans(12), margin
	p.X.Label.Text, p.Y.Label.Text = x, y
	for _, axis := range []*plot.Axis{&p.X, &p.Y} {
		axis.Label.TextStyle.Font, axis.Tick.Label.Font, axis.Label.Padding = sans(10), sans(9), 4
		axis.Color, axis.Tick.Color = grey, grey
	}
	p.Legend.TextStyle.Font, p.Legend.Top, p.Legend.Padding = sans(9), true, 2
	grid := plotter.NewGrid()
	grid.Horizontal.Color, grid.Vertical.Color = paleGrey, paleGrey
	p.Add(grid)
	return p
}

// fitted returns text on one line of bounded width, without the characters that XML forbids.
func fitted(text string, width int) string {
	return runewidth.Truncate(strings.Map(func(r rune) rune {
		if !unicode.IsGraphic(r) {
			return ' '
		}
		return r
	}, text), width, "…")
}

func line(points plotter.XYs, colour color.Color) *plotter.Line {
	return &plotter.Line{XYs: points, LineStyle: draw.LineStyle{Color: colour, Width: 1.5}}
}

func dots(points plotter.XYs, colour color.Color) *plotter.Scatter {
	return &plotter.Scatter{XYs: points, GlyphStyle: draw.GlyphStyle{Color: colour, Radius: 2.5, Shape: draw.CircleGlyph{}}}
}

// tenths labels an axis that runs from 0 to 1.
func tenths() (ticks plot.ConstantTicks) {
	for i := range 11 {
		ticks = append(ticks, plot.Tick{Value: float64(i) / 10, Label: fmt.Sprint(float64(i) / 10)})
	}
	return ticks
}

// sample returns the points of a function at some places.
func sample(places []float64, f func(float64) float64) plotter.XYs {
	points := make(plotter.XYs, len(places))
	for i, x := range places {
		points[i] = plotter.XY{X: x, Y: f(x)}
	}
	return points
}
