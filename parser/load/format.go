package load

import (
	"encoding/xml"
	"errors"
	"io"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/bko/bko/parser"
	"github.com/bko/bko/parser/sheet"
)

type format uint8

const (
	unknownFormat format = iota
	rules
	table
	turtle
	nTriples
	nQuads
	rdfXML
	jsonLD
	owlXML
	owlFunctional
	owlManchester
	oboFlat
	bkbText
	pybkbJSON
	bifText
	bifXML
)

// extension returns the extension of a path in lower case, passing over ".gz".
func extension(path string) string {
	return filepath.Ext(strings.TrimSuffix(strings.ToLower(path), ".gz"))
}

func formatByName(path string) format {
	switch extension(path) {
	case ".bko":
		return rules
	case ".csv", ".tsv", ".tab":
		return table
	case ".ttl", ".turtle", ".n3", ".owl", ".rdf": // the other forms of the last two show in their content
		return turtle
	case ".nt":
		return nTriples
	case ".nq":
		return nQuads
	case ".jsonld":
		return jsonLD
	case ".json":
		return pybkbJSON
	case ".ofn":
		return owlFunctional
	case ".omn":
		return owlManchester
	case ".obo":
		return oboFlat
	case ".bkb":
		return bkbText
	case ".bif":
		return bifText
	}
	return unknownFormat
}

// detect picks a format by the start of a text where that is plain, and else by its name.
func detect(path, head string) (format, error) {
	named := formatByName(path)
	lines := firstLines(head)
	if len(lines) == 0 {
		return max(named, rules), nil
	}
	switch first := lines[0]; {
	case isXML(first):
		return xmlFormat(head)
	case isJSON(strings.Join(lines[:min(len(lines), 2)], "")):
		return jsonFormat(head, named)
	case hasAssertionHeader(lines, named == table):
		return table, nil
	}
	hasRules := slices.ContainsFunc(lines, isRule)
	if shown := formatByKeyword(lines); shown != unknownFormat && (named != rules || !hasRules) {
		return shown, nil
	}
	isTriples := slices.ContainsFunc(lines, endsTriple)
	switch {
	case slices.ContainsFunc(lines, isQuad):
		return nQuads, nil
	case named == unknownFormat && isTriples, named == rules && lines[0][0] == '<' && endsTriple(lines[0]):
		return turtle, nil
	case named != table && !isTriples && hasRules:
		return rules, nil
	}
	return max(named, rules), nil
}

// firstLines returns the first lines of a text that are neither blank nor # comments.
func firstLines(head string) (lines []string) {
	const most = 60
	for line := range strings.FieldsFuncSeq(head, func(r rune) bool { return r == '\n' || r == '\r' }) {
		if line = strings.TrimSpace(line); line != "" && line[0] != '#' {
			if lines = append(lines, line); len(lines) == most {
				break
			}
		}
	}
	return lines
}

// isXML tells a tag from an <iri>, which has no spaces.
func isXML(line string) bool {
	tag, _, closed := strings.Cut(line, ">")
	return line[0] == '<' && (!closed || strings.ContainsAny(tag, " \t") && !strings.Contains(strings.Fields(tag)[0], "/") ||
		strings.HasPrefix(tag, "<!") || strings.EqualFold(tag, "<BIF") || strings.EqualFold(tag, "<html") || tag == "<Ontology")
}

func xmlFormat(head string) (format, error) {
	decoder := xml.NewDecoder(strings.NewReader(head))
	decoder.Strict = false
	decoder.CharsetReader = func(_ string, r io.Reader) (io.Reader, error) { return r, nil }
	for {
		token, err := decoder.RawToken()
		if err != nil {
			return rdfXML, nil //nolint:nilerr // the reader says what is wrong, and where
		}
		root, ok := token.(xml.StartElement)
		switch {
		case !ok:
			continue
		case strings.EqualFold(root.Name.Local, "BIF"):
			return bifXML, nil
		case strings.EqualFold(root.Name.Local, "html"):
			return unknownFormat, errors.New("this is a web page; download the file that it shows")
		case root.Name.Local == "Ontology" && !slices.ContainsFunc(root.Attr, func(a xml.Attr) bool { return a.Name.Local == "about" }):
			return owlXML, nil
		}
		return rdfXML, nil
	}
}

