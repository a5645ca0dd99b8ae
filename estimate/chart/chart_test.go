package chart

import (
	"bytes"
	"encoding/xml"
	"errors"
	"image/png"
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/bko/bko/estimate"
	"github.com/bko/bko/estimate/urns"
)

const awkward = "<b>&$x^$\x01\uffff東"

func fitOf(counts ...float64) *Chart {
	histogram := urns.NewHistogram(counts)
	return Fit(awkward, histogram, urns.Fit(histogram, urns.UsualSettings()))
}

func TestChartsKeepTextAsText(t *testing.T) {
	row := Row{"group", awkward, 0.5, [2]float64{0.2, 0.7}}
	for name, chart := range map[string]*Chart{
		"density":     Density(awkward, estimate.Beta{Alpha: 5, Beta: 2}, 0.75),
		"no evidence": Density(awkward, estimate.Beta{Alpha: 1, Beta: 1}, 0.75),
		"no failures": Density(awkward, estimate.Beta{Alpha: estimate.MaxCount, Beta: 1}, 0.75),
		"narrow":      Density(awkward, estimate.Beta{Alpha: estimate.MaxCount, Beta: estimate.MaxCount}, 0.5),
		"no rows":     Intervals(awkward, nil),
		"many rows":   Intervals("title", slices.Repeat([]Row{row}, 1000)),
		"fit":         fitOf(1, 1, 1, 2, 5, 40, 900),
		"one label":   fitOf(1),
		"a huge one":  fitOf(estimate.MaxCount),
	} {
		var svg, picture bytes.Buffer
		if err := errors.Join(chart.Write(&svg, SVG), chart.Write(&picture, PNG)); err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		if _, err := png.DecodeConfig(&picture); err != nil {
			t.Errorf("%s: %v", name, err)
		}
		if strings.Contains(svg.String(), "NaN") || !strings.Contains(textOf(t, &svg), "<b>&$x^$  東") {
			t.Errorf("%s: the SVG has lost a number or the user's text", name)
		}
	}
}

func textOf(t *testing.T, svg io.Reader) string {
	t.Helper()
	var text []byte
	for decoder := xml.NewDecoder(svg); ; {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			return string(text)
		}
		if err != nil {
			t.Fatal(err)
		}
		if data, ok := token.(xml.CharData); ok {
			text = append(text, data...)
		}
	}
}
