package cli

import "github.com/spf13/cobra"

func (a *app) drawCommand() *cobra.Command { return &cobra.Command{Use: "draw", Hidden: true} }
