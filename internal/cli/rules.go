package cli

import (
	"github.com/spf13/cobra"

	"github.com/whet/whet/internal/report/render"
	"github.com/whet/whet/internal/rewrite/rules"
)

func (a *app) rulesCommand() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "rules [flags] [names]",
		Short: "List the rewrites that fix can try, or show one with its example",
		Long: `List the rules of whet fix. With names, show each one's example and preconditions.

A //whet:ignore comment on a line, above a statement or in a function's doc
comment keeps every rule off that code. Rule names after it narrow it to those.`,
		Example: "  whet rules\n  whet rules hoist-regexp",
		RunE: func(_ *cobra.Command, names []string) error {
			chosen, err := rulesNamed(names)
			switch {
			case err != nil:
				return err
			case asJSON:
				return render.JSON(a.stdout, map[string]any{"rules": chosen})
			case len(names) == 0:
				return a.show(render.RuleList(chosen))
			}
			return a.show(render.RuleManuals(chosen))
		},
	}
	for _, rule := range rules.All() {
		cmd.ValidArgs = append(cmd.ValidArgs, cobra.CompletionWithDesc(rule.Name, rule.Summary))
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print one JSON object")
	return cmd
}

// rulesNamed returns every rule if there is no name.
func rulesNamed(names []string) (chosen []*rules.Rule, err error) {
	if len(names) == 0 {
		return rules.All(), nil
	}
	for _, name := range names {
		rule, err := rules.Named(name)
		if err != nil {
			return nil, err
		}
		chosen = append(chosen, rule)
	}
	return chosen, nil
}
