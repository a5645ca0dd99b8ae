package align

import "slices"

// A Reading is how the subject of a mapping stands to its object.
type Reading uint8

// The readings. The low bit says that the subject is below the object, and the next that it is above.
const (
	Unrelated  Reading = iota // neither subsumes the other
	Subclass                  // the subject is a proper subclass, or subproperty
	Superclass                // the subject is a proper superclass, or superproperty
	Equivalent
)

// Readings lists the readings in the order in which they are shown.
func Readings() [4]Reading { return [4]Reading{Equivalent, Subclass, Superclass, Unrelated} }

// String returns "equivalent", "subclass", "superclass" or "unrelated".
func (r Reading) String() string {
	return [...]string{"unrelated", "subclass", "superclass", "equivalent"}[r]
}

// MarshalText returns what [Reading.String] does.
func (r Reading) MarshalText() ([]byte, error) { return []byte(r.String()), nil }

// Opposite pairs equivalent with unrelated, and subclass with superclass.
func (r Reading) Opposite() Reading { return r ^ Equivalent }

// Reversed returns how the object stands to the subject.
func (r Reading) Reversed() Reading { return r>>1 | r&1<<1 }

// A Distribution has a probability for each [Reading].
type Distribution [4]float64

// A confidence is kept within these bounds, so that two clashing statements can always be weighed.
const (
	MinConfidence     = 0.01
	MaxConfidence     = 0.99
	DefaultConfidence = 0.95
)

// Stated returns the prior that a single confidence stands for: that much for
// the stated reading, half of the rest for its opposite, and a quarter for each of the others.
func Stated(r Reading, confidence float64) Distribution {
	confidence = min(max(confidence, MinConfidence), MaxConfidence)
	rest := 1 - confidence
	d := Distribution{rest / 4, rest / 4, rest / 4, rest / 4}
	d[r], d[r.Opposite()] = confidence, rest/2
	return d
}

// Denied returns the prior that a denial stands for: its confidence is taken from the
// stated reading. Half of that goes to the reading that claims least, and a quarter to each of the others.
func Denied(r Reading, confidence float64) Distribution {
	d := Stated(r, 1-confidence)
	if r != Unrelated {
		d[Unrelated], d[r.Opposite()] = d[r.Opposite()], d[Unrelated]
	}
	return d
}

// Reversed returns the distribution with subject and object swapped.
func (d Distribution) Reversed() Distribution {
	d[Subclass], d[Superclass] = d[Superclass], d[Subclass]
	return d
}

// Likeliest returns the most probable reading; of several, the one that claims least.
func (d Distribution) Likeliest() Reading { return Reading(slices.Index(d[:], slices.Max(d[:]))) }

// Sum returns the total of the four numbers.
func (d Distribution) Sum() float64 { return d[0] + d[1] + d[2] + d[3] }

// Normalised returns the distribution scaled to a sum of 1.
func (d Distribution) Normalised() (scaled Distribution) {
	scaled.add(d, 1/d.Sum())
	return scaled
}

func (d *Distribution) add(other Distribution, weight float64) {
	for r := range d {
		d[r] += weight * other[r]
	}
}
