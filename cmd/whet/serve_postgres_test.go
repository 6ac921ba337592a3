//go:build postgres

package main

import (
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/jackc/pgx/v5/pgconn"

	"github.com/whet/whet/internal/server/store/storetest"
)

// A link is a proxy to the tests' database. It carries connections until its
// context ends.
type link struct {
	net.Listener
	network, address string
	ctx              atomic.Pointer[context.Context]
}

func (l *link) connect(t *testing.T) (cut func()) {
	ctx, cut := context.WithCancel(t.Context())
	l.ctx.Store(&ctx)
	return cut
}

func (l *link) serve() {
	for {
		client, err := l.Accept()
		if err != nil {
			return
		}
		go l.carry(*l.ctx.Load(), client)
	}
}

func (l *link) carry(ctx context.Context, client net.Conn) {
	defer client.Close()
	database, err := new(net.Dialer).DialContext(ctx, l.network, l.address)
	if err != nil {
		return
	}
	defer context.AfterFunc(ctx, func() { database.Close() })()
	go func() {
		_, _ = io.Copy(database, client)
		database.Close()
	}()
	_, _ = io.Copy(client, database)
}

func TestServeRecoversFromALostDatabaseAndLogsNoPassword(t *testing.T) {
	place := storetest.Place(t)
	config, err := pgconn.ParseConfig(place)
	must(t, err)
	l := new(link)
	l.network, l.address = pgconn.NetworkAddress(config.Host, config.Port)
	l.Listener, err = net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	defer l.Close()
	cut := l.connect(t)
	go l.serve()

	if config.Password == "" {
		config.Password = "unchecked-secret"
	}
	linked := url.URL{Scheme: "postgres", User: url.UserPassword(config.User, config.Password), Host: l.Addr().String(), Path: config.Database,
		RawQuery: "search_path=" + config.RuntimeParams["search_path"]}
	s := startServer(t, []string{"WHET_DATA=" + linked.String()})
	statuses := func(n int64) string {
		return fmt.Sprint(s.upload(n), s.status(http.MethodPost, "/api/v1/turn?service=shop"), s.status(http.MethodGet, "/healthz"))
	}
	if got := statuses(1); got != "200 200 200" {
		t.Fatalf("at first: %s", got)
	}
	cut()
	eventually(t, func() bool { return s.status(http.MethodGet, "/healthz") != http.StatusOK })
	if got := statuses(2); got != "503 503 503" {
		t.Errorf("with no database: %s", got)
	}
	defer l.connect(t)()
	eventually(t, func() bool { return statuses(2) == "200 200 200" })

	s.kill()
	log := strings.ReplaceAll(s.log.String(), config.User, "") // which may be the password too
	if stored := storedProfiles(t, place); stored != 2 || !strings.Contains(log, "the storage failed") || strings.Contains(log, config.Password) {
		t.Errorf("%d profiles are stored, and the log is:\n%s", stored, log)
	}
}
