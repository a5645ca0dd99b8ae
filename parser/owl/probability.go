package owl

import (
	"slices"
	"strconv"
	"strings"

	"github.com/bko/bko/bko"
)

// Disponte is the namespace in which most files have their probability property.
const Disponte = "https://sites.google.com/a/unife.it/ml/disponte#"

type confidenceProperty struct {
	name string
	used bool
}

// IsProbability reports whether annotations with this property give probabilities.
func (b *Builder) IsProbability(property string) bool {
	return isDisponte(property) || b.confidenceProperty(property) != nil
}

func isDisponte(property string) bool {
	address, ok := strings.CutSuffix(property, "#probability")
	if !ok {
		return false
	}
	switch strings.TrimPrefix(strings.TrimPrefix(address, "http://"), "https://") {
	case "sites.google.com/a/unife.it/ml/disponte", "ml.unife.it/disponte", "ai.unife.it/disponte",
		"sites.google.com/a/unife.it/ml/bundle":
		return true
	}
	return false
}

func (b *Builder) confidenceProperty(iri string) *confidenceProperty {
	for i, property := range b.confidence {
		prefix, local, _ := strings.Cut(property.name, ":")
		namespace, prefixed := b.ontology.Prefixes[prefix]
		if property.name == iri || prefixed && namespace+local == iri || property.name == localName(iri) {
			return &b.confidence[i]
		}
	}
	return nil
}

// Probability returns what the annotations of one statement give it, and
// whether any of them is a probability. If none is, the statement is certain.
func (b *Builder) Probability(annotations []Annotation, at bko.Origin) (p float64, annotated bool) {
	var given []Annotation
	for _, a := range annotations {
		if property := b.confidenceProperty(a.Property); property != nil {
			property.used = true
		}
		if b.IsProbability(a.Property) {
			given = append(given, a)
		} else {
			b.Overlook(a, at)
		}
	}
	if len(given) == 0 {
		return 1, false
	}
	// The annotations of a statement are a set.
	order := func(x, y Annotation) int { return strings.Compare(x.Property+" "+x.Value, y.Property+" "+y.Value) }
	slices.SortStableFunc(given, order)
	for _, a := range slices.CompactFunc(given, func(x, y Annotation) bool { return order(x, y) == 0 }) {
		p = either(p, b.parseProbability(a, at))
	}
	return p, true
}

// Overlook takes an annotation of a statement that is not a probability. If it
// looks like one all the same, the user is told, once for each property.
func (b *Builder) Overlook(a Annotation, at bko.Origin) {
	if value := strings.TrimSpace(a.Value); value == "" || strings.Trim(value, "0123456789.") != "" || b.overlooked[a.Property] {
		return
	}
	name := strings.ToLower(localName(a.Property))
	if strings.Contains(name, "prob") || strings.Contains(name, "confidence") || strings.Contains(name, "certainty") {
		b.overlooked[strings.Clone(a.Property)] = true
		b.Notice(at, "<%s> is read as a plain annotation; if it gives probabilities, name it as a confidence property", a.Property)
	}
}

func localName(iri string) string { return iri[strings.LastIndexAny(iri, "#/:")+1:] }

func (b *Builder) parseProbability(a Annotation, at bko.Origin) float64 {
	if a.Line != 0 {
		at.Line = int32(a.Line)
	}
	text := strings.TrimSpace(a.Value)
	numerator, denominator, isFraction := strings.Cut(text, "/") // owl:rational
	if !isFraction {
		denominator = "1"
	}
	n, errN := strconv.ParseFloat(numerator, 64)
	d, errD := strconv.ParseFloat(denominator, 64)
	switch p := n / d; {
	case errN != nil || errD != nil:
		b.Errorf(at, "the probability %q is not a number; write it like 0.75", text)
	case p >= 0 && p <= 1:
		return p
	default:
		b.Errorf(at, "the probability %s is not between 0 and 1", text)
	}
	return 0
}

// either is the probability that at least one of two independent causes acts.
// In this form it is exact where one of them is 0 or 1.
func either(p, q float64) float64 {
	p, q = max(p, q), min(p, q)
	return p + q*(1-p)
}
