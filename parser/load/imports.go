package load

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/bko/bko/bko"
)

// named opens the files that a rule file names.
type named struct{ *loader }

func (n named) Import(ctx context.Context, path string, from bko.Origin) error {
	f, err := n.locate(path, from)
	if err == nil {
		err = n.file(ctx, f)
	}
	return cannotRead(f, err)
}

func (n named) Open(path string, from bko.Origin) (io.ReadCloser, bko.FileID, error) {
	f, err := n.locate(path, from)
	if err != nil {
		return nil, 0, cannotRead(f, err)
	}
	text, err := open(f.path, nil)
	if err != nil {
		return nil, 0, cannotRead(f, err)
	}
	return text, n.add(f), nil
}

func cannotRead(f file, err error) error {
	if err == nil || isPlaced(err) {
		return err
	}
	return fmt.Errorf("cannot read %s: %w", f.path, err)
}

// locate finds a path relative to the file that names it.
func (l *loader) locate(path string, from bko.Origin) (file, error) {
	parent := l.files[from.File]
	f := file{path: path, source: cmp.Or(from.Source, parent.source), depth: parent.depth + 1}
	if strings.Contains(path, "://") {
		return f, errors.New("bko never uses the network; download the file and name its path")
	}
	if f.path = filepath.FromSlash(path); !filepath.IsAbs(f.path) {
		f.path = filepath.Join(filepath.Dir(parent.path), f.path)
	}
	// A device or a pipe could keep the load waiting for ever.
	if info, err := os.Stat(f.path); err != nil {
		return f, withoutPath(err)
	} else if !info.Mode().IsRegular() {
		return f, errors.New("it is not an ordinary file")
	}
	if f.path == "-" {
		f.path = "./-"
	}
	return f, nil
}

// An owlImport is an owl:imports that has yet to be followed.
type owlImport struct {
	iri  string
	from bko.Origin
}

// followImports runs after the files that were named, since any of them may be what another imports.
func (l *loader) followImports(ctx context.Context) error {
	isLoaded := func(i owlImport) bool { return l.owl[l.files[i.from.File].source].ontologies[trimIRI(i.iri)] }
	catalogs := map[string]*catalog{}
	var missing []owlImport
	for next := 0; next < len(l.imports); next++ {
		i := l.imports[next]
		if isLoaded(i) {
			continue
		}
		folder := filepath.Dir(l.files[i.from.File].path)
		if catalogs[folder] == nil {
			catalogs[folder] = l.readCatalog(ctx, i.from)
		}
		f, found := l.findImport(i, catalogs[folder])
		if !found {
			missing = append(missing, i)
		} else if err := cannotRead(f, l.file(ctx, f)); isPlaced(err) {
			return err
		} else if err != nil {
			return l.o.Errorf(i.from, "%v", err)
		}
	}
	for _, i := range missing {
		if !isLoaded(i) {
			l.notice(i.from, "the import %s was not read, since bko never uses the network; name a copy with the other files, or put one beside this file", i.iri)
		}
	}
	return nil
}

func (l *loader) notice(at bko.Origin, format string, args ...any) {
	l.o.Notices = append(l.o.Notices, bko.Remark{Origin: at, Message: fmt.Sprintf(format, args...)})
}

// findImport looks in the catalog, at the path of a file IRI, and beside the importing file.
func (l *loader) findImport(i owlImport, c *catalog) (file, bool) {
	candidates := []string{localPath(c.resolve(i.iri)), localPath(i.iri)}
	if address, err := url.Parse(trimIRI(i.iri)); err == nil {
		name := path.Base(address.Path)
		for _, suffix := range [...]string{"", ".owl", ".ttl", ".rdf", ".ofn", ".owx", ".omn", ".obo", ".nt", ".jsonld"} {
			candidates = append(candidates, name+suffix, name+suffix+".gz")
		}
	}
	importer := realPath(l.files[i.from.File].path)
	for _, candidate := range candidates {
		if f, err := l.locate(candidate, i.from); err == nil && realPath(f.path) != importer {
			return f, true
		}
	}
	return file{}, false
}

// localPath returns the path of a file IRI or a relative reference, and "" for any other.
func localPath(iri string) string {
	address, err := url.Parse(iri)
	if err != nil || address.Scheme != "" && address.Scheme != "file" || address.Host != "" && address.Host != "localhost" {
		return ""
	}
	local := cmp.Or(address.Path, address.Opaque)
	if drive := strings.TrimPrefix(local, "/"); filepath.VolumeName(drive) != "" {
		return drive
	}
	return local
}

func trimIRI(iri string) string { return strings.TrimRight(iri, "/#") }
