package web

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"runtime"

	"github.com/klauspost/compress/gzip"
	"golang.org/x/sync/errgroup"

	"github.com/whet/whet/internal/profile/inspect"
	"github.com/whet/whet/internal/profile/prof"
)

// What keeps a saved page small enough to send. The numbers of functions are
// shared among its subjects and sample types, down to a least for each.
const (
	savedSources, leastSources             = 2000, 50
	savedDisassemblies, leastDisassemblies = 100, 5
	largeTree                              = 50_000   // nodes
	largeExport                            = 32 << 20 // bytes
)

// savedPage is the type Saved of the UI. JSON has bytes in base 64.
type savedPage struct {
	Catalog  catalog      `json:"catalog"`
	Views    []*savedView `json:"views"`
	Graphviz []byte       `json:"graphviz"`
}

type savedView struct {
	Subject string `json:"subject"`
	Sample  string `json:"sample"`
	Default bool   `json:"default,omitempty"`
	// Replies are by endpoint, or by endpoint, a space and a function. For a
	// function that has none, the endpoint's error says why.
	Replies map[string]savedReply `json:"replies"`

	subject *inspect.Subject
	packer  *gzip.Writer
}

type savedReply struct {
	Body  []byte `json:"body,omitempty"` // gzipped
	Error string `json:"error,omitempty"`
}

// Save writes one HTML file that needs no server, with every sample type of
// every subject under the query's filters.
func (all Subjects) Save(ctx context.Context, w io.Writer, query prof.Query) error {
	page := savedPage{Catalog: all.catalog(), Graphviz: graphviz}
	for i, subject := range all {
		first, err := subject.View(query)
		if err != nil {
			return err
		}
		for _, t := range sampleTypes(subject) {
			page.Views = append(page.Views, &savedView{
				Subject: page.Catalog.Subjects[i],
				Sample:  t.Name,
				Default: t.Name == first.Summary().Sample,
				subject: subject,
			})
		}
	}
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(runtime.GOMAXPROCS(0))
	for _, view := range page.Views {
		group.Go(func() error { return view.fill(ctx, query, len(page.Views)) })
	}
	if err := group.Wait(); err != nil {
		return err
	}
	data, err := json.Marshal(page) // which escapes <
	if err != nil {
		return err
	}
	return viewApp.writePage(w, data)
}

// fill gathers the replies of one of a page's views.
func (v *savedView) fill(ctx context.Context, query prof.Query, views int) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	query.Sample = v.Sample
	s, err := newSelection(v.subject, query)
	if err != nil {
		return err
	}
	v.Replies, v.packer = map[string]savedReply{}, gzip.NewWriter(nil)
	large := len(s.view.Tree().Function) > largeTree
	for _, e := range endpoints() {
		if e.scope != oneFunction {
			body, err := e.reply(ctx, s)
			v.add(e.name, body, err)
		}
	}
	for _, e := range exports() {
		var body savedExport
		err := s.requireSamples()
		if err == nil && large && e.grows {
			err = errExportTooLarge
		}
		if err == nil {
			err = e.write(s, &body)
		}
		v.add(e.name, body, err)
	}
	v.addSources(s, max(savedSources/views, leastSources))
	disassemblies := max(savedDisassemblies/views, leastDisassemblies)
	if large { // Each takes a pass over the profile.
		disassemblies = leastDisassemblies
	}
	v.addDisassemblies(ctx, s, disassemblies)
	v.packer = nil
	return ctx.Err()
}

var errExportTooLarge = errors.New("that is too large for a saved page; run whet view without --html for it")

// A savedExport refuses to grow past its limit, as deep stacks can make it.
type savedExport []byte

func (b *savedExport) Write(p []byte) (int, error) {
	if len(*b)+len(p) > largeExport {
		return 0, errExportTooLarge
	}
	*b = append(*b, p...)
	return len(p), nil
}

// addSources takes one pass over the profile for all the functions.
func (v *savedView) addSources(s selection, limit int) {
	byFunction := map[string][]inspect.Listing{}
	for _, listing := range s.listingsOf(s.heaviest(limit)) {
		byFunction[listing.Name] = append(byFunction[listing.Name], listing)
	}
	for name, found := range byFunction {
		body, err := json.Marshal(listings{found})
		v.add("source "+name, body, err)
	}
	v.add("source", nil, onlyHeaviest(limit))
}

func (v *savedView) addDisassemblies(ctx context.Context, s selection, limit int) {
	v.add("disasm", nil, onlyHeaviest(limit))
	for i, name := range s.heaviest(limit) {
		s.function = name
		body, err := disassemblyReply(ctx, s)
		lacksBinary := err != nil && i == 0
		if lacksBinary || ctx.Err() != nil {
			v.add("disasm", nil, err)
			return
		}
		v.add("disasm "+name, body, err)
	}
}

func onlyHeaviest(limit int) error {
	return fmt.Errorf("this saved page has it for the %d main functions only; "+
		"run whet view without --html for the rest", limit)
}

func (v *savedView) add(key string, body []byte, err error) {
	var packed bytes.Buffer
	if err == nil {
		v.packer.Reset(&packed)
		_, err = v.packer.Write(body)
		err = errors.Join(err, v.packer.Close())
	}
	if err != nil {
		v.Replies[key] = savedReply{Error: err.Error()}
		return
	}
	v.Replies[key] = savedReply{Body: packed.Bytes()}
}
