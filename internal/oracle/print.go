package oracle

import (
	"fmt"
	"slices"
	"strings"
)

// String returns the model as a rule file, with the rest of the case in comments that [Parse] reads.
func (c Case) String() string {
	text := c.Model.String()
	for _, a := range c.Assume {
		text += "# assume " + a.String() + "\n"
	}
	for _, a := range c.Given {
		text += "# given " + a.String() + "\n"
	}
	for _, q := range c.Questions {
		text += "# ask " + q.String() + "\n"
	}
	return text
}

// String returns the model as a rule file.
func (m Model) String() string {
	return strings.Join(slices.Concat(texts(m.Axioms), texts(m.Rules)), "\n") + "\n"
}

func (q Question) String() string {
	if q.isSubsumption() {
		return q.Class + " subClassOf " + q.Superclass
	}
	return strings.Join(texts(q.Atoms), ", ")
}

func (a Atom) String() string {
	switch {
	case !a.Negated:
		return a.Subject + " " + a.Predicate + " " + a.Object
	case a.Predicate == in:
		return a.Subject + " not in " + a.Object
	}
	return "not " + a.negation().String()
}

func (r Rule) String() string {
	switch {
	case r.Bare:
		return r.Conclusion.String()
	case len(r.Conditions) == 0:
		return fmt.Sprintf("P(%v) = %v", r.Conclusion, r.P)
	}
	return fmt.Sprintf("P(%v | %s) = %v", r.Conclusion, strings.Join(texts(r.Conditions), ", "), r.P)
}

func (a Axiom) String() string {
	if a.P == 1 {
		return a.statement()
	}
	return fmt.Sprintf("P(%s) = %v", a.statement(), a.P)
}

// statement returns the axiom without its probability.
func (a Axiom) statement() string {
	sides := append(texts(a.Roles), texts(a.Classes)...)
	last := len(sides) - 1
	if last == 0 {
		return a.Keyword + " " + sides[0]
	}
	return strings.Join(sides[:last], " o ") + " " + a.Keyword + " " + sides[last]
}

func (r Role) String() string {
	if r.Inverse {
		return "inverse " + r.Name
	}
	return r.Name
}

func (c Class) String() string {
	operands := texts(c.Operands)
	for n, operand := range c.Operands {
		if operand.Operator != "" {
			operands[n] = "(" + operands[n] + ")"
		}
	}
	switch c.Operator {
	case "":
		return c.Name
	case "not":
		return "not " + operands[0]
	case "and":
		return strings.Join(operands, " and ")
	case "value":
		return c.Role.String() + " value " + c.Name
	}
	return c.Role.String() + " " + c.Operator + " " + operands[0]
}
