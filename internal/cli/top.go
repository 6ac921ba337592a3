package cli

import (
	"cmp"
	"errors"
	"strings"

	"github.com/spf13/cobra"

	"github.com/whet/whet/internal/profile/inspect"
	"github.com/whet/whet/internal/profile/prof"
	"github.com/whet/whet/internal/report/doc"
	"github.com/whet/whet/internal/report/render"
)

type topJob struct {
	reportJob
	order string
}

// A topResult is the table of a whole set, and for packages that of each benchmark.
type topResult struct {
	inspect.Report[prof.Row]
	By         string                     `json:"by"`
	Benchmarks []inspect.Report[prof.Row] `json:"benchmarks,omitempty"`
}

func (a *app) topCommand() *cobra.Command {
	var j topJob
	cmd := &cobra.Command{
		Use:   "top [flags] [SRC...]",
		Short: "Rank the functions, lines, files or packages of a profile",
		Long: `Rank what a profile measured. Self is the cost of a function's own code, and
total adds all that it calls.

` + sourcesHelp,
		Example: `  whet top cpu.pprof
  whet top --seconds 10 localhost:6060
  whet top --sample alloc_space --by line --base main ./parser`,
		RunE: func(cmd *cobra.Command, args []string) error {
			if err := j.parse(cmd, args, 0); err != nil {
				return err
			}
			if j.order != "self" && j.order != "total" {
				return errors.New("--sort takes self or total")
			}
			j.req.NoLines = !strings.HasPrefix(j.query.By, prof.ByLine)
			result, err := inspecting(cmd.Context(), a, &j.profileJob, j.rank)
			if err != nil {
				return err
			}
			if j.json {
				return render.JSON(a.stdout, result)
			}
			if result.Benchmarks == nil {
				result.Benchmarks = append(result.Benchmarks, result.Report)
			}
			ranking := render.Ranking{By: result.By, ByTotal: j.order == "total"}
			return doc.Terminal(a.styledOut, j.fit.Width, render.Top(result.Benchmarks, ranking, j.fit))
		},
	}
	cmd.Flags().StringVar(&j.order, "sort", "self", "rank by this `cost`: self or total")
	cmd.Flags().StringVar(&j.query.By, "by", prof.ByFunction,
		"the `unit` of a row: function, line, file, package or label")
	addPprofSwitch(cmd, "cum", &j.order, "total")
	addPprofSwitch(cmd, "flat", &j.order, "self")
	for _, by := range []string{"functions", "lines", "files"} {
		addPprofSwitch(cmd, by, &j.query.By, by)
	}
	j.addFlags(cmd, "rows")
	return cmd
}

func (j *topJob) rank(set *inspect.Set) (result topResult, err error) {
	result.By = cmp.Or(strings.TrimSuffix(j.query.By, "s"), prof.ByFunction)
	whole, err := set.Whole()
	if err != nil {
		return result, err
	}
	if result.Report, err = j.table(whole); err != nil || whole == set.Subjects[0] {
		return result, err
	}
	for _, subject := range set.Subjects {
		table, err := j.table(subject)
		if err != nil {
			return result, err
		}
		result.Benchmarks = append(result.Benchmarks, table)
	}
	return result, nil
}

func (j *topJob) table(subject *inspect.Subject) (table inspect.Report[prof.Row], err error) {
	view, err := subject.View(j.query)
	if err != nil {
		return table, err
	}
	table.Overview, table.Functions = subject.Overview(view, j.query), view.Top().Functions
	if j.order == "total" {
		prof.SortRows(table.Functions, true)
	}
	return table, nil
}
