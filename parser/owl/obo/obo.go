// Package obo reads the OBO flat file format, versions 1.2 and 1.4, by its standard mapping to OWL.
//
// An id such as PATO:0000001 becomes an IRI in the OBO library unless an idspace
// says otherwise, and a relation such as part_of takes the IRI of its xref. An
// alt_id stands for its term. Names are labels. A relation marked
// is_metadata_tag gives no axioms. Qualifiers annotate their axiom, so one of
// them can be a probability.
package obo

import (
	"cmp"
	"context"
	"io"
	"iter"
	"slices"
	"strings"

	"github.com/bko/bko/bko"
	"github.com/bko/bko/parser/owl"
	"github.com/bko/bko/parser/owl/functional"
	"github.com/bko/bko/parser/owl/internal/tree"
)

// Read hands the axioms of a file to b.
func Read(ctx context.Context, r io.Reader, file bko.FileID, b *owl.Builder) (owl.Document, error) {
	var text strings.Builder
	if _, err := io.Copy(&text, r); err != nil {
		return owl.Document{}, err
	}
	stanzas, err := parse(ctx, text.String(), b.Ontology(), file)
	if err != nil {
		return owl.Document{}, err
	}
	t := &translator{builder: b, file: file, mapper: tree.NewMapper(b, file), typedefs: map[string]*stanza{}}
	t.identifiers = identifiers{prefixes: tree.NewPrefixes(b), local: localNamespace("TEMP"), primary: map[string]string{}}
	t.header(ctx, stanzas[0])
	stanzas = t.merge(stanzas[1:])
	t.index(stanzas)
	for _, s := range stanzas {
		if err := cmp.Or(t.err, ctx.Err()); err != nil {
			return t.mapper.Document, err
		}
		t.stanza(s)
	}
	return t.mapper.Document, t.err
}

type translator struct {
	identifiers
	builder  *owl.Builder
	file     bko.FileID
	mapper   *tree.Mapper
	typedefs map[string]*stanza // by IRI
	err      error              // the first
}

func (t *translator) origin(line int) bko.Origin { return bko.Origin{File: t.file, Line: int32(line)} }

func (t *translator) failf(line int, format string, args ...any) {
	if t.err == nil {
		t.err = t.builder.Ontology().Errorf(t.origin(line), format, args...)
	}
}

func (t *translator) add(axiom tree.Node) {
	if t.err == nil {
		t.err = t.mapper.Add(axiom)
	}
}

// values yields the first word of each clause with this tag.
func (s *stanza) values(tag string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for _, c := range s.clauses {
			if c.tag != tag {
				continue
			}
			if w, _, _ := cutWord(c.value, "!{"); w.text != "" && !yield(w.text) {
				return
			}
		}
	}
}

// is reports whether a Boolean tag is true.
func (s *stanza) is(tag string) bool {
	for value := range s.values(tag) {
		return strings.EqualFold(value, "true")
	}
	return false
}

func (t *translator) header(ctx context.Context, header *stanza) {
	for _, c := range header.clauses {
		switch c.tag {
		case "ontology":
			id := c.text()
			t.mapper.Document.IRI, t.local = strings.Clone(ontologyIRI(id)), localNamespace(id)
		case "import":
			t.add(tree.New("Import", tree.Node{Kind: tree.IRI, Text: ontologyIRI(c.text()), Line: c.line}))
		case "idspace":
			if words, _, _ := c.words(); len(words) >= 2 {
				t.prefixes.Declare(words[0].text, words[1].text)
			} else {
				t.failf(c.line, "an idspace needs a prefix and a namespace")
			}
		case "owl-axioms":
			// Padded and kept on one line, the axioms have the line of this clause.
			text := strings.Repeat("\n", c.line-1) + strings.ReplaceAll(unescape(c.value), "\n", "\r")
			_, err := functional.Read(ctx, strings.NewReader(text), t.file, t.builder)
			t.err = cmp.Or(t.err, err)
		case "id", "is_a":
			t.failf(c.line, "%s: comes before any heading; put [Term] above it", c.tag)
		}
	}
	isMacro := func(c clause) bool { return strings.HasPrefix(c.tag, "treat-xrefs-as-") }
	if i := slices.IndexFunc(header.clauses, isMacro); i >= 0 {
		t.builder.Notice(t.origin(header.clauses[i].line), "treat-xrefs-as lines are not expanded into axioms; load the ontology's bridge files for those")
	}
}

// merge joins the stanzas that have the same id.
func (t *translator) merge(stanzas []*stanza) (merged []*stanza) {
	byID := make(map[[2]string]*stanza, len(stanzas))
	for _, s := range stanzas {
		if entityKind(s.kind) == "" {
			t.builder.Notice(t.origin(s.line), "a [%s] stanza has no meaning in OWL, and is not read", s.kind)
			continue
		}
		ids := slices.Collect(s.values("id"))
		if len(ids) != 1 {
			t.failf(s.line, "a stanza needs one id, and this has %d", len(ids))
			return nil
		}
		s.id = ids[0]
		if first := byID[[2]string{s.kind, s.id}]; first != nil {
			first.clauses = append(first.clauses, s.clauses...)
		} else {
			byID[[2]string{s.kind, s.id}], merged = s, append(merged, s)
		}
	}
	return merged
}

// index learns what each id stands for.
func (t *translator) index(stanzas []*stanza) {
	for _, s := range stanzas {
		for id := range s.values("alt_id") {
			t.primary[id] = s.id
		}
	}
	for _, s := range stanzas {
		if !s.is("is_obsolete") {
			delete(t.primary, s.id)
		}
		if s.kind == "typedef" {
			if id := expansion(s); id != "" {
				t.primary[s.id] = id
			}
			t.typedefs[t.name(s.id, 0).Text] = s
			if s.is("is_metadata_tag") {
				t.builder.DeclareAnnotationProperty(t.name(s.id, 0).Text)
			}
		}
	}
}
