package estimation

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"
	"golang.org/x/text/width"

	"github.com/bko/bko/parser/sheet"
)

// value returns a cell as a name, or "" if it is missing.
func value(r *sheet.Reader, column int) string {
	if r.Missing(column) {
		return ""
	}
	return tidied(r.Cell(column))
}

// tidied writes alike what differs only in its spaces, its apostrophes or the encoding of its accents.
func tidied(text string) string {
	if isPlain(text) && !strings.Contains(text, "  ") {
		return text
	}
	return strings.ReplaceAll(strings.Join(strings.Fields(norm.NFC.String(text)), " "), "’", "'")
}

// folded is the same for all spellings of one value.
func folded(text string) string {
	if isPlain(text) {
		return strings.ToLower(text)
	}
	return cases.Fold().String(norm.NFC.String(width.Fold.String(text)))
}

func isPlain(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool { return r < ' ' || r >= utf8.RuneSelf })
}

// A vocabulary numbers the values of one column of a ledger in alphabetical order.
type vocabulary struct {
	// names has the commonest spelling of each value.
	names []string
	// byEntry has the value of each entry, or missing.
	byEntry []int
}

const missing = -1

// categoryKey also ignores a final full stop, which in an extracted name such as "Inc." may mean something.
func categoryKey(text string) string { return strings.TrimSuffix(folded(text), ".") }

// vocabulary takes the spellings that have the same key for one value, and says so.
func (b *basis) vocabulary(column int, key func(string) string) vocabulary {
	type spelling struct {
		text, key string
		count     float64
		value     int
	}
	var all []*spelling
	byText := map[string]*spelling{"": {value: missing}}
	for _, e := range b.ledger.entries {
		s := byText[e.cells[column]]
		if s == nil {
			s = &spelling{text: e.cells[column], key: key(e.cells[column])}
			byText[s.text], all = s, append(all, s)
		}
		s.count += e.count
	}
	slices.SortFunc(all, func(x, y *spelling) int {
		if x.key != y.key {
			return strings.Compare(x.key, y.key)
		}
		return cmp.Or(cmp.Compare(y.count, x.count), strings.Compare(x.text, y.text))
	})
	var (
		v      vocabulary
		merged []string
	)
	for i, s := range all {
		if i == 0 || s.key != all[i-1].key {
			v.names = append(v.names, s.text)
		} else {
			merged = append(merged, fmt.Sprintf("%q as %q", s.text, v.names[len(v.names)-1]))
		}
		s.value = len(v.names) - 1
	}
	for _, e := range b.ledger.entries {
		v.byEntry = append(v.byEntry, byText[e.cells[column]].value)
	}
	if len(merged) > 0 {
		b.notef("in %s, spellings of one value are merged: counted %s", b.ledger.columns[column], listed(merged))
	}
	return v
}

// noteFullStops points out the values that are kept apart by a final full stop alone.
func (b *basis) noteFullStops(v vocabulary) {
	var pairs []string
	for _, name := range v.names {
		if short, stopped := strings.CutSuffix(name, "."); stopped {
			if at, found := slices.BinarySearchFunc(v.names, folded(short), func(name, key string) int { return strings.Compare(folded(name), key) }); found {
				pairs = append(pairs, fmt.Sprintf("%q from %q", name, v.names[at]))
			}
		}
	}
	if len(pairs) > 0 {
		b.notef("a final full stop keeps names apart: %s", listed(pairs))
	}
}

// noteMissing says how many observations have no value in a column, and what became of them.
func (b *basis) noteMissing(column int, consequence string) {
	lacking := 0.0
	for _, e := range b.ledger.entries {
		if e.cells[column] == "" {
			lacking += e.count
		}
	}
	if lacking > 0 {
		b.notef("%s with a missing %s: %s", counted(lacking, "observation", "observations"), b.ledger.columns[column], consequence)
	}
}

func listed(items []string) string {
	const most = 5
	if len(items) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(items[:most], ", "), len(items)-most)
	}
	return strings.Join(items, ", ")
}
