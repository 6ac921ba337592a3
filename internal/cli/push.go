package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/whet/whet/internal/profile/prof"
	"github.com/whet/whet/internal/report/doc"
	"github.com/whet/whet/internal/report/render"
	"github.com/whet/whet/internal/server/collect"
	"github.com/whet/whet/internal/server/store"
)

type pushJob struct {
	collect.Push
	json bool

	version, start, tokenFile string
	labels                    []string
	work                      int64
}

// A pushed is what became of one file.
type pushed struct {
	File   string `json:"file"`
	Result string `json:"result"` // "stored", "duplicate" or "failed"
	Error  string `json:"error,omitempty"`

	LeftOut []string `json:"left_out,omitempty"`
	Folded  []string `json:"folded,omitempty"`
}

func (a *app) pushCommand() *cobra.Command {
	var j pushJob
	cmd := &cobra.Command{
		Use:   "push --service NAME [flags] FILE...",
		Short: "Send profiles to whet serve",
		Long: `Store each profile on a server, at the time that it was taken. A FILE can also be
- for standard input, or a /debug/pprof URL. Pushing a file again changes nothing.
The token, if the server needs one, is read from WHET_INGEST_TOKEN.`,
		Example: `  whet push --service shop --version 4 cpu.pprof
  whet push --server https://whet.example.com --service shop --label zone=a *.pprof`,
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) == 0 {
				return errors.New("name a profile to push; see `whet push --help`")
			}
			if err := j.parse(cmd); err != nil {
				return err
			}
			return a.push(cmd.Context(), &j, args)
		},
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.StringVar(&j.Server, "server", "",
		"the `URL` of whet serve (default $WHET_SERVER, or else http://"+defaultServer+")")
	flags.StringVar(&j.Service, "service", "", "the `name` of what was profiled")
	flags.StringVar(&j.version, "version", "", "its `version`")
	flags.StringArrayVar(&j.labels, "label", nil, "a label, as `KEY=VALUE`; may be repeated")
	flags.StringVar(&j.Instance, "instance", "", "the `name` of the process")
	flags.StringVar((*string)(&j.Kind), "kind", "", "say that a profile of waits is of this `kind`: mutex or block")
	flags.StringVar(&j.start, "time", "", "store it at this `time`, in RFC 3339 or as now (default: the profile's own)")
	flags.DurationVar(&j.Duration, "duration", 0,
		"with --time, the `length` of time that it covers (default: the profile's own)")
	flags.Int64Var(&j.work, "work", 0, "the `count` of requests that were served in each profile")
	flags.StringVar(&j.tokenFile, "token-file", "", "read the ingest token from `file`")
	flags.BoolVar(&j.json, "json", false, "print one JSON object")
	return cmd
}

func (j *pushJob) parse(cmd *cobra.Command) error {
	if j.Service == "" {
		return errors.New("say what was profiled, with --service NAME")
	}
	j.Server = cmp.Or(j.Server, os.Getenv("WHET_SERVER"), defaultServer)
	j.Labels = map[string]string{}
	for _, label := range j.labels {
		key, value, ok := strings.Cut(label, "=")
		if !ok {
			return fmt.Errorf("--label %q is not KEY=VALUE", label)
		}
		j.Labels[key] = value
	}
	j.Labels[store.VersionLabel] = cmp.Or(j.version, j.Labels[store.VersionLabel])
	if cmd.Flags().Changed("work") {
		j.Work = &j.work
	}
	tokens, err := readTokens(j.tokenFile, "WHET_INGEST_TOKEN")
	if err != nil {
		return fmt.Errorf("--token-file: %w", err)
	}
	j.Token = cmp.Or(tokens...)
	if err := j.parseTime(); err != nil {
		return err
	}
	return j.Check()
}

func (j *pushJob) parseTime() (err error) {
	lacksStart := j.Duration > 0 && j.start == ""
	switch {
	case j.Duration < 0 || lacksStart:
		return errors.New("--duration must be positive, and needs --time")
	case j.start == "now":
		j.Start = time.Now().Add(-j.Duration)
	case j.start != "":
		if j.Start, err = time.Parse(time.RFC3339, j.start); err != nil {
			return fmt.Errorf("--time %q is neither now nor a time such as 2030-01-02T15:04:05Z", j.start)
		}
	}
	return nil
}

// push goes on past a bad file, but not past a fault of the server.
func (a *app) push(ctx context.Context, j *pushJob, sources []string) error {
	var results []pushed
	var errs []error
	for _, src := range sources {
		receipt, err := j.Send(ctx, src, a.stdin)
		result := pushed{File: prof.Name(src), Result: "duplicate", LeftOut: receipt.LeftOut, Folded: receipt.Folded}
		if err != nil {
			result.Result, result.Error = "failed", err.Error()
		} else if !receipt.Duplicate {
			result.Result = "stored"
		}
		results, errs = append(results, result), append(errs, err)
		if errors.Is(err, collect.ErrServer) || ctx.Err() != nil {
			break
		}
	}
	return errors.Join(append(errs, a.reportPushed(results, j.json))...)
}

// remarks says what of a profile the server did not keep.
func (r pushed) remarks() (text string) {
	if len(r.LeftOut) > 0 {
		text += "; left out " + strings.Join(r.LeftOut, " and ") + ", as the file has only their changes"
	}
	if len(r.Folded) > 0 {
		text += "; too many values of " + strings.Join(r.Folded, " and ") +
			", so their costs are under " + prof.FoldedLabel
	}
	return text
}

func (a *app) reportPushed(results []pushed, asJSON bool) error {
	if asJSON {
		return render.JSON(a.stdout, map[string][]pushed{"profiles": results})
	}
	words := map[string]string{"stored": "stored", "duplicate": "already stored"}
	for _, r := range slices.DeleteFunc(results, func(r pushed) bool { return r.Error != "" }) {
		file, remarks := doc.Printable(r.File), doc.Printable(r.remarks())
		if _, err := fmt.Fprintf(a.stdout, "%s: %s%s\n", file, words[r.Result], remarks); err != nil {
			return err
		}
	}
	return nil
}
