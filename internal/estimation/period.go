package estimation

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"github.com/bko/bko/parser/sheet"
)

// A Unit is a length of time that dates are grouped by. The empty one takes
// periods as they are written. It is a command-line flag value.
type Unit string

// The units.
const (
	Year    Unit = "year"
	Quarter Unit = "quarter"
	Month   Unit = "month"
	Week    Unit = "week"
)

// String returns the name of the unit.
func (u *Unit) String() string { return string(*u) }

// Type names the kind of value in help texts.
func (*Unit) Type() string { return "year|quarter|month|week" }

// Set chooses a unit by its name, in any letter case.
func (u *Unit) Set(name string) error {
	if *u = Unit(strings.ToLower(name)); !slices.Contains([]Unit{Year, Quarter, Month, Week}, *u) {
		return errors.New("choose one of year, quarter, month, week")
	}
	return nil
}

func (u Unit) flag() string {
	if u == "" {
		return ""
	}
	return " --per " + string(u)
}

// periodOf returns the period that a cell lies in.
func (u Unit) periodOf(cell string) (string, error) {
	if u == "" || cell == "" {
		return cell, nil
	}
	day, _, _ := strings.Cut(strings.Replace(cell, "T", " ", 1), " ")
	date, err := time.Parse("2006-1-2", strings.NewReplacer("/", "-", ".", "-").Replace(day))
	if err != nil {
		return "", fmt.Errorf("%.40q is not a date that starts with its year, such as 2024-01-31", cell)
	}
	switch u {
	case Quarter:
		return fmt.Sprintf("%04d-Q%d", date.Year(), (date.Month()+2)/3), nil
	case Month:
		return date.Format("2006-01"), nil
	case Week:
		year, week := date.ISOWeek()
		return fmt.Sprintf("%04d-W%02d", year, week), nil
	}
	return date.Format("2006"), nil
}

// chronology returns the values of a column of periods in the order of time. It
// returns false where their names do not tell: they are then in order of appearance.
func chronology(periods vocabulary) (order []int, told bool) {
	listed := make([]bool, len(periods.names))
	for _, period := range periods.byEntry {
		if period != missing && !listed[period] {
			order, listed[period] = append(order, period), true
		}
	}
	times := make([][]float64, len(periods.names))
	for i, name := range periods.names {
		if times[i] = timeOf(name); times[i] == nil || wordsOf(name) != wordsOf(periods.names[0]) {
			return order, false
		}
	}
	slices.SortStableFunc(order, func(a, b int) int { return slices.Compare(times[a], times[b]) })
	return order, true
}

// timeOf returns the numbers in a period such as 7, "week 7", 2024-01-31 or "Q1 2024", greatest unit first, or nil.
func timeOf(period string) (numbers []float64) {
	if number, err := sheet.ParseNumber(period); err == nil && !strings.ContainsAny(period, "/.,") {
		return []float64{number}
	}
	parts := strings.FieldsFunc(period, func(r rune) bool { return r < '0' || r > '9' })
	if len(parts) == 2 && len(parts[0]) < 4 && len(parts[1]) == 4 {
		slices.Reverse(parts)
	}
	if len(parts) > 1 && len(parts[0]) != 4 { // 01/02/2024 could be either day
		return nil
	}
	for _, part := range parts {
		number, _ := strconv.ParseFloat(part, 64) // digits parse, if only to infinity
		numbers = append(numbers, number)
	}
	return numbers
}

func wordsOf(period string) string {
	return strings.Join(strings.FieldsFunc(folded(period), func(r rune) bool { return !unicode.IsLetter(r) }), " ")
}
