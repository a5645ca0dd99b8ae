package sparse

import "math/bits"

// none stands for no state.
const none = -1

// states is a list of packed states, all of the same number of words.
type states struct {
	words int
	keys  []uint64
}

func (s *states) len() int { return len(s.keys) / s.words }

func (s *states) at(i int32) []uint64 { return s.keys[int(i)*s.words:][:s.words] }

// A stateSet numbers distinct states in the order that they come.
type stateSet struct {
	states
	count int32
	slots []slot
}

type slot struct {
	hash   uint32
	number int32 // one more than the state's
}

// reset empties the set, and leaves the memory of its states to whoever took them.
func (s *stateSet) reset(words, expected int) {
	s.states, s.count = states{words, make([]uint64, 0, words*expected)}, 0
	size := 2 << bits.Len(uint(expected))
	if size > cap(s.slots) {
		s.slots = make([]slot, size)
		return
	}
	s.slots = s.slots[:size]
	clear(s.slots)
}

func (s *stateSet) find(key []uint64) (*slot, uint32) {
	wide := uint64(0)
	for _, word := range key {
		high, low := bits.Mul64(wide^word^0xa0761d6478bd642f, 0x9e3779b97f4a7c15)
		wide = high ^ low
	}
	hash := uint32(wide * 0xe7037ed1a0b428db >> 32)
probe:
	for at := int(hash); ; at++ {
		found := &s.slots[at&(len(s.slots)-1)]
		if found.number == 0 {
			return found, hash
		}
		if found.hash != hash {
			continue
		}
		for i, word := range s.at(found.number - 1) {
			if word != key[i] {
				continue probe
			}
		}
		return found, hash
	}
}

// lookup returns the number of a state, or none.
func (s *stateSet) lookup(key []uint64) int32 {
	found, _ := s.find(key)
	return found.number - 1
}

// add returns the number of a state, and copies it if it is new.
func (s *stateSet) add(key []uint64) int32 {
	found, hash := s.find(key)
	if found.number != 0 {
		return found.number - 1
	}
	s.keys = append(s.keys, key...)
	s.count++
	if *found = (slot{hash, s.count}); 2*int(s.count) > len(s.slots) {
		s.grow()
	}
	return s.count - 1
}

func (s *stateSet) grow() {
	larger := make([]slot, 2*len(s.slots))
	for _, old := range s.slots {
		if old.number == 0 {
			continue
		}
		at := int(old.hash) & (len(larger) - 1)
		for larger[at].number != 0 {
			at = (at + 1) & (len(larger) - 1)
		}
		larger[at] = old
	}
	s.slots = larger
}
