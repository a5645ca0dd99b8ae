package bkb_test

import (
	"context"
	"fmt"
	"log"

	"github.com/bko/bko/bkb"
)

func ExampleBKB_Validate() {
	var kb bkb.BKB
	flu, cold, fever := kb.AddBoolean("Flu"), kb.AddBoolean("Cold"), kb.AddBoolean("Fever")
	kb.AddSNode(bkb.SNode{Head: kb.True(fever), Weight: 0.9, Tail: []bkb.INode{kb.True(flu)}})
	kb.AddSNode(bkb.SNode{Head: kb.True(fever), Weight: 0.2, Tail: []bkb.INode{kb.True(cold)}})

	violations, err := kb.Validate(context.Background())
	if err != nil {
		log.Fatal(err)
	}
	for _, v := range violations {
		fmt.Printf("%s: %v: S-nodes %v\n", kb.Name(v.Variable), v.Kind, v.SNodes)
	}
	// Output: Fever: rules for one state can apply together: S-nodes [0 1]
}

func ExampleBKB_Overfull() {
	var kb bkb.BKB
	season, sky := kb.AddVariable("Season", "dry", "wet"), kb.AddVariable("Sky", "blue", "grey")
	dry, wet := []bkb.INode{kb.INode(season, 0)}, []bkb.INode{kb.INode(season, 1)}
	blue, grey := kb.INode(sky, 0), kb.INode(sky, 1)
	kb.AddSNode(bkb.SNode{Head: blue, Weight: 0.8, Tail: dry})
	kb.AddSNode(bkb.SNode{Head: grey, Weight: 0.7, Tail: wet})
	kb.AddSNode(bkb.SNode{Head: grey, Weight: 0.3})

	violations, err := kb.Overfull(context.Background())
	if err != nil {
		log.Fatal(err)
	}
	for _, v := range violations {
		fmt.Printf("%s: %v: S-nodes %v\n", kb.Name(v.Variable), v.Kind, v.SNodes)
	}
	// Output: Sky: shares can sum above 1: S-nodes [0 2]
}
