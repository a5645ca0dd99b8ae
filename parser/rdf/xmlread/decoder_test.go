package xmlread

import (
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"

	"github.com/bko/bko/bko"
)

// outline lists the tokens of a document.
func outline(t *testing.T, text string) (string, error) {
	var out strings.Builder
	for d := NewDecoder(t.Context(), strings.NewReader(text), "f"); ; {
		token, err := d.Next()
		switch {
		case errors.Is(err, io.EOF):
			return out.String(), nil
		case err != nil:
			return "", err
		case token.Kind == Start:
			fmt.Fprintf(&out, "(%s%s@%d", token.Name.Space, token.Name.Local, token.Line)
			for _, a := range token.Attributes {
				fmt.Fprintf(&out, " %s%s=%s", a.Space, a.Local, a.Value)
			}
		case token.Kind == End:
			out.WriteString(")")
		case token.Kind == Text:
			fmt.Fprintf(&out, " %q", token.Text)
		}
	}
}

var documents = map[string]string{
	"<a xmlns='u:' xmlns:p='v:' k='1'><p:b xmlns:p='w:' p:k='2'/>\n<p:c/></a>": `(u:a@1 k=1(w:b@1 w:k=2) "\n"(v:c@2))`,

	`<!DOCTYPE a [<!-- <!ENTITY x "no"> --><!ENTITY x "&y;&#35;&amp;"><!ENTITY y 'y>'><!ENTITY y "late">]><a>&x;</a>`: `(a@1 "y>#&")`,
	"<?xml version='1.0' encoding='windows-1252'?>\n<a>\x80</a>":                                                      `(a@2 "€")`,

	"":                "f:1: this is not XML: there is no root element",
	"@prefix : <u> .": "f:1: this is not XML: there is text outside the root element",
	"<a>\n<b></a>":    "f:2: <b> of line 2 is closed by </a>",
	"<a>\n<b/>":       "f:2: the file ends before <a> of line 1 is closed",
	"<a/><b/>":        "f:1: <b> is a second root element",
	"<p:a/>":          "f:1: the prefix of p:a is not declared",
	"<a k=“1”/>":      "straight quotes",
	"<a\u00A0k='1'/>": "non-breaking space",
	"<a>\xE9</a>":     "save the file as UTF-8",

	"<?xml version='1.0' encoding='klingon'?><a/>":                `"klingon": it is not known`,
	`<!DOCTYPE a [<!ENTITY x SYSTEM "other.xml">]><a>&x;</a>`:     "external entities are not read",
	`<!DOCTYPE a [<!ENTITY x "&y;"><!ENTITY y "&x;">]><a>&x;</a>`: "refers to itself",
}

func TestDocuments(t *testing.T) {
	for text, want := range documents {
		got, err := outline(t, text)
		if err == nil && got != want || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("%s\ngot  %s (%v)\nwant %s", text, got, err, want)
		}
	}
}

func TestLimits(t *testing.T) {
	nested := `<!ENTITY e0 "ha">`
	for i := range 12 {
		nested += fmt.Sprintf(`<!ENTITY e%d "%s">`, i+1, strings.Repeat(fmt.Sprintf("&e%d;", i), 10))
	}
	repeated := `<!DOCTYPE a [<!ENTITY e "` + strings.Repeat("x", 1<<16) + `">]><a k="` + strings.Repeat("&e;", 1<<16) + `"/>`
	for _, test := range []struct{ text, want string }{
		{"<!DOCTYPE a [" + nested + "]><a>&e12;</a>", "entities expand to more than"},
		{repeated, "entities expand to more than"},
		{strings.Repeat("<a>", MaxDepth+1), "nested more than"},
	} {
		if _, err := outline(t, test.text); err == nil || !strings.Contains(err.Error(), test.want) {
			t.Errorf("%.60s: got %v, want %s", test.text, err, test.want)
		}
	}
}

func TestContent(t *testing.T) {
	d := NewDecoder(t.Context(), strings.NewReader("<a>1<b>2</b><!-- x -->3</a>"), "f")
	if _, err := d.Next(); err != nil {
		t.Fatal(err)
	}
	if got, err := d.Content(); got != "123" || err != nil {
		t.Errorf("got %q, %v", got, err)
	}
}

func FuzzDecoder(f *testing.F) {
	for text := range documents {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		var placed *bko.Error
		if _, err := outline(t, text); err != nil && (!errors.As(err, &placed) || placed.Line == 0) {
			t.Errorf("the error has no line: %v", err)
		} else if want, ok := standardText(text); err == nil && ok {
			if got := textOf(t, text); got != want {
				t.Errorf("the text is %q, but encoding/xml reads %q", got, want)
			}
		}
	})
}

// standardText is all the text within the root element, if encoding/xml can read the document.
func standardText(document string) (text string, ok bool) {
	for d, depth := xml.NewDecoder(strings.NewReader(document)), 0; ; {
		token, err := d.Token()
		if err != nil {
			return text, errors.Is(err, io.EOF)
		}
		switch token := token.(type) {
		case xml.StartElement:
			depth++
		case xml.EndElement:
			depth--
		case xml.CharData:
			if depth > 0 {
				text += string(token)
			}
		}
	}
}

func textOf(t *testing.T, document string) string {
	d := NewDecoder(t.Context(), strings.NewReader(document), "f")
	_, _ = d.Next() // the caller has read it without error
	text, _ := d.Content()
	return text
}

func TestPiecesMayCrossReads(t *testing.T) {
	const piece = "<b k='>&lt;'>é&#xE9;\r\n<![CDATA[<&]]><!-- > --><?p ?></b>"
	for shift := range len(piece) {
		document := "<a>" + strings.Repeat("x", chunk-shift) + strings.Repeat(piece, 3) + "</a>"
		if want, _ := standardText(document); textOf(t, document) != want {
			t.Errorf("the text differs with a shift of %d", shift)
		}
	}
}
