//go:build postgres

package store

import (
	"net/url"
	"testing"
)

// A pooler in transaction mode would pass such statements to other clients.
func TestNoStatementOutlivesItsTransaction(t *testing.T) {
	c := newCluster(t)
	s := c.start()
	c.add(s, c.upload(0, cpuTypes, "f 1 1"))
	c.want(s, Selection{}, "f:1")
	var written int
	c.must(s.db.write(t.Context(), func(t tx) error { return t.row(`SELECT COUNT(*) FROM pg_prepared_statements`).Scan(&written) }))
	if read := c.count(s, "pg_prepared_statements"); read+written > 0 {
		t.Errorf("a reader has %d prepared statements, and the writer %d", read, written)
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
