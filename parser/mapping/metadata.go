package mapping

import (
	"io"
	"os"
	"path/filepath"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/bko/bko/parser/load"
)

const curieMapKey = "curie_map"

// readEmbeddedMetadata reads the curie_map among the comment lines above the
// header. The rest is not needed, and is often not valid YAML.
func (s *Set) readEmbeddedMetadata(lines []string) error {
	var block []string
	start, indent := 0, 0
	for i, line := range lines {
		line, isComment := strings.CutPrefix(unpadded(line), "#")
		content := strings.TrimLeft(line, " \t")
		depth := len(line) - len(content)
		if !isComment || content == "" {
			continue
		}
		if start == 0 {
			if !strings.HasPrefix(content, curieMapKey+":") {
				continue
			}
			start, indent = i+1, depth
		} else if depth <= indent {
			break
		}
		block = append(block, strings.Repeat(" ", depth-indent)+content)
	}
	prefixes, err := parsePrefixes([]byte(strings.Join(block, "\n")))
	if err != nil {
		return errorAt(s.Name, start, "the curie_map is not YAML with a line `prefix: IRI` for each prefix")
	}
	s.Prefixes.Include(prefixes)
	return nil
}

// unpadded takes from a line the empty cells and the quotes that a spreadsheet adds.
func unpadded(line string) string {
	line = strings.TrimRight(line, "\t,; ")
	for _, emptyCell := range []string{"\t\"\"", `,""`, `;""`} {
		for strings.HasSuffix(line, emptyCell) {
			line = strings.TrimSuffix(line, emptyCell)
		}
	}
	if quoted, ok := strings.CutPrefix(line, `"`); ok {
		return strings.ReplaceAll(strings.TrimSuffix(quoted, `"`), `""`, `"`)
	}
	return line
}

// readMetadataBeside adds the prefixes of x.sssom.yml or x.yml to those of x.sssom.tsv.
func (s *Set) readMetadataBeside(path string) error {
	stem := strings.TrimSuffix(path, ".gz")
	stem = strings.TrimSuffix(stem, filepath.Ext(stem))
	short := strings.TrimSuffix(stem, ".sssom")
	for _, side := range []string{stem + ".yml", stem + ".yaml", short + ".yml", short + ".yaml", short + ".sssom.yml", short + ".sssom.yaml"} {
		if _, err := os.Stat(side); err != nil || side == path {
			continue
		}
		text, err := readAll(side, nil)
		if err != nil {
			return err
		}
		var metadata struct {
			CurieMap Prefixes `yaml:"curie_map"`
		}
		if err := yaml.Unmarshal(text, &metadata); err != nil {
			return errorAt(side, 0, "cannot read the metadata of %s: %v", filepath.Base(path), err)
		}
		s.Metadata = side
		s.Prefixes.Include(metadata.CurieMap)
		break
	}
	return nil
}

// ReadPrefixes reads a YAML file with a line `prefix: IRI` for each prefix, by themselves or under curie_map.
func ReadPrefixes(path string, stdin io.Reader) (Prefixes, error) {
	text, err := readAll(path, stdin)
	if err != nil {
		return nil, err
	}
	prefixes, err := parsePrefixes(text)
	if err != nil {
		return nil, errorAt(load.Name(path), 0, "expected YAML with a line `prefix: IRI` for each prefix: %v", err)
	}
	return prefixes, nil
}

func parsePrefixes(text []byte) (Prefixes, error) {
	var top map[string]yaml.Node
	if err := yaml.Unmarshal(text, &top); err != nil {
		return nil, err
	}
	var prefixes Prefixes
	if nested, ok := top[curieMapKey]; ok {
		err := nested.Decode(&prefixes)
		return prefixes, err
	}
	err := yaml.Unmarshal(text, &prefixes)
	return prefixes, err
}
