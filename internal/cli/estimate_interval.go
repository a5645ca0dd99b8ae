package cli

import (
	"fmt"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/bko/bko/reasoner"
)

// intervalFlags adds --interval, which may be given a number of draws.
func intervalFlags(command *cobra.Command, draws *int) {
	flag := command.Flags().VarPF((*drawCount)(draws), "interval", "",
		"add the 95% credible interval that probabilities written as counts (4 of 5) leave, from so many draws")
	flag.NoOptDefVal = strconv.Itoa(reasoner.UsualDraws)
}

type drawCount int

func (*drawCount) Type() string { return "DRAWS" }

func (d *drawCount) String() string { return strconv.Itoa(int(*d)) }

func (d *drawCount) Set(text string) error {
	draws, err := strconv.Atoi(text)
	if err != nil || draws < reasoner.MinDraws || draws > reasoner.MaxDraws {
		return fmt.Errorf("write --interval alone, or with a number of draws from %d to %d", reasoner.MinDraws, reasoner.MaxDraws)
	}
	*d = drawCount(draws)
	return nil
}
