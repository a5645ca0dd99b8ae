package dl

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
	"time"
)

// A moment is an xsd:dateTime, or the start of an xsd:date.
type moment struct {
	seconds  int64  // since 1970 in UTC, or on its own clock if it has no zone
	fraction string // of a second: the digits after the point, without trailing zeros
	offset   int    // of its zone, in seconds
	zoned    bool
}

const (
	widestOffset  = 14 * 60 * 60
	maxYearDigits = 9
)

func (v dataValue) moment() moment {
	if v.sample != nil {
		return v.sample.moment
	}
	m, _ := parseMoment(v.text, v.space)
	return m
}

func parseMoment(text string, space valueSpace) (m moment, ok bool) {
	if text, ok = m.cutZone(text); !ok {
		return m, false
	}
	if space == dateSpace {
		text += "T00:00:00"
	}
	text, fraction, hasPoint := strings.Cut(text, ".")
	m.fraction = strings.TrimRight(fraction, "0")
	const afterYear = "-00-00T00:00:00"
	split := max(len(text)-len(afterYear), 0)
	digits, rest := strings.TrimPrefix(text[:split], "-"), text[split:]
	if len(digits) < 4 || len(digits) > maxYearDigits || !allDigits(digits) || !fitsDigits(rest, afterYear) ||
		!allDigits(fraction) || hasPoint && fraction == "" {
		return m, false
	}
	year, _ := strconv.Atoi(text[:split])
	month, day := time.Month(twoDigits(rest[1:])), twoDigits(rest[4:])
	hour, minute, second := twoDigits(rest[7:]), twoDigits(rest[10:]), twoDigits(rest[13:])
	date := time.Date(year, month, day, 0, 0, 0, 0, time.UTC)
	m.seconds = date.Unix() + int64(hour*3600+minute*60+second-m.offset)
	endOfDay := rest[7:] == "24:00:00" && m.fraction == ""
	return m, date.Month() == month && (hour < 24 || endOfDay) && minute < 60 && second < 60
}

// cutZone takes the time zone, if there is one, from the end of text into m.
func (m *moment) cutZone(text string) (string, bool) {
	if text, m.zoned = strings.CutSuffix(text, "Z"); m.zoned {
		return text, true
	}
	split := max(len(text)-len("+00:00"), 0)
	zone := text[split:]
	if m.zoned = fitsDigits(zone, "+00:00") || fitsDigits(zone, "-00:00"); !m.zoned {
		return text, true
	}
	minutes := twoDigits(zone[4:])
	m.offset = twoDigits(zone[1:])*3600 + minutes*60
	ok := minutes < 60 && m.offset <= widestOffset
	if zone[0] == '-' {
		m.offset = -m.offset
	}
	return text[:split], ok
}

// fitsDigits reports whether text is layout with a digit in place of each zero.
func fitsDigits(text, layout string) bool {
	if len(text) != len(layout) {
		return false
	}
	for i := range len(layout) {
		if text[i] != layout[i] && (layout[i] != '0' || text[i]-'0' > 9) {
			return false
		}
	}
	return true
}

func twoDigits(text string) int { return int(text[0]-'0')*10 + int(text[1]-'0') }

func (m moment) format(space valueSpace) string {
	t := time.Unix(m.seconds, 0).In(time.FixedZone("", m.offset))
	text := fmt.Sprintf("%.4d", t.Year()) + t.Format("-01-02")
	if space == dateTimeSpace {
		text += t.Format("T15:04:05")
	}
	if m.fraction != "" {
		text += "." + m.fraction
	}
	if m.zoned {
		text += t.Format("Z07:00")
	}
	return text
}

// order returns the sign of m − n, with nudge to break a tie. A time without a
// zone could be in any, so it has an order with a zoned time only if all agree.
func (m moment) order(n moment, nudge int) (int, bool) {
	shifted := func(seconds int64) int {
		return cmp.Or(cmp.Compare(m.seconds+seconds, n.seconds), strings.Compare(m.fraction, n.fraction), nudge)
	}
	if m.zoned == n.zoned {
		return shifted(0), true
	}
	order := shifted(widestOffset)
	return order, order == shifted(-widestOffset)
}
