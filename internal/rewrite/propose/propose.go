package propose

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/whet/whet/internal/gocode/workspace"
	"github.com/whet/whet/internal/measure/bench"
	"github.com/whet/whet/internal/rewrite/fix"
	"github.com/whet/whet/internal/verify/judge"
)

// The defaults bound a run that has no deadline.
const (
	DefaultSpots = 3
	// DefaultTries leaves a few tries to learn from a rejection, after one that is wasted.
	DefaultTries = 4
	// DefaultTimeout is long enough for an agent to read, edit and test.
	DefaultTimeout = 10 * time.Minute
)

// Options say whom to ask for proposals, and how often.
type Options struct {
	Command string // for the shell; with "", only the rules run
	Spots   int
	Tries   int // for each spot
	// Timeout is for one run of the command. With 0 it is [DefaultTimeout], or less if a deadline is near.
	Timeout time.Duration
	// Judge is also how the rules are measured.
	Judge judge.Options
}

// Run is [fix.Run], followed by the command's proposals. It changes nothing of the user's.
func Run(ctx context.Context, ws *workspace.Workspace, req fix.Request, opts Options) (*Result, error) {
	if opts.Command == "" {
		rules, err := fix.Run(ctx, ws, req, opts.Judge.Bench)
		return &Result{Result: rules}, err
	}
	snapshot, err := ws.Snapshot(ctx)
	if err != nil {
		return nil, err
	}
	if name := snapshot.MissingProgram(ctx, opts.Command); name != "" {
		return nil, missingProgram(name)
	}
	schedule := &schedule{deadline: req.Deadline, timeout: opts.Timeout}
	p := newScratchProject(ws, snapshot, req, opts)
	req.Deadline = schedule.forRules()
	rules, err := fix.Run(ctx, ws, req, opts.Judge.Bench)
	if errors.Is(err, fix.ErrNoTime) {
		rules, err = unstarted(), nil // the command's share may yet be enough
	}
	if err != nil {
		return nil, err
	}
	s := &search{
		Options: opts, project: p, schedule: schedule, rules: rules,
		here: workspace.Location{Dir: ws.Dir, Root: ws.PatchRoot()},
	}
	return s.run(ctx)
}

func missingProgram(name string) error {
	if strings.Contains(name, "/") {
		return fmt.Errorf("--with: %s is not an executable file; the command runs in a copy of the project, "+
			"so name a program outside it by its absolute path", name)
	}
	return fmt.Errorf("--with: there is no command %s; install it or give its path, as in ./%[1]s", name)
}

// unstarted is the result of rules that had no time.
func unstarted() *fix.Result {
	return &fix.Result{
		Kept: []fix.Rewrite{}, Rejected: []fix.Rewrite{}, Comparisons: []bench.Comparison{}, TimedOut: true,
		Notes: []bench.Note{{Message: "the rules' share of --total ran out before they tried anything", Fix: "allow more time"}},
	}
}
