package sheet

import (
	"errors"
	"fmt"
	"math"
	"strings"
	"testing"
	"testing/iotest"
)

// rows renders the named columns of a table as "line:cell|cell", or the error.
func rows(text string, columns ...string) string {
	r, err := NewReader(strings.NewReader(text), "t.csv", columns)
	if err != nil {
		return err.Error()
	}
	var out []string
	for r.Next() {
		var cells []string
		for _, name := range columns {
			cells = append(cells, r.Cell(r.Column(name)))
		}
		out = append(out, fmt.Sprintf("%d:%s", r.Line(), strings.Join(cells, "|")))
	}
	if r.Err() != nil {
		return r.Err().Error()
	}
	return strings.Join(out, " ")
}

func TestRows(t *testing.T) {
	for text, want := range map[string]string{
		"pet_name,kind\nrex,Dog":                               "2:rex|Dog",
		"\uFEFFKind\t Pet Name \r\nDog\trex\u00A0\r\n":         "2:rex|Dog",
		"pet-name;kind\rrex;Dog, large\r":                      "2:rex|Dog, large",
		"Pets, 2024\n\n,\npetName,kind,\n,,\nrex,Dog,,\ntom\n": "6:rex|Dog 7:tom|",
		"\"Our pets\npet_name,kind\nrex,Dog\n":                 "3:rex|Dog",
		"# a: b\npet_name,kind\n# note\nrex,Dog\n#1,Cat\n":     "4:rex|Dog 5:#1|Cat",
		"pet_name,kind\n\"a\r\n\"\"b\"\",\", \"Dog\" \nc,d\n":  "2:a\n\"b\",|Dog 4:c|d",
		"pet_name\tkind\n\"Big\" Rex\t5\" nail\n":              "2:\"Big\" Rex|5\" nail",
		"pet_name,kind\na,b\npet_name,kind\nc,d\n":             "2:a|b 4:c|d",
		"pet_name,kind\na,b\nrex,0,7\n":                        `t.csv:3: this row has 3 cells but the table has 2 columns; put a cell that contains ',' in double quotes`,
		"pet_name,kind\n\"rex,Dog\ntom,Cat\n":                  "t.csv:2: " + errOpenQuote.Error(),
		"Pets\npet_name;kinds\nrex;Dog\n":                      `t.csv:2: there is no column "kind" (did you mean "kinds"?); the header has pet_name, kinds`,
		"\n,,\n":                                               "t.csv: the table is empty",
	} {
		if got := rows(text, "pet_name", "kind"); got != want {
			t.Errorf("%q:\ngot  %q\nwant %q", text, got, want)
		}
	}
}

func TestTitleThatNamesTheColumn(t *testing.T) {
	if got := rows("Region\nregion;share\nnorth;0,5\n", "region"); got != "3:north" {
		t.Errorf("got %q", got)
	}
}

func TestHeaderWithoutLayouts(t *testing.T) {
	r, err := NewReader(strings.NewReader("Report, final\n# x;y\na;b;c\n1,5;2;3\n4,5;5;\n6;7;8\n"), "t")
	if err != nil || strings.Join(r.Header(), "|") != "a|b|c" || len(r.Preamble()) != 2 {
		t.Fatalf("got %+v, %v", r, err)
	}
}

func TestBareReader(t *testing.T) {
	for _, text := range []string{"rome\tcity\t3\n", "count,class,label\n3,city,rome\n"} {
		r, err := NewBareReader(strings.NewReader(text), "t", "label", "class", "count")
		if err != nil || !r.Next() || r.Cell(r.Column("label")) != "rome" || r.Next() {
			t.Errorf("%q was misread: %v", text, err)
		}
	}
}

func TestNumbers(t *testing.T) {
	const refused = -99
	for _, test := range []struct {
		separator, cell string
		want            float64
	}{
		{",", ".7", 0.7}, {",", "7e-1", 0.7}, {",", "1.1%", 0.011}, {",", "7/10", 0.7}, {",", "1.234", 1.234},
		{",", "1,234", 1234}, {",", "1,234,567.5", 1234567.5}, {",", "0,125", 0.125}, {",", "−2", -2},
		{";", "0,7", 0.7}, {";", "12,5\u00A0%", 0.125}, {";", "1,234", 1.234}, {";", "1.234,5", 1234.5},
		{";", "0.125", 0.125}, {";", "1 234", 1234}, {";", "1,5E-3", 0.0015}, {";", "1.234", refused},
		{"\t", "1,234", refused}, {"\t", "1,23", 1.23}, {",", "1,2,3", refused}, {",", "NaN", refused},
		{",", "1/0", refused}, {",", "0x10", refused}, {",", "1 2", refused}, {",", "inf", refused},
	} {
		r, err := NewReader(strings.NewReader(fmt.Sprintf("a%sn\nx%[1]s\"%s\"\n", test.separator, test.cell)), "t")
		if err != nil || !r.Next() {
			t.Fatal(test, err)
		}
		got, err := r.Number(1)
		if err != nil {
			got = refused
		}
		if got != test.want {
			t.Errorf("%v: got %v, %v", test, got, err)
		}
	}
}

func TestFormulasStayText(t *testing.T) {
	cells := []string{"=1+1", "@a", "-0.5", "+x", "'=b", "'plain"}
	var out strings.Builder
	w := NewWriter(&out, ',')
	if err := errors.Join(w.Write(cells...), w.Flush()); err != nil || out.String() != "'=1+1,'@a,-0.5,'+x,''=b,'plain\n" {
		t.Fatalf("wrote %q, %v", out.String(), err)
	}
	r, err := NewReader(strings.NewReader(out.String()), "t")
	if err != nil || strings.Join(r.Header(), " ") != strings.Join(cells, " ") {
		t.Errorf("read back %v, %v", r, err)
	}
}

func FuzzReader(f *testing.F) {
	f.Add("Title\na;b\n\"x\n\"\"\";1.234,5\n")
	f.Add("a\tb\r\n\"x\" y\t70 %\r")
	f.Fuzz(func(t *testing.T, text string) {
		for _, layouts := range [][][]string{nil, {{"a", "b"}}} {
			r, err := NewReader(strings.NewReader(text), "t", layouts...)
			for last := 0; err == nil && r.Next(); last = r.Line() {
				if r.Line() <= last {
					t.Fatalf("line %d follows line %d", r.Line(), last)
				}
				if x, err := r.Number(len(r.Header()) - 1); err == nil && math.IsNaN(x-x) {
					t.Fatalf("read the number %v", x)
				}
			}
		}
	})
}

func TestARowPastTheLimitIsRefused(t *testing.T) {
	// In reads this small, searching the row again after each would never end.
	row := iotest.OneByteReader(strings.NewReader("a,b\n" + strings.Repeat("x", MaxRecordBytes+1)))
	if _, err := NewReader(row, "t.csv"); err == nil || !strings.Contains(err.Error(), "longer than") {
		t.Errorf("got %v", err)
	}
}
