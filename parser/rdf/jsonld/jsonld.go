// Package jsonld reads JSON-LD 1.1, and takes the union of its graphs.
//
// The library json-gold expands the document. A context must be in the file
// itself: one that is given by its address is never fetched.
package jsonld

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/piprate/json-gold/ld"

	"github.com/bko/bko/bko"
	"github.com/bko/bko/parser/rdf"
)

type object = map[string]any

// Read reads JSON-LD. Each triple gets the line on which its node object starts.
func Read(ctx context.Context, r io.Reader, doc *rdf.Document) (err error) {
	fail := func(line int, problem error) error {
		return &bko.Error{Position: bko.Position{File: doc.File, Line: line}, Message: problem.Error()}
	}
	defer func() {
		// json-gold panics on some values of the wrong type, and can be stopped in no other way.
		if problem := recover(); ctx.Err() != nil {
			err = ctx.Err()
		} else if problem != nil {
			err = fail(0, errors.New("this is not valid JSON-LD: a keyword has a value of the wrong type"))
		}
	}()
	text, err := io.ReadAll(r)
	if err != nil {
		return fail(0, err)
	}
	source := newSource(bytes.TrimPrefix(text, []byte("\uFEFF")))
	input, places, err := source.decode()
	if err != nil {
		return fail(source.line, err)
	}
	w := writer{doc: doc, lines: map[uintptr]int{}}
	expanded, err := expand(input, doc, func(pointer string, node any) {
		if ctx.Err() != nil {
			panic(ctx.Err())
		}
		w.lines[reflect.ValueOf(node).Pointer()] = places.lineOf(pointer)
	})
	if err != nil {
		return fail(0, err)
	}
	doc.Prefixes = prefixes(input)
	w.nodes(expanded)
	return nil
}

// offline is a document loader that remembers what it refused.
type offline struct{ address string }

func (o *offline) LoadDocument(address string) (*ld.RemoteDocument, error) {
	o.address = address
	return nil, errors.ErrUnsupported
}

func expand(input any, doc *rdf.Document, visit ld.ElementHandler) ([]any, error) {
	var loader offline
	processor, options := ld.NewJsonLdProcessor(), ld.NewJsonLdOptions(doc.Base)
	options.DocumentLoader, options.ExpandedElementHandler, options.SafeMode = &loader, visit, true
	expanded, err := processor.Expand(input, options)

	// Safe mode says that a key would be dropped, but not which. A default vocabulary shows that.
	if problem := (*ld.JsonLdError)(nil); errors.As(err, &problem) && problem.Code == ld.InvalidProperty {
		options.SafeMode, options.ExpandContext = false, object{"@vocab": unmapped}
		if shown, err := processor.Expand(input, options); err == nil {
			keys := map[string]bool{}
			collectUnmapped(shown, keys)
			doc.Ignored = slices.Sorted(maps.Keys(keys))
		}
		options.ExpandContext = nil
		expanded, err = processor.Expand(input, options)
	}
	switch {
	case loader.address != "":
		return nil, fmt.Errorf("the context %s is outside the file, and is never fetched; put its contents in place of its address", loader.address)
	case err != nil:
		return nil, fmt.Errorf("this is not valid JSON-LD: %w", err)
	}
	return expanded, nil
}

const unmapped = "urn:bko:unmapped:"

func collectUnmapped(value any, keys map[string]bool) {
	switch value := value.(type) {
	case []any:
		for _, item := range value {
			collectUnmapped(item, keys)
		}
	case object:
		for key, item := range value {
			if name, ok := strings.CutPrefix(key, unmapped); ok {
				keys[name] = true
			} else {
				collectUnmapped(item, keys)
			}
		}
	}
}

// prefixes returns the terms of the outermost context that stand for namespaces.
func prefixes(input any) (found []rdf.Prefix) {
	top, _ := input.(object)
	for _, context := range ld.Arrayify(top["@context"]) {
		terms, _ := context.(object)
		for _, name := range slices.Sorted(maps.Keys(terms)) {
			namespace, _ := terms[name].(string)
			if name == "@vocab" {
				name = ""
			}
			if !strings.HasPrefix(name, "@") && rdf.IsAbsolute(namespace) && strings.ContainsAny(namespace[len(namespace)-1:], "#/:_") {
				found = append(found, rdf.Prefix{Name: name, Namespace: namespace})
			}
		}
	}
	return found
}
