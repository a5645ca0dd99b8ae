package dl

import (
	"cmp"
	"math"
	"math/big"
	"strconv"
	"strings"
)

// Compare reports whether a and b stand in the relation that predicate names,
// one of [Less] to [NotEqual].
//
// Numbers of any type compare numerically, a float as the shortest decimal that
// denotes it. Dates and times compare on the time line, and strings of one
// language by code point. Anything else equals only itself. Values that have no
// order between them, NaN included, are NotEqual and nothing else.
func (ts *Terms) Compare(predicate, a, b Term) bool {
	return ts.dataValue(a).compares(predicate, ts.dataValue(b))
}

func (v dataValue) compares(predicate Term, w dataValue) bool {
	order, ok := v.order(w)
	return ok && orderSatisfies(order, predicate) || !ok && predicate == NotEqual
}

func orderSatisfies(order int, predicate Term) bool {
	switch predicate {
	case Less:
		return order < 0
	case LessOrEqual:
		return order <= 0
	case Greater:
		return order > 0
	case GreaterOrEqual:
		return order >= 0
	case Equal:
		return order == 0
	}
	return predicate == NotEqual && order != 0
}

// order returns the sign of v − w, if they are comparable. Only v may be a sample.
func (v dataValue) order(w dataValue) (int, bool) {
	nudge := 0
	if v.sample != nil {
		if nudge = v.sample.nudge; v.space.isNumeric() {
			v = v.sample.number
		}
	}
	switch {
	case v.space.isNumeric() && w.space.isNumeric():
		if v.text == "NaN" || w.text == "NaN" {
			return 0, false
		}
		return cmp.Or(compareNumbers(v, w), nudge), true
	case v.space.isTime() && w.space.isTime():
		return v.moment().order(w.moment(), nudge)
	case v.space != w.space:
		return 0, false
	case v.space == stringSpace || v.space == taggedSpace || v.space == uriSpace || v.space == booleanSpace:
		vText, vLanguage := v.lexical()
		wText, wLanguage := w.lexical()
		return strings.Compare(vText, wText), vLanguage == wLanguage
	}
	return 0, v.term == w.term
}

func compareNumbers(v, w dataValue) int {
	if v.space == realSpace && w.space == realSpace {
		if !strings.Contains(v.text, "/") && !strings.Contains(w.text, "/") {
			return compareDecimals(v.text, w.text)
		}
		return v.rat().Cmp(w.rat())
	}
	// Rounding keeps the order, so only a tie with an exact number needs a closer look.
	f, g := v.float(64), w.float(64)
	switch {
	case f != g || v.space != realSpace && w.space != realSpace:
		return cmp.Compare(f, g)
	case !v.isFinite():
		return int(math.Copysign(1, f))
	case !w.isFinite():
		return -int(math.Copysign(1, g))
	}
	return v.rat().Cmp(w.rat())
}

// compareDecimals orders canonical decimals of any size without converting them.
func compareDecimals(a, b string) int {
	switch aNegative, bNegative := a[0] == '-', b[0] == '-'; {
	case aNegative && bNegative:
		a, b = b[1:], a[1:]
	case aNegative:
		return -1
	case bNegative:
		return 1
	}
	aWhole, _, _ := strings.Cut(a, ".")
	bWhole, _, _ := strings.Cut(b, ".")
	return cmp.Or(cmp.Compare(len(aWhole), len(bWhole)), strings.Compare(a, b))
}

func (v dataValue) isFinite() bool { return v.text != "NaN" && !strings.HasSuffix(v.text, "INF") }

// rat returns a finite number exactly.
func (v dataValue) rat() *big.Rat {
	r, ok := new(big.Rat).SetString(v.text)
	if !ok { // big refuses a million decimal places
		whole, fraction, _ := strings.Cut(v.text, ".")
		r, _ = new(big.Rat).SetString(whole + fraction + "/1" + strings.Repeat("0", len(fraction)))
	}
	return r
}

// float returns the float of this size that is nearest to a number.
func (v dataValue) float(bits int) float64 {
	if !strings.Contains(v.text, "/") {
		f, _ := strconv.ParseFloat(v.text, bits)
		return f
	}
	if bits == 32 {
		f, _ := v.rat().Float32()
		return float64(f)
	}
	f, _ := v.rat().Float64()
	return f
}
