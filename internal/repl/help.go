package repl

import (
	"bufio"
	"context"
	"fmt"
	"strings"
)

const introduction = `A statement adds itself to the model, and a question is answered:
  Dog subClassOf Mammal              an axiom
  P(rex in Dog) = 0.7                an uncertain fact
  P(?x in Pet | ?x in Dog) = 0.8     an uncertain rule
  source vet reliability 0.7 {       a block, which goes on until its }
  P(rex in Pet | rex in Calm)        a question, with evidence for it alone
  ?x in Pet                          a pattern; so is a name alone, such as rex
`

func (s *session) help(ctx context.Context, arguments line) error {
	if len(arguments.words) > 0 {
		c, ok := findCommand(strings.ToLower(arguments.words[0].raw))
		if !ok {
			return unknownCommand(arguments.words[0].raw, "is not a command")
		}
		if len(arguments.words) > 1 && c.run == nil {
			return s.mirror(ctx, c, splitLine(arguments.from(1).String()+" --help"))
		}
		return s.helpOn(c)
	}
	out := bufio.NewWriter(s.Output.Results)
	fmt.Fprint(out, introduction)
	for _, g := range commandGroups() {
		fmt.Fprintf(out, "\n%s\n", g.title)
		for _, c := range g.commands {
			fmt.Fprintf(out, "  %-34s  %s\n", c.example, c.summary)
		}
	}
	return out.Flush()
}

func (s *session) helpOn(c command) error {
	var page strings.Builder
	fmt.Fprintf(&page, "%s: %s\n", strings.TrimSpace(c.name+" "+c.usage), c.summary)
	if c.alias != "" {
		fmt.Fprintf(&page, "Also called %s.\n", c.alias)
	}
	details, flags := c.details, ""
	if c.run == nil {
		counterpart := s.counterpart(c, line{})
		details, flags = counterpart.Long, counterpart.LocalFlags().FlagUsages()
		for _, sub := range counterpart.Commands() {
			flags += fmt.Sprintf("  %-14s%s\n", sub.Name(), sub.Short)
		}
	}
	if details != "" {
		fmt.Fprintf(&page, "\n%s\n", details)
	}
	if flags != "" {
		fmt.Fprintf(&page, "\n%s", flags)
	}
	_, err := fmt.Fprintf(s.Output.Results, "%s\nExample:\n  %s\n", &page, c.example)
	return err
}
