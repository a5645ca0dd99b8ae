package render

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/bko/bko/reasoner"
)

const (
	// shownSteps bounds the steps of a shortened tree.
	shownSteps = 24
	// maxDepth bounds the indentation. A shortened tree ends there, and a whole one goes on below.
	maxDepth = 10
	// maxBeside is the width of the longest statement that has its reasons beside it.
	maxBeside = 48
	// shownDifferences bounds the places in which a long derivation is said to differ from the first.
	shownDifferences = 3
)

// A branch is the lines that lead to a row of a tree, and those that go on beside the rows below it.
type branch struct {
	toRow, below string
	depth        int
}

func (b branch) child(isLast bool) branch {
	if isLast {
		return branch{b.below + "└ ", b.below + "  ", b.depth + 1}
	}
	return branch{b.below + "├ ", b.below + "│ ", b.depth + 1}
}

// A forest draws derivations as trees. They share steps, and each is spelt out once.
type forest struct {
	*page
	steps []reasoner.Step
	// stacked puts the reasons for a step below it, as there is no room beside it.
	stacked bool
	drawn   []bool
	// first has the steps of the first derivation, if that was cut. Cut from the top, the others could look the same.
	first map[reasoner.Phrase]*reasoner.Step
	// opened has the steps of a shortened tree whose premises are shown.
	opened map[int]bool
	// postponed are the steps of a whole tree that lie too deep.
	postponed []int
}

func newForest(p *page, steps []reasoner.Step) *forest {
	stacked := slices.ContainsFunc(steps, func(step reasoner.Step) bool { return width(step.Text()) > maxBeside })
	return &forest{page: p, steps: steps, stacked: stacked, drawn: make([]bool, len(steps))}
}

func (f *forest) derivations(outcome string, derivations []reasoner.Derivation) {
	f.first = map[reasoner.Phrase]*reasoner.Step{}
	for i, d := range derivations {
		heading := fmt.Sprintf("%s by derivation %d, with probability %s", outcome, i+1, derivationProbability(d))
		roots := []int{d.Root}
		if f.isAsInFirst(d.Root) {
			if differences := f.differences(d.Root); len(differences) > 0 {
				heading, roots = heading+": like the first, except for", differences
			}
		}
		f.heading(heading)
		roots, noteRest := shortened(f.page, roots, shownDifferences)
		for _, root := range roots {
			if isCut := f.tree(root); isCut && i == 0 {
				for _, index := range f.behind(root) {
					f.first[f.steps[index].Phrase] = &f.steps[index]
				}
			}
		}
		noteRest()
	}
}

// tree draws a step with what lies behind it, and reports whether some of that is left out.
func (f *forest) tree(root int) (isCut bool) {
	isCut = !f.all && f.open(root)
	for f.postponed = []int{root}; len(f.postponed) > 0; f.postponed = f.postponed[1:] {
		if next := f.postponed[0]; next == root || !f.drawn[next] {
			f.draw(next, branch{})
		}
	}
	return isCut
}

// open chooses the steps to expand, level by level, and reports whether any is left.
func (f *forest) open(root int) (isCut bool) {
	f.opened = map[int]bool{}
	rows := 1
	for depth, level := 0, []int{root}; len(level) > 0; depth++ {
		var next []int
		for _, index := range level {
			switch premises := f.steps[index].Premises; {
			case f.opened[index] || f.drawn[index] || len(premises) == 0 || depth > 0 && f.isAsInFirst(index):
			case depth == maxDepth || depth > 0 && rows+len(premises) > shownSteps:
				isCut = true
			default:
				f.opened[index], rows, next = true, rows+len(premises), append(next, premises...)
			}
		}
		level = next
	}
	return isCut
}

func (f *forest) draw(index int, b branch) {
	step := &f.steps[index]
	if len(step.Premises) == 0 {
		f.describe(step, b)
		return
	}
	switch {
	case f.drawn[index]:
		f.refer(b.toRow+step.Text(), "as above")
	case b.depth > 0 && f.isAsInFirst(index):
		f.refer(b.toRow+step.Text(), "as in the first")
	case f.all && b.depth == maxDepth:
		f.refer(b.toRow+step.Text(), "see below")
		f.postponed = append(f.postponed, index)
	default:
		f.describe(step, b)
		if f.drawn[index] = true; !f.all && !f.opened[index] {
			f.elide(index, b.child(true))
			return
		}
		for k, premise := range step.Premises {
			f.draw(premise, b.child(k == len(step.Premises)-1))
		}
	}
}

