package mapping

import (
	"bytes"
	"cmp"
	"fmt"
	"strings"

	"github.com/bko/bko/bko"
	"github.com/bko/bko/fusion/align"
	"github.com/bko/bko/parser/sheet"
)

// isSSSOM asks little, so that a file with a column missing is told which.
func isSSSOM(head []byte) bool {
	_, err := sheet.NewReader(bytes.NewReader(head), "", []string{"subject_id"}, []string{"predicate_id"})
	return err == nil
}

// readingOf returns what a predicate states, given its [localKey].
func readingOf(predicate string) (align.Reading, bool) {
	switch predicate {
	case "exactmatch", "closematch", "equivalentclass", "equivalentproperty", "equivalentto", "sameas", "hasdbxref":
		return align.Equivalent, true
	case "broadmatch", "broader", "subclassof", "subpropertyof":
		return align.Subclass, true
	case "narrowmatch", "narrower", "superclassof":
		return align.Superclass, true
	case "relatedmatch", "related", "differentfrom", "disjointwith":
		return align.Unrelated, true
	}
	return 0, false
}

// An end is the columns about the subject, or about the object.
type end struct{ id, label, kind int }

type sssomReader struct {
	*sheet.Reader
	set                             *Set
	subject, object                 end
	predicate, modifier, confidence int
}

func (s *Set) readSSSOM(text []byte) error {
	table, err := sheet.NewReader(bytes.NewReader(text), s.Name,
		[]string{"subject_id", "predicate_id", "object_id"},
		[]string{"subject_label", "subject_type", "predicate_id", "object_id"},
		[]string{"subject_id", "predicate_id", "object_label", "object_type"})
	if err != nil {
		return err
	}
	if err := s.readEmbeddedMetadata(table.Preamble()); err != nil {
		return err
	}
	// A tab in a comment spills over harmlessly. A stray comma may shift the confidence.
	table.AllowExtra = bytes.Contains(text, []byte("_id\t"))
	endOf := func(side string) end {
		return end{table.Column(side + "_id"), table.Column(side + "_label"), table.Column(side + "_type")}
	}
	r := sssomReader{table, s, endOf("subject"), endOf("object"), table.Column("predicate_id"), table.Column("predicate_modifier"), table.Column("confidence")}
	if r.confidence >= 0 {
		if _, err := table.Require("confidence"); err != nil {
			return err
		}
	}
	for table.Next() {
		if err := r.readRow(); err != nil {
			return err
		}
	}
	return table.Err()
}

func (r *sssomReader) readRow() (err error) {
	row := Row{Subject: r.name(r.subject), Object: r.name(r.object), Line: r.Line()}
	predicate := localKey(r.Cell(r.predicate))
	stated, isKnown := readingOf(predicate)
	if reason := r.reasonToSkip(&row, isKnown); reason != "" {
		r.set.Remarks.Add(row.Line, "left out, as "+reason)
		return nil
	}
	row.Kind = cmp.Or(kindOf(r.Cell(r.subject.kind)), kindOf(r.Cell(r.object.kind)))
	if row.Kind == 0 && strings.Contains(predicate, "property") {
		row.Kind = bko.ObjectRole
	}
	if row.Denied = strings.EqualFold(r.Cell(r.modifier), "Not"); !row.Denied && !r.Missing(r.modifier) {
		return r.Errorf("the predicate_modifier %q is unknown; write Not, or nothing", r.Cell(r.modifier))
	}
	confidence := align.DefaultConfidence
	if !r.Missing(r.confidence) {
		if confidence, err = r.Probability(r.confidence); err != nil {
			return err
		}
	} else if written := r.Cell(r.confidence); written != "" {
		r.set.Remarks.Add(row.Line, noConfidence(written))
	}
	if row.Stated, row.Prior = stated, align.Stated(stated, confidence); row.Denied {
		row.Prior = align.Denied(stated, confidence)
	}
	r.set.Rows = append(r.set.Rows, row)
	return nil
}

func (r *sssomReader) name(e end) (name Name) {
	if !r.Missing(e.id) {
		name.ID = r.Cell(e.id)
	}
	name.Label = r.Cell(e.label)
	return name
}

func (r *sssomReader) reasonToSkip(row *Row, isKnownPredicate bool) string {
	switch types := strings.ToLower(r.Cell(r.subject.kind) + r.Cell(r.object.kind)); {
	case strings.HasPrefix(r.Cell(0), "#"):
		return "it is a comment"
	case strings.Contains(types, "literal"), strings.Contains(types, "individual"):
		return "it maps a literal or an individual"
	case row.Subject.ID == "" || row.Object.ID == "":
		return "it has no subject_id or no object_id"
	case localKey(row.Subject.ID) == "notermfound" || localKey(row.Object.ID) == "notermfound":
		return "it says that no term was found"
	case !isKnownPredicate:
		return fmt.Sprintf("the predicate %.80q says nothing about subsumption", r.Cell(r.predicate))
	}
	return ""
}

func kindOf(entityType string) bko.Entity {
	switch entityType = strings.ToLower(entityType); {
	case !strings.Contains(entityType, "property"):
		return 0
	case strings.Contains(entityType, "data"):
		return bko.DataRole
	}
	return bko.ObjectRole
}
