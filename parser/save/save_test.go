package save

import (
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/bko/bko/parser/load"
)

func TestEveryFormatLoadsAgain(t *testing.T) {
	o, err := load.Text(context.Background(), "", "P(Rain = yes) = 0.25\nP(Rain = no) = 0.75")
	if err != nil {
		t.Fatal(err)
	}
	for _, name := range []string{"a.bko", "a.TTL", "a.bkb.gz", "a.bif.GZ"} {
		path := filepath.Join(t.TempDir(), name)
		if err := File(t.Context(), path, o); err != nil {
			t.Fatal(err)
		}
		again, err := load.Files(context.Background(), []string{path}, load.Options{})
		if err != nil {
			t.Fatal(err)
		}
		var text strings.Builder
		if err := Write(&text, Rules, again); err != nil || !strings.Contains(text.String(), "P(Rain = yes) = 0.25\nP(Rain = no) = 0.75") {
			t.Errorf("%s became %s, %v", name, text.String(), err)
		}
		if content, _ := os.ReadFile(path); (content[0] == 0x1f) != (strings.Count(name, ".") == 2) {
			t.Errorf("%s starts with %x", name, content[0])
		}
	}
	if err := File(t.Context(), filepath.Join(t.TempDir(), "a.owl"), o); err == nil || !strings.Contains(err.Error(), ".ttl") {
		t.Errorf("got %v", err)
	}
}

func TestAtomic(t *testing.T) {
	folder := t.TempDir()
	target, link := filepath.Join(folder, "target"), filepath.Join(folder, "link")
	if err := errors.Join(os.WriteFile(target, []byte("old"), 0o600), os.Symlink(target, link)); err != nil {
		t.Skip(err)
	}
	for _, test := range []struct {
		failure error
		want    string
	}{{errors.New("stopped"), "old"}, {nil, "new"}} {
		err := Atomic(t.Context(), link, func(w io.Writer) error {
			_, err := io.WriteString(w, "new")
			return errors.Join(err, test.failure)
		})
		content, _ := os.ReadFile(target)
		info, _ := os.Stat(target)
		entries, _ := os.ReadDir(folder)
		if !errors.Is(err, test.failure) || string(content) != test.want || info.Mode().Perm() != 0o600 || len(entries) != 2 {
			t.Errorf("got %v, %q, mode %v and %d files", err, content, info.Mode(), len(entries))
		}
	}
}

func TestACancelledWriteLeavesNothing(t *testing.T) {
	folder := t.TempDir()
	ctx, cancel := context.WithCancel(t.Context())
	err := Atomic(ctx, filepath.Join(folder, "a.bko"), func(io.Writer) error { cancel(); return nil })
	if left, _ := os.ReadDir(folder); !errors.Is(err, context.Canceled) || len(left) > 0 {
		t.Errorf("%v, and the folder has %v", err, left)
	}
}
