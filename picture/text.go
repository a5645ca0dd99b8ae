package picture

import (
	"math"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/width"
)

// The printable ASCII characters by their width in Helvetica and its look-alikes, rounded up.
const (
	thinLetters   = "'ijl|"
	narrowLetters = " !,./:;I[\\]ft"
	slimLetters   = "\"()-`r{}*"
	shortLetters  = "cksvxyzJ^"
	broadLetters  = "%@MWm"
)

// advance estimates the width of a character, in ems. An SVG cannot measure its own text.
func advance(r rune) float64 {
	switch kind := width.LookupRune(r).Kind(); {
	case strings.ContainsRune(thinLetters, r):
		return 0.25
	case strings.ContainsRune(narrowLetters, r):
		return 0.29
	case strings.ContainsRune(slimLetters, r):
		return 0.37
	case strings.ContainsRune(shortLetters, r):
		return 0.51
	case strings.ContainsRune(broadLetters, r):
		return 0.92
	case unicode.In(r, unicode.Mn, unicode.Me, unicode.Cf):
		return 0
	case kind == width.EastAsianWide || kind == width.EastAsianFullwidth || r >= utf8.RuneSelf && unicode.IsSymbol(r):
		return 1.05
	case unicode.IsUpper(r) || r == 'w' || r == '&':
		return 0.73
	case r >= utf8.RuneSelf:
		return 0.66
	}
	return 0.57
}

func textWidth(text string, size float64) (sum float64) {
	for _, r := range text {
		sum += advance(r) * size
	}
	return sum
}

// wrap breaks text into at most so many lines of a width, and ends it with an ellipsis if it needs more.
func wrap(text string, size, room float64, most int) (lines []string) {
	text = strings.Join(strings.Fields(legible(text)), " ")
	for text != "" {
		end := lineEnd(text, size, room)
		line := strings.TrimSpace(text[:end])
		if text = strings.TrimSpace(text[end:]); text != "" && len(lines)+1 == most {
			return append(lines, line+"…")
		}
		lines = append(lines, line)
	}
	return lines
}

// lineEnd returns where the first line ends: before an equals sign, at a space, at a joint within a name, or where it is full.
func lineEnd(text string, size, room float64) int {
	var (
		used                 float64
		equals, space, joint int
		previous             rune
	)
	for at, r := range text {
		if r == ' ' {
			if space = at; strings.HasPrefix(text[at:], " = ") {
				equals = at
			}
		} else if strings.ContainsRune("/#_-.:", previous) && !unicode.IsDigit(r) && r != '/' || unicode.IsLower(previous) && unicode.IsUpper(r) {
			joint = at
		}
		if used += advance(r) * size; used > room && at > 0 && advance(r) > 0 {
			for _, end := range [3]int{equals, space, joint} {
				if end > at/3 {
					return end
				}
			}
			return at
		}
		previous = r
	}
	return len(text)
}

// legible replaces what XML cannot hold, and the controls that could reorder the text around a name.
func legible(text string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r == '\n':
			return r
		case unicode.IsSpace(r):
			return ' '
		case unicode.IsControl(r) || r == 0xFFFE || r == 0xFFFF || unicode.Is(unicode.Bidi_Control, r):
			return unicode.ReplacementChar
		}
		return r
	}, text)
}

// Number writes a probability as pictures do: three digits, or more where three would round it to 1.
func Number(p float64) string {
	digits := 3
	if gap := 1 - p; gap > 1e-12 && gap < 1e-3 {
		digits = 1 - int(math.Floor(math.Log10(gap)))
	}
	return strconv.FormatFloat(p, 'g', digits, 64)
}
