package mapping

import (
	"bytes"
	"math"

	"github.com/bko/bko/fusion/align"
	"github.com/bko/bko/parser/sheet"
)

// sumTolerance allows for four numbers that were rounded to two places.
const sumTolerance = 0.021

// tableReadings is the order of boomer's columns.
func tableReadings() [4]align.Reading {
	return [4]align.Reading{align.Subclass, align.Superclass, align.Equivalent, align.Unrelated}
}

func openTable(text []byte, name string) (*sheet.Reader, error) {
	columns := []string{"subject", "object"}
	for _, reading := range tableReadings() {
		columns = append(columns, reading.String())
	}
	return sheet.NewBareReader(bytes.NewReader(text), name, columns...)
}

// numbersIn counts the probability columns of the current row that hold a number.
func numbersIn(table *sheet.Reader) (count int) {
	for _, reading := range tableReadings() {
		if _, err := sheet.ParseNumber(table.Cell(table.Column(reading.String()))); err == nil {
			count++
		}
	}
	return count
}

// isTable looks for one row that is nearly right, so that a slip is reported at its line.
func isTable(head []byte) bool {
	const rowsTried, leastNumbers = 5, 3
	table, err := openTable(head, "")
	if err != nil {
		return false
	}
	table.AllowExtra = true
	for range rowsTried {
		if table.Next() && numbersIn(table) >= leastNumbers {
			return true
		}
	}
	return false
}

func (s *Set) readTable(text []byte) error {
	table, err := openTable(text, s.Name)
	if err != nil {
		return err
	}
	subject, object := table.Column("subject"), table.Column("object")
	var columns [4]int
	for _, reading := range tableReadings() {
		columns[reading] = table.Column(reading.String())
	}
	for table.Next() {
		row := Row{Subject: Name{ID: table.Cell(subject)}, Object: Name{ID: table.Cell(object)}, Line: table.Line()}
		if len(s.Rows) == 0 && numbersIn(table) == 0 {
			s.Remarks.Add(row.Line, "taken for a heading; the columns are read as subject, object, subclass, superclass, equivalent, unrelated")
			continue
		}
		if row.Subject.ID == "" || row.Object.ID == "" {
			return table.Errorf("a row needs two names, and then the probabilities of subclass, superclass, equivalent and unrelated")
		}
		for _, reading := range tableReadings() {
			if row.Prior[reading], err = table.Probability(columns[reading]); err != nil {
				return err
			}
		}
		if sum := row.Prior.Sum(); sum < math.SmallestNonzeroFloat32 {
			return table.Errorf("all four probabilities are 0, but one of the readings must hold")
		} else if math.Abs(sum-1) > sumTolerance {
			s.Remarks.Add(row.Line, "the four probabilities do not sum to 1, and were scaled")
		}
		row.Stated = row.Prior.Likeliest()
		s.Rows = append(s.Rows, row)
	}
	return table.Err()
}
