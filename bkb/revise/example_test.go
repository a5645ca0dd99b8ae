package revise_test

import (
	"context"
	"fmt"
	"log"

	"github.com/bko/bko/bkb"
	"github.com/bko/bko/bkb/revise"
)

func ExampleWorlds() {
	var kb bkb.BKB
	rain, sprinkler, wet := kb.AddBoolean("rain"), kb.AddBoolean("sprinkler"), kb.AddBoolean("wet")
	kb.AddSNode(bkb.SNode{Head: kb.True(rain), Weight: 0.2})
	kb.AddSNode(bkb.SNode{Head: kb.True(sprinkler), Weight: 0.5})
	kb.AddSNode(bkb.SNode{Head: kb.True(wet), Weight: 0.9, Tail: []bkb.INode{kb.True(rain)}})
	kb.AddSNode(bkb.SNode{Head: kb.True(wet), Weight: 0.6, Tail: []bkb.INode{kb.True(sprinkler)}})

	why := revise.Query{Given: []bkb.INode{kb.True(wet)}, Over: []bkb.Variable{rain, sprinkler}, Top: 5}
	ranking, err := revise.Worlds(context.Background(), &kb, why, revise.Options{})
	if err != nil {
		log.Fatal(err)
	}
	for _, world := range ranking.Worlds {
		fmt.Printf("%.3f", world.Probability)
		for _, node := range world.Derived {
			fmt.Print(" ", kb.Name(kb.Variable(node)))
		}
		fmt.Println()
	}
	// Output:
	// 0.563 sprinkler
	// 0.225 rain sprinkler
	// 0.211 rain
}
