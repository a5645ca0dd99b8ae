package repl

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/spf13/cobra"
)

// mirror runs a command of the command line.
func (s *session) mirror(ctx context.Context, c command, arguments line) error {
	name := cmp.Or(c.alias, c.name)
	args, hasFiles := s.arguments(s.counterpart(c, arguments), arguments)
	var err error
	switch {
	case hasFiles: // then it is not about the workspace
		err = s.executeAsIs(ctx, append([]string{name}, args...))
	case len(args) == 0 && c.usage != "" && !strings.HasPrefix(c.usage, "["):
		err = c.misuse()
	default:
		err = s.execute(ctx, name, args...)
	}
	for _, arg := range args {
		if path, ok := strings.CutPrefix(arg, "--output="); ok && path != "-" && err == nil {
			s.say("saved: %s", path)
		}
	}
	return err
}

// counterpart returns the command or subcommand that an entry stands for, with all its flags.
func (s *session) counterpart(c command, arguments line) *cobra.Command {
	path := []string{cmp.Or(c.alias, c.name)}
	if len(arguments.words) > 0 {
		path = append(path, arguments.words[0].raw)
	}
	found, _, _ := s.Commands(s.Output.Results).Find(path) // every mirrored command is there
	found.InheritedFlags()                                 // merges them into its own
	return found
}

// execute runs a command under the standing evidence, if it takes any.
func (s *session) execute(ctx context.Context, name string, args ...string) error {
	all := []string{name}
	if found, _, _ := s.Commands(s.Output.Results).Find(all); found.Flags().Lookup("assume") != nil {
		evidence := s.workspace.Evidence()
		for _, statement := range evidence.Given {
			all = append(all, "--given="+statement)
		}
		for _, statement := range evidence.Assume {
			all = append(all, "--assume="+statement)
		}
	}
	return s.executeAsIs(ctx, append(all, args...))
}

func (s *session) executeAsIs(ctx context.Context, args []string) error {
	root := s.Commands(s.Output.Results)
	root.SetArgs(args)
	return root.ExecuteContext(ctx)
}

// takesStatement holds for the flags whose value runs on to the next flag, so that it needs no quotes.
func takesStatement(flag string) bool {
	return slices.Contains([]string{"question", "given", "assume", "over", "statement"}, flag)
}

// arguments turns what was typed into the arguments of a command. For one that
// takes a question, the words that belong to no flag are that question.
func (s *session) arguments(target *cobra.Command, typed line) (args []string, hasFiles bool) {
	for len(typed.words) > 0 {
		flag, takesValue := "", false
		if first := typed.words[0]; first.isFlag() {
			flag, takesValue = flagOf(target, first.raw)
			if name, value, hasValue := strings.Cut(first.raw, "="); hasValue && takesStatement(flag) {
				rest := typed.text[first.start+len(name)+1 : first.start+len(typed.String())]
				typed, takesValue = splitLine(rest), value != "" || rest != ""
			} else if typed = typed.from(1); !takesValue || hasValue || len(typed.words) == 0 {
				args = append(args, first.value())
				continue
			}
		} else if target.Flags().Lookup("question") != nil {
			flag = "question"
		}
		end := 1
		switch {
		case takesStatement(flag):
			if end = slices.IndexFunc(typed.words, word.isFlag); end < 0 {
				end = len(typed.words)
			}
			args = append(args, s.statementFlags(flag, typed.between(0, end))...)
		case takesValue:
			args = append(args, "--"+flag+"="+typed.words[0].path())
		default:
			args, hasFiles = append(args, typed.words[0].path()), true
		}
		typed = typed.from(end)
	}
	return args, hasFiles
}

// flagOf returns the long name of a flag, and whether a value follows it.
func flagOf(target *cobra.Command, typed string) (name string, takesValue bool) {
	typed, _, _ = strings.Cut(typed, "=")
	flag := target.Flags().Lookup(strings.TrimPrefix(typed, "--"))
	if len(typed) == len("-o") {
		flag = target.Flags().ShorthandLookup(typed[1:])
	}
	if flag == nil {
		return "", false
	}
	return flag.Name, flag.NoOptDefVal == ""
}

func (s *session) statementFlags(flag string, typed line) []string {
	if flag == "question" {
		return s.question(s.statement(typed)).flags()
	}
	return []string{"--" + flag + "=" + s.statement(typed)}
}

// statement returns what was typed, less the quotes that a shell would have needed around the whole.
func (s *session) statement(typed line) string {
	if len(typed.words) == 1 && typed.words[0].isQuoted() && s.workspace.Model().KindOf(typed.words[0].value()) == 0 {
		return typed.words[0].value()
	}
	return typed.String()
}
