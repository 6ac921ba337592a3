package cli

import (
	_ "embed"
	"io"

	"github.com/spf13/cobra"

	"github.com/whet/whet/internal/report/render"
)

// guide is in the Agent Skills format, whose name must be that of the folder that it is saved in.
//
//go:embed SKILL.md
var guide string

func (a *app) guideCommand() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:     "guide",
		Aliases: []string{"skill"},
		Short:   "Print a one-page guide for coding agents, as a SKILL.md",
		Long: `Print the loop of explain, edit and judge as a skill: Markdown with a name and a
description at its top. Save it as SKILL.md in a folder named whet, where your
agent looks for skills.`,
		Example: "  mkdir -p .agents/skills/whet && whet guide > .agents/skills/whet/SKILL.md",
		Args:    cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			if asJSON {
				return render.JSON(a.stdout, map[string]string{"guide": guide})
			}
			_, err := io.WriteString(a.stdout, guide)
			return err
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print one JSON object")
	return cmd
}
