package reasoner

import (
	"context"
	"math"
)

const (
	// linesPerBox bounds, by the limit on boxes, the lines that lead to dots.
	linesPerBox = 2
	// A rule matters as much as its box, times its strength beside the box's strongest,
	// times laterRule for each that is stronger. Its conditions matter fartherBack times that.
	laterRule, fartherBack = 0.7, 0.95
	// freshStart is how little a rule must matter for another statement to be taken up first.
	freshStart = 0.3
	// sideIssue is how much the evidence, a refutation and a contradiction matter beside the question.
	sideIssue = 0.8
	// In a picture that is cut anyway, a box gets a further rule only if that matters more than
	// faint divided by the limit, and the picture has fewer lines for each box than crowded.
	faint, crowded = 6.0, 1.2
	// boxesPerSureRule, dividing the limit, bounds the rules of a box that one rule makes certain, unless there is room to spare.
	boxesPerSureRule = 20
)

// grow adds rules, those that matter most first, and takes up the next start whenever none matters much.
func (s *sketch) grow(ctx context.Context, starts []start) error {
	for ctx.Err() == nil {
		box, matters := s.mostPressing()
		switch {
		case len(starts) > 0 && matters < freshStart:
			s.takeUp(starts[0])
			starts = starts[1:]
		case box == nil:
			return nil
		default:
			// A rule without room is passed over at once, as there can be very many.
			for s.nextMatters(box) >= 0 && !s.showRule(s.rulesOf(box.node).rules[box.tried], matters) {
				box.tried++
			}
			box.tried++
		}
	}
	return ctx.Err()
}

// mostPressing returns the box whose next rule matters most, or nil if none has one.
func (s *sketch) mostPressing() (best *shownBox, most float64) {
	most = -1
	for _, box := range s.boxes {
		if matters := s.nextMatters(box); matters > most {
			best, most = box, matters
		}
	}
	return best, most
}

// nextMatters says how much the next rule of a box matters, or -1 if no more are worth drawing.
func (s *sketch) nextMatters(box *shownBox) float64 {
	rules := s.rulesOf(box.node).rules
	switch {
	case box.tried >= len(rules):
		return -1
	case box.tried == 0:
		return box.matters
	case rules[0].strength >= 1 && box.tried >= s.limit/boxesPerSureRule && s.total > s.limit/2:
		return -1
	}
	share := rules[box.tried].strength / max(rules[0].strength, math.SmallestNonzeroFloat64)
	isCrowded := float64(s.lines) > crowded*float64(len(s.boxes)) && !box.asked
	if s.total > s.limit && (isCrowded || share*box.matters < faint/float64(s.limit)) {
		return -1
	}
	return box.matters * share * math.Pow(laterRule, float64(box.tried))
}

// takeUp adds a start together with its strongest rule, since a box alone says little.
func (s *sketch) takeUp(start start) {
	_, fits := s.index[start.node]
	if !fits && len(s.boxes) < s.limit {
		rules := s.rulesOf(start.node).rules
		fits = len(rules) == 0 || s.showRule(rules[0], sideIssue) || len(s.boxes) == 0
	}
	if !fits {
		s.isCut = true
		return
	}
	box := s.show(start.node, sideIssue)
	box.asked = box.asked || start.asked
}
