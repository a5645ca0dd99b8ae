package cli

import (
	"context"
	"io"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/bko/bko/parser/save"
	"github.com/bko/bko/picture"
	"github.com/bko/bko/reasoner"
)

func (a *app) drawCommand() *cobra.Command {
	var (
		query     reasoner.DrawQuery
		questions []string
		out       string
		asDOT     bool
	)
	command := &cobra.Command{
		Use:   "draw FILE... [-q STATEMENT] -o OUT.svg",
		Short: "Draw the model's Bayesian Knowledge Base, or what bears on a question",
		Long: `Draw the model's Bayesian Knowledge Base: statements are boxes shaded by their
probability, and rules are weighted dots. With a question, draw only what bears
on it, and mark its best derivation. A large model is cut down to what can be
read, and the picture says so. SVG needs no other program; DOT is for Graphviz.`,
		Example: `  bko draw examples/pets.bko -o pets.svg
  bko draw examples/clinic.bko -q "bob in Flu" --given "bob in Fever" -o flu.svg
  bko draw network.bif --limit 100 -o network.dot`,
		PreRunE: func(*cobra.Command, []string) (err error) {
			if len(questions) > 1 {
				return usagef("a picture has one question; join statements with commas, or use a pattern")
			}
			if query.Question = strings.Join(questions, ""); query.Limit < 1 || query.Limit > reasoner.MaxBoxes {
				return usagef("--limit must be from 1 to %d", reasoner.MaxBoxes)
			}
			asDOT, err = wantsDOT(out, asDOT)
			return err
		},
		RunE: a.modelJob(func(ctx context.Context, model *reasoner.Model) error {
			if err := protectInputs(out, model.Ontology().Files); err != nil {
				return err
			}
			drawing, err := model.Draw(ctx, query)
			if err != nil {
				return err
			}
			a.output.Notices(drawing.Notes...)
			return a.savePicture(ctx, out, drawing, asDOT)
		}),
	}
	flags := command.Flags()
	flags.StringArrayVarP(&questions, "question", "q", nil, "draw only what bears on a `STATEMENT`, or on the answers to a pattern")
	evidenceFlags(command, &query.Evidence)
	flags.StringVarP(&out, "output", "o", "", "write to `OUT`, which ends in .svg or .dot, or is - for standard output")
	flags.BoolVar(&asDOT, "dot", false, "write DOT where the name of the output does not say, as with -o -")
	flags.IntVar(&query.Limit, "limit", reasoner.UsualBoxes, "draw at most `N` statements")
	return command
}

// wantsDOT tells the format from the name of the output, or else from --dot.
func wantsDOT(path string, flag bool) (bool, error) {
	switch extension := filepath.Ext(strings.TrimSuffix(strings.ToLower(path), ".gz")); {
	case path == "":
		return false, usagef("name the picture with -o, such as -o model.svg, or -o - for standard output")
	case extension == ".dot" || extension == ".gv":
		return true, nil
	case extension == ".svg" && flag:
		return false, usagef("--dot writes DOT, but %s is named as SVG", path)
	case extension == ".svg" || extension == "" || flag:
		return flag, nil
	}
	return false, usagef("cannot tell how to write %s; a picture is .svg or .dot, and rsvg-convert or a browser turns SVG into PNG or PDF", path)
}

func (a *app) savePicture(ctx context.Context, path string, drawing *picture.Picture, asDOT bool) error {
	write := func(w io.Writer) error {
		if asDOT {
			return drawing.WriteDOT(w)
		}
		return drawing.WriteSVG(w)
	}
	if path == "-" {
		return write(a.output.Results)
	}
	return save.Atomic(ctx, path, write)
}
