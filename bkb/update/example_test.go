package update_test

import (
	"context"
	"fmt"
	"log"
	"math"

	"github.com/bko/bko/bkb"
	"github.com/bko/bko/bkb/update"
)

func ExampleEngine_Beliefs() {
	var kb bkb.BKB
	flu, cold, fever := kb.True(kb.AddBoolean("flu")), kb.True(kb.AddBoolean("cold")), kb.True(kb.AddBoolean("fever"))
	kb.AddSNode(bkb.SNode{Head: flu, Weight: 0.1})
	kb.AddSNode(bkb.SNode{Head: cold, Weight: 0.3})
	kb.AddSNode(bkb.SNode{Head: fever, Weight: 0.9, Tail: []bkb.INode{flu}})
	kb.AddSNode(bkb.SNode{Head: fever, Weight: 0.2, Tail: []bkb.INode{cold}})

	query := update.Query{Targets: []bkb.INode{flu}, Given: []bkb.INode{fever}}
	result, err := update.NewEngine().Beliefs(context.Background(), &kb, query, update.Options{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("P(flu | fever) = %.4f, P(fever) = %.4f\n", result.Beliefs[0].P, math.Exp(result.LogEvidence))
	// Output: P(flu | fever) = 0.6266, P(fever) = 0.1446
}
