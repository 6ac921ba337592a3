package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"os"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"time"

	"github.com/spf13/cobra"

	"github.com/whet/whet/internal/base/unit"
	"github.com/whet/whet/internal/profile/inspect"
	"github.com/whet/whet/internal/profile/prof"
	"github.com/whet/whet/internal/report/doc"
	"github.com/whet/whet/internal/report/render"
	"github.com/whet/whet/internal/server/collect"
	"github.com/whet/whet/internal/server/store"
	"github.com/whet/whet/internal/server/web"
)

const (
	defaultServer = prof.DefaultServer
	// serverMemory makes the collector work harder before memory passes 300 MB.
	serverMemory = 208 << 20
	day          = 24 * time.Hour
)

type serveJob struct {
	access
	opts    collect.Options
	data    string
	sources []string
	library *inspect.Library
	json    bool

	retentionFlag string
	retention     *time.Duration // nil keeps the store's
	targets       []string
}

func (a *app) serveCommand() *cobra.Command {
	var j serveJob
	cmd := &cobra.Command{
		Use:   "serve [flags]",
		Short: "Collect profiles from running services, and keep them",
		Long: `Run a continuous profiling server. Profiles come from whet's agent, from
Pyroscope's clients, from --scrape, and from whet push.

On loopback it needs no token. Any other address needs two: WHET_INGEST_TOKEN
for uploads and WHET_READ_TOKEN for reading, or files that hold them.`,
		Example: `  whet serve
  whet serve --scrape 'shop{version=4}=localhost:6060'
  whet serve --listen :4040 --data postgres://db/whet --tls-cert cert.pem --tls-key key.pem`,
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) > 0 { // One may hold a password, so none is quoted.
				return errors.New("serve takes only flags, such as --data and --scrape; see `whet serve --help`")
			}
			if err := j.parse(); err != nil {
				return err
			}
			return a.serve(cmd.Context(), &j)
		},
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.StringVar(&j.data, "data", "",
		"keep profiles in this `folder`, or at a postgres:// URL (default $WHET_DATA, or else in your home folder)")
	flags.StringVar(&j.retentionFlag, "retention", "",
		"keep profiles for this `time`, such as 7d or 12h; 0 is for ever (default the last one given, or 30d)")
	flags.StringArrayVar(&j.targets, "scrape", nil,
		"profile a `target` that serves net/http/pprof: [SERVICE[{KEY=VALUE,...}]=]ADDRESS; may be repeated")
	flags.DurationVar(&j.opts.Period, "period", time.Minute, "give each deployment one turn in this `time`")
	flags.DurationVar(&j.opts.Duration, "duration", 0,
		"profile for this `time` in a turn (default 10s, or the period if that is less)")
	flags.StringArrayVar(&j.sources, "source", nil,
		"show source from this `folder`, and from nowhere else; may be repeated")
	j.addFlags(cmd)
	flags.BoolVar(&j.json, "json", false, "print the URL as a JSON object")
	return cmd
}

func (j *serveJob) parse() (err error) {
	j.opts.Duration = cmp.Or(j.opts.Duration, min(10*time.Second, j.opts.Period))
	switch {
	case j.opts.Period < 100*time.Millisecond || j.opts.Period > time.Hour:
		return errors.New("--period must be from 100ms to 1h")
	case j.opts.Duration < 100*time.Millisecond || j.opts.Duration > min(j.opts.Period, 10*time.Minute):
		return errors.New("--duration must be from 100ms to 10m, and no longer than --period")
	}
	if j.retention, err = parseRetention(j.retentionFlag); err != nil {
		return err
	}
	for i, text := range j.targets {
		target, err := collect.ParseTarget(text)
		if err != nil {
			return fmt.Errorf("--scrape number %d: %w; for example 'shop{version=4}=localhost:6060'", i+1, err)
		}
		j.opts.Targets = append(j.opts.Targets, target)
	}
	if j.library, err = inspect.NewLibrary(j.sources); err != nil {
		return fmt.Errorf("--source: %w", err)
	}
	if j.opts.Tokens, err = j.tokens(); err != nil {
		return err
	}
	j.data = cmp.Or(j.data, os.Getenv("WHET_DATA"))
	if j.data == "" {
		j.data, err = defaultDataFolder()
	}
	return err
}

