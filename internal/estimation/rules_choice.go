package estimation

import (
	"cmp"
	"maps"
	"slices"

	"github.com/bko/bko/dl"
	"github.com/bko/bko/reasoner"
)

// maxRoleValues is the most values with which a role is taken to describe individuals rather than to relate them.
const maxRoleValues = 50

// choose decides which counts become rules. Targets that the user named are not second-guessed.
func (r *rulesResult) choose() {
	automatic := len(r.job.Targets) == 0
	synonyms := r.relateClasses()
	unfit := map[dl.Term]bool{}
	if automatic {
		unfit = r.unfitRoles()
		r.noteLeftOut(unfit, "these roles, as no value repeats or there are too many")
		maps.Copy(unfit, synonyms)
	}
	weak := 0.0
	for class, c := range r.classes {
		for trait, count := range c.traits {
			switch {
			case trait.Negated || trait.Object == dl.None || c.implied[trait] || synonyms[class] || unfit[trait.Target()]:
			case count < r.job.MinSupport:
				weak++
			default:
				c.stated[trait] = true
			}
		}
	}
	if weak > 0 {
		r.notef("left out %s below the --min-support", counted(weak, "rule", "rules"))
	}
	if !automatic {
		r.addExceptions(synonyms, automatic)
		return
	}
	leftOut := r.dropDownward()
	r.addExceptions(synonyms, automatic)
	maps.Copy(leftOut, r.keepOverrides())
	r.noteLeftOut(leftOut, "these classes wherever it would keep a subclass's rule from overriding")
}

func (r *rulesResult) noteLeftOut(targets map[dl.Term]bool, why string) {
	var names []string
	for target := range targets {
		names = append(names, r.ontology.Terms.LocalName(target))
	}
	if slices.Sort(names); len(names) > 0 {
		r.notef("unless --target names them, no rule concludes %s: %s", why, listed(names))
	}
}

func membership(class dl.Term) reasoner.Trait { return reasoner.Trait{Predicate: dl.In, Object: class} }

// relateClasses fills in what is above each class. It returns the classes that
// are equivalent to an earlier one, whose rules would count the same members twice.
func (r *rulesResult) relateClasses() (synonyms map[dl.Term]bool) {
	synonyms = map[dl.Term]bool{}
	for class, c := range r.classes {
		for trait := range c.implied {
			switch other := r.classes[trait.Object]; {
			case other == nil || trait != membership(trait.Object):
			case !other.implied[membership(class)]:
				c.above = append(c.above, other)
			case trait.Object < class:
				synonyms[class] = true
			}
		}
	}
	return synonyms
}

func (r *rulesResult) unfitRoles() map[dl.Term]bool {
	seen, values, repeats := map[reasoner.Trait]bool{}, map[dl.Term]int{}, map[dl.Term]bool{}
	for _, c := range r.classes {
		for trait, count := range c.traits {
			if trait.Predicate != dl.In && trait.Object != dl.None {
				if !seen[trait] {
					values[trait.Predicate]++
				}
				seen[trait], repeats[trait.Predicate] = true, repeats[trait.Predicate] || count > 1
			}
		}
	}
	unfit := map[dl.Term]bool{}
	for role, n := range values {
		if n > maxRoleValues || !repeats[role] {
			unfit[role] = true
		}
	}
	return unfit
}

// isDownward reports whether a trait is membership of a subclass of c.
func (r *rulesResult) isDownward(c *classCounts, t reasoner.Trait) bool {
	below := r.classes[t.Object]
	return t.Predicate == dl.In && below != nil && slices.Contains(below.above, c)
}

// dropDownward drops P(Pet | Animal) where Pet is below Animal and there is
// P(Pet | Dog). With P(Dog | Pet) beside them, that could not override it.
func (r *rulesResult) dropDownward() (conclusions map[dl.Term]bool) {
	conclusions = map[dl.Term]bool{}
	for _, c := range r.classes {
		for _, superclass := range c.above {
			for trait := range c.traits {
				if superclass.stated[trait] && !c.implied[trait] && r.isDownward(superclass, trait) {
					delete(superclass.stated, trait)
					conclusions[trait.Object] = true
				}
			}
		}
	}
	return conclusions
}

// addExceptions gives a class a rule for each trait of its superclasses, even
// without support: only a rule of their own keeps penguins from flying like other birds.
func (r *rulesResult) addExceptions(synonyms map[dl.Term]bool, automatic bool) {
	inherited := map[*classCounts][]reasoner.Trait{}
	for class, c := range r.classes {
		for _, superclass := range c.above {
			for t := range superclass.stated {
				futile := synonyms[class] || automatic && r.isDownward(superclass, t)
				if !futile && !c.implied[t] && !c.implied[negation(t)] && r.trials(c, t) > 0 {
					inherited[c] = append(inherited[c], t)
				}
			}
		}
	}
	for c, traits := range inherited {
		for _, t := range traits {
			c.stated[t] = true
		}
	}
}

// keepOverrides drops the rules that conclude a class whose own rules have to
// override those of a superclass: an override is void if its condition can depend on its conclusion.
// Where two conclusions stand in each other's way, the one less deep in the hierarchy stays.
func (r *rulesResult) keepOverrides() (conclusions map[dl.Term]bool) {
	overriders := map[dl.Term][]*classCounts{} // by target
	for _, c := range r.classes {
		for t := range c.stated {
			if overriders[t.Target()] == nil {
				overriders[t.Target()] = []*classCounts{}
			}
			if slices.ContainsFunc(c.above, func(superclass *classCounts) bool { return superclass.stated[t] }) {
				overriders[t.Target()] = append(overriders[t.Target()], c)
			}
		}
	}
	feeds := func(target dl.Term) []*classCounts {
		if c := r.classes[target]; c != nil {
			return append([]*classCounts{c}, c.above...)
		}
		return nil
	}
	anyIn := func(set map[*classCounts]bool, classes []*classCounts) bool {
		return slices.ContainsFunc(classes, func(c *classCounts) bool { return set[c] })
	}
	conclusions = map[dl.Term]bool{}
	overriding, fed := map[*classCounts]bool{}, map[*classCounts]bool{}
	for _, target := range slices.SortedFunc(maps.Keys(overriders), func(a, b dl.Term) int { return cmp.Or(len(feeds(a))-len(feeds(b)), cmp.Compare(a, b)) }) {
		if anyIn(overriding, feeds(target)) || anyIn(fed, overriders[target]) {
			conclusions[target] = true
			continue
		}
		for _, c := range feeds(target) {
			fed[c] = true
		}
		for _, c := range overriders[target] {
			overriding[c] = true
		}
	}
	for _, c := range r.classes {
		maps.DeleteFunc(c.stated, func(t reasoner.Trait, _ bool) bool { return conclusions[t.Target()] })
	}
	return conclusions
}
