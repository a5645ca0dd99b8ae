package repl

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
)

// A command is an entry that starts with one of a few words.
type command struct {
	name, alias string
	// usage follows the name.
	usage, summary, example string
	// details is for the command's own page of help.
	details string
	takes   argumentKind
	// run is nil for a command of the command line, which is named by the alias if there is one.
	run func(s *session, ctx context.Context, arguments line) error
}

// argumentKind says what the words after a command are.
type argumentKind uint8

const (
	statements argumentKind = iota
	paths
	commandNames
	standing // evidence or watched questions
	nothing
)

// A group is a heading of the help.
type group struct {
	title    string
	commands []command
}

func findCommand(name string) (command, bool) {
	for _, g := range commandGroups() {
		if at := slices.IndexFunc(g.commands, func(c command) bool { return name == c.name || name == c.alias }); at >= 0 && name != "" {
			return g.commands[at], true
		}
	}
	return command{}, false
}

func commandGroups() []group {
	return []group{{"Ask", []command{
		{name: "ask", alias: "query", usage: "QUESTION [--top K]", summary: "say how probable something is", example: "ask ?x in Pet --top 3"},
		{name: "why", alias: "explain", usage: "STATEMENT", summary: "show where an answer comes from", example: "why rex in Pet"},
		{name: "draw", usage: "[STATEMENT] -o OUT.svg", summary: "draw an explanation, or the model", example: "draw rex in Pet -o rex.svg"},
		{name: "revise", usage: "[--top K] [--over PATTERN]", summary: "rank the most probable worlds", example: "revise --top 3 --over tom in ?c"},
		{name: "classify", summary: "show which classes are below which", example: "classify", takes: paths},
		{name: "check", summary: "look for contradictions and gaps", example: "check", takes: paths},
	}}, {"Evidence", []command{
		{
			name: "given", usage: "[STATEMENT]", summary: "observe something, until cleared", example: "given rex in Calm", run: (*session).give,
			details: "An observation reasons to causes as well as to effects. Alone, given lists the evidence.",
		}, {
			name: "assume", usage: "[STATEMENT]", summary: "suppose something, until cleared", example: "assume tom in Dog", run: (*session).assume,
			details: "An assumption holds like a fact, so it reasons to effects only. It is not saved.",
		}, {
			name: "clear", usage: "[STATEMENT]", summary: "drop some evidence, or all", example: "clear rex in Calm", takes: standing, run: (*session).clear,
		}, {
			name: "watch", usage: "[QUESTION]", summary: "show how each edit moves an answer", example: "watch ?x in Pet", run: (*session).watch,
			details: "Alone, watch answers all the watched questions.",
		}, {
			name: "unwatch", usage: "[QUESTION]", summary: "stop watching one question, or all", example: "unwatch ?x in Pet", takes: standing, run: (*session).unwatch,
		},
	}}, {"Edit", []command{
		{
			name: "list", usage: "[WORD|NUMBER]...", summary: "show the statements, numbered", example: "list rex", run: (*session).list,
			details: "Words keep the statements that have them all, in their text, source or file. Numbers and ranges such as 20-40 choose by number.",
		}, {
			name: "set", usage: "P(…)|NUMBER... = PROBABILITY", summary: "change a statement's probability", example: "set P(rex in Dog) = 0.9", run: (*session).set,
			details: "The statement keeps its source, and its line and comment when saved. A number from list chooses among sources, as in `set 8 = 0.9`.",
		}, {
			name: "retract", usage: "NUMBER...|STATEMENT", summary: "take statements out", example: "retract rex in Dog", run: (*session).retract,
			details: "Give numbers from list, ranges such as 4-7, or the statement itself, with or without its probability.",
		}, {
			name: "undo", usage: "[STEPS]", summary: "take back the last edits", example: "undo 2", takes: nothing, run: (*session).undo,
			details: "Adding, setting, retracting, loading and changing the evidence are all edits. Undo changes no file.",
		},
	}}, {"Files", []command{
		{
			name: "load", usage: "FILE...", summary: "add files of any format", example: "load examples/pets.bko", takes: paths, run: (*session).load,
		}, {
			name: "reload", summary: "read the files again, keeping your edits", example: "reload", takes: nothing, run: (*session).reload,
		}, {
			name: "revert", summary: "read the files again, dropping your edits", example: "revert", takes: nothing, run: (*session).revert,
		}, {
			name: "reset", usage: "[FILE]...", summary: "start again, empty or from files", example: "reset fused.bko", takes: paths, run: (*session).reset,
			details: "It drops the model, the evidence and the watches, and cannot be undone.",
		}, {
			name: "save", usage: "[FILE] [--whole] [--force]", summary: "save the model", example: "save pets.bko", takes: paths, run: (*session).save,
			details: "A .bko file that was loaded keeps its comments and order, and gets the new statements at its end.\n" +
				"A new .bko file also imports the other loaded files; --whole copies their statements in instead.\n" +
				"Names that end in .ttl, .bkb or .bif choose those formats. --force replaces a file that has changed, or that was never loaded.",
		},
		{name: "distill", usage: "[-o OUT]", summary: "write the model as ground rules", example: "distill -o pets.bkb", takes: paths},
		{name: "convert", usage: "FILE... -o OUT", summary: "write files in another format", example: "convert pets.owl -o pets.bko", takes: paths},
		{name: "fuse", usage: "FILE[=RELIABILITY]... -o OUT", summary: "merge sources that disagree", example: "fuse a.bko=0.7 b.bko=0.3 -o c.bko", takes: paths},
		{name: "align", usage: "[ONTOLOGY]... --mappings FILE", summary: "weigh mappings between ontologies", example: "align a.owl b.owl --mappings m.tsv", takes: paths},
		{name: "estimate", usage: "KIND ...", summary: "turn counts into probabilities", example: "estimate proportion 4 1", takes: paths},
	}}, {"Session", []command{
		{name: "help", usage: "[COMMAND]", summary: "show this, or more on one command", example: "help save", takes: commandNames, run: (*session).help},
		{name: "quit", alias: "exit", summary: "leave, as Ctrl-D does", example: "quit", takes: nothing, run: (*session).quit},
	}}}
}

