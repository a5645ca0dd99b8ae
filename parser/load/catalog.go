package load

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"strings"

	"github.com/bko/bko/bko"
	"github.com/bko/bko/parser/rdf/xmlread"
)

const catalogName = "catalog-v001.xml"

// A catalog is an XML catalog, in which Protégé and ROBOT list local copies of imports.
type catalog struct {
	copies   map[string]string
	rewrites []struct{ from, to string }
}

// readCatalog returns the catalog beside a file, which is empty if there is none.
func (l *loader) readCatalog(ctx context.Context, beside bko.Origin) *catalog {
	c := &catalog{copies: map[string]string{}}
	f, err := l.locate(catalogName, beside)
	if err == nil {
		err = c.read(ctx, f.path)
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		l.notice(beside, "%v", cannotRead(f, err))
	}
	return c
}

func (c *catalog) read(ctx context.Context, path string) error {
	text, err := open(path, nil)
	if err != nil {
		return err
	}
	defer text.Close()
	decoder := xmlread.NewDecoder(ctx, text, path)
	for {
		token, err := decoder.Next()
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		attribute := func(name string) string {
			value, _ := token.Attribute("", name)
			return value
		}
		switch {
		case token.Kind != xmlread.Start:
		case token.Name.Local == "uri":
			c.copies[trimIRI(strings.TrimPrefix(attribute("name"), "duplicate:"))] = attribute("uri")
		case token.Name.Local == "rewriteURI":
			c.rewrites = append(c.rewrites, struct{ from, to string }{attribute("uriStartString"), attribute("rewritePrefix")})
		}
	}
}

// resolve returns where the catalog puts an IRI, or "".
func (c *catalog) resolve(iri string) string {
	if local, ok := c.copies[trimIRI(iri)]; ok {
		return local
	}
	for _, rewrite := range c.rewrites {
		if rest, ok := strings.CutPrefix(iri, rewrite.from); ok {
			return rewrite.to + rest
		}
	}
	return ""
}
