package cli

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/whet/whet/internal/base/proc"
	"github.com/whet/whet/internal/profile/inspect"
	"github.com/whet/whet/internal/report/render"
	"github.com/whet/whet/internal/server/web"
)

type viewJob struct {
	profileJob
	listen, html string
	noOpen       bool
}

func (a *app) viewCommand() *cobra.Command {
	var j viewJob
	cmd := &cobra.Command{
		Use:   "view [flags] [SRC...]",
		Short: "Explore a profile in the browser",
		Long: `Show a flame graph, callers and callees, a table of functions, a call graph,
source and machine code. whet serves them on this machine until Ctrl-C, or with
--html writes one file that needs no server and no network.

` + sourcesHelp,
		Example: `  whet view cpu.pprof
  whet view --base main --type allocs ./parser
  whet view --html cpu.html --seconds 10 localhost:6060`,
		RunE: func(cmd *cobra.Command, args []string) error {
			if err := j.parse(cmd, args, 0); err != nil {
				return err
			}
			if cmd.Flags().Changed("html") {
				return a.savePage(cmd, &j)
			}
			return a.servePage(cmd.Context(), &j)
		},
	}
	cmd.Flags().StringVar(&j.html, "html", "", "write a page to `file`, or with - to stdout, and serve nothing")
	cmd.Flags().StringVar(&j.listen, "listen", "localhost:0",
		"serve at this loopback `address`; port 0 is any free one")
	cmd.Flags().BoolVar(&j.noOpen, "no-open", false, "only print the URL")
	j.addCodeFlags(cmd)
	j.addFlags(cmd)
	return cmd
}

// servePage listens first, so that a bad address does not waste a profile.
func (a *app) servePage(ctx context.Context, j *viewJob) (err error) {
	listener, err := web.ListenLocal(ctx, j.listen)
	if err != nil {
		return fmt.Errorf("--listen: %w", err)
	}
	defer listener.Close()
	set, err := a.openSubjects(ctx, &j.profileJob)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, set.Close()) }()
	page := url.URL{Scheme: "http", Host: listener.Addr().String(), Path: "/", RawQuery: j.query.Values().Encode()}
	if err := a.announce(j, page.String()); err != nil {
		return err
	}
	return web.Serve(ctx, listener, web.LocalOnly(web.Subjects(set.Subjects).Handler()))
}

func (a *app) announce(j *viewJob, address string) (err error) {
	if j.json {
		err = render.JSON(a.stdout, map[string]string{"url": address})
	} else {
		_, err = fmt.Fprintln(a.stdout, address)
	}
	if !j.noOpen {
		if err := proc.OpenBrowser(address); err != nil {
			fmt.Fprintf(a.stderr, "No browser was opened: %v. "+
				"Open the URL yourself, or write a page with --html.\n", err)
		}
	}
	fmt.Fprintln(a.stderr, "Serving until Ctrl-C.")
	return err
}

func (a *app) savePage(cmd *cobra.Command, j *viewJob) error {
	if err := j.checkPage(cmd); err != nil {
		return err
	}
	page, err := inspecting(cmd.Context(), a, &j.profileJob, func(set *inspect.Set) ([]byte, error) {
		if err := checkNotInput("html", j.html, set.Inputs); err != nil {
			return nil, err
		}
		progress := startProgress(a.stderr)
		defer progress.stop()
		progress.set("gathering source and causes for the page")
		var page bytes.Buffer
		err := web.Subjects(set.Subjects).Save(cmd.Context(), &page, j.query)
		return page.Bytes(), err
	})
	if err != nil {
		return err
	}
	if isStdout(j.html) {
		_, err = a.stdout.Write(page)
		return err
	}
	if err := saveFile(j.html, page); err != nil || !j.json {
		return err
	}
	return render.JSON(a.stdout, map[string]string{"file": j.html})
}

func (j *viewJob) checkPage(cmd *cobra.Command) error {
	switch {
	case cmd.Flags().Changed("listen"):
		return errors.New("--html serves nothing; leave out it or --listen")
	case isStdout(j.html) && j.json:
		return errors.New("--html and --json both write to stdout; give --html a file")
	case isStdout(j.html):
		return nil
	}
	// In `whet view --html cpu.pprof`, the flag has taken the profile.
	info, err := os.Stat(j.html)
	holdsData := err == nil && info.Size() > 0 && info.Mode().IsRegular()
	isNamedLikePage := strings.HasPrefix(strings.ToLower(filepath.Ext(j.html)), ".htm")
	if holdsData && !isNamedLikePage {
		return fmt.Errorf("--html would overwrite %s, which is not named like a page; "+
			"give a file such as page.html", j.html)
	}
	if err := checkFile(j.html); err != nil {
		return fmt.Errorf("--html: %w", err)
	}
	return nil
}
