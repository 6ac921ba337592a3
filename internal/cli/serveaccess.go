package cli

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"os"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/whet/whet/internal/measure/load"
	"github.com/whet/whet/internal/server/collect"
)

const tokenAdvice = "set WHET_INGEST_TOKEN and WHET_READ_TOKEN to two secrets, such as from `openssl rand -hex 16`, " +
	"or use --ingest-token-file and --read-token-file"

// access is who can reach a server, and how. Tokens are never flags, which other users can list.
type access struct {
	address                        string
	ingestTokenFile, readTokenFile string
	certificate, key               string
}

func (x *access) addFlags(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVar(&x.address, "listen", defaultServer, "serve at this `address`; port 0 is any free one")
	flags.StringVar(&x.ingestTokenFile, "ingest-token-file", "",
		"read the tokens for uploading from `file`, one a line")
	flags.StringVar(&x.readTokenFile, "read-token-file", "", "read the tokens for reading from `file`, one a line")
	flags.StringVar(&x.certificate, "tls-cert", "", "serve HTTPS with the certificate chain in this PEM `file`")
	flags.StringVar(&x.key, "tls-key", "", "the PEM `file` with the certificate's key")
}

func (x *access) tokens() (tokens collect.Tokens, err error) {
	if tokens.Ingest, err = readTokens(x.ingestTokenFile, "WHET_INGEST_TOKEN"); err != nil {
		return tokens, fmt.Errorf("--ingest-token-file: %w", err)
	}
	if tokens.Read, err = readTokens(x.readTokenFile, "WHET_READ_TOKEN"); err != nil {
		return tokens, fmt.Errorf("--read-token-file: %w", err)
	}
	if err := tokens.Check(); err != nil {
		return tokens, fmt.Errorf("%w; %s", err, tokenAdvice)
	}
	return tokens, nil
}

// readTokens reads a file, or with none a variable. It does not quote the
// file's name, in case a token was given in its place.
func readTokens(file, variable string) ([]string, error) {
	if file == "" {
		return strings.Fields(os.Getenv(variable)), nil
	}
	data, err := os.ReadFile(file)
	if err != nil {
		return nil, errors.Unwrap(err)
	}
	tokens := strings.Fields(string(load.AsUTF8(data)))
	if len(tokens) == 0 {
		return nil, errors.New("the file holds no token")
	}
	return tokens, nil
}

// listen refuses to open an address other than loopback without tokens.
func (x *access) listen(ctx context.Context, tokens collect.Tokens) (net.Listener, error) {
	secure, err := x.tlsConfig()
	if err != nil {
		return nil, err
	}
	if _, err := strconv.Atoi(x.address); err == nil {
		x.address = "localhost:" + x.address
	}
	address, err := net.ResolveTCPAddr("tcp", x.address)
	if err != nil {
		return nil, fmt.Errorf("--listen: %w; give an address such as %s", err, defaultServer)
	}
	if !address.IP.IsLoopback() && tokens.None() {
		return nil, fmt.Errorf("--listen %q is not loopback, so it needs tokens: %s; or listen on localhost:%d",
			x.address, tokenAdvice, address.Port)
	}
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", address.String())
	if err != nil {
		return nil, fmt.Errorf("--listen: %w; choose another port, or 0 for any", err)
	}
	if secure != nil {
		listener = tls.NewListener(listener, secure)
	}
	return listener, nil
}

// tlsConfig returns nil for plain HTTP.
func (x *access) tlsConfig() (*tls.Config, error) {
	switch {
	case x.certificate == "" && x.key == "":
		return nil, nil
	case x.certificate == "" || x.key == "":
		return nil, errors.New("give both --tls-cert and --tls-key")
	}
	pair, err := tls.LoadX509KeyPair(x.certificate, x.key)
	if err != nil {
		return nil, fmt.Errorf("--tls-cert and --tls-key: %w", err)
	}
	return &tls.Config{Certificates: []tls.Certificate{pair}}, nil
}

func (x *access) url(address net.Addr) string {
	host := address.String()
	if tcp, ok := address.(*net.TCPAddr); ok && tcp.IP.IsUnspecified() {
		host = "localhost:" + strconv.Itoa(tcp.Port)
	}
	if x.certificate != "" {
		return "https://" + host
	}
	return "http://" + host
}

func (x *access) describe(address net.Addr, tokens collect.Tokens) string {
	tcp, _ := address.(*net.TCPAddr)
	switch {
	case tokens.None():
		return "Only this machine can connect, and it needs no token."
	case x.certificate == "" && !tcp.IP.IsLoopback():
		return fmt.Sprintf("Tokens are required at %v, and travel in the clear: "+
			"give --tls-cert and --tls-key, unless a proxy adds TLS.", address)
	}
	return fmt.Sprintf("Tokens are required at %v.", address)
}
