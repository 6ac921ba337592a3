package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"slices"
	"text/tabwriter"
)

// A row is what the server knows of one version. The maps are by sample type.
type row struct {
	Version    string                   `json:"value"`
	Requests   float64                  `json:"requests_per_second"`
	PerRequest map[string]float64       `json:"per_request"`
	PerSecond  map[string]float64       `json:"per_second"`
	Level      map[string]float64       `json:"level"`
	Collector  *struct{ Share float64 } `json:"gc"` // nil with too few samples
}

func (r row) collectorShare() string {
	if r.Collector == nil {
		return "-"
	}
	return fmt.Sprintf("%.0f%%", 100*r.Collector.Share)
}

// fetchRows returns the versions in the order that they ran.
func fetchRows(ctx context.Context, server string) ([]row, error) {
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, server+"/api/v1/breakdown?service=phrases", nil)
	if err != nil {
		return nil, err
	}
	resp, err := http.DefaultClient.Do(req)
	if err != nil {
		return nil, err
	}
	defer resp.Body.Close()
	if resp.StatusCode != http.StatusOK {
		return nil, fmt.Errorf("%s: %s", req.URL, resp.Status)
	}
	var reply struct{ Rows []row }
	if err := json.NewDecoder(resp.Body).Decode(&reply); err != nil {
		return nil, fmt.Errorf("%s: %w", req.URL, err)
	}
	slices.Reverse(reply.Rows)
	return reply.Rows, nil
}

func printTable(out io.Writer, rows []row) error {
	if len(rows) == 0 || slices.ContainsFunc(rows, func(r row) bool { return r.Requests == 0 }) {
		return errors.New("a version served no request while it was profiled; raise --each")
	}
	const ms, kib, mib = 1e6, 1 << 10, 1 << 20
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', tabwriter.AlignRight)
	fmt.Fprint(table, "\nversion\trequests/s\tgain\tCPU/request\tbytes/request\tallocation rate\theap\tcollector\t\n")
	for _, r := range rows {
		fmt.Fprintf(table, "%s\t%.1f\t%.1fx\t%.2f ms\t%.0f KiB\t%.1f MiB/s\t%.1f MiB\t%s\t\n",
			r.Version, r.Requests, r.Requests/rows[0].Requests, r.PerRequest["cpu"]/ms, r.PerRequest["alloc_space"]/kib,
			r.PerSecond["alloc_space"]/mib, r.Level["inuse_space"]/mib, r.collectorShare())
	}
	return table.Flush()
}
