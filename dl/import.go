package dl

// Import interns here what a term of another table stands for. An anonymous
// individual gets blankPrefix before its name, to keep it apart from those of other files.
func (ts *Terms) Import(from *Terms, t Term, blankPrefix string) Term {
	e := from.entry(t)
	switch {
	case t < firstFreeTerm:
		return t
	case e.kind == Blank:
		return ts.Intern(Blank, blankPrefix+e.text)
	case e.kind == Literal:
		if text, language := from.Lexical(t); language != "" {
			return ts.TaggedString(text, language)
		}
		return ts.Literal(e.text, from.Text(e.args[0]))
	case e.kind < Literal:
		return ts.Intern(e.kind, e.text)
	}
	args := make([]Term, len(e.args))
	for i, arg := range e.args {
		args[i] = ts.Import(from, arg, blankPrefix)
	}
	return ts.rebuild(e, args)
}
