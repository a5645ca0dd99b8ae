package dl

// A Term is a name, a data value, a ?variable or an expression built from
// other terms. Terms are interned by a [Terms] table, so two terms of one table
// are the same thing exactly when they are equal as integers. The zero Term is
// [None].
type Term int32

// Kind says what a [Term] is, and for an expression what its arguments are.
type Kind uint8

// Terms that have a text.
const (
	Builtin  Kind = iota // one of the predicates declared below
	IRI                  // an entity named by an IRI
	Word                 // an entity named by a bare word or a quoted label
	Blank                // an anonymous individual of an input file
	Variable             // ?x; the text leaves out the mark
	Literal              // a data value; arguments: its datatype
	Fresh                // made up while reasoning; the text describes it
	Witness              // a made-up individual that stands for the filler of a `some`
)

// Expressions. Data ranges are built like classes, with a datatype where a
// class name would stand and literals where individuals would.
const (
	And        Kind = iota + Witness + 1 // classes
	Or                                   // classes
	Not                                  // class
	OneOf                                // individuals
	Some                                 // role, class
	Only                                 // role, class
	Value                                // role, individual
	Self                                 // role
	Min                                  // role, class; see [Terms.Cardinality]
	Max                                  // role, class
	Exactly                              // role, class
	Inverse                              // role name
	Restricted                           // datatype, then a facet IRI and a literal for each facet
)

// Terms that every table starts with.
const (
	None Term = iota

	Thing   // owl:Thing
	Nothing // owl:Nothing

	In         // the predicate of a membership
	Is         // the predicate of a named variable's state
	SameAs     // the predicate of equality; negated, it is differentFrom
	SubClassOf // the predicate of a subsumption question

	Less // the predicates that compare data values
	LessOrEqual
	Greater
	GreaterOrEqual
	Equal
	NotEqual

	firstFreeTerm
)

// Namespaces of the standard vocabularies.
const (
	OWL  = "http://www.w3.org/2002/07/owl#"
	RDF  = "http://www.w3.org/1999/02/22-rdf-syntax-ns#"
	RDFS = "http://www.w3.org/2000/01/rdf-schema#"
	XSD  = "http://www.w3.org/2001/XMLSchema#"
)

// IsName reports whether terms of this kind are names that a user can write.
func (k Kind) IsName() bool { return k == IRI || k == Word }

// IsExpression reports whether terms of this kind are built from other terms.
func (k Kind) IsExpression() bool { return k >= And }

// IsComparison reports whether t is a predicate that compares data values.
func (t Term) IsComparison() bool { return t >= Less && t <= NotEqual }
