package update

import "testing"

func BenchmarkBeliefs(b *testing.B) {
	for _, c := range []struct {
		name  string
		model func() *model
	}{
		{"network 8", func() *model { return network(1, 8, 4) }},
		{"hierarchy 100000", func() *model { return hierarchy(1, 100000, 0) }},
		{"hierarchy 100000 under 20 axioms", func() *model { return hierarchy(1, 100000, 20) }},
		{"grid 18", func() *model { return grid(1, 18, oneWay) }},
		{"two-way grid 7", func() *model { return grid(1, 7, twoWay) }},
		{"two-way grid 7, a chance each way", func() *model { return grid(1, 7, independent) }},
		{"smokers 20", func() *model { return smokers(1, 20) }},
		{"ring 1000", func() *model { return ring(1000) }},
		{"diamonds 1000", func() *model { return diamonds(1, 1000) }},
		{"alternatives 300", func() *model { return alternatives(300, 20) }},
		{"estimate smokers 1000", func() *model { return smokers(1, 1000) }},
		{"estimate grid 100", func() *model { return grid(1, 100, oneWay) }},
	} {
		b.Run(c.name, func(b *testing.B) {
			m := c.model()
			b.ReportAllocs()
			for b.Loop() {
				if _, err := NewEngine().Beliefs(b.Context(), m.BKB, m.Query, Options{}); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
