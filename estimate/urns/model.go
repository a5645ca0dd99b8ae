package urns

import "math"

// Settings are what a fit takes as given.
type Settings struct {
	// Precision is the share of all matches that are correct, strictly between 0 and 1.
	Precision float64
	// Errors are the wrong labels.
	Errors Zipf
	// Cutoff is the least count that the table lists, from 1 to [MaxCutoff]: 2 if it omits the labels seen once.
	Cutoff int
}

// MaxCutoff is the greatest cutoff. The cost of a fit grows with it.
const MaxCutoff = 1000

// UsualSettings returns a precision of 0.9, a million errors with the exponent 1, and no cutoff.
func UsualSettings() Settings { return Settings{Precision: 0.9, Errors: Zipf{1e6, 1}, Cutoff: 1} }

// No real class is quite Zipfian, and two allowances are made for that.
const (
	// strayLabels is how many correct labels a class has whose count is of any
	// magnitude. Without them, one count above the curve would decide the whole fit.
	strayLabels = 0.01
	// lookalikes is the share of labels that are wrong though their count is that
	// of a correct one. Without them, no pattern could speak against a high count.
	lookalikes = 1e-4
)

// A Model is a Zipfian urn after some draws.
type Model struct {
	Settings
	// Correct are the labels of the class. Both exponents must be positive.
	Correct Zipf
	// Draws is the number of matches, with those of the labels below the cutoff.
	Draws float64
}

// Probability returns the probability that a label which came up k times is
// correct. It is [Urn.Probability] with integrals for the sums.
func (m Model) Probability(k float64) float64 { return logistic(m.mixture().logOdds(k)) }

// Expected returns how many correct labels, and how many errors, should come up exactly k times.
func (m Model) Expected(k float64) (correct, errors float64) { return m.mixture().labels(k) }

// A mixture is a model ready to be evaluated.
type mixture struct {
	correct, errors curve
	logDraws        float64
}

func (m Model) mixture() mixture {
	return mixture{m.Correct.curve(m.Precision), m.Errors.curve(1 - m.Precision), math.Log(m.Draws)}
}

func (m mixture) labels(k float64) (correct, errors float64) {
	correct = m.correct.labels(k, m.logDraws) + strayLabels/(k*(1+m.logDraws))
	return (1 - lookalikes) * correct, m.errors.labels(k, m.logDraws) + lookalikes*correct
}

func (m mixture) logOdds(k float64) float64 {
	correct, errors := m.labels(k)
	return math.Log(correct / errors)
}

// matches returns how many draws go to the labels that come up exactly k times.
func (m mixture) matches(k float64) float64 {
	return k * (m.correct.labels(k, m.logDraws) + m.errors.labels(k, m.logDraws))
}

// inferDraws sets the draws so that the labels from the cutoff up are expected
// to take the listed number of them. It starts from the draws that m has.
func (m *mixture) inferDraws(listed, cutoff float64) {
	const tolerance, mostSteps, longestStep = 1e-3, 30, 2
	for range mostSteps {
		expected := math.Exp(m.logDraws)
		for k := 1.0; k < cutoff; k++ {
			expected -= m.matches(k)
		}
		// Newton's method, on logarithms.
		step := float64(longestStep)
		if expected > 0 {
			step = math.Log(listed/expected) / (1 + (cutoff-1)*m.matches(cutoff)/expected)
		}
		m.logDraws += min(max(step, -longestStep), longestStep)
		if math.Abs(step) < tolerance {
			return
		}
	}
}
