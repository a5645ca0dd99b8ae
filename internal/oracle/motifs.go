package oracle

// motifs returns templates that each set up something worth testing. Several
// go into one model, where they meet on the same few names.
func motifs() []string {
	const (
		fact      = "[$i in $A;P($i in $A) = $p]"
		link      = "[$i $r $j;P($i $r $j) = $p]"
		roleAxiom = "[transitive $r;symmetric $r;functional $r;$r inverseOf $s;$r subPropertyOf $s;$r subPropertyOf inverse $s]"
	)
	return []string{
		// More specific rules.
		fact + `
		[$A subClassOf $B;$A subClassOf $B and $D;P(?x in $B | ?x in $A) = 1]
		[P($j in $B) = $p;P($i in $B) = $p;]
		P(?x in $C | ?x in $B) = $h
		[P(?x [;not] in $C | ?x in $A) = $p;$A disjointWith $C;$A subClassOf not $C;P(?x in $C | ?x in $A) = 0;P($i [;not] in $C | $i in [$A;$B]) = $c]`,
		fact + `
		$A subClassOf $B
		$C disjointWith $D
		P(?x in $C | ?x in $B) = $h
		[P(?x in $D | ?x in $A) = $p;$A subClassOf $D;P($i in $D | $i in $B) = $p]`,
		fact + `
		P(?x [;;not] in $C) = $p
		[P(?x [;not] in $C | ?x [;;not] in $A) = $c;P($i [;not] in $C) = $p]`,
		fact + `
		[$i in $B;P($i in $B) = $p]
		[$C subClassOf $A;$C subClassOf $B;P(?x in $A | ?x in $C) = $p;]
		P(?x in $C | ?x in $A) = $p
		P(?x [;not] in $C | ?x in $A, ?x in $B) = $p
		[P(?x in $C | ?x in $A, ?x in $B, ?x in $D) = $p;;]`,
		link + `
		[$i $r $k;$j $r $i;$i $r $i]
		P($j in $A) = $h
		P([$j;$i] in $B) = $p
		P(?x in [$A;$C] | ?x $r ?y, ?y in $A) = $p
		P(?x in [$A;$C] | ?x $r ?y, ?y in $A, ?[x;y] in $B) = $p`,
		link + `
		$r domain $B
		P(?x in $C | ?x in $B) = $p
		P(?x [;not] in $C | ?x $r ?y) = $p`,
		link + "\n" + fact + `
		P(?x $s ?y | ?x $r ?y) = $h
		[P([;not] ?x $s ?y | ?x $r ?y, ?[x;y] in $A) = $c;P($i $s $j | $i $r $j) = $p]`,

		// Alternatives.
		`$A disjointWith $B
		P($i in $A) = $p
		P($i in $B) = [$l;$p]
		[$C subClassOf $A;$C disjointWith $B;]
		[P($i in $C) = $p;P($i not in $A) = $l;]`,
		`$A disjointWith $B
		$B disjointWith $C
		$C disjointWith $D
		[$D disjointWith $A;$A disjointWith $C;]
		P($i in $A) = $p
		P($i in $B) = $l
		P($i in $C) = $l
		P($i in $D) = $p`,
		fact + `
		[$B disjointWith $C;$B subClassOf not $C;P(?x not in $C | ?x in $B) = 1]
		P(?x in $B | ?x in $A) = $p
		[P(?x in $C | ?x in $A) = $p;P($i in $C | $i in $A) = $p]
		[P(?x in $B | ?x in $A, ?x in $D) = $p;]
		[P($i in $D) = $p;]`,
		`functional $r
		P($i $r $j) = $p
		P($i $r [$i;$k]) = $l`,
		`$r [range;domain] $A
		$A disjointWith $B
		P($i $r $j) = $p
		P([$i;$j] in $B) = $p`,

		// Cycles.
		`P($i in $A) = $p
		[P($i in $B) = $p;]
		P(?x in $B | ?x in $A) = $c
		P(?x [;;not] in $A | ?x in $B) = $c`,
		link + `
		[P($j $r $i) = $p;symmetric $r]
		[P(?x in $A) = $l;P($j in $A) = $p]
		[P(?x in $A | ?x $r ?y, ?y in $A) = $p;$r some $A subClassOf $A;$A subClassOf $r only $A]`,
		link + `
		transitive $r
		P($j $r $k) = $p
		[P($k $r $i) = $p;P(not $i $r $k) = $p;P($j $r $i) = $p]`,

		// Contradictions and backward steps.
		fact + `
		[$i in $B;P($i in $B) = $p]
		P(?x in $C | ?x in $A) = $c
		P(?x not in $C | ?x in $B) = $p`,
		fact + `
		P($i not in $C) = $p
		[$A and $B subClassOf $C;$C equivalentTo $A and $B;P($i in $C | $i in $A, $i in $B) = 1;$A and (not $B) subClassOf $C;not $B subClassOf $C]
		[P($i in $B) = $p;P(?x in $D | ?x not in $B) = $p]`,
		link + "\n" + fact + `
		[$A subClassOf $r only [$B;(not $B)];$r some $B subClassOf [;not] $A;inverse $r some $A subClassOf $B]
		P($j [;not] in $B) = $p`,
		link + "\n" + roleAxiom + `
		[P([;not] $j $s $i) = $p;P([;not] $j $r $i) = $p;P(not $i $s $j) = $p]`,

		// Named variables.
		fact + `
		[P(Sky = blue) = $l;P(Sky = blue | $i in $A) = $p;P(Sky = blue | Wind = calm) = $c]
		[P(Sky = grey) = $l;P(Sky = grey | $i not in $A) = $p;P(Sky = grey | Wind = strong) = $p;Sky = grey]
		[P(Wind = calm) = $c;P(Wind = calm | Sky = grey) = $p]
		[P(Wind = strong | Sky = blue) = $l;]
		[P(?x [;not] in $B | ?x in $A, Sky = [blue;grey]) = $c;P($i in $A | Sky = grey) = $c]
		[P(?x in $B | ?x in $A) = $p;P($i not in $B) = $p;]`,
	}
}

// oddments returns templates for single statements, and for one rule written twice.
func oddments() []string {
	return []string{
		"$i [;;not] in $A",
		"[;;not] $i $r [$j;$j;$i]",
		"P($i [;;not] in $A) = $p",
		"P([;;not] $i $r $j) = $p",
		"P($i [;;not] in $A | [$i;$j] [;;not] in $B[;, $i $r $j;, Sky = blue]) = $c",
		"P(?x [;;not] in $A | ?x [;;not] in $B[;;, ?x in $C]) = $c",
		"P(?[x;y] [;;not] in $A | ?x $r ?y[;, ?y in $B;, ?y $r ?x]) = $c",
		"P(?x in $A | not ?x $r ?y) = $p",
		"P([;;not] ?x $r ?y | [?x $s ?y;?y $s ?x;?y $r ?x;?x in $A, ?y in $B]) = $c",
		"P(?x $r ?y | ?x in $A) = $p",
		"P(?x [;;not] in $A) = [$p;$p;$c]",
		"$A [subClassOf;subClassOf;equivalentTo;disjointWith;subClassOf not] $B",
		"[$A and $B;$r some $B;$A and ($r some $B)] subClassOf $C",
		"$r [domain;range] $A",
		"[transitive $r;symmetric $r;functional $r;$r inverseOf $s;$r subPropertyOf $s]",
		"P(?x in $A | ?x in $B, ?x in $C) = 0.4\nP(?y in $A | ?y in $C, ?y in $B) = [0.4;0.4;0.5]",
	}
}
