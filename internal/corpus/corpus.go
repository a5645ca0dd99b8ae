// Package corpus finds the public test data, which is not part of this repository.
package corpus

import (
	"os"
	"path/filepath"
	"testing"
)

// Path returns the path of a file or folder in the corpus that the environment
// variable BKO_CORPUS names. Where that is unset, it skips the test.
func Path(tb testing.TB, name string) string {
	tb.Helper()
	root := os.Getenv("BKO_CORPUS")
	if root == "" {
		tb.Skip("set BKO_CORPUS to the folder of public test data to run this")
	}
	return filepath.Join(root, filepath.FromSlash(name))
}
