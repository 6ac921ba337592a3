package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"time"

	"github.com/spf13/cobra"

	"github.com/whet/whet/internal/measure/load"
	"github.com/whet/whet/internal/profile/prof"
	"github.com/whet/whet/internal/report/render"
)

const (
	// defaultInFlight is the most requests in flight at a fixed rate, unless the user says.
	defaultInFlight = 256

	// Bounds on the flags. To cut a run into rounds is to multiply its requests by
	// a round's number, so maxRequests times maxRounds must fit an int64.
	maxConcurrency = 10_000
	maxRate        = 1_000_000
	minRate        = 0.001
	maxRequests    = 1_000_000_000_000
	maxRounds      = 10_000
)

// A loadJob is the flags of whet load.
type loadJob struct {
	request   requestFlags
	opts      load.Options
	maxErrors float64 // a percentage
	out       formats[*load.Result]
}

func (a *app) loadCommand() *cobra.Command {
	var j loadJob
	cmd := &cobra.Command{
		Use:   "load [flags] TARGET",
		Short: "Send HTTP or gRPC load, and measure latency and cost a request",
		Long: `Send requests to TARGET, and report requests a second, latency and errors. TARGET
is an http:// or https:// URL, or grpc://HOST:PORT/Service/Method (grpcs:// with
TLS) for a server with reflection.

Requests go one after another for 10 s, unless --concurrency or --rate asks for
more. Saved output is input for whet compare. The exit status is 1 if requests fail.`,
		Example: `  whet load localhost:8080/hello > old.txt
  whet load -c 8 --pprof localhost:6060 --body '{"id": 1}' localhost:8080/orders
  whet load --rate 500 grpc://localhost:9000/shop.Orders/Get`,
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) != 1 {
				return errors.New("load needs one target: whet load http://localhost:8080/")
			}
			if err := cmp.Or(j.check(cmd), j.out.check(j.request.files())); err != nil {
				return err
			}
			req, err := j.request.parse(cmd, args[0], a.stdin)
			if err != nil {
				return err
			}
			return a.load(cmd.Context(), &j, req)
		},
	}
	j.addFlags(cmd)
	return cmd
}

func (j *loadJob) addFlags(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.IntVarP(&j.opts.Concurrency, "concurrency", "c", 1,
		fmt.Sprintf("keep `n` requests in flight; with --rate, at most n, or else %d", defaultInFlight))
	flags.Float64VarP(&j.opts.Rate, "rate", "r", 0, "send `n` requests a second, however slow the replies")
	flags.DurationVarP(&j.opts.Duration, "duration", "d", 10*time.Second, "send for this long")
	flags.Int64VarP(&j.opts.Requests, "requests", "n", 0, "send `n` requests in all, however long it takes")
	flags.IntVar(&j.opts.Rounds, "rounds", 10, "cut the run into `n` rounds, each a sample for whet compare")
	flags.DurationVar(&j.opts.Warmup, "warmup", 0, "first send for this long, unmeasured")
	j.request.addFlags(cmd)
	flags.Float64Var(&j.maxErrors, "max-errors", 0, "exit with status 0 if at most this `percentage` of requests fail")
	flags.StringVar(&j.opts.Pprof, "pprof", "",
		"measure CPU and allocations a request through net/http/pprof at this `URL`")
	j.out = newFormats(cmd, func(r *load.Result) any { return r })
	j.out.addFormat("text", "the rounds as go test would", render.LoadText)
	j.out.addFormat("cpuprofile", "the server's CPU profile", func(w io.Writer, r *load.Result) error {
		return writeProfile(w, r.Cost.CPUProfile)
	})
	j.out.addFormat("memprofile", "the server's allocation profile", func(w io.Writer, r *load.Result) error {
		return writeProfile(w, r.Cost.HeapProfile)
	})
}

func (j *loadJob) check(cmd *cobra.Command) error {
	o, given := &j.opts, cmd.Flags().Changed
	if given("rate") && !given("concurrency") {
		o.Concurrency = defaultInFlight
	}
	rateInRange := o.Rate >= minRate && o.Rate <= maxRate // which NaN is not
	requestsInRange := o.Requests >= 1 && o.Requests <= maxRequests
	wantsProfiles := given("pprof") || given("cpuprofile") || given("memprofile")
	switch {
	case o.Concurrency < 1 || o.Concurrency > maxConcurrency:
		return fmt.Errorf("--concurrency must be from 1 to %d", maxConcurrency)
	case given("rate") && !rateInRange:
		return fmt.Errorf("--rate must be from %v to %d requests a second", minRate, maxRate)
	case given("requests") && given("duration"):
		return errors.New("--requests and --duration both end the run; give one")
	case given("requests") && !requestsInRange:
		return fmt.Errorf("--requests must be from 1 to %d", int64(maxRequests))
	case o.Duration <= 0 || o.Warmup < 0:
		return errors.New("--duration and --warmup must be positive, such as 30s")
	case o.Rounds < 1 || o.Rounds > maxRounds:
		return fmt.Errorf("--rounds must be from 1 to %d", maxRounds)
	case math.IsNaN(j.maxErrors) || j.maxErrors < 0 || j.maxErrors > 100:
		return errors.New("--max-errors is a percentage, from 0 to 100")
	case o.Pprof == "" && wantsProfiles:
		return errors.New("profiles need --pprof with the address of the server's net/http/pprof, " +
			"such as localhost:6060")
	}
	if o.Requests > 0 {
		o.Rounds = int(min(int64(o.Rounds), o.Requests))
	} else if o.Pprof != "" && !given("rounds") {
		o.Rounds = min(o.Rounds, max(int(o.Duration/time.Second), 1)) // a profile takes a second
	}
	return nil
}

func (a *app) load(ctx context.Context, j *loadJob, req load.Request) error {
	progress := startProgress(a.stderr)
	progress.set("starting")
	if isTerminal(a.stderr) {
		j.opts.Status = func(p load.Progress) { progress.set("%s", render.LoadProgress(p, j.opts.Rounds)) }
	}
	result, err := load.Run(ctx, req, j.opts)
	progress.stop()
	if err != nil {
		return err
	}
	show := func() error { return a.showLoad(result) }
	if err := cmp.Or(j.out.write(a.stdout, result, show), ctx.Err()); err != nil {
		return err
	}
	if float64(result.Failed)*100 > j.maxErrors*float64(result.Requests) {
		fmt.Fprintf(a.stderr, "whet: %d of %d requests failed; --max-errors allows some\n",
			result.Failed, result.Requests)
		return errCheckFailed
	}
	return nil
}

// showLoad adds the rounds to what goes to a file or a pipe, so that compare can read it.
func (a *app) showLoad(result *load.Result) error {
	if err := a.show(render.Load(result)); err != nil || isTerminal(a.stdout) {
		return err
	}
	if _, err := fmt.Fprintln(a.stdout); err != nil {
		return err
	}
	return render.LoadText(a.stdout, result)
}

func writeProfile(w io.Writer, p *prof.Profile) error {
	if p == nil {
		return errors.New("the server gave no such profile")
	}
	view, err := prof.NewView(p, nil, prof.Query{})
	if err != nil {
		return err
	}
	return view.WritePprof(w)
}
