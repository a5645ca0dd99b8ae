package reasoner_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
)

const manyMappings = 50_000

// A mappingGenerator writes SSSOM rows with random confidences.
type mappingGenerator struct {
	*rand.Rand
	rows []string
}

func (g *mappingGenerator) add(least float64, format string, subject, object int) {
	g.rows = append(g.rows, fmt.Sprintf(format+" %.2f", subject, object, least+(1-least)*g.Float64()))
}

// triangles has clusters of five: three equivalences, and two rivals.
func (g *mappingGenerator) triangles(*testing.B) []string {
	for i := range manyMappings / 5 {
		g.add(0.6, "A:%d exactMatch B:%d", i, i)
		g.add(0.6, "B:%d exactMatch C:%d", i, i)
		g.add(0.6, "A:%d exactMatch C:%d", i, i)
		g.add(0.3, "A:%d exactMatch B:x%d", i, i)
		g.add(0.3, "A:x%d exactMatch C:%d", i, i)
	}
	return nil
}

// hierarchies has two deep trees of one shape, with a fifth of the mappings at random.
func (g *mappingGenerator) hierarchies(b *testing.B) (ontologies []string) {
	const classes = manyMappings * 4 / 5
	var tree strings.Builder
	for i := 1; i < classes; i++ {
		fmt.Fprintf(&tree, "X%d subClassOf X%d\n", i, i/2+g.IntN(i-i/2))
	}
	for i := range manyMappings {
		if i < classes {
			g.add(0.6, "A%d exactMatch B%d", i, i)
		} else {
			g.add(0.3, "A%d exactMatch B%d", g.IntN(classes), g.IntN(classes))
		}
	}
	for _, letter := range []string{"A", "B"} {
		ontologies = append(ontologies, temporaryFile(b, letter+".bko", strings.ReplaceAll(tree.String(), "X", letter)))
	}
	return ontologies
}

// tangle has one cluster, of random mappings among three vocabularies.
func (g *mappingGenerator) tangle(*testing.B) []string {
	const entities = 8000
	formats := []string{"A:%d exactMatch B:%d", "B:%d exactMatch C:%d", "C:%d exactMatch A:%d"}
	for i := range manyMappings {
		g.add(0.3, formats[i%len(formats)], g.IntN(entities), g.IntN(entities))
	}
	return nil
}

func BenchmarkAlign(b *testing.B) {
	for _, shape := range []struct {
		name     string
		generate func(*mappingGenerator, *testing.B) (ontologies []string)
	}{
		{"triangles", (*mappingGenerator).triangles}, {"hierarchies", (*mappingGenerator).hierarchies}, {"tangle", (*mappingGenerator).tangle},
	} {
		b.Run(shape.name, func(b *testing.B) {
			g := &mappingGenerator{Rand: rand.New(rand.NewPCG(1, 2))}
			ontologies := shape.generate(g, b)
			query := mappingQuery(sssomFile(b, strings.Join(g.rows, "; ")))
			query.Runners = 2
			for b.Loop() {
				alignment(b, loadFiles(b, ontologies...), query)
			}
		})
	}
}
