package mapping

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"regexp"
	"strings"
	"sync"

	"github.com/bko/bko/bko"
	"github.com/bko/bko/fusion/align"
	"github.com/bko/bko/parser/load"
	"github.com/bko/bko/parser/sheet"
)

// A Decision says which readings a pair may have.
type Decision struct {
	Subject, Object string
	Allowed         align.ReadingSet
	// Prefixes are those of its file.
	Prefixes Prefixes
	bko.Position
}

// Keyword returns the word by which a decision picks just one reading.
func Keyword(r align.Reading) string {
	return [...]string{
		align.Unrelated: "unrelatedTo", align.Subclass: "properSubClassOf", align.Superclass: "properSuperClassOf", align.Equivalent: "equivalentTo",
	}[r]
}

// allowedBy returns the readings in which a keyword, a mapping predicate or the name of a reading holds.
func allowedBy(word string) (align.ReadingSet, bool) {
	key := localKey(word)
	switch key {
	case "subclassof", "subpropertyof", "⊑", "⊆":
		return align.SetOf(align.Subclass, align.Equivalent), true
	case "superclassof", "superpropertyof", "⊒", "⊇":
		return align.SetOf(align.Superclass, align.Equivalent), true
	case "disjointwith", "": // the first says more than a reading can
		return 0, false
	}
	for _, r := range align.Readings() {
		if key == r.String() || strings.EqualFold(strings.Replace(key, "property", "class", 1), Keyword(r)) {
			return align.SetOf(r), true
		}
	}
	r, ok := relationOf(key)
	return align.SetOf(r), ok
}

var decisionPattern = sync.OnceValue(func() *regexp.Regexp {
	const name = `('(?:[^'\\]|\\.)+'|"(?:[^"\\]|\\.)+"|\S+)`
	return regexp.MustCompile(`(?i)^(not\s+|¬\s*)?` + name + `\s+(not\s+)?(\S+)\s+` + name + `(?:\s+#.*)?$`)
})

// ParseDecision reads a statement such as `A equivalentTo B` or `not A subClassOf B`.
func ParseDecision(text string) (Decision, error) {
	if parts := decisionPattern().FindStringSubmatch(strings.TrimSpace(text)); parts != nil {
		if allowed, ok := allowedBy(parts[4]); ok {
			if (parts[1] != "") != (parts[3] != "") {
				allowed = allowed.Complement()
			}
			return Decision{Subject: unquoted(parts[2]), Object: unquoted(parts[5]), Allowed: allowed}, nil
		}
	}
	return Decision{}, fmt.Errorf("%.200q is not a decision; write `A equivalentTo B`, or subClassOf, superClassOf, properSubClassOf, "+
		"properSuperClassOf or unrelatedTo, with `not` in front to deny it and a label in 'quotes'", strings.TrimSpace(text))
}

func unquoted(name string) string {
	if last := len(name) - 1; last > 1 && (name[0] == '\'' || name[0] == '"') && name[last] == name[0] {
		return strings.NewReplacer(`\\`, `\`, `\'`, `'`, `\"`, `"`).Replace(name[1:last])
	}
	return name
}

// ReadDecisions reads a review table with a column `decision`, a file of
// mappings that are all taken as certain, or a text with one decision a line.
func ReadDecisions(ctx context.Context, path string, stdin io.Reader) (decisions []Decision, notices []string, err error) {
	text, err := readAll(path, stdin)
	if err != nil {
		return nil, nil, err
	}
	name := load.Name(path)
	table, notReview := sheet.NewReader(bytes.NewReader(text), name, []string{"subject_id", "object_id", "decision"}, []string{"subject_id", "object_id", "proposed"})
	switch {
	case notReview == nil:
		decisions, err = reviewed(table, name)
	case formatOf(text) == "":
		decisions, err = statements(string(text), name)
	default:
		var set *Set
		if set, err = parseFile(ctx, path, text); err == nil {
			decisions, notices = set.decisions(), set.Remarks.Notices(name)
		}
	}
	if len(decisions) == 0 {
		notices = append(notices, name+" holds no decisions")
	}
	return decisions, notices, err
}

func statements(text, file string) (decisions []Decision, err error) {
	for i, line := range strings.Split(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text), "\n") {
		if line = strings.TrimSpace(line); line == "" || line[0] == '#' {
			continue
		}
		decision, err := ParseDecision(line)
		if err != nil {
			return nil, errorAt(file, i+1, "%v", err)
		}
		decision.Position = bko.Position{File: file, Line: i + 1}
		decisions = append(decisions, decision)
	}
	return decisions, nil
}

func (s *Set) decisions() (decisions []Decision) {
	for _, row := range s.Rows {
		allowed := align.SetOf(row.Stated)
		if row.Denied {
			allowed = allowed.Complement()
		}
		decisions = append(decisions, Decision{row.Subject.ID, row.Object.ID, allowed, s.Prefixes, bko.Position{File: s.Name, Line: row.Line}})
	}
	return decisions
}

func reviewed(table *sheet.Reader, file string) (decisions []Decision, err error) {
	verdict, err := table.Require("decision")
	if err != nil {
		return nil, err
	}
	subject, object, proposed := table.Column("subject_id"), table.Column("object_id"), table.Column("proposed")
	for table.Next() {
		if table.Missing(verdict) {
			continue
		}
		allowed, ok := allowedByVerdict(table.Cell(verdict), table.Cell(proposed))
		if !ok {
			return nil, table.Errorf("the decision %.80q is unclear; write equivalent, subclass, superclass or unrelated, "+
				"or accept or reject for the reading in the column `proposed`, or leave it empty", table.Cell(verdict))
		}
		decisions = append(decisions, Decision{
			Subject: table.Cell(subject), Object: table.Cell(object), Allowed: allowed, Position: bko.Position{File: file, Line: table.Line()},
		})
	}
	return decisions, table.Err()
}

// allowedByVerdict also reads all that [align.ReadingSet.String] writes.
func allowedByVerdict(verdict, proposed string) (allowed align.ReadingSet, ok bool) {
	switch verdict = strings.Join(strings.Fields(strings.ToLower(verdict)), " "); verdict {
	case "accept", "accepted", "yes", "y", "true":
		verdict = proposed
	case "reject", "rejected", "no", "n", "false":
		verdict = "not " + proposed
	}
	verdict, denied := strings.CutPrefix(verdict, "not ")
	for word := range strings.SplitSeq(verdict, " or ") {
		readings, ok := allowedBy(word)
		if !ok {
			return 0, false
		}
		allowed |= readings
	}
	if denied {
		allowed = allowed.Complement()
	}
	return allowed, true
}
