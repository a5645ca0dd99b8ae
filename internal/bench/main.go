// Command bench times the bko command beside the peers that are installed, and
// prints the tables of docs/performance.md. Run it from the root of the repository:
//
//	go run ./internal/bench [families] [scale] [updating] [revision] [ontologies]
//
// The last three read the public data at BKO_CORPUS. They need, in turn, a Python
// with pyAgrum (BKO_PYTHON, or else python3), toulbar2 and Konclude.
package main

import (
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// A bench has the built command, and a folder for the files that it makes.
type bench struct {
	folder, bko string
	seed        uint64
}

func main() {
	log.SetFlags(0)
	var b bench
	flag.Uint64Var(&b.seed, "seed", 1, "the seed of the generated models")
	flag.Parse()
	b.folder = must(os.MkdirTemp("", "bko-bench"))
	defer os.RemoveAll(b.folder)
	b.bko = filepath.Join(b.folder, "bko")
	if out, err := exec.Command("go", "build", "-o", b.bko, "./cmd/bko").CombinedOutput(); err != nil {
		panic(string(out))
	}
	for _, suite := range []struct {
		name string
		run  func()
	}{{"families", b.families}, {"scale", b.scale}, {"updating", b.updating}, {"revision", b.revision}, {"ontologies", b.ontologies}} {
		if flag.NArg() == 0 || slices.Contains(flag.Args(), suite.name) {
			fmt.Printf("\n## %s\n\n", suite.name)
			suite.run()
		}
	}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// write puts a text in the bench's folder, and returns its path.
func (b *bench) write(name, text string) string {
	path := filepath.Join(b.folder, name)
	return must(path, os.WriteFile(path, []byte(text), 0o600))
}

// corpus returns a path in the public data.
func corpus(name string) string { return filepath.Join(os.Getenv("BKO_CORPUS"), name) }

// isReady reports whether the public data is there and a peer's command succeeds.
func isReady(peer ...string) bool {
	if os.Getenv("BKO_CORPUS") == "" {
		log.Print("skipped: set BKO_CORPUS")
		return false
	}
	if err := exec.Command(peer[0], peer[1:]...).Run(); err != nil {
		log.Printf("skipped: %s: %v", strings.Join(peer, " "), err)
		return false
	}
	return true
}

func header(cells ...string) {
	row(cells...)
	fmt.Println(strings.Repeat("|---", len(cells)) + "|")
}

func row(cells ...string) { fmt.Println("| " + strings.Join(cells, " | ") + " |") }
