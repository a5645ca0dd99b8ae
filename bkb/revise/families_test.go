package revise

import (
	"cmp"
	"errors"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"github.com/bko/bko/bkb"
	"github.com/bko/bko/bkb/bkbtest"
	"github.com/bko/bko/bkb/update"
)

// A family builds a BKB of Booleans, known by their true sides.
type family struct{ bkb.BKB }

func (f *family) cause(head bkb.INode, weight float64, tail ...bkb.INode) bkb.INode {
	f.AddSNode(bkb.SNode{Head: head, Weight: weight, Tail: tail})
	return head
}

func (f *family) event(weight float64, tail ...bkb.INode) bkb.INode {
	return f.cause(f.True(f.AddUnnamed(bkb.Boolean, 2)), weight, tail...)
}

func (f *family) all(top int) Query { return Query{Over: allVariables(&f.BKB), Top: top} }

// ladders gives each individual a ladder of 15 classes. With an axiom, which is
// then variable 0, the first rung holds for all or for none.
func ladders(individuals int, axiom bool) *family {
	f, random := &family{}, rand.New(rand.NewPCG(1, 0))
	var shared []bkb.INode
	if axiom {
		shared = append(shared, f.event(0.6))
	}
	for range individuals {
		classes := []bkb.INode{f.event(0.01 + 0.98*random.Float64())}
		classes = append(classes, f.event(0.9, append(shared, classes[0])...))
		for i := 2; i < 15; i++ {
			if classes = append(classes, f.event(0.9, classes[i-1])); i%2 == 1 {
				f.cause(classes[i], 0.5, classes[i-3])
			}
		}
	}
	return f
}

// contagion lets friends lead each other on. Each newcomer befriends two people, the popular more often.
func contagion(people int, own, passed float64) *family {
	f, random := &family{}, rand.New(rand.NewPCG(1, 0))
	ends := []bkb.INode{f.event(own)}
	for range people - 1 {
		person := f.event(own)
		for _, friend := range slices.Compact([]bkb.INode{ends[random.IntN(len(ends))], ends[random.IntN(len(ends))]}) {
			ends = append(ends, f.cause(person, passed, friend), f.cause(friend, passed, person))
		}
	}
	return f
}

// town asks which crossings, the first variables, can be reached from a corner over uncertain roads.
func town(side int, open float64, twoWay bool) *family {
	f := &family{}
	crossings := []bkb.INode{f.event(1)}
	for len(crossings) < side*side {
		crossings = append(crossings, f.event(0))
	}
	for i, here := range crossings {
		for _, j := range []int{i - 1, i - side} {
			if j < 0 || j == i-1 && i%side == 0 {
				continue
			}
			road := f.event(open)
			if f.cause(here, 1, crossings[j], road); twoWay {
				f.cause(crossings[j], 1, here, road)
			}
		}
	}
	return f
}

// closure has an uncertain link between each two things, in a role that is symmetric and transitive.
func closure(things int, p float64) *family {
	f, links := &family{}, map[[2]int]bkb.INode{}
	for a := range things {
		for b := range a {
			links[[2]int{a, b}] = f.event(p)
			links[[2]int{b, a}] = links[[2]int{a, b}]
		}
	}
	for a := range things {
		for b := range a {
			for c := range things {
				if c != a && c != b {
					f.cause(links[[2]int{a, b}], 1, links[[2]int{a, c}], links[[2]int{c, b}])
				}
			}
		}
	}
	return f
}

// alarm has many rare causes for its last variable.
func alarm(causes int) (*family, bkb.INode) {
	f := &family{}
	var all []bkb.INode
	for i := range causes {
		all = append(all, f.event(0.001*float64(1+i)/float64(causes)))
	}
	effect := f.event(0)
	for _, cause := range all {
		f.cause(effect, 0.8, cause)
	}
	return f, effect
}

func TestLargeCyclesAgreeWithEnumerator(t *testing.T) {
	for name, f := range map[string]*family{
		"contagion": contagion(8, 0.3, 0.2), "strong contagion": contagion(8, 0.05, 0.9),
		"closure": closure(4, 0.3), "town": town(3, 0.4, true),
	} {
		worlds := bkbtest.Worlds(&f.BKB)
		for _, over := range []int{2, 5, f.NumVariables()} {
			q := f.all(4)
			q.Over = q.Over[:over]
			task := newTask(t.Context(), Options{}, q.Top)
			task.methods.tabulate = 16
			if err := compare(must(task.answer(t.Context(), &f.BKB, q)), &f.BKB, worlds, q); err != nil {
				t.Errorf("%s, over %d variables: %v", name, over, err)
			}
		}
	}
}

