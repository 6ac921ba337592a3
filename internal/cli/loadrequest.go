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
	"os"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/net/http/httpguts"

	"github.com/whet/whet/internal/base/interrupt"
	"github.com/whet/whet/internal/measure/load"
)

// maxBodyFile bounds memory, as every body is held there for the whole run.
const maxBodyFile = 64 << 20

// requestFlags say what whet load sends.
type requestFlags struct {
	load.Request
	headers           []string
	bodies            []bodySource // in the order typed
	insecure          bool
	caCert, cert, key string
}

// A bodySource is one use of --body, --body-file or --body-lines.
type bodySource struct{ flag, value string }

func (f *requestFlags) addFlags(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVarP(&f.Method, "method", "X", "", "the HTTP `method` (default: GET, or POST with a body)")
	flags.StringArrayVarP(&f.headers, "header", "H", nil, "add a header or gRPC metadata, as `'Name: value'`")
	addBodyFlag := func(name, usage string) {
		flags.Func(name, usage, func(value string) error {
			f.bodies = append(f.bodies, bodySource{name, value})
			return nil
		})
	}
	addBodyFlag("body", "send this `text`, which for gRPC is JSON; several bodies take turns")
	addBodyFlag("body-file", "send this `file` as a body, or with - stdin")
	addBodyFlag("body-lines", "send each line of this `file` as a body")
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
	files := []string{f.caCert, f.cert, f.key}
	for _, source := range f.bodies {
		if source.flag != "body" {
			files = append(files, source.value)
		}
	}
	return files
}

func (f *requestFlags) parse(cmd *cobra.Command, target string, stdin io.Reader) (req load.Request, err error) {
	req = f.Request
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
func parseHeaders(lines []string) (load.Header, error) {
	var header load.Header
	for i, line := range lines {
		name, value, found := strings.Cut(line, ":")
		name, value = strings.TrimSpace(name), strings.Trim(value, " \t\r\n")
		if !found || !httpguts.ValidHeaderFieldName(name) || !httpguts.ValidHeaderFieldValue(value) {
			return nil, fmt.Errorf("--header number %d is not 'Name: value' on one line", i+1)
		}
		header = append(header, load.Field{Name: name, Value: value})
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
		config.RootCAs = x509.NewCertPool()
		if !config.RootCAs.AppendCertsFromPEM(pem) {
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
	stdinIsRead := false
	for _, source := range f.bodies {
		if source.flag == "body" {
			bodies = append(bodies, []byte(source.value))
			continue
		}
		if source.value == "-" && stdinIsRead {
			return nil, fmt.Errorf("--%s: stdin can be read only once; save it in a file", source.flag)
		}
		stdinIsRead = stdinIsRead || source.value == "-"
		more, err := interrupt.Await(ctx, func() ([][]byte, error) { return source.read(stdin) })
		if err != nil {
			return nil, fmt.Errorf("--%s: %w", source.flag, err)
		}
		bodies = append(bodies, more...)
	}
	return bodies, nil
}

// read returns the bodies in the source's file.
func (s bodySource) read(stdin io.Reader) (bodies [][]byte, err error) {
	data, err := readBodyFile(s.value, stdin)
	if err != nil || s.flag == "body-file" {
		return [][]byte{data}, err
	}
	for line := range bytes.Lines(load.AsUTF8(data)) {
		if len(bytes.TrimSpace(line)) > 0 {
			bodies = append(bodies, bytes.TrimRight(line, "\r\n"))
		}
	}
	if len(bodies) == 0 {
		return nil, fmt.Errorf("%s is empty; give a body on each line", s.value)
	}
	return bodies, nil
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
