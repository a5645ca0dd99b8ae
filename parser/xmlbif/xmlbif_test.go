package xmlbif

import (
	"strings"
	"testing"

	"github.com/bko/bko/parser/internal/network/networktest"
)

var read = networktest.Reader(Read)

const garden = `<?xml version="1.0" encoding="UTF-16"?>
<!DOCTYPE BIF [ <!ELEMENT BIF ( NETWORK )*> <!ATTLIST VARIABLE TYPE (nature|decision|utility) "nature"> ]>
<BIF VERSION="0.3"><NETWORK><NAME>garden</NAME>
<DEFINITION><FOR>Wet</FOR><GIVEN>Rain</GIVEN><GIVEN> Hose </GIVEN><TABLE>
  0.9 0.1 <!-- yes, <5 -->
  0.8 0.2
  0.3 0.7
  0 1</TABLE></DEFINITION>
<VARIABLE TYPE="nature"><NAME>Rain</NAME><OUTCOME>yes</OUTCOME><OUTCOME>no</OUTCOME><PROPERTY>position = (1, 2)</PROPERTY></VARIABLE>
<VARIABLE><NAME>Hose</NAME><OUTCOME>&lt;5</OUTCOME><OUTCOME>5 or more</OUTCOME></VARIABLE>
<variable><name>Wet</name><outcome>yes</outcome><outcome>no</outcome></variable>
<DEFINITION><FOR>Rain</FOR><TABLE>0.499 0.499</TABLE></DEFINITION>
<DEFINITION><FOR>Hose</FOR><TABLE>1e-1, .9</TABLE></DEFINITION>
</NETWORK></BIF>`

func TestTheChildVariesFastest(t *testing.T) {
	for _, text := range []string{garden, strings.ReplaceAll(garden, "\n", "\r\n")} {
		networktest.Expect(t, read.Must(t, text),
			"Rain = yes: 0.5", "Rain = no: 0.5", "Hose = <5: 0.1", "Hose = 5 or more: 0.9",
			"Wet = yes | Rain = yes | Hose = <5: 0.9", "Wet = no | Rain = yes | Hose = <5: 0.1",
			"Wet = yes | Rain = yes | Hose = 5 or more: 0.8", "Wet = no | Rain = yes | Hose = 5 or more: 0.2",
			"Wet = yes | Rain = no | Hose = <5: 0.3", "Wet = no | Rain = no | Hose = <5: 0.7",
			"Wet = yes | Rain = no | Hose = 5 or more: 0", "Wet = no | Rain = no | Hose = 5 or more: 1")
	}
}

func TestErrors(t *testing.T) {
	read.Refuses(t, garden, []networktest.Fault{
		{Old: "0.3 0.7", New: "0.3 0.2", Error: "f:7: the probabilities of Wet given Rain = no, Hose = <5 sum to 0.5"},
		{Old: "0.8 0.2", New: "1.2 -0.2", Error: "f:6: the probability -0.2"},
		{Old: "0.8 0.2", Error: "f:4: expected 8 probabilities for Wet, found 6"},
		{Old: "0.8 0.2", New: "NaN 1", Error: `f:6: "NaN" is not a probability`},
		{Old: "<FOR>Rain</FOR>", Error: "f:12: a <DEFINITION> needs one <FOR>"},
		{Old: "<NAME>Hose</NAME>", Error: "f:10: a <VARIABLE> needs one <NAME>"},
		{Old: `TYPE="nature"`, New: `TYPE="decision"`, Error: "f:9: this is a decision variable"},
		{Old: "<TABLE>0.499", New: "<GIVEN>Wet</GIVEN><TABLE>1 0 0.499", Error: "the cycle Rain -> Wet -> Rain"},
		{Old: "</NETWORK></BIF>", Error: "the file ends before <NETWORK>"},
		{Old: garden, New: "<html/>", Error: "f:1: <html> is not part of XMLBIF"},
		{Old: garden, New: strings.Repeat("<BIF>", 20000), Error: "nested more than"},
	})
}

func FuzzRead(f *testing.F) {
	f.Add(garden)
	f.Fuzz(func(t *testing.T, text string) {
		if o, err := read.Try(text); err == nil && len(o.Tables) != len(o.Variables) {
			t.Errorf("%d tables for %d variables", len(o.Tables), len(o.Variables))
		}
	})
}
