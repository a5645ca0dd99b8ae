package urns

import (
	"encoding/binary"
	"slices"
)

// A Bin says that so many labels came up Count times each.
type Bin struct{ Count, Labels float64 }

// A Histogram has a bin for each count that occurs, least first.
type Histogram []Bin

// NewHistogram takes the whole, positive count of each label of a class.
func NewHistogram(counts []float64) Histogram {
	var h Histogram
	for _, count := range slices.Sorted(slices.Values(counts)) {
		if len(h) == 0 || h[len(h)-1].Count != count {
			h = append(h, Bin{Count: count})
		}
		h[len(h)-1].Labels++
	}
	return h
}

// Totals returns the number of labels, and the sum of their counts.
func (h Histogram) Totals() (labels, matches float64) {
	for _, bin := range h {
		labels, matches = labels+bin.Labels, matches+bin.Labels*bin.Count
	}
	return labels, matches
}

// labelsTaking returns how many of the most frequent labels take a share of the matches.
func (h Histogram) labelsTaking(share float64) (labels float64) {
	_, matches := h.Totals()
	left := share * matches
	for _, bin := range slices.Backward(h) {
		taken := min(bin.Labels, left/bin.Count)
		labels, left = labels+taken, left-taken*bin.Count
	}
	return max(labels, 1)
}

func (h Histogram) key() string {
	var key []byte
	for _, bin := range h {
		key = binary.AppendUvarint(binary.AppendUvarint(key, uint64(bin.Count)), uint64(bin.Labels))
	}
	return string(key)
}
