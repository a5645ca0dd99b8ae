package repl

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bko/bko/bko"
	"github.com/bko/bko/internal/render"
	"github.com/bko/bko/reasoner"
)

// complete returns what could replace the word before the cursor, which is at a count of runes.
func (s *session) complete(text string, cursor int) (head string, candidates []string, tail string) {
	runes := []rune(text)
	typed, tail := string(runes[:cursor]), string(runes[cursor:])
	// A letter in the cursor's place makes the last word the one being typed, even if it is still empty.
	l := splitLine(typed + "x")
	if len(l.words) == 0 || !strings.HasSuffix(typed+"x", l.words[len(l.words)-1].raw) {
		return typed, nil, tail // in a comment
	}
	before, start := l.between(0, len(l.words)-1), l.words[len(l.words)-1].start
	c, isCommand := commandOf(l)
	switch partial := typed[start:]; {
	case !isCommand || len(before.words) == 0:
		start, candidates = s.completeStatement(typed, before, start)
	case c.takes == standing:
		start = l.words[1].start
		evidence := s.workspace.Evidence()
		if candidates = slices.Concat(evidence.Given, evidence.Assume); c.name == "unwatch" {
			candidates = nil
			for _, w := range s.watches {
				candidates = append(candidates, w.text)
			}
		}
		candidates = startingWith(typed[start:], candidates)
	case c.takes == commandNames:
		candidates = startingWith(partial, allCommandNames())
	case c.takes != nothing:
		var isStatement bool
		if candidates, isStatement = s.completeArgument(c, before.from(1), partial); isStatement {
			start, candidates = s.completeStatement(typed, before, start)
		}
	}
	slices.Sort(candidates)
	if candidates = slices.Compact(candidates); len(candidates) == 1 && tail == "" && !strings.HasSuffix(strings.TrimSuffix(candidates[0], `"`), "/") && !strings.Contains(typed, "(") {
		candidates[0] += " "
	}
	return typed[:start], keepTyped(typed[start:], candidates), tail
}

// keepTyped guards what was typed: the editor replaces it with the candidates' common start, even a shorter one.
func keepTyped(typed string, candidates []string) []string {
	if len(candidates) < 2 {
		return candidates
	}
	first, last := candidates[0], candidates[len(candidates)-1]
	if n := min(len(typed), len(first), len(last)); n == len(typed) && first[:n] == last[:n] {
		return candidates
	}
	return slices.DeleteFunc(candidates, func(c string) bool { return !strings.HasPrefix(c, first[:min(len(first), len(typed))]) })
}

// startingWith keeps the candidates that start with a text. Failing that it allows
// for an opening quote that was not typed, and then for another letter case.
func startingWith(text string, candidates []string) []string {
	for _, starts := range []func(text, prefix string) bool{strings.HasPrefix, hasPrefixFold} {
		for _, prefix := range []string{text, "'" + text} {
			if slices.ContainsFunc(candidates, func(c string) bool { return starts(c, prefix) }) {
				return slices.DeleteFunc(candidates, func(c string) bool { return !starts(c, prefix) })
			}
		}
	}
	return nil
}

func hasPrefixFold(text, prefix string) bool {
	return len(text) >= len(prefix) && strings.EqualFold(text[:len(prefix)], prefix)
}

func allCommandNames() (names []string) {
	for _, g := range commandGroups() {
		for _, c := range g.commands {
			if names = append(names, c.name); c.alias != "" {
				names = append(names, c.alias)
			}
		}
	}
	return names
}

// completeArgument completes a flag, its value or a path, unless a statement is being typed.
func (s *session) completeArgument(c command, before line, partial string) (candidates []string, isStatement bool) {
	if c.run != nil {
		if strings.HasPrefix(partial, "-") {
			return startingWith(partial, flagsIn(c.usage)), false
		}
		return completePath(partial), c.takes == statements
	}
	target := s.counterpart(c, before)
	flag, takesValue := "", false
	for i, w := range before.words {
		if w.isFlag() {
			flag, takesValue = flagOf(target, w.raw)
			takesValue = takesValue && i == len(before.words)-1
		}
	}
	switch {
	case strings.HasPrefix(partial, "-"):
		return startingWith(partial, flagsIn(target.Flags().FlagUsages())), false
	case takesValue && flag == "format":
		return startingWith(partial, render.Formats()), false
	case target.HasSubCommands():
		for _, sub := range target.Commands() {
			candidates = append(candidates, sub.Name())
		}
		return startingWith(partial, candidates), false
	}
	return completePath(partial), takesStatement(flag) || !takesValue && c.takes == statements
}

