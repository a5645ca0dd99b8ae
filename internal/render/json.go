package render

import (
	"bufio"
	"encoding/json"
	"io"
	"runtime"
	"slices"
	"strconv"
	"sync"
	"unicode/utf8"

	"github.com/bko/bko/reasoner"
)

// A jsonWriter streams answers, one a line. There can be millions, which
// encoding/json would hold in memory and take several times as long over.
type jsonWriter struct {
	*bufio.Writer
	encoders []answerEncoder // one for each core
}

// answersAtOnce is how many answers one encoder takes in a turn.
const answersAtOnce = 8192

type answerEncoder struct{ encoded, text []byte }

func newJSONWriter(w io.Writer) *jsonWriter {
	return &jsonWriter{Writer: bufio.NewWriterSize(w, bufferSize), encoders: make([]answerEncoder, runtime.GOMAXPROCS(0))}
}

// put writes text as it is. An error stays in the buffer until close.
func (w *jsonWriter) put(text []byte) { _, _ = w.Write(text) }

func (w *jsonWriter) close() error {
	w.put([]byte("\n"))
	return w.Flush()
}

func (w *jsonWriter) result(result *reasoner.Result) {
	w.put([]byte(`{"answers": [`))
	w.answers(result.Answers, nil, true)
	b := appendNumber([]byte("],\n \"evidence_probability\": "), result.EvidenceProbability)
	b = appendNumber(append(b, `, "log_evidence_probability": `...), result.LogEvidenceProbability)
	b = appendNumber(append(b, `, "contradiction": `...), result.Contradiction)
	if result.Estimated {
		b = append(b, `, "evidence_exact": false`...)
	}
	if len(result.Picks) > 0 {
		b = appendList(append(b, ",\n \"sources\": "...), result.Picks)
	}
	w.put(appendClosing(appendList(append(b, ",\n \"assumed\": "...), result.Assumed), result.Circumstances))
}

func appendClosing(b []byte, c reasoner.Circumstances) []byte {
	b = strconv.AppendBool(append(b, `, "complete": `...), c.Complete)
	return append(appendList(append(b, `, "notices": `...), c.Notices), '}')
}

// answers writes elements of a list, each starting with some leading members.
func (w *jsonWriter) answers(answers []reasoner.Answer, leading []byte, first bool) {
	for turn := range slices.Chunk(answers, answersAtOnce*len(w.encoders)) {
		shares := slices.Collect(slices.Chunk(turn, answersAtOnce))
		var others sync.WaitGroup
		for i := 1; i < len(shares); i++ {
			others.Go(func() { w.encoders[i].encode(shares[i], leading) })
		}
		w.encoders[0].encode(shares[0], leading)
		others.Wait()
		for _, encoder := range w.encoders[:len(shares)] {
			if first {
				encoder.encoded, first = encoder.encoded[len(","):], false
			}
			w.put(encoder.encoded)
		}
	}
}

func (e *answerEncoder) encode(answers []reasoner.Answer, leading []byte) {
	own := answerEncoder{e.encoded[:0], e.text} // a copy shares no cache line with the other encoders
	for i := range answers {
		own.encoded = own.appendAnswer(append(append(own.encoded, ",\n  {"...), leading...), &answers[i])
	}
	*e = own
}

func (e *answerEncoder) appendAnswer(b []byte, a *reasoner.Answer) []byte {
	e.text = a.Statement.Append(e.text[:0])
	b = appendString(append(b, `"statement": `...), e.text)
	parts := a.Statement.Parts()
	for _, part := range [...]struct {
		key    string
		entity *reasoner.Entity
	}{
		{"individual", &parts.Individual}, {"class", &parts.Class}, {"role", &parts.Role}, {"object", &parts.Object},
		{"variable", &parts.Variable}, {"state", &parts.State}, {"superclass", &parts.Superclass},
	} {
		if part.entity.ID != "" || part.key == "object" && parts.Role.ID != "" {
			b = appendString(append(append(append(b, `, "`...), part.key...), `": `...), part.entity.ID)
		}
		if part.entity.Label != "" {
			b = appendString(append(append(append(b, `, "`...), part.key...), `_label": `...), part.entity.Label)
		}
	}
	if parts.HasLabel() {
		b = appendString(append(b, `, "label": `...), a.Statement.Label())
	}
	if parts.Negated {
		b = append(b, `, "negated": true`...)
	}
	b = appendNumber(append(b, `, "true": `...), a.True)
	b = appendNumber(append(b, `, "false": `...), a.False)
	b = appendNumber(append(b, `, "unknown": `...), a.Unknown)
	b = strconv.AppendBool(append(b, `, "exact": `...), a.Exact)
	if !a.Exact {
		b = appendInterval(append(b, `, "interval": `...), a.Interval)
	}
	if a.Credible != nil {
		b = appendInterval(append(b, `, "credible_interval": `...), *a.Credible)
	}
	return append(b, '}')
}

func appendInterval(b []byte, interval [2]float64) []byte {
	return append(appendNumber(append(appendNumber(append(b, '['), interval[0]), ", "...), interval[1]), ']')
}

func appendString[T string | []byte](b []byte, text T) []byte {
	for i := range len(text) {
		if c := text[i]; c < ' ' || c == '"' || c == '\\' || c >= utf8.RuneSelf {
			quoted, _ := json.Marshal(string(text)) // a string always encodes
			return append(b, quoted...)
		}
	}
	return append(append(append(b, '"'), text...), '"')
}

// appendList writes a list of plain values, and [] for none.
func appendList[T any](b []byte, items []T) []byte {
	if len(items) == 0 {
		return append(b, "[]"...)
	}
	encoded, _ := json.Marshal(items) // strings and finite numbers always encode
	return append(b, encoded...)
}
