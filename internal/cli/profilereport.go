package cli

import (
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/whet/whet/internal/profile/inspect"
	"github.com/whet/whet/internal/profile/prof"
	"github.com/whet/whet/internal/report/doc"
	"github.com/whet/whet/internal/report/render"
)

// A reportJob is a profileJob whose result goes to the terminal.
type reportJob struct {
	profileJob
	fit render.Fit
}

func (j *reportJob) addFlags(cmd *cobra.Command, what string) {
	cmd.Flags().IntVarP(&j.fit.Limit, "limit", "n", 20, "show at most `n` "+what+", or with 0 all; --json has all")
	j.profileJob.addFlags(cmd)
}

func (j *reportJob) parse(cmd *cobra.Command, args []string, skip int) error {
	if j.fit.Limit < 0 {
		return errors.New("--limit must not be negative; 0 shows all")
	}
	if isTerminal(cmd.OutOrStdout()) {
		j.fit.Width = terminalWidth(cmd.OutOrStdout())
	}
	return j.profileJob.parse(cmd, args, skip)
}

// A functionReport is the work of a command that takes REGEXP SRC...
type functionReport[T any] struct {
	// find may add notes to the overview.
	find func(
		context.Context, *inspect.Subject, *prof.View, func(function string) bool, *inspect.Overview,
	) ([]T, error)
	render func([]inspect.Report[T], render.Fit) doc.Report
}

func (f functionReport[T]) run(a *app, j *reportJob, cmd *cobra.Command, args []string) error {
	if err := j.parse(cmd, args, 1); err != nil {
		return err
	}
	info, err := os.Stat(args[0])
	isFile := err == nil && info.Mode().IsRegular()
	isProfile := isFile || prof.IsURL(args[0])
	if isProfile && len(j.req.Sources) == 0 {
		return fmt.Errorf("give a regular expression for the functions before the profile, as in `%s Parse %s`",
			cmd.CommandPath(), prof.Name(args[0]))
	}
	pattern, err := prof.NewPattern(args[0])
	if err != nil {
		return err
	}
	reports, err := inspecting(cmd.Context(), a, &j.profileJob, func(set *inspect.Set) ([]inspect.Report[T], error) {
		reports, err := f.gather(cmd.Context(), set, j.query, pattern)
		if err == nil && len(reports) == 0 {
			err = noMatch(set, args[0], j.query)
		}
		return reports, err
	})
	if err != nil {
		return err
	}
	if j.json {
		return render.JSON(a.stdout, map[string]any{"profiles": reports})
	}
	return doc.Terminal(a.styledOut, j.fit.Width, f.render(reports, j.fit))
}

// gather leaves out the subjects in which nothing matches.
func (f functionReport[T]) gather(
	ctx context.Context, set *inspect.Set, q prof.Query, pattern *prof.Pattern,
) (reports []inspect.Report[T], err error) {
	for _, subject := range set.Subjects {
		view, err := subject.View(q)
		if err != nil {
			return nil, err
		}
		report := inspect.Report[T]{Overview: subject.Overview(view, q)}
		if report.Functions, err = f.find(ctx, subject, view, pattern.Match, &report.Overview); err != nil {
			return nil, err
		}
		if len(report.Functions) > 0 {
			reports = append(reports, report)
		}
	}
	return reports, nil
}

func noMatch(set *inspect.Set, pattern string, q prof.Query) error {
	whole, err := set.Whole()
	if err != nil {
		return err
	}
	return whole.NoMatch(pattern, q)
}
