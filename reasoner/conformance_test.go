package reasoner_test

import (
	"encoding/xml"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/bko/bko/bko"
	"github.com/bko/bko/dl"
	"github.com/bko/bko/internal/corpus"
	"github.com/bko/bko/reasoner"
)

type resources []struct {
	IRI string `xml:"resource,attr"`
}

func (r resources) has(names ...string) bool {
	for _, resource := range r {
		if slices.Contains(names, resource.IRI[strings.LastIndex(resource.IRI, "#")+1:]) {
			return true
		}
	}
	return false
}

// A conformanceCase is a test case of the W3C's OWL 2 suite.
type conformanceCase struct {
	Name            string    `xml:"identifier"`
	Types           resources `xml:"type"`
	Status          resources `xml:"status"`
	Profiles        resources `xml:"profile"`
	Semantics       resources `xml:"semantics"`
	Premise         string    `xml:"rdfXmlPremiseOntology"`
	Conclusion      string    `xml:"rdfXmlConclusionOntology"`
	NonConclusion   string    `xml:"rdfXmlNonConclusionOntology"`
	FSPremise       string    `xml:"fsPremiseOntology"`
	FSConclusion    string    `xml:"fsConclusionOntology"`
	FSNonConclusion string    `xml:"fsNonConclusionOntology"`
}

func conformanceCases(t *testing.T) []conformanceCase {
	file, err := os.Open(corpus.Path(t, "owl/owl2-conformance/all.rdf"))
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	var suite struct {
		Cases []conformanceCase `xml:"TestCase"`
	}
	decoder := xml.NewDecoder(file)
	decoder.Entity = map[string]string{"rdf": dl.RDF, "rdfs": dl.RDFS, "owl": dl.OWL, "test": "http://www.w3.org/2007/OWL/testOntology#"}
	if err := decoder.Decode(&suite); err != nil {
		t.Fatal(err)
	}
	return slices.DeleteFunc(suite.Cases, func(c conformanceCase) bool {
		return !c.Status.has("Approved") || !c.Profiles.has("RL", "EL") || !c.Semantics.has("DIRECT")
	})
}

// readFirst reads the first of some documents that is not empty.
func readFirst(t *testing.T, documents ...string) *bko.Ontology {
	path := filepath.Join(t.TempDir(), "ontology.owl")
	at := slices.IndexFunc(documents, func(text string) bool { return text != "" })
	if err := os.WriteFile(path, []byte(strings.TrimSpace(documents[at])), 0o600); err != nil {
		t.Fatal(err)
	}
	o, err := reasoner.Read(t.Context(), []string{path}, reasoner.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return o
}

// A verdict is yes or no, or else says why it is neither.
type verdict string

const yes, no verdict = "yes", "no"

func isInconsistent(t *testing.T, o *bko.Ontology, more []dl.Atom) verdict {
	// A model of OWL is never empty.
	for _, a := range append(more, dl.Member(o.Terms.IRI("urn:anyone"), dl.Thing)) {
		o.Rules = append(o.Rules, bko.Rule{Conclusion: a, Chance: bko.Certain})
	}
	model, err := reasoner.Compile(t.Context(), o, reasoner.Options{})
	if err != nil {
		t.Fatal(err)
	}
	report, err := model.Check(t.Context())
	switch {
	case err != nil:
		t.Fatal(err)
	case !report.Consistent:
		return yes
	case report.Complete && len(o.Notices) == 0:
		return no
	}
	return verdict("undecided: " + strings.Join(model.Notices(), "; "))
}

// entails decides by refutation: every counterexample must make the premise inconsistent.
func (c conformanceCase) entails(t *testing.T, documents ...string) verdict {
	conclusion, outcome := readFirst(t, documents...), yes
	for _, counterexample := range counterexamples(conclusion) {
		premise := readFirst(t, c.Premise, c.FSPremise)
		for i := range counterexample {
			for _, term := range []*dl.Term{&counterexample[i].Subject, &counterexample[i].Predicate, &counterexample[i].Object} {
				*term = premise.Terms.Import(conclusion.Terms, *term, "conclusion")
			}
		}
		if v := isInconsistent(t, premise, counterexample); v == no {
			return no
		} else if v != yes {
			outcome = v
		}
	}
	if outcome == yes && len(conclusion.Unused) > 0 {
		return verdict("undecided: " + conclusion.Unused[0].Message)
	}
	return outcome
}

func TestOWLConformance(t *testing.T) {
	t.Parallel()
	cases, undecided := conformanceCases(t), 0
	for _, c := range cases {
		t.Run(c.Name, func(t *testing.T) {
			decided := true
			expect := func(kind string, want verdict, decide func() verdict) {
				if !c.Types.has(kind) {
					return
				}
				if got := decide(); got != yes && got != no {
					t.Log(kind, got)
					decided = false
				} else if got != want {
					t.Errorf("%s: got %s", kind, got)
				}
			}
			inconsistent := func() verdict { return isInconsistent(t, readFirst(t, c.Premise, c.FSPremise), nil) }
			expect("ConsistencyTest", no, inconsistent)
			expect("InconsistencyTest", yes, inconsistent)
			expect("PositiveEntailmentTest", yes, func() verdict { return c.entails(t, c.Conclusion, c.FSConclusion) })
			expect("NegativeEntailmentTest", no, func() verdict { return c.entails(t, c.NonConclusion, c.FSNonConclusion) })
			if !decided {
				undecided++
			}
		})
	}
	summary := fmt.Sprintf("%d of %d cases are decided", len(cases)-undecided, len(cases))
	if t.Log(summary); len(cases) == 0 || undecided*20 > len(cases) {
		t.Error(summary)
	}
}
