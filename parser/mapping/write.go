package mapping

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"fmt"
	"io"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/bko/bko/bko"
	"github.com/bko/bko/fusion/align"
	"github.com/bko/bko/parser/sheet"
)

// A Record is a mapping to be written.
type Record struct {
	// Subject and Object have CURIEs where there are any.
	Subject, Object Name
	Kind            bko.Entity
	Reading         align.Reading
	Confidence      float64
	// Curated says that it was decided rather than inferred.
	Curated bool
	Comment string
}

// WriteSSSOM writes SSSOM in TSV with embedded metadata, which declares those of the prefixes that are used.
func WriteSSSOM(w io.Writer, records []Record, prefixes Prefixes) error {
	var body bytes.Buffer
	table, used := sheet.NewWriter(&body, '\t'), builtinPrefixes()
	// Writing to memory cannot fail.
	_ = table.Write("subject_id", "subject_label", "predicate_id", "object_id", "object_label",
		"mapping_justification", "confidence", "subject_type", "object_type", "comment")
	for _, r := range records {
		for _, id := range [2]string{r.Subject.ID, r.Object.ID} {
			if prefix, _, ok := strings.Cut(id, ":"); ok && prefixes[prefix] != "" {
				used[prefix] = prefixes[prefix]
			}
		}
		justification := "semapv:LogicalReasoning"
		if r.Curated {
			justification = "semapv:ManualMappingCuration"
		}
		_ = table.Write(r.Subject.ID, r.Subject.Label, predicateOf(r.Reading), r.Object.ID, r.Object.Label,
			justification, strconv.FormatFloat(r.Confidence, 'g', 10, 64), entityType(r.Kind), entityType(r.Kind), r.Comment)
	}
	_ = table.Flush()
	header, err := embeddedMetadata(used, sha256.Sum256(body.Bytes()))
	if err != nil {
		return err
	}
	_, err = io.Copy(w, io.MultiReader(strings.NewReader(header), &body))
	return err
}

// embeddedMetadata names the set after its content, so that the same mappings give the same file.
func embeddedMetadata(prefixes Prefixes, digest [sha256.Size]byte) (string, error) {
	var text strings.Builder
	encoder := yaml.NewEncoder(&text)
	encoder.SetIndent(2)
	err := encoder.Encode(struct {
		CurieMap Prefixes `yaml:"curie_map"`
		ID       string   `yaml:"mapping_set_id"`
		License  string   `yaml:"license"`
		Tool     string   `yaml:"mapping_tool"`
	}{prefixes, fmt.Sprintf("urn:bko:alignment:%x", digest[:16]), "https://w3id.org/sssom/license/unspecified", "bko"})
	err = cmp.Or(err, encoder.Close())
	return "#" + strings.ReplaceAll(strings.TrimSuffix(text.String(), "\n"), "\n", "\n#") + "\n", err
}

func predicateOf(r align.Reading) string {
	return [...]string{
		align.Unrelated: "skos:relatedMatch", align.Subclass: "skos:broadMatch", align.Superclass: "skos:narrowMatch", align.Equivalent: "skos:exactMatch",
	}[r]
}

func entityType(kind bko.Entity) string {
	switch kind {
	case bko.ObjectRole:
		return "owl object property"
	case bko.DataRole:
		return "owl data property"
	}
	return "owl class"
}
