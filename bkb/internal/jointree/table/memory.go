package table

// hugePage is the number of entries in a 2 MB page.
const hugePage = 1 << 18

// Allocate returns memory for results.
func Allocate(entries int) []float64 {
	memory := make([]float64, entries)
	if entries >= 2*hugePage {
		preferHugePages(memory)
	}
	return memory
}
