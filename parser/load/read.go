package load

import (
	"context"
	"io"
	"net/url"
	"path/filepath"
	"strings"

	"github.com/bko/bko/bko"
	"github.com/bko/bko/parser/bif"
	"github.com/bko/bko/parser/bkbtext"
	"github.com/bko/bko/parser/owl"
	"github.com/bko/bko/parser/owl/functional"
	"github.com/bko/bko/parser/owl/manchester"
	"github.com/bko/bko/parser/owl/obo"
	"github.com/bko/bko/parser/owl/owlrdf"
	"github.com/bko/bko/parser/owl/owlxml"
	"github.com/bko/bko/parser/pybkb"
	"github.com/bko/bko/parser/xmlbif"
)

// read hands a text, which starts with head, to the reader of its format.
func (l *loader) read(ctx context.Context, f file, text io.Reader, head string) error {
	id := l.add(f)
	format, err := detect(f.path, head)
	if err == nil {
		err = l.readAs(ctx, format, text, id)
	}
	if err != nil && !isPlaced(err) {
		return fileError(f.path, err)
	}
	return err
}

func (l *loader) readAs(ctx context.Context, format format, text io.Reader, id bko.FileID) error {
	switch format {
	case rules:
		return l.rules.Read(ctx, text, id)
	case table:
		return l.rules.ReadAssertions(ctx, text, id)
	case bkbText:
		return bkbtext.Read(ctx, text, id, l.o)
	case pybkbJSON:
		return pybkb.Read(ctx, text, id, l.o)
	case bifText:
		return bif.Read(ctx, text, id, l.o)
	case bifXML:
		return xmlbif.Read(ctx, text, id, l.o)
	}
	reader := l.owlReader(l.files[id].source)
	document, err := reader.read(ctx, format, text, id, l.files[id].path)
	reader.ontologies[trimIRI(document.IRI)] = true
	for _, imported := range document.Imports {
		l.imports = append(l.imports, owlImport{imported.IRI, bko.Origin{File: id, Line: int32(imported.Line)}})
	}
	return err
}

func (r *owlReader) read(ctx context.Context, format format, text io.Reader, id bko.FileID, path string) (owl.Document, error) {
	syntax := owlrdf.Turtle
	switch format {
	case owlXML:
		return owlxml.Read(ctx, text, id, r.builder)
	case owlFunctional:
		return functional.Read(ctx, text, id, r.builder)
	case owlManchester:
		return manchester.Read(ctx, text, id, r.builder)
	case oboFlat:
		return obo.Read(ctx, text, id, r.builder)
	case nTriples:
		syntax = owlrdf.NTriples
	case nQuads:
		syntax = owlrdf.NQuads
	case rdfXML:
		syntax = owlrdf.RDFXML
	case jsonLD:
		syntax = owlrdf.JSONLD
	}
	base := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(realPath(path)), "/")}
	return r.graph.Read(ctx, text, syntax, base.String(), id)
}