// refer writes a row that stands for something which is not spelt out here.
func (f *forest) refer(left, where string) {
	if f.stacked {
		f.line("  " + oneLine(left) + "  (" + where + ")")
	} else {
		f.row(left, "", "("+where+")")
	}
}

// describe writes a step's statement, and beside or below it what makes that follow.
func (f *forest) describe(step *reasoner.Step, b branch) {
	var reasons [][2]string
	for _, rule := range step.Rules {
		text := rule.Text + noteIf(step.Backward && len(step.Rules) == 1, "  (backward)")
		if text == step.Text() {
			text = noteIf(!rule.Assumed, "a fact")
		}
		reasons = append(reasons, [2]string{f.place(rule), text + sourceOf(rule)})
	}
	reasons = append(reasons, remarks(step)...)
	left, below := b.toRow+step.Text(), b.below+noteIf(len(step.Premises) > 0, "│")
	if f.stacked {
		f.line("  " + oneLine(left))
		left = b.below + cmp.Or(noteIf(len(step.Premises) > 0, "│"), " ")
		below = left
	} else if len(reasons) == 0 {
		f.row(left, "", "")
	}
	for _, reason := range reasons {
		f.row(left, reason[0], reason[1])
		left = below
	}
}

// remarks are what a step rests on beside written statements, each as a word and a few more.
func remarks(step *reasoner.Step) (remarks [][2]string) {
	if step.Given {
		remarks = append(remarks, [2]string{"given", ""})
	}
	if step.Backward && len(step.Rules) != 1 {
		remarks = append(remarks, [2]string{"", "(backward)"})
	}
	if step.Vacuous {
		remarks = append(remarks, [2]string{"", "as a new member would be contradictory"})
	}
	if len(step.Rules)+len(step.Premises)+len(step.Picks)+len(remarks) == 0 {
		remarks = append(remarks, [2]string{"", "holds by its meaning"})
	}
	for _, pick := range step.Picks {
		remarks = append(remarks, [2]string{"", "if " + pick.Source + " is picked: " + Probability(pick.Probability)})
	}
	return remarks
}

// elide stands for all that lies behind a step, and shows one statement that it all starts from.
func (f *forest) elide(index int, b branch) {
	hidden := f.behind(index)[1:]
	last := &f.steps[slices.Min(hidden)] // steps come after their premises
	if len(hidden) > 1 {
		f.refer(fmt.Sprintf("%s… %d more", b.toRow, len(hidden)-1), "--all shows them")
		b = b.child(true)
	}
	f.describe(last, b)
}

// behind lists a step and those that it rests on, the nearest first.
func (f *forest) behind(root int) []int {
	found, seen := []int{root}, map[int]bool{}
	for at := 0; at < len(found); at++ {
		for _, premise := range f.steps[found[at]].Premises {
			if !seen[premise] {
				seen[premise], found = true, append(found, premise)
			}
		}
	}
	return found
}

// differences lists the topmost steps at which a derivation goes another way than the first does.
func (f *forest) differences(root int) (differences []int) {
	below := map[int]bool{}
	// Steps come after their premises, so this goes from the top down.
	for _, index := range slices.Backward(slices.Sorted(slices.Values(f.behind(root)))) {
		if f.isAsInFirst(index) {
			continue
		}
		if !below[index] {
			differences = append(differences, index)
		}
		for _, premise := range f.steps[index].Premises {
			below[premise] = true
		}
	}
	return differences
}

// isAsInFirst reports whether a cut first derivation draws a step's statement from the same rules and premises.
func (f *forest) isAsInFirst(index int) bool {
	step := &f.steps[index]
	other, ok := f.first[step.Phrase]
	return ok && slices.Equal(step.Rules, other.Rules) &&
		slices.EqualFunc(step.Premises, other.Premises, func(i, j int) bool { return f.steps[i].Phrase == f.steps[j].Phrase })
}
