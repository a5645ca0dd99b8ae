package main

import (
	"bytes"
	"cmp"
	"context"
	_ "embed"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/bko/bko/bko"
	"github.com/bko/bko/dl"
	"github.com/bko/bko/reasoner"
)

//go:embed agrum.py
var agrumScript string

// A network is a Bayesian network with evidence, with its variables and states as numbers for the peers.
type network struct {
	name, path string
	ontology   *bko.Ontology
	given      []string

	States   []int
	Parents  [][]int
	Tables   [][]float64
	Evidence [][2]int
}

// networks reads each network with the last evidence of its reference file.
func networks() (all []network) {
	for _, path := range must(filepath.Glob(corpus("bn/*.bif.gz"))) {
		stem := strings.TrimSuffix(path, ".bif.gz")
		var expected struct {
			Cases []struct{ Evidence map[string]string }
		}
		must(0, json.Unmarshal(must(os.ReadFile(stem+".expected.json")), &expected))
		n := network{name: filepath.Base(stem), path: path, ontology: must(reasoner.Read(context.Background(), []string{path}, reasoner.Options{}))}
		n.number(expected.Cases[len(expected.Cases)-1].Evidence)
		all = append(all, n)
	}
	return all
}

func (n *network) number(evidence map[string]string) {
	terms, tables, index := n.ontology.Terms, n.ontology.Tables, map[dl.Term]int{}
	for i, table := range tables {
		index[table.Variable.Name] = i
	}
	for _, table := range tables {
		parents := []int{}
		for _, parent := range table.Parents {
			parents = append(parents, index[parent.Name])
		}
		n.States, n.Parents, n.Tables = append(n.States, len(table.Variable.States)), append(n.Parents, parents), append(n.Tables, table.Probabilities)
	}
	for _, name := range slices.Sorted(maps.Keys(evidence)) {
		v := index[terms.Word(name)]
		n.Evidence = append(n.Evidence, [2]int{v, slices.Index(tables[v].Variable.States, terms.Word(evidence[name]))})
		n.given = append(n.given, fmt.Sprintf("%q = %q", name, evidence[name]))
	}
}

func (b *bench) command(n network, args ...string) []string {
	for _, observation := range n.given {
		args = append(args, "--given", observation)
	}
	return append([]string{b.bko}, append(args, n.path, "--exact", "--format", "json")...)
}

func (b *bench) updating() {
	python := cmp.Or(os.Getenv("BKO_PYTHON"), "python3")
	if !isReady(python, "-c", "import pyagrum") {
		return
	}
	header("network", "pyAgrum, inference", "bko, inference", "times faster", "bko, whole process", "memory")
	var faster ratios
	for _, n := range networks() {
		own := median(func() {
			ctx := context.Background()
			model := must(reasoner.Compile(ctx, n.ontology, reasoner.Options{Exact: true, Workers: 1}))
			must(model.Query(ctx, reasoner.Query{Questions: []string{"?v = ?s"}, Evidence: reasoner.Evidence{Given: n.given}}))
		})
		whole := measure(b.command(n, "query", "-q", "?v = ?s")...)
		if peer, ok := timeAgrum(python, n); ok {
			row(n.name, span(peer), span(own), faster.add(peer, own), whole.String(), whole.memory())
		} else {
			row(n.name, "no answer", span(own), "", whole.String(), whole.memory())
		}
	}
	row("geometric mean", "", "", faster.geometricMean(), "", "")
}

func timeAgrum(python string, n network) (time.Duration, bool) {
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	peer := exec.CommandContext(ctx, python, "-c", agrumScript)
	peer.Stdin = bytes.NewReader(must(json.Marshal(n)))
	out, err := peer.Output()
	if err != nil {
		return 0, false
	}
	return must(time.ParseDuration(strings.TrimSpace(string(out)))), true
}

func (b *bench) revision() {
	if !isReady("sh", "-c", "command -v toulbar2") {
		return
	}
	header("network", "toulbar2", "bko", "times faster")
	var faster ratios
	for _, n := range networks() {
		evidence := fmt.Sprint(len(n.Evidence))
		for _, observed := range n.Evidence {
			evidence += fmt.Sprint(" ", observed[0], " ", observed[1])
		}
		peer := measure("toulbar2", b.write("network.uai", n.markov()), b.write("network.evid", evidence+"\n"), "-precision=12")
		// The peer's file is not compressed either.
		n.path = b.write("network.bif", readText(n.path))
		own := measure(b.command(n, "revise")...)
		if peer.timedOut {
			row(n.name, peer.String(), own.String(), "")
		} else {
			row(n.name, peer.String(), own.String(), faster.add(peer.wall, own.wall))
		}
	}
	row("geometric mean", "", "", faster.geometricMean())
}

// markov writes the network in the UAI format. toulbar2 misreads a table unless its variables ascend.
func (n *network) markov() string {
	var scopes, tables strings.Builder
	for v, parents := range n.Parents {
		written := append(slices.Clone(parents), v)
		ascending, strides := slices.Sorted(slices.Values(written)), map[int]int{}
		stride := 1
		for _, u := range slices.Backward(written) {
			strides[u], stride = stride, stride*n.States[u]
		}
		fmt.Fprintln(&scopes, len(ascending), strings.Trim(fmt.Sprint(ascending), "[]"))
		fmt.Fprintln(&tables, stride)
		for entry := range stride {
			at := 0
			for _, u := range slices.Backward(ascending) {
				at, entry = at+entry%n.States[u]*strides[u], entry/n.States[u]
			}
			fmt.Fprint(&tables, n.Tables[v][at], " ")
		}
		fmt.Fprintln(&tables)
	}
	return fmt.Sprintf("MARKOV\n%d\n%s\n%[1]d\n%[3]s%s", len(n.States), strings.Trim(fmt.Sprint(n.States), "[]"), &scopes, &tables)
}
