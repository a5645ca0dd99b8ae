package dl

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
)

// IsDataRange reports whether t is a standard datatype, rdfs:Literal, a
// restricted datatype or a list of literals, or is built from one with And, Or or Not.
func (ts *Terms) IsDataRange(t Term) bool {
	switch e := ts.entry(t); e.kind {
	case IRI:
		_, known := knownDatatype(e.text)
		return known || e.text == RDFS+"Literal" || e.text == RDF+"HTML" || e.text == RDF+"JSON" || strings.HasPrefix(e.text, XSD)
	case Restricted:
		return true
	case OneOf:
		return ts.Kind(e.args[0]) == Literal
	case And, Or, Not:
		return slices.ContainsFunc(e.args, ts.IsDataRange)
	}
	return false
}

// InRange reports whether value is a literal in dataRange. [Thing] stands for
// rdfs:Literal, and a datatype that this package does not know holds just the
// literals typed with it. A value is in neither a range nor its complement if
// that turns on a facet which cannot be evaluated.
func (ts *Terms) InRange(value, dataRange Term) bool {
	test := rangeTest{ts: ts, value: ts.dataValue(value)}
	return ts.Kind(value) == Literal && test.holds(dataRange, false)
}

// A rangeTest asks which data ranges hold one value.
type rangeTest struct {
	ts    *Terms
	value dataValue
	// guesses is set in a proof, which must hold whatever an unknown datatype contains.
	guesses *rangeGuesses
}

// holds reports whether the value is in dataRange, or doubt where it cannot tell.
func (t *rangeTest) holds(dataRange Term, doubt bool) bool {
	switch e := t.ts.entry(dataRange); e.kind {
	case And, Or:
		decisive := e.kind == Or
		for _, operand := range e.args {
			if t.holds(operand, doubt) == decisive {
				return decisive
			}
		}
		return !decisive
	case Not:
		return !t.holds(e.args[0], !doubt)
	case OneOf:
		_, listed := slices.BinarySearch(e.args, t.value.term)
		return listed
	case Restricted:
		ok := t.holds(e.args[0], doubt)
		for i := 1; ok && i+1 < len(e.args); i += 2 {
			ok = t.meets(e.args[i], e.args[i+1], doubt)
		}
		return ok
	}
	return t.inDatatype(dataRange, doubt)
}

func (t *rangeTest) inDatatype(datatype Term, doubt bool) bool {
	iri := t.ts.Text(datatype)
	if known, ok := knownDatatype(iri); ok {
		return known.holds(t.value)
	}
	switch {
	case datatype == Nothing:
		return false
	case datatype == Thing || iri == RDFS+"Literal":
		return true
	case t.value.sample == nil && t.ts.Args(t.value.term)[0] == datatype:
		return true
	}
	return t.guesses != nil && t.guesses.guess(datatype, None, doubt)
}

// meets reports whether the value satisfies a facet with this bound.
func (t *rangeTest) meets(facet, bound Term, doubt bool) bool {
	v, limit := t.value, t.ts.dataValue(bound)
	name := t.ts.LocalName(facet)
	predicate, onLength := facetPredicate(name)
	switch {
	case onLength:
		n, ok := limit.count()
		if !ok {
			return doubt
		}
		return v.space.hasLength() && orderSatisfies(cmp.Compare(v.length(), n), predicate)
	case predicate != None && (v.sample == nil || v.space.isNumeric() || v.space.isTime()):
		return v.compares(predicate, limit)
	case v.sample != nil:
		return t.guesses.guess(facet, bound, doubt)
	}
	if met, ok := v.meetsLexicalFacet(name, limit); ok {
		return met
	}
	return doubt
}

// facetPredicate returns the comparison that a facet makes with a value or its length, or None.
func facetPredicate(name string) (predicate Term, onLength bool) {
	switch name {
	case "minInclusive":
		return GreaterOrEqual, false
	case "minExclusive":
		return Greater, false
	case "maxInclusive":
		return LessOrEqual, false
	case "maxExclusive":
		return Less, false
	case "length":
		return Equal, true
	case "minLength":
		return GreaterOrEqual, true
	case "maxLength":
		return LessOrEqual, true
	}
	return None, false
}

func (v dataValue) meetsLexicalFacet(name string, limit dataValue) (met, ok bool) {
	text, language := v.lexical()
	switch name {
	case "pattern":
		pattern := schemaPattern(limit.text)
		return pattern != nil && pattern.MatchString(text), pattern != nil
	case "langRange":
		wanted := strings.ToLower(limit.text)
		return language != "" && (wanted == "*" || strings.HasPrefix(language+"-", wanted+"-")), true
	case "totalDigits", "fractionDigits":
		n, ok := limit.count()
		whole, digits, _ := strings.Cut(strings.TrimLeft(text, "-0"), ".")
		if name == "totalDigits" {
			digits += whole
		}
		return v.space == realSpace && v.rank() >= decimalRank && len(digits) <= n, ok
	}
	return false, false
}

// count reads the bound of a facet that counts something.
func (v dataValue) count() (int, bool) {
	n, err := strconv.ParseInt(v.text, 10, 31)
	return int(n), err == nil
}
