package render

import (
	"io"
	"math"
	"strconv"

	"github.com/bko/bko/fusion/align"
	"github.com/bko/bko/reasoner"
)

func alignmentJSON(out io.Writer, a *reasoner.Alignment) error {
	w := newJSONWriter(out)
	w.objects(`{"mappings": `, len(a.Mappings), func(b []byte, i int) []byte { return appendMapping(b, a, &a.Mappings[i]) })
	w.objects(",\n \"merges\": ", len(a.Merges), func(b []byte, i int) []byte { return appendMerge(b, a, a.Merges[i]) })
	w.objects(",\n \"files\": ", len(a.Files), func(b []byte, i int) []byte { return appendMappingFile(b, a.Files[i]) })
	b := strconv.AppendBool([]byte(",\n \"best_proven\": "), a.BestProven)
	b = strconv.AppendBool(append(b, `, "ranking_proven": `...), a.Proven)
	w.put(appendClosing(b, reasoner.Circumstances{Complete: a.Complete, Notices: a.Notices}))
	return w.close()
}

// objects writes some text, and then a list with one object a line.
func (w *jsonWriter) objects(before string, count int, appendMembers func(b []byte, i int) []byte) {
	w.put([]byte(before + "["))
	for i := range count {
		b := w.AvailableBuffer()
		if i > 0 {
			b = append(b, ',')
		}
		w.put(append(appendMembers(append(b, "\n  {"...), i), '}'))
	}
	w.put([]byte("]"))
}

func appendPair(b []byte, m *reasoner.WeighedMapping) []byte {
	return appendString(append(appendString(append(b, `"subject": `...), m.Subject.ID), `, "object": `...), m.Object.ID)
}

func appendMapping(b []byte, a *reasoner.Alignment, m *reasoner.WeighedMapping) []byte {
	b = appendByReading(append(appendPair(b, m), ", "...), func(b []byte, r align.Reading) []byte { return appendNumber(b, m.Posterior[r]) })
	b = appendString(append(b, `, "best": `...), m.Best.String())
	b = strconv.AppendBool(append(b, `, "exact": `...), m.Exact)
	if !m.Exact {
		interval := func(b []byte, r align.Reading) []byte { return appendInterval(b, [2]float64{m.Low[r], m.High[r]}) }
		b = interval(append(b, `, "interval": `...), m.Best)
		b = append(appendByReading(append(b, `, "intervals": {`...), interval), '}')
	}
	b = append(appendByReading(append(b, `, "prior": {`...), func(b []byte, r align.Reading) []byte { return appendNumber(b, m.Prior[r]) }), '}')
	for _, member := range [...][2]string{
		{"proposed", m.Proposed.String()}, {"status", m.Status().String()}, {"decision", m.Allowed.String()}, {"clash", m.Clash},
		{"subject_iri", m.Subject.IRI}, {"subject_label", m.Subject.Label}, {"object_iri", m.Object.IRI}, {"object_label", m.Object.Label},
	} {
		if member[1] != "" {
			b = appendString(append(append(append(b, `, "`...), member[0]...), `": `...), member[1])
		}
	}
	b = appendList(append(b, `, "files": `...), fileNames(a, m.Supporters))
	if len(m.Dissenters) > 0 {
		b = appendList(append(b, `, "dissenting_files": `...), fileNames(a, m.Dissenters))
	}
	return b
}

func fileNames(a *reasoner.Alignment, files []int) (names []string) {
	for _, file := range files {
		names = append(names, a.Files[file].Name)
	}
	return names
}

func appendByReading(b []byte, appendValue func([]byte, align.Reading) []byte) []byte {
	for i, r := range align.Readings() {
		if i > 0 {
			b = append(b, ", "...)
		}
		b = appendValue(append(appendString(b, r.String()), ": "...), r)
	}
	return b
}

func appendMerge(b []byte, a *reasoner.Alignment, merge align.Merge) []byte {
	if merge.Exact {
		b = appendNumber(append(b, `"probability": `...), math.Exp(merge.LogProbability))
		b = append(appendNumber(append(b, `, "log_probability": `...), merge.LogProbability), ", "...)
	}
	b = append(appendNumber(append(b, `"log_odds": `...), merge.LogOdds), `, "changes": [`...)
	for i, change := range merge.Changes {
		if i > 0 {
			b = append(b, ", "...)
		}
		b = appendPair(append(b, '{'), &a.Mappings[change.Mapping])
		b = append(appendString(append(b, `, "reading": `...), change.Reading.String()), '}')
	}
	return append(b, ']')
}

func appendMappingFile(b []byte, file reasoner.MappingFile) []byte {
	b = appendString(append(b, `"file": `...), file.Name)
	b = appendString(append(b, `, "format": `...), string(file.Format))
	b = strconv.AppendInt(append(b, `, "mappings": `...), int64(file.Mappings), 10)
	b = appendNumber(append(b, `, "reliability": `...), file.Reliability)
	if file.Learnt {
		b = appendNumber(append(b, `, "recall": `...), file.Recall)
	}
	return strconv.AppendBool(append(b, `, "learnt": `...), file.Learnt)
}
