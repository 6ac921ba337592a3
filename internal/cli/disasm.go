package cli

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/whet/whet/internal/profile/inspect"
	"github.com/whet/whet/internal/profile/prof"
	"github.com/whet/whet/internal/report/render"
)

func (a *app) disasmCommand() *cobra.Command {
	var j reportJob
	report := functionReport[inspect.Routine]{find: disassemble, render: render.Routines}
	cmd := &cobra.Command{
		Use:   "disasm [flags] REGEXP [SRC...]",
		Short: "Show the machine code of functions, with the cost of each instruction",
		Long: `Show the machine code of each function that matches, beside its source. For one
that was inlined, show the functions that hold it. The binary is the one that
the profile names, or one given among the sources or with --binary.

` + sourcesHelp,
		Example: "  whet disasm 'Parse$' ./parser\n  whet disasm Parse ./server cpu.pprof",
		RunE:    func(cmd *cobra.Command, args []string) error { return report.run(a, &j, cmd, args) },
	}
	cmd.Flags().BoolVar(&j.fit.Whole, "whole", false, "show all of a long function, and not only what is near a cost")
	j.addCodeFlags(cmd)
	j.addFlags(cmd, "functions")
	return cmd
}

func disassemble(
	_ context.Context, s *inspect.Subject, view *prof.View, match func(string) bool, o *inspect.Overview,
) ([]inspect.Routine, error) {
	code, err := s.Disassemble(view, match)
	o.Notes = append(o.Notes, code.Notes...)
	return code.Routines, err
}
