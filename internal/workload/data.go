package workload

import "strings"

// Triples is Turtle about individuals with a class, an age and two links each.
func Triples(triples int, seed uint64) Workload {
	w, individuals := newWriter(seed), triples/4
	w.add("@prefix : <http://example.org/> .\n:C0 <http://www.w3.org/2000/01/rdf-schema#subClassOf> :D .")
	for i := range individuals {
		w.add(":i%d a :C%d ; :age %d ; :knows :i%d , :i%d .", i, i%50, w.IntN(90), w.IntN(individuals), w.IntN(individuals))
	}
	return w.asking("i0 in D")
}

// Campus is a table of uncertain memberships and links in the vocabulary of LUBM.
func Campus(rows int, seed uint64) Workload {
	w := newWriter(seed)
	w.add("subject\trole\tobject\tprobability")
	for student := range rows / 4 {
		w.add("s%d\trdf:type\tGraduateStudent\t%v", student, w.chance(50, 950))
		w.add("s%d\ttakesCourse\tc%d\t%v", student, w.IntN(1+rows/40), w.chance(50, 950))
		w.add("s%d\tadvisor\tp%d\t%v", student, w.IntN(1+rows/100), w.chance(50, 950))
		w.add("s%d\tmemberOf\td%d\t%v", student, w.IntN(1+rows/1000), w.chance(50, 950))
	}
	return w.asking("?x in Student")
}

// Clinic has diseases that cause five symptoms each, and a table of patients with three symptoms of one of them.
func Clinic(diseases, patients int, seed uint64) (model Workload, cases string) {
	w, table := newWriter(seed), newWriter(seed)
	symptoms := make([][]int, diseases)
	for d := range symptoms {
		symptoms[d] = w.Perm(diseases * 3 / 2)[:5]
		w.add("D%d subClassOf Disease\nP(D%[1]d | Patient) = %v", d, w.chance(1, 20))
		for _, s := range symptoms[d] {
			w.add("P(S%d | D%d) = %v", s, d, w.chance(50, 950))
		}
	}
	table.add("individual\tclass")
	for p := range patients {
		s := symptoms[w.IntN(diseases)]
		table.add("p%d\tPatient\np%[1]d\tS%d\np%[1]d\tS%[3]d\np%[1]d\tS%[4]d", p, s[0], s[1], s[2])
	}
	return w.asking("?x in ?c, ?c subClassOf Disease"), strings.Join(table.lines, "\n")
}

// Opinions is one source's uncertain memberships, which overlap with those of other seeds, and a few rules.
func Opinions(statements int, seed uint64) string {
	w := newWriter(seed)
	for _, class := range w.Perm(20)[:5] {
		w.add("C%d subClassOf T%d", class, class%5)
	}
	for class := range 5 {
		w.add("P(U%d | T%[1]d) = %v", class, w.chance(50, 950))
	}
	for _, k := range w.Perm(40 * statements)[:statements-10] {
		w.add("P(x%d in C%d) = %v", k/20, k%20, w.chance(50, 950))
	}
	return w.asking("").Model
}
