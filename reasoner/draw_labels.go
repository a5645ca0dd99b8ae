package reasoner

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/bko/bko/bkb"
	"github.com/bko/bko/bko"
	"github.com/bko/bko/dl"
	"github.com/bko/bko/picture"
)

func (s *sketch) label(i bkb.INode) string {
	switch {
	case i == bkb.Contradiction:
		return "contradiction"
	case s.graph.IsStatement(i):
		return s.words(s.graph.Statement(i))
	case s.stated[i] != nil:
		return s.words(s.stated[i]...)
	}
	switch s.graph.Meaning(i).Kind {
	case bko.UncertainAxiom:
		return s.model.compiled.Describe(s.piece, i, s.names.notation(s.names.labelled))
	case bko.SourcePick:
		return s.sourceLabel(i)
	}
	if at := slices.IndexFunc(s.piece.Goals, func(goal bko.Goal) bool { return goal.False == i }); at >= 0 {
		return "not (" + s.words(s.piece.Goals[at].Atoms...) + ")"
	}
	// What is left is a helper that switches a rule off. It is called by what makes it hold.
	var ways []string
	for _, rule := range s.rulesOf(i).rules {
		var conditions []string
		for _, cause := range rule.tail {
			conditions = append(conditions, s.label(cause))
		}
		ways = append(ways, strings.Join(conditions, ", "))
	}
	if len(ways) > maxListed {
		ways = append(ways[:maxListed], "…")
	}
	return cmp.Or(strings.Join(ways, " or "), "exception")
}

// words is a phrase for a box, where the names of variables and states need no quotes.
func (s *sketch) words(atoms ...dl.Atom) string {
	texts := make([]string, len(atoms))
	for k, a := range atoms {
		switch {
		case a.Predicate != dl.Is:
			texts[k] = s.phrase(a).Text()
		case a.Negated:
			texts[k] = s.plainName(a.Subject) + " ≠ " + s.plainName(a.Object)
		default:
			texts[k] = s.plainName(a.Subject) + " = " + s.plainName(a.Object)
		}
	}
	return strings.Join(texts, ", ")
}

func (s *sketch) wordsOf(a dl.Atom) string { return s.words(a) }

func (s *sketch) plainName(t dl.Term) string {
	if s.names.terms.Kind(t) == dl.Word {
		return cmp.Or(s.names.labels[t], s.names.terms.Text(t))
	}
	return s.names.labelled.Term(t)
}

// sourceLabel numbers the source variables of one statement, which has several if it takes part in clashes.
func (s *sketch) sourceLabel(i bkb.INode) string {
	v, atom := s.piece.BKB.Variable(i), s.graph.Meaning(i).Atom
	about, number, count := s.plainName(atom.Subject), 0, 0
	if atom.Predicate != dl.Is {
		about = s.words(atom)
	}
	for other := range s.piece.Picks {
		if s.piece.Meanings[other].Atom == atom {
			if count++; other <= v {
				number++
			}
		}
	}
	if count > 1 {
		about += fmt.Sprintf(" (%d)", number)
	}
	return "source of " + about + " = " + s.model.compiled.StateName(s.piece, i)
}

// shortenNames drops as much of each full IRI as nothing else in the picture needs to tell them apart. Tooltips keep it all.
func (s *sketch) shortenNames(p *picture.Picture) {
	atoms := slices.Concat(slices.Concat(s.request.Questions...), s.request.Given, s.request.Assume)
	for _, box := range s.boxes {
		if atoms = append(atoms, s.stated[box.node]...); box.node >= 0 {
			atoms = append(atoms, s.graph.Meaning(box.node).Atom)
		}
	}
	terms, byLocalName := s.names.terms, map[string][]dl.Term{}
	var named []dl.Term
	for _, a := range atoms {
		for _, t := range [3]dl.Term{a.Subject, a.Predicate, a.Object} {
			if kind := terms.Kind(t); t != dl.None && (kind == dl.IRI || kind == dl.Word) && !slices.Contains(byLocalName[terms.LocalName(t)], t) {
				byLocalName[terms.LocalName(t)], named = append(byLocalName[terms.LocalName(t)], t), append(named, t)
			}
		}
	}
	var pairs []string
	for _, t := range named {
		full, short := s.names.labelled.Term(t), terms.LocalName(t)
		if namesakes := byLocalName[short]; len(namesakes) > 1 {
			short = distinctTail(terms, t, namesakes)
		}
		if strings.HasPrefix(full, "<") && short != "" {
			pairs = append(pairs, full, short)
		}
	}
	shorten := strings.NewReplacer(pairs...).Replace
	p.Title = shorten(p.Title)
	for k, caption := range p.Captions {
		p.Captions[k] = shorten(caption)
	}
	for k := range p.Boxes {
		if box := &p.Boxes[k]; shorten(box.Label) != box.Label {
			box.Label, box.Tooltip = shorten(box.Label), strings.TrimSpace(box.Label+"\n"+box.Tooltip)
		}
	}
}

// distinctTail returns an IRI without the whole segments that it starts with in common with its namesakes.
func distinctTail(terms *dl.Terms, t dl.Term, namesakes []dl.Term) string {
	iri, start := terms.Text(t), 0
	for at := range len(iri) - len(terms.LocalName(t)) {
		if slices.ContainsFunc(namesakes, func(other dl.Term) bool { return !strings.HasPrefix(terms.Text(other), iri[:at+1]) }) {
			break
		}
		if strings.IndexByte("/#.:", iri[at]) >= 0 {
			start = at + 1
		}
	}
	return iri[start:]
}
