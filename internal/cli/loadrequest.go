package cli

import (
	"bytes"
	"cmp"
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/net/http/httpguts"

	"github.com/whet/whet/internal/interrupt"
	"github.com/whet/whet/internal/load"
)

const maxBodyFile = 64 << 20

// requestFlags say what whet load sends.
type requestFlags struct {
	load.Request
	headers, bodies, bodyFiles []string
	bodyLines                  string
	insecure                   bool
	caCert, cert, key          string
}

func (f *requestFlags) addFlags(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVarP(&f.Method, "method", "X", "", "the HTTP `method` (default: GET, or POST with a body)")
	flags.StringArrayVarP(&f.headers, "header", "H", nil, "add a header or gRPC metadata, as `'Name: value'`")
	flags.StringArrayVar(&f.bodies, "body", nil, "send this `text`, which for gRPC is JSON; several bodies take turns")
	flags.StringArrayVar(&f.bodyFiles, "body-file", nil, "send this `file` as a body, or with - stdin")
	flags.StringVar(&f.bodyLines, "body-lines", "", "send each line of this `file` as a body")
	flags.IntSliceVar(&f.Statuses, "status", nil, "take only these HTTP `codes` for success (default: all below 400)")
	flags.DurationVar(&f.Timeout, "timeout", 10*time.Second, "fail a request after this long")
	flags.BoolVar(&f.HTTP2, "http2", false, "use HTTP/2, with or without TLS")
	flags.BoolVar(&f.NoKeepAlive, "no-keepalive", false, "make a connection for each request")
	flags.BoolVarP(&f.insecure, "insecure", "k", false, "accept any TLS certificate")
	flags.StringVar(&f.caCert, "cacert", "", "trust the authorities in this PEM `file`")
	flags.StringVar(&f.cert, "cert", "", "present the client certificate in this PEM `file`")
	flags.StringVar(&f.key, "key", "", "the PEM `file` with the key of --cert, if that lacks it")
}

func (f *requestFlags) files() []string {
	return append([]string{f.bodyLines, f.caCert, f.cert, f.key}, f.bodyFiles...)
}

func (f *requestFlags) parse(cmd *cobra.Command, target string, stdin io.Reader) (req load.Request, err error) {
	req = f.Request
	req.Method = strings.ToUpper(req.Method)
	if req.URL, err = load.ParseTarget(target); err != nil {
		return req, fmt.Errorf("target: %w", err)
	}
	for _, name := range []string{"method", "status", "http2", "no-keepalive"} {
		if req.IsGRPC() && cmd.Flags().Changed(name) {
			return req, fmt.Errorf("--%s is for HTTP; a gRPC target is grpc://HOST:PORT/Service/Method", name)
		}
	}
	switch {
	case req.Timeout <= 0:
		return req, errors.New("--timeout must be positive, such as 30s")
	case req.HTTP2 && req.NoKeepAlive:
		return req, errors.New("--no-keepalive is for HTTP/1.1; leave it or --http2 out")
	case slices.ContainsFunc(req.Statuses, func(code int) bool { return code < 100 || code > 999 }):
		return req, errors.New("--status takes HTTP status codes, such as 200,404")
	}
	if req.Header, err = parseHeaders(f.headers); err != nil {
		return req, err
	}
	if req.TLS, err = f.tlsConfig(); err != nil {
		return req, err
	}
	req.Bodies, err = f.readBodies(cmd.Context(), stdin)
	return req, err
}

// parseHeaders never quotes one, as it may be a credential.
func parseHeaders(lines []string) (http.Header, error) {
	header := http.Header{}
	for i, line := range lines {
		name, value, found := strings.Cut(line, ":")
		name, value = strings.TrimSpace(name), strings.TrimSpace(value)
		if !found || !httpguts.ValidHeaderFieldName(name) || !httpguts.ValidHeaderFieldValue(value) {
			return nil, fmt.Errorf("--header number %d is not 'Name: value' on one line", i+1)
		}
		header.Add(name, value)
	}
	return header, nil
}

func (f *requestFlags) tlsConfig() (*tls.Config, error) {
	config := &tls.Config{InsecureSkipVerify: f.insecure}
	if f.caCert != "" {
		pem, err := os.ReadFile(f.caCert)
		if err != nil {
			return nil, fmt.Errorf("--cacert: %w", err)
		}
		if config.RootCAs = x509.NewCertPool(); !config.RootCAs.AppendCertsFromPEM(pem) {
			return nil, fmt.Errorf("--cacert: %s holds no PEM certificate", f.caCert)
		}
	}
	if f.cert == "" && f.key != "" {
		return nil, errors.New("--key needs --cert")
	}
	if f.cert != "" {
		cert, err := tls.LoadX509KeyPair(f.cert, cmp.Or(f.key, f.cert))
		if err != nil {
			return nil, fmt.Errorf("--cert and --key: %w", err)
		}
		config.Certificates = []tls.Certificate{cert}
	}
	return config, nil
}

func (f *requestFlags) readBodies(ctx context.Context, stdin io.Reader) (bodies [][]byte, err error) {
	for _, text := range f.bodies {
		bodies = append(bodies, []byte(text))
	}
	for _, path := range f.bodyFiles {
		data, err := interrupt.Await(ctx, func() ([]byte, error) { return readBodyFile(path, stdin) })
		if err != nil {
			return nil, fmt.Errorf("--body-file: %w", err)
		}
		bodies = append(bodies, data)
	}
	if f.bodyLines == "" {
		return bodies, nil
	}
	data, err := interrupt.Await(ctx, func() ([]byte, error) { return readBodyFile(f.bodyLines, stdin) })
	if err != nil {
		return nil, fmt.Errorf("--body-lines: %w", err)
	}
	lines := bytes.FieldsFunc(load.AsUTF8(data), func(r rune) bool { return r == '\r' || r == '\n' })
	lines = slices.DeleteFunc(lines, func(line []byte) bool { return len(bytes.TrimSpace(line)) == 0 })
	if len(lines) == 0 {
		return nil, fmt.Errorf("--body-lines: %s is empty; give a body on each line", f.bodyLines)
	}
	return append(bodies, lines...), nil
}

func readBodyFile(path string, stdin io.Reader) ([]byte, error) {
	source := stdin
	if path != "-" {
		f, err := os.Open(path)
		if err != nil {
			return nil, err
		}
		defer f.Close()
		source = f
	}
	data, err := io.ReadAll(io.LimitReader(source, maxBodyFile+1))
	if len(data) > maxBodyFile {
		return nil, fmt.Errorf("%s is over the limit of %d MiB", path, maxBodyFile>>20)
	}
	return data, err
}