func TestNobodySmokes(t *testing.T) {
	f := contagion(20, 0.3, 0.2)
	r := must(Worlds(t.Context(), &f.BKB, f.all(1), Options{}))
	if !r.Proven || len(r.Worlds[0].Derived) > 0 || !near(r.Worlds[0].LogJoint, 20*math.Log(0.7)) {
		t.Errorf("got %+v", r)
	}
}

func TestManyCausesOfOneEffect(t *testing.T) {
	const causes = 300
	f, effect := alarm(causes)
	q := f.all(3)
	q.Given = []bkb.INode{effect}
	r := must(Worlds(t.Context(), &f.BKB, q, Options{}))
	for i, w := range r.Worlds {
		if want := []bkb.INode{f.True(bkb.Variable(causes - 1 - i)), effect}; !slices.Equal(w.Derived, want) {
			t.Errorf("world %d has %v, want %v", i, w.Derived, want)
		}
	}
	if len(r.Worlds) != 3 || !r.Proven {
		t.Errorf("%d worlds, proven %v", len(r.Worlds), r.Proven)
	}
}

// Each event is a part. Losing the two closest costs less than losing the third.
func TestRunnersUpAcrossManyParts(t *testing.T) {
	f := &family{}
	var events []bkb.INode
	best := 0.0
	for i := range 5000 {
		p := cmp.Or(map[int]float64{700: 0.51, 30: 0.52, 4000: 0.6}[i], 0.8)
		events, best = append(events, f.event(p)), best+math.Log(p)
	}
	r := must(Worlds(t.Context(), &f.BKB, f.all(5), Options{}))
	for i, lost := range [][]int{{}, {700}, {30}, {30, 700}, {4000}} {
		want := slices.DeleteFunc(slices.Clone(events), func(e bkb.INode) bool { return slices.Contains(lost, int(f.Variable(e))) })
		if !slices.Equal(r.Worlds[i].Derived, want) {
			t.Errorf("world %d does not lack just %v", i, lost)
		}
	}
	if !r.Proven || !near(r.Worlds[0].LogJoint, best) {
		t.Errorf("proven %v with %v, want %v", r.Proven, r.Worlds[0].LogJoint, best)
	}
}

func TestCoresChangeNothing(t *testing.T) {
	f := ladders(300, false)
	one := must(Worlds(t.Context(), &f.BKB, f.all(20), Options{Options: update.Options{Workers: 1}}))
	if four := must(Worlds(t.Context(), &f.BKB, f.all(20), Options{Options: update.Options{Workers: 4}})); !reflect.DeepEqual(one, four) {
		t.Error("one worker and four rank differently")
	}
}

func TestTooLittleEffortIsUnproven(t *testing.T) {
	f := contagion(300, 0.1, 0.2)
	r := must(Worlds(t.Context(), &f.BKB, f.all(1), Options{Effort: 1e-3}))
	if w := r.Worlds[0]; r.Proven || !r.Exact || w.LogJoint > 300*math.Log(0.9)+1e-9 {
		t.Errorf("got %+v", r)
	}
}

// With little effort the hidden crossings are too many to sum first or to carry, so the engine weighs what is found.
func TestWideHiddenPart(t *testing.T) {
	f := town(15, 0.8, false)
	q := Query{Over: []bkb.Variable{224, 200, 120}, Top: 8}
	all := must(Worlds(t.Context(), &f.BKB, q, Options{}))
	q.Top = 2
	hasty := must(Worlds(t.Context(), &f.BKB, q, Options{Effort: 1e-9}))
	for _, w := range hasty.Worlds {
		if !slices.ContainsFunc(all.Worlds, func(v World) bool { return slices.Equal(v.Derived, w.Derived) && near(v.LogJoint, w.LogJoint) }) {
			t.Errorf("%+v is not among %+v", w, all.Worlds)
		}
	}
	if !all.Proven || hasty.Proven || !hasty.Exact {
		t.Errorf("got %+v with effort, and %+v without", all, hasty)
	}
}

