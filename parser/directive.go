package parser

import (
	"strings"

	"github.com/bko/bko/bko"
	"github.com/bko/bko/dl"
	"github.com/bko/bko/parser/sheet"
)

// declarations are the keywords that say what a name is.
var declarations = [...]struct {
	keyword string
	entity  bko.Entity
}{
	{"class", bko.Class}, {"individual", bko.Individual}, {"objectProperty", bko.ObjectRole},
	{"dataProperty", bko.DataRole}, {"datatype", bko.Datatype},
}

func (s *script) directive(arguments []termNode, origin bko.Origin) {
	first := arguments[0].index()
	text := s.tokens[first].text
	switch keyword := s.tokens[0].key; keyword {
	case "prefix":
		s.prefix(s.tokens[1].text, text)
	case "import":
		s.include(first, origin)
	case "source":
		s.openSource(arguments, origin)
	case "table":
		s.openTable(first, origin)
	case "vote":
		s.vote(first, origin)
	case "names":
		if s.owlNames = strings.EqualFold(text, "owl"); !s.owlNames && !strings.EqualFold(text, "unique") {
			s.fail(first, "write `names owl` or `names unique`")
		}
	case "unused":
		s.o.Unused = append(s.o.Unused, bko.Remark{Origin: origin, Message: strings.Clone(text)})
	case "label":
		s.label(first, arguments[1].index(), origin)
	case "variable":
		s.variable(arguments)
	default:
		for _, declaration := range declarations {
			if declaration.keyword == keyword {
				s.declare(arguments, declaration.entity, origin)
			}
		}
	}
}

func (s *script) prefix(prefix, namespace string) {
	prefix, namespace = strings.Clone(normalize(prefix)), strings.Clone(namespace)
	s.prefixes[prefix] = namespace
	if _, taken := s.o.Prefixes[prefix]; !taken {
		s.o.Prefixes[prefix] = namespace
	}
}

func (s *script) include(path int, origin bko.Origin) {
	if s.row != nil {
		s.fail(0, "`import` cannot stand in a table block")
		return
	}
	if err := s.reader.files.Import(s.ctx, s.tokens[path].text, origin); err != nil {
		s.reportOr(s.place(path), err)
	}
}

func (s *script) vote(i int, origin bko.Origin) {
	for vote, word := range bko.VoteNames() {
		if !strings.EqualFold(s.tokens[i].text, word) {
			continue
		}
		if earlier := s.reader.voted; earlier != nil && s.o.Vote != bko.Vote(vote) {
			s.fail(i, "%s says `vote %s`, and a model has one way to vote", s.o.Position(*earlier), s.o.Vote)
			return
		}
		s.o.Vote, s.reader.voted = bko.Vote(vote), &origin
		return
	}
	s.fail(i, "the ways to vote are %s", strings.Join(bko.VoteNames(), ", "))
}

func (s *script) label(name, label int, origin bko.Origin) {
	var t dl.Term
	if s.tokens[name].kind == blankToken {
		t = s.individual(name)
	} else {
		t = s.name(name, asAnything)
	}
	if s.fault == nil {
		s.o.Labels[t] = strings.Clone(s.tokens[label].text)
		s.reader.noteDeclaration(t, origin)
	}
}

func (s *script) declare(names []termNode, entity bko.Entity, origin bko.Origin) {
	for _, name := range names {
		var t dl.Term
		if i := name.index(); entity == bko.Individual && s.tokens[i].kind != variableToken && !s.hasSuffix(i) {
			t = s.individual(i)
		} else {
			t = s.name(i, usesOf(entity))
		}
		if s.fault == nil {
			s.o.Declare(t, entity)
			s.reader.noteDeclaration(t, origin)
		}
	}
}

func (s *script) variable(names []termNode) {
	v := bko.Variable{Name: s.word(names[0].index())}
	listed := map[dl.Term]bool{}
	for _, name := range names[1:] {
		state := s.word(name.index())
		if listed[state] {
			s.fail(name.index(), "this state is listed twice")
		}
		v.States, listed[state] = append(v.States, state), true
	}
	if s.fault == nil {
		s.o.Variables = append(s.o.Variables, v)
		s.o.Declare(v.Name, bko.NamedVariable)
	}
}

func (s *script) openSource(arguments []termNode, origin bko.Origin) {
	name := arguments[0].index()
	source := s.reader.source(s.tokens[name].text)
	if s.tokens[name].text == "" {
		s.fail(name, "a source needs a name")
	}
	if origin.Source != bko.CommonGround {
		s.fail(0, "a source cannot stand inside another; close `source %s` with `}` first", s.o.Sources[origin.Source].Name)
	}
	s.blocks = append(s.blocks, block{source: source, opened: s.place(0)})
	if len(arguments) == 1 {
		return
	}
	at := arguments[1].index()
	reliability, err := sheet.ParseNumber(s.tokens[at].text)
	current := &s.o.Sources[source]
	switch {
	case err != nil || reliability <= 0:
		s.fail(at, "a reliability is a number above 0")
	case reliability != current.Reliability && (s.reader.weighed[source] || current.Reliability != 1):
		s.fail(at, "the source %s already has the reliability %v; give this one another name, or leave the number out", current.Name, current.Reliability)
	default:
		current.Reliability, s.reader.weighed[source] = reliability, true
	}
}