func parseRetention(text string) (*time.Duration, error) {
	if text == "" {
		return nil, nil
	}
	retention, err := unit.ParseDuration(text)
	if err != nil || retention < 0 {
		return nil, fmt.Errorf("--retention %q is not a time such as 30d or 12h, or 0 for ever", text)
	}
	return &retention, nil
}

// defaultDataFolder is never the current one, which may be a repository.
func defaultDataFolder() (string, error) {
	base, err := os.UserConfigDir()
	if runtime.GOOS != "windows" && runtime.GOOS != "darwin" {
		base, err = os.UserHomeDir()
		base = filepath.Join(base, ".local", "share")
	}
	if xdg := os.Getenv("XDG_DATA_HOME"); filepath.IsAbs(xdg) {
		base, err = xdg, nil
	}
	if err != nil {
		return "", fmt.Errorf("%w; give --data a folder", err)
	}
	return filepath.Join(base, "whet"), nil
}

// serve listens first, so that a bad address makes no data folder.
func (a *app) serve(ctx context.Context, j *serveJob) (err error) {
	listener, err := j.listen(ctx, j.opts.Tokens)
	if err != nil {
		return err
	}
	defer listener.Close()
	profiles, err := store.Open(ctx, j.data)
	if err != nil {
		return fmt.Errorf("--data: %w", err)
	}
	defer func() { err = errors.Join(err, profiles.Close()) }()
	retention, err := profiles.Retain(ctx, j.retention)
	if err != nil {
		return fmt.Errorf("--data: %w", err)
	}
	if os.Getenv("GOMEMLIMIT") == "" {
		debug.SetMemoryLimit(serverMemory)
	}

	j.opts.Log = slog.New(slog.NewTextHandler(a.stderr, nil))
	collector := collect.New(profiles, j.opts)
	handler := collector.Handler(web.NewHistory(profiles, j.library).Handler())
	if j.opts.Tokens.None() {
		handler = web.LocalOnly(handler)
	}
	fmt.Fprintf(a.stderr, "Data: %s. %s\n", doc.Printable(profiles.Name()), describeRetention(retention))
	if err := a.announceServer(j, listener.Addr()); err != nil {
		return err
	}
	return collector.Serve(ctx, listener, handler)
}

func (a *app) announceServer(j *serveJob, address net.Addr) error {
	fmt.Fprintf(a.stderr, "Each deployment is profiled for %v in every %v.", j.opts.Duration, j.opts.Period)
	if count := len(j.opts.Targets); count > 0 {
		fmt.Fprintf(a.stderr, " Scraping %s.", unit.Plural(count, "target"))
	}
	fmt.Fprintf(a.stderr, "\n%s Serving until Ctrl-C.\n", j.describe(address, j.opts.Tokens))
	if j.json {
		return render.JSON(a.stdout, map[string]string{"url": j.url(address)})
	}
	_, err := fmt.Fprintln(a.stdout, j.url(address))
	return err
}

func describeRetention(r store.Retention) string {
	length := r.For.String()
	switch {
	case r.Unset:
		return "Retention: for ever, as this store has not recorded one; give --retention once to set it."
	case r.For == 0:
		return "Retention: for ever."
	case r.For%day == 0:
		length = unit.Plural(int(r.For/day), "day")
	}
	if r.Idle > 0 {
		stopped := time.Now().Add(-r.Idle).Format("2006-01-02 15:04")
		length += ", not counting the time since " + stopped + ", in which no server ran"
	}
	return "Retention: " + length + "."
}
