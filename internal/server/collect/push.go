package collect

import (
	"context"
	"crypto/tls"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strconv"
	"time"

	"github.com/whet/whet/internal/base/interrupt"
	"github.com/whet/whet/internal/profile/prof"
)

const (
	pushTries   = 3               // an upload that comes twice counts once, so a retry is safe
	pushTimeout = 2 * time.Minute // as long as a server waits for a body
	maxReceipt  = 1 << 20         // bytes, in case the address is some other server's
)

// ErrServer marks a failure to push that is no fault of the profile.
var ErrServer = errors.New("cannot push")

// A Push says where profiles go, and what they are of.
type Push struct {
	Origin
	Server, Token string

	Kind prof.Kind // "" for each profile's own
	// Start and Duration replace the profile's own, unless they are zero. Duration needs Start.
	Start    time.Time
	Duration time.Duration
	Work     *int64 // the requests that were served, if known
}

// Check fails for what the server would refuse of every profile.
func (p Push) Check() error {
	if _, err := parseAddress(p.Server); err != nil {
		return fmt.Errorf("the server: %w", err)
	}
	_, err := claimsOf(p.params())
	return err
}

func (p Push) params() url.Values {
	params := p.Origin.params()
	params.Set("kind", string(p.Kind))
	if !p.Start.IsZero() {
		params.Set("from", p.Start.Format(time.RFC3339Nano))
		params.Set("until", p.Start.Add(p.Duration).Format(time.RFC3339Nano))
	}
	if p.Work != nil {
		params.Set("work", strconv.FormatInt(*p.Work, 10))
	}
	return params
}

// Send uploads what [prof.Open] can read.
func (p Push) Send(ctx context.Context, src string, stdin io.Reader) (Receipt, error) {
	server, err := parseAddress(p.Server)
	if err != nil {
		return Receipt{}, err
	}
	data, err := prof.ReadUpload(ctx, src, stdin, maxBody)
	if err == nil && len(data) > maxBody {
		err = errBodyTooLarge
	}
	if err != nil {
		return Receipt{}, fmt.Errorf("%s: %w", prof.Name(src), err)
	}
	address := server.JoinPath("ingest")
	address.RawQuery = p.params().Encode()
	for try := 1; ; try++ {
		receipt, err := p.post(ctx, address, data)
		reply, _ := errors.AsType[replyError](err)
		switch {
		case err == nil:
			return receipt, nil
		case reply.status == http.StatusBadRequest || reply.status == http.StatusRequestEntityTooLarge:
			return Receipt{}, fmt.Errorf("%s: %w", prof.Name(src), err)
		case reply.status == 0:
			return Receipt{}, fmt.Errorf("%w to %s: %w; %s", ErrServer, server.Host, err, remedy(err))
		case !mayPass(reply.status) || try == pushTries:
			return Receipt{}, fmt.Errorf("%w to %s: %w", ErrServer, server.Host, err)
		}
		interrupt.Sleep(ctx, time.Duration(try)*time.Second)
	}
}

// mayPass reports whether the same request could be taken later.
func mayPass(status int) bool {
	isBusy := status == http.StatusRequestTimeout || status == http.StatusTooManyRequests
	return isBusy || status >= http.StatusInternalServerError
}

func remedy(err error) string {
	if _, ok := errors.AsType[*tls.CertificateVerificationError](err); ok {
		return "have the system trust its authority, or on Linux name that in SSL_CERT_FILE"
	}
	return "check that whet serve runs there"
}

func (p Push) post(ctx context.Context, address *url.URL, data []byte) (Receipt, error) {
	ctx, cancel := context.WithTimeout(ctx, pushTimeout)
	defer cancel()
	var r Receipt
	err := exchange(ctx, http.MethodPost, address, p.Token, data, func(resp *http.Response) error {
		if json.NewDecoder(io.LimitReader(resp.Body, maxReceipt)).Decode(&r) != nil {
			return errors.New("the reply is no receipt")
		}
		return nil
	})
	return r, err
}
