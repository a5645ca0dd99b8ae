package main

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bko/bko/internal/workload"
)

func (b *bench) families() {
	header("workload", "time", "memory", "answers")
	for _, family := range []struct {
		name     string
		generate func(size int, seed uint64) workload.Workload
		sizes    []int
	}{
		{"hierarchy", workload.Hierarchy, []int{1, 300, 10_000, 100_000}},
		{"grid", workload.Grid, []int{8, 18, 100}},
		{"transitive", workload.Transitive, []int{7, 18}},
		{"smokers", workload.Smokers, []int{12, 20, 1000}},
		{"diamonds", workload.Diamonds, []int{1000}},
	} {
		for _, size := range family.sizes {
			w := family.generate(size, b.seed)
			model := b.write("model.bko", w.Model)
			p, kind := measure(b.bko, "query", model, "-q", w.Question, "--format", "json"), "exact"
			if strings.Contains(p.messages, "estimate") {
				kind = "estimated"
			}
			row(fmt.Sprint(family.name, " ", size), p.String(), p.memory(), kind)
			if family.name == "diamonds" {
				p = measure(b.bko, "explain", model, "-q", w.Question)
				row("the same, explained", p.String(), p.memory(), kind)
			}
		}
	}
}

func (b *bench) scale() {
	header("job", "time", "memory")
	job := func(name string, args ...string) {
		p := measure(append([]string{b.bko}, args...)...)
		row(name, p.String(), p.memory())
	}
	for _, triples := range []int{100_000, 1_000_000} {
		w := workload.Triples(triples, b.seed)
		job(fmt.Sprintf("load %d triples of Turtle, and ask one question", triples), "query", b.write("data.ttl", w.Model), "-q", w.Question)
	}
	w := workload.Hierarchy(10_000, b.seed)
	model := b.write("model.bko", w.Model)
	for _, command := range [][]string{{"check"}, {"distill"}, {"revise", "--top", "10"}, {"draw", "-o", "-"}, {"explain", "-q", "i7 in C14"}} {
		job(command[0]+" on hierarchy 10000", append(command, model)...)
	}
	diseases, patients := workload.Clinic(200, 10_000, b.seed)
	job("10000 cases against 200 diseases", "query", b.write("clinic.bko", diseases.Model), "-q", diseases.Question, "--top", "3", "--cases", b.write("cases.tsv", patients))

	var sources []string
	for i := range 100 {
		sources = append(sources, b.write(fmt.Sprintf("source%d.bko", i), workload.Opinions(1000, b.seed+uint64(i))))
	}
	fused := filepath.Join(b.folder, "fused.bko")
	job("fuse 100 sources of 1000 statements, with --no-report", slices.Concat([]string{"fuse", "--no-report", "-o", fused}, sources)...)
	job("the same, with the report", slices.Concat([]string{"fuse", "-o", fused}, sources)...)
	job("load the fused model, and ask one question", "query", fused, "-q", "x1 in C1")

	if os.Getenv("BKO_CORPUS") != "" {
		w = workload.Campus(1_000_000, b.seed)
		job("1000000 uncertain assertions in TSV under LUBM, and a class query", "query", corpus("owl/lubm/univ-bench.owl"), b.write("data.tsv", w.Model), "-q", w.Question)
		job("estimate the 431684 Hearst pairs", "estimate", "extractions", corpus("evidence/hearst/hearst_counts.txt.gz"), "-o", filepath.Join(b.folder, "hearst.bko"))
		job("align the 5123 mappings of boomer's brain table", "align", "--mappings", corpus("merge/ptables/brain.ptable.tsv"))
	}
}
