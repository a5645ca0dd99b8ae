package cli_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/bko/bko/internal/cli"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"bko": func() { os.Exit(cli.Main()) }})
}

// TestScripts runs the command on the files of each script. $EXAMPLES is the folder of shipped examples.
func TestScripts(t *testing.T) {
	examples, err := filepath.Abs("../../examples")
	if err != nil {
		t.Fatal(err)
	}
	testscript.Run(t, testscript.Params{
		Dir: "testdata/script",
		Setup: func(env *testscript.Env) error {
			env.Setenv("EXAMPLES", examples)
			return nil
		},
		UpdateScripts: os.Getenv("BKO_UPDATE") != "",
	})
}
