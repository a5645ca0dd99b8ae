// Package mapping reads mappings between ontologies, from SSSOM, the OAEI
// alignment format and boomer's probability tables, and a curator's decisions
// about them. It writes SSSOM.
//
// Names stay as they were written: only the ontologies can say what they stand
// for. Every error about a file is a [*bko.Error].
package mapping

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"os"
	"regexp"
	"strings"

	"github.com/bko/bko/bko"
	"github.com/bko/bko/fusion/align"
	"github.com/bko/bko/parser/load"
)

// A Format is a way to write mappings.
type Format string

// The formats.
const (
	SSSOM            Format = "sssom"
	Alignment        Format = "alignment"
	ProbabilityTable Format = "ptable"
)

// A Set is the mappings of one file.
type Set struct {
	// Name is what messages call the file.
	Name     string
	Format   Format
	Rows     []Row
	Prefixes Prefixes
	// Metadata is the path of the YAML file that was read with it, if any.
	Metadata string
	Remarks  Remarks
}

// A Row is what a file says about one pair.
type Row struct {
	Subject, Object Name
	// Kind is 0 unless the row says that it is about properties.
	Kind bko.Entity
	// Stated is the reading that the row asserts or, if Denied, rules out.
	Stated align.Reading
	Denied bool
	Prior  align.Distribution
	Line   int
}

// A Name is a CURIE, an IRI or any other text that stands for an entity, with the label given beside it.
type Name struct{ ID, Label string }

// noConfidence is the remark on a confidence such as NaN. A blank one needs none.
func noConfidence(written string) string {
	return fmt.Sprintf("the confidence %.20q counts as missing, and so as %v", written, align.DefaultConfidence)
}

// Remarks tally the rows of a file that were not taken as written, by reason.
type Remarks struct {
	tallies []tally
	index   map[string]int
}

type tally struct {
	reason          string
	rows, firstLine int
}

// Add counts a row.
func (r *Remarks) Add(line int, reason string) {
	if r.index == nil {
		r.index = map[string]int{}
	}
	if _, known := r.index[reason]; !known {
		r.index[reason], r.tallies = len(r.tallies), append(r.tallies, tally{reason, 0, line})
	}
	r.tallies[r.index[reason]].rows++
}

// Notices returns a message for each reason, at its first row.
func (r *Remarks) Notices(file string) (notices []string) {
	for _, t := range r.tallies {
		text := fmt.Sprintf("%s: %s", bko.Position{File: file, Line: t.firstLine}, t.reason)
		if t.rows > 1 {
			text += fmt.Sprintf(" (%d rows in all)", t.rows)
		}
		notices = append(notices, text)
	}
	return notices
}

// Read reads the file at a path, or stdin for "-", and tells its format from its content.
func Read(ctx context.Context, path string, stdin io.Reader) (*Set, error) {
	text, err := readAll(path, stdin)
	if err != nil {
		return nil, err
	}
	return parseFile(ctx, path, text)
}

func parseFile(ctx context.Context, path string, text []byte) (*Set, error) {
	set, err := Parse(ctx, load.Name(path), text)
	if err == nil && set.Format == SSSOM && path != "-" {
		err = set.readMetadataBeside(path)
	}
	return set, err
}

// Parse reads the UTF-8 text of a file that messages call by name.
func Parse(ctx context.Context, name string, text []byte) (*Set, error) {
	set := &Set{Name: name, Format: formatOf(text), Prefixes: Prefixes{}}
	var err error
	switch {
	case set.Format == Alignment:
		err = set.readAlignment(ctx, text)
	case set.Format == ProbabilityTable:
		err = set.readTable(text)
	case set.Format == SSSOM:
		err = set.readSSSOM(text)
	case len(bytes.TrimSpace(text)) == 0:
		err = errorAt(name, 0, "the file is empty")
	case bytes.IndexByte(text, 0) >= 0:
		err = errorAt(name, 1+bytes.Count(text[:bytes.IndexByte(text, 0)], []byte("\n")), "there is a NUL byte, so this is not text; save the mappings as TSV")
	default:
		err = errorAt(name, 0, "these are not mappings; expected SSSOM in TSV (subject_id, predicate_id, object_id), "+
			"an OAEI alignment in XML, or a table of two names and four probabilities a row")
	}
	if err != nil {
		return nil, err
	}
	return set, ctx.Err()
}

// headBytes is how much of a file tells its format. The metadata of SSSOM can be long.
const headBytes = 1 << 20

// IsFile reports whether a path is that of a regular file that holds mappings.
func IsFile(path string) bool {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return false
	}
	file, err := load.Open(path, nil)
	if err != nil {
		return false
	}
	defer file.Close()
	head, _ := io.ReadAll(io.LimitReader(file, headBytes)) // whoever reads the whole file reports it
	return formatOf(head) != ""
}

// formatOf returns "" for a text that holds no mappings.
func formatOf(text []byte) Format {
	head := bytes.TrimSpace(text[:min(len(text), headBytes)])
	switch {
	case bytes.HasPrefix(head, []byte("<")) && regexp.MustCompile(`<([\w.-]+:)?Alignment(\s|/?>\s*(<|$))`).Match(head[:min(len(head), 1<<16)]):
		return Alignment
	case isSSSOM(head):
		return SSSOM
	case isTable(head):
		return ProbabilityTable
	}
	return ""
}

func readAll(path string, stdin io.Reader) ([]byte, error) {
	file, err := load.Open(path, stdin)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	text, err := io.ReadAll(file)
	if err != nil {
		return nil, errorAt(load.Name(path), 0, "%v", err)
	}
	return text, nil
}

func errorAt(file string, line int, format string, args ...any) error {
	return &bko.Error{Position: bko.Position{File: file, Line: line}, Message: fmt.Sprintf(format, args...)}
}

// localKey returns the part of a CURIE or IRI after its prefix, in lower case.
func localKey(name string) string {
	name = Unbracketed(name)
	return strings.ToLower(name[strings.LastIndexAny(name, ":#/")+1:])
}

// Unbracketed returns a name without the marks of an <iri>.
func Unbracketed(name string) string {
	if len(name) > 2 && name[0] == '<' && name[len(name)-1] == '>' {
		return name[1 : len(name)-1]
	}
	return name
}
