package xmlread

import (
	"fmt"
	"html"
	"strings"
)

// Limits on entities. All the references in a document together may expand to
// MaxExpansion bytes, plus ExpansionPerByte for each byte of the document.
const (
	MaxExpansion     = 16 << 20
	ExpansionPerByte = 8
	MaxEntityDepth   = 64

	maxEntityName = 1024
)

func (s *source) charge(size int) error {
	if s.budget -= size; s.budget < 0 {
		return fmt.Errorf("entities expand to more than %d MB beyond %d times the size of the file", MaxExpansion>>20, ExpansionPerByte)
	}
	return nil
}

// declareEntities takes the general entities from the text of a DOCTYPE.
func (s *source) declareEntities(doctype string) error {
	var names []string
	written := map[string]string{}
	for _, declaration := range strings.Split(doctype, "<!ENTITY")[1:] {
		quote := strings.IndexAny(declaration, `"'`)
		if quote < 0 {
			continue
		}
		// More words than a name mark a parameter entity or an external one.
		words := strings.Fields(declaration[:quote])
		if len(words) != 1 {
			continue
		}
		name := words[0]
		if len(name) > maxEntityName {
			return fmt.Errorf("the name of an entity is longer than %d bytes", maxEntityName)
		}
		if _, repeated := written[name]; !repeated {
			written[name], _, _ = strings.Cut(declaration[quote+1:], declaration[quote:quote+1])
			names = append(names, name)
		}
	}
	for _, name := range names {
		if err := s.expand(name, written, 0); err != nil {
			return err
		}
	}
	return nil
}

// expand works out the text of an entity, which may refer to others.
func (s *source) expand(name string, written map[string]string, depth int) error {
	if _, done := s.entities[name]; done {
		return nil
	}
	if depth > MaxEntityDepth {
		return fmt.Errorf("the entity &%s; refers to itself, or entities are nested more than %d deep", name, MaxEntityDepth)
	}
	pieces := strings.Split(written[name], "&")
	var text strings.Builder
	text.WriteString(pieces[0])
	for _, piece := range pieces[1:] {
		reference, rest, _ := strings.Cut(piece, ";")
		if _, declared := written[reference]; !declared {
			text.WriteString(html.UnescapeString("&" + piece))
			continue
		}
		if err := s.expand(reference, written, depth+1); err != nil {
			return err
		}
		if err := s.charge(len(s.entities[reference])); err != nil {
			return err
		}
		text.WriteString(s.entities[reference] + rest)
	}
	s.entities[name] = text.String()
	return nil
}