func isJSON(start string) bool {
	start = strings.Join(strings.Fields(start[:min(len(start), 200)]), "")
	return strings.HasPrefix(start, `{"`) || strings.HasPrefix(start, "[{") || start == "{}" || start == "[]"
}

func jsonFormat(head string, named format) (format, error) {
	switch {
	case strings.Contains(head, `tion Nodes"`), strings.Contains(head, `"Support Nodes"`):
		return pybkbJSON, nil
	case named == jsonLD, strings.Contains(head, `"@`):
		return jsonLD, nil
	}
	return unknownFormat, errors.New("this JSON is neither JSON-LD nor a pybkb knowledge base; if it is JSON-LD, name the file .jsonld")
}

// hasAssertionHeader looks for the columns of a table of assertions. Unless a table
// is expected the first must be one word, since `class a, subject, role, object` is a statement.
func hasAssertionHeader(lines []string, expected bool) bool {
	if !slices.ContainsFunc(lines, func(line string) bool {
		line = strings.ToLower(line[:min(len(line), 1000)])
		return strings.Contains(line, "individual") || strings.Contains(line, "subject")
	}) {
		return false
	}
	rows, err := sheet.NewReader(strings.NewReader(strings.Join(lines, "\n")), "", parser.AssertionLayouts()...)
	return err == nil && (expected || !strings.ContainsAny(rows.Header()[0], " ({"))
}

func formatByKeyword(lines []string) format {
	for i, line := range lines {
		word, rest := cutWord(line)
		switch {
		case word == "" && (strings.HasPrefix(line, "@prefix") || strings.HasPrefix(line, "@base")):
			return turtle
		case line == "[Term]", line == "[Typedef]", word == "format" && strings.HasPrefix(rest, "-version:"):
			return oboFlat
		case word == "probability" && strings.HasPrefix(rest, "(") && strings.Contains(rest, "{"),
			(word == "network" || word == "variable") && (strings.HasSuffix(rest, "{") || strings.Contains(rest, "type discrete")):
			return bifText
		case i > 0:
		case word == "COMPONENTS" && strings.HasPrefix(rest, ":"):
			return bkbText
		case (word == "Prefix" || word == "Ontology") && strings.HasPrefix(rest, "("):
			return owlFunctional
		case (word == "Prefix" || word == "Ontology" || word == "Class") && (line == word+":" || strings.HasPrefix(line, word+": ")):
			return owlManchester
		}
	}
	return unknownFormat
}

func cutWord(line string) (word, rest string) {
	rest = strings.TrimLeftFunc(line, unicode.IsLetter)
	return line[:len(line)-len(rest)], strings.TrimSpace(rest)
}

// isQuad holds for a statement of three terms and a graph.
func isQuad(line string) bool {
	line, ended := strings.CutSuffix(line, ".")
	if first, last := strings.IndexByte(line, '"'), strings.LastIndexByte(line, '"'); first < last {
		_, graph, _ := strings.Cut(line[last:], " ")
		line = line[:first] + "<literal> " + graph
	}
	terms := strings.Fields(line)
	return ended && len(terms) == 4 && !slices.ContainsFunc(terms, func(term string) bool {
		return term[0] != '<' && !strings.HasPrefix(term, "_:") || strings.HasSuffix(term, ",") || strings.HasSuffix(term, ";")
	})
}

// isRule holds for a line that only the rule language has.
func isRule(line string) bool {
	words := strings.Fields(line[:min(len(line), 200)])
	return strings.HasPrefix(line, "P(") || len(words) == 3 && (words[1] == "in" || words[1] == "subClassOf")
}

func endsTriple(line string) bool {
	if code, _, found := strings.Cut(line, " #"); found {
		line = strings.TrimSpace(code)
	}
	return strings.Contains(line, ":") && (strings.HasSuffix(line, ".") || strings.HasSuffix(line, ";"))
}
