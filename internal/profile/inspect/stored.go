package inspect

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/whet/whet/internal/profile/prof"
)

// storedEndpoint completes a query of whet serve, which sends only the sample type
// that it is asked for. The request's comes before the URL's.
func (r Request) storedEndpoint(u *url.URL) (endpoint, error) {
	if r.Length > 0 {
		return endpoint{}, errors.New("--seconds is for a running program; " +
			"choose a server's profiles with from and to in the URL")
	}
	sample, err := r.storedSample(u.Query().Get("sample"))
	if err != nil {
		return endpoint{}, err
	}
	if sample != "" {
		// Encoding the query anew would drop a malformed filter, which the server refuses.
		others := slices.DeleteFunc(strings.Split(u.RawQuery, "&"), func(param string) bool {
			return strings.HasPrefix(param, "sample=")
		})
		u.RawQuery = strings.Join(append(others, "sample="+url.QueryEscape(sample)), "&")
	}
	e := endpoint{url: u.String(), params: u.Query()}
	if r.NoLines && !e.params.Has("detail") {
		u.RawQuery += "&detail=" + prof.ByFunction
	}
	e.fetch = u.String()
	return e, nil
}

// storedSample returns a server's name for the sample type that the request asks
// for, or "" to leave it to the URL, which has inURL.
func (r Request) storedSample(inURL string) (string, error) {
	kind, sample := r.Kind, cmp.Or(r.Sample, string(r.Kind))
	if slices.Contains(Kinds(), Kind(sample)) {
		kind, sample = Kind(sample), Kind(sample).sampleTypes()[0]
	}
	if _, err := strconv.Atoi(sample); err == nil {
		return "", fmt.Errorf("a server's sample types have no order, so --sample %s names none; give a name, "+
			"such as cpu", sample)
	}
	if !slices.Contains(Mutex.sampleTypes(), sample) {
		return sample, nil
	}
	if kind == "" {
		kind, _ = splitStoredSample(inURL)
	}
	if kind != Mutex && kind != Block {
		return "", errWhichWait(sample)
	}
	return string(kind) + "_" + sample, nil
}

// splitStoredSample parts a name such as mutex_delay, by which a server tells mutex
// from block profiles. Other names have no kind.
func splitStoredSample(name string) (Kind, string) {
	for _, kind := range []Kind{Mutex, Block} {
		if sample, ok := strings.CutPrefix(name, string(kind)+"_"); ok && slices.Contains(kind.sampleTypes(), sample) {
			return kind, sample
		}
	}
	return "", name
}

// meanOfAllTime warns that a level is not the present one, if the query sets no start.
func meanOfAllTime(params url.Values, p *prof.Profile) []string {
	if params == nil || params.Get("from") != "" || params.Get("profile") != "" || !p.DefaultType().IsGauge() {
		return nil
	}
	return []string{fmt.Sprintf("This covers all that the server has, since %s, and is not the level now; "+
		"for a recent one, add &from=now-10m to the URL.",
		p.Start().UTC().Format(time.RFC3339))}
}
