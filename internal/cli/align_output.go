package cli

import (
	"context"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bko/bko/internal/render"
	"github.com/bko/bko/parser/save"
	"github.com/bko/bko/reasoner"
)

// An alignmentWriter writes one kind of file.
type alignmentWriter func(io.Writer, *reasoner.Alignment) error

func (f *alignFlags) destinations() []string { return slices.Concat(f.outputs, f.reviews) }

// check refuses before the work what could not be written after it.
func (f *alignFlags) check() error {
	if f.top < 1 {
		return usagef("--top must be at least 1")
	}
	for _, path := range f.outputs {
		if mergeWriter(path) == nil {
			return usagef("-o %s: end the name in .tsv for SSSOM, or in .ttl or .bko for the merged ontology", path)
		}
	}
	for _, path := range f.reviews {
		if reviewWriter(path) == nil {
			return usagef("--review %s: end the name in .tsv, .csv or .html", path)
		}
	}
	seen := map[string]bool{}
	for _, path := range f.destinations() {
		if seen[filepath.Clean(path)] {
			return usagef("%s is named for two outputs", path)
		}
		seen[filepath.Clean(path)] = true
	}
	return nil
}

// outputExtension ignores ".gz", and takes standard output for TSV.
func outputExtension(path string) string {
	if path == "-" {
		return ".tsv"
	}
	return filepath.Ext(strings.TrimSuffix(strings.ToLower(path), ".gz"))
}

func mergeWriter(path string) alignmentWriter {
	switch extension := outputExtension(path); extension {
	case ".tsv", ".sssom":
		return func(w io.Writer, a *reasoner.Alignment) error {
			notices, err := a.WriteSSSOM(w)
			a.Notices = append(a.Notices, notices...)
			return err
		}
	case ".ttl", ".bko":
		return func(w io.Writer, a *reasoner.Alignment) error {
			return save.Write(w, save.Format(extension[1:]), a.Merged())
		}
	}
	return nil
}

func reviewWriter(path string) alignmentWriter {
	switch extension := outputExtension(path); extension {
	case ".tsv", ".csv":
		return func(w io.Writer, a *reasoner.Alignment) error {
			return render.ReviewSheet(w, render.Format(extension[1:]), a)
		}
	case ".html", ".htm":
		return render.ReviewPage
	}
	return nil
}

func (a *app) saveAlignment(ctx context.Context, f *alignFlags, alignment *reasoner.Alignment) error {
	for _, path := range f.destinations() {
		if err := protectInputs(path, alignment.Inputs); err != nil {
			return err
		}
	}
	for i, path := range f.destinations() {
		write := mergeWriter(path)
		if i >= len(f.outputs) {
			write = reviewWriter(path)
		}
		var err error
		if path == "-" {
			err = write(a.output.Results, alignment)
		} else {
			err = save.Atomic(ctx, path, func(w io.Writer) error { return write(w, alignment) })
		}
		if err != nil {
			return err
		}
	}
	return nil
}