// commandOf returns the command that a line starts with. In `list in Word` and `Check subClassOf Payment`, the first word is a name.
func commandOf(l line) (command, bool) {
	if len(l.words) == 0 {
		return command{}, false
	}
	name := strings.TrimPrefix(l.words[0].raw, ":")
	if len(l.words) == 1 {
		name = strings.ToLower(name)
	}
	if name == "?" {
		name = "help"
	}
	c, ok := findCommand(name)
	if !ok || len(l.words) < 3 {
		return c, ok
	}
	second := l.words[1].raw
	if strings.EqualFold(second, "not") && strings.EqualFold(l.words[2].raw, "in") {
		second = "in"
	}
	infixes := append(infixKeywords(), "=", "!=", "∈", "∉", "⊑", "⊆", "≡")
	return c, !slices.ContainsFunc(infixes, func(infix string) bool { return strings.EqualFold(second, infix) })
}

// infixKeywords can follow the first name of a statement.
func infixKeywords() []string {
	return []string{"in", "subClassOf", "equivalentTo", "disjointWith", "subPropertyOf", "inverseOf", "domain", "range", "sameAs", "differentFrom"}
}

func (s *session) runCommand(ctx context.Context, c command, arguments line) error {
	switch {
	case len(arguments.words) == 1 && (arguments.String() == "--help" || arguments.String() == "-h"):
		return s.helpOn(c)
	case c.run == nil:
		return s.mirror(ctx, c, arguments)
	case c.usage == "" && len(arguments.words) > 0:
		return c.misuse()
	}
	return c.run(s, ctx, arguments)
}

func (c command) misuse() error {
	return fmt.Errorf("usage: %s, as in `%s`", strings.TrimSpace(c.name+" "+c.usage), c.example)
}

func misuse(name string) error {
	c, _ := findCommand(name)
	return c.misuse()
}

// nearestCommand returns the command that a word could be a slip for.
func nearestCommand(word string) (name string, ok bool) {
	least := 3
	for _, candidate := range allCommandNames() {
		if len(word) >= 2*len(candidate) {
			continue
		}
		if distance := levenshtein.ComputeDistance(strings.ToLower(word), candidate); distance < least && distance <= len(candidate)/2 {
			name, least = candidate, distance
		}
	}
	return name, name != ""
}

func unknownCommand(word, complaint string) error {
	if name, ok := nearestCommand(word); ok {
		return fmt.Errorf("%s %s; did you mean `%s`?", word, complaint, name)
	}
	return fmt.Errorf("%s %s; `help` lists the commands", word, complaint)
}

func (s *session) quit(context.Context, line) error {
	s.done = s.mayDiscard("Leave")
	return nil
}
