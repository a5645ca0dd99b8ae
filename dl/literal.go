package dl

// Literal interns a data value of the datatype with this IRI.
func (ts *Terms) Literal(lexical, datatype string) Term {
	key := datatype + " " + lexical
	if t := ts.Find(Literal, key); t != None {
		return t
	}
	return ts.index(key, entry{kind: Literal, text: key[len(datatype)+1:], args: []Term{ts.IRI(datatype)}})
}

// TaggedString interns a string with a language tag.
func (ts *Terms) TaggedString(text, language string) Term {
	return ts.Literal(text+"@"+language, RDF+"PlainLiteral")
}
