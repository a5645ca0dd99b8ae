package reasoner_test

import (
	"context"
	"fmt"
	"log"

	"github.com/bko/bko/reasoner"
)

func Example() {
	ctx := context.Background()
	model, err := reasoner.Parse(ctx, "pets.bko", `
		P(rex in Dog) = 0.7
		P(?x in Pet | ?x in Dog) = 0.8
		Dog disjointWith Cat`, reasoner.Options{})
	if err != nil {
		log.Fatal(err)
	}
	result, err := model.Query(ctx, reasoner.Query{Questions: []string{"rex in Pet", "rex in Cat"}})
	if err != nil {
		log.Fatal(err)
	}
	for _, a := range result.Answers {
		fmt.Printf("%s: true %.2f, false %.2f, unknown %.2f\n", a.Statement, a.True, a.False, a.Unknown)
	}
	// Output:
	// rex in Pet: true 0.56, false 0.00, unknown 0.44
	// rex in Cat: true 0.00, false 0.70, unknown 0.30
}

func ExampleModel_Revise() {
	ctx := context.Background()
	model, err := reasoner.Load(ctx, []string{"../examples/clinic.bko"}, reasoner.Options{})
	if err != nil {
		log.Fatal(err)
	}
	ranking, err := model.Revise(ctx, reasoner.Revision{
		Evidence: reasoner.Evidence{Given: []string{"bob in Fever"}},
		Over:     []string{"bob in Flu", "bob in Cold"},
		Top:      2,
	})
	if err != nil {
		log.Fatal(err)
	}
	for _, world := range ranking.Worlds {
		for _, value := range world.Values {
			if !value.Unknown {
				fmt.Printf("%s alone: %.3f\n", value.Text, world.Probability)
			}
		}
	}
	// Output:
	// bob in Flu alone: 0.436
	// bob in Cold alone: 0.373
}

func ExampleModel_Explain() {
	ctx := context.Background()
	model, err := reasoner.Load(ctx, []string{"../examples/pets.bko"}, reasoner.Options{})
	if err != nil {
		log.Fatal(err)
	}
	explanation, err := model.Explain(ctx, reasoner.ExplainQuery{Question: "rex in Pet"})
	if err != nil {
		log.Fatal(err)
	}
	for _, step := range explanation.Steps {
		fmt.Printf("%s, by line %d\n", step.Statement, step.Rules[0].Line)
	}
	// Output:
	// rex in Dog, by line 14
	// rex in Pet, by line 9
}

func ExampleFuse() {
	ctx := context.Background()
	fused, err := reasoner.Fuse(ctx, []reasoner.SourceFile{
		{Path: "../examples/fusion/vet.bko", Reliability: 3},
		{Path: "../examples/fusion/owner.bko", Reliability: 1},
	}, nil, "fused.bko", reasoner.Options{})
	if err != nil {
		log.Fatal(err)
	}
	result, err := fused.Query(ctx, reasoner.Query{Questions: []string{"tom in Cat"}})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%.2f\n", result.Answers[0].True)
	// Output: 0.75
}