func flagsIn(usage string) []string {
	return slices.DeleteFunc(strings.FieldsFunc(usage, func(r rune) bool { return strings.ContainsRune(" \n[],;.", r) }),
		func(word string) bool { return !strings.HasPrefix(word, "--") })
}

func completePath(partial string) (candidates []string) {
	quoted := strings.HasPrefix(partial, `"`)
	folder, start := filepath.Split(strings.Trim(partial, `"`))
	entries, _ := os.ReadDir(filepath.Clean(expandHome(folder))) // a folder that cannot be read offers nothing
	for _, entry := range entries {
		if name := entry.Name(); strings.HasPrefix(name, start) && (start != "" || name[0] != '.') && plain(name) == name {
			if info, err := os.Stat(expandHome(folder + name)); err == nil && info.IsDir() {
				name += "/"
			}
			candidates, quoted = append(candidates, folder+name), quoted || strings.Contains(name, " ")
		}
	}
	for i := 0; quoted && i < len(candidates); i++ {
		if candidates[i] = `"` + candidates[i]; !strings.HasSuffix(candidates[i], "/") {
			candidates[i] += `"`
		}
	}
	return candidates
}

// completeStatement offers the names and keywords that fit after the words before, and returns where they would start.
func (s *session) completeStatement(typed string, before line, start int) (int, []string) {
	for start < len(typed) { // pass over the marks before the name, as in P(rex
		at := strings.IndexAny(typed[start:], "(,|{='\"<")
		if at < 0 || strings.ContainsAny(typed[start+at:start+at+1], `'"<`) {
			break
		}
		start += at + 1
	}
	partial, context := typed[start:], splitLine(strings.NewReplacer("(", " ( ", "=", " = ", ",", " , ").Replace(typed[:start])).words
	previous := func(back int) string {
		if back > len(context) {
			return ""
		}
		return context[len(context)-back].raw
	}
	switch last := strings.ToLower(previous(1)); {
	case last == "import" || last == "table":
		return start, completePath(`"` + strings.TrimPrefix(partial, `"`))
	case last == "=":
		return start, startingWith(partial, s.statesOf(previous(2)))
	case slices.Contains([]string{"in", "∈", "subclassof", "disjointwith", "some", "only", "domain", "range"}, last):
		if classes := startingWith(partial, s.names(bko.Class)); len(classes) > 0 {
			return start, classes
		}
	case start == 0 && partial == "":
		return start, allCommandNames()
	}
	candidates := s.names(reasoner.AnyName)
	if len(before.words) == 0 && start == len(typed)-len(strings.TrimSpace(typed)) {
		candidates = append(append(candidates, allCommandNames()...), "source", "import", "table", "prefix", "label", "transitive", "symmetric", "functional")
	} else if _, afterCommand := findCommand(previous(1)); !afterCommand && !strings.ContainsAny(previous(1), "(,|") {
		candidates = append(append(candidates, infixKeywords()...), "not", "and", "or", "some", "only", "reliability")
	}
	return start, startingWith(partial, candidates)
}

// names returns the names and labels of some kinds.
func (s *session) names(kinds bko.Entity) (names []string) {
	for name := range s.workspace.Model().Names(kinds) {
		if names = append(names, name.String()); name.Label != "" {
			names = append(names, name.Labelled())
		}
	}
	return names
}

func (s *session) statesOf(variable string) []string {
	for name := range s.workspace.Model().Names(bko.NamedVariable) {
		if variable != "" && splitLine(variable).words[0].value() == name.ID {
			return name.States()
		}
	}
	return nil
}
