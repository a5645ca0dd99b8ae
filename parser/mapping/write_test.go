package mapping_test

import (
	"bytes"
	"testing"

	"github.com/bko/bko/bko"
	"github.com/bko/bko/fusion/align"
	"github.com/bko/bko/parser/mapping"
)

func TestWrittenSSSOMReadsBack(t *testing.T) {
	var records []mapping.Record
	for i, label := range []string{"=1+1", "a\ttab", "a \"quote\"\nand a line", "心臓"} {
		records = append(records, mapping.Record{
			Subject: mapping.Name{ID: "a:1", Label: label}, Object: mapping.Name{ID: "b:1"}, Kind: bko.DataRole, Reading: align.Readings()[i], Confidence: 0.75,
		})
	}
	var text bytes.Buffer
	if err := mapping.WriteSSSOM(&text, records, mapping.Prefixes{"a": "http://a/#", "unused": "http://u/"}); err != nil {
		t.Fatal(err)
	}
	set, err := mapping.Parse(t.Context(), "f", text.Bytes())
	if err != nil || len(set.Rows) != len(records) || set.Prefixes["a"] != "http://a/#" || set.Prefixes["unused"] != "" {
		t.Fatalf("got %+v, %v from\n%s", set, err, &text)
	}
	for i, row := range set.Rows {
		if want := records[i]; row.Subject != want.Subject || row.Kind != want.Kind || row.Prior != align.Stated(want.Reading, want.Confidence) {
			t.Errorf("got %+v, want %+v", row, want)
		}
	}
}

func TestCURIEsExpandAgain(t *testing.T) {
	short := mapping.NewAbbreviator(mapping.Prefixes{"id": "http://example.org/ID_"})
	for _, c := range [][2]string{
		{"http://example.org/ID_7", "id:7"},
		{"http://purl.obolibrary.org/obo/HP_0001250", "HP:0001250"},
		{"http://mouse.owl#MA_1", "mouse:MA_1"},
		{"http://example.org/mouse/MA_1", "mouse2:MA_1"},
		{"urn:isbn:123", "isbn:123"},
	} {
		curie := short.CURIE(c[0])
		if iri, _ := short.Prefixes.Expand(curie); curie != c[1] || iri != c[0] {
			t.Errorf("%s becomes %s, and that %s", c[0], curie, iri)
		}
	}
}
