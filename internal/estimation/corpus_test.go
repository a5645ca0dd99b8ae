package estimation

import (
	"encoding/csv"
	"math"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/integrate"
	"gonum.org/v1/gonum/stat"

	"github.com/bko/bko/internal/corpus"
)

func readRecords(t *testing.T, path string, separator rune) [][]string {
	t.Helper()
	text, err := readText(path, nil)
	if err != nil {
		t.Fatal(err)
	}
	reader := csv.NewReader(strings.NewReader(string(text)))
	reader.Comma = separator
	records, err := reader.ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	return records
}

func writeRecords(t *testing.T, records [][]string) string {
	t.Helper()
	var text strings.Builder
	if err := csv.NewWriter(&text).WriteAll(records); err != nil {
		t.Fatal(err)
	}
	return file(t, text.String())
}

// scores compares probabilities with the truth. The log loss keeps them a millionth away from 0 and 1.
func scores(probabilities []float64, truths []bool) (logLoss, brier, auc float64) {
	for i, p := range probabilities {
		if !truths[i] {
			p = 1 - p
		}
		logLoss -= math.Log(min(max(p, 1e-6), 1-1e-6)) / float64(len(truths))
		brier += (1 - p) * (1 - p) / float64(len(truths))
	}
	probabilities, truths = slices.Clone(probabilities), slices.Clone(truths)
	stat.SortWeightedLabeled(probabilities, truths, nil)
	truePositives, falsePositives, _ := stat.ROC(nil, probabilities, truths, nil)
	return logLoss, brier, integrate.Trapezoidal(falsePositives, truePositives)
}

// TestHearst scores the models on the pairs that the authors of the BLESS, LEDS
// and Shwartz benchmarks labelled. Each class is fitted alone and sees no label,
// so it is enough to fit the classes that have one.
func TestHearst(t *testing.T) {
	labelled := readRecords(t, corpus.Path(t, "evidence/hearst/labelled_counts.tsv"), '\t')[1:]
	classes, truths, share := map[string]bool{}, make([]bool, len(labelled)), 0.0
	for i, pair := range labelled {
		if classes[pair[1]], truths[i] = true, pair[3] == "True"; truths[i] {
			share += 1 / float64(len(labelled))
		}
	}
	counts := readRecords(t, corpus.Path(t, "evidence/hearst/hearst_counts.txt.gz"), '\t')
	logBySize(t, labelled, counts)
	table := writeRecords(t, slices.DeleteFunc(counts, func(pair []string) bool { return !classes[pair[1]] }))

	losses := map[Model]float64{}
	for _, model := range []Model{Urns, NoisyOr, Frequency} {
		job := extractionsJob(model)
		job.Tables = []string{table}
		byPair := map[[2]string]float64{}
		for _, e := range run(t, job).(*extractionsResult).Extractions {
			byPair[[2]string{e.Individual, e.Class}] = e.Probability
		}
		var probabilities []float64
		for _, pair := range labelled {
			p, scored := byPair[[2]string(pair)]
			if probabilities = append(probabilities, p); !scored {
				t.Fatalf("%s has no probability for %v", model, pair)
			}
		}
		logLoss, brier, auc := scores(probabilities, truths)
		t.Logf("%-9s  log loss %.3f  Brier %.3f  AUC %.3f", model, logLoss, brier, auc)
		losses[model] = logLoss
	}
	logLoss, brier, _ := scores(slices.Repeat([]float64{share}, len(truths)), truths)
	t.Logf("always %.3f, the share of the %d pairs that are true: log loss %.3f  Brier %.3f", share, len(truths), logLoss, brier)
	if losses[Urns] >= min(losses[NoisyOr], losses[Frequency]) {
		t.Error("a baseline has a lower log loss than URNS")
	}
}

func logBySize(t *testing.T, labelled, counts [][]string) {
	t.Helper()
	labels := map[string]int{}
	for _, pair := range counts {
		labels[pair[1]]++
	}
	truths := map[bool][]float64{}
	for _, pair := range labelled {
		small := labels[pair[1]] < 100
		truths[small] = append(truths[small], map[string]float64{"True": 1}[pair[3]])
	}
	t.Logf("true: %.2f of %d pairs in classes under 100 labels, %.2f of %d in the others",
		stat.Mean(truths[true], nil), len(truths[true]), stat.Mean(truths[false], nil), len(truths[false]))
}

func TestPiracy(t *testing.T) {
	regions := map[string]string{}
	for _, country := range readRecords(t, corpus.Path(t, "evidence/piracy/country_codes.csv"), ',') {
		regions[country[0]] = country[1]
	}
	attacks := readRecords(t, corpus.Path(t, "evidence/piracy/pirate_attacks.csv"), ',')
	kind, country := slices.Index(attacks[0], "attack_type"), slices.Index(attacks[0], "nearest_country")
	records := [][]string{{"date", "country", "region", "reported", "merged"}}
	for _, attack := range attacks[1:] {
		// The reports say Boarding in some years and Boarded in the others.
		records = append(records, []string{attack[0], attack[country], regions[attack[country]], attack[kind], strings.Replace(attack[kind], "Boarding", "Boarded", 1)})
	}
	table := writeRecords(t, records)
	for _, outcome := range []string{"reported", "merged"} {
		for _, by := range []string{"region", "country"} {
			job := Categories{Input: Input{Tables: []string{table}}, Outcome: outcome, By: []string{by}, Period: "date", Per: Year}
			result := run(t, job).(*categoriesResult)
			t.Logf("%s types by %s:\n%s", outcome, by, strings.Join(result.Forecast.summary(), "\n"))
			if got := result.Cells[0].Observations; got != 7511-120 {
				t.Errorf("%v attacks have a type", got)
			}
		}
	}
}
