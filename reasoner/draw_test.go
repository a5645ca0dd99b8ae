package reasoner_test

import (
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/bko/bko/internal/oracle"
	"github.com/bko/bko/internal/workload"
	"github.com/bko/bko/picture"
	"github.com/bko/bko/reasoner"
)

// elementsOf lists the elements of a picture's SVG, which must be well formed.
func elementsOf(p *picture.Picture) (elements []string, err error) {
	var svg strings.Builder
	if err := p.WriteSVG(&svg); err != nil {
		return nil, err
	}
	if strings.Contains(svg.String(), "NaN") {
		return nil, errors.New("a coordinate is not a number")
	}
	for decoder := xml.NewDecoder(strings.NewReader(svg.String())); ; {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			return elements, nil
		} else if err != nil {
			return nil, err
		}
		if start, ok := token.(xml.StartElement); ok {
			elements = append(elements, start.Name.Local)
		}
	}
}

func TestPicturesShowTheAnswer(t *testing.T) {
	forRandomModels(t, *models/explainedShare, explainedCase, func(c oracle.Case) string {
		want, ok := answerOf(c)
		if !ok || len(c.Questions[0].Atoms) != 1 {
			return ""
		}
		p, err := compile(t, c.Model.String()+vocabularyOf(c)).Draw(t.Context(), reasoner.DrawQuery{Question: c.Questions[0].String(), Evidence: evidenceOf(c)})
		if err == nil {
			_, err = elementsOf(p)
		}
		if err != nil {
			return err.Error()
		}
		if !slices.ContainsFunc(p.Boxes, func(b picture.Box) bool { return b.Asked && near(b.Probability, want.True) }) {
			return fmt.Sprintf("no box of the question has %v: %v", want.True, p.Boxes)
		}
		return ""
	})
}

func TestLargePicturesAreCutDown(t *testing.T) {
	p, err := compile(t, workload.Hierarchy(50, 1).Model).Draw(t.Context(), reasoner.DrawQuery{})
	if err != nil || len(p.Boxes) > reasoner.UsualBoxes || !strings.Contains(strings.Join(p.Notes, " "), "cut down") {
		t.Fatalf("%v, %v", p, err)
	}
}

func TestNamesInPicturesStayText(t *testing.T) {
	p, err := compile(t, `P('<script>x</script>' in '"]& \\') = 0.5`).Draw(t.Context(), reasoner.DrawQuery{})
	if err != nil {
		t.Fatal(err)
	}
	if elements, err := elementsOf(p); err != nil || slices.Contains(elements, "script") {
		t.Errorf("the SVG has %v (%v)", elements, err)
	}
	var dot strings.Builder
	if err := p.WriteDOT(&dot); err != nil || !strings.Contains(dot.String(), `\"]`) {
		t.Errorf("the quote is not escaped (%v) in\n%s", err, &dot)
	}
}
