package xmlread

import (
	"bytes"
	"strings"
	"unicode"
)

// maxRemembered bounds the names that are kept so as not to be checked and copied again.
const maxRemembered = 1 << 12

func isSpace(c byte) bool { return c <= ' ' }

func skipSpace(text []byte) []byte {
	for len(text) > 0 && isSpace(text[0]) {
		text = text[1:]
	}
	return text
}

// name reads the name that a text starts with, and the space after it. It has no namespace yet.
func (d *Decoder) name(text []byte) (name Name, rest []byte, err error) {
	end := 0
	for end < len(text) && !isSpace(text[end]) && text[end] != '=' {
		end++
	}
	name, known := d.names[string(text[:end])]
	if !known {
		written := string(text[:end])
		if name, err = parseName(written); err == nil && len(d.names) < maxRemembered {
			d.names[written] = name
		}
	}
	return name, skipSpace(text[end:]), err
}

func parseName(written string) (Name, error) {
	for i, r := range written {
		starts := unicode.IsLetter(r) || r == '_' || r == ':'
		switch {
		case r == '\u00A0':
			return Name{}, malformed("invalid name %.40q; replace the non-breaking space with an ordinary one", written)
		case !starts && (i == 0 || !unicode.In(r, unicode.Number, unicode.Mark) && !strings.ContainsRune("-.·‿⁀", r)):
			return Name{}, malformed("invalid name %.40q", written)
		}
	}
	if written == "" || strings.Count(written, ":") > 1 {
		return Name{}, malformed("expected a name, found %.40q; write a < in text as &lt;", written)
	}
	if prefix, local, _ := strings.Cut(written, ":"); prefix != "" && local != "" {
		return Name{Prefix: prefix, Local: local}, nil
	}
	return Name{Local: written}, nil
}

// attribute reads the attribute that a text starts with, and the space after it.
func (d *Decoder) attribute(text []byte) (a Attribute, rest []byte, err error) {
	if a.Name, text, err = d.name(text); err != nil {
		return a, nil, err
	}
	text, hasValue := bytes.CutPrefix(text, []byte("="))
	if text = skipSpace(text); !hasValue || len(text) == 0 || text[0] != '"' && text[0] != '\'' {
		return a, nil, malformed("the attribute %s has no quoted value; values need straight quotes, not curly ones", a.Name)
	}
	value, rest, _ := bytes.Cut(text[1:], text[:1])
	if bytes.IndexByte(value, '<') >= 0 {
		return a, nil, malformed("the value of %s holds a <; close its quotes, or write &lt;", a.Name)
	}
	value, err = d.entities.unescape(value)
	a.Value = string(value)
	return a, skipSpace(rest), err
}
