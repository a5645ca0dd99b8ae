package sheet

import (
	"fmt"
	"math"
	"strconv"
	"strings"
)

// Number returns the number in a column of the current row. It reads what
// [ParseNumber] reads, and digits in groups. A comma before three digits is a
// decimal comma in a table with semicolons, and groups thousands in one with
// commas. Where the table leaves such a mark in doubt, that is an error.
func (r *Reader) Number(column int) (float64, error) {
	text, err := r.Numeral(column)
	if err != nil {
		return 0, err
	}
	return r.parse(column, text, ParseNumber)
}

// Probability returns the number in a column, which must be between 0 and 1.
func (r *Reader) Probability(column int) (float64, error) {
	return r.parse(column, r.Cell(column), ParseProbability)
}

// Numeral returns the text of a cell, rewritten with a decimal point and without
// grouping if it is a number. It fails only where [Reader.Number] is in doubt.
func (r *Reader) Numeral(column int) (string, error) {
	text := r.Cell(column)
	whole, rest, _ := strings.Cut(strings.Replace(text, ".", ",", 1), ",")
	digits := strings.TrimLeft(whole, "+-")
	if len(rest) != 3 || !isDigits(rest) || !isFirstGroup(digits) {
		return plainNumeral(text), nil
	}
	switch mark, separator := text[len(whole)], r.records.separator; {
	case mark == ',' && separator == ',':
		return whole + rest, nil
	case mark == ',' && separator == ';', mark == '.' && separator != ';':
		return whole + "." + rest, nil
	}
	return "", r.Errorf("%s in the column %q can be read two ways; write %s%s, or %s0 if it has decimals",
		text, r.header[column], whole, rest, text)
}

func (r *Reader) parse(column int, text string, parse func(string) (float64, error)) (float64, error) {
	value, err := parse(text)
	if err != nil && column >= 0 {
		return 0, r.Errorf("in the column %q, %v", r.header[column], err)
	}
	return value, err
}

// ParseNumber reads a finite number written as 0.7, 0,7, .7, 7e-1, 70% or 7/10.
func ParseNumber(text string) (float64, error) {
	if isPlain(text) {
		if value, err := strconv.ParseFloat(text, 64); err == nil {
			return value, nil
		}
	}
	numerator, denominator, isFraction := strings.Cut(text, "/")
	value, ok := parseDecimal(numerator)
	if isFraction {
		divisor, hasDivisor := parseDecimal(denominator)
		value, ok = value/divisor, ok && hasDivisor
	}
	if !ok || math.IsInf(value, 0) || math.IsNaN(value) {
		return 0, fmt.Errorf("%.40q is not a number such as 0.7, 70%% or 7/10", text)
	}
	return value, nil
}

// ParseProbability is [ParseNumber] for a number between 0 and 1.
func ParseProbability(text string) (float64, error) {
	p, err := ParseNumber(text)
	switch {
	case err != nil:
		return 0, err
	case p >= 2 && p <= 100 && !strings.ContainsAny(text, "%/"):
		return 0, fmt.Errorf("the probability %s is above 1; for a percentage write %s%%", text, text)
	case p < 0 || p > 1:
		return 0, fmt.Errorf("the probability %s is not between 0 and 1", text)
	}
	return math.Abs(p), nil
}

func parseDecimal(text string) (float64, bool) {
	text, percent := strings.CutSuffix(strings.TrimSpace(text), "%")
	text = plainNumeral(strings.TrimSpace(text))
	if strings.ContainsAny(text, "xX_") { // forms that only Go knows
		return 0, false
	}
	value, err := strconv.ParseFloat(text, 64)
	if percent && err == nil {
		// Moving the point in the text keeps 1.1% equal to 0.011, which dividing does not.
		value, err = strconv.ParseFloat(strconv.FormatFloat(value, 'f', -1, 64)+"e-2", 64)
	}
	return value, err == nil
}

// plainNumeral rewrites 1.234,5 or 1,234.5 or 1 234,5 as 1234.5. A lone comma
// or point is decimal. Other text is returned as it is.
func plainNumeral(text string) string {
	isMark := func(r rune) bool { return strings.ContainsRune(",. '’\u00A0\u202F\u2009", r) }
	if !strings.ContainsFunc(text, func(r rune) bool { return r > '~' || r == ',' || r == ' ' || r == '\'' }) && strings.Count(text, ".") < 2 {
		return text
	}
	signed := strings.Replace(text, "−", "-", 1)
	whole := strings.TrimLeft(signed, "+-")
	sign, fraction := signed[:len(signed)-len(whole)], ""
	if i := strings.LastIndexAny(whole, ",."); i >= 0 && strings.IndexByte(whole, whole[i]) == i {
		whole, fraction = whole[:i], "."+whole[i+1:]
	}
	groups := strings.FieldsFunc(whole, isMark)
	for i, group := range groups {
		if len(groups) > 1 && (i == 0 && !isFirstGroup(group) || i > 0 && len(group) != 3) {
			return text
		}
	}
	plain := sign + strings.Join(groups, "") + fraction
	if _, err := strconv.ParseFloat(plain, 64); err != nil || len(groups) == 1 && groups[0] != whole {
		return text
	}
	return plain
}

// isPlain holds for the usual number, which needs no rewriting.
func isPlain(text string) bool {
	for i := range len(text) {
		if text[i]-'0' > 9 && text[i] != '.' {
			return false
		}
	}
	return true
}

func isDigits(text string) bool { return text != "" && strings.Trim(text, "0123456789") == "" }

func isFirstGroup(text string) bool { return len(text) <= 3 && isDigits(text) && text[0] != '0' }
