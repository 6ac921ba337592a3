package store

import (
	"encoding/hex"
	"fmt"
	"os"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/whet/whet/internal/profile/prof"
)

// restore makes a database of some version from testdata, which has a line for
// each row: its table, and its values as numbers, x and hex, or quoted text.
func (c *cluster) restore(version int) {
	dump, err := os.ReadFile(fmt.Sprintf("testdata/version%d.txt", version))
	c.must(err)
	db, err := openDatabase(c.Context(), c.place)
	c.must(err)
	defer db.close()
	c.must(db.migrate(c.Context(), migrations()[:version]))
	if version > 1 { // The dump has the row that the migration made.
		c.must(db.write(c.Context(), func(t tx) error { return t.exec(`DELETE FROM whet_settings`) }))
	}
	for line := range strings.Lines(string(dump)) {
		fields := strings.Split(strings.TrimSpace(line), "\t")
		values, marks := make([]any, len(fields)-1), make([]string, len(fields)-1)
		for i, field := range fields[1:] {
			switch marks[i] = fmt.Sprint("$", i+1); field[0] {
			case 'N':
			case 'x':
				values[i], err = hex.DecodeString(field[1:])
			case '"':
				values[i], err = strconv.Unquote(field)
			default:
				values[i], err = strconv.ParseInt(field, 10, 64)
			}
			c.must(err)
		}
		c.must(db.write(c.Context(), func(t tx) error {
			return t.exec(`INSERT INTO `+fields[0]+` VALUES (`+strings.Join(marks, ",")+`)`, values...)
		}))
	}
}

// Each version of the schema has a dump, which never changes.
func TestDataOfEveryVersionOpensWhole(t *testing.T) {
	for version := 1; version <= len(migrations()); version++ {
		t.Run(fmt.Sprint("version=", version), func(t *testing.T) {
			c := newCluster(t)
			c.restore(version)
			s := c.start()
			c.want(s, Selection{Sample: "inuse_space"}, "f:3.5 g:7")
			c.want(s, Selection{Sample: "alloc_space", From: midnight().Add(time.Second)}, "f:30 g:300")
			c.want(s, Selection{Mode: PerRequest, Labels: map[string]string{"version": "1"}}, "0x4a10:2 main.helper:6")

			p, _, err := s.Profile(t.Context(), Selection{Service: "shop"})
			c.must(err)
			view, err := prof.NewView(p, nil, prof.Query{Labels: []string{"phase=timed", "bytes=1kb"}})
			c.must(err)
			const want = "{/bin/shop id 16384 20480 4096} 18944 [{main.helper /src/helper.go 4 true} {main.main /src/main.go 9 false}] 30 8"
			isMain := func(name string) bool { return name == "main.main" }
			first := view.Instructions(isMain)[0]
			if got := fmt.Sprint(first.Mapping, first.Address, first.Frames, first.Total, view.Listings(isMain)[0].Line); got != want {
				t.Errorf("first instruction and line = %s\nwant %s", got, want)
			}

			if version > 1 { // This service has an averaged type, and a dictionary that was scrubbed.
				c.want(s, Selection{Service: "queue"}, "kept:5")
			}

			again := c.upload(0, heapTypes, "main;a;b;f 10 2", "main;c;a;b;g 100 7")
			again.Key = []byte("0")
			if receipt, err := s.Add(t.Context(), again); receipt.Added || err != nil {
				t.Errorf("a retry gives %v, %v", receipt, err)
			}
			c.add(s, c.upload(time.Minute, heapTypes, "main;d;a;b;f 1 0"))
			c.want(c.start(), Selection{Sample: "alloc_space"}, "f:41 g:400")
		})
	}
}