func TestExactWeightReplacesEstimate(t *testing.T) {
	var b board
	b.reset(newRanker(t.Context(), nil), nil, request{top: 1, least: math.Inf(-1)}, 0)
	b.add(outcome{"a", -1, true})
	b.add(outcome{"b", -2, false})
	if l := b.list(true); l.proven || l.exact {
		t.Errorf("an estimate leads %+v", l)
	}
	b.add(outcome{"a", -3, false})
	if l := b.list(true); !l.proven || !l.exact || l.outcomes[0].holds != "b" || b.floor.Level() != -2 {
		t.Errorf("got %+v above %v", l, b.floor.Level())
	}
}

func TestInconsistentPart(t *testing.T) {
	f := &family{}
	fine, broken := f.event(0.7), f.event(1)
	f.cause(bkb.Contradiction, 1, broken)
	r := must(Worlds(t.Context(), &f.BKB, Query{Over: []bkb.Variable{f.Variable(fine)}}, Options{}))
	if len(r.Inconsistent) != 1 || !near(r.Worlds[0].Probability, 0.7) {
		t.Errorf("beside it: %+v", r)
	}
	for _, q := range []Query{f.all(1), {Over: []bkb.Variable{f.Variable(fine)}, Given: []bkb.INode{broken}}} {
		if _, err := Worlds(t.Context(), &f.BKB, q, Options{}); !errors.Is(err, update.ErrUndefined) {
			t.Errorf("%+v: %v", q, err)
		}
	}
}

func TestMalformedQueries(t *testing.T) {
	f := ladders(1, false)
	for _, q := range []Query{{Top: -1}, {Top: MaxTop + 1}, {Over: []bkb.Variable{-1}}, {Over: []bkb.Variable{15}}, {Given: []bkb.INode{30}}} {
		if _, err := Worlds(t.Context(), &f.BKB, q, Options{}); err == nil {
			t.Errorf("%+v was answered", q)
		}
	}
}

func TestListTooLongForMemory(t *testing.T) {
	f := ladders(10, false)
	if _, err := Worlds(t.Context(), &f.BKB, f.all(MaxTop), Options{Options: update.Options{Memory: 1 << 20}}); err == nil {
		t.Error("a million worlds fit in a megabyte")
	}
}

func BenchmarkFamilies(b *testing.B) {
	for _, each := range []struct {
		name  string
		build func() *family
		over  func(all []bkb.Variable) []bkb.Variable
	}{
		{"ladders100000", func() *family { return ladders(100_000, false) }, nil},
		{"axiom10000", func() *family { return ladders(10_000, true) }, nil},
		{"hiddenAxiom10000", func() *family { return ladders(10_000, true) }, func(all []bkb.Variable) []bkb.Variable { return all[1:] }},
		{"contagion12", func() *family { return contagion(12, 0.3, 0.2) }, nil},
		{"contagion20", func() *family { return contagion(20, 0.3, 0.2) }, nil},
		{"contagion1000", func() *family { return contagion(1000, 0.3, 0.2) }, nil},
		{"town18", func() *family { return town(18, 0.7, false) }, nil},
		{"town18crossings", func() *family { return town(18, 0.7, false) }, func(all []bkb.Variable) []bkb.Variable { return all[:18*18] }},
		{"town100", func() *family { return town(100, 0.7, false) }, nil},
		{"twoWay8", func() *family { return town(8, 0.7, true) }, nil},
		{"twoWay8closed", func() *family { return town(8, 0.4, true) }, nil},
		{"closure6", func() *family { return closure(6, 0.1) }, nil},
	} {
		b.Run(each.name, func(b *testing.B) {
			f := each.build()
			q := f.all(5)
			if each.over != nil {
				q.Over = each.over(q.Over)
			}
			var r *Ranking
			for b.Loop() {
				r = must(Worlds(b.Context(), &f.BKB, q, Options{}))
			}
			b.ReportMetric(float64(bit(r.Proven)), "proven")
			b.ReportMetric(r.Worlds[0].LogJoint, "best")
			b.ReportMetric(float64(len(r.Worlds)), "worlds")
		})
	}
}
