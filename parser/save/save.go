// Package save writes an ontology in the format that a file's name asks for, and
// writes files so that a failure leaves the old one whole.
package save

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"

	"github.com/klauspost/compress/gzip"
	"github.com/natefinch/atomic"

	"github.com/bko/bko/bko"
	"github.com/bko/bko/parser"
	"github.com/bko/bko/parser/bif"
	"github.com/bko/bko/parser/bkbtext"
	"github.com/bko/bko/parser/owl/owlrdf"
)

// A Format is a way to write an ontology, named by its file extension.
type Format string

// The formats. The first two hold any ontology; the others refuse what they cannot hold.
const (
	Rules  Format = "bko"
	Turtle Format = "ttl"
	BKB    Format = "bkb"
	BIF    Format = "bif"
)

// FormatOf returns the format that the extension of a path asks for, in any
// letter case and with or without ".gz". The path "-" asks for [Rules].
func FormatOf(path string) (Format, error) {
	extension := filepath.Ext(strings.TrimSuffix(strings.ToLower(path), ".gz"))
	format := Format(strings.TrimPrefix(extension, "."))
	if path == "-" {
		format = Rules
	}
	if format.writer() == nil {
		return "", fileError(path, errors.New("end the name in .bko, .ttl, .bkb or .bif to choose a format, and add .gz to compress"))
	}
	return format, nil
}

func (f Format) writer() func(io.Writer, *bko.Ontology) error {
	switch f {
	case Rules:
		return parser.Write
	case Turtle:
		return owlrdf.WriteTurtle
	case BKB:
		return bkbtext.Write
	case BIF:
		return bif.Write
	}
	return nil
}

// Write writes o to w.
func Write(w io.Writer, format Format, o *bko.Ontology) error {
	write := format.writer()
	if write == nil {
		return fmt.Errorf("%q is not a format; choose bko, ttl, bkb or bif", format)
	}
	return write(w, o)
}

// File writes o to path with [Atomic], in the format of its extension.
func File(ctx context.Context, path string, o *bko.Ontology) error {
	format, err := FormatOf(path)
	if err != nil {
		return err
	}
	return Atomic(ctx, path, func(w io.Writer) error { return Write(w, format, o) })
}

// Atomic makes path hold what write writes, compressed if the name ends in ".gz".
// The file changes only once write has succeeded, and not if ctx ends first.
// It keeps its permissions, and a
// symbolic link keeps pointing at it. A device or a pipe is simply written to.
func Atomic(ctx context.Context, path string, write func(io.Writer) error) error {
	if strings.EqualFold(filepath.Ext(path), ".gz") {
		write = compressed(write)
	}
	err := replace(ctx, path, write)
	if pathError, ok := errors.AsType[*fs.PathError](err); ok {
		return fileError(path, fmt.Errorf("cannot write: %w", pathError.Err))
	}
	return err
}

func replace(ctx context.Context, path string, write func(io.Writer) error) (err error) {
	old, statErr := os.Stat(path)
	if statErr == nil {
		// Opening it shows whether it may be written, which a rename would not ask.
		file, err := os.OpenFile(path, os.O_WRONLY, 0)
		if err != nil {
			return err
		}
		if !old.Mode().IsRegular() {
			return errors.Join(buffered(file, write), file.Close())
		}
		file.Close()
		if path, err = filepath.EvalSymlinks(path); err != nil {
			return err
		}
	}
	// Unlike os.CreateTemp, this gives a new file the user's usual permissions.
	name := filepath.Join(filepath.Dir(path), fmt.Sprintf(".bko-%016x.tmp", rand.Uint64()))
	temporary, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	defer os.Remove(name)
	// A cancelled program may not wait for the write to end.
	defer context.AfterFunc(ctx, func() { os.Remove(name) })()
	if statErr == nil {
		err = temporary.Chmod(old.Mode().Perm())
	}
	if err == nil {
		err = buffered(temporary, write)
	}
	if err == nil {
		err = temporary.Sync()
	}
	if err = cmp.Or(err, temporary.Close(), ctx.Err()); err != nil {
		return err
	}
	return atomic.ReplaceFile(name, path)
}

func buffered(w io.Writer, write func(io.Writer) error) error {
	buffer := bufio.NewWriterSize(w, 64<<10)
	if err := write(buffer); err != nil {
		return err
	}
	return buffer.Flush()
}

func compressed(write func(io.Writer) error) func(io.Writer) error {
	return func(w io.Writer) error {
		packer := gzip.NewWriter(w)
		if err := buffered(packer, write); err != nil {
			return err
		}
		return packer.Close()
	}
}

func fileError(path string, err error) error {
	return &bko.Error{Position: bko.Position{File: path}, Message: err.Error()}
}
