package align

import (
	"math/bits"
	"strings"
)

// A ReadingSet is the readings that a decision leaves open.
type ReadingSet uint8

// AnyReading decides nothing.
const AnyReading ReadingSet = 1<<4 - 1

// SetOf returns the set of some readings.
func SetOf(readings ...Reading) (set ReadingSet) {
	for _, r := range readings {
		set |= 1 << r
	}
	return set
}

// Has reports whether a reading is in the set.
func (s ReadingSet) Has(r Reading) bool { return s&SetOf(r) != 0 }

// Complement returns the other readings.
func (s ReadingSet) Complement() ReadingSet { return AnyReading &^ s }

// IsSingle reports whether just one reading is left.
func (s ReadingSet) IsSingle() bool { return bits.OnesCount8(uint8(s)) == 1 }

// Reversed returns the set with subject and object swapped.
func (s ReadingSet) Reversed() (reversed ReadingSet) {
	for _, r := range Readings() {
		if s.Has(r) {
			reversed |= SetOf(r.Reversed())
		}
	}
	return reversed
}

// String returns a text such as "subclass", "equivalent or subclass" or "not equivalent". It is empty for [AnyReading].
func (s ReadingSet) String() string {
	if s.Complement().IsSingle() {
		return "not " + s.Complement().String()
	}
	var names []string
	for _, r := range Readings() {
		if s.Has(r) && s != AnyReading {
			names = append(names, r.String())
		}
	}
	return strings.Join(names, " or ")
}

// Within returns the distribution with 0 for each reading outside a set.
func (d Distribution) Within(set ReadingSet) Distribution {
	for _, r := range Readings() {
		if !set.Has(r) {
			d[r] = 0
		}
	}
	return d
}
