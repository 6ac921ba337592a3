// Study compares three versions of the phrases service under continuous profiling.
//
// It starts whet serve, and runs each version in turn under simulated clients:
// the slow one, what whet fix makes of that from its profile, and one that
// reads its files once. It prints a table, and leaves the server running until
// Ctrl-C. All happens in a temporary folder, which it then removes.
//
//	go run ./phrases/study [flags] [-- flags for whet fix]
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"syscall"
	"time"
)

// minLength leaves time for the agent to start, and to take a few turns.
const minLength = 2 * time.Second

type study struct {
	listen   string
	texts    string
	length   time.Duration // of each version's run
	clients  int
	fixFlags []string

	scratch string
	server  string // the URL of whet serve
	answers answers
}

func main() {
	log.SetFlags(0)
	var s study
	flag.StringVar(&s.listen, "listen", "localhost:4040", "`address` for whet serve")
	flag.StringVar(&s.texts, "texts", "", "`folder` of .txt files to search (default: generated ones)")
	flag.DurationVar(&s.length, "each", 5*time.Second, "run each version for this `time`")
	flag.IntVar(&s.clients, "clients", 4, "`number` of requests in flight")
	flag.Parse()
	s.fixFlags = flag.Args()
	if s.length < minLength || s.clients < 1 {
		log.Fatalf("study: --each must be %v or more, and --clients 1 or more", minLength)
	}

	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err := s.run(ctx)
	interrupted := ctx.Err() != nil
	stop()
	if err != nil && !interrupted {
		log.Fatal("study: ", err)
	}
}

func (s *study) run(ctx context.Context) (err error) {
	if _, err := exec.LookPath("whet"); err != nil {
		return fmt.Errorf("%w; run `go install ./cmd/whet` at the root of the clone", err)
	}
	if s.scratch, err = os.MkdirTemp("", "phrases-study-"); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(s.scratch)) }()
	if err := s.prepareTexts(); err != nil {
		return err
	}

	// Short turns with no gaps make up for having seconds, not days.
	turn := min(s.length/4, 10*time.Second).String()
	var stop func()
	s.server, stop, err = start(command(ctx, "", "whet", "serve", "--listen", s.listen,
		"--data", filepath.Join(s.scratch, "data"), "--period", turn, "--source", s.scratch))
	if err != nil {
		return err
	}
	defer stop()

	for _, v := range s.versions() {
		if err := s.deploy(ctx, v); err != nil {
			return fmt.Errorf("version %s: %w", v.name, err)
		}
	}
	rows, err := fetchRows(ctx, s.server)
	if err != nil {
		return err
	}
	if err := printTable(os.Stdout, rows); err != nil {
		return err
	}
	fmt.Printf("\nServing until Ctrl-C:\n%s&base_version=slow&mode=request\n", s.page("read-once"))
	<-ctx.Done()
	return nil
}

func (s *study) prepareTexts() (err error) {
	if s.texts != "" {
		s.texts, err = filepath.Abs(s.texts)
		return err
	}
	s.texts = filepath.Join(s.scratch, "texts")
	return generateTexts(s.texts)
}

// page returns the URL of a version's profiles, which is also a source for whet's commands.
func (s *study) page(version string) string {
	return s.server + "/?service=phrases&version=" + version
}
