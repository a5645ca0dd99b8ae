package horn

import (
	"cmp"
	"slices"
)

// A Ranking is the best world of a cluster, and the ways in which the next best differ from it.
type Ranking struct {
	Best    World
	Runners []Variation // best first
	// Proven says that no coherent world that is left out is better than one that is listed.
	Proven bool
}

// A Variation is a world, given by how it differs from the best.
type Variation struct {
	Changes []Change
	// Loss is the logarithm of the best world's weight over this one's.
	Loss float64
}

// A Change gives a mapping another reading.
type Change struct {
	Mapping int32
	Reading uint8
}

// Varied returns a copy of the world with some changes.
func (w World) Varied(changes []Change) World {
	w = slices.Clone(w)
	for _, change := range changes {
		w[change.Mapping] = change.Reading
	}
	return w
}

// Variation describes a world by how it differs from the best.
func (c *Cluster) Variation(best, world World) Variation {
	v := Variation{Loss: max(c.LogWeight(best)-c.LogWeight(world), 0)}
	for m, reading := range world {
		if reading != best[m] {
			v.Changes = append(v.Changes, Change{int32(m), reading})
		}
	}
	return v
}

// Fewest sorts variations by their loss, and returns the first n at most.
func Fewest(variations []Variation, n int) []Variation {
	slices.SortStableFunc(variations, func(a, b Variation) int { return cmp.Compare(a.Loss, b.Loss) })
	return variations[:min(n, len(variations))]
}

// Join returns the ranking of a cluster, with so many runners-up, from those of its independent parts.
func (c *Cluster) Join(parts []*Cluster, rankings []Ranking, runners int) Ranking {
	joined := Ranking{Best: make(World, len(c.Priors)), Proven: true}
	top := []Variation{{}}
	for i, part := range parts {
		joined.Proven = joined.Proven && rankings[i].Proven
		for m, reading := range rankings[i].Best {
			joined.Best[part.Mappings[m]] = reading
		}
		top = extend(top, part, rankings[i].Runners, runners+1)
	}
	joined.Runners = top[1:]
	return joined
}

// extend returns the n best of some variations and of their combinations with those of one more part.
func extend(top []Variation, part *Cluster, more []Variation, n int) []Variation {
	known := len(top)
	for j, v := range more {
		// The combination of the i-th and the j-th has (i+1)(j+2) - 1 others before it.
		for i := 0; i < known && (i+1)*(j+2) <= n; i++ {
			combined := Variation{Loss: top[i].Loss + v.Loss}
			if known == n && combined.Loss >= top[n-1].Loss {
				break
			}
			combined.Changes = slices.Clone(top[i].Changes)
			for _, change := range v.Changes {
				combined.Changes = append(combined.Changes, Change{part.Mappings[change.Mapping], change.Reading})
			}
			top = append(top, combined)
		}
	}
	if len(top) == known {
		return top
	}
	return Fewest(top, n)
}
