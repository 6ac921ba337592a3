//go:build postgres

package store

import (
	"cmp"
	"fmt"
	"net"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"
)

// startPooler puts PgBouncer before the cluster's database, in transaction mode
// and with one connection, which all its clients must share.
func (c *cluster) startPooler() {
	place, err := url.Parse(c.place)
	c.must(err)
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	c.must(err)
	port := listener.Addr().(*net.TCPAddr).Port
	c.must(listener.Close())
	dir := c.TempDir()
	password, _ := place.User.Password()
	c.must(os.WriteFile(filepath.Join(dir, "users"), fmt.Appendf(nil, "%q %q\n", place.User.Username(), password), 0o600))
	c.must(os.WriteFile(filepath.Join(dir, "ini"), fmt.Appendf(nil, `[databases]
pooled = host=%s port=%s dbname=%s connect_query='SET search_path = %s'
[pgbouncer]
listen_addr = 127.0.0.1
listen_port = %d
unix_socket_dir =
auth_type = trust
auth_file = %s
pool_mode = transaction
default_pool_size = 1
`, place.Hostname(), cmp.Or(place.Port(), "5432"), place.Path[1:], place.Query().Get("search_path"), port, filepath.Join(dir, "users")), 0o600))
	args := []string{filepath.Join(dir, "ini")}
	if os.Getuid() == 0 { // It refuses to run as root.
		args = append(args, "--user=nobody")
	}
	pooler := exec.CommandContext(c.Context(), "pgbouncer", args...)
	c.must(pooler.Start())
	c.Cleanup(func() { _ = pooler.Wait() }) // The test's end kills it.
	place.Host, place.Path, place.RawQuery = listener.Addr().String(), "/pooled", ""
	c.place = place.String()
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(10 * time.Millisecond) {
		if conn, err := net.Dial("tcp", place.Host); err == nil {
			c.must(conn.Close())
			return
		}
	}
}

func TestTwoServersWorkThroughAPoolerInTransactionMode(t *testing.T) {
	c := newCluster(t)
	c.startPooler()
	for _, want := range []string{"f:1", "f:2"} {
		s, _ := c.restart(nil)
		c.add(s, c.upload(0, cpuTypes, "f 1 1"))
		c.want(s, Selection{}, want)
	}
}

func TestARoleThatCannotCreateUsesASchemaThatIsUpToDate(t *testing.T) {
	c := newCluster(t)
	owner := c.start()
	place, err := url.Parse(c.place)
	c.must(err)
	schema := place.Query().Get("search_path")
	run := func(statements string) {
		_, err := owner.db.writer.Exec(statements)
		c.must(err)
	}
	role := schema + "_user"
	run(`CREATE ROLE ` + role + `; GRANT USAGE ON SCHEMA ` + schema + ` TO ` + role +
		`; GRANT SELECT, INSERT, UPDATE, DELETE ON ALL TABLES IN SCHEMA ` + schema + ` TO ` + role)
	t.Cleanup(func() { run(`DROP OWNED BY ` + role + `; DROP ROLE ` + role) })
	c.place += "&role=" + role
	s, _ := c.restart(nil)
	c.add(s, c.upload(0, cpuTypes, "f 1 1"))
	c.want(s, Selection{}, "f:1")
	if _, err := s.db.writer.Exec(`CREATE TABLE other (id BIGINT)`); err == nil {
		t.Error("the role can create tables")
	}
}
