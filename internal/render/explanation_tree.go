package render

import (
	"fmt"
	"slices"
	"strings"

	"github.com/bko/bko/reasoner"
)

const (
	// shownSteps bounds the steps of a shortened tree.
	shownSteps = 24
	// maxDepth bounds the indentation. A shortened tree ends there, and a whole one goes on below.
	maxDepth = 10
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
	drawn []bool
	// opened has the steps of a shortened tree whose premises are shown.
	opened map[int]bool
	// postponed are the steps of a whole tree that lie too deep.
	postponed []int
}

func newForest(p *page, steps []reasoner.Step) *forest {
	return &forest{page: p, steps: steps, drawn: make([]bool, len(steps))}
}

func (f *forest) derivations(outcome string, derivations []reasoner.Derivation) {
	firstIsCut := false
	for i, d := range derivations {
		heading := fmt.Sprintf("%s by derivation %d, with probability %s", outcome, i+1, derivationProbability(d))
		roots := []int{d.Root}
		if firstIsCut {
			// Shortened from the top, two long derivations may look the same.
			if differences := f.differences(d.Root, derivations[0].Root); len(differences) > 0 && differences[0] != d.Root {
				heading, roots = heading+": like the first, except for", differences
			}
		}
		f.heading(heading)
		roots, noteRest := shortened(f.page, roots, shownDifferences)
		for _, root := range roots {
			isCut := f.tree(root)
			firstIsCut = firstIsCut || isCut && i == 0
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
			case f.opened[index] || f.drawn[index] || len(premises) == 0:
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
	switch hasPremises := len(step.Premises) > 0; {
	case hasPremises && f.drawn[index]:
		f.row(b.toRow+step.Text(), "as above", "")
		return
	case hasPremises && f.all && b.depth == maxDepth:
		f.row(b.toRow+step.Text(), "see below", "")
		f.postponed = append(f.postponed, index)
		return
	}
	f.describe(step, b)
	f.drawn[index] = true
	if len(step.Premises) > 0 && !f.all && !f.opened[index] {
		f.elide(index, b.child(true))
		return
	}
	for k, premise := range step.Premises {
		f.draw(premise, b.child(k == len(step.Premises)-1))
	}
}

// describe writes a step's statement, and beside it what makes that follow.
func (f *forest) describe(step *reasoner.Step, b branch) {
	left := b.toRow + step.Text()
	next := func() string {
		text := left
		if left = b.below; len(step.Premises) > 0 {
			left += "│"
		}
		return strings.TrimRight(text, " ")
	}
	for _, rule := range step.Rules {
		if step.Backward && len(step.Rules) == 1 {
			rule.Text += "  (backward)"
		}
		f.cite(rule, next())
	}
	for _, remark := range remarks(step) {
		f.row(next(), remark[0], remark[1])
	}
	if len(step.Rules) == 0 && len(remarks(step)) == 0 {
		f.row(next(), "", "")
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
	for _, pick := range step.Picks {
		remarks = append(remarks, [2]string{"", "if " + pick.Source + " is picked: " + Probability(pick.Probability)})
	}
	return remarks
}

// elide stands for all that lies behind a step, and shows where the longest way through that ends.
func (f *forest) elide(index int, b branch) {
	hidden := f.behind(index)[1:]
	last := &f.steps[slices.MinFunc(hidden, func(a, b int) int { return a - b })] // steps come after their premises
	if len(hidden) > 1 {
		f.row(fmt.Sprintf("%s… %d more", b.toRow, len(hidden)-1), "", "(--all shows them)")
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
func (f *forest) differences(root, first int) (differences []int) {
	seen := map[int]bool{}
	for open := [][2]int{{root, first}}; len(open) > 0; open = open[1:] {
		index, other := open[0][0], open[0][1]
		if index == other || seen[index] {
			continue
		}
		seen[index] = true
		a, b := &f.steps[index], &f.steps[other]
		if !slices.Equal(a.Rules, b.Rules) || !slices.EqualFunc(a.Premises, b.Premises, func(i, j int) bool { return f.steps[i].Phrase == f.steps[j].Phrase }) {
			differences = append(differences, index)
			continue
		}
		for k, premise := range a.Premises {
			open = append(open, [2]int{premise, b.Premises[k]})
		}
	}
	return differences
}
