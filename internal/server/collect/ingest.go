package collect

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"mime"
	"mime/multipart"
	"net/http"
	"net/url"
	"strings"

	"github.com/klauspost/compress/gzip"
)

// maxParts leaves a form room for parts that are not read, beside the three that are.
const maxParts = 16

// A Receipt is the reply to an upload that is durable.
type Receipt struct {
	Duplicate bool `json:"duplicate"`
	// LeftOut names the sample types whose values could not be used.
	LeftOut []string `json:"left_out,omitempty"`
	// Folded is [store.Receipt.Folded].
	Folded []string `json:"folded,omitempty"`
}

func (c *Collector) serveIngest(w http.ResponseWriter, r *http.Request) {
	receipt, err := c.ingest(r)
	c.metrics.countUpload(receipt, err)
	if err != nil {
		c.fail(w, r, err)
		return
	}
	replyJSON(w, receipt)
}

func (c *Collector) ingest(r *http.Request) (Receipt, error) {
	params, err := paramsOf(r)
	if err != nil {
		return Receipt{}, err
	}
	claims, err := claimsOf(params)
	if err != nil {
		return Receipt{}, err
	}
	body, err := c.receive(r)
	if err != nil {
		return Receipt{}, err
	}
	defer body.release()
	return c.accept(r.Context(), body.size, func() (parcel, error) {
		p := parcel{claims: claims}
		err := p.unpack(body, r.Header.Get("Content-Type"))
		return p, err
	})
}

// paramsOf fails where r.URL.Query would silently drop a parameter.
func paramsOf(r *http.Request) (url.Values, error) {
	params, err := url.ParseQuery(r.URL.RawQuery)
	if err != nil {
		return nil, invalid("the URL's query: %w; percent-encode each value", err)
	}
	return params, nil
}

func (c *Collector) receive(r *http.Request) (body, error) {
	switch encoding := strings.ToLower(r.Header.Get("Content-Encoding")); encoding {
	case "", "identity":
		return c.spool.receive(r.Body, r.ContentLength)
	case "gzip", "x-gzip":
		plain, err := gzip.NewReader(io.LimitReader(r.Body, maxBody))
		if err != nil {
			return body{}, unreadable(err)
		}
		return c.spool.receive(plain, -1)
	default:
		return body{}, refuse(http.StatusUnsupportedMediaType, "the encoding %.40q is not taken; send gzip or none",
			encoding)
	}
}

// unpack reads a multipart form, or else takes the body for the profile.
func (p *parcel) unpack(b body, contentType string) (err error) {
	if b.size == 0 {
		return invalid("the body is empty; send a pprof profile")
	}
	if mediaType, params, _ := mime.ParseMediaType(contentType); mediaType == "multipart/form-data" {
		return p.unpackForm(multipart.NewReader(b.reader(), params["boundary"]), b.size)
	}
	p.profile, err = b.bytes()
	return err
}

func (p *parcel) unpackForm(form *multipart.Reader, size int64) error {
	parts, err := readParts(form, size)
	if err != nil {
		return invalid("the multipart form: %w", err)
	}
	p.profile, p.prev = parts["profile"], parts["prev_profile"]
	if p.profile == nil {
		return invalid(`the form has no part named "profile"`)
	}
	if config := parts["sample_type_config"]; len(config) > 0 {
		return p.configure(config)
	}
	return nil
}

// readParts keeps all the parts in one buffer.
func readParts(form *multipart.Reader, size int64) (map[string][]byte, error) {
	parts, all := map[string][]byte{}, bytes.NewBuffer(make([]byte, 0, size+bytes.MinRead))
	for range maxParts + 1 {
		part, err := form.NextPart()
		if err == io.EOF { // A wrapped one is a form that was cut short.
			return parts, nil
		}
		if err != nil {
			return nil, err
		}
		start := all.Len()
		if _, err := all.ReadFrom(part); err != nil {
			return nil, err
		}
		if parts[part.FormName()] != nil {
			return nil, errors.New("it has two parts of one name; send each profile by itself")
		}
		parts[part.FormName()] = all.Bytes()[start:]
	}
	return nil, fmt.Errorf("it is over the limit of %d parts", maxParts)
}
