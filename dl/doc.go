// Package dl holds the vocabulary of description logic: names, data values,
// class expressions, statements and axioms.
//
// Everything is interned as a [Term] in a [Terms] table, so that expressions
// compare by structure at the cost of comparing integers, and a statement is an
// [Atom] of three of them. [Notation] writes them as text. The package knows
// nothing of probabilities or files; package saturator draws the conclusions.
package dl
