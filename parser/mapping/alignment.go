package mapping

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/bko/bko/fusion/align"
	"github.com/bko/bko/parser/rdf/xmlread"
	"github.com/bko/bko/parser/sheet"
)

// A cell is one correspondence of an alignment, as text.
type cell struct {
	entities          [2]string
	relation, measure string
	line              int
	// isComplex says that an entity is an expression of the EDOAL language.
	isComplex bool
}

// readAlignment goes by local names, since matchers spell the namespace in several ways.
func (s *Set) readAlignment(ctx context.Context, text []byte) error {
	decoder := xmlread.NewDecoder(ctx, bytes.NewReader(text), s.Name)
	var c cell
	for {
		token, err := decoder.Next()
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		switch name := token.Name.Local; {
		case token.Kind == xmlread.End && name == "Cell":
			err = s.addCell(c)
		case token.Kind != xmlread.Start:
		case name == "Cell":
			c = cell{line: token.Line, relation: attribute(token, "relation"), measure: attribute(token, "measure")}
		case name == "entity1":
			err = c.readEntity(decoder, token, 0)
		case name == "entity2":
			err = c.readEntity(decoder, token, 1)
		case name == "relation":
			c.relation, err = decoder.Content()
		case name == "measure":
			c.measure, err = decoder.Content()
		}
		if err != nil {
			return err
		}
	}
}

func attribute(token *xmlread.Token, local string) string {
	for _, a := range token.Attributes {
		if a.Local == local {
			return a.Value
		}
	}
	return ""
}

// readEntity takes a name from the element's rdf:resource, from the rdf:about of its one child, or from its text.
func (c *cell) readEntity(decoder *xmlread.Decoder, start *xmlread.Token, side int) error {
	name, text, children := attribute(start, "resource"), []byte(nil), 0
	for depth := 1; depth > 0; {
		token, err := decoder.Next()
		if err != nil {
			return err
		}
		switch token.Kind {
		case xmlread.Start:
			depth, children, name = depth+1, children+1, cmp.Or(name, attribute(token, "about"))
		case xmlread.End:
			depth--
		case xmlread.Text:
			text = append(text, token.Text...)
		}
	}
	c.entities[side], c.isComplex = strings.TrimSpace(cmp.Or(name, string(text))), c.isComplex || children > 1
	return nil
}

func (s *Set) addCell(c cell) (err error) {
	stated, isKnown := relationOf(strings.TrimSpace(c.relation))
	switch {
	case c.isComplex:
		s.Remarks.Add(c.line, "left out, as it maps an expression rather than a name")
		return nil
	case c.entities[0] == "" || c.entities[1] == "":
		return errorAt(s.Name, c.line, "this Cell needs an entity1 and an entity2, each with an rdf:resource")
	case !isKnown:
		s.Remarks.Add(c.line, fmt.Sprintf("left out, as the relation %.80q says nothing about subsumption", strings.TrimSpace(c.relation)))
		return nil
	}
	confidence := align.DefaultConfidence
	if measure := strings.TrimSpace(c.measure); measure == "NaN" {
		s.Remarks.Add(c.line, noConfidence(measure))
	} else if measure != "" {
		if confidence, err = sheet.ParseNumber(measure); err != nil {
			return errorAt(s.Name, c.line, "in the measure of this Cell, %v", err)
		}
	}
	if confidence < 0 || confidence > 1 {
		s.Remarks.Add(c.line, "a measure outside 0 to 1 counts as the nearer of the two")
	}
	s.Rows = append(s.Rows, Row{
		Subject: Name{ID: c.entities[0]}, Object: Name{ID: c.entities[1]},
		Stated: stated, Prior: align.Stated(stated, confidence), Line: c.line,
	})
	return nil
}

func relationOf(relation string) (align.Reading, bool) {
	// The Alignment API may write the name of a Java class.
	key := localKey(relation)
	switch key[strings.LastIndexByte(key, '.')+1:] {
	case "=", "", "≡", "equivalence", "equivrelation":
		return align.Equivalent, true
	case "<", "<=", "⊑", "subsumedby", "subsumedrelation":
		return align.Subclass, true
	case ">", ">=", "⊒", "subsumes", "subsumerelation":
		return align.Superclass, true
	case "%", "incompatrelation":
		return align.Unrelated, true
	}
	return readingOf(key)
}
