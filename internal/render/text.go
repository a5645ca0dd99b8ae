package render

import (
	"math"
	"strconv"
	"strings"
	"unicode"
)

// Probability writes p for people: six digits, or more where six would round it to 1.
func Probability(p float64) string {
	digits := 6
	if gap := 1 - p; gap > 1e-12 && gap < 1e-5 {
		digits = 2 - int(math.Floor(math.Log10(gap)))
	}
	return strconv.FormatFloat(p, 'g', digits, 64)
}

// LogProbability is [Probability] for a natural logarithm, which may be of less than a float can hold.
func LogProbability(ln float64) string {
	if p := math.Exp(ln); p > 1e-300 || math.IsInf(ln, -1) {
		return Probability(p)
	}
	exponent := math.Floor(ln/math.Ln10 + 1e-9)
	return strconv.FormatFloat(math.Pow(10, ln/math.Ln10-exponent), 'g', 6, 64) + "e" + strconv.Itoa(int(exponent))
}

// Number writes x for programs. Fifteen digits keep all that is exact, and drop the noise of binary fractions.
func Number(x float64) string { return string(appendNumber(nil, x)) }

func appendNumber(b []byte, x float64) []byte {
	switch x {
	case 0:
		return append(b, '0')
	case 1:
		return append(b, '1')
	}
	return strconv.AppendFloat(b, x, 'g', 15, 64)
}

// printable replaces the control characters that could drive a terminal.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && r != '\n' {
			return '\uFFFD'
		}
		return r
	}, text)
}

const barWidth = 20

// Bar pictures true, false and what is left unknown, or is empty if the output has no bars.
func (o Output) Bar(holds, fails float64) string {
	if !o.Bars {
		return ""
	}
	left := int(math.Round(holds * barWidth))
	right := min(int(math.Round(fails*barWidth)), barWidth-left)
	return o.paint("32", strings.Repeat("█", left)) + o.paint("2", strings.Repeat("·", barWidth-left-right)) + o.paint("31", strings.Repeat("░", right))
}

func (o Output) paint(code, text string) string {
	if !o.Colour || text == "" {
		return text
	}
	return "\x1b[" + code + "m" + text + "\x1b[0m"
}
