package picture

import (
	"fmt"
	"math"
)

const (
	fonts = "Helvetica, Arial, 'Liberation Sans', sans-serif"

	titleSize, textSize, smallSize = 17.0, 13.0, 11.0
	lineHeight                     = 16.0
	// A label is wrapped to labelWidth, and cut after labelLines.
	labelWidth, labelLines = 190.0, 6
	dotRadius              = 4.5

	ink           = "#1c2733"
	quietInk      = "#566372"
	lineColour    = "#8b97a5"
	bestColour    = "#d9620a"
	givenColour   = "#14803c"
	warningColour = "#b4232c"
	paper         = "#ffffff"
)

// fill runs from white at probability 0 to a colour on which dark text can still be read.
func (b Box) fill() string {
	if math.IsNaN(b.Probability) {
		return "#e3e5e8"
	}
	full, share := [3]float64{134, 185, 238}, min(max(b.Probability, 0), 1)
	switch b.Kind {
	case Source:
		full = [3]float64{196, 165, 236}
	case Contradiction:
		full, share = [3]float64{240, 140, 140}, 0.2+0.8*share
	}
	colour := "#"
	for _, channel := range full {
		colour += fmt.Sprintf("%02x", int(math.Round(255+(channel-255)*share)))
	}
	return colour
}

func (b Box) border() (colour string, thickness float64) {
	switch {
	case b.Evidence != "":
		return givenColour, 3
	case b.Asked:
		return ink, 3
	case b.Best:
		return bestColour, 1.6
	case b.Kind == Contradiction:
		return warningColour, 1
	}
	return lineColour, 1
}

func (b Box) lines() []string { return wrap(b.Label, textSize, labelWidth, labelLines) }

// detail is the line below the label.
func (b Box) detail() string {
	text := Number(b.Probability)
	switch {
	case b.Evidence != "":
		text = string(b.Evidence)
	case math.IsNaN(b.Probability):
		text = "no probability"
	case b.Estimated:
		text = "≈ " + text
	}
	switch {
	case b.LeftOut == 1:
		text += " · +1 rule"
	case b.LeftOut > 1:
		text += fmt.Sprintf(" · +%d rules", b.LeftOut)
	}
	return text
}

// tooltip has the whole label, which the box may have cut.
func (b Box) tooltip() string {
	if b.Tooltip == "" {
		return b.Label
	}
	return b.Label + "\n" + b.Tooltip
}

func (b Box) size() point {
	lines, widest := b.lines(), textWidth(b.detail(), smallSize)
	for _, line := range lines {
		widest = max(widest, textWidth(line, textSize))
	}
	return point{math.Ceil(widest*1.04) + 20, lineHeight*float64(len(lines)) + 24}
}

func (d Dot) colours() (fill, outline string) {
	switch {
	case d.Off:
		return paper, quietInk
	case d.Best:
		return bestColour, bestColour
	}
	return ink, ink
}

// An edgeKind says how a line joins a box and a dot.
type edgeKind uint8

const (
	condition edgeKind = iota
	exception
	conclusion
)

// stroke says how one of a dot's lines is drawn.
func (d Dot) stroke(kind edgeKind) (colour string, thickness float64, dashed bool) {
	switch {
	case kind == exception:
		return warningColour, 1.1, true
	case d.Best:
		return bestColour, 2.2, false
	}
	return lineColour, 1.1, d.Off && kind == conclusion
}

func (k Key) line() string {
	if k.Place == "" {
		return k.Text
	}
	return k.Text + " — " + k.Place
}
