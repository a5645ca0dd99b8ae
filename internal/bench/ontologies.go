package main

import (
	"io"
	"os/exec"
	"path/filepath"
	"slices"

	"github.com/bko/bko/parser/load"
)

func readText(path string) string {
	file := must(load.Open(path, nil))
	defer file.Close()
	return string(must(io.ReadAll(file)))
}

func (b *bench) ontologies() {
	if !isReady("sh", "-c", "command -v Konclude") {
		return
	}
	header("task", "Konclude", "bko", "times faster")
	var faster ratios
	lubm := filepath.Join(b.folder, "lubm.ttl")
	must(exec.Command(b.bko, "convert", corpus("owl/lubm/univ-bench.owl"), corpus("owl/lubm/lubm1-abox.nt.gz"), "-o", lubm).Output())
	for _, task := range []struct {
		name, file, peer string
		own              []string
	}{
		{"LUBM", lubm, "realization", []string{"query", "-q", "?x in ?c"}},
		{"PATO", corpus("owl/pato/pato-simple.owl"), "classification", []string{"classify"}},
	} {
		peer := measure("Konclude", task.peer, "-w", "2", "-i", task.file, "-o", filepath.Join(b.folder, "out.owx"))
		own := measure(slices.Concat([]string{b.bko}, task.own, []string{task.file, "--format", "tsv"})...)
		row(task.name+" "+task.peer, peer.String(), own.String(), faster.add(peer.wall, own.wall))
	}
}
